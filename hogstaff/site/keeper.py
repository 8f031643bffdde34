"""Doing while the site runs what each command does: following inputs, and renewing the views."""

from __future__ import annotations

import gc
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from hogstaff import StaffError
from hogstaff.formats.sheets import csv_bytes
from hogstaff.record import (
    SCORES,
    Link,
    Record,
    catch_up,
    give_links,
    input_paths,
    sheet_paths,
    synced_class,
    table_of,
    tell_course,
)
from hogstaff.reports import Progress, Reports, publish

LINKS = "links.csv"
_MOMENT = 0.4  # Seconds.
_PATIENCE = 5  # Seconds for which renewing the views gives way, and so holds up any command.
_REST = 5  # Times as long as renewing the views took, before that is done again.


def address_of(link: Link, url: str) -> str:
    return f"{url}/in/{link.token}"


def write_links(record: Record, url: str) -> None:
    """Give a link to whoever has none, and list them all for a mail merge."""
    with record.outputs() as outputs:
        rows = [
            (link.who.shown_id, link.who.name, link.who.email, link.role, address_of(link, url))
            for link in give_links(record)
        ]
        outputs.write(LINKS, csv_bytes([("id", "name", "email", "role", "link"), *rows]))


class PoliteRecord(Record):
    """Whoever uses it can wait while the site IS_BUSY, since Python runs one thread at a time."""

    def __init__(self, directory: Path, is_busy: Callable[[], bool]) -> None:
        self._is_busy, self.patient_until = is_busy, 0.0
        super().__init__(directory)

    def make_way(self) -> None:
        # In a transaction, the site might be waiting for us.
        while (
            time.monotonic() < self.patient_until
            and not self._db.in_transaction
            and self._is_busy()
        ):
            time.sleep(0.02)

    def sql(self, statement: str, *values: object) -> list[Any]:
        self.make_way()
        return super().sql(statement, *values)


class Keeper:
    def __init__(self, record: PoliteRecord, url: str) -> None:
        self.record, self._url, self._lock = record, url, threading.RLock()
        self.wake = threading.Event()
        self.also = {"sheet"}  # What the next renewal is to make as well.
        self._sheet = record.directory / SCORES
        self._paths = [*input_paths(record), self._sheet]
        self._read: dict[Path, object] = {}  # A sign of each input, from when it was last read.
        self._shown = 0  # The record's version when the views were last renewed.
        self._rested_at = 0.0

    def _signs(self) -> dict[Path, object]:
        """We write scores.csv too, and only its content tells who did last."""
        found: dict[Path, object] = {}
        for path in self._paths:
            with suppress(OSError):
                found[path] = path.read_bytes() if path == self._sheet else path.stat().st_mtime_ns
        return found

    def _as_we_left(self, signs: dict[Path, object]) -> dict[Path, object]:
        return {**signs, self._sheet: self.record.wrote_sheet} if self.record.wrote_sheet else signs

    def wait_for_inputs(self) -> None:
        """Give a file that has only just been saved a moment to be read."""
        until = time.monotonic() + _MOMENT
        while self._signs() != self._as_we_left(self._read) and time.monotonic() < until:
            self.wake.set()
            time.sleep(0.02)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        with self._lock, self.record.lock:
            sheets = sheet_paths(self.record).values()
            self._paths = [*input_paths(self.record), *sheets, self._sheet]
            signs = self._signs()
            try:
                yield
            finally:  # A file with a slip in it is read once, and not for ever.
                self._read, self.record.wrote_sheet = self._as_we_left(signs), b""

    def step(self, is_quiet: bool) -> None:
        """Follow an edit at once: it may be to the deadline. The views can wait for a lull."""
        if self._signs() != self._read:
            with self._reading():
                self._shown = 0
                self._catch_up()
                synced_class(self.record)
        with self._lock:
            is_stale = self.also or self.record.version[0] != self._shown
            if is_stale and is_quiet and time.monotonic() > self._rested_at:
                self._use_the_lull()

    def _use_the_lull(self) -> None:
        self.record.patient_until = time.monotonic() + _PATIENCE
        try:
            Progress(self.renew().marked, datetime.now(timezone.utc))  # It keeps what it has read.
            self.record.make_way()
            gc.collect()  # Or that would come in the middle of a page.
        finally:
            self.record.patient_until = 0

    def _catch_up(self) -> None:
        """A slip in the course file or a roster leaves it as it was, and stops nothing else."""
        try:
            with self.record.transaction():  # By itself, so that a roster can't hold it up.
                tell_course(self.record, None, table_of(self.record))
            catch_up(self.record)
        except StaffError as error:
            self.record.news.append(f"The last edit to this is not in force: {error}")

    def renew(self, also: Collection[str] = ()) -> Reports:
        with self._reading():
            started, version = time.monotonic(), self.record.version[0]
            self._rested_at = started + 10  # If this fails.
            self._catch_up()
            write_links(self.record, self._url)
            reports = publish(self.record, also := {*also, *self.also})
            self.also -= also
            self._shown = version
            self._rested_at = time.monotonic() + _REST * (time.monotonic() - started)
            return reports
