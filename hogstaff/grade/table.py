"""grades.csv: a row for each student."""

from __future__ import annotations

from collections.abc import Iterable

from hogkit.grading.assignment import Assignment
from hogkit.grading.results import Result
from hogstaff.formats.sheets import Cell
from hogstaff.grade.entry import Entry, Outcome
from hogstaff.grade.feedback import page_name
from hogstaff.people import Student

_ABSENT = "no submission"
_MEASURES = {"final_strategy": ("win_rate", "win_rate_error")}
_DETAILS = (
    *("status", "late", "partners", "email", "handed_in", "file", "feedback"),
    *("correctness_so_far", "undecided", "regrade"),
)


def header(assignment: Assignment) -> list[str]:
    problems = [problem.name for problem in assignment.marked]
    style = [assignment.style_name.lower()] if assignment.style_points else []
    measures = [measure for name in problems for measure in _MEASURES.get(name, ())]
    return ["id", "name", *problems, "correctness", *style, *measures, *_DETAILS]


def rows(entry: Entry, outcome: Outcome, columns: list[str]) -> list[list[Cell]]:
    """Return the submission's rows. One that names nobody still gets a row, under its own name."""
    shared = {
        **(_marks(outcome.result) if outcome.result else {}),
        "status": outcome.status,
        "late": "late" if entry.late else "",
        "handed_in": entry.handed_in,
        "file": entry.filename,
        "feedback": page_name(entry),
        "regrade": str(entry.regrade or ""),
    }
    found = []
    for student in entry.students or [Student("", entry.name)]:
        partners = " and ".join(str(other) for other in entry.students if other != student)
        found.append(_row(student, {**shared, "partners": partners}, columns))
    return found


def absent_rows(absent: Iterable[Student], columns: list[str]) -> list[list[Cell]]:
    """Return a row with no marks for each student of the roster who handed in nothing."""
    return [_row(student, {"status": _ABSENT}, columns) for student in absent]


def _row(student: Student, cells: dict[str, Cell], columns: list[str]) -> list[Cell]:
    cells = {**cells, "id": student.id, "name": student.name, "email": student.email}
    return [cells.get(column) for column in columns]


def _marks(result: Result) -> dict[str, Cell]:
    """Return the marks. One that waits for a TA is blank, so that nobody takes it as settled."""
    marks: dict[str, Cell] = {p.name: p.points for p in result.problems if not p.undecided}
    # Twelve places drop the noise of floats, which the thresholds allow for too.
    marks |= {name: round(value, 12) for name, value in result.measures.items()}
    if result.style:
        marks[result.style.name.lower()] = result.style.points
    if result.undecided:
        return {**marks, "correctness_so_far": result.correctness, "undecided": result.undecided}
    return {**marks, "correctness": result.correctness}
