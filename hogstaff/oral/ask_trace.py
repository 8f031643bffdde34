"""Trace this call, and then say what a changed input does."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, zip_longest

from hogstaff.oral import calls
from hogstaff.oral.calls import Call
from hogstaff.oral.lab import Lab, Run, after_rolls
from hogstaff.oral.moments import moments
from hogstaff.oral.question import RAN, RULES, Question, code

KIND = "Trace"
_MOST_VARIABLES = 3
_MOST_VALUES = 6


def traces(lab: Lab) -> Iterator[Question]:
    """Yield questions on roll_dice and take_turn by turns, and then on the simple choices."""
    alike = zip_longest(*(_questions(lab, pairs(lab)) for pairs in (_rolls, _turns)))
    yield from filter(None, chain.from_iterable(alike))
    for function in ("bacon_strategy", "select_dice"):
        pool = list(lab.unasked(function))[:6]
        yield from _questions(lab, zip(pool[::2], pool[1::2]))


def _rolls(lab: Lab) -> Iterator[tuple[Call, Call]]:
    for _ in range(6):
        first, second, third = lab.chance.sample(range(2, 7), 3)
        yield calls.roll_dice([first, second, third]), calls.roll_dice([first, 1, third])


def _turns(lab: Lab) -> Iterator[tuple[Call, Call]]:
    for _ in range(6):
        outcomes, opponent = lab.chance.sample(range(2, 7), 2), lab.chance.randrange(12, 99)
        yield calls.take_turn(outcomes, opponent), calls.take_turn([], opponent)


def _questions(lab: Lab, pairs: Iterator[tuple[Call, Call]]) -> Iterator[Question]:
    for pair in pairs:
        if lab.asked.intersection(pair) or not lab.program.is_written(pair[0].function):
            continue
        runs = lab.run_all(pair, steps=True)
        if len(runs) == 2 and all(run.returned for run in runs):
            lab.asked.update(pair)
            yield _question(lab, *runs)


def _question(lab: Lab, first: Run, changed: Run) -> Question:
    span = lab.program.span(first.call.function)
    text = (
        f"Trace {first.call} aloud, in the function at line {span.start}. What does it return? "
        f"What changes if the call is {changed.call}?"
    )
    key = [(RAN, f"First it {_account(lab, first)}"), (RAN, f"Then it {_account(lab, changed)}")]
    for which, run in (("first", first), ("second", changed)):
        if not run.obeys_rules:
            key.append((RULES, f"The {which} call should return {by_the_rules(run.call)}"))
    return Question(KIND, text, key, [span.start], _last_line(first) + _last_line(changed))


def by_the_rules(call: Call) -> str:
    return f"{code(call.value)}{after_rolls(call, call.rolls)}: {call.reason}."


def _account(lab: Lab, run: Run) -> str:
    """Say what RUN returned and from where, and what its variables held on the way."""
    history: dict[tuple[str, str], list[str]] = {}
    for moment in moments(lab.program, run):
        for name in moment.targets:
            values = history.setdefault((lab.program.owners[moment.line], name), [])
            values.append(repr(moment.after[name]))
    shown = [
        f"{code(name)} {' → '.join(map(code, values))}"
        for (_, name), values in history.items()
        if len(values) <= _MOST_VALUES
    ]
    place = "".join(f", from line {line}" for line in _last_line(run))
    return f"{run}{place}" + (f" ({'; '.join(shown[:_MOST_VARIABLES])})." if shown else ".")


def _last_line(run: Run) -> list[int]:
    """Return the line that gave the result, if the steps go that far and it gave one."""
    ends = [s.line for s in run.steps if s.call == 0 and s.event == "return"]
    return ends if run.value is not None and run.steps[0].function == run.call.function else []
