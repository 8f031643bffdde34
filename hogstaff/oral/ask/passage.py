"""Questions on one passage of their code. Every pair gets them, so a shared one doesn't show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hogstaff.oral.ask.call import traces
from hogstaff.oral.ask.change import changes
from hogstaff.oral.ask.strategy import on_strategy
from hogstaff.oral.ask.variable import variables
from hogstaff.oral.question import OralQuestion
from hogstaff.oral.runner import CodeRunner
from hogstaff.oral.syllabus import STRATEGY

_MOST_PASSAGES = 5  # Tried, for want of a call that goes right.
_MOST_CALLERS = 2


def on_passages(runner: CodeRunner, shared: Sequence[range]) -> Iterator[OralQuestion]:
    """Yield questions on the marked work in the SHARED passages, and then on any function."""
    program = runner.program
    lines = [n for n, owner in program.owners.items() if program.code(n) and program.users(owner)]
    # By a line, so that a longer function is likelier, as it is to be shared.
    functions = dict.fromkeys(program.owners[n] for n in runner.chance.sample(lines, len(lines)))
    game = ["play"] * runner.chance.randrange(2)  # Half the time, as no other round is on it.
    passages = [*shared, *map(program.span, [*game, *functions])]
    for passage in passages[:_MOST_PASSAGES]:
        if within := set(lines).intersection(passage):
            yield from _on_lines(runner, within)


def _on_lines(runner: CodeRunner, lines: set[int]) -> Iterator[OralQuestion]:
    program = runner.program
    owners = dict.fromkeys(program.owners[line] for line in sorted(lines))
    callers = list(dict.fromkeys(program.users(owner)[0] for owner in owners))[:_MOST_CALLERS]
    yield from changes(runner, callers, lines)
    yield from variables(runner, callers, lines)
    if STRATEGY in callers:
        yield from on_strategy(runner, lines)
    yield from traces(runner, callers)
