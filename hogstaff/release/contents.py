"""What goes into a starter. A file that is not allowed here never reaches students."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from hogkit import ROOT
from hogstaff import StaffError
from hogstaff.course import Course
from hogstaff.course.markers import blocks, strip_solutions
from hogstaff.course.proving import proven_results
from hogstaff.release import handout

KIT = Path(ROOT)
SCRIPTS = {
    "hog": ("autograder.py", "dice.py", "hog_grader.py", "hog_gui.py", "ucb.py"),
    "pig": ("autograder.py", "pig_grader.py"),
}
# In hogkit/. A starter has no part of the other game.
_PACKED = ("*", "engine/*", "style/*", "worker/*", "{game}/**/*")
# Leaves out the likes of ._odds.py, "odds (copy).py" and .ipynb_checkpoints/.
_ALLOWED_PATH = re.compile(r"[\w/]+\.(py|html|css|js)")
HANDOUT = "handout.html"
SETTINGS = "hogkit/course.json"
SETTINGS_FORMAT = 2


def starter_files(game: str, course: Course) -> dict[str, bytes]:
    """Return the starter's files, by their paths inside its folder."""
    texts = {name: _read(name) for name in _allowed(game)}
    texts[f"{game}.py"] = strip_solutions(marked_solution(game, course))
    texts[SETTINGS] = json.dumps(_settings(game, course)) + "\n"
    texts[HANDOUT] = handout.render(game, course)
    return {name: text.encode("utf-8", "replace") for name, text in texts.items()}


def marked_solution(game: str, course: Course) -> str:
    """Return our solution for COURSE, whose markers are known to be in order."""
    name = f"{game}.py"
    try:
        marked = blocks(_read(name))
    except StaffError as error:
        raise StaffError(f"{KIT / name}, {error}") from None
    if not marked:
        raise StaffError(f"{KIT / name} has no solution markers, so it can't make a starter.")
    return course.solution(game)


def _settings(game: str, course: Course) -> dict[str, Any]:
    """Return what the students' grader needs to know of COURSE. Its rules are tables."""
    settings = {"format": SETTINGS_FORMAT, "points": dict(course.points), "python": course.python}
    settings["style"] = course.style
    settings["own_course"] = course != Course()  # Its words are in the handout alone.
    if game == "hog":
        settings["thresholds"] = course.thresholds
        settings["rules"] = None if course.rules.is_classic else course.rules.to_data()
    else:
        settings["pig"] = course.pig.choice
    assignment = course.assignment(game)
    settings["problems"] = [
        own.for_a_starter(proven_results(own, assignment)) for own in course.own_problems(game)
    ]
    return settings


def _allowed(game: str) -> list[str]:
    others = tuple(SCRIPTS.keys() - {game})
    found = (path for each in _PACKED for path in KIT.glob(f"hogkit/{each.format(game=game)}"))
    names = sorted(p.relative_to(KIT).as_posix() for p in found if not p.name.startswith(others))
    return [*SCRIPTS[game], *filter(_ALLOWED_PATH.fullmatch, names)]


def _read(name: str) -> str:
    """Return a file of the kit with LF line ends, however it was checked out."""
    try:
        return (KIT / name).read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise StaffError(f"{KIT / name} is missing: restore it, or reinstall the kit.") from None
    except UnicodeDecodeError:
        raise StaffError(f"{KIT / name} can't be read: save it as UTF-8.") from None
