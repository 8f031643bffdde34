"""Each <problem> of a template, as a card with its number, points, checks and commands."""

from __future__ import annotations

import ast
import doctest
import re
from html import escape

from hogkit.grading.assignment import Assignment, Problem
from hogkit.grading.outline import Outline
from hogkit.grading.report import show_points
from hogstaff import StaffError
from hogstaff.handout.marks import points_text, table

_PROBLEM = re.compile(r'<problem name="(\w+)" title="([^"]+)">\n(.*?)</problem>', re.S)


def expand_problems(body: str, assignment: Assignment, solution: str) -> str:
    """Inside a problem, <examples> stands for the examples in SOLUTION's docstring."""
    problems = {problem.name: problem for problem in assignment.problems}
    described = [name for name, _, _ in _PROBLEM.findall(body)]
    if described != list(problems):
        raise StaffError(
            f"hogstaff/handout/templates/{assignment.game}_problems.html describes "
            f"{', '.join(described)}, but the grader marks {', '.join(problems)}. Make them agree."
        )
    functions = Outline(solution).functions

    def card(found: re.Match[str]) -> str:
        name, title, words = found.groups()
        words = re.sub("<examples>", lambda _: _examples(functions[name]), words)
        return _card(problems[name], title, words, bool(assignment.questions(problems[name])))

    return _PROBLEM.sub(card, body)


def _examples(function: ast.FunctionDef) -> str:
    examples = doctest.DocTestParser().get_examples(ast.get_docstring(function) or "")
    session = "".join(">>> " + "... ".join(e.source.splitlines(True)) + e.want for e in examples)
    return f'<pre class="python">\n{_literal(session)}</pre>'


def _card(problem: Problem, title: str, words: str, has_questions: bool) -> str:
    number, name = problem.number, problem.name
    checks = [(_literal(label), show_points(n)) for _, label, n, _ in problem.labelled_checks()]
    worth = "Optional" if problem.optional else points_text(problem.points)
    predict = f"python3 ${{game}}_grader.py -q {number} -u  # Predict, before you write it\n"
    return f"""<article id="problem-{number}" class="problem" data-entry="{number}. {name}">
<header><h3>Problem {number}: {title}</h3>
<span class="points">{worth}</span></header>
{words}<footer>
{"" if problem.optional else table("checks", ("What is checked", "Points"), checks)}
<pre class="shell">
{predict if has_questions else ""}python3 $game.py -i {name}  # Try it with typed input
python3 ${{game}}_grader.py -q {number}  # Check it
</pre>
</footer></article>"""


def _literal(text: str) -> str:
    """Return TEXT as HTML that is safe to put into a template."""
    return escape(text).replace("$", "$$")
