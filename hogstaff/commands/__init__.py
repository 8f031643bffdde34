"""A module for each command: arguments in, words out. Here is what needs nothing installed."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from hogkit.terminal import harmless, say, wrap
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


def given_course(path: Path | None) -> Course:
    """Read the course file, if there is one, and warn of rules that are not a good set."""
    course = read_course(path)
    for doubt in doubts(course.rules):
        warn(f"{path}: {doubt}")
    return course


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
