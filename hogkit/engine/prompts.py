"""Asking a student for things: the arguments of a call for -i, and a prediction for -u."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from hogkit.author import Names, Question
from hogkit.terminal import say, say_lines, wrap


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


def ask_value(what: str, names: Names, *default: Any) -> Any:
    """Ask for a value as the student's file would write it, so that it can be a function."""
    while True:
        typed = input(f"{what} (Enter for its default): " if default else f"{what}: ").strip()
        try:
            return default[0] if default and not typed else eval(typed, names)
        except Exception:
            say('Please type it as Python does: 5, (2, 6), "text" or the name of a function.')


def call_with_typed_arguments(name: str, names: Names) -> Any:
    import inspect  # Only now: it is slow to import, and the grader has no need.

    values: list[Any] = []
    named = {}
    for each in inspect.signature(names[name]).parameters.values():
        default = [] if each.default is each.empty else [each.default]
        if each.kind is each.VAR_POSITIONAL:
            more = ask_value(f"*{each.name}, with commas between them", names, ())
            values += more if isinstance(more, tuple) else [more]
        elif each.kind is each.KEYWORD_ONLY:
            named[each.name] = ask_value(each.name, names, *default)
        elif each.kind is not each.VAR_KEYWORD:
            values.append(ask_value(each.name, names, *default))
    return names[name](*values, **named)


def own_functions(names: Names) -> list[str]:
    """Return the functions that the student's file defines, those under @trace too."""
    import inspect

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


# Predicting a few results before coding. It is optional, and locks nothing.

TRIES = 2


def same(guess: str, answer: str) -> bool:
    """Compare as values where both are values, so that 6 is 6.0 and 1, 0 is (1, 0)."""
    try:
        ours, theirs = (
            ast.literal_eval(answer),
            ast.literal_eval(guess.title() if guess.isalpha() else guess),
        )
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return guess.lower().replace("-", "_").replace(" ", "_") == answer.lower()
    return isinstance(ours, bool) == isinstance(theirs, bool) and bool(ours == theirs)


def ask_all(questions: Sequence[Question]) -> int:
    """Ask each question, and return how many were right first time."""
    return sum(_ask(question) for question in questions)


def _ask(question: Question) -> bool:
    say()
    for line in question.text.split("\n"):
        say_lines(["  " + line] if line.startswith(">>>") else wrap(line, "  "))
    for attempt in range(TRIES):
        guess = ""
        while not guess:
            guess = input("  Your prediction: ").strip()
        if same(guess, question.answer):
            say("  Right.", "green")
            return attempt == 0
        slips = [why for slip, why in question.slips.items() if same(guess, slip)]
        if attempt + 1 < TRIES:
            say_lines(wrap(f"Not quite. {slips[0] if slips else question.why} Try again.", "  "))
    say_lines(wrap(f"It is {question.answer}. {question.why}", "  "))
    return False
