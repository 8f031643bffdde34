"""Doing while the site runs what each command does: following inputs, and renewing the views."""

from __future__ import annotations

import threading
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from hogstaff.formats.sheets import csv_bytes
from hogstaff.record import (
    Link,
    Record,
    catch_up,
    give_links,
    input_paths,
    sheet_paths,
    synced_class,
)
from hogstaff.reports import Reports, publish

LINKS = "links.csv"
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


class Keeper:
    def __init__(self, record: Record, url: str) -> None:
        self.record, self._url, self._lock = record, url, threading.RLock()
        self._paths: list[Path] = []
        self._read: object = None  # The inputs' times when they were last read.
        self._shown = 0  # The record's version when the views were last renewed.
        self._rested_at = 0.0
        self.also = {"sheet"}  # What the next renewal is to make as well.

    def _times(self) -> object:
        found = []
        for path in self._paths:
            with suppress(OSError):
                found.append((path, path.stat().st_mtime_ns, path.stat().st_size))
        return found

    def _list_inputs(self) -> None:
        self._paths = [*input_paths(self.record), *sheet_paths(self.record).values()]

    def follow_inputs(self, seconds: float = -1) -> None:
        """Take in any edit to the course file, a roster or a sheet, if free within SECONDS."""
        if self._times() == self._read or not self._lock.acquire(timeout=seconds):
            return
        try:
            if (times := self._times()) != self._read:
                self._read, self._shown = times, 0  # A file with a slip is read once, not for ever.
                catch_up(self.record)
                synced_class(self.record)
        finally:
            self._lock.release()

    def step(self, is_quiet: bool) -> None:
        self.follow_inputs()
        with self._lock:
            is_stale = self.also or self.record.version[0] != self._shown
            if is_stale and is_quiet and time.monotonic() > self._rested_at:
                self.renew()

    def renew(self, also: Collection[str] = ()) -> Reports:
        with self._lock, self.record.lock:
            started, version = time.monotonic(), self.record.version[0]
            also, self.also = {*also, *self.also}, set()
            self._rested_at = started + 10  # If this fails.
            self._list_inputs()
            catch_up(self.record)
            write_links(self.record, self._url)
            reports = publish(self.record, also)
            self._list_inputs()
            self._shown = version
            self._rested_at = time.monotonic() + _REST * (time.monotonic() - started)
            return reports
