"""The class page: the spread of marks, and what to teach again."""

from __future__ import annotations

import math
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hogkit.grading import report
from hogkit.grading.assignment import Assignment
from hogkit.grading.results import FAILED, NOT_STARTED, ProblemResult, Result
from hogkit.terminal import count
from hogstaff.grade.feedback import page_name
from hogstaff.grade.store import GRADED, Entry, Outcome
from hogstaff.pages import render

SHARES = ("full marks", "some marks", "no marks", "not started")
_MOST_MISTAKES = 12
_MOST_BARS = 21
_RATE_PERCENTS = range(50, 71)


class Line(NamedTuple):
    """What the class page keeps of a submission."""

    name: str
    page: str
    late: bool
    state: str
    status: str
    points: float | None
    win_rate: float | None


class Bar(NamedTuple):
    label: str
    covers: str
    submissions: int


class Sighting(NamedTuple):
    """A mistake, as one submission shows it."""

    title: str
    where: str
    explanation: str


@dataclass
class Mistake:
    title: str
    lines: list[Line] = field(default_factory=list)  # Each submission once.
    places: dict[str, None] = field(default_factory=dict)
    explanations: Counter[str] = field(default_factory=Counter)

    @property
    def explanation(self) -> str:
        return self.explanations.most_common(1)[0][0]


class Overview:
    """Tallies of a class, taken one submission at a time."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.lines: list[Line] = []
        self.students = 0
        self.max_points = 0.0
        self.style_name = ""
        self.shares: dict[int, Counter[str]] = {p.number: Counter() for p in assignment.problems}
        self.totals = dict.fromkeys(self.shares, 0.0)
        self.mistakes: dict[str, Mistake] = {}
        self.findings: dict[str, Mistake] = {}

    def add(self, entry: Entry, outcome: Outcome) -> None:
        result = outcome.result
        marks = (result.points, result.measures.get("win_rate")) if result else (None, None)
        line = Line(entry.name, page_name(entry), entry.late, outcome.state, outcome.status, *marks)
        self.lines.append(line)
        self.students += len(entry.students)
        if result is None:
            return
        self.max_points = result.max_points
        for problem in result.problems:
            self.shares[problem.number][_share(problem)] += 1
            self.totals[problem.number] += problem.points
        for sighting in _mistakes(result):
            _tally(self.mistakes, sighting, line)
        if style := result.style:
            self.style_name = style.name
            for finding in style.findings:
                _tally(self.findings, Sighting(_words(finding.rule), "", finding.message), line)

    @property
    def flagged(self) -> list[Line]:
        return [line for line in self.lines if line.state != GRADED]

    def page(self) -> str:
        marks = [line.points for line in self.lines if line.points is not None]
        rates = [line.win_rate for line in self.lines if line.win_rate is not None]
        return render(
            "hogstaff.grade/class.html",
            overview=self,
            game=self.assignment.game,
            marked=len(marks),
            median=statistics.median(marks) if marks else 0,
            mean=statistics.fmean(marks) if marks else 0,
            mark_bars=_mark_bars(marks, self.max_points) if marks else [],
            rate_bars=_rate_bars(rates) if rates else [],
            mistakes=_commonest(self.mistakes),
            findings=_commonest(self.findings),
            shares=SHARES,
            points=report.show_points,
            count=count,
        )


def _share(problem: ProblemResult) -> str:
    full, some, none, not_started = SHARES
    if problem.status == NOT_STARTED:
        return not_started
    return full if problem.points == problem.max_points else some if problem.points else none


def _mistakes(result: Result) -> Iterator[Sighting]:
    if refusal := result.refusal:
        title = _words(refusal.diagnosis) or "The file can't be run"
        yield Sighting(title, "the whole file", refusal.cause or str(refusal))
    diagnoses = {
        problem.number: {check.failure.diagnosis for check in problem.checks if check.failure}
        for problem in result.problems
    }
    for problem in result.problems:
        failed = [(check.label, check.failure) for check in problem.checks if check.failure]
        if problem.status != FAILED or not failed:
            continue
        # A mistake in a problem that this one calls can show through.
        inherited = {""}.union(*(diagnoses[number] for number in problem.blocked_by))
        # Only the first counts, because one mistake often fails several checks in several ways.
        if known := next((f for _, f in failed if f.diagnosis not in inherited), None):
            yield Sighting(_words(known.diagnosis), problem.name, known.cause or str(known))
        else:
            label, failure = failed[0]
            yield Sighting(f"{problem.name} fails the check “{label}”", "", failure.rule)


def _words(name: str) -> str:
    return name.replace("-", " ").capitalize()


def _tally(mistakes: dict[str, Mistake], sighting: Sighting, line: Line) -> None:
    mistake = mistakes.setdefault(sighting.title, Mistake(sighting.title))
    if sighting.where:
        mistake.places[sighting.where] = None
    if not mistake.lines or mistake.lines[-1] is not line:
        mistake.lines.append(line)
        mistake.explanations[sighting.explanation] += 1


def _commonest(mistakes: dict[str, Mistake]) -> list[Mistake]:
    return sorted(mistakes.values(), key=lambda m: (-len(m.lines), m.title))[:_MOST_MISTAKES]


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
