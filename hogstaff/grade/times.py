"""When a submission was handed in, as far as its download tells. Nothing here is guessed."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from hogstaff.course import Course
from hogstaff.grade.entry import Entry

_TIME = re.compile(r"(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)(?:\.\d+)? ?(Z|UTC|[+-]\d\d:?\d\d)?")


def with_time(entry: Entry, course: Course) -> Entry:
    """Return ENTRY with its time, and as late if that is past the due time and the grace."""
    time = _read_time(entry, course.timezone)
    if time is None or course.due is None:
        return replace(entry, handed_in_at=time)
    late = time.timestamp() > course.due.timestamp() + 60 * course.grace_minutes
    return replace(entry, handed_in_at=time, late=late)


def _read_time(entry: Entry, timezone: str) -> datetime | None:
    if not (match := _TIME.fullmatch(entry.handed_in)):
        return None
    day, time, offset = match.groups("Z")
    try:
        moment = datetime.strptime(
            f"{day} {time}{offset.replace('UTC', 'Z')}", "%Y-%m-%d %H:%M:%S%z"
        )
    except ValueError:
        return None
    if entry.kind != "blackboard":
        return moment
    # Blackboard writes what the institution's clocks said, and not where they are.
    return moment.replace(tzinfo=ZoneInfo(timezone)) if timezone else None


def lateness_note(kind: str, lateness: str, course: Course) -> str:
    """Say what the download does and doesn't tell, for GradedClass.lateness."""
    by_hand = "Type the days in the score sheet's days_late."
    if lateness == "flag":
        return f"Canvas flags late work, but does not say how late. {by_hand}"
    if lateness == "nothing" and kind == "blackboard":
        return "Blackboard's times have no time zone. Give `due` and `timezone` in the course file."
    if lateness == "nothing":
        return f"This download does not say when work was handed in. {by_hand}"
    if course.due is None:
        return "The download has times, but the course file has no `due`, so nothing is late."
    clocks = f" Blackboard's times are taken to be {course.timezone} time."
    return f"Work is late after {course.due_text}.{clocks * (kind == 'blackboard')}"
