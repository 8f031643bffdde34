"""Seeded games against the baseline, for a strategy that no table can describe.

The worker plays them to collect choices. The parent plays them again to learn where each was made.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from typing import Any

from hogkit.hog.rules import BASELINE, GOAL, MOST_DICE, Rules

GAMES = 2000


def is_legal(choice: object) -> bool:
    return type(choice) is int and 0 <= choice <= MOST_DICE


def sample(choose: Callable[[int, int], Any], rules: Rules) -> Iterator[tuple[int, int, int, Any]]:
    """Yield the game's number, the position and the choice, for each move up to an illegal one."""
    chance = random.Random(GAMES).random
    for game in range(GAMES):
        position, our_move = (0, 0), game % 2 == 0
        while max(position) < GOAL:
            choice = choose(*position) if our_move else BASELINE
            if our_move:
                yield game, position[0], position[1], choice
            if not is_legal(choice):
                return
            sides = rules.sides(*position)
            rolled = [1 + int(chance() * sides) for _ in range(choice)]
            position = rules.settle(position[1], position[0] + rules.worth(rolled, position[1]))
            our_move = not our_move
