"""The times, to send out: a calendar file for each TA, and a table for a mail merge."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timezone
from zoneinfo import ZoneInfo

import icalendar

from hogkit.terminal import harmless
from hogstaff.course import Course
from hogstaff.formats.sheets import Cell, csv_bytes
from hogstaff.oral.papers import sitting
from hogstaff.record import Booking, Pair

COLUMNS = ("email", "name", "date", "from", "to", "timezone", "place", "ta", "pair", "id")


def calendar(course: Course, pairs: Sequence[Pair], bookings: Mapping[str, Booking]) -> bytes:
    """Return an event for each of PAIRS. None has attendees, so importing it invites nobody."""
    events = icalendar.Calendar()
    events.add("prodid", "-//hogstaff//orals//EN")
    events.add("version", "2.0")
    for pair in pairs:
        booking, event = bookings[pair.key], icalendar.Event()
        emails = [student.email for student in pair.students if student.email]
        event.add("uid", booking.uid)
        event.add("sequence", booking.revision)
        event.add("dtstamp", booking.made)
        event.add("dtstart", _moment(booking.slot.start, course.timezone))
        event.add("dtend", _moment(booking.slot.end, course.timezone))
        event.add("summary", harmless(f"Hog oral: {pair.name}"))
        texts = {"location": booking.slot.place, "description": "\n".join([course.name, *emails])}
        for name, text in texts.items():
            if text.strip():
                event.add(name, harmless(text.strip()))
        events.add_component(event)
    return bytes(events.to_ical())


def _moment(clock: datetime, zone: str) -> datetime:
    """Every calendar reads UTC alike. A time with no zone stays as it is wherever it is opened."""
    return clock.replace(tzinfo=ZoneInfo(zone)).astimezone(timezone.utc) if zone else clock


def table(course: Course, pairs: Sequence[Pair], bookings: Mapping[str, Booking]) -> bytes:
    """Return a row for each student of PAIRS."""
    return csv_bytes([COLUMNS, *_rows(pairs, bookings, course.timezone)])


def _rows(
    pairs: Sequence[Pair], bookings: Mapping[str, Booking], zone: str
) -> Iterator[Sequence[Cell]]:
    for pair in pairs:
        ta, start, end, place = bookings[pair.key].slot
        when = f"{start:%Y-%m-%d}", f"{start:%H:%M}", f"{end:%H:%M}", zone
        for student in sitting(pair):
            yield student.email, student.name, *when, place, ta, pair.name, student.id
