"""hogstaff gradescope: write an autograder, once it is shown to work."""

from __future__ import annotations

import argparse
from pathlib import Path

from hogkit.engine.files import write_atomically
from hogkit.terminal import say
from hogstaff.commands import (
    add_course_argument,
    add_seed_argument,
    check_course,
    explain,
    given_course,
)
from hogstaff.course import GAMES
from hogstaff.marking.official import new_seed
from hogstaff.outputs import close_to_others, insist_unpublished
from hogstaff.release.autograder import bundle, earlier_build
from hogstaff.release.proof import prove_autograder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.zip")
    add_course_argument(parser)
    add_seed_argument(parser)
    parser.add_argument(
        "--uncontained",
        action="store_true",
        help="mark even if Gradescope's image can't contain submitted code",
    )


def run(args: argparse.Namespace) -> int:
    course = given_course(args.course)
    assignment = course.assignment(args.game)
    insist_unpublished(args.out)
    earlier, settings = earlier_build(args.out)
    check_course(args.out, args.game, settings, course if args.course else None)
    seed = (args.seed or "").strip() or earlier or new_seed()
    archive = bundle(args.game, seed, course, args.uncontained)
    explain(f"Checking the {args.game.capitalize()} autograder, for {course.in_force(args.game)}:")
    for fact in prove_autograder(args.game, archive, course):
        say(f"  {fact}", "green")
    close_to_others(args.out)
    write_atomically(args.out, archive, private=True)
    say(f"Wrote {args.out}, which holds the solutions and which only you can read.")
    kept = "is the same as before" if seed == earlier else "is new"
    say(f"Its secret seed {kept}. Build over this file again to keep it for regrades.")
    points = assignment.grader_points
    say(f"Upload it under Configure Autograder, and set the autograder's points to {points:g}.")
    if points != assignment.code_points:
        part = f"{assignment.style_name}, out of {assignment.style_points:g}"
        say(f"Turn on manual grading, and add a question for {part}.")
    return 0
