"""Small calls that a person can follow in their head, each with what the rules say of it."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from itertools import product
from random import Random
from typing import NamedTuple

from hogkit.hog import examples
from hogkit.hog.examples import HARMFUL, HELPFUL, MARGIN, USUAL, AnswerKey, bacon_key, swap_key
from hogkit.hog.rules import GOAL, Position, Rules, every_position
from hogkit.records import replace
from hogstaff.oral.question import code

_SCORES = range(10, GOAL)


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
            faces = dict(self.faces)
            given.append(f"four-sided dice always {faces[4]} and six-sided {faces[6]}")
        return code(self.expression) + (f" (with {' and '.join(given)})" if given else "")


BEST_DICE = "max_scoring_num_rolls"


def draw_calls(chance: Random, rules: Rules) -> dict[str, list[Call]]:
    """Return calls of each function: the instructive ones first, and the edge cases last."""
    drawn: dict[str, list[Call]] = {}
    for draw in (_rolls, _turns, _selections, _plays, _averages, _bests, _makers, _bacons, _swaps):
        for call in dict.fromkeys(draw(chance, rules)):
            drawn.setdefault(call.function, []).append(call)
    return drawn


def _outcomes(chance: Random, dice: int, one_at: int | None = None) -> list[int]:
    outcomes = chance.sample(range(2, 7), dice)
    if one_at is not None:
        outcomes[one_at] = 1
    return outcomes


def _roll(rules: Rules, outcomes: list[int], opponent: int | None = None) -> Call:
    return Call(*examples.roll(rules, outcomes, opponent), rolls=len(outcomes))


def _rolls(chance: Random, rules: Rules) -> Iterator[Call]:
    for one_at in (1, None, 0, 2) * 2:
        yield _roll(rules, _outcomes(chance, 3, one_at))


def _turns(chance: Random, rules: Rules) -> Iterator[Call]:
    for one_at in (None, 0) * 2:
        yield Call(*examples.no_dice(rules, chance.choice(_SCORES)))
        yield _roll(rules, _outcomes(chance, 2, one_at), chance.choice(_SCORES))
    yield from (Call(*examples.no_dice(rules, score)) for score in (0, 7, 19, 44, 50, 91))


def _selections(chance: Random, rules: Rules) -> Iterator[Call]:
    drawn = [(chance.choice(_SCORES), chance.choice(_SCORES)) for _ in range(100)]
    wild, tame = ([p for p in drawn if rules.sides(*p) == sides][:4] for sides in (4, 6))
    by_turns = [position for both in zip(wild, tame) for position in both]
    for a, b in [*by_turns, (0, 0), (12, 12), (7, 10), (10, 14), (0, 7), (99, 97)]:
        yield Call(*examples.which_die(rules, a, b))


class ShortGame(NamedTuple):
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
def _games(rules: Rules) -> list[ShortGame]:
    """Return every game of up to four turns and three dice, to the highest goal that ends it."""
    games = []
    for dice0, dice1, four, six in product(range(4), range(4), range(1, 5), range(2, 7)):
        dice, faces = (dice0, dice1), {4: four, 6: six}
        totals, scores, swaps = [0, 0], [(0, 0)], []
        for turn in range(1, 5):
            who = 1 - turn % 2
            totals[who] += rules.worth([faces[rules.sides(*totals)]] * dice[who], totals[1 - who])
            swaps += [turn] * rules.swaps(*totals)
            scores.append(rules.settle(*totals))
            totals = list(scores[-1])
            if four != six and dice0 != dice1 and max(totals) > max(scores[-2]):
                record = tuple(scores[1:]), tuple(swaps)
                games.append(ShortGame(dice, tuple(faces.items()), max(totals), *record))
    return games


def _plays(chance: Random, rules: Rules) -> Iterator[Call]:
    games = chance.sample(_games(rules), len(_games(rules)))
    full = [game for game in games if len(game.scores) == 4]
    full.sort(key=lambda game: game.swaps[:1] not in [(2,), (3,)])
    yield from (game.call() for game in full[:8])
    # Short games next, since a mistake is easiest to find in one.
    for turns, swapped in product((2, 3, 4), (False, True)):
        alike = [g for g in games if len(g.scores) == turns and (turns in g.swaps) == swapped]
        yield from (game.call() for game in alike[:5])


def _averages(chance: Random, rules: Rules) -> Iterator[Call]:
    for _ in range(4):
        outcomes = _outcomes(chance, 4)
        outcomes[3] -= sum(outcomes) % 4 == 0  # A mean that isn't whole shows up rounding.
        yield Call(*examples.mean(rules, outcomes), rolls=4)
        outcomes = _outcomes(chance, 4, chance.randrange(4))
        yield Call(*examples.mean(rules, outcomes, dice=2), rolls=4)


def _bests(chance: Random, rules: Rules) -> Iterator[Call]:
    for face in chance.sample(range(2, 7), 4):
        yield Call(BEST_DICE, f"make_test_dice({face})", 10, f"each die adds {face} to the mean")


def _makers(chance: Random, rules: Rules) -> Iterator[Call]:
    for dice in chance.sample(range(1, 9), 8):
        arguments = f"{dice})({chance.choice(_SCORES)}, {chance.choice(_SCORES)}"
        yield Call("always_roll", arguments, dice, "the strategy ignores the scores")


def _choice(rules: Rules, key: AnswerKey, score: int, opponent: int) -> Call:
    constants = tuple(item for item in key.constants.items() if item not in USUAL.items())
    return Call(*examples.choice(rules, key, score, opponent), constants=constants)


def _bacons(chance: Random, rules: Rules) -> Iterator[Call]:
    def giving(points: int) -> int:
        """Return an opponent's score at which Free Bacon is as near POINTS as it can be."""
        return min(_SCORES, key=lambda n: (abs(rules.bacon(n) - points), chance.random()))

    key, call = bacon_key(rules), functools.partial(_choice, rules)
    for offset in (0, -1, 1, -4) * 2:
        yield call(key, chance.choice(_SCORES), giving(MARGIN + offset))
    yield from (call(key, *scores) for scores in ((0, 0), (7, 7), (5, 90)))
    yield call(replace(key, margin=MARGIN - 3), 20, giving(MARGIN - 2))
    yield call(replace(key, baseline=3), 20, giving(1))


def _swaps(chance: Random, rules: Rules) -> Iterator[Call]:
    def deciding(effect: int) -> tuple[int, int]:
        """Return scores at which a swap overrules the margin or, failing that, any with a swap."""
        alike = [p for p, its in rules.bacon_swaps.items() if its == effect and 5 <= p[0] < 95]
        overruled = [p for p in alike if (rules.bacon(p[1]) >= MARGIN) == (effect == HARMFUL)]
        return chance.choice(overruled or alike)

    key, call = swap_key(rules), functools.partial(_choice, rules)
    for miss, effect in product((0, -1, 0, 1, 0, -4), (HELPFUL, HARMFUL)):
        score, opponent = deciding(effect)
        yield call(key, score + miss, opponent)
    for wrong in _where_mistakes_show(rules):
        yield from (call(key, *position) for position in chance.choices(wrong, k=4))
    yield from (call(key, *scores) for scores in ((0, 0), (0, 7), (30, 71)))
    yield call(replace(key, margin=rules.bacon(45)), 20, 45)
    yield call(replace(key, baseline=3), *deciding(HARMFUL))


@functools.cache
def _where_mistakes_show(rules: Rules) -> list[list[Position]]:
    """Return, for each likely mistake in the swap, the scores at which it alters problem 8."""
    positions, found = every_position(), []
    right = swap_key(rules).at(positions)
    for mistake in rules.near_misses("swap"):
        answers = zip(positions, right, swap_key(mistake.rules).at(positions))
        found.append([position for position, due, given in answers if due != given])
    return list(filter(None, found))
