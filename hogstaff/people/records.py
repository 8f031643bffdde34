"""Who handed in what."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from hogkit.grading.folders import Location
from hogstaff import StaffError


@dataclass(frozen=True)
class Student:
    """One person, or a group that the download names as one. Any field may be empty.

    gradescope    id is the SID as written, leading zeros kept. The only source with emails.
    canvas        id is Canvas's own user id (its gradebook's "ID"), or "anon_..." under anonymous
                  grading. name is squashed, surname first: "lovelaceada".
    moodle        id is the N of "Participant N", which belongs to the assignment. name is in full.
    blackboard    id is the username. name is in full if the receipt gives it.
    folder, file  id and name are both the sub-folder's name or the file's stem.
    """

    id: str
    name: str
    email: str = ""

    def __str__(self) -> str:
        return self.name or self.email or self.id


@dataclass(frozen=True)
class Submission:
    """What one student or pair handed in. Small and picklable: the file is read on demand."""

    key: str  # Unique, the same on every run, and safe as a file name on any system.
    name: str  # For display. Untrusted text, and not always unique.
    kind: str  # Of the source: one of those listed under Student.
    students: tuple[Student, ...]  # Empty if the download names nobody.
    late: bool = False
    handed_in: str = ""  # The time as the download gives it, if it does.
    filename: str = ""  # As the student named it, without folders. Empty if there is a reason.
    reason: str = ""  # Why no file could be chosen. Empty if one was.
    ambiguous: bool = False  # The reason is that several files could be the one.
    doubts: tuple[str, ...] = ()  # For staff only: what is unclear about whose work this is.
    digest: str = ""  # SHA-256 of the file.
    place: Location | None = None
    text_digest: str = ""  # The same whatever line ends and encoding the file was saved with.
    upload: str = ""  # The download's own name for it, which a zip of feedback has to repeat.
    handed_in_at: datetime | None = None  # Only where its time zone is known too.
    parts: tuple[Submission, ...] = ()  # After pair_up: the download's entries that it joins.

    def read(self) -> bytes:
        """Return the file, cut just past the size limit. Only for an entry with no reason."""
        if self.place is None or self.reason:
            raise StaffError(f"{self.name}: {self.reason}")
        data = self.place.read()
        if hashlib.sha256(data).hexdigest() != self.digest:
            raise StaffError(f"The file of {self.name} changed during the run. Run this again.")
        return data


AnySubmission = TypeVar("AnySubmission", bound=Submission)
