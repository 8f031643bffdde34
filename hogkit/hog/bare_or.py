"""Pointing at `a or b == 1`, where the run has shown a condition that goes wrong as that would."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from hogkit.grading.exam import Exam
from hogkit.grading.outline import Part
from hogkit.grading.results import Failure

# By diagnosis: the statements whose condition could behave so, and with which operator.
_SYMPTOMS: dict[str, tuple[type[ast.If | ast.While], type[ast.boolop]]] = {
    "always-pigs-out": (ast.If, ast.Or),
    "always-swaps": (ast.If, ast.Or),
    "plays-on": (ast.While, ast.Or),
    "ends-early": (ast.While, ast.And),
}


def point_at_bare_or(exam: Exam, failure: Failure) -> None:
    """Add to FAILURE's cause the line that has a number as a whole side of `or` or `and`."""
    if failure.diagnosis not in _SYMPTOMS:
        return
    kind, operator = _SYMPTOMS[failure.diagnosis]
    for part in exam.student.outline.definers.get(exam.problem.name, [])[-1:]:
        for joined, number in _bare_numbers(part, kind):
            if isinstance(joined.op, operator):
                failure.line, word = number.lineno, type(joined.op).__name__.lower()
                failure.cause += (
                    f" On line {number.lineno}, `{ast.unparse(number)[:40]}` is a whole side of "
                    f"`{word}`, where a number is true unless it is 0. Compare on each side."
                )
                return


def _bare_numbers(
    part: Part, kind: type[ast.If | ast.While]
) -> Iterator[tuple[ast.BoolOp, ast.expr]]:
    """Yield each number that is joined as in `a or b < 1` or `(a or b) < 1`. A flag is none."""
    sums = [side for node in part.all(ast.BinOp) for side in (node.left, node.right)]
    sums += [side for node in part.all(ast.AugAssign) for side in (node.target, node.value)]
    numbers = {node.id for node in sums if isinstance(node, ast.Name)}

    def is_number(side: ast.expr) -> bool:
        if isinstance(side, ast.BinOp):
            return not isinstance(side.op, ast.Mod)  # A remainder makes a fair test.
        if isinstance(side, ast.Constant):
            return type(side.value) is int and side.value != 0
        return isinstance(side, ast.Name) and side.id in numbers

    for statement in part.all(kind):
        test = statement.test
        joined = test.left if isinstance(test, ast.Compare) else test
        if isinstance(joined, ast.BoolOp):
            yield from ((joined, side) for side in joined.values if is_number(side))
