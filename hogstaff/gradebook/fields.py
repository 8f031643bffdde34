"""The score sheet's columns: how each is headed, recognised, read and explained."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import NamedTuple

from hogstaff.formats.sheets import cell_text, heading_key
from hogstaff.gradebook.marks import ABSENT, read_days, read_mark, read_oral
from hogstaff.gradebook.rubric import Rubric

ORAL = "oral"
STYLE = "style_override"
CORRECTNESS = "correctness_override"
ADJUSTMENT = "adjustment"
DAYS_LATE = "days_late"
EXTENSION = "extension_days"
NOTE = "note_to_student"
OURS = ("id", "name", "submission", "ta", "proposed")  # The columns that we fill in.

_MARK = "(marks?|score|grade|points|pts)?"
_STYLE = "(composition|comp|style)"


class SheetField(NamedTuple):
    heading: str
    keys: str = ""  # Matches the heading_key of each heading that means it: "Oral mark (0-20)".
    guide: str = ""  # What a TA types in it.
    label: str = ""  # What a message calls a mark in it.
    read: Callable[[str], Decimal | str] | None = None  # Only for marks. Raises NotAMark.


def _out_of(points: Decimal) -> str:
    return f"{_MARK}((0|outof|of|max)?{heading_key(cell_text(points))})?{_MARK}"


def plain_style_keys(rubric: Rubric) -> str:
    """Return the keys of a heading such as "Composition", which may or may not be an override."""
    return _STYLE + _out_of(rubric.style_points)


def sheet_fields(rubric: Rubric) -> dict[str, SheetField]:
    """Return this course's columns, in the order of a new sheet."""
    style, oral, correctness = rubric.style_points, rubric.oral_points, rubric.correctness_points
    fields = {
        "id": SheetField("id"),
        "name": SheetField("name"),
        "submission": SheetField("submission", "submission"),
        "ta": SheetField("ta", "ta"),
        "proposed": SheetField("proposed", f"proposed{_STYLE}?{_MARK}"),
        ORAL: SheetField(
            ORAL,
            "oral(eval|evaluation|exam)?" + _out_of(oral),
            f"The oral mark, from 0 to {cell_text(oral)}, or `{ABSENT}`.",
            "oral mark",
            partial(read_oral, most=oral),
        ),
        STYLE: SheetField(
            f"{rubric.style_name}_override",
            f"({_STYLE}?override|override{_STYLE})" + _out_of(style),
            f"A mark from 0 to {cell_text(style)} that replaces the one in `proposed`.",
            f"{rubric.style_name} override",
            partial(read_mark, most=style),
        ),
        "comment": SheetField("comment", "comments?", "For staff. No student ever sees it."),
        CORRECTNESS: SheetField(
            CORRECTNESS,
            "(correctnessoverride|overridecorrectness)" + _out_of(correctness),
            f"The whole correctness mark, from 0 to {cell_text(correctness)}, in place of the "
            "grader's. This also settles points that the grader left undecided.",
            "correctness override",
            partial(read_mark, most=correctness),
        ),
        ADJUSTMENT: SheetField(
            ADJUSTMENT,
            f"adjustments?{_MARK}",
            "Points to add to the total, such as 2 or -1.5.",
            "adjustment",
            partial(read_mark, most=rubric.total, least=-rubric.total),
        ),
        DAYS_LATE: SheetField(
            DAYS_LATE,
            "days?late",
            "Days after the due time, in place of what the download says. 0 means on time.",
            "number of days late",
            read_days,
        ),
        EXTENSION: SheetField(
            EXTENSION,
            "extensiondays?",
            "Days by which this student's due time was put back.",
            "extension",
            read_days,
        ),
        NOTE: SheetField(NOTE, "notes?(to|for)students?", "Shown on the student's final page."),
    }
    unmarked = [ORAL] * (not oral) + ["proposed", STYLE] * (not style)
    return {name: field for name, field in fields.items() if name not in unmarked}
