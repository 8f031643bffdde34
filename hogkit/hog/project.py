"""What Hog brings to the engine, besides its problems: its given code, and its flags."""

from __future__ import annotations

import argparse

from hogkit.author import Names
from hogkit.engine.assignment import Project
from hogkit.hog.rules import BASELINE, read_rules
from hogkit.terminal import say


def add_flags(parser: argparse.ArgumentParser, names: Names) -> None:
    parser.description = "Try out your game of Hog."
    spellings = ("-r", "--run_experiments", "--run-experiments")
    parser.add_argument(*spellings, action="store_true", help="run experiments")


def follow_flags(parser: argparse.ArgumentParser, flags: argparse.Namespace, names: Names) -> None:
    if flags.interactive is None:
        try:
            action = names["run_experiments"] if flags.run_experiments else parser.print_help
            action()
        except KeyboardInterrupt:
            say("\nStopped.")


USUAL = "final_strategy"
RIVAL = f"always_roll({BASELINE})"


def add_arguments(parser: argparse.ArgumentParser, _: object) -> None:
    add = parser.add_argument_group(
        "strategy lab",
        'NAME is any strategy in your file, or "always_roll(N)" in quotes, or just N.',
    ).add_argument
    add("--odds", metavar="NAME", nargs="?", const=USUAL, help=f"an exact win rate ({USUAL})")
    add("--against", metavar="NAME", help=f"the opponent ({RIVAL})")
    add("--coach", action="store_true", help="the three rules that would gain most, and why")
    add("--map", metavar="FILE.html", help="draw the strategy over all pairs of scores")


def wants_lab(parser: argparse.ArgumentParser, args: argparse.Namespace) -> bool:
    """Whether ARGS ask for an experiment."""
    if args.odds is None and args.map is None and not args.coach:
        if args.against is not None:
            parser.error("--against goes with --odds, --coach or --map.")
        return False
    return True


_GIVEN_CODE = """
GOAL_SCORE = 100
BASELINE_NUM_ROLLS = 5
BACON_MARGIN = 8

def other(who):
    return 1 - who

def always_roll(n):
    def strategy(score, opponent_score):
        return n
    return strategy

def winner(strategy0, strategy1):
    score0, score1 = play(strategy0, strategy1)
    if score0 > score1:
        return 0
    return 1

def average_win_rate(strategy, baseline=always_roll(BASELINE_NUM_ROLLS)):
    going_first = 1 - make_averaged(winner)(strategy, baseline)
    going_second = make_averaged(winner)(baseline, strategy)
    return (going_first + going_second) / 2
"""

PROJECT = Project(
    name="hog",
    probes="hogkit.worker.hog",
    read_rules=read_rules,
    given=(
        *("GOAL_SCORE", "BASELINE_NUM_ROLLS", "BACON_MARGIN", "Dice", "Strategy"),
        *("other", "always_roll", "winner", "average_win_rate"),
        *("experiment", "run_experiments", "run"),
        # The classic starter's command line.
        *("get_int", "interactive_dice", "make_interactive_strategy"),
        *("roll_dice_interactive", "take_turn_interactive", "play_interactive"),
    ),
    given_code=_GIVEN_CODE,
    free_defaults=["num_samples"],
    style_name="Composition",
    style_points=3,
    oral_points=20,
    add_flags=add_flags,
    follow_flags=follow_flags,
    add_lab_arguments=add_arguments,
    wants_lab=wants_lab,
    ideas=("win-rate-too-low", "--coach"),
)
