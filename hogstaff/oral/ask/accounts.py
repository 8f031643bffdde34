"""What a traced call shows, and how a key tells it."""

from __future__ import annotations

import ast
import re
from collections import Counter
from typing import NamedTuple

from hogkit.terminal import count
from hogstaff.oral.calls import Call
from hogstaff.oral.program import HogFile
from hogstaff.oral.question import code
from hogstaff.oral.runner import CallRun

_PLAIN_VALUE = re.compile(r"([-\d.,()\[\] ]|True|False|None|(four|six)_sided|'\w*')+")


class Moment(NamedTuple):
    """One execution of a statement that sets variables, and has its line to itself."""

    line: int
    time: int  # 1 for the line's first execution in the whole run.
    turn: int  # How many times an always_roll strategy had been asked by its end.
    values: dict[str, str]  # Of the variables that it sets or alters.
    before: dict[str, str]


def is_sayable(shown: str) -> bool:
    return len(shown) < 30 and bool(_PLAIN_VALUE.fullmatch(shown))


def moments(program: HogFile, run: CallRun) -> list[Moment]:
    """Return RUN's moments in order. A line that starts again before it has ended has none."""
    found, unclear, turn = [], set(), 0
    last: dict[int, tuple[int, dict[str, str]]] = {}  # By call: a line under way, and variables.
    times: Counter[int] = Counter()
    for step in run.trace.steps:
        _, before = last.pop(step.call, (0, {}))
        turn += step.kind == "call" and step.line in program.span("always_roll")[1:]
        if step.kind not in ("line", "enter") or any(n == step.line for n, _ in last.values()):
            unclear.add(step.line)
        elif step.kind == "line" and step.line in program.lone_statements:
            times[step.line] += 1
            names = _targets(program.lone_statements[step.line])
            if values := {n: step.held[n] for n in names if is_sayable(step.held.get(n, ""))}:
                found.append(Moment(step.line, times[step.line], turn, values, before))
        if step.kind != "return":
            last[step.call] = (step.line, before) if step.kind == "enter" else (0, step.held)
    return [moment for moment in found if moment.line not in unclear]


def _targets(node: ast.AST) -> list[str]:
    """Return the variables that a statement sets, or whose items or methods it uses to do so."""
    if isinstance(node, (ast.Assign, ast.Tuple, ast.List)):
        parts = node.targets if isinstance(node, ast.Assign) else node.elts
        return [name for part in parts for name in _targets(part)]
    if isinstance(node, (ast.AugAssign, ast.AnnAssign)):
        return _targets(node.target)
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return _targets(getattr(node.value.func, "value", node.value))
    if isinstance(node, ast.Subscript):
        return _targets(node.value)
    return [node.id] if isinstance(node, ast.Name) else []


def returns(call: Call, value: object, rolls: int | None) -> str:
    return code(value) + ("" if call.rolls is None else f" after {count(rolls or 0, 'roll')}")


def result(run: CallRun) -> str:
    return f"returns {returns(run.call, repr(run.value), run.rolls)}"
