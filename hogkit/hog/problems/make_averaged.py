"""Problem 5: taking a mean."""

from __future__ import annotations

import builtins
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from typing import Any

from hogkit.author import Exam, Mistake, Names, Problem, Question, Trial, mismatch
from hogkit.engine.prompts import ask_int
from hogkit.engine.results import Failure
from hogkit.engine.student import Observation
from hogkit.hog.examples import ask_about, mean
from hogkit.hog.problems import ask_test_dice
from hogkit.hog.rules import Rules
from hogkit.terminal import count, say

# A built-in's name or a die's outcomes; num_samples, if given; each call's arguments; a decoy.
Averaging = tuple[Any, tuple[int, ...], Sequence[tuple[Any, ...]], bool]

MEAN = "The new function calls fn(*args) exactly num_samples times, and returns the mean."
FRESH = "Each call of the new function takes its own samples; make_averaged itself takes none."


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


def _questions(rules: Rules) -> Iterator[Question]:
    for example, sample, slips in (
        (mean(rules, (1, 2, 1, 2)), "roll", {"6": "That is their total."}),
        (mean(rules, (3, 1, 5, 6), dice=2), "turn", {"7.5": "The first two dice include a 1."}),
    ):
        why = f"Each sample is one {sample}, so this is {example.working}, not rounded."
        yield ask_about(example, slips)._replace(why=why)


def _prompt(names: Names) -> Any:
    dice = ask_test_dice()
    mean = names["make_averaged"](dice, ask_int("Number of samples", 1, 10**6))
    say("Calling the function that make_averaged returned:")
    return mean()


PROBLEM = Problem(
    5,
    "make_averaged(fn, num_samples=1000)",
    [(1, returns_the_mean), (0.5, takes_every_sample), (0.5, starts_afresh)],
    questions=_questions,
    prompt=_prompt,
)
