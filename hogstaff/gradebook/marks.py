"""Reading a mark that a person typed. What isn't plainly a number is never taken for one."""

from __future__ import annotations

import re
from decimal import Decimal

from hogstaff.formats.sheets import cell_text, tidy

ABSENT = "absent"
MOST_DAYS = 366
_NUMBER = r"-?(?:[0-9]{1,15}(?:[.,][0-9]{0,20})?|[.,][0-9]{1,20})(?:e[+-]?[0-9]{1,2})?"
_MARK = re.compile(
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
    match = _MARK.fullmatch(text)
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
