"""The parts of a handout that state marks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from html import escape

from hogkit.grading.assignment import Assignment, Problem
from hogkit.style import RUBRIC, style_points
from hogkit.style.starters import STARTERS
from hogstaff import StaffError
from hogstaff.bands import BANDS, ORAL_POINTS

_PROBLEM = re.compile(r'<problem name="(\w+)" title="([^"]+)">\n(.*?)</problem>', re.S)


def expand_problems(body: str, assignment: Assignment) -> str:
    """Give each <problem> of the template its number, points, checks and commands."""
    problems = {problem.name: problem for problem in assignment.problems}
    described = [name for name, _, _ in _PROBLEM.findall(body)]
    if described != list(problems):
        raise StaffError(
            f"hogstaff/handout/templates/{assignment.game}_problems.html describes "
            f"{', '.join(described)}, but the grader marks {', '.join(problems)}. Make them agree."
        )
    return _PROBLEM.sub(lambda found: _card(problems[found[1]], found[2], found[3]), body)


def _card(problem: Problem, title: str, words: str) -> str:
    number = problem.number
    checks = [(_literal(label), f"{worth:g}") for _, label, worth, _ in problem.labelled_checks()]
    return f"""<article class="problem" id="problem-{number}">
<header><h3>Problem {number}: {title}</h3>
<span class="points">{_points(problem.points)}</span></header>
{words}<footer>
{_table("checks", ("What is checked", "Points"), checks)}
<pre class="shell">
python3 ${{game}}_grader.py -q {number} -u  # Predict, before you write it
python3 $game.py -i {problem.name}  # Try it with typed input
python3 ${{game}}_grader.py -q {number}  # Check it
</pre>
</footer></article>"""


def _literal(text: str) -> str:
    """Return TEXT as HTML that is safe to put into a template."""
    return escape(text).replace("$", "$$")


def values(assignment: Assignment, thresholds: Sequence[float]) -> dict[str, str]:
    """Return the totals and tables that the templates name."""
    game, starter = assignment.game, STARTERS[assignment.game]
    correctness, style = assignment.points, style_points(game)
    parts = [
        (f'<a href="#problem-{p.number}">{p.number}. <code>{p.name}</code></a>', p.points)
        for p in assignment.problems
    ]
    parts.append((f'<a href="#style">{starter.number}. {starter.title}</a>', style))
    if game == "hog":
        parts.append(('<a href="#oral">Oral evaluation</a>', ORAL_POINTS))
    total = sum(points for _, points in parts)
    rows = [(part, f"{points:g}") for part, points in [*parts, ("Total", total)]]
    criteria = [
        (f"<strong>{escape(c.title)}.</strong> {escape(c.description)}", f"{c.points:g}")
        for c in RUBRIC[game]
    ]
    # As the grader shares them out.
    strategy = assignment.find("final_strategy")
    step = strategy.points / len(thresholds) if strategy else 0
    rates = [(f"{rate} or more", f"{n * step:g}") for n, rate in enumerate(thresholds, 1)]
    bands = [(escape(band.can), band.marks) for band in BANDS]
    return {
        "total": f"{total:g}",
        "correctness": f"{correctness:g}",
        "style_points": f"{style:g}",
        "code_points": f"{correctness + style:g}",
        "oral_points": str(ORAL_POINTS),
        "marks_table": _table("marks", ("Part", "Points"), rows),
        "rubric_table": _table("rubric", ("What we look for", "Points"), criteria),
        "thresholds_table": _table("thresholds", ("Win rate", "Points"), rates[::-1]),
        "bands_table": _table("bands", ("You can", "Points"), bands),
    }


def _points(points: float) -> str:
    return f"{points:g} point{'' if points == 1 else 's'}"


def _table(kind: str, headings: tuple[str, str], rows: Iterable[tuple[str, str]]) -> str:
    head = "".join(f'<th scope="col">{heading}</th>' for heading in headings)
    body = "".join(f"<tr><td>{what}</td><td>{points}</td></tr>\n" for what, points in rows)
    return f'<table class="scored {kind}">\n<thead><tr>{head}</tr></thead>\n{body}</table>'
