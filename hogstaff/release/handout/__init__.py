"""The handouts: one offline page for each game, made with the standard library alone.

The words are in templates/, where $name is a value or else the template name.html. Every rule,
rate and point comes from the course's Assignment.
"""

from __future__ import annotations

import re
from html import escape
from pathlib import Path
from string import Template

from hogkit.engine.assignment import Assignment
from hogkit.engine.source import MAX_BYTES
from hogkit.worker import limits
from hogstaff.course import Course
from hogstaff.release.handout import hog_rules, pig_rules, problems
from hogstaff.release.handout.markup import mark_up_code, notes_section

TEMPLATES = Path(__file__).parent / "templates"
_HEADING = re.compile(r'<h2 id="([\w-]+)">(.*?)</h2>|<article id="([\w-]+)".*? data-entry="(.*?)">')


class Parts(dict[str, str]):
    """The values of one page. None is read again as a template, so a course's text stays text."""

    def __init__(self, assignment: Assignment, solution: str) -> None:
        self.assignment, self.solution = assignment, solution

    def __missing__(self, name: str) -> str:
        if not (TEMPLATES / f"{name}.html").is_file():
            raise KeyError(name)  # Then the $ is only text.
        text = _text(f"{name}.html")
        if name == f"{self.assignment.game}_problems":
            text = problems.expand_problems(text, self.assignment, self.solution)
        return Template(mark_up_code(text)).safe_substitute(self)


def render(game: str, course: Course) -> str:
    """Return the whole page."""
    assignment = course.assignment(game)
    parts = Parts(assignment, course.solution(game))
    parts.update(
        game=game,
        Game=game.capitalize(),
        styles=_text("page.css") + _text("demos.css") + _text("print.css"),
        scripts=_text("page.js"),
        quick_seconds=f"{limits.QUICK[0]:g}",
        slow_seconds=f"{limits.SLOW[0]:g}",
        table_seconds=f"{limits.SLOW[1]:g}",
        memory_megabytes=str(limits.MEMORY_BYTES // 2**20),
        file_megabytes=f"{MAX_BYTES / 10**6:g}",
        **problems.values(assignment),
        **_course_values(game, course),
    )
    if game == "hog":
        parts.update(hog_rules.values(course.rules))
        parts["scripts"] += hog_rules.tables(course.rules) + _text("demos.js")
    else:
        parts.update(pig_rules.values(course.pig, parts.solution))
    body = parts[f"{game}_page"]
    parts.update(body=body, contents=_contents(body))
    return parts["page"]


def _text(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


def _contents(body: str) -> str:
    return "\n".join(
        f'<li><a href="#{section}">{title}</a></li>'
        if section
        else f'<li class="within"><a href="#{problem}">{entry}</a></li>'
        for section, title, problem, entry in _HEADING.findall(body)
    )


def _course_values(game: str, course: Course) -> dict[str, str]:
    name, url = escape(course.name), escape(course.submit_url)
    deadline = escape(course.deadline or course.due_text)
    return {
        "title": " · ".join(filter(None, [f"The game of {game.capitalize()}", name])),
        "course": name or "A programming project",
        "due": deadline or "As your course announces",
        "deadline": f"The deadline is <strong>{deadline}</strong>"
        if deadline
        else "Your course sets the deadline",
        "late_policy": escape(course.late_policy),
        "submit_at": f'at <a class="url" href="{url}">{url}</a>'
        if url
        else "on your course’s submission page, such as Gradescope",
        "marking_python": f"Your work is marked with Python {course.python}, which can’t read "
        "syntax that came in a later version."
        if course.python
        else "Your course may mark with an older Python than yours, such as Gradescope’s Python "
        "3.10, which can’t read syntax that came later.",
        "course_notes": notes_section(course.handout_notes),
    }
