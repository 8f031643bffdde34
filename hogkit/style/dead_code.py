"""Code that does nothing: unreachable, without effect, unused or commented out."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator

from hogkit.engine.outline import (
    UNREADABLE,
    Part,
    bare_string,
    called_name,
    first_line,
    last_line,
    names_in,
)
from hogkit.engine.results import Finding
from hogkit.engine.source import Comment
from hogkit.style.program import (
    STUB_COMMENT,
    STUB_LINE,
    StudentProgram,
    blocks,
    pieces,
    shown,
    value_of,
)
from hogkit.style.rubric import Stretch

_EXITS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
_DISCARDED = re.compile(r"(^|_)(old|backup|copy|unused|draft)", re.IGNORECASE)


def unreachable_code(program: StudentProgram) -> Iterator[Finding]:
    for part in program.own:
        exits = _exits(part)
        for owner, block in blocks(part):
            if _is_never_chosen(owner, block):
                message = "This never runs, as its condition always goes the other way: remove it."
                yield Stretch(block[0].lineno, "unreachable-code", message, last_line(block[-1]))
            end = next((index for index, line in enumerate(block) if line in exits), len(block))
            dead = [line for line in block[end + 1 :] if not _is_stub(program, line)]
            if dead:
                message = (
                    f"This can never run, because the code at line {block[end].lineno} always "
                    "leaves first: remove whichever you don't need."
                )
                yield Stretch(dead[0].lineno, "unreachable-code", message, last_line(dead[-1]))


def _is_never_chosen(owner: ast.AST, block: list[ast.stmt]) -> bool:
    if not isinstance(owner, (ast.If, ast.While)):
        return False
    return _fixed_truth(owner.test) is (block is owner.orelse)


def _fixed_truth(test: ast.expr) -> bool | None:
    """Return what a condition always comes to, as with True, `1 == 2` or `False and ready`."""
    if isinstance(test, ast.BoolOp):
        decisive = isinstance(test.op, ast.Or)
        return decisive if decisive in map(_fixed_truth, test.values) else None
    if isinstance(test, ast.Compare) and [type(op) for op in test.ops] == [ast.Eq]:
        left, right = test.left, test.comparators[0]
        if isinstance(left, ast.Constant) and isinstance(right, ast.Constant):
            return left.value == right.value
    return bool(test.value) if isinstance(test, ast.Constant) else None


def _exits(part: Part) -> set[ast.AST]:
    """Return the statements after which the next one in the block cannot run."""
    exits: set[ast.AST] = set()
    breaking: set[ast.AST] = set()  # What holds a break.
    for node in reversed(part.nodes):  # So each comes after all that is inside it.
        if isinstance(node, ast.expr):
            continue
        if node in part.parents and (isinstance(node, ast.Break) or node in breaking):
            breaking.add(part.parents[node])
        if isinstance(node, ast.If):
            leaves = not any(map(exits.isdisjoint, [node.body, node.orelse]))
        elif isinstance(node, ast.Try):
            ways = [node.body, *(handler.body for handler in node.handlers)]
            leaves = not any(map(exits.isdisjoint, ways))
        elif isinstance(node, ast.While):
            leaves = bool(_fixed_truth(node.test)) and node not in breaking
        else:
            leaves = isinstance(node, _EXITS)
        if leaves:
            exits.add(node)
    return exits


def idle_code(program: StudentProgram) -> Iterator[Finding]:
    for part in program.own:
        for line in part.nodes:
            if isinstance(line, (ast.Assign, ast.If, ast.For)) and _is_idle(part, line):
                yield Finding(line.lineno, "idle-code", "This changes nothing: remove it.")


def _is_idle(part: Part, line: ast.Assign | ast.If | ast.For) -> bool:
    """Whether this is `x = x`, or a block with only `pass` in it, whose heading calls nothing."""
    if isinstance(line, ast.Assign):
        names = {getattr(side, "id", None) for side in (*line.targets, line.value)}
        in_class = isinstance(part.parents.get(line), ast.ClassDef)  # Where it makes an attribute.
        return len(names) == 1 and None not in names and not in_class
    if line.orelse or not all(isinstance(inner, ast.Pass) for inner in line.body):
        return False
    if isinstance(line, ast.For):
        return called_name(line.iter) == "range"
    return not any(isinstance(node, (ast.Call, ast.NamedExpr)) for node in pieces(line.test))


def _is_stub(program: StudentProgram, statement: ast.stmt) -> bool:
    if bare_string(statement) is not None:
        return True
    return bool(STUB_LINE.match(program.lines[statement.lineno - 1][:200].strip()))


def unused_variables(program: StudentProgram) -> Iterator[Finding]:
    for part in program.own:
        if not isinstance(part.node, ast.FunctionDef) or part.read & {"locals", "eval", "vars"}:
            continue
        settled = _put_to_use(part) | part.globals
        settled |= program.style.preset.get(part.name, set())
        for name in part.stores:
            # Loop counters, and spare items in an unpacking, have to be called something.
            value = value_of(part, name)
            # An answer that is thrown away is a pause, which has a finding of its own.
            if value and not asks(value) and name.id not in settled and name.id[0] != "_":
                settled.add(name.id)
                yield _unused_variable(name.id, name.lineno)
        for inner in part.all(ast.FunctionDef)[1:]:
            if inner.name not in settled and not isinstance(part.parents[inner], ast.ClassDef):
                yield _unused_helper(inner)


def _put_to_use(part: Part) -> set[str]:
    """Return the names that are read for more than their own upkeep."""
    lists = {name.id for name in part.stores if isinstance(value_of(part, name), ast.List)}
    upkeep = {  # total = total + 1
        value.left
        for name in part.stores
        if isinstance(value := value_of(part, name), ast.BinOp)
        and getattr(value.left, "id", "") == name.id
    }
    upkeep |= {  # rolls.append(roll)
        method.value
        for method in part.all(ast.Attribute)
        if method.attr == "append" and getattr(method.value, "id", "") in lists
    }
    reads = (name for name in part.all(ast.Name) if isinstance(name.ctx, ast.Load))
    return {name.id for name in reads if name not in upkeep}


def unused_definitions(program: StudentProgram) -> Iterator[Finding]:
    used = program.reach(program.marked)
    if any(part.name and part.name not in used for part in program.own):
        used = program.reach(_entry_points(program))  # Only now, as it reads all the given code.
    for part in program.own:
        if isinstance(part.node, (ast.FunctionDef, ast.ClassDef)):
            latest = program.named[part.name]
            is_stub = all(_is_stub(program, line) for line in _without_asserts(part.node.body))
            if latest is not part and latest.is_definition and not is_stub:
                message = (
                    f"{shown(part.name)} is defined again at line {latest.node.lineno}, "
                    "which replaces this version: keep only one."
                )
                yield Stretch(part.first, "unused-helper", message, part.last)
            elif part.name not in used:
                yield _unused_helper(part.node)
        elif part.name and part.name not in used and _is_variable(part):
            yield _unused_variable(part.name, part.node.lineno)


def _without_asserts(block: list[ast.stmt]) -> list[ast.stmt]:
    return [line for line in block if not isinstance(line, ast.Assert)]


def _entry_points(program: StudentProgram) -> set[str]:
    """Return the names that the grader, the command line or an experiment can start from."""
    names = {*program.problems, *program.given}
    for part in program.parts:
        if not part.name or (not part.is_definition and not _is_variable(part)):
            names |= part.uses
        elif part.name in program.given:
            # An experiment that is switched off by a # still has a use for its helpers.
            names.update(*(re.findall(r"\w+", comment.text) for comment in program.comments[part]))
        elif _is_run_by_hand(program, part):
            names.add(part.name)
    return names


def _is_run_by_hand(program: StudentProgram, part: Part) -> bool:
    """Whether this is a test, a @main, or an extra strategy to try from the command line."""
    decorators = getattr(part.node, "decorator_list", [])
    if part.name.startswith("test") or any(getattr(d, "id", "") == "main" for d in decorators):
        return True
    return program.style.is_extra(part) and not _DISCARDED.search(part.name)


def _is_variable(part: Part) -> bool:
    """Whether this only sets one name: not to a label such as a team's, nor by a call."""
    value = getattr(part.node, "value", None)
    is_label = isinstance(value, ast.Constant) and isinstance(value.value, str)
    if value is None or is_label or isinstance(value, ast.Call):
        return False
    return len(part.stores) == 1 and not part.name.startswith("_")


def _unused_variable(name: str, line: int) -> Finding:
    message = f"{shown(name)} is given a value that is never used: use it or remove it."
    return Finding(line, "unused-variable", message)


def _unused_helper(function: ast.FunctionDef | ast.ClassDef) -> Finding:
    message = f"{shown(function.name)} is never used: call it or remove it."
    return Stretch(first_line(function), "unused-helper", message, last_line(function))


# Code that is commented out

LONGEST_LINE = 200
MOST_LINES_READ = 50  # Of any one run of comments.

_STARTS_LIKE_CODE = re.compile(
    r"(if|elif|while|for|def)\b.*:\s*(#.*)?$|return\b|assert\b|[a-z_][\w.]*\(.*\)"
    r"|[\w.\[\], ]+(\+|-|\*|/|//|%)?=[^=]"
)
# Prose such as "h = hold" or "return total" parses too, but has none of these.
_WORKINGS = (ast.Call, ast.BinOp, ast.Compare, ast.AugAssign, ast.FunctionDef, ast.Subscript)


def commented_out_code(program: StudentProgram) -> Iterator[Finding]:
    for line, texts in _switched_off(program):
        statements = [code for text in texts[:MOST_LINES_READ] if (code := as_code(text))]
        # A line or two of code in the middle of an explanation is an example.
        is_example = len(statements) < 3 and 2 * len(statements) < sum(map(bool, texts))
        if statements and not is_example and _look_like_code(statements, program.names):
            message = "This is old code that has been switched off: delete it."
            yield Finding(line, "commented-out-code", message)


def _look_like_code(statements: list[ast.stmt], known: set[str]) -> bool:
    """Whether two of three signs agree: several lines, real workings, the file's own names."""
    working = [code for code in statements if _has_workings(code)]
    if len(statements) > 1:
        return bool(working) or all(names_in(code) <= known for code in statements)
    return any(names <= known or "print" in names for names in map(names_in, working))


def as_code(text: str) -> ast.stmt | None:
    """Return the statement that a comment's TEXT spells, if it spells one."""
    if len(text) > LONGEST_LINE or not _STARTS_LIKE_CODE.match(text):
        return None
    if STUB_LINE.match(text) or STUB_COMMENT.search(text):
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for source in (text, text.removeprefix("el") + "\n pass"):
            try:
                statement = ast.parse(source).body[0]
            except UNREADABLE:
                continue
            # "take_turn(0, 35) == 6" is an example, not a statement that did anything.
            is_remark = isinstance(statement, ast.Expr) and not isinstance(
                statement.value, ast.Call
            )
            return None if is_remark else statement
    return None


def _has_workings(statement: ast.stmt) -> bool:
    return any(isinstance(node, _WORKINGS) for node in ast.walk(statement))


def _switched_off(program: StudentProgram) -> Iterator[tuple[int, list[str]]]:
    """Yield the first line and the lines of each run of comments, and of each stray string."""
    own = set(program.own)
    for part in program.parts:
        if part in own:
            yield from _runs(program.comments[part])
            yield from _strings(program, part)
        elif part.name in program.signatures or part.name in program.starter.numbers:
            # What stands above given code is most often the end of the answer before it.
            yield from _runs([c for c in program.comments[part] if c.line < part.first])


def _runs(comments: list[Comment]) -> Iterator[tuple[int, list[str]]]:
    runs: list[list[Comment]] = []
    for comment in comments:
        if not comment.alone:
            continue
        if runs and comment.line <= runs[-1][-1].line + 1:
            runs[-1].append(comment)
        else:
            runs.append([comment])
    for run in runs:
        start = next(
            (line for line in run if _STARTS_LIKE_CODE.match(line.text[:LONGEST_LINE])), run[0]
        )
        yield start.line, [comment.text for comment in run]


def _strings(program: StudentProgram, part: Part) -> Iterator[tuple[int, list[str]]]:
    for node in part.all(ast.Expr):
        owner = part.parents.get(node, program.outline.tree)
        documented = (ast.Module, ast.FunctionDef, ast.ClassDef)
        is_docstring = isinstance(owner, documented) and owner.body[0] is node
        text = bare_string(node)
        if text and not is_docstring:
            yield node.lineno, [line.strip() for line in text.split("\n")]


def asks(node: ast.AST | None) -> bool:
    """Whether this is a call that waits for a typed line."""
    owner = getattr(getattr(node, "func", None), "value", None)
    reads_stdin = getattr(owner, "attr", "") == "stdin" and called_name(node).startswith("read")
    return called_name(node) in ("input", "getpass") or reads_stdin
