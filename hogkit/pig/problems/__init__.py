"""A module for each of Pig's problems. Here is what -i asks for in several of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from hogkit.author import Names
from hogkit.engine.prompts import ask_choice, ask_int, own_functions
from hogkit.worker.pig_games import STRATEGIES


def strategies_in(names: Names) -> list[str]:
    """Return the usual four, and any other function whose first parameter is newScore."""
    import inspect  # Only now: it is slow to import, and the grader has no need.

    return [
        name
        for name in own_functions(names)
        if name in STRATEGIES or [*inspect.signature(names[name]).parameters][:1] == ["newScore"]
    ]


def ask_roll() -> tuple[int, int]:
    return ask_int("First die", 1, 6), ask_int("Second die", 1, 6)


def ask_strategy(names: Names, whose: str) -> Any:
    return names[ask_choice(whose, strategies_in(names))]


def ask_scores() -> tuple[int, int, int]:
    return ask_int("Player's score", 0), ask_int("Opponent's score", 0), ask_int("Goal", 1)


def ask_cap() -> int:
    return ask_int("Most rolls in a turn", 2, 10)


def strategy_prompt(name: str) -> Callable[[Names], Any]:
    return lambda names: names[name](ask_int("Points so far this turn", 0), *ask_scores())
