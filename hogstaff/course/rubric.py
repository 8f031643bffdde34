"""The marks for Hog's oral evaluation, as the handout promises them and the TA's sheet shows."""

from __future__ import annotations

from typing import NamedTuple

from hogkit.hog.project import PROJECT


class Band(NamedTuple):
    low: float
    high: float
    can: str  # Finishes the sentence "The student can ...".

    @property
    def marks(self) -> str:
        return f"{self.low:g}–{self.high:g}"


BANDS = (
    Band(18, 20, "explain every function, defend the design and reason about edge cases"),
    Band(14, 17, "explain most functions, with small gaps or some prompting"),
    Band(10, 13, "describe the structure, but not the details"),
    Band(5, 9, "say what the code does, but not how or why"),
    Band(0, 4, "not explain the code; staff may open an integrity review"),
)
ORAL_POINTS = PROJECT.oral_points  # Unless a course sets its own.


def bands(oral_points: float) -> list[Band]:
    """Return BANDS, highest first, scaled so that the best mark is ORAL_POINTS."""
    scale = oral_points / BANDS[0].high
    return [Band(round(low * scale, 6), round(high * scale, 6), can) for low, high, can in BANDS]
