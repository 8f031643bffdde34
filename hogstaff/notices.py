"""What a person has to fix or look at, each with the place where it is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from hogkit.terminal import say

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


def in_order(notices: Sequence[Notice]) -> list[Notice]:
    order = (*TO_FIX, REVIEW, NO_WORK)
    return sorted(dict.fromkeys(notices), key=lambda notice: order.index(notice.kind))


def show(notices: Sequence[Notice], most: int | None = None) -> None:
    """Print NOTICES under their headings, at most MOST under each."""
    kinds: dict[str, list[Notice]] = {}
    for notice in in_order(notices):
        kinds.setdefault(notice.kind, []).append(notice)
    for kind, listed in kinds.items():
        say(f"{kind} ({len(listed)})", "red" if kind in TO_FIX else "yellow")
        for notice in listed[:most]:
            say("  " + " ".join(f"{notice.where}: {notice.text}".split()))
        if most and len(listed) > most:
            say(f"  ... and {len(listed) - most} more.")
        say()
