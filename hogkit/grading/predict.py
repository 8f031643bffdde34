"""Asking a student to predict a few results before coding. It is optional and locks nothing."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import NamedTuple

from hogkit.grading.report import say_lines
from hogkit.terminal import say, wrap

TRIES = 2


class Question(NamedTuple):
    text: str  # Lines that start with >>> are shown as code.
    answer: str
    why: str
    slips: dict[str, str] = {}  # noqa: RUF012 - A likely wrong guess, and the thought behind it.


def same(guess: str, answer: str) -> bool:
    """Compare as values where both are values, so that 6 is 6.0 and 1, 0 is (1, 0)."""
    try:
        ours, theirs = ast.literal_eval(answer), ast.literal_eval(guess.capitalize())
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
