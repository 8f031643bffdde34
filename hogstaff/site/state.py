"""What the site's requests share."""

from __future__ import annotations

import gc
import logging
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timezone
from typing import NamedTuple

from hogkit.terminal import harmless
from hogstaff import StaffError, cached_property
from hogstaff.contest import pseudonyms
from hogstaff.marking.official import Official
from hogstaff.record import SITE, MarkedClass, Record, Totals, now
from hogstaff.reports import Overview, Progress
from hogstaff.site.errands import Errand
from hogstaff.site.keeper import Keeper, PoliteRecord
from hogstaff.site.marker import Marker

log = logging.getLogger("hogstaff")
_QUIET = 1  # Seconds after which there is time to renew the views.
_A_REDIRECT = 0.5  # Seconds.
_A_REPLY = 0.2  # Seconds, by which any that is not on the whole class has been given.


class Snapshot:
    """The whole class at one moment."""

    def __init__(self, record: Record) -> None:
        self.version, self.marked = record.version, MarkedClass(record)
        self.spare_until = 0.0
        record.news.clear()  # The keeper tells those.

    @cached_property
    def totals(self) -> Totals:
        return Totals(self.marked)

    def spare(self) -> None:
        """After a save, keep it for the page that follows, with totals that are added up afresh."""
        vars(self).pop("totals", None)
        if not self.marked.has_stale_extensions:
            self.spare_until = time.monotonic() + _A_REDIRECT

    def close(self) -> None:
        """Undo its cycles, so that it is freed now, and needs no full collection."""
        for part in (*self.marked.pairs, self.marked):
            vars(part).clear()


class Leader(NamedTuple):
    rank: int
    name: str
    rate: float
    people: set[int]


class CourseSite:
    def __init__(self, record: Record, official: Official, url: str) -> None:
        self.directory, self.url, self.uncontained = record.directory, url, bool(official.warning)
        marked = MarkedClass(record, only=0)
        self.game, self.takes_work = marked.game, marked.kind == SITE
        record.set("site secret", record.get("site secret") or secrets.token_hex(32))
        self.secret: str = record.get("site secret")
        self._record, self._lock = Record(self.directory), threading.Lock()
        self.marker = Marker(Record(self.directory), official, self.game, self._lock.locked)
        self.keeper = Keeper(PoliteRecord(self.directory, self._is_busy), url)
        self.errand: Errand | None = None
        self.news: deque[tuple[str, str]] = deque(maxlen=10)  # For the instructor, with when.
        self.busy_at = 0.0  # When a student last sent something, or staff asked for a page.
        self._snapshot: Snapshot | None = None
        self._leaders: list[Leader] = []
        self._leaders_last_until = 0.0
        self._is_closing = threading.Event()
        self._threads = [
            threading.Thread(target=self._repeat, args=work, daemon=True)
            for work in ((self.marker.step, self.marker.wake), (self._keep, self.keeper.wake))
        ]

    def start(self) -> None:
        """Read the class once, so that no page has to, and then start the work behind them."""
        gc.set_threshold(30_000, 1, 50)  # A full collection stops every page, so it is rare.
        Progress(MarkedClass(self._record), datetime.now(timezone.utc))
        Overview(MarkedClass(self._record))  # Last, so that the results which count stay in memory.
        self.leaders()
        gc.collect()
        gc.freeze()  # Or each full one would go through them all.
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        self._is_closing.set()
        self.marker.wake.set()
        for thread in filter(threading.Thread.is_alive, self._threads):
            thread.join()
        self.marker.close()
        with self._telling():
            self.keeper.renew()
        for record in (self._record, self.marker.record, self.keeper.record):
            record.close()

    def _repeat(self, step: Callable[[], None], wake: threading.Event) -> None:
        while not self._is_closing.is_set():
            wake.clear()
            with self._telling():
                step()
            wake.wait(0.5)

    def _is_busy(self) -> bool:
        return self._lock.locked() or time.monotonic() - self.busy_at < _A_REPLY

    def _keep(self) -> None:
        is_quiet = time.monotonic() - self.busy_at > _QUIET and self.marker.has_room
        self.keeper.step(is_quiet)
        while self.keeper.record.news:
            self._tell(self.keeper.record.news.pop(0))

    @contextmanager
    def _telling(self) -> Iterator[None]:
        """A full disk, or a slip in the course file, must not end the work behind the pages."""
        try:
            yield
        except (StaffError, OSError) as error:
            self._tell(str(error))
        except Exception as error:
            self._tell(f"The site itself went wrong: {type(error).__name__}: {error}", error)

    def _tell(self, text: str, error: Exception | None = None) -> None:
        if text not in (said for _, said in self.news):
            self.news.appendleft((now(), text))
            log.warning(harmless(text), exc_info=error)

    @contextmanager
    def snapshot(self, or_spare: bool = False) -> Iterator[Snapshot]:
        """Yield the class as it is now, to one request at a time, which may write to it.

        Its pairs can't be used after the block, and a block within it would wait for ever.
        """
        with self._lock:
            old = self._snapshot
            is_spare = old and or_spare and time.monotonic() < old.spare_until
            if old and old.version != self._record.version and not is_spare:
                old.close()
                self._snapshot = None
            self._snapshot = self._snapshot or Snapshot(self._record)
            self._snapshot.spare_until = 0
            yield self._snapshot

    def leaders(self) -> list[Leader]:
        """Return the leaderboard. In a large class it may be seconds old, to spare the server."""
        if (started := time.monotonic()) > self._leaders_last_until:
            self._leaders_last_until = started + 10  # Others make do meanwhile.
            with self.snapshot() as whole:
                self._leaders = _ranked(whole.marked, self.secret)
            self._leaders_last_until = started + 20 * (time.monotonic() - started)
        return self._leaders


def _ranked(marked: MarkedClass, secret: str) -> list[Leader]:
    rates = []
    for pair, name in zip(marked.pairs, pseudonyms(marked.pairs, secret)):
        if (result := pair.outcome.result) and "win_rate" in result.measures:
            rates.append((round(result.measures["win_rate"], 12), name, pair))
    rates.sort(key=lambda row: (-row[0], row[1]))  # The order of a tie must tell nothing.
    ranks: dict[float, int] = {}
    return [
        Leader(ranks.setdefault(rate, n), name, rate, {one.number for one in pair.people})
        for n, (rate, name, pair) in enumerate(rates, 1)
    ]
