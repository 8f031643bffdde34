"""The checks for problems 7 to 9: the strategies."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain

from hogkit.course import reaches
from hogkit.grading.exam import Exam
from hogkit.grading.explain import Evidence, Mistake, explain
from hogkit.grading.report import show_points, show_rate
from hogkit.grading.results import Failure
from hogkit.hog import strategy_mistakes as mistakes
from hogkit.hog import winrate
from hogkit.hog.answer_key import HARMFUL, HELPFUL, MARGIN, AnswerKey, bacon_key, only, swap_key
from hogkit.hog.rules import BASELINE, GOAL, Position, Rules, every_position
from hogkit.hog.strategy_mistakes import StudentStrategy

BACON_RULE = "Roll 0 if Free Bacon gives at least BACON_MARGIN, and otherwise BASELINE_NUM_ROLLS."
HELPFUL_RULE = "Roll 0 if after Free Bacon a swap would raise our score."
HARMFUL_RULE = "Roll BASELINE_NUM_ROLLS if after Free Bacon a swap would lower our score."
NO_SWAP_RULE = (
    "When Free Bacon would swap nothing, as at level scores, choose as bacon_strategy does."
)
CONSTANTS_RULE = "The strategy follows BACON_MARGIN and BASELINE_NUM_ROLLS when they change."


def _check(
    strategy: StudentStrategy,
    key: AnswerKey,
    positions: Sequence[Position],
    rule: str,
    *likely: Iterable[Mistake],
) -> None:
    def describe(failure: Failure, position: Position, choice: object) -> None:
        _show_sum(strategy.rules, key, failure, *position)
        if not failure.diagnosis and not failure.traceback:
            explain(failure, (position, choice), chain(*likely), Evidence(strategy.survey()))

    strategy.exam.sweep(positions, key.at(positions), rule, (), key.constants, describe)


def _show_sum(rules: Rules, key: AnswerKey, failure: Failure, score: int, other: int) -> None:
    """Work the failing case out, unless there is an error to tell of."""
    points, way = rules.bacon(other), key.swaps.get((score, other))
    total = score + points
    sum_shown = f"would make our score {score} + {points} = {total}, against their {other}"
    worth = f"{points} is {rules.free_bacon.explain(other)}"
    steps = [f"Free Bacon {sum_shown if key.swaps else f'would give {points}'} ({worth})."]
    if key.swaps:
        effect = {HELPFUL: "a swap would help", HARMFUL: "a swap would harm"}.get(way or 0)
        reason = f"As {rules.swine_swap.explain(total, other)}, {effect or 'there is no swap'}."
        steps.append("As they are level, no swap can help or harm." if total == other else reason)
    if not way:
        enough = "at least" if points >= key.margin else "less than"
        steps.append(f"{points} is {enough} BACON_MARGIN, which is {key.margin}.")
    if key.baseline != BASELINE:
        steps.append(f"Here BASELINE_NUM_ROLLS is {key.baseline}.")
    failure.what = failure.what or " ".join(steps)


def _follows_constants(exam: Exam, make_key: Callable[[Rules], AnswerKey]) -> None:
    """Try other constants, against every opponent's score and wherever there is a swap."""
    strategy = StudentStrategy(exam, make_key)
    usual, most = strategy.key, max(strategy.key.bacon)
    positions = sorted({(0, other) for other in range(GOAL)} | {(50, 79), *usual.swaps}, key=sum)
    pairs = [(5, BASELINE), (MARGIN, 3), (1, 4), (most, 10), (most + 1, 1)]
    pairs += exam.draw(2, lambda rng: (rng.randint(2, most), rng.randint(1, 10)))
    try:
        for margin, baseline in pairs:
            key = replace(usual, margin=margin, baseline=baseline)
            fixed = mistakes.constants_as_numbers(strategy, key)
            _check(strategy, key, positions, CONSTANTS_RULE, [fixed])
    except Failure:
        # Wrong choices under the usual constants have cost another check already.
        positions = every_position()
        if strategy.ask(positions, usual) == usual.at(positions) or not _heeds_constants(strategy):
            raise


def _heeds_constants(strategy: StudentStrategy) -> bool:
    """Whether a strategy's choices, right or wrong, change with each of the constants."""
    usual = strategy.key
    positions = [*((GOAL - other, other) for other in range(1, GOAL)), *filter(all, usual.swaps)]
    before = strategy.ask(positions, usual)
    fewer = strategy.ask(positions, replace(usual, baseline=3))
    margins = (strategy.ask(positions, replace(usual, margin=margin)) for margin in (1, GOAL))
    follows_baseline = before != fewer == [3 if was == BASELINE else was for was in before]
    return len(before) == len(positions) and follows_baseline and before not in margins


def takes_bacon(exam: Exam) -> None:
    """Takes Free Bacon when it is worth the margin."""
    strategy = StudentStrategy(exam, bacon_key)
    likely = [
        mistakes.classic_rules(strategy),
        mistakes.in_the_margin(strategy),
        mistakes.needless_special_case(strategy),
    ]
    _check(strategy, strategy.key, every_position(), BACON_RULE, *likely)


def bacon_follows_constants(exam: Exam) -> None:
    """Follows the two constants when they change."""
    _follows_constants(exam, bacon_key)


def _check_swaps(exam: Exam, way: int, rule: str, diagnosis: str, cause: str) -> None:
    strategy = StudentStrategy(exam, swap_key)
    rules = strategy.rules
    likely = [
        mistakes.classic_rules(strategy),
        mistakes.in_free_bacon(strategy),
        mistakes.swaps_too_early(strategy, diagnosis),
        mistakes.in_whom_a_swap_helps(strategy),
        mistakes.ignores_swaps(strategy, way, diagnosis, cause),
        mistakes.in_the_swap_test(strategy),
    ]
    rule = f"{rule} There is a swap if {rules.swine_swap.clause}."
    _check(strategy, strategy.key, list(only(rules.bacon_swaps, way)), rule, *likely)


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
    positions = [position for position in every_position() if position not in strategy.key.swaps]
    likely = [
        mistakes.classic_rules(strategy),
        mistakes.in_the_margin(strategy),
        mistakes.in_the_swap_test(strategy),
        mistakes.in_free_bacon(strategy),
    ]
    _check(strategy, strategy.key, positions, NO_SWAP_RULE, *likely)


def swap_follows_constants(exam: Exam) -> None:
    """Follows the two constants when they change."""
    _follows_constants(exam, swap_key)


def beats_the_baseline(exam: Exam) -> None:
    """Wins often enough against always_roll(5)."""
    rules: Rules = exam.rules
    lines = sorted(rules.thresholds)
    rate = winrate.win_rate(exam.student, exam.problem.name, rules)
    shown, rival = show_rate(rate.mean, lines), f"always_roll({BASELINE})"
    exam.measures["win_rate"] = rate.mean
    if rate.error is None:
        exam.note(f"Exact win rate against {rival}: {shown}")
    else:
        exam.measures["win_rate_error"] = rate.error
        exam.note(
            f"Estimated win rate against {rival}: {shown}, with a standard error of "
            f"{rate.error:.4f}. It is a seeded estimate, as the strategy uses randomness or memory."
        )
    if reaches(rate.mean, lines[-1]):
        return
    step = exam.problem.points / len(lines)
    exam.partial_points = step * sum(reaches(rate.mean, line) for line in lines)
    earned = show_points(exam.partial_points)
    what = f"This strategy works, and earns {earned} point{'' if earned == '1' else 's'}."
    scale = ", ".join(f"{line:g} earns {show_points(n * step)}" for n, line in enumerate(lines, 1))
    if exam.problem.optional:
        what, scale = "This strategy works, and could win more.", f"aim for {lines[-1]:g}"
    raise Failure(
        what,
        expected=f"a win rate of {lines[-1]:g} or more",
        actual=shown,
        rule=f"Against {rival}, as the mean of both seats: {scale}.",
    ).because("win-rate-too-low", "It wins too seldom.")
