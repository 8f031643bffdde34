"""What `hogstaff grade` keeps in DIR/record, and the one way that other commands read it.

record/class.json          who handed in what, written before any grading starts
record/results/STAMP.json  one file's text and result, written as soon as it is known

A stamp covers the file, its name, the settings, the seed and the checks. So a result is never
out of date, only present or absent, and a run can be killed between any two writes.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from hogkit.grading.files import write_atomically
from hogkit.grading.results import REVIEW, Result, from_data, to_data
from hogstaff import StaffError
from hogstaff.sources import Student, Submission

FORMAT = 1
FOLDER = "record"

# The states of a submission. Only the first three come with a result, and so with marks.
GRADED = "graded"
NEEDS_REVIEW = "review"  # The marks stand, but a person should look: see `status`.
REFUSED = "refused"  # A file was handed in but can't be run. A real 0.
UNUSABLE = "unusable"
AMBIGUOUS = "ambiguous"
FAULT = "grader fault"
WAITING = "not graded yet"


@dataclass(frozen=True)
class Outcome:
    """How far a submission got."""

    state: str  # One of the states above.
    status: str  # The state, then any reasons: the `status` column. It may name other students.
    result: Result | None = None  # None means no mark, which is never a 0.
    source: str = ""  # The file as text with LF line ends. Empty if there is none.


@dataclass(frozen=True)
class Entry:
    """One submission. The fields are those of hogstaff.sources.Submission.

    `state`, `status`, `result` and `source` read the disk each time, so that a large class is
    never in memory at once. Call `outcome()` to get all four from one read.
    """

    key: str
    name: str
    students: tuple[Student, ...]
    late: bool
    handed_in: str
    filename: str
    reason: str
    ambiguous: bool
    doubts: tuple[str, ...]
    stamp: str  # Names the result. Empty if there is no file to grade.
    directory: Path

    @property
    def state(self) -> str:
        return self.outcome().state

    @property
    def status(self) -> str:
        return self.outcome().status

    @property
    def result(self) -> Result | None:
        return self.outcome().result

    @property
    def source(self) -> str:
        return self.outcome().source

    def outcome(self) -> Outcome:
        if self.reason:
            return self._outcome(AMBIGUOUS if self.ambiguous else UNUSABLE, [self.reason])
        try:
            saved = json.loads(self._path.read_bytes())
            result, source, fault = from_data(saved["result"]), saved["source"], saved["fault"]
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            # Damaged, as by a power cut, is the same as absent: the next run grades it again.
            return self._outcome(WAITING, ["Run hogstaff grade again."])
        if fault:
            return self._outcome(FAULT, [fault], None, source)
        if result.refusal:
            return self._outcome(REFUSED, [str(result.refusal)], result, source)
        looks = [
            f"Problem {problem.number} ({problem.name}) needs a TA's look."
            for problem in result.problems
            if problem.status == REVIEW
        ]
        return self._outcome(
            NEEDS_REVIEW if looks or self.doubts else GRADED, looks, result, source
        )

    def _outcome(
        self, state: str, reasons: list[str], result: Result | None = None, source: str = ""
    ) -> Outcome:
        why = " ".join(" ".join([*reasons, *self.doubts]).split())
        return Outcome(state, f"{state}: {why}" if why else state, result, source)

    def save(self, source: str, result: Result | None, fault: str = "") -> None:
        """Keep the result, or the FAULT of ours that prevented one."""
        saved = {"format": FORMAT, "source": source, "result": to_data(result), "fault": fault}
        write_atomically(self._path, json.dumps(saved))

    @property
    def _path(self) -> Path:
        return self.directory / FOLDER / "results" / f"{self.stamp}.json"


@dataclass(frozen=True)
class GradedClass:
    """A class as `hogstaff grade` left it."""

    game: str  # "hog" or "pig".
    kind: str  # "gradescope", "canvas", "moodle", "folder" or "file": see Student for the ids.
    submissions: tuple[Entry, ...]  # In order of name.
    fingerprint: str = ""  # Of the settings, the seed and the checks.


def has_class(directory: Path) -> bool:
    return _index(directory).exists()


def load_class(directory: Path) -> GradedClass:
    """Read what `hogstaff grade --out DIRECTORY` wrote, or raise StaffError."""
    path = _index(directory)
    if not path.exists():
        raise StaffError(
            f"{directory} holds no graded class. Give the --out folder of `hogstaff grade`."
        )
    try:
        index = json.loads(path.read_bytes())
        if index["format"] != FORMAT:
            raise StaffError(f"{directory} was written by a later hogstaff. Upgrade this one.")
        entries = tuple(_entry(fields, directory) for fields in index["submissions"])
        return GradedClass(index["game"], index["kind"], entries, index["fingerprint"])
    except (ValueError, KeyError, TypeError):
        raise StaffError(
            f"{path} is damaged. Delete it and run `hogstaff grade` again: no mark is lost."
        ) from None


def save_class(
    directory: Path, game: str, submissions: Sequence[Submission], fingerprint: str
) -> GradedClass:
    """Record SUBMISSIONS as the class, to be graded under FINGERPRINT."""
    rows = [_fields(submission, fingerprint) for submission in submissions]
    index = {
        "format": FORMAT,
        "game": game,
        "kind": submissions[0].kind,
        "fingerprint": fingerprint,
    }
    write_atomically(_index(directory), json.dumps({**index, "submissions": rows}, indent=1))
    return load_class(directory)


def _index(directory: Path) -> Path:
    return directory / FOLDER / "class.json"


def _fields(submission: Submission, fingerprint: str) -> dict[str, Any]:
    fields = asdict(submission)
    del fields["kind"], fields["place"]
    covered = json.dumps([FORMAT, fingerprint, submission.filename, fields.pop("digest")])
    stamp = "" if submission.reason else hashlib.sha256(covered.encode()).hexdigest()[:32]
    return {**fields, "stamp": stamp}


def _entry(fields: dict[str, Any], directory: Path) -> Entry:
    fields["students"] = tuple(Student(**student) for student in fields["students"])
    fields["doubts"] = tuple(fields["doubts"])
    return Entry(**fields, directory=directory)
