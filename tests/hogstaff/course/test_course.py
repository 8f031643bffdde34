"""The course file, as people save it."""

import json
import re
from datetime import datetime, timezone

import pytest
from helpers import run
from hypothesis import given, settings
from hypothesis import strategies as st
from own_problems import DIGIT_SUM

from hogkit.engine.results import total
from hogstaff import StaffError
from hogstaff.course import Course, read_course
from hogstaff.course.settings import SETTINGS

TEXT = "name: Café 101\ndeadline: 2030-02-01 23:59:00\nThresholds: 0.6, 55%, 0.58\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_encoding_gives_the_same_settings(tmp_path, encoding):
    (tmp_path / "course.yml").write_bytes(TEXT.replace("\n", "\r\n").encode(encoding))
    expected = Course("Café 101", "2030-02-01 23:59:00", "", (0.55, 0.58, 0.6))
    assert read_course(tmp_path / "course.yml") == expected


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("dedline: Friday", "Is it deadline?"),
        ("name: A\nname: B", "line 2: name is set twice"),
        ("name: CS 1: Programming", "line 1, can't be read"),
        ("submit_url: javascript:alert(1)", "starts with https"),
        ("thresholds: [57, 58, 59]", "between 0 and 1"),
        ("thresholds: [0,57, 0,58, 0,59]", "three win rates"),
        ("thresholds: [0.6, 0.7, 0.9]", "no strategy can reach"),
        ("format: 2", "later format"),
        ("just words", "should hold lines"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, text, said):
    (tmp_path / "course.yml").write_text(text)
    with pytest.raises(StaffError, match=said):
        read_course(tmp_path / "course.yml")


def course_from(tmp_path, text):
    (tmp_path / "course.yml").write_text(text, encoding="utf-8")
    return read_course(tmp_path / "course.yml")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("name: A\nrules:\n  bacon: digit-gap 3\n  swap: gap 14", "line 4: .*12, 15, 20"),
        ("rules:\n  wild: sum-multiples 5", "line 2: .*gap-multiple"),
        ("rules:\n  pork: gap 15", "line 2: .*bacon"),
        ("rules: gap 15", "line 1: rules takes indented lines"),
        ("points:\n  play: 4\n  roll_dise: 1", "line 3: .*Is it roll_dice"),
        ("points:\n  play: -1", "line 2: .*0 or more"),
        ("points:\n  play: nan", "line 2: .*0 or more"),
        ("points:\n  play: 1,500", "line 2: .*such as 2.5"),
        ("points:\n  play: 1\n  play: 2", "line 3: play is set twice"),
        ("points:\n  oral: 1\n  roll_dice: 0", "line 3: .*take_turn can't be written without"),
        ("points: {getScore: 0}", "turn can't be written without"),
        ("points: {getScore: 2, oral: 5}", "Pig has none"),
        ("points: {style: 1, composition: 2}", "one part"),
        ("python: 3.1", "from 3.9 on"),
        ("due: 2030-10-04\ntimezone: UTC", "line 1: due must be a date with its year"),
        ("due: 04/10/2030 23:59\ntimezone: UTC", "could be 10 April or 4 October"),
        ("due: 2030-02-30 23:59\ntimezone: UTC", "is not a date"),
        ("due: Oct 4-5 2030 23:59\ntimezone: UTC", "is not a date"),
        ("due: Monday 4 October 2030 23:59\ntimezone: UTC", "is a Friday"),
        ("due: 4 October 23:59\ntimezone: UTC", "with its year"),
        ("due: 2030-10-04 23:59 EST", "zone goes in `timezone`"),
        ("timezone: EST", "Is it America/New_York"),
        ("timezone: PST", "Is it America/Los_Angeles"),
        ("timezone: GMT", "Is it Europe/London"),
        ("timezone: Etc/GMT+5", "must name a city"),
        ("points: {play:5}", "needs a space after its colon"),
        ("name: CS #101", "line 1: a # starts a comment.*quotes"),
        ("name: A\ndeadline: Week # 5", "line 2: a # starts a comment"),
        ("points:\n\tplay: 4", "line 2.*has a tab"),
        ("name:\tCS", "line 1.*has a tab"),
        ("name: A\ndue: 2030-10-04 23:59", "line 2: due needs a time zone"),
        ("due: 2030-10-27 01:30\ntimezone: Europe/London", "clocks change"),
        ("timezone: Europe/Lundon", "Is it Europe/London"),
        ("late_penalty: 10", "with its sign"),
        ("grace_minutes: soon", "whole number of minutes"),
        ("handout_notes: absent.md", "line 1: .*no such file"),
        ("name: " + "[" * 100_000, "nested too deeply"),
        ("a: &a [x, x]\nb: &b [*a, *a]\nname: [*b, *b]", "line 2: an alias"),
        ("name: &a [*a]", "an alias"),
        ("thresholds: [" + "1, " * 50_000 + "]", "this many values"),
    ],
    ids=lambda text: text[:30],
)
def test_an_error_gives_its_line_and_its_fix(tmp_path, text, said):
    with pytest.raises(StaffError, match=said):
        course_from(tmp_path, text)


@pytest.mark.parametrize(
    "due",
    [
        *("4 October 2030 23:59", "2030/10/04 23:59", "October 4, 2030 at 11:59 p.m."),
        *("Friday 4th Oct 2030, 23:59", "4.10.2030 23:59", "Fri 10/04/2030 11:59PM"),
    ],
)
def test_due_is_read_as_people_write_it(tmp_path, due):
    course = course_from(tmp_path, f"name: 'CS #1'  # Ours.\ndue: {due}\ntimezone: Europe/London")
    assert (course.name, course.due.isoformat()) == ("CS #1", "2030-10-04T23:59:00+01:00")


@pytest.mark.parametrize(
    "due", ["2030-10-04 23:59", "2030-10-04T23:59:00", "2030-10-04 11:59 pm", "2030-10-05 04:59Z"]
)
def test_one_moment_however_it_is_written(tmp_path, due):
    course = course_from(tmp_path, f"due: {due}\ntimezone: america/chicago\nlate_penalty: 2,5 %")
    assert course.due == datetime(2030, 10, 5, 4, 59, tzinfo=timezone.utc)
    assert "Friday 4 October 2030, 23:59 (America/Chicago time)" in course.late_policy
    assert "loses 2.5% of" in course.late_policy


def test_the_printed_file_changes_nothing_until_its_lines_are_used(tmp_path):
    printed = run("-m", "hogstaff", "course").stdout
    assert course_from(tmp_path, printed) == Course()
    (tmp_path / "notes.md").write_text("Bring a *pencil*.")
    (tmp_path / "digit_sum.py").write_text(DIGIT_SUM)
    used = re.sub(r"(?m)^# (?=\w+:| )", "", printed)
    course = course_from(tmp_path, used)
    assert all(getattr(course, name) != getattr(Course(), name) for name in SETTINGS)
    assert Course.from_data(json.loads(json.dumps(course.to_data()))) == course


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(st.integers(1, 4000), min_size=9, max_size=9),
    st.integers(0, 100),
    st.sampled_from([1, 25]),
)
def test_any_points_keep_their_shares_and_add_up_exactly(hundredths, oral, step):
    hundredths = [-(-n // step) * step for n in hundredths]
    usual = Course().assignment("hog")
    points = {p.name: n / 100 for p, n in zip(usual.problems, hundredths)}
    assignment = Course(points={**points, "oral": oral}).assignment("hog")
    assert assignment.total == (sum(hundredths) + 300 + 100 * oral) / 100
    for before, after in zip(usual.problems, assignment.problems):
        shares = [[row[2] for row in each.labelled_checks()] for each in (before, after)]
        assert total(shares[1]) == points[after.name]
        due = [n * after.points / before.points for n in shares[0]]
        if after.points % 0.25 or after.points < len(due) / 4:
            assert shares[1] == pytest.approx(due)
        else:
            assert all(n and not n % 0.25 for n in shares[1])
            assert shares[1] == pytest.approx(due, abs=0.25)


def test_another_games_points_are_refused(tmp_path):
    course = course_from(tmp_path, "points:\n  rolldice: 5\n  human: 0")
    assert course.assignment("pig").total == 37
    with pytest.raises(StaffError, match="no part of Hog"):
        course.assignment("hog")


def test_part_marks_are_in_quarters():
    course = Course(points={"play": 5, "final_strategy": 5})
    shares = [row[2] for row in course.assignment("hog").find("play").labelled_checks()]
    assert shares == [1.75, 0.75, 1.25, 0.75, 0.5]
    assert "0.59 earns 5 points, 0.585 earns 3.25 and 0.575 earns 1.75." in course.solution("hog")
