"""The contest's result: who beat whom, and the order that this gives."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from hogstaff.contest.matches import Floats

WINNING = 0.500001  # A match is won above this rate. Between it and its mirror, it is drawn.
_PLACES = 12  # Mean rates that agree this far differ only by rounding.


@dataclass(frozen=True)
class Standing:
    """One entry's record against the class's entries, itself apart."""

    index: int  # In the matrix of rates.
    name: str
    house: bool
    won: int
    drawn: int
    lost: int
    mean: float | None  # None if there was nobody to play.
    rank: int | None = None  # None for the house. Entries that are level share one.

    @property
    def merit(self) -> tuple[int, float]:
        return self.won, round(self.mean or 0.0, _PLACES)


def standings(names: Sequence[str], rates: Floats, entries: int) -> list[Standing]:
    """Return everyone, best first. The first ENTRIES of NAMES are the class, the rest the house."""
    records = [_record(index, name, rates, entries) for index, name in enumerate(names)]
    # Level entries go by the name shown, so that their order says nothing of a hidden one.
    records.sort(key=lambda record: (record.house, record.name.casefold(), record.name))
    records.sort(key=lambda record: record.merit, reverse=True)
    ranks: dict[tuple[int, float], int] = {}
    for place, record in enumerate((record for record in records if not record.house), 1):
        ranks.setdefault(record.merit, place)
    return [
        record if record.house else replace(record, rank=ranks[record.merit]) for record in records
    ]


def _record(index: int, name: str, rates: Floats, entries: int) -> Standing:
    rivals = np.flatnonzero(np.arange(entries) != index)
    won, lost = (
        int((rates[index, rivals] > WINNING).sum()),
        int((rates[rivals, index] > WINNING).sum()),
    )
    mean = math.fsum(rates[index, rivals].tolist()) / len(rivals) if len(rivals) else None
    return Standing(index, name, index >= entries, won, len(rivals) - won - lost, lost, mean)
