"""How a site's class is getting on, before the deadline: who needs help, and with what."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from hogstaff.record import Delivery, MarkedClass, Pair, Person
from hogstaff.reports.overview import Bar, Line, Sighting, Tally, mistakes_in, ranked, tally

_DAYS_CHARTED = 14
_TUNING = "Win rate too low"  # Most pairs have that for days, while they get better.
_sightings: dict[object, list[Sighting]] = {}  # Far smaller than the results that they are from.


class Stuck(NamedTuple):
    pair: Pair
    mistake: Sighting
    hand_ins: int
    days: int


class Progress:
    """It goes by each pair's latest hand-in that has a result, whether or not that one counts."""

    HAND_INS, DAYS = 3, 2  # With the same mistake for either, a pair may be stuck.

    def __init__(self, marked: MarkedClass, now: datetime) -> None:
        self._marked, self._now = marked, now
        self.unstarted: list[Person] = list(marked.absent)
        self.stuck: list[Stuck] = []
        self.active = 0  # Pairs who have a result from the last 24 hours.
        self._today: dict[str, Tally] = {}
        self._days = Counter[date]()
        for pair in marked.pairs:
            self._add(pair, marked.deliveries(pair))
        self.stuck.sort(key=lambda one: (-one.hand_ins, -one.days))
        self.stuck_people = [person for one in self.stuck for person in one.pair.people]
        self.today = sorted(ranked(self._today), key=lambda one: -len(one.lines))

    def _add(self, pair: Pair, history: Sequence[Delivery]) -> None:
        self._days.update(self._marked.course.local(one.time).date() for one in history if one.time)
        if not (last := next((one for one in reversed(history) if one.result), None)):
            return
        if all(one.is_blank for one in reversed(history)):
            self.unstarted += pair.people
        if last.time and self._now - last.time < timedelta(days=1):
            self.active += 1
            line = Line(pair.name, f"../hand-ins/{last.handin.number}", False, "", "")
            for sighting in _mistakes(last):
                tally(self._today, sighting, line)
        earlier = history[: history.index(last) + 1]
        runs = [self._run(pair, one, earlier) for one in _mistakes(last) if one.title != _TUNING]
        long = [run for run in runs if run.hand_ins >= self.HAND_INS or run.days >= self.DAYS]
        self.stuck += long[:1]  # The first problem's, since they would be sent to that.

    def _run(self, pair: Pair, mistake: Sighting, history: Sequence[Delivery]) -> Stuck:
        """Return for how long MISTAKE has been in every hand-in."""
        count, since = 0, self._now
        for one in reversed(history):
            if not any(found[:2] == mistake[:2] for found in _mistakes(one)):
                break
            count, since = count + 1, one.time or since
        return Stuck(pair, mistake, count, (self._now - since).days)

    @property
    def bars(self) -> list[Bar]:
        """The hand-ins of each of the last days."""
        today = self._marked.course.local(self._now).date()
        days = (today - timedelta(days=back) for back in reversed(range(_DAYS_CHARTED)))
        return [Bar(str(day.day), f"{day:%A} {day.day} {day:%B}", self._days[day]) for day in days]


def _mistakes(one: Delivery) -> list[Sighting]:
    key = one.outcomes.fingerprint, one.file
    if key not in _sightings and (result := one.result):
        _sightings[key] = mistakes_in(result)
    return _sightings.get(key, [])
