"""Time the building of a starter, and its grader, on fresh rules beside the classic ones.

python benchmarks/fresh_rules.py [--course FILE]
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path

from timing import ROOT, Command, race, report

from hogstaff.course import read_course

FRESH = "rules:\n  bacon: digit-gap 3\n  wild: sum-multiple 5\n  swap: gap 15\n"
MOST_SECONDS_TO_BUILD = 30
MOST_SLOWDOWN = 1.1
# Our own strategy would take most of the time, and hide the grader's.
SHORT_STRATEGY = """

def final_strategy(score, opponent_score):
    return swap_strategy(score, opponent_score)
"""


def build(course: Path, out: Path) -> float:
    """Make a starter with right answers in it, and return how long the build took."""
    flags = ["--out", str(out), "--course", str(course)]
    seconds = Command(ROOT, ["-m", "hogstaff", "starter", "hog", *flags], "Wrote").seconds()
    answers = read_course(course).solution("hog") + SHORT_STRATEGY
    (out / "hog" / "hog.py").write_text(answers, encoding="utf-8")
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--course", type=Path, metavar="FILE", help="other rules to try")
    parser.add_argument("--rounds", type=int, default=30)
    args = parser.parse_args()
    commands, builds = {}, []
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in (("classic", "name: Classic\n"), ("fresh", FRESH)):
            course, folder = Path(scratch, f"{name}.yaml"), Path(scratch, name, "hog")
            course.write_text(text)
            chosen = args.course if name == "fresh" else None
            builds.append(build(chosen or course, folder.parent))
            commands[f"{name}, -q 1"] = Command(folder, ["hog_grader.py", "-q", "1"], "passed")
            commands[f"{name}, all"] = Command(folder, ["hog_grader.py"], "Exact win rate")
        classic_one, classic_all, one, whole = race(commands, args.rounds)
    ratios = {"-q 1": one / classic_one, "all": whole / classic_all}
    targets = {
        f"{name} takes {ratio:.2f} of its classic time, at most {MOST_SLOWDOWN}": (
            ratio <= MOST_SLOWDOWN
        )
        for name, ratio in ratios.items()
    }
    built = f"built in {builds[0]:.1f} s and {builds[1]:.1f} s, at most {MOST_SECONDS_TO_BUILD}"
    return report({**targets, built: max(builds) <= MOST_SECONDS_TO_BUILD})


if __name__ == "__main__":
    sys.exit(main())
