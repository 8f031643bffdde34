"""What each criterion is worth, and how findings become a mark."""

from __future__ import annotations

import importlib
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

from hogkit.engine.assignment import Assignment
from hogkit.engine.outline import Part
from hogkit.engine.report import show_points
from hogkit.engine.results import Finding, StyleResult, quarters, total
from hogkit.records import dataclass, field

QUARTER = 0.25
_NOT_STARTED = "not-started"
MOST_LISTED = 8  # For each rule. Every criterion is used up in fewer findings than this.


@dataclass(eq=False)
class Criterion:
    """One line of a rubric. COSTS holds what one finding of each of its rules takes away."""

    title: str
    points: float
    description: str  # Its only decimal numbers are costs.
    costs: dict[str, float]

    def worth(self, points: float, step: float) -> Criterion:
        """Return this with other POINTS. Its costs follow, in whole STEPs if there is a step."""

        def scaled(cost: float) -> float:
            due = cost * points / self.points
            return max(int(due / step + 0.5), 1) * step if step else due

        words = re.sub(r"\d\.\d+", lambda n: show_points(scaled(float(n[0]))), self.description)
        costs = {rule: scaled(cost) for rule, cost in self.costs.items()}
        return Criterion(self.title, points, words, costs)


@dataclass(frozen=True)
class Style:
    """What one game's files are judged by. Each is STYLE, in hogkit/GAME/style.py."""

    rubric: Sequence[Criterion]
    checks: Sequence[Callable[[Any], Iterator[Finding]]]  # Besides those that every game has.
    not_judged: str
    is_extra: Callable[[Part], bool]  # Whether an unused function is a strategy to try.
    described: str = ""  # The problem whose docstring the student must write.
    preset: Mapping[str, set[str]] = field(default_factory=dict)  # Variables, by function.
    has_experiments: bool = False  # Then code that no answer uses may print what it likes.
    needs_starter: bool = True  # Or a student may begin with an empty file.


def style_of(game: str) -> Style:
    style: Style = importlib.import_module(f"hogkit.{game}.style").STYLE
    return style


@dataclass(eq=False)
class Stretch(Finding):
    """A finding about whole lines, which are to go. What else is wrong in them costs nothing."""

    last: int


DEAD_CODE = dict.fromkeys(
    ["unreachable-code", "idle-code", "commented-out-code", "unused-variable", "unused-helper"],
    0.25,
)
CALLS = Criterion(
    "Required calls",
    0.5,
    "Each problem uses the functions that its docstring names, itself or through a helper; "
    "each missing call costs 0.25.",
    {"missing-call": 0.25},
)
GIVEN = Criterion(
    "Given code",
    0.25,
    "The given functions and constants do what they did, and every function keeps its "
    "parameters; any change costs 0.25.",
    {"changed-given": 0.25, "changed-signature": 0.25},
)


def not_judged(game: str) -> str:
    """Return the sentence that says what the proposed mark leaves to a person."""
    return (
        f"The proposed mark does not judge {style_of(game).not_judged}, whether a name fits what "
        "it holds, whether a rewritten given function does what it did, or whether the code could "
        "be simpler."
    )


def criteria(assignment: Assignment) -> list[Criterion]:
    """Return the game's rubric, with the course's points shared out over it."""
    rubric = style_of(assignment.game).rubric
    shares = quarters(assignment.style_points, [criterion.points for criterion in rubric])
    step = 0 if any(not share or share % QUARTER for share in shares) else QUARTER
    return [criterion.worth(share, step) for criterion, share in zip(rubric, shares)]


def mark(
    assignment: Assignment,
    found: Sequence[Finding],
    problems: Sequence[str],
    written: Collection[str],
) -> tuple[float, list[Finding]]:
    """Return the points, and the findings in line order, each ending in what it cost."""
    earned, findings = _charge(assignment, _shortlist(_separate_slips(found)))
    points = _share(assignment, earned, len(written), len(problems))
    if len(written) < len(problems):
        unfinished = _unfinished(problems, written)
        findings.insert(0, _priced(unfinished, "Unfinished", earned - points))
    return points, findings


def can_waive(finding: Finding) -> bool:
    return finding.rule != _NOT_STARTED


def with_waivers(assignment: Assignment, style: StyleResult, waived: Collection[Finding]) -> float:
    """Return the mark without the WAIVED findings. Others may then cost what they did not."""
    kept = [one for one in style.findings if can_waive(one) and one not in waived]
    # A stored result has how much was written only in the words of _unfinished.
    said = " ".join(one.message for one in style.findings if not can_waive(one))
    written, problems = map(int, re.findall(r"(\d+) of (\d+)", said)[0]) if said else (1, 1)
    return _share(assignment, _charge(assignment, kept)[0], written, problems)


def _charge(assignment: Assignment, found: Sequence[Finding]) -> tuple[float, list[Finding]]:
    rubric = criteria(assignment)
    left = {criterion: criterion.points for criterion in rubric}
    by_rule = {rule: criterion for criterion in rubric for rule in criterion.costs}
    findings = []
    for finding in found:
        criterion = by_rule[finding.rule]
        cost = min(criterion.costs[finding.rule], left[criterion])
        left[criterion] -= cost
        findings.append(_priced(finding, criterion.title, cost))
    return total(left.values()), findings


def _share(assignment: Assignment, earned: float, written: int, problems: int) -> float:
    """Return what is EARNED, scaled to the problems that are WRITTEN and then rounded down."""
    step = min([QUARTER, *(n for each in criteria(assignment) for n in each.costs.values() if n)])
    return (
        earned
        if written == problems
        else total([total([earned * written / problems / step]) // 1 * step])
    )


def _separate_slips(found: Sequence[Finding]) -> list[Finding]:
    """Sort by line, and leave out what lies in a stretch that has been found already."""
    kept, covered = [], -1
    for finding in sorted(found, key=lambda f: (f.line, -getattr(f, "last", 0), f.rule)):
        if finding.line > covered:
            kept.append(finding)
            covered = getattr(finding, "last", covered)
    return kept


def _shortlist(found: Sequence[Finding]) -> list[Finding]:
    """Keep the first few findings of each rule."""
    totals = Counter(finding.rule for finding in found)
    seen: Counter[str] = Counter()
    kept = []
    for finding in found:
        seen[finding.rule] += 1
        if seen[finding.rule] == MOST_LISTED < totals[finding.rule]:
            message = f"{finding.message} There are more like this further down."
            kept.append(Finding(finding.line, finding.rule, message))
        elif seen[finding.rule] <= MOST_LISTED:
            kept.append(finding)
    return kept


def _unfinished(problems: Sequence[str], written: Collection[str]) -> Finding:
    if not written:
        return Finding(0, _NOT_STARTED, "No problem has code of yours to mark yet.")
    waiting = ", ".join(name for name in problems if name not in written)
    message = (
        f"The mark is scaled to the {len(written)} of {len(problems)} problems that have code to "
        f"mark, and rounded down. Still to write: {waiting}."
    )
    return Finding(0, _NOT_STARTED, message)


def _priced(finding: Finding, title: str, cost: float) -> Finding:
    price = f"-{show_points(cost)}" if total([cost]) else "no further cost"
    return Finding(finding.line, finding.rule, f"{finding.message} ({title}: {price})")
