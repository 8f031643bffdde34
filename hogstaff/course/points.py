"""Whether a course's own points make sense for a game."""

from __future__ import annotations

from collections.abc import Mapping

from hogkit.grading.assignment import ORAL_PART, STYLE_PARTS, Assignment
from hogstaff.course.values import BadValue, nearest


def part_names(assignment: Assignment) -> list[str]:
    return [*(problem.name for problem in assignment.problems), *STYLE_PARTS, ORAL_PART]


def check_points(points: Mapping[str, float], usual: Assignment) -> None:
    """Raise BadValue unless the assignment USUAL can be marked with POINTS."""
    game, known = usual.game.capitalize(), part_names(usual)
    for name in points:
        if name not in known:
            choices = f"Choose from {', '.join(known)}.{nearest(name, known)}"
            raise BadValue(f"names {name}, which is no part of {game}. {choices}", name)
    if points.keys() >= set(STYLE_PARTS):
        raise BadValue("names both composition and style, which are one part. Keep one.", "style")
    if points.get(ORAL_PART) and not usual.project.oral_points:
        raise BadValue(f"gives points to orals, and {game} has none. Remove that line.", ORAL_PART)
    marked = usual.for_course(usual.rules, points).marked
    if not marked:
        raise BadValue("leaves no problem to mark. Give at least one some points.")
    for problem in marked:
        for needed in (name for name in problem.calls if points.get(name) == 0):
            raise BadValue(
                f"makes {needed} optional, but {problem.name} can't be written without it. "
                f"Give {needed} some points, or give {problem.name} 0 too.",
                needed,
            )
