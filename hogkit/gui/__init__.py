"""The Hog window. The worker imports this package too, so nothing here may import pygame.

cli, install                        the command line, and what to do when pygame won't start
probes, runner, notices, moves      the student's real play, run in a worker and refereed
match                               what is on show, from moment to moment
theme, canvas, art                  drawing
race, table, history, controls, dialogs, window     the parts of the window
"""
