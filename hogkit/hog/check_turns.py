"""The checks for problems 1 to 3: rolling, Free Bacon and choosing the die."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice, product, zip_longest
from typing import Any

from hogkit.grading.exam import Exam, Trial, mismatch
from hogkit.grading.explain import Evidence, Mistake, explain
from hogkit.grading.results import Failure
from hogkit.grading.student import Observation
from hogkit.grading.wire import Other
from hogkit.hog.rules import CLASSIC, GOAL, MOST_DICE, PIG_OUT, Position, Rules, every_position
from hogkit.terminal import count

# The function, its arguments, the die's outcomes, and whether the die is passed.
Case = tuple[str, tuple[int, ...], Sequence[int], bool]

EVERY_DIE = "Every die is rolled: the dice function is called exactly num_rolls times."
DEFAULT_DIE = "With no die given, the die is six_sided."
DIE_NAMES = {4: Other("four_sided"), 6: Other("six_sided")}


def _show(name: str, args: Sequence[int], outcomes: Sequence[int], given: bool) -> list[str]:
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


COUNTING = Trial("roll", _show, MISCOUNTS)
ROLLING = Trial(
    "roll",
    _show,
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
)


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


def _random_rolls(rng: random.Random, ones: bool) -> list[int]:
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
    return chosen + sorted(exam.draw(20, lambda rng: _random_rolls(rng, ones)), key=len)


def _roll_dice_cases(exam: Exam, ones: bool) -> list[Case]:
    return [("roll_dice", (len(rolled),), rolled, True) for rolled in _rolls(exam, ones)]


def _judge_score(exam: Exam, case: Case, seen: Observation) -> None:
    _, _, outcomes, given = case
    if not given and not seen.trouble and set(seen.facts["fair"]) != {6}:
        raise Failure("The default die was not rolled, or is not six-sided.", rule=DEFAULT_DIE)
    exam.expect(seen, exam.rules.worth(outcomes))


def _judge_calls(case: Case, seen: Observation) -> None:
    seen.result()
    wanted, calls = case[1][0], seen.facts["calls"]
    if calls != wanted:
        expected, actual = (count(number, "call") + " of the die" for number in (wanted, calls))
        raise Failure(expected=expected, actual=actual, rule=EVERY_DIE)


def adds_the_dice(exam: Exam) -> None:
    """Adds up dice that show no 1."""
    cases = _roll_dice_cases(exam, ones=False)
    exam.verify(ROLLING, cases, lambda *pair: _judge_score(exam, *pair), PIG_OUT)
    default: list[Case] = [("roll_dice", (2,), (5, 6), False)]
    exam.verify(ROLLING, default, lambda *pair: _judge_score(exam, *pair), DEFAULT_DIE)


def pigs_out(exam: Exam) -> None:
    """Scores 1 when any die shows 1."""
    cases = _roll_dice_cases(exam, ones=True)
    exam.verify(ROLLING, cases, lambda *pair: _judge_score(exam, *pair), PIG_OUT)


def rolls_every_die(exam: Exam) -> None:
    """Calls the die exactly num_rolls times."""
    for ones in (True, False):
        exam.verify(COUNTING, _roll_dice_cases(exam, ones), _judge_calls, EVERY_DIE)


def takes_free_bacon(exam: Exam) -> None:
    """Scores Free Bacon for zero dice."""
    rules: Rules = exam.rules
    cases = [("take_turn", (0, other), (3,), True) for other in range(GOAL)]

    def judge(case: Case, seen: Observation) -> None:
        exam.expect(seen, rules.bacon(case[1][1]))
        if seen.facts["calls"]:
            raise Failure("The die was rolled, but zero dice roll nothing.", lines=_show(*case))

    exam.verify(_no_dice(rules), cases, judge, rules.free_bacon.sentence)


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
        for dice in range(1, MOST_DICE + 1)
        for other in (0, 1, *range(1 + dice, GOAL, 10), 99)
    ]
    drawn = exam.draw(20, lambda rng: (_random_rolls(rng, rng.random() < 0.3), rng.randrange(100)))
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


def _choosing_mistakes(exam: Exam) -> Iterator[Mistake]:
    rules: Rules = exam.rules

    def is_rolled(scores: Position, die: Any) -> bool:
        [seen] = exam.observe("roll", [("select_dice", scores, (3,), False)])
        return type(die) is int and bool(seen.facts["fair"]) and seen.value == 3

    def sides(model: Callable[..., int], order: int = 1) -> Callable[[Position, Any], bool]:
        return lambda scores, die: bool(die == DIE_NAMES[model(*scores[::order])])

    for name, what, fits in (
        ("returns-bool", "The result is True or False", lambda _, die: type(die) is bool),
        ("returns-a-number", "The die is called, which rolls it", is_rolled),
        ("returns-a-number", "The result is a number", lambda _, die: type(die) is int),
    ):
        yield Mistake(name, f"{what}, but the die itself is needed.", fits, direct=True)
    yield Mistake(
        "makes-new-dice",
        "The result is a function, but not one of the file's own two dice.",
        lambda _, die: repr(die).startswith("<function"),
        direct=True,
    )
    reverse = sides(lambda *scores: 4 + 6 - rules.sides(*scores))
    yield Mistake("dice-reversed", "The two dice are mixed up.", reverse)
    for order, miss in product((1, -1), rules.near_misses("wild")):  # Either score may be first.
        yield Mistake(miss.diagnosis, miss.cause, sides(miss.rules.sides, order))
    yield from ALWAYS_THE_SAME


ALWAYS_THE_SAME = [
    Mistake(
        "always-the-same-dice",
        f"select_dice always returns the same dice, {die}, whatever the scores are.",
        lambda _, chosen, die=die: chosen == die,
    )
    for die in DIE_NAMES.values()
]


def goes_hog_wild(exam: Exam) -> None:
    """Picks the right die for every pair of scores."""
    rules: Rules = exam.rules
    positions = every_position()

    def describe(failure: Failure, scores: Position, _: object) -> None:
        reason = rules.hog_wild.explain(*scores)
        failure.what = failure.what or f"At {scores[0]} against {scores[1]}, {reason}."
        failure.lines[-1] += f" is hog.{DIE_NAMES[rules.sides(*scores)]}  # It should be True."

    expected = [DIE_NAMES[rules.sides(score, other)] for score, other in positions]
    mistakes = list(_choosing_mistakes(exam))
    exam.sweep(positions, expected, rules.hog_wild.sentence, mistakes, describe=describe)


def _every_choice(exam: Exam) -> Iterator[tuple[Position, Any]]:
    [seen] = exam.observe("sweep", [("select_dice", every_position(), {})])
    yield from zip_longest(every_position(), seen.swept())


def uses_the_current_dice(exam: Exam) -> None:
    """Returns each of the two dice, looked up when it is called."""
    # Only where the usual dice are chosen rightly, so that a wrong rule costs nothing more here.
    rules: Rules = exam.rules
    early = list(product(range(4, 20), repeat=2))
    [usual] = exam.observe("sweep", [("select_dice", early, {})])
    chosen = dict(zip(early[::-1], usual.swept()[::-1])) if not usual.trouble else {}
    names = {scores: DIE_NAMES[rules.sides(*scores)] for scores in early}
    by_die = {names[scores]: scores for scores in early[::-1]}
    by_die |= {die: scores for scores, die in chosen.items() if die == names[scores]}

    def show(score: int, other: int) -> list[str]:
        name = names[score, other]
        replace = f"hog.{name} = dice.make_test_dice(2)"
        return ["import hog, dice", replace, f"hog.select_dice({score}, {other}) is hog.{name}"]

    def judge(case: Position, seen: Observation) -> None:
        right = seen.value == Other(f"the new {names[case]}")
        if not right and chosen.get(case, names[case]) != names[case]:
            failure = mismatch(chosen[case], names[case])
            explain(failure, (case, chosen[case]), ALWAYS_THE_SAME, Evidence(_every_choice(exam)))
            failure.what = f"It never gives {names[case]} when due, for scores between 4 and 19."
            failure.lines, failure.rule = (
                exam.show_call("select_dice", case, {}),
                rules.hog_wild.sentence,
            )
            failure.lines[-1] += f" is hog.{names[case]}  # It should be True."
            [failure.seen] = exam.observe("call", [("select_dice", case)])
            raise failure
        exam.expect(seen, Other(f"the new {names[case]}"))

    stale = Mistake(
        "dice-fixed-early",
        "The dice were copied when the file was loaded, so replacing them has no effect.",
        lambda case, seen: seen.value == names[case],
        direct=True,
    )
    rule = "select_dice returns whatever four_sided or six_sided names at the time of the call."
    exam.verify(Trial("select_replaced", show, [stale]), sorted(by_die.values()), judge, rule)
