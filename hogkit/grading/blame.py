"""Showing a failure run, and where to look: the function or line, as far as that run shows it."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Collection, Sequence

from hogkit.grading import trace
from hogkit.grading.assignment import Assignment, Problem
from hogkit.grading.exam import excerpt, mismatch
from hogkit.grading.outline import Outline, callee, last_line
from hogkit.grading.process import GraderFault
from hogkit.grading.results import Failure, Place
from hogkit.grading.student import Observation, Student
from hogkit.grading.trace import Telling, Trace, TracedLine

MOST_PLACES = 10
# The worker is lost or sends nonsense, or a file won't load. The verdict stands all the same.
UNTOLD = (
    GraderFault,
    Failure,
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    RuntimeError,
    OverflowError,
)
_ABOUT_NONE = ("returns-none", "uses-none", "prints-instead-of-returning")
_UNREPEATABLE = "Its lines can't be shown, since it went another way when it was run again."


def functions_of(problem: Problem, assignment: Assignment, outline: Outline) -> list[str]:
    """Return PROBLEM's function, then the helpers that it uses other than through another."""
    others = {*(p.name for p in assignment.problems), *assignment.project.given} - {problem.name}
    used = outline.reach([problem.name], avoiding=others)
    helpers = {part.name for part in outline.parts if part.is_definition} & used - {problem.name}
    return [problem.name, *sorted(helpers, key=outline.span)]


def show_run(
    failure: Failure,
    outline: Outline,
    own: Sequence[str],
    faulty: Collection[str] = (),
    sound: Collection[str] = (),
    whole: bool = False,
    clean: Callable[[str], str] = str,
) -> None:
    """Fill in FAILURE's trace and places. Of the OWN functions, some are FAULTY and some SOUND."""
    name, *helpers = own
    run = _trace(failure, outline, own, whole, clean)
    steps = run.steps if run else []
    in_its_turn = [step.line for step in steps if step.turn == failure.focus]
    ran = set(map(outline.function_at, in_its_turn or (run.lines if run else ())))
    prints = "print" in failure.rule + failure.cause
    sound = [*sound, *(each for each in helpers if not prints and _only_prints(each, outline))]
    if failure.diagnosis == "prints-instead-of-returning" and not _ends_by_printing(steps):
        failure.because("returns-none", mismatch(None, 0).cause)
    if failure.diagnosis in _ABOUT_NONE:
        _trace_none(failure, steps, own, outline)
    elif failure.diagnosis == "number-as-text":
        _trace_text(failure, steps)
    elif failure.at_return and not failure.line:
        failure.line = _early_return(steps, own, outline)
    if not failure.function and not failure.line:
        _blame_empty_test(failure, steps, helpers, outline)
    suspects = [each for each in helpers if each not in sound and (each in ran or not ran)]
    at_its_line = outline.function_at(failure.line) if failure.line else ""
    if known := failure.function or at_its_line * (at_its_line in own):
        names = [known]
    elif failure.line and not at_its_line:
        names = []  # The line is at the top level.
    else:
        names = [each for each in suspects if each in faulty] or [name, *suspects]
    failure.places = [
        Place(each, *outline.span(each)) for each in names[:MOST_PLACES] if each in outline.definers
    ]
    if run and (telling := Telling(run, outline)).steps:
        chief = {name, failure.function, *faulty}
        failure.ran = (
            telling.whole() if whole else telling.short(chief, failure.line, failure.focus, prints)
        )
        failure.steps = telling.for_a_page()
        if "prints " in " ".join(failure.ran) and failure.printed == excerpt(failure.seen.printed):
            failure.printed = ""  # The trace has the prints that matter.


def stops_alike(failure: Failure, mended: Student) -> bool:
    """Whether a game that FAILURE stops at a wrong call comes to that same call when MENDED."""
    if failure.focus is None or not failure.steps:
        return False
    orders = trace.plan(mended.outline, (), failure.focus, 1)
    [again] = mended.observe("traced", [(*failure.seen.asked, orders)], trace.LIMIT)
    calls = [
        step.did[-1]
        for step in Trace(again.facts["trace"]).steps
        if step.kind == "stop" and step.did
    ]
    return any(call in failure.steps[-1][3] for call in calls)


def _trace(
    failure: Failure, outline: Outline, own: Sequence[str], whole: bool, clean: Callable[[str], str]
) -> Trace | None:
    seen: Observation | None = failure.seen
    if seen is None or (seen.trouble and not (seen.trouble.case_known and seen.trouble.frames)):
        return None
    frames = seen.trouble.frames if seen.trouble and failure.traceback else ()
    unfolded = {*own, failure.function, *(outline.function_at(line) for line, _ in frames)}
    folded = () if whole else outline.functions.keys() - unfolded
    orders = trace.plan(outline, folded, failure.focus, trace.WHOLE if whole else trace.MOST_STEPS)
    try:
        if facts := trace.run_again(seen, orders):
            return Trace(facts, clean)
        failure.what = f"{failure.what} {_UNREPEATABLE}".strip()
    except UNTOLD:
        pass
    return None


def _only_prints(name: str, outline: Outline) -> bool:
    part = outline.definers[name][-1]
    does_more = any(map(part.all, (ast.Return, ast.Global, ast.Assign, ast.AugAssign)))
    return not does_more and "print" in part.read and not part.uses & outline.definers.keys()


def _early_return(steps: list[TracedLine], own: Sequence[str], outline: Outline) -> int:
    """Return the line at which one of OWN left a loop by returning, or 0."""
    last = {outline.function_at(step.line): step.line for step in steps}
    lines = [step.line for step in steps if step.kind == "return"]
    if len(last.keys() & own) > 1:
        return 0  # With a helper at work too, either one's return could be the one.
    return next((line for line in lines[-1:] if _leaves_a_loop(line, outline)), 0)


def _ends_by_printing(steps: list[TracedLine]) -> bool:
    """A number that is printed along the way may be the answer only by chance."""
    for step in reversed(steps):
        if any(did.startswith("prints ") for did in step.did):
            return True
        if step.changed or step.outcome in ("True", "False"):
            break
    return False


def _trace_none(
    failure: Failure, steps: list[TracedLine], own: Sequence[str], outline: Outline
) -> None:
    """Name the function that first gave None where a value was needed, and any line for it."""
    name, *helpers = own
    sources = [*_used_for_results(helpers, own, outline), *([] if failure.line else [name])]
    ended = {outline.function_at(step.line): step for step in steps if step.kind == "return"}
    for function, step in ended.items():
        if step.outcome == "returns None" and function in sources:
            step = _first_to_drop_it(step, steps, outline)
            failure.function, statement = function, _return_at(step.line, outline)
            cause = (
                f"The helper {function} ends without reaching a return that has a value, so its "
                "caller gets None."
            ) * (function != name)
            if step is not ended[function] and not statement:
                failure.line = step.line
                cause = f"After line {step.line}, that call ends without returning a value."
            elif statement and statement.value:
                failure.line = failure.line or step.line
                cause = f"What {function} returns, on line {step.line}, is None."
            if cause and failure.diagnosis != "prints-instead-of-returning":
                failure.cause = cause
            return


def _first_to_drop_it(end: TracedLine, steps: list[TracedLine], outline: Outline) -> TracedLine:
    """Follow the None that END returns back through the inner calls that only passed it on."""
    for step in steps[: steps.index(end)][::-1]:
        if not (_return_at(end.line, outline) and "".join(end.did).endswith(" gives None")):
            break
        if step.outcome == "returns None" and step.depth == end.depth + 1:
            end = step
    return end


def _trace_text(failure: Failure, steps: list[TracedLine]) -> None:
    """Name the line that kept what was typed, where that text is then passed for a number."""
    for step in steps:
        for text in re.findall(r"input\(\) gives ('.*?')", " ".join(step.did)):
            if text in failure.actual and text in map(step.held.get, step.changed):
                failure.line = step.line
                failure.cause = f"The text comes from line {step.line}. {failure.cause}"
                return


def _blame_empty_test(
    failure: Failure, steps: list[TracedLine], helpers: Sequence[str], outline: Outline
) -> None:
    """Name a helper that was the condition of an if or a while, but has nothing to return."""
    tests = " ".join(" ".join(step.did) for step in steps if step.outcome in ("True", "False"))
    for name in helpers:
        returns = outline.definers[name][-1].all(ast.Return)
        if re.search(rf"\b{name}\(.*?\) gives None", tests) and not any(r.value for r in returns):
            failure.function = name
            cause = f"The helper {name} has no return with a value, so it is never true."
            failure.cause = f"{failure.cause} {cause}".strip()
            return


def _used_for_results(helpers: Sequence[str], own: Sequence[str], outline: Outline) -> set[str]:
    """Leave out the helpers that are only called as statements, for what they print or change."""
    parts = [outline.definers[each][-1] for each in own if each in outline.definers]
    return set(helpers) & {
        callee(call)
        for part in parts
        for call in part.all(ast.Call)
        if not isinstance(part.parents[call], ast.Expr)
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
