"""What earlier runs wrote and saw, which is how a later one knows what was typed, and when."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from hogkit.grading.files import write_atomically
from hogkit.terminal import say
from hogstaff import StaffError
from hogstaff.formats.sheets import tidy
from hogstaff.grade.entry import Entry
from hogstaff.grade.saved import DAMAGE
from hogstaff.gradebook.marks import looks_like_date, number
from hogstaff.outputs import RECORD
from hogstaff.people import Identity, id_key

FORMAT = 1


class Ledger:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self._path = directory / RECORD / "gradebook.json"
        self.sheets: list[str] = []  # The last gradebook's --scores.
        self.ever_named: set[str] = set()  # Those of every run.
        self._cells: dict[tuple[str, str], set[str]] = {}  # That we wrote, by id and field.
        self._last_file: dict[str, str] = {}  # By student: the digest at the last look.
        self._made_for: dict[str, str] = {}  # By student and mark: the digest when it was typed.
        self._format_1_files: list[str] = []  # For hogstaff.outputs.
        try:
            self._read()
        except FileNotFoundError:
            pass
        except DAMAGE:
            warning = (
                f"{self._path} is damaged, and is started again. No mark is lost, but it no longer "
                "knows which file each override was made for."
            )
            say(warning, "yellow")

    def _read(self) -> None:
        saved = json.loads(self._path.read_bytes())
        if saved["format"] > FORMAT:
            raise StaffError(f"{self._path} was written by a later hogstaff. Upgrade this one.")
        self.note_cells((str(id_), str(field), str(text)) for id_, field, text in saved["cells"])
        self._format_1_files = list(saved["files"])
        self.sheets = list(map(str, saved.get("sheets", ())))
        self.ever_named = set(map(str, saved.get("ever_named", ())))
        self._last_file = {**saved.get("last_file", {})}
        self._made_for = {**saved.get("made_for", {})}

    def save(self) -> None:
        saved = {
            "format": FORMAT,
            "cells": sorted([*key, text] for key, texts in self._cells.items() for text in texts),
            "files": self._format_1_files,
            "sheets": self.sheets,
            "ever_named": sorted({*self.ever_named, *self.sheets}),
            "last_file": self._last_file,
            "made_for": self._made_for,
        }
        write_atomically(self._path, json.dumps(saved))

    def note_cells(self, cells: Iterable[tuple[str, str, str]]) -> None:
        """Remember that we put these in the score sheet. Each is an id, a field and the text."""
        for id_, field, text in cells:
            self._cells.setdefault((id_key(id_), field), set()).add(tidy(text))

    def wrote(self, who: Identity, field: str, text: str) -> bool:
        """Whether TEXT is empty, or can be what a spreadsheet made of something we wrote."""
        ours = self._cells.get((id_key(who.shown_id), field), set())
        if not text or text in ours:
            return True
        if field == "proposed":
            # Where commas are decimal, 2.5 becomes the second of May.
            return looks_like_date(text) or number(text) in [number(mark) for mark in ours if mark]
        return any(
            id_key(text) == id_key(our) or text == our.encode("cp1252", "replace").decode("cp1252")
            for our in ours
        )

    def note_file(self, who: Identity, entry: Entry, nothing_typed: bool = False) -> None:
        """Remember the oldest file that a mark can have been typed for, unless one is known."""
        earlier = entry.replaced.text_digest if entry.replaced else entry.earlier_digest
        oldest = entry.text_digest if nothing_typed or earlier is None else earlier
        self._last_file.setdefault(_key(who), oldest)

    def made_for_earlier_file(
        self, who: Identity, entry: Entry, marks: Mapping[str, str], keep: bool
    ) -> list[str]:
        """Return the fields of the MARKS that may be older than ENTRY's file. KEEP says they hold.

        A mark that we have not seen was typed since the last look, and so perhaps before a file
        that arrived since then.
        """
        self.note_file(who, entry)
        now, last = entry.text_digest, self._last_file[_key(who)]
        self._last_file[_key(who)] = now
        keys = {field: f"{_key(who)}: {field} {mark}" for field, mark in marks.items()}
        for key in keys.values():
            self._made_for[key] = now if keep else self._made_for.get(key, last)
        return [field for field, key in keys.items() if self._made_for[key] != now]


def _key(who: Identity) -> str:
    return who.shown_id or " ".join([who.name, *who.submissions])
