"""What a traced call shows, and how a key tells it."""

from __future__ import annotations

import ast
from collections import Counter
from typing import Any, NamedTuple

from hogstaff.oral.calls import Call
from hogstaff.oral.probes import MOST_STEPS
from hogstaff.oral.program import HogFile
from hogstaff.oral.question import RULES, code
from hogstaff.oral.runner import CallRun, CodeRunner, TracedStep, after_rolls, is_showable


class Moment(NamedTuple):
    """One execution of a simple statement that has its line to itself."""

    line: int
    time: int  # 1 for the line's first execution in the whole run.
    turn: int  # How many times an always_roll strategy had been asked by its end.
    before: dict[str, Any]
    after: dict[str, Any]
    targets: list[str]  # The variables that the statement sets or alters.


def moments(program: HogFile, run: CallRun) -> list[Moment]:
    """Return RUN's moments in order. A line that starts again before it has ended has none."""
    found: list[Moment] = []
    under_way: dict[int, TracedStep] = {}
    times: Counter[int] = Counter()
    unclear, turn = set(), 0
    for step in run.steps:
        if step.event == "exception":
            break
        turn += step.event == "call" and step.line in program.span("always_roll")[1:]
        begun = under_way.get(step.call)
        if begun and step.event == "line" and step.line == begun.line:
            continue  # A comprehension comes back to its line for each item.
        if begun:
            del under_way[step.call]
            times[begun.line] += 1
            targets = _targets(program.lone_statements[begun.line], step.variables)
            values = begun.variables, step.variables
            found.append(Moment(begun.line, times[begun.line], turn, *values, targets))
        if step.event == "line" and step.line in program.lone_statements:
            if any(other.line == step.line for other in under_way.values()):
                unclear.add(step.line)
            under_way[step.call] = step
    return [moment for moment in found if moment.line not in unclear]


def _targets(statement: ast.stmt, variables: dict[str, Any]) -> list[str]:
    if isinstance(statement, ast.Assign):
        places = statement.targets
    elif isinstance(statement, (ast.AugAssign, ast.AnnAssign)):
        places = [statement.target]
    elif isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        method = statement.value.func
        places = [method.value] if isinstance(method, ast.Attribute) else []
    else:
        places = []
    names = (name for place in places for name in _names(place))
    return [name for name in names if name in variables and is_showable(variables[name])]


def _names(place: ast.expr) -> list[str]:
    if isinstance(place, (ast.Tuple, ast.List)):
        return [name for part in place.elts for name in _names(part)]
    if isinstance(place, ast.Subscript):
        return _names(place.value)
    return [place.id] if isinstance(place, ast.Name) else []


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
