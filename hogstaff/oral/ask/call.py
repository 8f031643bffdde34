"""What does this call return? If their code can't say, the question is on the rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hogstaff.oral.ask.accounts import account, by_the_rules
from hogstaff.oral.calls import Call
from hogstaff.oral.question import LISTEN, RAN, OralQuestion, code
from hogstaff.oral.runner import CodeRunner, is_showable

HIGHER_ORDER = "Higher-order functions"
_AVERAGER = "make_averaged"
_MOST_GIVEN = 15  # Lines.
_CLOSURE = "two calls. One makes a function, which keeps what it was made with. One runs it."


def traces(runner: CodeRunner, functions: Sequence[str] = ()) -> Iterator[OralQuestion]:
    """Yield questions on each of FUNCTIONS, or of the marked problems, in turn."""
    functions = functions or runner.syllabus.marked
    while calls := list(filter(None, (next(runner.unasked(name), None) for name in functions))):
        yield from (on_call(runner, call) for call in calls if call not in runner.asked)


def on_call(runner: CodeRunner, call: Call) -> OralQuestion:
    runner.asked.add(call)
    if not runner.program.is_attempted(call.function):
        text = f"By the rules, what should {call} return?"
        return OralQuestion("Explain", text, [by_the_rules(call)])
    line = runner.program.span(call.function).start
    run = runner.run(call, steps=True)
    if run and run.returned and is_showable(run.value):
        text = f"From line {line}, step through {call} aloud. What does it return?"
        key = [(RAN, f"It {account(runner, run)}"), by_the_rules(call, run)]
        return OralQuestion("Trace", text, key, [line])
    text = f"Your {code(call.function)} is at line {line}. What should {call} return, by the rules?"
    key = [by_the_rules(call), (RAN, f"It {run}." if run else "It could not be run to a result.")]
    return OralQuestion("Explain", text, key, [line], [run.error_line] if run else [])


def higher_order(runner: CodeRunner) -> Iterator[OralQuestion]:
    """Yield questions on functions that make functions: theirs if marked, then a given one."""
    for function in [_AVERAGER] * (_AVERAGER in runner.syllabus.marked) + ["always_roll"]:
        for question in traces(runner, [function]):
            question.kind = HIGHER_ORDER
            question.key.append((LISTEN, _CLOSURE))
            if function not in runner.syllabus.marked:  # Given code is not printed otherwise.
                question.key_lines += runner.program.span(function)[:_MOST_GIVEN]
            yield question
