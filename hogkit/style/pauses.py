"""Pauses that make Pig's players wait for nothing."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from hogkit.grading.outline import Part, called_name
from hogkit.grading.results import Finding
from hogkit.style.program import StudentProgram, wording

LONGEST_SLEEP = 3  # Seconds. Up to this, a sleep only paces the game.


def pauses(program: StudentProgram) -> Iterator[Finding]:
    for part in program.watched + program.own:
        for call in part.all(ast.Call):
            if message := _complaint(program, part, call):
                yield Finding(call.lineno, "pause", message)


def _complaint(program: StudentProgram, part: Part, call: ast.Call) -> str:
    name = called_name(call)
    if name == "sleep" and any((program.number(n) or 0) > LONGEST_SLEEP for n in call.args):
        return f"This makes the players wait: sleep for {LONGEST_SLEEP} seconds at most."
    if name == "system" and "pause" in wording(call).lower():
        return "This makes the players wait for nothing: remove the pause."
    if asks(call) and _is_ignored(part, call):
        return "This waits for Enter and ignores the answer: remove the pause."
    return ""


def asks(node: ast.AST | None) -> bool:
    """Whether this is a call that waits for a typed line."""
    owner = getattr(getattr(node, "func", None), "value", None)
    reads_stdin = getattr(owner, "attr", "") == "stdin" and called_name(node).startswith("read")
    return called_name(node) in ("input", "getpass") or reads_stdin


def _is_ignored(part: Part, call: ast.Call) -> bool:
    user = part.parents[call]
    if isinstance(user, ast.Assign) and part.is_definition:
        name = getattr(user.targets[0], "id", "")
        return bool(name) and name not in part.read and name not in part.globals
    return isinstance(user, ast.Expr)
