"""Where to look: the function or helper behind a failure, as far as the run shows it."""

from __future__ import annotations

import ast
from collections.abc import Collection
from typing import NamedTuple

from hogkit.grading.assignment import Assignment, Problem
from hogkit.grading.outline import Outline, Part, last_line
from hogkit.grading.results import Failure, Place
from hogkit.grading.student import Student

MOST_PLACES = 10
REPLAY_LIMIT = (0.5, 0.5)  # A replay only adds detail, so it is not worth waiting for.
_ABOUT_NONE = ("returns-none", "uses-none", "prints-instead-of-returning")


class Return(NamedTuple):
    """How the last call of one of the student's functions ended, by a return or by an error."""

    function: str
    line: int
    gave_none: bool


def find_places(
    failure: Failure,
    problem: Problem,
    assignment: Assignment,
    student: Student,
    faulty: Collection[str] = (),
    sound: Collection[str] = (),
) -> None:
    """Fill in FAILURE's places. Some helpers are known to be FAULTY, and others to be SOUND."""
    outline = student.outline
    others = {*(p.name for p in assignment.problems), *assignment.project.given} - {problem.name}
    used = outline.reach([problem.name], avoiding=others)
    helpers = sorted((used & outline.functions.keys()) - {problem.name}, key=outline.span)
    suspects = [name for name in helpers if name not in sound]

    def at_its_line() -> str:
        function = outline.function_at(failure.line) if failure.line else ""
        return function if function in used else ""

    if failure.diagnosis in _ABOUT_NONE or (not at_its_line() and (suspects or failure.at_return)):
        returns = _replay(failure, student)
        if failure.diagnosis in _ABOUT_NONE:
            _trace_none(failure, returns, problem.name, helpers, outline)
        elif failure.at_return:
            failure.line = _early_return(returns, [problem.name, *helpers], outline)
        ran = {ended.function for ended in returns}
        suspects = [name for name in suspects if name in ran or not ran]
        if not failure.function and not failure.line:
            _blame_empty_test(failure, [problem.name, *helpers], ran, outline)
    failure.asked = None
    if known := failure.function or at_its_line():
        names = [known]
    else:
        names = [name for name in suspects if name in faulty] or [problem.name, *suspects]
    failure.places = [
        Place(name, *outline.span(name)) for name in names[:MOST_PLACES] if name in outline.definers
    ]


def _replay(failure: Failure, student: Student) -> list[Return]:
    """Run the failing case again, to see which functions take part and how each one ends."""
    if failure.asked is None:
        return []
    hung = dict(student.hung)
    [seen] = student.observe("returns", [failure.asked], REPLAY_LIMIT)
    student.hung = hung  # Watched code is slower, which must not shorten any later limit.
    if seen.trouble and seen.trouble.kind != "error":
        return []
    returned = seen.facts.get("returns", ())
    raised = seen.trouble.frames if seen.trouble else []
    return [
        *(Return(str(name), int(line), bool(none)) for name, line, none in returned),
        *(Return(name, line, False) for line, name in raised),
    ]


def _early_return(returns: list[Return], functions: list[str], outline: Outline) -> int:
    """Return the line at which one of FUNCTIONS left a loop by returning, or 0."""
    lines = [ended.line for ended in returns if outline.function_at(ended.line) in functions]
    if len(set(map(outline.function_at, lines))) > 1:
        return 0  # With a helper at work too, either one's return could be the one.
    return next((line for line in lines if _leaves_a_loop(line, outline)), 0)


def _trace_none(
    failure: Failure, returns: list[Return], name: str, helpers: list[str], outline: Outline
) -> None:
    """Name the function that first gave None, and its line if it has one."""
    sources = [*_used_for_results(helpers, name, outline), *([] if failure.line else [name])]
    source = next((r for r in returns if r.gave_none and r.function in sources), None)
    if source is None:
        return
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


def _blame_empty_test(
    failure: Failure, functions: list[str], ran: set[str], outline: Outline
) -> None:
    """Name a helper that RAN as the condition of an if or a while, but has nothing to return."""
    parts = {name: outline.definers[name][-1] for name in functions if name in outline.definers}
    for part in parts.values():
        for call in part.all(ast.Call):
            name = getattr(call.func, "id", "")
            is_test = isinstance(part.parents[call], (ast.If, ast.While, ast.BoolOp, ast.UnaryOp))
            if is_test and name in ran and name in parts and not _returns_a_value(parts[name]):
                failure.function = name
                cause = f"The helper {name} has no return with a value, so it is never true."
                failure.cause = f"{failure.cause} {cause}".strip()
                return


def _returns_a_value(part: Part) -> bool:
    return any(statement.value for statement in part.all(ast.Return))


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
