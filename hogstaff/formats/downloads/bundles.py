"""From a download's list of items to the one file that each student or pair handed in."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from hogkit.grading import locate
from hogkit.grading.folders import MAX_LISTED, MAX_STUDENT_ZIP_BYTES, Item, Location, list_zip, tidy
from hogkit.grading.results import Failure
from hogkit.grading.source import Source
from hogstaff.people import Student, Submission

__all__ = ["MAX_STUDENT_ZIP_BYTES", "tidy"]  # Where they were first offered.

MAX_DOWNLOAD_BYTES = 1_000_000_000

Entries = dict[str, list[Item]]


def list_download(place: Location) -> list[Item]:
    return list_zip(place, MAX_DOWNLOAD_BYTES, MAX_LISTED)


def top_level(items: Iterable[Item]) -> Entries:
    """Group ITEMS under the first part of their paths."""
    groups: Entries = {}
    for item in items:
        groups.setdefault(item.parts[0], []).append(item)
    return groups


def holds_folder(items: list[Item]) -> bool:
    """Whether a group from top_level is a folder, and not a file."""
    return any(len(item.parts) > 1 or item.is_folder for item in items)


def inside(items: Iterable[Item]) -> list[Item]:
    """Return what is in the folder that ITEMS are grouped under."""
    return [item._replace(parts=item.parts[1:]) for item in items if len(item.parts) > 1]


_PLAIN_KEY = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9]+([_-][a-z0-9]+)*")
_KEY_LENGTH = 60


def key_for(identity: str) -> str:
    """Return IDENTITY if every file system keeps it apart from others, else a stand-in."""
    if len(identity) <= _KEY_LENGTH and _PLAIN_KEY.fullmatch(identity):
        return identity
    letters = unicodedata.normalize("NFKD", identity).encode("ascii", "ignore").decode().lower()
    readable = "-".join(re.findall("[a-z0-9]+", letters))[:_KEY_LENGTH].rstrip("-")
    # No plain key has two hyphens in a row.
    return f"{readable or 'entry'}--{hashlib.sha256(identity.encode()).hexdigest()[:10]}"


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
    upload: str = ""
    uploads: dict[str, str] = field(default_factory=dict)  # By file, where each has its own.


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
        upload=bundle.upload,
    )
    if bundle.reason:
        return replace(submission, reason=bundle.reason)
    try:
        found = locate.search(bundle.items, game, bundle.named_for_student)
    except Failure as failure:
        ambiguous = failure.diagnosis == "ambiguous-file"
        return replace(submission, reason=failure.what, ambiguous=ambiguous)
    digest = hashlib.sha256(found.data).hexdigest()
    return replace(
        submission,
        filename=found.name,
        digest=digest,
        place=found.place,
        upload=bundle.uploads.get(found.parts[0], bundle.upload),
        text_digest=text_digest(text_of(found.name, found.data)) or digest,
    )


def text_of(filename: str, data: bytes) -> str:
    """Return a file as the grader reads it, or "" if it is no program at all."""
    try:
        return Source(filename, data).text
    except Failure:
        return ""


def text_digest(text: str) -> str:
    return text and hashlib.sha256(text.rstrip().encode("utf-8", "backslashreplace")).hexdigest()
