"""On a site, a pair hands in many times. Which one counts is worked out, and never stored.

So an extension, a new due time or a result that has just come puts the right one in force.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from hogkit.engine.results import NOT_STARTED, Result
from hogstaff import cached_property
from hogstaff.course import Course
from hogstaff.course.settings import CLASSIC_LINES
from hogstaff.formats.downloads import text_of
from hogstaff.formats.fields import NotAMark, read_days
from hogstaff.record.database import Record
from hogstaff.record.decisions import Decision
from hogstaff.record.handins import HandIn
from hogstaff.record.results import File, Outcome, outcome_of

_written_for: dict[object, str] = {}  # Reading each file for that would be most of a page's time.


def file_of(handin: HandIn) -> File:
    return File(handin.filename, handin.digest, handin.text_digest)


class Outcomes:
    """What the grader made of each file, by one COURSE and FINGERPRINT."""

    def __init__(self, record: Record, course: Course, fingerprint: str) -> None:
        self.record, self.course, self.fingerprint = record, course, fingerprint
        self._marked: dict[File, Outcome] = {}

    def of(self, file: File) -> Outcome:
        outcome = self._marked.get(file) or outcome_of(self.record, file, self.fingerprint)
        if outcome.result:
            self._marked[file] = outcome
        return outcome

    def text(self, file: File) -> str:
        """Return FILE with LF line ends, or nothing if it is no program."""
        return text_of(file.name, self.record.read(file.digest))

    def written_for(self, file: File) -> str:
        """Return the line of another course's file that FILE's docstrings show, if that matters."""
        key = self.fingerprint, *self.course.points, file
        if key not in _written_for and (result := self.of(file).result):
            _written_for[key] = self.course.other_settings(self.text(file), result)
        return _written_for.get(key, "")


@dataclass(eq=False)
class Delivery:
    """One hand-in, as its pair sees it."""

    handin: HandIn
    outcomes: Outcomes
    extension: Decimal
    is_mended: bool  # By a regrade.

    @property
    def file(self) -> File:
        return file_of(self.handin)

    @cached_property
    def time(self) -> datetime | None:
        """None for a file that staff put in."""
        return self.handin.time(self.outcomes.course.timezone)

    @property
    def days_late(self) -> int:
        course = self.outcomes.course
        return course.days_late(self.time, self.extension) if course.due and self.time else 0

    @property
    def state(self) -> str:
        return self.outcomes.of(self.file).state

    @property
    def other_rules(self) -> bool:
        """The classic answers are public, so one of those is marked like any other file."""
        return self.outcomes.written_for(self.file) not in ("", *CLASSIC_LINES)

    @property
    def result(self) -> Result | None:
        return None if self.other_rules else self.outcomes.of(self.file).result

    @property
    def flaw(self) -> str:
        """What makes it unusable as it came. With no result yet, nothing does."""
        if self.handin.reason:
            return "it holds no file to mark"
        if not (result := self.result):
            return "it was written for another course's rules" if self.other_rules else ""
        if result.refusal:
            return "it can't be run"
        return "it has no answer to any problem" if self.is_blank else ""

    @property
    def is_usable(self) -> bool:
        return self.is_mended or not self.flaw

    @property
    def is_blank(self) -> bool:
        result = self.result
        return bool(result and all(problem.status == NOT_STARTED for problem in result.problems))


class History(NamedTuple):
    """All that one pair has handed in, oldest first."""

    deliveries: list[Delivery]
    counted: Delivery
    is_in_doubt: bool  # By the longer of the partners' extensions, another would count.

    @classmethod
    def of(cls, found: list[Delivery], longest: Decimal, choices: Sequence[Decision]) -> History:
        counted = counting(found, choices)
        if longest == counted.extension:
            return cls(found, counted, False)
        other = counting([replace(one, extension=longest) for one in found], choices)
        return cls(found, counted, other.handin is not counted.handin)


def typed_days(record: Record, field: str, for_file: str = "") -> dict[int, Decimal]:
    """Return each person's FIELD, for any file or only FOR_FILE: the fewest, if values conflict."""
    found: dict[int, Decimal] = {}
    query = "SELECT person, text FROM mark WHERE stands AND field = ? AND ? IN ('', for_file)"
    for person, text in record.sql(query, field, for_file):
        with suppress(NotAMark):  # That holds their total up.
            found[person] = min(days := read_days(text), found.get(person, days))
    return found


def counting(history: Sequence[Delivery], choices: Sequence[Decision]) -> Delivery:
    """Return the latest of HISTORY that is usable and no later in days than another such.

    The last of their CHOICES stands until one comes that would have displaced it.
    """
    by_number = {one.handin.number: one for one in history}
    for choice in reversed(choices):
        if chosen := by_number.get(choice.handin or 0):
            since = [one for one in history if one.handin.number > int(choice.made_for[0])]
            as_prompt = [one for one in since if one.days_late <= chosen.days_late]
            return next((one for one in reversed(as_prompt) if one.is_usable), chosen)
    if not history[-1].days_late and history[-1].is_usable:  # As nearly always.
        return history[-1]
    ranked = sorted(history, key=lambda one: (one.days_late, -one.handin.number))
    return next((one for one in ranked if one.is_usable), ranked[0])
