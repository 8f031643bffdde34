"""Each of the twelve rules, taken from a course file to the gradebook by the real commands."""

import shutil

import pytest
from helpers import HOST_FLAGS, classic, flat, rows_of, run

from hogstaff.course import read_course
from hogstaff.course.rules.catalogue import CATALOGUE

SETS = [
    ("digit-gap 3", "sum-multiple 5", "gap 15"),
    ("countdown 12", "gap-multiple 6", "sum-multiple 19"),
    ("weighted 3", "ones-total 14", "ratio 3"),
    ("largest-digit 2", "either-ends 7", "ones-total 14"),
]
COURSE = "rules: {{bacon: {}, wild: {}, swap: {}}}\npoints: {{play: 5, oral: 0}}\n"


def hogstaff(*args):
    done = run("-m", "hogstaff", *args)
    assert done.returncode == 0, done.output
    return done.output


def test_the_sets_hold_every_rule():
    used = {
        (slot, rule.split()[0])
        for each in SETS
        for slot, rule in zip(("bacon", "wild", "swap"), each)
    }
    assert used == {(recipe.slot, recipe.name) for recipe in CATALOGUE}


@pytest.mark.parametrize("rules", SETS, ids=", ".join)
def test_from_starter_to_gradebook(tmp_path, rules):
    course, starter, marks = tmp_path / "course.yaml", tmp_path / "hog", tmp_path / "marks"
    course.write_text(COURSE.format(*rules))
    assert "earns 22 of 22" in hogstaff("starter", "hog", "--out", tmp_path, "--course", course)

    (tmp_path / "class").mkdir()
    shutil.copy(starter / "hog.py", tmp_path / "class" / "idle.py")
    (tmp_path / "class" / "right.py").write_text(read_course(course).solution("hog"), "utf-8")
    for path in (tmp_path / "class" / "pasted.py", starter / "hog.py"):
        path.write_text(classic("hog"), encoding="utf-8")
    assert "the classic Free Bacon" in flat(run("-S", "hog_grader.py", cwd=starter).stdout)

    hogstaff("grade", "hog", tmp_path / "class", "--out", marks, "--course", course, *HOST_FLAGS)
    states = {row["id"]: row["status"].partition(":")[0] for row in rows_of(marks / "grades.csv")}
    assert states == {"idle": "graded", "pasted": "review", "right": "graded"}
    run("-m", "hogstaff", "gradebook", marks)
    totals = {row["id"]: float(row["total"]) for row in rows_of(marks / "totals.csv")}
    assert totals["idle"] == 0 < totals["pasted"] < totals["right"] == 22
