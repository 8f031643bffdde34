"""The parts of each game's mark that a person decides."""

from __future__ import annotations

from decimal import Decimal
from typing import NamedTuple

from hogkit.grading.results import Result
from hogkit.style import style_points
from hogstaff.bands import BANDS, ORAL_POINTS

OUT_OF = Decimal(40)
LOWEST_ORAL_BAND = Decimal(BANDS[-2].low)  # A mark under this may call for an integrity review.


class Rubric(NamedTuple):
    style_name: str
    style_points: Decimal
    oral_points: Decimal


RUBRICS = {
    "hog": Rubric("composition", Decimal(style_points("hog")), Decimal(ORAL_POINTS)),
    "pig": Rubric("style", Decimal(style_points("pig")), Decimal(0)),
}


def proposed_mark(result: Result | None) -> Decimal | None:
    """Return the composition or style mark that the grader proposes, if it got that far."""
    if result is None or result.faulty:
        return None
    if result.style is None:
        return Decimal(0) if result.refusal else None
    return Decimal(str(result.style.points))
