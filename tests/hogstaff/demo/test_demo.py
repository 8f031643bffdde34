"""`hogstaff demo`: a fictional class, from the download to feedback that is ready to return."""

import re
import shlex
import zipfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from helpers import HOST_FLAGS, ROOT, flat, rows_of, run
from served_class import Served, eventually

from hogstaff.cli import main
from hogstaff.demo import CLASS, COLUMN, IDS
from hogstaff.pages import STAFF_PAGES

# The problem that each of the planted mistakes should cost points on.
COSTS = {
    "stops-early": "roll_dice",
    "not-zero": "select_dice",
    "ignores-goal": "play",
    "rounds": "make_averaged",
    "prints": "max_scoring_num_rolls",
    "floor-division": "swap_strategy",
}
POINTS = dict(zip(COSTS.values(), (2, 1, 3, 2, 2, 2)))


def undated(path):
    """Return a table without the time of each regrade, or the version of Python."""
    return re.sub(r"\(\d{4}-.*?\)|Python 3\.\d+", "", path.read_text("utf-8"))


def test_the_class_goes_through_every_command(tmp_path):
    folder = tmp_path / "a class"
    done = run("-m", "hogstaff", "demo", "--out", folder, *HOST_FLAGS)
    assert done.returncode == 0, done.output
    commands = [
        line.split()[2] for line in done.stdout.split("\n") if line.startswith("$ hogstaff")
    ]
    assert commands == ["grade", "regrade", "regrade", "similar", "oral", "gradebook", "feedback"]
    assert "Zoë Standin (1012) has an oral mark of 3" in flat(done.stdout)

    marks = folder / "marks"
    for frozen in (ROOT / "tests" / "frozen" / "demo").iterdir():
        assert undated(marks / frozen.name) == undated(frozen)
    grades = {row["id"]: row for row in rows_of(marks / "grades.csv")}
    totals = {row["name"]: row for row in rows_of(marks / "totals.csv")}
    upload = {row["ID"]: row[COLUMN] for row in rows_of(marks / "upload.csv")}
    assert set(totals) == set(IDS)
    for team in CLASS[:6]:
        code = grades[str(IDS[next(iter(team.orals))])]
        lost = {name for name, points in POINTS.items() if float(code[name]) < points}
        assert lost == {COSTS[mistake] for mistake in team.mistakes if mistake in COSTS}
        for name, oral in team.orals.items():
            total = float(code["correctness"]) + float(code["composition"]) + oral
            assert float(totals[name]["total"]) == float(upload[str(IDS[name])]) == total
            assert bool(totals[name]["late"]) == team.late
    assert totals["Ivo Imaginary"]["total"] == "40"
    assert totals["Oli Unreal"]["total"] == "16"  # A syntax error, an override of 2, and 14.
    assert totals["Quin Figment"]["total"] == upload[str(IDS["Quin Figment"])] == ""

    assert [totals["Max Makebelieve"][step] for step in ("days_late", "late_penalty")] == ["2", "4"]
    assert totals["Eli Fictional"]["days_charged"] == "0"
    rae = totals["Rae Phantom"]
    assert (rae["before_regrade"], rae["correctness"], rae["adjustment"]) == ("0", "15", "-1")

    pages = {path.stem: path.read_text("utf-8") for path in (marks / "final").glob("*.html")}
    assert len(pages) == len(IDS) == len(rows_of(marks / "final/mail-merge.csv"))
    assert "Regraded with a mended file" in pages["rae-phantom-1018"]
    assert not any("a colon was" in page or "the typo" in page for page in pages.values())
    returned, download = marks / "final/canvas-feedback.zip", folder / "submissions.zip"
    with zipfile.ZipFile(returned) as ours, zipfile.ZipFile(download) as theirs:
        assert set(ours.namelist()) == {name for name in theirs.namelist() if ".py" in name}

    sheets = [path.read_text("utf-8") for path in (marks / "oral" / "pairs").iterdir()]
    assert len(sheets) == len(CLASS)
    assert all(any(all(name in sheet for name in team.orals) for sheet in sheets) for team in CLASS)
    assert not any("could not follow" in sheet for sheet in sheets)

    staff_pages = {(marks / name).resolve() for name in STAFF_PAGES}
    for path in staff_pages:
        page = BeautifulSoup(path.read_text("utf-8"), "html.parser")
        assert {(path.parent / a["href"]).resolve() for a in page.select(".top a")} == staff_pages
        assert not re.search(r"[a-z]_10\d\d", page.main.text)  # As in placeholdercy_1003.

    offer = next(line for line in done.stdout.split("\n") if "hogstaff serve" in line)
    served = Served(folder)
    served.out = Path(shlex.split(offer)[4])
    with served.running():
        tess = served.visitor("tess")
        eventually(lambda: "Waiting to be marked" not in tess.get("/staff/").text and tess.wait(23))
        assert "2 pairsmay be stuck" in tess.get("/staff/").text


@pytest.mark.parametrize("out", ["", "scores.csv"])
def test_it_never_writes_among_real_files(tmp_path, capsys, out):
    (tmp_path / "scores.csv").write_text("id,oral\n1,17\n")
    assert main(["demo", "--out", str(tmp_path / out), *HOST_FLAGS]) == 2
    assert "new or empty folder" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["id,oral\n1,17\n"]
