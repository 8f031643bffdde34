"""Gathering what the TAs typed, from every copy of the score sheet."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from hogstaff.formats.sheets import Row, cell_text, heading_key
from hogstaff.gradebook.fields import NOTE, ORAL, STYLE, sheet_fields
from hogstaff.gradebook.marks import NotAMark
from hogstaff.gradebook.rubric import Rubric
from hogstaff.gradebook.score_columns import ScoreTable, read_score_tables
from hogstaff.notices import BAD_MARK, CONFLICT, NO_WORK, REVIEW, UNMATCHED, Notice
from hogstaff.people import Match, Register

_SUMMARIES = ("total", "totals", "sum", "average", "mean", "median")  # Rows under the students.


@dataclass
class TypedMark:
    """One of a student's marks, in all the rows that have it."""

    places: dict[Decimal | str, str] = field(default_factory=dict)  # Where each value first stands.
    in_doubt: bool = False

    @property
    def value(self) -> Decimal | None:
        first = next(iter(self.places), None)
        return first if isinstance(first, Decimal) and not self.in_doubt else None

    @property
    def where(self) -> str:
        return next(iter(self.places.values()), "")


@dataclass
class Typed:
    """All that the sheets hold for one student."""

    marks: dict[str, TypedMark] = field(default_factory=lambda: defaultdict(TypedMark))  # By field.
    notes: list[str] = field(default_factory=list)
    proposals: dict[str, str] = field(default_factory=dict)  # In rows with no override, by place.
    where: str = ""  # Their first row.
    under_another_name: bool = False


class Collector:
    """Reads score sheets into `typed`, which follows the order of the register."""

    def __init__(self, rubric: Rubric, register: Register) -> None:
        self.rubric, self.register = rubric, register
        self.fields = sheet_fields(rubric)
        self.typed = [Typed() for _ in register.students]
        self.notices: list[Notice] = []

    def read(self, path: Path) -> None:
        for sheet in read_score_tables(path, self.rubric, inputs_needed=True):
            if unread := ", ".join(sheet.unread_columns()):
                marks = ", ".join(field.heading for field in self.fields.values() if field.read)
                text = f"Nothing was read from {unread}. The columns that count are {marks}."
                self.notices.append(Notice(REVIEW, sheet.table.where(), text))
            if sheet.inputs:
                self._read_rows(sheet)

    def _read_rows(self, sheet: ScoreTable) -> None:
        if sheet.fields.keys() >= {"ta", "proposed"} and STYLE not in sheet.fields:
            text = f'There is no "{self.fields[STYLE].label}" column, so no override was read.'
            self.notices.append(Notice(REVIEW, sheet.table.where(), text))
        seen: dict[int, int] = {}
        for row, who, match in sheet.matched(self.register):
            where = sheet.table.where(row)
            if match.found is None:
                self._unmatched(sheet, row, f"{who} {match.doubt}" if who else "", match)
                continue
            if match.doubt:
                self.typed[match.found].under_another_name = True
                self.notices.append(Notice(REVIEW, where, f"{who} {match.doubt}."))
            if seen.setdefault(match.found, row.number) != row.number:
                text = f"{who} is a duplicate of row {seen[match.found]}."
                self.notices.append(Notice(CONFLICT, where, text))
            self._take(sheet, row, match.found)

    def _unmatched(self, sheet: ScoreTable, row: Row, why: str, match: Match) -> None:
        where = sheet.table.where(row)
        if any(heading_key(cell) in _SUMMARIES for cell in row.cells[:2]) and not match.suspects:
            return
        if sheet.has_input(row):
            text = f"{why or 'This row has no id or name'}, so its marks were not used."
            if match.stranger and why:
                text += " Check the id, or give a --roster that has their partner."
            self.notices.append(Notice(UNMATCHED, where, text))
        elif why:
            self.notices.append(Notice(NO_WORK if match.stranger else UNMATCHED, where, f"{why}."))
        # A change that may be theirs must not leave the unchanged mark standing.
        for name in sheet.inputs:
            for suspect in (
                match.suspects if name not in (ORAL, NOTE) and sheet.cell(row, name) else ()
            ):
                self.typed[suspect].marks[name].in_doubt = True

    def _take(self, sheet: ScoreTable, row: Row, position: int) -> None:
        typed, who = self.typed[position], self.register.students[position]
        where, marks = sheet.table.where(row), [name for name in sheet.inputs if name != NOTE]
        typed.where = typed.where or where
        if sheet.is_shifted(row):
            text = f"The row of {who} has more cells than headings. {sheet.SHIFTED}"
            self.notices.append(Notice(BAD_MARK, where, text))
            for name in marks:
                typed.marks[name].in_doubt = True
            return
        read = [self._take_mark(position, name, sheet.cell(row, name), where) for name in marks]
        # Where a mark is not one, cells may have moved, and the note may be a private comment.
        if all(read) and (note := sheet.note(row)) and note not in typed.notes:
            typed.notes.append(note)
        if not sheet.cell(row, STYLE):
            typed.proposals[where] = sheet.cell(row, "proposed")

    def _take_mark(self, position: int, name: str, cell: str, where: str) -> bool:
        """Add CELL to a student's marks. Return whether it could be read."""
        column = self.fields[name]
        if not cell or not column.read:
            return True
        mark = self.typed[position].marks[name]
        whose = f"The {column.label} of {self.register.students[position]}"
        try:
            value = column.read(cell)
        except NotAMark as error:
            self.notices.append(Notice(BAD_MARK, where, f'{whose}, "{cell[:40]}", {error}.'))
            mark.in_doubt = True
            return False
        for other, place in mark.places.items():
            if other != value:
                text = f"{whose} is {cell}, but {cell_text(other)} in {place}."
                self.notices.append(Notice(CONFLICT, where, text))
                mark.in_doubt = True
        mark.places.setdefault(value, where)
        return True
