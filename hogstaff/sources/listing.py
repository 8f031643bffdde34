"""A folder or a zip as one flat list of items. Nothing is ever unpacked to disk."""

from __future__ import annotations

import codecs
import functools
import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from hogkit.grading.locate import is_clutter
from hogkit.grading.source import MAX_BYTES

MAX_DOWNLOAD_BYTES = 1_000_000_000
MAX_DOWNLOAD_ENTRIES = 200_000
MAX_STUDENT_ZIP_BYTES = 50_000_000
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OverflowError)
_SYSTEM_FILES = ("__macosx", "__pycache__", "thumbs.db", "desktop.ini", "icon\r")
_UTF8_FLAG = 0x800
_ENCRYPTED_FLAG = 0x1


class Unreadable(OSError):
    """A file or an archive that can't or mustn't be read. The message completes "It ..."."""


class Place(NamedTuple):
    """Where a file is: a path, then its position in each zip on the way to it."""

    path: str
    positions: tuple[int, ...] = ()

    def read(self, limit: int = MAX_BYTES) -> bytes:
        """Return the content, cut just past LIMIT."""
        with self._open() as file:
            return file.read(limit + 1)

    def lines(self) -> Iterator[str]:
        """Yield a text file's lines one at a time, however large it is."""
        start = self.read(MAX_BYTES)
        with self._open() as file:
            text = io.TextIOWrapper(file, _encoding(start), "replace")
            yield from iter(lambda: text.readline(MAX_BYTES), "")

    @contextmanager
    def _open(self) -> Iterator[IO[bytes]]:
        if not self.positions:
            with open(self.path, "rb") as file:
                yield file
            return
        archive = Place(self.path, self.positions[:-1]).as_zip()
        try:
            entry = archive.infolist()[self.positions[-1]]
            if entry.flag_bits & _ENCRYPTED_FLAG:
                raise Unreadable("needs a password")
            # zipfile puts no bound on what a few bytes of the other methods unpack to.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Unreadable("is packed by an unusual method")
            with archive.open(entry) as member:
                yield member
        except (*_ZIP_ERRORS, IndexError):
            raise Unreadable("is damaged") from None

    def as_zip(self) -> zipfile.ZipFile:
        facts = os.stat(self.path)
        try:
            return _open_zip(self, (facts.st_mtime_ns, facts.st_size, facts.st_ino, os.getpid()))
        except _ZIP_ERRORS:
            raise Unreadable("is damaged, or is no zip") from None


def _encoding(start: bytes) -> str:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    try:
        codecs.getincrementaldecoder("utf-8")().decode(start)
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8-sig"


@functools.lru_cache(maxsize=2)
def _open_zip(place: Place, version: object) -> zipfile.ZipFile:
    """Keep the download open: reading its index for each student would take quadratic time."""
    if not place.positions:
        return zipfile.ZipFile(place.path)
    data = place.read(MAX_STUDENT_ZIP_BYTES)
    _check_size(len(data), MAX_STUDENT_ZIP_BYTES)
    return zipfile.ZipFile(io.BytesIO(data))


class Item(NamedTuple):
    """A file, or a folder if it has neither a place nor any trouble."""

    parts: tuple[str, ...]
    place: Place | None = None
    trouble: str = ""  # Why it is not read. Completes "It ...".

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def is_folder(self) -> bool:
        return self.place is None and not self.trouble


def list_folder(top: Path, skip: Path | None = None) -> list[Item]:
    """List everything under TOP but the folder SKIP. Links are listed and never followed."""
    items = []
    skipped = os.path.realpath(skip) if skip else None
    waiting: list[tuple[str, tuple[str, ...]]] = [(os.path.realpath(top), ())]
    while waiting:
        folder, parents = waiting.pop()
        try:
            entries = list(os.scandir(folder))
        except OSError as error:
            if not parents:
                raise
            items.append(Item(parents, trouble=f"could not be read ({error.strerror})"))
            continue
        for entry in entries:
            parts = (*parents, tidy(entry.name))
            if _is_system_file(entry.name) or entry.path == skipped:
                continue
            if entry.is_symlink():
                items.append(Item(parts, trouble="is a link, which is never followed"))
            elif entry.is_dir():
                items.append(Item(parts))
                if not is_clutter(entry.name):
                    waiting.append((entry.path, parts))
            elif entry.is_file():
                items.append(Item(parts, Place(entry.path)))
            else:
                items.append(Item(parts, trouble="is not an ordinary file"))
    return sorted(items, key=lambda item: (item.parts, item.place or ()))


def list_zip(place: Place, max_bytes: int, max_entries: int) -> list[Item]:
    """List a zip from its index alone, or raise Unreadable."""
    if not place.positions:
        _check_size(os.path.getsize(place.path), max_bytes)
    entries = place.as_zip().infolist()
    if len(entries) > max_entries:
        raise Unreadable(f"holds more than the limit of {max_entries:,} files")
    _check_size(sum(entry.file_size for entry in entries), max_bytes)
    return list(_zip_items(place, entries))


def _zip_items(place: Place, entries: Iterable[zipfile.ZipInfo]) -> Iterator[Item]:
    for position, entry in enumerate(entries):
        path = _zip_name(entry).replace("\\", "/")
        parts = tuple(part for part in path.split("/") if part not in ("", "."))
        if ".." in parts or (parts and re.match("/|[A-Za-z]:/", path)):
            raise Unreadable(f"holds a path that leaves its folder ({path[:100]})")
        if not parts or any(map(_is_system_file, parts)):
            continue
        if stat.S_ISLNK(entry.external_attr >> 16):
            yield Item(parts, trouble="is a link, which is never followed")
        elif path.endswith("/"):
            yield Item(parts)
        else:
            yield Item(parts, Place(place.path, (*place.positions, position)))


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """Return an entry's name. Many tools write UTF-8 without saying so."""
    if not entry.flag_bits & _UTF8_FLAG:
        try:
            return tidy(entry.filename.encode("cp437").decode())
        except UnicodeError:
            pass
    return tidy(entry.filename)


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Unreadable(f"holds more than the limit of {limit // 1_000_000:,} MB")


def _is_system_file(name: str) -> bool:
    return name.startswith(".") or name.lower() in _SYSTEM_FILES


def tidy(name: str) -> str:
    """Spell a name one way on every system: macOS splits accents off, and Linux keeps bytes."""
    if name.isascii():
        return name
    try:
        name.encode()
    except UnicodeEncodeError:
        raw = name.encode("utf-8", "surrogateescape")
        name = raw.decode(_encoding(raw + b"\n"), "replace")
    return unicodedata.normalize("NFC", name)


def top_level(items: Iterable[Item]) -> dict[str, list[Item]]:
    """Group ITEMS under the first part of their paths."""
    groups: dict[str, list[Item]] = {}
    for item in items:
        groups.setdefault(item.parts[0], []).append(item)
    return groups


def holds_folder(items: list[Item]) -> bool:
    """Whether a group from top_level is a folder, and not a file."""
    return any(len(item.parts) > 1 or item.is_folder for item in items)


def inside(items: Iterable[Item]) -> list[Item]:
    """Return what is in the folder that ITEMS are grouped under."""
    return [item._replace(parts=item.parts[1:]) for item in items if len(item.parts) > 1]
