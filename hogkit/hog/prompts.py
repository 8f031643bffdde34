"""The flags of hog.py: what -i NAME asks for, and how it calls NAME."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from itertools import count, cycle
from typing import Any

from hogkit.hog.rules import GOAL, MOST_DICE
from hogkit.prompts import Names, ask_choice, ask_int, ask_ints, replaced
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


def _typed_dice() -> Callable[[], int]:
    rolls = count(1)
    return lambda: ask_int(f"Outcome of roll {next(rolls)}", 1, 6)


def _ask_opponent() -> int:
    return ask_int("Opponent's score", 0, GOAL - 1)


def _ask_scores() -> tuple[int, int]:
    return ask_int("Player's score", 0, GOAL - 1), _ask_opponent()


def _take_turn(names: Names) -> Any:
    dice = ask_int("Number of dice", 0, MOST_DICE)
    return names["take_turn"](dice, _ask_opponent(), _typed_dice())


def _select_dice(names: Names) -> Any:
    die = names["select_dice"](*_ask_scores())
    return next((_Name(n) for n in ("four_sided", "six_sided") if names.get(n) is die), die)


class _Name(str):
    def __repr__(self) -> str:
        return str(self)


def _play(names: Names) -> Any:
    def person(player: int) -> Callable[[int, int], int]:
        def strategy(score: int, opponent_score: int) -> int:
            say(f"Player {player} has {score} against {opponent_score}.")
            return ask_int("Number of dice", 0, MOST_DICE)

        return strategy

    def shown(name: str, die: Callable[[], int]) -> Callable[[], int]:
        def dice() -> int:
            outcome = die()
            say(f"  {name} shows {outcome}")
            return outcome

        return dice

    dice = {name: shown(name, names[name]) for name in ("four_sided", "six_sided") if name in names}
    with replaced(names, **dice):
        return names["play"](person(0), person(1))


def _ask_test_dice() -> Callable[[], int]:
    return cycle(ask_ints("Outcomes that the die repeats, such as 3 1 5 6", 1, 6)).__next__


def _make_averaged(names: Names) -> Any:
    dice = _ask_test_dice()
    mean = names["make_averaged"](dice, ask_int("Number of samples", 1, 10**6))
    say("Calling the function that make_averaged returned:")
    return mean()


def _max_scoring(names: Names) -> Any:
    kind = ask_choice("Die", ["six_sided", "four_sided", "test"])
    return names["max_scoring_num_rolls"](_ask_test_dice() if kind == "test" else names[kind])


def _strategy(name: str) -> Callable[[Names], Any]:
    return lambda names: names[name](*_ask_scores())


def callers(names: Names) -> dict[str, Callable[[Names], Any]]:
    strategies = ["bacon_strategy", "swap_strategy", "final_strategy"]
    return {
        "roll_dice": lambda names: names["roll_dice"](
            ask_int("Number of dice", 1, MOST_DICE), _typed_dice()
        ),
        "take_turn": _take_turn,
        "select_dice": _select_dice,
        "play": _play,
        "make_averaged": _make_averaged,
        "max_scoring_num_rolls": _max_scoring,
        **{name: _strategy(name) for name in strategies},
    }
