"""Our answers in place of a student's broken ones, so that a bug costs once. None may leak."""

from __future__ import annotations

import ast
import builtins
import copy
import re
from collections.abc import Callable, Collection
from functools import lru_cache, partial

from hogkit.engine.outline import Outline, Part
from hogkit.engine.results import Failure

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


# A retried run has our answers in it, so any text that it makes could be a copy of them.

_QUOTED = re.compile(r"""(?s)(?<!\w)b?['"].*['"]""")
_WORD = re.compile(r"[^\W\d]+")
# All that the tracer says of its own accord.
_TRACERS_WORDS = (
    "gives calls prints returns yields raises input function true false none range in all set "
    "a huge number test die the new lambda n e grader chose these arguments"
)


def withhold(failure: Failure | None, before: Failure | None, source: str) -> None:
    """Drop the text that the student's code made beside our answers, for it could be a copy."""
    if failure is None or before is None:
        return
    failure.printed = before.printed if _is_same_case(failure, before) else ""
    known = set(_WORD.findall(f"{source} {before.what} {before.actual}".lower()))

    def masked(quoted: re.Match[str]) -> str:
        return quoted[0] if known.issuperset(_WORD.findall(quoted[0].lower())) else "'...'"

    failure.what = _QUOTED.sub(masked, failure.what)
    failure.actual = _QUOTED.sub(masked, failure.actual)
    last = failure.traceback[-1:]
    if last and last != before.traceback[-1:] and not last[0].startswith("line "):
        failure.traceback[-1] = last[0].partition(":")[0]


def _is_same_case(failure: Failure, before: Failure) -> bool:
    return bool(failure.seen and before.seen and failure.seen.asked == before.seen.asked)


def only_words_of(source: str) -> Callable[[str], str]:
    """Return what takes out of a trace any word that SOURCE lacks, for it could be from ours."""
    known = set(_WORD.findall(f"{source} {_TRACERS_WORDS} {' '.join(vars(builtins))}".lower()))
    return partial(_WORD.sub, lambda word: word[0] if word[0].lower() in known else "…")
