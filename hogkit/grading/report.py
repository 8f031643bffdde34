"""Results as text, for the terminal and for Gradescope."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Union

from hogkit.course import reaches
from hogkit.grading.results import (
    BLOCKED,
    FAILED,
    FAULT,
    NOT_STARTED,
    PASSED,
    REVIEW,
    Failure,
    Place,
    ProblemResult,
    Result,
    StyleResult,
    rounded,
)
from hogkit.terminal import listed, say, wrap

Line = Union[str, tuple[str, str]]  # Its text, with or without a colour.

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
    """Return where to look, as in "line 17, in roll_dice (lines 9 to 20)"."""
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
    lines = [line for line in failure.lines if not line.startswith(("import ", "from "))]
    return failure.case or re.sub(r"\b(hog|pig|dice)\.", "", "; ".join(lines))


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


def say_lines(lines: Iterable[Line]) -> None:
    for line in lines:
        say(*([line] if isinstance(line, str) else line))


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
