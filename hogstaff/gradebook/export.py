"""Filling one column of the instructor's own Canvas, Moodle or Gradescope export."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from hogkit.terminal import count
from hogstaff import StaffError
from hogstaff.formats import columns
from hogstaff.formats.sheets import Row, cell_text
from hogstaff.grade.store import GradedClass
from hogstaff.gradebook import export_columns
from hogstaff.gradebook.adding import is_test_student
from hogstaff.gradebook.export_layout import Layout
from hogstaff.gradebook.marks import number
from hogstaff.gradebook.rubric import Rubric
from hogstaff.gradebook.totals import Total
from hogstaff.notices import BAD_MARK, CONFLICT, NO_WORK, REVIEW, UNMATCHED, Notice
from hogstaff.people import Identity, Match, Register, agree, people_in

_EMPTY = ("", "-")  # Moodle writes a dash for no mark.
_KEPT_PLACES = Decimal("0.00001")  # As many as Moodle stores.
_SHOWN_PLACES = Decimal("0.01")  # As many as an export has.


class Export:
    """An export, and the marks that are to go into it."""

    def __init__(
        self,
        path: Path,
        column: str,
        graded: GradedClass,
        named: Mapping[str, str],
        out_of: Decimal | None = None,
    ) -> None:
        self.kind = graded.kind
        self.table = export_columns.find_table(path, [column, *named.values()])
        self.rows = self.table.rows
        self.column = export_columns.find_column(self.table, column, "--column")
        self.heading = self.table.header[self.column]
        self.identity = export_columns.student_columns(self.table, self.kind, named)
        self.layout = Layout(self.table, self.column, self.identity)
        self.marks: dict[int, Decimal] = {}  # By row number.
        self.notices: list[Notice] = []
        self._ours = Rubric.of(graded.assignment).total
        self._theirs = self._maximum(out_of)
        self._refuse_if_anonymous(graded)

    def _maximum(self, given: Decimal | None) -> Decimal | None:
        stated = self.layout.maximum()
        if given and stated and given != stated:
            text = (
                f'"{self.heading}" seems to be out of {cell_text(stated)}, but the marks are out '
                f"of {cell_text(given)}, as --out-of says."
            )
            self.notices.append(Notice(REVIEW, self.table.where(), text))
        return given or stated

    def _refuse_if_anonymous(self, graded: GradedClass) -> None:
        parts = (part for entry in graded.submissions for part in entry.parts)
        if self.kind != "canvas" or not any(part.name.startswith("anon_") for part in parts):
            return
        named = any(person.identity.real_name for person in people_in(graded.submissions))
        if not named or any(row.get(self.column) == "N/A" for row in self.rows):
            raise StaffError(
                "This assignment is graded anonymously, and Canvas takes no upload for it until "
                "its grades are posted. Either run this without --export and enter the totals in "
                "SpeedGrader, or post the grades, download and export again, and grade that."
            )

    def advice(self, only_column: bool) -> Iterator[str]:
        """Say what was done to the marks, and what the upload could undo."""
        ours = cell_text(self._ours)
        if self._theirs is None:
            yield (
                f"The export doesn't say what that column is out of, so the marks are out of "
                f"{ours}. If it has another maximum, add --out-of N."
            )
        elif self._theirs != self._ours:
            theirs = cell_text(self._theirs)
            yield f"That column is out of {theirs}, so totals out of {ours} were scaled to fit."
        if not only_column and (others := self.layout.other_assignments()):
            yield (
                f"It also has {count(len(others), 'other assignment')}. Uploading it would undo "
                "any change to their marks since the export. Add --only-column to leave them out."
            )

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
            if who and row != self.layout.points_row and not is_test_student(who)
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
            nameless = total.entry and not total.entry.students
            why = "Its owner is unknown." if nameless else "If that is a group, give a --roster."
            text = f"{total.who} was matched to no row. {why}"
            self.notices.append(Notice(UNMATCHED, self.table.where(), text))
        elif len(rows) > 1:
            numbers = " and ".join(str(row.number) for row in rows)
            text = f"{total.who} matches rows {numbers}, so none of them was filled."
            self.notices.append(Notice(CONFLICT, self.table.where(rows[0]), text))
        else:
            self._put(total, rows[0], replace_marks)

    def _put(self, total: Total, row: Row, replace_marks: bool) -> None:
        who, old, where = total.who, row.get(self.column), self.table.where(row)
        if total.points is None:
            if old not in _EMPTY:
                text = f'{who} has no total, so the "{old}" that is there was kept.'
                self.notices.append(Notice(REVIEW, where, text))
            return
        scaled = total.points * (self._theirs or self._ours) / self._ours
        new = scaled.quantize(_KEPT_PLACES, ROUND_HALF_UP)
        shown = cell_text(new)
        if number(old) in (new, new.quantize(_SHOWN_PLACES, ROUND_HALF_UP)):
            return
        if self.layout.is_locked(row):
            text = (
                f"Moodle says that the grade of {who} can't be changed, and would skip {shown}. It "
                "is locked or overridden in the gradebook: undo that, and download this again."
            )
            self.notices.append(Notice(BAD_MARK, where, text))
        elif old in _EMPTY:
            self.marks[row.number] = new
        elif number(old) is None:  # Such as EX, for excused.
            text = f'{who} has "{old}", which was kept. The mark is {shown}.'
            self.notices.append(Notice(REVIEW, where, text))
        elif replace_marks:
            self.marks[row.number] = new
            text = f"{who} had {old}, which was replaced with {shown}."
            self.notices.append(Notice(REVIEW, where, text))
        else:
            text = f"{who} already has {old}. To make it {shown}, add --replace."
            self.notices.append(Notice(CONFLICT, where, text))

    def content(self, only_column: bool = False) -> bytes:
        only = self.layout.needed_columns() if only_column else None
        return self.table.with_numbers(self.column, self.marks, self._decimal_point(), only)

    def _decimal_point(self) -> str:
        """Follow the export's other marks, or else the custom that goes with its delimiter."""
        cells = (row.get(n) for row in self.rows for n in range(len(row.cells)))
        points = [found[1] for cell in cells if (found := re.fullmatch(r"\d+([.,])\d\d?", cell))]
        return max(",." if self.table.delimiter == ";" else ".,", key=points.count)
