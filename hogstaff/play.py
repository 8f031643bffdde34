"""hogstaff play: start either game, with our solution, wherever the kit is installed."""

from __future__ import annotations

import argparse
import os
import runpy
import sys

from hogkit import ROOT

SCRIPTS = {"hog": "hog_gui.py", "pig": "pig.py"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", choices=SCRIPTS, help="Hog opens a window; Pig plays right here")
    flags = parser.add_argument(
        "flags", nargs=argparse.REMAINDER, help="passed on: try hogstaff play pig --help"
    )
    flags.required = False  # Or older Pythons ask for it along with a missing game.


def run(args: argparse.Namespace) -> int:
    script = os.path.join(ROOT, SCRIPTS[args.game])
    # In this process, so that Ctrl-C and the exit status are the game's own.
    sys.argv = [script, *args.flags]
    runpy.run_path(script, run_name="__main__")
    return 0
