"""Style follows the Assignment: its points, its optional parts, its problems and its rules."""

import re

import pytest
from style_samples import edited, sample, solution, starter, typed_into

from hog_grader import ASSIGNMENT
from hogkit.author import Problem
from hogkit.engine.assignment import Assignment
from hogkit.engine.report import show_points
from hogkit.style import criteria, review

MESSY = typed_into(starter("hog"), sample("hog_messy"))
TIDY = typed_into(starter("hog"), sample("hog_tidy_loops"))


def course(**points):
    return ASSIGNMENT.for_course(ASSIGNMENT.rules, points)


def rules(text, assignment=ASSIGNMENT):
    return [finding.rule for finding in review(assignment, text).findings]


@pytest.mark.parametrize(("most", "earned"), [(1, 1 / 6), (4.5, 0.5), (10, 1.5)])
def test_the_mark_its_costs_and_the_rubric_scale_together(most, earned):
    assignment = course(composition=most)
    assert review(assignment, TIDY).points == most
    result = review(assignment, MESSY)
    assert (result.points, result.max_points) == (pytest.approx(earned), most)
    costs = re.findall(r": -([\d.]+)\)", str([finding.message for finding in result.findings]))
    assert result.points + sum(map(float, costs)) == pytest.approx(most, abs=0.0051 * len(costs))
    assert sum(criterion.points for criterion in criteria(assignment)) == pytest.approx(most)
    for criterion in criteria(assignment):
        assert all(show_points(c) in criterion.description for c in criterion.costs.values())
        assert most == 1 or not any(n % 0.25 for n in (criterion.points, *criterion.costs.values()))


def test_an_optional_problem_costs_nothing_left_out_or_half_done():
    assignment = course(final_strategy=0)
    left_out = starter("hog", range(1, 9))
    stub = 'raise NotImplementedError("Problem 9 is not written yet.")'
    half_done = edited(left_out, stub, "return zz(score)") + "def zz(q):\n    print(q)\n    w = 1\n"
    assert [review(assignment, text).points for text in (left_out, half_done)] == [3, 3]
    assert rules(left_out) == ["not-started"]


def test_a_fixed_strategy_under_the_placeholder_is_an_answer():
    stub = 'raise NotImplementedError("Problem 9 is not written yet.")'
    assert rules(edited(starter("hog", range(1, 9)), stub, "return 6")) == ["undescribed-strategy"]


def test_a_new_problem_needs_only_its_row():
    def check(exam):
        """Prints the turn."""

    row = Problem(10, "show_turn(count, *extra, die=four_sided)", [(1, check)], calls=["take_turn"])
    assignment = Assignment(ASSIGNMENT.project, [*ASSIGNMENT.problems, row])
    text = TIDY + "def show_turn(count, *extra, die=four_sided):\n    print(take_turn(count, 0))\n"
    text += "    return count\n"
    assert (rules(text, assignment), review(assignment, text).number) == ([], 11)
    assert rules(TIDY, assignment) == ["not-started"]
    assert rules(edited(text, "take_turn(count, 0)", "count"), assignment) == ["missing-call"]
    assert rules(edited(text, "(count, *extra", "(rolls, *extra"), assignment) == [
        "changed-signature"
    ]


@pytest.mark.parametrize("edit", [("goal: int = GOAL_SCORE", f"goal={goal}") for goal in (50, 100)])
def test_a_default_may_be_spelled_out_but_not_changed(edit):
    text = edited(solution("hog"), *edit)
    assert rules(text) == ["changed-signature"] * (edit[1] == "goal=50")


def test_a_row_that_leaves_a_default_out_is_refused():
    with pytest.raises(ValueError, match="Write out each default"):
        Problem(1, "roll_dice(num_rolls, dice=)", [])


BACON = ["3 + abs({b} // 10 - {b} % 10)", "12 - {b} % 12", "2 + (3 * ({b} // 10) + {b} % 10) % 10"]
WILD = ["abs({a} - {b}) % 6 == 0", "{a} % 10 + {b} % 10 >= 14", "{a} % 10 == 7 or {b} % 10 == 7"]
SWAP = ["abs({a} - {b}) == 15", "({a} + {b}) % 19 == 0", "{a} % 10 + {b} % 10 == 14"]
ANSWERS = '''
def take_turn(num_rolls, opponent_score, dice=six_sided):
    return roll_dice(num_rolls, dice) if num_rolls else {bacon}
def select_dice(score, opponent_score):
    return four_sided if {wild} else six_sided
def play(strategy0, strategy1, goal=GOAL_SCORE):
    score, opponent_score, turns = 0, 0, 0
    while max(score, opponent_score) < goal:
        strategy = strategy0 if turns % 2 == 0 else strategy1
        dice = select_dice(score, opponent_score)
        score += take_turn(strategy(score, opponent_score), opponent_score, dice)
        if {swap}:
            score, opponent_score = opponent_score, score
        pass  # play
def swap_strategy(score, opponent_score):
    score += take_turn(0, opponent_score)
    return 0 if ({swap}) and score < opponent_score else bacon_strategy(score, opponent_score)
def final_strategy(score, opponent_score):
    """Look ahead for swaps and for four-sided dice."""
    if ({swap}) or ({wild}) or (opponent_score - score) // 10 == 3:
        return 0
    pass  # final
'''


def answered(bacon, wild, swap):
    """Return a tidy file for these rules, and each rule's code in it."""
    code = {"bacon": bacon, "wild": wild, "swap": swap}
    code = {slot: rule.format(a="score", b="opponent_score") for slot, rule in code.items()}
    text = starter("hog", [1, 5, 6]) + ANSWERS.format(**code)
    text += "def bacon_strategy(score, opponent_score):\n    return take_turn(0, opponent_score)\n"
    return text, code


@pytest.mark.parametrize("bacon", BACON)
@pytest.mark.parametrize("wild", ["str({a})[-1] == '7' or str({b})[-1] == '7'", "{a} % 12 == 0"])
def test_a_rule_is_no_copy_of_another_that_does_like_arithmetic(bacon, wild):
    text, _ = answered(bacon, wild, "int(str({a})[-1]) + int(str({b})[-1]) == 14")
    assert rules(text) == []


@pytest.mark.parametrize("bacon", BACON)
@pytest.mark.parametrize("wild", WILD)
@pytest.mark.parametrize("swap", SWAP)
def test_a_copy_of_a_rule_is_found_whatever_the_rule(bacon, wild, swap):
    text, code = answered(bacon, wild, swap)
    assert rules(text) == []
    for title, place, slot in [
        ("Free Bacon", "final", "bacon"),
        ("Hog Wild", "final", "wild"),
        ("Swine Swap", "play", "swap"),
    ]:
        copied = edited(text, f"pass  # {place}", f"return {code[slot]}")
        (finding,) = review(ASSIGNMENT, copied).findings
        assert finding.message.startswith(title)
