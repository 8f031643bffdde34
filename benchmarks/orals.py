"""Time the oral questions on a usual file, and on generated ones that are large in each way.

python benchmarks/orals.py
"""

from __future__ import annotations

import os
import sys
import tempfile
from pathlib import Path

from timing import TYPICAL_FILE, report

from hogstaff.course import Course
from hogstaff.marking.official import Official
from hogstaff.oral.ladder import set_paper

MOST_SECONDS = 10
SIZE = 2500
STRATEGY = "def final_strategy(score, opponent_score):\n"


def many(line: str, times: int = SIZE) -> str:
    return "".join(line.format(n=n, before=max(0, n - 1)) for n in range(times))


ADDED = {
    "a usual file": "",
    "2,500 ifs": STRATEGY + many("    if score * opponent_score == {n}:\n        return 4\n"),
    "2,500 ifs in play": "def play(strategy0, strategy1, goal=100):\n    total = 0\n"
    + many("    if total == {n}:\n        total += 1\n"),
    "2,500 helpers": many("def f{n}(a):\n    return a and f{before}(a - 1)\n")
    + f"{STRATEGY}    return f{SIZE - 1}(0)\n",
    "15,000 names for one lambda": many("a{n} = ", 15_000)
    + f"lambda: [{many('a{n}, ', 15_000)}]\n{STRATEGY}    return a0 and 5\n",
    "2,500 statements on a line": f"{STRATEGY}    {many('a = {n}; ')}return 5\n",
    "2,500 statements that fail": many("a{n} = 1 / 0\n"),
    "2,500 constants": many("a{n} = {n}\n"),
}


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def main() -> int:
    usual, spent = TYPICAL_FILE.read_text(encoding="utf-8"), []
    with tempfile.TemporaryDirectory() as folder:
        official = Official.probed("", Course(), Path(folder))
        for name, added in ADDED.items():
            start, first = cpu_seconds(), usual.count("\n") + 1
            shared = [range(first, first + added.count("\n"))]
            set_paper(official.course, official, usual + added, None, 2, "seed", shared=shared)
            spent.append(cpu_seconds() - start)
            print(f"{name:30}{spent[-1]:7.2f} CPU s", flush=True)
    return report({f"no file costs over {MOST_SECONDS} CPU s": max(spent) <= MOST_SECONDS})


if __name__ == "__main__":
    sys.exit(main())
