"""The lines of a pair's file that are worth printing: their own work, and not the starter's."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from hogkit.grading.results import Result
from hogkit.style.starters import HOG, STRATEGY_PROMPT, STUB_COMMENT
from hogstaff.oral.program import Program, is_text, lines_of

MOST_LINES = 400
_MOST_DATA_LINES = 6  # Of a top-level statement that is no function, such as a pasted table.
_GUARDED = ("roll_dice", "take_turn")  # The starter begins these with asserts.


def lines_to_show(program: Program, result: Result | None, named: Iterable[int]) -> list[int]:
    """Return their work, up to MOST_LINES of it, and in any case the lines that are NAMED."""
    findings = result.style.findings if result and result.style else []
    changed = {finding.line for finding in findings if finding.rule == "changed-given"}
    shown = {line for block in program.broken for line in block}
    for statement in program.outline.tree.body:
        lines = lines_of(statement)
        if isinstance(statement, ast.FunctionDef):
            if statement.name not in HOG.given or changed.intersection(lines):
                shown |= set(lines) - _given_lines(program, statement)
        elif not _is_preamble(statement):
            shown.update(lines[:_MOST_DATA_LINES])
    kept = [line for line in sorted(shown) if _says_something(program.lines[line - 1])]
    return sorted({*kept[:MOST_LINES], *filter(None, named)})


def _is_preamble(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.ImportFrom):
        return statement.module in ("dice", "ucb", "collections.abc")
    if isinstance(statement, ast.Assign):
        return ast.unparse(statement.targets[0]) in HOG.unmarked
    return is_text(statement)


def _given_lines(program: Program, function: ast.FunctionDef) -> set[int]:
    """Return the lines of a problem's docstring and opening asserts."""
    given: set[int] = set()
    for statement in function.body if function.name in HOG.problems else ():
        opening = isinstance(statement, ast.Assert) and function.name in _GUARDED
        if not (is_text(statement) or opening) or statement.lineno == function.lineno:
            break
        given.update(lines_of(statement))
    if function.name != "final_strategy":
        return given
    texts = {line: program.lines[line - 1].strip().strip("\"'") for line in given}
    # The pair's own description stays.
    return {
        line
        for line, text in texts.items()
        if text in STRATEGY_PROMPT or text == "True" or text.startswith(">>>")
    }


def _says_something(line: str) -> bool:
    text = line.strip()
    return bool(text) and not (text[0] in "#\"'" and STUB_COMMENT.search(text))
