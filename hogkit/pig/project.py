"""What Pig brings to the engine, besides its problems: its given code, and its flags."""

from __future__ import annotations

import argparse
import random

from hogkit.author import Names
from hogkit.engine.assignment import Project
from hogkit.pig.problems import strategies_in, strategy_prompt
from hogkit.pig.rules import CAPS, PigRules, briefing, read_rules

RIVAL = "alwaysHold"
TURNS, ROLLS_IN_A_TURN = 50, 5  # As in the starter's settings.
MEANINGS = {
    "goal": "the score that wins",
    "turns": "most turns in a game, both players' together",
    "rolls": f"most rolls in a turn, {CAPS[0]} to {CAPS[-1]}",
}


def fault_in(goal: int = 1, turns: int = TURNS, rolls: int = ROLLS_IN_A_TURN) -> str:
    """Return why no game has these settings, or "" if one has."""
    if goal < 1 or turns < 1:
        return "--goal and --turns must be 1 or more."
    return "" if rolls in CAPS else f"--rolls must be from {CAPS[0]} to {CAPS[-1]}."


_PLAYERS = ("player1", "player2")


def add_flags(parser: argparse.ArgumentParser, names: Names) -> None:
    settings, strategies, add = names["settings"], strategies_in(names), parser.add_argument
    parser.description, parser.epilog = "Play Pig.", "Strategies: " + ", ".join(strategies)
    for name, meaning in MEANINGS.items():
        add(f"--{name}", type=int, metavar="N", help=f"{meaning} ({getattr(settings, name)})")
    for player in _PLAYERS:
        usual = getattr(settings, player).__name__
        add(f"--{player}", choices=strategies, metavar="NAME", help=f"a strategy ({usual})")
    add("--seed", type=int, metavar="N", help="the same seed gives the same dice")


def follow_flags(parser: argparse.ArgumentParser, flags: argparse.Namespace, names: Names) -> None:
    """Copy the game's flags into the file's settings."""
    given = {name: value for name in MEANINGS if (value := getattr(flags, name)) is not None}
    if fault := fault_in(**given):
        parser.error(fault)
    given.update({seat: names[name] for seat in _PLAYERS if (name := getattr(flags, seat))})
    for name, value in given.items():
        setattr(names["settings"], name, value)
    if flags.seed is not None:
        random.seed(flags.seed)


def add_arguments(parser: argparse.ArgumentParser, rules: PigRules) -> None:
    usual = {"goal": rules.goal, "turns": TURNS, "rolls": ROLLS_IN_A_TURN}
    add = parser.add_argument_group("strategy lab").add_argument
    add("--odds", metavar="NAME", help="a strategy's exact chances to win, lose and tie")
    add("--against", metavar="NAME", help=f"the other player's strategy ({RIVAL})")
    for name, meaning in MEANINGS.items():
        add(f"--{name}", type=int, metavar="N", help=f"{meaning} ({usual[name]})")


def wants_lab(parser: argparse.ArgumentParser, args: argparse.Namespace) -> bool:
    """Whether ARGS ask for an experiment."""
    if args.odds is None:
        for name in ("against", *MEANINGS):
            if getattr(args, name) is not None:
                parser.error(f"--{name} goes with --odds NAME.")
        return False
    return True


_GIVEN_CODE = """
def alwaysHold(newScore, oldScore, opponentScore, goalScore):
    return False

def alwaysRoll(newScore, oldScore, opponentScore, goalScore):
    return True
"""

PROJECT = Project(
    name="pig",
    probes="hogkit.worker.pig",
    read_rules=read_rules,
    given=(
        *("Strategy", "alwaysHold", "alwaysRoll", "settings"),
        # The command line of an earlier starter.
        *("findStrategies", "readFlags", "runCommandLine"),
    ),
    given_code=_GIVEN_CODE,
    style_name="Style",
    style_points=6,
    add_flags=add_flags,
    follow_flags=follow_flags,
    add_lab_arguments=add_arguments,
    wants_lab=wants_lab,
    prompts=lambda names: {name: strategy_prompt(name) for name in strategies_in(names)},
    briefing=briefing,
)
