"""Marking hand-ins as they come. The queue is in the record, so it outlasts a stop.

A file is marked on each core. One that is slow, as an endless loop is for minutes, stops counting
towards that, and the next starts beside it. A page on the whole class comes before a new file.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from hogstaff import StaffError, pool
from hogstaff.marking.official import Marked, Official, checks_digest
from hogstaff.marking.queue import LOST, SECONDS
from hogstaff.oral.papers import PaperSetter
from hogstaff.record import (
    File,
    MarkedClass,
    Record,
    Waiting,
    last_handin,
    save_result,
    waiting_files,
)

_SLOW = 2  # Seconds.
_WAY_FOR_A_PAGE = 1  # Seconds between files, while such pages are being made.
_EACH_AT_ONCE = 2  # Of one student's files.
_SECONDS_BETWEEN_LOOKS = 2  # At the whole queue. What is new in it is seen at once.
_LONGEST_PAUSE = 600  # Seconds, before a fault is tried again. The first is 2, and they double.


class Running(NamedTuple):
    sender: int
    lane: pool.Workers
    since: float
    future: Future[Marked]


class Marker:
    def __init__(
        self, record: Record, official: Official, game: str, has_page: Callable[[], bool]
    ) -> None:
        self.record, self._official, self._game = record, official, game
        self.wake = threading.Event()
        self._has_page, self._started_at = has_page, 0.0
        self.waiting = self.new = 0  # Files with no result, and those that never had one.
        self._checks, self._fingerprint = checks_digest(game), MarkedClass(record, 0).fingerprint
        self._cores = pool.core_count()
        self._queue: dict[File, Waiting] = {}
        self._last, self._next_look = 0, 0.0
        self._open()

    def _open(self) -> None:
        grade = partial(self._official.try_to_grade, self._game)
        # With any more at once, one could be starved, which the grader would call a fault.
        most = min(4 * self._cores, self._cores + 6)
        # Each starts when it is first needed, so most never take any memory.
        self._lanes = [pool.Workers(grade, 1, polite=True) for _ in range(most)]
        self._running: dict[File, Running] = {}
        self._faults: dict[File, tuple[int, float]] = {}  # How many, and when to try again.
        self.papers = PaperSetter(self._official)

    def close(self) -> None:
        for lane in self._lanes:
            lane.close()
        self.papers.close()

    @property
    def has_room(self) -> bool:
        quick = sum(time.monotonic() - one.since < _SLOW for one in list(self._running.values()))
        gives_way = self._has_page() and time.monotonic() - self._started_at < _WAY_FOR_A_PAGE
        return not gives_way and quick < self._cores and len(self._running) < len(self._lanes)

    @property
    def pause(self) -> float:
        """Seconds, for those who keep asking for a result."""
        return min(0.2 + self.new / 6, 8)

    def step(self) -> None:
        """Save what is done, and start what there is room for."""
        self._save()
        self._look()
        new = [one for one in self._queue.values() if one.is_new]
        again = [one for one in reversed(self._queue.values()) if not one.is_new]
        self.waiting, self.new = len(self._queue), len(new)
        for file, sender, _ in (*new, *again):
            if not self.has_room:
                break
            theirs = sum(one.sender == sender for one in self._running.values())
            is_due = self._faults.get(file, (0, 0))[1] <= time.monotonic()
            if is_due and file not in self._running and theirs < _EACH_AT_ONCE:
                self._start(file, sender)

    def _start(self, file: File, sender: int) -> None:
        taken = [one.lane for one in self._running.values()]
        lane = next(lane for lane in self._lanes if lane not in taken)
        future = lane.start((file.name, self.record.read(file.digest)), SECONDS)
        future.add_done_callback(lambda _: self.wake.set())
        self._started_at = time.monotonic()
        self._running[file] = Running(sender, lane, self._started_at, future)

    def _look(self) -> None:
        marked, last = MarkedClass(self.record, only=0), last_handin(self.record)
        if marked.fingerprint != self._fingerprint:  # The course has been edited.
            self.close()
            seed, self._fingerprint = self.record.get("seed", ""), marked.fingerprint
            self._official = replace(self._official, seed=seed, course=marked.course)
            self._open()
        if time.monotonic() > self._next_look:
            self._queue, self._last = {}, 0
            self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
        for one in waiting_files(self.record, self._fingerprint, self._last):
            self._queue.setdefault(one.file, one)
        self._last = last
        if self._queue:
            self._insist_fit()

    def _insist_fit(self) -> None:
        self._official.insist_as_meant(uncontained=True)  # For its Python: the rest was probed.
        if self.record.get("checks") != self._checks:
            raise StaffError(
                "Nothing is being marked, since another copy of the kit marked this class. Run "
                "`hogstaff grade` with this one."
            )

    def _save(self) -> None:
        for file, (*_, future) in list(self._running.items()):
            if future.done():
                result, fault = LOST if future.exception() else future.result()
                save_result(self.record, file, self._fingerprint, result, fault)
                del self._running[file]
                if result:
                    self._queue.pop(file, None)
                else:
                    tries = self._faults.get(file, (0, 0))[0] + 1
                    self._faults[file] = tries, time.monotonic() + min(2**tries, _LONGEST_PAUSE)
