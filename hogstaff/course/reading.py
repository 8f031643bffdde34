"""From a course file to a Course, with the line and the fix for anything that is wrong."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hogkit.grading.assignment import Assignment, load_assignment
from hogstaff import StaffError
from hogstaff.course.rules import compile_rules, read_rule
from hogstaff.course.settings import FORMAT, GAMES, SETTINGS, Course, in_zone
from hogstaff.course.values import BadValue, check_points, nearest, part_names


def read_course(path: Path | None, table: Assignment | None = None) -> Course:
    """Return the settings in the file at PATH, or the defaults if there is none.

    Its points must fit TABLE or, with none, one of this kit's games.
    """
    if path is None:
        return Course()
    # Only now, so that a starter can be made with nothing installed.
    from hogstaff.course.yaml_file import CourseFile, read_text

    file = CourseFile(path)
    if file.values.pop("format", FORMAT) != FORMAT:
        raise StaffError(f"{path} is in a later format than this hogstaff reads: upgrade hogstaff.")

    @contextmanager
    def reading(name: str, entry: str = "") -> Iterator[None]:
        try:
            yield
        except BadValue as bad:
            raise file.error(f"{name} {bad}", name, bad.key) from None
        except StaffError as error:
            raise file.error(str(error), name, entry) from None

    found: dict[str, Any] = {}
    for name, value in file.values.items():
        with reading(name):
            if name not in SETTINGS:
                raise BadValue(f"is not one of {', '.join(SETTINGS)}.{nearest(name, SETTINGS)}")
            if value != "":
                found[name] = SETTINGS[name].read(value)
    with reading("points"):
        found["points"] = _points(found.get("points", {}), table)
    if "due" in found:
        with reading("due"):
            found["due"] = in_zone(found["due"], found.get("timezone", ""))
    if "handout_notes" in found:
        with reading("handout_notes"):
            notes = path.parent / found["handout_notes"]
            if not notes.is_file():
                raise BadValue(f"names {notes}, and there is no such file. Check its name.")
            found["handout_notes"] = read_text(notes, "Markdown file")
    choice = found.get("rules", {})
    for slot, text in choice.items():
        with reading("rules", slot):
            read_rule(slot, text)
    with reading("thresholds" if "thresholds" in found else "rules"):
        found["rules"] = compile_rules(choice, found.get("thresholds"))
    return Course(**found)


def _points(points: Mapping[str, float], table: Assignment | None) -> dict[str, float]:
    """Check POINTS against the game that they fit best. Names may be typed in any case."""
    assignments = [table] if table else [load_assignment(game) for game in GAMES]
    spelt = {name.lower(): name for each in assignments for name in part_names(each)}
    named = {spelt.get(name.lower(), name): worth for name, worth in points.items()}
    if len(named) < len(points):
        raise BadValue("names one part twice. Keep one.")
    check_points(named, max(assignments, key=lambda each: len(named.keys() & part_names(each))))
    return named
