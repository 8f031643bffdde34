"""The one record that every report is made from: terminal, results.json, CSV and pages."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any

from hogkit.records import as_dict, dataclass, field

PASSED = "passed"
FAILED = "failed"
NOT_STARTED = "not started"
BLOCKED = "blocked"  # Fails, and so does an earlier problem that it calls.
REVIEW = "review"  # Can't be judged automatically: its points are undecided until a TA looks.
FAULT = "grader fault"  # Our bug or the machine's, never the student's.


def total(points: Iterable[float]) -> float:
    """Add POINTS up, so that three thirds of 14 are 14 and never 13.999999999999998."""
    return round(math.fsum(points), 9)


def rounded(points: float) -> float:
    """Return POINTS as a mark: in hundredths, with a half going up. Every report has the same."""
    return math.floor(points * 100 + 0.500001) / 100


def reaches(rate: float, threshold: float) -> bool:
    """The allowance is for the rounding of floats alone: an even match is 0.5, not 0.49999..."""
    return rate + 1e-12 >= threshold


def quarters(points: float, weights: Sequence[float]) -> list[float]:
    """Share POINTS out by WEIGHTS: in whole quarters, if there is one for each to have."""
    if points == sum(weights):
        return list(weights)
    due = [4 * points * weight / sum(weights) for weight in weights]
    if 4 * points % 1 or 4 * points < len(weights):
        return [share / 4 for share in due]
    shares = [int(weight > 0) for weight in weights]
    while sum(shares) < 4 * points:
        shares[max(range(len(due)), key=lambda n: round(due[n] - shares[n], 9))] += 1
    return [share / 4 for share in shares]


@dataclass(frozen=True)
class Place:
    """A function of the student's, and the lines that it covers."""

    function: str
    first: int
    last: int


@dataclass(eq=False)
class Failure(Exception):
    """Why a check failed, as data. Any field may be empty. All of it is untrusted text."""

    what: str = ""  # What happened, in a sentence or two.
    lines: list[str] = field(default_factory=list)  # The failing case, ready to paste.
    expected: str = ""
    actual: str = ""
    rule: str = ""
    diagnosis: str = ""  # The stable name of a recognised mistake.
    cause: str = ""  # That mistake in one sentence.
    traceback: list[str] = field(default_factory=list)  # The student's frames only.
    printed: str = ""
    line: int = 0  # One line of the student's file, only if the run shows that it is the one.
    function: str = ""  # The function at fault, if a check knows better than the engine would.
    places: list[Place] = field(default_factory=list)  # Where to look. The engine fills these in.
    case: str = ""  # The failing case in words, where it has no lines to paste.
    ran: list[str] = field(default_factory=list)  # The student's lines as they ran, laid out.
    steps: list[list[Any]] = field(default_factory=list)  # More of them: see Telling.for_a_page.

    def __post_init__(self) -> None:
        self.lines, self.traceback = list(self.lines), list(self.traceback)
        # For tracing it, and never stored.
        self.seen: Any = None  # The Observation of the case that failed.
        self.focus: int | None = None  # The turn at which it went wrong, as its probe counts them.
        self.at_return = False  # The return that ended the call is the line at fault.

    def __str__(self) -> str:
        return self.what or f"Expected {self.expected}, got {self.actual}."

    def at(self, turn: int) -> Failure:
        """Have the trace show TURN, and end there."""
        self.focus = turn
        return self

    def because(self, diagnosis: str, cause: str) -> Failure:
        """Name the recognised mistake behind this failure."""
        self.diagnosis, self.cause = diagnosis, cause
        return self


@dataclass(eq=False)
class CheckResult:
    """One part of a problem, numbered as in "4.2"."""

    number: str
    label: str
    status: str
    points: float
    max_points: float
    failure: Failure | None = None
    evidence: dict[str, str] = field(default_factory=dict)  # For a TA, each piece by its heading.


@dataclass(eq=False)
class ProblemResult:
    """The verdict on one problem."""

    number: int
    name: str
    status: str
    checks: list[CheckResult]
    notes: list[str] = field(default_factory=list)  # Worth knowing, and cost nothing.
    blocked_by: list[int] = field(default_factory=list)
    measures: dict[str, float] = field(default_factory=dict)  # Such as "win_rate".

    def __post_init__(self) -> None:
        self.checks, self.notes = list(self.checks), list(self.notes)
        self.blocked_by, self.measures = list(self.blocked_by), self.measures or {}

    @property
    def points(self) -> float:
        return total(check.points for check in self.checks)

    @property
    def max_points(self) -> float:
        return total(check.max_points for check in self.checks)

    @property
    def undecided(self) -> float:
        """The points that wait for a TA. They are not counted in `points`."""
        return total(c.max_points - c.points for c in self.checks if c.status == REVIEW)

    @property
    def failure(self) -> Failure | None:
        """The first failure, which is the one to fix first."""
        return next((check.failure for check in self.checks if check.failure), None)


@dataclass(eq=False)
class Finding:
    """One remark on composition or style. Line 0 means the file as a whole."""

    line: int
    rule: str  # A stable name, such as "debug-print".
    message: str


@dataclass(eq=False)
class StyleResult:
    """The proposed composition or style mark, which a TA can override."""

    number: int
    name: str
    points: float
    max_points: float
    findings: list[Finding] = field(default_factory=list)
    fault: str = ""  # Set if the review itself broke.

    def __post_init__(self) -> None:
        self.findings = list(self.findings)


@dataclass(eq=False)
class Result:
    """Everything known about one submission. A part that a course made optional is left out."""

    game: str
    filename: str
    problems: list[ProblemResult] = field(default_factory=list)
    style: StyleResult | None = None
    notes: list[str] = field(default_factory=list)  # About the file as a whole.
    refusal: Failure | None = None  # Why nothing could be run, if so.

    def __post_init__(self) -> None:
        self.problems, self.notes = list(self.problems), list(self.notes)

    @property
    def checks(self) -> list[CheckResult]:
        return [check for problem in self.problems for check in problem.checks]

    @property
    def correctness(self) -> float:
        return rounded(total(check.points for check in self.checks))

    @property
    def points(self) -> float:
        return total([self.correctness, rounded(self.style.points) if self.style else 0])

    @property
    def max_points(self) -> float:
        style = self.style.max_points if self.style else 0
        return total(map(rounded, [style, total(check.max_points for check in self.checks)]))

    @property
    def undecided(self) -> float:
        return total(problem.undecided for problem in self.problems)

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
    for record in (Place, Failure, CheckResult, ProblemResult, Finding, StyleResult, Result)
}


def to_data(value: Any) -> Any:
    """Turn a record into data that JSON can hold."""
    if isinstance(value, list):
        return [to_data(item) for item in value]
    if type(value) in _RECORDS.values():
        parts = {name: to_data(part) for name, part in as_dict(value).items()}
        return {"record": type(value).__name__, **parts}
    return value


def from_data(data: Any) -> Any:
    """Rebuild the record that to_data was given."""
    if isinstance(data, list):
        return [from_data(item) for item in data]
    if isinstance(data, dict) and "record" in data:
        parts = {name: from_data(part) for name, part in data.items() if name != "record"}
        return _RECORDS[data["record"]](**parts)
    return data
