"""From a download's list of items to the one file that each student or pair handed in."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

from hogkit.engine import locate
from hogkit.engine.locate import MAX_LISTED, Item, Location, list_zip
from hogkit.engine.results import Failure
from hogkit.engine.source import Source
from hogstaff import StaffError
from hogstaff.formats.people import Identity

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


_TIME = re.compile(r"(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)(?:\.\d+)? ?(Z|UTC|[+-]\d\d:?\d\d)?")


@dataclass(frozen=True)
class Submission:
    """What one student or pair handed in. Its students' ids depend on its kind:

    gradescope    id is the SID as written, leading zeros kept. The only source with emails.
    canvas        id is Canvas's own user id (its gradebook's "ID"), or "anon_..." under anonymous
                  grading. name is squashed, surname first: "lovelaceada".
    moodle        id is the N of "Participant N", which belongs to the assignment. name is in full.
    blackboard    id is the username. name is in full if the receipt gives it.
    folder, file  id and name are both the sub-folder's name or the file's stem.
    """

    key: str  # Unique, the same on every run, and safe as a file name on any system.
    name: str  # For display. Untrusted text, and not always unique.
    kind: str
    students: tuple[Identity, ...]  # Empty if the download names nobody.
    late: bool = False
    handed_in: str = ""  # The time as the download gives it, if it does.
    filename: str = ""  # As the student named it, without folders. Empty if there is a reason.
    reason: str = ""  # Why no file could be chosen. Empty if one was.
    ambiguous: bool = False  # The reason is that several files could be the one.
    doubts: tuple[str, ...] = ()  # For staff only: what is unclear about whose work this is.
    digest: str = ""  # SHA-256 of the file.
    text_digest: str = ""  # The same whatever line ends and encoding the file was saved with.
    upload: str = ""  # The download's own name for it, which a zip of feedback has to repeat.
    place: Location | None = None

    def read(self) -> bytes:
        """Return the file from the download, cut just past the size limit."""
        data = self.place.read() if self.place else b""
        if hashlib.sha256(data).hexdigest() != self.digest:
            raise StaffError(f"The file of {self.name} changed during the run. Run this again.")
        return data

    def time(self, timezone: str) -> datetime | None:
        """Return when it was handed in, if the download and the course's TIMEZONE tell that."""
        moment = _moment(self.handed_in)
        if not moment or self.kind != "blackboard":
            return moment
        # Blackboard writes what the institution's clocks said, and not where they are.
        return moment.replace(tzinfo=ZoneInfo(timezone)) if timezone else None


@lru_cache(2**15)  # The site asks for every hand-in's, for each of the staff's pages.
def _moment(text: str) -> datetime | None:
    if not (match := _TIME.fullmatch(text)):
        return None
    day, time, offset = match.groups("Z")
    try:
        return datetime.strptime(f"{day} {time}{offset.replace('UTC', 'Z')}", "%Y-%m-%d %H:%M:%S%z")
    except ValueError:
        return None


def with_other_ids(student: Identity, kind: str) -> Identity:
    """What staff or students chose as an id may turn up in any column of a gradebook."""
    chosen = (student.id,) if student.id and kind not in ("canvas", "moodle") else ()
    email = student.email or (student.id if "@" in student.id else "")
    return replace(student, email=email, other_ids=chosen)


@dataclass
class Bundle:
    """One entry of the source, before its file is chosen."""

    identity: str  # Unique within the source. The key is made from it.
    name: str
    students: tuple[Identity, ...]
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
        tuple(with_other_ids(student, kind) for student in bundle.students),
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
