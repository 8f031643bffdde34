"""What one submission lost its points to, for the class page to tally."""

from __future__ import annotations

from typing import NamedTuple

from hogkit.grading.results import BLOCKED, FAILED, ProblemResult, Result


class Sighting(NamedTuple):
    """A mistake, as one submission shows it."""

    title: str
    where: str
    explanation: str
    lost: float = 0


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


def findings_in(result: Result) -> list[Sighting]:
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
