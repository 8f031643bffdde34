"""Naming a cause only where it accounts for everything that was observed."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from hogkit.grading.exam import Exam, Mistake
from hogkit.grading.outline import Part
from hogkit.grading.results import Failure

STOPS, GOES_ON = "stops", "goes on"  # The two ways in which a loop can go wrong.
_TEXT_METHODS = {"lower", "upper", "strip", "casefold"}


def slips_behind(slips: Sequence[Mistake], moments: Sequence[Any]) -> Sequence[Mistake]:
    """Return one of SLIPS, or else two, that predict the `error` of all MOMENTS.

    Here a slip's `fits` takes a moment, and gives STOPS, GOES_ON or something false.
    """
    possible = [s for s in slips if all(s.fits(m) in (m.error, False) for m in moments)]
    wrong = [moment for moment in moments if moment.error]
    for chosen in (*combinations(possible, 1), *combinations(possible, 2)):
        if all(any(slip.fits(moment) for slip in chosen) for moment in wrong):
            return chosen
    return ()


def name_the_slip(
    failure: Failure, slips: Sequence[Mistake], failing: Any, moments: Sequence[Any]
) -> None:
    """Give FAILURE the cause of its FAILING moment, if SLIPS account for all MOMENTS."""
    for slip in slips_behind(slips, moments):
        if slip.fits(failing):
            failure.because(slip.name, slip.cause).at_return = slip.at_return
            return


def name_a_fixed_condition(exam: Exam, failure: Failure) -> None:
    """For a function that is seen to take one branch always, find a condition that can't vary."""
    outline, name = exam.student.outline, exam.problem.name
    parts = outline.definers.get(name, [])[-1:]
    found = [slip for part in parts for slip in _fixed_conditions(part)]
    if len({diagnosis for diagnosis, _ in found}) == 1:
        failure.because(*found[0])


def _fixed_conditions(part: Part) -> Iterator[tuple[str, str]]:
    for either in (node for node in part.all(ast.BoolOp) if isinstance(node.op, ast.Or)):
        where = f"On line {either.lineno}, or joins two whole conditions:"
        for left, right in zip(either.values, either.values[1:]):
            compares = [isinstance(side, ast.Compare) for side in (left, right)]
            if compares[0] and isinstance(right, ast.Constant) and right.value:
                cause = f"{where} {ast.unparse(right)} by itself is always true."
                yield "or-without-comparison", f"{cause} Write the comparison out on both sides."
            elif compares[1] and isinstance(left, (ast.Name, ast.Subscript)):
                if not _may_be_a_flag(left, part):
                    cause = f"{where} {ast.unparse(left)[:40]} by itself is true unless it is 0."
                    yield (
                        "or-without-comparison",
                        f"{cause} Write the comparison out on both sides.",
                    )
            elif all(compares) and _differs_from_either(left, right):
                cause = f"On line {either.lineno}, one side of the or is always true"
                yield "or-for-and", f"{cause}, since nothing equals two different values at once."
    for method in (node for node in part.all(ast.Attribute) if node.attr in _TEXT_METHODS):
        if getattr(part.parents[method], "func", None) is not method:
            cause = f"On line {method.lineno}, .{method.attr} is the method itself, not any text"
            yield "method-not-called", f"{cause}. To call it, write .{method.attr}()."


def _may_be_a_flag(value: ast.expr, part: Part) -> bool:
    """Whether VALUE is a variable that is given True, False or a condition."""
    return any(
        isinstance(line.value, (ast.Compare, ast.BoolOp, ast.UnaryOp))
        or isinstance(getattr(line.value, "value", None), bool)
        for line in part.all(ast.Assign)
        if getattr(line.targets[0], "id", 0) == getattr(value, "id", None)
    )


def _differs_from_either(left: Any, right: Any) -> bool:
    unequal = all(isinstance(side.ops[0], ast.NotEq) for side in (left, right))
    return unequal and ast.dump(left.left) == ast.dump(right.left)
