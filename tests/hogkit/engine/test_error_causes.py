"""An error is given the cause that the code proves, and no other."""

# ruff: noqa: E501

import re

import pytest
from helpers import classic, edited, flat, redefined, run
from style_samples import starter
from verdicts import student_with

from hogkit.engine.results import Failure
from hogkit.engine.troubles import recognise

HOG, PIG = classic("hog"), classic("pig")


def failure_of(game, code):
    """Return why attempt(), which CODE defines in a right file, doesn't return."""
    with student_with(game, redefined(classic(game), code)) as student:
        (seen,) = student.observe("call", [("attempt", ())], (0.3, 5))
        return student.explain(seen.trouble)


def attempt(*lines, top=""):
    return f"{top}\ndef attempt():\n" + "".join(f"    {line}\n" for line in lines)


AVERAGED = "def make_averaged(fn):\n total = 0\n def averaged():\n  total += fn()\n return averaged"
ROLLER = "def roll_dice(num_rolls, dice=six_sided):\n total = 0\n for _ in range(num_rolls):\n  "
NESTED = "def outer():\n    bonus = 1\n    def inner():\n        pass"

CAUSES = [
    ("hog", attempt("make_averaged(six_sided)()", top=AVERAGED), "unset-variable", "first value inside averaged"),
    ("hog", attempt("wins += 1", top="wins = 0"), "unset-variable", "attempt has a wins of its own"),
    ("hog", attempt("other = other(1)"), "unset-variable", "hides the function"),
    ("hog", attempt("if 0: k = 1", "k"), "unset-variable", "before attempt has given it a value.$"),
    ("hog", attempt("make_averaged(roll_dice(2, six_sided))()"), "calls-a-number", "off: `roll_dice`"),
    ("hog", attempt("mean = make_averaged(roll_dice(2))", "mean(2)"), "calls-a-number", r"`roll_dice\(2\)`"),
    ("hog", attempt("make_averaged(roll_dice())"), "called-too-early", "off: `roll_dice`"),
    ("hog", attempt("die = six_sided()", "take_turn(1, 0, dice=die)"), "calls-a-number", "off: `six_sided`"),
    ("hog", attempt("take_turn(1, 0, select_dice(1, 2)())"), "calls-a-number", r"off: `select_dice\(1, 2\)`"),
    ("pig", attempt("play(9, 9, 5, holdIfWinning(), human())"), "called-too-early", "off: `holdIfWinning`"),
    ("pig", attempt("play(9, 9, 5, human(a, b, c, d), human)"), "called-too-early", "off: `human`"),
    ("hog", attempt("take_turn(1, 0, select_dice())"), "wrong-arguments", "doesn't match"),
    ("hog", attempt("play(always_roll(), always_roll(5))"), "wrong-arguments", "doesn't match"),
    ("hog", attempt("take_turn(bacon_strategy(), 0)"), "wrong-arguments", "doesn't match"),
    ("hog", attempt("play(always_roll(count), always_roll(5))"), "unknown-name", "spelling"),
    ("hog", attempt("roll_dice(1, select_dice(0, 0))", top="def select_dice(a, b): return 4"), "calls-a-number", "^A plain value"),
    ("hog", attempt("roll_dice(2)", top=ROLLER + "dice = dice()"), "calls-a-number", "gives dice a new value"),
    ("hog", attempt("max = 0", "max(1, 2)"), "calls-a-number", "gives max a new value"),
    ("hog", attempt("roll_dice(2)", top=ROLLER + "total += dice"), "function-not-called", r"`dice\(\)`"),
    ("hog", attempt("roll_dice(2)", top=ROLLER + "k = dice\n  total += k"), "function-not-called", r"`dice\(\)`"),
    ("pig", attempt("roll = rollDice", "getScore(roll)"), "function-not-called", r"`rollDice\(\)`"),
    ("pig", attempt("first, second = rollDice"), "function-not-called", r"`rollDice\(\)`"),
    ("hog", attempt("make_averaged(roll_dice) > 1"), "function-not-called", "second pair of brackets"),
    ("hog", attempt("k = make_averaged(roll_dice(2), 9)", "print(k)", "k > 1"), "function-not-called", r"`make_averaged\(roll_dice, 9\)\(2\)`"),
    ("hog", attempt("take_turn(select_dice(0, 0) + 1, 0)"), "function-not-called", "^A function"),
    ("pig", attempt("answer = 0 and input()", "answer == h"), "unknown-name", 'quotes: "h"'),
    ("pig", attempt("answer = 0 and input('hold?')", "answer in (hold, 1)"), "unknown-name", 'quotes: "hold"'),
    ("pig", attempt("answer = 0 and input()", "anser == 'h'"), "unknown-name", "spelling"),
    ("hog", attempt("inner()", top=NESTED), "unknown-name", "inside outer.*left margin"),
    ("hog", attempt("bonus + 1", top=NESTED), "unknown-name", "inside outer"),
    ("hog", attempt("math.floor(1)"), "unknown-name", "`import math`"),
    ("pig", attempt("randint(1, 6)"), "unknown-name", "`random.randint`"),
    ("pig", attempt("return true"), "unknown-name", "spells it True"),
    ("hog", attempt("x = print(1)", "x + 1"), "keeps-none", r"`print\(1\)`"),
    ("hog", attempt("rolls = []", "rolls = rolls.append(1)", "rolls.append(2)"), "keeps-none", r"append\(1\)"),
    ("hog", attempt("print(1 + helper())", top="def helper(): pass"), "uses-none", "^A value is None"),
    ("hog", attempt("return print(1 + helper())", top="def helper(): pass"), "uses-none", "^A value"),
    ("hog", attempt("k = 0", "1 / 2 + 1 % k"), "divides-by-zero", "by `k`"),
    ("hog", attempt("divmod(1, 0)"), "divides-by-zero", "^Something"),
    ("hog", attempt("raise NotImplementedError"), "placeholder-left", "placeholder"),
    ("hog", attempt("if True:", "    raise NotImplementedError('odd')"), "", "^$"),
    ("hog", attempt("import Random"), "module-not-found", "no capitals"),
    ("hog", attempt("import os.paths"), "module-not-found", "has no os.paths"),
    ("hog", attempt("raise SystemExit"), "exit", "^$"),
    ("pig", attempt("human(1, 2, 3, 4)"), "input", "call of human on line"),
    ("hog", attempt("k, n = 0, 5", "while k < n: other(k)"), "endless-loop", "changes k or n"),
    ("hog", attempt("k = 0", "while k < 10**12: k += 1"), "endless-loop", "or too slow"),
    ("hog", attempt("k = [0]", "while k[0] < 10**12: k[0] += 1"), "endless-loop", "or too slow"),
]  # fmt: skip


@pytest.mark.parametrize(("game", "code", "diagnosis", "words"), CAUSES, ids=range(len(CAUSES)))
def test_the_cause_is_what_the_code_proves(game, code, diagnosis, words):
    failure = failure_of(game, code)
    assert failure.diagnosis == diagnosis
    assert re.search(words, failure.cause), failure.cause


def test_without_the_code_only_the_error_speaks():
    assert recognise(Failure(), "NameError: name 'h' is not defined").diagnosis == "unknown-name"
    assert recognise(Failure(), "NotImplementedError: later").cause == ""


def test_a_game_started_at_the_top_level_is_named(tmp_path):
    text = starter("pig", range(1, 8)) + "main()\n"
    (tmp_path / "pig.py").write_text(text)
    output = flat(run("pig_grader.py", "--file", tmp_path / "pig.py", "-q", "1").output)
    assert f"The call of main on line {text.count(chr(10))} leads there" in output


def refusal(game, text):
    with student_with(game, text) as student, pytest.raises(Failure) as raised:
        student.load()
    return raised.value


@pytest.mark.parametrize("game", ["hog", "pig"])
def test_any_lost_triple_quote_is_traced_to_its_partner(game):
    text = starter(game)
    places = [match.start() for match in re.finditer('"""', text)]
    for index, place in enumerate(places):
        failure = refusal(game, text[:place] + text[place + 3 :])
        assert failure.line == text[: places[index ^ 1]].count("\n") + 1
        assert ("is never closed" if index % 2 else "has no partner") in failure.cause


@pytest.mark.parametrize(
    ("code", "diagnosis"),
    [
        ("if 'a=b' in score\n        pass", "missing-colon"),
        ("if score: total = 1 +", "syntax-error"),
        ("if score > 1 and\n        pass", "syntax-error"),
        ("if score: pass\n    else score > 1:\n        pass", "else-condition"),
        ("print('It’s)", "unclosed-string"),
        ('total = \'"""\' +', "syntax-error"),
        ("'''\n    def old():\n        pass\n    '''\n    total = +", "syntax-error"),
        ("'''\n    total = 1", "unpaired-quotes"),
    ],
)
def test_a_syntax_error_has_no_cause_but_its_own(code, diagnosis):
    assert refusal("hog", edited(HOG, ("    who = 0\n", f"    {code}\n"))).diagnosis == diagnosis


def test_a_return_outside_a_function_names_the_line_at_the_margin():
    failure = refusal("hog", "def f():\n    pass\nfor k in []:\n    return k\n")
    assert failure.cause.startswith("Line 3 starts at the left margin")
