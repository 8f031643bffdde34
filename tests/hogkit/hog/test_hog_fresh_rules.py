"""The checks under a course's own rules: right answers pass, and wrong ones are told why."""

import re
from functools import cache

import pytest
from helpers import classic, edited, flat, redefined
from verdicts import student_with, told

from hog_grader import ASSIGNMENT
from hogkit.engine.outline import Outline
from hogkit.engine.prompts import same
from hogkit.engine.run import Grading, Options
from hogkit.hog.problems.final_strategy import positions
from hogkit.hog.rules import Rules
from hogstaff.course.rules import read_rule, solution
from hogstaff.course.rules.compiler import compile_rule

# Between them, these have each of the twelve rules.
SETS = [
    ("digit-gap 3", "sum-multiple 5", "gap 15"),
    ("countdown 12", "gap-multiple 7", "sum-multiple 19"),
    ("weighted 3", "ones-total 14", "ratio 3"),
    ("largest-digit 2", "either-ends 7", "ones-total 14"),
]
SLOTS = ("bacon", "wild", "swap")
HELPERS = {
    "bacon": "free_bacon(opponent_score)",
    "wild": "is_hog_wild(score, opponent_score)",
    "swap": "is_swine_swap(score, other_score)",
}
PROBLEM = {"bacon": 2, "wild": 3, "swap": 4}


@cache
def rules_for(names):
    compiled = (compile_rule(read_rule(slot, name)) for slot, name in zip(SLOTS, names))
    return Rules(*compiled, thresholds=(0.55, 0.65, 0.7))


def verdicts(names, text, numbers, official=False, points=None):
    rules = rules_for(names)
    assignment = ASSIGNMENT.for_course(rules, points or {})
    options = Options(seed="secret", solution=Outline(solution(rules)) if official else None)
    with student_with("hog", text) as student:
        grading = Grading(assignment, student, options)
        problems = [assignment.find(str(number)) for number in numbers]
        found = {problem.number: grading.verdict(problem) for problem in problems}
        for problem in problems:
            grading.explain(problem)
        return found


def with_formula(names, slot, formula):
    pick = read_rule(slot, names[SLOTS.index(slot)])
    lines = [f"def {HELPERS[slot]}:", *pick.steps, f"return {pick.fill(formula)}"]
    return redefined(solution(rules_for(names)), "\n    ".join(lines))


@pytest.mark.parametrize("names", SETS, ids=" ".join)
def test_the_terms_solution_passes(names):
    results = verdicts(names, solution(rules_for(names)), (2, 3, 4, 7, 8))
    assert [told(result) for result in results.values()] == ["passed"] * 5


# One score stays at 0 with this, as it does with a swap at double or more.
ALWAYS_SWAPS = "The scores change places turn after turn, whether or not the rule says so."


@pytest.mark.parametrize("slot", SLOTS)
@pytest.mark.parametrize("names", SETS, ids=" ".join)
def test_each_near_miss_of_each_rule_is_caught_and_named(names, slot):
    pick, number = read_rule(slot, names[SLOTS.index(slot)]), PROBLEM[slot]
    misses = rules_for(names).near_misses(slot)
    for slip, miss in zip(pick.recipe.slips, misses[1:]):
        result = verdicts(names, with_formula(names, slot, slip.formula), [number])[number]
        is_classic = miss.rules.special[slot].table == misses[0].rules.special[slot].table
        expected = misses[0] if is_classic else miss
        if slip.diagnosis == "swap-at-least" and pick.recipe.name == "ratio":
            expected = ("always-swaps", ALWAYS_SWAPS)
        assert result.status == "failed", slip
        if result.failure.diagnosis == "or-without-comparison":  # That names the line as well.
            assert slip.diagnosis == "wild-bare-or"
            continue
        assert (result.failure.diagnosis, result.failure.cause) == expected[:2], told(result)
        assert slot != "swap" or result.points >= 1.5


def test_a_test_that_is_true_the_wrong_way_round_is_not_said_to_miss_this_swap():
    text = with_formula(SETS[1], "swap", "(score + other_score) % 19")
    failure = verdicts(SETS[1], text, [4])[4].failure
    assert "Swine Swap applies" not in failure.what
    assert failure.cause.endswith("here the two scores come out the wrong way round.")


def test_no_next_turn_is_promised_once_the_game_is_over():
    overwritten = ("return other_score, score", "return other_score, other_score")
    checks = verdicts(SETS[1], edited(solution(rules_for(SETS[1])), overwritten), [4])[4].checks
    for failure in filter(None, (check.failure for check in checks)):
        goal = int(re.search(r"game to (\d+)", failure.case)[1])
        words, *due = re.search(
            r"(start|end) with Player 0 on (\d+) and Player 1 on (\d+);", failure.what
        ).groups()
        assert (words == "end") == (max(map(int, due)) >= goal)
    assert "should end with" in checks[-1].failure.what


def test_dice_that_are_never_wild_are_told_so_by_both_checks():
    text = with_formula(SETS[2], "wild", "(score + opponent_score) % 10 >= 14")
    first, second = verdicts(SETS[2], text, [3])[3].checks
    assert first.failure.diagnosis == "wild-never"
    assert "always returns the same dice, six_sided" in second.failure.cause


def test_a_swap_that_is_tested_before_scoring_is_named():
    turn, swap = "        if who == 0:\n", "        score0, score1 = swine_swap(score0, score1)\n"
    early = "        swaps = is_swine_swap(score0, score1)\n"
    late = "        score0, score1 = (score1, score0) if swaps else (score0, score1)\n"
    text = edited(solution(rules_for(SETS[1])), (turn, early + turn), (swap, late))
    result = verdicts(SETS[1], text, [4])[4]
    assert (result.failure.diagnosis, result.points) == ("swap-before-scoring", 2)


@pytest.mark.parametrize("names", SETS[::3], ids=" ".join)
def test_an_answer_to_the_classic_rules_is_told_so_even_after_a_retry(names):
    results = verdicts(names, classic("hog"), (2, 3, 4, 8), official=True)
    assert [r.failure.diagnosis for r in results.values()] == ["classic-rules"] * 4
    assert "the classic Swine Swap" in flat(told(results[4]))
    assert results[4].points == 2


@pytest.mark.parametrize("names", SETS[::3], ids=" ".join)
def test_classic_free_bacon_in_a_strategy_alone_is_told_so(names):
    test = "free_bacon(opponent_score) >= BACON_MARGIN"
    changed = "int(max(str(opponent_score))) + 1 >= BACON_MARGIN"
    text = edited(solution(rules_for(names)), (test, changed))
    assert verdicts(names, text, [7], official=True)[7].failure.diagnosis == "classic-rules"


def test_a_classic_swap_strategy_is_told_so_beside_a_right_bacon_strategy():
    code = """
        def swap_strategy(score, other):
            total = score + 1 + int(max(str(other)))
            if 2 * total == other or total == 2 * other:
                return 0 if total < other else BASELINE_NUM_ROLLS
            return bacon_strategy(score, other)
    """
    result = verdicts(SETS[1], redefined(solution(rules_for(SETS[1])), code), [8])[8]
    assert result.failure.diagnosis == "classic-rules"


def test_a_strict_comparison_is_not_taken_for_the_classic_rule_that_scores_1_less():
    text = edited(solution(rules_for(SETS[3])), (">= BACON_MARGIN", "> BACON_MARGIN"))
    assert verdicts(SETS[3], text, [7])[7].failure.diagnosis == "margin-off-by-one"


def test_a_play_with_no_swap_is_not_taken_for_a_classic_one():
    result = verdicts(SETS[0], with_formula(SETS[0], "swap", "False"), [4])[4]
    assert {check.failure.diagnosis for check in result.checks if check.failure} == {"missed-swap"}


def test_problem_9_is_rated_under_the_rules_and_worded_by_its_points():
    code = "def final_strategy(score, other):\n return swap_strategy(score, other)"
    text = redefined(solution(rules_for(SETS[0])), code)
    result = verdicts(SETS[0], text, [9], points={"final_strategy": 6})[9]
    assert result.measures == {"win_rate": pytest.approx(0.5625726253, abs=1e-9)}
    assert result.points == 2
    assert "earns 2 points." in result.failure.what
    assert "0.55 earns 2, 0.65 earns 4, 0.7 earns 6" in result.failure.rule


def test_a_random_strategy_is_sampled_under_the_rules():
    code = """
        import random
        def final_strategy(score, other):
            return swap_strategy(score, other) if random.random() < 0.999 else 5
    """
    rate = verdicts(SETS[0], redefined(solution(rules_for(SETS[0])), code), [9])[9].measures
    assert rate["win_rate"] == pytest.approx(0.5625726253, abs=0.005)
    assert rate["win_rate_error"] < 0.002


def test_a_position_that_only_a_swap_with_0_reaches_is_asked_about():
    asked = set(positions(rules_for(SETS[0])))
    assert {(15, 0), (0, 15 + 40), (0, 14)} <= asked
    assert not {(0, 15), (14, 0), (0, 99)} & asked


@pytest.mark.parametrize("names", SETS, ids=" ".join)
def test_the_predictions_answers_are_what_the_terms_solution_gives(names):
    hog = {"__name__": "hog"}
    exec(solution(rules_for(names)), hog)
    term = ASSIGNMENT.for_course(rules_for(names), {})
    asked = {problem.name: term.questions(problem) for problem in term.problems}
    assert [len(asked[problem.name]) for problem in ASSIGNMENT.problems] == [3] * 4 + [
        2,
        2,
        2,
        3,
        2,
    ]
    for question in (question for some in asked.values() for question in some):
        *setup, last = ["", *(line[4:] for line in question.text.split("\n") if line[:3] == ">>>")]
        assert question.answer not in question.slips
        if last:
            exec("\n".join(setup), hog)
            value = eval(last, hog)
            assert hog.get(question.answer) is value or same(repr(value), question.answer)
