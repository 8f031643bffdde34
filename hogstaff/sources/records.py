"""Who handed in what."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from dataclasses import dataclass

from hogstaff import StaffError
from hogstaff.sources.listing import Place

_PLAIN_KEY = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9]+([_-][a-z0-9]+)*")
_KEY_LENGTH = 60


@dataclass(frozen=True)
class Student:
    """One person, or a group that the download names as one. Any field may be empty.

    gradescope    id is the SID as written, leading zeros kept. The only source with emails.
    canvas        id is Canvas's own user id (its gradebook's "ID"), or "anon_..." under anonymous
                  grading. name is squashed, surname first: "lovelaceada".
    moodle        id is the N of "Participant N", which belongs to the assignment. name is in full.
    folder, file  id and name are both the sub-folder's name or the file's stem.
    """

    id: str
    name: str
    email: str = ""


@dataclass(frozen=True)
class Submission:
    """One entry of the source. Small and picklable: the file itself is read on demand."""

    key: str  # Unique, the same on every run, and safe as a file name on any system.
    name: str  # For display. Untrusted text, and not always unique.
    kind: str  # Of the source: "gradescope", "canvas", "moodle", "folder" or "file".
    students: tuple[Student, ...]  # Empty if the download names nobody.
    late: bool = False
    handed_in: str = ""  # The time, where the download gives it.
    filename: str = ""  # As the student named it, without folders. Empty if there is a reason.
    reason: str = ""  # Why no file could be chosen. Empty if one was.
    ambiguous: bool = False  # The reason is that several files could be the one.
    doubts: tuple[str, ...] = ()  # For staff only: what is unclear about whose work this is.
    digest: str = ""  # SHA-256 of the file.
    place: Place | None = None

    def read(self) -> bytes:
        """Return the file, cut just past the size limit. Only for an entry with no reason."""
        if self.place is None:
            raise StaffError(f"{self.name}: {self.reason}")
        data = self.place.read()
        if hashlib.sha256(data).hexdigest() != self.digest:
            raise StaffError(f"The file of {self.name} changed during the run. Run this again.")
        return data


def key_for(identity: str) -> str:
    """Return IDENTITY if every file system keeps it apart from others, else a stand-in."""
    if len(identity) <= _KEY_LENGTH and _PLAIN_KEY.fullmatch(identity):
        return identity
    letters = unicodedata.normalize("NFKD", identity).encode("ascii", "ignore").decode().lower()
    readable = "-".join(re.findall("[a-z0-9]+", letters))[:_KEY_LENGTH].rstrip("-")
    # No plain key has two hyphens in a row.
    return f"{readable or 'entry'}--{hashlib.sha256(identity.encode()).hexdigest()[:10]}"
