"""The class page: the spread of marks, and what to teach again."""

from __future__ import annotations

import functools
import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hogkit.engine import report
from hogkit.engine.results import (
    BLOCKED,
    FAILED,
    NOT_STARTED,
    REVIEW,
    CheckResult,
    ProblemResult,
    Result,
)
from hogkit.terminal import count
from hogstaff.notices import in_order
from hogstaff.pages import render
from hogstaff.record import GRADED, RESULTS_IN_MEMORY, Decision, MarkedClass, Pair
from hogstaff.reports.feedback import page_name

CLASS_PAGE = "class.html"
_MOST_BARS = 21
_RATE_PERCENTS = range(50, 71)


class Sighting(NamedTuple):
    """A mistake, as one submission shows it."""

    title: str
    where: str
    explanation: str
    lost: float = 0


class Gist(NamedTuple):
    """What the class's tallies take from one result."""

    points: float
    undecided: float
    win_rate: float | None
    problems: list[tuple[int, str, float]]  # The number, share and points of each.
    mistakes: list[Sighting]
    findings: list[Sighting]
    referred: list[CheckResult]


class Line(NamedTuple):
    """What the class page keeps of a submission."""

    name: str
    page: str
    late: bool
    state: str
    status: str
    points: float | None = None
    undecided: float = 0
    win_rate: float | None = None


class Bar(NamedTuple):
    label: str
    covers: str
    submissions: int


class Referral(NamedTuple):
    """The checks of one submission that are left for a TA."""

    line: Line
    so_far: float  # For correctness.
    checks: list[CheckResult]


@dataclass
class Tally:
    """One mistake or remark, across the class."""

    title: str
    lost: float = 0
    lines: list[Line] = field(default_factory=list)  # Each submission once.
    places: dict[str, None] = field(default_factory=dict)
    explanations: Counter[str] = field(default_factory=Counter)

    @property
    def explanation(self) -> str:
        return self.explanations.most_common(1)[0][0]


class Overview:
    """Tallies of a class."""

    SHARES = ("full marks", "some marks", "no marks", "not started", "left for a TA")

    def __init__(self, graded: MarkedClass) -> None:
        self.graded = graded
        self.lateness = graded.lateness_note
        untimed = sum(pair.handed_in_at is None for pair in graded.pairs)
        if untimed and graded.lateness == "times":
            self.lateness += f" {count(untimed, 'has', 'have')} no time in the download."
        self.lines: list[Line] = []
        self.students = 0
        self.shares: defaultdict[int, Counter[str]] = defaultdict(Counter)
        self.totals: defaultdict[int, float] = defaultdict(float)
        self.mistakes: dict[str, Tally] = {}
        self.findings: dict[str, Tally] = {}
        self.referrals: list[Referral] = []
        self.decided: list[tuple[Line, str]] = []
        for pair in graded.pairs:
            self._add(pair)

    def _add(self, pair: Pair) -> None:
        outcome = pair.outcome
        line = Line(pair.name, page_name(pair), pair.late, outcome.state, outcome.status)
        if result := outcome.result:
            gist = _gist(result)
            line = line._replace(
                points=gist.points, undecided=gist.undecided, win_rate=gist.win_rate
            )
            self._add_gist(gist, line)
            if gist.referred:
                self.referrals.append(Referral(line, result.correctness, gist.referred))
        self.lines.append(line)
        self.students += len(pair.students)
        self.decided += [(line, self._describe(pair, made)) for made in pair.decisions]

    def _add_gist(self, gist: Gist, line: Line) -> None:
        for number, share, points in gist.problems:
            self.shares[number][share] += 1
            self.totals[number] += points
        for sighting in gist.mistakes:
            tally(self.mistakes, sighting, line)
        for sighting in gist.findings:
            tally(self.findings, sighting, line)

    @property
    def flagged(self) -> list[Line]:
        return [line for line in self.lines if line.state != GRADED]

    @property
    def late(self) -> list[Line]:
        return [line for line in self.lines if line.late]

    @property
    def marks(self) -> list[float]:
        return [line.points for line in self.lines if line.points is not None]

    def in_words(self, decision: Decision) -> str:
        """Name whose file it is about, and not the key of that."""
        if not (handin := self.graded.handins.get(decision.handin or 0)):
            return str(decision)
        return str(decision._replace(key=f"The file of {self.graded.sender_of(handin)}"))

    def _describe(self, pair: Pair, decision: Decision) -> str:
        before = pair.original if decision is pair.regrade else None
        if before is None:
            return self.in_words(decision)
        was = report.show_points(before.result.points) if before.result else before.state
        return f"{decision} (as handed in: {was})"

    def page(self) -> str:
        marks = self.marks
        rates = [line.win_rate for line in self.lines if line.win_rate is not None]
        return render(
            "hogstaff.reports/class.html",
            overview=self,
            graded=self.graded,
            notices=in_order(self.graded.notices),
            game=self.graded.game,
            marked=len(marks),
            median=statistics.median(marks) if marks else 0,
            mean=statistics.fmean(marks) if marks else 0,
            mark_bars=_mark_bars(marks, self.graded.assignment.grader_points) if marks else [],
            rate_bars=_rate_bars(rates) if rates else [],
            mistakes=ranked(self.mistakes),
            findings=ranked(self.findings),
            points=report.show_points,
            count=count,
        )


@functools.lru_cache(RESULTS_IN_MEMORY)  # The site tallies the class again after each hand-in.
def _gist(result: Result) -> Gist:
    return Gist(
        result.points,
        result.undecided,
        result.measures.get("win_rate"),
        [(problem.number, _share(problem), problem.points) for problem in result.problems],
        mistakes_in(result),
        _findings_in(result),
        [check for check in result.checks if check.status == REVIEW],
    )


def _share(problem: ProblemResult) -> str:
    full, some, none, not_started, undecided = Overview.SHARES
    if problem.status == NOT_STARTED:
        return not_started
    if problem.undecided:
        return undecided
    return full if problem.points == problem.max_points else some if problem.points else none


def tally(tallies: dict[str, Tally], sighting: Sighting, line: Line) -> None:
    found = tallies.setdefault(sighting.title, Tally(sighting.title))
    found.lost += sighting.lost
    if sighting.where:
        found.places[sighting.where] = None
    if not found.lines or found.lines[-1] is not line:
        found.lines.append(line)
        found.explanations[sighting.explanation] += 1


def ranked(tallies: dict[str, Tally]) -> list[Tally]:
    return sorted(tallies.values(), key=lambda one: (-one.lost, -len(one.lines), one.title))


def _mark_bars(marks: Sequence[float], most: float) -> list[Bar]:
    width = max(1, math.ceil(most / (_MOST_BARS - 1)))
    counts = Counter(int(mark // width) * width for mark in marks)
    return [
        Bar(str(low), str(low) if low == most else f"{low} to under {low + width}", counts[low])
        for low in range(0, int(most) + 1, width)
    ]


def _rate_bars(rates: Sequence[float]) -> list[Bar]:
    """Return a bar for each percent. The two at the ends take in everything beyond them."""
    first, last = _RATE_PERCENTS[0] - 1, _RATE_PERCENTS[-1]
    counts = Counter(min(max(math.floor(rate * 100 + 1e-10), first), last) for rate in rates)
    between = [Bar(str(n), f"{n}% to under {n + 1}%", counts[n]) for n in range(first + 1, last)]
    below = Bar("less", f"under {first + 1}%", counts[first])
    return [below, *between, Bar(f"{last}+", f"{last}% or more", counts[last])]


def mistakes_in(result: Result) -> list[Sighting]:
    """Return the first mistake of each problem, since one often fails several checks."""
    if refusal := result.refusal:
        title = _words(refusal.diagnosis) or "The file can't be run"
        lost = result.max_points - result.points
        return [Sighting(title, "the whole file", refusal.cause or str(refusal), lost)]
    found: dict[int, Sighting] = {}
    for problem in result.problems:
        lost = problem.max_points - problem.points - problem.undecided
        if problem.status == FAILED and problem.failure:
            found[problem.number] = _first_mistake(problem, result)._replace(lost=lost)
        elif problem.status == BLOCKED and (blame := [n for n in problem.blocked_by if n in found]):
            found[blame[0]] = found[blame[0]]._replace(lost=found[blame[0]].lost + lost)
    return list(found.values())


def _findings_in(result: Result) -> list[Sighting]:
    findings = result.style.findings if result.style else []
    return [Sighting(_words(finding.rule), "", finding.message) for finding in findings]


def _first_mistake(problem: ProblemResult, result: Result) -> Sighting:
    failed = [(check.label, check.failure) for check in problem.checks if check.failure]
    # A mistake in a problem that this one calls can show through.
    called = (c for p in result.problems if p.number in problem.blocked_by for c in p.checks)
    inherited = {"", *(check.failure.diagnosis for check in called if check.failure)}
    if known := next((f for _, f in failed if f.diagnosis not in inherited), None):
        return Sighting(_words(known.diagnosis), problem.name, known.cause or str(known))
    label, failure = failed[0]
    return Sighting(f"{problem.name} fails the check “{label}”", "", failure.rule)


def _words(name: str) -> str:
    return name.replace("-", " ").capitalize()
