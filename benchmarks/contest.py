"""Time the contest after tabling, beside the single-pair calculation, and its memory (Linux).

python benchmarks/contest.py [SIZE ...]
"""

from __future__ import annotations

import argparse
import csv
import itertools
import random
import resource
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

SECONDS_FOR_200 = 40
MOST_MEGABYTES = 1000
MOST_DIFFERENCE = 1e-9
PAIRS_CHECKED = 20


def measure(size: int) -> bool:
    """Hold a contest of SIZE random tables, all different. Return whether the targets are met."""
    from hogkit.hog.odds import Odds
    from hogkit.hog.rules import CLASSIC
    from hogstaff.contest import MATCHES, Entrant, Tabled, hold
    from hogstaff.course.matches import perfect_player
    from hogstaff.record import open_record

    chance = random.Random(size)
    tables = {f"entry{n}": bytes(chance.choices(range(11), k=10_000)) for n in range(size)}
    entries = [Entrant(name, Tabled(table)) for name, table in tables.items()]
    matches = size * (size - 1) // 2
    with tempfile.TemporaryDirectory() as out:
        start, cpu = time.perf_counter(), time.process_time()
        with open_record(Path(out, "private"), create=True) as record:
            hold(
                record,
                Path(out),
                entries,
                {"perfect player": perfect_player(CLASSIC).tobytes()},
                CLASSIC,
            )
        seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
        with open(Path(out, MATCHES), encoding="utf-8-sig", newline="") as file:
            rows = (row for row in csv.reader(file) if row[0] in tables and row[1] in tables)
            sample = list(itertools.islice(rows, 0, None, max(1, matches // PAIRS_CHECKED)))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6

    def rows_of(name: str) -> list[list[int]]:
        return [list(tables[name][at : at + 100]) for at in range(0, 10_000, 100)]

    start = time.perf_counter()
    difference = max(
        abs(Odds(rows_of(a), rows_of(b), CLASSIC).mean - float(rate)) for a, b, rate in sample
    )
    alone = (time.perf_counter() - start) / len(sample)
    met = megabytes < MOST_MEGABYTES and difference <= MOST_DIFFERENCE
    met = met and (size > 200 or seconds <= SECONDS_FOR_200)
    print(
        f"{size:7}{matches:9}{seconds:9.1f}{cpu:7.1f}{megabytes:9.0f}"
        f"{1000 * seconds / matches:12.2f}{1000 * alone:11.1f}{difference:12.0e}",
        " met" if met else " MISSED",
        flush=True,
    )
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", metavar="SIZE", type=int, nargs="*", default=[200, 1000])
    sizes = sorted(parser.parse_args().sizes)  # The peak never falls, so the smallest goes first.
    print("entries  matches  seconds    CPU  peak MB  ms a match  ms singly  difference")
    return 0 if all(list(map(measure, sizes))) else 1


if __name__ == "__main__":
    sys.exit(main())
