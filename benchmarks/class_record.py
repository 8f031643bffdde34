"""How long a marked class takes to load, with its roster, at two sizes.

python benchmarks/class_record.py [--students 1000]
"""

from __future__ import annotations

import argparse
import sys
import tempfile
import time
from pathlib import Path

from timing import report

from hogstaff.grade.store import keep_roster, load_class, save_class
from hogstaff.people import Student, Submission

MOST_SECONDS = 1.0  # For 1,000 students.


def seconds_to_load(students: int) -> float:
    """Time a Canvas class in pairs. In every fifth pair both partners hand in."""
    handed_in = [n for n in range(students) if n % 2 == 0 or n % 10 == 1]
    submissions = [
        Submission(f"s_{n}", "", "canvas", (Student(str(n), f"last{n}first"),), text_digest="x")
        for n in handed_in
    ]
    rows = (f"{n},First Last{n},s{n}@example.edu,{n // 2}\n" for n in range(students))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "roster.csv").write_text("id,name,email,pair\n" + "".join(rows), "utf-8")
        save_class(folder, "pig", submissions, "benchmark")
        keep_roster(folder, folder / "roster.csv")
        start = time.process_time()
        graded = load_class(folder)
        seconds = time.process_time() - start
    assert sum(len(entry.students) for entry in graded.submissions) == students
    print(f"{students:6,} students {seconds:6.2f} CPU s")
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    students = parser.parse_args().students
    once, fourfold = seconds_to_load(students), seconds_to_load(4 * students)
    return report(
        {
            f"at most {MOST_SECONDS:g} s for 1,000": once <= MOST_SECONDS * students / 1000,
            "four times the students take under six times as long": fourfold < 6 * once,
        }
    )


if __name__ == "__main__":
    sys.exit(main())
