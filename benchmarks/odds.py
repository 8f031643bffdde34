"""Time the exact odds of both games. Needs only the standard library, so any Python can run it.

python benchmarks/odds.py
"""

from __future__ import annotations

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

# Plans that differ at every pair of scores, so that nothing can be shared: the slowest case.
ERRATIC = """
def erratic(newScore, oldScore, opponentScore, goalScore):
    return hash((newScore, oldScore, opponentScore, goalScore)) % 7 < 4

def fickle(newScore, oldScore, opponentScore, goalScore):
    return hash((oldScore, newScore, opponentScore, goalScore)) % 5 < 3
"""
PIG_GAMES = {(50, 50, 5): 1.0, (100, 50, 10): 5.0}  # With the seconds allowed.


def measure(label: str, work: Callable[[], object], runs: int, limit: float) -> bool:
    """Print the median time of WORK, and return whether it is within LIMIT seconds."""
    seconds, before = [], sum(os.times()[:4])
    for _ in range(runs):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    median, cpu = statistics.median(seconds), (sum(os.times()[:4]) - before) / runs
    verdict = "met" if median <= limit else "MISSED"
    print(f"{label:52}{median:8.3f}{cpu:8.3f}{limit:7g}  {verdict}", flush=True)
    return median <= limit


def tabling_errors() -> bool:
    """Time a strategy that raises at every position, as one that is not yet written does."""
    from hogkit.engine.source import Source
    from hogkit.engine.student import Student
    from hogkit.hog.problems.final_strategy import tabulate
    from hogkit.hog.project import PROJECT
    from hogkit.hog.rules import CLASSIC

    source = Source("hog.py", b"def strategy(score, opponent_score): raise ValueError")
    with Student(source, PROJECT.name, probes=PROJECT.probes) as student:
        work = partial(tabulate, student, "strategy", CLASSIC)
        return measure("Hog, tabling a strategy that always raises", work, 5, 0.1)


def main() -> int:
    from hogkit.hog.odds import Odds, always
    from hogkit.hog.rules import CLASSIC

    print(f"Python {sys.version.split()[0]:45}{'seconds':>8}{'CPU':>8}{'limit':>7}")
    choose = random.Random(0).randrange
    mixed = [[[choose(11) for _ in range(100)] for _ in range(100)] for _ in range(2)]
    met = [
        measure(f"Hog, {label}", partial(Odds, table, rival, CLASSIC), 15, 0.05)
        for label, (table, rival) in (
            ("5 dice against 5", [always(5)] * 2),
            ("two random tables", mixed),
            ("10 dice against 10", [always(10)] * 2),
        )
    ]
    met.append(tabling_errors())
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "pig.py")
        path.write_text((ROOT / "pig.py").read_text(encoding="utf-8") + ERRATIC, encoding="utf-8")
        for (goal, turns, rolls), limit in PIG_GAMES.items():
            for name, rival in (("holdAtTarget", "holdIfWinning"), ("erratic", "fickle")):
                flags = f"--odds {name} --against {rival} --goal {goal} --turns {turns}".split()
                command = [sys.executable, str(ROOT / "pig_grader.py"), "--file", str(path), *flags]
                command += ["--rolls", str(rolls)]
                work = partial(subprocess.run, command, check=True, stdout=subprocess.DEVNULL)
                label = f"Pig command, {name} at {goal}, {turns}, {rolls}"
                met.append(measure(label, work, 3, limit))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
