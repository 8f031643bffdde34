"""Problem 8: seeking and avoiding swaps."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import filterfalse

from hogkit.author import Exam, Mistake, Problem, Question
from hogkit.hog.examples import (
    HARMFUL,
    HELPFUL,
    MARGIN,
    AnswerKey,
    ask_about,
    bacon_key,
    choice,
    find_position,
    only,
    swap_key,
)
from hogkit.hog.problems import strategy_prompt
from hogkit.hog.problems.bacon_strategy import (
    StudentStrategy,
    check_choices,
    classic_rules,
    following,
    follows_constants,
    in_the_margin,
)
from hogkit.hog.rules import GOAL, Rules, every_position
from hogkit.records import replace

HELPFUL_RULE = "Roll 0 if after Free Bacon a swap would raise our score."
HARMFUL_RULE = "Roll BASELINE_NUM_ROLLS if after Free Bacon a swap would lower our score."
NO_SWAP_RULE = (
    "When Free Bacon would swap nothing, as at level scores, choose as bacon_strategy does."
)


def ignores_swaps(strategy: StudentStrategy, way: int, name: str, cause: str) -> Iterator[Mistake]:
    swaps, plain = strategy.key.swaps, bacon_key(strategy.rules)
    yield Mistake(
        name, cause, lambda at, choice: choice == plain.choice(at) if swaps.get(at) == way else None
    )


def in_free_bacon(strategy: StudentStrategy) -> Iterator[Mistake]:
    for diagnosis, cause, rules in strategy.rules.near_misses("bacon"):
        if diagnosis != "classic-rules":
            # The wrong points may be used only in looking for a swap.
            key, cause = strategy.make_key(rules), f"Free Bacon is worked out wrongly here. {cause}"
            yield from following(diagnosis, cause, key, replace(key, bacon=strategy.key.bacon))


def swaps_too_early(strategy: StudentStrategy, diagnosis: str) -> Iterator[Mistake]:
    cause = "The scores are compared as they are now, not as they would be after Free Bacon."
    yield from following(diagnosis, cause, *_early_keys(strategy.rules))


def _early_keys(rules: Rules) -> list[AnswerKey]:
    now = replace(rules, free_bacon=replace(rules.free_bacon, table=(0,) * GOAL)).bacon_swaps
    # At 0 against 0 a test may hold either way round.
    return [replace(swap_key(rules), swaps={**now, (0, 0): way}) for way in (HELPFUL, HARMFUL)]


def in_the_swap_test(strategy: StudentStrategy) -> Iterator[Mistake]:
    yield from swaps_too_early(strategy, "swap-before-bacon")
    for diagnosis, cause, wrong in strategy.rules.near_misses("swap"):
        yield from following(diagnosis, cause, *_swap_keys(strategy.rules, wrong))


@cache
def _swap_keys(rules: Rules, mistaken: Rules) -> list[AnswerKey]:
    """The wrong test may be the one for helpful swaps, the one for harmful swaps, or both."""
    right, wrong = rules.bacon_swaps, mistaken.bacon_swaps
    halves = [{**only(wrong, way), **only(right, -way)} for way in (HELPFUL, HARMFUL)]
    return [replace(swap_key(rules), swaps=swaps) for swaps in (wrong, *halves)]


def in_whom_a_swap_helps(strategy: StudentStrategy) -> Iterator[Mistake]:
    key, holds = strategy.key, strategy.rules.swine_swap.holds
    yield from following(
        "swaps-mixed-up",
        "Helpful and harmful swaps are mixed up: a swap helps whoever has less before it.",
        replace(key, swaps={position: -way for position, way in key.swaps.items()}),
    )
    level = [
        (other - points, other) for other, points in enumerate(key.bacon) if holds(other, other)
    ]
    yield from following(
        "takes-every-swap",
        "Every swap is taken, whether it helps or harms.",
        *(replace(key, swaps=dict.fromkeys([*key.swaps, *too], HELPFUL)) for too in ([], level)),
    )


def _check_swaps(exam: Exam, way: int, rule: str, diagnosis: str, cause: str) -> None:
    strategy = StudentStrategy(exam, swap_key)
    rules = strategy.rules
    likely = [
        classic_rules(strategy),
        in_free_bacon(strategy),
        swaps_too_early(strategy, diagnosis),
        in_whom_a_swap_helps(strategy),
        ignores_swaps(strategy, way, diagnosis, cause),
        in_the_swap_test(strategy),
    ]
    rule = f"{rule} There is a swap if {rules.swine_swap.clause}."
    check_choices(strategy, strategy.key, list(only(rules.bacon_swaps, way)), rule, *likely)


def seeks_helpful_swaps(exam: Exam) -> None:
    """Rolls 0 for a helpful swap."""
    cause = "No helpful swap is ever taken: the choice there is always bacon_strategy's."
    _check_swaps(exam, HELPFUL, HELPFUL_RULE, "misses-helpful-swap", cause)


def avoids_harmful_swaps(exam: Exam) -> None:
    """Rolls dice to avoid a harmful swap."""
    cause = "Free Bacon is taken whenever it is large, even when it would swap the lead away."
    _check_swaps(exam, HARMFUL, HARMFUL_RULE, "misses-harmful-swap", cause)


def otherwise_takes_bacon(exam: Exam) -> None:
    """Chooses as bacon_strategy does when there is no swap."""
    strategy = StudentStrategy(exam, swap_key)
    positions = list(filterfalse(strategy.key.swaps.__contains__, every_position()))
    likely = [
        classic_rules(strategy),
        in_the_margin(strategy),
        in_the_swap_test(strategy),
        in_free_bacon(strategy),
    ]
    check_choices(strategy, strategy.key, positions, NO_SWAP_RULE, *likely)


def swap_follows_constants(exam: Exam) -> None:
    """Follows the two constants when they change."""
    follows_constants(exam, swap_key)


def _questions(rules: Rules) -> Iterator[Question]:
    kinds = {(16, 42): (HELPFUL, False), (26, 17): (HARMFUL, True), (3, 11): (None, False)}
    for first, kind in kinds.items():  # The swap, and whether Free Bacon reaches the margin.

        def wanted(a: int, b: int, kind: object = kind) -> bool:
            return kind == (rules.bacon_swaps.get((a, b)), rules.bacon(b) >= MARGIN)

        yield from (
            ask_about(choice(rules, swap_key(rules), *at)) for at in find_position(first, wanted)
        )


PROBLEM = Problem(
    8,
    "swap_strategy(score, opponent_score)",
    [
        (0.75, seeks_helpful_swaps),
        (0.5, avoids_harmful_swaps),
        (0.5, otherwise_takes_bacon),
        (0.25, swap_follows_constants),
    ],
    builds_on=[1, 2, 4, 7],
    questions=_questions,
    prompt=strategy_prompt("swap_strategy"),
)
