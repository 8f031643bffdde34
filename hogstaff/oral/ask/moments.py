"""A run's steps as moments that can be named exactly: this line, this time, these values."""

from __future__ import annotations

import ast
from collections import Counter
from typing import Any, NamedTuple

from hogstaff.oral.program import HogFile
from hogstaff.oral.runner import CallRun, TracedStep, is_showable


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
