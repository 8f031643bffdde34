"""Code that can never run, and names that nothing uses."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from hogkit.grading.outline import Part, bare_string, first_line, last_line
from hogkit.grading.results import Finding
from hogkit.style.program import StudentProgram, blocks, called_name, shown
from hogkit.style.rubric import Stretch
from hogkit.style.starters import CLASSIC_PLAY_VARIABLES, STUB_LINE

_EXITS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
_DISCARDED = re.compile(r"(^|_)(old|backup|copy|unused|draft)", re.IGNORECASE)


def unreachable_code(program: StudentProgram) -> Iterator[Finding]:
    for part in program.own:
        exits = _exits(part)
        for owner, block in blocks(part):
            test = getattr(owner, "test", None)
            if isinstance(test, ast.Constant) and not test.value and block is owner.body:  # type: ignore[attr-defined]
                message = "This condition is never true, so its block never runs: remove it."
                yield Stretch(test.lineno, "unreachable-code", message, last_line(block[-1]))
            end = next((index for index, line in enumerate(block) if line in exits), len(block))
            dead = [line for line in block[end + 1 :] if not _is_stub(program, line)]
            if dead:
                message = (
                    f"This can never run, because the code at line {block[end].lineno} always "
                    "leaves first: remove whichever you don't need."
                )
                yield Stretch(dead[0].lineno, "unreachable-code", message, last_line(dead[-1]))


def _exits(part: Part) -> set[ast.AST]:
    """Return the statements after which the next one in the block cannot run."""
    exits: set[ast.AST] = {node for kind in _EXITS for node in part.all(kind)}
    for branch in reversed(part.all(ast.If)):
        if not exits.isdisjoint(branch.body) and not exits.isdisjoint(branch.orelse):
            exits.add(branch)
    return exits


def _is_stub(program: StudentProgram, statement: ast.stmt) -> bool:
    if bare_string(statement) is not None:
        return True
    return bool(STUB_LINE.match(program.lines[statement.lineno - 1][:200].strip()))


def unused_variables(program: StudentProgram) -> Iterator[Finding]:
    for part in program.own:
        if not isinstance(part.node, ast.FunctionDef) or part.read & {"locals", "eval", "vars"}:
            continue
        settled = part.read | part.globals
        if part.name == "play":
            settled |= CLASSIC_PLAY_VARIABLES
        for name in part.stores:
            # Loop counters, and spare items in an unpacking, have to be called something.
            is_plain = isinstance(part.parents[name], (ast.Assign, ast.AnnAssign))
            # An answer that is thrown away is a pause, which has a finding of its own.
            is_pause = called_name(getattr(part.parents[name], "value", None)) == "input"
            if is_plain and not is_pause and name.id not in settled and name.id[0] != "_":
                settled.add(name.id)
                yield _unused_variable(name.id, name.lineno)
        for inner in part.all(ast.FunctionDef)[1:]:
            if inner.name not in settled and not isinstance(part.parents[inner], ast.ClassDef):
                yield _unused_helper(inner)


def unused_definitions(program: StudentProgram) -> Iterator[Finding]:
    used = program.reach(program.marked)
    if any(part.name and part.name not in used for part in program.own):
        used = program.reach(_entry_points(program))  # Only now, as it reads all the given code.
    for part in program.own:
        if isinstance(part.node, ast.FunctionDef):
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
        elif isinstance(part.node, ast.FunctionDef) and _is_run_by_hand(part.node):
            names.add(part.name)
    return names


def _is_run_by_hand(function: ast.FunctionDef) -> bool:
    """Whether this is a test, a @main, or a described strategy to try with --odds."""
    if any(getattr(decorator, "id", "") == "main" for decorator in function.decorator_list):
        return True
    is_strategy = "strategy" in function.name and not _DISCARDED.search(function.name)
    is_described = bare_string(function.body[0]) is not None
    return function.name.startswith("test") or (is_strategy and is_described)


def _is_variable(part: Part) -> bool:
    """Whether this sets one name, and is not a label such as a team's name."""
    value = getattr(part.node, "value", None)
    is_label = isinstance(value, ast.Constant) and isinstance(value.value, str)
    return value is not None and len(part.stores) == 1 and not is_label and part.name[0] != "_"


def _unused_variable(name: str, line: int) -> Finding:
    message = f"{shown(name)} is given a value that is never read: use it or remove it."
    return Finding(line, "unused-variable", message)


def _unused_helper(function: ast.FunctionDef) -> Finding:
    message = f"{shown(function.name)} is never used: call it or remove it."
    return Stretch(first_line(function), "unused-helper", message, last_line(function))
