"""Starting pygame, or saying exactly how to repair it for the Python that is running."""

from __future__ import annotations

import os
import shlex
import sys
import sysconfig
import warnings
from importlib.util import find_spec

OLDEST = (2, 1, 3)
_UNSEEN_DRIVERS = ("dummy", "offscreen", "evdev")


class CannotOpen(Exception):
    """There can be no window. The message says why, and what to do."""


def start_pygame() -> None:
    """Start the display and the fonts, but never the sound. Or raise CannotOpen."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    # Otherwise Windows stretches the window on a dense screen, and blurs it.
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    os.environ.setdefault("SDL_VIDEO_ALLOW_SCREENSAVER", "1")
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
    _import_pygame()
    import pygame

    try:
        pygame.display.init()
    except pygame.error as error:
        raise no_display(str(error)) from None
    # With no screen, SDL falls back without a word to a window that nobody can see.
    if pygame.display.get_driver() in _UNSEEN_DRIVERS and not os.environ.get("SDL_VIDEODRIVER"):
        raise no_display("no screen was found")


def _import_pygame() -> None:
    _refuse_namesake()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            import pygame

            if not hasattr(pygame, "init"):
                raise ImportError("part of it is gone, as when pygame and pygame-ce are mixed")
            if tuple(pygame.version.vernum) < OLDEST:
                raise ImportError(f"version {pygame.version.ver} is too old")
            pygame.font.init()
            pygame.font.Font(None, 12)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and error.name == "pygame":
            what = "The window needs pygame, which this Python doesn't have. To install it:"
            raise _fix(what, "install pygame-ce") from None
        what = f"This Python's pygame is broken: {str(error)[:200]}.\nTo repair it:"
        raise _fix(what, "uninstall -y pygame", "install --force-reinstall pygame-ce") from None


def _refuse_namesake() -> None:
    """The real pygame is a package, so a single file of that name is somebody's own."""
    spec = None if "pygame" in sys.modules else find_spec("pygame")
    if spec and spec.origin and spec.submodule_search_locations is None:
        raise CannotOpen(f"{spec.origin} hides the real pygame. Rename that file, and try again.")


def _fix(what: str, *pip_commands: str) -> CannotOpen:
    python = _quoted(sys.executable)
    commands = [f"{python} -m pip {command}" for command in pip_commands]
    after = ["Then start the window again."]
    if _is_managed():
        own = os.path.join(".venv", "Scripts" if os.name == "nt" else "bin", "python")
        commands = [f"{python} -m venv .venv", f"{own} -m pip install pygame-ce"]
        after = [
            "This Python takes no packages from pip, so those commands make one of your own.",
            f"Then start the window with: {own} {' '.join(map(_quoted, sys.argv))}",
        ]
        if not find_spec("ensurepip"):
            commands.insert(0, "sudo apt install python3-venv")  # Only Debian's family omits it.
    elif not find_spec("pip"):
        commands.insert(0, f"{python} -m ensurepip")
    if python.startswith('"'):
        after.append("In PowerShell, type & and a space before a command that starts with a quote.")
    return CannotOpen("\n".join([what, "", *(f"    {line}" for line in commands), "", *after]))


def _is_managed() -> bool:
    """Whether pip refuses to install here, as with Homebrew's Python or Debian's."""
    marker = os.path.join(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED")
    return sys.prefix == sys.base_prefix and os.path.exists(marker)


def _quoted(word: str) -> str:
    if os.name == "nt":
        return f'"{word}"' if " " in word else word
    return shlex.quote(word)


def no_display(reason: str) -> CannotOpen:
    lines = [f"The window can't open, because there is no display ({reason})."]
    if driver := os.environ.get("SDL_VIDEODRIVER"):
        lines.append(f"SDL_VIDEODRIVER is set to {driver}: remove that setting, and try again.")
    lines += [
        "Run this in a terminal on your own computer's desktop:",
        "",
        f"    {' '.join(map(_quoted, [sys.executable, *sys.argv]))}",
        "",
        "Over SSH, connect with ssh -X. In WSL, run wsl --update from Windows first.",
        f"To play without a window: {_quoted(sys.executable)} hog.py -i play",
    ]
    return CannotOpen("\n".join(lines))
