"""Finding the column to fill, and the students, in a Canvas or Moodle export."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from hogstaff import StaffError
from hogstaff.formats import columns
from hogstaff.formats.sheets import Table, heading_key, read_tables, tidy

# What Canvas and Moodle put around an assignment's title.
_AROUND_TITLE = re.compile(r"^(assignment|external tool): | \((\d+|real)\)$", re.IGNORECASE)
# The columns that are no longer looked at, once one is named by a flag.
_REPLACED = {
    columns.ID: columns.IDS,
    columns.NAME: (columns.NAME, columns.FIRST, columns.LAST, columns.ANY),
    columns.EMAIL: (columns.EMAIL,),
}


def find_table(path: Path, names: list[str]) -> Table:
    """Return the table in PATH that has the columns with these NAMES."""
    keys = {heading_key(name) for name in names}

    def known(key: str) -> bool:
        return key in keys or bool(columns.meaning(key))

    tables = read_tables(path, known) or read_tables(path, lambda key: any(k in key for k in keys))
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


def find_column(table: Table, name: str, flag: str) -> int:
    found = _named(table, name)
    if len(found) == 1:
        return found[0]
    if found:
        headings = " or ".join(f'"{table.header[n]}"' for n in found)
        raise StaffError(f"{table.where()}: {flag} could be {headings}. Give one heading in full.")
    headings = ", ".join(f'"{heading}"' for heading in table.header if heading)
    raise StaffError(f'{table.where()} has no column "{name}" for {flag}. It has {headings}.')


def student_columns(table: Table, kind: str, named: Mapping[str, str]) -> dict[int, str]:
    """Return the columns that say who each row is. NAMED gives headings by their meaning."""
    found = columns.identity_columns(table)
    if kind == "moodle" and columns.holds_participants(table, 0, kind):
        found.setdefault(0, columns.ID)  # A worksheet starts with them, whatever it calls them.
    usual = dict(found)
    for field, name in named.items():
        column = find_column(table, name, f"--{field}-column")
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


def own_id_column(found: Mapping[int, str], kind: str) -> int | None:
    """Return the column with the download's ids. In an export its heading leaves no doubt."""
    wanted = {
        "canvas": (columns.CANVAS_ID, columns.ID),
        "gradescope": (columns.NUMBER, columns.ID),
        "moodle": (columns.PARTICIPANT,),
    }.get(kind, ())
    return columns.own_id_column({n: field for n, field in found.items() if field in wanted}, kind)
