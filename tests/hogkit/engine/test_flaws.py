"""What is wrong with a file as a file is found, and a right file has nothing said about it."""

import ast
import re

import pytest
from helpers import classic, edited, redefined, solution
from style_samples import sample, starter, typed_into

from hogkit.engine.assignment import load_assignment
from hogkit.engine.flaws import flaws
from hogkit.engine.outline import Outline
from hogstaff.course import rules
from hogstaff.course.markers import strip_solutions

HOG, PIG = classic("hog"), classic("pig")
BLANKS = [("hog", starter("hog")), ("pig", starter("pig")), ("hog", sample("hog_classic_starter"))]
ANSWER = "def roll_dice(num_rolls, dice=six_sided):\n    return dice() + num_rolls\n"


def found(game, text, path=""):
    return flaws(Outline(text), load_assignment(game), str(path))


def only(game, text, path=""):
    (flaw,) = found(game, text, path)
    return flaw


def line_of(text, words):
    return text[: text.index(words)].count("\n") + 1


def stub(number):
    return f'    raise NotImplementedError("Problem {number} is not written yet.")\n'


def without_docstrings(text):
    return re.sub(r'(?s) *""".*?"""\n', "", text)


@pytest.mark.parametrize(
    ("game", "text"),
    [
        *((game, make(game)) for game in ("hog", "pig") for make in (solution, classic)),
        *((game, starter(game, range(1, n))) for game in ("hog", "pig") for n in range(2, 8)),
        ("hog", without_docstrings(solution("hog"))),
        ("pig", sample("pig_tidy")),
        ("pig", sample("pig_messy")),
        ("pig", "def rollDice():\n    pass\n"),
        ("pig", "def getScore(dice, bonus=15):\n    return sum(dice)\n"),
        ("hog", typed_into(sample("hog_classic_starter"), sample("hog_tidy_terse"))),
        ("hog", typed_into(starter("hog"), sample("hog_messy"))),
        ("hog", starter("hog").replace(stub(1), "    total = 0\n" + stub(1))),
        ("hog", starter("hog").replace(stub(1), stub(1) + "def bacon():\n    return num_rolls\n")),
        *(
            ("hog", redefined(HOG, code))
            for code in [
                "def other(player):\n    return 1 - player",
                "def other(who):\n    return (who + 1) % 2",
                "def other(who):\n    return who ^ 1",
                "def other(who):\n    return -who + 1",
                "def other(who):\n    return abs(who - 1)",
                "def other(who):\n    return 0 if who else 1",
                "def other(who):\n    print(who)\n    next = 1 - who\n    return next",
                "def always_roll(n):\n    return lambda *scores: n",
                "def always_roll(k):\n    def fixed(a, b):\n        return k\n    return fixed",
                "def make_averaged(f, num_samples=10000):\n    return lambda *args: f(*args)",
                "def play(first, second, goal=100):\n    return first(0, 0), goal",
                "def final_strategy(*scores):\n    return max(scores) % 7",
                "def bacon_strategy(a, b):\n    '''\n    return 5\n    '''\n    return a % 7",
                "def select_dice(a, b):\n    def select_dice():\n        return a\n"
                "    return select_dice()",
            ]
        ),
    ],
    ids=lambda value: value if len(value) == 3 else "",
)
def test_a_right_or_unusual_file_has_no_flaw(game, text):
    assert found(game, text) == []


@pytest.mark.parametrize("game", ["hog", "pig"])
def test_our_copy_of_the_given_code_is_the_starters(game):
    tree = ast.parse(without_docstrings(starter(game)))
    for node in ast.walk(tree):
        node.annotation = node.returns = None
    given = {ast.unparse(node) for node in ast.parse(load_assignment(game).project.given_code).body}
    assert given <= {ast.unparse(node) for node in tree.body if type(node) is not ast.AnnAssign}


@pytest.mark.parametrize(("game", "text"), BLANKS, ids=range(3))
def test_a_starter_is_unchanged(game, text):
    flaw = only(game, text)
    assert (flaw.name, flaw.diagnosis) == ("", "unchanged")
    assert "did you save" in flaw.text


@pytest.mark.parametrize("name", ["hog (1).py", "hog.py.txt", "Hog copy.py", "problem1.py"])
def test_work_beside_the_file_is_named(tmp_path, name):
    (tmp_path / "hog-old.py").write_text(starter("hog"))
    (tmp_path / "pig.py").write_text(PIG)
    (tmp_path / "hog.txt").write_bytes(b"%PDF")
    (tmp_path / "folder.py").mkdir()
    path = tmp_path / "hog.py"
    assert "same folder" not in only("hog", starter("hog"), path).text
    (tmp_path / name).write_text(ANSWER + "print('unfinished\n", encoding="utf-16")
    flaw = only("hog", starter("hog"), path)
    assert flaw.diagnosis == "unchanged"
    assert f"{name}, in the same folder, has code for roll_dice." in flaw.text
    assert found("hog", starter("hog", [1]), path) == []
    assert only("hog", starter("hog", [2]), path)[:2] == ("roll_dice", "work-elsewhere")


def test_another_scripts_main_is_not_work(tmp_path):
    (tmp_path / "pig_grader.py").write_text("def main():\n    print(len('a'))\n")
    (tmp_path / "hog.py").write_text(HOG)
    assert found("pig", starter("pig", [1]), tmp_path / "pig.py") == []


@pytest.mark.parametrize("code", ["return 4", "total = 0", "for k in range(3):", ">>> return 4"])
@pytest.mark.parametrize(("game", "blank"), BLANKS[:2], ids=range(2))
def test_code_in_a_docstring(game, blank, code):
    text = blank.replace('    """\n    assert' if game == "hog" else '    """\n    # *', "\0", 1)
    rest = blank[text.index("\0") :]
    text = f"{text.partition(chr(0))[0]}    {code}\n{rest}"
    flaw = only(game, text)
    assert (flaw.diagnosis, flaw.line) == ("code-in-docstring", line_of(text, f"    {code}\n"))


def test_a_def_above_the_starters():
    text = edited(starter("hog"), ("def roll_dice(", ANSWER + "def roll_dice("))
    flaw, first = only("hog", text), line_of(text, ANSWER)
    assert flaw[:2] == ("roll_dice", "defined-twice")
    assert (
        f"lines {first} and {first + 2}. Python uses only the def on line {first + 2}" in flaw.text
    )


def test_a_def_inside_the_starters():
    text = edited(starter("hog"), (stub(1), re.sub("(?m)^(?=.)", "    ", ANSWER)))
    flaw = only("hog", text)
    assert (flaw.diagnosis, flaw.line) == ("defined-twice", line_of(text, "    def roll_dice"))


@pytest.mark.parametrize(
    ("game", "number", "name", "code"),
    [
        ("hog", 2, "take_turn", "def bacon(n):\n    return n\n" + stub(2)),
        ("hog", 2, "take_turn", "def bacon(n):\n    return n\n    return roll_dice(num_rolls)\n"),
        ("hog", 2, "take_turn", stub(2) + "def bacon(n):\n    return n\n    return num_rolls\n"),
        ("hog", 1, "roll_dice", "    total = 0\nfor k in range(num_rolls):\n    total += dice()\n"),
        ("pig", 4, "getScore", "first, second = roll\n"),
        ("pig", 1, "rollDice", stub(1).lstrip()),
    ],
)
def test_a_function_cut_short(game, number, name, code):
    text = edited(starter(game), (stub(number), code))
    flaw = only(game, text)
    assert flaw[:2] == (name, "cut-short")
    assert text.split("\n")[flaw.line - 1] == re.search(r"(?m)^\S.*", code)[0]


@pytest.mark.parametrize(
    ("game", "old", "new", "name", "words"),
    [
        ("hog", "GOAL_SCORE = 100", "GOAL_SCORE = 20", "GOAL_SCORE", "given as 100"),
        ("hog", "BACON_MARGIN = 8", "", "BACON_MARGIN", "BACON_MARGIN = 8"),
        ("hog", "return 1 - who", "return who - 1", "other", "`return 1 - who`"),
        ("hog", "return 1 - who", "return who + 1", "other", "`return 1 - who`"),
        ("hog", "def other(", "def another(", "other", "missing"),
        ("hog", "        return n\n", "        return n + 1\n", "always_roll", "`return n`"),
        ("hog", "        return n\n", "        return 5\n", "always_roll", "`return n`"),
        ("hog", "return strategy\n", "return strategy(0, 0)\n", "always_roll", "`return strategy`"),
        ("hog", "def strategy(score: int, ", "def strategy(", "always_roll", "(score, opponent"),
        ("pig", '."""\n    return False', '."""\n    return True', "alwaysHold", "`return False`"),
    ],
)
def test_changed_given_code_is_named_and_can_be_mended(game, old, new, name, words):
    text = edited(starter(game, range(1, 8)), (old, new))
    flaw = only(game, text)
    assert flaw[:2] == (name, "changed-given")
    assert words in flaw.text
    names = {"__name__": game}
    exec(f"{text}\n{flaw.mend}", names)
    if game == "hog":
        assert names["play"](*[names["always_roll"](0)] * 2) == (91, 103)
        assert names["bacon_strategy"](0, 70) == 0
    else:
        assert names["alwaysHold"](0, 0, 0, 0) is False


@pytest.mark.parametrize(
    ("heading", "words"),
    [
        ("play(a, b, score=0, other=0, goal=100)", "goal lands in the added parameter score"),
        ("play(strategy0, strategy1, score=0, other=0)", "goal lands in score"),
        ("play(strategy1, strategy0, goal=100)", "strategy0 lands in strategy1"),
        ("play(strategy0, strategy1)", "they lack goal"),
        ("play(a, b)", "too few"),
        ("play(strategy0, strategy1, goal)", "goal has lost its default"),
        ("play(strategy0, strategy1, goal=50)", "goal has another default"),
        ("play(strategy0, strategy1, goal=100, who=0)", "the starter has no who"),
        ("roll_dice(num_rolls, dice=six_sided())", "dice has another default"),
    ],
)
def test_a_changed_signature_says_what_it_does(heading, words):
    flaw = only("hog", redefined(HOG, f"def {heading}:\n    return len([])"))
    assert flaw[:2] == (heading.partition("(")[0], "changed-signature")
    assert words in flaw.text


@pytest.mark.parametrize(
    "choice", ["weighted 3, ones-total 14, ratio 3", "digit-gap 3, sum-multiple 5, gap 15"]
)
def test_a_fresh_terms_docstrings_are_not_code(choice):
    text = rules.solution(rules.from_catalogue(*choice.split(", ")))
    assert only("hog", strip_solutions(text)).diagnosis == "unchanged"
