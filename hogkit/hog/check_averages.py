"""The checks for problems 5 and 6: taking means, and finding the best number of dice."""

from __future__ import annotations

import builtins
import random
import re
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from typing import Any

from hogkit.grading.exam import Exam, Trial, is_number, mismatch
from hogkit.grading.explain import Mistake
from hogkit.grading.results import Failure
from hogkit.grading.student import Observation
from hogkit.terminal import count

# A built-in's name or a die's outcomes; num_samples, if given; each call's arguments; a decoy.
Averaging = tuple[Any, tuple[int, ...], Sequence[tuple[Any, ...]], bool]
# A die's outcomes, if one is given; the scores that stand in for roll_dice's, if any.
Choosing = tuple[Sequence[int], Sequence[float]]

MEAN = "The new function calls fn(*args) exactly num_samples times, and returns the mean."
FRESH = "Each call of the new function takes its own samples; make_averaged itself takes none."
BEST = "The result is the number of dice, 1 to 10, with the highest mean score."
LINES = "For 1 to 10 dice, a line is printed like: 3 dice scores 9.0 on average"
_LINE = (
    r"(?i)(?<![\d.])(\d{1,2})(?:\.0)?\s*(?:dice|die)\s*scores?\s*:?\s*"
    r"(-?\d{1,30}(?:\.(\d{1,30}))?)\s*(?:points?\s*)?on\s*average"
)


def _show_averaging(fn: Any, samples: Any, calls: Any, decoy: bool) -> list[str]:
    plain = fn if isinstance(fn, str) else f"dice.make_test_dice({', '.join(map(str, fn))})"
    return [
        "import hog, dice",
        f"averaged = hog.make_averaged({', '.join([plain, *map(str, samples)])})",
        *(["another = hog.make_averaged(dice.make_test_dice(6), 7)"] if decoy else []),
        ", ".join(f"averaged({', '.join(map(repr, args))})" for args in calls),
    ]


def _means(case: Averaging) -> list[float]:
    fn, samples, calls, _ = case
    if isinstance(fn, str):
        return [float(getattr(builtins, fn)(*args)) for args in calls]
    rolls, number = cycle(fn), samples[0] if samples else len(fn)
    return [sum(islice(rolls, number)) / number for _ in calls]


def _first_mean(case: Averaging, seen: Observation) -> tuple[Any, float]:
    return seen.value[0] if isinstance(seen.value, list) else None, _means(case)[0]


def _is_rounded(case: Averaging, seen: Observation) -> bool:
    theirs, mean = _first_mean(case, seen)
    return theirs in [mean // 1, *(round(mean, places) for places in range(9))]


def _samples(model: Callable[[int], int]) -> Callable[[Averaging, Observation], object]:
    """With the default number of samples, which may be any, a case says nothing."""
    return lambda case, seen: seen.facts["counts"][-1] == model(case[1][0]) if case[1] else None


def _carries_over(case: Averaging, seen: Observation) -> bool:
    means = _means(case)
    counted = seen.facts["counts"] == [0, *case[1] * len(means)]
    return bool(counted and seen.value[:1] == means[:1] and seen.value != means)


MISCOUNTS = [
    Mistake(
        "samples-once",
        "fn is called only once, however many samples are asked for.",
        lambda case, seen: sum(seen.facts["counts"]) == 1,
        at_return=True,
    ),
    Mistake(
        "ignores-num-samples",
        "fn is called 1000 times, whatever num_samples is.",
        _samples(lambda _: 1000),
    ),
    Mistake("one-sample-off", "fn is called once too often.", _samples(lambda n: n + 1)),
    Mistake("one-sample-off", "fn is called once too seldom.", _samples(lambda n: n - 1)),
]
COUNTING = Trial("average", _show_averaging, MISCOUNTS)
AVERAGING = Trial(
    "average",
    _show_averaging,
    [
        Mistake("rounds-the-mean", "The mean is rounded, or its fraction is dropped.", _is_rounded),
        Mistake(
            "returns-the-total",
            "The total is returned, not the mean.",
            lambda case, seen: seen.value == [_total(case)] if case[1] else None,
        ),
        *MISCOUNTS,
    ],
)
CARRIED_OVER = Mistake(
    "keeps-old-samples",
    "The first call is right, so something from it carries over to the second.",
    _carries_over,
    direct=True,
)


def _total(case: Averaging) -> float:
    return round(_means(case)[0] * case[1][0], 6)


def _results(seen: Observation) -> list[Any]:
    """Return what each call of the new function gave, or raise a Failure if none could be made."""
    means = seen.result()
    for line, _ in seen.facts.get("not_unpacked", ()):
        what = f"Line {line} calls fn with one argument, which holds all the arguments."
        raise Failure(what, line=int(line), rule=MEAN).because(
            "args-not-unpacked", "fn(args) passes them as one tuple, and fn(*args) one by one."
        )
    for line, _ in seen.facts.get("other_arguments", ()):
        what = f"Line {line} calls fn, but not with the arguments that the new function was given."
        raise Failure(what, line=int(line), rule=MEAN).because(
            "wrong-arguments", "The new function must take *args, and pass them on: fn(*args)."
        )
    if "not_a_function" in seen.facts or not isinstance(means, list):
        cause = "make_averaged must return the new function itself, and not a result of calling it."
        if means is None:
            cause = "make_averaged itself returns nothing, but it must return the new function."
        lines = [*_show_averaging(*seen.asked[1])[:2], "print(averaged)"]
        raise Failure(lines=lines, expected="a function", actual=repr(means)).because(
            "returns-no-function", cause
        )
    return means


def _judge_means(exam: Exam, case: Averaging, seen: Observation) -> None:
    means, wanted = _results(seen), _means(case)
    if len(wanted) == 1 and not exam.accepts(means[0], wanted[0]):
        raise mismatch(means[0], wanted[0], seen.printed)
    if not exam.accepts(tuple(means), tuple(wanted)):
        raise mismatch(tuple(means), tuple(wanted))


def _random_averaging(rng: random.Random) -> Averaging:
    return rng.choices(range(1, 7), k=rng.randint(2, 5)), (rng.randint(1, 60),), [()], False


def returns_the_mean(exam: Exam) -> None:
    """Returns the exact mean, with any arguments."""
    dice: list[Any] = [((3,), 1), ((1, 2), 2), ((1, 2, 2), 3), ((1, 6), 5), ((3, 1, 5, 6), 1000)]
    cases: list[Averaging] = [(fn, (samples,), [()], False) for fn, samples in dice]
    calls: list[Any] = [("abs", -3), ("abs", 0), ("abs", -2.5), ("pow", 2, 3), ("len", (5, 5, 5))]
    calls += [("min", 4, 1, -7), ("max", 1, 2, 3, 4, 9)]
    cases += [(call[0], (4,), [call[1:]], False) for call in calls]
    cases += [((4,), (), [()], False), *exam.draw(10, _random_averaging)]
    exam.verify(AVERAGING, cases, lambda *pair: _judge_means(exam, *pair), MEAN)


def takes_every_sample(exam: Exam) -> None:
    """Calls fn exactly num_samples times."""

    def judge(case: Averaging, seen: Observation) -> None:
        _results(seen)
        counts = seen.facts["counts"]
        if sum(counts) != case[1][0]:
            expected, actual = (count(n, "call") + " of fn" for n in (case[1][0], sum(counts)))
            raise Failure(expected=expected, actual=actual)

    cases: list[Averaging] = [((3,), (n,), [()], False) for n in (1, 2, 3, 10, 1000, 1001)]
    exam.verify(COUNTING, cases + exam.draw(5, _random_averaging), judge, MEAN)


def starts_afresh(exam: Exam) -> None:
    """Takes new samples on every call."""

    def judge(case: Averaging, seen: Observation) -> None:
        _judge_means(exam, case, seen)
        if early := seen.facts["counts"][0]:
            raise Failure(f"make_averaged itself made {count(early, 'call')} of fn.")

    # Whole-number means, so that a rounding mistake costs nothing more here.
    cases: list[Averaging] = [
        ((2, 4, 6, 6), (2,), [(), ()], False),
        ("abs", (3,), [(2,), (-5,), (2,)], False),
        ((2, 4), (2,), [()], True),
    ]
    exam.verify(Trial("average", _show_averaging, [CARRIED_OVER]), cases, judge, FRESH)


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
