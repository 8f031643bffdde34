"""The score sheet's columns, and reading what is typed in them. Only a plain number is a mark."""

from __future__ import annotations

import re
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache, partial
from typing import NamedTuple

from hogstaff.course.rubric import Rubric
from hogstaff.formats.sheets import cell_text, heading_key, tidy

ORAL = "oral"
STYLE = "style_override"
CORRECTNESS = "correctness_override"
ADJUSTMENT = "adjustment"
DAYS_LATE = "days_late"
EXTENSION = "extension_days"
NOTE = "note_to_student"
COMMENT = "comment"
TA = "ta"
OURS = ("id", "name", "submission", "proposed")  # The columns that only we fill in.
ABSENT = "absent"
MOST_DAYS = 366
_NUMBER = r"-?(?:[0-9]{1,15}(?:[.,][0-9]{0,20})?|[.,][0-9]{1,20})(?:e[+-]?[0-9]{1,2})?"
_TYPED_MARK = re.compile(
    rf"({_NUMBER})(?: ?(?:/|out of|of) ?({_NUMBER}))?(?: ?(?:pts?\.?|points?|marks?))?",
    re.IGNORECASE,
)
_FRACTIONS = {"¼": ".25", "½": ".5", "¾": ".75"}
_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}([ T].*)?"  # 2026-12-20, 20.12.26
    r"|\d{1,2}[-/. ]+[^\W\d]{3,5}\.?([-/. ]+\d+)?|[^\W\d]{3,5}[-/.]\d{1,4}"  # 17. Mai, Dec-20
    r"|[345]\d{4}"  # The same cell, set back to a number.
)
_MONTH = re.compile(
    r"jan|ene|gen|f[eé][bv]|m[aä]r|mrz|a[pbv]r|ma[yig]|mei|ju[nil]|giu|lug|aug|ago|ao[uû]"
    r"|se[pt]|o[ckut]t|nov|d[eéi][cz]|^[^a-z]*$|t\d",
    re.IGNORECASE,
)


class NotAMark(ValueError):
    """Its text says what is wrong with the cell, to follow the cell's name and content."""


def _decimal(digits: str) -> Decimal:
    return Decimal(digits.replace(",", "."))


def number(text: str) -> Decimal | None:
    """Return the plain number in a cell, with a decimal point or comma, or else None."""
    text = tidy(text)
    return _decimal(text) if re.fullmatch(_NUMBER, text, re.IGNORECASE) else None


def looks_like_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text) and _MONTH.search(text))


@lru_cache(1024)  # A class has few different marks, and each is compared many times.
def read_mark(text: str, most: Decimal, least: Decimal = Decimal(0)) -> Decimal:
    """Understand 17.5, "17,5", "17½" and "17.5/20" as a mark from LEAST to MOST."""
    text = re.sub("[\u2212\u2013]", "-", tidy(text))
    if least < 0:  # Elsewhere "+2" may mean two more than was proposed.
        text = re.sub(r"^\+ ?(?!-)|(?<=^-) ", "", text)
    if text[-1:] in _FRACTIONS:
        text = text[:-1].rstrip() + _FRACTIONS[text[-1]]
    limits = f"{cell_text(least)} to {cell_text(most)}"
    if looks_like_date(text):
        raise NotAMark("looks like a mark that a spreadsheet turned into a date. Type it again")
    match = _TYPED_MARK.fullmatch(text)
    if not match:
        raise NotAMark(f"is not a mark. Type a number from {limits}")
    if match[2] and (_decimal(match[2]) != most or least < 0):
        raise NotAMark("is not a plain number" if least < 0 else f"is not out of {cell_text(most)}")
    if re.fullmatch(r"-?[1-9],000", match[1]):
        raise NotAMark("could be a thousand times too large. Type it without the comma")
    mark = _decimal(match[1])
    if not least <= mark <= most:
        raise NotAMark(f"is out of range ({limits})")
    return mark or Decimal(0)  # Not -0.


def read_oral(text: str, most: Decimal) -> Decimal | str:
    """Return the mark, or ABSENT."""
    return ABSENT if tidy(text).casefold().rstrip(".") == ABSENT else read_mark(text, most)


def read_days(text: str) -> Decimal:
    days = number(re.sub(r"(?i) ?d(ays?)?$", "", tidy(text)))
    if days is None or not 0 <= days <= MOST_DAYS:
        raise NotAMark(f"is not a number of days. Type one from 0 to {MOST_DAYS}")
    return days or Decimal(0)


_MARK = "(marks?|score|grade|points|pts)?"
_STYLE = "(composition|comp|style)"


class SheetField(NamedTuple):
    heading: str
    keys: str = ""  # Matches the heading_key of each heading that means it: "Oral mark (0-20)".
    guide: str = ""  # What a TA types in it.
    label: str = ""  # What a message calls a mark in it.
    read: Callable[[str], Decimal | str] | None = None  # Only for marks. Raises NotAMark.

    def value(self, text: str) -> Decimal | str:
        """Return what TEXT means, so that 17,5 is 17.50. What is no mark stays as it is."""
        try:
            return self.read(text) if self.read and text else text
        except NotAMark:
            return text

    def can_read(self, text: str) -> bool:
        return not text or self.value(text) == ABSENT or isinstance(self.value(text), Decimal)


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
        TA: SheetField(TA, "ta"),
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
        COMMENT: SheetField(COMMENT, "comments?", "For staff. No student ever sees it."),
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
