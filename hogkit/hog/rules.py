"""Hog's rules as tables, for refereeing and for odds. They are no help in writing hog.py."""

from __future__ import annotations

from collections.abc import Sequence

GOAL = 100
MOST_DICE = 10
BASELINE = 5  # The dice that problem 9's opponent rolls.
HIGHEST_TOTAL = GOAL - 1 + 6 * MOST_DICE

BACON = [
    next(points for points in range(10, 0, -1) if str(points - 1) in str(opponent))
    for opponent in range(GOAL)
]
"""The points for zero dice, by the opponent's score."""

SIDES = ([4] + [6] * 6) * 50
"""The sides of a turn's dice, by the sum of the scores."""

SWAPS = {
    pair: pair[::-1]
    for low, high in enumerate(range(2, 2 * GOAL, 2), 1)
    for pair in ((low, high), (high, low))
}
"""What the scores become, for each pair that changes places."""

PIG_OUT = "Pig Out: a turn scores the sum of its dice, or exactly 1 if any die shows 1."
FREE_BACON = "Free Bacon: zero dice score 1 more than the largest digit of the opponent's score."
HOG_WILD = "Hog Wild: if the scores add up to a multiple of 7, 0 too, the dice are four-sided."
SWINE_SWAP = (
    "Swine Swap: if after a turn either score is exactly double the other, they change places, "
    "on the last turn too."
)


def settle(score: int, other: int) -> tuple[int, int]:
    """Return where a turn that ends on these scores leaves them."""
    return SWAPS.get((score, other), (score, other))


def is_nearly_double(score: int, other: int) -> bool:
    """Whether a test that rounds, or an exact one, would take either score for double."""
    low, high = sorted((score, other))
    return high // 2 == low or (low > 0 and high // low == 2)


def worth(outcomes: Sequence[int], opponent_score: int = 0) -> int:
    """Return what a turn on record was worth, given the OUTCOMES that it rolled."""
    return int(1 in outcomes) or sum(outcomes) or BACON[opponent_score]


_positions: list[tuple[int, int]] = []


def every_position() -> list[tuple[int, int]]:
    """Return every (score, opponent_score) below the goal, the lowest sums first."""
    if not _positions:
        for total in range(2 * GOAL - 1):
            scores = range(max(0, total - GOAL + 1), min(total, GOAL - 1) + 1)
            _positions.extend(zip(scores, reversed(scores)))
    return _positions[:]
