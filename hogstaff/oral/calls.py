"""Small calls that a person can follow in their head, each with what the rules say of it."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from random import Random
from typing import NamedTuple

from hogkit.hog import rules
from hogkit.hog.rules import BACON, BASELINE, SIDES, settle, worth
from hogkit.style.starters import HOG
from hogstaff.oral.question import code

MARGIN = HOG.constants["BACON_MARGIN"]


class Call(NamedTuple):
    function: str
    arguments: str
    value: object  # By the rules. The name of a die is given as text.
    reason: str
    rolls: int | None = None  # Of the test die, by the rules.
    constants: tuple[tuple[str, int], ...] = ()
    faces: tuple[tuple[int, int], ...] = ()  # What the dice with so many sides always show.

    @property
    def expression(self) -> str:
        return f"{self.function}({self.arguments})"

    def __str__(self) -> str:
        given = [code(f"{name} = {value}") for name, value in self.constants]
        if self.faces:
            given.append("four-sided dice always {} and six-sided {}".format(*self._shown))
        return code(self.expression) + (f" (with {' and '.join(given)})" if given else "")

    @property
    def _shown(self) -> list[int]:
        return [face for _, face in self.faces]


BEST_DICE = Call("max_scoring_num_rolls", "make_test_dice(3)", 10, "more threes score more")


def roll_dice(outcomes: Sequence[int]) -> Call:
    arguments = f"{len(outcomes)}, {_die(outcomes)}"
    reason = "a 1 is a Pig Out, and every die is still rolled" if 1 in outcomes else "the sum"
    return Call("roll_dice", arguments, worth(outcomes), reason, len(outcomes))


def take_turn(outcomes: Sequence[int], opponent: int) -> Call:
    if not outcomes:
        reason = f"Free Bacon is 1 more than the largest digit of {opponent}"
        return Call("take_turn", f"0, {opponent}", BACON[opponent], reason)
    arguments = f"{len(outcomes)}, {opponent}, {_die(outcomes)}"
    return roll_dice(outcomes)._replace(function="take_turn", arguments=arguments)


def select_dice(score: int, opponent: int) -> Call:
    wild = SIDES[score + opponent] == 4
    reason = f"{score + opponent} is {'' if wild else 'not '}a multiple of 7"
    return Call(
        "select_dice", f"{score}, {opponent}", "four_sided" if wild else "six_sided", reason
    )


def bacon_strategy(score: int, opponent: int, margin: int = MARGIN, dice: int = BASELINE) -> Call:
    enough = BACON[opponent] >= margin
    reason = f"Free Bacon is {BACON[opponent]}, {'at least' if enough else 'under'} {margin}"
    settings = (("BACON_MARGIN", margin), ("BASELINE_NUM_ROLLS", dice))
    constants = tuple((name, value) for name, value in settings if value != HOG.constants[name])
    arguments = f"{score}, {opponent}"
    return Call("bacon_strategy", arguments, 0 if enough else dice, reason, None, constants)


def swap_strategy(score: int, opponent: int, margin: int = MARGIN, dice: int = BASELINE) -> Call:
    call = bacon_strategy(score, opponent, margin, dice)._replace(function="swap_strategy")
    reached = score + BACON[opponent]
    after = f"Free Bacon would make it {reached} to {opponent}"
    if (reached, opponent) not in rules.SWAPS:
        return call._replace(reason=f"{after}, no swap; {call.reason}")
    if reached < opponent:
        return call._replace(value=0, reason=f"{after}, a helpful swap")
    return call._replace(value=dice, reason=f"{after}, a harmful swap")


def make_averaged(outcomes: Sequence[int], dice: int) -> Call:
    """Average a test die, or with DICE, turns of so many of it, once through its OUTCOMES."""
    if dice:
        samples = [worth(outcomes[n : n + dice]) for n in range(0, len(outcomes), dice)]
        arguments = f"roll_dice, {len(samples)})({dice}, {_die(outcomes)}"
    else:
        samples, arguments = list(outcomes), f"{_die(outcomes)}, {len(outcomes)})("
    reason = f"the mean of {', '.join(map(str, samples))}"
    return Call("make_averaged", arguments, sum(samples) / len(samples), reason, len(outcomes))


def _die(outcomes: Sequence[int]) -> str:
    return f"make_test_dice({', '.join(map(str, outcomes))})"


class Game(NamedTuple):
    dice: tuple[int, int]
    faces: tuple[tuple[int, int], ...]
    goal: int
    scores: tuple[tuple[int, int], ...]  # After each turn.
    swaps: tuple[int, ...]  # The turns that end in one, from 1.

    def call(self) -> Call:
        turns = (
            f"{score0}–{score1}" + " by a swap" * (turn in self.swaps)
            for turn, (score0, score1) in enumerate(self.scores, 1)
        )
        arguments = "always_roll({}), always_roll({}), {}".format(*self.dice, self.goal)
        reason = f"the turns end at {', '.join(turns)}"
        return Call("play", arguments, self.scores[-1], reason, faces=self.faces)


@functools.cache
def _games() -> list[Game]:
    """Return every game of up to four turns and three dice, to the highest goal that ends it."""
    games = []
    for dice0, dice1, four, six in product(range(4), range(4), range(1, 5), range(2, 7)):
        dice, faces = (dice0, dice1), {4: four, 6: six}
        totals, scores, swaps = [0, 0], [(0, 0)], []
        for turn in range(1, 5):
            who = 1 - turn % 2
            totals[who] += worth([faces[SIDES[sum(totals)]]] * dice[who], totals[1 - who])
            scores.append(settle(*totals))
            swaps += [turn] * (list(scores[-1]) != totals)
            totals = list(scores[-1])
            if four != six and dice0 != dice1 and max(totals) > max(scores[-2]):
                record = tuple(scores[1:]), tuple(swaps)
                games.append(Game(dice, tuple(faces.items()), max(totals), *record))
    return games


def _plays(chance: Random) -> Iterator[Call]:
    full = [game for game in _games() if len(game.scores) == 4 and game.swaps[:1] in [(2,), (3,)]]
    yield from (game.call() for game in chance.sample(full, 8))
    # Short games next, since a mistake is easiest to find in one.
    for turns, swapped in product((2, 3, 4), (False, True)):
        alike = [g for g in _games() if len(g.scores) == turns and (turns in g.swaps) == swapped]
        yield from (game.call() for game in chance.sample(alike, min(len(alike), 5)))


def _outcomes(chance: Random, dice: int, one_at: int | None = None) -> list[int]:
    outcomes = chance.sample(range(2, 7), dice)
    if one_at is not None:
        outcomes[one_at] = 1
    return outcomes


def _rolls(chance: Random) -> Iterator[Call]:
    for one_at in (1, None, 0, 2) * 2:
        yield roll_dice(_outcomes(chance, 3, one_at))


def _turns(chance: Random) -> Iterator[Call]:
    for one_at in (None, 0) * 2:
        yield take_turn([], chance.randrange(12, 99))
        yield take_turn(_outcomes(chance, 2, one_at), chance.randrange(12, 99))
    yield from (take_turn([], opponent) for opponent in (0, 7, 19, 44, 50, 91))


def _selections(chance: Random) -> Iterator[Call]:
    for extra in (0, 3, 0, 1, 0, 5):
        total = 7 * chance.randrange(3, 12) + extra
        score = chance.randrange(5, total - 5)
        yield select_dice(score, total - score)
    yield from (select_dice(*scores) for scores in ((0, 0), (7, 10), (10, 14), (0, 7), (99, 97)))


def _bacons(chance: Random) -> Iterator[Call]:
    for points in (8, 7, 9, 4) * 2:
        opponent = chance.choice([n for n in range(10, 100) if BACON[n] == points])
        yield bacon_strategy(chance.randrange(10, 99), opponent)
    yield from (bacon_strategy(*scores) for scores in ((0, 0), (7, 7), (5, 90)))
    yield from (bacon_strategy(20, 45, margin=5), bacon_strategy(20, 33, dice=3))


def _swaps(chance: Random) -> Iterator[Call]:
    # In each of these the swap, or the near miss, decides the choice.
    small = [n for n in range(20, 100) if BACON[n] < MARGIN]
    large = [n for n in range(10, 50) if BACON[n] >= MARGIN]
    even, odd = ([n for n in small if n % 2 == parity] for parity in (0, 1))
    kinds = ((even, 0), (large, 0), (odd, 0), (large, 1), (small, -2), (large, -5))
    for opponents, miss in kinds * 2:
        opponent = chance.choice(opponents)
        reached = 2 * opponent if opponents is large else opponent // 2
        yield swap_strategy(reached + miss - BACON[opponent], opponent)
    yield from (swap_strategy(*scores) for scores in ((0, 0), (0, 7), (30, 71)))
    yield from (swap_strategy(20, 45, margin=5), swap_strategy(27, 18, dice=3))


def _averages(chance: Random) -> Iterator[Call]:
    for _ in range(4):
        outcomes = _outcomes(chance, 4)
        # A mean that isn't whole shows up rounding.
        yield make_averaged([*outcomes[:3], outcomes[3] - (sum(outcomes) % 4 == 0)], 0)
        yield make_averaged(_outcomes(chance, 4, chance.randrange(4)), 2)


_MAKERS: dict[str, Callable[[Random], Iterator[Call]]] = {
    "roll_dice": _rolls,
    "take_turn": _turns,
    "select_dice": _selections,
    "play": _plays,
    "make_averaged": _averages,
    "bacon_strategy": _bacons,
    "swap_strategy": _swaps,
}


def draw_calls(chance: Random) -> dict[str, list[Call]]:
    """Return calls of each function: the instructive ones first, and the edge cases last."""
    return {name: list(dict.fromkeys(make(chance))) for name, make in _MAKERS.items()}
