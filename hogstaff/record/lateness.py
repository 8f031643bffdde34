"""How late each student's work was: by what staff typed, the download, or Moodle's worksheet."""

from __future__ import annotations

import math
from dataclasses import replace
from datetime import datetime, timezone
from decimal import Decimal
from typing import NamedTuple

from hogstaff import cached_property
from hogstaff.course import Course
from hogstaff.formats.fields import DAYS_LATE
from hogstaff.formats.worksheet import Status, read_statuses
from hogstaff.record.classes import Pair, Person
from hogstaff.record.marks import Marks
from hogstaff.record.settings import exports_told, rosters_told

_ANY_TIME = datetime(2000, 1, 1, tzinfo=timezone.utc)  # To count from, if the course has no `due`.


class Lateness(NamedTuple):
    days: Decimal  # After the course's due time.
    charged: int  # After the student's own, which an extension puts back.
    handed_in: datetime | None = None  # If the days come from that.
    moodle_says: str = ""  # Or from this. With neither, staff typed them.


class UnknownLateness(Exception):
    """The work may be late, and nothing shows by how many days. Its text says what to do."""

    def __init__(
        self, known: str, advice: str = f"Type the days in {DAYS_LATE}, or 0 for none."
    ) -> None:
        super().__init__(f"{known} {advice}")


def _days(course: Course, time: datetime, extension: Decimal) -> tuple[Decimal, int]:
    return Decimal(course.days_late(time)), course.days_late(time, extension)


class Clock:
    """What tells the times of one class's work."""

    def __init__(self, marks: Marks) -> None:
        marked = self.marked = marks.marked
        self.course = marked.course
        # By person, with the number of the last hand-in that the worksheet can know of.
        self._statuses: dict[int, tuple[Status, int]] = {}
        if marked.kind == "moodle":
            self._read_worksheets()
        is_by_hand = any(name == DAYS_LATE for _, name in marks.standing)
        is_untold = not (self._statuses or is_by_hand)
        self.awaits_worksheet = bool(marked.kind == "moodle" and self.course.due and is_untold)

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
        files = [*(file for file, _ in rosters_told(record)), *exports_told(record)]
        # By digest: the last hand-in when it was first read, or None if it is no worksheet.
        seen: dict[str, int | None] = record.get("worksheets", {})
        for file in files:
            seen.setdefault(file.digest, max(self.marked.handins, default=0))
        register = self.marked.register(people)
        for digest, last in seen.items():
            if last is None or not (rows := read_statuses(record.path, record.read(digest))):
                seen[digest] = None
                continue
            for (_, status), match in zip(rows, register.find_all([who for who, _ in rows])):
                if match.found is not None:
                    self._statuses[people[match.found].number] = status, last
        record.set("worksheets", seen)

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
        if self.awaits_worksheet:
            raise UnknownLateness(
                "Moodle's download doesn't say who is late.",
                "Give its grading worksheet as --roster or --export. Or type each late student's "
                f"{DAYS_LATE}, or one 0 if there are none.",
            )
        if self.tells and not pair.counted.kind == self.marked.kind == "canvas":
            raise UnknownLateness("Nothing shows when it was handed in.")
        return None

    def _by_worksheet(self, person: Person, pair: Pair, extension: Decimal) -> Lateness:
        # A partner from a roster has the sender's row. A team has none, but each member has its.
        senders = [one.number for one in pair.people if one.number in pair.counted.senders]
        status, last = self._statuses.get((senders or [person.number])[0], (None, 0))
        if status is None or pair.counted.number > last:
            raise UnknownLateness(
                "Moodle's worksheet has no row for it, or is older than it.",
                f"Give a new one, or type the days in {DAYS_LATE}.",
            )
        if status.is_extended and status.said and extension:
            raise UnknownLateness(
                f'Moodle says "{status.said}" after its own extension, which may be the one typed.'
            )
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
