"""Totals: code marks, overrides and oral marks, as TAs really type them."""

import datetime
import shutil
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest
from gradebook_class import Course
from helpers import HOST_FLAGS, rows_of
from hypothesis import given, settings
from hypothesis import strategies as st

from hogstaff.formats.fields import NotAMark, read_mark

ADA, BO, CY = ("0012", "Ada Lovelace"), ("0034", "Bo Núñez"), ("56", "Cy Young")
SCORES = "id,name,oral,composition_override\n0012,Ada Lovelace,18.5,\n0034,Bo Núñez,14,\n"
SCORES += "56,Cy Young,20,0.5\n"
TOTALS = {"0012": "38.5", "0034": "34", "56": "32.75"}


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    course.gradescope(("17 3", ADA, BO), ("12.25 2", CY))
    return course


@pytest.mark.parametrize(
    "scores",
    [
        SCORES,
        SCORES.encode("utf-16"),
        SCORES.replace(",", ";").replace(".", ",").encode("cp1252"),
        SCORES.encode("mac-roman"),
        SCORES.encode("ascii", "replace"),
        SCORES.encode().decode("cp1252"),
        "Hog orals,,\n\n" + SCORES.upper().replace("\n00", "\n,,,\n"),
        SCORES.replace("id,name,oral,composition_override", "SID,Student,Oral (/20),Composition"),
        'name,oral,override\nada lovelace,18½\n"Nunez, Bo",14/20\nCy Young,20 pts,"0,5"\n',
        "oral,id,override\n18.50,12.0\n14,34\n20,056,.5\n",
        SCORES.replace("0012", "1.2E+01"),
        SCORES.replace("56", "\uff15\uff16").replace("14", "\uff11\uff14") + "Average,,17.5,\n",
    ],
)
def test_totals_are_the_same_however_the_sheet_was_saved(course, scores):
    assert course.gradebook(scores=scores) == 0, course.said
    assert course.totals() == TOTALS


def test_a_workbook_with_a_tab_for_each_ta(course):
    book = openpyxl.Workbook()
    for row in (["id", "oral"], [12, 18.5], [34, datetime.date(2026, 12, 20)]):
        book.active.append(row)
    second = book.create_sheet("Tess")
    for row in (["id", "oral", "override"], [56, 20, 0.5]):
        second.append(row)
    book.save(course.out / "scores.xlsx")
    assert course.gradebook() == 1
    assert course.totals() == {**TOTALS, "0034": ""}
    assert "tab Sheet, row 3" in course.said and "into a date" in course.said


@pytest.mark.parametrize(
    ("cell", "why"),
    [
        ("", "no oral mark"),
        *((cell, "out of range") for cell in ("20.01", "-1", "185")),
        *((cell, "into a date") for cell in ("20-Dec", "Dec-20", "17. Mai", "12/20/26", "46376")),
        *((cell, "is not a mark") for cell in ("away", "-", "90%", "14-17", "18?", "+2", "NaN")),
        *((cell, "is not a mark") for cell in ("=9+9", "1_0", "1 8", "inf", "18²", "TRUE")),
        ("9/10", "not out of 20"),
        *((cell, "was absent") for cell in ("absent", " Absent.")),
        ("1,000", "thousand"),
    ],
)
def test_a_mark_that_cannot_be_used_is_listed_by_row_and_never_counts(course, cell, why):
    assert course.gradebook(scores=SCORES.replace("14", f'"{cell}"')) == 1
    assert course.totals() == {**TOTALS, "0034": ""}
    (notice,) = rows_of(course.out / "to-check.csv")
    assert notice["where"].endswith("scores.csv, row 3") and why in notice["what"]
    assert notice["what"] in course.said


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(-500, 2500), st.sampled_from(".,"), st.sampled_from(["", "/20", " points"]))
def test_every_mark_in_range_is_read_exactly(hundredths, point, suffix):
    mark = Decimal(hundredths).scaleb(-2)
    text = str(mark).replace(".", point) + suffix
    if 0 <= hundredths <= 2000:
        assert read_mark(text, Decimal(20)) == mark
    else:
        with pytest.raises(NotAMark, match="out of range"):
            read_mark(text, Decimal(20))


def test_totals_are_exact_and_zero_is_a_mark(course):
    assert course.gradebook(scores="id,oral,override\n12,0,0\n34,4,0\n56,5.1,0.2\n") == 0
    assert course.totals() == {"0012": "17", "0034": "21", "56": "17.55"}
    listed = [(row["kind"], row["where"][-5:]) for row in rows_of(course.out / "to-check.csv")]
    assert listed == [("For a person to review", "row 2"), ("For a person to review", "row 3")]


def test_a_bad_override_does_not_fall_back_on_the_proposed_mark(course):
    assert course.gradebook(scores=SCORES.replace("0.5", "4")) == 1
    assert course.totals()["56"] == ""
    assert "out of range (0 to 3)" in course.said


def test_an_override_counts_for_the_pair_unless_the_partners_own_cell_differs(course):
    assert course.gradebook(scores=SCORES.replace("14,", "14,1")) == 0
    assert course.totals() == {**TOTALS, "0012": "36.5", "0034": "32"}
    assert course.gradebook(scores=SCORES.replace("14,", "14,1").replace("18.5,", "18.5,3")) == 0
    assert course.totals() == {**TOTALS, "0034": "32"}
    assert "composition marks differ" in course.said


@pytest.mark.parametrize("row", ["56,17,2,", "56,17,2,5,", "56,17,2,,"])
def test_a_comma_without_quotes_is_not_misread(course, row):
    header = "id,oral,override" + (",comment" if row.count(",") > 3 else "")
    course.gradebook(scores=f"{header}\n12,18,\n{row}\n")
    assert course.totals()["56"] == ""
    assert "more cells than headings" in course.said


def test_a_comma_in_a_comment_is_harmless(course):
    course.gradebook(scores="id,oral,comment\n12,18,good, but slow\n")
    assert course.totals()["0012"] == "38"


def test_copies_are_joined_and_conflicts_are_listed(course):
    one = course.file("one.csv", "id,oral\n12,18\n34,14\n56,\n")
    two = course.file("two.csv", "id,oral\n12,18.0\n34,15\n56,10\n")
    assert course.gradebook("--scores", one, two) == 1
    assert course.totals() == {"0012": "38", "0034": "", "56": "24.25"}
    assert f"{two}, row 3: The oral mark of Bo Núñez (0034) is 15, but 14 in {one}, row 3" in (
        course.said
    )


def test_duplicates_and_strangers_are_listed_by_row(course):
    assert course.gradebook(scores=SCORES + "56,Cy Young,19,\n99,Di Prince,17,\n,,12,\n") == 1
    assert course.totals() == {**TOTALS, "56": ""}
    assert "row 5: Cy Young (56) is a duplicate of row 4" in course.said
    assert "row 6: Di Prince (99) is in no submission" in course.said
    assert "row 7: This row has no id or name" in course.said


def test_an_id_beside_another_students_name_matches_neither(course):
    course.gradebook(scores="id,name,oral\n12,Cy Young,5\n57,Bo Núñez,6\n")
    assert set(course.totals().values()) == {""}
    assert "the id of one and the name of another" in course.said
    assert "the name, but not the id" in course.said


def test_namesakes_and_ids_that_differ_only_in_zeros(course):
    course.start_again()
    course.gradescope(("10 1", ("007", "Sam Lee")), ("12 1", ("7", "Sam Lee")))
    assert course.gradebook(scores="id,oral\n007,10\n7,20\n") == 0
    assert course.totals() == {"007": "21", "7": "33"}
    for scores in ("id,oral\n7,10\n7,20\n", "name,oral\nSam Lee,10\n"):
        course.start_again()
        course.gradescope(("10 1", ("007", "Sam Lee")), ("12 1", ("7", "Sam Lee")))
        assert course.gradebook(scores=scores) == 1
        assert course.totals() == {"007": "", "7": ""}
    course.gradebook(scores="id,submission,oral\n7,submission_1,10\n7,submission_2,20\n")
    assert course.totals() == {"007": "21", "7": "33"}


def test_no_result_is_no_total_but_a_refused_file_is_a_real_zero(course):
    states = ("fault", "waiting", "review", "refused")
    course.start_again()
    course.grade({**{f"{state}/hog.py": state for state in states}, "empty/notes.pdf": "x"})
    scores = "id,oral\n" + "".join(f"{name},10\n" for name in (*states, "empty"))
    assert course.gradebook(scores=scores) == 1
    blank = dict.fromkeys(("fault", "waiting", "empty", "review"), "")
    assert course.totals() == {**blank, "refused": "10"}
    assert "review: The grader left 4 of their points undecided" in course.said


def test_a_student_in_two_different_submissions_has_no_total(course):
    course.start_again()
    course.gradescope(("17 3", ADA, BO), ("5 1", BO))
    assert course.gradebook(scores="id,oral\n12,10\n34,10\n") == 1
    assert course.totals() == {"0012": "", "0034": ""}
    course.gradescope(("17 3", ADA, BO), ("5 1", BO, CY))
    assert course.gradebook(scores="id,oral\n12,10\n34,10\n56,10\n") == 1
    assert course.totals() == {"0012": "30", "0034": "", "56": "16"}
    assert course.hogstaff("regrade", "submission_2", "--remove") == 0
    assert course.totals() == {"0012": "30", "0034": "30"}


def test_pig_has_no_oral_part_and_gets_a_sheet_for_style(tmp_path):
    course = Course(tmp_path)
    course.gradescope(("34 6", ADA), ("30 4", CY), game="pig")
    assert course.gradebook() == 0
    assert course.totals() == {"0012": "40", "56": "34"}
    assert "oral" not in rows_of(course.scores)[0]
    course.scores.write_text(course.scores.read_text().replace(",4,,", ",4,5.5,"))
    assert course.gradebook() == 0
    assert course.totals() == {"0012": "40", "56": "35.5"}
    # An override with a mistyped id must not leave the proposed mark standing.
    assert course.gradebook(scores="id,name,style\n65,Cy Young,1\n") == 1
    assert course.totals() == {"0012": "40", "56": ""}


def test_names_stay_text(course):
    course.start_again()
    course.gradescope(("17 3", ("1", "=HYPERLINK(1)")))
    course.gradebook(scores="id,name,oral\n2,@x\x1b[2J,3\n")
    assert course.totals(column="name") == {"1": "'=HYPERLINK(1)"}
    assert rows_of(course.out / "to-check.csv")[0]["what"].startswith("'@x")
    assert "\x1b" not in course.said


def test_no_input_and_no_edit_is_overwritten(course):
    scores = course.file("mine.csv", SCORES)
    for out in (scores, course.scores, course.out / "grades.csv", course.out / "record/class.db"):
        assert course.gradebook("--scores", scores, "--out", out) == 2
    assert course.gradebook("--scores", scores) == 0
    (course.out / "totals.csv").write_text("edited")
    assert course.gradebook("--scores", scores) == course.gradebook("--scores", scores) == 0
    assert [path.read_text() for path in course.out.glob("*.edited-*")] == ["edited"]
    assert scores.read_bytes() == SCORES.encode()


@pytest.mark.parametrize(
    ("scores", "message"),
    [("", "not a score sheet"), ("id,points\n1,2\n", "id, points"), ("id,oral,Oral\n", "each be")],
)
def test_what_is_no_score_sheet_is_refused(course, scores, message):
    assert course.gradebook(scores=scores) == 2
    assert message in course.said
    assert not (course.out / "totals.csv").exists()


@pytest.mark.parametrize("game", ["hog", "pig"])
def test_from_the_real_grader_to_a_filled_export(tmp_path, game):
    course, download = Course(tmp_path), tmp_path / "download"
    download.mkdir()
    shutil.copy(Path(__file__).parents[3] / f"{game}.py", download / f"ada_11_901_{game}.py")
    (download / f"youngcy_13_902_{game}.py").write_text("def broken(:\n")
    grade = [sys.executable, "-m", "hogstaff", "grade", game, download, "--out", course.out]
    grade += HOST_FLAGS
    subprocess.run(grade, check=True, capture_output=True, cwd=Path(__file__).parents[3])
    with course.marked() as marked:
        rubric, best = marked.rubric, marked.pairs[0].outcome.result
    assert (best.style.max_points, best.max_points) == (
        rubric.style_points,
        40 - rubric.oral_points,
    )

    export = "Student,ID,Section,Project (5)\nAda,11,A,{}\nBo,12,A,{}\nCy Young,13,A,{}\n"
    status = course.gradebook(
        *("--column", "Project", "--out-of", 40),
        roster="id,name,team\n11,Ada,Team 1\n12,Bo,Team 1\n",
        scores="id,oral,override\n11,20,\n12,17.5,1\n13,6,\n",
        export=export.format("", "", ""),
    )
    assert status == 0, course.said
    assert course.upload() == export.format(*{"hog": (38, 35.5, 6), "pig": (35, 35, 0)}[game])
