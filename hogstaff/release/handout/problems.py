"""The handout's problems and marks, from the grader's table and the solution's docstrings."""

from __future__ import annotations

import ast
import doctest
import inspect
import re
from collections.abc import Iterable
from html import escape

from hogkit.author import Problem
from hogkit.engine.assignment import Assignment
from hogkit.engine.outline import Outline
from hogkit.engine.report import show_points
from hogkit.hog.rules import scale
from hogkit.style import criteria, not_judged
from hogstaff import StaffError
from hogstaff.course.rubric import bands
from hogstaff.release.handout.markup import problem_text


def values(assignment: Assignment) -> dict[str, str]:
    """Return the totals and tables that the templates name, and blank what is not marked."""
    rubric = [
        (f"<strong>{escape(c.title)}.</strong> {escape(c.description)}", show_points(c.points))
        for c in criteria(assignment)
    ]
    levels = [(escape(band.can), band.marks) for band in bands(assignment.oral_points)]
    found = {
        "total": show_points(assignment.total),
        "oral_points": show_points(assignment.oral_points),
        "marks_summary": _summary(assignment),
        "who_marks_style": "A teaching assistant (TA) gives this mark. The grader only advises."
        if assignment.style_by_hand
        else "The grader proposes a mark, with a line number for each finding, and a teaching "
        f"assistant (TA) has the last word. {escape(not_judged(assignment.game))}",
        "marks_table": _marks_table(assignment),
        "rubric_table": table("rubric", ("What we look for", "Points"), rubric),
        "thresholds_table": _thresholds_table(assignment),
        "bands_table": table("bands", ("You can", "Points"), levels),
    }
    if not assignment.oral_points:
        found["oral"] = ""
    if not assignment.style_points:
        found["rubric"] = "<p>This earns no marks in your course, but it will save you time.</p>"
    return found


def _summary(assignment: Assignment) -> str:
    style, oral = show_points(assignment.style_points), show_points(assignment.oral_points)
    optional = ", ".join(f"<code>{p.name}</code>" for p in assignment.problems if p.optional)
    parts = [
        (True, f"Correct code earns {points_text(assignment.points)}"),
        (assignment.style_points, f", and clear code {style} more"),
        (assignment.oral_points, f". Explaining it to a teaching assistant (TA) earns {oral} more"),
        (optional, f". What is optional is not marked, and you may leave it out: {optional}"),
    ]
    return "".join(words for applies, words in parts if applies) + "."


def _marks_table(assignment: Assignment) -> str:
    style = f'<a href="#style">{assignment.style_number}. {assignment.style_name}</a>'
    parts = [
        *(
            (f'<a href="#problem-{p.number}">{p.number}. <code>{p.name}</code></a>', p.points)
            for p in assignment.problems
        ),
        (style, assignment.style_points),
        ('<a href="#oral">Oral evaluation</a>', assignment.oral_points),
        ("Total", assignment.total),
    ]
    rows = [(part, show_points(points)) for part, points in parts if points]
    return table("marks", ("Part", "Points"), rows)


def _thresholds_table(assignment: Assignment) -> str:
    strategy = assignment.find("final_strategy")
    if strategy is None or strategy.optional:
        return ""
    steps = scale(assignment.rules, strategy.points)
    rows = [(f"{rate} or more", show_points(points)) for rate, points in steps]
    return table("thresholds", ("Win rate", "Points"), rows[::-1])


def points_text(points: float) -> str:
    return f"{show_points(points)} point{'' if points == 1 else 's'}"


def table(kind: str, headings: tuple[str, str], rows: Iterable[tuple[str, str]]) -> str:
    head = "".join(f'<th scope="col">{heading}</th>' for heading in headings)
    body = "".join(f"<tr><td>{what}</td><td>{points}</td></tr>\n" for what, points in rows)
    return f'<table class="scored {kind}">\n<thead><tr>{head}</tr></thead>\n{body}</table>'


_PROBLEM = re.compile(r'<problem name="(\w+)" title="([^"]+)">\n(.*?)</problem>', re.S)


def expand_problems(body: str, assignment: Assignment, solution: str) -> str:
    """Inside a problem, <examples> stands for the examples in SOLUTION's docstring."""
    problems = {problem.name: problem for problem in assignment.problems if not problem.solution}
    described = [name for name, _, _ in _PROBLEM.findall(body)]
    if described != list(problems):
        raise StaffError(
            f"hogstaff/release/handout/templates/{assignment.game}_problems.html describes "
            f"{', '.join(described)}, but the grader marks {', '.join(problems)}. Make them agree."
        )
    functions = Outline(solution).functions

    def card(problem: Problem, title: str, words: str) -> str:
        words = re.sub("<examples>", lambda _: _examples(functions[problem.name]), words)
        return _card(problem, title, words, bool(assignment.questions(problem)))

    own = [card(p, *_own_words(p)) for p in assignment.problems if p.solution]
    ours, end, rest = body.rpartition("</problem>")
    ours = _PROBLEM.sub(lambda found: card(problems[found[1]], found[2], found[3]), ours + end)
    return "\n\n".join([ours, *own]) + rest


def _own_words(problem: Problem) -> tuple[str, str]:
    """Return the title and text of a course's own problem. With no handout, its docstring's do."""
    prose = inspect.cleandoc(problem.solution.__doc__ or "").partition(">>>")[0]
    text = problem_text(problem.handout or f"Write `{problem.signature}`. {prose}")
    words = f'<div class="own">\n{text.replace("$", "$$")}<examples>\n</div>'
    return _literal(problem.title or problem.name), words


def _examples(function: ast.FunctionDef) -> str:
    examples = doctest.DocTestParser().get_examples(ast.get_docstring(function) or "")
    session = "".join(">>> " + "... ".join(e.source.splitlines(True)) + e.want for e in examples)
    return f'<pre class="python">\n{_literal(session)}</pre>' if session else ""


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
