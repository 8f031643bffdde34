"""Filling one column of a Canvas or Moodle export, and nothing else."""

import openpyxl
import pytest
from gradebook_class import Course
from helpers import flat, rows_of

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Pig (77),Pig lab (78),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,40.00,10.00,(read only)
"Lovelace, Ada",11,0013,ada@example.edu,"A",{},9.50,=1+1

"Núñez, Bo",12,0011,bo@example.edu,A ,"{}",,
"Young, Cy",13,0012,cy@example.edu,A,{},"1""0",
"Student, Test",14,,abc,A,,,"""
BLANK = CANVAS.format("", "", "")
UPLOAD = """\
Student,ID,SIS User ID,SIS Login ID,Section,Pig (77)
,,,,,Manual Posting
    Points Possible,,,,,40.00
"Lovelace, Ada",11,0013,ada@example.edu,"A",{}

"Núñez, Bo",12,0011,bo@example.edu,A ,"{}"
"Young, Cy",13,0012,cy@example.edu,A,{}
"Student, Test",14,,abc,A,"""
FILLED = UPLOAD.format("35.5", "25", "")


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    course.canvas({"lovelaceada_11": "30.5 5", "núñezbo_LATE_12": "20 5"}, "pig")
    return course


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_other_assignments_are_left_out_and_every_other_byte_is_kept(course, encoding, end):
    export = BLANK.replace("\n", end).encode(encoding)
    assert course.gradebook("--column", "pig", export=export) == 0
    assert (course.out / "upload.csv").read_bytes() == FILLED.replace("\n", end).encode(encoding)
    assert (course.root / "export.csv").read_bytes() == export
    assert "row 7: Young, Cy (13) is in no submission" in course.said


def test_the_decimal_comma_follows_the_export_and_short_rows_are_padded(course):
    course.gradebook("--column", "Pig", "--out-of", 40, export="ID;Lab;Pig\n11;9,5;\n12\n")
    assert course.upload() == "ID;Pig\n11;35,5\n12;25\n"


def test_a_mark_that_is_there_is_replaced_only_when_asked(course):
    export = CANVAS.format("35.50", "20", "7")
    assert course.gradebook("--column", "Pig (77)", export=export) == 1
    assert course.upload() == UPLOAD.format("35.50", "20", "7")
    assert "row 6: núñezbo (12) already has 20" in course.said
    assert course.gradebook("--column", "Pig (77)", "--replace", export=export) == 0
    assert course.upload() == UPLOAD.format("35.50", "25", "7")
    assert "had 20, which was replaced with 25" in course.said
    course.file("export.csv", CANVAS.format("35.50", "21", "7"))  # Someone typed that since.
    assert course.gradebook() == 1 and "already has 21" in course.said


def test_no_total_blanks_nothing_and_an_excuse_stands(course):
    course.start_again()
    course.canvas({"lovelaceada_11": "fault", "núñezbo_12": "1 1", "youngcy_13": "fault"}, "pig")
    export = CANVAS.format("30", "EX", "")
    assert course.gradebook("--column", "Pig", "--replace", export=export) == 1
    assert course.upload() == UPLOAD.format("30", "EX", "")


def test_a_gradescope_id_is_the_sis_id_not_the_canvas_id(course):
    course.start_again()
    ada, bo = ("13", "Ada Lovelace"), ("", "Roberto Núñez", "BO@example.edu")
    course.gradescope(("30.5 5", ada), ("20 5", bo), game="pig")
    assert course.gradebook("--column", "Pig", export=BLANK) == 0
    assert course.upload() == FILLED


def test_a_student_who_gave_another_students_id_fills_neither_row(course):
    course.start_again()
    course.gradescope(("30 5", ("0012", "Ada Lovelace")), game="pig")
    assert course.gradebook("--column", "Pig", export=BLANK) == 1
    assert course.upload() == UPLOAD.format("", "", "")
    assert "row 7: Young, Cy (0012) has the id, but not the name, of Ada Lovelace" in course.said


def test_a_moodle_participant_is_not_a_user_id(course):
    course.start_again()
    course.moodle({"Ada Lovelace_1": "30 5", "Sam Lee_2": "20 5"}, "pig")
    export = "First name,Last name,ID number,Email address,Assignment: Pig (Real)\n"
    export += "Ada,Lovelace,2,a@x.edu,{}\nSam,Lee,1,s1@x.edu,{}\nSam,Lee,3,s2@x.edu,{}\n"
    assert course.gradebook("--column", "Pig", "--out-of", 40, export=export.format(*"---")) == 1
    assert course.upload() == export.format("35", "-", "-")
    assert "row 3: Sam Lee (1) has the same name as another row" in course.said
    worksheet = "Identifier,Full name,Email address\nParticipant 2,Sam Lee,s2@x.edu\n"
    assert (
        course.gradebook(
            "--column", "Pig", "--out-of", 40, export=export.format(*"---"), roster=worksheet
        )
        == 0
    )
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
    course.start_again()
    course.moodle({"Sam Lee_1": "30 5", "Sam Lee_2": "20 5", "Dice Lords_3": "9 5"}, "pig")
    export = f"{header}\n{word}2,Sam Lee,\n{word}1,Sam Lee,\n{word}3,Cy Young,\n"
    assert course.gradebook("--column", "Grade", "--out-of", 40, *flags, export=export) == 1
    assert [row["Grade"] for row in rows_of(course.out / "upload.csv")] == ["25", "35", ""]
    assert "Dice Lords (3) was matched to no row" in course.said


def test_a_folder_name_that_fits_two_rows_fills_neither(course):
    course.start_again()
    course.grade({"11/pig.py": "30 5", "cy_young/pig.py": "20 5"}, "pig")
    assert course.gradebook("--column", "Pig", export=BLANK) == 1
    assert course.upload() == UPLOAD.format("", "", "25")
    assert course.gradebook("--column", "Pig", "--id-column", "SIS User ID", export=BLANK) == 0
    assert course.upload() == UPLOAD.format("", "35", "25")


def column(course, heading):
    return [row[heading] for row in rows_of(course.out / "upload.csv")]


def test_marks_are_scaled_to_the_column_and_staff_are_told(course):
    assert course.gradebook("--column", "Pig lab", "--replace", export=BLANK) == 0
    assert column(course, "Pig lab (78)")[2:4] == ["8.875", "6.25"]
    assert "out of 10, so totals out of 40 were scaled" in flat(course.said)
    # The next export shows what was uploaded to two places, which is no conflict.
    assert course.gradebook("--column", "Pig lab", export=BLANK.replace("9.50", "8.88")) == 0


@pytest.mark.parametrize(
    ("export", "flags", "mark", "said"),
    [
        ("ID,Pig\n11,\n", ("--out-of", "7,5"), "6.65625", "scaled"),
        ("ID,Pig,Max Points\n11,,100.0\n", (), "88.75", "scaled"),
        ('Student,ID,Section,Pig\nPoints Possible,,,"1,000.00"\n,11,A,\n', (), "887.5", "scaled"),
        ("ID,Lab - Max Points,Pig,Pig - Max Points\n11,5,,20\n", (), "17.75", "scaled"),
        ("Student,ID,Section,Pig\n    Punkte möglich,,,80\n,11,A,\n", (), "71", "scaled"),
    ],
)
def test_the_maximum_is_read_or_given_and_never_guessed(course, export, flags, mark, said):
    course.gradebook("--column", "Pig", *flags, export=export)
    assert column(course, "Pig")[-1] == mark
    assert said in flat(course.said)


@pytest.mark.parametrize(
    ("export", "flags", "said"),
    [
        ("ID,Pig\n11,\n", (), "Add --out-of N"),
        ("Student,ID,Section,Pig\nPoints Possible,,,0\n,11,A,\n", (), "Add --out-of N"),
        ('Student,ID,Section,Pig\nPoints Possible,,,"1,000"\n,11,A,\n', (), "Add --out-of N"),
        ("ID,Pig,Max Points\n11,,100.0\n", ("--out-of", "80"), "is out of 100, not 80"),
        ("ID,Pig,Course total (Real)\n11,,\n", ("--column", "Course total"), "not a column for"),
        ("Username,Pig [Total Pts: 40 Percentage] |5\n11,\n", (), "not a column for points"),
    ],
)
def test_an_unknown_scale_is_refused(course, export, flags, said):
    assert course.gradebook("--column", "Pig", *flags, export=export) == 2
    assert said in course.said and not any(course.out.glob("upload*"))


@pytest.mark.parametrize("name", ["=1+1 Lovelace", "@Ada\x1b[2J Lovelace", "+Ada;=cmd"])
def test_an_exported_name_stays_text_and_still_matches(course, name):
    assert course.gradebook("--column", "Pig", export=BLANK.replace("Lovelace, Ada", name)) == 0
    row = rows_of(course.out / "upload.csv")[2]
    assert (row["Student"][0], row["Pig (77)"]) == ("'", "35.5")
    assert "\x1b" not in course.upload() and ";=" not in course.upload()


def test_a_workbook_has_only_our_column_and_no_formula(course):
    book = openpyxl.Workbook()
    for row in (["ID", "Quiz (5)", "Pig (6)", "Section"], [11, 7, None, "=A1"], [12, 8, None, "B"]):
        book.active.append(row)
    book.active["D2"].data_type = "s"
    book.active["Z1000000"].number_format = "0.00"
    book.create_sheet("Quizzes").append(["Quiz (5)"])
    book.save(export := course.root / "export.xlsx")
    assert course.gradebook("--export", export, "--column", "Pig", "--out-of", 40) == 0
    (filled,) = openpyxl.load_workbook(course.out / "upload.xlsx")
    assert list(filled.values) == [("ID", "Pig (6)", "Section"), (11, 35.5, "=A1"), (12, 25, "B")]
    assert filled["C2"].data_type == "s"


def test_the_test_student_is_left_out_with_a_note(course):
    course.start_again()
    course.canvas({"lovelaceada_11": "30.5 5", "studenttest_14": "1 1"}, "pig")
    assert course.gradebook("--column", "Pig", export=BLANK) == 0
    assert course.upload() == UPLOAD.format("35.5", "", "")
    assert list(course.totals()) == ["11"] and "who is left out" in course.page("to-check.csv")


def test_anonymous_grading_takes_no_upload(course):
    course.start_again()
    course.canvas({"anon_aB3": "30 5", "LATE_anon_Zk9": "1 1"}, "pig")
    assert course.gradebook("--column", "Pig", export=CANVAS.format(*["N/A"] * 3)) == 2
    assert "no upload for it until its grades are posted" in course.said
    assert course.gradebook() == 0


@pytest.mark.parametrize(
    ("header", "word", "most", "no", "mark"),
    [
        (
            "Identifier,Full name,Grade,Maximum grade,Grade can be changed",
            "Participant ",
            "40.00",
            "No",
            "35",
        ),
        (
            "ID,Vollständiger Name,Grade,Bestwertung,Änderbar",
            "Teilnehmer/in",
            '"100,00"',
            "Nein",
            "87,5",
        ),
        ("Id,Izena,Grade,Gehienez,Aldagarria", "Partaidea", "20.00", "Ez", "17.5"),
        ("Tunniste,Nimi,Grade,Maksimi,Muutettavissa", "Osallistuja ", "10.00", "Ei", "8.75"),
    ],
)
@pytest.mark.parametrize("blind", [False, True])
def test_a_worksheets_maximum_and_locks_in_any_language(
    course, header, word, most, no, mark, blind
):
    names = [word.strip().replace("/", "")] * 2 if blind else ["Ada King", "Bo Roy"]
    course.start_again()
    course.moodle({f"{names[0]}_71": "30 5", f"{names[1]}_72": "20 5"}, "pig")
    export = f"{header}\n{word}71,Ada King,,{most},Y\n{word}72,Bo Roy,,{most},{no}\n"
    assert course.gradebook("--column", "Grade", export=export) == 1
    assert column(course, "Grade") == [mark, ""]
    (notice,) = rows_of(course.out / "to-check.csv")
    assert notice["where"].endswith("row 3") and "can't be changed" in notice["what"]


@pytest.mark.parametrize("heading", ["Scale", "Skala"])
def test_a_worksheet_with_a_scale_is_refused(course, heading):
    course.start_again()
    course.moodle({"Ada King_71": "30 5"}, "pig")
    export = f'Identifier,Full name,Grade,{heading}\nParticipant 71,Ada King,,"Fail\nPass"\n'
    assert course.gradebook("--column", "Grade", export=export) == 2
    assert "scale of words" in course.said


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
    assert not (course.out / "totals.csv").exists()
    assert course.gradebook() == 0 and not (course.out / "upload.csv").exists()


def test_the_export_itself_is_never_the_output(course):
    assert (
        course.gradebook("--column", "Pig", "--out", course.root / "export.csv", export=BLANK) == 2
    )
    assert (course.root / "export.csv").read_bytes() == BLANK.encode()
