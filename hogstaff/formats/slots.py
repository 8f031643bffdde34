"""The sheet of when each TA is free, with dates and times as people and spreadsheets write them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from hogstaff import StaffError
from hogstaff.course.dates import LONGEST, only_one, readings
from hogstaff.formats.sheets import Table, read_tables

MOST_ROWS = 2000
_HEADINGS = {
    "ta": ("ta", "taname", "tutor", "name"),
    "date": ("date",),
    "from": ("from", "start", "starttime"),
    "to": ("to", "until", "end", "endtime"),
    "place": ("place", "room", "location", "where"),
}
_NEEDED = ("ta", "date", "from", "to")
_DAY_ZERO = date(1899, 12, 30)  # A spreadsheet counts days from it, and times in parts of a day.
_NAMED_TIMES = {"noon": "12:00", "12noon": "12:00", "midday": "12:00", "midnight": "24:00"}
_CLOCK = re.compile(r"(\d\d?)(?:[:.,h]?([0-5]\d)(?::00(?:\.0+)?)?)?(?:h|hrs|uhr|([ap])\.?m?\.?)?")
_HALF_DAY = timedelta(hours=12)
_EARLIEST = timedelta(hours=7)  # Whoever writes a bare 2 or 6:30 may well mean the afternoon.


class Slot(NamedTuple):
    """A stretch of one TA's time, by the clock on the course's wall."""

    ta: str
    start: datetime
    end: datetime
    place: str = ""

    def overlaps(self, other: Slot) -> bool:
        return self.start < other.end and other.start < self.end

    @property
    def when(self) -> str:
        return f"{self.start:%a} {self.start.day} {self.start:%b %Y, %H:%M}–{self.end:%H:%M}"

    def __str__(self) -> str:
        return f"{self.when}, {self.place}" if self.place else self.when


def wall_clock(timezone: str) -> datetime:
    """Return the time now, as a Slot has it. With no TIMEZONE, that is by this machine's clock."""
    return datetime.now(ZoneInfo(timezone) if timezone else None).replace(tzinfo=None)


def read_slots(path: Path, data: bytes, near: date) -> list[Slot]:
    """Return each row of the sheet at PATH. A date without a year is the one nearest to NEAR."""
    tables = read_tables(path, lambda key: any(key in keys for keys in _HEADINGS.values()), data)
    whole = [table for table in tables if not _missing(table)]
    if not whole:
        missing = min(map(_missing, tables), key=len, default=_NEEDED)
        raise StaffError(
            f"{path} has no column for {', '.join(missing)}. Its headings should be ta, date, "
            "from, to and, if you like, place."
        )
    rows = [row for table in whole for row in _rows(table)]
    if not 0 < len(rows) <= MOST_ROWS:
        raise StaffError(f"{path} should have 1 to {MOST_ROWS:,} rows of times, not {len(rows):,}.")
    slots = []
    for (where, cells), day in zip(rows, _dates(rows, near)):
        with _blaming(where):
            start, end = (datetime.combine(day, time()) + hour for hour in _hours(cells))
        slots.append(Slot(cells["ta"], start, end, cells["place"]))
    return slots


def _missing(table: Table) -> list[str]:
    return [name for name in _NEEDED if not table.columns(_HEADINGS[name])]


def _rows(table: Table) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield where each row is, and its cells. One with no date and no time is a remark."""
    columns = {
        name: table.only(table.columns([name]) or table.columns(keys), name)
        for name, keys in _HEADINGS.items()
    }
    for row in table.rows:
        cells = {name: row.get(column) for name, column in columns.items()}
        if columns["place"] == len(table.header) - 1:  # As in: Room 1, Main Hall.
            rest = map(row.get, range(len(table.header) - 1, len(row.cells)))
            cells["place"] = ", ".join(filter(None, rest))
        if any(cells[name] for name in ("date", "from", "to")):
            if empty := [name for name in _NEEDED if not cells[name]]:
                raise StaffError(f"{table.where(row)}: fill in {' and '.join(empty)}.")
            yield table.where(row), cells


@contextmanager
def _blaming(where: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise StaffError(f"{where}: {error}") from None


def _dates(rows: list[tuple[str, dict[str, str]]], near: date) -> list[date]:
    """Return each row's date. A row such as 13/10/2026 shows that all have the day first."""
    readings = []
    for where, cells in rows:
        with _blaming(where):
            readings.append(_readings(cells["date"], near))
    orders = {True, False}.intersection(*readings)
    dates = []
    for (where, cells), reading in zip(rows, readings):
        with _blaming(where):
            dates.append(only_one(cells["date"], {reading[order] for order in orders or reading}))
    return dates


def _readings(text: str, near: date) -> dict[bool, date]:
    if re.fullmatch(r"[4-6]\d{4}([.,]0+)?", text):
        return dict.fromkeys((True, False), _DAY_ZERO + timedelta(int(text[:5])))
    return readings(text, near)


def _hours(cells: dict[str, str]) -> tuple[timedelta, timedelta]:
    """Return how long after midnight a row starts and ends."""
    (start, start_half), (end, end_half) = _clock(cells["from"]), _clock(cells["to"])
    if end_half == "p" and not start_half and start + _HALF_DAY < end:
        raise ValueError(_which_half(cells["from"], start))
    end = end or 2 * _HALF_DAY
    if end <= start:
        raise ValueError(
            f'it ends at "{cells["to"]}", which is not after "{cells["from"]}". Write the '
            "afternoon as in 14:00 or 2 pm."
        )
    return start, end


def _clock(text: str) -> tuple[timedelta, str]:
    """Return the time since midnight, and "a" or "p" if TEXT says which half of the day."""
    typed = re.sub(r"^\d{4}-\d\d-\d\d[ t]|\s", "", text.lower())
    if re.fullmatch(r"0[.,]\d+", typed):
        return timedelta(minutes=round(float(typed.replace(",", ".")) * 24 * 60)), ""
    found = _CLOCK.fullmatch(_NAMED_TIMES.get(typed, typed))
    hour, minute, half = (int(found[1]), int(found[2] or 0), found[3]) if found else (25, 0, "")
    if (hour, minute) > ((12, 59) if half else (24, 0)):
        raise ValueError(f'"{text[:LONGEST]}" is not a time. Write one such as 14:30.')
    if half:
        return timedelta(hours=hour % 12 + 12 * (half == "p"), minutes=minute), half
    since = timedelta(hours=hour, minutes=minute)
    if not typed.startswith("0") and since < _EARLIEST:
        raise ValueError(_which_half(text, since))
    return since, "a" if typed.startswith("0") else ""


def _which_half(text: str, since: timedelta) -> str:
    early, late = (f"{datetime.min + hour:%H:%M}" for hour in (since, since + _HALF_DAY))
    return f'"{text}" could be before noon or after. Write {early} or {late}, or add am or pm.'
