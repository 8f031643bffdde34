"""Time `hogstaff gradebook` and `hogstaff feedback` on classes of two sizes.

    python benchmarks/gradebook.py [STUDENTS]

Everyone works alone, which makes the most pages, and has one of the demo's really graded files.
"""

from __future__ import annotations

import csv
import os
import sys
import tempfile
from itertools import cycle
from pathlib import Path

from stored_class import store_class
from timing import ROOT, Command, report

from hogkit.engine.results import Result
from hogkit.records import replace
from hogstaff import demo
from hogstaff.formats.sheets import csv_bytes
from hogstaff.record import MarkedClass, open_record

MOST_SECONDS = 14  # For 1,000 students.
GROWTH = 4  # The smaller class is this many times smaller.


def hogstaff(success: str, *arguments: object) -> float:
    return Command(ROOT, ["-m", "hogstaff", *map(str, arguments)], success).seconds()


def real_results(folder: Path) -> dict[str, Result]:
    demo.write_download(folder / "demo.zip")
    hogstaff(
        "Marks:", "grade", "hog", folder / "demo.zip", "--out", folder / "demo", "--uncontained"
    )
    with open_record(folder / "demo") as record:
        pairs = MarkedClass(record).pairs
        return {pair.source: result for pair in pairs if (result := pair.outcome.result)}


def write_class(folder: Path, students: int, results: dict[str, Result]) -> None:
    """Write a graded Canvas class with a roster, a filled score sheet and an export."""
    (download := folder / "download").mkdir(parents=True)
    people = [(10_000 + n, f"Given{n} Family{n}", f"s{n}@example.edu") for n in range(students)]
    by_text = {}
    for n, ((id_, _, _), (text, result)) in enumerate(zip(people, cycle(results.items()))):
        # No two results are the same, so that nothing is gained by sharing.
        by_text[f"{text}# {n}\n"] = replace(result, filename=f"hog-{n}.py")
        (download / f"family{n}given{n}_{id_}_{id_}0_hog.py").write_text(f"{text}# {n}\n", "utf-8")
    (folder / "roster.csv").write_bytes(csv_bytes([("id", "name", "email"), *people]))
    header = ("ID", "Student", "SIS Login ID", "Hog (1)")
    (folder / "export.csv").write_bytes(csv_bytes([header, *((*one, "") for one in people)]))
    store_class(folder / "marks", download, folder / "roster.csv", by_text.get)
    with open(sheet := folder / "marks" / "scores.csv", newline="", encoding="utf-8") as file:
        rows = [{**row, "oral": "15", "adjustment": "-1"} for row in csv.DictReader(file)]
    sheet.write_bytes(csv_bytes([list(rows[0]), *(list(row.values()) for row in rows)]))


def measure(folder: Path, students: int) -> tuple[float, float]:
    """Return the seconds that both commands take, by the clock and of CPU."""
    before, marks = os.times(), folder / "marks"
    export = ("--export", folder / "export.csv", "--column", "Hog", "--out-of", 40)
    gradebook = hogstaff(f"{students} marks put", "gradebook", marks, *export)
    feedback = hogstaff(f"with {students} files", "feedback", marks)
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    print(f"{students:6} students: {gradebook:.1f} s + {feedback:.1f} s, {cpu:.1f} CPU s in all")
    return gradebook + feedback, cpu


def main() -> int:
    students = int(sys.argv[1]) if sys.argv[1:] else 1000
    with tempfile.TemporaryDirectory() as name:
        results, times = real_results(Path(name)), []
        for size in (students // GROWTH, students):
            write_class(Path(name, str(size)), size, results)
            times.append(measure(Path(name, str(size)), size))
    (_, small_cpu), (seconds, cpu) = times
    return report(
        {
            f"at most {MOST_SECONDS} s for 1,000 students": seconds * 1000 / students
            <= MOST_SECONDS,
            f"{GROWTH} times the students cost at most {GROWTH + 1} times the CPU": cpu
            <= (GROWTH + 1) * small_cpu,
        }
    )


if __name__ == "__main__":
    sys.exit(main())
