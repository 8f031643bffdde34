"""Marks that were typed where nothing reads them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path

from hogstaff import StaffError
from hogstaff.formats.sheets import cell_text, heading_key, read_tables
from hogstaff.grade import table
from hogstaff.grade.outputs import GRADES
from hogstaff.grade.store import GradedClass
from hogstaff.gradebook.fields import CORRECTNESS
from hogstaff.gradebook.ledger import Ledger
from hogstaff.gradebook.marks import number
from hogstaff.gradebook.rubric import Rubric
from hogstaff.gradebook.score_columns import read_score_tables
from hogstaff.gradebook.scoresheet import NAME
from hogstaff.notices import BAD_MARK, REVIEW, Notice
from hogstaff.outputs import Outputs
from hogstaff.people import id_key

_ROUNDING = Decimal("0.005")  # A spreadsheet may save fewer places than it was given.


def same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.resolve() == other.resolve()


def unread_marks(graded: GradedClass, sheets: Sequence[Path], ledger: Ledger) -> Iterator[Notice]:
    """Find edits to grades.csv, and sheets besides SHEETS: in the folder, or named before."""
    directory = ledger.directory
    others = [*map(Path, ledger.ever_named), *directory.glob("[sS]cores*.[cx][sl][vs]*")]
    for path in sorted({path.resolve(): path for path in others}.values()):
        if not any(same_file(path, sheet) for sheet in sheets) and _has_marks(path, graded):
            text = "This sheet has marks too, but was not read. Add it to --scores if they count."
            yield Notice(REVIEW, str(path), text)
    path = directory / GRADES
    if Outputs(directory).is_edited(GRADES) and not any(same_file(path, sheet) for sheet in sheets):
        yield from _changed_marks(path, graded)
        text = (
            f"It has been edited, but no total comes from it. To change a mark, type in {NAME}: "
            f"{CORRECTNESS} and the columns near it. `hogstaff grade` then restores {GRADES}."
        )
        yield Notice(REVIEW, str(path), text)


def _has_marks(path: Path, graded: GradedClass) -> bool:
    try:
        sheets = read_score_tables(path, Rubric.of(graded.assignment), inputs_needed=True)
    except (StaffError, OSError):
        return False
    return any(sheet.has_input(row) for sheet in sheets for row in sheet.rows)


def _changed_marks(path: Path, graded: GradedClass) -> Iterator[Notice]:
    """Point to each mark in PATH that is not the grader's, as far as its rows can be told."""
    header = table.header(graded.assignment)
    rows = table.absent_rows(graded.absent, header)
    for entry in graded.submissions:
        rows += table.rows(entry, entry.outcome(), header)
    ours = [dict(zip(header, map(cell_text, row))) for row in rows]
    by_student = {(id_key(cells["id"]), cells["feedback"]): cells for cells in ours}
    marks = header[header.index("name") + 1 : header.index("status")]
    try:
        sheets = read_tables(path, {heading_key(heading) for heading in header}.__contains__)
    except StaffError:
        return
    for sheet in sheets:
        headings = sheet.header
        for row in sheet.rows:
            typed = {heading: row.get(n) for n, heading in enumerate(headings)}
            given = by_student.get((id_key(typed.get("id", "")), typed.get("feedback", "")), {})
            for mark in (mark for mark in marks if mark in typed and mark in given):
                new, old = number(typed[mark]), number(given[mark])
                if new is not None and (old is None or abs(new - old) > _ROUNDING):
                    text = f"The {typed[mark]} typed as {mark} for {given['name']} does not count."
                    yield Notice(BAD_MARK, sheet.where(row), text)
