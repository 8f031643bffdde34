"""Code that can never run, and names that nothing uses."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from hogkit.grading.results import Finding
from hogkit.style.program import Part, Program, bare_string, shown
from hogkit.style.starters import CLASSIC_PLAY_VARIABLES, STUB_LINE

_EXITS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
_DISCARDED = re.compile(r"(^|_)(old|backup|copy|unused|draft)", re.IGNORECASE)


def unreachable_code(program: Program) -> Iterator[Finding]:
    for part in program.own:
        exits = _exits(part)
        for owner, block in part.blocks():
            test = getattr(owner, "test", None)
            if isinstance(test, ast.Constant) and not test.value and block is owner.body:  # type: ignore[attr-defined]
                message = "This condition is never true, so its block never runs: remove it."
                yield Finding(test.lineno, "unreachable-code", message)
            end = next((index for index, line in enumerate(block) if line in exits), len(block))
            dead = [line for line in block[end + 1 :] if not _is_stub(program, line)]
            if dead:
                message = (
                    f"This can never run, because the code at line {block[end].lineno} always "
                    "leaves first: remove whichever you don't need."
                )
                yield Finding(dead[0].lineno, "unreachable-code", message)


def _exits(part: Part) -> set[ast.AST]:
    """Return the statements after which the next one in the block cannot run."""
    exits: set[ast.AST] = {node for kind in _EXITS for node in part.all(kind)}
    for branch in reversed(part.all(ast.If)):
        if not exits.isdisjoint(branch.body) and not exits.isdisjoint(branch.orelse):
            exits.add(branch)
    return exits


def _is_stub(program: Program, statement: ast.stmt) -> bool:
    if bare_string(statement) is not None:
        return True
    return bool(STUB_LINE.match(program.lines[statement.lineno - 1][:200].strip()))


def unused_variables(program: Program) -> Iterator[Finding]:
    for part in program.own:
        if not isinstance(part.node, ast.FunctionDef) or part.read & {"locals", "eval", "vars"}:
            continue
        settled = part.read | part.globals
        if part.name == "play":
            settled |= CLASSIC_PLAY_VARIABLES
        for name in part.stores:
            # Loop counters, and spare items in an unpacking, have to be called something.
            is_plain = isinstance(part.parents[name], (ast.Assign, ast.AnnAssign))
            if is_plain and name.id not in settled and not name.id.startswith("_"):
                settled.add(name.id)
                yield _unused_variable(name.id, name.lineno)
        for inner in part.all(ast.FunctionDef)[1:]:
            if inner.name not in settled and not isinstance(part.parents[inner], ast.ClassDef):
                yield _unused_helper(inner.name, inner.lineno)


def unused_definitions(program: Program) -> Iterator[Finding]:
    used = program.reach(_entry_points(program))
    for part in program.own:
        if isinstance(part.node, ast.FunctionDef):
            latest = program.named[part.name]
            is_stub = all(_is_stub(program, line) for line in _without_asserts(part.node.body))
            if latest is not part and latest.is_definition and not is_stub:
                message = (
                    f"{shown(part.name)} is defined again at line {latest.node.lineno}, "
                    "which replaces this version: keep only one."
                )
                yield Finding(part.node.lineno, "unused-helper", message)
            elif part.name not in used:
                yield _unused_helper(part.name, part.node.lineno)
        elif part.name and part.name not in used and _is_variable(part):
            yield _unused_variable(part.name, part.node.lineno)


def _without_asserts(block: list[ast.stmt]) -> list[ast.stmt]:
    return [line for line in block if not isinstance(line, ast.Assert)]


def _entry_points(program: Program) -> set[str]:
    """Return the names that the grader, the command line or an experiment can start from."""
    names = {*program.starter.problems, *program.starter.given}
    for part in program.parts:
        if not part.name or (not part.is_definition and not _is_variable(part)):
            names |= part.uses
        elif part.name in program.starter.given:
            # An experiment that is switched off by a # still has a use for its helpers.
            names.update(*(re.findall(r"\w+", comment.text) for comment in part.comments))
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


def _unused_helper(name: str, line: int) -> Finding:
    return Finding(line, "unused-helper", f"{shown(name)} is never used: call it or remove it.")
