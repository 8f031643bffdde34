"""Students' files for the style tests: whole samples, and answers typed into a starter."""

import ast
import re
from pathlib import Path

from hogstaff.course.markers import strip_solutions

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
_STUB = re.compile(r' *("\*\*\* YOUR CODE HERE \*\*\*"|# \*\*\* YOUR CODE HERE \*\*\*)')


def sample(name):
    return (HERE / f"{name}.txt").read_text(encoding="utf-8")


def solution(game):
    return (ROOT / f"{game}.py").read_text(encoding="utf-8")


def starter(game, solved=()):
    """Return our starter, with our own answers to the problems numbered in SOLVED."""
    return strip_solutions(solution(game), keep=[str(number) for number in solved])


def typed_into(blank, answers):
    """Return the starter BLANK with each answer under its placeholder, and every stub left in."""
    lines, source = blank.split("\n"), answers.split("\n")
    helpers = []
    for node in ast.parse(answers).body:
        name = getattr(node, "name", "")
        start = next((i for i, line in enumerate(lines) if line.startswith(f"def {name}(")), None)
        if start is None:
            helpers += [*source[node.lineno - 1 : node.end_lineno], ""]
            continue
        body = source[node.lineno : node.end_lineno]
        if description := ast.get_docstring(node):
            body = body[1:]
            lines = [re.sub(r"\*\*\* .*DESCRI.*", description, line) for line in lines]
        stub = next(i for i in range(start, len(lines)) if _STUB.match(lines[i]))
        lines[stub + 1 : stub + 1] = body
        decorators = [source[line.lineno - 1] for line in node.decorator_list]
        lines[start:start] = helpers + decorators
        helpers = []
    return "\n".join(lines)


def edited(text, old, new):
    """Return TEXT with OLD, which must be in it once, replaced."""
    assert text.count(old) == 1, old
    return text.replace(old, new)
