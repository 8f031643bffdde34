"""Telling what kind of source this is, and accounting for every entry in it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from hogkit.engine.locate import Item, Location, Unreadable, game_of, likeness, list_folder, tidy
from hogstaff import StaffError
from hogstaff.formats.downloads import blackboard, canvas, gradescope, moodle
from hogstaff.formats.downloads.bundles import (
    Bundle,
    Entries,
    Submission,
    holds_folder,
    inside,
    list_download,
    to_submission,
    top_level,
)
from hogstaff.formats.people import Identity

_MOST_WRAPPERS = 5
_KIT = re.compile(r"hogkit|(dice|ucb|autograder|(hog|pig)_(gui|grader))\.py")
_OTHER_ARCHIVES = (".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz")


def read_submissions(
    source: Path, game: str, *, skip: Path | None = None, expected: str = ""
) -> list[Submission]:
    """Return a Submission for every entry of SOURCE, in order of name, or raise StaffError.

    SOURCE is one file, or a folder or zip: a Gradescope, Canvas, Moodle or Blackboard
    download, or a sub-folder, zip or file for each student. An entry with no file to grade has a
    `reason`. SKIP is the output folder, which is no submission even if it lies within SOURCE.
    A lone file is a download only if it is named as those of the EXPECTED kind are.
    """
    try:
        kind, bundles = _find_bundles(source, game, skip, expected)
    except Unreadable as error:
        raise StaffError(f"{source} {error}, so nothing in it was read.") from None
    if not bundles:
        raise StaffError(f"There are no submissions in {source}.")
    submissions = [to_submission(bundle, kind, game) for bundle in bundles]
    return sorted(submissions, key=lambda submission: (submission.name.casefold(), submission.key))


def is_before(one: Submission, other: Submission) -> bool:
    """Whether the downloads themselves show that ONE was handed in before OTHER."""
    if one.kind == other.kind == "canvas":
        return 0 < canvas.attachment_id(one.upload) < canvas.attachment_id(other.upload)
    early, late = one.time("UTC"), other.time("UTC")
    return bool(early and late and one.kind == other.kind and early < late)


def _find_bundles(
    source: Path, game: str, skip: Path | None, expected: str
) -> tuple[str, list[Bundle]]:
    name = tidy(source.resolve().name if source.name in ("", "..") else source.name)
    if source.is_dir():
        return _unwrap(name, list_folder(str(source), str(skip or "")), game)
    if not source.is_file():
        raise StaffError(f"There is no file or folder {source}.")
    if name.lower().endswith(_OTHER_ARCHIVES):
        raise StaffError(f"{source} is not a zip. Unpack it, and give the folder instead.")
    place = Location(str(source.resolve()))
    is_zip = source.suffix.lower() in ("", ".zip") and place.read(1) == b"PK"
    if is_zip or source.suffix.lower() == ".zip":
        return _unwrap(_stem(name), list_download(place), game)
    entries = {name: [Item((name,), place)]}
    download = _as_download(entries) if expected else None
    return download if download and download[0] == expected else ("file", _plain(entries))


def _unwrap(name: str, items: list[Item], game: str) -> tuple[str, list[Bundle]]:
    """Go down through lone folders to a download, a class, or one student's work."""
    outermost = entries = top_level(items)
    for _ in range(_MOST_WRAPPERS):
        if download := _as_download(entries):
            return download
        if len(entries) != 1:
            break
        ((only, items),) = entries.items()
        if holds_folder(items):
            entries = top_level(inside(items))
        elif held := _download_in(items[0]):
            only, entries = _stem(only), top_level(held)
        else:
            break
        if only.lower() != game:
            name = only
    wrapped = entries is not outermost
    if _is_one_students(entries, game, wrapped):
        items = [item for group in entries.values() for item in group]
        return "folder", [Bundle(name, name, (Identity(name, name),), items)]
    return "folder", _plain(entries)


def _download_in(item: Item) -> list[Item]:
    """List a zip that is alone in a folder. If it can't be listed, its row will say why."""
    if item.place is None or item.place.positions or not item.path.lower().endswith(".zip"):
        return []
    try:
        return list_download(item.place)
    except Unreadable:
        return []


def _as_download(entries: Entries) -> tuple[str, list[Bundle]] | None:
    if gradescope.METADATA in entries:
        kind, known = "gradescope", gradescope.bundles(entries)
    elif moodle.is_download(entries):
        kind, known = "moodle", moodle.bundles(entries)
    elif blackboard.is_download(entries):
        kind, known = "blackboard", blackboard.bundles(entries)
    elif canvas.is_download(entries):
        kind, known = "canvas", canvas.bundles(entries)
    else:
        return None
    doubt = f"This entry is not named as {kind.capitalize()} names them, so its owner is unknown."
    strays = [
        Bundle(f"{entry}/", entry, (), items, doubts=(doubt,))
        for entry, items in entries.items()
        if entry not in known and entry != gradescope.METADATA
    ]
    return kind, [*{bundle.identity: bundle for bundle in known.values()}.values(), *strays]


def _is_one_students(entries: Entries, game: str, wrapped: bool) -> bool:
    """Whether this is a project folder, with hog.py in it, rather than a class."""
    own = [entry for entry in entries if likeness(entry, game) == 2]
    others = (item for entry in entries if entry not in own for item in entries[entry])
    if not own:
        return wrapped and not entries
    # Straight in SOURCE, hog.py beside other things is one file of a class, unless they're the kit.
    is_project = wrapped or len(entries) == 1 or any(map(_KIT.fullmatch, entries))
    return is_project and not _any_work(others, game)


def _any_work(items: Iterable[Item], game: str) -> bool:
    for item in items:
        rating = likeness(item.path, game)
        if rating == 2 or item.path.lower().endswith(".zip"):
            return True
        try:
            if rating and item.place and game_of(item.place.read()) == game:
                return True
        except OSError:
            return True
    return False


def _plain(entries: Entries) -> list[Bundle]:
    """Make a bundle of each name: ada/, ada.zip and ada.py are all Ada's."""
    bundles: dict[str, Bundle] = {}
    for entry, items in entries.items():
        is_folder = holds_folder(items)
        name = entry if is_folder else _stem(entry)
        bundle = bundles.setdefault(name, Bundle(name, name, (Identity(name, name),)))
        # A student who is called Venv is no clutter, so the folder's own name is left off.
        bundle.items += inside(items) + [item for item in items if len(item.parts) == 1]
        bundle.named_for_student |= not is_folder and not _KIT.fullmatch(entry)
        if is_folder and _is_whole_download(top_level(inside(items))):
            bundle.reason = "This is a whole class's download. Give it as SOURCE, by itself."
    return list(bundles.values())


def _is_whole_download(entries: Entries) -> bool:
    kinds = (blackboard, canvas, moodle)
    owners = {bundle.identity for kind in kinds for bundle in kind.bundles(entries).values()}
    return gradescope.METADATA in entries or len(owners) > 2


def _stem(filename: str) -> str:
    return re.sub(r"(\.py)*\.[a-z][a-z0-9]{0,5}$", "", filename, flags=re.IGNORECASE) or filename
