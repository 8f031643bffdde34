"""Seeded games against the baseline, for a strategy that no table can describe.

The worker plays them to collect choices. The parent plays them again to learn where each was made.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from typing import Any

GAMES = 2000

RuleTables = dict[str, Any]
"""The rules as plain tables. Importing Rules would slow the start of every worker."""


def sample(
    choose: Callable[[int, int], Any], tables: RuleTables
) -> Iterator[tuple[int, int, int, Any]]:
    """Yield the game's number, the position and the choice, for each move up to an illegal one."""
    chance = random.Random(GAMES).random
    for game in range(GAMES):
        score, other, our_move = 0, 0, game % 2 == 0
        while max(score, other) < tables["goal"]:
            choice = choose(score, other) if our_move else tables["baseline"]
            if our_move:
                yield game, score, other, choice
            if type(choice) is not int or not 0 <= choice <= tables["most_dice"]:
                return
            sides = tables["sides"][score][other]
            rolled = [1 + int(chance() * sides) for _ in range(choice)]
            score += int(1 in rolled) or sum(rolled) or tables["bacon"][other]
            if (score, other) not in tables["swaps"]:
                score, other = other, score  # The other player moves next.
            our_move = not our_move
