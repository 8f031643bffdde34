"""Games for play to follow, under any rules: some searched for, and some steered by chance."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import islice, product

from hogkit.hog.problems.play.referee import by_seat
from hogkit.hog.rules import GOAL, HIGHEST_TOTAL, MOST_DICE, Position, Rules
from hogkit.worker.hog_games import Game

Points = Sequence[int]
"""What each of a game's first turns scores."""

# A mover's new total and the other score, to choose from. Small ones are the easiest to follow.
_EARLY = sorted(product(range(3, 41), range(3, 41)), key=sum)
_LAST = range(GOAL + 1, HIGHEST_TOTAL + 1)


def outcomes_for(points: int, sides: int) -> list[int]:
    """Return the fewest dice that score POINTS, at most ten times SIDES."""
    dice = -(-points // sides)
    return [points // dice + (die < points % dice) for die in range(dice)]


def from_points(points: Points, goal: int, rules: Rules) -> Game:
    """Return the game whose turns score POINTS, with 0 for Free Bacon, and then about 30 each.

    Those later turns cause no swap, and keep clear of the goal's edge.
    """
    game: list[list[int]] = []
    score, other = 0, 0
    while max(score, other) < goal:
        quiet = (p for p in range(29, 41) if _is_quiet(rules, score + p, other, goal))
        turn = points[len(game)] if len(game) < len(points) else next(quiet, 29)
        game.append(outcomes_for(turn, rules.sides(score, other)) if turn else [])
        other, score = rules.settle(score + rules.worth(game[-1], other), other)
    return game


def result(game: Game, rules: Rules) -> Position:
    """Return the scores on which GAME ends, Player 0's first."""
    score, other = 0, 0
    for outcomes in game:
        other, score = rules.settle(score + rules.worth(outcomes, other), other)
    return by_seat(len(game) % 2, score, other)


def _is_quiet(rules: Rules, total: int, other: int, goal: int) -> bool:
    return total not in (goal - 1, goal) and not rules.swaps(total, other)


def route(rules: Rules, mover: int, total: int, other: int, goal: int = GOAL) -> Points:
    """Return turns that end as MOVER reaches TOTAL against OTHER, with no swap before that.

    Return none if there is no such way. The search goes backwards, the largest turns first.
    """

    @cache
    def reach(mover: int, total: int, other: int) -> Points:
        for start in range(max(0, total - 6 * MOST_DICE), min(total, goal)):
            points = total - start
            if points > 4 * MOST_DICE and rules.sides(start, other) == 4:
                continue
            if start == other == mover == 0:
                return (points,)
            if (
                other
                and not rules.swaps(start, other)
                and (turns := reach(1 - mover, other, start))
            ):
                return (*turns, points)
        return ()

    return reach(mover, total, other) if other < goal else ()


def through(
    rules: Rules,
    pairs: Iterable[Position],
    wanted: Callable[[int, int], bool],
    movers: Sequence[int] = (1, 0),
    goal: int = GOAL,
) -> list[Game]:
    """For each of MOVERS, return a game in which they reach the first of PAIRS that is WANTED."""
    routes: dict[int, Points] = {}
    for total, other in pairs:
        for mover in movers if wanted(total, other) else ():
            if mover not in routes and (points := route(rules, mover, total, other, goal)):
                routes[mover] = points
        if len(routes) == len(movers):
            break
    return [from_points(routes[mover], goal, rules) for mover in movers if mover in routes]


def plain(rules: Rules) -> list[Game]:
    """Return games with no swap, in which each player takes Free Bacon, pigs out and wins."""

    def small_turns_are_quiet(total: int, other: int) -> bool:
        turns = (rules.bacon(total), rules.bacon(other))
        return (
            len(set(turns)) == 2  # So that it shows whose score the Free Bacon comes from.
            and not rules.swaps(total, other)
            and not rules.swaps(other + turns[0], total)
            and not rules.swaps(total + 1, other + turns[0])
        )

    pair = next((pair for pair in _EARLY if small_turns_are_quiet(*pair)), _EARLY[1])
    games = [from_points((*route(rules, mover, *pair), 0, 1), GOAL, rules) for mover in (0, 1)]
    endings = product(_LAST, range(45, GOAL - 1))
    return games + through(rules, endings, lambda *pair: not rules.swaps(*pair))


def wild(rules: Rules) -> list[Game]:
    """Return games with no swap, in which each player has a turn with each kind of die."""

    def leaves(sides: int, total: int, other: int) -> bool:
        return rules.sides(total, other) == sides and not rules.swaps(total, other)

    return through(rules, _EARLY, partial(leaves, 4)) + through(rules, _EARLY, partial(leaves, 6))


def swapping(rules: Rules) -> list[Game]:
    """Return games with every kind of swap, for each player, and with every near miss of one."""
    swaps = rules.swaps
    games = through(rules, _EARLY, lambda total, other: total > other and swaps(total, other))
    games += through(rules, _EARLY, lambda total, other: total < other and swaps(total, other))
    lookalikes: list[Callable[[int, int], bool]] = [
        *(miss.rules.swaps for miss in rules.near_misses("swap")),
        lambda total, other: swaps(total + 1, other),
        lambda total, other: swaps(total - 1, other),
    ]
    for seems in lookalikes:
        games += through(rules, (p for p in _EARLY if seems(*p)), lambda *p: not swaps(*p), [1])
    for turn in (1, 0):  # A Pig Out swaps, and so does Free Bacon.
        due = ((a, b) for a, b in _EARLY if swaps(a + (turn or rules.bacon(b)), b) > swaps(a, b))
        games += [from_points((*pair, turn), GOAL, rules) for pair in islice(due, 1)]
    return games + through(rules, product(_LAST, range(20, GOAL - 1)), swaps)


def ending(rules: Rules, goal: int) -> list[Game]:
    """Return games with no swap, in which each player passes GOAL, meets it and falls 1 short."""
    others = [*range(goal // 3, goal - 1), 0]
    return [
        game
        for total in (goal + 2, goal, goal - 1)
        for game in through(
            rules, product([total], others), lambda *pair: not rules.swaps(*pair), goal=goal
        )
    ]


def extreme(rules: Rules) -> list[Game]:
    """Return games that swap at exactly the goal, score the most, and last the longest."""
    others = range(5, GOAL)
    return [
        *through(rules, product([GOAL], others), rules.swaps),
        *through(rules, product([HIGHEST_TOTAL], others), lambda *pair: not rules.swaps(*pair)),
        from_points([1] * 2 * GOAL, GOAL, rules),
    ]


def random_game(
    rng: random.Random,
    rules: Rules,
    goal: int = GOAL,
    swaps: bool = True,
    at_goal: bool = True,
    bacon: bool = True,
) -> Game:
    """Return a game that may have SWAPS and Free BACON, and may land AT_GOAL or 1 short of it."""
    game, score, other = [], 0, 0
    while max(score, other) < goal:
        outcomes = _random_turn(rng, rules, score, other, goal)
        total = score + rules.worth(outcomes, other)
        if (
            (outcomes or bacon)
            and (swaps or not rules.swaps(total, other))
            and (at_goal or total not in (goal - 1, goal))
        ):
            game.append(outcomes)
            other, score = rules.settle(total, other)
    return game


def _random_turn(rng: random.Random, rules: Rules, score: int, other: int, goal: int) -> list[int]:
    """Return a turn's outcomes, which more often than not land on the edge of some rule."""
    sides = rules.sides(score, other)
    if rules.swaps(score + rules.bacon(other), other) and rng.random() < 0.5:
        return []
    # Each has a bit for every total that is on it. The rules treat both scores alike.
    swaps, wild = rules.swine_swap.table[other] & ~(1 << other), rules.hog_wild.table[other]
    edges = [*[swaps] * 3, swaps << 1 | swaps >> 1, wild, 1 << other, 3 << goal - 1]
    if rng.random() < 0.6:
        within_reach = range(score + 1, score + MOST_DICE * sides + 1)
        edge = rng.choice(edges)
        if totals := [total for total in within_reach if edge >> total & 1]:
            return outcomes_for(rng.choice(totals[:3]) - score, sides)
    lowest = rng.choice((1, 2))
    return rng.choices(range(lowest, sides + 1), k=max(0, rng.randint(-1, MOST_DICE)))
