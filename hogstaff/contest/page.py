"""The contest's result: who beat whom, and the page that shows it on a lecture screen."""

from __future__ import annotations

import base64
import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from hogkit.hog.rules import Rules
from hogstaff.course.matches import Floats
from hogstaff.pages import render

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


MOST_IN_GRID = 12  # With the house, as many as can be read from the back of a room.
MOST_AT_TOP = 10
WHOLE = 1_000_000
_EVEN = WHOLE // 2

# From ColorBrewer's PuOr, which colour-blind eyes can read. Most matches are close, so the steps
# are finest near an even match.
_COLOURS = "b35806 e08214 fdb863 fee0b6 ffffff d8daeb b2abd2 8073ac 542788"
_STEPS = (350_000, 450_000, 480_000, _EVEN, _EVEN + 1, 520_000, 550_000, 650_000)
_LABELS = ("under 35", "35–45", "45–48", "48–50", "draw", "50–52", "52–55", "55–65", "over 65")


def page(
    order: Sequence[Standing], rates: Floats, left_out: Sequence[tuple[str, str]], rules: Rules
) -> str:
    ranked = [standing for standing in order if not standing.house]
    house = [standing for standing in order if standing.house]
    grid, top = (
        [standing for standing in order if standing.house or standing in ranked[:most]]
        for most in (MOST_IN_GRID, MOST_AT_TOP)
    )
    everyone = [*ranked, *house]
    results = _results(rates, everyone)
    places = {standing.index: place for place, standing in enumerate(everyone)}
    # The page's script reads them: a million table cells would stall a browser.
    packed = results[np.tril_indices(len(everyone), -1)].astype("<u4").tobytes()
    return render(
        "hogstaff.contest/index.html",
        order=order,
        entries=len(ranked),
        top=top,
        also_tied=[s for s in ranked[MOST_AT_TOP:] if s.rank == ranked[MOST_AT_TOP - 1].rank],
        grid=grid,
        places=places,
        result=lambda one, other: int(results[places[one.index], places[other.index]]),
        percent=percent,
        shade=lambda result: bisect_right(_STEPS, result),
        legend=list(zip(_COLOURS.split(), _LABELS)),
        data={"results": base64.b64encode(packed).decode(), "steps": _STEPS, "whole": WHOLE},
        left_out=left_out,
        rules=rules,
    )


def _results(rates: Floats, everyone: Sequence[Standing]) -> NDArray[np.int64]:
    """Return each rate in millionths. Draws, and draws alone, are exactly a half."""
    indexes = [standing.index for standing in everyone]
    rates = rates[np.ix_(indexes, indexes)]
    wins = np.where(rates > WINNING, np.rint(WHOLE * rates) - _EVEN, 0).astype(np.int64)
    return np.asarray(_EVEN + wins - wins.T)


def percent(rate: float, decimals: int) -> str:
    """Return RATE with that many DECIMALS, or with as many more as tell a win from a loss."""
    while decimals < 4 and round(100 * rate, decimals) == 50 != round(100 * rate, 4):
        decimals += 1
    return f"{100 * rate:.{decimals}f}"
