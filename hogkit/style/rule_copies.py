"""Hog's special rules, worked out again where a call would do.

No rule is known here, since a course can change them. Each is read from the student's own answer
to the problem that asks for it, as the arithmetic that it does with fixed numbers.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from hogkit.grading.outline import Part, called_name
from hogkit.grading.results import Finding
from hogkit.style.program import StudentProgram, pieces

# These tests are one line each, and a strategy may well look ahead with its own.
FREE_HOG_WILD_TESTS = 2
FREE_SWAP_TESTS_IN_PLAY = 2  # One for each direction.
FREE_SWAP_TESTS_IN_STRATEGIES = 5  # Two in Problem 8, and three in Problem 9.

Step = tuple[str, float]  # Such as ("%", 7).
_SIGNS = {ast.Mod: "%", ast.FloorDiv: "//", ast.Div: "//"}
_DIGITS: list[Step] = [("%", 10), ("//", 10)]


@dataclass(frozen=True)
class Formula:
    """The arithmetic in one test, or else all that a function does to one variable."""

    part: Part
    steps: frozenset[Step]
    lines: list[int]  # One for each time that it is written.
    both_ways: bool = False  # As a test with abs or % is, where `a == 2 * b` is not.


def repeated_rules(program: StudentProgram, paid_for: set[int]) -> Iterator[Finding]:
    """Yield each needless copy of a rule, but for those on the lines PAID_FOR."""
    wild_home = program.reach(["select_dice"])
    bacon_home = program.reach(["take_turn"], avoiding=["roll_dice", "select_dice"])
    swap_home = program.reach(["play"], avoiding=["take_turn", "select_dice"])
    # Where a helper exists, that is the original and the others are the copies.
    parts = sorted(program.answers, key=lambda part: part.name in program.problems)

    # Two rules can do the same arithmetic, so what is in the home of one is no copy of another.
    only_bacon, only_wild = bacon_home - wild_home - swap_home, wild_home - bacon_home
    tests = [t for part in parts if part.name not in only_bacon for t in _tests(program, part)]
    wild, swap = _like(tests, wild_home), _like(tests, swap_home)
    if wild and swap and wild[0].steps == swap[0].steps:
        swap = []  # What play works out first is Hog Wild again.
    taken = {line for test in wild + swap for line in test.lines}
    sums = [s for part in parts if part.name not in only_wild for s in _sums(program, part, taken)]

    yield from _copies("Free Bacon", _like(sums, bacon_home), paid_for, free=1)
    yield from _wild_copies(program, wild, paid_for)
    yield from _swap_copies(program, swap, paid_for)


def _wild_copies(
    program: StudentProgram, tests: list[Formula], paid_for: set[int]
) -> Iterator[Finding]:
    home = program.reach(["select_dice"])
    size = 2 if sum(test.part.name in home for test in tests) > 1 else 1  # A test for each score.
    if "select_dice" in program.missing_calls("play"):  # That slip has its own finding.
        tests = [test for test in tests if test.part.name != "play"]
    return _copies("Hog Wild", tests, paid_for, FREE_HOG_WILD_TESTS * size, size)


def _swap_copies(
    program: StudentProgram, tests: list[Formula], paid_for: set[int]
) -> Iterator[Finding]:
    simulator = program.reach(["play"])
    in_play = [t for t in tests if t.part.name in simulator for _ in range(1 + t.both_ways)]
    looking_ahead = [test for test in tests if test.part.name not in simulator]
    yield from _copies("Swine Swap", in_play, paid_for, FREE_SWAP_TESTS_IN_PLAY, size=2)
    yield from _copies("Swine Swap", looking_ahead, paid_for, FREE_SWAP_TESTS_IN_STRATEGIES, size=2)


def _copies(
    rule: str, formulas: list[Formula], paid_for: set[int], free: int, size: int = 1
) -> Iterator[Finding]:
    """Yield a finding for every SIZE formulas, which make one copy, after the FREE ones."""
    lines = [line for formula in formulas for line in formula.lines if line not in paid_for]
    for line in sorted(set(lines[free::size]) - set(lines[:1])):
        message = (
            f"{rule} is worked out here and at line {lines[0]} too: "
            "write it once, and call that function wherever you need it."
        )
        yield Finding(line, "repeated-rule", message)


def _like(formulas: list[Formula], home: set[str]) -> list[Formula]:
    """Return the FORMULAS that match the first one in the functions named in HOME."""
    original = next((formula for formula in formulas if formula.part.name in home), None)
    return [formula for formula in formulas if original and formula.steps == original.steps]


def _tests(program: StudentProgram, part: Part) -> Iterator[Formula]:
    """Yield each exact comparison that does arithmetic, and each remainder outside one."""
    inside: set[ast.AST] = set()
    for test in part.all(ast.Compare):
        nodes = pieces(test)
        steps = {step for node in nodes for step in _divisions(program, node) if step[0] == "%"}
        is_exact = isinstance(test.ops[0], (ast.Eq, ast.NotEq, ast.In, ast.NotIn))
        if steps or (is_exact and any(isinstance(node, ast.BinOp) for node in nodes)):
            inside.update(nodes)
            both_ways = bool(steps) or any(called_name(node) in ("abs", "max") for node in nodes)
            numbers = {program.number(node) or 0 for node in nodes} - {n for _, n in steps}
            steps |= {("==" if is_exact else "<", number) for number in numbers if number > 1}
            if _is_telling(steps) and not any(_divisions(program, n) == _DIGITS[1:] for n in nodes):
                yield Formula(part, frozenset(steps), [test.lineno], both_ways)
    for node in part.all(ast.BinOp):
        steps = {step for step in _divisions(program, node) if step[0] == "%"}
        if node not in inside and _is_telling(steps):
            yield Formula(part, frozenset(steps), [node.lineno], both_ways=True)


def _is_telling(steps: set[Step]) -> bool:
    """Taking turns needs % 2, and a ones digit alone may be part of any rule."""
    return bool(steps - {("%", 2), ("%", 10)})


def _sums(program: StudentProgram, part: Part, taken: set[int]) -> Iterator[Formula]:
    """Yield the ways in which the function takes each variable apart, outside the TAKEN lines."""
    steps: dict[str, set[Step]] = defaultdict(set)
    lines: dict[str, set[int]] = defaultdict(set)
    nodes: list[ast.BinOp | ast.AugAssign | ast.Call]
    nodes = [*part.all(ast.BinOp), *part.all(ast.AugAssign), *part.all(ast.Call)]
    for node in nodes:
        found = _digits_as_text(part, node) or _divisions(program, node)
        if found and node.lineno not in taken:
            steps[_subject(node)].update(found)
            if found[0][0] == "%":
                lines[_subject(node)].add(node.lineno)
    # Several lines may make up one copy, unless each of them has a max of its own.
    maxima = {call.lineno for call in part.all(ast.Call) if called_name(call) == "max"}
    for subject, found_at in lines.items():
        copies = sorted(found_at & maxima) or [min(found_at)]
        yield Formula(part, frozenset(steps[subject]), copies)


def _divisions(program: StudentProgram, node: ast.AST) -> list[Step]:
    """Return the remainder or the quotient that NODE takes by a fixed number, or both."""
    if isinstance(node, ast.Call) and called_name(node) == "divmod" and len(node.args) == 2:
        signs, divisor = ["%", "//"], node.args[1]
    elif isinstance(node, (ast.BinOp, ast.AugAssign)) and type(node.op) in _SIGNS:
        signs = [_SIGNS[type(node.op)]]
        divisor = node.right if isinstance(node, ast.BinOp) else node.value
    else:
        return []
    return [(sign, number) for sign in signs if (number := program.number(divisor))]


def _subject(node: ast.BinOp | ast.AugAssign | ast.Call) -> str:
    """Return the first variable in an operation, such as score in (score - ones) / 10."""
    subject = node.args[0] if isinstance(node, ast.Call) else node
    names = [piece for piece in pieces(subject) if isinstance(piece, ast.Name)]
    return min(names, key=lambda name: (name.lineno, name.col_offset)).id if names else ""


def _digits_as_text(part: Part, node: ast.AST) -> list[Step]:
    """Return the steps that a call of str stands for, as str(score)[-1] does for score % 10."""
    if not isinstance(node, ast.Call) or called_name(node) != "str" or not node.args:
        return []
    user = part.parents[node]
    if isinstance(user, ast.Subscript):
        return _DIGITS[:1] if isinstance(user.slice, ast.UnaryOp) else _DIGITS[1:]
    is_kept = isinstance(user, ast.Assign) and "score" in getattr(node.args[0], "id", "")
    is_listed = called_name(user) in ("max", "sorted", "list", "map")
    return _DIGITS if is_kept or is_listed or isinstance(user, (ast.comprehension, ast.For)) else []
