"""A failure shows the student's own lines as they ran, and nothing else."""

import json
import re

import pytest
from helpers import classic, copy_kit, edited, flat, redefined, run
from hypothesis import given, settings
from hypothesis import strategies as st
from verdicts import student_with, told, verdict

from autograder import solution_for
from hogkit.engine import trace
from hogkit.engine.assignment import load_assignment
from hogkit.engine.report import to_gradescope
from hogkit.engine.results import from_data, to_data
from hogkit.engine.run import Grading, Options, grade

HOG = classic("hog")
STOPS = ("pig_out = True", "return 1")
ONE_WAY = (" or score1 == 2 * score0", "")


def whole(code, *args):
    """Return every row of the trace of f(*ARGS), in a file of CODE alone."""
    with student_with("pig", code) as student:
        [seen] = student.observe("call", [("f", args)])
        facts = trace.run_again(seen, trace.plan(student.outline, most_steps=trace.WHOLE))
        return [flat(row) for row in trace.Telling(trace.Trace(facts), student.outline).whole()]


def official(text, game="hog"):
    options = Options(seed="secret", solution=solution_for(game))
    return grade(load_assignment(game), f"{game}.py", text.encode(), options)


def test_a_helper_a_closure_and_a_global_are_followed():
    code = "N = 1\ndef add(a):\n def by(b):\n  return a + b + N\n return by\ndef f(x):\n y = add(x)(3)\n return y"
    assert whole(code, 2) == [
        "6 f(x=2)",
        "7 y = add(x)(3)",
        "2 | add(a=2)",
        "5 | return by → returns by",
        "3 | by(b=3) → a = 2, N = 1",
        "4 | return a + b + N → returns 6",
        "7 y = add(x)(3) → add(2) gives by; by(3) gives 6; y = 6",
        "8 return y → returns 6",
    ]


def test_each_level_of_a_recursion_has_its_own_values():
    rows = whole("def f(n):\n if n:\n  return n + f(n - 1)\n return 0", 1)
    assert rows[1:] == [
        "2 if n: → True",
        "3 return n + f(n - 1)",
        "1 | f(n=0)",
        "2 | if n: → False",
        "4 | return 0 → returns 0",
        "3 return n + f(n - 1) → f(0) gives 0; returns 1",
    ]


@pytest.mark.parametrize(
    ("body", "last"),
    [
        ("x = max(n,\n  2,\n  3)\n return x", ["2 x = max(n, 2, 3) → x = 3", "5 return x → returns 3"]),
        ("x = [i for i in range(3)]\n return n", ["2 x = [i for i in range(3)] → x = [0, 1, 2]", "3 return n → returns 1"]),
        ("if n: n = 0\n return n", ["2 if n: n = 0 → n = 0", "3 return n → returns 0"]),
        ("if not n:\n  return 1", ["1 f(n=1)", "2 if not n: → False; the function ends, and gives None"]),
        ("try:\n  1 / 0\n except Exception:\n  return 5", ["5 return 5 → returns 5"]),
        ("return n.missing", ["2 return n.missing → raises AttributeError"]),
        ("def g():\n  yield 4\n return sum(g())", ["3 | yield 4 → yields 4", "4 return sum(g()) → returns 4"]),
    ],
)  # fmt: skip
def test_a_statement_is_one_step_and_says_only_what_happened(body, last):
    assert whole(f"def f(n):\n {body}", 1)[-len(last) :] == last


@settings(derandomize=True, deadline=None, database=None, max_examples=12)
@given(st.lists(st.tuples(st.integers(0, 5), st.sampled_from("+-*")), min_size=1, max_size=4))
def test_each_test_and_value_is_what_python_gives(branches):
    code, due, n = "def f(n):\n", [], 2
    for limit, operator in branches:
        code += f" if n > {limit}:\n  n = n {operator} 3\n"
        due.append(str(n > limit))
        if n > limit:
            n, before = eval(f"{n} {operator} 3"), n
            due += [f"n = {n}"] * (n != before)
    said = [row.split(" → ")[1] for row in whole(f"{code} return n", 2) if " → " in row]
    assert said == [*due, f"returns {n}"]


@pytest.mark.parametrize(
    "body",
    [
        "while True:\n        num_rolls += 1",
        "log = []\n    while True:\n        log.append('x' * 999)",
        "while True:\n        try: print(num_rolls)\n        except: pass",
        "return roll_dice(num_rolls + 1, dice)",
        "big = {n: [str(n) * 999] * 999 for n in range(999)}\n    return " + "0 + " * 200 + "9**999",
    ],
    ids=["loop", "growing", "caught", "recursion", "large values"],
)  # fmt: skip
def test_a_trace_is_bounded_whatever_the_code_does(body):
    text = redefined(HOG, f"def roll_dice(num_rolls, dice=six_sided):\n    {body}")
    failure = verdict("hog", text, 1).failure
    assert 2 < len(failure.ran) <= 18
    assert max(map(len, failure.ran)) <= 78
    assert len(json.dumps(failure.steps)) < 30_000
    assert ("and so on" in failure.ran[-1]) == ("while" in body)


def test_none_of_the_students_code_is_run_to_show_a_value():
    code = "class C:\n def __repr__(self): raise SystemExit\ndef f():\n x = [C(), '\\x1b[2J']\n return 1"
    assert whole(code)[1] == "4 x = [C(), '\\x1b[2J'] → x = [<C>, '\\x1b[2J']"


def test_an_objects_attributes_are_shown_but_no_property_is_run():
    code = (
        "class P:\n def __init__(self): self.score = 0\nclass Q:\n __dict__ = property(exit)\n"
        "def f():\n p, q = P(), Q()\n p.score += 3\n return 1"
    )
    said = " ".join(whole(code))
    assert "p.score += 3 → p = <P score=3>" in said
    assert "q = <Q>" in said


def test_a_long_line_that_is_printed_keeps_both_ends():
    said = " ".join(whole("def f():\n print('start', 'x ' * 999, 62)\n return 1"))
    assert "prints 'start x" in said
    assert "x 62'" in said


def test_a_case_that_rests_on_chance_is_traced_with_the_same_dice():
    rare = ("total += outcome", "total += outcome + (random.random() < 0.03)")
    failure = verdict("hog", "import random\n" + edited(HOG, rare), 1).failure
    assert failure.ran[-1].endswith(f"returns {failure.actual}")
    assert failure.diagnosis == ""


def test_a_case_that_goes_another_way_is_not_shown_as_if_it_were_the_same():
    text = redefined(HOG, "import time\ndef select_dice(a, b):\n return time.perf_counter_ns()")
    failure = verdict("hog", text, 3).failure
    assert (failure.ran, "went another way" in failure.what) == ([], True)


@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("hog", [("(roll_dice)(num_rolls, dice)", "(roll_dice(num_rolls, dice))")]),
        ("hog", [STOPS, ("(roll_dice)(num_rolls, dice)", "(roll_dice)(num_rolls, dice, 1)")]),
        ("hog", [("result / num", "result // num"), ("mean = make_averaged(roll_dice)(num_rolls, dice)", "mean = make_averaged(roll_dice)")]),
        ("hog", [STOPS, ("// 10", "/ 10"), ONE_WAY, ("outcome = dice()", "outcome = dice(i)")]),
        ("hog", [("strategy0(score0, score1)", "strategy0(score0)"), ("fn(*args)", "fn")]),
        ("pig", [("roll = rollDice()", "roll = rollDice")]),
        ("pig", [("roll = rollDice()", "roll = rollDice(2)"), ("return 15", "return 16")]),
        ("pig", [("strategy(total, ", "strategy("), ("first += turn(first, ", "first += turn(")]),
    ],
)  # fmt: skip
def test_no_name_of_ours_is_shown_in_a_retried_run_either(game, changes):
    text = edited(classic(game), *changes)
    shown = json.dumps([to_data(check.failure) for check in official(text, game).checks])
    ours = r"<locals>|_stand_in|Scripted|best_dice|counted|quietly|pigged_out|free_bacon|canChoose|method"
    assert not re.findall(ours, shown)
    assert "raises" in shown


def test_a_retried_trace_has_none_of_our_lines_and_nothing_copied_from_them():
    spy = "def take_turn(n, score, dice=None):\n copy = roll_dice.__code__.co_varnames\n return roll_dice(2, dice)"
    text = redefined(edited(HOG, ("pig_out = True", "pass")), spy)
    failure = official(text).problems[1].failure
    assert "copy = ('num_rolls', 'dice', 'total', '…'" in flat(" ".join(failure.ran))
    assert "pigged" not in str(to_data(failure))
    assert all(code.strip() in text for _, _, code, _, _ in failure.steps[1:])


def test_tracing_changes_no_mark_and_a_passing_file_is_never_traced(monkeypatch):
    # With each call this file changes, so any extra call could move a later verdict.
    counting = ("    total = 0\n", "    CALLS.append(0)\n    total = len(CALLS) % 97 == 0\n")
    text = "CALLS = []\n" + edited(HOG, counting, ONE_WAY)
    traced = official(text)
    assert all(check.failure.ran for check in traced.checks if check.failure)
    monkeypatch.setattr(trace, "run_again", lambda *_: pytest.fail("It was traced."))
    assert official(HOG).correctness == 17
    monkeypatch.setattr(Grading, "_explain", lambda *_: None)
    assert [c.points for c in official(text).checks] == [c.points for c in traced.checks]


def test_gradescope_has_the_short_form_and_a_stored_result_keeps_it():
    result = from_data(json.loads(json.dumps(to_data(official(edited(HOG, ONE_WAY))))))
    [test] = [test for test in to_gradescope(result)["tests"] if test["number"] == "4.3"]
    assert "66 if score0 == 2 * score1: → False" in flat(test["output"])
    assert len(re.findall(r"(?m)^ +\d+  ", test["output"])) == 8


@pytest.mark.parametrize(
    ("game", "number", "change", "inner"),
    [
        ("hog", "4", ONE_WAY, "outcome = dice() → outcome = 6"),
        ("pig", "6", ("second += turn", "second = turn"), "if 1 in roll: → False"),
    ],
)
def test_the_flag_that_a_failure_offers_shows_the_whole_run(game, number, change, inner, tmp_path):
    kit = copy_kit(tmp_path)
    (kit / f"{game}.py").write_text(edited(classic(game), change))
    short = run(f"{game}_grader.py", "-q", number, cwd=kit).output
    command = re.search(r"See it all run: \S+ (.*)", short)[1].split()
    done = run(*command, cwd=kit)
    assert (done.returncode, inner in flat(done.output), inner in flat(short)) == (1, True, False)
    assert "Your code ran like this:" in done.output and "…  with" not in done.output
    assert done.output == run(*command, cwd=kit).output
    assert "none to trace" in run(f"{game}_grader.py", "-q", "3", "--trace", cwd=kit).output


@pytest.mark.parametrize(
    ("change", "number", "cause"),
    [
        (("GOAL_SCORE = 100", "GOAL_SCORE = 20"), 4, "Line 6 changes GOAL_SCORE, which was given as 100"),
        (("return 1 - who", "return who - 1"), 4, "It was given with the line `return 1 - who`"),
        (("return 1 - who", "if who == 0:\n        return 0\n    return 1"), 4, "The given function other, on line 51, has been changed"),
        (("strategy1, goal=", "strategy1, lead=0, goal="), 4, "the value meant for goal lands in the added parameter lead"),
    ],
)  # fmt: skip
def test_right_code_is_not_blamed_for_given_code_that_was_changed(change, number, cause):
    result = official(edited(HOG, change))
    assert "if who" in change[1] or cause in result.notes[0]
    failures = [c.failure for c in result.problems[number - 1].checks if c.failure]
    assert failures
    for failure in failures:
        assert cause in failure.cause
        assert "lead" in cause or "play" not in [place.function for place in failure.places]


def test_a_second_def_is_told_in_place_of_not_started():
    stub = "def roll_dice(num_rolls, dice=six_sided):\n    raise NotImplementedError\n"
    result = verdict("hog", edited(HOG, ("def bacon(", stub + "def bacon(")), 1)
    assert "roll_dice is defined twice, on lines 9 and 29" in told(result)


@pytest.mark.parametrize("typed", [["1"], ["roll_dice"], ["q1"], ["problem", "1"]])
def test_a_bare_problem_is_answered_with_the_command_that_was_meant(typed):
    done = run("hog_grader.py", *typed)
    assert (done.returncode, done.stderr.split("\n")[-2].split()[1:]) == (
        2,
        ["hog_grader.py", "-q", "1"],
    )


def test_another_file_than_the_usual_one_gets_no_line_that_would_import_the_usual(tmp_path):
    (tmp_path / "hog (1).py").write_text(edited(HOG, STOPS))
    for command in (["hog_grader.py", "--file"], ["autograder.py"]):
        said = run(*command, tmp_path / "hog (1).py").output
        assert "import hog" not in said
        assert "Case:     roll_dice(2, make_test_dice(1, 1))" in said


def test_arguments_that_the_grader_changes_are_said_to_be_its_own(tmp_path):
    (copy_kit(tmp_path) / "hog.py").write_text(edited(HOG, ("range(1, 11)", "range(1, 10)")))
    said = flat(run("hog_grader.py", "-q", "6", "--trace", cwd=tmp_path).output)
    assert "make_averaged(fn=roll_dice, num_samples=2) → the grader chose these arguments" in said
    assert said.count("the grader chose") == 9
    assert "averaged(9, <test die>) gives 27.0" in said
