"""Trace this call, and then say what a changed input does."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest

from hogstaff.oral import calls
from hogstaff.oral.accounts import account, by_the_rules, last_line
from hogstaff.oral.calls import Call
from hogstaff.oral.lab import Lab, Run, is_showable
from hogstaff.oral.question import RAN, RULES, Question

KIND = "Trace"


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


def _questions(lab: Lab, pairs: Iterable[tuple[Call, Call]]) -> Iterator[Question]:
    for pair in pairs:
        stale = lab.asked.intersection(pair) or pair[0].value == pair[1].value
        if stale or not lab.program.is_written(pair[0].function):
            continue
        runs = lab.run_all(pair, steps=True)
        if len(runs) == 2 and all(run.returned and is_showable(run.value) for run in runs):
            lab.asked.update(pair)
            yield _question(lab, *runs)


def _question(lab: Lab, first: Run, changed: Run) -> Question:
    span = lab.program.span(first.call.function)
    text = (
        f"From line {span.start}, step through {first.call} aloud. What does it return? "
        f"What changes if the call is {changed.call}?"
    )
    key = [(RAN, f"First it {account(lab, first)}"), (RAN, f"Then it {account(lab, changed)}")]
    for which, run in (("first", first), ("second", changed)):
        if not run.obeys_rules:
            key.append((RULES, f"The {which} call should return {by_the_rules(run.call)}"))
    return Question(KIND, text, key, [span.start], last_line(first) + last_line(changed))
