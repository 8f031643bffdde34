"""What hog_grader.py -u asks, by problem."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain, islice, product

from hogkit.grading.predict import Question
from hogkit.hog.answer_key import HARMFUL, HELPFUL, MARGIN, bacon_key, swap_key
from hogkit.hog.examples import Example, choice, mean, no_dice, roll, which_die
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
        "make_averaged": list(_make_averaged(rules)),
        "max_scoring_num_rolls": _MAX_SCORING,
        "bacon_strategy": list(_bacon_strategy(rules)),
        "swap_strategy": list(_swap_strategy(rules)),
        "final_strategy": list(_final_strategy(rules)),
    }


def _find(first: Position, wanted: Callable[[int, int], bool]) -> Iterator[Position]:
    """Yield one position that is WANTED, if there is any. FIRST is tried first."""
    others = product(range(GOAL - 3, 9, -1), range(10, GOAL))
    return islice((pair for pair in chain([first], others) if wanted(*pair)), 1)


def _ask(example: Example, slips: dict[str, str] | None = None, lead: str = "") -> Question:
    text = f"{lead}\n>>> {example.call}".lstrip()
    return Question(text, str(example.value), example.sentence, slips or {})


def _take_turn(rules: Rules) -> Iterator[Question]:
    for other in (47, 0):
        slips = {str(miss.rules.bacon(other)): miss.cause for miss in rules.near_misses("bacon")}
        slips.pop(str(rules.bacon(other)), None)
        yield _ask(no_dice(rules, other), slips)
    yield _ask(roll(rules, (3, 5), 47))._replace(
        why="With any dice at all, the opponent's score doesn't matter: 3 and 5 are added."
    )


def _select_dice(rules: Rules) -> Iterator[Question]:
    wild = rules.hog_wild
    tame = _find((14, 3), lambda *scores: not wild.holds(*scores))
    for scores in (*_find((4, 24), wild.holds), *tame, (0, 0)):
        example = which_die(rules, *scores)
        yield _ask(example, lead=_WHICH)._replace(why=f"{wild.sentence} Here, {example.working}.")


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


def _make_averaged(rules: Rules) -> Iterator[Question]:
    for example, sample, slips in (
        (mean(rules, (1, 2, 1, 2)), "roll", {"6": "That is their total."}),
        (mean(rules, (3, 1, 5, 6), dice=2), "turn", {"7.5": "The first two dice include a 1."}),
    ):
        why = f"Each sample is one {sample}, so this is {example.working}, not rounded."
        yield _ask(example, slips)._replace(why=why)


def _bacon_strategy(rules: Rules) -> Iterator[Question]:
    constants = f"BACON_MARGIN is {MARGIN} and BASELINE_NUM_ROLLS is {BASELINE}."
    slips = {str(MARGIN): "A strategy returns a number of dice, not points."}
    for _, other in _find((20, 17), lambda _, other: rules.bacon(other) == MARGIN):
        yield _ask(choice(rules, bacon_key(rules), 20, other), slips, constants)
    for _, other in _find((90, 16), lambda _, other: rules.bacon(other) < MARGIN):
        yield _ask(choice(rules, bacon_key(rules), 90, other))


def _swap_strategy(rules: Rules) -> Iterator[Question]:
    kinds = {(16, 42): (HELPFUL, False), (26, 17): (HARMFUL, True), (3, 11): (None, False)}
    for first, kind in kinds.items():  # The swap, and whether Free Bacon reaches the margin.

        def wanted(a: int, b: int, kind: object = kind) -> bool:
            return kind == (rules.bacon_swaps.get((a, b)), rules.bacon(b) >= MARGIN)

        yield from (_ask(choice(rules, swap_key(rules), *at)) for at in _find(first, wanted))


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
