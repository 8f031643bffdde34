"""Time hog_grader.py beside ok, as whole processes, on a typical file.

python benchmarks/graders.py    (needs: pip install okpy, on Python 3.10)

ok gets 30 small cases in all. Ours runs every one of its checks.
"""

from __future__ import annotations

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import ROOT, TYPICAL_FILE, Command, race, report

MOST_FOR_ONE, MOST_FOR_ALL = 0.25, 0.65  # Shares of ok's time.
# The grader's two processes and the standard modules that they use, with no code of ours.
EMPTY_GRADER = """
import queue, subprocess, sys, tempfile
needs = "import contextlib, json, os, random, signal, threading; os._exit(0)"
worker = subprocess.Popen([sys.executable, "-S", "-c", needs])
import argparse, ast, json, typing
worker.wait()
"""
SETUP = "from hog import *"

CASES = {
    1: [f"roll_dice({n}, make_test_dice(4, 6, 1))" for n in (1, 2, 3, 4)],
    2: [f"take_turn({n}, {other}, make_test_dice(3))" for n in (0, 2) for other in (7, 35)],
    3: [f"select_dice({score}, 0) is four_sided" for score in (0, 7, 8, 99)],
    4: [f"play(always_roll(0), always_roll(0), {goal})" for goal in (1, 10, 50, 100)],
    5: [f"make_averaged(make_test_dice(3, 1, 5, 6), {n})()" for n in (1, 4, 1000)],
    6: ["max_scoring_num_rolls(make_test_dice(3))"],
    7: [f"bacon_strategy(0, {other})" for other in (0, 50, 70, 99)],
    8: [f"swap_strategy{scores}" for scores in ((23, 60), (27, 18), (50, 80), (12, 12))],
    9: ["final_strategy(0, 0)", "final_strategy(50, 70)"],
}


def shown(folder: Path, case: str) -> str:
    """Return what the prompt shows for CASE, for ok to expect."""
    command = [sys.executable, "-c", f"{SETUP}; print(repr({case}))"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def lay_out(folder: Path) -> None:
    shutil.copytree(ROOT / "hogkit", folder / "hogkit")
    for name in ("hog_grader.py", "dice.py", "ucb.py"):
        shutil.copy(ROOT / name, folder)
    shutil.copy(TYPICAL_FILE, folder / "hog.py")
    (folder / "cases").mkdir()
    for number, cases in CASES.items():
        entries = [{"code": f">>> {c}\n{shown(folder, c)}", "locked": False} for c in cases]
        suite = {"type": "doctest", "setup": f">>> {SETUP}", "cases": entries}
        test = {"name": f"q{number}", "points": 1, "suites": [suite]}
        (folder / "cases" / f"q{number}.py").write_text(f"test = {test!r}")
    config = {"name": "Hog", "endpoint": "", "src": ["hog.py"], "tests": {"cases/q*.py": "ok_test"}}
    (folder / "hog.ok").write_text(json.dumps({**config, "protocols": ["grading"]}))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=30)
    rounds = parser.parse_args().rounds
    ok = ["-c", "from client.cli.ok import main; main()", "--local", "--no-update"]
    with tempfile.TemporaryDirectory() as scratch:
        lay_out(folder := Path(scratch))
        commands = {
            "bare interpreter": Command(folder, ["-c", "pass"], ""),
            "a grader that does nothing": Command(folder, ["-c", EMPTY_GRADER], ""),
            "ok -q q1": Command(folder, [*ok, "-q", "q1"], "4 test cases passed"),
            "hog_grader.py -q 1": Command(folder, ["hog_grader.py", "-q", "1"], "passed"),
            "ok, all": Command(folder, ok, "30 test cases passed"),
            "hog_grader.py, all": Command(folder, ["hog_grader.py"], "Exact win rate"),
        }
        _, _, ok_one, one, ok_all, whole = race(commands, rounds)
    one, whole = one / ok_one, whole / ok_all
    return report(
        {
            f"-q 1 takes {one:.2f} of ok's time, at most {MOST_FOR_ONE}": one <= MOST_FOR_ONE,
            f"all take {whole:.2f} of ok's time, at most {MOST_FOR_ALL}": whole <= MOST_FOR_ALL,
        }
    )


if __name__ == "__main__":
    sys.exit(main())
