"""The one record that every report is made from: terminal, results.json, CSV and pages.

These are plain classes because importing dataclasses takes longer than grading a problem.
Points are multiples of a quarter, which floats hold and add exactly.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

PASSED = "passed"
FAILED = "failed"
NOT_STARTED = "not started"
BLOCKED = "blocked"  # Fails, and so does an earlier problem that it calls.
REVIEW = "review"  # Could not be judged automatically: the points stand until a TA looks.
FAULT = "grader fault"  # Our bug, never the student's.


class Failure(Exception):
    """Why a check failed, as data. Any field may be empty. All of it is untrusted text."""

    def __init__(
        self,
        what: str = "",
        *,
        lines: Sequence[str] = (),
        expected: str = "",
        actual: str = "",
        rule: str = "",
        diagnosis: str = "",
        cause: str = "",
        traceback: Sequence[str] = (),
        printed: str = "",
        line: int = 0,
    ) -> None:
        self.what = what  # What happened, in a sentence or two.
        self.lines = list(lines)  # The failing case, ready to paste into Python.
        self.expected = expected
        self.actual = actual
        self.rule = rule
        self.diagnosis = diagnosis  # The stable name of a recognised mistake.
        self.cause = cause  # That mistake in one sentence.
        self.traceback = list(traceback)  # The student's frames only.
        self.printed = printed
        self.line = line  # Where in the student's file, if known.

    def __str__(self) -> str:
        return self.what or f"Expected {self.expected}, got {self.actual}."

    def because(self, diagnosis: str, cause: str) -> Failure:
        """Name the recognised mistake behind this failure."""
        self.diagnosis, self.cause = diagnosis, cause
        return self


class CheckResult:
    """One part of a problem, numbered as in "4.2"."""

    def __init__(
        self,
        number: str,
        label: str,
        status: str,
        points: float,
        max_points: float,
        failure: Failure | None = None,
    ) -> None:
        self.number = number
        self.label = label
        self.status = status
        self.points = points
        self.max_points = max_points
        self.failure = failure


class ProblemResult:
    """The verdict on one problem."""

    def __init__(
        self,
        number: int,
        name: str,
        status: str,
        checks: Sequence[CheckResult],
        notes: Sequence[str] = (),
        blocked_by: Sequence[int] = (),
        measures: dict[str, float] | None = None,
    ) -> None:
        self.number = number
        self.name = name
        self.status = status
        self.checks = list(checks)
        self.notes = list(notes)  # Worth knowing, and cost nothing.
        self.blocked_by = list(blocked_by)
        self.measures = measures or {}  # "win_rate", and "win_rate_error" if it is an estimate.

    @property
    def points(self) -> float:
        return sum(check.points for check in self.checks)

    @property
    def max_points(self) -> float:
        return sum(check.max_points for check in self.checks)

    @property
    def failure(self) -> Failure | None:
        """The first failure, which is the one to fix first."""
        return next((check.failure for check in self.checks if check.failure), None)


class Finding:
    """One remark on composition or style. Line 0 means the file as a whole."""

    def __init__(self, line: int, rule: str, message: str) -> None:
        self.line = line
        self.rule = rule  # A stable name, such as "debug-print".
        self.message = message


class StyleResult:
    """The proposed composition or style mark, which a TA can override."""

    def __init__(
        self,
        number: int,
        name: str,
        points: float,
        max_points: float,
        findings: Sequence[Finding] = (),
        fault: str = "",
    ) -> None:
        self.number = number
        self.name = name
        self.points = points
        self.max_points = max_points
        self.findings = list(findings)
        self.fault = fault  # Set if the review itself broke.


class Result:
    """Everything known about one submission."""

    def __init__(
        self,
        game: str,
        filename: str,
        problems: Sequence[ProblemResult] = (),
        style: StyleResult | None = None,
        notes: Sequence[str] = (),
        refusal: Failure | None = None,
    ) -> None:
        self.game = game
        self.filename = filename
        self.problems = list(problems)
        self.style = style
        self.notes = list(notes)  # About the file as a whole.
        self.refusal = refusal  # Why nothing could be run, if so.

    @property
    def correctness(self) -> float:
        return sum(problem.points for problem in self.problems)

    @property
    def points(self) -> float:
        return self.correctness + (self.style.points if self.style else 0)

    @property
    def max_points(self) -> float:
        style = self.style.max_points if self.style else 0
        return style + sum(problem.max_points for problem in self.problems)

    @property
    def measures(self) -> dict[str, float]:
        return {key: value for p in self.problems for key, value in p.measures.items()}

    @property
    def faulty(self) -> bool:
        """Whether the grader itself broke, so that this is no mark yet."""
        in_style = bool(self.style and self.style.fault)
        return in_style or any(problem.status == FAULT for problem in self.problems)


_RECORDS = {
    record.__name__: record
    for record in (Failure, CheckResult, ProblemResult, Finding, StyleResult, Result)
}


def to_data(value: Any) -> Any:
    """Turn a record into data that JSON can hold."""
    if isinstance(value, list):
        return [to_data(item) for item in value]
    if type(value) in _RECORDS.values():
        fields = {name: to_data(field) for name, field in vars(value).items()}
        return {"record": type(value).__name__, **fields}
    return value


def from_data(data: Any) -> Any:
    """Rebuild the record that to_data was given."""
    if isinstance(data, list):
        return [from_data(item) for item in data]
    if isinstance(data, dict) and "record" in data:
        fields = {name: from_data(field) for name, field in data.items() if name != "record"}
        return _RECORDS[data["record"]](**fields)
    return data
