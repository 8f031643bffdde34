"""Reading a starter for what must not be in it: answers, markers and staff code."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping

from hogkit.grading.assignment import load_assignment
from hogstaff.course import Course
from hogstaff.starter.agreement import words
from hogstaff.starter.contents import KIT, SCRIPTS, marked_solution
from hogstaff.starter.markers import Block, blocks, strip_solutions

# Code this long, spaces aside, is not written the same way twice by chance.
TELLING_LENGTH = 32
_MARKER_LINE = re.compile(r"(?m)^\s*# (BEGIN SOLUTION|END SOLUTION|STARTER:)")


def complaints(
    game: str, files: Mapping[str, bytes], course: Course | None = None
) -> Iterator[str]:
    """Yield each reason not to give FILES to students."""
    texts = {name: data.decode() for name, data in files.items()}
    solutions = [
        *((each, marked_solution(each)) for each in SCRIPTS),
        (game, marked_solution(game, course)),
    ]
    telling = {run: where for each in solutions for run, where in _telling_code(*each)}
    for name, text in texts.items():
        if _MARKER_LINE.search(text):
            yield f"{name} has a solution marker in it"
        squeezed = _squeezed(text + words(text) if name.endswith(".html") else text)
        for where in sorted({where for run, where in telling.items() if run in squeezed}):
            yield f"{name} repeats part of {where}"
        if name.endswith(".py"):
            yield from _code_complaints(game, name, texts)


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _telling_code(game: str, solution: str) -> Iterator[tuple[str, str]]:
    """Yield each piece of code that only an answer has, and which answer that is."""
    given = _squeezed(strip_solutions(solution))
    for block in blocks(solution):
        for run in _runs(block):
            if run not in given:
                yield run, f"the answer at line {block.line} of {game}.py"


def _runs(block: Block) -> Iterator[str]:
    """Yield, from each line of code on, the fewest whole lines that are telling."""
    lines = [_squeezed(line) for line in block.answer]
    code = [line for line in lines if line and not line.startswith(("#", '"""', "def"))]
    for start in range(len(code)):
        runs = ("".join(code[start:end]) for end in range(start + 1, len(code) + 1))
        if run := next((run for run in runs if len(run) >= TELLING_LENGTH), ""):
            yield run


def _code_complaints(game: str, name: str, texts: Mapping[str, str]) -> Iterator[str]:
    try:
        tree = ast.parse(texts[name])
    except SyntaxError as error:
        yield f"{name} is not valid Python at its line {error.lineno}: {error.msg}"
        return
    for module in sorted(set(_imports(tree))):
        stem = module.replace(".", "/")
        for path in (f"{stem}.py", f"{stem}/__init__.py"):
            if _is_ours(path) and path not in texts:
                yield f"{name} imports {module}, which students don't get"
    if name == f"{game}.py":
        assignment = load_assignment(game)
        known = {*assignment.project.given, *(problem.name for problem in assignment.problems)}
        for node in tree.body:
            if isinstance(node, ast.FunctionDef) and node.name not in known:
                yield (
                    f"{name} gives away {node.name}: put it between solution markers, "
                    f"or list it as given in hogkit/{game}/project.py"
                )


def _is_ours(path: str) -> bool:
    """Whether PATH is in the kit, which may be installed among other packages."""
    top = path.split("/")[0]
    scripts = {name for game, names in SCRIPTS.items() for name in (f"{game}.py", *names)}
    if top not in {"hogkit", "hogstaff", *scripts} or not (file := KIT / path).is_file():
        return False
    # Where letter case is ignored, hogkit/grading/student.py would answer to the class Student.
    return file.name in {sibling.name for sibling in file.parent.iterdir()}


def _imports(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
