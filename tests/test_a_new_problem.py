"""Adding a problem takes its answer, its checks, its row and its handout text, and nothing else."""

import re
import shutil

from helpers import HOST_FLAGS, ROOT, copy_kit, edited, rows_of, run

ANSWER = '''def double(score: int) -> int:
    """Problem 10. Return twice SCORE."""
    # BEGIN SOLUTION 10
    return 2 * score
    # END SOLUTION 10


'''
WORDS = '<problem name="double" title="Double it">\n<p>Return twice the score.</p>\n</problem>\n'


def test_the_example_in_the_docs_goes_from_starter_to_gradebook(tmp_path):
    kit = copy_kit(tmp_path / "kit")
    shutil.copytree(ROOT / "hogstaff", kit / "hogstaff")
    manual = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    checks, row = re.search(r"(?s)```python\n(.*?)\n(Problem\(10.*?)\n```", manual).groups()

    def change(name, *changes):
        text = edited((kit / name).read_text(encoding="utf-8"), *changes)
        (kit / name).write_text(text, encoding="utf-8")

    def hogstaff(*args):
        done = run("-m", "hogstaff", *args, cwd=kit)
        assert done.returncode == 0, done.output
        return done.output

    change("hog.py", ("def winner(", ANSWER + "def winner("))
    change(
        "hog_grader.py", ("PROBLEMS = [", f"{checks}\nPROBLEMS = ["), ("\n]\n", f"\n{row},\n]\n")
    )
    with open(
        kit / "hogstaff/release/handout/templates/hog_problems.html", "a", encoding="utf-8"
    ) as file:
        file.write(WORDS)

    assert "earns 21 of 21" in hogstaff("starter", "hog", "--out", tmp_path)
    assert "41 points" in (tmp_path / "hog" / "handout.html").read_text(encoding="utf-8")
    assert "double returned 14" in run("hog.py", "-i", "double", cwd=kit, stdin="7\n").stdout
    assert run("hog_grader.py", "-q", "10", "-u", cwd=kit).returncode == 0

    marks = tmp_path / "marks"
    hogstaff(
        "grade",
        "hog",
        shutil.copy(kit / "hog.py", tmp_path / "ada.py"),
        "--out",
        marks,
        *HOST_FLAGS,
    )
    assert rows_of(marks / "grades.csv")[0]["double"] == "1"
    hogstaff("oral", marks, "--tas", "Tess Tutor", *HOST_FLAGS)
    (marks / "scores.csv").write_text("id,oral\nada,20\n")
    hogstaff("gradebook", marks)
    assert rows_of(marks / "totals.csv")[0]["total"] == "41"
