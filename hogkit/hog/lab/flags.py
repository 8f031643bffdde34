"""The strategy lab's flags for hog_grader.py. The rest is imported only when it is asked for."""

from __future__ import annotations

import argparse
from collections.abc import Callable

from hogkit.grading.cli import Session
from hogkit.hog.lab import RIVAL, USUAL


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "strategy lab",
        'NAME is any strategy in your file, or "always_roll(N)" in quotes, or just N.',
    ).add_argument
    add("--odds", metavar="NAME", nargs="?", const=USUAL, help=f"an exact win rate ({USUAL})")
    add("--against", metavar="NAME", help=f"the opponent ({RIVAL})")
    add("--coach", action="store_true", help="the three rules that would gain most, and why")
    add("--map", metavar="FILE.html", help="draw the strategy over all pairs of scores")


def plan(
    parser: argparse.ArgumentParser, args: argparse.Namespace, session: Session
) -> Callable[[], int] | None:
    """Return the experiment that ARGS ask for, if any."""
    if args.odds is None and args.map is None and not args.coach:
        if args.against is not None:
            parser.error("--against goes with --odds, --coach or --map.")
        return None
    from hogkit.hog.lab.command import run
    from hogkit.lab import experiment

    return experiment(run, parser, args, session)
