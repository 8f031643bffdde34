"""A course's own problem is one file, which everything follows."""

import doctest
import json
import shutil
import zipfile

import pytest
from helpers import HOST_FLAGS, classic, edited, flat, rows_of, run
from own_problems import COUNT_BUSTS, DIGIT_SUM, WITH_A_CHECK
from served_class import Served

from hogkit import Exam, Problem, author
from hogkit.engine.assignment import load_assignment
from hogkit.engine.run import grade
from hogkit.engine.source import Source
from hogkit.style import review
from hogstaff import StaffError
from hogstaff.course import read_course
from hogstaff.release import audit
from hogstaff.release.contents import starter_files

STUB = '    raise NotImplementedError("Problem {} is not written yet.")\n'
BUSTS = '''
def countBusts(rolls):
    """Return how many of the rolls score nothing."""
    return sum(getScore(roll) == 0 for roll in rolls)
'''
ANOTHER_WAY = "def another_way(score):\n    return sum(map(int, str(score)))\n\n\n"
DIGITS = "\ndef digit_sum(score):\n    return score // 10 + score % 10\n"


def hogstaff(*args, cwd, status=0):
    done = run("-m", "hogstaff", *args, cwd=cwd)
    assert done.returncode == status, done.output
    return flat(done.output)


def course_with(folder, *texts, more=""):
    for number, text in enumerate(texts, 1):
        (folder / f"own{number}.py").write_text(text, encoding="utf-8")
    names = ", ".join(f"own{number + 1}.py" for number in range(len(texts)))
    (folder / "course.yaml").write_text(f"problems: [{names}]\n{more}", encoding="utf-8")
    return folder / "course.yaml"


def hand_in(folder, **files):
    (folder / "class").mkdir()
    for name, text in files.items():
        (folder / "class" / f"{name}.py").write_text(text, encoding="utf-8")


def totals(marks):
    return {row["id"]: row["total"] for row in rows_of(marks / "totals.csv")}


def test_the_example_in_the_docs_as_a_student_meets_it(tmp_path):
    assert COUNT_BUSTS.count("\n") <= 25
    course_with(tmp_path, WITH_A_CHECK)
    built = hogstaff("starter", "pig", "--out", ".", "--course", "course.yaml", cwd=tmp_path)
    assert "earns 43.5 of 43.5" in built
    starter = tmp_path / "pig"
    assert not [
        p for p in starter.rglob("*.*") if p.suffix != ".pyc" and "busts +=" in p.read_text("utf-8")
    ]
    handout = flat(audit.words((starter / "handout.html").read_text(encoding="utf-8")))
    assert "Problem 8: Count the busts 3.5 points Write countBusts(rolls)." in handout

    def student(*args, stdin=""):
        return flat(run("-S", *args, cwd=starter, stdin=stdin).output)

    assert "countBusts .............. not started" in student("pig_grader.py", "-q", "8")
    assert "3 of 3 right" in student("pig_grader.py", "-q", "8", "-u", stdin="0\n0\n0\n")
    blank = (starter / "pig.py").read_text(encoding="utf-8")
    stops = "    for roll in rolls:\n        if getScore(roll) == 0:\n            return 1\n    return 0\n"
    mine = edited(blank, (STUB.format(8), stops))
    (starter / "pig.py").write_text(mine, encoding="utf-8")
    assert "blocked by Problem 4" in student("pig_grader.py", "-q", "countBusts")
    scoring = "    return 15 if roll[0] == roll[1] else 0 if 1 in roll else sum(roll)\n"
    (starter / "pig.py").write_text(edited(mine, (STUB.format(4), scoring)), encoding="utf-8")
    said = student("pig_grader.py", "-q", "8")
    assert "Check 8.2: Counts the busts among any rolls" in said and "→ returns 1" in said
    assert "Cause: Counting stops at the first bust." in said
    assert "countBusts returned 1" in student("pig.py", "-i", "countBusts", stdin="[(1, 2)]\n")


def test_the_record_keeps_the_file_and_follows_an_edit(tmp_path):
    course = course_with(tmp_path, COUNT_BUSTS, more="points: {countbusts: 4}")
    wrong = BUSTS.replace("== 0", "!= 0")
    earlier_slip = edited(classic("pig"), ("return 15", "return 0"))
    pig = classic("pig")
    hand_in(tmp_path, right=pig + BUSTS, wrong=pig + wrong, once=earlier_slip + BUSTS)
    hogstaff(
        "grade", "pig", "class", "--out", "marks", "--course", course, *HOST_FLAGS, cwd=tmp_path
    )
    earned = {row["id"]: row["countBusts"] for row in rows_of(tmp_path / "marks" / "grades.csv")}
    assert earned == {"right": "4", "wrong": "0", "once": "4"}

    lenient = edited(COUNT_BUSTS, ("cases=[[], ", "cases=[[], [(1, 2), (2, 3)]], # "))
    (tmp_path / "own1.py").write_text(lenient, encoding="utf-8")
    said = hogstaff("grade", "pig", "--out", "marks", *HOST_FLAGS, cwd=tmp_path)
    assert "own1.py was version" in said

    elsewhere = shutil.move(tmp_path / "marks", tmp_path / "class" / "moved")
    course.unlink(), (tmp_path / "own1.py").unlink()
    hogstaff("grade", "pig", "--out", elsewhere, "--seed", "new", *HOST_FLAGS, cwd=tmp_path)
    hogstaff("gradebook", elsewhere, cwd=tmp_path)
    assert totals(elsewhere)["wrong"] == totals(elsewhere)["right"] == "44"


def test_a_class_whose_course_file_is_forgotten_gets_no_marks(tmp_path):
    hand_in(tmp_path, ada=read_course(course_with(tmp_path, COUNT_BUSTS)).solution("pig"))
    run("-m", "hogstaff", "grade", "pig", "class", "--out", "marks", *HOST_FLAGS, cwd=tmp_path)
    [row] = rows_of(tmp_path / "marks" / "grades.csv")
    assert not row["correctness"] and "problems: [the file with countBusts]" in row["status"]


def test_a_plain_function_for_hog_reaches_gradescope_the_orals_and_the_totals(tmp_path):
    course = course_with(tmp_path, COUNT_BUSTS, DIGIT_SUM)
    built = hogstaff("gradescope", "hog", "--out", "a.zip", "--course", course, cwd=tmp_path)
    assert "earns 22 of 22" in built
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert json.loads(archive.read("settings.json"))["problems"] == [["own2.py", DIGIT_SUM]]
    solution = read_course(course).solution("hog")
    hand_in(tmp_path, ada=solution, bo=solution + DIGITS.replace("+", "-"))
    hogstaff(
        "grade", "hog", "class", "--out", "marks", "--course", course, *HOST_FLAGS, cwd=tmp_path
    )
    hogstaff("oral", "marks", "--tas", "Tess Tutor", *HOST_FLAGS, cwd=tmp_path)
    keys = " ".join(p.read_text("utf-8") for p in (tmp_path / "marks" / "oral").rglob("*.html"))
    assert "digit_sum(1)" in keys
    (tmp_path / "marks" / "scores.csv").write_text("id,oral\nada,20\nbo,20\n")
    hogstaff("gradebook", "marks", cwd=tmp_path)
    assert totals(tmp_path / "marks")["ada"] == "42"


def test_a_file_reads_the_same_however_it_was_saved(tmp_path):
    course = course_with(tmp_path, COUNT_BUSTS)
    clean = starter_files("pig", read_course(course))
    (tmp_path / "own1.py").write_bytes(COUNT_BUSTS.replace("0\n", "0  \r\n").encode("utf-16"))
    assert starter_files("pig", read_course(course))["pig.py"] == clean["pig.py"]


def test_the_site_marks_it(tmp_path):
    (tmp_path / "own.py").write_text(COUNT_BUSTS, encoding="utf-8")
    with Served(tmp_path, "pig", "problems: own.py", ["Ada"]).running() as site:
        ada = site.visitor("ada")
        number = ada.hand_in(classic("pig") + BUSTS, "pig.py")
        assert "42 / 42" in ada.get(f"/hand-ins/{number}").text


def test_a_starter_has_what_is_given_and_nothing_else(tmp_path):
    spare = f"{ANOTHER_WAY}PROBLEM ="
    text = edited(DIGIT_SUM, ("points=2", 'points=2, given=["BASE"]'), ("PROBLEM =", spare))
    later = (
        "from hog import digit_sum\nfrom hogkit import Problem\n\n\ndef twice(a, b=(1, 2)):\n"
        '    """Return twice the sum of the digits of A."""\n    return 2 * digit_sum(a)\n\n\n'
        'P = Problem.of(twice, "hog", 1, [47, (5, 6)], calls=["digit_sum"])\n'
    )
    course = read_course(course_with(tmp_path, text, later))
    files = starter_files("hog", course)
    assert list(audit.complaints("hog", files, course)) == []
    everything = b"".join(files.values()).decode()
    for secret in ("last_digit", "secret remark", "another_way", "2 * digit_sum"):
        assert secret not in everything
    assert (
        "BASE = 10" in files["hog.py"].decode() and "Problem 11, from" in files["hog.py"].decode()
    )
    assert course.assignment("hog").find("11").parameters == ["a", "b="]


@pytest.mark.parametrize("place", ["which is below 100.", "cases=range(100)"])
def test_an_answer_that_is_given_away_stops_the_build(tmp_path, place):
    answer = "score // BASE + last_digit(score)"
    leak = f'{place}, handout="Try `{answer}`."' if "cases" in place else f"as {answer}."
    course_with(tmp_path, edited(DIGIT_SUM, (place, leak)))
    said = hogstaff(
        "starter", "hog", "--out", ".", "--course", "course.yaml", cwd=tmp_path, status=2
    )
    assert "own1.py, line 12: this answer is in its docstring" in said
    assert not (tmp_path / "hog").exists()


def test_a_wrong_example_in_the_handout_stops_the_build(tmp_path):
    words = "So:\n\n```python\n>>> digit_sum(47)\n12\n```"
    course_with(tmp_path, edited(DIGIT_SUM, ("points=2", f"points=2, handout={words!r}")))
    said = hogstaff(
        "starter", "hog", "--out", ".", "--course", "course.yaml", cwd=tmp_path, status=2
    )
    assert "digit_sum(47) Expected: 12 Got: 11" in said


def test_sums_that_look_like_a_rule_of_the_game_cost_no_style(tmp_path):
    assignment = read_course(course_with(tmp_path, DIGIT_SUM)).assignment("hog")
    assert review(assignment, classic("hog") + DIGITS).findings == []


def test_a_mistake_that_raises_is_no_cause_and_a_check_that_raises_names_its_line(tmp_path):
    check = (
        "def check(exam):\n"
        "    odd = Mistake('odd', 'Odd.', lambda args, got: got % 2)\n"
        "    exam.compare([1, 2], mistakes=[odd])\n\n\n"
        "def fragile(exam):\n    assert exam.observe('call', [('digit_sum', (1,))])[0].result() != 7\n"
        "\n\nPROBLEM ="
    )
    checked = "points=2, checks=[(1, check), (1, fragile)],"
    text = edited(
        DIGIT_SUM, ("t Problem", "t Mistake, Problem"), ("PROBLEM =", check), ("points=2,", checked)
    )
    assignment = read_course(course_with(tmp_path, text)).assignment("hog")

    def verdict(body):
        mine = f"{classic('hog')}\ndef digit_sum(score):\n    return {body}\n"
        return grade(assignment, "hog.py", mine.encode()).problems[-1]

    failure = verdict("[score]").checks[1].failure
    assert (failure.actual, failure.cause) == ("[1]", "")
    assert verdict("score + 6").failure.traceback == ["AssertionError:  (at line 21 of own1.py)"]


def test_a_mistake_that_asks_the_solution_about_other_cases_is_named_to_students(tmp_path):
    own = edited(WITH_A_CHECK, ("min(1, countBusts(*arguments))", "max(busts_in(*arguments))"))
    each = "def busts_in(rolls):\n    return [countBusts([roll]) for roll in rolls]\n\n\nPROBLEM ="
    course_with(tmp_path, edited(own, ("PROBLEM =", each)))
    hogstaff("starter", "pig", "--out", ".", "--course", "course.yaml", cwd=tmp_path)
    mine = classic("pig") + BUSTS.replace("sum(", "int(any(").replace("rolls)\n", "rolls))\n")
    (tmp_path / "pig" / "pig.py").write_text(mine, encoding="utf-8")
    said = run("pig_grader.py", "-q", "8", cwd=tmp_path / "pig").output
    assert "Cause: Counting stops at the first bust." in flat(said)


@pytest.mark.parametrize(("otherwise", "diagnosis"), [("None", ""), ("0", "returns-none")])
def test_none_is_blamed_on_a_missing_return_only_if_it_is_no_answer(tmp_path, otherwise, diagnosis):
    text = edited(DIGIT_SUM, (BODY, f"score if score < 50 else {otherwise}"))
    assignment = read_course(course_with(tmp_path, text)).assignment("hog")
    mine = f"{classic('hog')}\ndef digit_sum(score):\n    return score if score < 49 else None\n"
    failure = grade(assignment, "hog.py", mine.encode()).problems[-1].failure
    assert (failure.actual, failure.diagnosis) == ("None", diagnosis)


def test_one_course_file_serves_both_games(tmp_path):
    path = course_with(
        tmp_path, COUNT_BUSTS, DIGIT_SUM, more="points: {countBusts: 1, digit_sum: 3}"
    )
    before = read_course(path)
    assert [before.assignment(game).total for game in ("hog", "pig")] == [43, 41]
    (tmp_path / "own1.py").write_text(WITH_A_CHECK, encoding="utf-8")
    after = read_course(path)
    assert [after.marked_by(game) == before.marked_by(game) for game in ("hog", "pig")] == [
        True,
        False,
    ]


def test_a_courses_text_stays_text(tmp_path):
    words = "Pay $5, $game, ${total} or $$ <script>"
    text = edited(
        DIGIT_SUM,
        ("below 100.", f"below 100.\n\n    >>> digit_sum(5)  # {words}\n    5\n    "),
        ("points=2", f"points=2, title={words!r}, handout={words!r}, checks=[(1, paid)]"),
        ("PROBLEM =", f"def paid(exam):\n    {words!r}\n    exam.compare([1])\n\n\nPROBLEM ="),
    )
    (tmp_path / "notes.md").write_text(words, encoding="utf-8")
    more = f"name: {words!r}\ndeadline: {words!r}\nhandout_notes: notes.md\n"
    page = starter_files("hog", read_course(course_with(tmp_path, text, more=more)))["handout.html"]
    assert page.count(b"<script>") == 1
    assert audit.words(page.decode()).count(words) == audit.words(page.decode()).count("Pay ") >= 7


CHECK = "def check(exam):\n    {}\n\n\nPROBLEM ="
CHECKED = ("points=2,", "points=2, checks=[(1, check)],")
BODY = "score // BASE + last_digit(score)"
SLIPS = [
    (10, "Python can't read this", ("-> int:", "-> int")),
    (15, "NameError", ("from hogkit import Problem", "")),
    (
        15,
        "must end in one problem",
        ("PROBLEM = Problem.of", "PROBLEM = dict"),
        ('digit_sum, "hog", ', ""),
    ),
    (15, 'the game must be "hog" or "pig"', ('"hog"', '"Hogs"')),
    (15, "multiples of 0.25", ("points=2", "points=0.3")),
    (15, "points and cases together", ("points=2, ", "")),
    (15, "unexpected keyword argument 'hand_out'", ("points=2", "points=2, hand_out=''")),
    (15, "the function itself", ("of(digit_sum", "of('digit_sum'")),
    (15, "given must be a list", ("points=2", "points=2, given=['BAS']")),
    (15, "uses BASE, which is part of the answer", ("range(100)", "range(BASE)")),
    (
        15,
        "digit_sum(1, 2) raised TypeError",
        ("points=2, cases=range(100)", "checks=[(1, lambda exam: digit_sum(1, 2))]"),
    ),
    (
        10,
        "needs a docstring",
        ('    """Return the sum of the digits of SCORE, which is below 100."""\n', ""),
    ),
    (12, "remove this marker", ("# A secret remark.", "# BEGIN SOLUTION")),
    (12, "digit_sum(0) raised ZeroDivisionError", ("score // BASE", "BASE // score")),
    (12, "needs an import", ("score // BASE", "take_turn(0, score)")),
    (6, "hog.py has a other already", ("def last_digit", "def other"), ("+ last_digit", "+ other")),
    (3, "but not this import", ("BASE = 10", "from pig import getScore as BASE")),
    (10, "A result can be a number", (BODY, "{score: 1}")),
    (10, "A result can be a number", (BODY, "[score] * 20")),
    (
        15,
        "the solution fails a check",
        ("BASE = 10", "import random"),
        (BODY, "random.random()"),
    ),
    (15, "`return None` would earn full marks", (f"return {BODY}", f"print({BODY})")),
    (
        13,
        "still running",
        (f"return {BODY}", "n = 0\n    while score == 1: n += 1\n    return score"),
    ),
    (
        10,
        "digit_sum(47) should show 12",
        ("below 100.", "below 100.\n\n    >>> digit_sum(47)\n    12\n    "),
    ),
    (
        15,
        "must be three texts",
        ("import Problem", "import Problem, Question"),
        ("points=2", "points=2, questions=[Question('?', 4, '')]"),
    ),
    (
        15,
        "gives 11, but its question says 12",
        ("import Problem", "import Problem, Question"),
        ("points=2", "points=2, questions=[Question('>>> digit_sum(47)', '12', '')]"),
    ),
    (10, "in use among the marks", ("def digit_sum", "def status"), ("of(digit_sum", "of(status")),
    (10, "in use among the marks", ("def digit_sum", "def Play"), ("of(digit_sum", "of(Play")),
    (15, "not dice or other functions", ("range(100)", "[lambda: 4]")),
    (
        15,
        "another_way goes to students, and is an answer",
        ("PROBLEM =", f"{ANOTHER_WAY}assert another_way(47) == digit_sum(47)\nPROBLEM ="),
    ),
    (
        16,
        "ZeroDivisionError",
        ("t Problem", "t Mistake, Problem"),
        (
            "PROBLEM =",
            CHECK.format("exam.compare([1, 0], '', [Mistake('a', 'A.', lambda _, n: 1 / n)])"),
        ),
        CHECKED,
    ),
    (
        15,
        "given must be a list of names, in quotes, of this file's own",
        ("BASE = 10", "from hog import take_turn; BASE = take_turn(0, 90)"),
        ("points=2", "points=2, given=['take_turn']"),
    ),
    (15, "must be QUICK or SLOW", ("points=2", "points=2, limit=10")),
    (15, "Points must be numbers", ("points=2", "points='2'")),
    (15, "passes a function that is not written", ("PROBLEM =", CHECK.format("pass")), CHECKED),
    (16, "AttributeError", ("PROBLEM =", CHECK.format("exam.compair([1])")), CHECKED),
    (
        15,
        "Expected: 3. Got: 2.",
        ("PROBLEM =", CHECK.format("exam.sweep([(2,)], [3], '')")),
        CHECKED,
    ),
]


@pytest.mark.parametrize("slip", SLIPS, ids=lambda slip: slip[1])
def test_a_mistake_in_the_file_gets_its_line(tmp_path, slip):
    line, words, *changes = slip
    with pytest.raises(StaffError) as refusal:
        read_course(course_with(tmp_path, edited(DIGIT_SUM, *changes)))
    assert str(refusal.value).startswith(f"own1.py, line {line}: ") and words in str(refusal.value)


def test_the_examples_of_the_authors_interface_hold():
    def double(score):
        """Return twice SCORE."""
        return 2 * score

    problem = Problem.of(double, "pig", 1, [1])
    source = Source("pig.py", b"def double(score): return score + score")
    with load_assignment("pig").student(source) as student:
        exam = Exam(student, problem, "", None)
        failed, tried = doctest.testmod(author, extraglobs={"exam": exam})
    assert not failed and tried > 20
