"""Finding the columns and the students in a score sheet, ours or one that a TA made."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from hogstaff import StaffError
from hogstaff.gradebook import columns
from hogstaff.gradebook.matching import Identity, Match, Register
from hogstaff.gradebook.rubric import RUBRICS, Rubric
from hogstaff.sheets import Row, Table, heading_key, read_tables

_KEY = re.compile(r"[a-z0-9_-]+")


def _patterns(rubric: Rubric) -> dict[str, str]:
    """Return the keys of the headings for each field, such as that of "Oral mark (0-20)"."""
    mark = "(marks?|score|grade|points|pts)?"
    oral = f"oral(eval|evaluation|exam)?{mark}((0|outof|of|max)?{rubric.oral_points})?{mark}"
    style_limit = f"((0|outof|of|max)?{rubric.style_points})?"
    style = "(composition|comp|style)"
    return {
        "submission": "submission",
        "ta": "ta",
        "proposed": f"proposed{style}?{mark}",
        **({"oral": oral} if rubric.oral_points else {}),
        "override": f"({style}?override|override{style}){mark}{style_limit}",
        "style": f"{style}{mark}{style_limit}",
        "comment": "comments?",
    }


class ScoreTable:
    SHIFTED = "Put quotes around any cell that has a comma in it."

    def __init__(self, table: Table, rubric: Rubric) -> None:
        self.table = table
        self.rows = table.rows
        self.identity = columns.identity_columns(table)
        self.fields: dict[str, int] = {}
        keys = [heading_key(heading) for heading in table.header]
        for field, pattern in _patterns(rubric).items():
            found = [n for n, key in enumerate(keys) if re.fullmatch(pattern, key)]
            if field == "comment":
                found = found[-1:]
            if (column := table.only(found, f"the {field} column")) is not None:
                self.fields[field] = column
        # A plain "composition" is an override, except in a copy of grades.csv.
        if "style" in self.fields:
            copied = "correctness" in keys or "override" in self.fields
            self.fields.setdefault("proposed" if copied else "override", self.fields["style"])
        for field, kinds in (("id", [columns.ID]), ("name", [columns.NAME])):
            found = [n for n, kind in self.identity.items() if kind in kinds]
            if found:
                self.fields[field] = found[0]
        # Some programs end every row but the headings with a delimiter.
        shortest = min((len(row.cells) for row in self.rows), default=0)
        self._width = max(len(keys), shortest if len(self.rows) > 1 else 0)

    def cell(self, row: Row, field: str) -> str:
        return row.get(self.fields.get(field))

    def is_shifted(self, row: Row) -> bool:
        """Whether a comma without quotes, as in 17,5, may have pushed cells along."""
        if self.table.delimiter != ",":
            return False
        beyond = [row.get(n) for n in range(len(self.table.grid[self.table.top]), len(row.cells))]
        too_long = len(row.cells) > self._width or any(cell.isdigit() for cell in beyond)
        # If the comment is where it should be, the comma is in the comment.
        return too_long and not re.search(r"[^\W\d]", self.cell(row, "comment"))

    def matched(self, register: Register) -> Iterator[tuple[Row, Identity, Match]]:
        own = self.fields.get("id", columns.own_id_column(self.identity, register.kind))
        zeros = columns.keeps_zeros(self.rows, self.identity)
        students = []
        for row in self.rows:
            who = columns.identify_row(row, self.identity, own, register.kind)
            keys = self.cell(row, "submission").split()
            known = tuple(key for key in keys if _KEY.fullmatch(key))
            students.append(replace(who, submissions=known, zeros_kept=zeros))
        return zip(self.rows, students, register.find_all(students))


def read_score_tables(path: Path, game: str, *, marks_needed: bool = True) -> list[ScoreTable]:
    """Return the score sheet in PATH, or one for each tab that has one, or raise StaffError."""
    rubric = RUBRICS[game]
    known = re.compile("|".join(_patterns(rubric).values()))
    tables = read_tables(path, lambda key: known.fullmatch(key) or columns.meaning(key))
    sheets = [
        sheet
        for sheet in (ScoreTable(table, rubric) for table in tables)
        if sheet.identity and (not marks_needed or {"oral", "override"} & set(sheet.fields))
    ]
    if not sheets and (marks_needed or path.read_bytes().strip()):
        marks = f"{'oral or ' if rubric.oral_points else ''}{rubric.style_name}_override"
        found = f" Its headings are: {', '.join(tables[0].header)}." if tables else ""
        raise StaffError(
            f"{path} is not a score sheet, which has a row of headings with id or name, "
            f"and with {marks}.{found}"
        )
    return sheets
