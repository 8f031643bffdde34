"""The graders' command lines, as a student uses them."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from helpers import ROOT, classic, copy_kit, edited, flat, run, solution

from hogkit.engine.assignment import load_assignment
from hogkit.engine.prompts import same
from hogkit.engine.report import show_rate

HOG = classic("hog")
TWO_BUGS = edited(HOG, ("% 7 == 0", "% 7 == 1"), (">= BACON_MARGIN", "> BACON_MARGIN"))


@pytest.fixture
def kit(tmp_path):
    return copy_kit(tmp_path / "my project")


@pytest.mark.parametrize(("game", "problems"), [("hog", 9), ("pig", 7)])
def test_the_solution_passes_from_any_folder_with_nothing_installed(game, problems, tmp_path):
    done = run("-S", ROOT / f"{game}_grader.py", cwd=tmp_path)
    assert (done.returncode, done.output.count(" passed (")) == (0, problems)
    assert "disagrees" not in done.output
    assert ("Exact win rate against always_roll(5): 0.80799" in done.output) == (game == "hog")


def test_it_stops_at_the_first_failure_unless_told_to_go_on(kit):
    (kit / "hog.py").write_text(TWO_BUGS)
    first, everything = run("hog_grader.py", cwd=kit), run("hog_grader.py", "--all", cwd=kit)
    assert (first.returncode, everything.returncode) == (1, 1)
    assert "Problem 4" not in first.output
    assert "play .................... blocked by Problem 3" in everything.output
    assert "bacon_strategy .......... FAILED" in everything.output
    for done in (first, everything):
        assert done.output.endswith(" hog_grader.py -q 3\n")
        assert done.output.count("\n") <= 26 + 8


@pytest.mark.skipif(os.name == "nt", reason="uses a POSIX shell")
def test_the_next_command_works_as_printed(kit):
    (kit / "hog.py").write_text(TWO_BUGS)
    command = run(kit / "hog_grader.py", "-q", "play", cwd=kit.parent).output.split("Next: ")[1]
    again = subprocess.run(command, shell=True, cwd=kit.parent, capture_output=True, text=True)
    assert again.stdout.startswith("Problem 3: select_dice ............. FAILED")


@pytest.mark.parametrize("flags", [["-q", "0"], ["-q", "roll"], ["-q"], ["--nonsense"]])
def test_wrong_usage_exits_with_2(flags):
    done = run("hog_grader.py", *flags)
    assert done.returncode == 2
    assert "roll_dice" in done.stderr or "usage" in done.stderr


def test_a_students_own_example_is_run_and_costs_nothing(kit):
    own = '    10\n    >>> roll_dice(1, make_test_dice(5))\n    6\n    """\n    assert type'
    (kit / "hog.py").write_text(edited(HOG, ('    10\n    """\n    assert type', own)))
    done = run("hog_grader.py", "-q", "1", cwd=kit)
    assert done.returncode == 0
    assert "roll_dice(1, make_test_dice(5)) should show 6, but ends with 5" in flat(done.output)


def test_an_example_that_replaces_the_dice_does_not_reach_the_checks(kit):
    example = (
        'six-sided.\n\n    >>> import hog\n    >>> hog.four_sided = make_test_dice(1)\n    """'
    )
    (kit / "hog.py").write_text(edited(HOG, ('six-sided."""', example)))
    assert run("hog_grader.py", "-q", "3", cwd=kit).returncode == 0


def test_prints_for_the_failing_case_are_shown_and_capped(kit):
    noisy = "total += outcome + 1\n        [print('sum is', total) for _ in range(99)]"
    (kit / "hog.py").write_text(edited(HOG, ("total += outcome", noisy)))
    said = run("hog_grader.py", cwd=kit).output
    assert "prints 'sum is 3" in said
    assert said.count("sum is 3") < 14


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_is_for_terminals_and_honours_no_color(no_color, coloured):
    reader, terminal = os.openpty()
    env = {**os.environ, "NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([sys.executable, "hog_grader.py", "-q", "1"], stdout=terminal, cwd=ROOT, env=env)
    assert (b"\x1b[" in os.read(reader, 9999)) == coloured
    assert "\x1b" not in run("hog_grader.py", "-q", "1").output


def test_predictions_explain_a_wrong_guess_and_lock_nothing():
    done = run("hog_grader.py", "-q", "1", "-u", stdin="10\n\n11\n1\n6\nfour\n")
    assert done.returncode == 0
    for said in ("That is the sum, but one die shows 1", "It is 5.", "1 of 3 right first time"):
        assert said in flat(done.output)
    assert run("pig_grader.py", "-u").output.endswith("Stopped.\n")


@pytest.mark.parametrize("game", ["hog", "pig"])
def test_the_predictions_answers_are_what_the_solution_gives(game):
    assignment = load_assignment(game)
    table = {problem.name: assignment.questions(problem) for problem in assignment.problems}
    assert all(table.values())
    names = {"__name__": game}
    exec(solution(game), names)
    checked = 0
    for question in (q for asked in table.values() for q in asked):
        *setup, last = [""] + [line[4:] for line in question.text.split("\n") if line[:3] == ">>>"]
        if last and not question.text.startswith("The "):  # Those need typing or fixed rolls.
            exec("\n".join(setup), names)
            value = eval(last, names)
            assert names.get(question.answer) is value or same(repr(value), question.answer)
            checked += 1
    assert checked >= 6


@pytest.mark.parametrize(("game", "total", "last"), [("hog", 20, "10"), ("pig", 40, "8")])
def test_the_autograder_writes_gradescopes_format(game, total, last, tmp_path):
    shutil.copy(ROOT / f"{game}.py", tmp_path / "work.py")
    done = run("-S", "autograder.py", tmp_path / "work.py", "--results", tmp_path / "r.json")
    results = json.loads((tmp_path / "r.json").read_text())
    assert (done.returncode, results["score"], results["output_format"]) == (0, total, "text")
    numbers = [test["number"].split(".")[0] for test in results["tests"]]
    assert sorted(set(numbers), key=int) == [str(n) for n in range(1, int(last) + 1)]
    rate = {"name": "Win rate", "value": pytest.approx(0.8079894352, abs=1e-9), "order": "desc"}
    assert results["leaderboard"] == ([rate] if game == "hog" else [])


def test_results_never_overwrite_a_submission(tmp_path):
    (tmp_path / "hog.py").write_text(HOG)
    assert (
        run("autograder.py", tmp_path / "hog.py", "--results", tmp_path / "hog.py").returncode == 2
    )
    assert (tmp_path / "hog.py").read_text() == HOG


def test_the_points_are_the_assignments():
    assert [p.points for p in load_assignment("hog").problems] == [2, 1, 1, 3, 2, 2, 1, 2, 3]
    assert [p.points for p in load_assignment("pig").problems] == [4, 4, 4, 6, 6, 6, 4]


@pytest.mark.parametrize(
    ("rate", "shown"), [(0.5899996, "0.58999"), (0.590002, "0.59000"), (0.5999996, "0.60000")]
)
def test_a_rate_is_never_rounded_up_across_a_threshold(rate, shown):
    assert show_rate(rate, (0.575, 0.585, 0.59)) == shown
