"""The two guides, followed from top to bottom as their readers would."""

import re
import shlex
import shutil
import sys

import pytest
from helpers import FIRST_FRAME, ROOT, classic, edited, run, solution

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, kind):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"(?s)```{kind}\n(.*?)```", text)


def commands(page):
    lines = "".join(blocks(page, "sh")).splitlines()
    return [shlex.split(line, comments=True) for line in lines]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_named_file_exists(page):
    text = page.read_text(encoding="utf-8")
    links = [page.parent / link for link in re.findall(r"\]\(([^)#]+)", text)]
    named = re.findall(r"`((?:hogkit|hogstaff|tests|tools|benchmarks)/[a-z_/.0-9-]+)`", text)
    paths = [*links, *(ROOT / name for name in named)]
    assert [path for path in paths if not path.exists()] == []
    readme = PAGES[0].read_text(encoding="utf-8")
    assert page == PAGES[0] or f"({page.relative_to(ROOT).as_posix()})" in readme


def test_the_students_guide(tmp_path):
    make, _, *rest = commands("students.md")
    for game in ("hog", "pig"):
        args = [game if word == "hog" else word for word in make[1:-1]]
        assert run("-S", *args, tmp_path).returncode == 0
        (tmp_path / game / f"{game}.py").write_text(solution(game), encoding="utf-8")
    for _, script, *args in rest:
        folder = tmp_path / ("pig" if script.startswith("pig") else "hog")
        if script == "hog_gui.py":
            done = run(script, *args, cwd=folder, env=FIRST_FRAME)
        else:
            done = run("-S", script, *args, cwd=folder)
        assert (done.returncode, done.stderr) == (0, ""), done.args

    stops = edited(classic("hog"), ("pig_out = True", "return 1"))
    (tmp_path / "hog" / "hog.py").write_text(stops, encoding="utf-8")
    shown = run("hog_grader.py", "-q", "1", cwd=tmp_path / "hog").stdout
    assert shown.split("Next:")[0] == blocks("students.md", "text")[0].split("Next:")[0]
    [in_readme] = blocks("../README.md", "text")
    assert in_readme in shown


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the commands need --uncontained")
def test_the_staffs_guide(tmp_path):
    hogstaff = shutil.which("hogstaff", path=f"{sys.prefix}/bin")
    (tmp_path / "course.yaml").write_text(*blocks("staff.md", "yaml"), encoding="utf-8")
    for args in [words[1:] for words in commands("staff.md") if words[0] == "hogstaff"]:
        done = run(*args, python=hogstaff, cwd=tmp_path)
        # One fictional student handed in a PDF, which the gradebook lists to be fixed.
        assert done.returncode == (args[0] in ("gradebook", "feedback")), done.output
    for name in ("totals.csv", "upload.csv", "grades.csv"):
        ours, demos = ((tmp_path / top / name).read_bytes() for top in ("marks", "demo/marks"))
        regraded_at = re.compile(rb"\d{4}-\d\d-\d\d \d\d:\d\d")
        assert regraded_at.sub(b"", ours) == regraded_at.sub(b"", demos)
    assert (tmp_path / "contest" / "index.html").exists()
