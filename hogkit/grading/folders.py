"""A folder or a zip as one flat list of items. Nothing is ever unpacked to disk."""

from __future__ import annotations

import functools
import io
import os
import re
import shutil
import stat
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from typing import IO, NamedTuple

from hogkit.grading.source import MAX_BYTES

MAX_LISTED = 200_000
MAX_STUDENT_ZIP_BYTES = 50_000_000
_CLUTTER = ("__MACOSX", "__pycache__", "hogkit", "venv", "site-packages")
_SYSTEM_FILES = ("__macosx", "__pycache__", "thumbs.db", "desktop.ini", "icon\r")
_UTF8_FLAG = 0x800
# The byte with that flag, in an entry's own header and in the index.
_SAYS_UTF8 = re.compile(rb"(PK\x03\x04.{3}|PK\x01\x02.{5})\x08", re.DOTALL)
_ENCRYPTED_FLAG = 0x1
_LINK = "is a link, which is never followed"


class Unreadable(OSError):
    """A file or an archive that can't or mustn't be read. The message completes "It ..."."""


class TooMany(Unreadable):
    """It holds more files than are ever searched."""


class Location(NamedTuple):
    """Where a file is: a path, then its position in each zip on the way to it."""

    path: str
    positions: tuple[int, ...] = ()

    def read(self, limit: int = MAX_BYTES) -> bytes:
        """Return the content, cut just past LIMIT."""
        with self.open() as file:
            return file.read(limit + 1)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if not self.positions:
            with open(self.path, "rb") as file:
                yield file
            return
        archive = Location(self.path, self.positions[:-1]).as_zip()
        with _zip_errors("is damaged"), _open_member(archive, self.positions[-1]) as member:
            yield member

    def as_zip(self) -> zipfile.ZipFile:
        facts = os.stat(self.path)
        with _zip_errors("is damaged, or is no zip"):
            return _open_zip(self, (facts.st_mtime_ns, facts.st_size, facts.st_ino, os.getpid()))


@contextmanager
def _zip_errors(trouble: str) -> Iterator[None]:
    try:
        yield
    except (Unreadable, PermissionError):
        raise
    except Exception:  # Each packing method has errors of its own.
        raise Unreadable(trouble) from None


def _open_member(archive: zipfile.ZipFile, position: int) -> IO[bytes]:
    entry = archive.infolist()[position]
    if entry.flag_bits & _ENCRYPTED_FLAG:
        raise Unreadable("needs a password")
    try:
        member = archive.open(entry)
    except RuntimeError:
        raise Unreadable("is packed by an unusual method") from None
    if entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return member
    # With the other methods zipfile unpacks all that it has read, and 4 KB can become 5 GB.
    assert isinstance(member, zipfile.ZipExtFile)
    member.MIN_READ_SIZE = 16
    unpacked = io.BytesIO()
    with member:
        shutil.copyfileobj(member, unpacked, member.MIN_READ_SIZE)
    unpacked.seek(0)
    return unpacked


@functools.lru_cache(maxsize=2)
def _open_zip(place: Location, version: object) -> zipfile.ZipFile:
    """Keep the download open: reading its index for each student would take quadratic time."""
    try:
        return zipfile.ZipFile(io.BytesIO(_whole(place)) if place.positions else place.path)
    except UnicodeDecodeError:
        # One name that wrongly claims to be UTF-8 makes zipfile refuse them all. Drop the claims.
        return zipfile.ZipFile(io.BytesIO(_SAYS_UTF8.sub(b"\\1\0", _whole(place))))


def _whole(place: Location) -> bytes:
    data = place.read(MAX_STUDENT_ZIP_BYTES)
    _check_size(len(data), MAX_STUDENT_ZIP_BYTES)
    return data


class Item(NamedTuple):
    """A file, or a folder if it has neither a place nor any trouble."""

    parts: tuple[str, ...]
    place: Location | None = None
    trouble: str = ""  # Why it is not read. Completes "It ...".

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def is_folder(self) -> bool:
        return self.place is None and not self.trouble


def is_clutter(path: str) -> bool:
    """Whether PATH is something that a system or an editor added, and never a student's work."""
    parts = path.replace("\\", "/").split("/")
    return any(part in _CLUTTER or (part.startswith(".") and part.strip(".")) for part in parts)


def trouble_with(error: OSError) -> str:
    return str(error) if isinstance(error, Unreadable) else f"could not be read ({error.strerror})"


def list_folder(top: str, skip: str = "") -> list[Item]:
    """List everything under TOP but the folder SKIP. Links are listed and never followed."""
    items: list[Item] = []
    skipped = os.path.realpath(skip) if skip else None
    waiting: list[tuple[str, tuple[str, ...]]] = [(os.path.realpath(top), ())]
    while waiting:
        _check_count(len(items), MAX_LISTED)
        folder, parents = waiting.pop()
        try:
            entries = list(os.scandir(folder))
        except OSError as error:
            if not parents:
                raise
            items.append(Item(parents, trouble=trouble_with(error)))
            continue
        for entry in entries:
            parts = (*parents, tidy(entry.name))
            if _is_system_file(entry.name) or entry.path == skipped:
                continue
            if entry.is_symlink():
                items.append(Item(parts, trouble=_LINK))
            elif entry.is_dir():
                items.append(Item(parts))
                if not is_clutter(entry.name):
                    waiting.append((entry.path, parts))
            elif entry.is_file():
                items.append(Item(parts, Location(entry.path)))
            else:
                items.append(Item(parts, trouble="is not an ordinary file"))
    return sorted(items, key=lambda item: (item.parts, item.place or ()))


def list_zip(place: Location, max_bytes: int, max_entries: int) -> list[Item]:
    """List a zip from its index alone, or raise Unreadable."""
    if not place.positions:
        _check_size(os.path.getsize(place.path), max_bytes)
    entries = place.as_zip().infolist()
    _check_count(len(entries), max_entries)
    _check_size(sum(entry.file_size for entry in entries), max_bytes)
    return list(_zip_items(place, entries))


def _zip_items(place: Location, entries: Iterable[zipfile.ZipInfo]) -> Iterator[Item]:
    for position, entry in enumerate(entries):
        path = _zip_name(entry).replace("\\", "/")
        parts = tuple(part for part in path.split("/") if part not in ("", "."))
        if ".." in parts or (parts and re.match("/|[A-Za-z]:/", path)):
            raise Unreadable(f"holds a path that leaves its folder ({path[:100]})")
        visible = tuple(takewhile(lambda part: not _is_system_file(part), parts))
        if not visible:
            continue
        if visible != parts:
            # A zip needn't list its folders, so this may be the only sign of an empty one.
            yield Item(visible)
        elif stat.S_ISLNK(entry.external_attr >> 16):
            yield Item(parts, trouble=_LINK)
        elif path.endswith("/"):
            yield Item(parts)
        else:
            yield Item(parts, Location(place.path, (*place.positions, position)))


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """Return an entry's name. Many tools write UTF-8 without saying so."""
    return tidy(entry.filename, "utf-8" if entry.flag_bits & _UTF8_FLAG else "cp437")


def _check_count(files: int, limit: int) -> None:
    if files > limit:
        raise TooMany(f"holds more than the limit of {limit:,} files")


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Unreadable(f"holds more than the limit of {limit // 1_000_000:,} MB")


def _is_system_file(name: str) -> bool:
    return name.startswith(".") or name.lower() in _SYSTEM_FILES


def tidy(name: str, read_as: str = "utf-8") -> str:
    """Spell a name one way on every system: macOS splits accents off, and Linux keeps bytes."""
    if name.isascii():
        return name
    raw = name.encode(read_as, "surrogatepass" if os.name == "nt" else "surrogateescape")
    try:
        name = raw.decode()
    except UnicodeDecodeError:
        name = raw.decode("cp1252" if read_as == "utf-8" else read_as, "replace")
    return unicodedata.normalize("NFC", name)
