"""From the grader's mark to the total: a course's points, overrides, lateness and adjustments."""

import math
from datetime import datetime, timedelta, timezone
from decimal import Decimal

import pytest
from gradebook_class import Course
from helpers import flat, rows_of
from hypothesis import given, settings
from hypothesis import strategies as st

from hogstaff import course as settings_file

ADA, BO, CY = ("12", "Ada Lovelace"), ("34", "Bo Núñez"), ("56", "Cy Young")
LATE = "due: 2030-10-04 23:59\ntimezone: America/New_York\ngrace_minutes: 15\nlate_penalty: 10%\n"


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def listed(course):
    return " ".join(row["what"] for row in rows_of(course.out / "to-check.csv"))


def test_totals_show_each_step(course):
    course.follow(LATE)
    course.gradescope(("12 2", ADA), times=["2030-10-07 12:00:00 Z"])
    scores = "id,oral,override,correctness_override,adjustment,extension_days\n12,15,2.5,14,+1.5,1"
    assert course.gradebook(scores=scores) == 0
    (row,) = rows_of(course.out / "totals.csv")
    steps = "grader_correctness correctness proposed composition code days_late extension_days"
    steps += " days_charged late_penalty oral adjustment total out_of late overridden"
    assert " ".join(map(row.get, steps.split())) == "12 14 2 2.5 16.5 3 1 2 4 15 1.5 29 40 late yes"


@pytest.mark.parametrize(
    ("time", "typed", "total"),
    [
        ("05 04:14:59", ",", "30"),  # The last second of grace.
        ("05 04:15:00", ",", "28"),
        ("06 03:59:59", ",", "28"),
        ("06 04:00:00", ",", "26"),
        ("06 04:10:00", ",1", "30"),  # The grace goes with an extension.
        ("30 00:00:00", ",", "10"),  # The oral mark is never touched.
        ("30 00:00:00", "0,", "30"),
        ("01 00:00:00", "1.2 days,", "26"),
        ("01 00:00:00", "2,5", "30"),
        ("01 00:00:00", "-1,", ""),
        ("06 04:00:00", ",yes", ""),
    ],
)
def test_lateness_by_the_downloads_time_or_what_was_typed(course, time, typed, total):
    course.follow(LATE)
    course.gradescope(("17 3", ADA), times=[f"2030-10-{time} Z"])
    course.gradebook(scores=f"id,oral,days_late,extension_days\n12,10,{typed}\n")
    assert course.totals() == {"12": total}


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(-(10**4), 10**5), st.integers(0, 120), st.integers(0, 9))
def test_each_day_or_part_of_one_is_charged(minutes, grace, extension):
    due = datetime(2030, 3, 30, 23, 59, tzinfo=timezone.utc)
    course = settings_file.Course(due=due, grace_minutes=grace)
    handed_in = due + timedelta(minutes=minutes, seconds=minutes % 60)
    charged, over = course.days_late(handed_in, Decimal(extension)), minutes - extension * 1440
    assert charged == (math.ceil(over / 1440) if over > grace else 0) <= course.days_late(handed_in)


def test_a_flag_is_never_turned_into_days(course):
    late = {"lovelaceada_LATE_12": "30 5", "youngcy_56": "30 5"}
    course.canvas(late, "pig")
    assert course.gradebook(scores="id,days_late\n12,3\n") == 0
    assert course.totals() == {"12": "35", "56": "35"} and "no late_penalty" in listed(course)
    course.follow(LATE)
    course.canvas(late, "pig")
    assert course.gradebook(scores="id,days_late\n12,\n") == 1
    assert course.totals() == {"12": "", "56": "35"} and "but not how late" in listed(course)
    assert course.gradebook(scores="id,days_late\n12,3\n") == 0
    assert course.totals() == {"12": "23", "56": "35"}


def test_moodles_totals_wait_until_something_says_who_is_late(course):
    course.follow(LATE)
    course.moodle({"Ada Lovelace_12": "30 5", "Cy Young_56": "30 5"}, "pig")
    assert course.gradebook() == 1 and course.said.count("Give its grading worksheet") == 1
    assert course.gradebook(scores="id,days_late\n12,1\n") == 0 and not listed(course)
    assert course.totals() == {"12": "31", "56": "35"}


def test_what_is_undecided_has_no_total_until_a_ta_settles_it(course):
    course.gradescope(("review", ADA, BO, CY), game="pig")
    assert course.gradebook(scores="id,correctness_override\n12,13\n34,\n56,3\n") == 1
    assert course.totals() == {"12": "15", "34": "", "56": ""}
    assert "Type the one for Bo Núñez" in listed(course) and "would give from 10" in listed(course)
    course.gradebook("--keep-overrides")
    assert course.totals() == {"12": "15", "34": "", "56": "5"}
    assert course.gradebook(scores="id,correctness_override\n12,\n34,\n56,\n") == 1
    assert "the whole mark, from 10 to 14, in correctness_override" in listed(course)


def test_overrides_mark_a_submission_that_the_grader_could_not(course):
    course.grade({"ada/notes.pdf": "x", "bo/pig.py": "1 1"}, "pig")
    assert course.gradebook(scores="id,correctness_override\nada,20\n") == 1
    assert course.gradebook(scores="id,correctness_override,style\nada,20,3\n") == 0
    assert course.totals() == {"ada": "23", "bo": "2"}


@pytest.mark.parametrize(
    ("cell", "total", "said"),
    [
        *((cell, "33.5", "") for cell in ("-1.5", "\u22121,5", "- 1.5", "-1½")),
        *((cell, "37", "") for cell in ("2", "+2", "+ 2 points")),
        ("6", "41", "over 40"),
        ("-36", "0", "below 0"),
        *((cell, "", "The adjustment of") for cell in ("-10%", "41", "+-2", "2/40")),
    ],
)
def test_an_adjustment_is_plus_or_minus(course, cell, total, said):
    course.gradescope(("30 5", ADA), game="pig")
    course.gradebook(scores=f'id,adjustment\n12,"{cell}"\n')
    assert course.totals() == {"12": total}
    assert said in listed(course) and bool(said) == bool(listed(course))


def test_a_courses_own_points_set_the_limits_the_bands_and_the_total(course):
    course.follow("points:\n  play: 5.1\n  composition: 4\n  oral: 10\n")
    course.gradescope(("19.1 3.3", ADA), ("0.1 0.2", BO), ("1 1", CY))
    assert course.gradebook(scores="id,oral\n12,2.5\n34,2.4\n56,11\n") == 1
    assert course.totals() == {"12": "24.9", "34": "2.7", "56": ""}
    assert "out of range (0 to 10)" in course.said and "Totals out of 33.1" in course.said
    assert listed(course).count("lowest band") == 1


@pytest.mark.parametrize(("game", "out_of"), [("hog", "17"), ("pig", "34")])
def test_parts_worth_nothing_need_no_mark_and_have_no_column(course, game, out_of):
    course.follow("points:\n  style: 0\n  oral: 0\n")
    course.gradescope(("15 0", ADA), game=game)
    assert course.gradebook() == course.gradebook("--update-scores") == 0
    (row,) = rows_of(course.out / "totals.csv")
    assert (row["total"], row["out_of"]) == ("15", out_of)
    assert not {"oral", "proposed", "style", "composition"} & {*row, *rows_of(course.scores)[0]}
    assert course.gradebook(scores="id,oral,adjustment\n12,9,\n") == 0
    assert 'Nothing was read from "oral"' in listed(course)


def test_a_comma_in_a_comment_never_reaches_the_student(course):
    course.gradescope(("30 5", ADA), ("30 5", BO), ("30 5", CY), game="pig")
    scores = "id,comment,adjustment,note_to_student\n12,a,b,c,\n34,a,1,\n56,,,Good, tidy work\n"
    assert course.gradebook(scores=scores) == 1
    assert course.totals(column="note_to_student") == {"12": "", "34": "", "56": "Good, tidy work"}


@pytest.mark.parametrize(
    ("headings", "cells", "note"),
    [
        ("comment,note_to_student", "copied, I think,", ""),
        ("remarks,note_to_student", "copied, I think,See me", ""),
        ("note_to_student,comment", "Good, but late,copied", ""),
        ("note_to_student", "Good, but late", "Good, but late"),
    ],
)
def test_a_bare_comma_moves_no_words_into_or_out_of_a_note(course, headings, cells, note):
    course.gradescope(("30 5", ADA), game="pig")
    status = course.gradebook(scores=f"id,adjustment,{headings}\n12,1,{cells}\n")
    assert course.totals(column="note_to_student") == {"12": note}
    assert (status, "Put quotes" in flat(course.said)) == ((0, False) if note else (1, True))
