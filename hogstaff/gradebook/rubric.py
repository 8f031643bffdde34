"""What each part of a course's mark is out of, as exact numbers."""

from __future__ import annotations

from decimal import Decimal
from typing import NamedTuple

from hogkit.grading.assignment import Assignment, load_assignment
from hogkit.grading.results import Result
from hogstaff.course import GAMES
from hogstaff.course.rubric import bands


def exact(points: float) -> Decimal:
    return Decimal(str(points))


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


# For a course with no points of its own.
RUBRICS = {game: Rubric.of(load_assignment(game)) for game in GAMES}
OUT_OF = RUBRICS["hog"].total


def proposed_mark(result: Result | None) -> Decimal | None:
    """Return the composition or style mark that the grader proposes, if it got that far."""
    if result is None:
        return None
    if result.style is None:
        return Decimal(0) if result.refusal else None
    return exact(result.style.points)
