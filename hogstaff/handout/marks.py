"""The parts of a handout that state marks."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape

from hogkit.grading.assignment import Assignment
from hogkit.grading.report import show_points
from hogkit.style import criteria, not_judged
from hogstaff.bands import bands


def values(assignment: Assignment) -> dict[str, str]:
    """Return the totals and tables that the templates name, and blank what is not marked."""
    rubric = [
        (f"<strong>{escape(c.title)}.</strong> {escape(c.description)}", show_points(c.points))
        for c in criteria(assignment)
    ]
    scale = [(escape(band.can), band.marks) for band in bands(assignment.oral_points)]
    found = {
        "total": show_points(assignment.total),
        "oral_points": show_points(assignment.oral_points),
        "marks_summary": _summary(assignment),
        "not_judged": escape(not_judged(assignment.game)),
        "marks_table": _marks_table(assignment),
        "rubric_table": table("rubric", ("What we look for", "Points"), rubric),
        "thresholds_table": _thresholds_table(assignment),
        "bands_table": table("bands", ("You can", "Points"), scale),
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
    lines = assignment.rules.thresholds
    rows = [
        (f"{rate} or more", show_points(n * strategy.points / len(lines)))
        for n, rate in enumerate(lines, 1)
    ]
    return table("thresholds", ("Win rate", "Points"), rows[::-1])


def points_text(points: float) -> str:
    return f"{show_points(points)} point{'' if points == 1 else 's'}"


def table(kind: str, headings: tuple[str, str], rows: Iterable[tuple[str, str]]) -> str:
    head = "".join(f'<th scope="col">{heading}</th>' for heading in headings)
    body = "".join(f"<tr><td>{what}</td><td>{points}</td></tr>\n" for what, points in rows)
    return f'<table class="scored {kind}">\n<thead><tr>{head}</tr></thead>\n{body}</table>'
