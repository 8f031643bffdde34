"""What hog_grader.py -u asks, by problem."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain, islice, product

from hogkit.grading.predict import Question
from hogkit.hog.answer_key import HARMFUL, HELPFUL, MARGIN
from hogkit.hog.rules import BASELINE, GOAL, PIG_OUT, Position, Rules

_DIE = ">>> dice = make_test_dice(4, 1, 6, 5)"
_WHICH = "Which die is this, four_sided or six_sided?"


def questions(rules: Rules) -> dict[str, list[Question]]:
    """Return the questions under RULES, by function name."""
    return {
        "roll_dice": _ROLL_DICE,
        "take_turn": list(_take_turn(rules)),
        "select_dice": list(_select_dice(rules)),
        "play": list(_play(rules)),
        "make_averaged": _MAKE_AVERAGED,
        "max_scoring_num_rolls": _MAX_SCORING,
        "bacon_strategy": list(_bacon_strategy(rules)),
        "swap_strategy": list(_swap_strategy(rules)),
        "final_strategy": list(_final_strategy(rules)),
    }


def _find(first: Position, wanted: Callable[[int, int], bool]) -> Iterator[Position]:
    """Yield one position that is WANTED, if there is any. FIRST is tried first."""
    others = product(range(GOAL - 3, 9, -1), range(10, GOAL))
    return islice((pair for pair in chain([first], others) if wanted(*pair)), 1)


def _take_turn(rules: Rules) -> Iterator[Question]:
    for other in (47, 0):
        points = rules.bacon(other)
        slips = {str(miss.rules.bacon(other)): miss.cause for miss in rules.near_misses("bacon")}
        slips.pop(str(points), None)
        yield Question(f">>> take_turn(0, {other})", str(points), rules.free_bacon.sentence, slips)
    yield Question(
        ">>> take_turn(2, 47, make_test_dice(3, 5))",
        "8",
        "With any dice at all, the opponent's score doesn't matter: 3 and 5 are added.",
    )


def _select_dice(rules: Rules) -> Iterator[Question]:
    wild = rules.hog_wild
    tame = _find((14, 3), lambda *scores: not wild.holds(*scores))
    for scores in (*_find((4, 24), wild.holds), *tame, (0, 0)):
        die = "four_sided" if wild.holds(*scores) else "six_sided"
        why = f"{wild.sentence} Here, {wild.explain(*scores)}."
        yield Question(f"{_WHICH}\n>>> select_dice{scores}", die, why)


def _play(rules: Rules) -> Iterator[Question]:
    yield Question(
        "Player 0 has 10 and Player 1 has 25. It is Player 1's turn. With which two numbers "
        "is strategy1 called?",
        "25, 10",
        "A strategy is given the mover's own score first.",
    )
    swap = rules.swine_swap
    for score, other in _find((90, 50), lambda a, b: a + 10 >= GOAL and rules.swaps(a + 10, b)):
        yield Question(
            f"Player 0 has {score} and Player 1 has {other}. Player 0 scores 10. "
            "What does play return?",
            f"{other}, {score + 10}",
            swap.sentence,
            {f"{score + 10}, {other}": f"Note that {swap.explain(score + 10, other)}."},
        )
    points = rules.bacon(0)
    yield Question(
        ">>> play(always_roll(0), always_roll(0), 1)",
        "{}, {}".format(*rules.settle(points, 0)),
        f"Player 0's Free Bacon is {points}, which reaches the goal, so Player 1 never moves."
        + f" Then, as {swap.explain(points, 0)}, there is a swap." * rules.swaps(points, 0),
    )


def _bacon_strategy(rules: Rules) -> Iterator[Question]:
    constants = f"BACON_MARGIN is {MARGIN} and BASELINE_NUM_ROLLS is {BASELINE}."
    for _, other in _find((20, 17), lambda _, other: rules.bacon(other) == MARGIN):
        yield Question(
            f"{constants}\n>>> bacon_strategy(20, {other})",
            "0",
            f"Free Bacon against {other} is {MARGIN}, which is at least the margin.",
            {str(MARGIN): "A strategy returns a number of dice, not points."},
        )
    for _, other in _find((90, 16), lambda _, other: rules.bacon(other) < MARGIN):
        why = f"Free Bacon against {other} is only {rules.bacon(other)}."
        yield Question(f">>> bacon_strategy(90, {other})", str(BASELINE), why)


def _swap_strategy(rules: Rules) -> Iterator[Question]:
    for first, way, tempting, answer, effect in (
        ((16, 42), HELPFUL, False, 0, "a good swap"),
        ((26, 17), HARMFUL, True, BASELINE, "a bad swap"),
        ((3, 11), None, False, BASELINE, "no swap"),
    ):

        def wanted(a: int, b: int, kind: object = (way, tempting)) -> bool:
            return kind == (rules.bacon_swaps.get((a, b)), rules.bacon(b) >= MARGIN)

        for score, other in _find(first, wanted):
            total = score + rules.bacon(other)
            reason = rules.swine_swap.explain(total, other)
            why = f"Free Bacon makes {total}, and {reason}: {effect}."
            yield Question(f">>> swap_strategy({score}, {other})", str(answer), why)


def _final_strategy(rules: Rules) -> Iterator[Question]:
    def bacon_wins(score: int, other: int) -> bool:
        return rules.settle(score + rules.bacon(other), other)[0] >= GOAL

    for score, other in _find((97, 42), bacon_wins):
        yield Question(
            f"You have {score} against {other}. How many dice make sure that you win this turn?",
            "0",
            f"Free Bacon gives {rules.bacon(other)} for certain, and any dice could Pig Out.",
        )
    for score, other in _find((24, 50), lambda a, b: a < b and rules.swaps(a + 1, b)):
        yield Question(
            f"You have {score} against {other}, and Pig Out. "
            "What is your score when the next turn starts?",
            str(other),
            rules.swine_swap.sentence,
            {str(score + 1): f"Compare {score + 1} with the opponent's score."},
        )


_ROLL_DICE = [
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
        {
            "11": "That is the sum, but one die shows 1.",
            "0": "A Pig Out still scores a little.",
        },
    ),
    Question(
        f"{_DIE}\n>>> score = roll_dice(3, dice)\n>>> dice()",
        "5",
        "All three dice are rolled, even after the 1, so the fourth outcome is next.",
        {"6": "Rolling doesn't stop at the 1.", "4": "The die carries on where it left off."},
    ),
]
_MAKE_AVERAGED = [
    Question(
        ">>> make_averaged(make_test_dice(1, 2), 4)()",
        "1.5",
        "The four samples are 1, 2, 1 and 2, and the mean is not rounded.",
        {"6": "That is their total."},
    ),
    Question(
        ">>> make_averaged(roll_dice, 2)(2, make_test_dice(3, 1, 5, 6))",
        "6.0",
        "Each sample is one call of roll_dice(2, dice): a Pig Out for 1, and then 11.",
        {"7.5": "The first two dice include a 1."},
    ),
]
_MAX_SCORING = [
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
