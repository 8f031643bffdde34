"""hogstaff play: start either game, with our solution, wherever the kit is installed."""

from __future__ import annotations

import argparse
import os
import runpy
import sys
import tempfile
from pathlib import Path

from hogkit import ROOT
from hogkit.gui.cli import launch
from hogstaff.commands import add_course_argument, given_course
from hogstaff.course import GAMES, Course


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", choices=GAMES, help="Hog opens a window; Pig plays right here")
    add_course_argument(parser)
    flags = parser.add_argument(
        "flags", nargs=argparse.REMAINDER, help="passed on: try hogstaff play pig --help"
    )
    flags.required = False  # Or older Pythons ask for it along with a missing game.


def run(args: argparse.Namespace) -> int:
    # Whatever follows the game is among its flags, --course too.
    ours = argparse.ArgumentParser("hogstaff play", add_help=False, allow_abbrev=False)
    add_course_argument(ours)
    late, flags = ours.parse_known_args(args.flags)
    course = given_course(late.course or args.course)
    return _play_hog(course, flags) if args.game == "hog" else _play_pig(flags)


def _play_hog(course: Course, flags: list[str]) -> int:
    with tempfile.TemporaryDirectory(prefix="hogstaff-") as folder:
        solution = Path(folder, "hog.py")
        solution.write_text(course.solution("hog"), encoding="utf-8")
        return launch(course.assignment("hog"), ["--file", str(solution), *flags])


def _play_pig(flags: list[str]) -> int:
    script = os.path.join(ROOT, "pig.py")
    # In this process, so that Ctrl-C and the exit status are the game's own.
    sys.argv = [script, *flags]
    runpy.run_path(script, run_name="__main__")
    return 0
