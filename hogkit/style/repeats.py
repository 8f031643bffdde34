"""Whole blocks, or Hog's rules, written out again where a helper would do."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Collection, Iterator

from hogkit.grading.outline import Part, bare_string, called_name
from hogkit.grading.results import Finding
from hogkit.style.program import StudentProgram
from hogkit.style.rubric import Stretch
from hogkit.style.rule_copies import repeated_rules

# A block counts as copied from this many statements on. With other names it takes more, so
# that a short branch for each player is fine.
SAME_STATEMENTS = 4
RENAMED_STATEMENTS = 6
LEAST_TOKENS = 20


def repeated_logic(program: StudentProgram) -> Iterator[Finding]:
    # To do again the job of a function that should be called is one slip, which has its finding.
    missed = {name: program.missing_calls(name) for name in program.marked}
    function_at = program.outline.function_at
    paid_for: set[int] = set()  # A rule inside a copied block is not a second copy.
    for first, last, original in _copied_blocks(program.answers):
        paid_for.update(range(first, last + 1))
        if function_at(original) not in missed.get(function_at(first), ()):
            message = (
                f"Lines {first} to {last} repeat the code at line {original}: "
                "put it in one function, and call that in both places."
            )
            yield Stretch(first, "repeated-block", message, last)
    yield from repeated_rules(program, paid_for)


class _Step:
    """One statement without the blocks under it. A variable's token starts with $."""

    def __init__(self, line: int, depth: int) -> None:
        self.line = line
        self.depth = depth
        self.tokens: list[str] = []


def _steps(part: Part) -> list[_Step]:
    variables = {name for name, _ in part.bindings()}
    steps: list[_Step] = []
    owners: dict[ast.AST, _Step] = {part.node: _Step(0, 0)}
    for node in part.nodes[1:]:
        step = owners[part.parents[node]]
        if isinstance(node, ast.stmt):
            step = _Step(node.lineno, step.depth + 1)
            if _is_logic(node):
                steps.append(step)
        owners[node] = step
        step.tokens += tokens(node, variables)
    return steps


def _is_logic(line: ast.stmt) -> bool:
    """Leave out docstrings, the starter's asserts, and prints, which have their own criterion."""
    if isinstance(line, ast.Expr) and isinstance(line.value, ast.Call):
        return called_name(line.value) != "print"
    return not isinstance(line, ast.Assert) and bare_string(line) is None


def tokens(node: ast.AST, variables: Collection[str]) -> list[str]:
    """Return what NODE adds to the shape of some code."""
    if isinstance(node, ast.Name):
        return ["$" + node.id if node.id in variables else node.id]
    if isinstance(node, ast.Constant):
        return [hex(node.value) if isinstance(node.value, int) else repr(node.value)]
    operators = [node.op] if hasattr(node, "op") else getattr(node, "ops", [])
    return [type(part).__name__ + getattr(node, "attr", "") for part in operators or [node]]


def _shape(steps: list[_Step], renamed: bool) -> tuple[object, ...]:
    """Return what two copies have in common. If RENAMED, variables are numbered as they appear."""
    numbers: dict[str, int] = {}
    shape: list[object] = []
    for step in steps:
        shape.append((step.depth - steps[0].depth,))
        shape += [
            numbers.setdefault(token, len(numbers)) if renamed and token[0] == "$" else token
            for token in step.tokens
        ]
    return tuple(shape)


def _copied_blocks(parts: list[Part]) -> Iterator[tuple[int, int, int]]:
    """Yield the first and last lines of each copy, and the first line of its original."""
    seen: dict[tuple[object, ...], tuple[int, int]] = {}
    steps_by_part = [_steps(part) for part in parts]
    # Shapes are slow to work out, and a copy starts with statements of the same sizes.
    openings = Counter(_sizes(steps, at) for steps in steps_by_part for at in range(len(steps)))
    for steps in steps_by_part:
        copies: list[list[int]] = []
        for start in (at for at in range(len(steps)) if openings[_sizes(steps, at)] > 1):
            for size, renamed in ((SAME_STATEMENTS, False), (RENAMED_STATEMENTS, True)):
                window = steps[start : start + size]
                if len(window) < size or not _is_substantial(window):
                    continue
                first, last = window[0].line, window[-1].line
                original, end = seen.setdefault(_shape(window, renamed), (first, last))
                if end >= first:
                    continue
                if copies and first <= copies[-1][1]:
                    copies[-1][1] = max(last, copies[-1][1])
                else:
                    copies.append([first, last, original])
        yield from ((first, last, original) for first, last, original in copies)


def _sizes(steps: list[_Step], start: int) -> tuple[int, ...]:
    return tuple(len(step.tokens) for step in steps[start : start + SAME_STATEMENTS])


def _is_substantial(steps: list[_Step]) -> bool:
    """Whether these could be a function: enough code, and not the tail of one block plus more."""
    is_block = all(step.depth >= steps[0].depth for step in steps)
    return is_block and sum(len(step.tokens) for step in steps) >= LEAST_TOKENS
