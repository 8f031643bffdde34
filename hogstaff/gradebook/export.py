"""Filling one column of the instructor's own Canvas or Moodle export."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from hogstaff import StaffError
from hogstaff.gradebook import columns, export_columns
from hogstaff.gradebook.marks import number
from hogstaff.gradebook.matching import Identity, Match, Register
from hogstaff.gradebook.names import agree, name_key
from hogstaff.gradebook.notices import CONFLICT, NO_WORK, REVIEW, UNMATCHED, Notice
from hogstaff.gradebook.rubric import OUT_OF
from hogstaff.gradebook.totals import Total
from hogstaff.sheets import Row, cell_text, heading_key

_EMPTY = ("", "-")  # Moodle writes a dash for no mark.
_NOT_STUDENTS = ("pointspossible", "teststudent")


class Export:
    """An export, and the marks that are to go into it."""

    def __init__(self, path: Path, column: str, kind: str, named: Mapping[str, str]) -> None:
        self.kind = kind
        self.table = export_columns.find_table(path, [column, *named.values()])
        self.rows = self.table.rows
        self.column = export_columns.find_column(self.table, column, "--column")
        self.heading = self.table.header[self.column]
        self.identity = export_columns.student_columns(self.table, kind, named)
        if self.column in self.identity or self.column in self.table.columns(("section", "group")):
            raise StaffError(f'"{self.heading}" says who each student is. Name the marks\' column.')
        self.marks: dict[int, Decimal] = {}  # By row number.
        self.notices: list[Notice] = []
        self._check_scale()

    def _check_scale(self) -> None:
        limits = [
            (row, row.get(self.column))
            for row in self.rows[:3]
            if any(heading_key(cell) == "pointspossible" for cell in row.cells)
        ]
        limits += [(r, r.get(n)) for n in self.table.columns(("maximumgrade",)) for r in self.rows]
        scaled = re.search(r"\((percentage|letter)\)$", self.heading, re.IGNORECASE)
        if scaled or any(heading_key(limit) == "readonly" for _, limit in limits):
            raise StaffError(f'"{self.heading}" is not a column for points. Name another.')
        for row, limit in limits[:1]:
            if number(limit) not in (None, OUT_OF):
                text = f'"{self.heading}" is out of {limit}, but the totals are out of {OUT_OF}.'
                self.notices.append(Notice(CONFLICT, self.table.where(row), text))

    def fill(self, totals: Sequence[Total], replace_marks: bool) -> None:
        register = Register(self.kind, (total.who for total in totals))
        students = self._students()
        matches = register.find_all([who for _, who in students])
        claims: dict[int, list[Row]] = {}
        found = {match.found for match in matches}
        for (row, who), match in zip(students, matches):
            match = self._verified(row, who, match, register)
            if match.found is not None:
                claims.setdefault(match.found, []).append(row)
            if match.doubt:
                unclear = not match.stranger or not found.issuperset(match.suspects)
                kind = REVIEW if match.found is not None else UNMATCHED if unclear else NO_WORK
                self.notices.append(Notice(kind, self.table.where(row), f"{who} {match.doubt}."))
        for position, total in enumerate(totals):
            self._place(total, claims.get(position, []), replace_marks)

    def _students(self) -> list[tuple[Row, Identity]]:
        own = export_columns.own_id_column(self.identity, self.kind)
        zeros = columns.keeps_zeros(self.rows, self.identity)
        found = [(r, columns.identify_row(r, self.identity, own, self.kind)) for r in self.rows]
        return [
            (row, replace(who, zeros_kept=zeros))
            for row, who in found
            if who and name_key(who.name) not in _NOT_STUDENTS
        ]

    def _verified(self, row: Row, who: Identity, match: Match, register: Register) -> Match:
        """A Moodle team's number can equal a participant's, so look for the name in any column."""
        if self.kind != "moodle" or who.name or match.found is None:
            return match
        student = register.students[match.found]
        cells = [row.get(n) for n in range(len(row.cells))]
        wordy = any(" " in cell for n, cell in enumerate(cells) if n not in self.identity)
        named = any(agree(cell, student.name) for cell in cells if cell)
        if named or not wordy or not student.real_name or (who.email and student.email):
            return match
        doubt = f"has the id of {student}, but not that name"
        return Match(suspects=(match.found,), doubt=doubt)

    def _place(self, total: Total, rows: list[Row], replace_marks: bool) -> None:
        if not rows:
            text = f"{total.who} was matched to no row. If that is a group, give a --roster."
            self.notices.append(Notice(UNMATCHED, self.table.where(), text))
        elif len(rows) > 1:
            numbers = " and ".join(str(row.number) for row in rows)
            text = f"{total.who} matches rows {numbers}, so none of them was filled."
            self.notices.append(Notice(CONFLICT, self.table.where(rows[0]), text))
        else:
            self._put(total, rows[0], replace_marks)

    def _put(self, total: Total, row: Row, replace_marks: bool) -> None:
        old, new, where = row.get(self.column), total.points, self.table.where(row)
        if new is None:
            if old not in _EMPTY:
                text = f'{total.who} has no total, so the "{old}" that is there was kept.'
                self.notices.append(Notice(REVIEW, where, text))
        elif old in _EMPTY:
            self.marks[row.number] = new
        elif number(old) is None:  # Such as EX, for excused.
            text = f'{total.who} has "{old}", which was kept. The total is {cell_text(new)}.'
            self.notices.append(Notice(REVIEW, where, text))
        elif number(old) != new and replace_marks:
            self.marks[row.number] = new
            text = f"{total.who} had {old}, which was replaced with {cell_text(new)}."
            self.notices.append(Notice(REVIEW, where, text))
        elif number(old) != new:
            text = f"{total.who} already has {old}. To make it {cell_text(new)}, add --replace."
            self.notices.append(Notice(CONFLICT, where, text))

    def content(self) -> bytes:
        return self.table.with_numbers(self.column, self.marks, self._decimal_point())

    def _decimal_point(self) -> str:
        """Follow the export's other marks, or else the custom that goes with its delimiter."""
        cells = (row.get(n) for row in self.rows for n in range(len(row.cells)))
        points = [found[1] for cell in cells if (found := re.fullmatch(r"\d+([.,])\d\d?", cell))]
        return max(",." if self.table.delimiter == ";" else ".,", key=points.count)
