"""What the starter fixes: signatures, given functions and constants, and the calls it asks for."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from hogkit.grading.outline import Outline
from hogkit.grading.results import Finding
from hogkit.style.arithmetic import FAILURES, work_out
from hogkit.style.program import StudentProgram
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
    "always_roll": lambda n: ("always_roll", n),
    "six_sided": "six_sided",
}


def missing_calls(program: StudentProgram) -> Iterator[Finding]:
    for name in program.marked:
        for missing in program.missing_calls(name):
            message = f"{name} never uses {missing}: call it, rather than doing its job again."
            yield Finding(program.outline.definers[name][-1].node.lineno, "missing-call", message)


def changed_signatures(program: StudentProgram) -> Iterator[Finding]:
    for name in (*program.marked, *program.starter.functions):
        function = program.outline.functions.get(name)
        signature = re.sub(
            r"(\w+)=(?=,|$)",
            lambda blank: blank[0] + program.starter.defaults.get(blank[1], "..."),
            program.signatures[name],
        )
        if function and not _has_signature(program, function, signature):
            message = f"The parameters of {name} have changed: put back {name}({signature})."
            yield Finding(function.lineno, "changed-signature", message)


def _has_signature(program: StudentProgram, function: ast.FunctionDef, signature: str) -> bool:
    theirs = function.args
    ours = _arguments(signature)
    if _is_from_scratch(program):
        return _layout(theirs)[0] == _layout(ours)[0]
    if _layout(theirs) != _layout(ours):
        return False
    optional = [arg.arg for arg in ours.args][len(ours.args) - len(ours.defaults) :]
    return all(
        name == "num_samples" or _is_same_default(program, *defaults)
        for name, *defaults in zip(optional, ours.defaults, theirs.defaults)
    )


@cache
def _arguments(signature: str) -> ast.arguments:
    return Outline(f"def ours({signature}): pass").functions["ours"].args


def _layout(args: ast.arguments) -> tuple[object, list[str]]:
    """Return how a function can be called, and then the names of its parameters."""
    names = [arg.arg for arg in args.posonlyargs + args.args]
    required = len(names) - len(args.defaults)
    return (required, bool(args.vararg), bool(args.kwarg), len(args.kwonlyargs)), names


def _is_same_default(program: StudentProgram, ours: ast.expr, theirs: ast.expr) -> bool:
    try:
        if ast.dump(ours) in (ast.dump(ast.Constant(...)), ast.dump(theirs)):
            return True
        both = f"same = ({ast.unparse(ours)}) == ({ast.unparse(theirs)})"
        return bool(work_out(both, _known(program))["same"])
    except FAILURES:
        return False


def _is_from_scratch(program: StudentProgram) -> bool:
    """Whether this is Pig written in an empty file, by someone who had no starter to keep to."""
    scaffolding = program.given - program.starter.functions.keys()
    return program.starter is PIG and scaffolding.isdisjoint(program.named)


def _known(program: StudentProgram) -> dict[str, Any]:
    """Return the starter's names, and the student's plain numbers."""
    return {**program.numbers, **program.starter.constants, **_STAND_INS}


def changed_functions(program: StudentProgram) -> Iterator[Finding]:
    for name in program.starter.functions:
        part = program.named.get(name)
        if part is None:
            if not _is_from_scratch(program):
                message = f"The given function {name} is missing: copy it back from the starter."
                yield Finding(0, "changed-given", message)
        elif not _gives_the_examples(program, name):
            message = f"The given function {name} has been changed: copy it back from the starter."
            yield Finding(part.node.lineno, "changed-given", message)


def _gives_the_examples(program: StudentProgram, name: str) -> bool:
    part = program.named[name]
    try:
        lines = program.lines[part.first - 1 : part.last]
        code = "\n".join(lines) if part.is_definition else ast.unparse(part.node)
        function = work_out(code, _known(program))[name]
        for calls, expected in _EXAMPLES[name]:
            result = function
            for arguments in calls:
                result = result(*arguments)
            if result != expected:
                return False
    except FAILURES:
        return False
    return True


def changed_constants(program: StudentProgram) -> Iterator[Finding]:
    for name, value in program.starter.constants.items():
        line = _line_of_change(program, name, value)
        if line is not None:
            message = (
                f"The given constant {name} must stay at {value}: "
                "if you want another value, make a constant of your own."
            )
            yield Finding(line, "changed-given", message)


def _line_of_change(program: StudentProgram, name: str, value: int) -> int | None:
    for part in program.own:
        if name in part.globals:
            for store in part.stores:
                if store.id == name:
                    return store.lineno
    setters = [
        part.node
        for part in program.outline.definers.get(name, ())
        if isinstance(part.node, (ast.Assign, ast.AnnAssign, ast.AugAssign))
    ]
    if not setters:
        return 0
    try:
        code = ast.unparse(setters[-1])
        return None if work_out(code, _known(program))[name] == value else setters[-1].lineno
    except FAILURES:
        return setters[-1].lineno
