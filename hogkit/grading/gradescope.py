"""A result in Gradescope's results.json format."""

from __future__ import annotations

import json
from typing import Any

from hogkit.grading import report
from hogkit.grading.files import write_atomically
from hogkit.grading.results import (
    BLOCKED,
    PASSED,
    REVIEW,
    CheckResult,
    ProblemResult,
    Result,
    StyleResult,
    total,
)
from hogkit.terminal import harmless, wrap


def no_score(why: str) -> dict[str, Any]:
    """Gradescope would take any score for the mark, even a 0 or the sum of some tests."""
    return {**_text(wrap(f"There is no score, and this is not your mark. {why}")), "extra_data": {}}


def to_gradescope(result: Result, seconds: float = 0, rules: object = None) -> dict[str, Any]:
    if result.faulty:
        why = "The grader itself went wrong, so this is no verdict on your code. Tell the staff."
        return {**no_score(why), "extra_data": {"grader_fault": True}}
    tests = [_test(problem, check) for problem in result.problems for check in problem.checks]
    if result.style:
        tests.append(_style_test(result.style))
    summary = report.note_lines(result.notes)
    if result.refusal:
        summary += report.failure_lines(result.refusal)
    elif result.undecided:
        summary += wrap("The undecided points are not lost. A TA will look, and add what is due.")
    summary += report.rules_lines(rules)
    for_staff = {check.number: check.evidence for check in result.checks if check.status == REVIEW}
    rate = result.measures.get("win_rate")
    return {
        "score": result.points,
        "execution_time": round(seconds),
        **_text([f"{result.filename}: {report.show_total(result)}.", *summary]),
        "tests": tests,
        "leaderboard": []
        if rate is None
        else [{"name": "Win rate", "value": rate, "order": "desc"}],
        "extra_data": {
            "grader_fault": False,
            **result.measures,
            **({"undecided": for_staff} if for_staff else {}),
        },
    }


def write_results(path: str, results: dict[str, Any]) -> None:
    write_atomically(path, json.dumps(results, indent=1, allow_nan=False) + "\n")


def _text(lines: list[str]) -> dict[str, str]:
    # Without "text", Gradescope would render a student's prints as HTML.
    return {"output": harmless("\n".join(lines)), "output_format": "text"}


def _entry(number: str, name: str, points: float, most: float, lines: list[str]) -> dict[str, Any]:
    return {
        "number": number,
        "name": name,
        "score": total([points]),
        "max_score": total([most]),
        "status": "passed" if points == most else "failed",
        "visibility": "visible",
        **_text(lines),
    }


def _test(problem: ProblemResult, check: CheckResult) -> dict[str, Any]:
    lines = []
    if check.status == REVIEW:
        lines += wrap("Undecided: the grader can't tell, so a TA will. These points are not lost.")
    elif check.status != PASSED and not check.failure:
        lines.append(report.status_text(problem).capitalize() + ".")
    if check.failure:
        lines += wrap(report.blocked_text(problem)) if problem.status == BLOCKED else []
        lines += [f"{check.status.capitalize()}.", *report.failure_lines(check.failure)]
    if check is problem.checks[0]:
        lines += [line for note in problem.notes for line in wrap(note)]
    name = f"{problem.name}: {check.label}"
    entry = _entry(check.number, name, check.points, check.max_points, lines)
    if check.status == REVIEW:
        entry["name"] += " (undecided)"
        del entry["status"]  # It has neither passed nor failed.
    return entry


def _style_test(style: StyleResult) -> dict[str, Any]:
    lines = ["This mark is a proposal, which a TA can change.", *report.style_lines(style)]
    return _entry(str(style.number), style.name, style.points, style.max_points, lines)
