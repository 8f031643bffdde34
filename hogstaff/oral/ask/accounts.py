"""Telling a TA what a run did, in enough detail to follow a student's explanation of it."""

from __future__ import annotations

from hogstaff.oral.ask.moments import moments
from hogstaff.oral.calls import Call
from hogstaff.oral.probes import MOST_STEPS
from hogstaff.oral.question import RULES, code
from hogstaff.oral.runner import CallRun, CodeRunner, after_rolls, is_showable

_MOST_VARIABLES = 3
_MOST_VALUES = 6


def by_the_rules(call: Call, run: CallRun | None = None) -> tuple[str, str]:
    """Return the line of a key that gives CALL's right answer, which RUN may have, and why."""
    if run and run.obeys_rules:
        return RULES, f"That is right: {call.reason}."
    value = code(call.value) + after_rolls(call, call.rolls)
    return RULES, f"It should return {value}: {call.reason}."


def account(runner: CodeRunner, run: CallRun) -> str:
    """Say what RUN returned, and what one function's variables were set to on the way."""
    program, called = runner.program, run.call.function
    whole = run.returned and len(run.steps) < MOST_STEPS
    setting = [moment for moment in moments(program, run) if moment.targets] if whole else []
    owners = [program.owners[moment.line] for moment in setting]
    # One function only, since a helper may use the same names, and is called many times over.
    function = owners[0] if owners and called not in owners else called
    history: dict[str, list[str]] = {}
    for moment, owner in zip(setting, owners):
        for name in moment.targets if owner == function else ():
            history.setdefault(name, []).append(repr(moment.after[name]))
    shown = [
        code(f"{name} = {' → '.join(values)}")
        for name, values in history.items()
        if len(values) <= _MOST_VALUES
    ]
    place = "" if function == called else f"in {code(function)}, "
    return f"{run} ({place}{'; '.join(shown[:_MOST_VARIABLES])})." if shown else f"{run}."


def on_reaching(runner: CodeRunner, run: CallRun, line: int) -> str:
    """Say what the variables on LINE held when RUN first came to it, or return ""."""
    step = next((s for s in run.steps if s.event == "line" and s.line == line), None)
    held = step.variables if step else {}
    names = [name for name in runner.program.names_read(line) if name in held]
    shown = [code(f"{name} = {held[name]!r}") for name in names if is_showable(held[name])]
    return f"On first reaching line {line}: {', '.join(shown)}." if shown else ""
