"""A student's own Free Bacon helper is part of the first problem that uses it."""

from __future__ import annotations

from hogkit.grading.student import Student
from hogkit.hog.answer_key import USUAL, bacon_key
from hogkit.hog.rules import GOAL, Rules

MOST_TRIED = 5
# Once a right take_turn is in place, the helper can ask it. Past the goal only the helper knows.
_MENDED = """
def {name}({score}, _theirs={name}):
    return take_turn(0, {score}) - {added} if 0 <= {score} < {goal} else _theirs({score})
"""


def faulty_in_take_turn(student: Student, rules: Rules) -> dict[str, str]:
    """Return each helper that gives take_turn the wrong Free Bacon, with code that mends it."""
    mended = {}
    for name in helpers(student, student.outline.reaches("take_turn")):
        [seen] = student.observe("added_to_helper", [(name,)])
        added = seen.value
        if added in _added(rules) and _is_wrong(student, name, _due(rules, added)):
            mended[name] = _mend(student, name, added)
    return mended


def faulty_in_bacon_strategy(student: Student, rules: Rules) -> dict[str, str]:
    """Return each helper of the strategies alone whose mending puts bacon_strategy right."""
    outline, mended = student.outline, {}
    due = bacon_key(rules).at([(0, other) for other in range(GOAL)])
    for name in helpers(student, outline.reaches("bacon_strategy") - outline.reaches("take_turn")):
        for added in _added(rules):
            results = _due(rules, added)
            [seen] = student.observe("bacon_with_helper", [(name, results, USUAL)])
            if seen.swept() == due and _is_wrong(student, name, results):
                mended[name] = _mend(student, name, added)
    return mended


def _added(rules: Rules) -> range:
    """A helper gives either the points, or a part to which its caller adds a fixed number."""
    return range(min(rules.free_bacon.table) + 1)


def _due(rules: Rules, added: int) -> list[int]:
    return [points - added for points in rules.free_bacon.table]


def helpers(student: Student, used: set[str], parameters: int = 1) -> list[str]:
    """Return the first few of the USED names that are functions with so many PARAMETERS."""
    outline = student.outline
    names = sorted(used & outline.functions.keys())
    return [name for name in names if len(outline.parameters(name)) == parameters][:MOST_TRIED]


def _is_wrong(student: Student, name: str, due: list[int]) -> bool:
    [seen] = student.observe("sweep", [(name, [(score,) for score in range(GOAL)], {})])
    return seen.swept() != due


def _mend(student: Student, name: str, added: int) -> str:
    score = student.outline.parameters(name)[0].rstrip("=")
    return _MENDED.format(name=name, score=score, added=added, goal=GOAL)
