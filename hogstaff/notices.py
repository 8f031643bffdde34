"""What a person has to fix or look at, each with the place where it is."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

# These leave a mark out, until someone fixes them.
BAD_MARK = "Marks that can't be used"
CONFLICT = "Duplicates and conflicts"
UNMATCHED = "Unmatched students"
MISSING = "Missing marks"
TO_FIX = (BAD_MARK, CONFLICT, UNMATCHED, MISSING)
# These change no mark.
REVIEW = "For a person to review"
NO_WORK = "Students with no submission"


class Notice(NamedTuple):
    kind: str  # One of the headings above.
    where: str
    text: str


def some(names: Iterable[str], most: int = 20) -> str:
    every = list(names)
    return "; ".join(every[:most]) + ("; ..." if every[most:] else "")


def in_order(notices: Sequence[Notice]) -> list[Notice]:
    order = (*TO_FIX, REVIEW, NO_WORK)
    return sorted(dict.fromkeys(notices), key=lambda notice: order.index(notice.kind))
