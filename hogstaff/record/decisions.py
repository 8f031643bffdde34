"""What staff decided with `hogstaff regrade`. One that is undone stays, marked so."""

from __future__ import annotations

import json
from datetime import datetime
from typing import NamedTuple

from hogstaff.record.database import Record, user
from hogstaff.record.results import File

MEND, COUNTS, REMOVE = "mend", "counts", "remove"
PREFER = "prefer"  # Of a pair's hand-ins on the site. It is made for their last one's number.


class Decision(NamedTuple):
    """That a mended file counts, or one of partners' files; or that a person or hand-in is out."""

    kind: str
    handin: int | None
    person: int | None
    key: str  # Of the hand-in, or the person's name.
    made_for: tuple[str, ...] = ()  # The files that the pair had handed in then.
    reason: str = ""
    file: File = File()
    when: str = ""
    number: int = 0

    def __str__(self) -> str:
        what = {MEND: f"Regraded with {self.file.name}", COUNTS: f"{self.key} counts"}
        said = what.get(self.kind, f"{self.key} is removed")
        return f"{said} ({self.when})" + (f": {self.reason}" if self.reason else "")


def _now() -> str:
    return f"{datetime.now().astimezone():%Y-%m-%d %H:%M %Z}"


def load_decisions(record: Record) -> list[Decision]:
    """Return those that have not been undone, oldest first."""
    rows = record.sql("SELECT * FROM decision WHERE undone = '' ORDER BY id")
    return [
        Decision(kind, handin, person, key, tuple(json.loads(files)), reason, File(*file), when, n)
        for n, kind, handin, person, key, files, reason, *file, when, _, _ in rows
    ]


def decide(record: Record, made: Decision, undone: str = "", by: str = "") -> Decision:
    who = "" if made.when else by or user()  # Earlier formats didn't say.
    made = made._replace(when=made.when or _now())
    facts = (*made[:4], json.dumps(made.made_for), made.reason, *made.file)
    return made._replace(number=record.insert("decision", [(None, *facts, made.when, who, undone)]))


def undo(record: Record, made: Decision, reason: str) -> None:
    note = f"{_now()}, by {user()}" + (f": {reason}" if reason else "")
    record.sql("UPDATE decision SET undone = ? WHERE id = ?", note, made.number)
