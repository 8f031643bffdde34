"""Hog's rules, or whole blocks, written out again where a helper would do."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from hogkit.grading.results import Finding
from hogkit.style.program import Part, Program, bare_string, called_name, is_number, names_in

# A block counts as copied from this many statements on. With other names it takes more, so
# that a short branch for each player is fine.
SAME_STATEMENTS = 4
RENAMED_STATEMENTS = 6
LEAST_TOKENS = 20
# These tests are one line each, and a strategy may well look ahead with its own.
FREE_HOG_WILD_TESTS = 2
FREE_SWAP_TESTS_IN_PLAY = 2  # One for each direction.
FREE_SWAP_TESTS_IN_STRATEGIES = 5  # Two in Problem 8, and three in Problem 9.


def repeated_logic(program: Program) -> Iterator[Finding]:
    used = program.reach(program.starter.problems)
    parts = [part for part in program.own if part.name in used and program.named[part.name] is part]
    paid_for: set[int] = set()  # A rule inside a copied block is not a second copy.
    for first, last, original in _copied_blocks(parts):
        paid_for.update(range(first, last + 1))
        message = (
            f"Lines {first} to {last} repeat the code at line {original}: "
            "put it in one function, and call that in both places."
        )
        yield Finding(first, "repeated-block", message)
    yield from _copied_rules(program, parts, paid_for)


def _copied_rules(program: Program, parts: list[Part], paid_for: set[int]) -> Iterator[Finding]:
    in_play = program.reach(["play"])
    # Where a helper exists, that is the original and the others are the copies.
    parts = sorted(parts, key=lambda part: part.name in program.starter.problems)
    simulator = [part for part in parts if part.name in in_play]
    strategies = [part for part in parts if part.name not in in_play]
    for rule, sites, free, lines_per_copy in (
        ("Free Bacon", map(_free_bacon_lines, parts), 1, 1),
        ("Hog Wild", map(_hog_wild_lines, parts), FREE_HOG_WILD_TESTS, 1),
        ("Swine Swap", map(_swap_lines, simulator), FREE_SWAP_TESTS_IN_PLAY, 2),
        ("Swine Swap", map(_swap_lines, strategies), FREE_SWAP_TESTS_IN_STRATEGIES, 2),
    ):
        lines = [line for site in sites for line in site if line not in paid_for]
        for line in sorted(set(lines[free::lines_per_copy]) - set(lines[:1])):
            message = (
                f"{rule} is worked out here and at line {lines[0]} too: "
                "write it once, and call that function wherever you need it."
            )
            yield Finding(line, "repeated-rule", message)


def _operations(part: Part, number: int, *kinds: type) -> Iterator[tuple[ast.expr, int]]:
    """Yield the left side and the line of each operation of these KINDS with NUMBER."""
    for node in part.all(ast.BinOp):
        if isinstance(node.op, kinds) and is_number(node.right, number):
            yield node.left, node.lineno
    for step in part.all(ast.AugAssign):
        if isinstance(step.op, kinds) and is_number(step.value, number):
            yield step.target, step.lineno


def _free_bacon_lines(part: Part) -> list[int]:
    """Return where the function takes a score apart into digits: once, or once for each max."""
    divided = {_subject(left) for left, _ in _operations(part, 10, ast.FloorDiv, ast.Div)}
    lines = {line for left, line in _operations(part, 10, ast.Mod) if _subject(left) in divided}
    lines |= {call.lineno for call in part.all(ast.Call) if _splits_digits(part, call)}
    maxima = {call.lineno for call in part.all(ast.Call) if called_name(call) == "max"}
    return sorted(lines & maxima) or sorted(lines)[:1]


def _subject(node: ast.expr) -> str:
    if isinstance(node, ast.BinOp):  # As in (score - ones) / 10.
        node = node.left
    return getattr(node, "id", "?")


def _splits_digits(part: Part, call: ast.Call) -> bool:
    if called_name(call) == "divmod":
        return len(call.args) == 2 and is_number(call.args[1], 10)
    if called_name(call) != "str" or not call.args:
        return False
    user = part.parents[call]
    if isinstance(user, ast.Call):
        return called_name(user) in ("max", "sorted", "list", "map")
    if isinstance(user, ast.Assign):
        return "score" in getattr(call.args[0], "id", "")
    return isinstance(user, (ast.comprehension, ast.For, ast.Subscript))


def _hog_wild_lines(part: Part) -> list[int]:
    return sorted({line for _, line in _operations(part, 7, ast.Mod)})


def _swap_lines(part: Part) -> list[int]:
    """Return the line of each test for a double, twice if it tests both directions at once."""
    lines = []
    for test in part.all(ast.Compare):
        sides = [test.left, test.comparators[0]]
        if isinstance(test.ops[0], (ast.Eq, ast.NotEq)) and any(map(_doubles, sides)):
            lines += [test.lineno] * (2 if {"min", "max"} <= names_in(test) else 1)
    return lines


def _doubles(node: ast.expr) -> bool:
    if not isinstance(node, ast.BinOp):
        return False
    if isinstance(node.op, ast.Mult):
        return is_number(node.left, 2) or is_number(node.right, 2)
    return isinstance(node.op, (ast.Div, ast.FloorDiv)) and is_number(node.right, 2)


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
        if not node._fields and not isinstance(node, ast.stmt):
            continue  # An operator, which is shared across the tree and so has no one parent.
        step = owners[part.parents[node]]
        if isinstance(node, ast.stmt):
            step = _Step(node.lineno, step.depth + 1)
            if _is_logic(node):
                steps.append(step)
        owners[node] = step
        step.tokens += _tokens(node, variables)
    return steps


def _is_logic(line: ast.stmt) -> bool:
    """Leave out docstrings, the starter's asserts, and prints, which have their own criterion."""
    if isinstance(line, ast.Expr) and isinstance(line.value, ast.Call):
        return called_name(line.value) != "print"
    return not isinstance(line, ast.Assert) and bare_string(line) is None


def _tokens(node: ast.AST, variables: set[str]) -> list[str]:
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
    for part in parts:
        steps = _steps(part)
        copies: list[list[int]] = []
        for start in range(len(steps)):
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


def _is_substantial(steps: list[_Step]) -> bool:
    """Whether these could be a function: enough code, and not the tail of one block plus more."""
    is_block = all(step.depth >= steps[0].depth for step in steps)
    return is_block and sum(len(step.tokens) for step in steps) >= LEAST_TOKENS
