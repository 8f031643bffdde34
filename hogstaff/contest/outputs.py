"""The contest's folder: three files for the class to see, and a folder for staff alone."""

from __future__ import annotations

import json
import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hogkit.grading.files import write_atomically
from hogkit.hog.rules import Rules
from hogstaff import StaffError
from hogstaff.contest.entries import Tabled
from hogstaff.contest.page import Standing, page
from hogstaff.course.matches import Floats
from hogstaff.formats.downloads import Submission
from hogstaff.formats.sheets import Cell, csv_bytes
from hogstaff.outputs import Outputs

STANDINGS, MATCHES, PAGE = PUBLIC = ("standings.csv", "matches.csv", "index.html")
PRIVATE = "staff-only"
NOTES = f"{PRIVATE}/entries.csv"
RECORD = f"{PRIVATE}/contest.json"
FORMAT = 1


class Entrant(NamedTuple):
    submission: Submission
    name: str  # As the class sees it.
    tabled: Tabled


Entry = Entrant  # Its name in the first release.


def claim(directory: Path) -> str:
    """Take DIRECTORY for the contest, or refuse. Return the secret behind its pseudonyms."""
    if directory.exists() and not directory.is_dir():
        raise StaffError(f"{directory} is a file. Give a folder after --out.")
    if (directory / RECORD).exists():
        return _secret(directory / RECORD)
    for name in (*PUBLIC, NOTES):
        if (directory / name).exists():
            raise StaffError(
                f"{directory / name} would be replaced, and no record shows that it is from an "
                "earlier contest. Move it, or give --out another folder."
            )
    (directory / PRIVATE).mkdir(mode=0o700, parents=True, exist_ok=True)
    secret = secrets.token_hex(16)
    write_atomically(directory / RECORD, json.dumps({"format": FORMAT, "secret": secret}) + "\n")
    return secret


def _secret(path: Path) -> str:
    try:
        record = json.loads(path.read_bytes())
        if record["format"] == FORMAT:
            return str(record["secret"])
    except (ValueError, TypeError, KeyError):
        raise StaffError(f"{path} is damaged. Restore it, or give --out another folder.") from None
    raise StaffError(f"{path} is in a later format than this hogstaff reads: upgrade hogstaff.")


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
            *(name, submission.name, submission.key),
            " ".join(student.id for student in submission.students),
            *(groups.get(tabled.table), house_names.get(tabled.table)),
            *(tabled.reason, " ".join([tabled.detail, *submission.doubts]).strip()),
        )
        for submission, name, tabled in entries
    )
    outputs.write(NOTES, csv_bytes([(*header, "left_out", "detail"), *rows]))
