"""What makes code easy to read: its names, its layout, and the words that go with it."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterator

from hogkit.engine.outline import Part, bare_string
from hogkit.engine.results import Finding
from hogkit.engine.source import Comment
from hogkit.style.dead_code import as_code
from hogkit.style.program import (
    STUB_COMMENT,
    TO_DO,
    StudentProgram,
    blocks,
    piece_names,
    shown,
    value_of,
)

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


# Layout

FREE_SEMICOLONS = 2  # So few in a whole file are no habit.

_CASES = {
    "camelCase": re.compile(r"[a-z][a-z\d]*[A-Z][A-Za-z\d]*"),
    "snake_case": re.compile(r"[a-z][a-z\d]*(_\d+)*_[A-Za-z]\w*"),
}


def mixed_naming(program: StudentProgram) -> Iterator[Finding]:
    fixed = program.given.union(program.signatures)
    fixed.update(re.findall(r"\w+", " ".join(program.signatures.values())))
    lines: dict[str, dict[str, int]] = {case: {} for case in _CASES}
    for part in program.own:
        for name, node in part.bindings():
            for case, pattern in _CASES.items():
                if name not in fixed and pattern.fullmatch(name[:100]):
                    lines[case].setdefault(name, node.lineno)
    # On a tie camelCase stays, as the given names use it.
    usual, odd = sorted(lines, key=lambda case: -len(lines[case]))
    for name, line in lines[odd].items():
        example = shown(next(iter(lines[usual])))
        message = f"{shown(name)} is in {odd}, but {example} is in {usual}: keep to one style."
        yield Finding(line, "mixed-naming", message)


def crowded_lines(program: StudentProgram) -> Iterator[Finding]:
    joined = sorted(
        line.lineno
        for part in program.answers
        for _, block in blocks(part)
        for before, line in zip(block, block[1:])
        if isinstance(line, ast.stmt) and line.lineno == before.end_lineno
    )
    if len(joined) > FREE_SEMICOLONS:
        message = f"Semicolons join statements, as at line {joined[0]}: give each its own line."
        yield Finding(0, "crowded-lines", message)


def mixed_indentation(program: StudentProgram) -> Iterator[Finding]:
    steps = [list(_indents(program, part)) for part in program.own]
    counts = Counter(step for part in steps for step, _ in part)
    usual = max(counts, key=lambda step: (counts[step], step == "    "), default="")
    for part in steps:
        odd = [(line, step) for step, line in part if step != usual]
        if odd:
            line, step = min(odd)
            message = (
                f"This block is indented by {_describe(step)}, but most of yours by "
                f"{_describe(usual)}: indent them all alike."
            )
            yield Finding(line, "mixed-indentation", message)


def _indents(program: StudentProgram, part: Part) -> Iterator[tuple[str, int]]:
    """Yield the white space that each block adds to its heading's, and the block's first line."""
    for owner, block in blocks(part):
        if isinstance(owner, (ast.stmt, ast.ExceptHandler)):
            first = block[0]
            outer = _margin(program.lines[owner.lineno - 1])
            inner = _margin(program.lines[first.lineno - 1])
            # An elif, or a block on its heading's line, adds nothing.
            if len(inner) == first.col_offset and len(inner) > len(outer):
                yield inner[len(outer) :], first.lineno


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _describe(step: str) -> str:
    if "\t" in step:
        return "a tab" if step == "\t" else "tabs"
    return "1 space" if step == " " else f"{len(step)} spaces"


# Chinese and Japanese put no spaces between words, so each character counts.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_]+")
NOT_AN_EXPLANATION = re.compile(rf"{TO_DO.pattern}|noqa|type:|pylint|fmt:")


def prose_words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def missing_docstrings(program: StudentProgram) -> Iterator[Finding]:
    for part in program.own:
        if isinstance(part.node, ast.FunctionDef) and program.named[part.name] is part:
            text = (bare_string(part.node.body[0]) or "").strip()
            if not _is_docstring(text):
                message = (
                    f"{shown(part.name)} has no docstring: on the first line under its def, "
                    "say in triple quotes what it does."
                )
                yield Finding(part.node.lineno, "missing-docstring", message)


def _is_docstring(text: str) -> bool:
    """Whether TEXT has words, and is no placeholder."""
    is_stub = "\n" not in text and STUB_COMMENT.search(text)
    return bool(prose_words(text)) and not (is_stub or NOT_AN_EXPLANATION.match(text))


def explains(comment: Comment) -> bool:
    text = comment.text
    if STUB_COMMENT.search(text) or NOT_AN_EXPLANATION.match(text):
        return False
    return bool(prose_words(text)) and text != "else:" and as_code(text) is None


def pasted_docstrings(program: StudentProgram) -> Iterator[Finding]:
    """Two functions may be alike enough to share their words, but not three."""
    sharing: dict[str, list[Part]] = {}
    for part in program.own:
        if isinstance(part.node, ast.FunctionDef) and program.named[part.name] is part:
            text = (bare_string(part.node.body[0]) or "").strip()
            if _is_docstring(text):
                sharing.setdefault(" ".join(re.findall(r"\w+", text.lower())), []).append(part)
    for first, *copies in (parts for parts in sharing.values() if len(parts) > 2):
        for part in copies:
            message = (
                f"{shown(part.name)} has the same docstring as {shown(first.name)}: "
                "say what this function does."
            )
            yield Finding(part.node.lineno, "pasted-docstring", message)
