"""Problem 9's thresholds for fresh rules: how well 100 model students would do under them.

Courses that have used these must get the same in every release, so change nothing here.
"""

from __future__ import annotations

import hashlib
import math
from functools import cache

import numpy as np

from hogkit.hog.examples import MARGIN
from hogkit.hog.odds import always
from hogkit.hog.rules import BASELINE, GOAL, MOST_DICE, Rules
from hogstaff.course import matches

MODELS = 100
PERCENTILES = (37, 56, 64)


@cache
def fair_thresholds(rules: Rules) -> tuple[float, ...]:
    """Return three rates in whole thousandths, which rise, and start above swap_strategy's."""
    models = np.array([_model(rules, number) for number in range(MODELS)], np.uint8)
    rates = np.sort(matches.against(models, np.array(always(BASELINE), np.uint8), rules))
    lines = [math.floor(1000 * rules.swap_rate)]
    for percentile in PERCENTILES:
        lines.append(max(round(1000 * rates[percentile - 1]), lines[-1] + 1))
    return tuple(line / 1000 for line in lines[1:])


def _model(rules: Rules, number: int) -> matches.Tables:
    """Return swap_strategy with some of the ideas that students have, and guessed numbers."""
    chance = iter(hashlib.sha256(f"model {number}".encode()).digest())

    def thinks_of_it(share: float = 0.4) -> bool:
        return next(chance) < 256 * share

    def guess(*options: int) -> int:
        return options[next(chance) % len(options)]

    score, other = np.indices((GOAL, GOAL))
    wild, swaps = matches.grid(rules.hog_wild), matches.grid(rules.swine_swap)
    bacon = np.array(rules.free_bacon.table)[other]
    reached = score + bacon
    swapped = swaps[reached, other] & (reached != other)

    dice, margin = np.full_like(score, BASELINE), np.full_like(score, MARGIN)
    if thinks_of_it():
        if guess(0, 1):
            dice[wild[score, other]] = guess(2, 3, 4)
        else:
            margin[wild[score, other]] = guess(1, 3, 4, 5, 6, 7)
    if thinks_of_it():
        margin[wild[reached, other]] = guess(1, 3, 5, 6, 7)
    if thinks_of_it():
        lead = guess(1, 5, 10, 20, 30)
        dice = dice - (score - other >= lead) + (other - score >= lead)
    if thinks_of_it():
        margin[reached >= GOAL] = 0
    table = np.where(np.where(swapped, reached < other, bacon >= margin), 0, dice)
    if thinks_of_it(0.25):
        table[swaps[score + 1, other] & (score + 1 < other)] = MOST_DICE
    return table.astype(np.uint8)
