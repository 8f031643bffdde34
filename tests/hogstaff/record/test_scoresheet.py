"""Writing the score sheet again never loses what a TA typed."""

import csv
import io
import sys

import pytest
from gradebook_class import Course
from helpers import flat, rows_of

from hogkit.style import not_judged

ADA, LI, CY = ("0012", "Ada Lovelace"), ("0034", "李明"), ("56", "Cy Young")
NEWER = "correctness_override,adjustment,days_late,extension_days,note_to_student"


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    course.gradescope(("17 2.5", ADA, LI))
    course.gradebook()
    course.type_in(["0012", "0034"], ta="Tess")
    return course


def save(course, rows, encoding="utf-8", delimiter=",", above=""):
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, list(rows[0]), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    course.scores.write_bytes((above + buffer.getvalue()).encode(encoding, "replace"))


def test_a_new_sheet_has_a_row_for_each_student(course):
    assert course.scores.read_text(encoding="utf-8-sig").splitlines() == [
        "id,name,submission,ta,proposed,oral,composition_override,comment," + NEWER,
        "0012,Ada Lovelace,submission_1,Tess,2.5,,,,,,,,",
        "0034,李明,submission_1,Tess,2.5,,,,,,,,",
    ]
    assert not_judged("hog") in flat((course.out / "scores-guide.txt").read_text())


def test_a_sheet_of_the_first_release_gains_the_newer_columns_and_loses_nothing(course):
    header = "id,name,submission,ta,proposed,oral,composition_override,comment,room"
    row = '0012,Ada Lovelace,submission_1,Tess,2.5,18,1,"slow,\xa0but right",B 12'
    course.scores.write_text(f"{header}\n{row}\n", encoding="utf-8")
    course.gradebook()
    course.gradebook("--update-scores")
    lines = course.scores.read_text(encoding="utf-8-sig").splitlines()
    assert lines[:2] == [f"{header},{NEWER}", f"{row},,,,,"]
    assert course.totals()["0012"] == "36"


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
def test_a_correction_in_a_shared_sheet_still_counts_after_an_update(course):
    shared = course.scores.rename(course.root / "shared.csv")
    course.scores.symlink_to(shared)
    course.gradebook("--update-scores")
    shared.write_bytes(shared.read_bytes().replace(b"2.5,,", b"2.5,11,"))
    assert course.gradebook() == 0
    assert set(course.totals().values()) == {"30.5"}


@pytest.mark.parametrize(
    ("encoding", "delimiter"), [("utf-8-sig", ","), ("utf-16", "\t"), ("cp1252", ";")]
)
def test_a_regrade_and_a_late_submission_keep_what_was_typed(course, encoding, delimiter):
    ada, li = rows_of(course.scores)
    ada.update(id="12", ta="Vic", oral="17,5", comment='said "née",\nthen left', room="B 12")
    ada.update(name="Ada (or Augusta?)", submission="resent")
    li.update(id="34", oral="absent", composition_override="1", room="")
    stranger = {**dict.fromkeys(ada, ""), "id": "99", "name": "Di Prince"}
    save(course, [li, ada, stranger], encoding, delimiter)

    course.gradescope(("16 2", ADA, LI), ("9 1", CY))
    *kept, cy = rows_of(course.scores, ";" if delimiter == ";" else ",")
    assert kept == [
        {**li, "id": "0034", "proposed": "2"},
        {**ada, "id": "0012", "proposed": "2"},
        stranger,
    ]
    assert list(cy.values()) == ["56", "Cy Young", "submission_2", "", "1", *[""] * 9]
    before = course.scores.read_bytes()
    course.gradebook("--update-scores")
    assert course.scores.read_bytes() == before


def test_titles_are_kept_and_deleted_columns_come_back(course):
    save(course, [{"ID": "12", "Oral mark": "18"}], above="Hog orals\n\n")
    course.gradebook("--update-scores")
    assert course.scores.read_text(encoding="utf-8-sig").splitlines()[:4] == [
        "Hog orals",
        "",
        "ID,Oral mark,name,submission,ta,proposed,composition_override,comment," + NEWER,
        "0012,18,Ada Lovelace,submission_1,,2.5,,,,,,,",
    ]


def test_a_student_who_is_removed_keeps_a_row_only_if_it_was_typed_in(course):
    ada, li = rows_of(course.scores)
    save(course, [{**ada, "oral": "18"}, li])
    course.gradescope(("17 2.5", ADA, LI), ("9 1", CY))
    for student in ("0012", "0034"):
        course.hogstaff("regrade", student, "--remove")
    assert [(row["id"], row["oral"]) for row in rows_of(course.scores)] == [
        ("0012", "18"),
        ("56", ""),
    ]


def test_a_mark_typed_over_the_proposal_is_kept_and_listed(course):
    ada, li = rows_of(course.scores)
    save(course, [{**ada, "proposed": "1", "oral": "10"}, {**li, "oral": "10"}])
    course.gradescope(("16 2", ADA, LI))
    for flags in ((), ("--update-scores",)):
        assert course.gradebook(*flags) == 1
        assert course.totals() == {"0012": "", "0034": ""}
        assert "row 2: The proposed mark of Ada Lovelace" in course.said
    assert [row["proposed"] for row in rows_of(course.scores)] == ["1", "2"]


def test_students_with_no_id_keep_their_own_marks(course):
    course.start_again()
    course.gradescope(("17 3", ("", "Sam Lee")), ("7 3", ("", "Sam Lee")), ("1 1",))
    course.gradebook()
    rows = [{**row, "oral": str(10 + n)} for n, row in enumerate(rows_of(course.scores))]
    save(course, rows[::-1])
    assert course.gradebook("--update-scores") == 1  # Nobody is named for the third.
    assert list(course.totals(by="submission").values()) == ["30", "21", ""]
    assert course.gradebook(roster="name,submission\nCy Young,submission_3\n") == 1
    course.gradebook(scores="name,oral\nCy Young,12\n")
    assert course.totals(by="submission")["submission_3"] == "14"


@pytest.mark.parametrize("content", [b"my own notes", b"PK\x03\x04 cut short"])
def test_a_sheet_that_cannot_be_read_is_left_alone(course, content):
    course.scores.write_bytes(content)
    assert course.gradescope(("9 1", CY)) == 2 and "scores.csv" in course.said
    assert course.scores.read_bytes() == content


def test_a_mark_typed_for_a_whole_team_is_pointed_out_once_the_roster_splits_it(tmp_path):
    course = Course(tmp_path / "canvas")
    course.canvas({"team1_11": "17 3"})
    course.gradebook()
    save(course, [{**row, "oral": "15"} for row in rows_of(course.scores)])
    roster = "id,name,group\n11,Ada L,Team 1\n12,Bo D,Team 1\n"
    assert course.gradebook("--update-scores", roster=roster) == 1
    assert "row 2: team1 (11) has the id, but not the name, of Ada L (11)" in course.said
