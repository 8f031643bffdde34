"""Names that tell a reader nothing."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from hogkit.grading.outline import Part
from hogkit.grading.results import Finding
from hogkit.style.program import StudentProgram, piece_names, shown, value_of

FREE_VARIABLES = 2  # So many short variables in a whole file are no habit.
TINY_HELPER = 5  # Statements. In one this short, is_double(a, b) reads well.

_PAIRS = {"a", "b", "x", "y"}
# Counters, short words, and the usual short forms for a function, a die and a player.
_CUSTOMARY = re.compile(r"[ijkn]|fn|ok|me|my|us|we|up|go|to|lo|hi|no|id|[dp][012]")
# A Greek or Cyrillic letter says as little as a Latin one. A Chinese character is a word.
_CRYPTIC = re.compile(
    r"[a-z]{1,2}|[a-z\u03b1-\u044f]_?\d*|([a-z])\1+\d*|(te?mp|val|func|fn|f)_?\d+"
    r"|(my_?)?(foo|bar|baz|asdf\w*|qwe\w*|blah|bleh|lol|idk|abc|xyz|var|variable|thing|thingy"
    r"|things|stuff|something|whatever|junk|do_?stuff|do_?it|do_?thing)_?\d*"
)


def unclear_names(program: StudentProgram) -> Iterator[Finding]:
    found = [(part, names) for part in program.own if (names := _cryptic_names(part))]
    answers = set(program.answers)
    is_habit = sum(len(names) for part, names in found if part in answers) > FREE_VARIABLES
    for part, names in found:
        # A helper or a constant is read far from where it is defined, so it needs a real name.
        if is_habit or part.name in names or any(map(_is_nonsense, names)):
            listed = ", ".join(map(shown, list(names)[:6]))
            if len(names) == 1:
                message = f"The name {listed} says little: rename it for what it holds or does."
            else:
                message = f"The names {listed} say little: rename them for what they hold or do."
            yield Finding(min(names.values()), "unclear-name", message)


def _is_nonsense(name: str) -> bool:
    """Whether a cryptic name is not even an abbreviation, as with foo or zzz."""
    return len(name) > 2 and name.isalpha()


def _cryptic_names(part: Part) -> dict[str, int]:
    """Return each cryptic name with the line where it first appears."""
    found: dict[str, int] = {}
    for name, node in part.bindings():
        plain = name.lower()
        if isinstance(node, ast.Name) and name not in part.read and name != part.name:
            continue  # What is never read is dead code, or a loop's spare counter.
        if _CRYPTIC.fullmatch(plain) and (name == part.name or not _CUSTOMARY.fullmatch(plain)):
            found.setdefault(name, node.lineno)
    excused = _counters(part) | _pairs(part) if found else set()
    # As with r1 and r2 for two dice, or s1 and s2 for the two players' scores.
    excused |= {name for name in found if name[1:] and {name[0] + n for n in "12"} <= found.keys()}
    return {name: line for name, line in found.items() if len(name) > 2 or name not in excused}


def _pairs(part: Part) -> set[str]:
    """Return the letters that stand for two of a kind: in a tiny helper, or as in `a, b = roll`."""
    if sum(isinstance(node, ast.stmt) for node in part.nodes) <= TINY_HELPER:
        return _PAIRS
    unpacked = [line.targets[0] for line in part.all(ast.Assign) if _is_unpacking(line)]
    return _PAIRS & set().union(*map(piece_names, unpacked))


def _is_unpacking(line: ast.Assign) -> bool:
    return isinstance(line.targets[0], ast.Tuple) and isinstance(line.value, (ast.Name, ast.Call))


def _counters(part: Part) -> set[str]:
    """Return the names that step through a loop, or that live in one expression."""
    counters = {arg.arg for function in part.all(ast.Lambda) for arg in function.args.args}
    for target in [loop.target for loop in part.all(ast.For) + part.all(ast.comprehension)]:
        counters |= piece_names(target)
    tested = {name for loop in part.all(ast.While) for name in piece_names(loop.test)}
    return counters | {
        name.id for name in part.stores if name.id in tested and _steps_by_one(part, name)
    }


def _steps_by_one(part: Part, name: ast.Name) -> bool:
    statement, value = part.parents[name], value_of(part, name)
    if isinstance(statement, ast.AugAssign):
        return getattr(statement.value, "value", None) == 1
    adds_to_itself = isinstance(value, ast.BinOp) and getattr(value.left, "id", "") == name.id
    return adds_to_itself and getattr(getattr(value, "right", None), "value", None) == 1
