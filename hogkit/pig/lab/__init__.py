"""The strategy lab's flags for pig_grader.py. The rest is imported only when it is asked for."""

from __future__ import annotations

import argparse
from collections.abc import Callable

from hogkit.grading.cli import Session
from hogkit.pig.lab.defaults import MEANINGS, RIVAL, SETTINGS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("strategy lab").add_argument
    add("--odds", metavar="NAME", help="a strategy's exact chances to win, lose and tie")
    add("--against", metavar="NAME", help=f"the other player's strategy ({RIVAL})")
    for name, meaning in MEANINGS.items():
        add(f"--{name}", type=int, metavar="N", help=f"{meaning} ({SETTINGS[name]})")


def plan(
    parser: argparse.ArgumentParser, args: argparse.Namespace, session: Session
) -> Callable[[], int] | None:
    """Return the experiment that ARGS ask for, if any."""
    if args.odds is None:
        for name in ("against", *SETTINGS):
            if getattr(args, name) is not None:
                parser.error(f"--{name} goes with --odds NAME.")
        return None
    from hogkit.lab import experiment
    from hogkit.pig.lab.command import run

    return experiment(run, parser, args, session)
