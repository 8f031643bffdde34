"""With this folder on PYTHONPATH, a real command's window says that it was drawn, and closes."""

import os

os.environ.update(SDL_VIDEODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")

import pygame


def show_and_close(*areas):
    print("A frame was drawn.")
    pygame.event.post(pygame.event.Event(pygame.QUIT))


pygame.display.update = show_and_close
