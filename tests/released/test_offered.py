"""What release 7c2af24 offered still works: names, signatures, flags, statuses and columns.

offered.json and the three .txt scripts were taken from that release. Never regenerate them.
"""

import csv
import json
import re
from pathlib import Path

import offered
import pytest
from helpers import HOST_FLAGS, ROOT, classic, copy_kit, edited, run, solution

HERE = Path(__file__).parent
RELEASED = json.loads((HERE / "offered.json").read_text(encoding="utf-8"))
BY_PLACE = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
COLUMNS = {
    "marks/grades.csv": "id name roll_dice take_turn select_dice play make_averaged "
    "max_scoring_num_rolls bacon_strategy swap_strategy final_strategy correctness composition "
    "win_rate win_rate_error status late partners email handed_in file feedback",
    "marks/totals.csv": "id name email submission correctness composition oral total overridden "
    "late status",
    "marks/to-check.csv": "kind where what",
    "marks/scores.csv": "id name submission ta proposed oral composition_override comment",
    "contest/standings.csv": "rank name wins draws losses mean_win_rate status reason",
    "contest/matches.csv": "a b win_rate",
    "contest/staff-only/entries.csv": "shown_as name submission ids identical_group "
    "same_as_house left_out detail",
}


def takes_old_calls(old, new):
    placed = [[name for name, kind, _ in each if kind in BY_PLACE] for each in (old, new)]
    names, needed = (
        [{name for name, _, must in each if must or not only} for each in (old, new)]
        for only in (False, True)
    )
    in_order = placed[1][: len(placed[0])] == placed[0]
    return in_order and names[0] <= names[1] and needed[1] <= needed[0]


def test_every_offered_name_takes_its_old_calls():
    now = offered.signatures()
    assert RELEASED["signatures"].keys() - now.keys() == set()
    changed = {
        name: now[name]
        for name, old in RELEASED["signatures"].items()
        if old is not None and not takes_old_calls(old, now[name] or [])
    }
    assert changed == {}


def test_the_staffs_flags_remain_and_no_new_one_is_required():
    now = offered.staff_flags()
    for command, flags in RELEASED["staff flags"].items():
        assert flags.keys() <= now[command].keys()
        assert all(flags.get(flag) for flag, required in now[command].items() if required)


@pytest.mark.parametrize(("script", "flags"), RELEASED["script flags"].items())
def test_the_scripts_flags_remain(script, flags):
    assert set(flags) <= set(re.findall(r"--?[\w-]+", run(script, "--help").stdout))


def test_every_diagnosis_keeps_its_name():
    files = [path for top in ("hogkit", "hogstaff") for path in ROOT.glob(f"{top}/**/*.py")]
    source = "".join(path.read_text(encoding="utf-8") for path in files)
    assert [name for name in RELEASED["diagnoses"] if f'"{name}"' not in source] == []


def test_the_outputs_keep_their_columns_in_order(tmp_path):
    assert run("-m", "hogstaff", "demo", "--out", tmp_path, *HOST_FLAGS).returncode == 0
    contest = ["contest", tmp_path / "submissions.zip", "--out", tmp_path / "contest"]
    assert run("-m", "hogstaff", *contest, *HOST_FLAGS).returncode == 0
    for name, columns in COLUMNS.items():
        with open(tmp_path / name, encoding="utf-8-sig", newline="") as file:
            assert next(csv.reader(file))[: len(columns.split())] == columns.split()


@pytest.fixture
def old_scripts(tmp_path):
    """Today's hogkit, under the released graders."""
    copy_kit(tmp_path)
    for script in HERE.glob("*.txt"):
        (tmp_path / f"{script.stem}.py").write_bytes(script.read_bytes())
    return tmp_path


@pytest.mark.parametrize(
    ("game", "most", "strategy", "slip"),
    [
        ("hog", 20, "swap_strategy", ("pig_out = True", "return 1")),
        ("pig", 40, "holdIfWinning", ("def getScore(", "def getscore(")),
    ],
)
def test_the_released_graders_run_unchanged(old_scripts, game, most, strategy, slip):
    def status(*args):
        done = run(*args, cwd=old_scripts)
        assert "Traceback" not in done.output and "went wrong" not in done.output
        return done.returncode

    grader, file = f"{game}_grader.py", old_scripts / f"{game}.py"
    file.write_text(solution(game), encoding="utf-8")
    for flags in (["-q", "1"], ["-q", "2", "-u"], ["--style"], ["--odds", strategy]):
        assert status(grader, *flags) == 0
    assert "Your prediction" in run(grader, "-q", "2", "-u", cwd=old_scripts).stdout
    assert status("autograder.py", file, "--results", "out.json") == 0
    assert json.loads((old_scripts / "out.json").read_bytes())["score"] == most
    file.write_text(edited(classic(game), slip), encoding="utf-8")
    assert (status(grader), status("autograder.py", file)) == (1, 1)
    assert (status(grader, "-q", "99"), status("autograder.py")) == (2, 2)


@pytest.mark.parametrize("command", ["grade", "gradebook", "oral", "contest"])
def test_a_staff_command_refuses_bad_input_with_status_2(tmp_path, command):
    out = ["--out", tmp_path / "out"] if command in ("grade", "contest") else []
    game = ["hog"] if command == "grade" else []
    done = run("-m", "hogstaff", command, *game, tmp_path / "absent", *out)
    assert (done.returncode, "absent" in done.stderr) == (2, True)
