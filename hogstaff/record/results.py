"""What the grader made of each file."""

from __future__ import annotations

import functools
import json
import zlib
from typing import NamedTuple

from hogkit.engine.results import REVIEW, Result, from_data, to_data
from hogstaff.record.database import Record
from hogstaff.record.handins import SITE

# The states of a pair's work. Only the first three come with a result, and so with marks.
GRADED = "graded"
NEEDS_REVIEW = "review"  # A person should look: see `status`.
REFUSED = "refused"  # A file was handed in but can't be run. A real 0.
UNUSABLE = "unusable"
AMBIGUOUS = "ambiguous"
OTHER_RULES = "other rules"  # The file shows that its starter was not for this course.
FAULT = "grader fault"
WAITING = "not graded yet"
RESULTS_IN_MEMORY = 1536
_AGAIN = "Run hogstaff grade again."


class File(NamedTuple):
    """A file that is in the record."""

    name: str = ""
    digest: str = ""
    text_digest: str = ""


class Outcome(NamedTuple):
    """How far marking got. Its reasons are for staff only."""

    state: str
    concerns: tuple[str, ...] = ()
    result: Result | None = None  # None means no mark, which is never a 0.
    looks: tuple[str, ...] = ()  # The reasons that go once a TA has settled the checks.

    @property
    def status(self) -> str:
        why = " ".join([*self.looks, *self.concerns])
        return f"{self.state}: {why}" if why else self.state

    def with_doubts(self, doubts: tuple[str, ...]) -> Outcome:
        concerns = tuple(" ".join(text.split()) for text in (*self.concerns, *doubts) if text)
        state = NEEDS_REVIEW if self.state == GRADED and (concerns or self.looks) else self.state
        return self._replace(state=state, concerns=concerns)


def save_result(
    record: Record, file: File, fingerprint: str, result: Result | None, fault: str = ""
) -> None:
    """Keep the result, or the FAULT of ours that prevented one."""
    data = zlib.compress(json.dumps(to_data(result)).encode())
    row = (file.digest, file.name, fingerprint, data, fault)
    record.insert("result", [row], "REPLACE" if result else "IGNORE")


def outcome_of(record: Record, file: File, fingerprint: str) -> Outcome:
    query = "SELECT data, fault FROM result WHERE digest = ? AND filename = ? AND fingerprint = ?"
    for data, fault in record.sql(query, file.digest, file.name, fingerprint):
        return Outcome(FAULT, (f"{fault.rstrip('.')}.", _AGAIN)) if fault else _outcome(data)
    return Outcome(WAITING, (_AGAIN,))


class Waiting(NamedTuple):
    file: File
    sender: int
    is_new: bool  # Or it has a result already, by other checks or settings.


def waiting_files(record: Record, fingerprint: str, after: int = 0) -> list[Waiting]:
    """Return each file that could count and has no result, oldest first: the site's queue.

    With AFTER, only the hand-ins since that one are looked at.
    """
    whole = "SELECT 1 FROM result WHERE digest = h.digest AND filename = h.filename AND fault = ''"
    rows = record.sql(
        f"""SELECT filename, digest, text_digest,
            (SELECT person FROM sender WHERE handin = h.id), NOT EXISTS ({whole})
        FROM (
            SELECT id, filename, digest, text_digest FROM handin
            WHERE id > ? AND reason = '' AND (kind = ? OR replaced_by IS NULL)
            UNION ALL SELECT handin, filename, digest, text_digest FROM decision
            WHERE kind = 'mend' AND undone = ''
        ) h
        WHERE NOT EXISTS ({whole} AND fingerprint = ?) AND digest IN (SELECT digest FROM file)
        ORDER BY id""",
        after,
        SITE,
        fingerprint,
    )
    return [Waiting(File(*file), sender, is_new) for *file, sender, is_new in rows]


def last_handin(record: Record) -> int:
    return int(record.sql("SELECT max(id) FROM handin")[0][0] or 0)


@functools.lru_cache(RESULTS_IN_MEMORY)  # A command looks at the class several times.
def _outcome(data: bytes) -> Outcome:
    result: Result = from_data(json.loads(zlib.decompress(data)))
    if result.refusal:
        return Outcome(REFUSED, (str(result.refusal),), result)
    looks = tuple(
        f"Problem {problem.number} ({problem.name}) needs a TA's look."
        for problem in result.problems
        if problem.status == REVIEW or problem.undecided
    )
    classic = [
        problem.name
        for problem in result.problems
        if any(c.failure and c.failure.diagnosis == "classic-rules" for c in problem.checks)
    ]
    text = f"It follows the classic rules in {', '.join(classic)}, so it may have been copied."
    return Outcome(GRADED, (text,) if classic else (), result, looks)
