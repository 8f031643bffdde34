"""What each criterion is worth, and how findings become a mark."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence

from hogkit.grading.results import Finding

QUARTER = 0.25
MOST_LISTED = 8  # For each rule. Every criterion is used up in fewer findings than this.


class Criterion:
    """One line of a rubric. COSTS holds what one finding of each of its rules takes away."""

    def __init__(self, title: str, points: float, description: str, costs: dict[str, float]):
        self.title = title
        self.points = points
        self.description = description
        self.costs = costs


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
            "Clear names",
            0.5,
            "Names say what they hold or do (counters such as i and k are fine, and two other "
            "short variables are let pass); each function with unclear names costs 0.25.",
            {"unclear-name": 0.25},
        ),
        Criterion(
            "No repeated logic",
            0.5,
            "A rule of the game or a block of code is written once, in a helper; "
            "each needless copy costs 0.25.",
            {"repeated-rule": 0.25, "repeated-block": 0.25},
        ),
        _CALLS,
        Criterion(
            "No dead code",
            0.5,
            "Outside run_experiments, nothing you wrote is unreachable, unused or commented out; "
            "each leftover costs 0.25.",
            {
                "unreachable-code": 0.25,
                "commented-out-code": 0.25,
                "unused-variable": 0.25,
                "unused-helper": 0.25,
            },
        ),
        Criterion(
            "No debugging left in",
            0.25,
            "Only Problem 6 and your experiments print; "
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
            "Consistent style",
            1.0,
            "Your names are all camelCase or all snake_case, and blocks are indented alike; "
            "each name or function that differs costs 0.25.",
            {"mixed-naming": 0.25, "mixed-indentation": 0.25},
        ),
        Criterion(
            "No stray prints or pauses",
            1.0,
            "The game prints only what is meant for its players, and waits only for their "
            "choices; each debug print costs 0.25, and each pause 0.5.",
            {"debug-print": 0.25, "debug-tool": 0.25, "pause": 0.5},
        ),
        _CALLS,
        _GIVEN,
    ),
}


def style_points(game: str) -> float:
    return sum(criterion.points for criterion in RUBRIC[game])


def mark(
    criteria: Sequence[Criterion],
    found: Sequence[Finding],
    problems: Sequence[str],
    started: Collection[str],
) -> tuple[float, list[Finding]]:
    """Return the points, and the findings in line order, each ending in what it cost."""
    left = {criterion: criterion.points for criterion in criteria}
    by_rule = {rule: criterion for criterion in criteria for rule in criterion.costs}
    findings = []
    for finding in _shortlist(found):
        criterion = by_rule.get(finding.rule)
        if criterion is None:
            price = "advice, no cost"
        else:
            cost = min(criterion.costs[finding.rule], left[criterion])
            left[criterion] -= cost
            price = f"{criterion.title}: " + (f"-{cost:g}" if cost else "no further cost")
        findings.append(Finding(finding.line, finding.rule, f"{finding.message} ({price})"))
    earned = sum(left.values())
    points = int(earned / QUARTER) * len(started) // len(problems) * QUARTER
    if len(started) < len(problems):
        findings.insert(0, _unstarted(problems, started, earned - points))
    return points, findings


def _shortlist(found: Sequence[Finding]) -> list[Finding]:
    """Sort by line, and keep the first few findings of each rule."""
    totals = Counter(finding.rule for finding in found)
    seen: Counter[str] = Counter()
    kept = []
    for finding in sorted(found, key=lambda finding: (finding.line, finding.rule)):
        seen[finding.rule] += 1
        if seen[finding.rule] == MOST_LISTED < totals[finding.rule]:
            message = f"{finding.message} There are more like this further down."
            kept.append(Finding(finding.line, finding.rule, message))
        elif seen[finding.rule] <= MOST_LISTED:
            kept.append(finding)
    return kept


def _unstarted(problems: Sequence[str], started: Collection[str], cost: float) -> Finding:
    if started:
        waiting = ", ".join(name for name in problems if name not in started)
        message = (
            f"The mark is scaled to the {len(started)} of {len(problems)} problems that you have "
            f"started, and rounded down. Still to write: {waiting}."
        )
    else:
        message = "No problem is started yet, so there is no code of yours to mark."
    price = f"-{cost:g}" if cost else "no further cost"
    return Finding(0, "not-started", f"{message} (Unfinished: {price})")
