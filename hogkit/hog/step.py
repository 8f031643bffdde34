"""One turn of a recorded game: what the rules make of it, beside what play made of it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from hogkit.grading.exam import is_number
from hogkit.hog.rules import GOAL, Position, Rules
from hogkit.hog.script import Totals, Turn, by_seat

_SCORES = range(GOAL)


def as_position(totals: Totals) -> Position | None:
    """Return TOTALS as whole numbers, if a turn could start at them."""
    if _two_numbers(totals) and totals[0] in _SCORES and totals[1] in _SCORES:
        return int(totals[0]), int(totals[1])
    return None


def _two_numbers(pair: Any) -> Totals | None:
    is_pair = isinstance(pair, (tuple, list)) and len(pair) == 2
    return (pair[0], pair[1]) if is_pair and is_number(pair[0]) and is_number(pair[1]) else None


@dataclass(eq=False)
class Step:
    """A finished turn, and what play did next: it asked FOLLOWING, or it returned RESULT.

    It starts at the totals BEFORE. Its points make them REACHED, and any swap makes those DUE.
    AFTER are the totals that play went on with, or returned, unless they are not two numbers.
    """

    rules: Rules
    goal: int
    number: int
    turn: Turn
    following: Turn | None
    result: Any
    true_start: Position  # What BEFORE would be, had every earlier turn been right.

    def __post_init__(self) -> None:
        self.before = as_position(self.turn.totals) or self.true_start
        self.rolled = self.turn.outcomes[: self.turn.choice]
        self.reached = self.scored(self.before)
        self.due = self.rules.settle(*self.reached)
        self.after = _two_numbers(self.following.totals if self.following else self.result)

    @property
    def truly_due(self) -> Position:
        """What DUE would be, had every earlier turn been right."""
        if self.true_start == self.before:
            return self.due
        return self.rules.settle(*self.scored(self.true_start))

    @property
    def swaps(self) -> bool:
        return self.due != self.reached

    @property
    def alternates(self) -> bool:
        return not self.following or self.following.player != self.turn.player

    def points(self, opponent_score: int, rules: Rules | None = None) -> int:
        return (rules or self.rules).worth(self.rolled, min(opponent_score, GOAL - 1))

    def scored(self, totals: Position, rules: Rules | None = None) -> Position:
        """Return TOTALS with this turn's points added."""
        score, other = by_seat(self.turn.player, *totals)
        return by_seat(self.turn.player, score + self.points(other, rules), other)
