"""The flags of pig.py: the game's settings, what -i NAME asks for, and how it calls NAME."""

from __future__ import annotations

import argparse
import inspect
import random
from collections.abc import Callable
from typing import Any

from hogkit.pig.games import STRATEGIES
from hogkit.pig.lab.defaults import MEANINGS, SETTINGS, fault_in
from hogkit.prompts import Names, ask_choice, ask_int, own_functions, replaced

_PLAYERS = ("player1", "player2")


def add_flags(parser: argparse.ArgumentParser, names: Names) -> None:
    settings, strategies, add = names["settings"], _strategies(names), parser.add_argument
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
    if fault := fault_in(**{**SETTINGS, **given}):
        parser.error(fault)
    given.update({seat: names[name] for seat in _PLAYERS if (name := getattr(flags, seat))})
    for name, value in given.items():
        setattr(names["settings"], name, value)
    if flags.seed is not None:
        random.seed(flags.seed)


def _strategies(names: Names) -> list[str]:
    """Return the usual four, and any other function whose first parameter is newScore."""
    return [
        name
        for name in own_functions(names)
        if name in STRATEGIES or [*inspect.signature(names[name]).parameters][:1] == ["newScore"]
    ]


def _ask_roll() -> tuple[int, int]:
    return ask_int("First die", 1, 6), ask_int("Second die", 1, 6)


def _ask_strategy(names: Names, whose: str) -> Any:
    return names[ask_choice(whose, _strategies(names))]


def _ask_scores() -> tuple[int, int, int]:
    return ask_int("Player's score", 0), ask_int("Opponent's score", 0), ask_int("Goal", 1)


def _ask_cap() -> int:
    return ask_int("Most rolls in a turn", 2, 10)


def _turn(names: Names) -> Any:
    arguments = (*_ask_scores(), _ask_cap(), _ask_strategy(names, "Strategy"))
    with replaced(names, rollDice=_ask_roll):
        return names["turn"](*arguments)


def _play(names: Names) -> Any:
    limits = ask_int("Goal", 1), ask_int("Most turns in the game", 1), _ask_cap()
    players = [_ask_strategy(names, f"Player {player}") for player in (1, 2)]
    return names["play"](*limits, *players)


def _strategy(name: str) -> Callable[[Names], Any]:
    return lambda names: names[name](ask_int("Points so far this turn", 0), *_ask_scores())


def callers(names: Names) -> dict[str, Callable[[Names], Any]]:
    return {
        "rollDice": lambda names: names["rollDice"](),
        **{name: _strategy(name) for name in ["human", "holdIfWinning", *_strategies(names)]},
        "getScore": lambda names: names["getScore"](_ask_roll()),
        "turn": _turn,
        "play": _play,
        "main": lambda names: names["main"](),
    }
