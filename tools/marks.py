"""Mark several hundred test submissions, and show each result that differs from the record.

python tools/marks.py             exits with status 1 if any differs
python tools/marks.py --record    once every difference is meant
"""

from __future__ import annotations

import argparse
import hashlib
import json
import sys
import tarfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from autograder import solution_for
from hogkit.engine.assignment import load_assignment
from hogkit.engine.report import show_points
from hogkit.engine.results import to_data
from hogkit.engine.run import Options, grade

ROOT = Path(__file__).resolve().parent.parent

# The right, wrong and broken files that the tests of release 7c2af24 made. All are model-written.
SUBMISSIONS = ROOT / "tests" / "frozen" / "submissions.tar.xz"
RECORD = SUBMISSIONS.with_name("marks.txt")


def marks(name: str, data: bytes) -> str:
    """Return NAME, each problem's points, those for style, and a digest of the whole result."""
    game = name.partition("-")[0]
    result = grade(load_assignment(game), name, data, Options(solution=solution_for(game)))
    points = [*(p.points for p in result.problems), result.style.points if result.style else 0]
    whole = hashlib.sha256(json.dumps(to_data(result)).encode()).hexdigest()[:12]
    return " ".join([name, *map(show_points, points), whole])


def main() -> int:
    parser = argparse.ArgumentParser(description="Compare the test submissions' marks.")
    parser.add_argument("--record", action="store_true", help="keep today's marks as the record")
    args = parser.parse_args()
    with tarfile.open(SUBMISSIONS) as archive:
        files = {e.name: file.read() for e in archive if (file := archive.extractfile(e))}
    with ProcessPoolExecutor() as pool:
        now = list(pool.map(marks, files, files.values()))
    recorded = RECORD.read_text(encoding="utf-8").splitlines()
    changed = [f"- {old}\n+ {new}" for old, new in zip(recorded, now) if old != new]
    print(*changed, f"{len(changed)} of {len(now)} submissions differ.", sep="\n")
    if args.record:
        RECORD.write_text("\n".join([*now, ""]), encoding="utf-8")
    return int(bool(changed) and not args.record)


if __name__ == "__main__":
    sys.exit(main())
