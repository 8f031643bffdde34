"""How late each student's work was: by what staff typed, the download, or Moodle's worksheet."""

from __future__ import annotations

import math
from dataclasses import replace
from datetime import datetime, timezone
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from hogstaff import StaffError
from hogstaff.course import Course
from hogstaff.formats.worksheet import Status, read_statuses
from hogstaff.record.classes import MarkedClass, Pair, Person
from hogstaff.record.settings import Input, rosters_told

_ANY_TIME = datetime(2000, 1, 1, tzinfo=timezone.utc)  # To count from, if the course has no `due`.


class Lateness(NamedTuple):
    days: Decimal  # After the course's due time.
    charged: int  # After the student's own, which an extension puts back.
    handed_in: datetime | None = None  # If the days come from that.
    moodle_says: str = ""  # Or from this. With neither, staff typed them.


class UnknownLateness(Exception):
    """The work may be late, and nothing shows by how many days. Its text says what is known."""


def _days(course: Course, time: datetime, extension: Decimal) -> tuple[Decimal, int]:
    return Decimal(course.days_late(time)), course.days_late(time, extension)


class Clock:
    """What tells the times of one class's work."""

    def __init__(self, marked: MarkedClass) -> None:
        self.marked, self.course = marked, marked.course
        # By person, with the number of the last hand-in that the worksheet can know of.
        self._statuses: dict[int, tuple[Status, int]] = {}
        if marked.kind == "moodle":
            self._read_worksheets()

    @cached_property
    def tells(self) -> bool:
        """Whether work that is not shown to be late is then shown to be on time."""
        has_times = any(pair.counted.handed_in for pair in self.marked.pairs)
        return bool(
            self._statuses or self.marked.kind == "canvas" or (has_times and self.course.due)
        )

    def _read_worksheets(self) -> None:
        """Any roster or export may be one. It is remembered, in case another export replaces it."""
        record, people = self.marked.record, self.marked.people
        files = [file for file, _ in rosters_told(record)]
        files += [Input(*export) for export, *_ in record.get("uploads", [])]
        seen: dict[str, int] = record.get("worksheets", {})
        for file in files:
            seen.setdefault(file.digest, max(self.marked.handins, default=0))
        record.set("worksheets", seen)
        register = self.marked.register(people)
        for digest, last in seen.items():
            try:
                rows = read_statuses(record.path, record.read(digest))
            except StaffError:  # Whatever it was given for says why.
                continue
            for (_, status), match in zip(rows, register.find_all([who for who, _ in rows])):
                if match.found is not None:
                    self._statuses[people[match.found].number] = status, last

    def lateness(
        self, person: Person, pair: Pair | None, typed: Decimal | None, extension: Decimal
    ) -> Lateness | None:
        """Return None if there is no sign that the work was late. Or raise UnknownLateness."""
        if typed is not None:
            return Lateness(typed, max(0, math.ceil(typed - extension)))
        if pair is None:
            return None
        if self.course.due and (time := pair.handed_in_at):
            return Lateness(*_days(self.course, time, extension), handed_in=time)
        if pair.late:
            raise UnknownLateness("The download says that it was late, but not how late.")
        if pair.counted.kind == self.marked.kind == "moodle" and self._statuses:
            return self._by_worksheet(person, pair, extension)
        if self.tells and not pair.counted.kind == self.marked.kind == "canvas":
            raise UnknownLateness("Nothing shows when it was handed in.")
        return None

    def _by_worksheet(self, person: Person, pair: Pair, extension: Decimal) -> Lateness:
        # A team's row is each member's. A partner from a roster has the sender's.
        known = [n for n in (*pair.counted.senders, person.number) if n in self._statuses]
        status, last = self._statuses[known[0]] if known else (None, 0)
        if status is None or pair.counted.number > last:
            raise UnknownLateness("Moodle's worksheet has no row for it, or is older than it.")
        course = self.course if self.course.due else replace(self.course, due=_ANY_TIME)
        assert course.due
        due = course.due.astimezone(timezone.utc)  # Moodle counts hours that really pass.
        possible = {_days(course, due + late, extension) for late in status.late_by}
        said = f'Moodle says "{status.said}"' if status.said else "Moodle doesn't call it late"
        if status.modified and self.course.due:
            time = status.modified.replace(tzinfo=course.due.tzinfo)
            if possible and _days(course, time, extension) not in possible:
                raise UnknownLateness(f"{said}, but has it as changed on {course.clock(time)}.")
            return Lateness(*_days(course, time, extension), handed_in=time)
        if len(possible) != 1:
            raise UnknownLateness(f"{said}, which doesn't show the number of days.")
        return Lateness(*possible.pop(), moodle_says=status.said)
