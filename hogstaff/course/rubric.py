"""What each part of a course's mark is out of, and the bands of the oral mark."""

from __future__ import annotations

from decimal import Decimal
from typing import NamedTuple

from hogkit.engine.assignment import Assignment
from hogkit.engine.results import rounded

# The columns of grades.csv that are not a part's mark. A problem's own column is its name.
MEASURES = {"final_strategy": ("win_rate", "win_rate_error", "win_rate_retried")}
DETAILS = (
    *("status", "late", "partners", "email", "handed_in", "file", "feedback"),
    *("correctness_so_far", "undecided", "regrade"),
)
COLUMNS = {"id", "name", "correctness", *DETAILS, *MEASURES["final_strategy"]}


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


def bands(oral_points: float) -> list[Band]:
    """Return BANDS, highest first, scaled so that the best mark is ORAL_POINTS."""
    scale = oral_points / BANDS[0].high
    return [Band(round(low * scale, 6), round(high * scale, 6), can) for low, high, can in BANDS]


def exact(points: float | Decimal) -> Decimal:
    """Return POINTS as a mark. Each part is rounded here, once, so the total is their plain sum."""
    return Decimal(str(rounded(float(points))))


class Rubric(NamedTuple):
    style_name: str
    style_points: Decimal
    oral_points: Decimal
    correctness_points: Decimal

    @classmethod
    def of(cls, assignment: Assignment) -> Rubric:
        points = (assignment.style_points, assignment.oral_points, assignment.points)
        return cls(assignment.style_name.lower(), *map(exact, points))

    @property
    def code_points(self) -> Decimal:
        return self.correctness_points + self.style_points

    @property
    def total(self) -> Decimal:
        return self.code_points + self.oral_points

    def in_lowest_band(self, oral: Decimal) -> bool:
        """Whether this oral mark may call for an integrity review."""
        return oral < exact(bands(float(self.oral_points))[-2].low)
