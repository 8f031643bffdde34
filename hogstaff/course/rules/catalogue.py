"""Every special rule that a course can choose, as one record each.

A record's formula goes into that term's hog.py, and is run to make its tables. In a formula, a
clause or a cause, {n} is the course's number. Courses rely on what is here, so add a record rather
than change one. Zero dice must score at least 1, the other two rules must treat both scores alike,
and a swap must be possible on the last turn.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Slip(NamedTuple):
    """A likely mistake. Its cause must be true of any code that behaves as its formula does."""

    diagnosis: str
    cause: str
    formula: str


@dataclass(frozen=True, eq=False)
class Recipe:
    """A rule, for any of its NUMBERS. A mapping gives each number's {word}."""

    slot: str
    name: str
    numbers: Sequence[int] | Mapping[int, str]
    clause: str
    formula: str
    # How to explain one case. For Free Bacon, a phrase from the number and the opponent's score.
    # Otherwise words for PairRule.explain, in which {not} is there only when the rule doesn't hold.
    reason: Callable[[int, int], str] | str
    slips: Sequence[Slip]
    steps: Sequence[str] = ()  # Lines that come before the formula.


CLASSIC_CHOICE = {"bacon": "largest-digit 1", "wild": "sum-multiple 7", "swap": "ratio 2"}

_DIGITS = ["tens, ones = opponent_score // 10, opponent_score % 10"]
_ONE_WAY = "The swap takes effect only one way round, but either score can be the larger."
_ONE_DIVIDED = "% is worked out before + and -, so only one score is being divided."
_NEVER = "The rule never applies, whatever the scores are."

CATALOGUE = [
    Recipe(
        "bacon",
        "largest-digit",
        (1, 2, 3),
        clause="{n} more than the largest digit of the opponent's score",
        formula="{n} + max(opponent_score // 10, opponent_score % 10)",
        reason=lambda n, score: f"{n} + the largest digit of {score}",
        slips=[
            Slip(
                "bacon-without-one", "The extra {n} is missing.", "max(divmod(opponent_score, 10))"
            ),
            Slip(
                "bacon-adds-digits",
                "The digits are added.",
                "{n} + sum(divmod(opponent_score, 10))",
            ),
            Slip(
                "bacon-one-digit", "Only the last digit is looked at.", "{n} + opponent_score % 10"
            ),
            Slip("bacon-one-digit", "Only the tens are looked at.", "{n} + opponent_score // 10"),
            Slip(
                "bacon-smaller-digit",
                "The smaller digit is used.",
                "{n} + min(divmod(opponent_score, 10))",
            ),
        ],
    ),
    Recipe(
        "bacon",
        "digit-gap",
        (3, 4, 5),
        clause="{n} more than the gap between the two digits of the opponent's score "
        "(larger minus smaller, and 7 counts as 07)",
        steps=_DIGITS,
        formula="{n} + abs(tens - ones)",
        reason=lambda n, score: f"{n} + the gap between {score // 10} and {score % 10}",
        slips=[
            Slip("bacon-without-one", "The extra {n} is missing.", "abs(tens - ones)"),
            Slip(
                "bacon-negative-gap",
                "The gap comes out negative when the ones digit is the larger.",
                "{n} + tens - ones",
            ),
            Slip(
                "bacon-negative-gap",
                "The gap comes out negative when the tens digit is the larger.",
                "{n} + ones - tens",
            ),
            Slip(
                "bacon-short-score",
                "A score below 10 is given no gap, but its tens digit is 0.",
                "{n} + (abs(tens - ones) if tens else 0)",
            ),
            Slip("bacon-adds-digits", "The digits are added.", "{n} + tens + ones"),
        ],
    ),
    Recipe(
        "bacon",
        "countdown",
        (11, 12, 13),
        clause="{n} minus the remainder when the opponent's score is divided by {n}",
        formula="{n} - opponent_score % {n}",
        reason=lambda n, score: f"{n} - {score % n}, the remainder of {score} divided by {n}",
        slips=[
            Slip(
                "bacon-zero-at-multiple",
                "At a multiple of {n}, yours scores 0. The remainder there is 0, so {n} is due.",
                "-opponent_score % {n}",
            ),
            Slip(
                "bacon-is-remainder",
                "The remainder itself is scored, and is not taken from {n}.",
                "opponent_score % {n}",
            ),
            Slip(
                "bacon-quotient",
                "The quotient is used in place of the remainder.",
                "{n} - opponent_score // {n}",
            ),
        ],
    ),
    Recipe(
        "bacon",
        "weighted",
        (2, 3, 7),
        clause="2 more than the last digit of this sum: {n} times the tens digit of the "
        "opponent's score, plus its ones digit (7 counts as 07)",
        steps=_DIGITS,
        formula="2 + ({n} * tens + ones) % 10",
        reason=lambda n, score: f"2 + the last digit of ({n} × {score // 10} + {score % 10})",
        slips=[
            Slip("bacon-without-one", "The extra 2 is missing.", "({n} * tens + ones) % 10"),
            Slip(
                "bacon-without-brackets",
                "The whole sum is used, not its last digit. Note that % is worked out before +.",
                "2 + {n} * tens + ones % 10",
            ),
            Slip(
                "bacon-without-brackets",
                "The 2 is added before the last digit is taken, but it is added afterwards.",
                "(2 + {n} * tens + ones) % 10",
            ),
            Slip(
                "bacon-without-brackets",
                "The whole score is multiplied by {n}, not just its tens digit. Note that * and // "
                "are worked out from left to right.",
                "2 + ({n} * opponent_score // 10 + ones) % 10",
            ),
            Slip(
                "bacon-wrong-digit",
                "The ones digit is multiplied by {n}, but it is the tens digit that should be.",
                "2 + (tens + {n} * ones) % 10",
            ),
            Slip(
                "bacon-short-score",
                "A score below 10 has its one digit used twice, but its tens digit is 0.",
                "2 + ({n} * (tens or ones) + ones) % 10",
            ),
        ],
    ),
    Recipe(
        "wild",
        "sum-multiple",
        (5, 6, 7, 8, 9),
        clause="the scores add up to a multiple of {n}, 0 too",
        formula="(score + opponent_score) % {n} == 0",
        reason="{a} + {b} = {sum} is {not}a multiple of {n}",
        slips=[
            Slip(
                "zero-not-wild",
                "0 counts as a multiple of {n}.",
                "(score + opponent_score) % {n} == 0 and score + opponent_score > 0",
            ),
            Slip("wild-without-brackets", _ONE_DIVIDED, "score + opponent_score % {n} == 0"),
            Slip(
                "wild-bare-or",
                "Only one score is tested. In `x or y % {n} == 0`, any x but 0 is true.",
                "score or opponent_score % {n} == 0",
            ),
            Slip(
                "wild-each-score",
                "Each score is tested by itself, but the rule is about their sum.",
                "score % {n} == 0 or opponent_score % {n} == 0",
            ),
        ],
    ),
    Recipe(
        "wild",
        "gap-multiple",
        (5, 6, 7, 8, 9),
        clause="the scores differ by a multiple of {n}, 0 too",
        formula="abs(score - opponent_score) % {n} == 0",
        reason="{high} - {low} = {gap} is {not}a multiple of {n}",
        slips=[
            Slip(
                "zero-not-wild",
                "Level scores differ by 0, which counts as a multiple of {n}.",
                "(score - opponent_score) % {n} == 0 and score != opponent_score",
            ),
            Slip("wild-without-brackets", _ONE_DIVIDED, "score - opponent_score % {n} == 0"),
            Slip(
                "wild-adds-scores",
                "The scores are added, but the rule is about their difference.",
                "(score + opponent_score) % {n} == 0",
            ),
        ],
    ),
    Recipe(
        "wild",
        "ones-total",
        (13, 14, 15),
        clause="the scores end in digits that add up to {n} or more",
        formula="score % 10 + opponent_score % 10 >= {n}",
        reason="the ones digits make {a_ones} + {b_ones} = {ones_sum}, which is {not}{n} or more",
        slips=[
            Slip(
                "wild-off-by-one",
                "A total of exactly {n} is left out: look at the comparison.",
                "score % 10 + opponent_score % 10 > {n}",
            ),
            Slip(
                "wild-exact-total",
                "Only a total of exactly {n} counts, but larger ones should too.",
                "score % 10 + opponent_score % 10 == {n}",
            ),
            Slip(
                "wild-never",
                f"{_NEVER} It always returns the same dice.",
                "(score + opponent_score) % 10 >= {n}",
            ),
        ],
    ),
    Recipe(
        "wild",
        "either-ends",
        (3, 5, 7, 8),
        clause="either score ends in {n}",
        formula="score % 10 == {n} or opponent_score % 10 == {n}",
        reason="{n} is {not}the last digit of {a} or of {b}",
        slips=[
            *(
                Slip(
                    "wild-bare-or",
                    "Only one score is compared with {n}. In `x or y == {n}`, any x but 0 is true.",
                    formula,
                )
                for formula in (
                    "score % 10 or opponent_score % 10 == {n}",
                    "score or opponent_score % 10 == {n}",
                )
            ),
            Slip(
                "wild-bare-or",
                "Only one digit is compared with {n}: `(x or y)` is just x, unless x is 0.",
                "(score % 10 or opponent_score % 10) == {n}",
            ),
            Slip("wild-one-score", "Only the mover's score is looked at.", "score % 10 == {n}"),
            Slip(
                "wild-one-score",
                "Only the opponent's score is looked at.",
                "opponent_score % 10 == {n}",
            ),
            Slip(
                "wild-both-scores",
                "Both scores are made to end in {n}, but one is enough.",
                "score % 10 == {n} and opponent_score % 10 == {n}",
            ),
        ],
    ),
    Recipe(
        "swap",
        "ratio",
        {2: "double", 3: "triple"},
        clause="either score is exactly {word} the other",
        formula="score == {n} * other_score or other_score == {n} * score",
        reason="{high} is {not}{word} {low}",
        slips=[
            *(
                Slip(
                    "inexact-double",
                    "Nearly {word} is being taken for {word}, as happens when // drops the "
                    "remainder.",
                    formula,
                )
                for formula in (
                    "score // {n} == other_score or other_score // {n} == score",
                    "0 not in (score, other_score) "
                    "and {n} in (score // other_score, other_score // score)",
                )
            ),
            Slip("missed-swap", _ONE_WAY, "score == {n} * other_score"),
            Slip(
                "swap-at-least",
                "The scores are swapped at more than {word}, and not only at exactly {word}.",
                "score >= {n} * other_score or other_score >= {n} * score",
            ),
        ],
    ),
    Recipe(
        "swap",
        "gap",
        (12, 15, 20, 25),
        clause="the scores differ by exactly {n}",
        formula="abs(score - other_score) == {n}",
        reason="{high} and {low} are {not}exactly {n} apart",
        slips=[
            Slip("missed-swap", _ONE_WAY, "score - other_score == {n}"),
            Slip(
                "swap-at-least",
                "A gap of more than {n} is being taken for exactly {n}.",
                "abs(score - other_score) >= {n}",
            ),
        ],
    ),
    Recipe(
        "swap",
        "sum-multiple",
        (17, 19, 23, 29),
        clause="the scores add up to a multiple of {n}",
        formula="(score + other_score) % {n} == 0",
        reason="{a} + {b} = {sum} is {not}a multiple of {n}",
        slips=[
            # In a game this never swaps, as a play with no test for a swap doesn't.
            Slip(
                "swap-without-brackets",
                "A swap that is due is missed.",
                "score + other_score % {n} == 0",
            ),
            Slip(
                "swap-exact-sum",
                "Only a sum of exactly {n} counts, but every multiple of it should.",
                "score + other_score == {n}",
            ),
        ],
    ),
    Recipe(
        "swap",
        "ones-total",
        (13, 14, 15),
        clause="the scores end in digits that add up to exactly {n}",
        formula="score % 10 + other_score % 10 == {n}",
        reason="the ones digits of {a} and {b} do {not}add up to {n}",
        slips=[
            Slip("swap-never", _NEVER, "(score + other_score) % 10 == {n}"),
            Slip(
                "swap-ones-of-sum",
                "The last digit of the scores' sum is tested, not the sum of their last digits.",
                "(score + other_score) % 10 == {n} % 10",
            ),
            Slip(
                "swap-at-least",
                "A total of more than {n} is being taken for exactly {n}.",
                "score % 10 + other_score % 10 >= {n}",
            ),
        ],
    ),
]
