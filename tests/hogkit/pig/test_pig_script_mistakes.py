"""pig.py is marked as the program that it is, with its prompts, names and variables."""

import textwrap

import pytest
from helpers import classic, edited, flat, redefined, solution
from verdicts import told, verdict

from hogkit.engine.run import grade
from pig_grader import ASSIGNMENT

RESULTS = [('return "tie"', "return 0"), ('return "one"', "return 1"), ('return "two"', "return 2")]
PIG = edited(classic("pig"), *RESULTS)
GUARD = 'if __name__ == "__main__":\n    main()'
EACH_TURN = 'print("Turn", turns, "scores:", first, second)'
PLAY = "w = play(50, 50, 5, human, human)\n"
SAY = "print(f'Player {w} wins' if w else 'Tie')\n"
ASK_NAMES = "a, b = input('First name: '), input('Second name: ')\n"
SAY_NAME = "print(('Nobody', a, b)[w], 'wins')\n"
NAMES_IN_PLAY = (EACH_TURN, "print('Turn', turns, a, first, b, second)")


def program(main, *changes, top="", guard=""):
    """Return the right file with this body for main, and more at its TOP or under its GUARD."""
    text = redefined(PIG, "def main():\n" + textwrap.indent(main, "    "))
    under = GUARD.replace("    main()", textwrap.indent(guard or "main()", "    "))
    return edited(text, ("import random\n", f"import random\n{top}\n"), (GUARD, under), *changes)


def marked(text):
    return grade(ASSIGNMENT.for_course(ASSIGNMENT.rules, {"style": 0}), "pig.py", text.encode())


WHERE_NAMES_ARE_SET = {
    "top": {"top": ASK_NAMES},
    "guard": {"guard": ASK_NAMES + "main()"},
    "main": {"main": "global a, b\n" + ASK_NAMES + PLAY + SAY_NAME},
}


@pytest.mark.parametrize("place", WHERE_NAMES_ARE_SET)
def test_what_the_script_sets_is_there_for_every_function(place):
    parts = {"main": PLAY + SAY_NAME, **WHERE_NAMES_ARE_SET[place]}
    everywhere = [NAMES_IN_PLAY, ('"You rolled"', "a"), ('"Yours:"', "b")]
    assert marked(program(parts.pop("main"), *everywhere, **parts)).correctness == 34


RIGHT = {
    "a yes to start": program("while input('Start (yes/no)? ') == 'yes':\n" + textwrap.indent(PLAY + SAY, " ")),
    "a word only the code knows": program("while input('Password? ') != 'oink': pass\n" + PLAY + SAY),
    "ranges, through a helper": program(
        "w = play(ask('Goal', 200, 300), 50, ask('Rolls', 7, 9), human, human)\n" + SAY,
        top="def ask(what, low, high):\n try: n = int(input(what))\n except: n = 0\n"
        " return n if low <= n <= high else ask(what, low, high)",
    ),
    "a menu": program(
        "while True:\n print('1) rules 2) quit 3) play'); c = input()\n if c == '2': exit()\n"
        " if c == '3':\n" + textwrap.indent(PLAY + SAY, "  ")
    ),
    "answers checked all at once": program(
        "g = input('Goal')\nt = input('Turns')\nif not (g.isdigit() and t.isdigit()): return\n"
        "w = play(int(g), int(t), 5, human, human)\n" + SAY
    ),
    "a seed, then names": program("random.seed(int(input('Seed')))\n" + ASK_NAMES + PLAY + SAY_NAME),
    "two names on a line": program("a, b = input('Names? ').split()\n" + PLAY + SAY_NAME),
    "names in any order": program(
        "global a, b\n" + ASK_NAMES + "a, b = (b, a) if random.random() else (a, b)\n" + PLAY + SAY_NAME,
        NAMES_IN_PLAY,
    ),
    "names asked for by play": program(
        PLAY + "print(f'{w} wins' if w else 'Tie')",
        ("    first = 0\n", f"    {ASK_NAMES}    first = 0\n"), ("return 1\n    return 2", "return a\n    return b"),
    ),
    "names of its own": program("a, b = 'Ann', 'Bo'\n" + PLAY + SAY_NAME),
    "a goal at the top": program(PLAY.replace("(50", "(GOAL") + SAY, top="GOAL = int(input())"),
    "a pause before the result": program(PLAY + "input('Enter to see who won')\n" + SAY),
    "a bare except round a replay": program(
        PLAY + SAY + "while True:\n try: again = int(input()); break\n except: pass\nif again: main()"
    ),
    "a long banner": program(PLAY + "print(('* ' * 40 + '\\n') * 99)\n" + SAY),
    "best of three": program("for game in range(3):\n print('Game', game); " + PLAY + SAY),
    "tests under the guard": program(PLAY + SAY, guard="play(20, 9, 3, alwaysHold, alwaysRoll)\nmain()"),
}  # fmt: skip


@pytest.mark.parametrize("habit", RIGHT)
def test_a_right_program_needs_no_ta(habit):
    result = verdict("pig", RIGHT[habit], 7)
    assert result.status == "passed", told(result)


WRONG = {
    "number-as-text": (3, program("w = play(input('Goal? '), 50, 5, human, human)\n" + SAY)),
    "wrong-arguments": (3, program(PLAY.replace("human)", "mine)") + SAY, top="def mine(a): pass")),
    "unknown-name": (2, program(ASK_NAMES + PLAY + "print(winer)")),
    "unset-variable": (1, program("if input('1 or 2') == 1: goal = 9\nw = play(goal, 50, 5, human, human)\n" + SAY)),
    "wrong-winner": (2.5, program(ASK_NAMES + PLAY + SAY_NAME.replace("a, b", "b, a"))),
    "plays-twice": (2, program("if play(9, 9, 9, human, human) == 1: print('Player 1 wins')\nelse:\n " + PLAY + " " + SAY.replace("'Tie'", "w"))),
    "": (1, program("name = input('Your name? ')")),
}  # fmt: skip


@pytest.mark.parametrize("diagnosis", WRONG)
def test_a_wrong_program_fails_whatever_is_typed(diagnosis):
    points, text = WRONG[diagnosis]
    result = verdict("pig", text, 7, stop_at_failure=False)
    assert (result.points, result.undecided, result.failure.diagnosis) == (points, 0, diagnosis)


def test_a_play_with_no_parameters_is_the_students_failure():
    text = redefined(program("print(play())"), "def play(): return 1")
    assert verdict("pig", text, 7).status == "blocked"


def test_a_crash_in_the_game_that_main_asks_for_is_shown():
    assert "TypeError: '<' not supported" in told(verdict("pig", WRONG["number-as-text"][1], 7))


def test_a_failure_that_quotes_our_names_says_that_we_typed_them():
    result = verdict("pig", WRONG["wrong-winner"][1], 7)
    assert "'Otto wins'. The grader typed Zelda and Otto when asked." in flat(told(result))


def test_the_names_beside_the_scores_show_a_wrong_winner():
    text = program(PLAY + SAY_NAME.replace("a, b", "b, a"), top="a, b = 'Ann', 'Bo'")
    text = edited(text, ('"Final scores:", first, second', "a, first, b, second"))
    assert verdict("pig", text, 7).failure.diagnosis == "wrong-winner"


def test_a_result_in_another_form_at_the_limit_is_tried_in_main():
    text = program(PLAY + "print(['Tie', 'Player 1 wins'][w == 1] if w != 2 else 'Player 2 wins')")
    text = edited(text, ("return 1\n", "return 1 if first >= goalScore else '1'\n"))
    assert "the turns run out with Player 1 ahead" in flat(told(verdict("pig", text, 7)))


SECRET = "hash(int.from_bytes(input('Password? ').encode(), 'big')) == 12345"


@pytest.mark.parametrize(
    ("text", "undecided"),
    [
        (program(f"while not {SECRET}: pass\n{PLAY}{SAY}"), 3),
        (program(PLAY + SAY, guard=f"if {SECRET}: main()"), 1),
    ],
    ids=["main", "guard"],
)
def test_a_question_that_cannot_be_answered_is_left_undecided(text, undecided):
    result = verdict("pig", text, 7, stop_at_failure=False)
    assert (result.status, result.points, result.undecided) == ("review", 4 - undecided, undecided)
    assert any("Password?" in "".join(check.evidence.values()) for check in result.checks)


def test_a_ta_gets_the_three_announcements_that_could_not_be_read():
    result = verdict("pig", program(PLAY + "print(['Tie', 'Hurrah', 'Oh dear'][w])"), 7, False)
    assert (result.points, result.undecided) == (2.5, 1.5)
    assert list(result.checks[1].evidence.values()) == ["Hurrah", "Oh dear", "Tie"]


@pytest.mark.parametrize(
    ("main", "points"),
    [
        (PLAY + SAY, 6),
        ("while input('Play? ') == 'y':\n " + PLAY + " " + SAY, 4),
        ("global first, second\nwhile input() == 'y':\n first = second = 0; " + PLAY + " " + SAY, 6),
    ],
    ids=["one game", "another game", "another game from 0"],
)  # fmt: skip
def test_scores_in_globals_cost_only_if_they_reach_a_second_game(main, points):
    shared = ("    first = 0\n    second = 0\n", "    global first, second\n")
    result = verdict("pig", program(main, shared, top="first = second = 0"), 6, False)
    assert result.points == points
    assert points == 6 or result.failure.diagnosis == "depends-on-earlier-calls"


def test_the_length_of_a_game_is_not_taken_for_its_winner():
    text = program(
        PLAY + "print('Over after', turns, 'turns')",
        ("    first = 0\n", "    global turns\n    first = 0\n"),
    )
    assert verdict("pig", text, 7, stop_at_failure=False).checks[1].points == 0


def test_a_cap_outside_its_range_gets_a_note():
    result = verdict("pig", program("w = play(50, 5, 50, human, human)\n" + SAY), 7)
    assert (result.status, "the cap is 2 to 10" in result.notes[0]) == ("passed", True)


def test_the_trace_has_the_scripts_variables():
    slip = ("second += turn", "second = turn")
    text = program(PLAY + SAY, NAMES_IN_PLAY, slip, guard="a, b = 'Ann', 'Bo'\nmain()")
    assert "Turn 2 Ann" in str(verdict("pig", text, 6).failure.steps)


def test_scores_in_globals_that_main_reads_get_a_note():
    shared = ("    first = 0\n    second = 0\n", "    global first, second\n")
    text = program(PLAY + SAY + "\nprint(first, second)", shared, top="first = second = 0")
    result = verdict("pig", text, 6)
    assert result.status == "passed"
    assert result.notes[0].startswith("play leaves first, second changed")


def test_a_goal_left_as_text_is_followed_back_to_its_line():
    text = program("goal = input('Goal? ')\nw = play(goal, 50, 5, human, human)\n" + SAY)
    failure, line = verdict("pig", text, 7).failure, text[: text.index("goal = in")].count("\n") + 1
    assert failure.cause.startswith(f"The text comes from line {line}.")
    assert f"{line} goal = input(" in flat(" ".join(failure.ran))
    assert failure.ran[-1].endswith("raises TypeError")


def test_optional_problems_left_unwritten_cost_nothing_elsewhere():
    optional = {"human": 0, "holdIfWinning": 0}
    stubs = "".join(
        f"def {name}(newScore, *_):\n    raise NotImplementedError\n" for name in optional
    )
    assignment = ASSIGNMENT.for_course(ASSIGNMENT.rules, {**optional, "style": 0})
    result = grade(assignment, "pig.py", redefined(solution("pig"), stubs).encode())
    assert (result.correctness, result.max_points) == (26, 26)
