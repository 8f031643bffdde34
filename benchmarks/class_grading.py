"""Time `hogstaff grade` on distinct Hog files in a Canvas zip, and measure its memory (Linux).

python benchmarks/class_grading.py [SIZE ...] [--against CHECKOUT]
"""

from __future__ import annotations

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from timing import ROOT, TYPICAL_FILE, report

SECONDS_FOR_A_THOUSAND = 180
MOST_MEGABYTES = 500
MOST_SHARE = 0.8  # Of the CPU time of release 48b0dc0.
ROUNDS = 3
MOST_SLOWDOWN = 1.25  # Of the time for each submission, from the smallest class to the largest.

STRATEGY = """\
    if score < opponent_score - {}:
        return {}
    if score > opponent_score + {}:
        return {}
    return 6
"""
# The share of files that get each edit: about two bugs a file, as in real ones.
MISTAKES = (
    (0.35, "            pig_out = True\n", "            return 1\n"),
    (0.05, "        total += outcome\n", "        total += dice()\n"),
    (0.12, "opponent_score % 10) + 1", "opponent_score % 10)"),
    (0.08, "return roll_dice(num_rolls, dice)", "return roll_dice(num_rolls)"),
    (0.06, "% 7 == 0:", "% 7 == 0 and score > 0:"),
    (0.25, "score0 < goal and score1 < goal", "score0 < 100 and score1 < 100"),
    (0.15, "score0 == 2 * score1 or score1 == 2 * score0", "score0 == 2 * score1"),
    (0.10, "strategy1(score1, score0)", "strategy1(score0, score1)"),
    (0.08, "return result / num_samples", "return result // num_samples"),
    (0.20, "if mean > best_mean", "if mean >= best_mean"),
    (0.09, "    return best\n", "    print(best)\n"),
    (0.15, ">= BACON_MARGIN", "> BACON_MARGIN"),
    (0.20, "if opponent_score == 2 * after", "if opponent_score // 2 == after"),
    (0.12, "if after == 2 * opponent_score", "if after > opponent_score"),
    (0.10, "        who = other(who)\n", "        print(score0)\n        who = other(who)\n"),
    (0.02, "    if num_rolls == 0:", "    if num_rolls = 0:"),
    (0.01, "score0, score1 = score1, score0", "score0, score1 = 0, 0"),
)


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def typical_files(size: int) -> Iterator[str]:
    """Yield a student's answers, each with a short strategy of its own, and most with bugs."""
    answers = TYPICAL_FILE.read_text(encoding="utf-8")
    choose = random.Random(0)
    for number in range(size):
        ranges = ((5, 40), (6, 9), (0, 40), (3, 5))
        strategy = STRATEGY.format(*(choose.randint(*limits) for limits in ranges))
        plain = "    if score > opponent_score:\n        return 4\n    return 6\n"
        text = replace(answers, plain, strategy)
        for share, right, wrong in MISTAKES:
            if choose.random() < share:
                text = replace(text, right, wrong)
        yield f"# By fictional student {number}.\n{text}"


def replace(text: str, old: str, new: str) -> str:
    if old not in text:
        sys.exit(f"{TYPICAL_FILE} no longer has {old!r}: update this benchmark.")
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


def grade(checkout: Path, download: Path, out: Path) -> Cost:
    command = [sys.executable, "-m", "hogstaff", "grade", "hog", str(download), "--out", str(out)]
    before, start, peak = os.times(), time.monotonic(), 0.0
    with subprocess.Popen(command, cwd=checkout, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, resident_megabytes(process.pid))
            time.sleep(0.05)
    if process.returncode:
        sys.exit(f"hogstaff grade ended with status {process.returncode}.")
    after = os.times()
    cpu = after.children_user + after.children_system
    return Cost(time.monotonic() - start, cpu - before.children_user - before.children_system, peak)


def measure(checkout: Path, size: int) -> Cost:
    """Print the cost of a first run, and of a second with nothing changed. Return the first."""
    with tempfile.TemporaryDirectory() as scratch:
        download, out = Path(scratch, "submissions.zip"), Path(scratch, "marks")
        with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
            for number, text in enumerate(typical_files(size)):
                archive.writestr(f"student{number}_{10000 + number}_{500000 + number}_hog.py", text)
        runs = grade(checkout, download, out), grade(checkout, download, out)
        with open(out / "grades.csv", encoding="utf-8-sig", newline="") as file:
            marked = sum(bool(row["correctness"]) for row in csv.DictReader(file))
    if marked != size:
        sys.exit(f"Only {marked} of {size} submissions were marked.")
    first, again = runs
    print(
        f"{size:11}{first.seconds:9.1f}{1000 * first.seconds / size:9.0f}"
        f"{1000 * first.cpu_seconds / size:13.0f}{first.megabytes:9.0f}{again.seconds:20.1f}"
        f"  {checkout}",
        flush=True,
    )
    return first


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", metavar="SIZE", type=int, nargs="*", default=[100, 1000])
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="an older one, to compare")
    args = parser.parse_args()
    print("submissions  seconds  ms each  CPU ms each  peak MB  unchanged, seconds")
    costs = {size: measure(ROOT, size) for size in sorted(args.sizes)}
    each = [1000 * cost.seconds / size for size, cost in costs.items()]
    peak = max(cost.megabytes for cost in costs.values())
    targets = {
        f"a pace of 1,000 in {SECONDS_FOR_A_THOUSAND} s": each[-1] <= SECONDS_FOR_A_THOUSAND,
        f"under {MOST_MEGABYTES} MB": peak < MOST_MEGABYTES,
    }
    if len(each) > 1:
        targets["linear growth"] = each[-1] <= MOST_SLOWDOWN * each[0]
    if args.against:
        # They take turns, so that a busy spell slows each alike.
        laps = ([measure(top, min(costs)) for top in (ROOT, args.against)] for _ in range(ROUNDS))
        low, share, high = sorted(ours.cpu_seconds / older.cpu_seconds for ours, older in laps)
        said = f"{share:.2f} ({low:.2f} to {high:.2f}) of the older CPU time, at most {MOST_SHARE}"
        targets[said] = share <= MOST_SHARE
    return report(targets)


if __name__ == "__main__":
    sys.exit(main())
