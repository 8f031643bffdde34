"""What staff stored in each format opens whole: a fictional class, after its orals."""

import json
import re
import shutil
import sys
import zipfile

import pytest
from gradebook_class import Course
from helpers import HOST_FLAGS, ROOT, rows_of, run

from hogstaff import course as course_file
from hogstaff.record import live_links

FIRST = ["37", "36", "34", "29", "", "40"]  # One student handed in a PDF.
LATER = [
    *FIRST,
    *[
        "33.5",
        "35.5",
        "15.25",
        "17.25",
        "33",
        "34",
        "34",
        "33",
        "36.25",
        "33.25",
        "21.25",
        "16",
        "11",
    ],
]
TOTALS = {
    1: [
        *FIRST,
        *["19.25", "21.25", "32.5", "33.5", "35.5", "33.5", "36.25", "33.25", "21.25", "16", "11"],
    ],
    2: LATER,
    3: LATER,
}


def unpacked(folder, number):
    with zipfile.ZipFile(ROOT / "tests" / "stored" / f"format-{number}.zip") as archive:
        archive.extractall(folder)
    return Course(folder)


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("number", TOTALS)
def test_the_totals_are_the_same_and_an_earlier_formats_files_are_left_alone(tmp_path, number):
    course = unpacked(tmp_path, number)
    before = {path: data for path, data in files(tmp_path).items() if path.name != "class.db"}
    for _ in range(2):
        done = run("-m", "hogstaff", "gradebook", course.out)
        assert (done.returncode, done.stderr) == (1, "")
        assert list(course.totals().values()) == TOTALS[number]
        assert "earlier file" not in done.output
    assert before.items() <= files(tmp_path).items()


@pytest.mark.parametrize("number", TOTALS)
def test_every_oral_sheet_keeps_its_questions_and_its_time(tmp_path, number):
    course = unpacked(tmp_path, number)
    assert course.hogstaff("oral") == 0 and "Set questions for 0 pairs" in course.said
    if number > 1:
        first = rows_of(course.out / "oral" / "times.csv")[0]
        assert (first["id"], first["date"], first["from"]) == ("1001", "2030-10-09", "14:00")
        assert "Gave times" not in course.said


@pytest.mark.parametrize("number", TOTALS)
def test_grading_the_download_again_keeps_the_class_and_its_regrades(tmp_path, number):
    course = unpacked(tmp_path, number)
    line = ["grade", "hog", tmp_path / "submissions.zip", "--out", course.out, *HOST_FLAGS]
    assert run("-m", "hogstaff", *line).returncode == 0
    course.gradebook()
    assert len(course.totals()) == len(TOTALS[number]) and "another file" not in course.said
    assert number == 1 or list(course.totals().values()) == LATER


@pytest.mark.parametrize(
    ("number", "source", "winner"),
    [
        (1, "submissions.zip", "Plucky Bison 29"),
        (2, "marks", "Mighty Walrus 37"),
        (3, "marks", "Patient Quokka 67"),
    ],
)
def test_a_contest_keeps_its_pseudonyms(tmp_path, number, source, winner):
    course, out = unpacked(tmp_path, number), tmp_path / "contest"
    done = run("-m", "hogstaff", "contest", course.root / source, "--out", out, *HOST_FLAGS)
    assert done.returncode == 0, done.output
    assert rows_of(out / "standings.csv")[0]["name"] == winner
    assert len(list(out.iterdir())) == 3 and "edited" not in done.output


def test_the_first_course_file_reads_the_same(tmp_path):
    unpacked(tmp_path, 1)
    assert course_file.read_course(tmp_path / "course.yaml") == course_file.Course(
        "CS 101, Autumn",
        "Friday 2 October, 23:59",
        "https://example.edu/cs101/hog",
        (0.575, 0.585, 0.59),
    )


@pytest.mark.parametrize("number", [2, 3])
def test_a_folder_keeps_its_rules_thresholds_and_points(tmp_path, number):
    course = unpacked(tmp_path, number)
    course.out = tmp_path / "fresh-marks"
    with course.marked() as marked:
        assert marked.course == course_file.read_course(tmp_path / "fresh.yaml")
    assert course.gradebook() == 0
    assert list(course.totals().values()) == ["14.33", "19"]


def test_format_3_remembers_its_sheets_its_export_and_who_was_removed(tmp_path):
    course = unpacked(tmp_path, 3)
    (tmp_path / "tess.csv").write_text("id,oral\n1009,19\n")
    course.gradebook()
    assert rows_of(course.out / "upload.csv")[9]["Hog (9001)"] == "39"
    assert course.hogstaff("regrade", "Una Withdrawn", "--undo") == 0


def test_format_4_keeps_its_links_partners_choices_rulings_and_comments(tmp_path):
    course = unpacked(tmp_path, 4)
    assert course.hogstaff("feedback") == course.gradebook() == 0
    totals = {"ada": "39", "bo": "40", "cy": "38.5", "dee": "38.5", "eli": "39.75", "fay": "36"}
    assert course.totals() == totals
    assert "Tess Tutor: A clear header" in course.page("final/bo-example-bo.html")
    with course.marked() as marked:
        [link] = live_links(marked.record, token="555f3cd9b9c3fa51b828d0042894b5817f431d5a")
        assert link.who.name == "Dee Example" and marked.record.get("released")


@pytest.mark.parametrize("own_thresholds", [False, True])
def test_format_1_has_no_course_and_does_not_move_in_silence(tmp_path, own_thresholds):
    course = unpacked(tmp_path, 1)
    for path in (course.out / "record/results").iterdir() if own_thresholds else ():
        path.write_bytes(re.sub(rb'"win_rate": [0-9.]+', b'"win_rate": 0.57', path.read_bytes()))
    course.judge = lambda game, _, judge=course.judge: judge(game, "3 3")
    assert course.grade({"exampleada_1001_5001_hog.py": "#"}) == 2 * own_thresholds
    assert "did not record its course" in course.said
    assert course.regrade("1001", "#") == 2 * own_thresholds
    assert course.grade({"exampleada_1001_5001_hog.py": "#"}, course="name: CS") == 0


def test_format_2_keeps_its_named_sheets_and_which_file_each_override_was_for(tmp_path):
    course = unpacked(tmp_path, 2)
    path = course.out / "record/gradebook.json"
    ledger = json.loads(path.read_bytes())
    ledger["sheets"] = [str(course.file("tess.csv", "id,adjustment\n1001,1\n"))]
    ledger["made_for"]["1015: style_override 2"] = "another file"
    path.write_text(json.dumps(ledger))
    course.gradebook()
    assert (course.totals()["1001"], course.totals()["1015"]) == ("38", "")
    assert course.said.count("was typed while another file counted") == 1


@pytest.mark.parametrize("place", ["tess.csv", "marks/tess.csv", "tas/scores.csv"])
@pytest.mark.parametrize("how", ["moved", "copied", "deleted"])
def test_format_2_never_loses_or_mistakes_a_named_sheet(tmp_path, place, how):
    old, new = unpacked(tmp_path / "old", 2), Course(tmp_path / "new")
    path = old.out / "record/gradebook.json"
    named = [str(old.scores), str(old.file(place, "id,adjustment\n1001,1\n"))]
    dated = {"made_for": {"1001: adjustment 2": "another file"}}
    path.write_text(json.dumps({**json.loads(path.read_bytes()), "sheets": named, **dated}))
    (shutil.copytree if how == "copied" else shutil.move)(old.root, new.root)
    sheet = new.file(place, "id,adjustment\n1001,2\n")
    if how == "deleted":
        sheet.unlink()
    new.gradebook()
    if how != "moved":
        assert not any(new.totals().values()) and "every total waits" in new.said
        new.gradebook("--scores", new.file(place, "id,adjustment\n1001,2\n"))
    assert "Ada Example (1001) was typed while another file" in new.said
    new.gradebook("--keep-overrides")
    assert list(new.totals().values()) == ["39", *LATER[1:]]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
@pytest.mark.parametrize("number", TOTALS)
def test_what_an_earlier_release_left_open_is_closed_once(tmp_path, number):
    course = unpacked(tmp_path, number)
    course.gradebook()
    assert [path for path in course.out.iterdir() if path.stat().st_mode & 0o077] == []
    course.scores.chmod(0o660)  # To share it with the TAs.
    course.gradebook("--update-scores")
    assert course.scores.stat().st_mode & 0o777 == 0o660


def test_the_first_problems_of_a_courses_own_read_the_same(tmp_path):
    with zipfile.ZipFile(ROOT / "tests" / "stored" / "problems-1.zip") as archive:
        archive.extractall(tmp_path)
    course = course_file.read_course(tmp_path / "course.yaml")
    assert str(course.pig) == "doubles 20, bust 6, goal 75"
    assert [course.assignment(game).total for game in ("hog", "pig")] == [42, 43.5]
