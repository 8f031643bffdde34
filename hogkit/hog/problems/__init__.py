"""A module for each of Hog's problems. Here is what -i asks for in several of them."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count, cycle
from typing import Any

from hogkit.author import Names
from hogkit.engine.prompts import ask_int, ask_ints
from hogkit.hog.rules import GOAL


def typed_dice() -> Callable[[], int]:
    rolls = count(1)
    return lambda: ask_int(f"Outcome of roll {next(rolls)}", 1, 6)


def ask_opponent() -> int:
    return ask_int("Opponent's score", 0, GOAL - 1)


def ask_scores() -> tuple[int, int]:
    return ask_int("Player's score", 0, GOAL - 1), ask_opponent()


def ask_test_dice() -> Callable[[], int]:
    return cycle(ask_ints("Outcomes that the die repeats, such as 3 1 5 6", 1, 6)).__next__


def strategy_prompt(name: str) -> Callable[[Names], Any]:
    return lambda names: names[name](*ask_scores())
