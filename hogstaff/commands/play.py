"""hogstaff play: start either game, with our solution, wherever the kit is installed."""

from __future__ import annotations

import argparse
import runpy
import sys
import tempfile
from pathlib import Path

from hogkit.hog.window import launch
from hogstaff.commands import add_course_argument, given_course
from hogstaff.course import GAMES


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
    with tempfile.TemporaryDirectory(prefix="hogstaff-") as folder:
        solution = Path(folder, f"{args.game}.py")
        solution.write_text(course.solution(args.game), encoding="utf-8")
        if args.game == "hog":
            return launch(course.assignment("hog"), ["--file", str(solution), *flags])
        # In this process, so that Ctrl-C and the exit status are the game's own.
        sys.argv = [str(solution), *flags]
        runpy.run_path(str(solution), run_name="__main__")
    return 0
