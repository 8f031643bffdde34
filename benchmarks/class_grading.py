"""Time `hogstaff grade` on distinct Hog files in a Canvas zip, and measure its memory (Linux).

python benchmarks/class_grading.py [SIZE ...]
"""

from __future__ import annotations

import argparse
import csv
import os
import random
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
SECONDS_FOR_A_THOUSAND = 180
MOST_MEGABYTES = 500
MOST_SLOWDOWN = 1.25  # Of the time for each submission, from the smallest class to the largest.

STRATEGY = """\
    lead = score - opponent_score
    if swap_strategy(score, opponent_score) == 0:
        return 0
    if (score + free_bacon(opponent_score) + opponent_score) % 7 == 0 and lead > {}:
        return 0
    if select_dice(score, opponent_score) is four_sided:
        return {}
    if lead < -{}:
        return {}
    return 4 if lead > {} else 6
"""
# The share of files that get each edit.
MISTAKES = (
    (0.30, "            pigged_out = True\n", "            return 1\n"),
    (0.13, "score0 < goal and score1 < goal", "score0 < 100 and score1 < 100"),
    (0.11, "opponent_score == 2 * bacon_score", "opponent_score // 2 == bacon_score"),
    (0.09, "    return best_num_rolls\n", "    print(best_num_rolls)\n"),
    (0.04, "        return total / num_samples", "        return round(total / num_samples)"),
    (0.10, "        who = other(who)\n", "        print(score0)\n        who = other(who)\n"),
    (0.02, "    if num_rolls == 0:", "    if num_rolls = 0:"),
    (0.01, "score1 = swine_swap(score0, score1)", "score1 = swine_swap(0, 0)"),
)


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def typical_files(size: int) -> Iterator[str]:
    """Yield our answers with a short strategy and the starter's 1,000 samples, some with bugs."""
    solution = (ROOT / "hog.py").read_text(encoding="utf-8")
    solution = re.sub(r"(?ms)^# BEGIN SOLUTION 9$.*?^# END SOLUTION 9\n", "", solution)
    solution = re.sub(r"(?ms)^    # BEGIN SOLUTION 9$.*?# END SOLUTION 9\n", "STRATEGY\n", solution)
    solution = re.sub(r"(?m)^ *# (BEGIN|END) SOLUTION.*\n", "", solution)
    solution = replace(solution, "make_averaged(roll_dice, 10000)", "make_averaged(roll_dice)")
    choose = random.Random(0)
    for number in range(size):
        ranges = ((-30, 10), (3, 5), (5, 40), (6, 9), (5, 40))
        strategy = STRATEGY.format(*(choose.randint(*limits) for limits in ranges))
        text = replace(solution, "STRATEGY\n", strategy)
        for share, right, wrong in MISTAKES:
            if choose.random() < share:
                text = replace(text, right, wrong)
        yield f"# By fictional student {number}.\n{text}"


def replace(text: str, old: str, new: str) -> str:
    if old not in text:
        sys.exit(f"hog.py no longer has {old!r}: update this benchmark.")
    return text.replace(old, new)


def resident_megabytes(pid: int) -> float:
    """Return the resident memory of a process and its descendants. Shared pages count in each."""
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        lists = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")]
    except OSError:
        return 0
    below = sum(resident_megabytes(int(child)) for child in " ".join(lists).split())
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6 + below


def grade(download: Path, out: Path) -> Run:
    command = [sys.executable, "-m", "hogstaff", "grade", "hog", str(download), "--out", str(out)]
    before, start, peak = os.times(), time.monotonic(), 0.0
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, resident_megabytes(process.pid))
            time.sleep(0.05)
    if process.returncode:
        sys.exit(f"hogstaff grade ended with status {process.returncode}.")
    after = os.times()
    cpu = after.children_user + after.children_system
    return Run(time.monotonic() - start, cpu - before.children_user - before.children_system, peak)


def measure(size: int) -> tuple[Run, Run]:
    """Return the first run and a second one with nothing changed."""
    with tempfile.TemporaryDirectory() as scratch:
        download, out = Path(scratch, "submissions.zip"), Path(scratch, "marks")
        with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
            for number, text in enumerate(typical_files(size)):
                archive.writestr(f"student{number}_{10000 + number}_{500000 + number}_hog.py", text)
        runs = grade(download, out), grade(download, out)
        with open(out / "grades.csv", encoding="utf-8-sig", newline="") as file:
            marked = sum(bool(row["correctness"]) for row in csv.DictReader(file))
    if marked != size:
        sys.exit(f"Only {marked} of {size} submissions were marked.")
    return runs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", metavar="SIZE", type=int, nargs="*", default=[100, 1000])
    print("submissions  seconds  ms each  CPU ms each  peak MB  unchanged, seconds")
    each, peak = [], 0.0
    for size in sorted(parser.parse_args().sizes):
        first, again = measure(size)
        each.append(1000 * first.seconds / size)
        peak = max(peak, first.megabytes)
        print(
            f"{size:11}{first.seconds:9.1f}{each[-1]:9.0f}{1000 * first.cpu_seconds / size:13.0f}"
            f"{first.megabytes:9.0f}{again.seconds:20.1f}",
            flush=True,
        )
    targets = {
        f"a pace of 1,000 in {SECONDS_FOR_A_THOUSAND} s": each[-1] <= SECONDS_FOR_A_THOUSAND,
        f"under {MOST_MEGABYTES} MB": peak < MOST_MEGABYTES,
    }
    if len(each) > 1:
        targets["linear growth"] = each[-1] <= MOST_SLOWDOWN * each[0]
    for target, met in targets.items():
        print("met:   " if met else "MISSED:", target)
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
