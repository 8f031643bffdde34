"""What tracing adds to marking a class: the CPU time of each file with it, and without it (Linux).

python benchmarks/tracing.py [SIZE]
"""

from __future__ import annotations

import argparse
import os
import sys
from contextlib import nullcontext
from unittest import mock

from class_grading import typical_files
from timing import ROOT, report

sys.path.insert(0, str(ROOT))

from hogkit.engine.run import Grading
from hogstaff.course import Course
from hogstaff.marking.official import Official
from hogstaff.marking.sandbox.probe import contained_worker

MOST_ADDED = 0.1


def cpu_seconds(official: Official, text: str) -> float:
    before = sum(os.times()[:4])
    official.grade("hog", "hog.py", text.encode())
    return sum(os.times()[:4]) - before


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", metavar="SIZE", type=int, nargs="?", default=100)
    # Each has its own memory of passing answers, as a class of its own would.
    traced, plain = (Official("seed", Course(), contained_worker(), {}) for _ in range(2))
    seconds = [0.0, 0.0]
    for number, text in enumerate(typical_files(parser.parse_args().size)):
        # They take turns to go first, since the second finds the referee's work cached.
        for is_traced in (number % 2, 1 - number % 2):
            with nullcontext() if is_traced else mock.patch.object(Grading, "_explain"):
                seconds[is_traced] += cpu_seconds(traced if is_traced else plain, text)
    added = seconds[1] / seconds[0] - 1
    print(f"{seconds[1]:.1f} CPU seconds with traces, and {seconds[0]:.1f} without")
    return report({f"tracing adds {added:.1%}: at most {MOST_ADDED:.0%}": added <= MOST_ADDED})


if __name__ == "__main__":
    sys.exit(main())
