"""What `hogstaff grade` keeps in DIR/record, and the one way that other commands read it.

record/class.json          the course, and who handed in what, written before any grading starts
record/results/STAMP.json  one file's text and result, written as soon as it is known
record/roster              a copy of the last roster that any command was given
record/regrades.json       see hogstaff.grade.regrades

A stamp covers the file, its name, the settings, the seed and the checks. So a result is never
out of date, only present or absent, and a run can be killed between any two writes.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from hogkit.grading.assignment import Assignment
from hogkit.grading.files import write_atomically
from hogstaff import StaffError
from hogstaff.course import GAMES, Course
from hogstaff.formats.downloads.bundles import text_digest
from hogstaff.grade.decisions import apply_regrades
from hogstaff.grade.entry import (
    AMBIGUOUS,
    FAULT,
    GRADED,
    NEEDS_REVIEW,
    REFUSED,
    UNUSABLE,
    WAITING,
    Entry,
    Outcome,
    stamp_of,
)
from hogstaff.grade.regrades import ids_of, load_regrades
from hogstaff.grade.saved import built, reading, unsealed, write_sealed
from hogstaff.grade.times import with_time
from hogstaff.notices import Notice
from hogstaff.outputs import RECORD
from hogstaff.people import Student, Submission, pair_up, whose

__all__ = [
    "AMBIGUOUS",
    "FAULT",
    "GRADED",
    "NEEDS_REVIEW",
    "REFUSED",
    "UNUSABLE",
    "WAITING",
    "Entry",
    "GradedClass",
    "Outcome",
    "has_class",
    "kept_roster",
    "load_class",
    "save_class",
]

_NOT_SAVED = ("kind", "place", "handed_in_at", "parts")


@dataclass(frozen=True)
class GradedClass:
    """A class as `hogstaff grade` left it."""

    game: str
    kind: str  # Of the download: see Student for the kinds, and their ids.
    submissions: tuple[Entry, ...]  # One for each pair, in the order of the download's names.
    fingerprint: str = ""  # Of the settings, the seed and the checks.
    course: Course = Course()  # noqa: RUF009
    knows_course: bool = True  # The first release did not record it.
    source: str = ""  # Where the download was, if that is known.
    absent: tuple[Student, ...] = ()  # In the roster, and in no submission.
    notices: tuple[Notice, ...] = ()  # About the roster and the regrades.

    @cached_property
    def assignment(self) -> Assignment:
        return self.course.assignment(self.game)

    def find(self, student: str) -> Entry:
        """Return the submission with this key, or of the student with this id, email or name."""
        return whose(student, self.submissions)[0]

    @property
    def lateness(self) -> str:
        """What the download tells of it: "times", "flag" or "nothing"."""
        if any(entry.handed_in_at for entry in self.submissions):
            return "times"
        return "flag" if self.kind == "canvas" else "nothing"


def has_class(directory: Path) -> bool:
    return _index(directory).exists()


def load_class(directory: Path, roster: Path | None = None) -> GradedClass:
    """Return the class in DIRECTORY with its partners joined and its regrades in force.

    ROSTER is read in place of the one that is kept. Raises StaffError.
    """
    handed_in = _read_index(directory)
    pairs = pair_up(handed_in.submissions, roster or kept_roster(directory))
    entries, strays = apply_regrades(
        pairs.submissions, load_regrades(directory), handed_in.fingerprint
    )
    notices = (*pairs.notices, *strays)
    return replace(handed_in, submissions=entries, absent=pairs.absent, notices=notices)


def save_class(
    directory: Path,
    game: str,
    submissions: Sequence[Submission],
    fingerprint: str,
    course: Course | None = None,
    source: str = "",
) -> GradedClass:
    """Record SUBMISSIONS, to be graded under FINGERPRINT. Return them as they are, not joined."""
    earlier = _read_index(directory).submissions if has_class(directory) else ()
    # Gradescope gives a new file a new key, so students are followed by their ids too.
    before = {mark: entry for entry in earlier for mark in (*ids_of(entry), entry.key)}
    rows = [{**_fields(one, fingerprint), **_history(one, before)} for one in submissions]
    index = {
        "game": game,
        "kind": submissions[0].kind,
        "fingerprint": fingerprint,
        "source": source,
        "course": (course or Course()).to_data(),
        "submissions": rows,
    }
    write_sealed(_index(directory), index)
    return _read_index(directory)


def kept_roster(directory: Path) -> Path | None:
    path = directory / RECORD / "roster"
    return path if path.exists() else None


def keep_roster(directory: Path, roster: Path) -> None:
    write_atomically(directory / RECORD / "roster", roster.read_bytes())


def _index(directory: Path) -> Path:
    return directory / RECORD / "class.json"


def _read_index(directory: Path) -> GradedClass:
    if not has_class(directory):
        raise StaffError(
            f"{directory} holds no graded class. Give the --out folder of `hogstaff grade`."
        )
    advice = "Delete it and run `hogstaff grade` again, with the same --course: no mark is lost."
    with reading(_index(directory), advice) as index:
        if unsealed(index)["game"] not in GAMES or not index["submissions"]:
            raise ValueError
        knows_course = index["format"] > 1
        course = Course.from_data(index["course"]) if knows_course else Course()
        entries = (_entry(fields, index["kind"], directory) for fields in index["submissions"])
        return built(
            GradedClass,
            {name: index.get(name, "") for name in ("game", "kind", "fingerprint", "source")},
            submissions=tuple(with_time(entry, course) for entry in entries),
            course=course,
            knows_course=knows_course,
        )


def _fields(submission: Submission, fingerprint: str) -> dict[str, Any]:
    fields = {name: value for name, value in asdict(submission).items() if name not in _NOT_SAVED}
    stamp = stamp_of(fingerprint, submission.filename, submission.digest)
    return {**fields, "stamp": "" if submission.reason else stamp}


def _history(submission: Submission, before: Mapping[str, Entry]) -> dict[str, str]:
    found = filter(None, map(before.get, (submission.key, *ids_of(submission))))
    if not (old := next(found, None)):
        return {}
    digest = old.earlier_digest if old.text_digest == submission.text_digest else old.text_digest
    return {} if digest is None else {"earlier_digest": digest}


def _entry(fields: dict[str, Any], kind: str, directory: Path) -> Entry:
    students = tuple(built(Student, student) for student in fields.pop("students"))
    entry = built(Entry, fields, students=students, kind=kind, directory=directory)
    if "text_digest" in fields:
        return entry
    # Format 1 has no digests, but each result has its file's text.
    digest = text_digest(entry.source) or entry.stamp
    return replace(entry, digest=digest, text_digest=digest)
