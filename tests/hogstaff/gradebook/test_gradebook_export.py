"""Filling one column of a Canvas or Moodle export, and nothing else."""

import openpyxl
import pytest
from gradebook_class import Course
from helpers import rows_of

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Pig (77),Pig lab (78),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,40.00,10.00,(read only)
"Lovelace, Ada",11,0013,ada@example.edu,"A",{},9.50,=1+1

"Núñez, Bo",12,0011,bo@example.edu,A ,"{}",,
"Young, Cy",13,0012,cy@example.edu,A,{},"1""0",
"Student, Test",14,,abc,A,,,"""
BLANK = CANVAS.format("", "", "")
FILLED = CANVAS.format("35.5", "25", "")


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    course.canvas({"lovelaceada_11": "30.5 5", "núñezbo_LATE_12": "20 5"}, "pig")
    return course


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_every_other_byte_is_kept(course, encoding, end):
    export = BLANK.replace("\n", end).encode(encoding)
    assert course.gradebook("--column", "pig", export=export) == 0
    assert (course.out / "upload.csv").read_bytes() == FILLED.replace("\n", end).encode(encoding)
    assert (course.root / "export.csv").read_bytes() == export
    assert "row 7: Young, Cy (13) is in no submission" in course.said


def test_the_decimal_comma_follows_the_export_and_short_rows_are_padded(course):
    course.gradebook("--column", "Pig", export="ID;Lab;Pig\n11;9,5;\n12\n")
    assert course.upload() == "ID;Lab;Pig\n11;9,5;35,5\n12;;25\n"


def test_a_mark_that_is_there_is_replaced_only_when_asked(course):
    export = CANVAS.format("35.50", "20", "7")
    assert course.gradebook("--column", "Pig (77)", export=export) == 1
    assert course.upload() == export
    assert "row 6: núñezbo (12) already has 20" in course.said
    assert course.gradebook("--column", "Pig (77)", "--replace", export=export) == 0
    assert course.upload() == CANVAS.format("35.50", "25", "7")
    assert "had 20, which was replaced with 25" in course.said


def test_no_total_blanks_nothing_and_an_excuse_stands(course):
    course.canvas({"lovelaceada_11": "fault", "núñezbo_12": "1 1", "youngcy_13": "fault"}, "pig")
    export = CANVAS.format("30", "EX", "")
    assert course.gradebook("--column", "Pig", "--replace", export=export) == 1
    assert course.upload() == export


def test_a_gradescope_id_is_the_sis_id_not_the_canvas_id(course):
    ada, bo = ("13", "Ada Lovelace"), ("", "Roberto Núñez", "BO@example.edu")
    course.gradescope(("30.5 5", ada), ("20 5", bo), game="pig")
    assert course.gradebook("--column", "Pig", export=BLANK) == 0
    assert course.upload() == FILLED


def test_a_student_who_gave_another_students_id_fills_neither_row(course):
    course.gradescope(("30 5", ("0012", "Ada Lovelace")), game="pig")
    assert course.gradebook("--column", "Pig", export=BLANK) == 1
    assert course.upload() == BLANK
    assert "row 7: Young, Cy (0012) has the id, but not the name, of Ada Lovelace" in course.said


def test_a_moodle_participant_is_not_a_user_id(course):
    course.moodle({"Ada Lovelace_1": "30 5", "Sam Lee_2": "20 5"}, "pig")
    export = "First name,Last name,ID number,Email address,Assignment: Pig (Real)\n"
    export += "Ada,Lovelace,2,a@x.edu,{}\nSam,Lee,1,s1@x.edu,{}\nSam,Lee,3,s2@x.edu,{}\n"
    assert course.gradebook("--column", "Pig", export=export.format(*"---")) == 1
    assert course.upload() == export.format("35", "-", "-")
    assert "row 3: Sam Lee (1) has the same name as another row" in course.said
    worksheet = "Identifier,Full name,Email address\nParticipant 2,Sam Lee,s2@x.edu\n"
    assert course.gradebook("--column", "Pig", export=export.format(*"---"), roster=worksheet) == 0
    assert course.upload() == export.format("35", "-", "25")


@pytest.mark.parametrize(
    ("header", "word", "flags"),
    [
        ("Identifier,Full name,Grade", "Participant ", ()),
        ("ID,Vollständiger Name,Grade", "Teilnehmer/in", ()),
        ("Tunniste,Koko nimi,Grade", "Osallistuja ", ("--id-column", "tunniste")),
        ("A,B,Grade", "参加者", ("--id-column", "A", "--name-column", "B")),
    ],
)
def test_a_worksheet_in_any_language_with_namesakes_and_a_team(course, header, word, flags):
    course.moodle({"Sam Lee_1": "30 5", "Sam Lee_2": "20 5", "Dice Lords_3": "9 5"}, "pig")
    export = f"{header}\n{word}2,Sam Lee,\n{word}1,Sam Lee,\n{word}3,Cy Young,\n"
    assert course.gradebook("--column", "Grade", *flags, export=export) == 1
    assert [row["Grade"] for row in rows_of(course.out / "upload.csv")] == ["25", "35", ""]
    assert "Dice Lords (3) was matched to no row" in course.said


def test_a_folder_name_that_fits_two_rows_fills_neither(course):
    course.grade({"11/pig.py": "30 5", "cy_young/pig.py": "20 5"}, "pig")
    assert course.gradebook("--column", "Pig", export=BLANK) == 1
    assert course.upload() == CANVAS.format("", "", "25")
    assert course.gradebook("--column", "Pig", "--id-column", "SIS User ID", export=BLANK) == 0
    assert course.upload() == CANVAS.format("", "35", "25")


def test_a_workbook_keeps_its_other_cells(course):
    book = openpyxl.Workbook()
    for row in (["ID", "Pig", "Sum"], ["11", None, "=B2+1"], [12, "-", "007"]):
        book.active.append(row)
    book.save(course.root / "export.xlsx")
    assert course.gradebook("--export", course.root / "export.xlsx", "--column", "Pig") == 0
    filled = openpyxl.load_workbook(course.out / "upload.xlsx").active
    assert list(filled.values)[1:] == [("11", 35.5, "=B2+1"), (12, 25, "007")]


def test_a_column_that_is_not_out_of_40_is_pointed_out(course):
    assert course.gradebook("--column", "Pig lab", export=BLANK) == 1
    assert "is out of 10.00" in course.said


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--column", "Hog"), 'It has "Student", "ID"'),
        (("--column", "ID"), "says who each student is"),
        (("--column", "Current Score"), "not a column for points"),
        (("--column", "Pig", "--id-column", "Nr"), 'no column "Nr" for --id-column'),
        ((), "--export needs --column"),
    ],
)
def test_a_wrong_column_is_refused_before_anything_is_written(course, flags, message):
    assert course.gradebook(*flags, export=BLANK) == 2
    assert message in course.said
    assert [path.name for path in course.out.iterdir()] == ["record"]


def test_the_export_itself_is_never_the_output(course):
    assert (
        course.gradebook("--column", "Pig", "--out", course.root / "export.csv", export=BLANK) == 2
    )
    assert (course.root / "export.csv").read_bytes() == BLANK.encode()
