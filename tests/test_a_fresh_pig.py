"""A course's own rules for Pig, from the course file to the marks."""

import pytest
from helpers import HOST_FLAGS, classic, edited, flat, rows_of, run

from hogkit.engine.prompts import same
from hogkit.engine.run import Options, grade
from hogkit.pig.rules import PigRules
from hogstaff import StaffError
from hogstaff.course import Course, read_course
from hogstaff.release import audit
from hogstaff.release.contents import starter_files

TERMS = [
    PigRules(13, 2, 10),
    PigRules(50, 3, 500),
    PigRules(20, 4),
    PigRules(15, 5),
    PigRules(20, 1),
]
SIXES = PigRules(20, 6, 75)


def adapted(rules, *changes):
    scoring = ("return 15", f"return {rules.doubles}"), ("1 in roll", f"{rules.bust} in roll")
    return edited(classic("pig"), *scoring, *changes)


def failures(rules, text):
    result = grade(Course(pig=rules).assignment("pig"), "pig.py", text.encode(), Options("secret"))
    assert not result.faulty
    return {check.number: check.failure for check in result.checks if check.status != "passed"}


@pytest.mark.parametrize("rules", TERMS, ids=str)
def test_every_bust_gives_a_starter_that_proves_itself(tmp_path, rules):
    (tmp_path / "course.yaml").write_text(f"pig: {rules.choice}")
    done = run(
        "-m", "hogstaff", "starter", "pig", "--out", ".", "--course", "course.yaml", cwd=tmp_path
    )
    assert done.returncode == 0 and "earns 40 of 40" in done.stdout, done.output
    assert failures(rules, adapted(rules)) == {}
    assert (
        failures(rules, classic("pig"))["4.3" if rules.bust == 1 else "4.1"].diagnosis
        == "classic-rules"
    )


@pytest.mark.parametrize(
    ("check", "words", "change"),
    [
        ("4.3", "The 20 is added to the sum", ("return 20", "return sum(roll) + 20")),
        ("4.2", "A 6 counts only on the first die", ("6 in roll", "roll[0] == 6")),
        ("5.3", "Two 6s are treated as a single 6", ("if points == 0:", "if 6 in roll:")),
        (
            "5.2",
            "A single 6 leaves",
            ("points == 0:\n            return 0", "points == 0:\n            return total"),
        ),
        ("5.1", "classic rules of Pig", ("if points == 0:", "if roll.count(1) == 1:")),
        ("5.3", "classic rules of Pig", ("total += points", "total += min(points, 15)")),
    ],
)
def test_explanations_speak_of_the_courses_rules(check, words, change):
    assert words in failures(SIXES, adapted(SIXES, change))[check].cause


def test_the_labels_and_the_predictions_follow():
    assignment, pig = Course(pig=SIXES).assignment("pig"), {"__name__": "pig"}
    labels = [row[1] for problem in assignment.problems for row in problem.labelled_checks()]
    assert {"Scores doubles as 20", "Ends with 0 on a single 6"} <= set(labels)
    exec(Course(pig=SIXES).solution("pig"), pig)
    assert pig["settings"].goal == 75
    for question in [
        *assignment.questions(assignment.find("4")),
        *assignment.questions(assignment.find("5")),
    ]:
        rolls, _, call = question.text.rpartition(">>> ")
        dice = map(int, filter(str.isdigit, rolls))
        pig["rollDice"] = zip(dice, dice).__next__
        assert same(repr(eval(call, pig)), question.answer)


def test_last_terms_answer_is_recognised(tmp_path):
    (tmp_path / "course.yaml").write_text("pig: {doubles: 20, bust: 6, goal: 75}")
    (tmp_path / "class").mkdir()
    terms = {"ada": SIXES, "bo": SIXES, "cy": SIXES, "pasted": PigRules(), "other": PigRules(18, 4)}
    for name, rules in terms.items():
        (tmp_path / "class" / f"{name}.py").write_text(Course(pig=rules).solution("pig"), "utf-8")

    def marked(*flags):
        run(
            "-m",
            "hogstaff",
            "grade",
            "pig",
            "class",
            "--out",
            "marks",
            *flags,
            *HOST_FLAGS,
            cwd=tmp_path,
        )
        run("-m", "hogstaff", "gradebook", "marks", cwd=tmp_path)
        states = {row["id"]: row["status"] for row in rows_of(tmp_path / "marks" / "grades.csv")}
        return states, {
            row["id"]: row["total"] for row in rows_of(tmp_path / "marks" / "totals.csv")
        }

    states, totals = marked()
    assert "Most files were written for `pig: {doubles: 20, bust: 6}`" in flat(states["ada"])
    assert not any(totals.values())
    states, totals = marked("--course", "course.yaml")
    assert totals == {"ada": "40", "bo": "40", "cy": "40", "pasted": "", "other": ""}
    assert states["pasted"].startswith("review") and "doubles: 18, bust: 4" in states["other"]


def test_the_build_notices_words_that_state_other_rules():
    files, assignment = starter_files("pig", Course()), Course().assignment("pig")
    points = [*(p.points for p in assignment.problems), 6, 0, 40]
    grader = {"choice": SIXES.choice, "points": points, "rates": [], "thresholds": []}
    found = audit.disagreements(grader, files["handout.html"].decode(), files["pig.py"].decode())
    assert set(found) == {
        f"the {where}: {stated} is stated for {name}, which is {SIXES.choice[name]}"
        for where in ("handout", "docstrings")
        for name, stated in PigRules().choice.items()
    }


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("pig: {doubles: 12}", "from 13 to 50"),
        ("pig: {bust: 7}", "from 1 to 6"),
        ("pig: {goal: lots}", "from 10 to 500"),
        ("pig: {double: 20}", "Is it doubles?"),
        ("pig: 20", "indented lines"),
    ],
)
def test_a_bad_rule_gets_its_line(tmp_path, line, words):
    (tmp_path / "course.yaml").write_text(f"name: CS 101\n{line}\n")
    with pytest.raises(StaffError, match="line 2: pig ") as refusal:
        read_course(tmp_path / "course.yaml")
    assert words in str(refusal.value)
