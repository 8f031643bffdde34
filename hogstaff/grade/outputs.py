"""Writing into DIR without losing anything that a person put there."""

from __future__ import annotations

import errno
import hashlib
import itertools
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from hogkit.grading.files import write_atomically
from hogstaff import StaffError
from hogstaff.grade.store import FOLDER
from hogstaff.sheets import Cell, write_csv

GRADES = "grades.csv"
CLASS_PAGE = "class.html"
FEEDBACK = "feedback"

# A page ends with a seal: a digest of what it was made from, and one of the page itself.
_SEAL = re.compile(rb"<!-- hogstaff grade (\w+) (\w+) -->\n\Z")
_HALF_WRITTEN = re.compile(r"\.(.+)\.[0-9]+\.part")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


@contextmanager
def claim(directory: Path) -> Iterator[None]:
    """Keep other runs out of DIRECTORY. The system lets go when this process ends, however."""
    (directory / FOLDER).mkdir(parents=True, exist_ok=True)
    with open(directory / FOLDER / "lock", "ab") as file:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            # Any other error is a network drive that has no locks.
            if error.errno in (errno.EACCES, errno.EAGAIN):
                raise StaffError(f"Another run is grading into {directory}.") from None
        _sweep(directory)
        yield


def _sweep(directory: Path) -> None:
    """Remove what a killed run had half written."""
    for pattern in ("", f"{FEEDBACK}/", f"{FOLDER}/**/"):
        for path in directory.glob(f"{pattern}.*.part"):
            match = _HALF_WRITTEN.fullmatch(path.name)
            if match and (pattern or match[1] in (GRADES, CLASS_PAGE)):
                path.unlink()


class Outputs:
    """The files that people open. One that isn't as we left it is copied before it is replaced."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.copies: list[tuple[Path, Path]] = []
        self._pages: set[Path] = set()

    def write_grades(self, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
        path = self.directory / GRADES
        last, draft = (self.directory / FOLDER / f"grades.{name}" for name in ("last", "next"))
        write_csv(draft, header, rows)
        present, wanted = _content(path), draft.read_bytes()
        if present != wanted:
            if present and present != _content(last):
                self._keep_copy(path, present)
            _replace(path, wanted)
        os.replace(draft, last)

    def write_page(self, name: str, made_from: str, make: Callable[[], str]) -> None:
        """Write the page that MAKE returns, unless the one there was MADE_FROM the same."""
        path = self.directory / name
        self._pages.add(path)
        present, basis = _content(path), digest(made_from.encode("utf-8", "backslashreplace"))
        if _basis(present) == basis:
            return
        if present and not _basis(present):
            self._keep_copy(path, present)
        page = make().encode("utf-8", "backslashreplace")
        _replace(path, page + f"<!-- hogstaff grade {basis} {digest(page)} -->\n".encode())

    def remove_stale(self, pattern: str) -> None:
        """Remove our own unedited pages that match PATTERN, but were not asked for in this run."""
        for path in self.directory.glob(pattern):
            if path not in self._pages and _basis(_content(path)):
                path.unlink()

    def _keep_copy(self, path: Path, content: bytes) -> None:
        names = (path.with_name(f"{path.stem}.edited-{n}{path.suffix}") for n in itertools.count(1))
        copy = next(name for name in names if not name.exists() or _content(name) == content)
        write_atomically(copy, content)
        self.copies.append((path, copy))


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""


def _basis(page: bytes) -> str:
    """Return what PAGE was made from, or "" unless it is exactly as we wrote it."""
    seal = _SEAL.search(page, max(0, len(page) - 100))
    return seal[1].decode() if seal and seal[2].decode() == digest(page[: seal.start()]) else ""


def _replace(path: Path, content: bytes) -> None:
    try:
        write_atomically(path, content)
    except PermissionError:
        raise StaffError(
            f"{path} can't be replaced. If it is open in another program, close it and run this "
            "again: the marks are saved, so that will be quick."
        ) from None
