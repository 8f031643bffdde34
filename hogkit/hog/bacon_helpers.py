"""A student's own Free Bacon helper is part of their problem 2, though later problems call it."""

from __future__ import annotations

from hogkit.hog.rules import BACON, GOAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hogkit.grading.student import Student

MOST_TRIED = 5
# Once a right take_turn is in place, the helper can ask it. Past the goal only the helper knows.
_MENDED = """
def {name}({score}, _theirs={name}):
    return take_turn(0, {score}) - {added} if 0 <= {score} < {goal} else _theirs({score})
"""


def faulty_helpers(student: Student) -> dict[str, str]:
    """Return each helper that gives take_turn the wrong Free Bacon, with code that mends it."""
    outline, mended = student.outline, {}
    used = sorted(outline.reaches("take_turn") & outline.functions.keys())
    for name in [name for name in used if len(outline.parameters(name)) == 1][:MOST_TRIED]:
        [seen] = student.observe("added_to_helper", [(name,)])
        # The helper gives either the points, or the digit that take_turn adds 1 to.
        if type(added := seen.value) is int and added in (0, 1) and _is_wrong(student, name, added):
            score = outline.parameters(name)[0].rstrip("=")
            mended[name] = _MENDED.format(name=name, score=score, added=added, goal=GOAL)
    return mended


def _is_wrong(student: Student, name: str, added: int) -> bool:
    [seen] = student.observe("sweep", [(name, [(score,) for score in range(GOAL)], {})])
    return seen.swept() != [points - added for points in BACON]
