"""What each criterion is worth, and how findings become a mark."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from hogkit.grading.assignment import Assignment
from hogkit.grading.report import show_points
from hogkit.grading.results import Finding, StyleResult, total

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

    def scaled(self, factor: float) -> Criterion:
        words = re.sub(
            r"\d\.\d+", lambda cost: show_points(float(cost[0]) * factor), self.description
        )
        costs = {rule: total([cost * factor]) for rule, cost in self.costs.items()}
        return Criterion(self.title, total([self.points * factor]), words, costs)


@dataclass(eq=False)
class Stretch(Finding):
    """A finding about whole lines, which are to go. What else is wrong in them costs nothing."""

    last: int


_DEAD_CODE = dict.fromkeys(
    ["unreachable-code", "idle-code", "commented-out-code", "unused-variable", "unused-helper"],
    0.25,
)
_CALLS = Criterion(
    "Required calls",
    0.5,
    "Each problem uses the functions that its docstring names, itself or through a helper; "
    "each missing call costs 0.25.",
    {"missing-call": 0.25},
)
_GIVEN = Criterion(
    "Given code",
    0.25,
    "The given functions and constants do what they did, and every function keeps its "
    "parameters; any change costs 0.25.",
    {"changed-given": 0.25, "changed-signature": 0.25},
)

RUBRIC: dict[str, tuple[Criterion, ...]] = {
    "hog": (
        Criterion(
            "Clear names and numbers",
            0.5,
            "Names say what they hold or do (counters such as i and k are fine, and two other "
            "short variables are let pass), and answers are worked out, not listed; each function "
            "with unclear names costs 0.25, and a pasted table of numbers 0.5.",
            {"unclear-name": 0.25, "pasted-table": 0.5},
        ),
        Criterion(
            "No repeated logic",
            0.5,
            "A rule of the game or a block of code is written once, in a helper or a loop; "
            "each needless copy costs 0.25, and the same lines pasted over and over 0.5.",
            {"repeated-rule": 0.25, "repeated-block": 0.25, "pasted-lines": 0.5},
        ),
        _CALLS,
        Criterion(
            "No dead code or clutter",
            0.5,
            "Outside run_experiments, nothing you wrote is unreachable, without effect, unused or "
            "commented out, and statements have a line each; each leftover costs 0.25, as do "
            "crowded lines.",
            {**_DEAD_CODE, "crowded-lines": 0.25},
        ),
        Criterion(
            "No debugging left in",
            0.25,
            "Only your experiments print, and a problem that is asked to; "
            "any other print, or a tool such as @trace, costs 0.25.",
            {"debug-print": 0.25, "debug-tool": 0.25},
        ),
        _GIVEN,
        Criterion(
            "Strategy described",
            0.5,
            "The docstring of final_strategy says in a sentence or more how it chooses; "
            "no description costs 0.5, and one that is only in comments costs 0.25.",
            {"undescribed-strategy": 0.5, "description-in-comments": 0.25},
        ),
    ),
    "pig": (
        Criterion(
            "Header",
            1.5,
            "The top of the file gives the authors, a description and acknowledgements; "
            "each missing part costs 0.5.",
            {"unfilled-header": 0.5},
        ),
        Criterion(
            "Docstrings",
            1.0,
            "Every function, your own helpers included, has a docstring; "
            "each missing one costs 0.25.",
            {"missing-docstring": 0.25},
        ),
        Criterion(
            "Comments",
            0.75,
            "Comments of your own explain the harder steps; having none costs 0.75.",
            {"no-comments": 0.75},
        ),
        Criterion(
            "Clear, consistent style",
            1.0,
            "Your names say what they hold and are all camelCase or all snake_case, blocks are "
            "indented alike, and statements have a line each; each function with unclear names "
            "costs 0.5, as do pasted lines or a pasted table, and any other lapse 0.25.",
            {
                **dict.fromkeys(["unclear-name", "pasted-lines", "pasted-table"], 0.5),
                **dict.fromkeys(["mixed-naming", "mixed-indentation", "crowded-lines"], 0.25),
            },
        ),
        Criterion(
            "No dead code, stray prints or pauses",
            1.0,
            "Nothing is unreachable, without effect, unused or commented out, and the game prints "
            "only what is meant for its players and waits only for their choices (a short sleep "
            "for pacing is fine); each leftover or debug print costs 0.25, and each pause 0.5.",
            {**_DEAD_CODE, "debug-print": 0.25, "debug-tool": 0.25, "pause": 0.5},
        ),
        _CALLS,
        _GIVEN,
    ),
}

_NOT_JUDGED = {
    "hog": "whether a comment or the strategy's description is true",
    "pig": "whether the header, a comment or a docstring is true or useful",
}


def not_judged(game: str) -> str:
    """Return the sentence that says what the proposed mark leaves to a person."""
    return (
        f"The proposed mark does not judge {_NOT_JUDGED[game]}, whether a name fits what it "
        "holds, whether a rewritten given function does what it did, or whether the code could "
        "be simpler."
    )


def criteria(assignment: Assignment) -> list[Criterion]:
    """Return the game's rubric, scaled to the course's points."""
    return [criterion.scaled(_scale(assignment)) for criterion in RUBRIC[assignment.game]]


def _scale(assignment: Assignment) -> float:
    return assignment.style_points / sum(c.points for c in RUBRIC[assignment.game])


def mark(
    assignment: Assignment,
    found: Sequence[Finding],
    problems: Sequence[str],
    written: Collection[str],
) -> tuple[float, list[Finding]]:
    """Return the points, and the findings in line order, each ending in what it cost."""
    scale = _scale(assignment)
    earned, findings = _charge(assignment, _shortlist(_separate_slips(found)))
    points = _share(earned, len(written), len(problems))
    if len(written) < len(problems):
        unfinished = _unfinished(problems, written)
        findings.insert(0, _priced(unfinished, "Unfinished", (earned - points) * scale))
    return total([points * scale]), findings


def can_waive(finding: Finding) -> bool:
    return finding.rule != _NOT_STARTED


def with_waivers(assignment: Assignment, style: StyleResult, waived: Collection[Finding]) -> float:
    """Return the mark without the WAIVED findings. Others may then cost what they did not."""
    kept = [one for one in style.findings if can_waive(one) and one not in waived]
    # A stored result has how much was written only in the words of _unfinished.
    said = " ".join(one.message for one in style.findings if not can_waive(one))
    written, problems = map(int, re.findall(r"(\d+) of (\d+)", said)[0]) if said else (1, 1)
    return total([_share(_charge(assignment, kept)[0], written, problems) * _scale(assignment)])


def _charge(assignment: Assignment, found: Sequence[Finding]) -> tuple[float, list[Finding]]:
    """The sums are done in the rubric's own quarters, so that every course ranks files alike."""
    rubric, scale = RUBRIC[assignment.game], _scale(assignment)
    left = {criterion: criterion.points for criterion in rubric}
    by_rule = {rule: criterion for criterion in rubric for rule in criterion.costs}
    findings = []
    for finding in found:
        criterion = by_rule[finding.rule]
        cost = min(criterion.costs[finding.rule], left[criterion])
        left[criterion] -= cost
        findings.append(_priced(finding, criterion.title, cost * scale))
    return sum(left.values()), findings


def _share(earned: float, written: int, problems: int) -> float:
    return int(earned / QUARTER) * written // problems * QUARTER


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
    price = f"-{show_points(cost)}" if cost else "no further cost"
    return Finding(finding.line, finding.rule, f"{finding.message} ({title}: {price})")
