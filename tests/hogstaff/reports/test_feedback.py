"""`hogstaff feedback`: all of a student's own marks, and nothing that isn't theirs."""

import ast
import html
import io
import re
import zipfile
from pathlib import Path

import pytest
from gradebook_class import Course
from helpers import flat, rows_of

from hogkit.engine import results

ROSTER = "id,name,email,group\n11,Ada King,ada@x.edu,1\n12,Bo Roy,bo@x.edu,1\n13,Cy Young,,2\n"
SCORES = """\
id,oral,comment,correctness_override,adjustment,days_late,extension_days,note_to_student
11,3.25,SECRET,15,-0.5,3,1,"<b>Ada's</b>
own"
12,18.75,SECRET,15,,3,1,Bo's own
13,absent,SECRET,,,,,=Come and see us
"""
PERSONAL = ("3.25", "18.75", "Ada's", "Bo's own", "-0.5")
CODE = 'def play():\n    """Play.\n    On."""\n    return 1 + \\\n        2\n'


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    course.follow("late_penalty: 10%\n")
    failure = results.Failure("It returns 3.", cause='Three """ quotes \\N', line=3)
    check = results.CheckResult("4.1", "Plays", results.FAILED, 14, 17, failure)
    findings = [results.Finding(5, "magic", "A bare\nnumber")]
    style = results.StyleResult(10, "Composition", 2, 3, findings)
    problem = results.ProblemResult(4, "play", results.FAILED, [check])
    result = results.Result("hog", "hog.py", [problem], style)
    course.results[CODE] = result
    course.canvas({"kingada_LATE_11": CODE, "youngcy_13": "17 3"})
    course.gradebook(scores=SCORES, roster=ROSTER)
    return course


def text_of(page):
    return flat(html.unescape(re.sub(r"(?s)<style>.*</style>|<[^>]+>", " ", page)))


def pages(course):
    rows = rows_of(course.out / "final/mail-merge.csv")
    return {row["name"]: text_of(Path(row["page"]).read_text("utf-8")) for row in rows}


def uploaded(course):
    (path,) = (course.out / "final").glob("*.zip")
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_page_has_every_step_and_nothing_of_anyone_elses(course):
    assert course.hogstaff("feedback") == 1
    ada, bo, cy = pages(course).values()
    for shown in (
        "Correctness Set by the course staff. The grader gave 14. 15 / 17",
        "3 days late. With your extension of 1 day, that counts as 2 days. 2 days × 10% of 20 "
        "points = 4. -4",
        "Oral 3.25 / 20",
        "Total 15.75 / 40",
        "loses 10% of the most",
        "<b>Ada's</b> own",
        "It returns 3.",
        "A bare number",
        "def play",
    ):
        assert shown in ada
    assert [secret for secret in PERSONAL if secret in bo] == ["18.75", "Bo's own"]
    assert "18.75" not in ada and "Bo's" not in ada
    assert "recorded as absent" in cy and "no total yet, which is not a 0" in cy
    everything = b"".join(path.read_bytes() for path in (course.out / "final").glob("*.*[lv]"))
    assert not re.search(rb"SECRET|lowest band|integrity", everything)


def test_the_mail_merge_has_a_row_for_each_student(course):
    course.hogstaff("feedback")
    rows = rows_of(course.out / "final/mail-merge.csv")
    assert [(row["email"], row["total"], row["status"]) for row in rows] == [
        ("ada@x.edu", "15.75", "ready"),
        ("bo@x.edu", "31.75", "ready"),
        ("", "", "no total yet"),
    ]
    assert rows[2]["note_to_student"] == "'=Come and see us"
    assert "no address for 1" in course.said


def test_a_canvas_pairs_file_has_only_what_they_share_and_still_runs(course):
    course.hogstaff("feedback")
    files = {name: data.decode() for name, data in uploaded(course).items()}
    assert list(files) == ["kingada_LATE_11_9011_hog.py", "youngcy_13_9013_hog.py"]
    pair, alone = files.values()
    assert not [secret for secret in (*PERSONAL, "SECRET", "Total") if secret in pair]
    assert all(shown in pair for shown in ("15 / 17", "-4", "It returns 3.", "Line 5: A bare"))
    assert ast.dump(ast.parse(pair).body[0].body[1]) == ast.dump(ast.parse(CODE).body[0].body[1])
    assert "Come and see us" in alone


def test_equal_oral_marks_are_not_shared_either(course):
    course.hogstaff("feedback", scores="id,oral,days_late\n11,7.25,0\n12,7.25,0\n")
    assert not re.search(rb"7\.25|23\.25", uploaded(course)["kingada_LATE_11_9011_hog.py"])


@pytest.mark.parametrize("roster", [{}, {"roster": "id,name\n11,Ada King\n"}])
def test_a_group_whose_other_members_are_unknown_gets_nothing_personal(tmp_path, roster):
    course = Course(tmp_path)
    course.canvas({"dicelords_11": "14 2"})
    course.hogstaff(
        "feedback", scores="id,name,oral,note_to_student\n11,Ada King,3.25,Psst\n", **roster
    )
    (file,) = uploaded(course).values()
    assert b"Correctness" in file and not re.search(rb"3\.25|Psst|Total", file)


def test_partners_who_both_handed_in_each_get_their_own(course):
    course.canvas({"kingada_11": "14 2", "roybo_12": "14 2"})
    course.hogstaff("feedback")
    ada, bo, _ = uploaded(course).values()
    assert (b"3.25" in ada, b"18.75" in ada, b"3.25" in bo, b"18.75" in bo) == (1, 0, 0, 1)


def test_canvas_gets_only_what_fits_the_name_of_their_file(tmp_path):
    course = Course(tmp_path)
    course.grade(
        {
            "a_1_7_link.py": "1 1\ndef getScore(): ...\ndef playTurn(): ...",
            "b_2_8_essay.pdf": "%PDF",
        },
        "pig",
    )
    with zipfile.ZipFile(tmp_path / "download1/c_3_9_work.zip", "w") as archive:
        archive.writestr("pig.py", "2 2")
    course.run("grade", "pig", course.download, "--out", course.out)
    course.hogstaff("feedback")
    files = uploaded(course)
    assert list(files) == ["a_1_7_feedback-link.py", "c_3_9_work.zip"]
    assert b"4 / 40" in zipfile.ZipFile(io.BytesIO(files["c_3_9_work.zip"])).read("pig.py")


def test_moodle_gets_a_page_for_a_student_and_a_shared_one_for_a_team(tmp_path):
    course = Course(tmp_path)
    course.moodle({"Team 1_11": "14 2", "Cy_Young_13": "17 3"})
    roster = "name,group\nAda King,Team 1\nBo Roy,Team 1\n"
    scores = "name,oral\nAda King,3.25\nBo Roy,18.75\nCy Young,9\n"
    assert course.hogstaff("feedback", roster=roster, scores=scores) == 0
    files = {name: text_of(page.decode()) for name, page in uploaded(course).items()}
    team = files.pop("Team 1_11_assignsubmission_file_/feedback.html")
    assert "14 / 17" in team and not re.search(r"3\.25|18\.75|Total", team)
    assert "Total 29 / 40" in files.pop("Cy Young_13_assignsubmission_file_/feedback.html")
    assert not files


def test_namesakes_get_a_page_each_and_a_gradescope_class_no_zip(tmp_path):
    course = Course(tmp_path)
    course.gradescope(("1 1", ("A.1", "Sam Lee")), ("2 2", ("A-1", "Sam Lee")), game="pig")
    assert course.hogstaff("feedback") == 0
    names = [path.suffix for path in (course.out / "final").iterdir()]
    assert sorted(names) == [".csv", ".html", ".html"]


def test_a_later_run_keeps_edits_and_drops_who_was_removed(course):
    course.hogstaff("feedback")
    (course.out / "final/ada-king-11.html").write_text("By hand")
    course.hogstaff("regrade", "Cy Young", "--remove")
    names = {path.name for path in (course.out / "final").glob("*.html")}
    assert names == {"ada-king-11.html", "ada-king-11.edited-1.html", "bo-roy-12.html"}


def test_a_partner_who_was_removed_may_still_get_the_groups_file(course):
    course.hogstaff("regrade", "Bo Roy", "--remove")
    course.hogstaff("feedback")
    assert b"3.25" not in uploaded(course)["kingada_LATE_11_9011_hog.py"]
