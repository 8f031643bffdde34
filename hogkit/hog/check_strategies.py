"""The checks for problems 7 to 9: the strategies."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from hogkit import course
from hogkit.grading.exam import Exam, Mistake
from hogkit.grading.report import show_rate
from hogkit.grading.results import Failure
from hogkit.hog.rules import BACON, BASELINE, GOAL, SWAPS, every_position, is_nearly_double
from hogkit.terminal import count

Position = tuple[int, int]

MARGIN = 8
# A student may have tuned the constants for problem 9, so every check sets them.
USUAL = {"BACON_MARGIN": MARGIN, "BASELINE_NUM_ROLLS": BASELINE}
BACON_RULE = "Roll 0 if Free Bacon gives at least BACON_MARGIN, and otherwise BASELINE_NUM_ROLLS."
HELPFUL_RULE = "Roll 0 if after Free Bacon the opponent's score would be exactly double ours."
HARMFUL_RULE = "Roll BASELINE_NUM_ROLLS if after Free Bacon our score would be double theirs."
NO_SWAP_RULE = "When Free Bacon would cause no swap, choose as bacon_strategy does."
CONSTANTS_RULE = "The strategy follows BACON_MARGIN and BASELINE_NUM_ROLLS when they change."
HELPFUL, HARMFUL = True, False


def _swaps() -> dict[Position, bool]:
    """Return the positions from which zero dice cause a swap, and whether it is HELPFUL."""
    return {
        (total - BACON[other], other): total < other
        for total, other in SWAPS
        if other < GOAL and 0 <= total - BACON[other] < GOAL
    }


def due_choices(
    positions: Sequence[Position],
    swaps: dict[Position, bool],
    margin: int = MARGIN,
    baseline: int = BASELINE,
) -> list[int]:
    tempting = [points >= margin for points in BACON]
    return [(baseline, 0)[swaps.get(position, tempting[position[1]])] for position in positions]


def _takes_bacon_when(model: Callable[[int, int], bool]) -> Callable[[Position, Any], bool]:
    return lambda position, choice: bool(choice == (0 if model(*position) else BASELINE))


BACON_MISTAKES = [
    Mistake(
        "margin-off-by-one",
        "Bacon of exactly BACON_MARGIN is turned down: look at the comparison, and at the extra 1.",
        _takes_bacon_when(lambda _, other: BACON[other] > MARGIN),
    ),
    Mistake(
        "bacon-from-own-score",
        "Free Bacon is worked out from the mover's own score.",
        _takes_bacon_when(lambda score, _: BACON[score] >= MARGIN),
    ),
    Mistake(
        "returns-a-strategy",
        "The result is a whole strategy, but a number of dice is needed.",
        lambda _, choice: choice == 0 or repr(choice).startswith("<function"),
    ),
]


def _gives_either(choices: dict[Position, tuple[int, int]]) -> Callable[[Position, Any], bool]:
    return lambda position, choice: choice in choices[position]


def _constants(exam: Exam, swaps: dict[Position, bool]) -> None:
    """Try other constants, against every opponent's score and wherever there is a swap."""
    everywhere = sorted({(0, other) for other in range(GOAL)} | {(50, 79), *swaps}, key=sum)
    pairs = [(5, BASELINE), (MARGIN, 3), (1, 4), (10, 10), (11, 1)]
    pairs += exam.draw(2, lambda rng: (rng.randint(2, 10), rng.randint(1, 10)))
    # Only where the usual constants give the right choice, so that another bug costs nothing here.
    [seen] = exam.observe("sweep", [(exam.problem.name, everywhere, USUAL)])
    usual = zip(everywhere, seen.swept(repr), due_choices(everywhere, swaps))
    right = {position for position, theirs, due in usual if theirs == repr(due)}
    right = right if len(right) > 0.7 * len(everywhere) else set(everywhere)
    # A comparison that is off by one goes wrong beside the margin, wherever that is.
    slips = {BACON[other] - MARGIN for _, other in set(everywhere) - right} & {-1, 0}
    for margin, baseline in pairs:
        positions = [p for p in everywhere if p in right and BACON[p[1]] - margin not in slips]
        changed = {"BACON_MARGIN": margin, "BASELINE_NUM_ROLLS": baseline}
        due = due_choices(positions, swaps, margin, baseline)
        fixed = Mistake(
            "constants-as-numbers",
            "A constant's value is written as a number, or was copied when the file was loaded.",
            _gives_either(dict(zip(positions, zip(due, due_choices(positions, swaps))))),
        )
        exam.sweep(positions, due, CONSTANTS_RULE, [fixed], changed)


def takes_bacon(exam: Exam) -> None:
    """Takes Free Bacon when it is worth the margin."""
    positions = every_position()

    def depends_on_own_score(position: Position, choice: Any) -> bool:
        calls = [(score, position[1]) for score in range(GOAL)]
        [seen] = exam.observe("sweep", [("bacon_strategy", calls, USUAL)])
        return len(set(seen.swept(repr))) > 1

    special = Mistake(
        "needless-special-case",
        "The choice changes with the mover's own score, which this rule never mentions.",
        depends_on_own_score,
        direct=True,
    )
    exam.sweep(positions, due_choices(positions, {}), BACON_RULE, [*BACON_MISTAKES, special], USUAL)


def bacon_follows_constants(exam: Exam) -> None:
    """Follows the two constants when they change."""
    _constants(exam, {})


def _sweep_swaps(exam: Exam, kind: bool, rule: str, mistake: Mistake) -> None:
    swaps = _swaps()
    positions = sorted((position for position in swaps if swaps[position] is kind), key=sum)
    exam.sweep(positions, due_choices(positions, swaps), rule, [mistake], USUAL)


def _ignores_swaps(position: Position, choice: Any) -> bool:
    return bool(choice == (0 if BACON[position[1]] >= MARGIN else BASELINE))


def seeks_helpful_swaps(exam: Exam) -> None:
    """Rolls 0 for a helpful swap."""
    cause = "No helpful swap is ever noticed: compare the scores as they would be after Free Bacon."
    _sweep_swaps(exam, HELPFUL, HELPFUL_RULE, Mistake("misses-helpful-swap", cause, _ignores_swaps))


def avoids_harmful_swaps(exam: Exam) -> None:
    """Rolls dice to avoid a harmful swap."""
    cause = "Free Bacon is taken whenever it is large, even when it would swap the lead away."
    _sweep_swaps(exam, HARMFUL, HARMFUL_RULE, Mistake("misses-harmful-swap", cause, _ignores_swaps))


def _is_nearly_double(position: Position) -> bool:
    return is_nearly_double(position[0] + BACON[position[1]], position[1])


NO_SWAP_MISTAKES = [
    Mistake(
        "inexact-double",
        "Nearly double is being taken for double, as happens when // drops the remainder.",
        lambda position, choice: _ignores_swaps(position, choice) or _is_nearly_double(position),
    ),
    Mistake(
        "swap-before-bacon",
        "The scores are compared as they are now, not as they would be after Free Bacon.",
        lambda position, choice: (
            _ignores_swaps(position, choice) or position in SWAPS or position == (0, 0)
        ),
    ),
    *BACON_MISTAKES,
]


def otherwise_takes_bacon(exam: Exam) -> None:
    """Chooses as bacon_strategy does when there is no swap."""
    swaps = _swaps()
    positions = [position for position in every_position() if position not in swaps]
    exam.sweep(positions, due_choices(positions, {}), NO_SWAP_RULE, NO_SWAP_MISTAKES, USUAL)


def swap_follows_constants(exam: Exam) -> None:
    """Follows the two constants when they change."""
    _constants(exam, _swaps())


def beats_the_baseline(exam: Exam) -> None:
    """Wins often enough against always_roll(5)."""
    from hogkit.hog.winrate import win_rate

    lines = sorted(exam.thresholds or course.thresholds())
    rate = win_rate(exam.student, exam.problem.name)
    shown = show_rate(rate.mean, lines)
    exam.measures["win_rate"] = rate.mean
    if rate.error is None:
        exam.note(f"Exact win rate against always_roll(5): {shown}")
    else:
        exam.measures["win_rate_error"] = rate.error
        exam.note(
            f"Estimated win rate against always_roll(5): {shown}, with a standard error of "
            f"{rate.error:.4f}. It is a seeded estimate, as the strategy uses randomness or memory."
        )
    earned = sum(course.reaches(rate.mean, line) for line in lines)
    if earned < len(lines):
        exam.partial_points = earned * exam.problem.points / len(lines)
        scale = ", ".join(f"{line:g} earns {n}" for n, line in enumerate(lines, 1))
        raise Failure(
            f"This strategy works, and earns {count(earned, 'point')} so far.",
            expected=f"a win rate of {lines[-1]:g} or more",
            actual=shown,
            rule=f"Against always_roll(5), as the mean of both seats: {scale}.",
        ).because("win-rate-too-low", "It wins too seldom. For ideas, run the grader with --coach.")
