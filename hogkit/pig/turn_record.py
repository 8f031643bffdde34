"""What a student's turn was seen to do, roll by roll."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from hogkit.grading.student import Observation
from hogkit.grading.wire import unpack
from hogkit.pig import rules
from hogkit.pig.games import TurnScript, gathered

Case = tuple[tuple[int, ...], TurnScript]  # turn's first four arguments, and its rolls.

BUST, CAP, DOUBLES, CHOICE = "a single 1", "the cap", "doubles", "a choice"
STOPS, GOES_ON = "stops", "goes on"  # The two ways in which a loop can go wrong.


class AfterRoll(NamedTuple):
    """One roll of a recorded turn, and what the student's code did next."""

    arguments: Sequence[int]
    script: TurnScript  # As far as this roll.
    is_last: bool  # By the rules.
    went_on: bool
    asks: list[list[Any]]  # The arguments of each call of a strategy.

    @property
    def dice(self) -> tuple[Any, Any]:
        return self.script[-1][:2]

    @property
    def choice(self) -> str:
        """What the strategy says, if there is a choice."""
        return "".join(self.script[-1][2:])

    @property
    def scores_due(self) -> list[int]:
        """What the strategy should be given."""
        return [gathered(self.script), *self.arguments[:3]]

    @property
    def rolls_left(self) -> int:
        return self.arguments[3] - len(self.script)

    @property
    def forced_end(self) -> bool:
        return self.is_last and not self.choice

    @property
    def at_goal(self) -> bool:
        return self.arguments[0] + gathered(self.script) >= self.arguments[2]

    @property
    def kind(self) -> str:
        """Which rule says what comes next."""
        if self.dice in rules.BUSTS:
            return BUST
        return CHOICE if self.choice else DOUBLES if self.rolls_left else CAP

    @property
    def error(self) -> str:
        right = self.went_on != self.is_last and (self.asks or not self.choice)
        return "" if right else GOES_ON if self.went_on else STOPS

    def __str__(self) -> str:
        return f"Roll {len(self.script)} was {self.dice[0]} and {self.dice[1]}."


class TurnRecord:
    """One call of turn."""

    def __init__(self, case: Case, seen: Observation) -> None:
        self.arguments, self.script = case
        self.seen = seen
        rolled = seen.facts.get("rolled", 0)
        asks = [(after, unpack(scores)) for after, _, scores in seen.facts.get("asked", ())]
        self.finished = not (seen.trouble or seen.cut_short)  # If not, its last roll led nowhere.
        self.rolls = [
            AfterRoll(
                self.arguments,
                self.script[:number],
                is_last=number == len(self.script),
                went_on=number < rolled,
                asks=[scores for after, scores in asks if after == number],
            )
            for number in range(1, min(rolled - (not self.finished), len(self.script)) + 1)
        ]
        self.ended_on_time = self.finished and rolled == len(self.script)
        self.wrong_roll = next((roll for roll in self.rolls if roll.error), None)

    @property
    def rolls_on_track(self) -> list[AfterRoll]:
        """The rolls as far as the first wrong step, which is included."""
        return self.rolls[: len(self.wrong_roll.script)] if self.wrong_roll else self.rolls
