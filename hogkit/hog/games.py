"""Games for play to follow: a few by design, and any number steered at the rules' edges."""

from __future__ import annotations

import random

from hogkit.hog.replay import Game
from hogkit.hog.rules import BACON, GOAL, MOST_DICE, SIDES, SWAPS, is_nearly_double, settle, worth

# Each is the points of its turns, with 0 for Free Bacon. The order lets the first failure say most.
PLAIN = [(4, 50, 1, 0, 0, 1, 45, 38, 1, 9), (30, 7, 36, 2, 38), (4, 44, 5, 58)]
AT_THE_GOAL = [
    (30, 7, 36, 2, 34),  # Exactly the goal, for each player.
    (4, 44, 5, 56),
    (30, 7, 36, 2, 33, 4, 1),  # One short of it, for each player.
    (4, 44, 5, 55, 2, 1),
]
EXTREME = [
    (40, 50, 60),  # Exactly the goal, and swapped away, for each player.
    (30, 50, 20, 50),
    (30, 7, 36, 2, 33, 5, 60),  # As high as a score can be, for each player.
    (4, 44, 5, 55, 2, 60),
    (5, 5, *[1] * 189),  # As long as a game can be.
]
# Openings, which from_points plays out to the goal.
SWAPPING = [
    (3, 6),  # Either player's turn makes the mover's score the double, or the half.
    (6, 3),
    (3, 5, 7),
    (3, 12, 3),
    (5, 9),  # One either side of double is no swap.
    (5, 11),
    (2, 1),  # A Pig Out swaps, and so does Free Bacon.
    (6, 7, 0),
    (40, 50, 2, 1, 60),  # A last-turn swap hands the game over, each way.
    (30, 50, 21, 52),
    (38, 50, 20, 4, 1, 4, 57),
]
# A goal, then the points.
OTHER_GOALS = [
    (10, 3, 12),
    (10, 12),
    (1, 0),
    (10, 3, 10),
    (10, 9, 2, 1),
    (50, 30, 38, 19, 11, 1),
    (99, 30, 7, 36, 2, 33),
    (100, 30, 7, 36, 2, 33, 4, 1),
]


def outcomes_for(points: int, sides: int) -> list[int]:
    """Return the fewest dice that score POINTS, at most ten times SIDES."""
    dice = -(-points // sides)
    return [points // dice + (die < points % dice) for die in range(dice)]


def from_points(points: tuple[int, ...], goal: int = GOAL) -> Game:
    """Return the game whose turns score POINTS, and then about 29 each, to well past GOAL."""
    game: list[list[int]] = []
    score, other = 0, 0
    while max(score, other) < goal:
        filler = 33 if goal - score in (29, 30) else 29
        turn = points[len(game)] if len(game) < len(points) else filler
        game.append(outcomes_for(turn, SIDES[score + other]) if turn else [])
        other, score = settle(score + worth(game[-1], other), other)
    return game


def all_bacon() -> tuple[int, int]:
    """Return the final scores of the game in which nobody rolls."""
    score, other, turns = 0, 0, 0
    while max(score, other) < GOAL:
        other, score = settle(score + BACON[other], other)
        turns += 1
    return (other, score) if turns % 2 else (score, other)


def random_game(
    rng: random.Random, goal: int = GOAL, swaps: bool = True, at_goal: bool = True
) -> Game:
    """Return a game that may have SWAPS, and may land AT_GOAL or one short of it."""
    game, score, other = [], 0, 0
    while max(score, other) < goal:
        outcomes = _random_turn(rng, score, other, goal)
        total = score + worth(outcomes, other)
        # Without swaps, keep clear of near misses too, so that a faulty swap costs only its check.
        clear_of_swaps = swaps or not is_nearly_double(total, other)
        if clear_of_swaps and (at_goal or total not in (goal - 1, goal)):
            game.append(outcomes)
            other, score = settle(total, other)
    return game


def _random_turn(rng: random.Random, score: int, other: int, goal: int) -> list[int]:
    sides = SIDES[score + other]
    if (score + BACON[other], other) in SWAPS and rng.random() < 0.5:
        return []
    wild = score + 7 - (score + other) % 7
    edges = (2 * other, 2 * other, other // 2, 2 * other + 1, other, wild, goal, goal - 1)
    points = rng.choice(edges) - score
    if 1 <= points <= MOST_DICE * sides and rng.random() < 0.6:
        return outcomes_for(points, sides)
    lowest = rng.choice((1, 2))
    return rng.choices(range(lowest, sides + 1), k=max(0, rng.randint(-1, MOST_DICE)))
