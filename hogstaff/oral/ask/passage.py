"""Questions on one passage of their code. Every pair gets them, so a shared one doesn't show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import dedent

from hogstaff.oral.ask.branch import branches
from hogstaff.oral.ask.change import changes
from hogstaff.oral.ask.variable import variables
from hogstaff.oral.program import HogFile
from hogstaff.oral.question import LISTEN, RAN, RULES, WRITTEN, OralQuestion, code, listed, spanning
from hogstaff.oral.runner import CodeRunner

_MOST_LINES = 6  # To explain in one answer.
_MOST_CALLERS = 2
_PURPOSE = "what each line is for, and what would go wrong without it; not the lines read aloud."


def choose_passage(runner: CodeRunner, shared: Sequence[range]) -> list[int]:
    """Return the lines of the first SHARED passage that is marked work, or else of any function."""
    program = runner.program
    lines = [
        n for n in sorted(program.owners) if program.code(n) and program.users(program.owners[n])
    ]
    for passage in shared:
        if within := [line for line in lines if line in passage]:
            return within
    # By a line, so that a longer function is likelier, as it is to be shared.
    function = program.owners[runner.chance.choice(lines)] if lines else ""
    return [line for line in lines if program.owners[line] == function]


def on_passage(runner: CodeRunner, lines: Sequence[int]) -> Iterator[OralQuestion]:
    """Yield questions on LINES: first those that a run can answer."""
    program, within = runner.program, set(lines)
    owners = dict.fromkeys(program.owners[line] for line in lines)
    callers = list(dict.fromkeys(program.users(owner)[0] for owner in owners))[:_MOST_CALLERS]
    yield from branches(runner, callers, within)
    yield from changes(runner, callers, within)
    yield from variables(runner, callers, within)
    for owner, found in groupby(lines, program.owners.get):
        theirs = list(found)
        # Even a short function is cut in two, for two partners.
        size = min(_MOST_LINES, (len(theirs) + 1) // 2)
        for start in range(0, len(theirs), size):
            yield _explain(program, str(owner), theirs[start : start + size])


def _explain(program: HogFile, function: str, lines: list[int]) -> OralQuestion:
    text = f"What is the job of {spanning(range(lines[0], lines[-1] + 1))}, in {code(function)}?"
    users = program.users(function)
    problem = function if function in users else users[0]
    # The students have the listing in front of them, and the TA doesn't.
    quoted = dedent("\n".join(program.lines[line - 1].rstrip() for line in lines))
    key = [(WRITTEN, "")]  # The label has a line to itself, so that the code lines up.
    key += [(WRITTEN, code(line)) for line in quoted.split("\n")]
    if function not in users:
        key.append((RAN, f"It is used by {listed(map(code, users))}."))
    task = program.syllabus.task(problem)
    key += [(RULES, f"For {code(problem)}: {task}"), (LISTEN, _PURPOSE)]
    return OralQuestion("Passage", text, key, lines)
