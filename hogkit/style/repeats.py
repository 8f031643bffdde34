"""Code that is written out again, or pasted over and over, where a helper or a loop would do."""

from __future__ import annotations

import ast
import builtins
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from hogkit.engine.outline import Part, bare_string, called_name, last_line
from hogkit.engine.results import Finding
from hogkit.records import dataclass
from hogkit.style.program import StudentProgram, blocks, pieces
from hogkit.style.rubric import Stretch

# A block counts as copied from this many statements on. With other names it takes more, so
# that a short branch for each player is fine.
SAME_STATEMENTS = 4
RENAMED_STATEMENTS = 6
LEAST_TOKENS = 20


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


def copied_blocks(parts: list[Part]) -> Iterator[tuple[int, int, int]]:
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


# Lines and tables of numbers that are pasted over and over

LEAST_COPIES = 5  # Of a line that calls one of the file's functions, or fills a table.
LEAST_PLAIN_COPIES = 9  # Of any other line: one for each number of dice after the first.
MOST_STATEMENTS = 4  # In what is copied. A longer block is found as a repeated block.
LEAST_TABLE = 25  # Numbers. A row of two for each number of dice is fewer.
LEAST_MULTIPLES = 10

_DISPLAYS = (ast.List, ast.Tuple, ast.Set)
_EQUALS = (ast.Eq, ast.NotEq)
_ENCODED = re.compile(r"[A-Za-z0-9+/]{60}")


def pasted_code(program: StudentProgram) -> Iterator[Finding]:
    if program.excess:
        message = "This is many times more code than the problems need: keep a short version."
        yield Finding(min(part.first for part in program.excess), "pasted-table", message)
    for fills, run in groupby((part.node for part in program.own), _fills_a_table):
        if fills:
            yield from _pasted_lines([[line] for line in run], ())
    # What only draws the dice or the scores is a picture, not a list of answers.
    drawing = {part.name for part in program.answers if _makes_text(part)} - set(program.problems)
    deciding = program.reach(program.marked, avoiding=drawing)
    for part in program.answers:
        if part.name in deciding and (table := _pasted_table(part)):
            yield table
        else:
            variables = {name for name, _ in part.bindings()}
            for series in _series(part):
                yield from _pasted_lines(series, variables)


def _makes_text(part: Part) -> bool:
    return any(called_name(call) in ("print", "join") for call in part.all(ast.Call))


# The same line, again and again.

Item = Sequence["ast.stmt | ast.expr"]  # A statement, an entry, or one elif's test and block.


def _series(part: Part) -> Iterator[list[Item]]:
    """Yield each block of statements, each list's or dict's entries, and each chain of elifs."""
    for _, block in blocks(part):
        yield [[line] for line in block]
    for node in part.nodes:
        if isinstance(node, (*_DISPLAYS, ast.Dict)):
            yield [[entry] for entry in (node.values if isinstance(node, ast.Dict) else node.elts)]
        elif isinstance(node, ast.If) and getattr(part.parents.get(node), "orelse", []) != [node]:
            chain = [node]
            while len(rest := chain[-1].orelse) == 1 and isinstance(rest[0], ast.If):
                chain.append(rest[0])
            yield [[branch.test, *branch.body] for branch in chain]
            yield [[branch.test] for branch in chain]


@dataclass(frozen=True)
class _Pattern:
    """What is left of an item without its numbers and the names of its variables."""

    shape: tuple[str, ...]
    too_many: int | None  # How many copies are too many, if any number is.


def _pasted_lines(items: list[Item], variables: Collection[str]) -> Iterator[Finding]:
    """Yield the first stretch in which a few ITEMS come round and round."""
    kinds = Counter(type(item[0]) for item in items)
    if max(kinds.values(), default=0) < LEAST_COPIES:  # This spares most code the slow look.
        return
    patterns = [_pattern(item, variables) for item in items]
    for period in range(1, MOST_STATEMENTS + 1):
        start = 0
        for end in range(period, len(items) + 1):
            if end < len(items) and patterns[end] == patterns[end - period]:
                continue
            copies = (end - start) // period
            if any(p.too_many and copies >= p.too_many for p in patterns[start : start + period]):
                message = "This is the same code over and over: use a loop, or a formula."
                first, last = items[start][0].lineno, last_line(items[end - 1][-1])
                yield Stretch(first, "pasted-lines", message, last)
                return
            start = end - period + 1


def _pattern(item: Item, variables: Collection[str]) -> _Pattern:
    nodes = [piece for node in item for piece in pieces(node)]
    shape = [
        "$" if token[0] == "$" else re.sub(r"\d+", "", token[:80].partition("0x")[0])
        for node in nodes
        for token in tokens(node, variables)
    ]
    return _Pattern(tuple(shape), _too_many(item, nodes))


def _too_many(item: Item, nodes: list[ast.AST]) -> int | None:
    """A ladder of thresholds reads well, and so do many messages or starting values."""
    first, *rest = [item[0].test, *item[0].body] if isinstance(item[0], ast.If) else item
    if any(map(_is_threshold, pieces(first))) and not _calls_own_function(rest):
        return None
    is_case = bool(rest) and isinstance(rest[-1], ast.Return)
    if _fills_a_table(first) or (_calls_own_function([first, *rest]) and not is_case):
        return LEAST_COPIES
    reads = any(isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) for node in nodes)
    counts = any(type(getattr(node, "value", None)) is int for node in nodes)
    return LEAST_PLAIN_COPIES if reads and counts else None


def _calls_own_function(code: Sequence[ast.AST]) -> bool:
    calls = (piece for node in code for piece in pieces(node) if isinstance(piece, ast.Call))
    return any(isinstance(c.func, ast.Name) and c.func.id not in vars(builtins) for c in calls)


def _is_threshold(node: ast.AST) -> bool:
    """Whether this asks if something is above or below a fixed number."""
    if not isinstance(node, ast.Compare) or isinstance(node.ops[0], _EQUALS):
        return False
    sides = [getattr(side, "operand", side) for side in (node.left, *node.comparators)]
    return any(isinstance(side, ast.Constant) for side in sides)


def _fills_a_table(line: ast.AST) -> bool:
    return isinstance(line, ast.Assign) and isinstance(line.targets[0], ast.Subscript)


# Answers that are listed.


def _pasted_table(part: Part) -> Finding | None:
    asserted = {line for node in part.all(ast.Assert) for line in (node.lineno, node.end_lineno)}
    listed = [
        (node.lineno, number)
        for node in part.all(ast.Constant)
        if node.lineno not in asserted
        for number in _listed_in(part, node)
    ]
    if len(listed) < LEAST_TABLE and not _are_multiples({number for _, number in listed}):
        return None
    message = (
        "These numbers are listed one by one, so a reader can't tell why they are right: "
        "write the rule that gives them."
    )
    [(line, _)] = Counter(line for line, _ in listed).most_common(1)
    return Finding(line, "pasted-table", message)


def _listed_in(part: Part, node: ast.Constant) -> Sequence[float]:
    """Return the numbers in a constant that are cases or entries, and not operands."""
    value, user = node.value, part.parents[node]
    if isinstance(user, ast.UnaryOp):
        user = part.parents[user]
    if isinstance(value, bytes):
        return value
    if isinstance(value, str):
        return [] if bare_string(user) is not None else _packed_in(value)
    if isinstance(value, int) and value > 10**LEAST_TABLE:
        return [0] * LEAST_TABLE
    return [value] if isinstance(value, (int, float)) and _is_entry(part, user, value) else []


def _packed_in(text: str) -> Sequence[float]:
    """Return the numbers that a string holds as data. A message holds none, nor its colours."""
    if _ENCODED.search(text):
        return text.encode("ascii", "ignore")
    if "\x1b" in text or sum(map(str.isalpha, text)) > sum(map(str.isdigit, text)):
        return []
    return [int(number) for number in re.findall(r"\b\d{1,3}\b|\d", text)]


def _is_entry(part: Part, user: ast.AST, value: float) -> bool:
    if isinstance(user, ast.keyword):
        user = part.parents[user]
    if isinstance(user, ast.Compare):
        return value > 1 and isinstance(user.ops[0], _EQUALS)
    if isinstance(user, ast.Call):
        return len(user.args) + len(user.keywords) >= LEAST_MULTIPLES
    return isinstance(user, (*_DISPLAYS, ast.Dict)) or type(user).__name__ == "MatchValue"


def _are_multiples(values: set[float]) -> bool:
    """Whether many of these go up in equal steps, other than by counting or in round tens."""
    numbers = sorted(values)
    steps = Counter(high - low for low, high in zip(numbers, numbers[1:]))
    return any(n + 1 >= LEAST_MULTIPLES and step > 1 and step % 10 for step, n in steps.items())
