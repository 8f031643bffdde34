"""The bundle's own scripts, run in Gradescope's folder layout.

Set HOG_BUNDLE_PYTHON to the folder of a python3 to run them on that Python.
"""

import json
import os
import re
import shutil
import stat
import subprocess
import sys
import time
import zipfile

import pytest
from helpers import ROOT, classic, copy_kit, edited, flat, redefined, run, solution
from verdicts import verdict

from hog_grader import PROBLEMS
from hogkit.author import Exam
from hogkit.hog.problems import roll_dice

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
HOG = classic("hog")
PYTHON = os.environ.get("HOG_BUNDLE_PYTHON", os.path.dirname(sys.executable))
ENV = {**os.environ, "PATH": PYTHON + os.pathsep + os.environ.get("PATH", "")}


def build(game, out, *flags):
    done = run("-m", "hogstaff", "gradescope", game, "--out", out, *flags)
    assert done.returncode == 0, done.output
    return out


def install(bundle, root):
    zipfile.ZipFile(bundle).extractall(root / "source")
    subprocess.run(["bash", root / "source" / "setup.sh"], env=ENV, check=True)
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "submission_metadata.json").write_text('{"users": []}')
    return root


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("autograder")
    return install(build("hog", folder / "hog.zip", "--seed", "test-seed"), folder)


def start(root, files):
    for name in ("submission", "results"):
        shutil.rmtree(root / name, ignore_errors=True)
        (root / name).mkdir()
    for name, text in files.items():
        (root / "submission" / name).write_text(text, encoding="utf-8")
    # Each process gets half of Gradescope's 768 MB, and there are two.
    return subprocess.Popen(
        ["bash", "-c", "ulimit -v 393216; exec bash run_autograder"], cwd=root, env=ENV
    )


def results_of(root):
    return json.loads((root / "results" / "results.json").read_text())


def submit(root, files):
    assert start(root, files).wait() == 0
    return results_of(root)


def lost(results):
    return {
        t["number"]: t["max_score"] - t["score"]
        for t in results["tests"]
        if t["status"] == "failed"
    }


def test_the_zip_is_laid_out_as_gradescope_wants_and_keeps_its_seed(tmp_path):
    first = build("hog", tmp_path / "a.zip").read_bytes()
    (tmp_path / "a.zip").chmod(0o644)
    assert build("hog", tmp_path / "a.zip").read_bytes() == first
    assert stat.S_IMODE((tmp_path / "a.zip").stat().st_mode) == 0o600
    assert build("hog", tmp_path / "b.zip").read_bytes() != first
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.getinfo(name).external_attr >> 16 & stat.S_IXUSR
            assert b"\r" not in archive.read(name)


def test_another_file_is_never_overwritten(tmp_path):
    (tmp_path / "marks.zip").write_text("precious")
    done = run("-m", "hogstaff", "gradescope", "hog", "--out", tmp_path / "marks.zip")
    assert (done.returncode, (tmp_path / "marks.zip").read_text()) == (2, "precious")


def test_a_right_submission_gets_full_marks_and_a_leaderboard_entry(root):
    results = submit(root, {"hog.py": solution("hog")})
    assert (results["score"], lost(results)) == (20, {})
    assert results["leaderboard"][0]["value"] == pytest.approx(0.8079894352, abs=1e-9)
    assert len(results["extra_data"]["protections"]) == 7


def test_one_bug_costs_points_once_and_shows_nothing_of_ours(root):
    results = submit(root, {"hog (1).py": edited(HOG, ("pig_out = True", "return 1"))})
    assert lost(results) == {"1.3": 0.5}
    assert not any(word in json.dumps(results) for word in ("pigged_out", "stand", "test-seed"))


def test_a_second_bug_is_not_excused_by_the_first(root):
    text = edited(HOG, ("pig_out = True", "return 1"), ("score1 == 2 * score0", "False"))
    assert lost(submit(root, {"hog.py": text})) == {"1.3": 0.5, "4.3": 0.75, "4.5": 0.25}


def test_the_second_try_cannot_print_our_answer(root):
    spy = "def take_turn(n, other, dice=six_sided):\n print(roll_dice.__code__.co_varnames)\n return roll_dice(1) + 99"  # noqa: E501
    results = submit(root, {"hog.py": redefined(edited(HOG, ("pig_out = True", "return 1")), spy)})
    assert "pig_out" in json.dumps(results)
    assert "pigged_out" not in json.dumps(results)


def test_an_endless_submission_loses_only_that_problem(root):
    text = edited(HOG, ("    after = score", "    while True:\n        pass\n    after = score"))
    marks = lost(submit(root, {"hog.py": text}))
    assert {number[0] for number in marks if number != "10"} == {"8"}


def test_a_missing_submission_gets_a_valid_zero(root):
    results = submit(root, {"essay.txt": "Once upon a time"})
    assert results["score"] == 0
    assert "No hog.py was found" in results["output"]


def test_hard_coding_the_visible_cases_loses_those_marks(root):
    exam = Exam(None, PROBLEMS[0], "", None)
    visible = {tuple(r) for ones in (True, False) for r in roll_dice._rolls(exam, ones)}
    table = {rolled: 1 if 1 in rolled else sum(rolled) for rolled in visible}
    code = f"def roll_dice(n, d=six_sided):\n return {table}.get(tuple(d() for _ in range(n)), 7)"
    text = redefined(HOG, code)
    assert verdict("hog", text, 1).status == "passed"
    assert {"1.1", "1.2"} <= lost(submit(root, {"hog.py": text})).keys()


def test_a_run_that_is_stopped_from_outside_leaves_no_score_at_any_moment(root):
    process, seen = start(root, {"hog.py": HOG}), []
    while process.poll() is None:
        seen += [results_of(root)] if (root / "results" / "results.json").exists() else []
        time.sleep(0.01)
    unfinished = [results for results in seen if results != results_of(root)]
    assert unfinished and not any({"score", "tests"} & results.keys() for results in unfinished)
    assert "not your mark" in unfinished[-1]["output"]


def test_the_leaderboard_has_the_rate_of_the_file_as_it_was_handed_in(root):
    code = """
    def swap_strategy(score, opponent_score):
        return 5
    def final_strategy(score, opponent_score):
        return swap_strategy(score, opponent_score)
    """
    results = submit(root, {"hog.py": redefined(HOG, code)})
    assert results["leaderboard"][0]["value"] == pytest.approx(0.5)
    assert results["extra_data"]["win_rate_retried"] == pytest.approx(0.5739508344)
    said = flat(results["tests"][-2]["output"])
    assert re.search(r"As handed in: Exact win .*: 0.50000 Tried again: Exact .*: 0.57395", said)


def test_a_file_from_another_courses_starter_gets_no_score(root, tmp_path):
    assert run("-m", "hogstaff", "rules", "--draw", "x", "--solution", tmp_path / "h.py").stdout
    results = submit(root, {"hog.py": (tmp_path / "h.py").read_text("utf-8")})
    assert "score" not in results and "written for `rules: {bacon:" in flat(results["output"])
    assert stat.S_IMODE((tmp_path / "h.py").stat().st_mode) == 0o600


@pytest.mark.parametrize("flags", [[], ["--uncontained"]])
def test_an_image_that_lacks_a_protection_marks_only_if_that_was_meant(tmp_path, flags):
    root = install(build("pig", tmp_path / "pig.zip", *flags), tmp_path)
    (root / "source" / "pyseccomp.py").write_text("raise ImportError")
    start(root, {"pig.py": classic("pig")}).wait()
    assert results_of(root).get("score") == (40 if flags else None)
    check = [sys.executable, "-m", "hogstaff.release.gradescope.run", "..", "--check"]
    done = subprocess.run(check, cwd=root / "source", capture_output=True, text=True)
    assert (done.returncode, "--uncontained" in done.stderr) == ((0, False) if flags else (1, True))


@pytest.mark.parametrize("command", ["gradescope", "starter"])
@pytest.mark.parametrize("setting", ["rules: {swap: gap 15}", "points: {play: 9}"])
def test_a_second_build_never_goes_back_to_the_defaults(tmp_path, command, setting):
    (tmp_path / "c.yml").write_text(f"{setting}\nthresholds: [0.5, 0.55, 0.6]")
    line = ["-m", "hogstaff", command, "hog", "--out", tmp_path / "out"]
    assert ("gap 15" if "gap" in setting else "ratio 2") in flat(
        run(*line, "--course", tmp_path / "c.yml").stdout
    )
    shutil.rmtree(tmp_path / "out" / "hog", ignore_errors=True)
    done = run(*line)
    assert done.returncode == 2 and "Give its --course" in done.output


def test_a_zip_that_fails_its_own_solution_is_not_written(tmp_path):
    kit = copy_kit(tmp_path / "kit")
    shutil.copytree(ROOT / "hogstaff", kit / "hogstaff")
    (kit / "pig.py").write_text(solution("pig").replace("randint(1, 6)", "randint(1, 5)"))
    done = run("-m", "hogstaff", "gradescope", "pig", "--out", tmp_path / "pig.zip", cwd=kit)
    assert done.returncode == 2 and "it should earn 40" in done.output and "rollDice" in done.output
    assert not (tmp_path / "pig.zip").exists()


def test_a_fault_of_ours_is_said_to_be_ours(tmp_path):
    root = install(build("pig", tmp_path / "pig.zip"), tmp_path)
    assert submit(root, {"pig.py": classic("pig")})["score"] == 40
    (root / "source" / "hogkit" / "worker" / "pig.py").write_text("raise ImportError('damaged')")
    results = submit(root, {"pig.py": classic("pig")})
    assert "no verdict on your code" in flat(results["output"]) and "score" not in results
    (root / "source" / "settings.json").unlink()
    assert start(root, {"pig.py": classic("pig")}).wait() != 0
    assert "not your mark" in results_of(root)["output"]


def test_the_course_files_thresholds_are_used(tmp_path):
    (tmp_path / "course.yml").write_text("thresholds: [0.55, 60%, 0.7]\n")
    root = install(
        build("hog", tmp_path / "hog.zip", "--course", tmp_path / "course.yml"), tmp_path
    )
    assert lost(submit(root, {"hog.py": HOG})) == {"9": 1}


def test_the_courses_rules_and_points_are_used_with_nothing_installed(tmp_path):
    course = tmp_path / "course.yml"
    course.write_text(
        "rules: {wild: sum-multiple 5}\nthresholds: [0.5, 0.55, 0.6]\n"
        "points: {play: 5, final_strategy: 0, composition: 0}\n"
    )
    root = install(build("hog", tmp_path / "hog.zip", "--course", course), tmp_path)
    for package in ("numpy", "yaml", "jinja2"):
        (root / "source" / f"{package}.py").write_text("raise ImportError")
    results = submit(root, {"hog.py": HOG})  # Its play is right, given this term's select_dice.
    assert lost(results).keys() <= {"3.1", "3.2"} and lost(results)
    assert sum(test["max_score"] for test in results["tests"]) == 16


def test_the_zip_is_closed_to_other_users_where_gradescope_leaves_it(tmp_path):
    (tmp_path / "tmp").mkdir()
    bundle = build("pig", tmp_path / "tmp" / "autograder.zip")
    bundle.chmod(0o644)
    install(bundle, tmp_path / "autograder")
    assert stat.S_IMODE(bundle.stat().st_mode) == 0o600


@pytest.mark.parametrize("manager", ["", "apt-get", "dnf"])
def test_setup_installs_the_courses_python_or_says_which_image_to_choose(tmp_path, manager):
    """The image is a folder of programs, whose package manager only copies one."""
    version = "{}.{}".format(*sys.version_info)
    (tmp_path / "course.yml").write_text(f"python: {version}\n")
    bundle = build("pig", tmp_path / "pig.zip", "--course", tmp_path / "course.yml")
    zipfile.ZipFile(bundle).extractall(tmp_path / "source")
    image = tmp_path / "bin"
    image.mkdir()
    for name in ("bash", "cat", "chmod", "cp", "dirname"):
        (image / name).symlink_to(shutil.which(name))
    scripts = {"python3": "exit 1", "on-offer": f'exec "{sys.executable}" "$@"'}
    if manager:
        copy = f'cp "{image}/on-offer" "{image}/python{version}"'
        scripts[manager] = f'case "$*" in update*) ;; *python{version}) {copy} ;; *) exit 1 ;; esac'
    for name, script in scripts.items():
        (image / name).write_text(f"#!/bin/sh\n{script}\n")
        (image / name).chmod(0o755)
    command = [image / "bash", tmp_path / "source" / "setup.sh"]
    done = subprocess.run(command, env={"PATH": str(image)}, capture_output=True, text=True)
    if manager:
        assert done.returncode == 0, done.stderr
        assert f"marked with Python {version}" in done.stdout
    else:
        assert (done.returncode, "choose another base image" in done.stderr) == (1, True)
