"""Exact odds for two strategies, each given as a table of its choices."""

from __future__ import annotations

import math
from operator import mul

from hogkit.hog.rules import BACON, GOAL, HIGHEST_TOTAL, MOST_DICE, SIDES, SWAPS, every_position

Table = list[list[int]]
"""The number of dice, by the mover's score and then the opponent's."""
Grid = list[list[float]]

_dot = getattr(math, "sumprod", lambda left, right: sum(map(mul, left, right)))


def _rolls(sides: int) -> list[tuple[float, int, int, list[float]]]:
    """By number of dice: the chance of a Pig Out, the range of other scores, and their chances."""
    rolls: list[tuple[float, int, int, list[float]]] = [(0.0, 0, 1, [1.0])]
    ways = [1]
    for dice in range(1, MOST_DICE + 1):
        spread = range(len(ways) + sides - 2)
        ways = [sum(ways[max(0, total - sides + 2) : total + 1]) for total in spread]
        chances = [way / sides**dice for way in ways]
        rolls.append((1 - sum(ways) / sides**dice, 2 * dice, sides * dice + 1, chances))
    return rolls


ROLLS = {sides: _rolls(sides) for sides in (4, 6)}


def outcomes(choice: int, score: int, opponent_score: int) -> list[tuple[int, float]]:
    """Return the points that CHOICE can score from this position, each with its chance."""
    if choice == 0:
        return [(BACON[opponent_score], 1.0)]
    pig_out, low, _, chances = ROLLS[SIDES[score + opponent_score]][choice]
    return [(1, pig_out), *enumerate(chances, low)]


def always(choice: int) -> Table:
    return [[choice] * GOAL for _ in range(GOAL)]


def _endings(if_mover_wins: float) -> Grid:
    """By the waiting player's score, then the mover's new total: our chance, if that is the end."""
    grid = [[if_mover_wins] * (HIGHEST_TOTAL + 1) for _ in range(GOAL)]
    for total, waiting in SWAPS:
        if GOAL <= total <= HIGHEST_TOTAL:
            grid[waiting][total] = 1 - if_mover_wins
    return grid


def _outlook(row: list[float], choice: int, score: int, opponent_score: int) -> float:
    """Return the mean of ROW over the totals that CHOICE can bring SCORE to."""
    if not choice:
        return row[score + BACON[opponent_score]]
    pig_out, low, high, chances = ROLLS[SIDES[score + opponent_score]][choice]
    mean: float = pig_out * row[score + 1] + _dot(chances, row[score + low : score + high])
    return mean


class Odds:
    """How often TABLE beats RIVAL: going FIRST, going SECOND, and the MEAN of the two."""

    def __init__(self, table: Table, rival: Table) -> None:
        # Our chance of winning, by the waiting player's score and then the mover's new total.
        self._after_ours = after_ours = _endings(1.0)
        after_theirs = _endings(0.0)
        # Each turn raises the sum of the scores, so the highest sums come first.
        for position in reversed(every_position()):
            ours, theirs = position
            if_we_move = _outlook(after_ours[theirs], table[ours][theirs], ours, theirs)
            if_they_move = _outlook(after_theirs[ours], rival[theirs][ours], theirs, ours)
            if position in SWAPS:
                ours, theirs = theirs, ours
            after_ours[theirs][ours] = if_they_move
            after_theirs[ours][theirs] = if_we_move
        self.first = after_theirs[0][0]
        self.second = after_ours[0][0]
        self.mean = (self.first + self.second) / 2

    def after(self, choice: int, score: int, opponent_score: int) -> float:
        """Return our chance if we make CHOICE here, and follow our table from then on."""
        return _outlook(self._after_ours[opponent_score], choice, score, opponent_score)


def visits(table: Table, rival: Table) -> Grid:
    """Return the chance that a game has us to move at each position, over both seats."""
    # For us and for them: the chance of being to move, by own score and then the other's.
    ours, theirs = ([[0.0] * GOAL for _ in range(GOAL)] for _ in range(2))
    ours[0][0] = theirs[0][0] = 0.5
    for score, other in every_position():
        for mover, waiter, choices in ((ours, theirs, table), (theirs, ours, rival)):
            if not (here := mover[score][other]):
                continue
            for points, chance in outcomes(choices[score][other], score, other):
                total = score + points
                if total >= GOAL:
                    break
                if (total, other) in SWAPS:
                    waiter[total][other] += here * chance
                else:
                    waiter[other][total] += here * chance
    return ours
