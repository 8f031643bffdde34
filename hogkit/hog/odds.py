"""Exact odds for two strategies, each given as a table of its choices."""

from __future__ import annotations

from math import dist

from hogkit.hog.rules import GOAL, HIGHEST_TOTAL, MOST_DICE, Rules, every_position

Table = list[list[int]]
"""The number of dice, by the mover's score and then the opponent's."""
Grid = list[list[float]]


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


# With each roll's chances c, as they are and negated. Two distances give a sum of products far
# sooner than a loop does, since |v + c|^2 - |v - c|^2 = 4 (v . c).
_WEIGHED_ROLLS = {
    sides: [(*roll[:3], tuple(roll[3]), tuple(-chance for chance in roll[3])) for roll in rolls]
    for sides, rolls in ROLLS.items()
}


def rolled(dice: int, sides: int) -> list[tuple[int, float]]:
    """Return the points that one or more DICE can score, each with its chance."""
    pig_out, low, _, chances = ROLLS[sides][dice]
    return [(1, pig_out), *enumerate(chances, low)]


def outcomes(choice: int, score: int, opponent_score: int, rules: Rules) -> list[tuple[int, float]]:
    """Return the points that CHOICE can score from this position, each with its chance."""
    if choice == 0:
        return [(rules.bacon(opponent_score), 1.0)]
    return rolled(choice, rules.sides(score, opponent_score))


def always(choice: int) -> Table:
    """Return the table of always_roll(CHOICE)."""
    return [[choice] * GOAL for _ in range(GOAL)]


def _endings(if_mover_wins: float, rules: Rules) -> Grid:
    """By the waiting player's score, then the mover's new total: our chance, if that is the end."""
    grid = [[if_mover_wins] * (HIGHEST_TOTAL + 1) for _ in range(GOAL)]
    for total, waiting in rules.swine_swap.pairs:
        if waiting < GOAL <= total <= HIGHEST_TOTAL:
            grid[waiting][total] = 1 - if_mover_wins
    return grid


class Odds:
    """How often TABLE beats RIVAL: going FIRST, going SECOND, and the MEAN of the two."""

    def __init__(self, table: Table, rival: Table, rules: Rules) -> None:
        self.rules = rules
        bacon, wild, swaps = (rule.table for rule in rules.special.values())
        # Our chance of winning, by the waiting player's score and then the mover's new total.
        self._after_ours = after_ours = _endings(1.0, rules)
        after_theirs = _endings(0.0, rules)
        four, six = _WEIGHED_ROLLS[4], _WEIGHED_ROLLS[6]
        # Each turn raises the sum of the scores, so the highest sums come first. This loop is
        # most of the time taken, so it is written out in full.
        for total in reversed(range(2 * GOAL - 1)):
            for ours in range(max(0, total - GOAL + 1), min(total, GOAL - 1) + 1):
                theirs = total - ours
                rolls = four if wild[ours] >> theirs & 1 else six
                our_row, their_row = after_ours[theirs], after_theirs[ours]
                if choice := table[ours][theirs]:
                    pig_out, low, high, plus, minus = rolls[choice]
                    ahead = tuple(our_row[ours + low : ours + high])
                    far, near = dist(ahead, minus), dist(ahead, plus)
                    if_we_move = abs(far**2 - near**2) / 4.0 + pig_out * our_row[ours + 1]
                else:
                    if_we_move = our_row[ours + bacon[theirs]]
                if choice := rival[theirs][ours]:
                    pig_out, low, high, plus, minus = rolls[choice]
                    ahead = tuple(their_row[theirs + low : theirs + high])
                    far, near = dist(ahead, minus), dist(ahead, plus)
                    if_they_move = abs(far**2 - near**2) / 4.0
                    if_they_move += pig_out * their_row[theirs + 1]
                else:
                    if_they_move = their_row[theirs + bacon[ours]]
                if swaps[ours] >> theirs & 1:
                    after_ours[ours][theirs], after_theirs[theirs][ours] = if_they_move, if_we_move
                else:
                    our_row[ours], their_row[theirs] = if_they_move, if_we_move
        self.first = after_theirs[0][0]
        self.second = after_ours[0][0]
        self.mean = (self.first + self.second) / 2

    def after(self, choice: int, score: int, opponent_score: int) -> float:
        """Return our chance if we make CHOICE here, and follow our table from then on."""
        row = self._after_ours[opponent_score]
        turns = outcomes(choice, score, opponent_score, self.rules)
        return sum(chance * row[score + points] for points, chance in turns)


def visits(table: Table, rival: Table, rules: Rules) -> Grid:
    """Return the chance that a game has us to move at each position, over both seats."""
    # For us and for them: the chance of being to move, by own score and then the other's.
    ours, theirs = ([[0.0] * GOAL for _ in range(GOAL)] for _ in range(2))
    ours[0][0] = theirs[0][0] = 0.5
    swaps = rules.swine_swap.pairs
    for score, other in every_position():
        for mover, waiter, choices in ((ours, theirs, table), (theirs, ours, rival)):
            if not (here := mover[score][other]):
                continue
            for points, chance in outcomes(choices[score][other], score, other, rules):
                total = score + points
                if total >= GOAL:
                    break
                if (total, other) in swaps:
                    waiter[total][other] += here * chance
                else:
                    waiter[other][total] += here * chance
    return ours
