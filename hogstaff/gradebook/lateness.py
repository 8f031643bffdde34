"""How many days late work is, and how many of them are charged. Neither is ever guessed."""

from __future__ import annotations

import math
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from hogstaff.course import Course

_DAY = 24 * 60 * 60  # Seconds, whatever the clocks do.


class Lateness(NamedTuple):
    days: Decimal  # After the course's due time.
    charged: int  # After the student's own, which an extension puts back.


def lateness(
    course: Course, handed_in: datetime | None, typed_days: Decimal | None, extension: Decimal
) -> Lateness | None:
    """Return what staff typed, or else what the times show. None means that nothing tells."""
    if typed_days is not None:
        return Lateness(typed_days, max(0, math.ceil(typed_days - extension)))
    if handed_in is None or course.due is None:
        return None
    seconds = Decimal(handed_in.timestamp() - course.due.timestamp())

    def days_after(extra_days: Decimal) -> int:
        over = seconds - extra_days * _DAY
        return math.ceil(over / _DAY) if over > 60 * course.grace_minutes else 0

    return Lateness(Decimal(days_after(Decimal(0))), days_after(extension))
