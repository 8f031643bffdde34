"""The strategy lab's flags for pig_grader.py."""

from __future__ import annotations

import argparse
from collections.abc import Callable

from hogkit.grading.cli import Session


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the lab's flags."""


def plan(
    parser: argparse.ArgumentParser, args: argparse.Namespace, session: Session
) -> Callable[[], int] | None:
    """Return the experiment that ARGS ask for, if any."""
    return None
