"""hogstaff starter, as staff and lone learners run it."""

import json
import shutil

import pytest
from helpers import ROOT, copy_kit, edited, flat, redefined, run, solution

from hogkit.engine.assignment import load_assignment
from hogkit.style import review
from hogstaff.course import Course
from hogstaff.release import audit
from hogstaff.release.archive import unzipped
from hogstaff.release.contents import starter_files
from hogstaff.release.starter import Release

COURSE = """name: Piglets 101
deadline: 12 March, 23:59
submit_url: https://example.edu/hog
thresholds: [0.5, 0.57, 0.575]
"""


def build(game, out, *flags, kit=ROOT):
    # -S hides every installed package.
    return run("-S", "-m", "hogstaff", "starter", game, "--out", out, *flags, cwd=kit)


@pytest.fixture
def kit(tmp_path):
    """A clone to tamper with."""
    folder = copy_kit(tmp_path / "kit")
    shutil.copytree(ROOT / "hogstaff", folder / "hogstaff")
    return folder


def change(path, old, new):
    path.write_text(edited(path.read_text(encoding="utf-8"), (old, new)), encoding="utf-8")


def test_any_clone_gives_the_same_zip_with_nothing_installed(kit, tmp_path):
    for stray in ("answers.py", "hogkit/notes.txt", "hogkit/pig/._odds.py", "hogkit/course.json"):
        (kit / stray).write_text("{}")
    for path in [*kit.rglob("*.py"), *kit.rglob("*.html"), *kit.rglob("*.css")]:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    out = tmp_path / "données 1"
    done = build("pig", out, kit=kit)
    assert done.returncode == 0, done.output
    assert "earns 40 of 40" in done.output
    assert sorted(path.name for path in out.iterdir()) == ["pig", "pig.zip"]
    expected = Release("pig", starter_files("pig", Course()), out).archive
    assert (out / "pig.zip").read_bytes() == expected

    (out / "pig" / "pig.py").write_text("# My work.")
    done = build("pig", out, kit=kit)
    assert done.returncode == 2 and "pig.py" in done.stderr and "Traceback" not in done.stderr
    assert (out / "pig" / "pig.py").read_text() == "# My work."


def test_the_handout_the_docstring_and_both_graders_follow_the_course_file(tmp_path):
    (tmp_path / "course.yml").write_text(COURSE)
    done = run(
        "-m", "hogstaff", "starter", "hog", "--out", tmp_path, "--course", tmp_path / "course.yml"
    )
    assert done.returncode == 0, done.output
    files = unzipped((tmp_path / "hog.zip").read_bytes(), "hog")
    page, blank = files["handout.html"].decode(), files["hog.py"].decode()
    for fact in ("Piglets 101", "12 March, 23:59", 'href="https://example.edu/hog"'):
        assert fact in page
    assert "<td>0.57 or more</td><td>2</td>" in page and "0.59" not in page
    assert "0.575 earns 3 points, 0.57 earns 2 and 0.5 earns 1." in flat(blank)

    # swap_strategy wins 0.574, which earns nothing under the usual thresholds.
    folder = tmp_path / "hog"
    mine = "def final_strategy(score, other):\n    return swap_strategy(score, other)"
    (folder / "hog.py").write_text(redefined(solution("hog"), mine), encoding="utf-8")
    assert "earns 2 points" in flat(run("-S", "hog_grader.py", "-q", 9, cwd=folder).output)
    run("-S", "autograder.py", "hog.py", "--results", "out.json", cwd=folder)
    tests = json.loads((folder / "out.json").read_text())["tests"]
    assert [test["score"] for test in tests if test["number"] == "9"] == [2]


def test_a_courses_thresholds_do_not_pass_for_a_description():
    blank = starter_files("hog", Course(thresholds=(0.6, 0.7, 0.8)))["hog.py"].decode()
    stub = 'raise NotImplementedError("Problem 9 is not written yet.")'
    started = edited(blank, (stub, "return swap_strategy(score, opponent_score)"))
    assert "undescribed-strategy" in [
        finding.rule for finding in review(load_assignment("hog"), started).findings
    ]


@pytest.mark.parametrize(
    ("game", "scripts", "packages"),
    [
        ("hog", "dice.py hog.py hog_grader.py hog_gui.py ucb.py", "engine hog style worker"),
        ("pig", "pig.py pig_grader.py", "engine pig style worker"),
    ],
)
def test_each_starter_has_its_own_game_alone(game, scripts, packages):
    files = starter_files(game, Course())
    top = {name.split("/")[0] for name in files}
    assert top == {"autograder.py", "handout.html", "hogkit", *scripts.split()}
    assert {name.split("/")[1] for name in files if name.count("/") > 1} == {*packages.split()}
    assert list(audit.complaints(game, files, Course())) == []
    other = {"hog": "pig", "pig": "hog"}[game]
    assert not [name for name in files if f"/{other}" in name]


@pytest.mark.parametrize(
    ("name", "added", "complaint"),
    [
        ("hogkit/x.py", "def f():\n\treturn oldScore+newScore<=opponentScore", "of pig.py"),
        ("hogkit/x.py", "# return (score + opponent_score) % 7 == 0", "of hog.py"),
        ("handout.html", "<b>return</b> oldScore + newScore &lt;= opponentScore", "repeats part"),
        ("hogkit/x.py", "# BEGIN SOLUTION 1", "has a solution marker"),
        ("hogkit/x.py", "def f():\n    from hogstaff import bands", "imports hogstaff"),
        ("hogkit/x.py", "from hogkit import hog", "imports hogkit.hog"),
        ("hogkit/x.py", "def (", "not valid Python"),
        ("pig.py", "def isDoubles(roll):\n    return len({*roll}) == 1", "gives away isDoubles"),
    ],
)
def test_the_audit_finds_what_students_must_not_get(name, added, complaint):
    text = starter_files("pig", Course()).get(name, b"") + added.encode()
    found = list(audit.complaints("pig", {name: text}, Course()))
    assert any(line.startswith(name) and complaint in line for line in found), found


@pytest.mark.parametrize(
    ("name", "old", "new", "complaint"),
    [
        ("pig.py", "    # END SOLUTION 3\n", "", "is still open"),
        ("pig.py", "# STARTER: # Authors", "# STARTER: import names  # Authors", "be imported"),
        ("pig.py", "return 15", "return 16", "it should earn 40"),
        (
            "pig.py",
            "    # BEGIN SOLUTION 3\n",
            "    # BEGIN SOLUTION 3\n    # STARTER: return newScore < 9\n",
            'Problem 3 should say "not started"',
        ),
        ("hogkit/pig/problems/main/__init__.py", '"main()"', '"start()"', "Make them agree"),
        ("hogkit/pig/__init__.py", '"""\n', '"""\nimport hogstaff\n', "imports hogstaff"),
        ("pig.py", "return 15", "return fifteen", "sample game"),
    ],
)
def test_a_starter_that_fails_its_check_is_not_written(kit, tmp_path, name, old, new, complaint):
    change(kit / name, old, new)
    done = build("pig", tmp_path / "out", kit=kit)
    assert done.returncode == 2 and complaint in done.stderr, done.output
    assert not (tmp_path / "out").exists()


def test_a_starter_is_not_made_from_a_students_file(kit, tmp_path):
    (kit / "pig.py").write_bytes(starter_files("pig", Course())["pig.py"])
    assert "has no solution markers" in build("pig", tmp_path / "out", kit=kit).stderr


@pytest.mark.parametrize(
    ("name", "old", "new", "complaint"),
    [
        (
            "hog_rules.html",
            "$wild_rule",
            "If the scores add up to a multiple of 5, 0 too.",
            "is missing",
        ),
        (
            "hog_page.html",
            "$oral",
            "Swap if the scores differ by exactly 15.",
            "not one of these rules",
        ),
        ("hog_page.html", "$ceiling", "0.9", "the strategies win"),
        ("hog_problems.html", "$thresholds_table", "", "the thresholds are"),
        ("hog_page.html", "$marks_table", "", "the points are"),
        ("hog_problems.html", "\n3.75\n", "\n3.5\n", "pass the examples"),
    ],
)
def test_a_handout_that_departs_from_the_grader_stops_the_build(
    kit, tmp_path, name, old, new, complaint
):
    change(kit / "hogstaff" / "release" / "handout" / "templates" / name, old, new)
    done = build("hog", tmp_path / "out", kit=kit)
    assert done.returncode == 2 and complaint in done.stderr, done.output
    assert not (tmp_path / "out").exists()
