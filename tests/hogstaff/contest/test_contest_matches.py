"""The contest's arithmetic."""

import random
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hogkit.hog.odds import Odds, always, visits
from hogkit.hog.rules import CLASSIC, Rules
from hogstaff.contest import names
from hogstaff.contest.entries import can_arise
from hogstaff.contest.page import standings
from hogstaff.course import matches
from hogstaff.course.rules import read_rule
from hogstaff.course.rules.compiler import compile_rule

# Its Hog Wild doesn't go by the sum, and its Swine Swap can come at 0 or at level scores.
FRESH = Rules(
    compile_rule(read_rule("bacon", "countdown 13")),
    compile_rule(read_rule("wild", "either-ends 3")),
    compile_rule(read_rule("swap", "sum-multiple 17")),
)


@pytest.mark.parametrize("rules", [CLASSIC, FRESH], ids=["classic", "fresh"])
def test_the_round_robin_agrees_with_the_single_pair(monkeypatch, rules):
    monkeypatch.setattr(matches, "BLOCK", 2)  # So that blocks differ in shape.
    tables = np.random.default_rng(0).integers(0, 11, (6, 100, 100), np.uint8)
    tables[0], tables[1], tables[5] = 0, 10, tables[2]
    played = []
    rates = matches.round_robin(tables, rules, played.append)
    assert sum(played) == 15
    assert rates[2, 5] == 0.5
    assert rates + rates.T == pytest.approx(np.ones((6, 6)), abs=1e-15)
    for a in range(6):
        for b in range(a):
            alone = Odds(tables[a].tolist(), tables[b].tolist(), rules).mean
            assert rates[a, b] == pytest.approx(alone, abs=1e-12)


def test_the_perfect_player():
    table = matches.perfect_player(CLASSIC).tolist()
    odds = Odds(table, table, CLASSIC)
    assert odds.first == pytest.approx(0.5002728824, abs=1e-10)
    assert Odds(table, always(5), CLASSIC).mean == pytest.approx(0.72, abs=0.002)
    for score in range(0, 100, 3):
        for other in range(100):
            best = max(odds.after(choice, score, other) for choice in range(11))
            assert best - odds.after(table[score][other], score, other) < 1e-12


def test_what_can_arise_is_what_some_opponent_brings_about():
    chance = random.Random(0)
    for table in (always(0), [[chance.randrange(11) for _ in range(100)] for _ in range(100)]):
        possible = set(can_arise(table, CLASSIC))
        for rival in map(always, (0, 1, 3, 10)):
            reached = visits(table, rival, CLASSIC)
            assert all((s, o) in possible for s in range(100) for o in range(100) if reached[s][o])
        assert {(0, 0), (0, 1), (0, 40)} <= possible
        assert possible.isdisjoint({(0, 41), (1, 0), (99, 1)})
    # Its first bacon against 0 is 1 point, and against 1 it is 2, which then swaps.
    assert (5, 1) not in can_arise(always(0), CLASSIC)
    assert (5, 1) in can_arise(always(2), CLASSIC)


def test_a_swap_can_bring_about_other_positions_under_other_rules():
    possible = set(can_arise(always(6), FRESH))
    for rival in map(always, (0, 1, 10)):
        reached = visits(always(6), rival, FRESH)
        assert all((s, o) in possible for s in range(100) for o in range(100) if reached[s][o])
    assert ((17, 0) in possible, (0, 17) in can_arise(always(0), FRESH)) == (True, False)


def ranking(upper, entries):
    upper = np.array(upper)
    rates = np.triu(upper, 1) + np.tril(1 - upper.T, -1)
    return [(s.name, s.rank, s.won, s.drawn) for s in standings("abcd", rates, entries)]


def test_wins_come_before_the_mean_and_the_house_changes_nothing():
    upper = [[0, 0.500002, 0.51, 0.1], [0, 0, 0.9, 0.2], [0, 0, 0, 0.3], [0] * 4]
    expected = [("d", None, 3, 0), ("a", 1, 2, 0), ("b", 2, 1, 0), ("c", 3, 0, 0)]
    assert ranking(upper, 3) == expected


def test_close_matches_are_drawn_and_level_entries_share_a_rank():
    upper = [[0, 0.5, 0.499999, 0.6], [0, 0, 0.499999, 0.6], [0, 0, 0, 0.7], [0] * 4]
    assert ranking(upper, 4) == [("c", 1, 1, 2), ("a", 2, 1, 2), ("b", 2, 1, 2), ("d", 4, 0, 0)]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["Ada", "Ada (k0)", "Hardy Otter", "bold-zebra", ""]), max_size=60))
def test_names_differ_and_pseudonyms_use_no_real_word(real):
    submissions = [
        SimpleNamespace(key=f"k{n}", first_key=n, name=name, students=())
        for n, name in enumerate(real)
    ]
    made_up = names.pseudonyms(submissions, "secret")
    assert len(set(made_up)) == len(set(names.real_names(submissions))) == len(real)
    words = set(" ".join(real).replace("-", " ").lower().split())
    assert words.isdisjoint(" ".join(made_up).lower().split())
