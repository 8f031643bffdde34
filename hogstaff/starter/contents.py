"""What goes into a starter. A file that is not allowed here never reaches students."""

from __future__ import annotations

import json
import re
from pathlib import Path

from hogkit import ROOT
from hogkit.course import DEFAULT_THRESHOLDS
from hogstaff import StaffError, handout
from hogstaff.course import Course
from hogstaff.starter.markers import blocks, strip_solutions

KIT = Path(ROOT)
SCRIPTS = {
    "hog": ("autograder.py", "dice.py", "hog_grader.py", "hog_gui.py", "ucb.py"),
    "pig": ("autograder.py", "pig_grader.py"),
}
# Each with the folders inside it. Both games also get the files directly in hogkit/.
PACKAGES = {"hog": ("grading", "style", "hog", "gui"), "pig": ("grading", "style", "pig")}
# Leaves out the likes of ._odds.py, "odds (copy).py" and .ipynb_checkpoints/.
_ALLOWED_PATH = re.compile(r"[\w/]+\.(py|html|css|js)")
HANDOUT = "handout.html"


def starter_files(game: str, course: Course) -> dict[str, bytes]:
    """Return the starter's files, by their paths inside its folder."""
    blank = strip_solutions(marked_solution(game))
    texts = {name: _read(name) for name in _allowed(game)}
    if game == "hog":
        blank = _state_thresholds(blank, course.thresholds)
        settings = {"format": 1, "thresholds": course.thresholds}
        texts["hogkit/course.json"] = json.dumps(settings) + "\n"
    texts[f"{game}.py"] = blank
    texts[HANDOUT] = handout.render(game, course)
    return {name: text.encode("utf-8", "replace") for name, text in texts.items()}


def marked_solution(game: str) -> str:
    """Return our solution, whose markers are known to be in order."""
    name = f"{game}.py"
    text = _read(name)
    try:
        marked = blocks(text)
    except StaffError as error:
        raise StaffError(f"{KIT / name}, {error}") from None
    if not marked:
        raise StaffError(f"{KIT / name} has no solution markers, so it can't make a starter.")
    return text


def _allowed(game: str) -> list[str]:
    found = list((KIT / "hogkit").iterdir())
    for package in PACKAGES[game]:
        found += (KIT / "hogkit" / package).rglob("*")
    names = sorted(path.relative_to(KIT).as_posix() for path in found)
    return [*SCRIPTS[game], *filter(_ALLOWED_PATH.fullmatch, names)]


def _read(name: str) -> str:
    """Return a file of the kit with LF line ends, however it was checked out."""
    try:
        return (KIT / name).read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise StaffError(f"{KIT / name} is missing: restore it, or reinstall the kit.") from None
    except UnicodeDecodeError:
        raise StaffError(f"{KIT / name} can't be read: save it as UTF-8.") from None


def _state_thresholds(blank: str, thresholds: tuple[float, ...]) -> str:
    """Put the course's rates in the docstring of final_strategy.

    Only the numbers change: the style review would take new words for the student's description.
    """
    for points, (usual, rate) in enumerate(zip(DEFAULT_THRESHOLDS, thresholds), 1):
        blank, found = re.subn(rf"{re.escape(str(usual))}(?=\s+earns\s+{points})", str(rate), blank)
        if found != 1:
            raise StaffError(
                f"final_strategy's docstring in {KIT / 'hog.py'} must say \"{usual} earns "
                f"{points}\" once, so that a course's own threshold can be put there."
            )
    return blank
