"""The zip that Canvas or Moodle takes back in one upload, with a file for each submission."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Sequence
from pathlib import PurePosixPath

from hogkit.terminal import harmless
from hogstaff.feedback.page import MarkedWork
from hogstaff.feedback.summary import MarkSummary, own_summary, shared_summary
from hogstaff.formats.people import rotations
from hogstaff.grade.store import Entry
from hogstaff.gradebook.rubric import Rubric
from hogstaff.gradebook.totals import Total
from hogstaff.notices import REVIEW, Notice

WHERE_IT_GOES = {
    "canvas": "In Canvas, open the assignment and choose Re-Upload Submissions.",
    "moodle": 'In Moodle, turn on "Feedback files", view all submissions, and choose '
    '"Upload multiple feedback files in a zip".',
}


class FeedbackZip:
    def __init__(self, kind: str, rubric: Rubric) -> None:
        self._kind, self._rubric = kind, rubric
        self._buffer = io.BytesIO()
        self._archive = zipfile.ZipFile(self._buffer, "w")
        self.files = 0
        self.with_their_own = 0  # Students for whom it holds all that their page does.
        self.notices: list[Notice] = []

    def add(self, work: MarkedWork, entry: Entry, totals: Sequence[Total]) -> None:
        """Add a file for each of the download's submissions that ENTRY joins."""
        for part in entry.parts:
            if why := self._obstacle(part):
                text = f"{entry.name}: the zip has nothing for this, since {why}."
                self.notices.append(Notice(REVIEW, f"submission {part.key}", text))
                continue
            if reader := self._only_reader(part, entry, totals):
                summary = own_summary(reader, self._rubric)
                self.with_their_own += 1
            else:
                summary = shared_summary(entry.name, totals, self._rubric)
            make = _for_canvas if self._kind == "canvas" else _for_moodle
            _put(self._archive, *make(part, work, summary))
            self.files += 1

    def content(self) -> bytes:
        self._archive.close()
        return self._buffer.getvalue()

    def _obstacle(self, part: Entry) -> str:
        if not part.students:
            return "the download doesn't say whose it is"
        if self._kind == "moodle":
            return ""
        if not part.upload:
            return "no attachment is on record. If there was one, run hogstaff grade again"
        if not part.filename or _suffix(part.upload) not in (".py", ".txt", ".zip", ""):
            return "Canvas shows feedback under the name of their file, which is no Python file"
        return ""

    def _only_reader(self, part: Entry, entry: Entry, totals: Sequence[Total]) -> Total | None:
        """Return the student who alone will get PART's file, if that is certain.

        Canvas files a group's work under one member's id, and a group can be named after them.
        Only a pair with two submissions is sure to be no group there.
        """
        sender, alone = part.students[0], len(entry.students) == 1
        if self._kind == "canvas" and not alone and len(entry.parts) == 1:
            return None
        for total in totals:
            same_name = not sender.name or rotations(total.who.name) & rotations(sender.name)
            if (alone or total.who.id == sender.id) and same_name and not total.under_another_name:
                return total
        return None


def _for_canvas(part: Entry, work: MarkedWork, summary: MarkSummary) -> tuple[str, bytes]:
    # Canvas takes a name that goes on with "link" for a submitted address.
    name = re.sub(r"(?<=[0-9]_)link", "feedback-link", part.upload)
    content = work.annotated(summary).encode("utf-8", "backslashreplace")
    if _suffix(name) == ".zip":
        with zipfile.ZipFile(inner := io.BytesIO(), "w") as archive:
            _put(archive, part.filename, content)
        content = inner.getvalue()
    return _one_name(name), content


def _for_moodle(part: Entry, work: MarkedWork, summary: MarkSummary) -> tuple[str, bytes]:
    # Moodle takes whatever follows the first underscore for the id.
    sender = part.students[0]
    name = _one_name(sender.name.replace("_", " ")).lstrip(".~") or "Participant"
    page = work.page(summary).encode("utf-8", "backslashreplace")
    return f"{name}_{sender.id}_assignsubmission_file/feedback.html", page


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _one_name(text: str) -> str:
    return re.sub(r"[/\\]", "-", harmless(text))


def _put(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    # With a fixed date, the same feedback makes the same zip.
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o644 << 16
    archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
