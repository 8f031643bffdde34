"""Each style rule, on a tidy file with one thing changed: what costs marks, and what does not."""

import re

import pytest
from style_samples import edited, sample, solution, starter, typed_into

from hogkit.engine.assignment import load_assignment
from hogkit.style import review

HOG = typed_into(sample("hog_classic_starter"), sample("hog_tidy_loops"))
PIG = sample("pig_tidy")
PIG_CODE = PIG[PIG.index("import random") :]

IN_ROLL_DICE = "    rolled_one = False\n"
IN_PROBLEM_6 = "    best_avg = 0\n"
IN_FINAL = "    if (score + 1) * 2 == opponent_score:\n"
IN_EXPERIMENTS = '    "*** Add more experiments if you like ***"\n'
TOP_LEVEL = "def select_dice"
DESCRIPTION = "Go for swaps, leave the opponent four-sided dice, and take more risks when behind."
IN_TURN = "    numRolls = 0\n"
IN_GET_SCORE = "    # doubles = 15\n"
IN_PLAY = "    turnNum = 1\n"


def before(anchor, code):
    """Return the edit that puts CODE above ANCHOR, at its indentation."""
    margin = re.match(" *", anchor).group()
    return anchor, "".join(f"{margin}{line}\n" for line in code.split("\n")) + anchor


def verdict(game, text):
    result = review(load_assignment(game), text)
    return [finding.rule for finding in result.findings], result.max_points - result.points


SWAP_AGAIN = """new_score = score + bacon_points(opponent_score)
if new_score * 2 == opponent_score:
    return 0
elif new_score == opponent_score * 2:
    return BASELINE_NUM_ROLLS"""
ROLLS_AGAIN = """steps, points = 0, 0
lost = False
while steps < score:
    face = six_sided()
    if face == 1:
        lost = True
    points = points + face
    steps = steps + 1
if lost:
    return points"""
BACON_AGAIN = "if max(opponent_score % 10, int(opponent_score / 10)) > 8:\n    return 0"
WILD_AGAIN = "if (score + opponent_score + 1) % 7 == 0:\n    return 9"

HOG_MESS = [
    ("unclear-name", before(IN_ROLL_DICE, "q, zz = 0, 0\ntotal += q + zz")),
    ("unclear-name", before(IN_FINAL, "asdf = 1\nscore += asdf")),
    ("repeated-rule", before(IN_FINAL, BACON_AGAIN)),
    ("repeated-rule", before(IN_FINAL, WILD_AGAIN)),
    ("repeated-block", before(IN_FINAL, f"{SWAP_AGAIN}\n{SWAP_AGAIN}".replace("2", "3"))),
    ("repeated-block", before(IN_FINAL, ROLLS_AGAIN + "\n" + ROLLS_AGAIN.replace("face", "side"))),
    ("missing-call", ("return roll_dice(num_rolls, dice)", "return dice() * num_rolls")),
    ("missing-call", ("make_averaged(roll_dice)(n, dice)", "make_averaged(dice)() * n")),
    ("unreachable-code", before(IN_ROLL_DICE, "if False:\n    total = 1")),
    ("unreachable-code", before(IN_FINAL, "while score:\n    break\n    score -= 1")),
    ("unreachable-code", before(IN_ROLL_DICE, "if True:\n    total = 0\nelse:\n    total = 1")),
    ("unreachable-code", before(IN_ROLL_DICE, "if total and 1 == 2:\n    total = 1")),
    ("unreachable-code", before(IN_FINAL, "while True:\n    if score: return 1")),
    ("unreachable-code", before(IN_FINAL, "try:\n    return 1\nexcept OSError:\n    return 2")),
    ("idle-code", before(IN_ROLL_DICE, "total = total")),
    ("idle-code", before(IN_ROLL_DICE, "if total > 3:\n    pass")),
    ("unused-variable", before(IN_ROLL_DICE, "count = 0\ncount = count + 1")),
    ("unused-variable", before(IN_ROLL_DICE, "history = []\nhistory.append(total)")),
    ("unused-variable", before(IN_ROLL_DICE, "total, spare = 0, 0")),
    ("unused-helper", before(TOP_LEVEL, "class Player:\n    score = 0")),
    ("unclear-name", before(IN_ROLL_DICE, "ж, щ = 0, 0\ntotal += ж + щ")),
    ("commented-out-code", before(IN_ROLL_DICE, "#print(total)")),
    ("commented-out-code", before(IN_ROLL_DICE, "# print(name_since_removed)")),
    ("commented-out-code", before(IN_ROLL_DICE, "# if rolled_one:\n#     return 1")),
    ("commented-out-code", before(IN_ROLL_DICE, '"""\nfor z in range(9):\n    y += z\n"""')),
    ("commented-out-code", before("BACON_MARGIN = 8", "# def old(a):\n#     return a")),
    ("unused-variable", before(IN_ROLL_DICE, "count = 0\ncount += 1")),
    ("unused-variable", before(TOP_LEVEL, "MOST_DICE = 10")),
    ("unused-helper", before(TOP_LEVEL, "def count_down(left):\n    return count_down(left - 1)")),
    ("unused-helper", before(TOP_LEVEL, "def select_dice(score, rival):\n    return score % 2")),
    ("unused-helper", before(TOP_LEVEL, "def old_strategy(me, you):\n    'Old.'\n    return 4")),
    ("unused-helper", before(IN_ROLL_DICE, "def inner():\n    return 1")),
    ("debug-print", before(IN_ROLL_DICE, "print(total)")),
    ("debug-print", before(IN_ROLL_DICE, "sys.stderr.write('rolling')")),
    ("debug-print", before(IN_PROBLEM_6, "print(best)")),
    ("debug-print", before("        return total\n", "print(total)")),
    ("debug-print", ("        return total\n", "        print('DEBUG', total)\n")),
    ("unused-helper", before(TOP_LEVEL, "def zz(q):\n    w = q\n    # print(w)\n    return q")),
    ("crowded-lines", before(IN_ROLL_DICE, "total = 0; total += 0; total -= 0; total *= 1")),
    ("debug-print", before(IN_PROBLEM_6, "print('DEBUG dice', dice)")),
    ("debug-print", before(TOP_LEVEL, "print(take_turn(0, 35))")),
    ("debug-print", before("    if score0 > score1:", "print(score0, score1)")),
    ("debug-tool", before(TOP_LEVEL, "@trace")),
    ("debug-tool", before(IN_ROLL_DICE, "log_current_line()")),
    ("debug-tool", before(IN_ROLL_DICE, "import pdb; pdb.set_trace()")),
    ("changed-given", ("return 1 - who", "return who")),
    ("changed-given", ("        return n\n", "        return n if score < 90 else 1\n")),
    ("changed-given", ("if score0 > score1:", "if score0 < score1:")),
    ("changed-given", ("(rate_as_0 + rate_as_1) / 2", "(rate_as_0 + rate_as_1) // 2")),
    ("changed-given", ("(rate_as_0 + rate_as_1) / 2", "rate_as_0")),
    ("changed-given", ("play(strategy0, strategy1)", "play(strategy0, strategy0)")),
    ("changed-given", ("BACON_MARGIN = 8", "BACON_MARGIN, _ = 7, 0")),
    ("changed-signature", ("num_rolls(dice=six_sided)", "num_rolls(dice=four_sided)")),
    ("changed-given", ("BACON_MARGIN = 8", "BACON_MARGIN = 7")),
    ("changed-given", before(TOP_LEVEL, "GOAL_SCORE += 1")),
    ("changed-given", before(IN_FINAL, "global BACON_MARGIN\nBACON_MARGIN = 6")),
    ("changed-given", ("def other(who):", "def test_other(who):")),
    ("changed-signature", ("num_rolls(dice=six_sided)", "num_rolls(dice=six_sided, times=9)")),
    ("changed-signature", ("goal=GOAL_SCORE", "goal=50")),
    ("changed-signature", ("def make_averaged(fn,", "def make_averaged(function,")),
    ("changed-signature", ("baseline=always_roll(BASELINE_NUM_ROLLS)", "baseline=always_roll(1)")),
    ("description-in-comments", (DESCRIPTION + '\n    """', '"""\n    # ' + DESCRIPTION)),
]

HOG_FINE = [
    # The checks take the points for a print that should be a return.
    ("        return total\n", "        print(total)\n"),
    ("    return best\n", "    print(best)\n"),
    ("        return ones + 1", "        print(ones + 1)\n        return"),
    ("        return total / num_samples", "        print(total / num_samples)"),
    ("        return four_sided", "        return print(four_sided)"),
    ("        return 10\n", "        print(10)\n"),
    before(IN_FINAL, "\n".join(f"if abs(score) > {n}: return {n // 9}" for n in range(90, 9, -9))),
    before(IN_FINAL, f"score += {dict(enumerate(range(11)))}[0]"),
    before(IN_FINAL, "\n".join(f"if abs(score) > {n}: score = {n // 9}" for n in range(9, 90, 9))),
    before(IN_ROLL_DICE, "total = 0; total += 0"),
    ("(rate_as_0 + rate_as_1) / 2", "0.5 * sum([rate_as_0, rate_as_1])"),
    before(IN_ROLL_DICE, "# total = sum of the dice\n# h = hold\n# r = roll"),
    before(IN_ROLL_DICE, "# O(n)\n\n# return total"),
    before(IN_ROLL_DICE, "# For instance,\n# roll_dice(2, dice)\n# rolls twice."),
    before(IN_ROLL_DICE, "# take_turn(0, 35) == 6\n# Pig Out (any 1)\n# Note: total"),
    before(IN_ROLL_DICE, '# raise NotImplementedError("Problem 1 is not written yet.")'),
    before(IN_ROLL_DICE, "assert total == 0, '''\n# print(total)\n'''"),
    before(IN_ROLL_DICE, "tens, spare = divmod(num_rolls, 2)\n_ = tens"),
    before(IN_ROLL_DICE, "total += log(1)"),
    before(IN_PROBLEM_6, "print()"),
    before(IN_FINAL, "if score == max_scoring_num_rolls():\n    return 3"),
    before(IN_FINAL, "if (opponent_score - score) // 10 > 3:\n    return 9"),
    before(IN_EXPERIMENTS, "a = 1\n# print(a)\nif False:\n    print('here')\nreturn\nlog(1)"),
    (IN_EXPERIMENTS, IN_EXPERIMENTS + "    # sweep()\ndef sweep():\n    print(winner)\n"),
    before(TOP_LEVEL, "def bold_strategy(score, rival):\n    'For --odds.'\n    return 9"),
    before(TOP_LEVEL, "if __name__ == '__main__':\n    print(take_turn(0, 35))"),
    before(TOP_LEVEL, "TEAM = 'Sixes'\nSEEN = {}\nSEEN[0] = [0 for i in range(3)]"),
    before(TOP_LEVEL, "def select_dice(score, opponent_score):\n    '*** YOUR CODE HERE ***'"),
    ("return 1 - who", "return (who + 1) % 2"),
    ("return 1 - who", "return [1, 0][who]"),
    ("return 1 - who", "if not who:\n        return 1\n    return 0"),
    ("    return strategy\n\ndef make_av", "    return lambda *scores: n\n\ndef make_av"),
    ("if score0 > score1:", "if score0 >= GOAL_SCORE:"),
    ("make_averaged(winner)(baseline,", "make_averaged(winner, num_samples=9999)(baseline,"),
    ("BASELINE_NUM_ROLLS = 5\nBACON_MARGIN = 8", "BASELINE_NUM_ROLLS, BACON_MARGIN = 5, 8"),
    ("goal=GOAL_SCORE)", "goal: int = 100) -> tuple"),
    ("num_samples=1000", "num_samples=10 ** 6"),
    ("make_averaged(roll_dice)(n, dice)", "make_averaged(take_turn)(n, 0, dice)"),
    (DESCRIPTION, "*** Rolls more when behind ***"),
    (DESCRIPTION, '"""\n    """' + DESCRIPTION),
    (DESCRIPTION, "落后时多掷骰子"),
    (DESCRIPTION, "Todo depende de la diferencia."),
    ("if score0 > score1:", "if score0 >= score1:"),
    ("if score0 > score1:", "if score0 > 99:"),
    ("if score0 > score1:", "if score1 < score0:"),
    ("BACON_MARGIN = 8", "BACON_MARGIN = 2 ** 3"),
    before(IN_ROLL_DICE, "# 落后时(多掷)\n# Regel(2)"),
    before(IN_ROLL_DICE, "总分, 点数, 和 = 0, 0, 0\ntotal += 总分 + 点数 + 和"),
    before(IN_ROLL_DICE, "while True:\n    if dice(): break"),
    before(IN_ROLL_DICE, "if total:\n    pass\nelse:\n    total = 0\nif dice():\n    pass"),
    before(IN_FINAL, "el".join(f"if bacon_points(score) > {n}: score = 4\n" for n in range(10))),
    before(TOP_LEVEL, "cautious = always_roll(3)"),
]

ROLLS = [(first, second) for first in range(1, 7) for second in range(1, 7)]
PIG_MESS = [
    ("missing-docstring", 0.25, ("'''Prints both scores.'''", "# Prints both scores.")),
    ("missing-docstring", 0.25, ("'''Prints both scores.'''", "'''TODO'''")),
    ("mixed-naming", 0.25, before(IN_TURN, "last_roll = 0\ntotal += last_roll")),
    ("mixed-indentation", 0.25, before(IN_TURN, "if total:\n  total = 0")),
    ("debug-print", 0.25, before(IN_TURN, "print(total)")),
    ("debug-print", 0.25, before(IN_TURN, "print(f'{total=}')")),
    ("debug-print", 0.25, before(IN_GET_SCORE, "print(roll)")),
    ("debug-print", 0.25, before(IN_PLAY, "print('DEBUG:', score1)")),
    ("debug-print", 0.25, before(IN_PLAY, "print('here 2')")),
    ("debug-print", 0.25, before(IN_PLAY, "print(type(score1))")),
    ("debug-print", 0.25, before("def main", "print(getScore((1, 1)))")),
    ("debug-print", 0.25, before("    if result == 0:", "print(type(result))")),
    ("debug-tool", 0.25, before(IN_PLAY, "breakpoint()")),
    ("pause", 0.5, before(IN_PLAY, "sleep(10)")),
    ("pause", 0.5, before(IN_PLAY, "_ = input('Press Enter')")),
    ("pause", 0.5, ("    main()", "    main()\n    input('Enter closes the window')")),
    (
        "missing-call",
        0.25,
        ("result = play(50, 50, 5, holdIfWinning, human)", "play = 0\n    result = play"),
    ),
    ("changed-given", 0.25, ("):\n    return False", "):\n    return newScore < 20")),
    ("unreachable-code", 0.25, before(IN_TURN, "if False:\n    print('here')\n    zz = 1")),
    ("unused-variable", 0.25, before(IN_TURN, "junk = 99")),
    ("unused-variable", 0.25, before("def main", "LIMIT = 5")),
    ("unused-helper", 0.25, before("def main", "def double(score):\n    return 2 * score")),
    ("pause", 0.5, before(IN_PLAY, "sys.stdin.readline()")),
    ("unclear-name", 0.5, before(IN_TURN, "q, w, e = 0, 0, 0\ntotal += q + w + e")),
    ("crowded-lines", 0.25, before(IN_TURN, "total = 0; total += 0; total += 0; total -= 0")),
    ("pasted-lines", 0.5, before(IN_TURN, "\n".join(["total += getScore(rollDice())"] * 5))),
    ("pasted-table", 0.5, before(IN_GET_SCORE, f"if roll in {ROLLS}:\n    return 15")),
    ("changed-signature", 0.25, ("def getScore(roll)", "def getScore(first, second)")),
    ("commented-out-code", 0.25, before(IN_TURN, "# print(total)")),
]

PIG_FINE = [
    before(IN_PLAY, "s1, s2, r1, r2 = 0, 0, 0, 0\nscore1 += s1 + s2 + r1 + r2"),
    before(IN_PLAY, "sleep(0.5)\ntime.sleep(3)\ntime.sleep(random.random())"),
    before(IN_GET_SCORE, "a, b = roll\nx, y = sorted((a, b))\nroll = x, y"),
    ("        return 15", "        print(15)"),
    ("        return roll[0] + roll[1]", "        print(roll[0] + roll[1])"),
    ("    return total\n", "    print(total)\n"),
    before(IN_TURN, "print('')"),
    before(IN_TURN, "print('Here we go! You have', playerScore)"),
    before(IN_TURN, "banner = 'New turn'\nprint(banner)"),
    before(IN_PLAY, "name = input('Your name? ')\nprint('Hi', name)"),
    before(IN_PLAY, "MOST_TURNS = 9\nif MOST_TURNS: print(1,\n  2)"),
    before("def main", "def cautious(*scores):\n    'An extension.'\n    return False"),
    ("def getScore(roll)", "def getScore(dice)"),
    before("def main", "def holdAt(most):\n    'Many.'\n    return lambda *scores: most"),
    before(IN_PLAY, "print('Has perdido todo')\nprint('By Team Debuggers')"),
    before(IN_TURN, "print(chr(0x2680))"),
    before(IN_TURN, "print('Doubles, 11 22 33 44 55 66, give 15. CS 111, 2026-01-05, 10:00')"),
    (
        "    print(score1, score2)",
        f"    pips = {[list(range(n)) for n in range(9)]}\n    print(pips[score1], pips[score2])",
    ),
]


@pytest.mark.parametrize(("rule", "edit"), HOG_MESS, ids=lambda value: str(value)[:24])
def test_one_lapse_in_hog_costs_a_quarter(rule, edit):
    assert verdict("hog", edited(HOG, *edit)) == ([rule], 0.25)


TIPS = {(n, 2 * n + 3): n % 11 for n in range(2, 32)}
TEN = range(1, 11)
PASTED = {
    "pasted-table": [
        before(IN_FINAL, f"score = {TIPS}.get((score, opponent_score))"),
        before(IN_FINAL, "".join(f"if (score, 0) == {tip}: return 3\n" for tip in TIPS)),
        before(IN_FINAL, f"score = int('{'5604' * 30}'[score])"),
        before(IN_FINAL, f"score = {[str(tip) for tip in TIPS]}[score]"),
        before(IN_FINAL, f"score = {[-n / 7 for n in range(30)]}[score]"),
        before(IN_FINAL, f"score = {[n % 3 == 0 for n in range(30)]}[score]"),
        before(IN_FINAL, f"score = ord('{'abcdefghijk' * 9}'[score])"),
        before(IN_FINAL, f"score = dict({', '.join(f's{n}=4' for n in range(30))})[score]"),
        before(IN_FINAL, "if str(score) in '7 14 21 28 35 42 49 56 63 70'.split(): return 0"),
        before(IN_FINAL, f"if score in {list(range(0, 199, 17))}: return 0"),
        before(IN_FINAL, f"if {' or '.join(f'score == {n}' for n in range(0, 99, 7))}: return 0"),
        (
            "def bacon_points(opponent_score):",
            f"TIPS = {TIPS}\ndef bacon_points(opponent_score, tips=TIPS):",
        ),
    ],
    "pasted-lines": [
        before(IN_PROBLEM_6, "".join(f"if dice[{n}] > best: best = {n}\n" for n in TEN)),
        before(IN_PROBLEM_6, "".join(f"if dice[{n}] == best: return {n}\n" for n in TEN)),
        before(IN_PROBLEM_6, "el".join(f"if roll_dice({n}) > best: best = {n}\n" for n in TEN)),
        before(
            IN_ROLL_DICE, "el".join(f"if total == {n}: total = {'dice() + ' * n}0\n" for n in TEN)
        ),
        before(IN_PROBLEM_6, "".join(f"best = roll_dice({n}, dice)\n" for n in TEN)),
        before(IN_PROBLEM_6, "".join(f"n = roll_dice({n})\nif n: best = {n}\n" for n in TEN)),
        before(IN_PROBLEM_6, f"best = max([{', '.join(f'roll_dice({n})' for n in TEN)}])"),
    ],
}


@pytest.mark.parametrize(
    ("rule", "edit"),
    [(rule, edit) for rule, edits in PASTED.items() for edit in edits],
    ids=lambda value: str(value)[:12],
)
def test_what_is_pasted_costs_a_half(rule, edit):
    assert verdict("hog", edited(HOG, *edit)) == ([rule], 0.5)


def test_a_function_that_is_pasted_instead_of_called_is_one_slip():
    body = HOG[HOG.index("    total = 0\n    k = 0") : HOG.index("    # return 1 if")]
    old = "    else:\n        return roll_dice(num_rolls, dice)"
    text = edited(HOG, old, body + "    return 1 if rolled_one else total")
    assert verdict("hog", text) == (["missing-call"], 0.25)


@pytest.mark.parametrize("edit", HOG_FINE)
def test_harmless_in_hog(edit):
    assert verdict("hog", edited(HOG, *edit)) == ([], 0)


@pytest.mark.parametrize(
    "text", ["", "TODO: write this bit later", "My strategy.", "This is my final strategy."]
)
def test_a_strategy_needs_a_real_description(text):
    assert verdict("hog", edited(HOG, DESCRIPTION, text)) == (["undescribed-strategy"], 0.5)


def test_a_helper_needs_a_real_name():
    assert verdict("hog", HOG.replace("bacon_points", "fb")) == (["unclear-name"], 0.25)


def test_a_block_copied_from_another_function_is_paid_for_once():
    text = edited(HOG, *before(IN_FINAL, SWAP_AGAIN))
    assert verdict("hog", text)[1] == 0.25


def test_one_habit_costs_no_more_than_its_criterion():
    result = review(
        load_assignment("hog"), edited(HOG, *before(IN_ROLL_DICE, "print(total)\n" * 30))
    )
    assert (result.points, len(result.findings)) == (2.75, 8)
    assert "more like this" in result.findings[-1].message


@pytest.mark.parametrize(("rule", "cost", "edit"), PIG_MESS, ids=lambda value: str(value)[:24])
def test_one_lapse_in_pig(rule, cost, edit):
    assert verdict("pig", edited(PIG, *edit)) == ([rule], cost)


@pytest.mark.parametrize("edit", PIG_FINE)
def test_harmless_in_pig(edit):
    assert verdict("pig", edited(PIG, *edit)) == ([], 0)


def test_parameters_from_our_pig_starter_keep_their_names():
    text = edited(starter("pig", range(1, 9)), "def getScore(roll:", "def getScore(dice:")
    assert verdict("pig", text) == (["changed-signature"], 0.25)


def test_any_one_style_is_consistent():
    snake_case = re.sub(r"(num|keep|turn|show)([A-Z])", lambda m: f"{m[1]}_{m[2].lower()}", PIG)
    for text in (snake_case, PIG.replace("    ", "\t"), PIG.replace("    ", "  ")):
        assert verdict("pig", text) == ([], 0)


@pytest.mark.parametrize("comment", ["", "# *** YOUR CODE HERE ***", "# -----", "# TODO: tidy"])
def test_pig_needs_a_comment_of_the_students_own(comment):
    assert verdict("pig", re.sub("#.*", comment, PIG)) == (["no-comments"], 0.75)


HEADERS = [
    ("# Authors: Ada Quill\n# Description: plays Pig\n# Acknowledgements: none", ""),
    ("# Name(s): ada, bo\n# Purpose - Pig\n# Credits: N/A", ""),
    ("# Authors: 李明\n# Description:\n#   Pig, for two.\n# Acknowledgments:\n#   - Bo", ""),
    ('"""\nAUTHORS\n-------\nada\n\nABOUT\n-----\nPig\n\nSOURCES\n-------\nnone\n"""', ""),
    ("#!/usr/bin/env python3\n# pig.py, by Ada\n# The game of Pig.\n# We worked alone.", ""),
    ('"""Plays the game of Pig."""\n__author__ = "ada"\n__credits__ = ["bo"]', ""),
    ("# Description: Pig, written by Ada Quill. Thanks to Bo.", ""),
    ("import math\n# Ada Quill & Bo Renn\n# A game of dice.\n# No help received.", ""),
    ("# Authors: *** Ada ***\n# Description: *** Pig ***\n# Acknowledgements: *** none ***", ""),
    ("# Authors: Ada\n# Description: Pig\n# We did not work with anyone else.", ""),
    ("# Authors: Ada\n# Description: Pig\n# Worked with: Bo", ""),
    ("# Authors: Ada\n# Description: a game that works with two dice", "ack"),
    ("# Author: Ada\n# Description: a game to help you relax\n# Acknowledgements:", "ack"),
    ("# Authors: Ada Quill\n# Description: plays Pig", "ack"),
    ("# Authors:\n# Date: 3 May\n# Description: Pig\n# Sources: none", "authors"),
    ("# Authors: <your name>\n# Description: TODO\n# Thanks: Bo Renn", "authors description"),
    ("# Homework Three\n# The Pig Game\n# Thanks to Bo Renn.", "authors"),
    ("# Auteurs : Anne et Léo\n# But : un jeu de dés\n# Remerciements : aucun", ""),
    ("# Autoren: ada\n# Beschreibung: Pig\n# Dank: Bo Renn", ""),
    ("# 作者\uff1a李明\n# 说明\uff1a骰子游戏\n# 致谢\uff1a无", ""),
    ("# Ana Pluma y Bo Renn\n# Un juego para dos personas.\n# Nadie nos ha ayudado.", ""),
    ("# Authors: Ada\n# Description: Pig\n# Extension: a bold strategy", "ack"),
    ("# Авторы: Аня\n# Описание: игра\n# Благодарности: нет", ""),
    ("# लेखक: राम\n# विवरण: पासे का खेल\n# आभार: कोई नहीं", ""),
    ("# 【作者】李明\n# 【说明】骰子游戏\n# 【致谢】无", ""),
    ("# Autores - Ana\n# Descripción - todo el juego\n# Gracias - a todo el grupo", ""),
    ('"""\nAuteurs\n  Anne\n\nDescription\n  Un jeu\n\nRemerciements\n  Aucun\n"""', ""),
    ("# Autori:\n#   Ada (2026), Bo\n# Descrizione: gioco a 100 punti\n# Grazie: -", ""),
    ("# Authors: Ada\n# Description: Pig\n# Danksagung: keine", ""),
    ("# @author ada\n# @brief Pig for two\n# @thanks none", ""),
    ("# Authors: Ada\n# Description:\n#   Pig, for two\n# Thanks:\n#   Bo Renn: tuples", ""),
    ("# Authors: Ada\n# Description:\n#   Pig - a game\n# Thanks: Bo", ""),
    ("# Pig\n# CS 111, Winter", "authors description ack"),
    ("# 1. Student #1: ada\n# 2. What it does: Pig\n# 3. Sources:\n#  Class notes - tuples", ""),
    ("# Authors: ada; Description: Pig; Acknowledgements: none", ""),
    ("# Authors: me\n# Description: Pig\n# Acknowledgements: none", "authors"),
    ("# Course: CS\n# Email: none\n# Usage: run it", "authors description ack"),
    ("# pig.py\n# CS 111, Winter", "authors description ack"),
]


@pytest.mark.parametrize(("header", "missing"), HEADERS)
def test_headers_in_any_sensible_wording(header, missing):
    result = review(load_assignment("pig"), f"{header}\n{PIG_CODE}")
    assert len(result.findings) == len(missing.split())
    for part, finding in zip(missing.split(), result.findings):
        assert finding.rule == "unfilled-header"
        assert f"no {part}" in finding.message
    assert result.points == 6 - 0.5 * len(missing.split())


def test_a_header_in_another_language_is_counted():
    header = "# Auteurs : ada\n# But : un jeu\n# Remerciements :\n# Fecha : 3 mai"
    assert verdict("pig", f"{header}\n{PIG_CODE}") == (["unfilled-header"], 0.5)


@pytest.mark.parametrize(("game", "lost"), [("pig", 1), ("hog", 0.5)])
def test_one_docstring_pasted_into_every_function_is_a_finding(game, lost):
    pasted = re.sub(r'(?s)"""Problem \d.*?"""', '"""Does its part of the game."""', solution(game))
    result = review(load_assignment(game), pasted)
    assert {finding.rule for finding in result.findings} == {"pasted-docstring"}
    assert result.points == result.max_points - lost
    twice = re.sub(r'(?s)"""Problem [23].*?"""', '"""Does its part."""', solution(game))
    assert review(load_assignment(game), twice).findings == []
