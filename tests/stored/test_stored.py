"""What staff stored with the first release opens whole: a fictional class, after its orals."""

import zipfile

import pytest
from helpers import HOST_FLAGS, ROOT, rows_of, run

from hogstaff.course import Course, read_course
from hogstaff.grade.store import load_class
from hogstaff.gradebook.roster import with_roster
from hogstaff.oral.record import load_paper


@pytest.fixture
def stored(tmp_path):
    with zipfile.ZipFile(ROOT / "tests" / "stored" / "format-1.zip") as archive:
        archive.extractall(tmp_path)
    return tmp_path


def test_marks_roster_and_score_sheet_give_the_same_totals(stored):
    done = run("-m", "hogstaff", "gradebook", stored / "marks")
    # One student handed in a PDF, and so has no total.
    assert (done.returncode, done.stderr) == (1, "")
    assert [row["total"] for row in rows_of(stored / "marks" / "totals.csv")] == [
        *("37", "36", "34", "29", "", "40", "19.25", "21.25", "32.5", "33.5"),
        *("35.5", "33.5", "36.25", "33.25", "21.25", "16", "11"),
    ]


def test_every_oral_sheet_keeps_its_questions(stored):
    graded, _ = with_roster(stored / "marks", load_class(stored / "marks"), None)
    papers = [load_paper(entry, entry.outcome()) for entry in graded.submissions]
    assert len(papers) == 9
    assert all(paper and len(paper.rounds) >= 4 for paper in papers)


def test_the_course_file_reads_the_same(stored):
    assert read_course(stored / "course.yaml") == Course(
        "CS 101, Autumn",
        "Friday 2 October, 23:59",
        "https://example.edu/cs101/hog",
        (0.575, 0.585, 0.59),
    )


def test_a_contest_keeps_its_pseudonyms(stored):
    flags = ["--pseudonyms", *HOST_FLAGS]
    done = run(
        "-m", "hogstaff", "contest", stored / "submissions.zip", "--out", stored / "contest", *flags
    )
    assert done.returncode == 0, done.output
    assert rows_of(stored / "contest" / "standings.csv")[0]["name"] == "Plucky Bison 29"
