"""A module for each command: arguments in, words out. Here is what needs nothing installed."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from hogkit.hog.rules import CLASSIC as CLASSIC
from hogkit.hog.rules import read_rules
from hogkit.pig import rules as pig
from hogkit.terminal import harmless, say, wrap
from hogstaff import StaffError
from hogstaff.course import Course, read_course
from hogstaff.course.rules import doubts

MOST_LISTED = 10


def add_course_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--course", type=Path, metavar="FILE", help="the course file: see `hogstaff course`"
    )


def add_seed_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", metavar="TEXT", help="the secret seed (default: a new one, kept for regrades)"
    )


def add_uncontained(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--uncontained",
        action="store_true",
        help="run submitted code even though this machine can't contain it (macOS, Windows)",
    )


def given_course(path: Path | None) -> Course:
    """Read the course file, if there is one, and warn of rules that are not a good set."""
    course = read_course(path)
    for doubt in doubts(course.rules):
        warn(f"{path}: {doubt}")
    return course


def check_course(place: Path, game: str, earlier: bytes, given: Course | None) -> None:
    """The EARLIER settings of a build at PLACE give way only to a course that is GIVEN."""
    try:
        settings = json.loads(earlier)
        before = Course(rules=read_rules(settings), pig=pig.read_rules(settings))
    except (ValueError, LookupError, TypeError, AttributeError):
        return  # There was no earlier build, or none that can be read.
    rules, own = before.rules_of(game), ("points", "python", "style", "problems", "own_course")
    if not given and (before != Course() or any(map(settings.get, own))):
        raise StaffError(
            f"{place} was built for a course{'' if rules.is_classic else f' with {rules}'}, and "
            "is left as it is. Give its --course FILE again, or another --out."
        )
    if given and settings.get("game", game) == game and rules.choice != given.rules_of(game).choice:
        explain(f"This changes the rules of {place}, which were {rules}.", colour="yellow")


def warn(text: str) -> None:
    print(*wrap(harmless(text), "Warning: "), sep="\n", file=sys.stderr)


def explain(text: str, first: str = "", colour: str = "") -> None:
    say("\n".join(wrap(text, first)), colour)


def say_list(title: str, lines: Sequence[str], rest: str = "And {} more.") -> None:
    if lines:
        say(f"\n{title} ({len(lines)}):", "yellow")
    for line in lines[:MOST_LISTED]:
        explain(line, "  - ")
    if len(lines) > MOST_LISTED:
        say("  " + rest.format(len(lines) - MOST_LISTED))
