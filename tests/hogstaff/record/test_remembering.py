"""The record remembers all that it was told, notices an edit, and leaves no output stale."""

import shutil
import zipfile

import pytest
from gradebook_class import Course
from helpers import HOST_FLAGS, ROOT, copy_kit, edited, rows_of, run, solution

from hogstaff.notices import TO_FIX

ROSTER = """\
id,name,email,pair
11,Ada King,ada@x.edu,1
12,Bo Roy,bo@x.edu,1
13,Cy Young,cy@x.edu,2
14,Di Absent,di@x.edu,3
"""
EXPORT = "Student,ID,Section,Pig (7)\nPoints Possible,,,40\n,11,A,\n,12,A,\n,13,A,\n,14,A,\n"
FILES = {"kingada_11_901_pig.py": "30 5", "youngcy_LATE_13_903_pig.py": "20 5"}
TOTALS = {"11": "35", "12": "35", "13": "21"}
SHARED = [
    ({"correctness_override": "10"}, "11"),
    ({"style_override": "1"}, "27"),
    ({"extension_days": "1"}, "35"),
    ({"days_late": "2"}, "27"),
]


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path / "term")
    course.grade(FILES, "pig", roster=ROSTER, course="late_penalty: 10%")
    course.gradebook("--column", "Pig", export=EXPORT)
    course.type_in(["13"], days_late="1")
    course.hogstaff("feedback")
    assert is_settled(course)
    return course


def is_settled(course, *flags, **files):
    """Run gradebook, and return whether all is well but that Di has handed in nothing."""
    status = course.gradebook(*flags, **files)
    doubts = [row for row in rows_of(course.out / "to-check.csv") if row["kind"] in TO_FIX]
    assert status == bool(doubts), course.said
    return all(row["where"].startswith("Di ") and "no submission" in row["what"] for row in doubts)


def marks(course):
    """Return the totals, having seen that every file which has them agrees."""
    totals = {id_: total for id_, total in course.totals().items() if total}
    upload = {row["ID"]: row["Pig (7)"] for row in rows_of(course.out / "upload.csv")[1:]}
    assert {id_: mark for id_, mark in upload.items() if mark} == totals
    merge = [row for row in rows_of(course.out / "final/mail-merge.csv") if row["total"]]
    assert {row["id"]: row["total"] for row in merge} == totals
    assert all(f"{row['total']} / " in course.page(row["page"]) for row in merge)
    return totals


def edit(course, name, *changes):
    course.file(name, edited((course.root / name).read_text("utf-8-sig"), *changes))


def late_file(course, name, text):
    return course.run("grade", "pig", course.file(name, text), "--out", course.out)


# Score sheets.


def test_named_sheets_count_from_then_on_even_when_they_have_gone(course):
    a, b = (
        course.file("a.csv", "id,adjustment\n11,1\n"),
        course.file("b.csv", "id,adjustment\n13,2"),
    )
    for flags in (["--scores", a], ["--scores", b], []):
        course.gradebook(*flags)
    assert marks(course) == {**TOTALS, "11": "36", "13": "23"}
    assert course.column("adjustment", "scores.csv")["13"] == "2"
    edit(course, "a.csv", ("11,1", "11,3"))
    b.unlink()
    for said in (True, False):
        assert is_settled(course) and ("b.csv is gone" in course.said) == said
        assert marks(course) == {**TOTALS, "11": "38", "13": "23"}


def test_a_conflict_with_a_sheet_that_has_gone_says_how_to_settle_it(course):
    a = course.file("a.csv", "id,adjustment\n11,1\n")
    course.gradebook("--scores", a, course.file("b.csv", "id,adjustment\n11,2\n"))
    a.unlink()
    assert not is_settled(course) and "empty the cell and run this again" in course.said
    assert "11" not in marks(course)
    for cell in ("", "2"):
        course.file("b.csv", f"id,adjustment\n11,{cell}\n")
        assert is_settled(course)
    assert marks(course) == {**TOTALS, "11": "37"}


@pytest.mark.parametrize("command", [["gradebook"], ["feedback"], ["similar"], ["oral"]])
def test_a_correction_reaches_every_output_whichever_command_comes_next(course, command):
    course.type_in(["11"], adjustment="-2")
    course.hogstaff(*command)
    assert marks(course) == {**TOTALS, "11": "33"}
    with zipfile.ZipFile(course.out / "final/canvas-feedback.zip") as archive:
        assert b"Total" not in archive.read("kingada_11_901_pig.py")


def test_every_output_can_be_deleted_and_made_again(course):
    course.type_in(["11"], comment="Slow, but right", note_to_student="Well\ndone")
    course.gradebook()
    made = [path for path in course.out.rglob("*.*") if path.parent.name != "record"]
    before = {path: path.read_bytes() for path in made if path.name != "secret-seed.txt"}
    for path in before:
        path.unlink()
    course.gradebook()
    assert {path: path.read_bytes() for path in before} == before


def test_two_changes_to_one_mark_conflict_until_they_agree(course):
    course.gradebook(scores="id,adjustment\n11,1\n")
    edit(course, "scores.csv", ("11,1", "11,2"))
    course.type_in(["11"], adjustment="3")
    for _ in range(2):
        assert not is_settled(course) and "11" not in marks(course)
        assert "is 3, but 2 in" in course.said
    course.type_in(["11"], adjustment="2.0")
    assert is_settled(course) and marks(course)["11"] == "37"


def test_emptying_a_cell_clears_the_mark_unless_another_has_changed_it(course):
    course.gradebook(scores="id,adjustment\n11,1\n13,1\n")
    edit(course, "scores.csv", ("13,1", "13,2"))
    course.type_in(["11", "13"], adjustment="")
    assert not is_settled(course) and marks(course) == {"11": "35", "12": "35"}
    assert "Emptied in a score sheet: the adjustment of Ada King" in course.said
    edit(course, "scores.csv", ("13,2", "13,"))
    assert is_settled(course) and marks(course) == TOTALS


def test_marks_can_move_from_one_sheet_to_another(course):
    course.type_in(["13"], days_late="")
    assert is_settled(course, scores="id,days_late\n13,1\n") and marks(course) == TOTALS


def test_a_sheet_that_was_open_all_along_undoes_nothing_when_it_is_saved(course):
    opened = course.scores.read_bytes()
    course.gradebook(scores="id,adjustment\n11,1\n")
    edit(course, "scores.csv", ("11,1", "11,2"))
    course.gradebook()
    course.scores.write_bytes(opened)
    course.type_in(["12"], adjustment="-1")
    assert is_settled(course) and marks(course) == {**TOTALS, "11": "37", "12": "34"}
    assert course.column("adjustment", "scores.csv")["11"] == "2"


def test_a_mark_outlasts_its_row_unless_the_rows_id_was_put_right(course):
    course.gradebook(scores="id,adjustment\n11,1\n12,2\n")
    assert not is_settled(course, scores="id,adjustment\n13,1\n")
    assert marks(course) == {"12": "37", "13": "22"}
    assert "typed for Bo Roy (12). They still count" in course.said
    assert is_settled(course, scores="id,adjustment\n13,1\n11,\n")
    assert marks(course) == {"11": "35", "12": "37", "13": "22"}


def test_each_typed_mark_is_kept_with_who_when_and_for_which_file(course):
    for mark in ("1", "2"):
        course.type_in(["11"], adjustment=mark, ta="Tess")
        course.gradebook()
    with course.marked() as marked:
        query = "SELECT text, for_file, typed_by, typed_at FROM mark WHERE field = 'adjustment'"
        history, file = marked.record.sql(query), marked.pairs[0].file.text_digest
    assert [row[:2] for row in history] == [("1", file), ("2", file)]
    assert all("Tess" in by and at.startswith("20") for *_, by, at in history)


@pytest.mark.parametrize(("cells", "total"), SHARED[:3])
def test_what_concerns_the_code_counts_for_the_pair(course, cells, total):
    course.type_in(["11"], days_late="1")
    course.type_in(["12"], **cells)
    assert is_settled(course) and marks(course) == {**TOTALS, "11": total, "12": total}


def test_someone_who_has_not_handed_in_can_have_an_extension(course):
    course.type_in(["14"], extension_days="2")
    assert is_settled(course) and marks(course) == TOTALS
    late_file(course, "absentdi_LATE_14_904_pig.py", "10 5")
    course.type_in(["14"], days_late="3")
    assert is_settled(course) and marks(course)["14"] == "11"


def test_someone_who_handed_in_nothing_can_have_0_until_their_work_comes(course):
    course.type_in(["14"], correctness_override="0")
    assert is_settled(course) and marks(course) == {**TOTALS, "14": "0"}
    assert "Nothing was handed in" in course.page("final/di-absent-14.html")
    late_file(course, "14.py", "10 5")
    assert not is_settled(course) and marks(course) == TOTALS
    course.type_in(["14"], correctness_override="", days_late="0")
    assert is_settled(course) and marks(course)["14"] == "15"


def test_a_0_for_no_work_needs_no_oral_mark(tmp_path):
    course = Course(tmp_path)
    course.grade({"kingada_11_901_hog.py": "17 3"}, roster=ROSTER)
    course.gradebook(scores="id,correctness_override\n13,0\n14,5\n")
    assert course.totals() == {"11": "", "12": "", "13": "0", "14": ""}


# The course, the export and the folder.


def test_an_edited_course_is_followed_and_the_change_is_named(course):
    edit(course, "course.yaml", ("10%", "20%"))
    course.gradebook()
    assert marks(course)["13"] == "17" and "late_penalty was 10%, and is now 20%" in course.said
    course.file("course.yaml", "points: {style: 16}")
    course.gradebook()
    assert "Marked 2 files again" in course.said and "Totals out of 50" in course.said
    (course.root / "course.yaml").unlink()
    assert is_settled(course) and "Totals out of 50" in course.said


def test_other_rules_leave_no_mark_until_grade_is_run(tmp_path):
    course = Course(tmp_path)
    course.grade({"ada.py": "17 3"}, course="points: {oral: 0}")
    course.file(
        "course.yaml", "points: {oral: 0}\nrules: {swap: gap 15}\nthresholds: 0.6 0.61 0.62"
    )
    assert not is_settled(course) and course.totals() == {"ada": ""}
    course.file("course.yaml", "points: {oral: 0}")
    assert is_settled(course) and course.totals() == {"ada": "20"}


def test_an_edited_export_is_followed_and_a_spoilt_one_leaves_no_upload(course):
    edit(course, "export.csv", (",40", ",80"))
    course.gradebook()
    assert "export.csv has changed" in course.said and ",11,A,70" in course.upload()
    edit(course, "export.csv", ("Pig (7)", "Quiz (8)"))
    assert not is_settled(course) and not (course.out / "upload.csv").exists()
    assert is_settled(course, "--column", "Quiz") and ",11,A,70" in course.upload()


def test_files_that_were_asked_for_elsewhere_are_kept_up_too(course):
    totals, upload = course.root / "mine/totals.csv", course.root / "mine/upload.csv"
    doubled = course.file("doubled.csv", EXPORT.replace("40", "80"))
    course.gradebook("--out", totals)
    course.gradebook("--out", upload, "--column", "Pig", "--export", doubled)
    course.regrade("11", "31 5")
    assert (rows_of(totals)[0]["total"], rows_of(upload)[1]["Pig (7)"]) == ("36", "72")
    assert marks(course)["11"] == "36"


def test_a_copy_of_the_whole_term_follows_its_own_files(course, tmp_path, monkeypatch):
    copy = Course(shutil.copytree(course.root, tmp_path / "copy"))
    edit(copy, "course.yaml", ("10%", "20%"))
    monkeypatch.chdir(copy.out)
    assert copy.run("gradebook", ".") == 1 and copy.totals()["13"] == "17"
    assert is_settled(course) and marks(course) == TOTALS
    (copy.root / "course.yaml").unlink()
    assert copy.run("gradebook", ".") == 1 and copy.totals()["13"] == "17"


def test_a_marks_folder_that_is_moved_alone_still_finds_them(course, tmp_path):
    course.out = course.out.rename(tmp_path / "elsewhere")
    edit(course, "course.yaml", ("10%", "20%"))
    assert is_settled(course) and marks(course)["13"] == "17"


def test_every_install_gives_the_totals_of_the_one_that_marked(tmp_path):
    kit = copy_kit(tmp_path / "kit")
    shutil.copytree(ROOT / "hogstaff", kit / "hogstaff")
    grader = (kit / "pig_grader.py").read_text(encoding="utf-8")
    row = '\n    Problem(99, "extra()", [(4, lambda exam: None)]),\n]\n'
    (kit / "pig_grader.py").write_text(
        edited(
            grader, ("\n]\n", row), ("PROBLEMS = [", "from hogkit import Problem\nPROBLEMS = [")
        ),
        encoding="utf-8",
    )
    course = Course(tmp_path)
    work = course.file(
        "ada.py",
        edited(
            solution("pig"),
            ("def main(", 'def extra():\n    """Do."""\n    return 1\n\n\ndef main('),
        ),
    )
    settings = course.file("course.yaml", "points: {style: 0}")
    line = ["grade", "pig", work, "--out", course.out, "--course", settings, *HOST_FLAGS]
    assert run("-m", "hogstaff", *line, cwd=kit).returncode == 0
    course.file("course.yaml", "points: {style: 0, extra: 4}")
    assert course.gradebook() == course.hogstaff("feedback") == 0
    assert (course.totals(), course.totals(column="out_of")) == ({"ada": "38"}, {"ada": "38"})
    assert "38 / 38" in course.page("final/ada.html")
    assert course.run(*line[:5]) == 2 and "is marked on extra too" in course.said
    assert course.regrade("ada", "1 1") == 2 and "other problems" in course.said


# Work that comes later.


@pytest.mark.parametrize(
    "name",
    ["13.py", "cy@x.edu.py", "Cy Young.py", "pig-13.py", "youngcy_13.py", "youngcy_13_950_pig.py"],
)
def test_one_late_file_joins_the_class_and_the_first_download_does_not_undo_it(course, name):
    assert late_file(course, name, "25 5") == 0
    course.gradebook("--keep-overrides")  # It is as late as the last.
    for _ in range(2):
        assert course.column() == {"11": "30", "12": "30", "13": "25", "14": ""}
        assert marks(course) == {**TOTALS, "13": "26"}
        course.grade(FILES, "pig")
    with course.marked() as marked:
        kept = [marked.record.read(one.digest) for one in marked.handins.values()]
    assert set(kept) == {b"20 5", b"25 5", b"30 5"}


@pytest.mark.parametrize("folder", ["Cy Young", "Cy Young_703_assignsubmission_file"])
def test_a_late_file_can_be_named_with_an_id_that_only_the_roster_has(tmp_path, folder):
    course = Course(tmp_path)
    course.grade({f"{folder}/pig.py": "20 5"}, "pig", roster=ROSTER)
    late_file(course, "13.py", "25 5")
    course.gradebook()
    assert course.totals("name") == {"Cy Young": "30"}


def test_a_late_file_with_one_students_id_and_anothers_moodle_number_is_refused(tmp_path):
    course = Course(tmp_path)
    course.moodle({"Cy Young_703": "20 5", "Ada King_13": "30 5"}, "pig")
    course.gradebook(roster=ROSTER)
    assert late_file(course, "13.py", "1 1") == 2 and "Ada King or Cy Young" in course.said
    assert late_file(course, "cy@x.edu.py", "1 1") == 0
    assert course.totals("name") == {"Ada King": "35", "Bo Roy": "35", "Cy Young": "2"}


def test_the_wrong_download_is_refused_or_can_be_taken_back(course):
    right = course.download
    course.regrade("13", "21 5")
    assert course.grade({"kingada_11_990_essay.pdf": "%PDF"}, "pig") == 2
    feedback = course.out / "final/canvas-feedback.zip"
    assert course.run("grade", "pig", feedback, "--out", course.out) == 2
    course.grade({"kingada_11_990_pig.py": "1 1", "youngcy_13_991_pig.py": "2 2"}, "pig")
    assert "another file than before: Ada King and Bo Roy; Cy Young" in course.said
    course.run("grade", "pig", right, "--out", course.out)
    assert "add --restore" in course.said and marks(course)["11"] == "2"
    for flags in (["--restore"], ["--restore"], []):
        assert course.run("grade", "pig", right, "--out", course.out, *flags) == 0
        assert marks(course) == {**TOTALS, "13": "22"} and "Not counted" not in course.said


def test_a_late_file_can_be_taken_back_too(course):
    late_file(course, "13.py", "25 5")
    course.grade(FILES, "pig", "--restore")
    assert marks(course) == TOTALS


def test_a_folder_whose_record_has_gone_is_not_started_again_around_stale_totals(course):
    (course.out / "record/class.db").unlink()
    assert course.grade(FILES, "pig") == 2 and "is gone" in course.said


def test_a_late_file_that_is_nobodys_is_listed_and_can_be_taken_out(course):
    late_file(course, "pig.py", "25 5")
    assert "Nobody in the class was found" in course.column("status")["pig"]
    assert course.hogstaff("regrade", "pig-file", "--remove") == 0
    assert marks(course) == TOTALS and "pig" not in course.column("id", "scores.csv")


def test_a_download_that_is_plainly_older_replaces_nothing(course):
    course.grade({"kingada_11_800_pig.py": "1 1"}, "pig")
    assert marks(course) == TOTALS and "Not counted" in course.said


def test_a_student_who_is_renamed_keeps_their_marks(course):
    course.grade({"oldcy_LATE_13_950_pig.py": "20 5"}, "pig")
    assert marks(course) == TOTALS and len(course.column()) == 4


def test_removing_someone_is_deliberate_lasts_and_can_be_undone(course):
    course.type_in(["11"], adjustment="1")
    for _ in range(2):
        assert course.hogstaff("regrade", "Ada King", "--remove", "--reason", "withdrew") == 0
    course.grade(FILES, "pig", roster=ROSTER)
    assert marks(course) == {"12": "35", "13": "21"} and "withdrew" in course.page()
    assert course.hogstaff("regrade", "11", "--undo") == 0
    assert marks(course) == {**TOTALS, "11": "36"}


# Rosters.


def test_an_edited_roster_is_followed_and_the_change_is_named(course):
    edit(course, "roster.csv", ("bo@x.edu", "roy@x.edu"))
    course.gradebook()
    assert "the email of Bo Roy was bo@x.edu, and is now roy@x.edu" in course.said
    assert course.column("email", "final/mail-merge.csv")["12"] == "roy@x.edu"
    edit(course, "roster.csv", ("roy@x.edu,1", "roy@x.edu,2"))
    course.gradebook()
    assert marks(course) == {**TOTALS, "12": "21"}


def test_a_corrected_email_is_believed_over_the_downloads(tmp_path):
    course = Course(tmp_path)
    course.gradescope(("1 1", ("11", "Ada King", "ada@x.edu")))
    course.gradebook(roster=ROSTER)
    edit(course, "roster.csv", ("ada@x.edu", "king@x.edu"))
    course.gradebook()
    assert course.column("email")["11"] == "king@x.edu"


@pytest.mark.parametrize("name", ["roster.csv", "list.csv"])
@pytest.mark.parametrize(
    "roster",
    [
        "id,name,email\n11,Ada King,a@y.edu\n12,Bo Roy,b@y.edu\n",
        "Email;ID\nb@y.edu;012\n",
        "id,email,pair\n12,b@y.edu,1\n",
    ],
)
def test_a_new_roster_adds_to_the_class_and_pairs_stay(course, name, roster):
    if name == "list.csv" and "pair" in roster:
        roster += "11,,1\n"
    assert is_settled(course, "--roster", course.file(name, roster))
    assert marks(course) == TOTALS and len(course.column()) == 4
    assert course.column("email")["12"] == "b@y.edu"


def test_another_labs_pair_1_is_another_pair(course):
    course.gradebook(
        "--roster", course.file("lab.csv", "id,name,pair\n21,Ed Other,1\n22,Flo Other,1")
    )
    assert marks(course) == TOTALS and "were not made partners" in course.said


def test_an_edit_to_an_earlier_roster_changes_only_its_own_row(course):
    course.gradebook("--roster", course.file("new.csv", "id,partner\n13,12\n"))
    edit(course, "roster.csv", ("di@x.edu", "d@x.edu"))
    course.gradebook()
    assert marks(course) == {**TOTALS, "12": "21"} and course.column("email")["14"] == "d@x.edu"


def test_an_id_that_is_put_right_keeps_what_was_typed(course):
    course.type_in(["14"], correctness_override="0")
    course.gradebook()
    edit(course, "roster.csv", ("14,Di", "41,Di"))
    course.gradebook()
    assert course.totals()["41"] == "0" and len(course.column()) == 4
    assert "the id of Di Absent was 14, and is now 41" in course.said
    assert list(course.column("name", "scores.csv")) == ["11", "12", "13", "41"]
    assert "were not used" not in course.said


def test_a_name_that_is_put_right_reaches_the_sheet_and_changes_no_partner(course):
    course.type_in(["12"], adjustment="1")
    edit(course, "roster.csv", ("Bo Roy", "Robert Leroy"))
    assert is_settled(course) and marks(course) == {**TOTALS, "12": "36"}
    assert "partner of" not in course.said and "names differ" not in course.said
    assert course.column("name", "scores.csv")["12"] == "Robert Leroy"


@pytest.mark.parametrize(("cells", "total"), SHARED)
def test_what_was_typed_for_a_pair_outlasts_the_removal_of_that_row(course, cells, total):
    course.type_in(["11"], **{"days_late": "1", **cells})
    assert course.hogstaff("regrade", "11", "--remove") == 0
    assert marks(course) == {"12": total, "13": "21"}


@pytest.mark.parametrize(("cells", "total"), SHARED)
def test_what_was_typed_for_one_pair_waits_when_its_student_moves_to_another(course, cells, total):
    typed = {"days_late": "1", **cells}
    course.type_in(["12"], **typed)
    assert is_settled(course) and marks(course)["11"] == total
    edit(course, "roster.csv", ("bo@x.edu,1", "bo@x.edu,2"))
    assert not is_settled(course) and not {"11", "12"} & {*marks(course)}
    assert marks(course).get("13", "21") == "21" and "If it holds for Ada King" in course.said
    course.type_in(["11"], **typed)
    course.type_in(["12"], **dict.fromkeys(typed, ""))
    assert is_settled(course) and marks(course) == {"11": total, "12": "21", "13": "21"}


def test_a_download_that_changes_partners_says_so_and_carries_no_override_across(tmp_path):
    course, (ada, bo, cy) = Course(tmp_path), [("1", "Ada K"), ("2", "Bo R"), ("3", "Cy Y")]
    course.gradescope(("30 5", bo, ada), ("20 5", cy), game="pig")
    course.gradebook()
    course.type_in(["2"], style_override="0")
    course.gradescope(("30 5", ada), ("20 5", bo, cy), game="pig")
    assert "the partner of Bo R was Ada K, and is now Cy Y" in course.said
    assert course.totals() == {"1": "", "2": "", "3": ""}
    assert is_settled(course, "--keep-overrides")
    assert course.totals() == {"1": "35", "2": "20", "3": "20"}


@pytest.mark.parametrize("swapped", [("12,", "14,"), ("Bo Roy", "Di Absent"), ("bo@", "di@")])
def test_two_ids_names_or_emails_that_are_swapped_are_two_corrections(course, swapped):
    course.type_in(["12"], adjustment="1")
    course.gradebook()
    one, other = swapped
    course.file("roster.csv", ROSTER.replace(one, "?").replace(other, one).replace("?", other))
    for _ in range(2):
        course.gradebook()
        assert len(rows_of(course.scores)) == 4 and "is new" not in course.said
        assert course.totals() == {"11": "35", "14" if one == "12," else "12": "36", "13": "21"}
    course.file("roster.csv", ROSTER)
    assert is_settled(course) and marks(course) == {**TOTALS, "12": "36"}


def test_a_swap_that_could_be_of_ids_or_of_names_is_listed_and_adds_nobody(tmp_path):
    course, roster = Course(tmp_path), "id,name,pair\n11,Ada King,1\n{},Bo Roy,1\n{},Di Absent,3\n"
    course.grade(FILES, "pig", roster=roster.format(12, 14))
    assert not is_settled(course, roster=roster.format(14, 12)) and "spare one" in course.said
    assert len(course.column()) == 4 and course.totals()["12"] == "35"
    for ids in ((99, 14), (99, 12), (14, 12)):
        course.gradebook(roster=roster.format(*ids))
    assert course.totals() == {"11": "35", "14": "35", "13": "25"} and len(course.column()) == 4


@pytest.mark.parametrize("field", ["correctness_override", "extension_days"])
@pytest.mark.parametrize("how", ["download", "roster", "no work"])
def test_a_lone_students_value_does_not_pass_to_the_work_that_they_join(tmp_path, field, how):
    course, ada, bo = Course(tmp_path), ("1", "Ada K"), ("2", "Bo R")
    course.gradescope(("30 5", ada), *([("20 5", bo)] if how != "no work" else []), game="pig")
    course.gradebook(roster="id,name,pair\n1,Ada K,a\n2,Bo R,b\n")
    course.type_in(["2"], **{field: "3"})
    if how == "download":
        course.gradescope(("30 5", ada, bo), game="pig")
    else:
        edit(course, "roster.csv", (",b", ",a"))
        course.hogstaff("regrade", "1", "--counts")
    assert not is_settled(course) and course.totals() == {"1": "", "2": ""}
    course.type_in(["2"], **{field: ""})
    assert is_settled(course) and course.totals() == {"1": "35", "2": "35"}


def test_restoring_a_download_brings_back_its_groups(tmp_path):
    course, (ada, bo, cy, di) = Course(tmp_path), [(f"{n}", f"N{n} M") for n in range(1, 5)]
    course.gradescope(("30 5", ada), ("20 5", bo, cy), game="pig")
    right = course.download
    course.gradescope(("30 5", ada, bo), ("20 5", di), ("1 1", cy, ("9", "No One")), game="pig")
    course.run("grade", "pig", right, "--out", course.out, "--restore")
    assert "add --restore" not in course.said
    course.gradebook()
    assert course.totals() == {"1": "35", "2": "25", "3": "25"}


def test_a_roster_cannot_part_a_downloads_pair_and_says_so(tmp_path):
    course = Course(tmp_path)
    course.gradescope(("30 5", ("1", "Ada K"), ("2", "Bo R")), game="pig")
    course.gradebook(roster="id,pair\n1,x\n2,y\n")
    assert "can't part them" in course.said and course.totals() == {"1": "35", "2": "35"}


def test_the_news_of_a_late_file_is_true(course):
    late_file(course, "absentdi_14_904_pig.py", "10 5")
    assert "is new" not in course.said
    course.hogstaff("regrade", "14", "--remove")
    late_file(course, "14.py", "11 5")
    assert "stay removed until you use `regrade --undo`: Di Absent" in course.said


def test_whoever_has_another_oral_sheet_or_time_is_named(tmp_path):
    course, slots = Course(tmp_path), "ta,date,from,to\nTess,2030-10-09,14:00,16:00\n"
    files = {name.replace("pig", "hog"): text[1:] for name, text in FILES.items()}
    course.grade(files, roster=ROSTER)
    course.hogstaff("oral", slots=slots)
    edit(course, "roster.csv", ("bo@x.edu,1", "bo@x.edu,2"), ("di@x.edu,3", "di@x.edu,1"))
    course.hogstaff("oral")
    assert "have changed: Ada King and Di Absent; Cy Young and Bo Roy" in course.said
    assert "new time, place or TA: Cy Young and Bo Roy" in course.said
    course.run("grade", "hog", course.file("11.py", "1 1"), "--out", course.out)
    course.hogstaff("oral")
    assert "have changed: Ada King and Di Absent " in course.said and "Tell" not in course.said
    course.hogstaff("oral")
    assert "Print these" not in course.said


def test_a_pair_keeps_its_pseudonym_through_a_new_file(course):
    with course.marked() as marked:
        before = {pair.name: pair.first_key for pair in marked.pairs}
    late_file(course, "13.py", "25 5")
    with course.marked() as marked:
        assert {pair.name: pair.first_key for pair in marked.pairs} == before
        assert {pair.key for pair in marked.pairs} != {*before.values()}
