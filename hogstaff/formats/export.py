"""A course system's export: its students, its column of marks, and what it won't take."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from hogstaff import StaffError
from hogstaff.formats import columns
from hogstaff.formats.fields import number
from hogstaff.formats.people import Identity, is_test_student
from hogstaff.formats.sheets import Row, Table, heading_key, read_tables, tidy

# Blackboard's "[Total Pts: 100 Score] |55501": the maximum, and how marks are shown.
_BLACKBOARD = r" ?\[[^\[\]]*: ([0-9][0-9.,]*) ?([^\[\]]*)\](?: ?\|[0-9]+)?$"
# What the course systems put around an assignment's title.
_AROUND_TITLE = re.compile(rf"(?i)^(assignment|external tool): | \((\d+|real)\)$|{_BLACKBOARD}")
_NOT_POINTS = re.compile(
    r"(?i)\((percentage|letter)\)$|\btotal \(real\)$"
    r"|: up to .*\]|\d (percentage|letter|text|complete.*)\]"
)
_UNMARKED = re.compile("(?i)|-|needs (grading|marking)|in progress")
_FEEDBACK = re.compile("feedback|retroalimentaci")
# The columns that are no longer looked at, once one is named by a flag.
_REPLACED = {
    columns.ID: columns.IDS,
    columns.NAME: (columns.NAME, columns.FIRST, columns.LAST, columns.ANY),
    columns.EMAIL: (columns.EMAIL,),
}
_MAXIMUM = ("maximumgrade", "maxgrade", "maxpoints", "maximumpoints", "pointspossible", "outof")
_DETAILS = ("section", "sections", "integrationid", "rootaccount", "lastaccess", "availability")
# Moodle's word for it under "Grade can be changed".
_NO = re.compile("no|nein|non|não|ne[eijm]?|nie|nu|ei|ez|hay.r|нет|ні|όχι|لا|לא|否|いいえ|아니.")


class Export:
    """NAMED gives the headings of the columns that say who each row is, by their meaning.

    Moodle translates a worksheet's headings, but not their order: the grade, its maximum or
    scale, perhaps a workflow state, and whether the grade can be changed.
    """

    def __init__(
        self, path: Path, data: bytes, heading: str, kind: str, named: Mapping[str, str]
    ) -> None:
        self.kind, self.table = kind, _find_table(path, data, [heading, *named.values()])
        self.column = _find_column(self.table, heading, "--column")
        self.heading, self.rows = self.table.header[self.column], self.table.rows
        self.identity = _student_columns(self.table, kind, named)
        self.is_worksheet = columns.PARTICIPANT in self.identity.values()
        self.points_row = next(filter(self._is_points_row, self.rows[:3]), None)
        self._lock_columns = self.table.columns(("gradecanbechanged",))
        if self.is_worksheet and not self._lock_columns:
            self._lock_columns = [self.column + 2, self.column + 3]
        self._insist_on_points()
        after = range(self.column + 1, len(self.table.header)) if self.is_worksheet else ()
        comments = [n for n in after if _FEEDBACK.search(self.table.header[n].casefold())]
        self.feedback_column = next(iter(comments), None)

    def _is_points_row(self, row: Row) -> bool:
        """In any language, it is Canvas's one row that has a label and no id."""
        is_canvas = columns.CANVAS_ID in self.identity.values() and 0 in self.identity
        ids = any(map(row.get, {*self.identity} - {0}))
        return bool(is_canvas and row.get(0) and not ids and len(self.identity) > 1) or any(
            heading_key(cell) == "pointspossible" for cell in row.cells
        )

    def _insist_on_points(self) -> None:
        if self.column in {*self.identity, *self.table.columns(("section", "group"))}:
            raise StaffError(f'"{self.heading}" says who each student is. Name the marks\' column.')
        limit = self.points_row.get(self.column) if self.points_row else ""
        if heading_key(limit) == "readonly" or _NOT_POINTS.search(self.heading):
            raise StaffError(f'"{self.heading}" is not a column for points. Name another.')
        beside = ["".join(row.cells[self.column + 1 : self.column + 2]) for row in self.rows]
        lists_words = bool(beside) and all("\n" in cell.strip() for cell in beside)
        if self.is_worksheet and (lists_words or self.table.columns(("scale",))):
            raise StaffError(
                f'{self.table.where()}: "{self.heading}" is graded on a scale of words, so Moodle '
                "would skip every number. Set the assignment's grade type to Point, and download "
                "the worksheet again."
            )

    def maximum(self) -> Decimal | None:
        """Return what the column is out of, if the export says so, and the same for everyone."""
        if self.points_row:
            cells = [self.points_row.get(self.column)]
        elif stated := re.search(_BLACKBOARD, self.heading):
            cells = [stated[1]]
        else:
            own = self.table.columns([heading_key(self.heading) + key for key in _MAXIMUM])
            beside = [self.column + 1] if self.is_worksheet else []
            found = own or self.table.columns(_MAXIMUM) or beside
            cells = [row.get(found[0]) for row in self.rows] if len(found) == 1 else []
        first, *others = {amount(cell) for cell in cells if cell} or {None}
        return first if first and first > 0 and not others else None

    def is_locked(self, row: Row) -> bool:
        return any(_NO.fullmatch(row.get(column).casefold()) for column in self._lock_columns)

    def is_unmarked(self, row: Row) -> bool:
        return bool(_UNMARKED.fullmatch(row.get(self.column)))

    @property
    def has_ceiling(self) -> bool:
        """Moodle takes no mark above the maximum, in a worksheet or in its gradebook."""
        return self.is_worksheet or self.kind == "moodle" or self.heading.lower().endswith("(real)")

    def _needed_columns(self) -> set[int]:
        """Any other assignment's column would undo the changes to it since the export."""
        if self.is_worksheet:
            return set(range(len(self.table.header)))
        who = {*self.identity, *columns.identity_columns(self.table)}
        return {self.column, *who, *self.table.columns(_DETAILS)}

    def students(self) -> list[tuple[Row, Identity]]:
        own = _own_id_column(self.identity, self.kind)
        zeros = columns.keeps_zeros(self.rows, self.identity)
        found = [(r, columns.identify_row(r, self.identity, own, self.kind)) for r in self.rows]
        return [
            (row, replace(who, zeros_kept=zeros))
            for row, who in found
            if who and row != self.points_row and not is_test_student(who)
        ]

    def filled(self, values: Mapping[tuple[int, int], Decimal | str]) -> bytes:
        """Return the upload, with VALUES by row number and column."""
        only = self._needed_columns()
        return self.table.rewritten(values, only, self._decimal_point(), self.feedback_column)

    def _decimal_point(self) -> str:
        """Follow the export's other marks, or else the custom that goes with its delimiter."""
        cells = (row.get(n) for row in self.rows for n in range(len(row.cells)))
        points = [found[1] for cell in cells if (found := re.fullmatch(r"\d+([.,])\d\d?", cell))]
        return max(",." if self.table.delimiter == ";" else ".,", key=points.count)


def amount(text: str) -> Decimal | None:
    """Return a number as a course system writes it. 1,000.00 is one, but 1,000 could be two."""
    if grouped := re.fullmatch(r"([0-9]{1,3}(?:[,.' ][0-9]{3})+)([.,][0-9]{1,2})", text):
        return number(re.sub(r"\D", "", grouped[1]) + grouped[2])
    return None if re.fullmatch(r"[1-9][,.]000", text) else number(text)


def _find_table(path: Path, data: bytes, names: list[str]) -> Table:
    """Return the table in PATH that has the columns with these NAMES."""
    keys = {heading_key(name) for name in names}

    def known(key: str) -> bool:
        return key in keys or bool(columns.meaning(key))

    tables = read_tables(path, known, data)
    tables = tables or read_tables(path, lambda key: any(k in key for k in keys), data)
    if not tables:
        raise StaffError(f'{path} has no row of headings with "{names[0]}", ID, name or email.')
    having = [table for table in tables if _named(table, names[0])] or tables[:1]
    if len(having) > 1:
        tabs = " and ".join(table.tab for table in having)
        raise StaffError(f'{path} has "{names[0]}" on each of the tabs {tabs}. Keep only one.')
    return having[0]


def _named(table: Table, name: str) -> list[int]:
    name = tidy(name)
    tests: list[Callable[[str], bool]] = [
        lambda heading: heading == name,
        lambda heading: heading.casefold() == name.casefold(),
        lambda heading: _AROUND_TITLE.sub("", heading).casefold() == name.casefold(),
    ]
    for test in tests if name else ():
        if found := [n for n, heading in enumerate(table.header) if test(heading)]:
            return found
    return []


def _find_column(table: Table, name: str, flag: str) -> int:
    found = _named(table, name)
    if len(found) == 1:
        return found[0]
    if found:
        headings = " or ".join(f'"{table.header[n]}"' for n in found)
        raise StaffError(f"{table.where()}: {flag} could be {headings}. Give one heading in full.")
    headings = ", ".join(f'"{heading}"' for heading in table.header if heading)
    raise StaffError(f'{table.where()} has no column "{name}" for {flag}. It has {headings}.')


def _student_columns(table: Table, kind: str, named: Mapping[str, str]) -> dict[int, str]:
    """Return the columns that say who each row is. NAMED gives headings by their meaning."""
    found = columns.identity_columns(table)
    if kind == "moodle" and columns.holds_participants(table, 0, kind):
        found.setdefault(0, columns.ID)  # A worksheet starts with them, whatever it calls them.
    usual = dict(found)
    for field, name in named.items():
        column = _find_column(table, name, f"--{field}-column")
        found = {n: meaning for n, meaning in found.items() if meaning not in _REPLACED[field]}
        keeps_meaning = field == columns.ID and usual.get(column) in _REPLACED[field]
        found[column] = usual[column] if keeps_meaning else field
    for column, field in found.items():
        if field == columns.ID and columns.holds_participants(table, column, kind):
            found[column] = columns.PARTICIPANT
        elif field == columns.ID and kind == "moodle":
            found[column] = columns.NUMBER  # A bare 12 is a user's id, never "Participant 12".
    if not found:
        raise StaffError(
            f"{table.where()} has no column that says who each student is. "
            "Name one with --id-column, --email-column or --name-column."
        )
    return found


def _own_id_column(found: Mapping[int, str], kind: str) -> int | None:
    """Return the column with the download's ids. In an export its heading leaves no doubt."""
    wanted = {
        "canvas": (columns.CANVAS_ID, columns.ID),
        "gradescope": (columns.NUMBER, columns.ID),
        "moodle": (columns.PARTICIPANT,),
        "blackboard": (columns.LOGIN,),
    }.get(kind, ())
    return columns.own_id_column({n: field for n, field in found.items() if field in wanted}, kind)
