"""Filling one column of the instructor's own export, with only what its system will take."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from hogstaff import StaffError
from hogstaff.formats.export import Export, amount
from hogstaff.formats.people import Identity, Match, Register, agree
from hogstaff.formats.sheets import Row, cell_text
from hogstaff.notices import BAD_MARK, CONFLICT, NO_WORK, REVIEW, UNMATCHED, Notice
from hogstaff.record import Input, MarkedClass, Pair, Record, Total
from hogstaff.reports.final_page import MarkedWork
from hogstaff.reports.summary import own_summary

_KEPT_PLACES = Decimal("0.00001")  # As many as Moodle stores.
_SHOWN_PLACES = Decimal("0.01")  # As many as an export has.


class UploadOrder(NamedTuple):
    """The flags that asked for an upload, which the record keeps."""

    export: Input
    column: str
    named: dict[str, str]  # The headings of the id, email and name columns, if they were given.
    out_of: str = ""
    replace: bool = False
    out: str = ""  # Relative to the marks folder.

    def renewed(self, record: Record) -> UploadOrder:
        """--replace was for the marks that the export had then, and for no later ones."""
        file = self.export.renewed(record)
        is_same = self.export.digest in ("", file.digest)
        return self._replace(export=file, replace=self.replace and is_same)


def upload_orders(record: Record) -> list[UploadOrder]:
    """Return each that has been asked for, the latest last."""
    stored = record.get("uploads", [])  # Format 3 began with one more flag, after out_of.
    return [UploadOrder(Input(*one[0]), *one[1:4], *one[-2:]) for one in stored]


class Upload:
    """An export as it is now, and the marks that are to go into it. Raises StaffError."""

    def __init__(self, marked: MarkedClass, order: UploadOrder) -> None:
        self.marked, self.kind, self.order = marked, marked.kind, order.renewed(marked.record)
        file = self.order.export
        data = marked.record.read(file.digest)
        self.export = Export(file.path(marked.record), data, order.column, self.kind, order.named)
        self.suffix = ".csv" if self.export.table.delimiter else ".xlsx"
        self.name = order.out or f"upload{self.suffix}"
        self.marks: dict[int, Decimal] = {}  # By row number.
        self.comments: dict[int, str] = {}
        self.notices: list[Notice] = []
        self.no_row: dict[Identity, Notice] = {}  # Which matters unless another export has them.
        self._refuse_if_anonymous(marked)
        self.out_of = self._maximum(Decimal(order.out_of) if order.out_of else None)

    def _maximum(self, given: Decimal | None) -> Decimal:
        stated, column = self.export.maximum(), f'"{self.export.heading}"'
        if given and stated and given != stated:
            raise StaffError(
                f"{self.export.table.where()} says that {column} is out of {cell_text(stated)}, "
                f"not {cell_text(given)}. Give --export and --column again, without --out-of."
            )
        if not (most := stated or given):
            raise StaffError(
                f"{self.export.table.where()} doesn't say what {column} is out of. Add --out-of N "
                "to this command."
            )
        return most

    def _say(self, kind: str, row: Row | None, text: str) -> None:
        self.notices.append(Notice(kind, self.export.table.where(row), text))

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

    def fill(self, totals: Sequence[Total]) -> bytes:
        students = self.export.students()
        claims, exported = self._claims(totals, students), [who for _, who in students]
        placed: dict[Pair | None, list[tuple[Total, Row | None]]] = {}
        for position, total in enumerate(totals):
            row = self._place(total, claims.get(position, []))
            placed.setdefault(total.pair, []).append((total, row))
        for pair, members in placed.items():
            if pair and self.kind == "canvas":
                self._check_group(pair, members, exported)
        self._check_settings(totals)
        values: dict[tuple[int, int], Decimal | str] = {}
        values.update(((row, self.export.column), mark) for row, mark in self.marks.items())
        if column := self.export.feedback_column:
            values.update(((row, column), text) for row, text in self.comments.items())
        return self.export.filled(values)

    def _claims(
        self, totals: Sequence[Total], students: list[tuple[Row, Identity]]
    ) -> dict[int, list[Row]]:
        """Return the rows that are about each of TOTALS, by its position."""
        register = Register(self.kind, (total.who for total in totals), strict=True)
        matches = register.find_all([who for _, who in students])
        claims: dict[int, list[Row]] = {}
        found = {match.found for match in matches}
        absent = Register(self.kind, (person.who for person in self.marked.absent))
        for (row, who), match in zip(students, matches):
            match = self._verified(row, who, match, register)
            for n in match.suspects if self.kind == "canvas" else ():
                totals[n].under_another_name |= totals[n].who.id == who.id
            if match.found is not None:
                claims.setdefault(match.found, []).append(row)
            if match.doubt and absent.find(who).found is None:  # Those have been named already.
                unclear = not match.stranger or not found.issuperset(match.suspects)
                kind = REVIEW if match.found is not None else UNMATCHED if unclear else NO_WORK
                self._say(kind, row, f"{who} {match.doubt}.")
        return claims

    def _check_group(
        self, pair: Pair, members: list[tuple[Total, Row | None]], exported: list[Identity]
    ) -> None:
        """If Canvas lists a group under the group's name, any member's mark goes to them all."""
        last = max(pair.parts, key=lambda part: part.number)
        if any(one.number in last.senders for one in (*pair.people, *pair.removed)):
            return
        removed = Register(self.kind, (one.who for one in pair.removed))
        is_whole = not pair.removed or all(removed.find(who).found is None for who in exported)
        totals = {total.points for total, _ in members}
        if is_whole and len(totals) == 1 and (None in totals or all(row for _, row in members)):
            return
        for row in filter(None, (row for _, row in members)):
            self.marks.pop(row.number, None)
        text = f"Canvas would give one mark to all in the group of {pair.name}, "
        if None in totals:
            self._say(REVIEW, None, f"{text}so none goes in until each has a total.")
        else:
            text += (
                "which is not right for each. In the assignment's settings, turn on "
                '"Assign grades to each student individually". Then download and grade it again.'
            )
            self._say(CONFLICT, None, text)

    def _check_settings(self, totals: Sequence[Total]) -> None:
        if self.kind == "canvas" and any(total.late_penalty for total in totals):
            text = "Lateness is taken off already. If Canvas has a late policy too, turn it off."
            self._say(REVIEW, None, text)
        if self._wants_comments and self.export.feedback_column is None:
            text = 'For it to carry feedback, turn on "Feedback comments" and download it again.'
            self._say(REVIEW, None, text)

    @property
    def _wants_comments(self) -> bool:
        """Work that came through Moodle gets its feedback back in a zip."""
        return self.export.is_worksheet and self.kind != "moodle"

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

    def _place(self, total: Total, rows: list[Row]) -> Row | None:
        """Return the row that has TOTAL, if one now has."""
        if not rows and (total.pair or total.points is not None):
            text = (
                f"{total.who} was matched to no row. Give --roster their id or email as this has "
                "it or, if that is a group, its members."
            )
            self.no_row[total.who] = Notice(UNMATCHED, self.export.table.where(), text)
        elif len(rows) > 1:
            numbers = " and ".join(str(row.number) for row in rows)
            self._say(CONFLICT, rows[0], f"{total.who} matches rows {numbers}. Keep only one.")
        elif rows and total.points is None and not self.export.is_unmarked(rows[0]):
            old = rows[0].get(self.export.column)
            self._say(REVIEW, rows[0], f'{total.who} has no total, so the "{old}" was kept.')
        elif rows and total.points is not None:
            scaled = total.points * self.out_of / self.marked.rubric.total
            if self._put(total.who, scaled.quantize(_KEPT_PLACES, ROUND_HALF_UP), rows[0]):
                self._comment(total, rows[0])
                return rows[0]
        return None

    def _put(self, who: Identity, new: Decimal, row: Row) -> bool:
        """Return whether ROW now has that mark."""
        old, shown = row.get(self.export.column), cell_text(new)
        if amount(old) in (new, new.quantize(_SHOWN_PLACES, ROUND_HALF_UP)):
            return True
        if self.export.is_locked(row):
            text = (
                f"Moodle says that the grade of {who} can't be changed, and would skip {shown}. It "
                "is locked or overridden in the gradebook: undo that, and download this again."
            )
            self._say(BAD_MARK, row, text)
        elif self.export.has_ceiling and new > self.out_of:
            text = (
                f"{who} has {shown}, and Moodle would skip a mark over the maximum of "
                f"{cell_text(self.out_of)}. Lower their adjustment."
            )
            self._say(BAD_MARK, row, text)
        elif self.export.is_unmarked(row):
            self.marks[row.number] = new
        elif not re.search("[0-9]", old):  # Such as EX, for excused.
            self._say(REVIEW, row, f'{who} has "{old}", which was kept. The mark is {shown}.')
        elif self.order.replace:
            self.marks[row.number] = new
            self._say(REVIEW, row, f"{who} had {old}, which was replaced with {shown}.")
        else:
            self._say(CONFLICT, row, f"{who} already has {old}. To make it {shown}, add --replace.")
        return row.number in self.marks

    def _comment(self, total: Total, row: Row) -> None:
        """Put our feedback after whatever staff typed there, in place of any earlier of ours."""
        if self._wants_comments and (column := self.export.feedback_column):
            work = MarkedWork(self.marked, total.pair)
            typed = "".join(row.cells[column : column + 1])
            self.comments[row.number] = work.as_comment(own_summary(total, self.marked), typed)
