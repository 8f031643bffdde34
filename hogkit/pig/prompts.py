"""What python3 pig.py -i NAME asks for, and how it calls NAME."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from hogkit.pig.games import STRATEGIES
from hogkit.prompts import Names, ask_choice, ask_int, replaced


def _strategies(names: Names) -> list[str]:
    """Return what the file's own findStrategies does, so that -i and --player1 offer the same."""
    find = names.get("findStrategies")
    return list(find()) if find else [name for name in STRATEGIES if name in names]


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
