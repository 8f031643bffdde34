"""Pig's exact odds, against known values, a plain recursion and the real game."""

import functools
import random
from collections import Counter

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import pig
from hogkit.pig.odds import GameSettings, Player, odds
from hogkit.pig.rules import CLASSIC, PigRules
from hogkit.worker.pig import HOLD, ROLL
from hogstaff.course.rules.pig import solution


def player(strategy, game):
    def plan(*scores):
        answers = (strategy(total, *scores, game.goal) for total in game.asked_totals)
        return "".join(ROLL if answer else HOLD for answer in answers)

    return Player(game, lambda other: [plan(score, other) for score in range(game.scores)])


def exact(goal, turns, rolls, one, two, rules=CLASSIC):
    game = GameSettings(goal, turns, rolls, rules)
    return odds(player(one, game), player(two, game))


def erratic(seed):
    return lambda *scores: hash((seed, *scores)) % 5 < 3


def by_recursion(goal, turns, rolls, one, two, rules=CLASSIC):
    """Follow the rules roll by roll. Results are complex numbers: a win is 1 and a tie is 1j."""
    term = {"__name__": "pig"}
    exec(solution(rules), term)
    dice = Counter((a == b, term["getScore"]((a, b))) for a in range(1, 7) for b in range(1, 7))

    @functools.cache
    def rolling(turn, own, other, total, rolled):
        mean = 0
        for (doubles, points), ways in dice.items():
            new = total + points if points else 0
            going = points and rolled + 1 < rolls
            if going and (doubles or (one, two)[turn % 2](new, own, other, goal)):
                mean += ways / 36 * rolling(turn, own, other, new, rolled + 1)
            elif own + new < goal and turn + 1 < turns:
                mean += ways / 36 * rolling(turn + 1, other, own + new, 0, 0)
            else:
                lead = (own + new - other) * (-1) ** turn
                mean += ways / 36 * (1j if lead == 0 else lead > 0)
        return mean

    result = complex(rolling(0, 0, 0, 0, 0))
    return result.real, 1 - result.real - result.imag, result.imag


@pytest.mark.parametrize(
    ("call", "chances"),
    [
        ((50, 50, 5, pig.holdIfWinning, pig.alwaysHold), (0.66051323, 0.33948677, 0)),
        ((50, 50, 5, pig.alwaysRoll, pig.alwaysHold), (0.59023687, 0.40976313, 0.00000001)),
        ((50, 4, 2, pig.holdIfWinning, pig.holdIfWinning), (0.38678296, 0.59125295, 0.02196409)),
    ],
)
def test_known_odds(call, chances):
    assert exact(*call) == pytest.approx(chances, abs=5e-9)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(1, 35), st.integers(1, 5), st.integers(2, 10), st.integers(0, 99))
@example(goal=10**9, turns=3, rolls=3, seed=0)  # The goal is out of reach.
@example(goal=70, turns=6, rolls=2, seed=0)  # No one turn can reach it.
@example(goal=31, turns=2, rolls=2, seed=0)  # The best turn falls one short.
def test_any_game_agrees_with_a_plain_recursion(goal, turns, rolls, seed):
    call = (goal, turns, rolls, erratic(seed), erratic(seed + 1))
    assert exact(*call) == pytest.approx(by_recursion(*call), abs=1e-11)


def test_an_endless_turn_limit_ends():
    strategies = pig.holdIfWinning, pig.alwaysRoll
    endless, long = (exact(20, turns, 5, *strategies) for turns in (10**12, 200))
    assert endless.tie == 0
    assert endless == pytest.approx(long, abs=1e-12)


@pytest.mark.parametrize(
    "call",
    [(50, 50, 5, pig.holdAtTarget, pig.holdIfWinning), (40, 3, 10, erratic(1), pig.alwaysRoll)],
)
def test_odds_agree_with_the_real_game(call, monkeypatch):
    monkeypatch.setattr(pig, "print", lambda *_: None, raising=False)
    games = 8000
    random.seed(1)
    winners = Counter(pig.play(*call) for _ in range(games))
    for winner, chance in zip((1, 2, 0), exact(*call)):
        assert abs(winners[winner] / games - chance) < 3.5 * (chance * (1 - chance) / games) ** 0.5


@pytest.mark.parametrize("rival", [pig.alwaysHold, pig.alwaysRoll, pig.holdIfWinning])
def test_the_example_extension_beats_the_others_even_going_second(rival):
    assert exact(50, 50, 5, rival, pig.holdAtTarget).loss > 0.55


@pytest.mark.parametrize(("doubles", "bust"), [(13, 2), (50, 3), (20, 4), (14, 5), (20, 6)])
def test_the_odds_follow_a_courses_rules(doubles, bust):
    call = (30, 4, 4, erratic(1), erratic(2), PigRules(doubles, bust))
    assert exact(*call) == pytest.approx(by_recursion(*call), abs=1e-11)
