"""The lines of a pair's file that are worth printing: their own work, and not the starter's."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from hogkit.engine.results import Result
from hogkit.hog.style import is_starter_wording
from hogkit.style.program import STUB_COMMENT
from hogstaff.oral.program import HogFile, is_text, lines_of
from hogstaff.oral.syllabus import STRATEGY

MOST_LINES = 400
_MOST_DATA_LINES = 6  # Of a top-level statement that is no function, such as a pasted table.


def lines_to_show(program: HogFile, result: Result | None, named: Iterable[int]) -> list[int]:
    """Return their work, up to MOST_LINES of it, and in any case the lines that are NAMED."""
    findings = result.style.findings if result and result.style else []
    changed = {finding.line for finding in findings if finding.rule == "changed-given"}
    shown = {line for block in program.broken for line in block}
    for statement in program.outline.tree.body:
        lines = lines_of(statement)
        if isinstance(statement, ast.FunctionDef):
            if statement.name not in program.syllabus.given or changed.intersection(lines):
                shown |= set(lines) - _given_lines(program, statement)
        elif not _is_preamble(program, statement):
            shown.update(lines[:_MOST_DATA_LINES])
    kept = [line for line in sorted(shown) if _says_something(program.lines[line - 1])]
    return sorted({*kept[:MOST_LINES], *filter(None, named)})


def _is_preamble(program: HogFile, statement: ast.stmt) -> bool:
    if isinstance(statement, ast.ImportFrom):
        return statement.module in ("dice", "ucb", "collections.abc")
    if isinstance(statement, ast.Assign):
        name = getattr(statement.targets[0], "id", "")
        return name in program.syllabus.given and name not in program.syllabus.constants
    return is_text(statement)


def _given_lines(program: HogFile, function: ast.FunctionDef) -> set[int]:
    """Return the lines of a problem's docstring and opening asserts."""
    given: set[int] = set()
    asserts = program.syllabus.has_asserts(function.name)
    for statement in function.body if function.name in program.syllabus.problems else ():
        opening = isinstance(statement, ast.Assert) and asserts
        if not (is_text(statement) or opening) or statement.lineno == function.lineno:
            break
        given.update(lines_of(statement))
    if function.name != STRATEGY:
        return given
    texts = {line: program.lines[line - 1].strip().strip("\"'") for line in given}
    # The pair's own description stays.
    return {
        line
        for line, text in texts.items()
        if is_starter_wording(text) or text in ("", "True") or text.startswith(">>>")
    }


def _says_something(line: str) -> bool:
    text = line.strip()
    return bool(text) and not (text[0] in "#\"'" and STUB_COMMENT.search(text))
