"""Giving each pair a TA and a time."""

from __future__ import annotations

import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta, timezone
from pathlib import Path

from hogkit.terminal import count
from hogstaff import StaffError
from hogstaff.formats.people import typed_key
from hogstaff.formats.slots import Slot, read_slots, wall_clock
from hogstaff.notices import some
from hogstaff.outputs import digest
from hogstaff.record import Booking, Input, MarkedClass, Marks, load_bookings, save_bookings, tas_of

USUAL_LENGTH = timedelta(minutes=15)


class Plan:
    """Each pair's TA and time. What isn't given is as last time. Only `save` keeps it."""

    def __init__(
        self,
        marked: MarkedClass,
        names: list[str],
        slots: Path | None,
        minutes: int | None,
        rebook: Sequence[str],
    ) -> None:
        record, keys = marked.record, [pair.key for pair in marked.pairs]
        told = record.get("orals", {})
        self.marked, self.before, self.warnings = marked, load_bookings(marked), list[str]()
        # A new sheet of slots says for itself who the TAs are.
        self.names: list[str] = names or ([] if slots else told.get("tas", []))
        if not (self.names or slots or told.get("slots")):
            self.names = tas_of(record)
        self._minutes = minutes or told.get("minutes")
        file = Input.at(record, slots) if slots else told.get("slots") and Input(*told["slots"])
        self._slots = file.renewed(record) if file and marked.assignment.oral_points else None
        self.schedule = Schedule(keys, self.before)
        again = {marked.find(student)[0].key for student in rebook}
        kept = {key: booking.slot.ta for key, booking in self.before.items() if key not in again}
        kept |= Marks(marked).tas()
        if self._slots:
            self.tas = self._book(self._slots, kept, again)
        elif (rebook or minutes) and not slots:
            raise StaffError("--minutes and --rebook need --slots FILE, to take the times from.")
        elif self.names or len(kept) == len(keys) or not marked.assignment.oral_points:
            self.tas = share(keys, self.names, kept) if self.names else kept
        else:
            left = count(len(keys) - len(kept), "pair")
            raise StaffError(f"There is no TA yet for {left}. Name them, as in: --tas Kim Lee")

    def _book(self, file: Input, kept: dict[str, str], again: set[str]) -> dict[str, str]:
        record, course = self.marked.record, self.marked.course
        path, now = file.path(record), wall_clock(course.timezone)
        free = read_slots(path, record.read(file.digest), (course.due or now).date())
        offering = ta_names(slot.ta for slot in free)
        length = timedelta(minutes=self._minutes) if self._minutes else None
        tas = self.schedule.fill(free, length, self.names or offering, kept, again, now)
        busy = set(map(typed_key, tas.values()))
        if idle := [name for name in offering if typed_key(name) not in busy]:
            self.warnings.append(f"In {path}, but with no pairs: {some(idle)}")
        if outside := self.schedule.follow_places(free, tas):
            self.warnings.append(
                f"These keep times that {path} doesn't have. To move one, add --rebook STUDENT: "
                + some(pair.name for pair in self.marked.pairs if pair.key in outside)
            )
        return tas

    def save(self) -> None:
        record = self.marked.record
        with record.transaction():
            record.set("orals", {"tas": self.names, "slots": self._slots, "minutes": self._minutes})
            if self._slots:
                save_bookings(self.marked, self.schedule.bookings)
            Marks(self.marked).give_tas(self.tas)
        # The score sheet has the last word: it gives a student one TA for all their work.
        self.tas |= Marks(self.marked).tas()

    def changed(self, what: str, now: Mapping[str, object]) -> set[str]:
        """Return the pairs in which a student had another WHAT than their pair has NOW, by key."""
        record, pairs = self.marked.record, [p for p in self.marked.pairs if p.key in now]
        had = record.get(f"oral {what}", {})
        has = {str(one.number): digest(repr(now[p.key])) for p in pairs for one in p.people}
        record.set(f"oral {what}", had | has)
        moved = {person for person in had.keys() & has.keys() if had[person] != has[person]}
        return {pair.key for pair in pairs for one in pair.people if str(one.number) in moved}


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


class Schedule:
    """The times of the pairs with these KEYS, starting from the BOOKINGS that were given before."""

    def __init__(self, keys: Sequence[str], bookings: Mapping[str, Booking]) -> None:
        self._keys, self.bookings = keys, dict(bookings)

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
        tas = share(self._keys, names, kept, room)
        waiting = defaultdict(list)
        for key in self._keys:
            if key not in staying:
                waiting[typed_key(tas[key])].append(key)
        _refuse_if_short(waiting, openings, tas, length)
        for ta, keys in waiting.items():
            slots = sorted(openings[ta], key=lambda slot: slot.start < now)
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

    def _book(self, key: str, slot: Slot) -> None:
        earlier = self.bookings.get(key)
        uid, revision = (earlier.uid, earlier.revision + 1) if earlier else (str(uuid.uuid4()), 0)
        made = datetime.now(timezone.utc).replace(microsecond=0)
        self.bookings[key] = Booking(slot, uid, revision, made)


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
