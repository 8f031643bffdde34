"""Telling a TA what a run did, in enough detail to follow a student's explanation of it."""

from __future__ import annotations

from hogstaff.oral.ask.moments import moments
from hogstaff.oral.calls import Call
from hogstaff.oral.probes import MOST_STEPS
from hogstaff.oral.question import code
from hogstaff.oral.runner import CallRun, CodeRunner, after_rolls, is_showable

_MOST_VARIABLES = 3
_MOST_VALUES = 6


def by_the_rules(call: Call) -> str:
    return f"{code(call.value)}{after_rolls(call, call.rolls)}: {call.reason}."


def account(runner: CodeRunner, run: CallRun) -> str:
    """Say what RUN returned, and what its variables were set to on the way."""
    history: dict[tuple[str, str], list[str]] = {}
    whole = run.returned and len(run.steps) < MOST_STEPS
    for moment in moments(runner.program, run) if whole else ():
        for name in moment.targets:
            values = history.setdefault((runner.program.owners[moment.line], name), [])
            values.append(repr(moment.after[name]))
    # The function that was called comes before its helpers.
    shown = [
        code(f"{name} = {' → '.join(history[owner, name])}")
        for owner, name in sorted(history, key=lambda key: key[0] != run.call.function)
        if len(history[owner, name]) <= _MOST_VALUES
    ]
    return str(run) + (f" ({'; '.join(shown[:_MOST_VARIABLES])})." if shown else ".")


def on_reaching(runner: CodeRunner, run: CallRun, line: int) -> str:
    """Say what the variables on LINE held when RUN first came to it, or return ""."""
    step = next((s for s in run.steps if s.event == "line" and s.line == line), None)
    held = step.variables if step else {}
    names = [name for name in runner.program.names_read(line) if name in held]
    shown = [code(f"{name} = {held[name]!r}") for name in names if is_showable(held[name])]
    return f"On first reaching line {line}: {', '.join(shown)}." if shown else ""
