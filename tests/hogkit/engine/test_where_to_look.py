"""A failure names the function at fault, and one line only where the run shows it."""

import sys

import pytest
from helpers import classic, edited, flat, redefined
from verdicts import told, verdict

from autograder import solution_for
from hogkit.engine.assignment import load_assignment
from hogkit.engine.report import to_gradescope
from hogkit.engine.results import FAILED, from_data, to_data
from hogkit.engine.run import Options, grade
from hogkit.pig.rules import PigRules

HOG = classic("hog")
BACON = "return max(opponent_score // 10, opponent_score % 10) + 1"
NO_BRACKETS = ("(score + opponent_score) % 7", "score + opponent_score % 7")


def line_of(text, code):
    return text[: text.index(code)].count("\n") + 1


def blamed(text, number):
    failure = verdict("hog", text, number).failure
    for place in failure.places:
        assert place.first == line_of(text, f"def {place.function}(") < place.last
    return [place.function for place in failure.places], failure.line


def official(text, game="hog"):
    options = Options(solution=solution_for(game))
    return grade(load_assignment(game), f"{game}.py", text.encode(), options)


def test_a_wrong_value_names_the_function_and_no_line():
    assert blamed(edited(HOG, ("    return total", "    return min(total, 55)")), 1) == (
        ["roll_dice"],
        0,
    )


def test_a_helper_that_did_not_run_is_not_named():
    text = edited(
        HOG, ("return roll_dice(num_rolls, dice)", "return roll_dice(num_rolls, dice) + 1")
    )
    assert blamed(text, 2) == (["take_turn"], 0)


def test_a_helper_that_an_earlier_problem_passes_with_is_not_named():
    assert blamed(edited(HOG, (">= BACON_MARGIN", "> BACON_MARGIN")), 7) == (["bacon_strategy"], 0)


def test_an_error_inside_an_earlier_problem_names_only_the_caller_that_ran():
    text = edited(HOG, ("return roll_dice(num_rolls, dice)", "return roll_dice(num_rolls, dice())"))
    assert blamed(text, 2)[0] == ["take_turn"]


def test_a_return_that_cuts_an_inner_function_short_is_named():
    text = edited(HOG, ("return result / num_samples", "    return result / num_samples"))
    assert blamed(text, 5) == (["make_averaged"], line_of(text, "return result /"))


LOOP = "while score0 < goal and score1 < goal:"


def test_a_condition_that_returns_nothing_is_named():
    helper = "def over(score, goal):\n    score >= goal\ndef winner("
    text = edited(
        HOG, (LOOP, "while not over(max(score0, score1), goal):"), ("def winner(", helper)
    )
    assert blamed(text, 4) == (["over"], 0)


def test_the_last_of_many_helpers_is_not_left_out():
    chain = "".join(f"def h{n}(score):\n    return h{n + 1}(score)\n" for n in range(4))
    chain += "def h4(score):\n    return score - 1\ndef winner("
    text = edited(HOG, (LOOP, "while h0(max(score0, score1)) < goal:"), ("def winner(", chain))
    assert "h4" in blamed(text, 4)[0]


def test_a_helper_with_no_return_is_named_and_not_its_caller():
    text = edited(HOG, (BACON, BACON.removeprefix("return ")))
    assert blamed(text, 2) == (["bacon"], 0)
    assert "The helper bacon ends without" in flat(told(verdict("hog", text, 2)))


def test_a_helper_that_only_prints_is_not_blamed_for_its_none():
    text = edited(HOG, ("    return total", "    show(total)")) + "\ndef show(n):\n    print(-n)\n"
    assert blamed(text, 1) == (["roll_dice"], 0)


def test_a_return_that_gives_none_is_not_said_to_be_missing():
    text = edited(HOG, ("    return total", "    return [].append(total)"))
    assert blamed(text, 1) == (["roll_dice"], line_of(text, "[].append"))
    assert "What roll_dice returns" in told(verdict("hog", text, 1))


def test_an_error_in_a_helper_names_it_everywhere():
    text = edited(HOG, (BACON, "return 1 // (opponent_score - opponent_score)"))
    line = line_of(text, "return 1 //")
    assert blamed(text, 2) == (["bacon"], line)
    result = from_data(to_data(official(text)))
    [test] = [test for test in to_gradescope(result)["tests"] if test["number"] == "2.1"]
    assert f"Where: line {line}, in bacon (lines" in flat(test["output"])


def test_after_a_retry_the_points_the_rate_and_the_words_are_from_one_run():
    mine = """
    def final_strategy(score, other):
        return 4 if select_dice(score, other) is four_sided else swap_strategy(score, other)
    """
    right = redefined(HOG, mine)
    due, again = (official(text).problems[8] for text in (right, edited(right, NO_BRACKETS)))
    assert (again.points, again.notes[1]) == (due.points, f"Tried again: {due.notes[0]}")
    assert again.measures["win_rate_retried"] == due.measures["win_rate"]
    assert again.measures["win_rate"] != due.measures["win_rate"]
    assert again.notes[0].startswith("As handed in: Exact win rate")
    assert (again.failure.what, again.failure.actual) == (due.failure.what, due.failure.actual)


def test_what_still_fails_after_a_retry_is_not_blamed_on_the_earlier_problem():
    play = official(
        edited(HOG, NO_BRACKETS, ("score0 < goal and score1 < goal", "max(score0, score1) < 100"))
    ).problems[3]
    assert (play.status, play.blocked_by, play.failure.diagnosis) == (FAILED, [], "ignores-goal")
    assert "Fix" not in " ".join(play.notes)


@pytest.mark.parametrize("copy", ["print({})", "raise ValueError({})", "return {}"])
def test_a_retry_shows_nothing_of_our_answer(copy):
    spy = copy.format("roll_dice.__code__.co_varnames")
    text = redefined(
        edited(HOG, ("pig_out = True", "pass")), f"def take_turn(n, score, dice=None):\n    {spy}"
    )
    assert "pigged_out" not in str(to_data(official(text)))


def test_a_retry_still_quotes_the_students_own_words():
    own = "def take_turn(n, score, dice=None):\n    return f'Rolled {roll_dice(2, lambda: 1)}'"
    text = redefined(edited(HOG, ("pig_out = True", "pass")), own)
    assert official(text).problems[1].failure.actual == "'Rolled 1'"


def test_what_passes_by_a_ruling_is_not_said_to_pass_beside_a_failure():
    result = verdict("hog", edited(HOG, ("// 10", "/ 10")), 2, stop_at_failure=False)
    assert (result.status, result.notes) == (FAILED, [])


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python reads these lines")
@pytest.mark.parametrize(
    "line", ['print(f"{row["mean"]}")', 'x = f"{", ".join(row)}"', "def first[T](row): pass"]
)
def test_newer_syntax_gets_no_invented_cause_and_names_both_pythons(line):
    assignment = load_assignment("pig").for_course(PigRules(), {}, "3.12")
    refusal = grade(assignment, "pig.py", f"{line}\n".encode()).refusal
    assert refusal.cause == ""
    assert "This is Python {}.{}.".format(*sys.version_info) in refusal.what
    assert "Your course marks with Python 3.12." in refusal.what


def test_a_file_with_too_much_code_to_read_is_refused_with_the_limit():
    refusal = official(HOG + "TABLE = [" + "1," * 100_000 + "]").refusal
    assert (refusal.diagnosis, "150,000" in refusal.what) == ("file-too-big", True)


def test_our_play_stands_in_though_the_file_has_lost_goal_score():
    text = edited(HOG, ("GOAL_SCORE = 100", ""), (BACON, BACON.replace("max", "min")))
    result = official(text)
    assert not result.faulty
    assert result.problems[7].points == 2


def test_a_name_that_a_failed_import_lost_is_placed_at_that_import():
    text = edited(HOG, ("from dice import", "from Dice import"))
    assert blamed(text, 3) == ([], line_of(text, "from Dice"))


def test_endless_recursion_is_placed_at_the_call_that_repeats():
    text = edited(HOG, ("return bacon_strategy(score,", "return swap_strategy(score,"))
    assert blamed(text, 8) == (["swap_strategy"], line_of(text, "return swap_strategy(score,"))


def test_an_error_in_a_class_of_the_students_own_is_placed_there():
    cup = "class Cup:\n    def shake(self, dice):\n        return dice(1)\ndef bacon("
    text = edited(HOG, ("outcome = dice()", "outcome = Cup().shake(dice)"), ("def bacon(", cup))
    assert [place.function for place in verdict("hog", text, 1).failure.places] == ["Cup"]


def test_a_none_that_is_only_passed_on_is_placed_where_it_arose():
    code = """
    def roll_dice(num_rolls, dice=six_sided):
        def loop(left, total):
            if not left:
                return total
            loop(left - 1, total + dice())
        return loop(num_rolls, 0)
    """
    text = redefined(HOG, code)
    assert blamed(text, 1) == (["roll_dice"], line_of(text, "loop(left - 1"))
