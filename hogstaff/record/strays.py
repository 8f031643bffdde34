"""Score sheets that nobody has named. Their marks are neither taken nor passed over."""

from __future__ import annotations

import glob
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from hogstaff import StaffError
from hogstaff.notices import BAD_MARK, REVIEW, Notice, some
from hogstaff.record.database import FOLDER, Record
from hogstaff.record.marks import Marks
from hogstaff.record.settings import exports_told, input_paths
from hogstaff.record.sheets import OurCells, SheetReading, sheet_paths

_SHEET = re.compile(r"(?i)(?!grades|totals|upload)[^.~].*\.(csv|tsv|xls[xm]?|ods|numbers)")
_COPY = re.compile(r"(?i)( ?\(.*\)|[ _-]+copy.*| \d+)?")  # What browsers and shared drives add.


def stray_sheets(marks: Marks) -> Iterator[Notice]:
    """Put in doubt each mark that such a sheet would change."""
    for path in _candidates(marks.record):
        is_named_so = path.name.lower().startswith("scores")
        try:
            sheet = SheetReading(marks, OurCells(marks.record), path.name, path)
        except (StaffError, OSError) as error:
            if is_named_so:  # Anyone's marks may be in it.
                text = f"{error} It may have marks. If it has none, move it away."
                everyone = tuple(person.number for person in marks.marked.people if person.pairs)
                yield Notice(BAD_MARK, str(path), text, everyone, brief="a sheet can't be read")
            continue
        columns = (column for table in sheet.tables for column in table.unread_columns())
        if is_named_so or any(t.inputs for t in sheet.tables) or any(c.field for c in columns):
            yield from _differences(sheet, marks)


def _candidates(record: Record) -> list[Path]:
    """Return the sheets in the marks folder or one down, and any copy beside a named one."""
    read, found = sheet_paths(record).values(), set(record.directory.iterdir())
    for folder in [one for one in found if one.is_dir() and one.name != FOLDER]:
        found |= set() if (folder / FOLDER).exists() else set(folder.glob("*.*"))
    for path in read:
        beside = path.parent.glob(f"{glob.escape(path.stem)}*")
        found |= {one for one in beside if _COPY.fullmatch(one.stem.removeprefix(path.stem))}
    known = [*read, *input_paths(record), *(file.path(record) for file in exports_told(record))]
    ours = record.sql("SELECT DISTINCT name FROM output WHERE name NOT LIKE '%.html'")
    taken = {path.resolve() for path in (*known, *(record.directory / name for (name,) in ours))}
    named_so = sorted(path for path in found if _SHEET.fullmatch(path.name))
    sheets = {path.resolve(): path for path in named_so}
    return [
        path for real, path in sheets.items() if real not in taken and ".edited-" not in path.name
    ]


def _differences(sheet: SheetReading, marks: Marks) -> Iterator[Notice]:
    changed = []
    for (person, name), cell in sheet.cells.items():
        field, counts = marks.fields[name], marks.text(person, name) or ""
        if cell.text and field.guide and field.value(cell.text) != field.value(counts):
            changed.append((person, name))
    held = [(person, name) for person, name in changed if marks.fields[name].read]
    held += [(one, n.field) for n in sheet.notices if n.is_doubt for one in n.people]
    names = {person.number: str(person.who) for person in sheet.people}
    whose = some(dict.fromkeys(names[person] for person, _ in held or changed)) or "someone"
    text = (
        f"This sheet is not read, and differs for {whose}. If it doesn't count, move it to a "
        "folder that is outside DIR and has no sheet that does. If it counts, run: hogstaff "
        f"gradebook DIR --scores {shlex.quote(str(sheet.path))}"
    )
    for person, name in held:
        yield Notice(BAD_MARK, str(sheet.path), text, (person,), name)
    if not held and (changed or any(notice.is_doubt for notice in sheet.notices)):
        yield Notice(REVIEW, str(sheet.path), text)
