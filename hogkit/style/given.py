"""What the starter fixes: signatures, given functions and constants, and the calls it asks for."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

from hogkit.grading.results import Finding
from hogkit.style.formulas import FAILURES, Paper
from hogkit.style.program import Program
from hogkit.style.starters import PIG

_PIG_POSITIONS = [(2, 0, 0, 50), (8, 10, 40, 50), (25, 30, 5, 50), (90, 95, 99, 100)]
# Calls of each given function, with their results. A second tuple calls what the first returns.
_EXAMPLES: dict[str, list[tuple[list[tuple[Any, ...]], float]]] = {
    "other": [([(0,)], 1), ([(1,)], 0)],
    "always_roll": [
        ([(n,), scores], n) for n in (0, 5, 10) for scores in ((0, 0), (3, 99), (99, 4))
    ],
    "winner": [([(100, 99)], 0), ([(3, 104)], 1), ([(50, 100)], 1), ([(101, 0)], 0)],
    "average_win_rate": [([(0.125, 0.5)], 0.6875), ([(0.75, 0.25)], 0.25)],
    "alwaysHold": [([position], False) for position in _PIG_POSITIONS],
    "alwaysRoll": [([position], True) for position in _PIG_POSITIONS],
}
# In those examples a "strategy" is a number: the score it ends on, or its losses going first.
_STAND_INS = {
    "play": lambda first, second, goal=100: (first, second) if goal == 100 else None,
    "winner": lambda first, second: first,
    "make_averaged": lambda fn, num_samples=None: fn,
    "other": lambda who: 1 - who,
    "always_roll": lambda n: f"always_roll({n:d})",
    "six_sided": "six_sided",
}


def missing_calls(program: Program) -> Iterator[Finding]:
    for name, required in program.starter.calls.items():
        if name in program.started and name in program.named:
            used = program.reach([name])
            for missing in (callee for callee in required if callee not in used):
                message = f"{name} never uses {missing}: call it, rather than doing its job again."
                yield Finding(program.named[name].node.lineno, "missing-call", message)


def changed_signatures(program: Program) -> Iterator[Finding]:
    for name, signature in program.starter.signatures.items():
        function = program.outline.functions.get(name)
        if function and not _has_signature(program, function, signature):
            message = f"The parameters of {name} have changed: put back {name}({signature})."
            yield Finding(function.lineno, "changed-signature", message)


def _has_signature(program: Program, function: ast.FunctionDef, signature: str) -> bool:
    args = function.args
    wanted = [parameter.partition("=") for parameter in signature.split(", ") if parameter]
    if args.vararg or args.kwarg or args.kwonlyargs:
        return False
    parameters = program.outline.parameters(function.name)
    if _is_from_scratch(program):
        return sum(not name.endswith("=") for name in parameters) == len(wanted)
    if parameters != [name + sign for name, sign, _ in wanted]:
        return False
    defaults = [(name, default) for name, _, default in wanted if default]
    paper = _paper(program)
    try:
        return all(
            name == "num_samples"
            or paper.value(theirs, paper.scope)
            == paper.value(ast.parse(ours, mode="eval").body, paper.scope)
            for (name, ours), theirs in zip(defaults, args.defaults)
        )
    except FAILURES:
        return False


def _is_from_scratch(program: Program) -> bool:
    """Whether this is Pig written in an empty file, by someone who had no starter to keep to."""
    return program.starter is PIG and PIG.unmarked.isdisjoint(program.named)


def _paper(program: Program) -> Paper:
    """Return a calculation that knows the starter's names and the student's plain constants."""
    return Paper({**program.literals, **program.starter.constants, **_STAND_INS})


def changed_functions(program: Program) -> Iterator[Finding]:
    for name in program.starter.functions:
        part = program.named.get(name)
        if part is None:
            if not _is_from_scratch(program):
                message = f"The given function {name} is missing: copy it back from the starter."
                yield Finding(0, "changed-given", message)
        elif not all(_gives(program, name, *example) for example in _EXAMPLES[name]):
            message = f"The given function {name} has been changed: copy it back from the starter."
            yield Finding(part.node.lineno, "changed-given", message)


def _gives(program: Program, name: str, calls: list[tuple[Any, ...]], expected: float) -> bool:
    paper = _paper(program)
    scope = dict(paper.scope)
    try:
        paper.follow(program.named[name].node, scope)
        result = scope[name]
        for arguments in calls:
            result = result(*arguments)
    except FAILURES:
        return False
    return bool(result == expected)


def changed_constants(program: Program) -> Iterator[Finding]:
    for name, value in program.starter.constants.items():
        line = _line_of_change(program, name, value)
        if line is not None:
            message = (
                f"The given constant {name} must stay at {value}: "
                "if you want another value, make a constant of your own."
            )
            yield Finding(line, "changed-given", message)


def _line_of_change(program: Program, name: str, value: int) -> int | None:
    for part in program.own:
        if name in part.globals:
            for store in part.stores:
                if store.id == name:
                    return store.lineno
    setters = [
        part.node
        for part in program.parts
        if isinstance(part.node, (ast.Assign, ast.AnnAssign, ast.AugAssign))
        and any(store.id == name for store in part.stores)
    ]
    if not setters:
        return 0
    paper = _paper(program)
    try:
        paper.follow(setters[-1], paper.scope)
    except FAILURES:
        return setters[-1].lineno
    return None if paper.scope[name] == value else setters[-1].lineno
