"""Where to look: the function or helper behind a failure, as far as the run shows it."""

from __future__ import annotations

import ast
from typing import NamedTuple

from hogkit.grading.assignment import Assignment, Problem
from hogkit.grading.outline import Outline, last_line
from hogkit.grading.results import Failure, Place
from hogkit.grading.student import Student

MOST_PLACES = 4
REPLAY_LIMIT = (0.5, 0.5)  # A replay only adds detail, so it is not worth waiting for.
_ABOUT_NONE = ("returns-none", "uses-none", "prints-instead-of-returning")


class Return(NamedTuple):
    """How the last call of one of the student's functions ended."""

    function: str
    line: int
    gave_none: bool


def locate(
    failure: Failure, problem: Problem, assignment: Assignment, student: Student, faulty: list[str]
) -> None:
    """Fill in FAILURE's places. FAULTY are the helpers that are known to be wrong."""
    outline = student.outline
    others = {*(p.name for p in assignment.problems), *assignment.project.given} - {problem.name}
    used = outline.reach([problem.name], avoiding=others)
    own = sorted((used & outline.functions.keys()) - {problem.name}, key=outline.span)
    if own or failure.at_return or failure.diagnosis in _ABOUT_NONE:
        returns = _replay(failure, student)
        _follow(failure, returns, problem.name, own, outline)
        own = [name for name in own if not returns or name in {r.function for r in returns}]
    failure.asked = None
    shown = outline.function_at(failure.line) if failure.line else ""
    known = failure.function or (shown if shown in used else "")
    names = [known] if known else [name for name in own if name in faulty] or [problem.name, *own]
    failure.places = [
        Place(name, *outline.span(name)) for name in names[:MOST_PLACES] if name in outline.definers
    ]


def _replay(failure: Failure, student: Student) -> list[Return]:
    """Run the failing case again, to see which functions take part and how each one ends."""
    if failure.asked is None or (failure.line and failure.diagnosis not in _ABOUT_NONE):
        return []
    hung = dict(student.hung)
    [seen] = student.observe("returns", [failure.asked], REPLAY_LIMIT)
    student.hung = hung  # Watched code is slower, which must not shorten any later limit.
    if seen.trouble and seen.trouble.kind != "error":
        return []
    return [
        Return(str(name), int(n), bool(none)) for name, n, none in seen.facts.get("returns", ())
    ]


def _follow(
    failure: Failure, returns: list[Return], name: str, helpers: list[str], outline: Outline
) -> None:
    """Name the one function, and the one line, if RETURNS show them."""
    if failure.diagnosis in _ABOUT_NONE:
        sources = [*_used_for_results(helpers, name, outline), *([] if failure.line else [name])]
        if source := next((r for r in returns if r.gave_none and r.function in sources), None):
            _blame_none(failure, source, name, outline)
    elif failure.at_return:
        # With a helper at work too, either one's return could be the one.
        ended = [r for r in returns if r.function in (name, *helpers)]
        if len(ended) == 1 and _leaves_a_loop(ended[0].line, outline):
            failure.line = ended[0].line


def _blame_none(failure: Failure, source: Return, name: str, outline: Outline) -> None:
    failure.function = source.function
    statement = _return_at(source.line, outline)
    if statement and statement.value:
        failure.line = failure.line or source.line
        if failure.diagnosis != "prints-instead-of-returning":
            failure.cause = f"What {source.function} returns, on line {source.line}, is None."
    elif source.function != name and failure.diagnosis != "prints-instead-of-returning":
        failure.cause = (
            f"The helper {source.function} ends without reaching a return that has a value, so "
            "its caller gets None."
        )


def _used_for_results(helpers: list[str], name: str, outline: Outline) -> set[str]:
    """Leave out the helpers that are only called as statements, for what they print or change."""
    parts = [outline.definers[each][-1] for each in (name, *helpers) if each in outline.definers]
    return set(helpers) & {
        call.func.id
        for part in parts
        for call in part.all(ast.Call)
        if isinstance(call.func, ast.Name) and not isinstance(part.parents[call], ast.Expr)
    }


def _leaves_a_loop(line: int, outline: Outline) -> bool:
    """Whether LINE is a return inside a loop. One that follows a break is innocent."""
    part = outline.part_at(line)
    loops: list[ast.For | ast.While] = [*part.all(ast.For), *part.all(ast.While)] if part else []
    inside = any(loop.lineno <= line <= last_line(loop.body[-1]) for loop in loops)
    return inside and _return_at(line, outline) is not None


def _return_at(line: int, outline: Outline) -> ast.Return | None:
    part = outline.part_at(line)
    found = part.all(ast.Return) if part else []
    return next((node for node in found if node.lineno <= line <= last_line(node)), None)
