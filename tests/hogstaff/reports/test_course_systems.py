"""An upload holds only what its system will take, and will apply to that student alone."""

import csv
import io
import re
import zipfile

import pytest
from gradebook_class import Course
from helpers import flat, rows_of

GROUPS = "name,canvas_user_id,group_name\nAda King,1001,Pair 1\nBo Roy,1002,Pair 1\n"
CANVAS = "Student,ID,Section,Hog (7)\nPoints Possible,,,40\nAda King,1001,A,\nBo Roy,1002,A,\n"
ORALS = "id,oral,note_to_student\n1001,7,You were ill.\n1002,19,\n"
APART = {"kingada_1001_500001_hog.py": "17 3", "roybo_1002_500001_hog.py": "17 3"}
LATE = "due: 2030-10-04 23:59\ntimezone: Europe/London\nlate_penalty: 10%\n"
HEADINGS = "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,"
HEADINGS += "Last modified (submission),Last modified (grade),Feedback comments\n"


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def column(course, heading):
    return [row[heading] for row in rows_of(course.out / "upload.csv")]


def worksheet(*rows):
    """Each row is its remarks, when it was last modified, and its feedback."""
    text = io.StringIO()
    for n, (remarks, modified, comment) in enumerate(rows):
        name = ["Ada King", "Bo Roy"][n]
        who = [f"Participant 1{n}", name, f"{name[0]}@x.edu", f"Submitted for grading{remarks}"]
        csv.writer(text).writerow([*who, "", "40.00", "Yes", modified, "-", comment])
    return HEADINGS + text.getvalue()


@pytest.mark.parametrize("roster", [{}, {"roster": GROUPS}])
def test_entries_with_one_attachment_get_only_what_the_group_shares(course, roster):
    course.grade(APART)
    assert course.gradebook("--column", "Hog", export=CANVAS, scores=ORALS, **roster) == 0
    assert column(course, "Hog (7)")[1:] == ["27", "39"]
    course.hogstaff("feedback")
    with zipfile.ZipFile(course.out / "final/canvas-feedback.zip") as archive:
        files = [archive.read(name) for name in APART]
    assert all(b"17 / 17" in file and not re.search(b"Oral|Total|ill", file) for file in files)


@pytest.mark.parametrize("bo", ["excused", "removed", "unmarked"])
def test_no_mark_reaches_a_partner_by_way_of_a_canvas_group(course, bo):
    course.grade({"pair1_1001_500001_hog.py": "17 3"}, roster=GROUPS)
    if bo == "removed":
        course.hogstaff("regrade", "1002", "--remove")
    export = CANVAS.replace("1002,A,", "1002,A,EX") if bo == "excused" else CANVAS
    scores = f"id,oral\n1001,7\n1002,{'' if bo == 'unmarked' else 7}\n"
    assert course.gradebook("--column", "Hog", export=export, scores=scores) == 1
    assert column(course, "Hog (7)")[1] == ""
    assert ("individually" in course.said) == (bo != "unmarked")


def test_a_group_that_canvas_grades_together_gets_no_marks_that_differ(course):
    course.grade({"pair1_1001_500001_hog.py": "17 3"}, roster=GROUPS)
    assert course.gradebook("--column", "Hog", export=CANVAS, scores=ORALS) == 1
    assert column(course, "Hog (7)")[1:] == ["", ""] and "each student individually" in course.said
    assert course.gradebook(scores="id,oral\n1001,7\n1002,7\n") == 0
    assert column(course, "Hog (7)")[1:] == ["27", "27"]
    course.grade(APART)
    assert course.gradebook(scores=ORALS) == 0 and column(course, "Hog (7)")[1:] == ["27", "39"]


@pytest.mark.parametrize("roster", [{}, {"roster": CANVAS}])
def test_a_group_whose_members_are_unknown_gets_no_mark(course, roster):
    course.grade({"pair1_1001_500001_hog.py": "17 3"})
    scores = "id,oral\n1001,7\n"
    assert course.gradebook("--column", "Hog", export=CANVAS, scores=scores, **roster) == 1
    assert column(course, "Hog (7)")[1:] == ["", ""] and "group" in course.said


@pytest.mark.parametrize(("name", "export"), [("pair1", {}), ("dicelords", {"export": CANVAS})])
def test_what_may_be_a_groups_file_has_nothing_private(course, name, export):
    course.grade({f"{name}_1001_500001_hog.py": "17 3"})
    scores = "id,oral,adjustment,note_to_student\n1001,7,1,You were ill.\n"
    course.gradebook(*(["--column", "Hog"] if export else []), scores=scores, **export)
    course.hogstaff("feedback")
    with zipfile.ZipFile(course.out / "final/canvas-feedback.zip") as archive:
        assert not re.search(b"Oral|Total|Adjust|ill", archive.read(archive.namelist()[0]))


def test_each_section_can_have_an_export_of_its_own(course):
    course.canvas({"kingada_1001": "34 6", "roybo_1002": "30 6"}, "pig")
    for id_, status in (("1001", 1), ("1002", 0)):
        export = course.file(f"{id_}.csv", f"ID,Pig,Max Points\n{id_},,40\n")
        flags = ["--export", export, "--column", "Pig", "--out", course.root / f"up{id_}.csv"]
        assert course.gradebook(*flags) == status


def test_moodle_is_given_no_mark_over_the_maximum(course):
    course.moodle({"Ada King_10": "34 6", "Bo Roy_11": "34 6"}, "pig")
    export = worksheet(("", "-", ""), ("", "-", ""))
    assert course.gradebook("--column", "Grade", export=export, scores="id,adjustment\n10,3") == 1
    assert column(course, "Grade") == ["", "40"] and "over the maximum" in course.said
    assert column(course, "Feedback comments") == ["", ""]


SUNDAY = "Sunday, 6 October 2030, 3:00 PM"


@pytest.mark.parametrize("given_as", ["export", "roster"])
@pytest.mark.parametrize(
    ("remarks", "modified", "total"),
    [
        (" - 2 days 3 hours late - ", "-", "28"),
        (" - 1 day 15 hours late - Graded", SUNDAY, "32"),
        (" - 1 hour late", "-", "36"),
        (" - 30 secs late", "-", "40"),
        (" - 2 days late", "-", ""),  # That could be in the due minute, or up to an hour after.
        (" - 2 Tage 3 Stunden zu spät", "-", ""),
        (" - 2 Tage 3 Stunden zu spät", SUNDAY, "32"),
        ("", SUNDAY, ""),  # Moodle has another due date, or none.
        (" - Extension granted until: Monday, 7 October 2030, 9:00 AM", SUNDAY, "40"),
    ],
)
def test_moodles_worksheet_says_who_is_late(course, given_as, remarks, modified, total):
    course.follow(LATE)
    course.moodle({"Ada King_10": "34 6", "Bo Roy_11": "34 6"}, "pig")
    sheet = worksheet((remarks, modified, ""), ("", "Friday, 4 October 2030, 11:59 PM", ""))
    flags = ["--column", "Grade"] if given_as == "export" else []
    assert course.gradebook(*flags, **{given_as: sheet}) == (not total)
    assert course.totals() == {"10": total, "11": "40"}
    course.moodle({"Bo Roy_11": "33 6"}, "pig")
    assert course.gradebook() == 1 and not course.totals()["11"] and "older than it" in course.said


@pytest.mark.parametrize("saved", ["sep=,\n{}", "Pig marks\n\n{}", "columns"])
def test_a_worksheet_that_was_saved_again_still_says_who_is_late(course, saved):
    course.follow(LATE)
    course.moodle({"Ada King_10": "34 6"}, "pig")
    sheet = worksheet((" \u2013 3 hours late", "-", ""))
    turned = "\n".join(",".join(line.split(",")[::-1]) for line in sheet.splitlines())
    course.gradebook("--column", "Grade", export=saved.format(sheet) if "{}" in saved else turned)
    assert course.totals() == {"10": "36"}


def test_a_worksheet_from_before_the_work_came_shows_nobody_on_time(course):
    course.follow(LATE)
    course.moodle({"Ada King_10": "34 6"}, "pig")
    sheet = worksheet(("", "-", "")).replace("Submitted for grading", "No submission")
    assert course.gradebook(roster=sheet) == 1 and course.totals() == {"10": ""}


def test_an_extension_in_moodle_and_in_the_sheet_does_not_count_twice(course):
    course.follow(LATE)
    course.moodle({"Ada King_10": "34 6"}, "pig")
    sheet = worksheet((" - 10 hours late - Extension granted until: 6 October 2030", "-", ""))
    assert course.gradebook(roster=sheet) == 0 and course.totals() == {"10": "36"}
    assert course.gradebook(scores="id,extension_days\n10,2\n") == 1


def test_a_moodle_team_is_late_by_its_members_rows_and_not_by_its_number(course):
    course.follow(LATE)
    course.moodle({"Team A_11": "34 6", "Team B_10": "33 6"}, "pig")
    sheet = worksheet(("", "-", ""), (" - 3 hours late", "-", ""))
    roster = "name,group\nAda King,Team A\nBo Roy,Team B\n"
    assert course.gradebook("--column", "Grade", export=sheet, roster=roster) == 0
    assert column(course, "Grade") == ["40", "35"]


def test_work_from_gradescope_gets_its_feedback_in_moodles_worksheet(course):
    course.gradescope(("14 2", ("1", "Ada King", "A@x.edu"), ("2", "Bo Roy", "B@x.edu")))
    export = worksheet(("", "-", "- See me."), ("", "-", "")).encode("cp1252")
    scores = "id,oral,note_to_student,comment\n1,7,<b>Ill</b> → ok,Copied?\n"
    assert course.gradebook("--column", "Grade", export=export, scores=scores) == 1
    ada, bo = column(course, "Feedback comments")
    assert ada.startswith("- See me.<pre>") and "Total 23 / 40" in flat(ada) and not bo
    assert "&lt;b&gt;Ill&lt;/b&gt; &#8594; ok" in ada and "Copied" not in ada
    course.type_in(["1"], course.root / "scores.csv", oral="8")
    course.gradebook("--column", "Grade", "--replace", export=course.upload())
    ada, _ = column(course, "Feedback comments")
    assert ada.startswith("- See me.<pre>") and "24 / 40" in ada and "23 / 40" not in ada


@pytest.mark.parametrize("heading", ["Pig", "Pig [Total Pts: 100 Score] |55501"])
def test_blackboards_export_is_filled(course, heading):
    files = {f"Pig_{who}_attempt_2030-10-04-10-00-00_pig.py": "34 6" for who in ("aking", "broy")}
    course.grade(files, "pig")
    rows = [
        [
            "Last Name",
            "First Name",
            "Username",
            "Availability",
            "Pig [Total Pts: 100 Score] |55501",
        ],
        ["King", "Ada", "aking", "Yes", "{}"],
        ["Roy", "Bo", "broy", "Yes", "{}"],
    ]
    lines = ["\t".join(f'"{cell}"' for cell in row) for row in rows]
    others = ["Quiz [Total Pts: 5 Score] |55502", "4", "5"]
    export = "".join(f"{line}\t{other}\r\n" for line, other in zip(lines, others))
    filled = "".join(f"{line}\r\n" for line in lines).format(100, 100)
    export = export.format("Needs Grading", "").encode("utf-16")
    assert course.gradebook("--column", heading, export=export) == 0
    assert (course.out / "upload.csv").read_bytes() == filled.encode("utf-16")


@pytest.mark.parametrize(
    ("due", "time", "working"),
    [
        ("2030-11-02", "2030-11-04 04:30:00", "Sunday 3 November 2030, 23:30, which is 1 day late"),
        ("2030-03-09", "2030-03-11 04:10:00", "Monday 11 March 2030, 00:10, which is 2 days late"),
        ("2030-10-04", "2030-10-05 03:59:59", ""),
    ],
)
def test_days_follow_the_courses_clock_and_the_page_shows_the_working(course, due, time, working):
    course.follow(f"due: {due} 23:59\ntimezone: America/New_York\nlate_penalty: 10%")
    course.gradescope(("34 6", ("1", "Ada King")), game="pig", times=[f"{time} Z"])
    assert course.hogstaff("feedback") == 0
    page = course.page("final/ada-king-1.html")
    assert working in page and ("× 10% of 40 points = " in page) == bool(working)
