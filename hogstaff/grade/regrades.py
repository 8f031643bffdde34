"""What staff decided with `hogstaff regrade`, kept apart from the download so that it lasts.

record/regrades.json       every decision, oldest first; one that was undone stays, marked so
record/regrades/DIGEST.py  each mended file
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from hogkit.grading.files import write_atomically
from hogstaff import StaffError
from hogstaff.grade.saved import FORMAT, built, reading
from hogstaff.outputs import RECORD
from hogstaff.people import Submission


@dataclass(frozen=True)
class Regrade:
    """A mended file for a submission or, with no FILENAME, the ruling that its own file counts."""

    key: str
    name: str
    ids: tuple[str, ...]  # Of its students, since Gradescope gives a new file a new key.
    made_for: tuple[str, ...]  # The files that the pair had handed in then.
    reason: str
    when: str
    filename: str = ""
    digest: str = ""
    text_digest: str = ""
    undone: str = ""  # When, if it was, and any reason.

    def __str__(self) -> str:
        what = f"Regraded with {self.filename}" if self.filename else f"{self.key} counts"
        return f"{what} ({self.when})" + (f": {self.reason}" if self.reason else "")

    def path(self, directory: Path) -> Path:
        return directory / RECORD / "regrades" / f"{self.digest}.py"

    def read(self, directory: Path) -> bytes:
        try:
            return self.path(directory).read_bytes()
        except FileNotFoundError:
            raise StaffError(
                f"{self.path(directory)}, the mended file of {self.name}, is gone. Restore it, "
                f"or run: hogstaff regrade {directory} {self.key} --undo"
            ) from None


def ids_of(submission: Submission) -> tuple[str, ...]:
    return tuple(filter(None, (student.email or student.id for student in submission.students)))


def files_of(pair: Submission) -> tuple[str, ...]:
    """Return what changes when a new file arrives. Where several could be it, their names do."""
    files = {part.reason if part.ambiguous else part.text_digest for part in pair.parts}
    return tuple(sorted(files - {""}))


def load_regrades(directory: Path) -> list[Regrade]:
    path = directory / RECORD / "regrades.json"
    if not path.exists():
        return []
    advice = "Restore it from a backup, or delete it and give each `hogstaff regrade` again."
    with reading(path, advice) as saved:
        return [built(Regrade, fields) for fields in saved["regrades"]]


def save_regrades(directory: Path, regrades: Sequence[Regrade]) -> None:
    saved = {"format": FORMAT, "regrades": list(map(asdict, regrades))}
    write_atomically(directory / RECORD / "regrades.json", json.dumps(saved, indent=1))
