"""Filling one column of the instructor's own Canvas, Moodle or Gradescope export."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from hogkit.terminal import count
from hogstaff import StaffError
from hogstaff.formats.export import Export
from hogstaff.formats.fields import number
from hogstaff.formats.people import Identity, Match, Register, agree
from hogstaff.formats.sheets import Row, cell_text
from hogstaff.notices import BAD_MARK, CONFLICT, NO_WORK, REVIEW, UNMATCHED, Notice
from hogstaff.record import Input, MarkedClass, Record, Total

_EMPTY = ("", "-")  # Moodle writes a dash for no mark.
_KEPT_PLACES = Decimal("0.00001")  # As many as Moodle stores.
_SHOWN_PLACES = Decimal("0.01")  # As many as an export has.


class UploadOrder(NamedTuple):
    """The flags that asked for an upload, which the record keeps."""

    export: Input
    column: str
    named: dict[str, str]  # The headings of the id, email and name columns, if they were given.
    out_of: str = ""
    only_column: bool = False
    replace: bool = False
    out: str = ""  # Relative to the marks folder.


def upload_orders(record: Record) -> list[UploadOrder]:
    """Return each that has been asked for, the latest last."""
    return [UploadOrder(Input(*export), *rest) for export, *rest in record.get("uploads", [])]


class Upload:
    """An export as it is now, and the marks that are to go into it. Raises StaffError."""

    def __init__(self, marked: MarkedClass, order: UploadOrder) -> None:
        record, self.kind, file = marked.record, marked.kind, order.export.renewed(marked.record)
        self.order = order._replace(export=file)
        data = record.read(file.digest)
        self.export = Export(file.path(record), data, order.column, self.kind, order.named)
        self.suffix = ".csv" if self.export.table.delimiter else ".xlsx"
        self.name = order.out or f"upload{self.suffix}"
        self.marks: dict[int, Decimal] = {}  # By row number.
        self.notices: list[Notice] = []
        self._ours = marked.rubric.total
        self._theirs = self._maximum(Decimal(order.out_of) if order.out_of else None)
        self._refuse_if_anonymous(marked)

    def _maximum(self, given: Decimal | None) -> Decimal | None:
        stated = self.export.maximum()
        if given and stated and given != stated:
            text = (
                f'"{self.export.heading}" seems to be out of {cell_text(stated)}, but the marks '
                f"are out of {cell_text(given)}, as --out-of says."
            )
            self.notices.append(Notice(REVIEW, self.export.table.where(), text))
        return given or stated

    def _refuse_if_anonymous(self, marked: MarkedClass) -> None:
        parts = (part for pair in marked.pairs for part in pair.parts)
        if self.kind != "canvas" or not any(part.name.startswith("anon_") for part in parts):
            return
        named = any(person.who.real_name for person in marked.people if person.pairs)
        if not named or any(row.get(self.export.column) == "N/A" for row in self.export.rows):
            raise StaffError(
                "This assignment is graded anonymously, and Canvas takes no upload for it until "
                "its grades are posted. Either run this without --export and enter the totals in "
                "SpeedGrader, or post the grades, download and export again, and grade that."
            )

    def advice(self) -> Iterator[str]:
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
        if not self.order.only_column and (others := self.export.other_assignments()):
            yield (
                f"It also has {count(len(others), 'other assignment')}. Uploading it would undo "
                "any change to their marks since the export. Add --only-column to leave them out."
            )

    def fill(self, totals: Sequence[Total]) -> bytes:
        register = Register(self.kind, (total.who for total in totals))
        students = self.export.students()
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
                where = self.export.table.where(row)
                self.notices.append(Notice(kind, where, f"{who} {match.doubt}."))
        for position, total in enumerate(totals):
            self._place(total, claims.get(position, []))
        return self.export.filled(self.marks, self.order.only_column)

    def _verified(self, row: Row, who: Identity, match: Match, register: Register) -> Match:
        """A Moodle team's number can equal a participant's, so look for the name in any column."""
        if self.kind != "moodle" or who.name or match.found is None:
            return match
        student = register.students[match.found]
        cells = [row.get(n) for n in range(len(row.cells))]
        wordy = any(" " in cell for n, cell in enumerate(cells) if n not in self.export.identity)
        named = any(agree(cell, student.name) for cell in cells if cell)
        if named or not wordy or not student.real_name or (who.email and student.email):
            return match
        doubt = f"has the id of {student}, but not that name"
        return Match(suspects=(match.found,), doubt=doubt)

    def _place(self, total: Total, rows: list[Row]) -> None:
        if not rows and (total.pair or total.points is not None):
            nameless = total.pair and not total.pair.counted.students
            why = "Its owner is unknown." if nameless else "If that is a group, give a --roster."
            text = f"{total.who} was matched to no row. {why}"
            self.notices.append(Notice(UNMATCHED, self.export.table.where(), text))
        elif len(rows) > 1:
            numbers = " and ".join(str(row.number) for row in rows)
            text = f"{total.who} matches rows {numbers}, so none of them was filled."
            self.notices.append(Notice(CONFLICT, self.export.table.where(rows[0]), text))
        elif rows:
            self._put(total, rows[0])

    def _put(self, total: Total, row: Row) -> None:
        who, old, where = total.who, row.get(self.export.column), self.export.table.where(row)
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
        if self.export.is_locked(row):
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
        elif self.order.replace:
            self.marks[row.number] = new
            text = f"{who} had {old}, which was replaced with {shown}."
            self.notices.append(Notice(REVIEW, where, text))
        else:
            text = f"{who} already has {old}. To make it {shown}, add --replace."
            self.notices.append(Notice(CONFLICT, where, text))
