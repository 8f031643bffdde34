"""From everything that one student or pair handed in, to the one file to grade."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field, replace

from hogkit.grading import locate
from hogkit.grading.folders import Item
from hogkit.grading.results import Failure
from hogkit.grading.source import Source
from hogstaff.people import Student, Submission
from hogstaff.sources.records import key_for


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
