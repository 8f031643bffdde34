"""The checks for problems 1 to 4: the dice, two strategies and the points of a roll."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from hogkit.grading.exam import Exam, Trial, add_context, is_number, mismatch
from hogkit.grading.explain import Evidence, Mistake, explain
from hogkit.grading.outline import called_name
from hogkit.grading.results import Failure
from hogkit.grading.student import Observation
from hogkit.pig import rules
from hogkit.pig.labels import numbers_in, plain

TWO_DICE = "rollDice returns a tuple of two fair, independent dice, each from 1 to 6."
TYPING = "human returns False (hold) for the answer h, and True (roll) for anything else."
SHOWING = "Before it asks, human shows this turn's points, the player's score and the opponent's."
AHEAD = "Hold (False) only if oldScore + newScore is above opponentScore. Level is not ahead."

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
    if is_pair and tuple(roll) in rules.POINTS:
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


def _typing(model: Callable[[str], bool]) -> Callable[[Any, Observation], bool]:
    return lambda case, seen: seen.value is model(case[1])


HUMAN = Trial(
    "human",
    lambda scores, typed: [
        "import pig",
        f"pig.human{scores}  # Then {f'type {typed} and ' if typed else 'just '}press Enter.",
    ],
    [
        Mistake("answers-reversed", "True means roll again.", _typing(lambda typed: typed == "h")),
        Mistake(
            "only-r-rolls",
            "Only one particular answer rolls, but anything other than h should.",
            _typing(lambda typed: typed == "r"),
        ),
        Mistake(
            "returns-the-answer",
            "What was typed is returned, but True or False is needed.",
            lambda case, seen: seen.value == case[1],
        ),
    ],
)


def _scores(rng: Any) -> tuple[int, ...]:
    return rng.randint(5, 19), rng.randint(20, 39), rng.randint(60, 79), rng.choice((80, 100))


def obeys_the_answer(exam: Exam) -> None:
    """Holds for h, and rolls for anything else."""

    def judge(case: Any, seen: Observation) -> None:
        seen.result()
        if seen.facts["prompts"] != 1:
            asked = "asked again" if seen.facts["prompts"] else "never called input()"
            raise Failure(f"human should ask once; yours {asked}.")
        exam.expect(seen, case[1] != "h")

    # The answer counts even when the player is behind, ahead or past the goal.
    positions = [(9, 12, 30, 50), (9, 0, 0, 50), (20, 40, 10, 50), *exam.draw(2, _scores)]
    typed = ["h", "r", "", "x", "roll", "y", "n", "1", "oh"]
    exam.verify(HUMAN, [(scores, t) for scores in positions for t in typed], judge, TYPING)


def shows_the_scores(exam: Exam) -> None:
    """Shows the scores before it asks."""

    def judge(case: Any, seen: Observation) -> None:
        seen.result()
        new, old, other, _ = case[0]
        shown = set(numbers_in(plain(str(seen.facts.get("shown", "")))))
        # Any two of these give the third.
        if other not in shown or len(shown & {new, old, new + old}) < 2:
            missing = ", ".join(str(n) for n in (new, old, other) if n not in shown)
            raise Failure(f"What is shown before the question leaves out {missing}.")

    positions = [(9, 12, 30, 50), *exam.draw(3, _scores)]
    exam.verify(Trial("human", HUMAN.show), [(scores, "h") for scores in positions], judge, SHOWING)


def _rolls_when(model: Callable[[int, int, int], bool]) -> Callable[[Any, Any], bool]:
    return lambda scores, choice: choice is model(*scores[:3])


HOLDING = [
    Mistake("answers-reversed", "True means roll again.", _rolls_when(lambda n, o, p: n + o > p)),
    Mistake("level-holds", "Level is taken for ahead.", _rolls_when(lambda n, o, p: n + o < p)),
    Mistake("ignores-old-score", "oldScore is left out.", _rolls_when(lambda n, o, p: n <= p)),
    Mistake("ignores-new-score", "newScore is left out.", _rolls_when(lambda n, o, p: o <= p)),
]


def _with_leads(exam: Exam, leads: Sequence[int]) -> list[tuple[int, ...]]:
    """Return positions in which holding would leave the player each of LEADS ahead."""
    mine = [(new, old, 50) for new in (5, 6, 9, 15, 26) for old in range(50)]
    mine += exam.draw(
        40, lambda rng: (rng.randint(5, 60), rng.randint(0, 99), rng.randint(100, 200))
    )
    calls = ((new, old, new + old - lead, goal) for new, old, goal in mine for lead in leads)
    return [call for call in calls if 0 <= call[2] < call[3]]


def _sweep_leads(exam: Exam, leads: Sequence[int]) -> None:
    def describe(failure: Failure, call: Any, choice: Any) -> None:
        if failure.diagnosis or failure.traceback:
            return
        # On a narrow range of leads, one mistake can look like another.
        survey = _with_leads(exam, range(-30, 31))
        [seen] = exam.observe("sweep", [("holdIfWinning", survey, {})])
        if not seen.trouble:
            explain(failure, (call, choice), HOLDING, Evidence(zip(survey, seen.swept())))

    calls = _with_leads(exam, leads)
    exam.sweep(
        calls, [new + old <= other for new, old, other, _ in calls], AHEAD, describe=describe
    )


def holds_when_ahead(exam: Exam) -> None:
    """Holds when ahead, and rolls when behind."""
    _sweep_leads(exam, [sign * lead for lead in range(1, 76) for sign in (1, -1)])


def rolls_when_level(exam: Exam) -> None:
    """Rolls when level, but holds when one ahead."""
    _sweep_leads(exam, [0, 1])


def _scoring(model: Callable[[tuple[int, int]], int]) -> Callable[[Any, Observation], bool]:
    return lambda case, seen: bool(seen.value == model(case[1][0]))


SCORING = Trial(
    "call",
    lambda name, args: ["import pig", f"pig.{name}({args[0]})"],
    [
        Mistake("scored-as-sum", "These rolls are scored as their sum.", _scoring(sum)),
        Mistake(
            "sum-plus-15",
            "The 15 is added to the sum, not used instead.",
            _scoring(lambda r: sum(r) + 15),
        ),
        Mistake(
            "two-ones-score-zero",
            "Two 1s are treated as a single 1, but they are doubles.",
            _scoring(lambda roll: 0 if 1 in roll else 15),
        ),
        Mistake(
            "one-die-checked",
            "A 1 counts only on the first die.",
            _scoring(lambda roll: 0 if roll[0] == 1 != roll[1] else sum(roll)),
        ),
        Mistake(
            "one-die-checked",
            "A 1 counts only on the second die.",
            _scoring(lambda roll: 0 if roll[1] == 1 != roll[0] else sum(roll)),
        ),
    ],
)


def _score(exam: Exam, rolls: list[tuple[int, int]], rule: str) -> None:
    cases = [("getScore", (roll,)) for roll in rolls]
    exam.verify(
        SCORING, cases, lambda case, seen: exam.expect(seen, rules.POINTS[case[1][0]]), rule
    )


def scores_the_sum(exam: Exam) -> None:
    """Scores an ordinary roll as its sum."""
    _score(exam, rules.PLAIN, "A roll with no 1 and no doubles scores its sum.")


def scores_a_single_one(exam: Exam) -> None:
    """Scores exactly one 1 as 0."""
    _score(exam, rules.BUSTS, "Exactly one 1, on either die, scores 0.")


def scores_doubles(exam: Exam) -> None:
    """Scores doubles as 15."""
    _score(exam, rules.DOUBLES, "Doubles score a flat 15, two 1s included.")
