"""Two strategies, as the coach and the map need them."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cached_property

from hogkit.hog.odds import Grid, Odds, Table, visits
from hogkit.hog.rules import Position, Rules


class Matchup:
    """NAME against RIVAL. The gaps are where each has no legal answer, and no game goes."""

    def __init__(
        self,
        name: str,
        rival: str,
        table: Table,
        rival_table: Table,
        rules: Rules,
        gaps: Collection[Position] = (),
        rival_gaps: Collection[Position] = (),
    ) -> None:
        self.name, self.rival = name, rival
        self.table, self.rival_table = table, rival_table
        self.gaps, self.rival_gaps = gaps, rival_gaps
        self.rules = rules
        self.odds = Odds(table, rival_table, rules)

    @cached_property
    def visits(self) -> Grid:
        return visits(self.table, self.rival_table, self.rules)

    def gain(self, choice: int, positions: Iterable[Position]) -> float | None:
        """Return what making CHOICE at POSITIONS adds to the win rate. None if a gap is met."""
        changed, positions = [row[:] for row in self.table], set(positions)
        for score, other in positions:
            changed[score][other] = choice
        for gaps, mover, waiter in (
            (set(self.gaps) - positions, changed, self.rival_table),
            (self.rival_gaps, self.rival_table, changed),
        ):
            reached = visits(mover, waiter, self.rules) if gaps else []
            if any(reached[score][other] for score, other in gaps):
                return None
        return Odds(changed, self.rival_table, self.rules).mean - self.odds.mean
