"""Where to look for a failure: as far as its run shows, or as a change that mends it does."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from hogkit.author import Problem, excerpt, mismatch
from hogkit.engine import trace
from hogkit.engine.assignment import Assignment
from hogkit.engine.flaws import Flaw
from hogkit.engine.outline import Outline, Part, callee, last_line
from hogkit.engine.process import GraderFault
from hogkit.engine.results import Failure, Place
from hogkit.engine.student import Observation, Student
from hogkit.engine.trace import Telling, Trace, TracedLine
from hogkit.worker import limits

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
    others = {*(p.name for p in assignment.problems), *assignment.given} - {problem.name}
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
    [again] = mended.observe("traced", [(*failure.seen.asked, orders)], limits.TRACED)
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


# Causes that are found by experiment: change the file in one way, and run the check again.

MOST_TRIED = 6
_TEXT_METHODS = {"lower", "upper", "strip", "casefold"}
# A statement that changes nothing, and the value that may be meant for the name in it.
_UNKEPT = {
    r"(?P<name>\w+) == (.*)": r"\2",
    r"(?P<name>\w+) [-+] .*": r"\g<0>",
    r"(?:int|float)\((?P<name>\w+)\)": r"\g<0>",
    rf"(?P<name>\w+)\.(?:{'|'.join(sorted(_TEXT_METHODS))})\(\).*": r"\g<0>",
}

Slip = tuple[str, str, ast.expr, str]  # A diagnosis, its cause, where it is, and what may be meant.


class Mend(NamedTuple):
    diagnosis: str
    cause: str
    line: int
    text: str  # The whole file, mended.

    def explains(self, failure: Failure, outline: Outline) -> None:
        name = outline.function_at(self.line)
        failure.because(self.diagnosis, self.cause).line = self.line
        failure.places = [Place(name, *outline.span(name))] if name else []


def mends(
    outline: Outline, text: str, problem: Problem, own: Collection[str], flaws: Sequence[Flaw]
) -> Iterator[Mend]:
    """Yield what is worth trying on TEXT, for a failure of PROBLEM and its OWN helpers."""
    used = outline.reach([problem.name])
    given = [flaw for flaw in flaws if flaw.mend and flaw.name in used]
    for chosen in [*([flaw] for flaw in given), *[given] * (len(given) > 1)]:
        cause = " ".join(flaw.text for flaw in chosen)
        put_back = "\n".join([text, *(flaw.mend for flaw in chosen)])
        yield Mend(chosen[0].diagnosis, cause, chosen[0].line, put_back)
    for flaw in flaws:
        if (flaw.name, flaw.diagnosis) == (problem.name, "changed-signature"):
            adapted = text + _with_our_signature(outline, problem)
            yield Mend(flaw.diagnosis, flaw.text, flaw.line, adapted)
    parts = [part for part in outline.parts if part.name in own and part.is_definition]
    finders = _in_conditions, _uncalled, _unkept, _called_early
    slips = (slip for find in finders for part in parts for slip in find(part))
    for diagnosis, cause, node, code in islice(slips, MOST_TRIED):
        cause = f"On line {node.lineno}, {cause}"
        yield Mend(diagnosis, cause, node.lineno, _rewritten(text, node, code))


def _with_our_signature(outline: Outline, problem: Problem) -> str:
    """Return code that takes the starter's arguments, and passes each one to its namesake."""
    names = [name.rstrip("=") for name in problem.parameters]
    theirs = {name.rstrip("=") for name in outline.parameters(problem.name)}
    passed = ", ".join(f"{name}={name}" if theirs >= {*names} else name for name in names)
    return f"\n_theirs = {problem.name}\ndef {problem.signature}: return _theirs({passed})\n"


def _rewritten(text: str, node: ast.expr, code: str) -> str:
    lines = text.encode().split(b"\n")  # The columns count bytes.
    first, last = node.lineno - 1, last_line(node) - 1
    before, after = lines[first][: node.col_offset], lines[last][node.end_col_offset :]
    lines[first : last + 1] = [before + f"({code})".encode() + after]
    return b"\n".join(lines).decode()


def _in_conditions(part: Part) -> Iterator[Slip]:
    """Yield each condition that may not mean what it says."""
    for joined in part.all(ast.BoolOp):
        word, around = type(joined.op).__name__.lower(), part.parents[joined]
        tests = [side for side in joined.values if isinstance(side, ast.Compare)]
        values = (side for side in joined.values if isinstance(side, _VALUES))
        bare = next((ast.unparse(side) for side in values if getattr(side, "value", True)), "")
        whole = around if isinstance(around, ast.Compare) else joined
        if bare and (tests or whole is around):
            sides = [
                side if side in tests else _compared(side, [*tests, whole][0], joined)
                for side in joined.values
            ]
            cause = (
                f"`{ast.unparse(joined)[:60]}` is worked out first, and gives just one of its "
                "values, so only that one is compared. Write the comparison out for each."
                if whole is around
                else f"`{bare[:40]}` is a whole side of `{word}`, so it is compared with nothing: "
                "by itself it counts as true, unless it is 0 or empty. Write the comparison out "
                "on each side."
            )
            # What is True or False already needs no comparison, so that is left as it is.
            as_it_is = f"({ast.unparse(whole)}) if ({bare}).__class__ is True.__class__ else "
            for operator in (ast.Or(), ast.And()):
                code = as_it_is + ast.unparse(ast.BoolOp(operator, sides))
                yield "or-without-comparison", cause, whole, code
        elif word == "or" and len(tests) == 2 and _differs_from_either(*tests):
            cause = "one side of the `or` is always true: nothing equals two different values."
            yield "or-for-and", cause, joined, ast.unparse(ast.BoolOp(ast.And(), joined.values))


def _uncalled(part: Part) -> Iterator[Slip]:
    """Yield each method of text, and each inner function in a test, that has no brackets."""
    for method in (node for node in part.all(ast.Attribute) if node.attr in _TEXT_METHODS):
        if getattr(part.parents[method], "func", None) is not method:
            cause = f".{method.attr} is the method itself. To call it, write .{method.attr}()."
            yield "method-not-called", cause, method, f"{ast.unparse(method)}()"
    for name in (inner.name for inner in part.all(ast.FunctionDef) if not inner.args.args):
        for load in part.loads(name):
            if isinstance(part.parents[load], (ast.If, ast.While, ast.UnaryOp, ast.BoolOp)):
                cause = f"{name} is the function itself, which counts as true. Write {name}()."
                yield "function-not-called", cause, load, f"{name}()"


def _called_early(part: Part) -> Iterator[Slip]:
    """Yield each call that is given the result of `f()`, and may need f."""
    for call in (c for c in part.all(ast.Call) if callee(c) and callee(c) not in vars(builtins)):
        given = [a.func if isinstance(a, ast.Call) and not a.args else a for a in call.args]
        if early := [old for old, new in zip(call.args, given) if old is not new]:
            cause = (
                f"the brackets in `{ast.unparse(early[0])[:60]}` call the function at once, but "
                f"{callee(call)} needs the function itself. Leave them off."
            )
            code = ast.unparse(ast.Call(call.func, given, call.keywords))
            yield "called-too-early", cause, call, code


def _unkept(part: Part) -> Iterator[Slip]:
    """Yield each statement that works out a variable's new value, and does nothing with it."""
    for value in (line.value for line in part.all(ast.Expr)):
        code = ast.unparse(value)
        for pattern, meant in _UNKEPT.items():
            if match := re.fullmatch(pattern, code):
                name, new = match["name"], match.expand(meant)
                cause = (
                    f"`{code[:60]}` is worked out and then lost. To change {name}, assign to it, "
                    f"with `{name} = ` and the new value."
                )
                yield "result-not-kept", cause, value, f"{name} := {new}"


_VALUES = (ast.Name, ast.Subscript, ast.Constant, ast.BinOp)


def _compared(value: ast.expr, like: ast.expr, joined: ast.BoolOp) -> ast.expr:
    """Return the comparison LIKE, with VALUE on the side of it on which VALUE was written."""
    assert isinstance(like, ast.Compare)
    is_before = (value.lineno, value.col_offset) < (like.lineno, like.col_offset)
    if like.left is joined or is_before:
        return ast.Compare(value, like.ops[:1], like.comparators[:1])
    return ast.Compare(like.left, like.ops[:1], [value])


def _differs_from_either(left: ast.Compare, right: ast.Compare) -> bool:
    unequal = all(isinstance(side.ops[0], ast.NotEq) for side in (left, right))
    return unequal and ast.dump(left.left) == ast.dump(right.left)
