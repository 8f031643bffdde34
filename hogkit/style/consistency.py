"""Whether a student keeps to one way of naming, one way of indenting and one statement a line."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterator

from hogkit.grading.outline import Part
from hogkit.grading.results import Finding
from hogkit.style.program import StudentProgram, blocks, shown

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
