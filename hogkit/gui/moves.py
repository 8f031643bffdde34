"""Reading a turn from what the student's play did, right or wrong. A score may be any value."""

from __future__ import annotations

from collections.abc import Sequence

from hogkit.grading.exam import is_number
from hogkit.hog import odds
from hogkit.hog.rules import GOAL, Rules
from hogkit.hog.script import Totals, Turn


def is_score(value: object) -> bool:
    """Whether VALUE can be added up and placed on the track."""
    return is_number(value) and abs(value) < 10**9  # type: ignore[arg-type]


def show_score(value: object) -> str:
    text = f"{value:g}" if type(value) is float else repr(value)
    return text if len(text) <= 6 else text[:5] + "…"


def show_totals(totals: Sequence[object]) -> str:
    return "–".join(map(show_score, totals))


def position(turn: Turn) -> tuple[int, int] | None:
    """Return the mover's score and the opponent's, if the rules know such a position."""
    if all(score in range(GOAL) for score in (turn.score, turn.opponent_score)):
        return int(turn.score), int(turn.opponent_score)
    return None


def prospects(choice: int, score: int, opponent_score: int, rules: Rules) -> tuple[float, float]:
    """Return the chance that CHOICE pigs out, and its mean score."""
    outcomes = odds.outcomes(choice, score, opponent_score, rules)
    pig_out = outcomes[0][1] if choice else 0.0
    return pig_out, sum(points * chance for points, chance in outcomes)


class Move:
    """A finished TURN. AFTER is the scores that play went on with, or returned."""

    def __init__(self, number: int, turn: Turn, after: Totals, rules: Rules) -> None:
        self.number = number
        self.turn = turn
        self.before = turn.totals
        self.after = after
        mover, waiter = turn.player, 1 - turn.player
        exchanged = after[mover] == self.before[waiter] != after[waiter]
        self.reached: Totals = (after[1], after[0]) if exchanged else after
        # Scores that change places for no reason may only have been passed in the wrong order.
        self.swapped = exchanged and all(map(is_score, after)) and rules.swaps(*after)
        start, end = self.before[mover], self.reached[mover]
        self.points = end - start if is_score(start) and is_score(end) else None
        self.departs = False  # From the rules.

    @property
    def pig_out(self) -> bool:
        return 1 in self.turn.outcomes and self.points == 1

    @property
    def bacon(self) -> bool:
        return self.turn.choice == 0 and not self.turn.rolls

    @property
    def wild(self) -> bool:
        return any(sides == 4 for sides, _ in self.turn.rolls)

    @property
    def gain(self) -> str:
        return "+?" if self.points is None else f"{self.points:+g}"

    @property
    def events(self) -> list[str]:
        """The names of the rules that came into this turn."""
        happened = (self.wild, self.pig_out, self.bacon, self.swapped)
        names = ("Hog Wild", "Pig Out", "Free Bacon", "Swine Swap")
        return [name for name, did in zip(names, happened) if did]
