"""Pointing at `a or b == 1`, where the run has shown a condition that is always true."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import contextmanager

from hogkit.grading.exam import Exam
from hogkit.grading.outline import Part
from hogkit.grading.results import Failure

# By diagnosis: the kind of statement whose condition would behave so.
_SYMPTOMS: dict[str, type[ast.If | ast.While]] = {
    "always-pigs-out": ast.If,
    "always-swaps": ast.If,
    "plays-on": ast.While,
}


@contextmanager
def pointing_at_bare_or(exam: Exam) -> Iterator[None]:
    """Add to a Failure's cause the line that uses a number as one side of `or`, if there is one."""
    try:
        yield
    except Failure as failure:
        kind = _SYMPTOMS.get(failure.diagnosis)
        parts = exam.student.outline.definers.get(exam.problem.name)
        if kind and parts and (number := next(_bare_numbers(parts[-1], kind), None)):
            failure.line = number.lineno
            failure.cause += (
                f" On line {number.lineno}, `{ast.unparse(number)}` is a whole side of `or`, "
                "and any number but 0 counts as true: write out the comparison on each side."
            )
        raise


def _bare_numbers(part: Part, kind: type[ast.If | ast.While]) -> Iterator[ast.expr]:
    """Yield each number that stands beside a comparison in an `or`. A flag may well stand so."""
    sums = [side for node in part.all(ast.BinOp) for side in (node.left, node.right)]
    sums += [side for node in part.all(ast.AugAssign) for side in (node.target, node.value)]
    numbers = {node.id for node in sums if isinstance(node, ast.Name)}
    for statement in part.all(kind):
        test = statement.test
        sides = test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or) else []
        for side in sides if any(isinstance(side, ast.Compare) for side in sides) else ():
            if isinstance(side, ast.Name):
                is_number = side.id in numbers
            elif isinstance(side, ast.BinOp):
                is_number = not isinstance(side.op, ast.Mod)  # A remainder makes a fair test.
            else:
                is_number = isinstance(side, ast.Constant) and bool(side.value)
            if is_number:
                yield side
