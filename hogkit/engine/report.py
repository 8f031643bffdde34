"""Results as text for the terminal, and in Gradescope's results.json format."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from hogkit.engine.files import write_atomically
from hogkit.engine.results import (
    BLOCKED,
    FAILED,
    FAULT,
    NOT_STARTED,
    PASSED,
    REVIEW,
    CheckResult,
    Failure,
    Place,
    ProblemResult,
    Result,
    StyleResult,
    reaches,
    rounded,
    total,
)
from hogkit.terminal import Line, harmless, listed, say, say_lines, wrap

RAN = "Your code ran like this:"
PASTE = "To try this case, start Python in your project's folder and paste:"
_COLOURS = {PASSED: "green", FAILED: "red", FAULT: "red", BLOCKED: "yellow", REVIEW: "yellow"}


def show_points(points: float) -> str:
    return f"{rounded(points):.2f}".rstrip("0").removesuffix(".")


def show_total(result: Result | ProblemResult) -> str:
    """Return "38 of 40", and how many more wait for a TA."""
    waiting = f", and {show_points(result.undecided)} undecided" if result.undecided else ""
    return f"{show_points(result.points)} of {show_points(result.max_points)} points{waiting}"


def show_places(failure: Failure) -> str:
    """Return where to look, as in "line 17, in play (lines 9 to 20)"."""
    spans = listed(map(show_place, failure.places), "or")
    inside = any(place.first <= failure.line <= place.last for place in failure.places[:1])
    at_top_level = f"line {failure.line}" if failure.line and failure.ran else ""
    return f"line {failure.line}, in {spans}" if inside else spans or at_top_level


def show_place(place: Place) -> str:
    if place.first == place.last:
        return f"{place.function} (line {place.first})"
    return f"{place.function} (lines {place.first} to {place.last})"


def show_rate(rate: float, thresholds: Sequence[float] = ()) -> str:
    """Return RATE to five places, never rounded up across one of THRESHOLDS."""
    shown = round(rate, 5)
    if any(line <= shown and not reaches(rate, line) for line in thresholds):
        shown -= 1e-5
    return f"{shown:.5f}"


def show_case(failure: Failure) -> str:
    """Return the failing case for someone to read, and not to paste."""
    imports = [line for line in failure.lines if line.startswith(("import ", "from "))]
    modules = "|".join(re.findall(r"\w+", " ".join(imports))) or "import"
    lines = [line for line in failure.lines if line not in imports]
    return failure.case or re.sub(rf"\b({modules})\.", "", "; ".join(lines))


def one_line(failure: Failure) -> str:
    """Return the lines to paste as one, to be shown at the margin.

    Python's prompt refuses a line that starts with a space. Since 3.13, it waits after several.
    """
    *earlier, last = failure.lines
    return "; ".join([*(line.partition("  #")[0] for line in earlier), last])


def failure_lines(failure: Failure, indent: str = "", to_paste: bool = True) -> list[str]:
    """Lay out a failure: what happened, the lines that ran, the rule, the cause, and where."""
    lines = wrap(failure.what, indent) if failure.what else []
    # The trace ends on the line that a traceback would show.
    is_error = failure.traceback and not failure.traceback[-1].startswith("line ")
    traceback = failure.traceback[-1:] * bool(is_error) if failure.ran else failure.traceback
    lines += [f"{indent}  {line}" for line in traceback]
    if failure.ran:
        lines += [f"{indent}{RAN}", *(indent + line for line in failure.ran)]
    for label, text in (
        ("Case:     ", "" if to_paste or failure.case else show_case(failure)),
        ("Expected: ", failure.expected),
        ("Yours:    ", failure.actual),
        ("Rule:     ", failure.rule),
        ("Cause:    ", failure.cause),
        ("Where:    ", show_places(failure)),
    ):
        lines += wrap(text, indent + label) if text else []
    for number, line in enumerate(failure.printed.split("\n") if failure.printed else ()):
        lines.append(f"{indent}{'' if number else 'Printed:':10}{line}")
    if failure.lines and to_paste:
        lines += [f"{indent}{PASTE}", "", one_line(failure)]
    return lines


def status_text(problem: ProblemResult) -> str:
    if problem.status == BLOCKED:
        return f"blocked by Problem {problem.blocked_by[0]}"
    return {FAILED: "FAILED", REVIEW: "undecided: for a TA to check"}.get(
        problem.status, problem.status
    )


def blocked_text(problem: ProblemResult) -> str:
    first = problem.blocked_by[0]
    return (
        f"{problem.name} fails, but it uses code from Problem {first}, which fails too. "
        f"Fix Problem {first} first: {problem.name} may be right as it is."
    )


def style_lines(style: StyleResult, most: int = 1000) -> list[str]:
    if style.fault:
        return wrap(f"The grader itself went wrong, so a TA will mark this. {style.fault}", "  ")
    lines = []
    for finding in style.findings[:most]:
        lines += wrap(finding.message, f"  Line {finding.line}: " if finding.line else "  ")
    if len(style.findings) > most:
        lines.append(f"  {len(style.findings) - most} more will show once these are fixed.")
    return lines


def rules_lines(rules: object) -> list[str]:
    """Name the rules in force, in a game that has a choice of them."""
    return wrap(f"{rules}.", "Rules: ") if rules else []


def note_lines(notes: Sequence[str]) -> list[str]:
    return [line for note in notes for line in wrap(note, "Note: ")]


def say_verdict(problem: ProblemResult, detail: str = "") -> None:
    """Print a problem's one line, then its notes."""
    title = f"Problem {problem.number}: {problem.name} "
    say(f"{title:.<36} {status_text(problem)}{detail}", _COLOURS.get(problem.status, ""))
    for note in problem.notes:
        say_lines(wrap(note, "  "))


def first_failure(
    problem: ProblemResult, to_paste: bool, even_if_blocked: bool = False
) -> Iterator[Line]:
    """Explain the first thing to fix in PROBLEM. A line TO_PASTE imports the usual file."""
    if problem.status == BLOCKED:
        yield from wrap(blocked_text(problem), "  ")
        if not even_if_blocked:
            return
    check = next(check for check in problem.checks if check.failure)
    if problem.status in (FAILED, BLOCKED):
        yield f"Check {check.number}: {check.label}", "bold"
    assert check.failure
    yield from failure_lines(check.failure, "  ", to_paste)


def mark_sheet(result: Result, rules: object = None) -> Iterator[Line]:
    """Yield every mark, then the reason for every point lost."""
    yield f"{result.game.capitalize()} mark sheet for {result.filename}", "bold"
    yield from [*rules_lines(rules), *note_lines(result.notes)]
    if result.refusal:
        yield from ["", *failure_lines(result.refusal)]
    yield ""
    for problem in result.problems:
        row = _row(problem.number, problem.name, problem.points, problem.max_points)
        yield f"{row}  {status_text(problem)}", _COLOURS.get(problem.status, "")
        if len({check.status for check in problem.checks}) > 1:
            for check in problem.checks:
                earned = "?" if check.status == REVIEW else show_points(check.points)
                most = show_points(check.max_points)
                yield f"      {check.number} {check.label}: {earned}/{most}"
        for note in problem.notes:
            yield from wrap(note, "      ")
    if style := result.style:
        row = _row(style.number, style.name, style.points, style.max_points)
        yield f"{row}  proposed: a TA can change it"
    waiting = show_points(result.undecided)
    unsure = f"  so far: a TA will decide {waiting} more" if result.undecided else ""
    unsure = "  incomplete: the grader went wrong" if result.faulty else unsure
    yield _row("", "Total", result.points, result.max_points) + unsure, "bold"
    for problem in result.problems:
        if problem.failure and problem.status != NOT_STARTED:
            yield ""
            yield f"Problem {problem.number}: {problem.name}", "bold"
            yield from first_failure(problem, to_paste=result.filename == f"{result.game}.py")
    if result.style and style_lines(result.style):
        yield ""
        yield result.style.name, "bold"
        yield from style_lines(result.style)


def _row(number: int | str, name: str, points: float, most: float) -> str:
    return f"{number:>2}  {name:<24}{show_points(points):>5} / {show_points(most):<2}"


# Gradescope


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
    summary = note_lines(result.notes)
    if result.refusal:
        summary += failure_lines(result.refusal)
    elif result.undecided:
        summary += wrap("The undecided points are not lost. A TA will look, and add what is due.")
    summary += rules_lines(rules)
    for_staff = {check.number: check.evidence for check in result.checks if check.status == REVIEW}
    rate = result.measures.get("win_rate")
    return {
        "score": result.points,
        "execution_time": round(seconds),
        **_text([f"{result.filename}: {show_total(result)}.", *summary]),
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
        lines.append(status_text(problem).capitalize() + ".")
    if check.failure:
        lines += wrap(blocked_text(problem)) if problem.status == BLOCKED else []
        lines += [f"{check.status.capitalize()}.", *failure_lines(check.failure)]
    if check is problem.checks[0]:
        lines += [line for note in problem.notes for line in wrap(note)]
    name = f"{problem.name}: {check.label}"
    entry = _entry(check.number, name, check.points, check.max_points, lines)
    if check.status == REVIEW:
        entry["name"] += " (undecided)"
        del entry["status"]  # It has neither passed nor failed.
    return entry


def _style_test(style: StyleResult) -> dict[str, Any]:
    lines = ["This mark is a proposal, which a TA can change.", *style_lines(style)]
    return _entry(str(style.number), style.name, style.points, style.max_points, lines)
