"""What was pasted or typed out at length, where a loop or a formula belongs."""

from __future__ import annotations

import ast
import builtins
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from hogkit.grading.outline import Part, bare_string
from hogkit.grading.results import Finding
from hogkit.style.program import StudentProgram, blocks, called_name, pieces
from hogkit.style.repeats import tokens
from hogkit.style.rubric import Stretch

LEAST_COPIES = 5
MOST_STATEMENTS = 4  # In what is copied. A longer block is found as a repeated block.
LEAST_TABLE = 25  # Whole numbers. A row of two for each number of dice is fewer.
LEAST_MULTIPLES = 10

_DISPLAYS = (ast.List, ast.Tuple, ast.Set)
_EQUALS = (ast.Eq, ast.NotEq)


def pasted_lines(program: StudentProgram) -> Iterator[Finding]:
    for rows in _rows(program):
        if len(rows) >= LEAST_COPIES and (run := _pasted_run(rows)):
            first, last = run[0].lineno, run[-1].end_lineno or 0
            message = "This is the same code over and over, with other numbers: use a loop."
            yield Stretch(first, "pasted-lines", message, last)


def _rows(program: StudentProgram) -> Iterator[Sequence[ast.stmt | ast.expr]]:
    """Yield each series of statements, or of items in a list or a dict."""
    statements = (part.node for part in program.own)
    yield from (list(run) for fills, run in groupby(statements, _fills_a_table) if fills)
    for part in filter(_is_repetitive, program.answers):
        yield from (block for _, block in blocks(part))
        yield from (node.elts for node in part.nodes if isinstance(node, _DISPLAYS))
        yield from (display.values for display in part.all(ast.Dict))


def _is_repetitive(part: Part) -> bool:
    """A quick first look, which spares most functions the slow one."""
    calls = Counter(map(called_name, part.all(ast.Call)))
    del calls["print"]
    return max([len(part.all(ast.Subscript)), *calls.values()]) >= LEAST_COPIES


def _pasted_run(rows: Sequence[ast.stmt | ast.expr]) -> Sequence[ast.stmt | ast.expr]:
    """Return the first stretch in which a few rows that do some work come round and round."""
    nodes = [pieces(row) for row in rows]
    if sum(works := [_does_work(row) for row in nodes]) < LEAST_COPIES:
        return []
    shapes = [_shape(row) for row in nodes]
    for period in range(1, MOST_STATEMENTS + 1):
        start = 0
        for end in range(period, len(rows) + 1):
            if end == len(rows) or shapes[end] != shapes[end - period]:
                if end - start >= period * LEAST_COPIES and any(works[start:end]):
                    return rows[start:end]
                start = end - period + 1
    return []


def _does_work(nodes: list[ast.AST]) -> bool:
    """A ladder of tests reads well, and so do several prints or starting values."""
    if isinstance(nodes[0], ast.If) and isinstance(nodes[0].body[-1], ast.Return):
        return False
    calls = (node.func for node in nodes if isinstance(node, ast.Call))
    own_calls = [f for f in calls if isinstance(f, ast.Name) and f.id not in vars(builtins)]
    return _fills_a_table(nodes[0]) or bool(own_calls)


def _fills_a_table(line: ast.AST) -> bool:
    return isinstance(line, ast.Assign) and isinstance(line.targets[0], ast.Subscript)


def _shape(nodes: list[ast.AST]) -> list[str]:
    """Return what is left of some code without its numbers and the names of its variables."""
    callees = {node.func for node in nodes if isinstance(node, ast.Call)}
    return [
        re.sub(r"\d+", "", token[:80].partition("0x")[0])
        for node in nodes
        if node in callees or not isinstance(node, ast.Name)
        for token in tokens(node, ())
    ]


def pasted_tables(program: StudentProgram) -> Iterator[Finding]:
    if program.excess:
        message = "This is many times more code than the problems need: keep a short version."
        yield Finding(min(part.first for part in program.excess), "pasted-table", message)
    for part in program.answers:
        listed = list(_listed_numbers(part))
        values = [node.value for node, _ in listed]
        if sum(count for _, count in listed) >= LEAST_TABLE or _are_multiples(values):
            line = max(listed, key=lambda item: item[1])[0].lineno
            message = (
                "These numbers are listed one by one, so a reader can't tell why they are right: "
                "write the rule that gives them."
            )
            yield Finding(line, "pasted-table", message)


def _listed_numbers(part: Part) -> Iterator[tuple[ast.Constant, int]]:
    """Yield the numbers that are cases or entries, and not operands, with how many each holds."""
    asserted = {line for node in part.all(ast.Assert) for line in (node.lineno, node.end_lineno)}
    for node in part.all(ast.Constant):
        value, user = node.value, part.parents[node]
        if node.lineno in asserted or bare_string(user) is not None:
            continue
        if isinstance(value, (str, bytes)):
            # Digits packed into a string, but not the colour codes in a message.
            digits = len(re.findall(r"\d", re.sub(r"\\x1b\[[\d;]*", "", repr(value))))
            if digits >= LEAST_TABLE:
                yield node, digits
        elif type(value) is int and value > 10**LEAST_TABLE:
            yield node, LEAST_TABLE
        elif type(value) is int and _is_entry(user, value):
            yield node, 1


def _is_entry(user: ast.AST, value: int) -> bool:
    if isinstance(user, ast.Compare):
        return value > 1 and isinstance(user.ops[0], _EQUALS)
    return isinstance(user, (*_DISPLAYS, ast.Dict)) or type(user).__name__ == "MatchValue"


def _are_multiples(values: Sequence[object]) -> bool:
    """Whether many of these go up in equal steps, other than by counting or in round tens."""
    numbers = sorted({value for value in values if isinstance(value, int)})
    steps = [high - low for low, high in zip(numbers, numbers[1:])]
    return any(step % 10 > 1 and steps.count(step) + 1 >= LEAST_MULTIPLES for step in steps)
