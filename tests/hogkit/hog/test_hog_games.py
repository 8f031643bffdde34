"""The games that are searched for: legal under any rules, and each where it is meant to be."""

import random
from functools import cache
from itertools import cycle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hogkit.hog.problems.play import games
from hogkit.hog.rules import CLASSIC, HIGHEST_TOTAL, Rules
from hogstaff.course.rules.compiler import compile_rule, picks

compiled = cache(lambda slot, index: compile_rule(picks(slot)[index]))
# Every rule with every number is in one of these.
SETS = list(zip(cycle(range(len(picks("bacon")))), range(len(picks("wild"))), cycle(range(13))))


def cues(game, rules):
    """Return each turn's outcomes by the mover, their score and the opponent's."""
    found, score, other = {}, 0, 0
    for number, outcomes in enumerate(game):
        found[number % 2, score, other] = list(outcomes)
        other, score = rules.settle(score + rules.worth(outcomes, other), other)
    return found


def turns_of(game, rules, goal=100):
    """Yield the mover, the scores that each turn reaches, and whether it is the last."""
    for number, ((player, score, other), rolled) in enumerate(cues(game, rules).items(), 1):
        total = score + rules.worth(rolled, other)
        assert len(rolled) <= 10
        assert max(rolled, default=1) <= rules.sides(score, other)
        assert (total >= goal) == (number == len(game))
        yield player, total, other, number == len(game)


def turns_in(designed, rules, goal=100):
    return [turn for game in designed for turn in turns_of(game, rules, goal)]


def check_the_designs(rules):
    swaps = {
        (player, total > other, last)
        for player, total, other, last in turns_in(games.swapping(rules), rules)
        if rules.swaps(total, other)
    }
    in_mid_game = {(player, higher, False) for player in (0, 1) for higher in (False, True)}
    assert swaps == in_mid_game | {(0, True, True), (1, True, True)}

    plain = turns_in(games.plain(rules) + games.wild(rules), rules)
    assert not [turn for turn in plain if rules.swaps(*turn[1:3]) or turn[1] in (99, 100)]
    assert {player for player, _, _, last in plain if last} == {0, 1}
    starts = [cue for game in games.wild(rules) for cue in cues(game, rules)]
    assert len({(player, rules.sides(score, other)) for player, score, other in starts}) == 4
    rolls = [pair for game in games.plain(rules) for pair in enumerate(game)]
    assert len({(n % 2, len(rolled)) for n, rolled in rolls if rolled in ([], [1])}) == 4

    for goal in (10, 99, 100):
        ends = turns_in(games.ending(rules, goal), rules, goal)
        assert not [turn for turn in ends if rules.swaps(*turn[1:3])]
        wanted = {(player, total) for player in (0, 1) for total in (goal - 1, goal, goal + 2)}
        assert wanted <= {turn[:2] for turn in ends}
    assert turns_in(games.ending(rules, 1), rules, 1)

    extreme = {turn[:2] for turn in turns_in(games.extreme(rules), rules)}
    assert {(0, HIGHEST_TOTAL), (1, HIGHEST_TOTAL)} <= extreme


def test_the_classic_designs_reach_every_swap_and_edge():
    check_the_designs(CLASSIC)
    extreme = turns_in(games.extreme(CLASSIC), CLASSIC)
    assert {(0, 100, 50, True), (1, 100, 50, True)} <= set(extreme)


@pytest.mark.parametrize("indices", SETS, ids=str)
def test_so_do_the_designs_for_other_rules(indices):
    check_the_designs(Rules(*map(compiled, ("bacon", "wild", "swap"), indices)))


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.sampled_from(SETS), st.integers(0, 10**6), st.integers(1, 100), st.booleans())
def test_a_random_game_is_legal_and_swaps_only_if_it_may(indices, seed, goal, swaps):
    rules = Rules(*map(compiled, ("bacon", "wild", "swap"), indices))
    turns = turns_in([games.random_game(random.Random(seed), rules, goal, swaps)], rules, goal)
    assert swaps or not any(rules.swaps(total, other) for _, total, other, _ in turns)
