"""From everything that one student or pair handed in, to the one file to grade."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from hogkit.grading import locate
from hogkit.grading.results import Failure
from hogstaff.sources.listing import MAX_STUDENT_ZIP_BYTES, Item, Place, Unreadable, list_zip
from hogstaff.sources.records import Student, Submission, key_for

_MOST_NAMES_SHOWN = 5


@dataclass
class Bundle:
    """One entry of the source, before its file is chosen."""

    identity: str  # Unique within the source. The key is made from it.
    name: str
    students: tuple[Student, ...]
    items: list[Item] = field(default_factory=list)
    late: bool = False
    handed_in: str = ""
    doubts: tuple[str, ...] = ()
    reason: str = ""  # Set if it is known already that there is nothing to grade.
    named_for_student: bool = False  # As in ada.py, whose name says nothing about the game.


def to_submission(bundle: Bundle, kind: str, game: str) -> Submission:
    """Choose the bundle's file, or give the reason why none can be chosen."""
    submission = Submission(
        key_for(bundle.identity),
        bundle.name,
        kind,
        bundle.students,
        bundle.late,
        bundle.handed_in,
        doubts=bundle.doubts,
    )
    try:
        path, place, data = _choose(bundle, game)
    except Failure as failure:
        ambiguous = failure.diagnosis == "ambiguous-file"
        return replace(submission, reason=failure.what, ambiguous=ambiguous)
    digest = hashlib.sha256(data).hexdigest()
    return replace(submission, filename=path.rpartition("/")[2], digest=digest, place=place)


def _choose(bundle: Bundle, game: str) -> tuple[str, Place, bytes]:
    if bundle.reason:
        raise Failure(bundle.reason)
    items = [item for item in bundle.items if not item.is_folder]
    scripts, unread = _read_scripts(list(_open_zips(items)), game)
    files = {path: data for path, (_, data) in scripts.items()}
    try:
        path = locate.choose(files, game)
    except Failure as failure:
        if failure.diagnosis != "no-file":
            raise
        # An empty or mangled ada.py is still Ada's answer, though nothing in it says which game.
        if bundle.named_for_student and len(files) == 1 and not locate.game_of(*files.values()):
            (path,) = files
        else:
            raise Failure(f"{failure.what} {_what_is_there(items, unread)}") from None
    # What could not be read may be the real file, unless the chosen one has the better name.
    for item in unread:
        if locate.likeness(item.path, game) >= locate.likeness(path, game):
            raise Failure(f"{item.path} {item.trouble}.")
    return path, *scripts[path]


def _is_zip(path: str) -> bool:
    return path.lower().endswith(".zip")


def _open_zips(items: list[Item]) -> Iterator[Item]:
    """Yield ITEMS with each zip replaced by what it holds. Zips within those stay shut."""
    zips = [item for item in items if _is_zip(item.path) and not locate.is_clutter(item.path)]
    _check_count(len(zips))
    yield from (item for item in items if item not in zips)
    for item in zips:
        if item.place is None:
            yield item
            continue
        try:
            held = list_zip(item.place, MAX_STUDENT_ZIP_BYTES, locate.MAX_ENTRIES)
        except OSError as error:
            yield Item(item.parts, trouble=_trouble(error))
        else:
            yield from (inner._replace(parts=item.parts + inner.parts) for inner in held)


def _read_scripts(
    items: list[Item], game: str
) -> tuple[dict[str, tuple[Place, bytes]], list[Item]]:
    """Return the best-named scripts by path, and the items that could not be read."""
    unread = [item for item in items if item.trouble]
    rated = [(locate.likeness(item.path, game), item) for item in items if item.place]
    best = max((rating for rating, _ in rated), default=0)
    wanted = [item for rating, item in rated if best and rating == best]
    _check_count(len(wanted))
    scripts: dict[str, tuple[Place, bytes]] = {}
    for item in wanted:
        assert item.place
        path = item.path
        while path in scripts:  # A zip can hold one name twice.
            path = f"(again)/{path}"
        try:
            scripts[path] = item.place, item.place.read()
        except OSError as error:
            unread.append(Item(item.parts, trouble=_trouble(error)))
    return scripts, unread


def _check_count(candidates: int) -> None:
    if candidates > locate.MAX_CANDIDATES:
        raise Failure(f"More than {locate.MAX_CANDIDATES} files could be the one to grade.")


def _trouble(error: OSError) -> str:
    return str(error) if isinstance(error, Unreadable) else f"could not be read ({error.strerror})"


def _what_is_there(items: list[Item], unread: list[Item]) -> str:
    if unread:
        return f"{unread[0].path} {unread[0].trouble}."
    if not items:
        return "There are no files."
    names = ", ".join(item.path for item in items[:_MOST_NAMES_SHOWN])
    more = len(items) - _MOST_NAMES_SHOWN
    return f"There is only: {names}{f' and {more} more' if more > 0 else ''}."
