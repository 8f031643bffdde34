"""`hogstaff grade`, from a download to the marks and pages."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from gradebook_class import Course
from helpers import HOST_FLAGS, ROOT, rows_of, solution

from hogkit.engine.assignment import load_assignment
from hogkit.engine.results import Result
from hogstaff import pool
from hogstaff.cli import main
from hogstaff.marking import queue
from hogstaff.record import MarkedClass, open_record

SEED = "a-secret-of-the-staff"
PIG = solution("pig")
HOG = re.sub(
    r"(?ms)^    # BEGIN SOLUTION 9$.*?# END SOLUTION 9\n",
    "    return swap_strategy(score, opponent_score)\n",
    solution("hog").replace("roll_dice, 10000", "roll_dice, 100"),
)
STOPS_EARLY = HOG.replace("pigged_out = True", "return 1  # </code><script>alert(1)</script>")
PEOPLE = {
    1: [("0012", "Ada Example"), ("0013", "Bo Sample")],
    2: [("14", "=1+1 <b>Cy</b>")],
    3: [("15", "Dee Syntax")],
    4: [("16", "Ed Essay")],
    5: [("17", "Flo Twice")],
    6: [("18", "Gil Both"), ("20", "Ida Other")],
    7: [("18", "Gil Both"), ("19", "Hal Partner")],
}
FILES = {
    "submission_1/hog.py": HOG,
    "submission_2/hog.py": STOPS_EARLY,
    "submission_3/hog.py": HOG.replace("if num_rolls == 0:", "if num_rolls = 0:"),
    "submission_4/essay.pdf": "%PDF",
    "submission_5/hog-1.py": HOG,
    "submission_5/hog-2.py": STOPS_EARLY,
    "submission_6/hog.py": STOPS_EARLY,
    "submission_7/hog.py": STOPS_EARLY,
    "submission_metadata.yml": "".join(
        f"submission_{number}:\n  :submitters:\n"
        + "".join(f"  - :name: '{name}'\n    :sid: '{sid}'\n" for sid, name in people)
        for number, people in PEOPLE.items()
    ),
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def arguments(home, game="hog", seed=SEED):
    return [
        "grade",
        game,
        str(home / "in"),
        "--out",
        str(home / "out"),
        "--seed",
        seed,
        *HOST_FLAGS,
    ]


def rows(home):
    return rows_of(home / "out/grades.csv")


def page(home, name):
    return (home / "out" / name).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    home = tmp_path_factory.mktemp("graded")
    write(home / "in", FILES)
    assert main(arguments(home)) == 0
    return home


@pytest.fixture
def home(graded, tmp_path):
    """A copy of the graded class, to change and grade again."""
    return Path(shutil.copytree(graded, tmp_path / "home"))


@pytest.fixture
def jobs(monkeypatch):
    """Grade in this process, and list the files that are really graded."""
    seen = []

    def in_turn(function, items, *_, **__):
        for job in items:
            seen.append(job[1].decode())
            yield job, function(job)

    monkeypatch.setattr(pool, "map_on_all_cores", in_turn)
    return seen


def test_every_student_has_a_row_with_the_right_marks(graded):
    table = rows(graded)
    problems = [problem.name for problem in load_assignment("hog").problems]
    assert list(table[0])[:14] == [
        "id",
        "name",
        *problems,
        "correctness",
        "composition",
        "win_rate",
    ]
    assert [(row["id"], row["status"].split(":")[0]) for row in table] == [
        ("14", "graded"),
        ("0012", "graded"),
        ("0013", "graded"),
        ("15", "refused"),
        ("16", "unusable"),
        ("17", "ambiguous"),
        ("18", "review"),
        ("19", "review"),
        ("18", "review"),
        ("20", "review"),
    ]
    cy, ada, bo, dee, ed, flo = table[:6]
    assert [ada[name] for name in problems] == list("211322120")
    assert (ada["correctness"], bo["correctness"], ada["partners"]) == ("14", "14", "Bo Sample")
    assert float(ada["win_rate"]) == pytest.approx(0.5739508344, abs=1e-10)
    assert cy["name"] == "'=1+1 <b>Cy</b>"
    assert 14 - float(cy["correctness"]) == 2 - float(cy["roll_dice"]) > 0
    assert (dee["correctness"], dee["composition"], dee["win_rate"]) == ("0", "0", "")
    for blank in (ed, flo):
        assert {blank[name] for name in (*problems, "correctness", "composition")} == {""}
    assert "essay.pdf" in ed["status"] and "hog-1.py, hog-2.py" in flo["status"]


def test_feedback_has_the_code_and_the_cause_as_text(graded):
    text = page(graded, "feedback/submission_2.html")
    points = float(rows(graded)[0]["correctness"]) + float(rows(graded)[0]["composition"])
    assert f"<b>{points:g} / 20</b>" in text and "Problem 1: <code>roll_dice" in text
    assert "&lt;script&gt;alert(1)" in text and "&lt;b&gt;Cy" in text
    assert text.count("<script") == 1 and "<script>// Lets a student step" in text
    assert "This is not a 0" in page(graded, "feedback/submission_4.html")
    assert 'class="line marked"' in page(graded, "feedback/submission_3.html")


def test_feedback_holds_no_seed_and_nothing_about_others(graded):
    for number, people in PEOPLE.items():
        text = page(graded, f"feedback/submission_{number}.html")
        others = {name for pair in PEOPLE.values() for _, name in pair} - {n for _, n in people}
        assert [secret for secret in (*others, SEED, "submission_") if secret in text] == []


def test_the_class_page_counts_a_mistake_once_for_each_submission(graded):
    text = page(graded, "class.html")
    mistakes = text.split("Commonest mistakes")[1].split("<h2")[0]
    counted = re.findall(r'(?s)<td class="num"><b>(\d+)</b>.*?>in ([^<]+)<', mistakes)
    assert counted == [("1", "the whole file"), ("4", "final_strategy"), ("3", "roll_dice")]
    assert "<b>5 of 7</b>" in text and '"0 to under 1: 1"' in text
    assert "<b>Cy" not in text
    assert all((graded / "out" / link).exists() for link in re.findall(r'href="([^#"]+)"', text))


def test_a_second_run_grades_only_what_changed(home, jobs, capsys):
    outputs = [home / "out/grades.csv", *(home / "out").rglob("*.html")]
    written = [path.stat().st_mtime_ns for path in outputs]
    assert main(arguments(home)) == 0
    assert jobs == [] and [path.stat().st_mtime_ns for path in outputs] == written
    write(home / "in", {"submission_3/hog.py": HOG + "\n"})
    main(arguments(home))
    assert len(jobs) == 1 and rows(home)[3]["correctness"] == "14"
    assert "could not be run" not in page(home, "feedback/submission_3.html")
    assert "edited" not in capsys.readouterr().out


def test_new_settings_grade_each_distinct_file_again(home, jobs, capsys):
    main(arguments(home, seed="another"))
    assert len(jobs) == 3 and "differ from the last run's" in capsys.readouterr().out


def test_what_staff_wrote_is_never_lost(home, capsys):
    before = rows(home)
    theirs = {"scores.csv": "id,oral\n", "oral/a.html": "a", "feedback/notes.html": "mine"}
    write(home / "out", theirs)
    for number in (1, 2):
        write(home / "out", {"grades.csv": f"typed {number}", "feedback/submission_1.html": "Hi"})
        main(arguments(home))
        assert f"kept as grades.edited-{number}.csv" in capsys.readouterr().out
    theirs |= {"grades.edited-1.csv": "typed 1", "grades.edited-2.csv": "typed 2"}
    theirs["feedback/submission_1.edited-1.html"] = "Hi"
    assert {name: page(home, name) for name in theirs} == theirs
    assert rows(home) == before


def test_a_submission_that_left_the_source_is_reported_and_stays_until_it_is_removed(home, capsys):
    metadata = FILES["submission_metadata.yml"].split("submission_7")[0]
    shutil.rmtree(write(home / "in", {"submission_metadata.yml": metadata}) / "submission_7")
    main(arguments(home))
    assert "but still in the class: submission_7" in capsys.readouterr().out
    assert len(rows(home)) == 10
    assert main(["regrade", str(home / "out"), "submission_7", "--remove"]) == 0
    assert (rows(home)[-1]["id"], rows(home)[-1]["status"]) == ("20", "graded")
    assert not (home / "out/feedback/submission_7.html").exists()


def test_our_own_fault_is_no_mark_and_is_tried_again(home, jobs, monkeypatch):
    write(home / "in", {"submission_3/hog.py": HOG + "\n"})
    with monkeypatch.context() as patch:
        patch.setattr("hogkit.engine.run.Grading._judge", lambda *_: 1 / 0)
        assert main(arguments(home)) == 1
    assert rows(home)[3]["correctness"] == ""
    assert (
        rows(home)[3]["status"]
        == "grader fault: ZeroDivisionError: division by zero. Run hogstaff grade again."
    )
    assert main(arguments(home)) == 0
    assert len(jobs) == 2 and rows(home)[3]["correctness"] == "14"


def test_a_file_that_overruns_is_named_and_the_rest_keep_their_marks(home, monkeypatch, capsys):
    write(home / "in", {"submission_3/hog.py": HOG + "\n"})
    monkeypatch.setattr(queue, "SECONDS", 0.01)
    assert main(arguments(home)) == 1
    assert "grader fault: Grading it took over" in capsys.readouterr().out
    assert [row["correctness"] for row in rows(home)[1:4]] == ["14", "14", ""]


def test_a_real_regrade_mends_a_missing_colon(home):
    mended = write(home, {"mended.py": HOG}) / "mended.py"
    assert main(["regrade", str(home / "out"), "15", str(mended), "--reason=a", *HOST_FLAGS]) == 0
    assert (rows(home)[3]["correctness"], rows(home)[3]["status"]) == ("14", "graded")


def test_feedback_links_to_where_a_failure_is(graded):
    text = page(graded, "feedback/submission_2.html")
    first = STOPS_EARLY[: STOPS_EARLY.index("def roll_dice")].count("\n") + 1
    assert f'<a href="#L{first}">roll_dice (lines {first} to' in text and f'id="L{first}"' in text


def test_a_crash_in_the_grader_costs_one_submission(tmp_path):
    course = Course(tmp_path, lambda game, text: 1 / int(text) and Result(game, "hog.py"))
    assert course.grade({"ada.py": "0", "bo.py": "1"}) == 1
    fault = "grader fault: ZeroDivisionError: division by zero. Run hogstaff grade again."
    assert course.column("status") == {"ada": fault, "bo": "graded"}


def test_pig_from_canvas_keeps_the_late_flag(tmp_path):
    write(tmp_path / "in", {"exampleada_LATE_101_9001_pig-1.py": PIG})
    assert main(arguments(tmp_path, "pig")) == 0
    (row,) = rows(tmp_path)
    assert (row["id"], row["late"], row["correctness"], row["style"]) == ("101", "late", "34", "6")
    assert "win_rate" not in row and "handed in late" in page(tmp_path, row["feedback"])


def test_a_problem_for_a_ta_shows_in_the_status(tmp_path):
    course = Course(tmp_path)
    course.grade({"ada.py": "review"})
    assert course.column("status") == {"ada": "review: Problem 1 (play) needs a TA's look."}


def test_a_host_that_cannot_contain_code_needs_the_flag(tmp_path, jobs, monkeypatch, capsys):
    monkeypatch.setattr("hogstaff.marking.sandbox.probe.probe", lambda *_: {"network": False})
    write(tmp_path / "in", {"ada.py": PIG})
    line = ["grade", "pig", str(tmp_path / "in"), "--out", str(tmp_path / "out")]
    assert main(line) == 2
    assert "--uncontained" in capsys.readouterr().err and jobs == []
    assert main([*line, "--uncontained"]) == 0
    assert main([*line, "--uncontained"]) == 0
    assert "could use the network" in capsys.readouterr().err and len(jobs) == 1


def test_folders_that_cannot_take_the_class_are_refused(home, capsys):
    before = rows(home)
    assert main(arguments(home, "pig")) == 2
    assert "holds the marks for Hog" in capsys.readouterr().err
    assert main(["grade", "hog", str(home / "in"), "--out", str(home / "in")]) == 2
    assert "a folder of its own" in capsys.readouterr().err
    assert rows(home) == before


def descendants(pid):
    try:
        lists = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")]
    except OSError:
        return []
    children = [int(child) for child in " ".join(lists).split()]
    return children + [below for child in children for below in descendants(child)]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def as_a_job_on_one_core():
    os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


@pytest.mark.skipif(sys.platform != "linux", reason="finds the workers through /proc")
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_killed_run_leaves_no_worker_and_resumes(tmp_path, jobs, how):
    write(tmp_path / "in", {f"student{n}.py": f"{PIG}\n# {n}\n" for n in range(3)})

    def results():
        if not (tmp_path / "out/record/class.db").exists():
            return 0
        with open_record(tmp_path / "out") as record:
            return 3 - len(MarkedClass(record).unmarked) if record.get("table") else 0

    line = [sys.executable, "-m", "hogstaff", *arguments(tmp_path, "pig")]
    with subprocess.Popen(line, cwd=ROOT, preexec_fn=as_a_job_on_one_core) as process:
        wait_until(lambda: results() or process.poll() is not None)
        workers = descendants(process.pid)
        os.killpg(process.pid, getattr(signal, how))
    assert workers
    wait_until(lambda: not any(map(is_running, workers)))
    saved = results()
    assert main(arguments(tmp_path, "pig")) == 0
    assert 0 < len(jobs) == 3 - saved
    assert [row["correctness"] for row in rows(tmp_path)] == ["34"] * 3
