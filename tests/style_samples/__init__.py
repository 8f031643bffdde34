"""Students' files for the style tests: whole samples, and answers typed into a starter."""

import ast
import re
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
_ANSWER = re.compile(r"^( *)# BEGIN SOLUTION (\w+)\n(.*?)^ *# END SOLUTION \2\n", re.M | re.S)
_STUB = re.compile(r' *("\*\*\* YOUR CODE HERE \*\*\*"|# \*\*\* YOUR CODE HERE \*\*\*)')


def sample(name):
    return (HERE / f"{name}.txt").read_text(encoding="utf-8")


def solution(game):
    return (ROOT / f"{game}.py").read_text(encoding="utf-8")


def starter(game, solved=()):
    """Return our starter, with our own answers to the problems numbered in SOLVED."""

    def replace(match):
        margin, number, answer = match.groups()
        if number in map(str, solved):
            return re.sub(r" *# STARTER: .*\n", "", answer)
        if "# STARTER: " in answer:
            return "".join(margin + line for line in re.findall(r"# STARTER: (.*\n)", answer))
        stub = f'raise NotImplementedError("Problem {number} is not written yet.")'
        return f"{margin}# *** YOUR CODE HERE ***\n{margin}{stub}\n" if margin else ""

    return _ANSWER.sub(replace, solution(game))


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
