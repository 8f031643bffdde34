"""Code that was switched off, with # or with quotes, instead of being deleted."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator

from hogkit.grading.lexing import Comment
from hogkit.grading.outline import UNREADABLE, Part, bare_string, names_in
from hogkit.grading.results import Finding
from hogkit.style.program import StudentProgram
from hogkit.style.starters import STUB_COMMENT, STUB_LINE

LONGEST_LINE = 200
MOST_LINES_READ = 50  # Of any one run of comments.

_STARTS_LIKE_CODE = re.compile(
    r"(if|elif|while|for|def)\b.*:\s*(#.*)?$|return\b|assert\b|[a-z_][\w.]*\(.*\)"
    r"|[\w.\[\], ]+(\+|-|\*|/|//|%)?=[^=]"
)
# Prose such as "h = hold" or "return total" parses too, but has none of these.
_WORKINGS = (ast.Call, ast.BinOp, ast.Compare, ast.AugAssign, ast.FunctionDef, ast.Subscript)


def commented_out_code(program: StudentProgram) -> Iterator[Finding]:
    for line, texts in _switched_off(program):
        statements = [code for text in texts[:MOST_LINES_READ] if (code := as_code(text))]
        # A line or two of code in the middle of an explanation is an example.
        is_example = len(statements) < 3 and 2 * len(statements) < sum(map(bool, texts))
        if statements and not is_example and _look_like_code(statements, program.names):
            message = "This is old code that has been switched off: delete it."
            yield Finding(line, "commented-out-code", message)


def _look_like_code(statements: list[ast.stmt], known: set[str]) -> bool:
    """Whether two of three signs agree: several lines, real workings, the file's own names."""
    working = [code for code in statements if _has_workings(code)]
    if len(statements) > 1:
        return bool(working) or all(names_in(code) <= known for code in statements)
    return any(names <= known or "print" in names for names in map(names_in, working))


def as_code(text: str) -> ast.stmt | None:
    """Return the statement that a comment's TEXT spells, if it spells one."""
    if len(text) > LONGEST_LINE or not _STARTS_LIKE_CODE.match(text):
        return None
    if STUB_LINE.match(text) or STUB_COMMENT.search(text):
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for source in (text, text.removeprefix("el") + "\n pass"):
            try:
                statement = ast.parse(source).body[0]
            except UNREADABLE:
                continue
            # "take_turn(0, 35) == 6" is an example, not a statement that did anything.
            is_remark = isinstance(statement, ast.Expr) and not isinstance(
                statement.value, ast.Call
            )
            return None if is_remark else statement
    return None


def _has_workings(statement: ast.stmt) -> bool:
    return any(isinstance(node, _WORKINGS) for node in ast.walk(statement))


def _switched_off(program: StudentProgram) -> Iterator[tuple[int, list[str]]]:
    """Yield the first line and the lines of each run of comments, and of each stray string."""
    own = set(program.own)
    for part in program.parts:
        if part in own:
            yield from _runs(program.comments[part])
            yield from _strings(program, part)
        elif part.name in program.signatures or part.name in program.starter.constants:
            # What stands above given code is most often the end of the answer before it.
            yield from _runs([c for c in program.comments[part] if c.line < part.first])


def _runs(comments: list[Comment]) -> Iterator[tuple[int, list[str]]]:
    runs: list[list[Comment]] = []
    for comment in comments:
        if not comment.alone:
            continue
        if runs and comment.line <= runs[-1][-1].line + 1:
            runs[-1].append(comment)
        else:
            runs.append([comment])
    for run in runs:
        start = next(
            (line for line in run if _STARTS_LIKE_CODE.match(line.text[:LONGEST_LINE])), run[0]
        )
        yield start.line, [comment.text for comment in run]


def _strings(program: StudentProgram, part: Part) -> Iterator[tuple[int, list[str]]]:
    for node in part.all(ast.Expr):
        owner = part.parents.get(node, program.outline.tree)
        documented = (ast.Module, ast.FunctionDef, ast.ClassDef)
        is_docstring = isinstance(owner, documented) and owner.body[0] is node
        text = bare_string(node)
        if text and not is_docstring:
            yield node.lineno, [line.strip() for line in text.split("\n")]
