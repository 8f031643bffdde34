"""Asking a person for a value until they give a good one."""

from __future__ import annotations

import inspect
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


def ask_value(what: str, names: Names, default: Any = inspect.Parameter.empty) -> Any:
    """Ask for a value as the student's file would write it, so that it can be a function."""
    is_optional = default is not inspect.Parameter.empty
    while True:
        typed = input(f"{what} (Enter for its default): " if is_optional else f"{what}: ").strip()
        try:
            return default if is_optional and not typed else eval(typed, names)
        except Exception:
            say('Please type it as Python does: 5, (2, 6), "text" or the name of a function.')


def call_with_typed_arguments(name: str, names: Names) -> Any:
    values: list[Any] = []
    named = {}
    for each in inspect.signature(names[name]).parameters.values():
        if each.kind is each.VAR_POSITIONAL:
            more = ask_value(f"*{each.name}, with commas between them", names, ())
            values += more if isinstance(more, tuple) else [more]
        elif each.kind is each.KEYWORD_ONLY:
            named[each.name] = ask_value(each.name, names, each.default)
        elif each.kind is not each.VAR_KEYWORD:
            values.append(ask_value(each.name, names, each.default))
    return names[name](*values, **named)


def own_functions(names: Names) -> list[str]:
    """Return the functions that the student's file defines, those under @trace too."""
    return [
        name
        for name, value in names.items()
        if callable(value) and getattr(inspect.unwrap(value), "__globals__", None) is names
    ]


@contextmanager
def replaced(names: Names, **values: Any) -> Iterator[None]:
    """Change some of a student's globals for a while."""
    before = {name: names[name] for name in values if name in names}
    names.update(values)
    try:
        yield
    finally:
        names.update(before)
