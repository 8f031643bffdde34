"""hogstaff gradescope: write an autograder that is ready to upload."""

from __future__ import annotations

import argparse
from pathlib import Path

from hogkit.grading.files import write_atomically
from hogkit.terminal import say
from hogstaff.commands import add_course_argument, add_seed_argument, given_course
from hogstaff.course import GAMES
from hogstaff.marking.official import new_seed
from hogstaff.release.autograder import bundle, earlier_seed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.zip")
    add_course_argument(parser)
    add_seed_argument(parser)


def run(args: argparse.Namespace) -> int:
    course = given_course(args.course)
    points = course.assignment(args.game).code_points
    earlier = earlier_seed(args.out)
    seed = (args.seed or "").strip() or earlier or new_seed()
    write_atomically(args.out, bundle(args.game, seed, course))
    say(f"Wrote {args.out}. It holds the solutions, so keep it from students.")
    kept = "is the same as before" if seed == earlier else "is new"
    say(f"Its secret seed {kept}. Build over this file again to keep it for regrades.")
    say(f"Upload it under Configure Autograder, and set the autograder's points to {points:g}.")
    return 0
