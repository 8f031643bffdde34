"""Finding the real hog.py or pig.py among whatever a student handed in."""

from __future__ import annotations

import os
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from typing import IO

from hogkit.grading.results import Failure
from hogkit.grading.source import MAX_BYTES, read_bytes, unreadable

MAX_ENTRIES = 2000
MAX_CANDIDATES = 20
_CLUTTER = ("__MACOSX", "__pycache__", "hogkit", "venv", "site-packages")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError, EOFError)


def is_clutter(path: str) -> bool:
    """Whether PATH is something that a system or an editor added, and never a student's work."""
    parts = path.replace("\\", "/").split("/")
    return any(part in _CLUTTER or (part.startswith(".") and part.strip(".")) for part in parts)


def likeness(path: str, game: str) -> int:
    """Rate a file name: 2 for hog.py and its renamed copies, 1 for any other script, else 0."""
    name = re.split(r"[/\\]", path)[-1].lower()
    if is_clutter(path) or not name.endswith((".py", ".py.txt", f"{game}.txt")):
        return 0
    if re.fullmatch(rf"(copy of )?{game}([ _-]*(\(\d+\)|\d+|copy))*(\.py)*(\.txt)?", name):
        return 2
    given = re.match(r"((hog|pig)(_gui|_grader)?|autograder|dice|ucb)\b", name)
    return 0 if given and given[0] != game else 1


def choose(files: Mapping[str, bytes], game: str) -> str:
    """Return which of FILES (path to content) is the submission, or raise Failure."""
    best = max((likeness(path, game) for path in files), default=0)
    found = sorted(path for path in files if best and likeness(path, game) == best)
    if best == 1:
        found = [path for path in found if game_of(files[path]) == game]
    if not found:
        raise Failure(f"No {game}.py was found in what was handed in.").because(
            "no-file", f"Hand in the file {game}.py itself."
        )
    if len({files[path] for path in found}) > 1:
        raise Failure(f"These differ, and each could be {game}.py: {', '.join(found)}.").because(
            "ambiguous-file", f"Hand in one file only, named {game}.py."
        )
    return min(found, key=len)


def game_of(data: bytes) -> str:
    """Tell from its functions whether a file is "hog" or "pig", or return ""."""
    names = set(re.findall(rb"def +(\w+)", data.replace(b"\0", b"")))
    hog = len(names & {b"roll_dice", b"take_turn", b"select_dice", b"final_strategy"})
    pig = len(names & {b"rollDice", b"getScore", b"holdIfWinning", b"turn"})
    return "hog" if hog > pig else "pig" if pig > hog else ""


def is_bundle(path: str) -> bool:
    return os.path.isdir(path) or path.lower().endswith(".zip")


def handed_in(path: str) -> dict[str, bytes]:
    """Read the one file at PATH, or the scripts in that folder or zip. Or raise Failure."""
    try:
        return gather(path) if is_bundle(path) else {path: read_bytes(path)}
    except OSError as error:
        raise unreadable(path, error) from None


def gather(path: str) -> dict[str, bytes]:
    """Read the scripts in a folder or a zip, and in any zip directly inside a folder."""
    files: dict[str, bytes] = {}
    for name, data in _read_folder(path) if os.path.isdir(path) else read_zip(path):
        files[name] = data
        if len(files) > MAX_CANDIDATES:
            raise _too_much()
    return files


def _wanted(name: str) -> bool:
    return bool(likeness(name, "hog") or likeness(name, "pig"))


def _read_folder(top: str) -> Iterator[tuple[str, bytes]]:
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        for name in sorted(names):
            path = os.path.join(folder, name)
            shown = os.path.relpath(path, top).replace(os.sep, "/")
            # A link could point at the solutions, or at another student's work.
            if os.path.islink(path) or not os.path.isfile(path) or is_clutter(name):
                continue
            if name.lower().endswith(".zip"):
                yield from ((f"{shown}/{inner}", data) for inner, data in read_zip(path))
            elif _wanted(name):
                yield shown, read_bytes(path)


def read_zip(source: str | IO[bytes]) -> Iterator[tuple[str, bytes]]:
    """Yield the scripts in a student's zip, each cut just past the size limit."""
    try:
        with zipfile.ZipFile(source) as archive:
            if len(archive.infolist()) > MAX_ENTRIES:
                raise _too_much()
            for entry in archive.infolist():
                if _wanted(entry.filename):
                    with archive.open(entry) as file:
                        yield entry.filename, file.read(MAX_BYTES + 1)
    except _ZIP_ERRORS as error:
        raise Failure(f"The zip could not be opened: {error}.").because(
            "bad-zip", "Hand in the .py file itself, not a zip."
        ) from None


def _too_much() -> Failure:
    return Failure("Too many files were handed in to search them all.").because(
        "too-many-files", "Hand in the one .py file that you edited."
    )
