"""Whether a student keeps to one way of naming and one way of indenting, whichever they chose."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterator

from hogkit.grading.results import Finding
from hogkit.style.program import Part, Program, shown

_CASES = {
    "camelCase": re.compile(r"[a-z][a-z\d]*[A-Z][A-Za-z\d]*"),
    "snake_case": re.compile(r"[a-z][a-z\d]*(_\d+)*_[A-Za-z]\w*"),
}


def mixed_naming(program: Program) -> Iterator[Finding]:
    starter = program.starter
    fixed = starter.given.union(starter.signatures, *map(starter.parameters, starter.signatures))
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


def mixed_indentation(program: Program) -> Iterator[Finding]:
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


def _indents(program: Program, part: Part) -> Iterator[tuple[str, int]]:
    """Yield the white space that each block adds to its heading's, and the block's first line."""
    for owner, block in part.blocks():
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
