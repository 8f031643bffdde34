"""Time `hogstaff gradebook` and `hogstaff feedback` on classes of two sizes.

    python benchmarks/gradebook.py [STUDENTS]

Everyone works alone, which makes the most pages, and has one of the demo's really graded files.
"""

from __future__ import annotations

import csv
import os
import sys
import tempfile
from pathlib import Path

from timing import ROOT, Command, report

from hogstaff.demo import fiction
from hogstaff.formats.downloads import read_submissions
from hogstaff.formats.sheets import write_csv
from hogstaff.grade.store import Outcome, load_class, save_class
from hogstaff.gradebook.scoresheet import write_score_sheet

MOST_SECONDS = 30  # For 1,000 students.
GROWTH = 4  # The smaller class is this many times smaller.


def hogstaff(success: str, *arguments: object) -> float:
    return Command(ROOT, ["-m", "hogstaff", *map(str, arguments)], success).seconds()


def real_outcomes(folder: Path) -> list[Outcome]:
    fiction.write_download(folder / "demo.zip")
    hogstaff(
        "Marks:", "grade", "hog", folder / "demo.zip", "--out", folder / "demo", "--uncontained"
    )
    outcomes = (entry.outcome() for entry in load_class(folder / "demo").submissions)
    return [outcome for outcome in outcomes if outcome.result]


def write_class(folder: Path, students: int, outcomes: list[Outcome]) -> None:
    """Write a graded Canvas class with a roster, a filled score sheet and an export."""
    (folder / "download").mkdir(parents=True)
    people = [(10_000 + n, f"Given{n} Family{n}", f"s{n}@example.edu") for n in range(students)]
    for n, (id_, _, _) in enumerate(people):
        (folder / "download" / f"family{n}given{n}_{id_}_{id_}0_hog.py").write_text(f"# {n}")
    marks = folder / "marks"
    graded = save_class(marks, "hog", read_submissions(folder / "download", "hog"), "benchmark")
    for n, entry in enumerate(graded.submissions):
        outcome = outcomes[n % len(outcomes)]
        entry.save(outcome.source, outcome.result)
    write_csv(marks / "record" / "roster", ("id", "name", "email"), people)
    header = ("ID", "Student", "SIS Login ID", "Hog (1)")
    write_csv(folder / "export.csv", header, ((*person, "") for person in people))
    with open(write_score_sheet(marks, load_class(marks)), newline="", encoding="utf-8") as file:
        rows = [{**row, "oral": 15, "adjustment": -1} for row in csv.DictReader(file)]
    write_csv(marks / "scores.csv", list(rows[0]), (list(row.values()) for row in rows))


def measure(folder: Path, students: int) -> tuple[float, float]:
    """Return the seconds that both commands take, by the clock and of CPU."""
    before, marks = os.times(), folder / "marks"
    export = ("--export", folder / "export.csv", "--column", "Hog")
    gradebook = hogstaff(f"{students} marks put", "gradebook", marks, *export)
    feedback = hogstaff(f"with {students} files", "feedback", marks)
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    print(f"{students:6} students: {gradebook:.1f} s + {feedback:.1f} s, {cpu:.1f} CPU s in all")
    return gradebook + feedback, cpu


def main() -> int:
    students = int(sys.argv[1]) if sys.argv[1:] else 1000
    with tempfile.TemporaryDirectory() as name:
        outcomes, times = real_outcomes(Path(name)), []
        for size in (students // GROWTH, students):
            write_class(Path(name, str(size)), size, outcomes)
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
