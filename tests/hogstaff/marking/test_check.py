"""`hogstaff check`, and what `style: manual` does to a starter and to Gradescope."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import HOST_FLAGS, classic, edited, flat, run

from hogstaff.cli import main

HOG = classic("hog")


def check(folder, name, text, *flags):
    (file := folder / f"{name}.py").write_text(text, encoding="utf-8")
    out = folder / f"{name}.json"
    done = run("-m", "hogstaff", "check", "hog", file, "--results", out, *flags, *HOST_FLAGS)
    return done.returncode, json.loads(out.read_text())


def test_many_run_at_once_and_each_gets_its_own_contained_result(tmp_path):
    files = {"right": HOG, "stops": edited(HOG, ("pig_out = True", "return 1")), "empty": ""}
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda name: check(tmp_path, name, files[name]), files))
    assert [(status, results["score"]) for status, results in runs] == [(0, 20), (0, 19.5), (0, 0)]
    assert all(runs[0][1]["extra_data"]["protections"].values()) == (sys.platform == "linux")
    assert len(list(tmp_path.iterdir())) == 2 * len(files)


@pytest.mark.parametrize(("results", "message"), [("old.json", "no file"), ("hog.py", ".json")])
def test_a_run_that_cannot_start_leaves_no_old_score_and_harms_no_work(
    tmp_path, capsys, results, message
):
    (out := tmp_path / results).write_text('{"score": 20}')
    assert main(["check", "hog", str(tmp_path / "gone.py"), "--results", str(out)]) == 2
    assert message in capsys.readouterr().err
    assert ("score" in json.loads(out.read_text())) == (results == "hog.py")


def test_manual_style_is_in_the_handout_and_in_no_score(tmp_path):
    (course := tmp_path / "course.yaml").write_text("style: manual\n")
    _, results = check(tmp_path, "right", HOG, "--course", course)
    assert results["score"] == 17 and sum(test["max_score"] for test in results["tests"]) == 17
    assert "marked by a person, out of 3" in flat(results["output"])
    built = run(
        "-m", "hogstaff", "gradescope", "pig", "--out", tmp_path / "a.zip", "--course", course
    )
    assert "earns 34 of 34" in built.stdout and "a question for Style, out of 6" in built.stdout
    assert (
        run("-m", "hogstaff", "starter", "pig", "--out", tmp_path, "--course", course).returncode
        == 0
    )
    handout = flat((tmp_path / "pig" / "handout.html").read_text("utf-8"))
    assert "<td>Total</td><td>40</td>" in handout and "(TA) gives this mark" in handout
    assert "marked by a person" in run("pig_grader.py", "--style", cwd=tmp_path / "pig").stdout
