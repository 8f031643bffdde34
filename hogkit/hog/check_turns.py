"""The checks for problems 1 to 3: rolling, Free Bacon and choosing the die."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from itertools import product, zip_longest
from typing import Any

from hogkit.grading.exam import Exam, Mistake, Trial
from hogkit.grading.results import Failure
from hogkit.grading.student import Observation
from hogkit.grading.wire import Other
from hogkit.hog import rules
from hogkit.terminal import count

# The function, its arguments, the die's outcomes, and whether the die is passed.
Case = tuple[str, tuple[int, ...], Sequence[int], bool]

EVERY_DIE = "Every die is rolled: the dice function is called exactly num_rolls times."
DEFAULT_DIE = "With no die given, the die is six_sided."
DIE_NAMES = {4: Other("four_sided"), 6: Other("six_sided")}


def _show(name: str, args: Sequence[int], outcomes: Sequence[int], given: bool) -> list[str]:
    numbers = ", ".join(map(str, args))
    if not given:
        return ["import hog", f"hog.{name}({numbers})"]
    return [
        "import hog, dice, ucb",
        f"die = ucb.trace(dice.make_test_dice({', '.join(map(str, outcomes))}))",
        f"hog.{name}({numbers}, die)",
    ]


def _forgets_the_one(rolled: Sequence[int], score: Any) -> bool:
    return bool(score == 1 if rolled[-1] == 1 else score != 1)


def _bacon(model: Callable[[int, int], float]) -> Callable[[Case, Observation], bool]:
    return lambda case, seen: bool(seen.value == model(*divmod(case[1][1], 10)))


def _stops_at_one(case: Case, seen: Observation) -> bool:
    return bool(seen.facts["calls"] == [*case[2][:-1], 1].index(1) + 1)


ROLLING = Trial(
    "roll",
    _show,
    [
        Mistake(
            "ignores-dice",
            "The die that was passed in is never rolled: a fair die is rolled in its place.",
            lambda case, seen: case[3] and seen.facts["fair"] and not seen.facts["calls"],
            direct=True,
        ),
        Mistake(
            "rolls-once",
            "The die is rolled only once, however many rolls are asked for.",
            lambda case, seen: seen.facts["calls"] == 1,
        ),
        Mistake(
            "stops-at-first-one",
            "Rolling stops at the first 1, but the remaining dice must still be rolled.",
            lambda case, seen: 1 in case[2] and _stops_at_one(case, seen),
        ),
        Mistake(
            "one-roll-off",
            "The loop runs one time too many or too few.",
            lambda case, seen: abs(seen.facts["calls"] - len(case[2])) == 1,
        ),
        Mistake(
            "rolls-again",
            "Each call of the die is a new roll, and it is called more than once for each die.",
            lambda case, seen: seen.facts["calls"] >= 2 * len(case[2]),
            direct=True,
        ),
        Mistake(
            "no-pig-out",
            "A 1 is added like any other outcome.",
            lambda case, seen: 1 in case[2] and seen.value == sum(case[2]),
        ),
        Mistake(
            "pig-out-scores-zero",
            "A Pig Out scores 1, not 0.",
            lambda case, seen: 1 in case[2] and seen.value == 0,
        ),
        Mistake(
            "forgets-the-one",
            "A 1 is forgotten when another die is rolled after it.",
            lambda case, seen: 1 in case[2] and _forgets_the_one(case[2], seen.value),
        ),
        Mistake(
            "last-die-only",
            "Each outcome replaces the total, and is not added to it.",
            lambda case, seen: seen.value == case[2][-1],
        ),
    ],
)
NO_DICE = Trial(
    "roll",
    lambda name, args, *_: _show(name, args, (), False),
    [
        Mistake("bacon-without-one", "The extra 1 is missing.", _bacon(max)),
        Mistake(
            "digit-by-slash",
            "A digit is taken with /, which keeps the fraction.",
            lambda case, seen: type(seen.value) is float and seen.value % 1,
            direct=True,
        ),
        Mistake("bacon-adds-digits", "The digits are added.", _bacon(lambda t, u: 1 + t + u)),
        Mistake("bacon-one-digit", "Only the last digit is looked at.", _bacon(lambda t, u: 1 + u)),
        Mistake("bacon-one-digit", "Only the tens are looked at.", _bacon(lambda t, u: 1 + t)),
        Mistake(
            "bacon-smaller-digit", "The smaller digit is used.", _bacon(lambda *ds: 1 + min(ds))
        ),
    ],
)


def _random_rolls(rng: random.Random, ones: bool) -> list[int]:
    rolled = rng.choices(range(2, 7), k=rng.randint(3, rules.MOST_DICE))
    for _ in range(rng.randint(1, 3) if ones else 0):
        rolled[rng.randrange(len(rolled))] = 1
    return rolled


def _rolls(exam: Exam, ones: bool) -> list[Sequence[int]]:
    """Return every roll of up to three dice, and longer ones, all with a 1 or all without."""
    short = [rolled for dice in (1, 2, 3) for rolled in product(range(1, 7), repeat=dice)]
    sizes = range(4, rules.MOST_DICE + 1)
    long = [[face] * dice for dice in sizes for face in (1, 2, 6)]
    long += [
        [3] * place + [1] + [5] * (dice - place - 1) for dice in sizes for place in range(dice)
    ]
    chosen: list[Sequence[int]] = [r for r in [*short, *long, (10, 11)] if (1 in r) == ones]
    return chosen + sorted(exam.draw(20, lambda rng: _random_rolls(rng, ones)), key=len)


def _roll_dice_cases(exam: Exam, ones: bool) -> list[Case]:
    return [("roll_dice", (len(rolled),), rolled, True) for rolled in _rolls(exam, ones)]


def _judge_score(exam: Exam, case: Case, seen: Observation) -> None:
    _, _, outcomes, given = case
    if not given and not seen.trouble and set(seen.facts["fair"]) != {6}:
        raise Failure("The default die was not rolled, or is not six-sided.", rule=DEFAULT_DIE)
    exam.expect(seen, rules.worth(outcomes))


def _judge_calls(case: Case, seen: Observation) -> None:
    seen.result()
    wanted, calls = case[1][0], seen.facts["calls"]
    if calls != wanted:
        expected, actual = (count(number, "call") + " of the die" for number in (wanted, calls))
        raise Failure(expected=expected, actual=actual, rule=EVERY_DIE)


def adds_the_dice(exam: Exam) -> None:
    """Adds up dice that show no 1."""
    cases = _roll_dice_cases(exam, ones=False)
    exam.verify(ROLLING, cases, lambda *pair: _judge_score(exam, *pair), rules.PIG_OUT)
    default: list[Case] = [("roll_dice", (2,), (5, 6), False)]
    exam.verify(ROLLING, default, lambda *pair: _judge_score(exam, *pair), DEFAULT_DIE)


def pigs_out(exam: Exam) -> None:
    """Scores 1 when any die shows 1."""
    cases = _roll_dice_cases(exam, ones=True)
    exam.verify(ROLLING, cases, lambda *pair: _judge_score(exam, *pair), rules.PIG_OUT)


def rolls_every_die(exam: Exam) -> None:
    """Calls the die exactly num_rolls times."""
    for ones in (True, False):
        exam.verify(ROLLING, _roll_dice_cases(exam, ones), _judge_calls, EVERY_DIE)


def takes_free_bacon(exam: Exam) -> None:
    """Scores Free Bacon for zero dice."""

    def judge(case: Case, seen: Observation) -> None:
        exam.expect(seen, rules.BACON[case[1][1]])
        _judge_calls(case, seen)

    cases = [("take_turn", (0, other), (3,), True) for other in range(rules.GOAL)]
    exam.verify(NO_DICE, cases, judge, rules.FREE_BACON)


def rolls_the_dice(exam: Exam) -> None:
    """Rolls the given die for 1 to 10 dice."""

    def judge(case: Case, seen: Observation) -> None:
        _judge_score(exam, case, seen)
        _judge_calls(case, seen)

    def outcomes(dice: int, other: int) -> list[int]:
        faces = range(1 + other % 2, 7)  # With and without the chance of a Pig Out, in turn.
        return [faces[(other + 3 + die) % len(faces)] for die in range(dice)]

    cases: list[Case] = [
        ("take_turn", (dice, other), outcomes(dice, other), True)
        for dice in range(1, rules.MOST_DICE + 1)
        for other in (0, 1, *range(1 + dice, rules.GOAL, 10), 99)
    ]
    drawn = exam.draw(20, lambda rng: (_random_rolls(rng, rng.random() < 0.3), rng.randrange(100)))
    cases += [("take_turn", (len(rolled), other), rolled, True) for rolled, other in drawn]
    exam.verify(ROLLING, cases, judge, rules.PIG_OUT)
    exam.verify(ROLLING, [("take_turn", (2, 0), (5, 6), False)], judge, DEFAULT_DIE)
    if odd := _odd_turn(exam):
        exam.verify(ROLLING, [("take_turn", odd, [3] * odd[0], True)], judge, rules.PIG_OUT)


def _odd_turn(exam: Exam) -> tuple[int, ...] | None:
    """Try every number of dice against every score, quickly. Return the first that goes wrong."""
    turns = list(product(range(1, rules.MOST_DICE + 1), range(rules.GOAL)))
    [seen] = exam.observe("every_turn", [(turns, 3)])
    scores = zip_longest(turns, seen.swept())
    return next((turn for turn, points in scores if points != 3 * turn[0]), None)


def _wild_when(is_wild: Callable[[int, int], bool]) -> Callable[[Any, Any], bool]:
    return lambda scores, die: bool(die == DIE_NAMES[4 if is_wild(*scores) else 6])


def _is_wild(*scores: int) -> bool:
    return rules.SIDES[sum(scores)] == 4


CHOOSING = [
    Mistake(
        "returns-bool",
        "The result says whether Hog Wild applies, but the die itself is needed.",
        lambda _, die: type(die) is bool,
    ),
    Mistake(
        "returns-a-number",
        "The result is a number, but the die itself is needed, not rolled.",
        lambda _, die: type(die) is int,
    ),
    Mistake(
        "makes-new-dice",
        "The result is a function, but not one of the file's own two dice.",
        lambda _, die: repr(die).startswith("<function"),
    ),
    Mistake(
        "zero-not-wild",
        "0 counts as a multiple of 7.",
        _wild_when(lambda *scores: _is_wild(*scores) and any(scores)),
    ),
    Mistake("dice-reversed", "The two dice are mixed up.", _wild_when(lambda *s: not _is_wild(*s))),
    Mistake(
        "wild-without-brackets",
        "% is worked out before +, so only one score is being divided.",
        _wild_when(lambda score, other: score == 0 and _is_wild(other)),
    ),
    Mistake(
        "wild-each-score",
        "Each score is tested by itself, but the rule is about their sum.",
        _wild_when(lambda *scores: any(map(_is_wild, scores))),
    ),
]


def goes_hog_wild(exam: Exam) -> None:
    """Picks the right die for every pair of scores."""
    positions = rules.every_position()
    expected = [DIE_NAMES[rules.SIDES[score + other]] for score, other in positions]
    exam.sweep(positions, expected, rules.HOG_WILD, CHOOSING)


def uses_the_current_dice(exam: Exam) -> None:
    """Looks the dice up when it is called."""

    def show(score: int, other: int) -> list[str]:
        name = DIE_NAMES[rules.SIDES[score + other]]
        replace = f"hog.{name} = dice.make_test_dice(2)"
        return ["import hog, dice", replace, f"hog.select_dice({score}, {other}) is hog.{name}"]

    def judge(case: tuple[int, int], seen: Observation) -> None:
        exam.expect(seen, Other(f"the new {DIE_NAMES[rules.SIDES[sum(case)]]}"))

    stale = Mistake(
        "dice-fixed-early",
        "The dice were copied when the file was loaded, so replacing them has no effect.",
        lambda case, seen: seen.value == DIE_NAMES[rules.SIDES[sum(case)]],
        direct=True,
    )
    rule = "select_dice returns whatever four_sided or six_sided names at the time of the call."
    exam.verify(Trial("select_replaced", show, [stale]), [(7, 7), (4, 5)], judge, rule)
