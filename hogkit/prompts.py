"""Asking a person for a value until they give a good one."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from hogkit.terminal import say

Names = dict[str, Any]
"""A student's globals."""
Caller = Callable[[Names], Any]
"""Asks for a function's arguments, calls it and returns its result."""


def _whole_numbers(text: str, low: int, high: int | None) -> list[int]:
    """Return the numbers in TEXT, or none unless all are in range."""
    try:
        numbers = [int(word) for word in text.replace(",", " ").split()]
    except ValueError:
        return []
    return numbers if all(low <= n and (high is None or n <= high) for n in numbers) else []


def ask_int(what: str, low: int, high: int | None = None) -> int:
    span = f"{low} or more" if high is None else f"{low} to {high}"
    while len(numbers := _whole_numbers(input(f"{what} ({span}): "), low, high)) != 1:
        say(f"Please type one whole number, {span}.")
    return numbers[0]


def ask_ints(what: str, low: int, high: int) -> list[int]:
    while not (numbers := _whole_numbers(input(f"{what}: "), low, high)):
        say(f"Please type whole numbers from {low} to {high}, with spaces between them.")
    return numbers


def ask_choice(what: str, choices: Sequence[str]) -> str:
    by_lower = {choice.lower(): choice for choice in choices}
    while (typed := input(f"{what} ({', '.join(choices)}): ").strip().lower()) not in by_lower:
        say("Please type one of those names.")
    return by_lower[typed]


def ask_value(what: str) -> Any:
    while True:
        try:
            return ast.literal_eval(input(f"{what}: ").strip())
        except (ValueError, SyntaxError, TypeError):
            say('Please type a value as Python writes it, such as 5, (2, 6) or "text".')


def ask_for_arguments(name: str, parameters: Sequence[str]) -> Caller:
    """Return a caller for any function. A parameter that ends in "=" keeps its default."""
    return lambda names: names[name](*(ask_value(p) for p in parameters if not p.endswith("=")))


@contextmanager
def replaced(names: Names, **values: Any) -> Iterator[None]:
    """Change some of a student's globals for a while."""
    before = {name: names[name] for name in values if name in names}
    names.update(values)
    try:
        yield
    finally:
        names.update(before)
