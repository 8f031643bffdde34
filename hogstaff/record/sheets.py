"""Reading the score sheets into the record.

Each cell is compared with what its sheet last held, and only a change is an edit. When we put
typed values into scores.csv, it becomes a new edition, and says so in a heading. A TA who saves
an earlier edition over it then undoes nothing: their cells are compared with that edition's.
"""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from hogstaff import cached_property
from hogstaff.course.rubric import exact
from hogstaff.formats.fields import NOTE, ORAL, STYLE, TA, looks_like_date, number
from hogstaff.formats.people import Identity, Match, could_be, id_key, name_key
from hogstaff.formats.scores import ScoreTable, read_score_tables
from hogstaff.formats.sheets import Row, cell_text, heading_key, read_bytes
from hogstaff.notices import BAD_MARK, CONFLICT, NO_WORK, REVIEW, UNMATCHED, Notice, some
from hogstaff.outputs import same_file
from hogstaff.record.annotations import Annotations
from hogstaff.record.classes import MarkedClass, Person
from hogstaff.record.database import Record, user
from hogstaff.record.handins import aliases, from_json
from hogstaff.record.marks import CellKey, Edit, Marks, file_now
from hogstaff.record.settings import Input

SCORES = "scores.csv"
WORKBOOK = "scores.xlsx"  # What "Save as" makes of it.
_SUMMARIES = ("total", "totals", "sum", "average", "mean", "median", "max", "min")  # Last rows.
_SETTLING = 0.02  # Seconds that a file must have been left alone.


class SheetCell(NamedTuple):
    text: str
    place: str
    ta: str
    submission: str


def proposed_mark(person: Person) -> Decimal | None:
    """Return the style mark that the grader proposes, if it got that far, after any waivers."""
    result = person.pairs[0].outcome.result if person.pairs else None
    if result and result.style:
        waived = Annotations(person.pairs[0]).style
        return exact(result.style.points) if waived is None else waived
    is_zero = result and result.refusal and not person.pairs[0].marked.assignment.style_by_hand
    return Decimal(0) if is_zero else None


def named_sheets(record: Record) -> list[Input]:
    return [Input(*file) for file in record.get("sheets", [])]


def sheet_paths(record: Record) -> dict[str, Path]:
    """Return the sheets that are there now, by the names under which the record knows them."""
    named = {f.relative: f.path(record) for f in named_sheets(record) if f.is_there(record)}
    own = {name: record.directory / name for name in (SCORES, WORKBOOK)}
    return {**named, **{name: path for name, path in own.items() if path.exists()}}


def tell_sheets(marked: MarkedClass, paths: Sequence[Path]) -> None:
    """Add the sheets at PATHS to those that every command reads."""
    record = marked.record
    for path in paths:
        read_score_tables(path, settled_bytes(path), marked.rubric, inputs_needed=True)
    if paths:
        record.set("lost sheets", None)
    for path in paths:
        if not any(same_file(path, known) for known in sheet_paths(record).values()):
            new = Input.at(record, path)
            others = [file for file in named_sheets(record) if file.relative != new.relative]
            record.set("sheets", [*others, new])


def settled_bytes(path: Path) -> bytes:
    """Read a file that someone may be saving at this very moment."""
    data = read_bytes(path)
    for _ in range(10):
        if not 0 <= time.time() - path.stat().st_mtime < _SETTLING:
            break
        time.sleep(_SETTLING)
        if data == (data := read_bytes(path)):
            break
    return data


class OurCells:
    """The names, keys and proposed marks that we have ever put in scores.csv."""

    def __init__(self, record: Record) -> None:
        self._texts: dict[tuple[str, str], set[str]] = {}
        for student, field, text in record.sql("SELECT * FROM our_cell"):
            self._texts.setdefault((student, field), set()).add(text)

    def has(self, who: Identity, field: str, text: str) -> bool:
        """Whether TEXT is empty, or can be what a spreadsheet made of something we wrote."""
        ours = self._texts.get((id_key(who.shown_id), field), set())
        if not text or text in ours:
            return True
        if field == "proposed":
            # Where commas are decimal, 2.5 becomes the second of May.
            return looks_like_date(text) or number(text) in [number(mark) for mark in ours if mark]
        return any(
            id_key(text) == id_key(our) or text == our.encode("cp1252", "replace").decode("cp1252")
            for our in ours
        )


def held(record: Record, sheet: str, edition: int) -> dict[CellKey, str]:
    query = "SELECT person, field, text FROM sheet_cell WHERE sheet = ? AND edition = ?"
    return {(person, field): text for person, field, text in record.sql(query, sheet, edition)}


def hold(record: Record, sheet: str, edition: int, cells: dict[CellKey, str]) -> None:
    cells = {key: text for key, text in cells.items() if text}
    if cells != held(record, sheet, edition):
        record.sql("DELETE FROM sheet_cell WHERE sheet = ? AND edition = ?", sheet, edition)
        record.insert("sheet_cell", ((sheet, edition, *key, text) for key, text in cells.items()))


class SheetReading:
    """What one file says of the class. NAME is the sheet that it is, or is a save of."""

    def __init__(self, marks: Marks, ours: OurCells, name: str, path: Path) -> None:
        self.marks, self.ours, self.name, self.path = marks, ours, name, path
        self.people = [*marks.marked.people, *marks.marked.removed]
        self.data = settled_bytes(path)
        self.tables = read_score_tables(path, self.data, marks.marked.rubric, inputs_needed=False)
        self.edition = self.tables[0].edition if self.tables and name == SCORES else 0
        self.cells: dict[CellKey, SheetCell] = {}
        self.rows: dict[int, str] = {}  # Where each person first stands.
        self.notices: list[Notice] = []
        register = marks.marked.register(self.people)
        self.corrected: set[Identity] = set()  # Rows that have what a roster has since put right.
        self.matches = [[self._settled(*row) for row in t.matched(register)] for t in self.tables]
        self._unclear: set[CellKey] = set()
        for table, matches in zip(self.tables, self.matches):
            self._check_columns(table, matches)
            self._read_rows(table, matches)
        self.cells = {key: cell for key, cell in self.cells.items() if key not in self._unclear}

    def _settled(self, row: Row, who: Identity, match: Match) -> tuple[Row, Identity, Match]:
        """A row is a student's for sure if it has an id and a name that have both been theirs."""
        found = (
            self._former.get((id_key(who.shown_id), name_key(who.name))) if match.doubt else None
        )
        if not found or len(found) > 1:
            return row, who, match
        self.corrected.add(who)
        return row, who, Match(min(found))

    @cached_property
    def _former(self) -> dict[tuple[str, str], set[int]]:
        positions = {person.number: n for n, person in enumerate(self.people)}
        found: dict[tuple[str, str], set[int]] = {}
        for person, identity in aliases(self.marks.record, "roster"):
            who = from_json(identity)
            if person in positions and who.real_name:
                for id_ in (*who.ids, *self.people[positions[person]].who.ids):
                    found.setdefault((id_key(id_), name_key(who.name)), set()).add(
                        positions[person]
                    )
        return found

    def _note(
        self, kind: str, where: str, text: str, person: int | None = None, *fields: str
    ) -> None:
        people = (person,) if person else ()
        self.notices += [Notice(kind, where, text, people, field) for field in fields or [""]]

    def _check_columns(self, sheet: ScoreTable, matches: list[tuple[Row, Identity, Match]]) -> None:
        fields, where = self.marks.fields, sheet.table.where()
        for heading, field, cells, is_idle in sheet.unread_columns():
            if is_idle:
                hint = f"Is it {field}?" if field else "The course gives that part no points."
                self._note(REVIEW, where, f'Nothing was read from "{heading}". {hint}')
                continue
            typed = {
                self.people[n]: None
                for row, _, match in matches
                for n in (match.suspects if match.found is None else [match.found])
                if row.number in cells and not _is_ours(self.people[n], heading, cells[row.number])
            }
            home = " or ".join(one.heading for one in fields.values() if one.read)
            home = f'{fields[field].heading} ("{fields[field].guide}")' if field else home
            text = (
                f'"{heading}" has values for {some(str(one.who) for one in typed)}, but is not '
                f"read. Type any that count under {home}, and start its heading with #."
            )
            # With no sign of what they are, they may be for the pair.
            partners = [p for one in typed for pair in one.pairs for p in pair.people if not field]
            for person in (*typed, *partners):
                self._note(BAD_MARK, where, text, person.number, field)
        if sheet.fields.keys() >= {TA, "proposed"} and STYLE not in sheet.fields:
            text = f'There is no "{fields[STYLE].label}" column, so no override was read.'
            self._note(REVIEW, where, text)

    def _read_rows(self, sheet: ScoreTable, matches: list[tuple[Row, Identity, Match]]) -> None:
        seen: dict[int, int] = {}
        found = {match.found for *_, match in matches}
        for row, who, match in matches:
            where = sheet.table.where(row)
            if match.found is None:
                is_a_name = heading_key(who.name) not in ("", *_SUMMARIES)
                if is_a_name and not (who.shown_id or match.suspects):  # As Kate for Katherine.
                    like = (n for n, one in enumerate(self.people) if could_be(who, one.who))
                    match = replace(match, suspects=tuple(n for n in like if n not in found))
                self._unmatched(sheet, row, f"{who} {match.doubt}" if who else "", match)
                continue
            person = self.people[match.found]
            self.rows.setdefault(person.number, where)
            if match.doubt:
                self._note(REVIEW, where, f"{who} {match.doubt}.", person.number)
            if seen.setdefault(person.number, row.number) != row.number:
                self._note(REVIEW, where, f"{who} is a duplicate of row {seen[person.number]}.")
            if sheet.is_shifted(row):
                text = f"The row of {person.who} has more cells than headings. {sheet.SHIFTED}"
                self._note(BAD_MARK, where, text, person.number, *sheet.marks)
                self._unclear |= {(person.number, field) for field in sheet.typed}
            else:
                self._take(sheet, row, person)

    def _unmatched(self, sheet: ScoreTable, row: Row, why: str, match: Match) -> None:
        where = sheet.table.where(row)
        if any(heading_key(cell) in _SUMMARIES for cell in row.cells[:2]) and not match.suspects:
            return
        if sheet.has_input(row):
            text = f"{why or 'This row has no id or name'}, so its marks were not used."
            text += " Check its id or name"
            text += ", or give a --roster that has them." if match.stranger and why else "."
            self._note(UNMATCHED, where, text)
            # A change that may be theirs must not leave the unchanged mark standing.
            for person in (self.people[suspect].number for suspect in match.suspects):
                for name in sheet.marks:
                    if self._would_change(person, name, sheet.cell(row, name)):
                        self._note(UNMATCHED, where, text, person, name)
        elif why:
            self._note(NO_WORK if match.stranger else REVIEW, where, f"{why}.")

    def _would_change(self, person: int, field: str, text: str) -> bool:
        """An oral mark that is missing holds the total up by itself."""
        value, shown = self.marks.fields[field].value, self.marks.text(person, field)
        return bool(text and (field != ORAL or shown)) and value(text) != value(shown or "")

    def _take(self, sheet: ScoreTable, row: Row, person: Person) -> None:
        where, fields = sheet.table.where(row), self.marks.fields
        texts = {name: sheet.text(row, name) for name in sheet.typed}
        # Where a mark is not one, cells may have moved, and the note may be a private comment.
        if not all(fields[name].can_read(texts[name]) for name in sheet.marks):
            self._unclear.add((person.number, NOTE))
        if self.name not in (SCORES, WORKBOOK):
            texts.pop(TA, None)  # A TA's own copy may be from before a pair was moved.
        for name, text in texts.items():
            key = person.number, name
            cell = SheetCell(text, where, sheet.cell(row, TA), sheet.cell(row, "submission"))
            other = self.cells.setdefault(key, cell)
            if not other.text:
                self.cells[key] = cell if text else other
            elif text and not fields[name].read and text != other.text:
                joined = other._replace(text=f"{other.text}\n\n{text}")
                self.cells[key] = other if name == TA else joined
            elif text and fields[name].value(text) != fields[name].value(other.text):
                said = (
                    f"The {fields[name].label} of {person.who} is {text}, but {other.text} in "
                    f"{other.place}. Make them agree."
                )
                self._note(CONFLICT, where, said, *key)
                self._unclear.add(key)
        self._check_proposal(person, sheet.cell(row, "proposed"), texts.get(STYLE, ""), where)

    def _check_proposal(self, person: Person, cell: str, override: str, where: str) -> None:
        """Catch an override that was typed over the proposed mark, one column too early."""
        if override or self.ours.has(person.who, "proposed", cell):
            return
        proposed, typed = proposed_mark(person), number(cell)
        if proposed is not None and (typed is None or exact(typed) != proposed):
            text = (
                f'The proposed mark of {person.who} is {cell_text(proposed)}, not "{cell[:40]}". '
                f"Type the mark that should count in the {self.marks.fields[STYLE].label} column."
            )
            self._note(BAD_MARK, where, text, person.number, STYLE)

    def edits(self, is_new: bool) -> Iterator[Edit]:
        """Yield each cell that has changed. A sheet that IS_NEW to us may be older than a file."""
        marked, before = self.marks.marked, held(self.marks.record, self.name, self.edition)
        people = {person.number: person for person in self.people}
        earlier = _earlier_files(marked) if is_new else {}
        for (number_, name), (text, place, ta, key) in self.cells.items():
            value, was = self.marks.fields[name].value, before.get((number_, name), "")
            if value(text) != value(was):
                file = earlier.get(number_, file_now(people[number_]))
                file = _shown_in_row(people[number_], key) or file
                by = f"{user()}, in the row of the TA {ta}" if ta else ""
                yield Edit(number_, name, was, text, file, self.name, place, by)

    def check_lost_rows(self, marks: Marks) -> None:
        """A mark outlasts its row, unless the row only seems to have had its id put right."""
        standing = [(mark, key) for key, found in marks.standing.items() for mark in found]
        own = [(mark, key) for mark, key in standing if mark.sheet == self.name]
        newest = {(mark.place, field, mark.text): mark.number for mark, (_, field) in sorted(own)}
        names = {person.number: person.who for person in marks.marked.people}
        lost: dict[str, None] = {}
        for mark, (person, field) in own:
            is_read = (person, field) in self.cells or (person, field) in self._unclear
            if is_read or person not in names or not (mark.text and marks.fields[field].read):
                continue
            if newest[mark.place, field, mark.text] > mark.number:
                text = (
                    f"This {marks.fields[field].label} of {mark.text} was typed for "
                    f"{names[person]}, who has no row now. Give them one again: with the mark if "
                    "it is theirs, or else with that cell empty."
                )
                self._note(CONFLICT, mark.place, text, person, field)
            else:
                lost[str(names[person])] = None
        if lost and self.name != SCORES:
            text = (
                f"It no longer has the marks that were typed for {some(lost)}. They still count: "
                "to drop one, give them a row again, with that cell empty."
            )
            self._note(REVIEW, str(self.path), text)


def _shown_in_row(person: Person, key: str) -> str:
    """On a site, another hand-in may have come to count while a TA had the sheet open."""
    for pair in person.pairs:
        for one in pair.marked.deliveries(pair):
            if one.handin.key == key and key != pair.key:
                return one.handin.text_digest
    return ""


def _is_ours(person: Person, heading: str, cell: str) -> bool:
    """Whether this is only the grader's own mark, as in a sheet that began as grades.csv."""
    result = person.pairs[0].outcome.result if person.pairs else None
    if result is None or (typed := number(cell)) is None:
        return False
    ours = {"correctness": result.correctness, **{p.name: p.points for p in result.problems}}
    return heading in ours and exact(typed) == exact(ours[heading])


def _earlier_files(marked: MarkedClass) -> dict[int, str]:
    """Return, by person, the text_digest of a file that they had before the present one."""
    mended = (pair for pair in marked.pairs if pair.regrade)
    found: dict[int, str] = dict(marked.record.get("files not kept", []))
    found |= {person.number: pair.counted.text_digest for pair in mended for person in pair.people}
    for one in marked.handins.values():
        pair = marked.pair_with(one.number)
        is_replaced = one.replaced_by or marked.standing_for(one.number) is not one
        if pair and is_replaced and one.text_digest != pair.file.text_digest:
            found.update({person.number: one.text_digest for person in pair.people})
    return found


def read_sheets(marked: MarkedClass, overtaken: Sequence[Path] = ()) -> SheetReading | None:
    """Take in every edit, and return scores.csv as it was read. OVERTAKEN are saves of it."""
    record = marked.record
    with record.transaction():
        marks, ours, paths = Marks(marked), OurCells(record), sheet_paths(record)
        for path in overtaken:
            marks.apply(list(SheetReading(marks, ours, SCORES, path).edits(is_new=False)))
            marks = Marks(marked)
        sheets = [SheetReading(marks, ours, name, path) for name, path in paths.items()]
        known = record.get("sheets read", [])
        edits = [edit for sheet in sheets for edit in sheet.edits(sheet.name not in known)]
        gone = {file.relative for file in named_sheets(record)} - paths.keys()
        cleared = marks.apply(edits, gone)
        record.set("sheets read", sorted({*known, *paths}))
        marks = Marks(marked)
        for sheet in sheets:
            _remember(sheet, marks)
        record.set_notices("sheets", [notice for sheet in sheets for notice in sheet.notices])
        _note_rows(marked, {n: row for sheet in reversed(sheets) for n, row in sheet.rows.items()})
    names = {person.number: person.who for person in (*marked.people, *marked.removed)}
    labelled = ((marks.fields[edit.field].label, edit) for edit in cleared)
    if said := [f"the {it} of {names[e.person]}, which was {e.was}" for it, e in labelled if it]:
        record.news.append(f"Emptied in a score sheet: {some(said)}.")
    return next((sheet for sheet in sheets if sheet.name == SCORES), None)


def _remember(sheet: SheetReading, marks: Marks) -> None:
    record, texts = marks.record, {key: cell.text for key, cell in sheet.cells.items()}
    hold(record, sheet.name, sheet.edition, {**held(record, sheet.name, sheet.edition), **texts})
    sheet.check_lost_rows(marks)
    for key, cell in sheet.cells.items():  # Rows get sorted, and folders moved.
        for mark in marks.standing.get(key, ()):
            if mark.sheet == sheet.name and mark.place != cell.place:
                record.sql("UPDATE mark SET place = ? WHERE id = ?", cell.place, mark.number)


def _note_rows(marked: MarkedClass, rows: dict[int, str]) -> None:
    for person in marked.people:
        if person.sheet_row != (row := rows.get(person.number, "")):
            person.sheet_row = row
            marked.record.sql("UPDATE person SET sheet_row = ? WHERE id = ?", row, person.number)
