"""A doubt holds its students' totals back from every output, until one action settles it."""

import re
import shlex
import sys
import zipfile

import pytest
from gradebook_class import Course
from helpers import HOST_FLAGS, flat, rows_of, run, solution

ROSTER = "id,name,pair\n11,Ada King,1\n12,Bo Roy,1\n13,Cy Young,2\n"
EXPORT = "Student,ID,Section,Pig (7)\nPoints Possible,,,40\n,11,A,\n,12,A,\n,13,A,\n"
TOTALS = {"11": "27", "12": "27", "13": "33"}


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    course.follow("late_penalty: 10%")
    course.canvas({"kingada_11": "22 5", "youngcy_13": "30 3"}, "pig")
    assert course.gradebook("--column", "Pig", export=EXPORT, roster=ROSTER) == 0
    assert course.hogstaff("feedback") == 0
    return course


def held(course):
    """Return who has no total, having seen that no output has one for them, and the rest agree."""
    status, said = course.gradebook(), course.said
    totals = course.totals()
    blank = {id_ for id_, total in totals.items() if not total}
    assert status == course.hogstaff("feedback") == bool(blank)
    assert {row["ID"]: row["Pig (7)"] for row in rows_of(course.out / "upload.csv")[1:]} == totals
    for row in rows_of(course.out / "final/mail-merge.csv"):
        assert row["total"] == totals[row["id"]]
        assert ("<td>Total" in course.page(row["page"])) == bool(row["total"])
    with zipfile.ZipFile(course.out / "final/canvas-feedback.zip") as archive:
        for name in archive.namelist():
            assert name.split("_")[1] not in blank or b"# Total" not in archive.read(name)
    course.said = said
    return blank


def paste(course, start):
    """Run the command that was printed."""
    rows = rows_of(course.out / "to-check.csv")
    [line] = {row["what"].rpartition(": hogstaff ")[2] for row in rows if start in row["what"]}
    assert line in course.said
    return course.run(*shlex.split(line))


@pytest.mark.parametrize(
    ("cells", "whose", "kept"),
    [
        ({"correctness_override": "5"}, {"11", "12"}, "10"),
        ({"style_override": "1"}, {"11", "12"}, "35"),
        ({"days_late": "1"}, {"11", "12"}, "35"),
        ({"adjustment": "-2"}, {"11"}, "37"),
    ],
)
def test_a_value_that_was_typed_for_an_earlier_file(course, cells, whose, kept):
    course.type_in(["11"], **cells)
    course.canvas({"kingada_11": "34 5"}, "pig")
    assert held(course) == whose
    assert "5 / 34" not in course.page("final/ada-king-11.html")
    assert paste(course, "--keep-overrides") == 0 and course.totals()["11"] == kept
    course.canvas({"kingada_11": "33 5"}, "pig")
    course.type_in(["11"], **dict.fromkeys(cells, ""))
    assert not held(course) and course.totals()["11"] == "38"


def test_an_override_that_the_new_file_earns_anyway_is_no_doubt(course):
    course.type_in(["11"], correctness_override="34")
    course.canvas({"kingada_11": "34 5"}, "pig")
    assert not held(course)


@pytest.mark.parametrize("total", ["27", "39"])
def test_a_regraded_pair_hands_in_the_old_file_with_a_comment(course, total):
    course.regrade("11", "34 5")
    assert "The file as handed in earned 22 / 34" in course.page("final/bo-roy-12.html")
    course.canvas({"kingada_11": "22 5 # Again."}, "pig")
    assert held(course) == {"11", "12"}
    paste(course, "--undo") if total == "27" else course.regrade("11", "34 5")
    assert not held(course) and course.totals()["12"] == total


@pytest.mark.parametrize(
    "name", ["marks/scores (1).csv", "marks/tas/Tess.csv", "tas/theo - Copy.csv"]
)
def test_marks_in_a_sheet_that_nobody_named(course, name):
    course.gradebook("--scores", course.file("tas/theo.csv", "id,adjustment\n"))
    course.file(name, "id,adjustment\n11,\n13,2\n")
    assert held(course) == {"13"}
    assert paste(course, "--scores") == 0 and course.totals() == {**TOTALS, "13": "35"}


def test_a_copy_that_changes_nothing_is_no_doubt_and_one_that_cannot_be_read_is_everyones(course):
    course.type_in(["13"], adjustment="1")
    course.file("marks/scores (1).csv", course.scores.read_bytes())
    course.file("marks/rooms.csv", "id,seats\n11,4\n")
    assert not held(course)
    course.file("marks/scores.ods", b"PK opendocument")
    assert held(course) == TOTALS.keys()


@pytest.mark.parametrize(
    ("heading", "cell", "whose"),
    [
        *((heading, "2", {"11", "12"}) for heading in ("extension", "Ext.", "late", "correctness")),
        ("extension", "yes", {"11", "12"}),
        *((heading, "+2", {"11"}) for heading in ("bonus", "ajustment")),
        *((heading, "2", {"11", "12"}) for heading in ("style mark 2", "Abzug", "")),
        *((heading, "2", set()) for heading in ("room", "Section", "# quiz", "total")),
        ("correctness", "22", set()),
        ("mobile", "5550100", set()),
        ("note_to_studnet", "Well done", set()),
    ],
)
def test_a_column_that_is_not_read(course, heading, cell, whose):
    course.gradebook(scores=f"id,{heading},adjustment\n11,{cell},\n13,,\n")
    assert held(course) == whose
    assert bool(whose) == ("start its heading with #" in course.said)


def test_a_mark_typed_into_grades_csv(course):
    grades = course.out / "grades.csv"
    grades.write_bytes(grades.read_bytes().replace(b",30,3,", b",31,3,"))
    assert held(course) == {"13"}
    paste(course, "hogstaff grade pig")
    assert not held(course)


def test_a_row_with_one_students_id_and_quite_another_name(course):
    course.gradebook(scores="id,name,adjustment\n13,Di Prince,2\n11,Addy King,1\n")
    assert held(course) == {"13"} and course.totals()["11"] == "28"


@pytest.mark.parametrize(
    ("row", "total"),
    [("12,Bobby Roy", "29"), ("12,Di Prince", ""), (",Bobby Roy", ""), (",Max", "27")],
)
def test_a_row_under_a_preferred_name_counts_or_holds_but_is_never_dropped(course, row, total):
    course.gradebook(scores=f"Student ID,Name,adjustment\n{row},2\n")
    assert held(course) <= {"12"} and course.totals() == {**TOTALS, "12": total}


def test_a_roster_that_gives_a_submission_to_someone_of_quite_another_name(tmp_path):
    course = Course(tmp_path)
    course.canvas({"kingada_11": "22 5", "youngcy_13": "30 3"}, "pig")
    assert course.gradebook(roster=ROSTER.replace("Ada King", "Di Prince")) == 1
    assert course.totals() == {"11": "", "13": "33"}
    assert course.gradebook(roster=ROSTER) == 0 and course.totals() == TOTALS


@pytest.mark.parametrize("earlier", ["id,name\n", ROSTER])
def test_a_later_roster_that_gives_a_students_id_to_another(course, earlier):
    later = course.file("later.csv", earlier + "13,Gil Gum\n")
    course.gradebook("--roster", later)
    assert held(course) == {"13"} and "Gil Gum (13) has the id of Cy Young" in course.said
    course.file("later.csv", earlier + "14,Gil Gum\n")
    course.gradebook()
    assert course.totals("name")["Cy Young"] == "33" and "Gil Gum (14): In no" in course.said


def test_no_0_goes_to_someone_whose_work_may_be_under_another_id(tmp_path):
    course = Course(tmp_path)
    course.grade({"Pig_aking_attempt_2030-10-04-10-00-00_pig.py": "34 6"}, "pig")
    scores = "id,correctness_override\n11,0\n"
    assert course.gradebook(roster="id,name\n11,Ada King\n", scores=scores) == 1
    assert not course.totals()["11"] and "no roster has aking" in course.said


def test_a_late_file_with_no_time(course):
    course.run("grade", "pig", course.file("13.py", "34 6"), "--out", course.out)
    assert held(course) == {"13"}
    course.type_in(["13"], days_late="1")
    assert not held(course) and course.totals()["13"] == "36"


def test_someone_on_the_roster_who_has_no_total(course):
    assert course.gradebook(roster=ROSTER + "14,Di Prince,3\n") == course.hogstaff("feedback") == 1
    assert course.hogstaff("regrade", "14", "--remove") == course.gradebook() == 0


def test_a_note_is_said_once_and_stays_in_the_list(course):
    course.type_in(["13"], adjustment="10")
    for command, is_said in (("gradebook", True), ("feedback", False), ("gradebook", False)):
        course.hogstaff(command)
        assert ("takes the total of Cy Young (13) over 40" in course.said) == is_said
        assert "over 40" in course.page("to-check.csv")


def test_a_mark_is_rounded_once_and_is_the_same_everywhere(course):
    course.canvas({"youngcy_13": "30.333333333 3.333333333"}, "pig")
    course.type_in(["13"], adjustment="1.005")
    assert not held(course) and course.totals()["13"] == "34.67"
    assert course.column()["13"] == "30.33"
    for path in [
        *course.out.glob("*.csv"),
        *course.out.glob("f*/cy*"),
        *course.out.glob("f*/you*"),
    ]:
        text = re.sub("(?s)<style>.*</style>|Your code.*", "", path.read_text("utf-8"))
        assert path == course.scores or not re.search(r"\d\.\d{3}", text), path


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_only_its_owner_can_read_what_holds_marks(course):
    course.gradebook("--out", course.file("copy.csv", "My notes"))
    paths = [course.out, course.root / "copy.csv", *course.out.rglob("*.*"), *course.out.glob("*")]
    assert [path for path in paths if path.stat().st_mode & 0o077] == []


@pytest.mark.parametrize("signs", [["standings.csv", "matches.csv"], ["hogkit/starter.json"]])
def test_nothing_private_goes_into_a_folder_that_is_for_students(course, signs):
    out = course.root / "public" / "more"
    for name in signs:
        course.file(f"public/{name}", "")
    for words in (
        ["gradescope", "pig"],
        ["grade", "pig", course.download],
        ["gradebook", course.out],
    ):
        assert course.run(*words, "--out", out) == 2 and "is for students" in course.said
    assert not out.exists()


FRESH = "rules: {bacon: digit-gap 3, wild: sum-multiple 5, swap: gap 15}"
SCALE = "\nthresholds: [0.5, 0.55, 0.6]"


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fresh")
    (folder / "c.yml").write_text(FRESH + SCALE)
    run("-m", "hogstaff", "rules", "--course", folder / "c.yml", "--solution", folder / "hog.py")
    return (folder / "hog.py").read_text("utf-8")


def grade(course, files, setting=""):
    for name, text in files.items():
        course.file(f"in/{name}.py", text)
    flags = ["--course", course.file("c.yml", setting)] if setting else []
    line = ["grade", "hog", course.root / "in", "--out", course.out, *flags, *HOST_FLAGS]
    done = run("-m", "hogstaff", *line)
    return done.returncode, flat(done.output)


@pytest.mark.parametrize("wrong", ["", "rules: {swap: gap 12}" + SCALE])
def test_a_class_is_not_marked_by_another_terms_rules(tmp_path, fresh, wrong):
    course = Course(tmp_path)
    bare = solution("hog")  # Under the right course, this is a pasted answer.
    status, said = grade(course, {"ada": fresh, "bo": fresh + "# Bo", "cy": bare}, wrong)
    assert (status, said.count(FRESH), set(course.column().values())) == (1, 1, {""})
    assert course.hogstaff("oral", "--tas", "Kim") == 2
    assert "may not have the rules" in course.page("feedback/ada.html")
    done = run("-m", "hogstaff", "contest", course.out, "--out", tmp_path / "contest", *HOST_FLAGS)
    assert done.returncode == 2 and FRESH in done.output
    status, said = grade(course, {}, FRESH + SCALE)
    assert (status, course.column()["ada"], course.column("status")["cy"][:6]) == (
        0,
        "17",
        "review",
    )
    assert "rules (digit-gap 3, sum-multiple 5, gap 15)" in said


def test_a_classic_file_in_a_fresh_class_waits_for_a_person(tmp_path, fresh):
    course, classic = Course(tmp_path), solution("hog")
    assert grade(course, {"ada": classic}, FRESH + SCALE)[0] == 1 and not course.column()["ada"]
    assert grade(course, {"bo": fresh})[0] == 0
    assert course.gradebook(scores="id,oral\nada,10\nbo,10\n") == 1
    assert course.totals() == {"ada": "", "bo": "30"} and "may have been copied" in course.said
    assert course.gradebook(scores="id,oral,correctness_override\nada,10,9\nbo,10,\n") == 0


def test_a_starter_with_its_own_thresholds_needs_its_course(tmp_path):
    course = Course(tmp_path)
    text = solution("hog").replace("0.59 earns 3", "0.7 earns 4")
    status, said = grade(course, {"ada": text})
    assert status == 1 and "[0.575, 0.585, 0.7]` and `points: {final_strategy: 4}" in said
    assert grade(course, {}, "points: {final_strategy: 4}")[0] == 1
    assert grade(course, {}, "points: {final_strategy: 3}" + SCALE)[0] == 0  # Changed on purpose.
