"""One pair's place in the record, and how far its marking got."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hogkit.grading.results import REVIEW, Result, from_data, to_data
from hogstaff.grade.regrades import Regrade
from hogstaff.grade.saved import DAMAGE, unsealed, write_sealed
from hogstaff.outputs import RECORD
from hogstaff.people import Submission

# The states of a submission. Only the first three come with a result, and so with marks.
GRADED = "graded"
NEEDS_REVIEW = "review"  # A person should look: see `status`.
REFUSED = "refused"  # A file was handed in but can't be run. A real 0.
UNUSABLE = "unusable"
AMBIGUOUS = "ambiguous"
FAULT = "grader fault"
WAITING = "not graded yet"


@dataclass(frozen=True)
class Outcome:
    """How far a submission got."""

    state: str  # One of the states above.
    status: str  # The state, then any reasons: the `status` column. For staff only.
    result: Result | None = None  # None means no mark, which is never a 0.
    source: str = ""  # The file as text with LF line ends. Empty if there is none.
    concerns: tuple[str, ...] = ()  # The reasons that are left once a TA has settled the checks.


@dataclass(frozen=True)
class Entry(Submission):
    """A submission in the record. Its file is the one that counts: the mended one, if regraded.

    `state`, `status`, `result` and `source` read the disk each time, so that a large class is
    never in memory at once. Call `outcome()` to get all four from one read.
    """

    parts: tuple[Entry, ...] = ()
    stamp: str = ""  # Names the result. Empty if there is no file to grade.
    directory: Path = Path()
    earlier_digest: str | None = None  # The text_digest before a new file arrived, if one has.
    decisions: tuple[Regrade, ...] = ()  # All that were made for it and not undone, oldest first.
    regrade: Regrade | None = None  # The mended file in force.
    replaced: Entry | None = None  # What counted before that.

    @property
    def state(self) -> str:
        return self.outcome().state

    @property
    def status(self) -> str:
        return self.outcome().status

    @property
    def result(self) -> Result | None:
        return self.outcome().result

    @property
    def source(self) -> str:
        return self.outcome().source

    @property
    def original(self) -> Outcome | None:
        """The outcome for the file that was handed in, if a regrade has taken its place."""
        return self.replaced.outcome() if self.replaced else None

    def read(self) -> bytes:
        return self.source.encode("utf-8", "backslashreplace")

    def outcome(self) -> Outcome:
        if self.reason:
            return self._outcome(AMBIGUOUS if self.ambiguous else UNUSABLE, [self.reason])
        try:
            saved = unsealed(json.loads(self._path.read_bytes()))
            return self._saved(from_data(saved["result"]), saved["source"], saved["fault"])
        except (FileNotFoundError, *DAMAGE):
            # Damaged, as by a power cut, is the same as absent: the next run grades it again.
            return self._outcome(WAITING, ["Run hogstaff grade again."])

    def _saved(self, result: Result, source: str, fault: str) -> Outcome:
        if fault or result.faulty:
            return self._outcome(FAULT, [fault], None, source)
        if result.refusal:
            return self._outcome(REFUSED, [str(result.refusal)], result, source)
        looks, reasons = _left_for_a_ta(result), _suspicions(result)
        state = NEEDS_REVIEW if looks or reasons or self.doubts else GRADED
        return self._outcome(state, reasons, result, source, looks)

    def _outcome(
        self,
        state: str,
        reasons: list[str],
        result: Result | None = None,
        source: str = "",
        looks: Sequence[str] = (),
    ) -> Outcome:
        concerns = tuple(" ".join(reason.split()) for reason in (*reasons, *self.doubts) if reason)
        why = " ".join([*looks, *concerns])
        return Outcome(state, f"{state}: {why}" if why else state, result, source, concerns)

    def save(self, source: str, result: Result | None, fault: str = "") -> None:
        """Keep the result, or the FAULT of ours that prevented one."""
        write_sealed(self._path, {"source": source, "result": to_data(result), "fault": fault})

    @property
    def _path(self) -> Path:
        return self.directory / RECORD / "results" / f"{self.stamp}.json"


def stamp_of(fingerprint: str, filename: str, digest: str) -> str:
    return hashlib.sha256(json.dumps([fingerprint, filename, digest]).encode()).hexdigest()[:32]


def _left_for_a_ta(result: Result) -> list[str]:
    return [
        f"Problem {problem.number} ({problem.name}) needs a TA's look."
        for problem in result.problems
        if problem.status == REVIEW or problem.undecided
    ]


def _suspicions(result: Result) -> list[str]:
    classic = [
        problem.name
        for problem in result.problems
        if any(c.failure and c.failure.diagnosis == "classic-rules" for c in problem.checks)
    ]
    text = f"It follows the classic rules in {', '.join(classic)}, so it may have been copied."
    return [text] if classic else []
