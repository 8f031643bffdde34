"""Picking the project's group from a cell that lists all of a student's, as Moodle's does."""

from __future__ import annotations

import re
from collections.abc import Mapping

from hogstaff import StaffError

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
