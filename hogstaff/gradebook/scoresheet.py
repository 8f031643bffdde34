"""DIR/scores.csv, in which TAs type oral marks, overrides, lateness and notes.

tas = assigned_tas(directory, graded)      # Keep these, and share out the rest.
write_score_sheet(directory, graded, tas)
"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from hogkit.style import not_judged
from hogkit.terminal import wrap
from hogstaff import StaffError
from hogstaff.formats.sheets import Row, cell_text, csv_bytes
from hogstaff.grade.store import Entry, GradedClass
from hogstaff.gradebook.fields import OURS, sheet_fields
from hogstaff.gradebook.ledger import Ledger
from hogstaff.gradebook.rubric import Rubric, proposed_mark
from hogstaff.gradebook.score_columns import ScoreTable, read_score_tables
from hogstaff.outputs import Outputs, replace_file
from hogstaff.people import (
    Identity,
    Person,
    Register,
    id_key,
    is_rounded_id,
    people_in,
    register_of,
)

NAME = "scores.csv"
WORKBOOK = "scores.xlsx"  # What "Save as" makes of it.
GUIDE = "scores-guide.txt"
_REFRESHED = ("name", "submission", "proposed")


def default_sheets(directory: Path) -> list[Path]:
    return [path for path in (directory / NAME, directory / WORKBOOK) if path.exists()]


def missing_headings(directory: Path, graded: GradedClass) -> list[str]:
    """Return the columns for TAs that bringing the sheet up to date would add."""
    path, rubric = directory / NAME, Rubric.of(graded.assignment)
    sheets = read_score_tables(path, rubric, inputs_needed=False) if path.exists() else []
    typed = {name: field.heading for name, field in sheet_fields(rubric).items() if field.guide}
    return [typed[name] for sheet in sheets for name in typed if name not in sheet.fields]


def assigned_tas(directory: Path, graded: GradedClass) -> dict[str, str]:
    """Return the TA of each submission, by key, that already has one in the score sheet."""
    people = people_in(graded.submissions)
    register = register_of(people, graded.kind)
    keys = {entry.key for entry in graded.submissions}
    tas: dict[str, str] = {}
    for path in default_sheets(directory):
        for sheet in read_score_tables(path, Rubric.of(graded.assignment), inputs_needed=False):
            for row, who, match in sheet.matched(register):
                theirs = who if match.found is None else people[match.found].identity
                if ta := sheet.cell(row, "ta"):
                    for key in keys.intersection(theirs.submissions):
                        tas.setdefault(key, ta)
    return tas


def write_score_sheet(
    directory: Path, graded: GradedClass, tas: Mapping[str, str] | None = None
) -> Path:
    """Write a row for each student, or bring the sheet up to date, and return its path.

    TAS, by submission key, fill only the `ta` cells that are empty. Whatever a person typed is
    kept, in any cell. A sheet that can't be read raises StaffError and is left alone.
    """
    path, ledger, people = directory / NAME, Ledger(directory), people_in(graded.submissions)
    rubric = Rubric.of(graded.assignment)
    tas = {**(tas or {}), **assigned_tas(directory, graded)}
    fresh = [_our_cells(person, tas) for person in people]
    headings = {name: field.heading for name, field in sheet_fields(rubric).items()}
    is_new = not (path.exists() and path.read_bytes().strip())
    if not is_new:
        sheet, *more = read_score_tables(path, rubric, inputs_needed=False)
        if more or not sheet.table.delimiter:
            raise StaffError(f"{path} is a workbook. Rename it to {WORKBOOK} and run this again.")
        grid = _updated(sheet, headings, fresh, register_of(people, graded.kind), ledger)
        # Excel wrote semicolons because it splits at nothing else on that computer.
        content = csv_bytes(grid, ";" if sheet.table.delimiter == ";" else ",")
    else:
        rows = ([cells.get(field, "") for field in headings] for cells in fresh)
        content = csv_bytes([list(headings.values()), *rows])
    ledger.note_cells((cells["id"], field, cells[field]) for cells in fresh for field in _REFRESHED)
    for person in people:
        ledger.note_file(person.identity, person.entries[0], nothing_typed=is_new)
    ledger.save()
    replace_file(path, content)
    Outputs(directory).write(GUIDE, _guide(graded, rubric))
    return path


def _guide(graded: GradedClass, rubric: Rubric) -> str:
    """Return what a TA needs to know, since a CSV file has no room for it."""
    lines = [
        f"What to type in {NAME}. Each cell counts for its own row, so fill in both partners.",
        "",
    ]
    for field in sheet_fields(rubric).values():
        lines += wrap(field.guide, field.heading.ljust(22)) if field.guide else []
    for remark in (not_judged(graded.game) * bool(rubric.style_points), graded.course.late_policy):
        lines += ["", *wrap(remark)] if remark else []
    return "\n".join(lines) + "\n"


def _our_cells(person: Person[Entry], tas: Mapping[str, str]) -> dict[str, str]:
    who = person.identity
    return {
        "id": who.shown_id,
        "name": who.name,
        "submission": " ".join(who.submissions),
        "ta": next((tas[key] for key in who.submissions if key in tas), ""),
        "proposed": cell_text(proposed_mark(person.entries[0].result)),
    }


def _updated(
    sheet: ScoreTable,
    headings: Mapping[str, str],
    fresh: list[dict[str, str]],
    register: Register,
    ledger: Ledger,
) -> list[list[str]]:
    """Return the whole sheet: its rows in their order, then the students who are new."""
    table = sheet.table
    width = max(map(len, table.grid[table.top :]))
    missing = [field for field in headings if field not in sheet.fields]
    places = {**sheet.fields, **{field: width + n for n, field in enumerate(missing)}}
    grid = {n: list(cells) for n, cells in enumerate(table.grid, 1)}
    for cells in list(grid.values())[table.top :]:
        cells += [""] * (width + len(missing) - len(cells))
    for field in missing:
        grid[table.top + 1][places[field]] = headings[field]
    if table.delimiter == ";":
        fresh = [{**cells, "proposed": cells["proposed"].replace(".", ",")} for cells in fresh]
    new = dict(enumerate(fresh))
    for row, who, match in sheet.matched(register):
        if sheet.is_shifted(row):
            raise StaffError(f"{table.where(row)} has more cells than headings. {sheet.SHIFTED}")
        if match.found is not None:
            ours = new.pop(match.found, fresh[match.found])
            for field in _to_refresh(sheet, row, who, register.students[match.found], ledger):
                # A mark typed beside a team's name stays beside it, and so stays listed.
                if field in places and not (
                    field == "name" and match.doubt and sheet.has_input(row)
                ):
                    grid[row.number][places[field]] = ours[field]
        elif _is_untouched(sheet, row, who, ledger):
            del grid[row.number]
    for position, ours in enumerate(new.values(), len(table.grid) + 1):
        by_place = {places[field]: text for field, text in ours.items() if field in places}
        grid[position] = [by_place.get(n, "") for n in range(width + len(missing))]
    # We may be changing the delimiter that such a line declares.
    kept = (cells for cells in grid.values() if not cells[0].lower().startswith("sep="))
    return [[] if cells == [""] else cells for cells in kept]


def _to_refresh(
    sheet: ScoreTable, row: Row, who: Identity, student: Identity, ledger: Ledger
) -> list[str]:
    """Return the fields of ROW that hold nothing but what we put there, or a spreadsheet spoilt."""
    id_ = sheet.cell(row, "id")
    ours = {
        "id": not id_ or is_rounded_id(id_) or id_key(id_) == id_key(student.shown_id),
        "ta": not sheet.cell(row, "ta"),
    }
    for field in _REFRESHED:
        ours[field] = any(
            ledger.wrote(one, field, sheet.cell(row, field)) for one in (who, student)
        )
    return [field for field in OURS if ours[field]]


def _is_untouched(sheet: ScoreTable, row: Row, who: Identity, ledger: Ledger) -> bool:
    """Whether we wrote ROW, for a student or team that has since gone, and nobody typed in it."""
    ours = {sheet.fields.get(field) for field in OURS}
    typed = any(cell.strip() for column, cell in enumerate(row.cells) if column not in ours)
    unchanged = all(ledger.wrote(who, field, sheet.cell(row, field)) for field in _REFRESHED)
    return bool(who.name and who.submissions) and unchanged and not typed
