"""Code that can never run or does nothing, and names that nothing uses."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from hogkit.grading.outline import Part, bare_string, called_name, first_line, last_line
from hogkit.grading.results import Finding
from hogkit.style.pauses import asks
from hogkit.style.program import StudentProgram, blocks, pieces, shown, value_of
from hogkit.style.rubric import Stretch
from hogkit.style.starters import CLASSIC_PLAY_VARIABLES, PIG, STUB_LINE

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
        if part.name == "play":
            settled |= CLASSIC_PLAY_VARIABLES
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
    if program.starter is PIG:  # Whose extension is a strategy, under any name.
        is_strategy = any(len(args.args) == 4 or args.vararg for args in part.all(ast.arguments))
    else:
        is_described = isinstance(part.node, ast.FunctionDef) and bare_string(part.node.body[0])
        is_strategy = "strategy" in part.name and bool(is_described)
    return is_strategy and not _DISCARDED.search(part.name)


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
