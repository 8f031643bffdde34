"""Known mistakes in problems 7 and 8. Most are answer keys that a wrong strategy follows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import product, starmap, zip_longest
from typing import Any

from hogkit.grading.exam import Exam
from hogkit.grading.explain import Mistake
from hogkit.hog.answer_key import (
    HARMFUL,
    HELPFUL,
    MARGIN,
    USUAL,
    AnswerKey,
    bacon_key,
    only,
    swap_key,
)
from hogkit.hog.rules import CLASSIC, GOAL, Position, Rules, every_position

_LAST_ROW = [(GOAL - 1, other) for other in range(1, GOAL)]


class StudentStrategy:
    """The strategy under test. KEY has its right answers."""

    def __init__(self, exam: Exam, make_key: Callable[[Rules], AnswerKey]) -> None:
        self.exam = exam
        self.rules: Rules = exam.rules
        self.make_key = make_key
        self.key = make_key(self.rules)

    def ask(self, positions: Sequence[Position], key: AnswerKey) -> list[Any]:
        """Return its answers under KEY's constants, as far as it gets."""
        [seen] = self.exam.observe("sweep", [(self.exam.problem.name, positions, key.constants)])
        return seen.swept()

    def survey(self) -> Iterator[tuple[Position, Any]]:
        """Yield its answer wherever both players have scored. Where it gives none, that is None."""
        yield from zip_longest(_both_have_scored(), self.ask(_both_have_scored(), self.key))


def _following(name: str, cause: str, *keys: AnswerKey) -> Iterator[Mistake]:
    """Yield the mistake of choosing as each of KEYS does."""
    return (
        Mistake(name, cause, lambda at, choice, key=key: choice == key.choice(at)) for key in keys
    )


@cache
def _both_have_scored() -> list[Position]:
    """A wrong test is often kept away from a score of 0, or fails there."""
    return list(filter(all, every_position()))


def classic_rules(strategy: StudentStrategy) -> Iterator[Mistake]:
    """Each rule may be classic alone, as when our own take_turn stands in for theirs."""
    for slot in ("swap", "bacon") if strategy.key.swaps else ("bacon",):
        for diagnosis, cause, rules in strategy.rules.near_misses(slot):
            if diagnosis == "classic-rules":
                yield from _following(diagnosis, cause, *_classic_keys(strategy, rules))


def _classic_keys(strategy: StudentStrategy, rules: Rules) -> list[AnswerKey]:
    right, theirs = strategy.key, strategy.make_key(rules)
    bacons = (right.bacon, CLASSIC.free_bacon.table)
    swaps = (theirs.swaps, strategy.make_key(CLASSIC).swaps)
    keys = [replace(right, bacon=theirs.bacon), *starmap(AnswerKey, product(bacons, swaps))]
    if bacon_key(CLASSIC).at(_LAST_ROW) != AnswerKey(right.bacon, margin=MARGIN + 1).at(_LAST_ROW):
        return keys
    # One point less of Free Bacon looks like > for >=, until the margin is no whole number.
    answers = strategy.ask(_LAST_ROW, replace(right, margin=MARGIN - 3.5))
    return [key for key in keys if replace(key, margin=MARGIN - 3.5).at(_LAST_ROW) == answers]


def in_the_margin(strategy: StudentStrategy) -> Iterator[Mistake]:
    key, plain = strategy.key, bacon_key(strategy.rules)
    yield from _following(
        "margin-off-by-one",
        "Free Bacon of exactly BACON_MARGIN is turned down: look at the comparison, and at "
        "whether the points come out 1 too few.",
        replace(key, margin=MARGIN + 1),
    )
    yield from _following(
        "never-takes-bacon",
        "Free Bacon is never taken for its points, however many they are.",
        replace(key, margin=GOAL),
    )
    yield Mistake(
        "bacon-from-own-score",
        "Free Bacon comes from the mover's own score, as if the two scores had changed places.",
        lambda at, choice: None if at in key.swaps else choice == plain.choice(at[::-1]),
    )
    yield Mistake(
        "returns-a-strategy",
        "The result is a whole strategy, but a number of dice is needed.",
        lambda _, choice: repr(choice) == "<function strategy>",
        direct=True,
    )


def ignores_swaps(strategy: StudentStrategy, way: int, name: str, cause: str) -> Iterator[Mistake]:
    swaps, plain = strategy.key.swaps, bacon_key(strategy.rules)
    yield Mistake(
        name, cause, lambda at, choice: choice == plain.choice(at) if swaps.get(at) == way else None
    )


def needless_special_case(strategy: StudentStrategy) -> Iterator[Mistake]:
    def fits(position: Position, choice: Any) -> bool:
        calls = [(score, position[1]) for score in range(GOAL)]
        answers = strategy.ask(calls, strategy.key)
        is_steady = answers == strategy.ask(calls, strategy.key)
        return is_steady and answers.count(strategy.key.choice(position)) > GOAL / 2

    cause = "The choice changes with the mover's own score, which this rule never mentions."
    yield Mistake("needless-special-case", cause, fits, direct=True)


def in_free_bacon(strategy: StudentStrategy) -> Iterator[Mistake]:
    for diagnosis, cause, rules in strategy.rules.near_misses("bacon"):
        if diagnosis != "classic-rules":
            # The wrong points may be used only in looking for a swap.
            key, cause = strategy.make_key(rules), f"Free Bacon is worked out wrongly here. {cause}"
            yield from _following(diagnosis, cause, key, replace(key, bacon=strategy.key.bacon))


def swaps_too_early(strategy: StudentStrategy, diagnosis: str) -> Iterator[Mistake]:
    cause = "The scores are compared as they are now, not as they would be after Free Bacon."
    yield from _following(diagnosis, cause, *_early_keys(strategy.rules))


@cache
def _early_keys(rules: Rules) -> list[AnswerKey]:
    now = replace(rules, free_bacon=replace(rules.free_bacon, table=(0,) * GOAL)).bacon_swaps
    # At 0 against 0 a test may hold either way round.
    return [replace(swap_key(rules), swaps={**now, (0, 0): way}) for way in (HELPFUL, HARMFUL)]


def in_the_swap_test(strategy: StudentStrategy) -> Iterator[Mistake]:
    yield from swaps_too_early(strategy, "swap-before-bacon")
    for diagnosis, cause, wrong in strategy.rules.near_misses("swap"):
        yield from _following(diagnosis, cause, *_swap_keys(strategy.rules, wrong))


@cache
def _swap_keys(rules: Rules, mistaken: Rules) -> list[AnswerKey]:
    """The wrong test may be the one for helpful swaps, the one for harmful swaps, or both."""
    right, wrong = rules.bacon_swaps, mistaken.bacon_swaps
    halves = [{**only(wrong, way), **only(right, -way)} for way in (HELPFUL, HARMFUL)]
    return [replace(swap_key(rules), swaps=swaps) for swaps in (wrong, *halves)]


def in_whom_a_swap_helps(strategy: StudentStrategy) -> Iterator[Mistake]:
    key, holds = strategy.key, strategy.rules.swine_swap.holds
    yield from _following(
        "swaps-mixed-up",
        "Helpful and harmful swaps are mixed up: a swap helps whoever has less before it.",
        replace(key, swaps={position: -way for position, way in key.swaps.items()}),
    )
    level = [
        (other - points, other) for other, points in enumerate(key.bacon) if holds(other, other)
    ]
    yield from _following(
        "takes-every-swap",
        "Every swap is taken, whether it helps or harms.",
        *(replace(key, swaps=dict.fromkeys([*key.swaps, *too], HELPFUL)) for too in ([], level)),
    )


def constants_as_numbers(strategy: StudentStrategy, key: AnswerKey) -> Mistake:
    def fits(position: Position, choice: Any) -> bool:
        usual = strategy.key
        extremes = [replace(key, margin=margin) for margin in (1, GOAL) if key.margin != MARGIN]
        is_fixed = all(strategy.ask([position], each) == [choice] for each in (usual, *extremes))
        goes_by_margin = strategy.ask(_LAST_ROW, usual) == usual.at(_LAST_ROW)
        return is_fixed and goes_by_margin and usual.choice(position) != key.choice(position)

    changed = " or ".join(name for name in USUAL if key.constants[name] != USUAL[name])
    cause = (
        f"This choice stays the same when {changed} changes: the constant is not looked up for "
        "it. Its value may be written as a number, or copied when the file is loaded."
    )
    return Mistake("constants-as-numbers", cause, fits, direct=True)
