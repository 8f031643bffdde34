"""A file is marked again when, and only when, something that its result rests on has changed."""

import shutil
import sys

import pytest
from gradebook_class import Course
from helpers import HOST_FLAGS, ROOT, copy_kit, run, solution

PYTHON = "{}.{}".format(*sys.version_info)


@pytest.mark.parametrize("game", ["hog", "pig"])
@pytest.mark.parametrize(
    ("setting", "games"),
    [
        ("points: {play: 9}", "hog pig"),
        ("points: {style: 1}", "hog pig"),
        ("thresholds: [0.5, 0.6, 0.7]", "hog"),
        ("rules: {wild: sum-multiple 5}\nthresholds: [0.575, 0.585, 0.59]", "hog"),
        ("points: {oral: 0}", ""),
        ("name: CS 101\ndeadline: Friday\nlate_penalty: 10%", ""),
    ],
)
def test_a_setting_regrades_only_the_games_whose_marks_it_can_change(
    tmp_path, game, setting, games
):
    course = Course(tmp_path)
    course.grade({"ada.py": "1 1"}, game)
    assert course.grade({"ada.py": "1 1"}, game, course=setting) == 0
    assert f"Graded {int(game in games)}" in course.said


def test_the_seed_is_kept_until_another_is_given(tmp_path):
    course, seeds = Course(tmp_path), []
    for flags, graded in (([], 1), ([], 0), (["--seed", "mine"], 1), ([], 0)):
        course.grade({"ada.py": "1 1"}, "pig", *flags)
        assert f"Graded {graded}" in course.said
        seeds.append(course.page("secret-seed.txt").strip())
    assert seeds[0] == seeds[1] != "mine" == seeds[2] == seeds[3]
    private = [course.out / "secret-seed.txt", course.out / "record" / "class.db"]
    assert sys.platform == "win32" or not any(path.stat().st_mode & 0o077 for path in private)


@pytest.mark.parametrize("python", [PYTHON, "3.99"])
def test_no_other_python_marks_than_the_course_names(tmp_path, python):
    course = Course(tmp_path)
    status = course.grade({"ada.py": "1 1"}, "pig", course=f"python: {python}")
    outcome = (status, f"this is Python {PYTHON}" in course.said, any(course.out.glob("*.csv")))
    assert outcome == ((0, False, True) if python == PYTHON else (2, True, False))


def test_an_edit_anywhere_in_hogkit_has_the_class_marked_again(tmp_path):
    kit = copy_kit(tmp_path / "kit")
    shutil.copytree(ROOT / "hogstaff", kit / "hogstaff")
    (tmp_path / "ada.py").write_text(solution("pig"), encoding="utf-8")
    line = ["-m", "hogstaff", "grade", "pig", "--out", tmp_path / "marks", *HOST_FLAGS]
    assert "Graded 1" in run(*line[:4], tmp_path / "ada.py", *line[4:], cwd=kit).output
    (tmp_path / "ada.py").unlink()
    assert "Graded 0" in run(*line, cwd=kit).output
    for name in ("course.py", "pig/lab.py"):
        with open(kit / "hogkit" / name, "a", encoding="utf-8") as file:
            file.write("# Edited.\n")
        assert "Graded 1" in run(*line, cwd=kit).output
