"""Reading a built starter for answers and staff code, and for words that its grader belies."""

from __future__ import annotations

import ast
import html
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from hogkit.engine.assignment import Assignment
from hogkit.engine.report import show_points
from hogstaff.course import Course
from hogstaff.course.markers import Block, blocks, strip_solutions
from hogstaff.course.rules.compiler import read_rule
from hogstaff.course.rules.passages import flat, rules_stated
from hogstaff.course.rules.pig import scoring_stated
from hogstaff.release.contents import HANDOUT, KIT, SCRIPTS, SETTINGS, marked_solution

# Run inside the starter, so that the answer is its grader's and not ours.
ASK_THE_GRADER = """
import json, sys
assignment = __import__(sys.argv[1] + "_grader").ASSIGNMENT
rules, strategy = assignment.rules, assignment.find("final_strategy")
print(json.dumps({
    "points": [*(p.points for p in assignment.problems), assignment.style_points,
               assignment.oral_points, assignment.total],
    "choice": rules.choice,
    "rates": [rules.swap_rate, rules.ceiling] if strategy else [],
    "thresholds": rules.thresholds if strategy and strategy.points else [],
}))
"""


def words(markup: str) -> str:
    """Return what a reader sees of MARKUP."""
    return html.unescape(re.sub(r"(?s)<(script|style)>.*?</\1>|</?\w[^<>]*>", "", markup))


def disagreements(grader: Mapping[str, Any], handout: str, blank: str) -> Iterator[str]:
    """Yield each way in which HANDOUT, or the students' file BLANK, departs from the GRADER."""
    # A course's own words may compare its rules with others.
    handout = re.sub(r'(?s)<(section|div) class="(notes|own)">.*?</\1>', "", handout)
    faults = _pig_faults if "bust" in grader["choice"] else _rule_faults
    texts = {"the handout": flat(words(handout)), "the docstrings": flat(blank)}
    for where, text in texts.items():
        yield from (f"{where}: {fault}" for fault in faults(grader["choice"], text))
    due = [show_points(points) for points in grader["points"] if points]
    if (stated := _column(handout, "marks", 1)) != due:
        yield f"the handout: the points are {', '.join(stated)}, not {', '.join(due)}"
    stated = re.findall(r"wins about (0\.\d+)", texts["the handout"])
    if stated != (due := [f"{rate:.3f}" for rate in grader["rates"]]):
        yield f"the handout: the strategies win {', '.join(stated)}, not {', '.join(due)}"
    due = [str(rate) for rate in reversed(grader["thresholds"])]
    lines = {
        "the handout": [cell.split()[0] for cell in _column(handout, "thresholds", 0)],
        "the docstrings": re.findall(r"(0\.\d+) earns", texts["the docstrings"]),
    }
    for where, stated in lines.items():
        if due and stated != due:
            yield f"{where}: the thresholds are {', '.join(stated)}, not {', '.join(due)}"


def _rule_faults(choice: Mapping[str, str], text: str) -> Iterator[str]:
    for slot, name in choice.items():
        stated = rules_stated(slot, text)
        if name not in stated:
            yield f'the rule "{read_rule(slot, name).clause}" is missing'
        for other in (read_rule(slot, other) for other in stated if other != name):
            yield f'"{other.clause}" is stated, which is not one of these rules'


def _pig_faults(choice: Mapping[str, Any], text: str) -> Iterator[str]:
    stated: dict[str, list[Any]] = {
        "doubles": [each["doubles"] for each in scoring_stated(text)] or ["nothing"],
        "bust": re.findall(r"\b(?:exactly one|a single|two) (\d)s?\b", text) or ["nothing"],
        "goal": re.findall(r"(?:goal=|the goal starts at )(\d+)", text) or ["nothing"],
    }
    for name, values in stated.items():
        for value in sorted({*map(str, values)} - {str(choice[name])}):
            yield f"{value} is stated for {name}, which is {choice[name]}"


def _column(handout: str, kind: str, column: int) -> list[str]:
    table = re.search(rf'(?s)<table class="scored {kind}">.*?</table>', handout)
    return [words(cell) for cell in re.findall("<td>(.*?)</td>", table[0] if table else "")][
        column::2
    ]


# Code this long, spaces aside, is not written the same way twice by chance.
TELLING_LENGTH = 32
OWN_TELLING_LENGTH = 12
_MARKER_LINE = re.compile(r"(?m)^\s*# (BEGIN SOLUTION|END SOLUTION|STARTER:)")


def complaints(game: str, files: Mapping[str, bytes], course: Course) -> Iterator[str]:
    """Yield each reason not to give FILES to students."""
    texts = {name: data.decode() for name, data in files.items()}
    solutions = [
        *((each, marked_solution(each, Course())) for each in SCRIPTS),
        (game, marked_solution(game, course)),
    ]
    telling = {run: where for each in solutions for run, where in _telling_code(*each)}
    yield from _own_answers(game, texts, course)
    for name, text in texts.items():
        if _MARKER_LINE.search(text):
            yield f"{name} has a solution marker in it"
        if name == SETTINGS:
            text = "".join(json.loads(text)["problems"])
        squeezed = _squeezed(text + words(text) if name.endswith(".html") else text)
        for where in sorted({where for run, where in telling.items() if run in squeezed}):
            yield f"{name} repeats part of {where}"
        if name.endswith(".py"):
            yield from _code_complaints(course.assignment(game), name, texts)


def _own_answers(game: str, texts: Mapping[str, str], course: Course) -> Iterator[str]:
    """A course's own answer may be short, and the rest of its file goes to students."""
    for own in course.own_problems(game):
        made = [
            texts[f"{game}.py"],
            words(texts[HANDOUT]),
            *json.loads(texts[SETTINGS])["problems"],
        ]
        body = own.outline.functions[own.problem.name].body[1:]
        typed = [ast.get_source_segment(own.file.text, line) or "" for line in body]
        for lines in (typed, map(ast.unparse, body)):
            answer = _squeezed("".join(lines)).removeprefix("return")
            if len(answer) >= OWN_TELLING_LENGTH and any(answer in _squeezed(t) for t in made):
                what = "this answer is in its docstring, its handout or its checks too"
                yield str(own.error(body[0].lineno, f"{what}. Take it out of those."))
                break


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


def _code_complaints(assignment: Assignment, name: str, texts: Mapping[str, str]) -> Iterator[str]:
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
    if name == assignment.filename:
        known = {*assignment.given, *(problem.name for problem in assignment.problems)}
        for node in tree.body:
            if isinstance(node, ast.FunctionDef) and node.name not in known:
                yield (
                    f"{name} gives away {node.name}: put it between solution markers, "
                    f"or list it as given in hogkit/{assignment.game}/project.py"
                )


def _is_ours(path: str) -> bool:
    """Whether PATH is in the kit, which may be installed among other packages."""
    top = path.split("/")[0]
    scripts = {name for game, names in SCRIPTS.items() for name in (f"{game}.py", *names)}
    if top not in {"hogkit", "hogstaff", *scripts} or not (file := KIT / path).is_file():
        return False
    # Where letter case is ignored, hogkit/engine/student.py would answer to the class Student.
    return file.name in {sibling.name for sibling in file.parent.iterdir()}


def _imports(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
