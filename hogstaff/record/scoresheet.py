"""Keeping DIR/scores.csv up to date, while a TA may be saving it."""

from __future__ import annotations

import ctypes
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hogkit.engine.files import write_atomically
from hogstaff import StaffError
from hogstaff.formats.fields import OURS
from hogstaff.formats.people import Identity, Match, id_key, is_rounded_id
from hogstaff.formats.scores import EDITION, ScoreTable
from hogstaff.formats.sheets import Row, cell_text, csv_bytes, tidy
from hogstaff.outputs import digest, in_use
from hogstaff.record.classes import MarkedClass, Person
from hogstaff.record.database import FOLDER, Record
from hogstaff.record.marks import CellKey, Marks
from hogstaff.record.sheets import (
    SCORES,
    WORKBOOK,
    OurCells,
    SheetReading,
    held,
    hold,
    proposed_mark,
    read_sheets,
)

_REFRESHED = ("name", "submission", "proposed")
_TRIES = 5
_SLOWEST_SAVE = 60  # Seconds, between a program's opening a file and its writing to it.
_HERE, _EXCHANGE, _NO_REPLACE = -100, 2, 1  # For renameat2.


def sync_sheets(marked: MarkedClass, whole: bool = False) -> None:
    """Read every sheet, and write to scores.csv what it lacks."""
    record, path = marked.record, (marked.record.directory / SCORES).resolve()
    with record.lock:
        for _ in range(_TRIES):
            reading = take_in_sheets(marked)
            # A sheet that staff made themselves is theirs until they ask for it to be filled in.
            is_ours = reading and any("submission" in sheet.fields for sheet in reading.tables)
            if not (is_ours or whole):
                break
            try:
                content = _renewed(marked, reading, whole)
                if content is None:
                    break
                if _swap_in(path, reading.data if reading else None, content):
                    record.wrote_sheet = content
            except (StaffError, PermissionError) as error:
                trouble = in_use(path) if isinstance(error, PermissionError) else error
                if whole:
                    raise trouble from None
                record.news.append(f"{SCORES} was not brought up to date. {trouble}")
                break
        else:
            take_in_sheets(marked)


def take_in_sheets(marked: MarkedClass) -> SheetReading | None:
    """Read every sheet, and any save that landed on scores.csv just as we replaced it."""
    record, path = marked.record, (marked.record.directory / SCORES).resolve()
    asides = sorted(path.parent.glob(f".{path.name}.*.old"))
    for aside in asides if not path.exists() else ():
        if aside.name.endswith(".moved.old"):  # A run was killed between its two steps.
            asides.remove(aside)
            aside.rename(path)
    # The name of each has the digests of what it can hold if nobody else has written to it.
    saves = []
    for aside in asides:
        if aside.stat().st_size and digest(aside.read_bytes()) not in aside.name:
            saves.append(aside)
        elif time.time() - aside.stat().st_ctime > _SLOWEST_SAVE:
            aside.unlink()
    reading = read_sheets(marked, saves)
    for save in saves:
        copy = record.directory / FOLDER / f"scores-{digest(save.read_bytes())}.csv"
        shutil.move(save, copy)
        record.news.append(
            f"{SCORES} was saved just as it was rewritten. Its marks count, and that save is kept "
            f"as {copy}."
        )
    return reading


def _swap_in(path: Path, expected: bytes | None, content: bytes) -> bool:
    """Put CONTENT at PATH, unless that no longer holds what was EXPECTED. Return whether it did.

    What was there is moved aside, and not removed, since a save may be on its way into it.
    """
    stem = f".{path.name}.{digest(expected or b'')}-{digest(content)}"
    new = path.with_name(f"{stem}.old")
    write_atomically(new, content, private=True)
    with suppress(OSError):  # The same people can read and write it.
        shutil.copymode(path, new)
        shutil.chown(new, group=path.stat().st_gid)
    if (path.read_bytes() if path.exists() else None) != expected:
        return False
    if _rename(new, path, _NO_REPLACE if expected is None else _EXCHANGE):
        return True
    if expected is not None:
        os.replace(path, path.with_name(f"{stem}.moved.old"))
    with suppress(FileExistsError):
        if not path.exists():
            os.rename(new, path)
    return not new.exists()


def _rename(one: Path, other: Path, how: int) -> bool:
    """Only Linux can swap two files in one step, and not on every drive."""
    rename = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    return bool(rename and not rename(_HERE, os.fsencode(one), _HERE, os.fsencode(other), how))


def _renewed(marked: MarkedClass, reading: SheetReading | None, whole: bool) -> bytes | None:
    """Return what scores.csv should hold, having noted that, or None if it will do as it is."""
    record, draft = marked.record, _Draft(marked, reading)
    if not (draft.is_news or (whole and draft.content() != draft.data)):
        return None
    if draft.obstacle:
        raise StaffError(draft.obstacle)
    with record.transaction():
        edition = _edition(record, reading, draft.written)
        for cells in draft.fresh.values():
            ours = [(id_key(cells["id"]), name, tidy(cells[name])) for name in _REFRESHED]
            record.insert("our_cell", ours, "IGNORE")
        record.set("sheets read", sorted({*record.get("sheets read", []), SCORES}))
    return draft.content(edition)


def _edition(record: Record, reading: SheetReading | None, written: dict[CellKey, str]) -> int:
    """Return the edition of a sheet that has the WRITTEN cells, and note what it holds."""
    last = record.get("edition", 0)
    edition = reading.edition if reading else last
    before = held(record, SCORES, edition)
    after = {key: text for key, text in {**(before if reading else {}), **written}.items() if text}
    if after != before and (reading or SCORES in record.get("sheets read", [])):
        edition = max(last, edition) + 1
        record.set("edition", edition)
    hold(record, SCORES, edition, after)
    return edition


class _Draft:
    """The sheet with its rows in their order, and then the students who are new.

    Whatever a person typed and we could not read stays, in any cell.
    """

    def __init__(self, marked: MarkedClass, reading: SheetReading | None) -> None:
        self.marks, self.ours, self.obstacle = Marks(marked), OurCells(marked.record), ""
        self.sheet = sheet = reading.tables[0] if reading and reading.tables else None
        self.data = reading.data if reading else b""
        if reading and sheet and not sheet.table.delimiter:
            self.obstacle = (
                f"{reading.path} is a workbook. Rename it to {WORKBOOK} and run this again."
            )
        # Excel wrote semicolons because it splits at nothing else on that computer.
        self.delimiter = ";" if sheet and sheet.table.delimiter == ";" else ","
        self.top = sheet.table.top + 1 if sheet else 1
        self.grid = dict(enumerate(map(list, sheet.table.grid if sheet else [[]]), 1))
        self.places = dict(sheet.fields) if sheet else {}
        self.width = max(len(cells) for n, cells in self.grid.items() if n >= self.top)
        self.missing = [name for name in self.marks.fields if name not in self.places]
        for name in self.missing:
            self.places[name] = self._add_column(self.marks.fields[name].heading)
        self.fresh = {person: self._our_cells(person) for person in marked.people}
        self.written: dict[CellKey, str] = {}
        self.is_news = False  # It would gain more than a column, or another way to spell a cell.
        listed = set(self._update_rows(reading, sheet)) if reading and sheet else set()
        for person in (person for person in marked.people if person not in listed):
            number = max(self.grid) + 1
            self.grid[number], self.is_news = [], True
            for name in OURS:
                self._put(number, name, self.fresh[person][name])
            self._put_typed(number, person, dict.fromkeys(self.marks.fields.keys() - OURS, ""))

    def _add_column(self, heading: str) -> int:
        headings = self.grid[self.top]
        headings += [*[""] * (self.width - len(headings)), heading]
        self.width += 1
        return self.width - 1

    def _our_cells(self, person: Person) -> dict[str, str]:
        who, proposed = person.who, self._spelt(cell_text(proposed_mark(person)))
        return dict(zip(OURS, (who.shown_id, who.name, " ".join(who.submissions), proposed)))

    def _spelt(self, number: str) -> str:
        return number.replace(".", ",") if self.delimiter == ";" else number

    def _put(self, row: int, name: str, text: str) -> None:
        if name in self.places:
            cells = self.grid[row]
            cells += [""] * (self.width - len(cells))
            cells[self.places[name]] = text

    def _put_typed(self, row: int, person: Person, shown: dict[str, str]) -> None:
        """Write out each value that the record has, and that ROW has not SHOWN."""
        for name, old in shown.items():
            field, new = self.marks.fields[name], self.marks.text(person.number, name)
            if new is not None and field.value(new) != field.value(old):
                is_number = field.read and field.can_read(new)
                self._put(row, name, self._spelt(new) if is_number else new)
                self.written[person.number, name], self.is_news = new, True

    def _update_rows(self, reading: SheetReading, sheet: ScoreTable) -> Iterator[Person]:
        for row, who, match in reading.matches[0]:
            person = None if match.found is None else reading.people[match.found]
            if sheet.is_shifted(row):
                self.obstacle = (
                    f"{sheet.table.where(row)} has more cells than headings. {sheet.SHIFTED}"
                )
            if person and person in self.fresh:
                # A mark typed beside a team's name stays beside it, and so stays listed.
                keep = ["name"] if match.doubt and sheet.has_input(row) else []
                ours = self._refreshable(sheet, row, who, person.who) - {*keep}
                for name in ours | {"id"} if who in reading.corrected else ours:
                    old, new = sheet.cell(row, name), self.fresh[person][name]
                    self._put(row.number, name, new)
                    self.is_news |= name in sheet.fields and id_key(old) != id_key(tidy(new))
                cells = {name: reading.cells.get((person.number, name)) for name in sheet.typed}
                shown = dict.fromkeys({*self.missing} - {*OURS}, "")
                shown |= {name: cell.text for name, cell in cells.items() if cell}
                self._put_typed(row.number, person, shown)
                yield person
            elif twins := list(self._twins(reading, who, match)):
                yield from twins
            elif self._is_untouched(sheet, row, who):
                del self.grid[row.number]
                self.is_news = True

    def _twins(self, reading: SheetReading, who: Identity, match: Match) -> Iterator[Person]:
        """Yield those whose new row would be just like this one, and no easier to tell apart."""
        for person in (reading.people[suspect] for suspect in match.suspects):
            theirs = (person.who.shown_id, person.who.name, person.who.submissions)
            if person in self.fresh and theirs == (who.shown_id, who.name, who.submissions):
                yield person

    def _refreshable(
        self, sheet: ScoreTable, row: Row, who: Identity, student: Identity
    ) -> set[str]:
        """Return the fields that hold nothing but what we put there, or a spreadsheet spoilt."""
        id_ = sheet.cell(row, "id")
        is_ours = not id_ or is_rounded_id(id_) or id_key(id_) == id_key(student.shown_id)
        cells = [(name, sheet.cell(row, name)) for name in _REFRESHED]
        ours = {cell[0] for cell in cells for one in (who, student) if self.ours.has(one, *cell)}
        return ours | {"id"} if is_ours else ours

    def _is_untouched(self, sheet: ScoreTable, row: Row, who: Identity) -> bool:
        """Whether we wrote ROW, for a student or team that has gone, and nobody typed in it."""
        ours = {sheet.fields.get(name) for name in (*OURS, "ta")}
        typed = any(cell.strip() for column, cell in enumerate(row.cells) if column not in ours)
        unchanged = all(self.ours.has(who, name, sheet.cell(row, name)) for name in _REFRESHED)
        return bool(who.name) and unchanged and not typed

    def content(self, edition: int = 0) -> bytes:
        if edition:
            column = self.sheet.edition_column if self.sheet else -1
            column = self._add_column("") if column < 0 else column
            self.grid[self.top][column] = f"{EDITION}{edition}"
        rows = []
        for number, cells in self.grid.items():
            if "".join(cells[:1]).lower().startswith("sep="):
                continue  # We may be changing the delimiter that such a line declares.
            if number >= self.top:
                rows.append(cells + [""] * (self.width - len(cells)))
            else:
                rows.append(cells if any(cells) else [])
        return csv_bytes(rows, self.delimiter)
