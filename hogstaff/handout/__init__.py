"""The handouts: one offline page for each game, made with the standard library alone.

The words are in templates/. Every number that decides a mark comes from the graders' own tables.
"""

from __future__ import annotations

import json
import re
from html import escape
from pathlib import Path
from string import Template

from autograder import assignment_for
from hogkit.grading import limits
from hogkit.grading.source import MAX_BYTES
from hogkit.hog import rules
from hogstaff.course import Course
from hogstaff.handout import marks
from hogstaff.handout.listings import mark_up_code
from hogstaff.handout.sample_game import sample_game

TEMPLATES = Path(__file__).parent / "templates"


def render(game: str, course: Course) -> str:
    """Return the whole page."""
    assignment = assignment_for(game)
    body = re.sub(r"<!-- include (\S+) -->\n", lambda found: _text(found[1]), _text(f"{game}.html"))
    body = mark_up_code(marks.expand_problems(body, assignment))
    page = _text("page.html").replace("$body", body)
    # One pass, and the last: nothing that a course typed is ever read as part of a template.
    return Template(page).substitute(
        game=game,
        Game=game.capitalize(),
        contents=_contents(body),
        styles=_text("page.css") + _text("demos.css") + _text("print.css"),
        scripts=_text("page.js") + (_demos() if game == "hog" else ""),
        sample_game=sample_game() if game == "pig" else "",
        quick_seconds=f"{limits.QUICK[0]:g}",
        slow_seconds=f"{limits.SLOW[0]:g}",
        table_seconds=f"{limits.SLOW[1]:g}",
        memory_megabytes=limits.MEMORY_BYTES // 2**20,
        file_megabytes=f"{MAX_BYTES / 10**6:g}",
        **marks.values(assignment, course.thresholds),
        **_course_values(game, course),
    )


def _text(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


def _contents(body: str) -> str:
    headings = re.findall(r'<h2 id="([\w-]+)">(.*?)</h2>', body)
    return "\n".join(f'<li><a href="#{key}">{title}</a></li>' for key, title in headings)


def _demos() -> str:
    """Return the demos' script. It looks the rules up, so its source is no help with hog.py."""
    tables = {
        "goal": rules.GOAL,
        "bacon": rules.BACON,
        "sides": rules.SIDES[: 2 * rules.GOAL],
        "swaps": [f"{first}:{second}" for first, second in rules.SWAPS],
    }
    return f"const TABLES = {json.dumps(tables, separators=(',', ':'))};\n{_text('demos.js')}"


def _course_values(game: str, course: Course) -> dict[str, str]:
    name, deadline, url = escape(course.name), escape(course.deadline), escape(course.submit_url)
    return {
        "title": " · ".join(filter(None, [f"The game of {game.capitalize()}", name])),
        "course": name or "A programming project",
        "due": deadline or "As your course announces",
        "deadline": f"The deadline is <strong>{deadline}</strong>"
        if deadline
        else "Your course sets the deadline",
        "submit_at": f'at <a class="url" href="{url}">{url}</a>'
        if url
        else "on your course’s submission page, such as Gradescope",
    }
