"""Problem 1: two fair dice."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Sequence
from typing import Any

from hogkit.author import Exam, Problem, Question, add_context, is_number, mismatch
from hogkit.engine.outline import called_name
from hogkit.engine.results import Failure
from hogkit.pig import rules

TWO_DICE = "rollDice returns a tuple of two fair, independent dice, each from 1 to 6."

ROLLS_TESTED = 7200
# Chi-squared over 36 cells. Fair dice exceed this less than once in a billion seeds.
MOST_UNEVEN = 115


def _rolls(exam: Exam, number: int) -> list[tuple[int, int]]:
    """Return NUMBER results of rollDice, once each is known to be two dice."""
    [seen] = exam.observe("sweep", [("rollDice", [()] * number, {})])
    rolls, place = seen.swept(), 0
    try:
        for roll in rolls:
            _judge_roll(exam, roll)
            place += 1
        seen.result()
    except Failure as failure:
        [once] = [seen] if seen.trouble else exam.observe("call", [("rollDice", ())])
        if _are_pairs_of(rolls, range(8)) and not seen.trouble:
            _name_the_range(exam, failure.because("die-out-of-range", ""), rolls)
        failure.at(place).seen = seen
        lines = ["import pig", "[pig.rollDice() for _ in range(20)]"]
        raise add_context(failure, once, lines, TWO_DICE) from None
    return [(int(first), int(second)) for first, second in rolls]


def _name_the_range(exam: Exam, failure: Failure, rolls: Sequence[Any]) -> Failure:
    """Name the call whose numbers are not 1 to 6, and are just those that one of the dice shows."""
    shown = [{roll[die] for roll in rolls} for die in (0, 1)]
    outline = exam.student.outline
    used = outline.reach(["rollDice"])
    parts = [part for part in outline.parts if part.name in used]
    for call in (call for part in parts for call in part.all(ast.Call)):
        name = called_name(call)
        ends: list[Any] = [getattr(each, "value", None) for each in call.args]
        if (
            name in ("randint", "randrange", "range")
            and 0 < len(ends) < 3
            and {*map(type, ends)} == {int}
        ):
            faces = range([0, *ends][-2], ends[-1] + (name == "randint"))
            if faces != rules.FACES and len(faces) < 10 and set(faces) in shown:
                failure.line = call.lineno
                failure.cause = (
                    f"`{ast.unparse(call)}`, on line {call.lineno}, gives {faces[0]} to "
                    f"{faces[-1]}."
                )
                break
    return failure


def _are_pairs_of(rolls: Sequence[Any], faces: range) -> bool:
    return all(
        isinstance(roll, (tuple, list)) and len(roll) == 2 and all(die in faces for die in roll)
        for roll in rolls
    )


def _judge_roll(exam: Exam, roll: Any) -> None:
    is_pair = isinstance(roll, (tuple, list)) and len(roll) == 2 and all(map(is_number, roll))
    if is_pair and tuple(roll) in rules.ROLLS:
        exam.accepts(roll, tuple(map(int, roll)))  # For its notes on lists and floats.
        return
    failure = mismatch(roll, (3, 5))
    failure.expected = "two numbers from 1 to 6, such as (3, 5)"
    raise failure


def gives_two_dice(exam: Exam) -> None:
    """Returns a tuple of two dice."""
    _rolls(exam, 300)


def _unevenness(pairs: Sequence[tuple[int, int]]) -> float:
    counts, even = Counter(pairs), len(pairs) / 36
    return sum((counts[roll] - even) ** 2 / even for roll in rules.ROLLS)


def is_fair(exam: Exam) -> None:
    """Rolls fair and independent dice."""
    rolls = _rolls(exam, ROLLS_TESTED)
    tally = "Counter(pig.rollDice() for _ in range(3600))"
    failure = Failure(lines=["import pig; from collections import Counter", tally], rule=TWO_DICE)
    [failure.seen] = exam.observe("call", [("rollDice", ())])  # Any one roll shows how it is made.
    faces = [{roll[die] for roll in rolls} for die in (0, 1)]
    if len(set(rolls)) == 1:
        failure.what = f"Every roll was {rolls[0]}."
        raise failure.because(
            "same-roll",
            "The dice are rolled only once, or the seed is reset, or nothing random is used.",
        )
    if missing := set(rules.FACES) - (faces[0] & faces[1]):
        die = "the first die" if missing - faces[0] else "the second die"
        lacking = ", ".join(map(str, sorted(missing - faces[0] or missing)))
        failure.what = f"In {len(rolls)} rolls, {die} never showed {lacking}."
        raise (
            _name_the_range(exam, failure.because("missing-face", ""), rolls)
            if missing <= {1, 6}
            else failure
        )
    if all(first == second for first, second in rolls):
        failure.what = f"All {len(rolls)} rolls were doubles."
        raise failure.because("one-die-twice", "One die is rolled, and then used twice.")
    if _unevenness(rolls) > MOST_UNEVEN:
        counts = Counter(rolls)
        worst = max(rules.ROLLS, key=lambda roll: abs(counts[roll] - len(rolls) / 36))
        failure.what = f"In {len(rolls)} rolls, {worst} came up far too often or too seldom."
        failure.expected, failure.actual = (
            f"about {len(rolls) // 36} times",
            f"{counts[worst]} times",
        )
        raise failure
    for earlier, later in ((0, 0), (1, 1), (1, 0), (0, 1)):
        pairs = [(a[earlier], b[later]) for a, b in zip(rolls[::2], rolls[1::2])]
        if _unevenness(pairs) > MOST_UNEVEN:
            failure.what = "Each roll can be foretold, in part, from the one before it."
            raise failure


QUESTIONS = [
    Question(">>> len(rollDice())", "2", "One roll is a tuple of two dice."),
    Question(
        "How many different tuples can rollDice return?",
        "36",
        "Each die has 6 faces, and neither depends on the other.",
        {"21": "(2, 5) and (5, 2) are different tuples.", "11": "That is the number of sums."},
    ),
]

PROBLEM = Problem(1, "rollDice()", [(2, gives_two_dice), (2, is_fair)], questions=QUESTIONS)
