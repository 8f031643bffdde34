"""From a course file to a Course, with the line and the fix for anything that is wrong."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from hogkit.engine.assignment import Assignment, load_assignment
from hogstaff import StaffError
from hogstaff.course.problems import ProblemFile
from hogstaff.course.proving import proven_results
from hogstaff.course.rules import compile_rules, read_rule
from hogstaff.course.settings import FORMAT, GAMES, SETTINGS, Course, in_zone
from hogstaff.course.values import BadValue, check_points, nearest, part_names


def read_course(
    path: Path | None, table: Assignment | None = None, kept: Sequence[ProblemFile] = ()
) -> Course:
    """Return the settings in the file at PATH, or the defaults if there is none.

    Its points must fit TABLE or, with none, one of this kit's games. A problem's file that has
    gone may be among those that a record has KEPT.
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

    def beside(name: str, kind: str) -> str:
        if (other := path.parent / name).is_file():
            return read_text(other, kind)
        if name not in dict(kept):
            raise BadValue(f"names {other}, and there is no such file. Check its name.")
        return dict(kept)[name]

    found: dict[str, Any] = {}
    for name, value in file.values.items():
        with reading(name):
            if name not in SETTINGS:
                raise BadValue(f"is not one of {', '.join(SETTINGS)}.{nearest(name, SETTINGS)}")
            if value != "":
                found[name] = SETTINGS[name].read(value)
    points = found.pop("points", {})
    if "due" in found:
        with reading("due"):
            found["due"] = in_zone(found["due"], found.get("timezone", ""))
    if "handout_notes" in found:
        with reading("handout_notes"):
            found["handout_notes"] = beside(found["handout_notes"], "Markdown file")
    with reading("problems"):
        names = found.get("problems", ())
        found["problems"] = tuple(ProblemFile(name, beside(name, "Python file")) for name in names)
    choice = found.get("rules", {})
    for slot, text in choice.items():
        with reading("rules", slot):
            read_rule(slot, text)
    with reading("thresholds" if "thresholds" in found else "rules"):
        found["rules"] = compile_rules(choice, found.get("thresholds"))
    course = Course(**found)
    tables = [table] if table else list(map(load_assignment, GAMES))
    for usual in tables:
        for own in course.own_problems(usual.game):
            proven_results(own, course.unchecked(usual))  # So that no slip in it reaches a mark.
    with reading("points"):
        return _with_points(course, points, tables)


def _with_points(course: Course, points: Mapping[str, float], tables: list[Assignment]) -> Course:
    """Check POINTS against the game that they fit best. Names may be typed in any case."""
    own = [each.problem.name for game in GAMES for each in course.own_problems(game)]
    spelt = {name.lower(): name for name in (*own, *chain(*map(part_names, tables)))}
    named = {spelt.get(name.lower(), name): worth for name, worth in points.items()}
    if len(named) < len(points):
        raise BadValue("names one part twice. Keep one.")
    course = replace(course, points=named)
    best = max(tables, key=lambda usual: len(named.keys() & part_names(usual)))
    check_points(course.points_in(best.game), course.unchecked(best))
    return course
