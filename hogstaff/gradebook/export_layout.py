"""What an export says about its marks' column: its maximum, and what the system won't take."""

from __future__ import annotations

import re
from collections.abc import Mapping
from decimal import Decimal

from hogstaff import StaffError
from hogstaff.formats import columns
from hogstaff.formats.sheets import Row, Table, heading_key
from hogstaff.gradebook.marks import number

_MAXIMUM = ("maximumgrade", "maxgrade", "maxpoints", "maximumpoints", "pointspossible", "outof")
_CANVAS_DETAILS = ("section", "sections", "integrationid", "rootaccount")
_CANVAS_ASSIGNMENT = re.compile(r".* \([0-9]+\)")
# Moodle's word for it under "Grade can be changed".
_NO = re.compile("no|nein|non|não|ne[eijm]?|nie|nu|ei|ez|hay.r|нет|ні|όχι|لا|לא|否|いいえ|아니.")


class Layout:
    """Moodle translates a worksheet's headings, but not their order: the grade, its maximum or
    scale, perhaps a workflow state, and whether the grade can be changed.
    """

    def __init__(self, table: Table, column: int, identity: Mapping[int, str]) -> None:
        self.table, self.column, self.identity = table, column, identity
        self.heading, self._rows = table.header[column], table.rows
        self._is_worksheet = columns.PARTICIPANT in identity.values()
        self.points_row = next(filter(self._is_points_row, self._rows[:3]), None)
        self._lock_columns = table.columns(("gradecanbechanged",))
        if self._is_worksheet and not self._lock_columns:
            self._lock_columns = [column + 2, column + 3]
        self._insist_on_points()

    def _is_points_row(self, row: Row) -> bool:
        """Canvas indents its label, in any language."""
        indented = row.cells[0].startswith("    ") and not any(map(row.get, {*self.identity} - {0}))
        return indented or any(heading_key(cell) == "pointspossible" for cell in row.cells)

    def _insist_on_points(self) -> None:
        if self.column in {*self.identity, *self.table.columns(("section", "group"))}:
            raise StaffError(f'"{self.heading}" says who each student is. Name the marks\' column.')
        limit = self.points_row.get(self.column) if self.points_row else ""
        if heading_key(limit) == "readonly" or re.search(
            r"(?i)\((percentage|letter)\)$", self.heading
        ):
            raise StaffError(f'"{self.heading}" is not a column for points. Name another.')
        beside = ["".join(row.cells[self.column + 1 : self.column + 2]) for row in self._rows]
        lists_words = bool(beside) and all("\n" in cell.strip() for cell in beside)
        if self._is_worksheet and (lists_words or self.table.columns(("scale",))):
            raise StaffError(
                f'{self.table.where()}: "{self.heading}" is graded on a scale of words, so Moodle '
                "would skip every number. Set the assignment's grade type to Point, and download "
                "the worksheet again."
            )

    def maximum(self) -> Decimal | None:
        """Return what the column is out of, if the export says so, and the same for everyone."""
        if self.points_row:
            cells = [self.points_row.get(self.column)]
        else:
            own = self.table.columns([heading_key(self.heading) + key for key in _MAXIMUM])
            beside = [self.column + 1] if self._is_worksheet else []
            found = own or self.table.columns(_MAXIMUM) or beside
            cells = [row.get(found[0]) for row in self._rows] if len(found) == 1 else []
        first, *others = {number(cell) for cell in cells if cell} or {None}
        return first if first and first > 0 and not others else None

    def is_locked(self, row: Row) -> bool:
        return any(_NO.fullmatch(row.get(column).casefold()) for column in self._lock_columns)

    def other_assignments(self) -> list[str]:
        """Return the columns that Canvas would import as well."""
        others = (heading for n, heading in enumerate(self.table.header) if n != self.column)
        return [heading for heading in others if _CANVAS_ASSIGNMENT.fullmatch(heading)]

    def needed_columns(self) -> set[int]:
        """Return the columns that an upload of this assignment alone must have."""
        if self._is_worksheet:
            return set(range(len(self.table.header)))
        who = {*self.identity, *columns.identity_columns(self.table)}
        return {self.column, *who, *self.table.columns(_CANVAS_DETAILS)}
