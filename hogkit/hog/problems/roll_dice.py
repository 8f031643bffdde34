"""Problem 1: rolling the dice."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from itertools import cycle, islice, product
from typing import Any

from hogkit.author import Exam, Mistake, Names, Problem, Question, Trial
from hogkit.engine.prompts import ask_int
from hogkit.engine.results import Failure
from hogkit.engine.student import Observation
from hogkit.hog.problems import typed_dice
from hogkit.hog.rules import CLASSIC, MOST_DICE, PIG_OUT
from hogkit.records import replace
from hogkit.terminal import count

# The function, its arguments, the die's outcomes, and whether the die is passed.
Case = tuple[str, tuple[int, ...], Sequence[int], bool]

EVERY_DIE = "Every die is rolled: the dice function is called exactly num_rolls times."
DEFAULT_DIE = "With no die given, the die is six_sided."


def show_roll(name: str, args: Sequence[int], outcomes: Sequence[int], given: bool) -> list[str]:
    if not given:
        call = f"hog.{name}({', '.join(map(str, [1, *args[1:]]))})"
        return ["import hog", f"{{{call} for _ in range(999)}}  # One die should give 1 to 6."]
    die = f"dice.make_test_dice({', '.join(map(str, outcomes))})"
    return ["import hog, dice", f"hog.{name}({', '.join(map(str, args))}, {die})"]


def _calls(model: Callable[[Sequence[int]], int]) -> Callable[[Case, Observation], bool]:
    return lambda case, seen: bool(seen.facts["calls"] == model(case[2]))


# Each of these explains a wrong number of rolls.
MISCOUNTS = [
    Mistake(
        "ignores-dice",
        "A fair die is rolled, in place of the one that was passed in.",
        lambda case, seen: case[3] and seen.facts["fair"] and seen.facts["calls"] < len(case[2]),
        direct=True,
    ),
    Mistake(
        "ignores-dice",
        "The die that was passed in is never rolled.",
        lambda _, seen: not (seen.facts["calls"] or seen.facts["fair"]),
    ),
    Mistake(
        "rolls-once",
        "The die is rolled only once, however many rolls are asked for.",
        _calls(lambda _: 1),
        at_return=True,
    ),
    Mistake(
        "stops-at-first-one",
        "Rolling stops at the first 1, but the remaining dice must still be rolled.",
        _calls(lambda rolled: [*rolled[:-1], 1].index(1) + 1),
        at_return=True,
    ),
    Mistake("one-roll-off", "The die is rolled once too often.", _calls(lambda r: len(r) + 1)),
    Mistake("one-roll-off", "The die is rolled once too seldom.", _calls(lambda r: len(r) - 1)),
    Mistake(
        "rolls-again",
        "Each call of the die is a new roll, and it is called more than once for each die.",
        lambda case, seen: seen.facts["calls"] >= 2 * len(case[2]),
    ),
]


def _if_it_adds_up(mistake: Mistake) -> Mistake:
    """A wrong number of rolls explains a wrong score only if that is what those rolls are worth."""

    def fits(case: Case, seen: Observation) -> bool:
        rolled = list(islice(cycle(case[2]), min(seen.facts["calls"], 2 * MOST_DICE)))
        # Where a roll may be used twice, or thrown away, the score could be any.
        unknown = not 1 < len(rolled) < 2 * len(case[2])
        return bool(mistake.fits(case, seen)) and (unknown or seen.value == CLASSIC.worth(rolled))

    return replace(mistake, fits=fits)


def _scores(model: Callable[[Sequence[int]], int]) -> Callable[[Case, Observation], bool]:
    return lambda case, seen: bool(seen.value == model(case[2]))


def _counts_only_the_last(case: Case, seen: Observation) -> bool:
    rolled = case[2]
    return bool(seen.facts["calls"] == len(rolled) and seen.value in {rolled[-1], 1} & {*rolled})


COUNTING = Trial("roll", show_roll, MISCOUNTS, shared=True)
ROLLING = Trial(
    "roll",
    show_roll,
    [
        *map(_if_it_adds_up, MISCOUNTS),
        Mistake("always-pigs-out", "The result is 1 whatever the dice show.", _scores(lambda _: 1)),
        Mistake("no-pig-out", "A 1 is added like any other outcome.", _scores(sum)),
        Mistake(
            "pig-out-scores-zero",
            "A Pig Out scores 1, not 0.",
            _scores(lambda rolled: 0 if 1 in rolled else sum(rolled)),
        ),
        Mistake(
            "last-die-only",
            "Only the last die counts: the others are rolled, but are not in the result.",
            _counts_only_the_last,
        ),
        Mistake(
            "forgets-the-one",
            "A 1 is forgotten when another die is rolled after it.",
            lambda case, seen: 1 in case[2] and (seen.value == 1) == (case[2][-1] == 1),
        ),
    ],
    shared=True,
)


def random_rolls(rng: random.Random, ones: bool) -> list[int]:
    rolled = rng.choices(range(2, 7), k=rng.randint(3, MOST_DICE))
    for _ in range(rng.randint(1, 3) if ones else 0):
        rolled[rng.randrange(len(rolled))] = 1
    return rolled


def _rolls(exam: Exam, ones: bool) -> list[Sequence[int]]:
    """Return every roll of up to three dice, and longer ones, all with a 1 or all without."""
    short = [rolled for dice in (1, 2, 3) for rolled in product(range(1, 7), repeat=dice)]
    sizes = range(4, MOST_DICE + 1)
    long = [[face] * dice for dice in sizes for face in (1, 2, 6)]
    long += [
        [3] * place + [1] + [5] * (dice - place - 1) for dice in sizes for place in range(dice)
    ]
    chosen: list[Sequence[int]] = [r for r in [*short, *long, (10, 11)] if (1 in r) == ones]
    return chosen + sorted(exam.draw(20, lambda rng: random_rolls(rng, ones)), key=len)


def _roll_dice_cases(exam: Exam, ones: bool) -> list[Case]:
    return [("roll_dice", (len(rolled),), rolled, True) for rolled in _rolls(exam, ones)]


def judge_score(exam: Exam, case: Case, seen: Observation) -> None:
    _, _, outcomes, given = case
    if not given and not seen.trouble and set(seen.facts["fair"]) != {6}:
        raise Failure("The default die was not rolled, or is not six-sided.", rule=DEFAULT_DIE)
    exam.expect(seen, exam.rules.worth(outcomes))


def judge_calls(case: Case, seen: Observation) -> None:
    seen.result()
    wanted, calls = case[1][0], seen.facts["calls"]
    if calls != wanted:
        expected, actual = (count(number, "call") + " of the die" for number in (wanted, calls))
        raise Failure(expected=expected, actual=actual, rule=EVERY_DIE)


def adds_the_dice(exam: Exam) -> None:
    """Adds up dice that show no 1."""
    cases = _roll_dice_cases(exam, ones=False)
    exam.verify(ROLLING, cases, lambda *pair: judge_score(exam, *pair), PIG_OUT)
    default: list[Case] = [("roll_dice", (2,), (5, 6), False)]
    exam.verify(ROLLING, default, lambda *pair: judge_score(exam, *pair), DEFAULT_DIE)


def pigs_out(exam: Exam) -> None:
    """Scores 1 when any die shows 1."""
    cases = _roll_dice_cases(exam, ones=True)
    exam.verify(ROLLING, cases, lambda *pair: judge_score(exam, *pair), PIG_OUT)


def rolls_every_die(exam: Exam) -> None:
    """Calls the die exactly num_rolls times."""
    for ones in (True, False):
        exam.verify(COUNTING, _roll_dice_cases(exam, ones), judge_calls, EVERY_DIE)


_DIE = ">>> dice = make_test_dice(4, 1, 6, 5)"


QUESTIONS = [
    Question(
        "A test die shows its outcomes in turn.\n>>> roll_dice(2, make_test_dice(4, 6, 1))",
        "10",
        "Two rolls show 4 and 6, and neither is a 1.",
        {"1": "Only two dice are rolled, so the 1 never comes up."},
    ),
    Question(
        f"{_DIE}\n>>> roll_dice(3, dice)",
        "1",
        PIG_OUT,
        {"11": "That is the sum, but one die shows 1.", "0": "A Pig Out still scores a little."},
    ),
    Question(
        f"{_DIE}\n>>> score = roll_dice(3, dice)\n>>> dice()",
        "5",
        "All three dice are rolled, even after the 1, so the fourth outcome is next.",
        {"6": "Rolling doesn't stop at the 1.", "4": "The die carries on where it left off."},
    ),
]


def _prompt(names: Names) -> Any:
    return names["roll_dice"](ask_int("Number of dice", 1, MOST_DICE), typed_dice())


PROBLEM = Problem(
    1,
    "roll_dice(num_rolls, dice=six_sided)",
    [(0.75, adds_the_dice), (0.75, pigs_out), (0.5, rolls_every_die)],
    questions=QUESTIONS,
    prompt=_prompt,
)
