"""Doubts and notes. A doubt holds back the total of everyone whom it names."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

# The doubts. Each one's text gives the action that settles it.
BAD_MARK = "Marks that can't be used"
CONFLICT = "Duplicates and conflicts"
UNMATCHED = "Unmatched students"
UNSETTLED = "For a person to settle"
MISSING = "Missing marks"  # Which are no fault until totals are asked for.
TO_FIX = (BAD_MARK, CONFLICT, UNMATCHED, UNSETTLED, MISSING)
# The notes.
REVIEW = "For a person to review"
NO_WORK = "Students with no submission"


class Notice(NamedTuple):
    kind: str  # One of the headings above.
    where: str
    text: str  # "DIR" stands for the marks folder.
    people: tuple[int, ...] = ()  # Whose totals it concerns, by their numbers in the record.
    field: str = ""  # The part of the mark that it concerns, as a score sheet's field. Or any.
    brief: str = ""  # For the status beside a total.

    @property
    def is_doubt(self) -> bool:
        return self.kind in TO_FIX

    @property
    def is_routine(self) -> bool:
        """Whether it only waits for a TA to get to it."""
        return self.brief.endswith((" mark", " undecided")) and self.kind in (MISSING, UNSETTLED)

    @property
    def can_be_kept(self) -> bool:
        return "--keep-overrides" in self.text

    def text_for(self, directory: Path) -> str:
        """Return the text, with commands that can be pasted."""
        return re.sub(r"(?<= )DIR(?= |$)", lambda _: shlex.quote(str(directory)), self.text)


def some(names: Iterable[str], most: int = 20) -> str:
    every = list(names)
    return "; ".join(every[:most]) + ("; ..." if every[most:] else "")


def in_order(notices: Iterable[Notice]) -> list[Notice]:
    """Return each once, however many people it concerns, with the doubts first."""
    order, once = (*TO_FIX, REVIEW, NO_WORK), {notice[:3]: notice for notice in notices}
    return sorted(once.values(), key=lambda notice: order.index(notice.kind))
