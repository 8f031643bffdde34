"""The class record through `grade` and `regrade`: its course, people, times and decisions.

The checks are stood in for: a file holds its own correctness mark, or one word for its trouble.
"""

import re

import pytest
from gradebook_class import Course
from helpers import rows_of

from hogkit.engine.results import (
    FAILED,
    FAULT,
    PASSED,
    REVIEW,
    CheckResult,
    Failure,
    ProblemResult,
    Result,
)

ROSTER = "id,name,pair\n11,Ada Example,1\n12,Bo Sample,1\n13,Cy Madeup,2\n14,Di Absent,3\n"
CANVAS = {"exampleada_11_901_pig.py": "20", "madeupcy_LATE_13_903_pig.py": "25"}
EVIDENCE = {"Player 1 wins": "<b>Bravo", "Player 2 wins": "Hélas", "A tie": "Égal"}


def dictated(game, text):
    word, *rest = text.split()
    check = CheckResult("1.1", "Announces the winner", PASSED, 30, 30)
    checks = [check]
    if word == "undecided":
        checks.append(CheckResult("1.2", "Names them", REVIEW, 0, 4, evidence=EVIDENCE))
    elif word in ("classic-rules", "fault"):
        check.status, check.failure = FAULT if word == "fault" else FAILED, Failure(diagnosis=word)
    else:
        check.points = float(word)
    if rest and rest[0].startswith("slip"):
        check.status, check.failure = FAILED, Failure(diagnosis=rest[0])
    return Result(game, "pig.py", [ProblemResult(1, "getScore", checks[-1].status, checks)])


class Staff(Course):
    def grade(self, files, game="pig", **options):
        return super().grade(files, game, **options)


@pytest.fixture
def staff(tmp_path):
    return Staff(tmp_path, dictated)


def gradescope(*submissions):
    """Each is its number, its student's id, its time and its file."""
    lines = [
        f"submission_{n}:\n  :submitters:\n  - :name: N{sid}\n    :sid: {sid}\n"
        f"  :created_at: {at}\n"
        for n, sid, at, _ in submissions
    ]
    files = {f"submission_{n}/pig.py": text for n, _, _, text in submissions}
    return {**files, "submission_metadata.yml": "".join(lines)}


def test_a_roster_gives_names_partners_and_the_absent_and_is_kept(staff):
    for options in ({"roster": ROSTER}, {}):
        assert staff.grade(CANVAS, **options) == 0
        assert staff.column() == {"11": "20", "12": "20", "13": "25", "14": ""}
        assert staff.column("status")["14"] == "no submission"
        assert "Di Absent (14): In no submission" in staff.said
        assert "Di Absent" in staff.page() and ">exampleada<" not in staff.page()
        assert "<h1>Ada Example and Bo Sample" in staff.page("feedback/exampleada_11.html")


def test_a_roster_given_to_another_command_reaches_the_pages(staff):
    staff.grade(CANVAS)
    staff.run("gradebook", staff.out, "--roster", staff.file("roster.csv", ROSTER))
    assert "Ada Example and Bo Sample" in staff.page() and "12" in staff.column()


def test_a_bad_roster_changes_nothing(staff):
    staff.grade(CANVAS, roster=ROSTER)
    assert staff.grade({"x_99_1_pig.py": "1"}, roster="colour\nred\n") == 2
    assert staff.gradebook() == 2 and "roster.csv is not a roster" in staff.said
    staff.file("roster.csv", ROSTER)
    assert staff.gradebook() == 1 and list(staff.column()) == ["11", "12", "13", "14"]


def test_staff_say_which_of_two_files_counts(staff):
    files = {**CANVAS, "samplebo_LATE_12_902_pig.py": "28"}
    staff.grade(files, roster=ROSTER)
    assert staff.column() == {"11": "", "12": "", "13": "25", "14": ""} and "--counts" in staff.said
    assert "--counts" not in staff.page("feedback/exampleada_11.html")
    assert staff.run("regrade", staff.out, "Bo Sample", "--counts") == 0
    staff.grade(files)
    assert staff.column()["11"] == "28" and staff.column("late")["11"] == "late"
    staff.regrade("Ada Example", "29")
    assert staff.column()["12"] == "29" and staff.column("late")["11"] == "late"
    assert staff.run("regrade", staff.out, "11", "--counts") == 0
    assert (staff.column()["12"], staff.column("late")["12"]) == ("20", "")
    assert staff.run("regrade", staff.out, "13", "--counts") == 2
    assert "nothing to choose" in staff.said


def test_files_that_differ_only_in_line_ends_are_one(staff):
    staff.grade({"a_11_901_pig.py": "20\n#\n", "b_12_902_pig-1.py": "20\r\n#"}, roster=ROSTER)
    assert staff.column("status") == {
        **dict.fromkeys(("11", "12"), "graded"),
        **dict.fromkeys(("13", "14"), "no submission"),
    }


def test_a_regrade_lasts_and_can_be_undone(staff):
    staff.grade(CANVAS, roster=ROSTER)
    assert staff.regrade("Bo Sample", "29") == 0
    assert "was 20 of 30 points, now 29 of 30" in staff.said
    for _ in range(2):
        staff.regrade("12", "30", "a second slip")
    staff.grade(CANVAS, course="points: {style: 5}")
    assert staff.column() == {"11": "30", "12": "30", "13": "25", "14": ""}
    assert "a second slip (as handed in: 20)" in staff.page()
    assert "slip" not in staff.page("feedback/exampleada_11.html")
    for mark in ("29", "20"):
        assert staff.run("regrade", staff.out, "11", "--undo") == 0
        assert staff.column()["12"] == mark
    assert staff.run("regrade", staff.out, "11", "--undo") == 2


def test_the_reason_for_an_undo_is_kept(staff):
    staff.grade(CANVAS)
    staff.regrade("11", "29")
    assert staff.run("regrade", staff.out, "11", "--undo", "--reason", "the wrong file") == 0
    with staff.marked() as marked:
        assert marked.record.sql("SELECT undone FROM decision")[0][0].endswith(": the wrong file")


def test_a_submission_with_no_program_can_be_mended(staff):
    staff.grade({**CANVAS, "essayed_15_905_essay.pdf": "%PDF"})
    staff.regrade("15", "12")
    assert (staff.column()["15"], staff.column("status")["15"]) == ("12", "graded")


def test_a_new_file_is_marked_and_the_regrade_is_listed_even_under_a_new_key(staff):
    staff.grade(gradescope((1, 11, "", "20"), (2, 12, "", "21")))
    staff.regrade("11", "29")
    staff.grade(gradescope((3, 11, "", "22"), (2, 12, "", "21")))
    assert staff.column()["11"] == "22" and "left out" not in staff.said
    assert re.match("review: They have other files now.*a colon", staff.column("status")["11"])
    staff.run("regrade", staff.out, "11", "--undo")
    assert (staff.column()["11"], staff.column("status")["11"]) == ("22", "graded")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["11"], "Give one of these"),
        (["11", "right.py"], "Say why"),
        (["11", "right.py", "--undo"], "Give one of these"),
        (["99", "right.py", "--reason=x"], "No submission has 99"),
        (["11", "absent.py", "--reason=x"], "could not be read"),
        (["11", "hog.py", "--reason=x"], "not a pig.py"),
        (["11", "fault.py", "--reason=x"], "Nothing was changed"),
        (["11", "right.py", "--reason=x", "--course=other.yml"], "not this folder's course"),
    ],
)
def test_a_regrade_that_cannot_be_made_changes_nothing(staff, monkeypatch, words, message):
    staff.grade(CANVAS)
    files = {"right.py": "30", "hog.py": "def roll_dice(): ...", "fault.py": "fault"}
    for name, text in {**files, "other.yml": "points: {style: 1}"}.items():
        staff.file(name, text)
    monkeypatch.chdir(staff.root)
    assert staff.run("regrade", staff.out, *words) == 2 and message in staff.said
    assert staff.gradebook() == 1 and staff.column()["11"] == "20"


def test_the_course_is_remembered_and_sets_the_columns(staff):
    for options in ({"course": "points: {main: 0, style: 0}"}, {}):
        staff.grade(CANVAS, **options)
        assert not {"main", "style"} & set(rows_of(staff.out / "grades.csv")[0])
    assert "Graded 0" in staff.said


LONDON = "due: 2026-10-02 23:59\ntimezone: Europe/London\ngrace_minutes: 10\n"


def test_gradescopes_times_are_set_against_the_due_time(staff):
    times = ["23:09:59.9 Z", "23:10:00.000000000 Z", "16:10:00 -07:00", "23:30:00", "soon"]
    files = gradescope(*((n, n, f"2026-10-02 {time}", "9") for n, time in enumerate(times, 1)))
    staff.grade(files, course=LONDON)
    assert list(staff.column("late").values()) == ["", "late", "late", "late", ""]
    assert "3 late." in staff.said and "1 has no time" in staff.said


def test_blackboards_times_need_the_courses_zone(staff):
    files = {f"Pig_s{n}_attempt_2026-10-03-00-{n}-00_pig.py": "9" for n in ("05", "15")}
    staff.grade(files)
    assert "no time zone" in staff.page()
    staff.grade(files, course=LONDON)
    assert staff.column("late") == {"s05": "", "s15": "late"}


@pytest.mark.parametrize(
    ("files", "words"), [(CANVAS, "not say how late"), ({"a.py": "1"}, "not say when")]
)
def test_a_download_without_times_says_so(staff, files, words):
    staff.grade(files, course=LONDON)
    assert words in staff.said and words in staff.page() and "0 late" not in staff.said


def test_what_is_left_for_a_ta_is_no_mark_yet(staff):
    staff.grade({"ada.py": "undecided", "bo.py": "20"})
    row = rows_of(staff.out / "grades.csv")[0]
    assert [row[name] for name in ("getScore", "correctness", "undecided")] == ["", "", "4"]
    assert row["status"].startswith("review") and row["correctness_so_far"] == "30"
    card = staff.page().split('id="undecided"')[1]
    assert re.findall("<pre>(.*?)</pre>", card) == ["&lt;b&gt;Bravo", "Hélas", "Égal"]
    assert re.search(r"correctness_override</code>: <b>34</b>\s+if .* <b>30</b> if not", card)
    assert "<b>4</b>undecided" in staff.page("feedback/ada.html")


def test_every_mistake_is_on_the_class_page_in_order_of_points_lost(staff):
    files = {f"s{n}.py": f"{30 - n} slip-{n}" for n in range(1, 15)}
    staff.grade({**files, "again.py": "29 slip-1", "twice.py": "29 slip-1 #"})
    order = list(map(int, re.findall(r"<b>Slip (\d+)</b>", staff.page())))
    assert order == [*range(14, 3, -1), 1, 3, 2] and "The other 2" in staff.page()


def test_an_answer_to_the_classic_rules_is_for_staff_to_review(staff):
    staff.grade({"ada.py": "classic-rules"})
    assert re.match("review: .* copied", staff.column("status")["ada"])
    assert "copied" not in staff.page("feedback/ada.html")


def test_a_fault_is_named_and_is_no_mark(staff):
    assert staff.grade({"ada.py": "fault", "bo.py": "20"}) == 1
    assert staff.column() == {"ada": "", "bo": "20"} and "ada: grader fault" in staff.said


def test_a_terminal_escape_in_a_name_reaches_nothing(staff):
    staff.grade(CANVAS, roster="id,name\n11,Ada \x1b[2JExample\n")
    assert "\x1b" not in staff.said + staff.page() + staff.page("grades.csv")
