"""A pair's feedback page. It goes to its students, so it holds nothing about anyone else."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence

from markupsafe import Markup

from hogkit.engine import report
from hogkit.engine.results import (
    FAILED,
    PASSED,
    CheckResult,
    Failure,
    Finding,
    ProblemResult,
    Result,
)
from hogstaff.pages import listing, render
from hogstaff.record import OTHER_RULES, Annotation, Pair

FEEDBACK = "feedback"


def page_name(pair: Pair) -> str:
    return f"{FEEDBACK}/{pair.key}.html"


def page_facts(pair: Pair) -> tuple[object, ...]:
    """Return all that a page can show of PAIR's work, by which an unchanged one is known."""
    marked, work = pair.marked, (pair.file, pair.outcome.state, pair.reason, bool(pair.regrade))
    return marked.fingerprint, marked.rubric, pair.name, pair.late, *work


def feedback_page(pair: Pair) -> str:
    # The status and the doubts stay out: they can name another student, or hold a suspicion.
    result, source = pair.outcome.result, pair.source
    return render(
        "hogstaff.reports/feedback.html",
        assignment=pair.marked.assignment,
        name=pair.name,
        filename=pair.file.name,
        late=pair.late,
        reason=pair.reason,
        other_rules=pair.outcome.state == OTHER_RULES,
        regraded=bool(pair.regrade),
        result=result,
        verdicts=verdicts(result, source) if result else "",
        code=marked_code(source, remarks(result)),
        points=report.show_points,
    )


def verdicts(result: Result, source: str) -> Markup:
    """Return each problem's mark, and why each point was lost, with links into marked_code.

    A page that shows this extends hogstaff.reports/feedback_base.html.
    """
    html = render(
        "hogstaff.reports/feedback_verdicts.html",
        result=result,
        has_code=bool(source),
        failed_checks=_failed_checks,
        tone={PASSED: "good", FAILED: "bad"},
        report=report,
    )
    return Markup(html)


def marked_code(source: str, notes: Mapping[int, Sequence[str]]) -> Markup:
    """Return the file with each remark under its line, or nothing if there is no file."""
    return listing(source, notes=notes, anchor="L") if source else Markup()


def _failed_checks(problem: ProblemResult) -> list[tuple[CheckResult, Failure | None]]:
    """Return the checks that failed, each with its failure unless that was just shown."""
    shown: list[dict[str, object]] = []
    found = []
    for check in problem.checks:
        if check.failure:
            found.append((check, None if vars(check.failure) in shown else check.failure))
            shown.append(vars(check.failure))
    return found


def remarks(
    result: Result | None, waived: Collection[Finding] = (), comments: Iterable[Annotation] = ()
) -> dict[int, list[str]]:
    """Return what to say under each line of the code."""
    found = [(result.refusal.line, str(result.refusal))] if result and result.refusal else []
    for problem in result.problems if result else ():
        if problem.status == FAILED:
            failures = (check.failure for check in problem.checks if check.failure)
            found += [(_line(f), f"Problem {problem.number}: {f.cause or f}") for f in failures]
    if result and (style := result.style):
        found += [(f.line, f"{style.name}: {f.message}") for f in style.findings if f not in waived]
    found += [(one.line, f"{one.by}: {one.text}") for one in comments]
    by_line: dict[int, list[str]] = {}
    for line, remark in dict.fromkeys(found):
        by_line.setdefault(line, []).append(remark)
    return by_line


def _line(failure: Failure) -> int:
    """Return the line that the run showed, or else the def of the one function at fault."""
    return failure.line or (failure.places[0].first if len(failure.places) == 1 else 0)
