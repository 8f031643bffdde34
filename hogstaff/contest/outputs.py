"""The contest's two folders: one that can be published whole, and one for staff alone."""

from __future__ import annotations

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hogkit.hog.rules import Rules
from hogstaff import StaffError
from hogstaff.contest.entries import Tabled
from hogstaff.contest.page import Standing, page
from hogstaff.course.matches import Floats
from hogstaff.formats.sheets import Cell, csv_bytes
from hogstaff.outputs import Outputs, close_to_others
from hogstaff.record import has_record, open_record

STANDINGS, MATCHES, PAGE = PUBLIC = ("standings.csv", "matches.csv", "index.html")
NOTES = "entries.csv"
_PRIVATE = "staff-only"


class Entrant(NamedTuple):
    name: str  # As the class sees it.
    tabled: Tabled
    # For staff.
    real_name: str = ""
    key: str = ""
    ids: str = ""
    doubts: tuple[str, ...] = ()


def private_folder(public: Path, marks: Path | None) -> Path:
    """Return the staff's folder for the contest in PUBLIC: in MARKS, or else beside PUBLIC."""
    named = public if public.name not in ("", "..") else public.resolve()
    beside = named.with_name(f"{named.name}-{_PRIVATE}")
    private = marks / beside.name if marks and not beside.exists() else beside
    if (inside := public / _PRIVATE).is_dir():  # Where earlier releases put it.
        if private.exists():
            raise StaffError(f"{inside} is not for the public. Move it out of {public}.")
        if has_record(inside):
            with open_record(inside) as record, record.outputs(public) as outputs:
                outputs.remove(f"{_PRIVATE}/{NOTES}")
        shutil.move(inside, private)
        close_to_others(private)
    return private


def identical(entries: Sequence[Entrant]) -> list[list[Entrant]]:
    """Return the groups of entries that make the same choice in every game, the largest first."""
    groups: dict[bytes, list[Entrant]] = {}
    for entry in entries:
        if entry.tabled.table:
            groups.setdefault(entry.tabled.table, []).append(entry)
    return sorted((group for group in groups.values() if len(group) > 1), key=len, reverse=True)


def write_public(
    outputs: Outputs,
    order: Sequence[Standing],
    rates: Floats,
    entries: Sequence[Entrant],
    rules: Rules,
) -> None:
    """Write what the class may see, which has no name but those shown."""
    left_out = sorted((entry.name, entry.tabled.reason) for entry in entries if entry.tabled.reason)
    rows: list[Sequence[Cell]] = [
        (s.rank, s.name, s.won, s.drawn, s.lost, s.mean, "house" if s.house else "ranked", "")
        for s in sorted(order, key=lambda standing: standing.house)
    ]
    rows += [(None, name, None, None, None, None, "left out", why) for name, why in left_out]
    header = ("rank", "name", "wins", "draws", "losses", "mean_win_rate", "status", "reason")
    outputs.write(STANDINGS, csv_bytes([header, *rows]))
    outputs.write(MATCHES, csv_bytes(_matches(order, rates)))
    outputs.write(PAGE, page(order, rates, left_out, rules))


def _matches(order: Sequence[Standing], rates: Floats) -> Iterator[Sequence[Cell]]:
    yield "a", "b", "win_rate"
    for place, one in enumerate(order, 1):
        row = rates[one.index].tolist()
        for other in order[place:]:
            yield one.name, other.name, row[other.index]


def write_notes(outputs: Outputs, entries: Sequence[Entrant], house: dict[str, bytes]) -> None:
    """Write the key to the names, the identical strategies and the detail of each reason."""
    groups = {group[0].tabled.table: n for n, group in enumerate(identical(entries), 1)}
    house_names = {table: name for name, table in house.items()}
    header = ("shown_as", "name", "submission", "ids", "identical_group", "same_as_house")
    rows = (
        (
            *(name, real_name, key, ids),
            *(groups.get(tabled.table), house_names.get(tabled.table)),
            *(tabled.reason, " ".join([tabled.detail, *doubts]).strip()),
        )
        for name, tabled, real_name, key, ids, doubts in entries
    )
    outputs.write(NOTES, csv_bytes([(*header, "left_out", "detail"), *rows]))
