"""The times, to send out: a calendar file for each TA, and a table for a mail merge."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timezone
from typing import NamedTuple
from zoneinfo import ZoneInfo

import icalendar

from hogkit.terminal import harmless
from hogstaff.course import Course
from hogstaff.formats.people import typed_key
from hogstaff.formats.sheets import Cell, csv_bytes
from hogstaff.oral.papers import sitting
from hogstaff.record import Booking, MarkedClass, Pair, Record

COLUMNS = ("email", "name", "date", "from", "to", "timezone", "place", "ta", "pair", "id")


class Event(NamedTuple):
    """As a TA's calendar last had it. Only a higher sequence number changes it there."""

    ta: str
    uid: str
    start: str
    end: str
    sequence: int
    is_on: bool = True
    changed: str = ""  # When it was cancelled.


def calendars(
    marked: MarkedClass, bookings: Mapping[str, Booking], before: Iterable[Booking]
) -> dict[str, bytes]:
    """Return each TA's calendar. It cancels every event that it once had, and has no longer."""
    details = {
        (typed_key(booking.slot.ta), booking.uid): _details(pair, booking)
        for pair in marked.pairs
        if (booking := bookings.get(pair.key))
    }
    found: dict[str, icalendar.Calendar] = {}
    for one in _events(marked.record, [*before, *bookings.values()], details):
        start, end = (_moment(datetime.fromisoformat(t), marked.course.timezone) for t in one[2:4])
        facts = details.get(one[:2]) or {
            "summary": "Hog oral: cancelled, or moved to another TA",
            "status": "CANCELLED",
            "dtstamp": datetime.fromisoformat(one.changed),
        }
        facts |= {"uid": one.uid, "sequence": one.sequence, "dtstart": start, "dtend": end}
        event = icalendar.Event()
        for name, value in facts.items():
            event.add(name, value)
        empty = icalendar.Calendar(prodid="-//hogstaff//orals//EN", version="2.0")
        found.setdefault(one.ta, empty).add_component(event)
    return {ta: bytes(calendar.to_ical()) for ta, calendar in found.items()}


def _events(record: Record, bookings: Sequence[Booking], on: Container[object]) -> list[Event]:
    """Return every event there has been, by time. Those that are ON go by TA and uid."""
    known = {(ta, uid): Event(ta, uid, *rest) for ta, uid, *rest in record.get("events", [])}
    for (ta, start, end, _), uid, revision, _ in bookings:
        new = Event(typed_key(ta), uid, start.isoformat(), end.isoformat(), revision)
        old = known.get(new[:2], new)
        sequence = max(revision, old.sequence + (old[:4] != new[:4]))
        known[new[:2]] = old._replace(start=new.start, end=new.end, sequence=sequence)
    now = datetime.now(timezone.utc).isoformat(timespec="seconds")
    for key, one in known.items():
        if one.is_on != (key in on):
            known[key] = one._replace(sequence=one.sequence + 1, is_on=key in on, changed=now)
    # On a calendar that TAs share, the event that is on must outrank its cancelled self.
    by_sequence = sorted(known.values(), key=lambda one: one.sequence)
    least = {one.uid: one.sequence + 1 for one in by_sequence if not one.is_on}
    for one in (one for one in by_sequence if one.is_on):
        known[one[:2]] = one._replace(sequence=max(one.sequence, least.get(one.uid, 0)))
    record.set("events", list(known.values()))
    return sorted(known.values(), key=lambda one: one.start)


def _details(pair: Pair, booking: Booking) -> dict[str, object]:
    """An event has no attendees, so importing it invites nobody."""
    emails = [student.email for student in pair.students if student.email]
    texts = {
        "summary": f"Hog oral: {pair.name}",
        "location": booking.slot.place,
        "description": "\n".join([pair.marked.course.name, *emails]),
    }
    said = {name: harmless(text.strip()) for name, text in texts.items() if text.strip()}
    return {**said, "dtstamp": booking.made}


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
