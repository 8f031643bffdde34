"""Cutting single functions out of a solution file, to stand in for a student's broken ones."""

from __future__ import annotations

import ast
import builtins
import copy
from collections.abc import Collection
from functools import lru_cache

from hogkit.grading.outline import Outline, Part

PREFIX = "_stand_in_"
# A prompt or a doctest adds "_", but no worker has it.
_BUILT_IN = vars(builtins).keys() - {"_"}


def extract(solution: Outline, wanted: Collection[str], problems: Collection[str]) -> str:
    """Return code for the WANTED functions and their helpers, and for no other of PROBLEMS.

    Helpers are renamed, so that they replace none of the student's own. So are built-ins, which
    the student's file may have replaced. The starter's constants and imports stay the student's.
    """
    return _extract(solution, frozenset(wanted), frozenset(problems))


@lru_cache(maxsize=64)  # A class makes the same few mistakes over and over.
def _extract(solution: Outline, wanted: frozenset[str], problems: frozenset[str]) -> str:
    ours = _answer_lines(solution)
    parts = [part for part in solution.parts if part.is_definition or part.first in ours]
    theirs = solution.definers.keys() - {name for part in parts for name in part.defines}
    used = solution.reach(wanted, avoiding=(problems | theirs) - wanted)
    parts = [part for part in parts if part.defines & used]
    built_in = used & _BUILT_IN - solution.definers.keys()
    renamed = {name for part in parts for name in part.defines} - wanted | built_in
    imports = [f"from builtins import {name} as {PREFIX}{name}" for name in sorted(built_in)]
    given = theirs & {name for part in parts for name in part.uses}
    constants = _unless_defined(solution, given)
    return "\n".join([*imports, *constants, *(_rewritten(part, renamed) for part in parts)])


def _unless_defined(solution: Outline, names: set[str]) -> list[str]:
    """Return code that supplies each constant among NAMES, should the student have deleted it."""
    nodes = {name: solution.definers[name][-1].node for name in sorted(names)}
    return [
        f"try: {name}\nexcept NameError: {ast.unparse(node)}"
        for name, node in nodes.items()
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
    ]


def _answer_lines(solution: Outline) -> set[int]:
    """Return the numbers of the lines that a starter leaves out."""
    lines, inside = set(), False
    for number, line in enumerate(solution.lines, 1):
        words = line.split()[:3]
        if words in (["#", "BEGIN", "SOLUTION"], ["#", "END", "SOLUTION"]):
            inside = words[1] == "BEGIN"
        elif inside:
            lines.add(number)
    return lines


def _rewritten(part: Part, renamed: set[str]) -> str:
    """Return PART with new names, and without annotations, which the student's file may lack."""
    renamed = renamed & (part.uses | part.defines)
    statement = copy.deepcopy(part.node)
    if isinstance(statement, ast.AnnAssign) and statement.value:
        statement = ast.Assign([statement.target], statement.value, lineno=0)
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and node.id in renamed:
            node.id = PREFIX + node.id
        elif isinstance(node, ast.alias) and (node.asname or node.name) in renamed:
            node.asname = PREFIX + (node.asname or node.name)
        elif isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and node.name in renamed:
            node.name = PREFIX + node.name
    return ast.unparse(statement)
