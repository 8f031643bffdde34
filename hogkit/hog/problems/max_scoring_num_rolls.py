"""Problem 6: finding the best number of dice."""

from __future__ import annotations

import random
import re
from collections.abc import Callable, Sequence
from typing import Any

from hogkit.author import Exam, Mistake, Names, Problem, Question, Trial, is_number, mismatch
from hogkit.engine.prompts import ask_choice
from hogkit.engine.results import Failure
from hogkit.engine.student import Observation
from hogkit.hog.problems import ask_test_dice
from hogkit.worker import limits

# A die's outcomes, if one is given; the scores that stand in for roll_dice's, if any.
Choosing = tuple[Sequence[int], Sequence[float]]
BEST = "The result is the number of dice, 1 to 10, with the highest mean score."
LINES = "For 1 to 10 dice, a line is printed like: 3 dice scores 9.0 on average"
_LINE = (
    r"(?i)(?<![\d.])(\d{1,2})(?:\.0)?\s*(?:dice|die)\s*scores?\s*:?\s*"
    r"(-?\d{1,30}(?:\.(\d{1,30}))?)\s*(?:points?\s*)?on\s*average"
)


def _show_choosing(outcomes: Sequence[int], scores: Sequence[float]) -> list[str]:
    die = f"dice.make_test_dice({', '.join(map(str, outcomes))})" if outcomes else ""
    stand_in = [f"scores = {list(scores)}", "hog.roll_dice = lambda n, dice=None: scores[n - 1]"]
    return ["import hog, dice", *(stand_in if scores else []), f"hog.max_scoring_num_rolls({die})"]


def _true_means(case: Choosing) -> list[float]:
    outcomes, scores = case
    if scores:
        return list(scores)
    if len(outcomes) == 1:
        return [1 if outcomes[0] == 1 else outcomes[0] * dice for dice in range(1, 11)]
    return [3.5] + [1] * 9  # A die that alternates 1 and 6.


def _random_scores(rng: random.Random) -> Choosing:
    return (3,), [eighths / 8 for eighths in rng.sample(range(8, 120), 10)]


def _choosing_cases(exam: Exam) -> list[Choosing]:
    cases: list[Choosing] = [((3,), ()), ((1, 6), ()), ((1,), ())]
    for best in range(1, 11):  # A single peak at each number of dice, high and then low.
        cases.append(((3,), [30 - abs(best - dice) for dice in range(1, 11)]))
        cases.append(((3,), [1.5 if dice == best else 1.25 for dice in range(1, 11)]))
    cases += [((3,), [4, 6, 5, 9, 2, 9, 8, 3, 7, 1]), ((), [3, 5, 7, 9, 8, 7, 6, 5, 4, 3])]
    return cases + exam.draw(4, _random_scores)


def _applies(case: Choosing, seen: Observation) -> bool:
    """Whether the case says anything: stand-in scores don't, to code that rolls its own dice."""
    seen.result()
    if case[1] and seen.facts["rolled"] and not case[0] and seen.facts["other_dice"]:
        raise Failure("With no die given, a die other than six_sided was rolled.")
    return bool(seen.facts["rolled"] or not case[1])


def _of_fixed_scores(failure: Failure, case: Choosing) -> Failure:
    if case[1]:
        scores = ", ".join(map(str, case[1]))
        failure.what = (
            f"Here the grader has roll_dice give fixed scores for 1 to 10 dice: {scores}."
        )
    return failure


def _returns(model: Callable[[list[float]], float]) -> Callable[[Choosing, Observation], bool]:
    return lambda case, seen: seen.value == model(_true_means(case))


IGNORES_DICE = Mistake(
    "ignores-dice",
    "The die that was passed in is not passed on, so another is rolled in its place. Its means "
    "are rough here, as the grader takes only a few samples.",
    lambda case, seen: seen.facts["other_dice"],
    direct=True,
)


def _against_index(means: list[float]) -> int:
    best = 0
    for dice, mean in enumerate(means, 1):
        best = dice if mean > best else best
    return best


def _last_rise(means: list[float]) -> int:
    return max(n for n, (before, mean) in enumerate(zip([0, *means], means), 1) if mean > before)


CHOOSING = Trial(
    "best_dice",
    _show_choosing,
    [
        IGNORES_DICE,
        Mistake("returns-the-mean", "The best mean is returned, not its dice.", _returns(max)),
        Mistake(
            "always-the-last",
            "The result is always the last number tried, or the next, whatever the means are.",
            lambda case, seen: seen.value in (10, 11),
        ),
        Mistake(
            "mean-against-dice",
            "A mean is compared with a number of dice, not with the best mean so far.",
            _returns(_against_index),
        ),
        Mistake(
            "mean-against-previous",
            "Each mean is compared with the one before it, not with the best so far.",
            _returns(_last_rise),
        ),
        Mistake(
            "index-for-dice",
            "The result is one too small, as a position in a list would be.",
            _returns(lambda means: means.index(max(means))),
        ),
        Mistake(
            "stops-at-nine",
            "The result is the best of 1 to 9 dice: look at where the loop stops.",
            _returns(lambda means: means.index(max(means[:-1])) + 1),
        ),
    ],
    shared=True,
)


def returns_the_best(exam: Exam) -> None:
    """Returns the number of dice with the best mean."""
    rolled = False

    def judge(case: Choosing, seen: Observation) -> None:
        nonlocal rolled
        if _applies(case, seen):
            rolled = rolled or seen.facts["rolled"]
            means = _true_means(case)
            best = [dice for dice, mean in enumerate(means, 1) if mean == max(means)]
            due = next((dice for dice in best if dice == seen.value), best[0])
            if not exam.accepts(seen.value, due):
                raise _of_fixed_scores(mismatch(seen.value, due, seen.printed), case).at(due)

    def judge_roughly(case: Choosing, seen: Observation) -> None:
        if not is_number(seen.result()) or not 4 <= seen.value <= 7:
            raise mismatch(seen.value, 6)

    exam.verify(CHOOSING, _choosing_cases(exam), judge, BEST)
    if not rolled:
        # Only a real die reaches this code. With one 1 in eleven, 5 and 6 dice are nearly level.
        rough = Trial("best_dice", _show_choosing)
        exam.verify(rough, [((6,) * 10 + (1,), ())], judge_roughly, BEST)


def _printed_means(printed: str) -> dict[int, list[tuple[float, float]]]:
    """By number of dice: each mean printed, and how far rounding could have moved it."""
    found: dict[int, list[tuple[float, float]]] = {}
    for dice, mean, decimals in re.findall(_LINE, printed):
        found.setdefault(int(dice), []).append((float(mean), 0.5 / 10 ** len(decimals) + 1e-9))
    return found


def _prints_running_best(case: Choosing, seen: Observation) -> bool:
    means, found = _true_means(case), _printed_means(seen.printed)
    return means.index(max(means)) + 1 in found and all(
        abs(mean - max(means[:dice], default=0)) <= slack
        for dice, lines in found.items()
        for mean, slack in lines
    )


PRINTING = Trial(
    "best_dice",
    _show_choosing,
    [
        IGNORES_DICE,
        Mistake("prints-nothing", "Nothing is printed.", lambda _, seen: not seen.printed.strip()),
        Mistake(
            "other-wording",
            "Nothing that is printed is worded as in the docstring.",
            lambda _, seen: not _printed_means(seen.printed),
        ),
        Mistake(
            "prints-running-best",
            "Only a mean that is the best so far is ever printed, not each number of dice's own.",
            _prints_running_best,
        ),
    ],
    shared=True,
)


def prints_each_mean(exam: Exam) -> None:
    """Prints the mean for each number of dice."""

    def judge(case: Choosing, seen: Observation) -> None:
        found = _printed_means(seen.printed)
        for dice, mean in enumerate(_true_means(case) if _applies(case, seen) else (), 1):
            # An odd number of samples moves the mean of an alternating die a little.
            leeway = 0.5 if dice == 1 and len(case[0]) == 2 else 0
            lines = found.get(dice, [])
            if not any(abs(theirs - mean) <= max(slack, leeway) for theirs, slack in lines):
                line = f"{dice} dice scores {{}} on average"
                actual = line.format(lines[0][0]) if lines else "no such line"
                failure = Failure(expected=line.format(float(mean)), actual=actual)
                raise _of_fixed_scores(failure, case).at(dice)

    exam.verify(PRINTING, _choosing_cases(exam), judge, LINES)


QUESTIONS = [
    Question(
        "What does this return?\n>>> max_scoring_num_rolls(make_test_dice(3))",
        "10",
        "This die never shows 1, so more dice are always better.",
        {"30": "That is the best mean, but the result is a number of dice."},
    ),
    Question(
        "What does this return?\n>>> max_scoring_num_rolls(make_test_dice(1, 6))",
        "1",
        "One die averages 3.5, and any more always include a 1.",
    ),
]


def _prompt(names: Names) -> Any:
    kind = ask_choice("Die", ["six_sided", "four_sided", "test"])
    return names["max_scoring_num_rolls"](ask_test_dice() if kind == "test" else names[kind])


PROBLEM = Problem(
    6,
    "max_scoring_num_rolls(dice=six_sided)",
    [(1, returns_the_best), (1, prints_each_mean)],
    builds_on=[1, 2, 5],
    calls=["make_averaged", "roll_dice"],
    limit=limits.SLOW,
    questions=QUESTIONS,
    prompt=_prompt,
)
