"""Reading the rows of a roster: a group column, a partner column, or a pair on each row."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from hogstaff import StaffError
from hogstaff.formats import columns
from hogstaff.formats.people import Identity, is_rounded_id, name_key
from hogstaff.formats.sheets import Row, Table, heading_key, read_tables

# The likeliest first: beside a pair or a team, a "group" is a whole lab.
_GROUP_HEADINGS = (
    "submission|folder",
    "(project)?pair(name|id|number|no)?",
    "(project)?(team|equipe|équipe|equipo)(name)?",
    "(project)?(groups?|gruppen?|groupes?|grupos?)(name)?",
    "(canvas)?(team|group)(id|number|no)",
)
_LISTS_GROUPS = ("groups", "gruppen", "groupes", "grupos")
_ROLE = re.compile("(?:lab|project|team|group)?(?:(partner|mate)|member|student|person)")
# What can follow a role, or stand alone: "s", "sname", "2", "bemail", "id2".
_SEATS = (
    re.compile("(?P<number>)(?P<field>.*?)s?"),
    re.compile("(?P<number>)s?(?P<field>.*)"),
    re.compile("(?P<number>[1-9abc])(?P<field>.*)"),
    re.compile("(?P<field>.*)(?P<number>[1-9abc])"),
)
_NOTHING = re.compile(
    "|0|na|no|none|null|nan|tb[ad]|solo|alone|single|individual|unassigned|ungrouped"
    "|(no|default)(group|team|partner)|notin(a|any)group"
)
_NOT_STUDENTS = ("pointspossible", "teststudent")  # Rows of a Canvas export.
_HELP = (
    "A roster needs a row of headings with id, name or email and, for partners, with either group "
    "(or team, or pair) or partner. Without partners, leave out any other column."
)


@dataclass(frozen=True)
class RosterRow:
    where: str
    group: str
    students: tuple[Identity, ...]  # The row's own student, then any partners.
    sure_of_ids: bool  # Its headings leave no doubt that `id` is the download's kind.
    tells_partners: bool  # It has a column for them, so that a blank there means nobody.


def _seat(key: str) -> tuple[str, str] | None:
    """Return whose column "partnerid" or "name2" is, and what it says about them."""
    if field := columns.meaning(key):
        return "", field
    role = _ROLE.match(key)
    partner = "partner" if role and role[1] else ""
    for pattern in _SEATS:
        if match := pattern.fullmatch(key[role.end() :] if role else key):
            field = columns.meaning(match["field"])
            if field or (role and not match["field"]):
                return partner + match["number"], field or columns.ANY
    return None


def _is_group(key: str) -> bool:
    return any(re.fullmatch(pattern, key) for pattern in _GROUP_HEADINGS)


def _group_column(table: Table) -> int | None:
    keys = [heading_key(heading) for heading in table.header]
    rows = table.rows
    for pattern in _GROUP_HEADINGS:
        found = [n for n, key in enumerate(keys) if re.fullmatch(pattern, key)]
        if used := [n for n in found if any(row.get(n) for row in rows)]:
            return used[0]
    return next((n for n, key in enumerate(keys) if _is_group(key)), None)


def _seats(table: Table) -> list[dict[int, str]]:
    """Return the columns about each student of a row, the row's own student first."""
    seats = {"": columns.identity_columns(table)}
    again = 0
    keys = [heading_key(heading) for heading in table.header]
    for column, key in enumerate(keys):
        if seat := _seat(key):
            # In "id, name, id, name" the headings start again for the partner.
            again = max(again, keys[:column].count(key))
            field = seats[""].pop(column, seat[1])
            seats.setdefault(seat[0] + "+" * again, {})[column] = field
    return [seat for seat in seats.values() if seat]


def _listed(text: str) -> list[str]:
    """Split a cell that names several students. "Lovelace, Ada" is one."""
    parts = re.split(r" ?[;&] ?| and | [/+] ", text)
    if len(parts) == 1:
        pieces = [piece.strip() for piece in text.split(",")]
        if len(pieces) > 2 or all(re.search("[0-9@ ]", piece) for piece in pieces):
            return pieces
    return parts


def _students(row: Row, seat: dict[int, str], kind: str, several: bool) -> Iterator[Identity]:
    cells = {n: "" if _is_nothing(row.get(n), several) else row.get(n) for n in seat}
    options = [cells]
    if several and len(seat) == 1:
        options = [dict.fromkeys(seat, text) for text in _listed(*cells.values())]
    own = columns.own_id_column(seat, kind)
    return filter(None, (columns.identify(option, seat, own, kind) for option in options))


def _is_nothing(text: str, may_be: bool = True) -> bool:
    return may_be and bool(_NOTHING.fullmatch(heading_key(text)))


def _rows(table: Table, kind: str) -> Iterator[RosterRow]:
    seats, rows = _seats(table), table.rows
    labels = _labels(table, rows)
    for column, field in seats[0].items():
        if (
            kind == "moodle"
            and field == columns.ID
            and columns.holds_participants(table, column, kind)
        ):
            seats[0][column] = columns.PARTICIPANT
    sure = bool({columns.CANVAS_ID, columns.PARTICIPANT} & set(seats[0].values()))
    zeros = any(columns.keeps_zeros(rows, seat) for seat in seats)
    lists_members, tells_partners = _lists_members(table), _names_partners(table)
    for row in rows:
        for seat in seats:
            _check_ids(table, row, seat)
        students = [
            replace(who, zeros_kept=zeros)
            for n, seat in enumerate(seats)
            for who in _students(row, seat, kind, several=n > 0 or lists_members)
        ]
        if sure and students and name_key(students[0].name) in _NOT_STUDENTS:
            continue
        if students and name_key(students[0].label) in ("total", "totals"):
            continue
        where = table.where(row)
        yield RosterRow(where, labels[where], tuple(students), sure, tells_partners)


def _labels(table: Table, rows: list[Row]) -> dict[str, str]:
    """Return each row's group, by where the row is."""
    group = _group_column(table)
    cells = {table.where(r): "" if _is_nothing(r.get(group)) else r.get(group) for r in rows}
    several = group in table.columns(_LISTS_GROUPS) and any("," in c for c in cells.values())
    return project_groups(cells) if several else cells


def _check_ids(table: Table, row: Row, seat: dict[int, str]) -> None:
    cells = [cell for column in seat if (cell := row.get(column))]
    if cells and all(map(is_rounded_id, cells)):
        raise StaffError(
            f"{table.where(row)}: a spreadsheet has rounded an id to {cells[0]}. "
            "Format that column as text, and put the ids in again."
        )


def _lists_members(table: Table) -> bool:
    return bool(table.columns(("members", "students", "partners", "teammembers", "groupmembers")))


def _names_partners(table: Table) -> bool:
    seats = _seats(table)
    grouped = len(seats) > 1 or _group_column(table) is not None or _lists_members(table)
    return bool(seats) and grouped


def _is_class_list(table: Table) -> bool:
    """Whether it plainly has no partners. In a hand-made one, an unknown column may hold them."""
    known = columns.identity_columns(table)
    others = {heading_key(h) for n, h in enumerate(table.header) if n not in known}
    exported = not {columns.CANVAS_ID, columns.PARTICIPANT}.isdisjoint(known.values())
    exported |= bool(known) and not others.isdisjoint(("lastaccess", "availability"))  # Blackboard.
    return exported or (bool(known) and others <= {"", "section", "role"})


@lru_cache(16)  # A command checks a roster, and then matches it.
def read_roster(path: Path, data: bytes, kind: str) -> list[RosterRow]:
    """Read the roster for a download of this KIND, or raise StaffError."""
    tables = read_tables(path, lambda key: _is_group(key) or _seat(key), data)
    rosters = list(filter(_names_partners, tables)) or list(filter(_is_class_list, tables))
    if not rosters:
        found = f" Its headings are: {', '.join(tables[0].header)}." if tables else ""
        raise StaffError(f"{path} is not a roster. {_HELP}{found}")
    # Each tab may number its groups from 1.
    if len(rosters) > 1:
        tabs = " and ".join(table.tab for table in rosters)
        raise StaffError(f"{path} has a roster on each of the tabs {tabs}. Put them on one.")
    return list(_rows(rosters[0], kind))


LARGEST_USUAL_GROUP = 3
_OF_PARTNERS = re.compile(r"(?i)(?<![^\W\d_])(pair|paar|partner|team|tandem|duo|bin[oô]me|proje)")
_OF_A_CLASS = re.compile(r"(?i)(?<![^\W\d_])(labs?|section|tutorial|seminar|cohort)(?![^\W\d_])")


def project_groups(cells: Mapping[str, str]) -> dict[str, str]:
    """Return the one group that counts in each of CELLS, both by where the row is."""
    members: dict[str, set[str]] = {}
    for where, cell in cells.items():
        for name in _names(cell):
            members.setdefault(name, set()).add(where)
    possible = {name for name in members if not _OF_A_CLASS.search(name)}
    possible = set(filter(_OF_PARTNERS.search, possible or members)) or possible
    return {
        where: _one([name for name in _names(cell) if name in possible], members, where)
        for where, cell in cells.items()
    }


def _names(cell: str) -> list[str]:
    return [name.strip() for name in cell.split(",") if name.strip()]


def _one(names: list[str], members: Mapping[str, set[str]], where: str) -> str:
    names = [name for name in names if len(members[name]) <= LARGEST_USUAL_GROUP] or names
    if any(members[name] != members[names[0]] for name in names):
        raise StaffError(
            f"{where}: this student is in {' and '.join(names)}, and nothing shows which is for "
            "the project. To choose, add a column headed pair, with that one group in each row."
        )
    return names[0] if names else ""
