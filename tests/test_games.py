"""The games themselves: known values, and every prompt."""

import doctest
import os
import random
import re
import select
import shutil
import signal
import subprocess
import sys

import pytest
from helpers import ROOT, copy_kit, edited, flat, run, solution
from hypothesis import given, settings
from hypothesis import strategies as st

import dice
import hog
import pig
import ucb
from hogkit.hog.problems.play import games, referee
from hogkit.hog.problems.play.referee import Turn
from hogkit.hog.rules import CLASSIC
from hogstaff.course.markers import strip_solutions


@pytest.mark.parametrize(
    ("first", "second", "scores"),
    [
        (5, 5, (92, 106)),
        (2, 2, (17, 102)),
        (2, 10, (19, 120)),
        (0, 0, (91, 103)),
        (0, 2, (106, 56)),
    ],
)
def test_hogs_known_games(first, second, scores, monkeypatch):
    monkeypatch.setattr(hog, "four_sided", dice.make_test_dice(1))
    monkeypatch.setattr(hog, "six_sided", dice.make_test_dice(3))
    assert hog.play(hog.always_roll(first), hog.always_roll(second)) == scores


def test_pigs_known_game(monkeypatch, capsys):
    rolls = iter([(6, 3), (4, 4), (2, 6), (3, 4), (3, 6), (4, 6), (5, 3), (3, 5), (6, 2)])
    answers = iter("hrrrh")
    monkeypatch.setattr(pig, "rollDice", rolls.__next__)
    monkeypatch.setattr("builtins.input", lambda _: next(answers))
    assert pig.play(50, 50, 5, pig.holdIfWinning, pig.human) == 2
    printed = capsys.readouterr().out
    for first, second in [(9, 0), (9, 23), (25, 23), (25, 57)]:
        assert f"Player 1 has {first}, Player 2 has {second}." in printed
    assert [*rolls, *answers] == []


@pytest.mark.parametrize("typed", ["h", "H", "hold", "  Hold "])
def test_our_human_takes_hold_in_any_form(typed, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda _: typed)
    assert pig.human(9, 0, 0, 50) is False


@pytest.mark.parametrize("module", [hog, dice, pig])
def test_the_docstring_examples_hold_under_doctest_too(module):
    failed, tried = doctest.testmod(module)
    assert (failed, tried > 0) == (0, True)


def test_fair_dice_repeat_under_a_seed():
    def rolls():
        random.seed(1)
        return [dice.four_sided() for _ in range(100)]

    assert rolls() == rolls()
    assert set(rolls()) == {1, 2, 3, 4}


def test_trace_nests_calls(capsys):
    @ucb.trace
    def down(n):
        return down(n=n - 1) + 1 if n else ucb.log("bottom") or 0

    assert down(1) == 1
    lines = ["down(1):", "    down(n=0):", "        bottom", "    down(n=0) -> 0", "down(1) -> 1"]
    assert capsys.readouterr().out.splitlines() == lines


def test_main_interact_and_log_current_line(tmp_path):
    shutil.copy(ROOT / "ucb.py", tmp_path)
    script = "from ucb import *\n@main\ndef go(word):\n log_current_line()\n interact('Look')\n"
    (tmp_path / "demo.py").write_text(script)
    output = run("demo.py", "oink", cwd=tmp_path, stdin="word * 2\n").output
    assert "Now at demo.py, line 4, in go" in output
    assert "'oinkoink'" in output
    assert run("-c", "import demo; print(demo.go.__name__)", cwd=tmp_path).output == "go\n"


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.integers(0, 10**6), st.integers(1, 100))
def test_the_referee_accepts_our_play_and_no_other_result(seed, goal):
    game = games.random_game(random.Random(seed), CLASSIC, goal)
    turns = []

    def strategy(player):
        def choose(score, other):
            turns.append(Turn(player, score, other, len(game[len(turns)])))
            return turns[-1].choice

        return choose

    def die(sides):
        def roll():
            turns[-1].rolls.append((sides, game[len(turns) - 1][len(turns[-1].rolls)]))
            return turns[-1].outcomes[-1]

        return roll

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(hog, "four_sided", die(4))
        patch.setattr(hog, "six_sided", die(6))
        first, second = hog.play(strategy(0), strategy(1), goal)
    assert referee.Review(turns, (first, second), goal, CLASSIC).wrong_turns == []
    wrong = referee.Review(turns, (first + 1, second), goal, CLASSIC).wrong_turns[0]
    assert wrong.number == len(game)
    assert wrong.describe().what


@pytest.mark.parametrize(
    ("game", "name", "typed", "returned"),
    [
        ("hog", "roll_dice", "two 0 2 7 4 6", "10"),
        ("hog", "take_turn", "0 100 47", "8"),
        ("hog", "take_turn", "2 47 1 6", "1"),
        ("hog", "select_dice", "4 24", "four_sided"),
        ("hog", "play", "11 " + "0 " * 60, "(91, 103)"),
        ("hog", "make_averaged", "3,1,5,6 1000", "3.75"),
        ("hog", "max_scoring_num_rolls", "d20 test 3", "10"),
        ("hog", "bacon_strategy", "50 70", "0"),
        ("hog", "swap_strategy", "26 17", "5"),
        ("hog", "final_strategy", "97 42", "0"),
        ("hog", "free_bacon", "forty 47", "8"),
        ("hog", "turn_points", "always_roll(0) 10 47", "8"),
        ("pig", "holdAtTarget", "9 0 0 50", "True"),
        ("pig", "rollDice", "", "("),
        ("pig", "human", "9 0 0 50 h", "False"),
        ("pig", "holdIfWinning", "8 10 18 50", "True"),
        ("pig", "getScore", "0 1 1", "15"),
        ("pig", "turn", "0 0 50 1 2 always alwaysroll 4 4 6 3", "24"),
        ("pig", "play", "1 9 2 alwaysHold alwaysHold", ""),
        ("pig", "main", "h " * 99, "None"),
    ],
)
def test_each_function_can_be_tried_with_typed_input(game, name, typed, returned):
    done = run("-S", f"{game}.py", "-i", name, stdin="\n".join(typed.split()) + "\n")
    assert done.returncode == 0
    assert f"{name} returned {returned}" in done.output


@pytest.mark.parametrize(("game", "choice"), [("hog", "take_turn"), ("pig", "getScore")])
def test_an_unknown_name_lists_the_choices(game, choice):
    done = run(f"{game}.py", "-i", "nonsense")
    assert done.returncode == 2
    assert choice in done.stderr


def test_any_helper_can_be_tried(tmp_path):
    helper = "@trace\ndef add(first, second=2, *more, last=0):\n"
    helper += "    return first + second + sum(more) + last\n"
    text = edited(solution("hog"), ("def winner(", helper + "def winner("))
    (copy_kit(tmp_path) / "hog.py").write_text(text)
    for typed, returned in (("1\n\n\n\n", 3), ("1\n3\n10, 20\n100\n", 134)):
        done = run("hog.py", "-i", "add", cwd=tmp_path, stdin=typed)
        assert done.stdout.endswith(f"add returned {returned}\n")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("hog.py -q 1", ["hog_grader.py -q 1"]),
        ("hog.py -u -q roll_dice", ["hog_grader.py -u -q roll_dice"]),
        ("pig.py -q 4", ["pig_grader.py -q 4"]),
        ("pig.py --style", ["pig_grader.py --style"]),
        ("pig.py --goal 9 --odds alwaysRoll", ["pig_grader.py --goal 9 --odds alwaysRoll"]),
        ("hog.py roll_dice", ["hog.py -i roll_dice", "hog_grader.py -q 1"]),
        ("pig.py 4", ["pig.py -i getScore", "pig_grader.py -q 4"]),
        ("hog.py free_bacon", ["hog.py -i free_bacon"]),
        ("hog.py -i fre_bacon", ["hog.py -i free_bacon"]),
        ("pig.py -i get_score", ["pig.py -i getScore"]),
        ("hog.py -i 2", ["hog.py -i take_turn"]),
        ("pig.py -q 99", ["pig.py --help", "pig_grader.py"]),
    ],
)
def test_a_mistaken_command_is_answered_with_one_that_works(typed, meant):
    done = run(*typed.split())
    assert done.returncode == 2
    assert re.findall(r"(?m): py\w* (.*)$", done.stderr) == meant
    assert [run(*command.split()).returncode for command in meant] == [0] * len(meant)


def test_a_file_with_a_command_line_of_its_own_can_still_try_a_function(tmp_path):
    start = "from hogkit.interactive import try_function\n"
    start += "raise SystemExit(try_function('pig', 'getScore', globals()))\n"
    (copy_kit(tmp_path) / "pig.py").write_text(solution("pig").split("if __name__")[0] + start)
    assert run("pig.py", cwd=tmp_path, stdin="6\n3\n").stdout.endswith("getScore returned 9\n")


PROMPTS = [
    ["hog.py", "-i", "play"],
    ["pig.py", "-i", "turn"],
    ["pig.py", "--player1", "human"],
    ["hog_grader.py", "-u"],
]


@pytest.mark.parametrize("command", PROMPTS)
def test_end_of_input_leaves_cleanly(command):
    done = run(*command)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.lower().endswith("stopped.\n")


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize("command", PROMPTS)
def test_ctrl_c_leaves_cleanly(command):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [sys.executable, *command],
        cwd=ROOT,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    ) as child:
        shown = b""
        while not shown.endswith(b": "):
            shown += os.read(child.stdout.fileno(), 9999) or pytest.fail("no prompt")
        # A signal that comes between the prompt and the read waits for the read, so send again.
        for _ in range(30):
            child.send_signal(signal.SIGINT)
            if select.select([child.stdout], [], [], 2)[0]:
                break
        assert child.stdout.read().lower().endswith(b"stopped.\n")
        assert child.stderr.read() == b""


def test_an_error_while_trying_a_function_shows_only_the_students_frames(tmp_path):
    text = edited(solution("hog"), ("total += outcome", "total += outcom"))
    (copy_kit(tmp_path) / "hog.py").write_text(text)
    done = run("hog.py", "-i", "roll_dice", cwd=tmp_path, stdin="1\n4\n")
    assert done.returncode == 1
    assert "Nothing is called outcom" in done.output
    assert "hogkit" not in done.output


def test_the_experiments_run():
    output = run("-S", "hog.py", "-r").output
    assert output.count(" on average") == 20
    assert 0.75 < float(output.split("final_strategy win rate: ")[1].split()[0]) < 0.86


def test_what_is_not_written_is_skipped_and_said_to_be(tmp_path):
    copy_kit(tmp_path)
    for game in ("hog", "pig"):
        (tmp_path / f"{game}.py").write_text(strip_solutions(solution(game)))
    done = run("hog.py", "-r", cwd=tmp_path)
    assert (done.returncode, done.output.count("skipped. Problem")) == (0, 6)
    assert "Problem 7 is not written yet" in run("pig.py", cwd=tmp_path).output


def test_pig_plays_alone_in_an_empty_folder(tmp_path):
    shutil.copy(ROOT / "pig.py", tmp_path)
    done = run("-S", "pig.py", cwd=tmp_path, stdin="h\n" * 99)
    assert done.returncode == 0
    assert "Rolled" in done.output
    assert done.output.endswith(("wins!\n", "tie!\n"))
    assert "needs the hogkit folder" in run("-S", "pig.py", "-i", "turn", cwd=tmp_path).output
    stopped = run("-S", "pig.py", cwd=tmp_path)
    assert (stopped.returncode, stopped.stderr) == (0, "")


def test_hog_says_when_it_lacks_the_kit(tmp_path):
    for name in ("hog.py", "dice.py", "ucb.py"):
        shutil.copy(ROOT / name, tmp_path)
    assert "needs the hogkit folder" in run("-S", "hog.py", "-r", cwd=tmp_path).stderr


def test_pigs_flags_set_the_game():
    computers = ["pig.py", "--player1", "holdAtTarget", "--player2", "alwaysRoll", "--seed", "3"]
    flags = [*computers, "--goal", "900", "--turns", "7", "--rolls", "2"]
    output = run(*flags).output
    assert output == run(*flags).output
    assert ("Turn 7." in output, "Turn 8." in output) == (True, False)
    assert max(turn.count("Rolled") for turn in output.split("Turn")) == 2
    assert "from 2 to 10" in flat(run("pig.py", "--rolls", "1").stderr)
