"""hogstaff starter: write the students' folder and zip, once they are shown to work."""

from __future__ import annotations

import argparse
from pathlib import Path

from hogkit.terminal import count, say
from hogstaff.commands import add_course_argument, check_course, explain, given_course
from hogstaff.release.contents import HANDOUT, SCRIPTS, starter_files
from hogstaff.release.proof import prove
from hogstaff.release.starter import Release


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("game", choices=SCRIPTS)
    add("--out", type=Path, required=True, metavar="DIR", help="gets GAME/ and GAME.zip")
    add_course_argument(parser)


def run(args: argparse.Namespace) -> int:
    course = given_course(args.course)
    release = Release(args.game, starter_files(args.game, course), args.out)
    release.insist_safe()  # Now too, so that a refusal doesn't wait for the checks.
    given = course if args.course else None
    check_course(release.folder, args.game, release.earlier_settings(), given)
    explain(f"Checking the {args.game.capitalize()} starter, for {course.in_force(args.game)}:")
    for fact in prove(args.game, release.archive, course):
        say(f"  {fact}", "green")
    release.write()
    say(f"Wrote {release.folder} ({count(len(release.files), 'file')}) and {release.zip_path}.")
    say(f"Next: open {release.folder / HANDOUT} in a browser.", "cyan")
    return 0
