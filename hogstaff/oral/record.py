"""DIR/record/oral/KEY.json: each pair's questions, kept so that a printed sheet stays right."""

from __future__ import annotations

import json
from dataclasses import asdict, replace
from pathlib import Path

from hogkit.grading.files import write_atomically
from hogstaff import StaffError
from hogstaff.course import Course
from hogstaff.grade.store import Entry, Outcome
from hogstaff.oral.ask.failure import failed
from hogstaff.oral.ladder import OralPaper
from hogstaff.oral.question import OralQuestion
from hogstaff.oral.syllabus import syllabus_of
from hogstaff.outputs import RECORD, digest
from hogstaff.people import Student

FORMAT = 1


def sitting(entry: Entry) -> list[Student]:
    """Return who comes to ENTRY's oral, each under the best name that is known."""
    students = entry.students or (Student("", entry.name),)
    return [replace(s, name=str(s)) for s in students]


def basis(entry: Entry, outcome: Outcome, course: Course) -> str:
    """Digest what the questions rest on: the code, its faults, who sits, the course."""
    lost = [(problem.number, problem.status) for problem in failed(outcome.result)]
    syllabus = syllabus_of(course)
    # The classic course adds nothing, so that questions set before there were others still hold.
    own = [] if course.rules.is_classic else [course.rules.choice]
    optional = [name for name in syllabus.problems if name not in syllabus.marked]
    return digest(json.dumps([outcome.source, lost, len(sitting(entry)), *own, *optional]))


def has_paper(entry: Entry) -> bool:
    return _path(entry).exists()


def load_paper(entry: Entry, outcome: Outcome, course: Course | None = None) -> OralPaper | None:
    """Return the questions that were set for ENTRY, unless there are none or they are stale."""
    try:
        saved = json.loads(_path(entry).read_bytes())
        if saved["format"] != FORMAT:
            raise StaffError(f"{_path(entry)} was written by a later hogstaff. Upgrade this one.")
        if saved["basis"] != basis(entry, outcome, course or Course()):
            return None
        rounds = [[OralQuestion(**fields) for fields in row] for row in saved["rounds"]]
        spare = [OralQuestion(**fields) for fields in saved["spare"]]
        return OralPaper(rounds, spare, saved["shown"], saved["note"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def save_paper(entry: Entry, paper: OralPaper, course: Course) -> None:
    saved = {"format": FORMAT, "basis": basis(entry, entry.outcome(), course), **asdict(paper)}
    write_atomically(_path(entry), json.dumps(saved))


def _path(entry: Entry) -> Path:
    return entry.directory / RECORD / "oral" / f"{entry.key}.json"
