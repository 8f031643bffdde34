"""Marking hand-ins as they come. The queue is in the record, so it outlasts a stop."""

from __future__ import annotations

import threading
import time
from collections import Counter
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

from hogstaff import StaffError, pool
from hogstaff.marking.official import Marked, Official, checks_digest
from hogstaff.marking.queue import SECONDS
from hogstaff.oral.papers import PaperSetter
from hogstaff.record import File, MarkedClass, Record, save_result, waiting_files

_EACH_AT_ONCE = 2  # Of one student's files.
_LONGEST_PAUSE = 600  # Seconds, before a fault is tried again. The first is 2, and they double.


def worker_count() -> int:
    """More than there are cores, so that files which loop for minutes hold nobody up.

    But not so many that one is starved, which the grader would call a fault.
    """
    return min(4 * pool.core_count(), pool.core_count() + 6)


class Marker:
    def __init__(self, record: Record, official: Official, game: str) -> None:
        self.record, self._official, self._game = record, official, game
        self.wake = threading.Event()
        self.waiting = 0
        self._checks, self._fingerprint = checks_digest(game), MarkedClass(record, 0).fingerprint
        self._busy: dict[File, tuple[Future[Marked], int]] = {}  # Each with who sent it.
        self._faults: dict[File, tuple[int, float]] = {}  # How many, and when to try again.
        self._open()

    def _open(self) -> None:
        grade = partial(self._official.try_to_grade, self._game)
        self._workers = pool.Workers(grade, worker_count(), polite=True)
        self.papers = PaperSetter(self._official)

    def close(self) -> None:
        self._workers.close()
        self.papers.close()

    def step(self) -> None:
        """Save what is done, and start what there is room for."""
        self._save()
        marked = MarkedClass(self.record, only=0)
        queue = waiting_files(self.record, marked.fingerprint)
        self.waiting = len({file for file, _ in queue})
        self._follow(marked, has_work=bool(queue))
        sent = Counter(sender for _, sender in self._busy.values())
        for file, sender in queue:
            if len(self._busy) >= worker_count():
                break
            is_due = self._faults.get(file, (0, 0))[1] <= time.monotonic()
            if is_due and file not in self._busy and sent[sender] < _EACH_AT_ONCE:
                future = self._workers.start((file.name, self.record.read(file.digest)), SECONDS)
                future.add_done_callback(lambda _: self.wake.set())
                self._busy[file] = future, sender
                sent[sender] += 1

    def _follow(self, marked: MarkedClass, has_work: bool) -> None:
        """Mark by the course as it is now, and never in the name of another kit's checks."""
        if has_work and self.record.get("checks") != self._checks:
            raise StaffError(
                "Nothing is being marked, since another copy of the kit marked this class. Run "
                "`hogstaff grade` with this one."
            )
        if marked.fingerprint != self._fingerprint:
            self.close()
            seed, self._fingerprint = self.record.get("seed", ""), marked.fingerprint
            self._official = replace(self._official, seed=seed, course=marked.course)
            self._busy, self._faults = {}, {}
            self._open()
        if has_work:  # This is for the course's Python. Containment was settled at the start.
            self._official.insist_as_meant(uncontained=True)

    def _save(self) -> None:
        for file, (future, _) in list(self._busy.items()):
            if future.done():
                lost = None, f"Grading it took over {SECONDS // 60} minutes, or was killed."
                result, fault = lost if future.exception() else future.result()
                save_result(self.record, file, self._fingerprint, result, fault)
                del self._busy[file]
                if tries := 0 if result else self._faults.get(file, (0, 0))[0] + 1:
                    self._faults[file] = tries, time.monotonic() + min(2**tries, _LONGEST_PAUSE)
