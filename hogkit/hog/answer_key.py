"""The right choices for problems 7 and 8, under any rules and constants."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from hogkit.hog.rules import BASELINE, Position, Rules

MARGIN = 8
# A student may have tuned the constants for problem 9, so every check sets them.
USUAL = {"BACON_MARGIN": MARGIN, "BASELINE_NUM_ROLLS": BASELINE}
HELPFUL, HARMFUL = 1, -1  # As in Rules.bacon_swaps.


@dataclass(frozen=True)
class AnswerKey:
    """A strategy that goes by SWAPS where there is one, and elsewhere by BACON and the MARGIN."""

    bacon: Sequence[int]  # By the opponent's score.
    swaps: Mapping[Position, int] = field(default_factory=dict)  # Each is HELPFUL or HARMFUL.
    margin: float = MARGIN
    baseline: int = BASELINE

    def at(self, positions: Sequence[Position]) -> list[int]:
        """Return its number of dice at each of POSITIONS."""
        by_bacon = [0 if points >= self.margin else self.baseline for points in self.bacon]
        by_swap, swaps = {HELPFUL: 0, HARMFUL: self.baseline}, self.swaps
        return [by_swap[swaps[at]] if at in swaps else by_bacon[at[1]] for at in positions]

    def choice(self, position: Position) -> int:
        way = self.swaps.get(position)
        takes_bacon = way == HELPFUL if way else self.bacon[position[1]] >= self.margin
        return 0 if takes_bacon else self.baseline

    @property
    def constants(self) -> dict[str, Any]:
        return dict(zip(USUAL, (self.margin, self.baseline)))


def bacon_key(rules: Rules) -> AnswerKey:
    return AnswerKey(rules.free_bacon.table)


def swap_key(rules: Rules) -> AnswerKey:
    return AnswerKey(rules.free_bacon.table, rules.bacon_swaps)


def only(swaps: Mapping[Position, int], way: int) -> dict[Position, int]:
    """Return those of SWAPS that are HELPFUL, or those that are HARMFUL."""
    return {position: its_way for position, its_way in swaps.items() if its_way == way}
