"""A submission's feedback page. It goes to its students, so it holds nothing about anyone else."""

from __future__ import annotations

from hogkit.grading import report
from hogkit.grading.results import FAILED, PASSED, CheckResult, Failure, ProblemResult, Result
from hogstaff.grade.outputs import FEEDBACK
from hogstaff.grade.store import Entry, Outcome
from hogstaff.pages import render

ORAL_GAMES = ("hog",)


def page_name(entry: Entry) -> str:
    return f"{FEEDBACK}/{entry.key}.html"


def feedback_page(game: str, entry: Entry, outcome: Outcome) -> str:
    # The status and the doubts stay out: they can name another student's submission.
    return render(
        "hogstaff.grade/feedback.html",
        game=game,
        has_oral=game in ORAL_GAMES,
        name=entry.name,
        filename=entry.filename,
        late=entry.late,
        reason=entry.reason,
        result=outcome.result,
        source=outcome.source,
        remarks=_remarks(outcome.result) if outcome.result else {},
        failed_checks=_failed_checks,
        tone={PASSED: "good", FAILED: "bad"},
        report=report,
    )


def _failed_checks(problem: ProblemResult) -> list[tuple[CheckResult, Failure | None]]:
    """Return the checks that failed, each with its failure unless that was just shown."""
    shown: list[dict[str, object]] = []
    found = []
    for check in problem.checks:
        if check.failure:
            found.append((check, None if vars(check.failure) in shown else check.failure))
            shown.append(vars(check.failure))
    return found


def _remarks(result: Result) -> dict[int, list[str]]:
    """Return what to say under each line of the code."""
    found = [(result.refusal.line, str(result.refusal))] if result.refusal else []
    for problem in result.problems:
        if problem.status == FAILED:
            failures = (check.failure for check in problem.checks if check.failure)
            found += [(f.line, f"Problem {problem.number}: {f.cause or f}") for f in failures]
    if style := result.style:
        found += [(finding.line, f"{style.name}: {finding.message}") for finding in style.findings]
    remarks: dict[int, list[str]] = {}
    for line, remark in dict.fromkeys(found):
        remarks.setdefault(line, []).append(remark)
    return remarks
