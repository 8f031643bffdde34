"""Problem 2: a turn, with Free Bacon."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product, zip_longest
from typing import Any

from hogkit.author import Exam, Mistake, Names, Problem, Question, Trial
from hogkit.engine.prompts import ask_int
from hogkit.engine.results import Failure
from hogkit.engine.student import Observation, Student
from hogkit.hog.examples import ask_about, no_dice, roll
from hogkit.hog.problems import ask_opponent, typed_dice
from hogkit.hog.problems.roll_dice import (
    DEFAULT_DIE,
    ROLLING,
    Case,
    judge_calls,
    judge_score,
    random_rolls,
    show_roll,
)
from hogkit.hog.rules import GOAL, MOST_DICE, PIG_OUT, Rules


def _no_dice(rules: Rules) -> Trial:
    def under(wrong: Rules) -> Callable[[Case, Observation], bool]:
        return lambda case, seen: bool(seen.value == wrong.bacon(case[1][1]))

    fraction = Mistake(
        "digit-by-slash",
        "The result has a fraction, as comes of dividing with /. Dividing with // leaves none.",
        lambda case, seen: type(seen.value) is float and seen.value % 1,
        direct=True,
    )
    misses = [Mistake(name, why, under(wrong)) for name, why, wrong in rules.near_misses("bacon")]

    def show(name: str, args: Sequence[int], *_: object) -> list[str]:
        return ["import hog", f"hog.{name}{tuple(args)}"]

    return Trial("roll", show, [*misses, fraction])


def takes_free_bacon(exam: Exam) -> None:
    """Scores Free Bacon for zero dice."""
    rules: Rules = exam.rules
    cases = [("take_turn", (0, other), (3,), True) for other in range(GOAL)]

    def judge(case: Case, seen: Observation) -> None:
        exam.expect(seen, rules.bacon(case[1][1]))
        if seen.facts["calls"]:
            raise Failure("The die was rolled, but zero dice roll nothing.", lines=show_roll(*case))

    exam.verify(_no_dice(rules), cases, judge, rules.free_bacon.sentence)


def rolls_the_dice(exam: Exam) -> None:
    """Rolls the given die for 1 to 10 dice."""

    def judge(case: Case, seen: Observation) -> None:
        judge_score(exam, case, seen)
        judge_calls(case, seen)

    def outcomes(dice: int, other: int) -> list[int]:
        faces = range(1 + other % 2, 7)  # With and without the chance of a Pig Out, in turn.
        return [faces[(other + 3 + die) % len(faces)] for die in range(dice)]

    cases: list[Case] = [
        ("take_turn", (dice, other), outcomes(dice, other), True)
        for dice in range(1, MOST_DICE + 1)
        for other in (0, 1, *range(1 + dice, GOAL, 10), 99)
    ]
    drawn = exam.draw(20, lambda rng: (random_rolls(rng, rng.random() < 0.3), rng.randrange(100)))
    cases += [("take_turn", (len(rolled), other), rolled, True) for rolled, other in drawn]
    exam.verify(ROLLING, cases, judge, PIG_OUT)
    exam.verify(ROLLING, [("take_turn", (2, 0), (5, 6), False)], judge, DEFAULT_DIE)
    if odd := _odd_turn(exam):
        exam.verify(ROLLING, [("take_turn", odd, [3] * odd[0], True)], judge, PIG_OUT)


def _odd_turn(exam: Exam) -> tuple[int, ...] | None:
    """Try every number of dice against every score, quickly. Return the first that goes wrong."""
    turns = list(product(range(1, MOST_DICE + 1), range(GOAL)))
    [seen] = exam.observe("every_turn", [(turns, 3)])
    scores = zip_longest(turns, seen.swept())
    return next((turn for turn, points in scores if points != 3 * turn[0]), None)


# A student's own Free Bacon helper is part of the first problem that uses it.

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
        if added in fixed_parts(rules) and helper_is_wrong(
            student, name, due_from_helper(rules, added)
        ):
            mended[name] = mended_helper(student, name, added)
    return mended


def fixed_parts(rules: Rules) -> range:
    """A helper gives either the points, or a part to which its caller adds a fixed number."""
    return range(min(rules.free_bacon.table) + 1)


def due_from_helper(rules: Rules, added: int) -> list[int]:
    return [points - added for points in rules.free_bacon.table]


def helpers(student: Student, used: set[str], parameters: int = 1) -> list[str]:
    """Return the first few of the USED names that are functions with so many PARAMETERS."""
    outline = student.outline
    names = sorted(used & outline.functions.keys())
    return [name for name in names if len(outline.parameters(name)) == parameters][:MOST_TRIED]


def helper_is_wrong(student: Student, name: str, due: list[int]) -> bool:
    [seen] = student.observe("sweep", [(name, [(score,) for score in range(GOAL)], {})])
    return seen.swept() != due


def mended_helper(student: Student, name: str, added: int) -> str:
    score = student.outline.parameters(name)[0].rstrip("=")
    return _MENDED.format(name=name, score=score, added=added, goal=GOAL)


def _questions(rules: Rules) -> Iterator[Question]:
    for other in (47, 0):
        slips = {str(miss.rules.bacon(other)): miss.cause for miss in rules.near_misses("bacon")}
        slips.pop(str(rules.bacon(other)), None)
        yield ask_about(no_dice(rules, other), slips)
    yield ask_about(roll(rules, (3, 5), 47))._replace(
        why="With any dice at all, the opponent's score doesn't matter: 3 and 5 are added."
    )


def _prompt(names: Names) -> Any:
    dice = ask_int("Number of dice", 0, MOST_DICE)
    return names["take_turn"](dice, ask_opponent(), typed_dice())


PROBLEM = Problem(
    2,
    "take_turn(num_rolls, opponent_score, dice=six_sided)",
    [(0.5, takes_free_bacon), (0.5, rolls_the_dice)],
    builds_on=[1],
    calls=["roll_dice"],
    faulty_helpers=faulty_in_take_turn,
    questions=_questions,
    prompt=_prompt,
)
