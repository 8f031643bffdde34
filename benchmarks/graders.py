"""Time hog_grader.py beside gradescope-utils and ok, as whole processes, on a typical file.

python benchmarks/graders.py    (needs: pip install gradescope-utils okpy)

The other graders get 30 small cases in all. Ours runs every one of its checks.
"""

from __future__ import annotations

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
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

UNITTEST = """\
import sys, unittest
from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
{setup}

class Problem1(unittest.TestCase):
{tests}

JSONTestRunner(stream=sys.stdout).run(unittest.defaultTestLoader.loadTestsFromTestCase(Problem1))
"""


def shown(folder: Path, case: str) -> str:
    """Return what the prompt shows for CASE, for the other graders to expect."""
    command = [sys.executable, "-c", f"{SETUP}; print(repr({case}))"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def lay_out(folder: Path) -> None:
    shutil.copytree(ROOT / "hogkit", folder / "hogkit")
    for name in ("hog_grader.py", "dice.py", "ucb.py"):
        shutil.copy(ROOT / name, folder)
    shutil.copy(ROOT / "tests" / "samples" / "hog.txt", folder / "hog.py")
    tests = "".join(
        f"    @weight(1)\n    def test_{n}(self): self.assertEqual({case}, {shown(folder, case)})\n"
        for n, case in enumerate(CASES[1])
    )
    (folder / "run_tests.py").write_text(UNITTEST.format(setup=SETUP, tests=tests))
    (folder / "cases").mkdir()
    for number, cases in CASES.items():
        entries = [{"code": f">>> {c}\n{shown(folder, c)}", "locked": False} for c in cases]
        suite = {"type": "doctest", "setup": f">>> {SETUP}", "cases": entries}
        test = {"name": f"q{number}", "points": 1, "suites": [suite]}
        (folder / "cases" / f"q{number}.py").write_text(f"test = {test!r}")
    config = {"name": "Hog", "endpoint": "", "src": ["hog.py"], "tests": {"cases/q*.py": "ok_test"}}
    (folder / "hog.ok").write_text(json.dumps({**config, "protocols": ["grading"]}))


def timed(folder: Path, arguments: list[str], success: str) -> float:
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, capture_output=True, check=False
    )
    seconds = time.perf_counter() - start
    if done.returncode or success.encode() not in done.stdout:
        sys.exit(f"{arguments} did not pass:\n{(done.stdout + done.stderr).decode()}")
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=30)
    rounds = parser.parse_args().rounds
    ok = ["-c", "from client.cli.ok import main; main()", "--local", "--no-update"]
    commands = {
        "bare interpreter": (["-c", "pass"], ""),
        "gradescope-utils, problem 1": (["run_tests.py"], '"score": 4'),
        "hog_grader.py -q 1": (["hog_grader.py", "-q", "1"], "passed"),
        "ok, all": (ok, "30 test cases passed"),
        "hog_grader.py, all": (["hog_grader.py"], "Exact win rate"),
    }
    times: dict[str, list[float]] = {name: [] for name in commands}
    with tempfile.TemporaryDirectory() as scratch:
        lay_out(Path(scratch))
        for _ in range(rounds + 1):  # In turn, so that a busy spell slows each alike.
            for name, command in commands.items():
                times[name].append(timed(Path(scratch), *command))
    # The first round only fills the caches.
    bare, utils, one, other, whole = medians = [statistics.median(t[1:]) for t in times.values()]
    print(f"Python {sys.version.split()[0]}, median of {rounds}")
    for name, median in zip(times, medians):
        print(f"{name:30}{median * 1000:7.1f} ms {median / bare:6.1f} starts")
    print(f"-q 1 takes {one / utils:.2f} of gradescope-utils; all takes {whole / other:.2f} of ok.")
    return int(one > utils or whole >= other)


if __name__ == "__main__":
    sys.exit(main())
