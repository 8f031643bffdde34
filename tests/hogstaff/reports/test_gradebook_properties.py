"""Whatever the class and however its sheets were saved, a mark is right or blank, never wrong."""

import csv
import io
import tempfile
from decimal import Decimal
from pathlib import Path

from gradebook_class import Course
from helpers import rows_of
from hypothesis import given, settings
from hypothesis import strategies as st

NAMES = ["Sam Lee", "Lee Sam", "Sam Lee Jr", "Zoë Roy", "Ada King", "Bo King", "Cy Young", "Di Li"]
SAVED = st.tuples(st.sampled_from(["utf-8-sig", "utf-16", "cp1252"]), st.sampled_from(",;\t"))


def sheet(header, rows, saved):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=saved[1]).writerows([header, *rows])
    return buffer.getvalue().encode(saved[0])


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(
    st.sampled_from(["gradescope", "canvas", "moodle"]),
    st.lists(st.sampled_from(NAMES), min_size=2, max_size=6),
    st.booleans(),
    SAVED,
    st.randoms(use_true_random=False),
)
def test_each_student_gets_their_own_pairs_mark(kind, names, roster_has_ids, saved, random):
    # The system's ids and the student numbers are the same numbers, dealt differently.
    everyone = range(len(names))
    ids, numbers = (random.sample(range(1, len(names) + 1), len(names)) for _ in range(2))
    submitters = everyone[::2]
    with tempfile.TemporaryDirectory() as folder:
        course = Course(Path(folder))
        if kind == "gradescope":
            work = ((f"{n} 1", (f"00{numbers[n]}", names[n])) for n in submitters)
            course.gradescope(*work, game="pig")
        elif kind == "canvas":
            squashed = [
                "".join(name.lower().split()[1:] + name.lower().split()[:1]) for name in names
            ]
            course.canvas({f"{squashed[n]}_{ids[n]}": f"{n} 1" for n in submitters}, "pig")
        else:
            course.moodle({f"{names[n]}_{ids[n]}": f"{n} 1" for n in submitters}, "pig")
        heading = "Identifier" if kind == "moodle" else "ID"
        shown = [f"Participant {id_}" if kind == "moodle" else id_ for id_ in ids]
        rows = [[shown[n], numbers[n], names[n], f"pair {n // 2}", ""] for n in everyone]
        header = [heading, "SIS User ID", "Name", "Team", "Pig"]
        start = 0 if roster_has_ids else 2
        roster = sheet(
            header[start:], [row[start:] for row in random.sample(rows, len(rows))], saved
        )
        export = sheet(header, rows, ("utf-8", ","))
        status = course.gradebook("--column", "Pig", "--out-of", 40, roster=roster, export=export)
        marks = [row["Pig"] for row in rows_of(course.out / "upload.csv")]
    for n, mark in enumerate(marks):
        assert mark == "" or Decimal(mark) == n // 2 * 2 + 1
        assert (
            mark or f"export.csv, row {n + 2}:" in course.said or "In no submission" in course.said
        )
    if roster_has_ids:
        assert all(marks) and status == 0, course.said
