"""DIR/final: each student's page, a mail merge, and the zip that Canvas or Moodle takes back."""

from __future__ import annotations

import io
import re
import zipfile
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import PurePosixPath

from hogkit.terminal import harmless
from hogstaff import pool
from hogstaff.formats.downloads import attachment_id, key_for
from hogstaff.formats.fields import NOTE
from hogstaff.formats.people import rotations, words
from hogstaff.formats.sheets import Cell, csv_bytes
from hogstaff.notices import REVIEW, Notice
from hogstaff.outputs import Outputs
from hogstaff.record import HandIn, MarkedClass, Pair, Total
from hogstaff.reports.final_page import MarkedWork
from hogstaff.reports.summary import MarkSummary, own_summary, shared_summary

FINAL = "final"
MAIL_MERGE = f"{FINAL}/mail-merge.csv"
_GROUP = re.compile(r"(?i)(project|lab|hog|pig)?\W?(group|grup|team|pair|partner|[eé]quip)")
_MAIL_HEADER = ("email", "name", "id", "total", "out_of", NOTE, "status", "page")


def write_final(
    marked: MarkedClass, totals: Sequence[Total], outputs: Outputs, design: str
) -> FeedbackZip:
    """Bring every file up to date. DESIGN changes with the pages' layout."""
    upload, taken, folder = FeedbackZip(marked, totals), set[str](), outputs.directory.absolute()
    rows: list[Sequence[Cell]] = [_MAIL_HEADER]
    by_pair: dict[Pair | None, list[Total]] = {}
    for total in totals:
        by_pair.setdefault(total.pair, []).append(total)
    with pool.progress_bar("Writing final pages", len(totals)) as advance:
        for pair, theirs in by_pair.items():
            work = MarkedWork(marked, pair)
            for total in theirs:
                who, name = total.who, _page_name(total, taken)
                summary = own_summary(total, marked)
                outputs.renew(name, (design, work.facts, summary), partial(work.page, summary))
                status = "no total yet" if total.points is None else "ready"
                marks = (total.points, marked.rubric.total, total.note, status)
                rows.append((who.email, who.name, who.shown_id, *marks, str(folder / name)))
            if pair and marked.kind in ("canvas", "moodle"):
                upload.add(work, pair, theirs)
            advance(len(theirs))
    outputs.write(MAIL_MERGE, csv_bytes(rows))
    if upload.files:
        facts = [(name, work.facts, summary) for name, _, work, summary in upload.files]
        outputs.renew(upload.name, (design, facts), upload.content)
    outputs.remove_stale(f"{FINAL}/*")
    return upload


def _page_name(total: Total, taken: set[str]) -> str:
    """Return a name that says whose page it is, and that no other has."""
    who = total.who
    submission = next(iter(who.submissions), "absent")
    key = key_for("-".join([*words(who.real_name), *words(who.shown_id or submission)]))
    while key in taken:
        key = key_for(f"{key}-{submission}")
    taken.add(key)
    return f"{FINAL}/{key}.html"


class FeedbackZip:
    def __init__(self, marked: MarkedClass, totals: Sequence[Total]) -> None:
        self._kind, self._marked = marked.kind, marked
        # Canvas lists a group's one file under each member, and posts its feedback to them all.
        self._entries = Counter(_attachment(part) for pair in marked.pairs for part in pair.parts)
        self._readers: dict[object, list[Total]] = {}
        for total in totals:
            for attachment in {*map(_attachment, total.pair.parts if total.pair else ())}:
                self._readers.setdefault(attachment, []).append(total)
        self.name = f"{FINAL}/{marked.kind}-feedback.zip"
        self.files: list[tuple[str, HandIn, MarkedWork, MarkSummary]] = []
        self.with_their_own = 0  # Students for whom it holds all that their page does.
        self.notices: list[Notice] = []

    def add(self, work: MarkedWork, pair: Pair, totals: Sequence[Total]) -> None:
        """Add a file for each of the download's submissions that PAIR joins."""
        for part in pair.parts:
            if why := self._obstacle(part):
                if not pair.reason:  # That has been said, and is reason enough.
                    text = f"The zip has nothing for this, since {why}. Mail the pages."
                    self.notices.append(Notice(REVIEW, pair.name, text))
                continue
            attachment = _attachment(part)
            is_groups = self._entries[attachment] > 1
            if not is_groups and (reader := self._only_reader(part, pair, totals)):
                summary = own_summary(reader, self._marked)
                self.with_their_own += 1
            else:
                summary = shared_summary(pair, self._readers[attachment])
            self.files.append((self._name_for(part), part, work, summary))

    def content(self) -> bytes:
        make = MarkedWork.annotated if self._kind == "canvas" else MarkedWork.page
        files = {}
        for name, part, work, summary in self.files:
            content = make(work, summary).encode("utf-8", "backslashreplace")
            files[name] = _zipped({part.filename: content}) if _suffix(name) == ".zip" else content
        return _zipped(files)

    def _name_for(self, part: HandIn) -> str:
        if self._kind == "canvas":
            # Canvas takes a name that goes on with "link" for a submitted address.
            return _one_name(re.sub(r"(?<=[0-9]_)link", "feedback-link", part.upload))
        # Moodle's id follows the first underscore. Before 4.1 it needs the last one too.
        sender = part.students[0]
        name = _one_name(sender.name.replace("_", " ")).lstrip(".~") or "Participant"
        return f"{name}_{sender.id}_assignsubmission_file_/feedback.html"

    def _obstacle(self, part: HandIn) -> str:
        if part.kind != self._kind:
            return f"it did not come through {self._kind.capitalize()}"
        if not part.students:
            return "the download doesn't say whose it is"
        if self._kind == "moodle":
            return ""
        if not part.upload:
            return "no attachment is on record. If there was one, run hogstaff grade again"
        if not part.filename or _suffix(part.upload) not in (".py", ".txt", ".zip", ""):
            return "Canvas shows feedback under the name of their file, which is no Python file"
        return ""

    def _only_reader(self, part: HandIn, pair: Pair, totals: Sequence[Total]) -> Total | None:
        """Return the student who alone will get PART's file, if that is certain.

        Canvas files a group's work under one member's id, and a group can be named after them.
        Only a pair with two attachments is sure to be no group there.
        """
        sender, alone = part.students[0], len(pair.people) == 1 and not pair.removed
        if (
            self._kind == "canvas"
            and not alone
            and sum(one.kind == self._kind for one in pair.parts) == 1
        ):
            return None
        if _GROUP.match(sender.name) and not pair.people[0].roster_row:
            return None
        for total in totals:
            same_name = not sender.name or rotations(total.who.name) & rotations(sender.name)
            if (alone or total.who.id == sender.id) and same_name and not total.under_another_name:
                return total
        return None


def _attachment(part: HandIn) -> object:
    number = attachment_id(part.upload) if part.kind == "canvas" else 0
    return (number, part.digest) if number else part.key


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _one_name(text: str) -> str:
    return re.sub(r"[/\\]", "-", harmless(text))


def _zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            # With a fixed date, the same feedback makes the same zip.
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
