"""grades.csv: a row for each student."""

from __future__ import annotations

from hogkit.grading.assignment import Assignment
from hogkit.grading.results import Result
from hogstaff.grade.feedback import page_name
from hogstaff.grade.store import Entry, Outcome
from hogstaff.sheets import Cell
from hogstaff.sources import Student

_OTHER_MARKS = {"hog": ("composition", "win_rate", "win_rate_error"), "pig": ("style",)}
_DETAILS = ("status", "late", "partners", "email", "handed_in", "file", "feedback")


def header(assignment: Assignment) -> list[str]:
    problems = [problem.name for problem in assignment.problems]
    return ["id", "name", *problems, "correctness", *_OTHER_MARKS[assignment.game], *_DETAILS]


def rows(entry: Entry, outcome: Outcome, columns: list[str]) -> list[list[Cell]]:
    """Return the submission's rows. One that names nobody still gets a row, under its own name."""
    shared = {
        **(_marks(outcome.result) if outcome.result else {}),
        "status": outcome.status,
        "late": "late" if entry.late else "",
        "handed_in": entry.handed_in,
        "file": entry.filename,
        "feedback": page_name(entry),
    }
    found = []
    for student in entry.students or [Student("", entry.name)]:
        partners = (other for other in entry.students if other != student)
        cells = {
            **shared,
            "id": student.id,
            "name": student.name,
            "email": student.email,
            "partners": " and ".join(other.name or other.email or other.id for other in partners),
        }
        found.append([cells.get(column) for column in columns])
    return found


def _marks(result: Result) -> dict[str, Cell]:
    style = result.style.points if result.style else None
    return {
        **{problem.name: problem.points for problem in result.problems},
        # Twelve places drop the noise of floats, which the thresholds allow for too.
        **{name: round(value, 12) for name, value in result.measures.items()},
        "correctness": result.correctness,
        "composition": style,
        "style": style,
    }
