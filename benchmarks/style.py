"""Time the style review on our solutions, and on generated files that could make it quadratic.

python benchmarks/style.py [BYTES]

By default the files are as long as the densest that is read. Longer ones are turned away unread.
"""

from __future__ import annotations

import argparse
import gc
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path

from hogkit.engine.assignment import load_assignment
from hogkit.engine.outline import outline_of
from hogkit.engine.source import MOST_TOKENS
from hogkit.style import review

ROOT = Path(__file__).resolve().parent.parent
MOST_GROWTH = 8  # Of the time, for a file four times as long. Quadratic work would give 16.
MOST_MEGABYTES = 250  # Half of what marking a class may take.

Row = Callable[[int], str]
# Each is a start, numbered rows, a middle, more rows and an end, and defines a0.
SHAPES: dict[str, tuple[str, Row, str, Row, str]] = {
    "chained names": ("", lambda n: f"a{n} = ", "lambda: [", lambda n: f"a{n}, ", "]"),
    "ifs": ("def a0(n):\n", lambda n: f" if n % 7 == {n}: return 1\n", "", lambda n: "", ""),
    "helpers": ("", lambda n: f"def a{n}(n): return a{n + 1}(n)\n", "", lambda n: "", ""),
    "redefinitions": ("", lambda n: f"def a0(n): return b{n}\n", "", lambda n: f"b{n} = a0\n", ""),
    "one line": ("def a0(n): ", lambda n: f"x{n} = input(); ", "", lambda n: f"print(x{n}); ", ""),
    "pasted lines": ("def a0(n):\n", lambda n: f" n = a0(n - {n})\n", "", lambda n: "", ""),
    "comments": ("def a0(n):\n", lambda n: f" # n = a{n}(n)\n\n", " return n", lambda n: "", ""),
    "long sums": ("def a0(n):\n", lambda n: " n = n" + "%7" * 400 + "\n", "", lambda n: "", ""),
    "bare names": ("def a0(n):\n", lambda n: " " + "n;" * 400 + "\n", "", lambda n: "", ""),
    "nested prints": ("def a0(n): " + "print(" * 90, lambda n: "n, ", "", lambda n: "", ")" * 90),
}


def generated(shape: str, size: int) -> str:
    start, first, middle, second, end = SHAPES[shape]
    rows = range(size // len(first(size // 20) + second(size // 20)))
    return "".join([start, *map(first, rows), middle, *map(second, rows), end, "\n"])


def cpu_seconds(game: str, text: str) -> float:
    assignment = load_assignment(game)
    outline_of.cache_clear()  # Or the last file would be read free, or freed on the clock.
    gc.collect()
    start = time.process_time()
    review(assignment, text)
    return time.process_time() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", metavar="BYTES", type=int, nargs="?", default=MOST_TOKENS - 5000)
    size, growths = parser.parse_args().size, []
    for game, last in (("hog", "BEST_NUM_ROLLS.update("), ("pig", "random.randint(")):
        solution = (ROOT / f"{game}.py").read_text(encoding="utf-8")
        print(f"{game}.py: {1000 * min(cpu_seconds(game, solution) for _ in range(9)):.1f} CPU ms")
        uses_it = solution.replace(last, f"a0({last[:-1]})(", 1)
        for shape in SHAPES:
            small, large = (
                cpu_seconds(game, uses_it + generated(shape, n)) for n in (size // 4, size)
            )
            growths.append(large / small)
            print(f"  {shape:15}{large:6.2f} CPU s, {growths[-1]:4.1f} times that for a quarter")
    print(f"Growth of at most {MOST_GROWTH}: {'met' if max(growths) <= MOST_GROWTH else 'MISSED'}")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // unit
    print(f"{peak} MB of {MOST_MEGABYTES}: {'met' if peak <= MOST_MEGABYTES else 'MISSED'}")
    return max(growths) > MOST_GROWTH or peak > MOST_MEGABYTES


if __name__ == "__main__":
    sys.exit(main())
