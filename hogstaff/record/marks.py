"""What staff have typed. Each value is added, with who, when and for which file, and none is lost.

An edit replaces only the value that its sheet showed. So where two people change one mark, each
unaware of the other, both values stand, and the total waits until they agree.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from hogstaff.formats.fields import (
    ADJUSTMENT,
    CORRECTNESS,
    DAYS_LATE,
    EXTENSION,
    STYLE,
    TA,
    SheetField,
    sheet_fields,
)
from hogstaff.formats.sheets import cell_text
from hogstaff.notices import some
from hogstaff.record.classes import MarkedClass, Person
from hogstaff.record.database import now, user

FOR_ONE_FILE = (CORRECTNESS, STYLE, ADJUSTMENT, DAYS_LATE)  # A new file puts these in question.
# These concern the code, so a partner's counts for whoever has none of their own.
SHARED = (CORRECTNESS, STYLE, DAYS_LATE, EXTENSION)

_MARKS = "SELECT person, field, id, text, for_file, sheet, place, typed_at, typed_by FROM mark"

CellKey = tuple[int, str]  # A person's number, and a field.


class Mark(NamedTuple):
    number: int
    text: str
    for_file: str | None
    sheet: str
    place: str
    when: str
    by: str

    @property
    def setter(self) -> str:
        """Who set it. Of a sheet, all that is known is whose command read it."""
        return f"{self.place} (read by {self.by})" if self.sheet else self.by


class Edit(NamedTuple):
    """A cell that someone changed, from what it WAS as far as they could see."""

    person: int
    field: str
    was: str
    text: str
    for_file: str | None
    sheet: str
    place: str
    by: str = ""


def file_now(person: Person) -> str | None:
    return person.pairs[0].file.text_digest if person.pairs else None


class Marks:
    """The values that stand, as of now."""

    def __init__(self, marked: MarkedClass) -> None:
        self.marked, self.record = marked, marked.record
        self.fields = sheet_fields(marked.rubric)
        self.standing: dict[CellKey, list[Mark]] = {}
        for person, field, *mark in self.record.sql(f"{_MARKS} WHERE stands ORDER BY id"):
            if field in self.fields:
                self.standing.setdefault((person, field), []).append(Mark(*mark))

    def of(self, person: int, field: str) -> list[Mark]:
        """Return the first mark with each value. More than one is a conflict."""
        by_value: dict[Decimal | str, Mark] = {}
        for mark in self.standing.get((person, field), ()):
            by_value.setdefault(self.fields[field].value(mark.text), mark)
        return list(by_value.values())

    def text(self, person: int, field: str) -> str | None:
        """Return what a sheet should show, or None if there is a conflict. Notes are joined."""
        texts = [cell_text(self.fields[field].value(mark.text)) for mark in self.of(person, field)]
        if self.fields[field].read:
            return None if texts[1:] else "".join(texts)
        return "".join(texts[-1:]) if field == TA else "\n\n".join(filter(None, texts))

    def apply(self, edits: Sequence[Edit], lost_sheets: Iterable[str] = ()) -> list[Edit]:
        """Record EDITS, which were all made unaware of each other. Return those that cleared."""
        added: set[CellKey] = set()
        replaced: set[int] = set()
        cleared = []
        for edit in sorted(edits, key=lambda edit: not edit.text):
            key, field = (edit.person, edit.field), self.fields[edit.field]
            standing, shown = self.standing.get(key, []), self.text(*key)
            # A conflict with a sheet that has gone could never be settled there.
            seen = {mark.number for mark in standing if shown is None and mark.sheet in lost_sheets}
            seen |= {m.number for m in standing if _is_same(field, edit.was, m.text, shown)}
            same = [mark for mark in standing if _is_same(field, edit.text, mark.text)]
            if edit.text:
                stands = True
                added.add(key)
                if edit.was and field.read and not standing:
                    self._contest_emptying(key)
            else:  # Emptying a cell conflicts only with a change to what was in it.
                is_contested = bool(seen & replaced or (standing and not seen))
                stands = is_contested and bool(field.read)
                cleared += [edit] if seen and key not in added else []
            replaced |= seen if edit.text else set()
            for number in seen:
                self.record.sql("UPDATE mark SET stands = 0 WHERE id = ?", number)
            for_file = same[0].for_file if same else edit.for_file  # A copy is no newer.
            typed = (edit.text, for_file, edit.sheet, edit.place, now(), edit.by or user(), stands)
            self.record.insert("mark", [(None, *key, *typed)])
        return cleared

    def _contest_emptying(self, key: CellKey) -> None:
        """If the site has emptied a cell that a sheet still showed, that change stands too."""
        last = "SELECT max(id) FROM mark WHERE person = ? AND field = ?"
        emptied = "text = '' AND sheet = ''"
        self.record.sql(f"UPDATE mark SET stands = 1 WHERE {emptied} AND id = ({last})", *key)

    def enter(self, person: Person, field: str, text: str, by: str, is_sure: bool = False) -> None:
        """Replace all that stands, for someone on the site who has been shown all of it.

        If they are SURE, it is not put in question for its size.
        """
        key = person.number, field
        self.record.sql("UPDATE mark SET stands = 0 WHERE person = ? AND field = ?", *key)
        typed = (text, file_now(person), "", "the course site", now(), by, bool(text))
        number = self.record.insert("mark", [(None, *key, *typed)])
        if is_sure:
            self.record.set("kept marks", [*self.record.get("kept marks", []), number])

    def history(self, people: Sequence[Person]) -> list[tuple[Person, str, Mark]]:
        """Return every value there has been for PEOPLE, with its field, the latest first."""
        by_number = {person.number: person for person in people}
        query = f"{_MARKS} WHERE person IN ({', '.join('?' * len(people))}) ORDER BY id DESC"
        rows = self.record.sql(query, *by_number)
        return [(by_number[n], name, Mark(*mark)) for n, name, *mark in rows if name in self.fields]

    def keep_overrides(self) -> None:
        """Record that each mark which was typed for an earlier file holds for the present one.

        Any that was in question for its size alone holds too.
        """
        files = {person.number: file_now(person) for person in self.marked.people}
        names, kept = {person.number: person.who for person in self.marked.people}, []
        for (person, field), marks in self.standing.items():
            for mark in marks if field in FOR_ONE_FILE + SHARED and person in files else ():
                if mark.for_file != files[person]:
                    self.record.sql("UPDATE mark SET stands = 0 WHERE id = ?", mark.number)
                    again = (mark.text, files[person], mark.sheet, mark.place, now(), user(), True)
                    self.record.insert("mark", [(None, person, field, *again)])
                    kept.append(f"the {self.fields[field].label} of {names[person]}, {mark.text}")
        self.record.news += [f"Kept for the present file: {some(kept)}."] if kept else []
        self.record.set("kept up to", self.record.sql("SELECT max(id) FROM mark")[0][0])

    def tas(self) -> dict[str, str]:
        """Return the TA of each pair, by key, that has one: the last that any of them was given."""
        found = {
            pair.key: [m for p in pair.people for m in self.standing.get((p.number, TA), ())]
            for pair in self.marked.pairs
        }
        return {key: max(marks).text for key, marks in found.items() if marks}

    def give_tas(self, tas: Mapping[str, str]) -> None:
        """Give each student who has no TA that of their pair in TAS, by key."""
        given = {
            person.number: Edit(person.number, TA, "", tas[pair.key], None, "", "hogstaff oral")
            for pair in reversed(self.marked.pairs)
            for person in pair.people
            if pair.key in tas and not self.of(person.number, TA)
        }
        self.apply(list(given.values()))


def _is_same(field: SheetField, text: str, *others: str | None) -> bool:
    return any(other is not None and field.value(text) == field.value(other) for other in others)
