"""Giving each pair a TA and a time."""

from __future__ import annotations

import json
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any, NamedTuple

from hogkit.grading.files import write_atomically
from hogkit.terminal import count
from hogstaff import StaffError
from hogstaff.formats.slots import Slot
from hogstaff.grade.saved import FORMAT, reading
from hogstaff.grade.store import Entry
from hogstaff.outputs import RECORD
from hogstaff.people import typed_key


def ta_names(typed: Iterable[str]) -> list[str]:
    """Return each name once, as it was first spelt."""
    names: dict[str, str] = {}
    for name in filter(str.strip, typed):
        names.setdefault(typed_key(name), " ".join(name.split()))
    return list(names.values())


def share(
    keys: Iterable[str],
    names: list[str],
    kept: Mapping[str, str],
    room: Mapping[str, int] | None = None,
) -> dict[str, str]:
    """Return the TA for each of KEYS: the one that is KEPT, or whichever of NAMES has fewest.

    ROOM has the most pairs that each can see, by typed_key. It is passed only if all are full.
    """
    tas = dict(kept)
    load = Counter(map(typed_key, kept.values()))
    spelt = {typed_key(name): name for name in names}
    for key in keys:
        if key not in tas:
            ta = min(
                spelt, key=lambda ta: (room is not None and load[ta] >= room.get(ta, 0), load[ta])
            )
            tas[key] = spelt[ta]
            load[ta] += 1
    return tas


def by_ta(tas: Mapping[str, str], names: list[str]) -> dict[str, set[str]]:
    """Return each TA's submission keys, under the spelling in NAMES where it is there."""
    spellings = {typed_key(name): name for name in names}
    groups: dict[str, set[str]] = {}
    for key, name in tas.items():
        groups.setdefault(spellings.setdefault(typed_key(name), name), set()).add(key)
    return dict(sorted(groups.items(), key=lambda group: typed_key(group[0])))


FILE = f"{RECORD}/oral-times.json"
USUAL_LENGTH = timedelta(minutes=15)


class Booking(NamedTuple):
    slot: Slot
    students: list[str]  # By which it follows a pair who hand in again, under another key.
    # By these a calendar knows an event that has moved from a new one.
    uid: str
    revision: int
    made: datetime


class Schedule:
    """The times given so far. Nothing changes on disk until `save`."""

    def __init__(self, directory: Path, entries: Sequence[Entry]) -> None:
        self._path = directory / FILE
        self._students = {entry.key: _identities(entry) for entry in entries}
        saved = _load(self._path)
        self.bookings = {key: saved.pop(key) for key in self._students if key in saved}
        self._absent: dict[str, Booking] = {}  # Kept in case those pairs come back.
        key_of = {student: key for key, students in self._students.items() for student in students}
        for old_key, booking in saved.items():
            if key := next(filter(None, map(key_of.get, booking.students)), None):
                self.bookings.setdefault(key, booking)
            else:
                self._absent[old_key] = booking

    def in_force(self, tas: Mapping[str, str]) -> dict[str, Booking]:
        """Return the bookings of the pairs who are still with the TA whose time it is."""
        return {
            key: booking
            for key, booking in self.bookings.items()
            if key in tas and typed_key(tas[key]) == typed_key(booking.slot.ta)
        }

    def fill(
        self,
        free: Sequence[Slot],
        length: timedelta | None,
        names: list[str],
        kept: Mapping[str, str],
        again: Iterable[str],
        now: datetime,
    ) -> dict[str, str]:
        """Give a time to each pair that has none, or that is to be booked AGAIN, and return TAs.

        A pair with no KEPT TA goes to whichever of NAMES has fewest, and still has time FREE.
        """
        usual = (booking.slot.end - booking.slot.start for booking in self.bookings.values())
        length = length or next(usual, USUAL_LENGTH)
        taken = self.in_force(kept)
        staying = taken.keys() - set(again)
        # A time that is given up counts as taken in this run, or its pair would get it back.
        openings = _openings(free, [booking.slot for booking in taken.values()], length)
        room = {ta: len(slots) for ta, slots in openings.items()}
        for key in staying:
            room[typed_key(kept[key])] = room.get(typed_key(kept[key]), 0) + 1
        tas = share(self._students, names, kept, room)
        waiting = defaultdict(list)
        for key in self._students:
            if key not in staying:
                waiting[typed_key(tas[key])].append(key)
        _refuse_if_short(waiting, openings, tas, length)
        for ta, keys in waiting.items():
            slots = sorted(openings[ta], key=lambda s: (s.start < now, bool(self._absent_in(s))))
            # A pair that only changes TA chooses first, so as to keep its time if it can.
            for key in sorted(keys, key=lambda key: key not in self.bookings):
                was = self.bookings[key].slot.start if key in self.bookings else None
                same = (slot for slot in slots if slot.start == was and key not in again)
                slot = next(same, slots[0])
                slots.remove(slot)
                self._book(key, slot._replace(ta=tas[key]))  # One spelling, whatever a row has.
        return tas

    def follow_places(self, free: Sequence[Slot], tas: Mapping[str, str]) -> list[str]:
        """Give each oral the place that FREE now has for its time. Return those that it lacks."""
        outside = []
        for key, (slot, *_) in self.in_force(tas).items():
            around = [
                s for s in free if _clash(s, slot) and s.start <= slot.start < slot.end <= s.end
            ]
            places = [stretch.place for stretch in around if stretch.place]
            if not around:
                outside.append(key)
            elif places and slot.place not in places:
                self._book(key, slot._replace(place=places[0]))
        return outside

    def _absent_in(self, slot: Slot) -> list[str]:
        return [key for key, booking in self._absent.items() if _clash(slot, booking.slot)]

    def _book(self, key: str, slot: Slot) -> None:
        for lapsed in self._absent_in(slot):
            del self._absent[lapsed]
        earlier = self.bookings.get(key)
        uid, revision = (earlier.uid, earlier.revision + 1) if earlier else (str(uuid.uuid4()), 0)
        made = datetime.now(timezone.utc).replace(microsecond=0)
        self.bookings[key] = Booking(slot, self._students[key], uid, revision, made)

    def save(self) -> None:
        times = {
            key: {**booking._asdict(), "slot": booking.slot._asdict()}
            for key, booking in {**self._absent, **self.bookings}.items()
        }
        saved = {"format": FORMAT, "times": dict(sorted(times.items()))}
        write_atomically(self._path, json.dumps(saved, indent=1, default=datetime.isoformat))


def _identities(entry: Entry) -> list[str]:
    return [known for student in entry.students for known in (student.id, student.email) if known]


def _load(path: Path) -> dict[str, Booking]:
    if not path.exists():
        return {}
    advice = (
        "Restore it from a backup. Or keep a copy of oral/times.csv, which has the times that were "
        "given, and delete the damaged file to give every pair a time afresh."
    )
    with reading(path, advice) as saved:
        return {key: _booking(**fields) for key, fields in saved["times"].items()}


def _booking(slot: dict[str, str], made: str, **rest: Any) -> Booking:
    start, end = map(datetime.fromisoformat, (slot["start"], slot["end"]))
    when = Slot(slot["ta"], start, end, slot["place"])
    return Booking(when, made=datetime.fromisoformat(made), **rest)


def _clash(one: Slot, other: Slot) -> bool:
    return one.overlaps(other) and typed_key(one.ta) == typed_key(other.ta)


def _openings(
    free: Sequence[Slot], taken: Sequence[Slot], length: timedelta
) -> dict[str, list[Slot]]:
    """Cut the FREE times into orals of LENGTH, in order for each TA, around those TAKEN."""
    openings: dict[str, list[Slot]] = {}
    for stretch in sorted(free, key=lambda slot: slot.start):
        theirs = openings.setdefault(typed_key(stretch.ta), [])
        busy = [slot for slot in taken if _clash(slot, stretch)]
        start = max([stretch.start, *(slot.end for slot in theirs[-1:])])  # Rows may overlap.
        while start + length <= stretch.end:
            opening = stretch._replace(start=start, end=start + length)
            blocked = next(filter(opening.overlaps, busy), None)
            theirs += [] if blocked else [opening]
            start = (blocked or opening).end
    return openings


def _refuse_if_short(
    waiting: Mapping[str, list[str]],
    openings: Mapping[str, list[Slot]],
    tas: Mapping[str, str],
    length: timedelta,
) -> None:
    short = [
        f"  {tas[keys[0]]}: {count(len(keys), 'pair')} to fit in, and "
        + (count(len(openings[ta]), "free slot") if ta in openings else "no row under that name")
        for ta, keys in waiting.items()
        if len(keys) > len(openings.get(ta, ()))
    ]
    if short:
        needed, offered = (sum(map(len, each.values())) for each in (waiting, openings))
        advice = "Add rows to the sheet, or shorten the orals with --minutes."
        if needed <= offered:
            advice += " Other TAs have time: to pass pairs on, empty their ta cells in scores.csv."
        minutes = length // timedelta(minutes=1)
        first = (
            f"too few slots, so no time was given or changed. For {count(needed, 'pair')} with no "
            f"time there is room for {count(offered, 'oral')} of {minutes} minutes."
        )
        raise StaffError("\n".join([first, *short, advice]))
