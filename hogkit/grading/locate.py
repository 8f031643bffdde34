"""Finding the one file to mark among whatever a student handed in.

autograder.py, Gradescope and a class's marking all search here, so they always agree.
"""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from hogkit import ROOT
from hogkit.grading import folders
from hogkit.grading.assignment import load_assignment
from hogkit.grading.folders import Item, Location, is_clutter, trouble_with
from hogkit.grading.results import Failure
from hogkit.grading.source import read_bytes, unreadable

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
        return folders.list_folder(path) if os.path.isdir(path) else _list_zip(Location(path))
    except folders.TooMany:
        raise _too_many() from None
    except folders.Unreadable as error:
        raise _bad_zip(f"{os.path.basename(path)} {error}.") from None
    except OSError as error:
        raise unreadable(path, error) from None


def _list_zip(place: Location) -> list[Item]:
    return folders.list_zip(place, folders.MAX_STUDENT_ZIP_BYTES, MAX_ENTRIES)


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
