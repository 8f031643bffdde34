"""Hog's exact odds, against known values and against the real game."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from verdicts import student_with

import hog
from hogkit.engine.results import reaches
from hogkit.hog.odds import Odds, always, outcomes, visits
from hogkit.hog.problems.final_strategy import positions, tabulate
from hogkit.hog.rules import CLASSIC

SCORES = range(100)


def table_of(strategy):
    return [[strategy(score, other) for other in SCORES] for score in SCORES]


def random_table(seed):
    chance = random.Random(seed)
    return table_of(lambda *_: chance.randrange(11))


@pytest.mark.parametrize(
    ("strategy", "first", "second", "mean"),
    [
        (hog.always_roll(0), 0.3851755436, 0.3767112804, 0.3809434120),
        (hog.always_roll(5), 0.4990346142, 0.5009653858, 0.5),
        (hog.always_roll(8), 0.4596514522, 0.4657761018, 0.4627137770),
        (hog.bacon_strategy, 0.5540423848, 0.5574820541, 0.5557622194),
        (hog.swap_strategy, 0.5718189160, 0.5760827529, 0.5739508344),
        (hog.final_strategy, 0.8086114258, 0.8073674447, 0.8079894352),
    ],
)
def test_known_win_rates(strategy, first, second, mean):
    odds = Odds(table_of(strategy), always(5), CLASSIC)
    assert (odds.first, odds.second, odds.mean) == pytest.approx((first, second, mean), abs=1e-10)


def test_our_strategy_is_at_the_ceiling_and_no_choice_improves_it():
    table = table_of(hog.final_strategy)
    odds = Odds(table, always(5), CLASSIC)
    assert odds.mean == pytest.approx(CLASSIC.ceiling, abs=1e-10)
    for score in SCORES:
        for other in SCORES:
            best = max(odds.after(choice, score, other) for choice in range(11))
            assert best - odds.after(table[score][other], score, other) < 1e-12


@pytest.mark.parametrize(("score", "dice", "points"), [(1, 6, 8.7027), (0, 4, 4.4805)])
def test_best_mean_scores(score, dice, points):
    means = {
        n: sum(p * chance for p, chance in outcomes(n, score, 0, CLASSIC)) for n in range(1, 11)
    }
    assert max(means, key=means.get) == dice
    assert means[dice] == pytest.approx(points, abs=5e-5)


@pytest.mark.parametrize(
    ("strategy", "rival"),
    [(hog.final_strategy, hog.always_roll(5)), (hog.always_roll(2), hog.swap_strategy)],
)
def test_odds_and_visits_agree_with_the_real_game(strategy, rival):
    games, moves = 2500, 0

    def counted(score, other):
        nonlocal moves
        moves += 1
        return strategy(score, other)

    random.seed(1)
    first = sum(hog.winner(counted, rival) == 0 for _ in range(games)) / games
    second = sum(hog.winner(rival, counted) == 1 for _ in range(games)) / games
    tables = table_of(strategy), table_of(rival)
    odds = Odds(*tables, CLASSIC)
    for seen, exact in ((first, odds.first), (second, odds.second)):
        assert abs(seen - exact) < 3.5 * (exact * (1 - exact) / games) ** 0.5
    assert moves / (2 * games) == pytest.approx(sum(map(sum, visits(*tables, CLASSIC))), rel=0.015)


@settings(max_examples=4, derandomize=True, deadline=None)
@given(st.integers(), st.integers())
def test_somebody_wins_every_game(seed, rival_seed):
    table, rival = random_table(seed), random_table(rival_seed)
    assert Odds(table, rival, CLASSIC).first + Odds(rival, table, CLASSIC).second == pytest.approx(
        1, abs=1e-12
    )


@pytest.mark.parametrize("choice", range(11))
def test_rounding_never_moves_an_even_match_across_a_threshold(choice):
    rate = Odds(always(choice), always(choice), CLASSIC).mean
    assert reaches(rate, 0.5)
    assert rate == pytest.approx(0.5, abs=1e-13)


@pytest.mark.parametrize("error", ["ValueError", "StopIteration", "SystemExit"])
def test_tabling_goes_on_past_each_error(error):
    text = f"def f(score, other):\n if other % 2: raise {error}\n return score % 11"
    with student_with("hog", text) as student:
        choices = tabulate(student, "f", CLASSIC)
    asked = set(positions(CLASSIC))
    assert set(choices.bad) == {(score, other) for score, other in asked if other % 2}
    assert all(choices.table[a][b] == a % 11 for a, b in asked - set(choices.bad))
