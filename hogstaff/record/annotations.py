"""Comments on a pair's lines, and rulings on their style findings and undecided checks.

Each is for one file, and counts whenever that file does. A typed override comes before a ruling.
"""

from __future__ import annotations

from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from hogkit.engine.results import REVIEW, CheckResult, Finding, total
from hogkit.style import can_waive, with_waivers
from hogstaff.course.rubric import exact
from hogstaff.record.classes import Pair
from hogstaff.record.database import Record, now

ACCEPTED, WAIVED, RIGHT, WRONG = "accepted", "waived", "right", "wrong"
_MOST_OFFERED = 200


class Annotation(NamedTuple):
    number: int
    subject: str
    line: int
    text: str
    by: str
    when: str


class Annotations:
    """Those that stand for PAIR's present file."""

    def __init__(self, pair: Pair) -> None:
        self.pair, self.record, self.result = pair, pair.marked.record, pair.outcome.result
        query = "SELECT handin, id, subject, line, text, made_by, made_at FROM annotation"
        query += " WHERE for_file = ? AND withdrawn = '' ORDER BY line, id"
        rows = self.record.sql(query, pair.file.text_digest)
        # Another pair may have handed in the very same file.
        own = [Annotation(*row) for handin, *row in rows if pair.marked.pair_with(handin) is pair]
        self.comments = [one for one in own if not one.subject]
        self.rulings = {one.subject: one for one in own if one.subject}

    @property
    def findings(self) -> dict[str, Finding]:
        """The style findings that can be waived, by subject."""
        seen, found = Counter[str](), {}
        for finding in self.result.style.findings if self.result and self.result.style else ():
            if can_waive(finding):
                name = f"{finding.rule}-{finding.line}"
                seen[name] += 1
                found[f"{name}-{seen[name]}"] = finding
        return found

    @property
    def checks(self) -> dict[str, CheckResult]:
        """The undecided checks, by subject."""
        checks = self.result.checks if self.result else []
        return {f"check-{check.number}": check for check in checks if check.status == REVIEW}

    def ruling(self, subject: str) -> str:
        return self.rulings[subject].text if subject in self.rulings else ""

    @property
    def waived(self) -> list[Finding]:
        return [one for subject, one in self.findings.items() if self.ruling(subject) == WAIVED]

    @property
    def style(self) -> Decimal | None:
        """The proposed mark without the findings that are waived, if any is."""
        if not (self.rulings and self.result and self.result.style and self.waived):
            return None
        return exact(with_waivers(self.pair.marked.assignment, self.result.style, self.waived))

    @property
    def correctness(self) -> Decimal | None:
        """The whole mark, once each undecided check is settled."""
        if not (self.result and self.checks and all(map(self.ruling, self.checks))):
            return None
        won = [check for subject, check in self.checks.items() if self.ruling(subject) == RIGHT]
        return exact(total(c.max_points if c in won else c.points for c in self.result.checks))

    def add(self, subject: str, line: int, text: str, by: str) -> None:
        """Add a comment or, with a SUBJECT, a ruling in place of the last."""
        if subject in self.rulings:
            self.withdraw(self.rulings[subject], by)
        if text:
            where = self.pair.counted.number, self.pair.file.text_digest
            self.record.insert("annotation", [(None, *where, subject, line, text, by, now(), "")])

    def withdraw(self, one: Annotation, by: str) -> None:
        note = f"{now()}, by {by}"
        self.record.sql("UPDATE annotation SET withdrawn = ? WHERE id = ?", note, one.number)

    def on_earlier_files(self) -> list[tuple[int, str]]:
        """Return the line and text of each comment that a new file has left behind."""
        query = "SELECT handin, line, text FROM annotation WHERE subject = '' AND withdrawn = ''"
        rows = self.record.sql(f"{query} AND for_file != ?", self.pair.file.text_digest)
        own = {one.number for one in self.pair.history}
        return [(line, text) for handin, line, text in rows if handin in own]


def usual_comments(record: Record) -> list[str]:
    """Return what staff have written on anyone's lines, the most used first."""
    query = "SELECT text FROM annotation WHERE subject = '' AND withdrawn = '' GROUP BY text"
    rows = record.sql(f"{query} ORDER BY count(*) DESC, max(id) DESC LIMIT ?", _MOST_OFFERED)
    return [text for (text,) in rows]
