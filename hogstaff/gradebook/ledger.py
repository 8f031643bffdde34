"""What these commands wrote before, which is how they can tell what a person has typed since."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from hogkit.grading.files import write_atomically
from hogkit.terminal import say
from hogstaff import StaffError
from hogstaff.grade.store import FOLDER

FORMAT = 1


class Ledger:
    def __init__(self, directory: Path) -> None:
        self._path = directory / FOLDER / "gradebook.json"
        self.cells: set[tuple[str, str, str]] = set()  # Of the score sheet: id, field, text.
        self._files: set[str] = set()  # Digests.
        try:
            saved = json.loads(self._path.read_bytes())
            if saved["format"] != FORMAT:
                raise StaffError(f"{directory} was written by a later hogstaff. Upgrade this one.")
            self.cells = {(str(id_), str(field), str(text)) for id_, field, text in saved["cells"]}
            self._files = set(map(str, saved["files"]))
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            pass  # Then everything counts as typed, which loses nothing.

    def note_cells(self, cells: Iterable[tuple[str, str, str]]) -> None:
        self.cells.update(cells)
        self._save()

    def write(self, path: Path, content: bytes) -> None:
        """Write PATH. If it holds anything that we didn't write, keep that under another name."""
        old = path.read_bytes() if path.exists() else b""
        if old and old != content and _digest(old) not in self._files:
            names = (path.with_name(f"{path.stem}.edited-{n}{path.suffix}") for n in count(1))
            kept = next(name for name in names if not name.exists())
            write_atomically(kept, old)
            say(f"{path} held changes that were not made by hogstaff. They are kept in {kept}.")
        self._files.add(_digest(content))
        self._save()
        write_sheet(path, content)

    def _save(self) -> None:
        saved = {"format": FORMAT, "cells": sorted(self.cells), "files": sorted(self._files)}
        write_atomically(self._path, json.dumps(saved))


def write_sheet(path: Path, content: bytes) -> None:
    try:
        write_atomically(path, content)
    except PermissionError:
        raise StaffError(f"{path} can't be written. If it is open in Excel, close it.") from None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
