"""What does this call return? If their code can't say, the question is on the rules."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence

from hogstaff.oral.ask.accounts import moments, result, returns
from hogstaff.oral.calls import Call
from hogstaff.oral.program import HogFile
from hogstaff.oral.question import LISTEN, RAN, RULES, OralQuestion, code
from hogstaff.oral.runner import CallRun, CodeRunner
from hogstaff.oral.syllabus import STRATEGY

HIGHER_ORDER = "Higher-order functions"
_AVERAGER = "make_averaged"
_MOST_GIVEN = 15  # Lines.
_MOST_VARIABLES, _MOST_VALUES = 3, 6
_CLOSURE = "two calls. One makes a function, which keeps what it was made with. One runs it."


def traces(runner: CodeRunner, functions: Sequence[str]) -> Iterator[OralQuestion]:
    """Yield questions on each of FUNCTIONS in turn, leaving out the calls that show a bug."""
    waiting = [runner.unasked(name) for name in functions if name != STRATEGY]
    while calls := list(filter(None, (next(each, None) for each in waiting))):
        for call in (call for call in calls if call not in runner.asked):
            run = runner.run(call) if runner.program.is_written(call.function) else None
            if run is None or run.is_right:
                runner.asked.add(call)
                yield _on_run(runner.program, run) if run else _on_rules(runner.program, call)


def _on_rules(program: HogFile, call: Call) -> OralQuestion:
    text = f"By the rules, what should {call} return?"
    key = [(RULES, f"It should return {returns(call, call.value, call.rolls)}: {call.reason}.")]
    if not program.is_attempted(call.function):
        return OralQuestion("Explain", text, key)
    line = program.span(call.function).start
    return OralQuestion(
        "Explain", f"Your {code(call.function)} is at line {line}. {text}", key, [line]
    )


def _on_run(program: HogFile, run: CallRun) -> OralQuestion:
    line = program.span(run.call.function).start
    text = f"From line {line}, step through {run.call} aloud. What does it return?"
    answer = f"It {result(run)}{_working(program, run)}."
    key = [(RAN, answer), (RULES, f"That is right: {run.call.reason}.")]
    return OralQuestion("Trace", text, key, [line])


def _working(program: HogFile, run: CallRun) -> str:
    """Say what the called function's variables were set to. A helper may use the same names."""
    history: dict[str, list[str]] = {}
    for moment in moments(program, run):
        if program.owners[moment.line] == run.call.function:
            for name, value in moment.values.items():
                history.setdefault(name, []).append(value)
    shown = [
        code(f"{name} = {' → '.join(values)}")
        for name, values in history.items()
        if len(values) <= _MOST_VALUES
    ]
    return f" ({'; '.join(shown[:_MOST_VARIABLES])})" if shown else ""


def higher_order(runner: CodeRunner, lost: Container[str]) -> Iterator[OralQuestion]:
    """Yield questions on functions that make functions: theirs if marked, then a given one."""
    # Stepping through one that LOST points would come upon the bug that a partner is asked about.
    has_bug = _AVERAGER in lost and runner.program.is_written(_AVERAGER)
    theirs = [_AVERAGER] * (_AVERAGER in runner.syllabus.marked and not has_bug)
    for function in [*theirs, "always_roll"]:
        for question in traces(runner, [function]):
            question.kind = HIGHER_ORDER
            question.key.append((LISTEN, _CLOSURE))
            if function not in runner.syllabus.marked:  # Given code is not printed otherwise.
                question.key_lines += runner.program.span(function)[:_MOST_GIVEN]
            yield question
