"""What Moodle's grading worksheet says of when each student's work came."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from dateutil import parser

from hogstaff import StaffError
from hogstaff.formats import columns
from hogstaff.formats.people import Identity
from hogstaff.formats.sheets import Row, Table, read_tables

_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}
_AMOUNT = rf"(\d{{1,3}}) ({'|'.join(_SECONDS)})[a-z]*,? "
_NO_WORK = "No submission"  # If there is work after all, the worksheet is too old to tell of it.
_STATUS = ("status", "statut", "estado", "stato")


class Status(NamedTuple):
    said: str  # Its words on lateness, as in "2 days 3 hours late". With none, it was on time.
    late_by: tuple[timedelta, ...]  # The least and the most that they mean, if they can be read.
    is_extended: bool  # Moodle then counts from the end of its own extension.
    modified: datetime | None  # By the wall clock, if it has granted none.


def read_statuses(path: Path, data: bytes) -> list[tuple[Identity, Status]]:
    """Return each row that has work, or none if this is no worksheet."""
    try:
        tables = read_tables(path, lambda key: key in _STATUS or columns.meaning(key), data)
        tables = tables or [replace(table, top=0) for table in read_tables(path, bool, data)]
    except StaffError:  # Whatever it was given for says why.
        return []
    for table in tables:
        who = columns.identity_columns(table)
        own = next((n for n in (*who, 0) if columns.holds_participants(table, n, "moodle")), None)
        # In a language that we don't know, a worksheet is told by its width.
        if own is not None and (table.columns(_STATUS) or len(table.header) > 7):
            who[own] = columns.PARTICIPANT
            rows = (r for r in table.rows if not any(c.startswith(_NO_WORK) for c in r.cells))
            return [(columns.identify_row(r, who, own, "moodle"), _status(table, r)) for r in rows]
    return []


def _status(table: Table, row: Row) -> Status:
    # After "Submitted for grading" come remarks, each after a dash.
    cells = map(row.get, table.columns(_STATUS) or range(1, 6))
    remarks = [remark for cell in cells for remark in re.split(" [-\u2013\u2014] ", f"{cell} ")[1:]]
    remarks = [remark.strip() for remark in remarks if re.search(r"\d|\blate\b", remark)]
    remarks = [remark for remark in remarks if not remark.endswith("early")]
    late = [remark for remark in remarks if not remark.startswith("Extension")]
    modified = None
    for column in table.columns(["lastmodifiedsubmission"]) if late == remarks else ():
        with suppress(ValueError, OverflowError):
            if re.search(r"[A-Za-z]{3}.* \d{4}\b.*\d:\d\d", row.get(column)):
                modified = parser.parse(row.get(column), ignoretz=True)
    return Status(" - ".join(late), _late_by(late), late != remarks, modified)


def _late_by(remarks: list[str]) -> tuple[timedelta, ...]:
    if not remarks:
        return (timedelta(0),)
    if remarks[1:] or not re.fullmatch(f"(?:{_AMOUNT})+late", remarks[0]):
        return ()
    amounts = re.findall(_AMOUNT, remarks[0])
    least = sum(int(number) * _SECONDS[unit] for number, unit in amounts)
    # Moodle gives the largest unit and the next, and drops the rest.
    dropped = max((n for n in _SECONDS.values() if n < _SECONDS[amounts[0][1]]), default=1)
    return timedelta(seconds=least), timedelta(seconds=least + dropped - 1)
