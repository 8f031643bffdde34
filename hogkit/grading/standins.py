"""Cutting single functions out of a solution file, to stand in for a student's broken ones."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Collection

from hogkit.grading.outline import Outline

PREFIX = "_stand_in_"
# A prompt or a doctest adds "_", but no worker has it.
_BUILT_IN = vars(builtins).keys() - {"_"}


def extract(solution: Outline, wanted: Collection[str], problems: Collection[str]) -> str:
    """Return code for the WANTED functions and their helpers, and for no other of PROBLEMS.

    Helpers are renamed, so that they replace none of the student's own. So are built-ins, which
    the student's file may have replaced.
    """
    found: dict[str, ast.FunctionDef] = {}
    built_in: set[str] = set()
    waiting = sorted(wanted)
    while waiting:
        name = waiting.pop()
        if name not in found:
            found[name] = ast.parse(ast.unparse(solution.functions[name])).body[0]  # type: ignore[assignment]
            used = {node.id for node in ast.walk(found[name]) if isinstance(node, ast.Name)}
            waiting += sorted((used & solution.functions.keys()) - set(problems))
            built_in |= used & _BUILT_IN
    renamed = (found.keys() - set(wanted)) | built_in
    for function in found.values():
        _rewrite(function, renamed)
    imports = [f"from builtins import {name} as {PREFIX}{name}" for name in sorted(built_in)]
    return "\n".join([*imports, *map(ast.unparse, found.values())])


def _rewrite(function: ast.FunctionDef, helpers: Collection[str]) -> None:
    """Rename HELPERS, and drop annotations, whose names the student's file may lack."""
    for node in ast.walk(function):
        if isinstance(node, ast.Name) and node.id in helpers:
            node.id = PREFIX + node.id
        elif isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
            if node.name in helpers:
                node.name = PREFIX + node.name
