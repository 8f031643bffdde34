"""Finding the columns and the students in a score sheet, ours or one that a TA made."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from hogstaff import StaffError
from hogstaff.course.rubric import Rubric
from hogstaff.formats import columns
from hogstaff.formats.fields import (
    ADJUSTMENT,
    COMMENT,
    CORRECTNESS,
    DAYS_LATE,
    EXTENSION,
    NOTE,
    OURS,
    STYLE,
    plain_style_keys,
    sheet_fields,
)
from hogstaff.formats.people import Identity, Match, Register
from hogstaff.formats.sheets import Row, Table, heading_key, read_tables

EDITION = "hogstaff edition "  # With a number, it heads an empty column: see record/sheets.py.
_KEY = re.compile(r"[a-z0-9_-]+")
_NUMERIC = re.compile(r"(?i)[-+\u2212\u2013]? ?[\d.,/½¼¾]*[\d½¼¾] ?(%|pts?|points?|marks?|days?)?")
_SIGNS = {
    CORRECTNESS: "^correctness$",
    EXTENSION: r"\bext(ens\w*|ended)?\b",
    DAYS_LATE: r"\blate(ness)?\b",
    ADJUSTMENT: "bonus|penalt|deduct|extra.?credit",
}
# Headings of numbers that are plainly no marks, or are sums of those that count.
_NO_MARKS = re.compile(
    "(lab|project|team|oral)?(room|seat|desk|table|section|lab|group|team|pair|slot|day|week|year"
    "|date|time|minutes|mins|duration|order|row|n|no|num|number|phone)(no|id|number)?"
    "|(grand|final)?total.*|sum|winrate.*|correctnesssofar|undecided"
)


class ScoreTable:
    SHIFTED = "Put quotes around any cell that has a comma in it."

    def __init__(self, table: Table, rubric: Rubric) -> None:
        self.table = table
        self.rows = table.rows
        self.identity = columns.identity_columns(table)
        self.fields: dict[str, int] = {}  # Where each field that it has stands.
        self._known = sheet_fields(rubric)
        # How the headings start for any part that the course gives no points.
        self._unmarked: tuple[str, ...] = () if rubric.oral_points else ("oral",)
        self._unmarked += () if rubric.style_points else ("comp", "style", "proposed")
        self.edition, self.edition_column = 0, -1
        for column, heading in enumerate(table.header):
            if numbered := re.fullmatch(EDITION + "([0-9]{1,9})", heading):
                self.edition, self.edition_column = int(numbered[1]), column
        self._keys = [heading_key(heading) for heading in table.header]
        if self.edition_column == len(self._keys) - 1:
            self._keys.pop()  # So that a note before it is still last.
        for name, field in self._known.items():
            self._find(name, field.keys)
        # A plain "composition" is an override, except in a copy of grades.csv.
        plain = "proposed" if "correctness" in self._keys or STYLE in self.fields else STYLE
        if plain in self._known and plain not in self.fields:
            self._find(plain, plain_style_keys(rubric))
        for name, meaning in (("id", columns.ID), ("name", columns.NAME)):
            if found := [n for n, kind in self.identity.items() if kind == meaning]:
                self.fields[name] = found[0]
        self.typed = [name for name in self.fields if name not in OURS]
        self.marks = [name for name in self.typed if self._known[name].read]
        self.inputs = [name for name in self.typed if name in (*self.marks, NOTE)]  # For students.
        # Some programs end every row but the headings with a delimiter.
        shortest = min((len(row.cells) for row in self.rows), default=0)
        self._width = max(len(table.header), shortest if len(self.rows) > 1 else 0)

    def _find(self, name: str, keys: str) -> None:
        found = [n for n, key in enumerate(self._keys) if key and re.fullmatch(keys, key)]
        column = self.table.only(found[-1:] if name == COMMENT else found, f"the {name} column")
        if column is not None:
            self.fields[name] = column

    def cell(self, row: Row, field: str) -> str:
        return row.get(self.fields.get(field))

    def has_input(self, row: Row) -> bool:
        return any(self.cell(row, name) for name in self.inputs)

    def text(self, row: Row, field: str) -> str:
        """Return what was typed. A note keeps its line breaks, and is whole if it had a comma."""
        if field not in (NOTE, COMMENT) or not self.cell(row, field):
            return self.cell(row, field)
        column = self.fields[field]
        cells = row.cells[column:] if column == len(self._keys) - 1 else [row.cells[column]]
        text = f"{self.table.delimiter} ".join(cell for cell in cells if cell)
        return "\n".join(text.strip().splitlines())

    def is_shifted(self, row: Row) -> bool:
        """Whether a comma without quotes, as in 17,5, may have pushed cells along."""
        if self.table.delimiter != ",":
            return False
        beyond = [row.get(n) for n in range(len(self._keys), len(row.cells))]
        too_long = len(row.cells) > self._width or any(cell.isdigit() for cell in beyond)
        last = max([*self.identity, *(self.fields[name] for name in self.marks)])
        texts = [name for name in (COMMENT, NOTE) if self.fields.get(name, -1) > last]
        if NOTE in texts and len(self._keys) > last + 2:
            return too_long  # Nothing tells where the note ends, and a private comment starts.
        # If the words after the last mark are where they should be, the comma is among them.
        return too_long and not any(re.search(r"[^\W\d]", self.cell(row, name)) for name in texts)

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

    def unread_columns(self) -> Iterator[UnreadColumn]:
        """Yield each column that is not read, though it has what could be marks."""
        if "outof" in self._keys and "dayscharged" in self._keys:  # A copy of totals.csv.
            return
        names = {
            heading_key(f.heading): name
            for name, f in self._known.items()
            if f.read or name == NOTE
        }
        rows = [row for row in self.rows if not self.is_shifted(row)]
        header, used = self.table.header, {*self.fields.values(), *self.identity}
        width = max((len(row.cells) for row in rows), default=0)
        for column in (column for column in range(width) if column not in used):
            heading = header[column] if column < len(header) else ""
            key = heading_key(heading)
            near = [names[key] for key in difflib.get_close_matches(key, names, 1, 0.75)]
            near += [name for name, sign in _SIGNS.items() if re.search(sign, heading.lower())]
            field = next((name for name in near if name in self._known), "")
            if heading.startswith("#") or (not field and _NO_MARKS.fullmatch(key)):
                continue
            is_idle = field == NOTE or (not field and key.startswith(self._unmarked))
            if cells := {r.number: r.get(column) for r in rows if _is_mark(r.get(column), field)}:
                yield UnreadColumn(heading or f"column {column + 1}", field, cells, is_idle)


class UnreadColumn(NamedTuple):
    heading: str
    field: str  # The one that its heading suggests, if any.
    cells: dict[int, str]  # By row number.
    is_idle: bool  # It could change no total.


def _is_mark(cell: str, field: str) -> bool:
    if field:
        return heading_key(cell) not in ("", "no", "n", "none", "na", "false")
    return bool(_NUMERIC.fullmatch(cell)) and not re.search(r"(?<![.,\d])\d{4}", cell)


def read_score_tables(
    path: Path, data: bytes, rubric: Rubric, *, inputs_needed: bool
) -> list[ScoreTable]:
    """Return each table of students in PATH, or raise StaffError if it is no score sheet."""
    fields = sheet_fields(rubric).values()
    known = re.compile("|".join([*(field.keys for field in fields), plain_style_keys(rubric)]))
    tables = read_tables(path, lambda key: known.fullmatch(key) or columns.meaning(key), data)
    sheets = [sheet for sheet in (ScoreTable(table, rubric) for table in tables) if sheet.identity]
    is_blank = not sheets and not data.strip()
    if not (any(sheet.inputs for sheet in sheets) if inputs_needed else sheets or is_blank):
        marks = ", ".join(field.heading for field in fields if field.read)
        found = f" Its headings are: {', '.join(tables[0].header)}." if tables else ""
        raise StaffError(
            f"{path} is not a score sheet, which has a row of headings with id or name, "
            f"and with one of {marks}.{found}"
        )
    return sheets
