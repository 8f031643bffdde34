"""Dates as people write them. What could mean two days is a ValueError that says so."""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import date, datetime

from dateutil import parser

LONGEST = 60
# The parser knows only Tue and Tuesday.
_WEEKDAY = re.compile(r"(?ai)\b(tues|weds|thurs?)\b|^(mo|tu|we|th|fr|sa|su)\b")
_WEEKDAYS = {name[:2]: name for name in ("mon", "tue", "wed", "thu", "fri", "sat", "sun")}
_TIME = re.compile(r"T?\d\d?:\d\d.*")
_WITH_SHORT_YEAR = re.compile(r"\d\d?([-/ ])[A-Za-z]+\1\d\d\b|\d\d?([-/. ]) ?\d\d?\2 ?\d\d\b")


def readings(text: str, near: date) -> dict[bool, date]:
    """Return the dates that TEXT could be, by whether the day is written before the month.

    With no year, each is the one nearest to NEAR.
    """
    plain = _WEEKDAY.sub(lambda short: _WEEKDAYS[short[0][:2].lower()], text)
    year_first = re.match(r"[^\d]*\d{4}", text)
    dotted = re.search(r"\d\. ?\d\d?\.", text)  # Those who write dots put the day first.
    found = {}
    for order in (True, False) if len(text) <= LONGEST and _is_one_day(text) else ():
        with suppress(ValueError, OverflowError):
            day = _parse(plain, not year_first and (order or bool(dotted)), near)
            # The parser falls back on the other order, where only that makes a date.
            numbers = re.match(r"[^\d]*(\d\d?)[-/ ](\d\d?)(?:[-/]|$)", text)
            if not numbers or _names_month(text) or int(numbers[1 if order else 2]) == day.day:
                found[order] = day
    weekdays = {parser.parserinfo().weekday(word) for word in _words(plain)} - {None}
    if not found or len(weekdays) > 1:
        raise ValueError(f'"{text[:LONGEST]}" is not a date. Write one day, such as {near}.')
    fitting = {order: day for order, day in found.items() if weekdays <= {day.weekday()}}
    if not fitting:
        day = min(found.values())
        raise ValueError(f'"{text}" has the wrong weekday or date: {day} is a {day:%A}.')
    return fitting


def only_one(text: str, days: Collection[date]) -> date:
    first, *others = sorted(set(days))
    if others:
        raise ValueError(
            f'"{text}" could be {first.day} {first:%B} or {others[0].day} {others[0]:%B}. Write it '
            f"as {first} or {others[0]}, or name the month."
        )
    return first


def _is_one_day(text: str) -> bool:
    """The parser would take the second day of "Oct 8-9" for a year."""
    numbers = re.findall(r"\d+", _TIME.sub("", text))
    spare = sum(len(number) < 3 for number in numbers) - (1 if _names_month(text) else 2)
    has_year = any(len(number) > 2 for number in numbers)
    return spare < 1 or (spare == 1 and not has_year and bool(_WITH_SHORT_YEAR.search(text)))


def _parse(text: str, day_first: bool, near: date) -> date:
    def read(year: int, rest: int = 1) -> date:
        default = datetime(year, rest, rest)
        return parser.parse(text, default=default, dayfirst=day_first, ignoretz=True).date()

    if read(near.year) != read(near.year, 12):
        raise ValueError("It leaves out the day or the month.")
    return min((read(near.year + n) for n in (-1, 0, 1)), key=lambda day: abs(day - near))


def _words(text: str) -> list[str]:
    return re.findall(r"[A-Za-z]+", text)


def _names_month(text: str) -> bool:
    return any(map(parser.parserinfo().month, _words(text)))
