"""DIR/scores.csv, in which TAs type oral marks and overrides.

tas = assigned_tas(directory, graded)      # Keep these, and share out the rest.
write_score_sheet(directory, graded, tas)  # GRADED is from roster.with_roster.
"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from hogstaff import StaffError
from hogstaff.grade.store import GradedClass
from hogstaff.gradebook.ledger import Ledger, write_sheet
from hogstaff.gradebook.marks import looks_like_date, number
from hogstaff.gradebook.matching import Identity, Register
from hogstaff.gradebook.names import id_key, is_rounded_id
from hogstaff.gradebook.people import Person, people_of, register_of
from hogstaff.gradebook.rubric import RUBRICS, Rubric, proposed_mark
from hogstaff.gradebook.score_columns import ScoreTable, read_score_tables
from hogstaff.sheets import Row, cell_text, csv_bytes, tidy

NAME = "scores.csv"
OURS = ("id", "name", "submission", "ta", "proposed")  # The columns that we fill in.
_REFRESHED = ("name", "submission", "proposed")


def default_sheets(directory: Path) -> list[Path]:
    """Return the score sheet, and the workbook that "Save as" makes of it, where they exist."""
    return [path for path in (directory / NAME, directory / "scores.xlsx") if path.exists()]


def has_marks(path: Path, game: str) -> bool:
    try:
        sheets = read_score_tables(path, game)
    except StaffError:
        return False
    return any(s.cell(row, "oral") or s.cell(row, "override") for s in sheets for row in s.rows)


def assigned_tas(directory: Path, graded: GradedClass) -> dict[str, str]:
    """Return the TA of each submission, by key, that already has one in the score sheet."""
    people = people_of(graded)
    register = register_of(people, graded.kind)
    keys = {entry.key for entry in graded.submissions}
    tas: dict[str, str] = {}
    for path in default_sheets(directory):
        for sheet in read_score_tables(path, graded.game, marks_needed=False):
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
    path, ledger, people = directory / NAME, Ledger(directory), people_of(graded)
    tas = {**(tas or {}), **assigned_tas(directory, graded)}
    fresh = [_our_cells(person, tas) for person in people]
    headings = _headings(RUBRICS[graded.game])
    if path.exists() and path.read_bytes().strip():
        sheet, *more = read_score_tables(path, graded.game, marks_needed=False)
        if more or not sheet.table.delimiter:
            raise StaffError(f"{path} is a workbook. Rename it to scores.xlsx and run this again.")
        grid = _updated(sheet, headings, fresh, register_of(people, graded.kind), ledger)
        # Excel wrote semicolons because it splits at nothing else on that computer.
        content = csv_bytes(grid, ";" if sheet.table.delimiter == ";" else ",")
    else:
        rows = ([cells.get(field, "") for field in headings] for cells in fresh)
        content = csv_bytes([list(headings.values()), *rows])
    ledger.note_cells((cells["id"], field, cells[field]) for cells in fresh for field in _REFRESHED)
    write_sheet(path, content)
    return path


def _headings(rubric: Rubric) -> dict[str, str]:
    oral = {"oral": "oral"} if rubric.oral_points else {}
    override = f"{rubric.style_name}_override"
    return {**{field: field for field in OURS}, **oral, "override": override, "comment": "comment"}


def _our_cells(person: Person, tas: Mapping[str, str]) -> dict[str, str]:
    who = person.identity
    return {
        "id": who.shown_id,
        "name": who.name,
        "submission": " ".join(who.submissions),
        "ta": next((tas[key] for key in who.submissions if key in tas), ""),
        "proposed": cell_text(proposed_mark(person.entries[0].result)),
    }


class Written:
    """The cells that we have put in the score sheet, now or before a regrade."""

    def __init__(self, ledger: Ledger) -> None:
        self._texts: dict[tuple[str, str], list[str]] = {}
        for id_, field, text in ledger.cells:
            self._texts.setdefault((id_key(id_), field), []).append(tidy(text))

    def has(self, who: Identity, field: str, text: str) -> bool:
        """Whether TEXT is empty, or can be what a spreadsheet made of something we wrote."""
        ours = self._texts.get((id_key(who.shown_id), field), ())
        if not text or text in ours:
            return True
        if field == "proposed":
            # Where commas are decimal, 2.5 becomes the second of May.
            return looks_like_date(text) or number(text) in [number(mark) for mark in ours if mark]
        return any(
            id_key(text) == id_key(our) or text == our.encode("cp1252", "replace").decode("cp1252")
            for our in ours
        )


def _updated(
    sheet: ScoreTable,
    headings: Mapping[str, str],
    fresh: list[dict[str, str]],
    register: Register,
    ledger: Ledger,
) -> list[list[str]]:
    """Return the whole sheet: its rows in their order, then the students who are new."""
    table, written = sheet.table, Written(ledger)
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
            for field in _to_refresh(sheet, row, who, register.students[match.found], written):
                # A mark typed beside a team's name stays beside it, and so stays listed.
                if not (field == "name" and match.doubt and sheet.cell(row, "oral")):
                    grid[row.number][places[field]] = ours[field]
        elif _is_untouched(sheet, row, who, written):
            del grid[row.number]
    for position, ours in enumerate(new.values(), len(table.grid) + 1):
        by_place = {places[field]: text for field, text in ours.items()}
        grid[position] = [by_place.get(n, "") for n in range(width + len(missing))]
    # We may be changing the delimiter that such a line declares.
    kept = (cells for cells in grid.values() if not cells[0].lower().startswith("sep="))
    return [[] if cells == [""] else cells for cells in kept]


def _to_refresh(
    sheet: ScoreTable, row: Row, who: Identity, student: Identity, written: Written
) -> list[str]:
    """Return the fields of ROW that hold nothing but what we put there, or a spreadsheet spoilt."""
    id_ = sheet.cell(row, "id")
    ours = {
        "id": not id_ or is_rounded_id(id_) or id_key(id_) == id_key(student.shown_id),
        "ta": not sheet.cell(row, "ta"),
    }
    for field in _REFRESHED:
        ours[field] = any(written.has(one, field, sheet.cell(row, field)) for one in (who, student))
    return [field for field in OURS if ours[field]]


def _is_untouched(sheet: ScoreTable, row: Row, who: Identity, written: Written) -> bool:
    """Whether we wrote ROW, for a student or team that has since gone, and nobody typed in it."""
    ours = {sheet.fields.get(field) for field in OURS}
    typed = any(cell.strip() for column, cell in enumerate(row.cells) if column not in ours)
    unchanged = all(written.has(who, field, sheet.cell(row, field)) for field in _REFRESHED)
    return bool(who.name and who.submissions) and unchanged and not typed
