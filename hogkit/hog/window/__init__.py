"""The command line of hog_gui.py. Only this package imports pygame."""

from __future__ import annotations

import argparse
import random
import re

from hogkit.engine.assignment import Assignment
from hogkit.engine.cli import Session
from hogkit.hog.window.install import CannotOpen, start_pygame
from hogkit.hog.window.match import LiveMatch
from hogkit.hog.window.runner import Opponent
from hogkit.terminal import say

DEFAULT_DELAY = 0.8


def _seconds(text: str) -> float:
    try:
        if 0 <= float(text) < float("inf"):
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds, such as 0 or 1.5")


def _opponent(text: str) -> Opponent:
    found = re.fullmatch(r"(\w+)(?:\((\d{0,6})\))?", text.replace(" ", ""))
    if not found or not found[1].isidentifier():
        raise argparse.ArgumentTypeError(
            f'{text!r} is not a strategy\'s name, such as swap_strategy or "always_roll(5)"'
        )
    return Opponent(found[1], (int(found[2]),) if found[2] else ())


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description="Play Hog in a window, with your own play function running the game.",
        epilog="Keys: 0 to 9, or T for ten, roll; Space skips; O odds; R rules; N new; Q quit.",
    )
    add = parser.add_argument
    add("-f", "--final", action="store_true", help="play against your final_strategy")
    add(
        "--opponent",
        metavar="NAME",
        type=_opponent,
        help='play against another strategy in hog.py, such as swap_strategy or "always_roll(5)"',
    )
    add(
        "-d",
        "--delay",
        metavar="SECONDS",
        type=_seconds,
        default=DEFAULT_DELAY,
        help="the computer's pause before it rolls (default: %(default)s)",
    )
    add("--seed", metavar="N", type=int, help="get the same dice every time")
    add("--file", metavar="PATH", help="play this file, not the hog.py here")
    return parser


def plan(assignment: Assignment, argv: list[str] | None) -> LiveMatch:
    """Return the match that the command line asks for, not yet started."""
    args = _parser().parse_args(argv)
    opponent = args.opponent or (Opponent("final_strategy") if args.final else None)
    seed = random.getrandbits(64) if args.seed is None else args.seed
    return LiveMatch(Session(assignment, args.file), opponent, args.delay, seed)


def launch(assignment: Assignment, argv: list[str] | None) -> int:
    match = plan(assignment, argv)
    try:
        start_pygame()
        from hogkit.hog.window.screen import Window

        with Window(match) as window:
            window.run()
    except CannotOpen as reason:
        say(str(reason))
        return 1
    except KeyboardInterrupt:
        say("\nStopped.")
        return 130
    return 0
