"""Each pair's oral questions and time, kept because they have been printed and sent out."""

from __future__ import annotations

import json
from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

from hogstaff.formats.slots import Slot
from hogstaff.record.classes import MarkedClass
from hogstaff.record.database import Record


class Booking(NamedTuple):
    slot: Slot
    # By these a calendar knows an event that has moved from a new one.
    uid: str
    revision: int
    made: datetime


def load_bookings(marked: MarkedClass) -> dict[str, Booking]:
    """Return the times by each pair's key. One follows a pair who hand in again."""
    found: dict[str, Booking] = {}
    with marked.record.reading():
        for handin, ta, start, end, place, uid, revision, made in marked.record.sql(
            "SELECT * FROM booking"
        ):
            slot = Slot(ta, datetime.fromisoformat(start), datetime.fromisoformat(end), place)
            if pair := marked.pair_with(handin):
                found.setdefault(
                    pair.key, Booking(slot, uid, revision, datetime.fromisoformat(made))
                )
    return found


def save_bookings(marked: MarkedClass, bookings: Mapping[str, Booking]) -> None:
    handins = {pair.key: pair.parts[0].number for pair in marked.pairs}
    rows = [
        (handins[key], ta, a.isoformat(), b.isoformat(), place, uid, n, made.isoformat())
        for key, ((ta, a, b, place), uid, n, made) in bookings.items()
    ]
    with marked.record.transaction():
        marked.record.sql("DELETE FROM booking")
        marked.record.insert("booking", rows)


def load_paper(record: Record, key: str) -> tuple[str, dict[str, Any]]:
    """Return a digest of what a pair's questions rest on, and the questions, if any were set."""
    with record.reading():
        for made_from, data in record.sql("SELECT made_from, data FROM paper WHERE key = ?", key):
            return made_from, json.loads(data)
    return "", {}


def save_paper(record: Record, key: str, made_from: str, data: Mapping[str, Any]) -> None:
    record.insert("paper", [(key, made_from, json.dumps(data))], "REPLACE")


def forget_papers(record: Record) -> None:
    record.sql("UPDATE paper SET made_from = 'forgotten'")
