"""The catalogue of special rules, and what is compiled from it."""

import doctest
import itertools
import json
import math
import pickle
import re
import types

import pytest
from helpers import ROOT, flat
from hypothesis import given, settings
from hypothesis import strategies as st

from dice import make_test_dice
from hogkit.hog.odds import Odds, always
from hogkit.hog.rules import CLASSIC, HIGHEST_TOTAL, SLOTS, Rules, read_rules
from hogkit.records import replace
from hogstaff import StaffError
from hogstaff.course.rules import (
    compile_rules,
    doubts,
    from_catalogue,
    passages,
    read_rule,
    solution,
)
from hogstaff.course.rules.catalogue import CATALOGUE, CLASSIC_CHOICE, Recipe, Slip
from hogstaff.course.rules.compiler import compile_rule, picks
from hogstaff.course.rules.thresholds import fair_thresholds

SCORES = range(100)
# The rates of bacon_strategy, swap_strategy and the best reply, and the end of a fixed game.
KNOWN = {
    "digit-gap 3, sum-multiple 5, gap 15": (0.5252063467, 0.5625726253, 0.7850194143, (102, 87)),
    "countdown 12, gap-multiple 6, sum-multiple 19": (
        *(0.5618912326, 0.6235219801, 0.9043436364, (71, 102)),
    ),
    "weighted 3, ones-total 14, ratio 3": (0.5505337292, 0.5585448831, 0.7917225079, (107, 92)),
    "largest-digit 2, either-ends 7, ones-total 14": (
        *(0.5764770889, 0.6464598961, 0.8907837144, (101, 78)),
    ),
}
# Courses have been marked by these. They may never change.
THRESHOLDS = [
    (0.579, 0.591, 0.593),
    (0.638, 0.643, 0.644),
    (0.563, 0.568, 0.569),
    (0.648, 0.651, 0.652),
]


def compiled(names):
    return compile_rules(dict(zip(SLOTS, names.split(", "))))


def every(slot):
    return list(map(compile_rule, picks(slot)))


def solved(rules):
    module = types.ModuleType("hog")
    exec(solution(rules), vars(module))
    return module


def wrong_examples(hog, *names):
    finder, runner = doctest.DocTestFinder(), doctest.DocTestRunner()
    tests = (finder.find(getattr(hog, name), name, False, vars(hog))[0] for name in names)
    results = [runner.run(test) for test in tests]
    assert all(result.attempted for result in results)
    return sum(result.failed for result in results)


def test_the_classic_data_and_solution_are_what_the_records_compile_to():
    assert from_catalogue(**CLASSIC_CHOICE) == CLASSIC, "Run: python tools/classic.py"
    text = (ROOT / "hog.py").read_text(encoding="utf-8")
    assert solution(CLASSIC) == text
    assert [passage for passage in passages.passages(CLASSIC, 3) if text.count(passage) != 1] == []
    assert f"BACON_MARGIN = {passages.MARGIN} " in text


def test_the_released_tables_are_as_they_were():
    assert [1 + int(max(str(score))) for score in SCORES] == list(CLASSIC.free_bacon.table)
    assert [CLASSIC.sides(n // 2, n - n // 2) for n in range(350)] == [4, 6, 6, 6, 6, 6, 6] * 50
    pairs = [pair for low in range(1, 100) for pair in ((low, 2 * low), (2 * low, low))]
    assert set(pairs) == {(a, b) for a, b in CLASSIC.swine_swap.pairs if a != b}


@pytest.mark.parametrize("names", KNOWN)
def test_known_values(names):
    rules, (*rates, game) = compiled(names), KNOWN[names]
    assert [rules.bacon_rate, rules.swap_rate, rules.ceiling] == pytest.approx(rates, abs=1e-10)
    hog = solved(rules)
    hog.four_sided, hog.six_sided = make_test_dice(1), make_test_dice(3)
    assert hog.play(hog.always_roll(0), hog.always_roll(2)) == game
    assert rules.thresholds == THRESHOLDS[list(KNOWN).index(names)]
    assert rules.swap_rate < rules.thresholds[0] < rules.thresholds[1] < rules.thresholds[2]
    assert doubts(rules) == []


def test_the_models_find_the_classic_rules_about_as_hard_as_they_are():
    assert fair_thresholds(CLASSIC) == (0.577, 0.588, 0.59)
    assert compile_rules({}).thresholds == (0.575, 0.585, 0.59)


def test_every_set_has_what_the_odds_rely_on():
    """Each condition is about one rule, so it holds for every set if it holds for every rule."""
    assert math.prod(len(every(slot)) for slot in SLOTS) == 2652
    for rule in every("bacon"):
        assert all(type(points) is int and 1 <= points <= 60 for points in rule.table), rule.name
    for rule in every("wild") + every("swap"):
        assert rule.pairs == {(b, a) for a, b in rule.pairs}, rule.name
    for rule in every("swap"):
        rules = replace(CLASSIC, swine_swap=rule)
        totals = [(total, other) for total in range(HIGHEST_TOTAL + 1) for other in SCORES]
        assert all(sum(rules.settle(*pair)) == sum(pair) for pair in totals), rule.name


@pytest.mark.parametrize("slot", SLOTS)
def test_each_near_miss_differs_from_the_rest_and_fails_an_example(slot):
    for rule in every(slot):
        rules = replace(CLASSIC, **{SLOTS[slot]: rule})
        misses = rules.near_misses(slot)
        assert (misses[0].diagnosis == "classic-rules") == (not rules.is_classic)
        assert len({miss.rules.special[slot].table for miss in misses}) == len(misses) > 1
        ask = {"bacon": Rules.bacon, "wild": Rules.sides, "swap": Rules.swaps}[slot]
        for miss in misses:
            assert any(ask(miss.rules, *case) != ask(rules, *case) for case in rule.examples)
        words = [rule.sentence, *(rule.explain(*case) for case in rule.examples)]
        assert "{" not in "".join([*words, *(miss.cause for miss in misses)])


@pytest.mark.parametrize("number", range(17))
def test_every_rule_has_a_solution_that_passes_its_own_examples(number):
    rules = Rules(*(every(s)[number % len(every(s))] for s in SLOTS), thresholds=(0.6, 0.61, 0.62))
    hog = solved(rules)
    names = ("take_turn", "select_dice", "play", "bacon_strategy", "swap_strategy")
    assert wrong_examples(hog, *names) == 0
    for name, rule in zip(names, rules.special.values()):
        assert rule.clause in flat(getattr(hog, name).__doc__)
        assert rule.clause[1:] in flat(hog.__doc__)
    assert "0.62 earns 3 points, 0.61 earns 2 and 0.6 earns 1." in hog.final_strategy.__doc__


def test_every_set_has_swaps_that_problem_8_must_seek_and_avoid():
    for bacon, swap in itertools.product(every("bacon"), every("swap")):
        rules = Rules(bacon, CLASSIC.hog_wild, swap)
        assert set(rules.bacon_swaps.values()) == {1, -1}, rules.choice


def test_a_set_in_which_only_large_bacon_swaps_still_has_its_examples():
    bacon, swap = read_rule("bacon", "largest-digit 3"), read_rule("swap", "ones-total 15")
    rules = replace(CLASSIC, free_bacon=compile_rule(bacon), swine_swap=compile_rule(swap))
    assert min(rules.bacon(other) for _, other in rules.bacon_swaps) >= 8
    assert wrong_examples(solved(rules), "swap_strategy") == 0


def test_level_scores_follow_problem_7():
    rules = compiled("countdown 12, gap-multiple 6, sum-multiple 19")
    assert (rules.swine_swap.holds(38, 38), rules.swaps(38, 38)) == (True, False)
    assert rules.bacon_swaps.keys().isdisjoint([(28, 38), (14, 19)])
    assert (solved(rules).swap_strategy(28, 38), solved(rules).swap_strategy(14, 19)) == (0, 5)


def test_a_new_rule_is_one_record():
    record = Recipe(
        "swap",
        "both-end",
        (0, 5),
        clause="both scores end in {n}",
        formula="score % 10 == {n} and other_score % 10 == {n}",
        reason="{a} and {b} do {not}both end in {n}",
        slips=[
            Slip("swap-any-ending", "Any shared digit swaps.", "score % 10 == other_score % 10")
        ],
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("hogstaff.course.rules.compiler.CATALOGUE", [*CATALOGUE, record])
        rules = compile_rules({"swap": "both-end 5"})
        hog = solved(rules)
    assert (rules.settle(15, 45), rules.settle(27, 37)) == ((45, 15), (27, 37))
    assert rules.swine_swap.explain(27, 35) == "27 and 35 do not both end in 5"
    assert [m.diagnosis for m in rules.near_misses("swap")] == ["classic-rules", "swap-any-ending"]
    assert wrong_examples(hog, "play", "swap_strategy") == 0
    table = [[hog.final_strategy(score, other) for other in SCORES] for score in SCORES]
    odds = Odds(table, always(5), rules)
    assert rules.thresholds[-1] < odds.mean == pytest.approx(rules.ceiling, abs=1e-10)
    for score in SCORES[::7]:
        for other in SCORES:
            best = max(odds.after(choice, score, other) for choice in range(11))
            assert best - odds.after(table[score][other], score, other) < 1e-12


def test_rules_travel_as_data_that_holds_no_formula():
    rules = compiled(next(iter(KNOWN)))
    text = json.dumps(rules.to_data())
    copies = Rules.from_data(json.loads(text)), pickle.loads(pickle.dumps(rules))
    assert {rules, *copies} == {rules}
    assert not re.search(r"(opponent|other)_score|abs\(", text)
    assert read_rules({}) == CLASSIC
    settings = {"rules": json.loads(text), "thresholds": [0.7, 0.6, 0.65]}
    assert read_rules(settings) == replace(rules, thresholds=(0.6, 0.65, 0.7))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(*[st.integers(-5, 400) | st.floats(-5, 400)] * 2)
def test_any_scores_that_a_wrong_game_reaches_can_be_asked_about(score, other):
    swaps = score != other and max(score, other) == 2 * min(score, other) < 200
    assert CLASSIC.swaps(score, other) == (swaps and score % 1 == other % 1 == 0)


@pytest.mark.parametrize("typed", ["gap 15", " Gap  15 ", "gap-15", "GAP_15", "gap: 15"])
def test_a_rule_may_be_typed_loosely(typed):
    assert read_rule("swap", typed).name == "gap 15"


@pytest.mark.parametrize(
    ("slot", "typed", "message"),
    [
        ("swap", "gap 16", "one of these numbers: 12, 15, 20 or 25."),
        ("swap", "gap", "one of these numbers: 12, 15, 20 or 25."),
        ("swap", "gap -15", "one of these numbers: 12, 15, 20 or 25."),
        ("bacon", "digit-gaps 3", "Is it digit-gap? Choose from: largest-digit 1, 2 or 3;"),
        ("wild", "gap 15", "Choose from: sum-multiple 5, 6, 7, 8 or 9;"),
        ("pig", "gap 15", "The slots are bacon, wild, swap."),
    ],
)
def test_an_unknown_rule_gets_the_choices(slot, typed, message):
    with pytest.raises(StaffError, match=re.escape(message)):
        compile_rules({slot: typed})


def test_a_threshold_above_the_ceiling_is_refused():
    with pytest.raises(StaffError, match=r"no strategy can reach 0\.81\. The best wins 0\.807989"):
        compile_rules({}, (0.6, 0.7, 0.81))


@pytest.mark.parametrize(
    ("figures", "doubt"),
    [
        ({"bacon_rate": 0.509}, "bacon_strategy wins only 0.5090"),
        ({"bacon_rate": 0.56}, "not 0.005 more than bacon_strategy's 0.5600"),
        ({"swap_rate": 0.701, "thresholds": (0.71, 0.72, 0.73)}, "over 0.70"),
        ({"thresholds": (0.563, 0.564, 0.565)}, "the top threshold, 0.565, is not 0.005 above"),
    ],
)
def test_why_a_set_is_not_good(figures, doubt):
    [found] = doubts(replace(compiled(next(iter(KNOWN))), **figures))
    assert doubt in found


def test_a_passage_that_staff_have_reworded_is_never_left_to_state_another_rule(
    monkeypatch, tmp_path
):
    rules, edited = compiled(next(iter(KNOWN))), tmp_path / "hog.py"
    edited.write_text(solution(CLASSIC).replace("That is four_sided", "It is four_sided"), "utf-8")
    monkeypatch.setattr(passages, "SOLUTION", edited)
    assert "It is four_sided" in solution(CLASSIC)
    with pytest.raises(StaffError, match="must have this passage once"):
        solution(rules)
