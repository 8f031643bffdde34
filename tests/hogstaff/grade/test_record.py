"""The class record through `grade` and `regrade`: its course, people, times and decisions.

The checks are stood in for: a file holds its own correctness mark, or one word for its trouble.
"""

import json
import os
import re
import zipfile
from pathlib import Path

import pytest
from helpers import ROOT, flat, rows_of
from hypothesis import given, settings
from hypothesis import strategies as st

from hogkit.grading.results import (
    FAILED,
    FAULT,
    PASSED,
    REVIEW,
    CheckResult,
    Failure,
    ProblemResult,
    Result,
)
from hogstaff import StaffError
from hogstaff.cli import main
from hogstaff.commands import grade as command
from hogstaff.grade.publish import publish
from hogstaff.grade.regrades import load_regrades
from hogstaff.grade.store import load_class
from hogstaff.marking.official import Official
from hogstaff.outputs import Outputs

ROSTER = "id,name,pair\n11,Ada Example,1\n12,Bo Sample,1\n13,Cy Madeup,2\n14,Di Absent,3\n"
CANVAS = {"exampleada_11_901_pig.py": "20", "madeupcy_LATE_13_903_pig.py": "25"}
EVIDENCE = {"Player 1 wins": "<b>Bravo", "Player 2 wins": "Hélas", "A tie": "Égal"}


def dictated(_, game, filename, data):
    word, *rest = data.decode().split()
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
    return Result(game, filename, [ProblemResult(1, "getScore", checks[-1].status, checks)])


class Staff:
    def __init__(self, root, capsys):
        self.root, self.out, self.capsys, self.downloads = root, root / "marks", capsys, 0

    def run(self, *words):
        status = main(list(map(str, words)))
        self.said = flat("".join(self.capsys.readouterr()))
        return status

    def file(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text.encode())
        return self.root / name

    def grade(self, files, game="pig", **options):
        self.downloads += 1
        self.download = self.root / f"download {self.downloads}"
        for name, text in files.items():
            self.file(self.download / name, text)
        flags = [x for name, text in options.items() for x in (f"--{name}", self.file(name, text))]
        return self.run("grade", game, self.download, "--out", self.out, *flags)

    def regrade(self, student, text, reason="a colon"):
        mended = self.file("mended.py", text)
        return self.run("regrade", self.out, student, mended, "--reason", reason)

    def column(self, name="correctness"):
        return {row["id"]: row[name] for row in rows_of(self.out / "grades.csv")}

    def page(self, name="class.html"):
        return (self.out / name).read_text(encoding="utf-8")


@pytest.fixture
def staff(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(Official, "grade", dictated)
    monkeypatch.setattr("hogstaff.marking.sandbox.probe.probe", lambda *_, **__: {})
    monkeypatch.setattr("hogstaff.marking.sandbox.probe.warning", lambda *_: "")
    monkeypatch.setattr(
        command, "map_on_all_cores", lambda work, jobs, *_, **__: ((j, work(j)) for j in jobs)
    )
    return Staff(tmp_path, capsys)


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
        assert "Di Absent (14) is in no submission" in staff.said
        assert "Di Absent" in staff.page() and ">exampleada<" not in staff.page()
        assert "<h1>Ada Example and Bo Sample" in staff.page("feedback/exampleada_11.html")


def test_a_roster_given_to_another_command_reaches_the_pages(staff):
    staff.grade(CANVAS)
    staff.run("gradebook", staff.out, "--roster", staff.file("roster.csv", ROSTER))
    assert "Ada Example and Bo Sample" in staff.page() and "12" in staff.column()


def test_a_bad_roster_changes_nothing(staff):
    staff.grade(CANVAS, roster=ROSTER)
    assert staff.grade({"x_99_1_pig.py": "1"}, roster="colour\nred\n") == 2
    assert [len(entry.students) for entry in load_class(staff.out).submissions] == [2, 1]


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
    assert load_regrades(staff.out)[0].undone.endswith(": the wrong file")


def test_a_submission_with_no_program_can_be_mended(staff):
    staff.grade({**CANVAS, "essayed_15_905_essay.pdf": "%PDF"})
    staff.regrade("15", "12")
    assert (staff.column()["15"], staff.column("status")["15"]) == ("12", "graded")


def test_a_new_file_is_marked_and_the_regrade_is_listed_even_under_a_new_key(staff):
    staff.grade(gradescope((1, 11, "", "20"), (2, 12, "", "21")))
    staff.regrade("11", "29")
    staff.grade(gradescope((3, 11, "", "22"), (2, 12, "", "21")))
    assert staff.column()["11"] == "22" and "left out" not in staff.said
    assert re.match("review: A new file has arrived.*a colon", staff.column("status")["11"])
    staff.run("regrade", staff.out, "11", "--undo")
    assert (staff.column()["11"], staff.column("status")["11"]) == ("22", "graded")


def test_the_record_remembers_that_a_file_was_replaced(staff):
    staff.grade(gradescope((1, 11, "", "20"), (2, 12, "", "21")))
    first = load_class(staff.out).submissions[0].text_digest
    for _ in range(2):
        staff.grade(gradescope((3, 11, "", "22"), (2, 12, "", "21")))
        assert [e.earlier_digest for e in load_class(staff.out).submissions] == [first, None]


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
    assert load_class(staff.out).submissions[0].result.points == 20


def test_a_regrade_that_is_stopped_at_any_write_is_whole_or_not_there(staff, monkeypatch):
    staff.grade(CANVAS)
    replace, seen = os.replace, set()
    for allowed in range(8):
        writes = iter(range(allowed))

        def dying(*paths, writes=writes):
            if next(writes, None) is None:
                raise KeyboardInterrupt
            replace(*paths)

        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", dying)
            status = staff.regrade("11", f"29 # {allowed}")
        assert staff.grade(CANVAS) == 0 and "edited" not in staff.said
        seen.add((status, staff.column()["11"]))
        staff.run("regrade", staff.out, "11", "--undo")
        assert staff.column() == {"11": "20", "13": "25"}
    assert seen == {(130, "20"), (130, "29"), (0, "29")}


def test_one_file_into_a_marked_folder(staff, monkeypatch):
    staff.grade(CANVAS)
    line = ["grade", "pig", staff.file("ada.py", "30"), "--out", staff.out]
    with monkeypatch.context() as patch:
        patch.setattr("hogstaff.grade.rerun.on_a_terminal", lambda: True)
        patch.setattr("builtins.input", lambda _: "")
        assert staff.run(*line) == 2 and "hogstaff regrade" in staff.said
    assert len(load_class(staff.out).submissions) == 2
    assert staff.run(*line) == 0 and list(staff.column()) == ["ada"]
    assert f"hogstaff grade pig '{staff.download}' --out" in staff.said
    staff.grade(CANVAS)
    assert "Graded 0" in staff.said and staff.column() == {"11": "20", "13": "25"}


def test_the_course_is_remembered_and_sets_the_columns(staff):
    for options in ({"course": "points: {main: 0, style: 0}"}, {}):
        staff.grade(CANVAS, **options)
        assert not {"main", "style"} & set(rows_of(staff.out / "grades.csv")[0])
    assert "Graded 0" in staff.said and "remembers" in staff.said


@pytest.mark.parametrize("own_thresholds", [False, True])
def test_a_folder_from_the_first_release_does_not_move_in_silence(staff, own_thresholds):
    with zipfile.ZipFile(ROOT / "tests/stored/format-1.zip") as archive:
        archive.extractall(staff.root)
    for path in (staff.out / "record/results").iterdir() if own_thresholds else ():
        path.write_bytes(re.sub(rb'"win_rate": [0-9.]+', b'"win_rate": 0.57', path.read_bytes()))
    status = staff.grade({"exampleada_1001_5001_hog.py": "3"}, "hog")
    assert status == 2 * own_thresholds and "did not record its course" in staff.said
    assert load_class(staff.out).knows_course != own_thresholds


def test_a_regrade_does_not_take_a_late_policy_only_to_forget_it(staff):
    with zipfile.ZipFile(ROOT / "tests/stored/format-1.zip") as archive:
        archive.extractall(staff.root)
    mended, course = staff.file("hog.py", "3"), staff.file("late.yaml", "late_penalty: 10%")
    assert staff.run("regrade", staff.out, "1001", mended, "--reason=x", "--course", course) == 2
    assert "Change it with `hogstaff grade`" in staff.said


LONDON = "due: 2026-10-02 23:59\ntimezone: Europe/London\ngrace_minutes: 10\n"


def test_gradescopes_times_are_set_against_the_due_time(staff):
    times = ["23:09:00.9 Z", "23:09:01.000000000 Z", "16:10:00 -07:00", "23:30:00", "soon"]
    files = gradescope(*((n, n, f"2026-10-02 {time}", "9") for n, time in enumerate(times, 1)))
    staff.grade(files, course=LONDON)
    assert list(staff.column("late").values()) == ["", "late", "late", "late", ""]
    assert load_class(staff.out).submissions[-1].handed_in_at is None
    assert "3 late." in staff.said and "1 has no time" in staff.said


def test_blackboards_times_need_the_courses_zone(staff):
    files = {f"Pig_s{n}_attempt_2026-10-03-00-{n}-00_pig.py": "9" for n in ("05", "15")}
    staff.grade(files)
    assert "no time zone" in staff.page() and load_class(staff.out).lateness == "nothing"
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


def leaves(data):
    """Yield each place in JSON data, as its holder and its key."""
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, (dict, list)):
            yield from leaves(value)


def test_any_damage_to_the_record_gets_a_message(staff):
    staff.grade(CANVAS, roster=ROSTER, course=LONDON)
    staff.regrade("11", "classic-rules")
    staff.regrade("13", "undecided")
    record = staff.out / "record"
    result = record / "results" / f"{load_class(staff.out).submissions[0].stamp}.json"
    paths = [record / "class.json", record / "regrades.json", result]

    @settings(derandomize=True, deadline=None, database=None, max_examples=80)
    @given(st.sampled_from(paths), st.sampled_from([None, 7, "x", [], [1], {}]), st.data())
    def damaged(path: Path, value, data):
        whole = path.read_bytes()
        saved = json.loads(whole)
        holder, key = data.draw(st.sampled_from(list(leaves(saved))))
        holder[key] = value
        path.write_text(json.dumps(saved))
        try:
            publish(load_class(staff.out), Outputs(staff.root / "pages"))
        except StaffError as error:
            assert path.name in str(error)
        finally:
            path.write_bytes(whole)

    damaged()
