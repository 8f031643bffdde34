"""Finding the one file to mark in a folder or a zip. Nothing is ever unpacked to disk.

autograder.py, Gradescope and a class's marking all search here, so they always agree.
"""

from __future__ import annotations

import functools
import io
import os
import re
import shutil
import stat
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import IO, NamedTuple

from hogkit import ROOT
from hogkit.engine.assignment import load_assignment
from hogkit.engine.results import Failure
from hogkit.engine.source import MAX_BYTES, read_bytes, unreadable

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


# The search

MAX_ENTRIES = 2000  # Of a student's zip, and of the scripts that are looked into.
MAX_CANDIDATES = 20
_MOST_NAMES_SHOWN = 5


class Found(NamedTuple):
    parts: tuple[str, ...]  # Of its path: any folders and zip, then its name.
    place: Location
    data: bytes

    @property
    def name(self) -> str:
        return self.parts[-1]


def games() -> list[str]:
    """Return the games that this copy can mark. A starter has the grader for one only."""
    names = sorted(path.parent.name for path in Path(ROOT, "hogkit").glob("*/project.py"))
    return [name for name in names if Path(ROOT, f"{name}_grader.py").exists()]


def game_of(data: bytes) -> str:
    """Tell from its functions which game a file is for, or return ""."""
    names = set(re.findall(r"def +(\w+)", data.replace(b"\0", b"").decode("latin-1")))
    counts = {game: len(names & own) for game, own in _own_functions().items()}
    best = [game for game, count in counts.items() if count and count == max(counts.values())]
    return best[0] if len(best) == 1 else ""


@functools.cache
def _own_functions() -> dict[str, set[str]]:
    """Return each game's problems that tell it apart. Any script may have a main."""
    asked = {game: {p.name for p in load_assignment(game).problems} - {"main"} for game in games()}
    return {
        game: names.difference(*(asked[other] for other in asked if other != game))
        for game, names in asked.items()
    }


def likeness(path: str, game: str) -> int:
    """Rate a file name: 2 for GAME.py and its renamed copies, 1 for any other script, else 0."""
    name = re.split(r"[/\\]", path)[-1].lower()
    if is_clutter(path) or not name.endswith((".py", ".py.txt", f"{game}.txt")):
        return 0
    renamed = rf"(copy of )?{re.escape(game)}([ _-]*(\(\d+\)|\d|copy))*(\.py)*(\.txt)?"
    return 2 if re.fullmatch(renamed, name) else 1


def find(path: str, game: str) -> tuple[str, bytes]:
    """Return the name and content of the file at PATH, or of the one in that folder or zip."""
    if not is_bundle(path):
        return os.path.basename(path), handed_in(path)[path]
    found = search(_list(path), game)
    return found.name, found.data


def search(items: Sequence[Item], game: str, named_for_student: bool = False) -> Found:
    """Return the submission among ITEMS and the zips among them, or raise Failure.

    A lone script that is NAMED_FOR_STUDENT is theirs even if nothing in it says which game.
    """
    files = list(_open_zips(items))
    scripts, unread = _candidates(files, game, named_for_student)
    if not scripts:
        raise _none_found(game, files, unread)
    path = _the_one({path: found.data for path, found in scripts.items()}, game)
    # What could not be read may be the real file, unless the chosen one has the better name.
    for item in unread:
        if likeness(item.path, game) >= likeness(path, game):
            raise _no_file(f"{item.path} {item.trouble}.", game)
    return scripts[path]


def is_bundle(path: str) -> bool:
    return os.path.isdir(path) or _is_zip(path)


def handed_in(path: str) -> dict[str, bytes]:
    """Read the one file at PATH, or each game's candidates in that folder or zip."""
    if is_bundle(path):
        files = list(_open_zips(_list(path)))
        scripts = [_candidates(files, game)[0] for game in games()]
        return {name: found.data for each in scripts for name, found in each.items()}
    try:
        return {path: read_bytes(path)}
    except OSError as error:
        raise unreadable(path, error) from None


def _list(path: str) -> list[Item]:
    try:
        return list_folder(path) if os.path.isdir(path) else _list_zip(Location(path))
    except TooMany:
        raise _too_many() from None
    except Unreadable as error:
        raise _bad_zip(f"{os.path.basename(path)} {error}.") from None
    except OSError as error:
        raise unreadable(path, error) from None


def _list_zip(place: Location) -> list[Item]:
    return list_zip(place, MAX_STUDENT_ZIP_BYTES, MAX_ENTRIES)


def _is_zip(path: str) -> bool:
    return path.lower().endswith(".zip")


def _open_zips(items: Sequence[Item]) -> Iterator[Item]:
    """Yield the files in ITEMS, each zip replaced by what it holds. Zips within those stay shut."""
    opened = 0
    for item in items:
        if item.place and _is_zip(item.path) and not is_clutter(item.path):
            if (opened := opened + 1) > MAX_CANDIDATES:
                raise _too_many()
            try:
                held = [inner for inner in _list_zip(item.place) if not inner.is_folder]
                yield from (inner._replace(parts=item.parts + inner.parts) for inner in held)
            except OSError as error:
                yield Item(item.parts, trouble=trouble_with(error))
        elif not item.is_folder:
            yield item


def _candidates(
    files: Sequence[Item], game: str, named_for_student: bool = False
) -> tuple[dict[str, Found], list[Item]]:
    """Return the scripts that could be the submission, by path, and what could not be read."""
    rated = [(likeness(item.path, game), item, item.place) for item in files if item.place]
    best = max((rating for rating, _, _ in rated), default=0)
    wanted = [(item, place) for rating, item, place in rated if best and rating == best]
    if len(wanted) > MAX_ENTRIES:
        raise _too_many()
    accepted = (game, "") if named_for_student and len(wanted) == 1 else (game,)
    scripts: dict[str, Found] = {}
    unread = [item for item in files if item.trouble]
    for item, place in wanted:
        try:
            data = place.read()
        except OSError as error:
            unread.append(Item(item.parts, trouble=trouble_with(error)))
            continue
        if best == 2 or game_of(data) in accepted:
            path = item.path
            while path in scripts:  # A zip can hold one name twice.
                path = f"(again)/{path}"
            scripts[path] = Found(item.parts, place, data)
        if len(scripts) > MAX_CANDIDATES:
            raise _too_many()
    return scripts, unread


def _the_one(files: Mapping[str, bytes], game: str) -> str:
    paths = sorted(files)
    if len(set(files.values())) > 1:
        raise Failure(f"These differ, and each could be {game}.py: {', '.join(paths)}.").because(
            "ambiguous-file", f"Hand in one file only, named {game}.py."
        )
    return min(paths, key=len)


def _none_found(game: str, files: Sequence[Item], unread: Sequence[Item]) -> Failure:
    start = f"No {game}.py was found in what was handed in."
    if unread:
        what = f"{start} {unread[0].path} {unread[0].trouble}."
        return _bad_zip(what) if ".zip" in unread[0].path.lower() else _no_file(what, game)
    if not files:
        return _no_file(f"{start} There are no files.", game)
    names = ", ".join(item.path for item in files[:_MOST_NAMES_SHOWN])
    more = len(files) - _MOST_NAMES_SHOWN
    return _no_file(f"{start} There is only: {names}{f' and {more} more' * (more > 0)}.", game)


def _no_file(what: str, game: str) -> Failure:
    return Failure(what).because("no-file", f"Hand in the file {game}.py itself.")


def _bad_zip(what: str) -> Failure:
    return Failure(what).because("bad-zip", "Hand in the .py file itself, not a zip.")


def _too_many() -> Failure:
    return Failure("Too many files were handed in to search them all.").because(
        "too-many-files", "Hand in the one .py file that you edited."
    )
