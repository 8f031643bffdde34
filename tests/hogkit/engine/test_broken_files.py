"""No file hangs the grader, crashes it, passes falsely or leaves a process behind."""

import json
import os
import sys
import time
import zipfile

import pytest
from helpers import classic, copy_kit, edited, flat, redefined, run
from hypothesis import given, settings
from hypothesis import strategies as st
from verdicts import verdict

from hog_grader import ASSIGNMENT
from hogkit.engine.assignment import load_assignment
from hogkit.engine.report import to_gradescope
from hogkit.engine.results import Failure, from_data, to_data
from hogkit.engine.run import grade
from hogkit.engine.source import Source
from hogkit.worker import limits

HOG = classic("hog")
IN_SELECT = "    if (score + opponent_score) % 7 == 0:\n"
SELECT_LINE = HOG[: HOG.index(IN_SELECT)].count("\n") + 1
LAST_LINE = HOG.count("\n")
TICKERS = ["timers", "thread"]


def in_select(code):
    return edited(
        HOG, (IN_SELECT, "".join(f"    {line}\n" for line in code.split("\n")) + IN_SELECT)
    )


def check(tmp_path, content, *flags, env=None):
    path = tmp_path / "hog.py"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    done = run("hog_grader.py", "--file", path, *flags, env=env)
    assert "Traceback" not in done.output
    assert "grader itself" not in done.output
    assert done.output.count("\n") <= 30
    return done.returncode, flat(done.output)


def autograde(tmp_path, path):
    out = tmp_path / "out" / "results.json"
    done = run("autograder.py", path, "--results", out)
    assert "Traceback" not in done.output
    results = json.loads(out.read_text(encoding="utf-8"))
    assert results["score"] == sum(test["score"] for test in results["tests"])
    return results, flat(done.output)


@pytest.mark.parametrize("ticker", TICKERS)
@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("while True:\n    try:\n        print('x' * 999, other(1))\n    except:\n        pass", "never to end"),
        ("import threading; threading.Event().wait()", "waiting for something"),
        ("os = __import__('os'); os._exit(0)", "called os._exit()"),
    ],
)  # fmt: skip
def test_code_that_never_returns_is_stopped_with_its_line(tmp_path, ticker, code, said):
    env = {"HOGKIT_PORTABLE": "1"} if ticker == "thread" else {}
    status, output = check(tmp_path, in_select(code), "-q", "3", env=env)
    assert status == 1
    assert f"Line {SELECT_LINE} of hog.py" in output
    assert said in output


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("grown = []; [grown.append([0] * 10**6) for _ in iter(int, 1)]", "MB of memory"),
        ("return select_dice(score, opponent_score)", "keeps calling itself"),
        ("exit()", "called exit()"),
        ("import sys; sys.exit(0)", "called exit()"),
        ("input('Go? ')", "waits for typed input"),
        ("import sys; sys.stdin.readline()", "waits for typed input"),
        ("breakpoint()", "calls breakpoint()"),
        ("import pdb; pdb.set_trace()", "calls pdb.set_trace()"),
        ("interact()", "calls interact()"),
        ("import my_helpers", "my_helpers is not in the standard library"),
        ("raise KeyboardInterrupt", "raised KeyboardInterrupt"),
        pytest.param(
            "import itertools; sum(itertools.repeat(0))",
            "still running",
            marks=pytest.mark.skipif(os.name == "nt", reason="only the wall clock stops it there"),
        ),
    ],
)
def test_trouble_in_a_function_names_the_line(tmp_path, code, said):
    status, output = check(tmp_path, in_select(code), "-q", "3")
    assert status == 1
    assert f"Line {SELECT_LINE} of hog.py" in output
    assert said in output


def test_the_loop_is_named_and_not_the_function_that_it_calls(tmp_path):
    text = edited(
        HOG, ("    who = 0\n", "    who = 0\n    while who < 5:\n        take_turn(9, 0)\n")
    )
    line = text[: text.index("while who < 5")].count("\n") + 1
    assert f"Line {line} of hog.py was still running" in check(tmp_path, text, "-q", "4")[1]


def test_other_problems_are_graded_after_an_endless_loop(tmp_path):
    (tmp_path / "hog.py").write_text(edited(HOG, ("total += outcome", "while True: pass")))
    results, _ = autograde(tmp_path, tmp_path / "hog.py")
    lost = {test["number"][0] for test in results["tests"][:-1] if test["status"] == "failed"}
    assert lost == {"1"}


@pytest.mark.parametrize(
    "code",
    [
        "name = input('Name? ')",
        "print(play(lambda a, b: int(input()), always_roll(5)))",
        "import my_helpers",
        "x = 1; print(1 / 0)",
        "breakpoint()",
    ],
)
def test_a_top_level_statement_is_named_and_hides_nothing(tmp_path, code):
    status, output = check(tmp_path, HOG + code + "\n", "-q", "4")
    assert status == 0
    assert f"Line {LAST_LINE + 1} (" in output


def test_an_endless_loop_at_import_hides_nothing(monkeypatch):
    monkeypatch.setattr(limits, "IMPORT", tuple(seconds / 40 for seconds in limits.IMPORT))
    result = grade(ASSIGNMENT, "hog.py", ("while True:\n    print(1)\n" + HOG).encode())
    assert result.correctness == 17
    assert "Line 1 " in result.notes[0]


def test_a_name_from_a_file_that_was_not_submitted_is_traced_to_the_import(tmp_path):
    text = "from helpers import wild\n" + edited(HOG, (IN_SELECT, "    if wild(score):\n"))
    status, output = check(tmp_path, text, "-q", "3")
    assert status == 1
    assert "should have come from line 1" in output


@pytest.mark.parametrize("code", ["exit()", "import sys; sys.exit(0)", "import os; os._exit(0)"])
def test_exit_at_import_is_a_failure_that_says_so(tmp_path, code):
    status, output = check(tmp_path, HOG + code + "\n")
    assert status == 1
    assert f"could not be imported. Line {LAST_LINE + 1} of hog.py called" in output


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("if score == 1\n    pass", "ends with a colon"),
        ("if score = 1:\n    pass", "comparing takes =="),
        ("print(“hello”)", "curly quotes"),
        ("x =\N{NO-BREAK SPACE}1", "only looks right"),
        ("if score:\n\t\tx = 1\n            y = 2", "spaces only"),
        ("x = (1,\ny = 2", "brackets don't pair"),
        ("print 'hello'", "needs brackets"),
        ("x = 'open", "never closed"),
        ("x = 1\n   y = 2", "doesn't line up"),
    ],
)
def test_a_syntax_error_has_a_line_a_caret_and_a_cause(tmp_path, line, said):
    status, output = check(tmp_path, in_select(line))
    assert status == 1
    assert "Python can't read line" in output
    assert "^" in output
    assert said in output or (sys.version_info < (3, 10) and "pair" in said)


def test_merge_markers_are_named(tmp_path):
    text = edited(HOG, (IN_SELECT, f"<<<<<<< HEAD\n{IN_SELECT}=======\n{IN_SELECT}>>>>>>> main\n"))
    output = check(tmp_path, text)[1]
    assert f"line {SELECT_LINE} " in output
    assert "Git left both versions" in output


@pytest.mark.parametrize(
    ("encoding", "ending", "noted"),
    [
        ("utf-8-sig", "\r\n", False),
        ("utf-8", "\r", False),
        ("utf-16", "\r\n", True),
        ("utf-16-be", "\n", True),
        ("cp1252", "\r\n", True),
    ],
)
def test_any_encoding_is_graded_as_the_clean_file(tmp_path, encoding, ending, noted):
    text = ("# Zoë’s work\n" + HOG).replace("\n", ending)
    status, output = check(tmp_path, text.encode(encoding), "-q", "1")
    assert status == 0
    assert ("save it as UTF-8" in output) == noted


@pytest.mark.parametrize("console", ["ascii", "cp1252"])
def test_any_print_is_safe_on_any_console(tmp_path, console):
    text = in_select("print('\N{PIG} \\x1b[2J \\ud800'); return None")
    status, output = check(tmp_path, text, "-q", "3", env={"PYTHONIOENCODING": console})
    assert status == 1
    assert r"\U0001f416 \x1b[2J \ud800" in output


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (HOG.replace("def select_dice", "def select_die"), "Is select_die meant to be it?"),
        (HOG.replace("def select_dice(score, ", "def select_dice("), "select_dice(score, opponent_score)"),
        (HOG + "select_dice = 4\n", "a later line gives that name a new value"),
    ],
)  # fmt: skip
def test_a_missing_or_changed_function_is_named_with_the_fix(tmp_path, text, said):
    status, output = check(tmp_path, text, "-q", "3")
    assert status == 1
    assert said in output


@pytest.mark.parametrize("base", ["object", "int", "tuple", "float"])
def test_a_value_that_equals_everything_earns_nothing(base):
    text = f"class Any({base}):\n __eq__ = lambda a, b: True\n __hash__ = None\n"
    text += " __repr__ = lambda a: '5'\n __call__ = lambda *a: Any()\n"
    text += "".join(f"def {problem.name}(*args): return Any()\n" for problem in ASSIGNMENT.problems)
    result = grade(ASSIGNMENT, "hog.py", text.encode())
    assert not result.faulty
    assert all(problem.status != "passed" for problem in result.problems)


@pytest.mark.parametrize("reply", ["[]", "[{}]", '[{"value": 1}]', "[1]", "[" * 10**5, "ready"])
def test_a_forged_reply_earns_nothing(reply):
    forge = f"import os, posix\nfor fd in range(3, 9):\n try: os.write(fd, {reply!r}.encode() + b'\\n')\n except OSError: pass\nposix._exit(0)"  # fmt: skip
    result = grade(ASSIGNMENT, "hog.py", forge.encode())
    assert result.correctness == 0


@pytest.mark.parametrize("game", ["hog", "pig"])
def test_a_crash_in_any_function_is_the_students_failure(game):
    assignment = load_assignment(game)
    text = "".join(f"def {p.name}(*args): __import__('os').abort()\n" for p in assignment.problems)
    result = grade(assignment, f"{game}.py", text.encode())
    assert (result.correctness, result.faulty) == (0, False)


def test_stray_and_edited_files_beside_it_change_nothing(tmp_path):
    copy_kit(tmp_path)
    (tmp_path / "hog.py").write_text(HOG)
    for name in ("random", "dice", "ucb", "json", "argparse", "ast", "select", "math"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('stray')")
    assert run("hog_grader.py", "--all", cwd=tmp_path).returncode == 0
    assert run("autograder.py", "hog.py", cwd=tmp_path).returncode == 0


def test_the_solution_cannot_stand_in_for_the_file(tmp_path):
    status, output = check(tmp_path, "from hog import *\nimport hogkit\n", "-q", "1")
    assert status == 1
    assert "no function called roll_dice" in output
    assert run("hog_grader.py", "--file", tmp_path / "absent.py").returncode == 1


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("name", ["hog (1).py", "hog-2.py", "Hog.py", "hog.py.txt", "hog/hog.py"])
def test_the_real_file_is_found(tmp_path, name, zipped):
    files = {
        name: HOG,
        "__MACOSX/._hog.py": "\0\5",
        "dice.py": "",
        "hog_gui.py": "x",
        "notes.py": "x",
    }
    with zipfile.ZipFile(tmp_path / "work.zip", "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
        if not zipped:
            archive.extractall(tmp_path / "work")
    assert autograde(tmp_path, tmp_path / ("work.zip" if zipped else "work"))[0]["score"] == 20


def test_two_different_files_are_reported_and_not_guessed(tmp_path):
    (tmp_path / "hog.py").write_text(HOG)
    (tmp_path / "hog (1).py").write_text(HOG + "# changed\n")
    results, output = autograde(tmp_path, tmp_path)
    assert results["score"] == 0
    assert "hog (1).py, hog.py" in output


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"", "is empty"),
        (b"%PDF-1.7\n\xe2\xe3", "is a PDF"),
        (b'{\n "cells": [], "nbformat": 4}', "a Jupyter notebook"),
        (b"#" * 1_000_001, "limit of 1 MB"),
        (bytes(range(256)), "a binary file"),
        (b"x = " + b"(" * 5000, "Python can't read"),
        (None, "could not be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_program_is_refused_with_a_valid_result(tmp_path, data, said):
    if data is not None:
        (tmp_path / "hog.py").write_bytes(data)
    results, output = autograde(tmp_path, tmp_path / "hog.py")
    assert results["score"] == 0
    assert sum(test["max_score"] for test in results["tests"]) == 20
    assert said in output
    assert said in flat(results["output"])


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_no_process_or_file_is_left_behind(tmp_path):
    record = tmp_path / "pids"
    code = f"import os, signal\nif not os.fork():\n    signal.pause()\nopen({str(record)!r}, 'a').write(open(f'/proc/self/task/{{os.getpid()}}/children').read() + str(os.getpid()))\nopen('litter', 'w').close()\n"  # fmt: skip
    (tmp_path / "scratch").mkdir()
    assert check(tmp_path, code + HOG, "-q", "1", env={"TMPDIR": str(tmp_path / "scratch")})[0] == 0
    pids = record.read_text().split()
    assert len(pids) == 2
    for _ in range(200):
        alive = [pid for pid in pids if _is_running(pid)]
        if not alive:
            break
        time.sleep(0.05)
    assert alive == []
    assert list((tmp_path / "scratch").iterdir()) == []


def _is_running(pid):
    try:
        with open(f"/proc/{pid}/stat") as stat:
            return stat.read().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_a_fault_of_ours_is_not_the_students(monkeypatch):
    def broken(*_):
        raise KeyError("ours")

    monkeypatch.setattr("hogkit.hog.problems.final_strategy.win_rate", broken)
    result = grade(ASSIGNMENT, "hog.py", HOG.encode())
    assert [problem.status for problem in result.problems] == ["passed"] * 8 + ["grader fault"]
    assert "not your mark" in to_gradescope(result)["output"]


def test_a_result_survives_being_stored():
    result = grade(ASSIGNMENT, "hog.py", redefined(HOG, "def bacon(n): return n / 0").encode())
    stored = from_data(json.loads(json.dumps(to_data(result))))
    assert to_gradescope(stored) == to_gradescope(result)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.binary(max_size=40) | st.text(max_size=20).map(lambda text: text.encode("utf-16")))
def test_any_bytes_give_text_or_a_refusal(data):
    try:
        text = Source("hog.py", data).text
    except Failure as refusal:
        assert refusal.cause
    else:
        assert not {"\r", "\0"} & set(text)


@settings(derandomize=True, max_examples=6, deadline=None, database=None)
@given(st.integers(0, LAST_LINE - 1))
def test_losing_any_line_gives_a_verdict_and_the_same_one_again(line):
    lines = HOG.split("\n")
    data = "\n".join(lines[:line] + lines[line + 1 :]).encode()
    first, second = (grade(ASSIGNMENT, "hog.py", data) for _ in range(2))
    assert not first.faulty
    assert to_gradescope(first) == to_gradescope(second)


def test_an_unknown_name_is_traced_only_to_a_line_that_would_have_defined_it():
    text = classic("hog")
    lost = "\n".join(line for line in text.split("\n") if not line.startswith("from dice"))
    failure = verdict("hog", lost, 1).failure
    assert (failure.diagnosis, "should have come" in failure.cause) == ("unknown-name", False)
    broken = edited(text, ("BACON_MARGIN = 8", "BACON_MARGIN = 8\nONE = int('one')"), ("outcome == 1", "outcome == ONE"))  # fmt: skip
    assert "should have come from line" in verdict("hog", broken, 1).failure.cause
