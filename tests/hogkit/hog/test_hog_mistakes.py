"""Each wrong hog.py fails its problem and is told why. Each unusual right one passes."""

import pytest
from helpers import classic, edited, flat, redefined
from verdicts import is_brief_and_traced, student_with, told, verdict

from autograder import solution_for
from hogkit.engine.assignment import load_assignment
from hogkit.engine.run import Options, grade
from hogkit.hog.problems.play import review

HOG = classic("hog")
LOOP = "while score0 < goal and score1 < goal:"
SWAP = "if score0 == 2 * score1 or score1 == 2 * score0:"
BACON = "max(opponent_score // 10, opponent_score % 10) + 1"
WILD = "(score + opponent_score) % 7 == 0"
TURN0 = "score0 += take_turn(strategy0(score0, score1), score1, dice)"
TURN1 = "score1 += take_turn(strategy1(score1, score0), score0, dice)"
MEAN = "return result / num_samples"
BEST = "best, best_mean = num_rolls, mean"
LINE = "print(num_rolls, 'dice scores', mean, 'on average')"
MARGIN = "bacon(opponent_score) >= BACON_MARGIN"
FINAL = "    if opponent_score == 2 * (score + 1):\n"
EXCHANGE = "score0, score1 = score1, score0"
REVERSED = (TURN1, TURN1.replace("(score1, score0)", "(score0, score1)"))
STOPS = ("pig_out = True", "return 1")

# The problem, the diagnosis ("" where the grader must not guess), then the edits.
WRONG = [
    (1, "stops-at-first-one", STOPS),
    (1, "ignores-dice", ("outcome = dice()", "outcome = six_sided()")),
    (1, "one-roll-off", ("in range(num_rolls)", "in range(num_rolls + 1)")),
    (1, "one-roll-off", ("in range(num_rolls)", "in range(1, num_rolls)")),
    (1, "rolls-again", ("total += outcome", "total += dice()")),
    (1, "rolls-once", ("    total = 0\n", "    total, first = 0, dice()\n"), ("e = dice()", "e = first")),
    (1, "ignores-dice", ("outcome = dice()", "outcome = six_sided() if i else dice()")),
    (6, "endless-loop", ("for num_rolls in range(1, 11):", "num_rolls = 1\n    while num_rolls < 11:")),
    (7, "never-takes-bacon", ("if " + MARGIN + ":\n        return 0\n    return", "return " + MARGIN + " and 0 or")),
    (1, "no-pig-out", ("pig_out = True", "pig_out = False")),
    (1, "result-not-kept", ("pig_out = True", "pig_out == True")),
    (1, "pig-out-scores-zero", ("        return 1\n    return total", "        return 0\n    return total")),
    (1, "forgets-the-one", ("        if outcome == 1:\n            pig_out = True", "        pig_out = outcome == 1")),
    (1, "last-die-only", ("total += outcome", "total = outcome")),
    (1, "prints-instead-of-returning", ("    return total", "    print(total)")),
    (1, "wrong-type", ("        return 1\n    return total", "        return pig_out\n    return total")),
    (1, "calls-a-number", ("outcome = dice()", "outcome = dice()()")),
    (1, "unknown-name", ("total += outcome", "total += outcom")),
    (1, "placeholder-left", ("    total = 0\n", "    raise NotImplementedError\n    total = 0\n")),
    (1, "depends-on-earlier-calls", ("    total = 0\n", "    global total\n"), ("GOAL_SCORE = 100", "GOAL_SCORE, total = 100, 0")),
    (1, "", ("    return total", "    return min(total, 55)")),
    (1, "changed-signature", ("def roll_dice(num_rolls, dice=six_sided)", "def roll_dice(num_rolls, dice=four_sided)")),
    (1, "changed-signature", ("def roll_dice(num_rolls, dice=six_sided)", "def roll_dice(num_rolls)")),
    (2, "ignores-dice", ("return roll_dice(num_rolls, dice)", "return roll_dice(num_rolls)")),
    (2, "digit-by-slash", ("// 10", "/ 10")),
    (2, "bacon-without-one", (BACON, BACON[:-4])),
    (2, "bacon-smaller-digit", (BACON, BACON.replace("max", "min"))),
    (2, "bacon-one-digit", (BACON, "opponent_score % 10 + 1")),
    (2, "bacon-adds-digits", (BACON, BACON.replace("max", "").replace(",", " +"))),
    (2, "", (BACON, "max(int(str(opponent_score)[0]), int(str(opponent_score)[1])) + 1")),
    (2, "rolls-again", ("    return roll_dice(num_rolls, dice)", "    roll_dice(num_rolls, dice)\n    return roll_dice(num_rolls, dice)")),
    (3, "zero-not-wild", (WILD, WILD + " and score + opponent_score > 0")),
    (2, "", ("return roll_dice(num_rolls, dice)", "return roll_dice(num_rolls, dice) + (num_rolls * 7 == opponent_score == 49)")),
    (3, "returns-bool", ("return four_sided", "return True"), ("return six_sided", "return False")),
    (3, "returns-a-number", ("return four_sided", "return four_sided()"), ("return six_sided", "return six_sided()")),
    (3, "name-in-quotes", ("return four_sided", "return 'four_sided'")),
    (3, "dice-reversed", (WILD, WILD.replace("==", "!="))),
    (3, "wild-without-brackets", (WILD, "score + opponent_score % 7 == 0")),
    (3, "wild-each-score", (WILD, "score % 7 == 0 or opponent_score % 7 == 0")),
    (3, "", (WILD, "score + opponent_score in range(0, 190, 7)")),
    (3, "dice-fixed-early", ("return four_sided", "return FOUR"), ("GOAL_SCORE = 100", "GOAL_SCORE, FOUR = 100, four_sided")),
    (4, "ignores-goal", (LOOP, LOOP.replace("goal", "100"))),
    (4, "no-last-swap", (SWAP, f"if max(score0, score1) < goal and ({SWAP[3:-1]}):")),
    (4, "missed-swap", (SWAP, "if score0 == 2 * score1:")),
    (4, "missed-swap", (SWAP, "if score1 == 2 * score0:")),
    (4, "missed-swap", (SWAP, f"if who == 0 and ({SWAP[3:-1]}):")),
    (4, "missed-swap", (SWAP, "if [score0, score1][who] == 2 * [score1, score0][who]:")),
    (4, "inexact-double", (SWAP, "if score1 > 0 and (score0 // 2 == score1 or score1 // 2 == score0):")),
    (4, "plays-on-at-goal", (LOOP, "while score0 <= goal and score1 < goal:")),
    (4, "plays-on-at-goal", (LOOP, "while score0 < goal and score1 <= goal:")),
    (4, "plays-on", (LOOP, "while score0 < goal or score1 < goal:")),
    (4, "or-without-comparison", (LOOP, "while score0 or score1 < 100:")),
    (4, "plays-on", (LOOP, "while who == 1 or max(score0, score1) < goal:")),
    (4, "ends-early", (LOOP, "while score0 + score1 < goal:")),
    (4, "ends-early", (LOOP, "while max(score0, score1) < goal - 1:")),
    (4, "score-replaced", (TURN0, TURN0.replace("+=", "="))),
    (4, "players-reversed", ("who = 0", "who = 1")),
    (4, "same-player-again", ("who = other(who)", "other(who)")),
    (4, "bacon-from-own-score", (TURN1, TURN1.replace("score0, dice", "score1, dice"))),
    (4, "scores-reversed", (TURN1, TURN1.replace("(score1, score0)", "(score0, score1)"))),
    (4, "wrong-player-scores", (TURN1, TURN1.replace("score1 +=", "score0 +="))),
    (4, "wrong-dice", (TURN1, TURN1.replace(", dice", ""))),
    (4, "wrong-dice", ("select_dice(score0, score1)", "select_dice(0, 0)")),
    (4, "asks-twice", (TURN0, "strategy0(score0, score1); " + TURN0)),
    (4, "rolls-twice", (TURN0, "n = strategy0(score0, score1); take_turn(n, 0, dice); score0 += take_turn(n, score1, dice)")),
    (4, "result-reversed", ("    return score0, score1", "    return score1, score0")),
    (4, "returns-none", ("    return score0, score1", "    print('over')")),
    (4, "", ("    return score0, score1", "    return min(score0, goal), min(score1, goal)")),
    (5, "rounds-the-mean", (MEAN, "return round(result / num_samples, 4)")),
    (5, "rounds-the-mean", (MEAN, "return result // num_samples")),
    (5, "returns-the-total", (MEAN, "return result")),
    (5, "one-sample-off", ("range(num_samples)", "range(1, num_samples)")),
    (5, "ignores-num-samples", ("range(num_samples)", "range(1000)")),
    (5, "samples-once", ("result = 0", "result, one = 0, fn(*args)"), ("+= fn(*args)", "+= one")),
    (5, "returns-no-function", ("return averaged", "return averaged()")),
    (5, "wrong-arguments", ("def averaged(*args)", "def averaged(args=())"), ("fn(*args)", "fn()")),
    (5, "keeps-old-samples", ("    def averaged(*args):\n        result = 0", "    result = 0\n    def averaged(*args):\n        nonlocal result")),
    (6, "prints-instead-of-returning", ("    return best\n", "    print(best)\n")),
    (4, "tells-players-by-strategy", ("if who == 0:", "if (strategy0, strategy1)[who] == strategy0:")),
    (4, "depends-on-earlier-calls", ("    who = 0\n", "    global who\n"), ("GOAL_SCORE = 100", "GOAL_SCORE, who = 100, 0")),
    (4, "", ("    return score0, score1", "    return score0, min(score1, 158)")),
    (6, "always-the-last", (BEST, "best = num_rolls")),
    (6, "mean-against-dice", ("mean > best_mean", "mean > best"), ("best, best_mean = 1, 0", "best = 0")),
    (6, "mean-against-previous", (BEST, "best = num_rolls\n        best_mean = mean")),
    (6, "returns-the-mean", ("    return best\n", "    return best_mean\n")),
    (6, "index-for-dice", ("    return best\n", "    return best - 1\n")),
    (6, "ignores-dice", ("(roll_dice)(num_rolls, dice)", "(roll_dice)(num_rolls)")),
    (6, "prints-running-best", (LINE, LINE.replace("mean", "max(mean, best_mean)"))),
    (6, "prints-nothing", (LINE, "pass")),
    (6, "other-wording", (LINE, "print(num_rolls, mean)")),
    (6, "stops-at-nine", ("range(1, 11)", "range(1, 10)")),
    (6, "", ("make_averaged(roll_dice)(num_rolls, dice)", "dice() - num_rolls % 4")),
    (6, "", ("range(1, 11)", "range(2, 11)")),
    (6, "", ("mean > best_mean", "int(mean) > best_mean")),
    (6, "changed-signature", ("num_rolls(dice=six_sided)", "num_rolls(most, dice=six_sided)")),
    (7, "needless-special-case", (MARGIN, MARGIN + " and score != opponent_score")),
    (7, "constants-as-numbers", (">= BACON_MARGIN", ">= 8")),
    (7, "constants-as-numbers", ("        return 0\n    return BASELINE_NUM_ROLLS", "        return 0\n    return 5")),
    (7, "margin-off-by-one", (">= BACON_MARGIN", "> BACON_MARGIN")),
    (7, "bacon-from-own-score", (MARGIN, "bacon(score) >= BACON_MARGIN")),
    (7, "returns-a-strategy", ("0\n    return BASELINE_NUM_ROLLS", "0\n    return always_roll(5)")),
    (7, "wrong-type", ("0\n    return BASELINE_NUM_ROLLS", "0\n    return BASELINE_NUM_ROLLS / 1")),
    (8, "inexact-double", ("opponent_score == 2 * after", "opponent_score // 2 == after")),
    (8, "inexact-double", ("opponent_score == 2 * after", "opponent_score // after == 2")),
    (8, "divides-by-zero", ("after == 2 * opponent_score", "after / opponent_score == 2")),
    (8, "misses-harmful-swap", ("after == 2 * opponent_score", "False")),
    (8, "misses-helpful-swap", ("after = score + bacon(opponent_score)", "after = score")),
    (8, "constants-as-numbers", ("        return BASELINE_NUM_ROLLS\n", "        return 5\n")),
    (9, "win-rate-too-low", (FINAL, "    return swap_strategy(score, opponent_score)\n" + FINAL)),
    (9, "illegal-choice", ("return 10", "return 11")),
    (9, "wrong-type", ("return 10", "return 10.0")),
    (9, "returns-none", ("    return 6\n", "")),
    (1, "last-die-only", ("        total += outcome", "    total += outcome")),
    (1, "result-not-kept", ("total += outcome", "total + outcome")),
    (4, "function-not-called", (LOOP, "def over(): return max(score0, score1) >= goal\n    while not over:")),
    (1, "or-without-comparison", ("if outcome == 1:", "if outcome or total == 1:")),
    (1, "always-pigs-out", ("if outcome == 1:", "if outcome:")),
    (1, "pig-out-scores-zero", ("pig_out = True", "return 0")),
    (1, "", ("pig_out = True", "break")),
    (3, "wild-bare-or", (WILD, "score or opponent_score % 7 == 0")),
    (3, "returns-a-number", ("return four_sided", "return four_sided()")),
    (4, "swap-overwrites", (EXCHANGE, "score0 = score1; score1 = score0")),
    (4, "always-swaps", (SWAP, "if score0 == 2 * score1 or 2 * score0:")),
    (4, "always-swaps", (SWAP, "if other:")),
    (4, "wrong-strategy", (TURN1, TURN1.replace("strategy1", "strategy0"))),
    (4, "scores-not-passed", (TURN1, TURN1.replace("(score1, score0)", "(score1, score1)"))),
    (4, "result-reversed", ("    return score0, score1", "    return sorted([score0, score1])")),
    (4, "", (TURN1, TURN1 + " + 1")),
    (5, "args-not-unpacked", ("fn(*args)", "fn(args)")),
    (5, "one-sample-off", (MEAN, "fn(*args); " + MEAN)),
    (8, "bacon-without-one", ("after = score + bacon(opponent_score)", "after = score + bacon(opponent_score) - 1")),
    (5, "wrong-arguments", ("fn(*args)", "fn()")),
    (8, "never-takes-bacon", ("return bacon_strategy(score, opponent_score)", "return BASELINE_NUM_ROLLS")),
    (8, "swaps-mixed-up", ("opponent_score == 2 * after", "2 * opponent_score == after"), ("after == 2 * opponent_score", "2 * after == opponent_score")),
    (8, "takes-every-swap", ("opponent_score == 2 * after", "opponent_score in (2 * after, after / 2)")),
    (9, "divides-by-zero", ("if score > opponent_score:", "if score / opponent_score > 1:")),
]  # fmt: skip


def name(case):
    return f"{case[0]}-{case[1] or 'unrecognised'}"


@pytest.mark.parametrize("case", WRONG, ids=name)
def test_a_mistake_fails_and_is_named(case):
    number, diagnosis, *changes = case
    result = verdict("hog", edited(HOG, *changes), number)
    assert result.status == "failed", told(result)
    assert result.failure.diagnosis == diagnosis, told(result)
    assert is_brief_and_traced(result), told(result)


RIGHT = [
    (1, ("outcome = dice()", "outcome = dice(); print('rolled \N{PIG}', outcome)")),
    (1, ("    return total", "    return float(total)")),
    (1, ("def roll_dice(num_rolls, dice=six_sided)", "@trace\ndef roll_dice(num_rolls: int, dice=six_sided)")),
    (2, (BACON, "int(max(str(opponent_score))) + 1")),
    (2, ("return roll_dice(num_rolls, dice)", "return roll_dice(dice=dice, num_rolls=num_rolls)")),
    (3, ("return four_sided", "import dice; return dice.four_sided")),
    (3, ("GOAL_SCORE = 100", "import dice\nGOAL_SCORE, four_sided = 100, dice.make_fair_dice(4)")),
    (6, ("GOAL_SCORE = 100", "import dice\nGOAL_SCORE, six_sided = 100, dice.make_fair_dice(6)")),
    (4, ("    return score0, score1", "    return [score0, score1 / 1]")),
    (4, (TURN0, "score0 += take_turn(strategy0(score=score0, opponent_score=score1), score1, dice=dice)")),
    (4, (TURN1, "n = strategy1(score1, score0); score1 += take_turn(n, score0) if dice is six_sided else take_turn(n, score0, dice)")),
    (4, (SWAP, "if score1 and score0 / score1 in (2, 0.5):")),
    (5, ("num_samples=1000", "num_samples=10000")),
    (5, ("+= fn(*args)", "+= fn(*args) / num_samples"), (MEAN, "return result")),
    (5, (MEAN, "import fractions; return fractions.Fraction(result) / num_samples")),
    (6, ("make_averaged(roll_dice)(num_rolls, dice)", "make_averaged(roll_dice, num_samples=10**6)(num_rolls, dice)")),
    (6, ("make_averaged(roll_dice)(num_rolls, dice)", "make_averaged(take_turn, 1)(num_rolls, 0, dice)")),
    (6, ("make_averaged(roll_dice)(num_rolls, dice)", "make_averaged(lambda: roll_dice(num_rolls, dice=dice), 7)()")),
    (6, ("make_averaged(roll_dice)(num_rolls, dice)", "sum(print('try' * 99) or roll_dice(num_rolls, dice) for i in range(41)) / 41")),
    (6, ("make_averaged(roll_dice)", "MEAN"), ("def winner(", "MEAN = make_averaged(roll_dice)\ndef winner(")),
    (6, ("mean > best_mean", "mean >= best_mean"), ("range(1, 11)", "range(10, 0, -1)")),
    (6, (LINE, "print(f'{num_rolls} dice scores {mean:.1f} on average.'); print('best so far', best)")),
    (6, ("outcome = dice()", "outcome = dice(); print(outcome, end='')")),
    (6, ("def winner(", "six_sided = make_test_dice(3)\ndef winner(")),
    (6, ("def take_turn(", "def roll_dice(n, dice=six_sided, *seen):\n return roll_dice(n - 1, dice, dice(), *seen) if n else int(1 in seen) or sum(seen)\ndef take_turn(")),
    (7, (MARGIN, "take_turn(0, opponent_score) >= BACON_MARGIN")),
    (7, ("BACON_MARGIN = 8", "BACON_MARGIN = 9")),
    (8, ("opponent_score == 2 * after", "opponent_score / after == 2")),
    (9, ("if score > opponent_score:", "if score and score / opponent_score > 1:")),
    (9, (FINAL, "    assert (score, opponent_score) != (1, 99)\n" + FINAL)),
    (9, (FINAL, "    while (score, opponent_score) == (1, 99): pass\n" + FINAL)),
    (9, ("score0, score1 = score1, score0", "pass")),
]  # fmt: skip


@pytest.mark.parametrize("case", RIGHT, ids=lambda case: str(case[0]))
def test_an_unusual_right_answer_passes(case, monkeypatch):
    number, *changes = case
    monkeypatch.setattr("hogkit.worker.limits.SLOW", (1.5, 60.0))
    result = verdict("hog", edited(HOG, *changes), number, seed="secret")
    assert result.status == "passed", told(result)


def test_floats_and_lists_pass_with_a_note():
    text = edited(HOG, ("    return score0, score1", "    return [score0, score1 / 1]"))
    notes = " ".join(verdict("hog", text, 4).notes)
    assert "returns a list" in notes
    assert "floats" in notes


def test_a_missed_swap_is_told_turn_by_turn():
    result = verdict("hog", edited(HOG, (SWAP, "if score0 == 2 * score1:")), 4)
    assert result.failure.what == (
        "Turn 2: Player 1 rolled 6 and went from 0 to 6, with Player 0 on 3. Swine Swap applies, "
        "as 6 is double 3, so the next turn should start with Player 0 on 6 and Player 1 on 3; "
        "yours called strategy0(3, 6), which has Player 0 on 3 and Player 1 on 6."
    )


@pytest.mark.parametrize(
    ("number", "change", "shown"),
    [
        (1, ("total += outcome", "total = outcome"), "26 return total → returns 2 Expected: 4"),
        (3, (WILD, WILD + " and score"), "and score: → False 48 return six_sided → returns six_sided"),
        (4, (SWAP, "if score0 == 2 * score1:"), "66 if score0 == 2 * score1: → False 68 who = other(who)"),
        (4, (SWAP, "if score0 == 2 * score1:"), "→ calls strategy0(3, 6) Rule:"),
        (4, (TURN0, TURN0.replace(", dice", "")), "0, six_sided) gives"),
        (5, (MEAN, "return result // num_samples"), "return result // num_samples → returns 1"),
        (6, ("mean > best_mean", "int(mean) > best_mean"), "mean = 1.5 105 if int(mean) > best_mean: → False"),
        (7, (">= BACON_MARGIN", ">= 8"), "BASELINE_NUM_ROLLS = 5"),
        (4, ("    who = 0\n", "    global who\n"), "raises NameError"),
    ],
)  # fmt: skip
def test_the_failing_case_is_shown_as_it_ran(number, change, shown):
    assert shown in flat(told(verdict("hog", edited(HOG, change), number)))


@pytest.mark.parametrize(
    ("change", "points"),
    [
        ((LOOP, LOOP.replace("goal", "100")), 2.25),
        ((LOOP, LOOP.replace("<", "<=")), 2.25),
        ((LOOP, LOOP.replace("goal", "goal - 1")), 2.25),
        ((SWAP, "if False:"), 2),
        ((SWAP, "if score0 // 2 == score1 > 0 or score1 // 2 == score0 > 0:"), 2),
        (("select_dice(score0, score1)", "six_sided"), 2.25),
        ((TURN0, "strategy0(score0, score1); " + TURN0), 2.75),
        (REVERSED, 1.75),
        ((TURN1, TURN1.replace("(score1, score0)", "(0, 0)")), 1.75),
        ((TURN1, TURN1.replace("score0, dice", "score1, dice")), 1.75),
        (("who = 0", "who = 1"), 1.75),
        (("who = other(who)", "other(who)"), 1),
        (("    return score0, score1", "    print(score0, score1)"), 1.75),
        ((LOOP, LOOP.replace("and", "or")), 1.25),
        ((EXCHANGE, "score0 = score1; score1 = score0"), 2),
        ((SWAP, SWAP.replace("==", ">=")), 2),
        # These show too little to earn anything.
        (("    return score0, score1", "        return score0, score1"), 0),
        (("    who = 0\n", "    strategy0(0, 0)\n    return goal, 0\n"), 0),
        (("        if who == 0:\n            " + TURN0 + "\n        else:\n            " + TURN1,
          "        n, m = strategy0(score0, score1), strategy1(score1, score0)\n"
          "        score0 += 0 if who else take_turn(n, score1, dice)\n"
          "        score1 += take_turn(m, score0, dice) if who else 0"), 2.75),
    ],
)  # fmt: skip
def test_one_bug_in_play_costs_only_its_part(change, points):
    assert (
        verdict("hog", edited(HOG, change), 4, stop_at_failure=False, seed="secret").points
        == points
    )


def test_a_second_bug_in_play_is_not_hidden_by_the_first():
    text = edited(HOG, REVERSED, (SWAP, "if False:"), (LOOP, LOOP.replace("goal", "100")))
    result = verdict("hog", text, 4, stop_at_failure=False)
    assert [check.number for check in result.checks if check.points] == ["4.2"]


@pytest.mark.parametrize(
    ("number", "change", "said"),
    [
        (1, ("if outcome == 1:", "if outcome or total == 1:"), "line 21, `outcome` is a whole side"),
        (4, (LOOP, "while score0 or score1 < goal:"), "line 60, `score0` is a whole side of `or`"),
        (4, (LOOP, "while (score0 or score1) < goal:"), "`score0 or score1` is worked out first"),
        (4, (LOOP, "while score0 and score1 < goal:"), "`score0` is a whole side of `and`"),
        (5, ("    def averaged(*args):\n        result = 0", "    result = 0\n    def averaged(*args):\n        global result"), "write `nonlocal`"),
        (3, ("return four_sided", "return four_sided()"), "The die is called"),
        (5, ("fn(*args)", "fn()"), "not with the arguments that the new function was given"),
        (3, ("return four_sided", "return 4"), "The result is a number"),
        (8, ("opponent_score == 2 * after", "opponent_score // after == 2"), "2 + 2 = 4, against their 10"),
    ],
)  # fmt: skip
def test_the_explanation_is_of_this_code(number, change, said):
    assert said in flat(told(verdict("hog", edited(HOG, change), number)))


def test_no_swap_is_blamed_in_a_play_whose_turns_are_in_disorder():
    text = edited(HOG, (TURN0, "take_turn(strategy0(score0, score1), score1, dice); " + TURN0))
    checks = verdict("hog", text, 4, stop_at_failure=False, seed="s").checks
    assert {check.failure.diagnosis for check in checks if check.failure} == {""}


def test_a_flag_beside_or_is_not_blamed():
    loop = "first = True\n    while first or score0 < goal:\n        first = False"
    failure = verdict("hog", edited(HOG, (LOOP, loop)), 4).failure
    assert (failure.diagnosis, failure.line) == ("plays-on", 0)


def test_a_flag_beside_and_is_not_blamed_though_comparing_it_would_pass():
    flag = "swaps = opponent_score == 2 * score\n    if swaps and after < opponent_score:"
    text = edited(HOG, ("if opponent_score == 2 * after:", flag))
    checks = verdict("hog", text, 8, stop_at_failure=False).checks
    assert checks[0].failure.diagnosis != "or-without-comparison"


def test_free_bacon_that_is_scored_and_then_lost_is_not_said_to_be_unscored():
    text = edited(HOG, (LOOP, f"{LOOP}\n        score0 = 0"))
    rules = load_assignment("hog").rules
    with student_with("hog", text) as student:
        student.load()
        [seen] = student.observe("play", [([[]] * 9, 100, False)])
    what = review(rules, 100, seen).wrong_turns[0].describe().what
    assert what.endswith("No die was rolled in between, and it passed the same two scores.")


def test_scores_that_are_lost_between_turns_get_the_rule_for_that():
    failure = verdict("hog", edited(HOG, (LOOP, f"{LOOP}\n        score0 = 0")), 4).failure
    assert "both scores carry over" in failure.rule


@pytest.mark.parametrize("test", ["opponent_score // after == 2", "opponent_score // 2 == after"])
def test_a_swap_tested_with_floor_division_still_follows_the_constants(test):
    text = edited(HOG, ("opponent_score == 2 * after", test))
    assert verdict("hog", text, 8, stop_at_failure=False, seed="secret").points == 1.5


def test_a_margin_written_as_a_number_in_one_branch_is_caught():
    harmful = "after == 2 * opponent_score"
    text = edited(HOG, (harmful, f"{harmful} and after - score >= 8"))
    assert verdict("hog", text, 8, stop_at_failure=False).points == 1.75


def test_a_problem_that_fails_through_an_earlier_one_points_there():
    result = verdict("hog", edited(HOG, STOPS), 4)
    assert (result.status, result.blocked_by[0]) == ("blocked", 1)


def test_a_problem_that_does_not_use_the_earlier_one_is_not_blocked():
    assert verdict("hog", edited(HOG, STOPS, (">= BACON_MARGIN", "> 9")), 7).status == "failed"


def points_lost(text):
    options = Options(seed="secret", solution=solution_for("hog"))
    problems = grade(load_assignment("hog"), "hog.py", text.encode(), options).problems
    return {p.number: p.max_points - p.points for p in problems if p.points < p.max_points}


@pytest.mark.parametrize(
    "changes",
    [
        [(BACON, BACON.replace(" + 1", ""))],
        [(BACON, BACON.replace("//", "/"))],
        [(BACON, "1 + int(max(str(opponent_score)[0], str(opponent_score)[1]))")],
        [(BACON, "digit(opponent_score) + 1"), ("def winner(", "def digit(n): return n % 10\ndef winner(")],
        [("def winner(", "max = 10\ndef winner(")],
        # Here the helper is right, and take_turn alone forgets the 1.
        [(BACON, "digit(opponent_score) + 1"), ("def winner(", "def digit(n): return int(max(str(n)))\ndef winner("),
         ("return bacon(opponent_score)", "return digit(opponent_score)"),
         (MARGIN, "take_turn(0, opponent_score) >= BACON_MARGIN")],
    ],
)  # fmt: skip
def test_a_bug_in_a_shared_free_bacon_helper_costs_points_once(changes):
    assert points_lost(edited(HOG, *changes)) == {2: 0.5}


def test_a_bug_in_a_helper_of_the_strategies_alone_costs_points_once():
    text = edited(HOG, ("return bacon(opponent_score)", "return int(max(str(opponent_score))) + 1"))
    assert points_lost(edited(text, (BACON, BACON.replace(" + 1", "")))) == {7: 0.75}


def sharing_a_swap_test(test, in_play="double(score0, score1)"):
    return edited(
        HOG,
        (SWAP, f"if {in_play}:"),
        ("opponent_score == 2 * after", "double(opponent_score, after) and after < opponent_score"),
        ("after == 2 * opponent_score", "double(after, opponent_score) and after > opponent_score"),
        ("def winner(", f"def double(a, b):\n    return {test}\ndef winner("),
    )


EITHER_WAY = "double(score0, score1) or double(score1, score0)"


@pytest.mark.parametrize(
    "text",
    [
        sharing_a_swap_test("a // 2 == b or b // 2 == a"),
        sharing_a_swap_test("b == 2 * a"),
        sharing_a_swap_test("a // 2 == b", EITHER_WAY),
    ],
    ids=["inexact", "one way", "inexact and meant for one way"],
)
def test_a_bug_in_a_shared_swap_test_costs_points_once_and_is_placed(text):
    assert points_lost(text) == {4: 1}
    assert [place.function for place in verdict("hog", text, 4).failure.places] == ["double"]


@pytest.mark.parametrize("body", ["if a == 2 * b or b == 2 * a: return b, a", "return (b, a) if b == 2 * a else (a, b)"])  # fmt: skip
def test_a_bug_in_a_shared_helper_that_makes_the_swap_costs_points_once(body):
    text = edited(
        HOG,
        (SWAP, "if settle(score0, score1)[0] != score0:"),
        ("opponent_score == 2 * after", "settle(after, opponent_score)[0] > after"),
        ("after == 2 * opponent_score", "settle(after, opponent_score)[0] < after"),
        ("def winner(", f"def settle(a, b):\n    {body}\ndef winner("),
    )
    assert points_lost(text).keys() == {4}


def test_a_swap_test_that_play_uses_rightly_forgives_no_strategy():
    text = edited(
        sharing_a_swap_test("b == 2 * a", EITHER_WAY), (LOOP, LOOP.replace("goal", "100"))
    )
    assert points_lost(text).keys() == {4, 8}


@pytest.mark.parametrize(
    ("comparison", "points"),
    [("> BACON_MARGIN", 0.25), (">= BACON_MARGIN - 1", 0.25), ("> 8", 0), (">= 8", 0.75)],
)
def test_a_comparison_off_by_one_still_follows_the_constants(comparison, points):
    text = edited(HOG, (">= BACON_MARGIN", comparison))
    assert verdict("hog", text, 7, stop_at_failure=False, seed="secret").points == points


def test_a_swap_at_more_than_double_shows_its_test_and_gets_no_guess():
    result = verdict("hog", edited(HOG, (SWAP, SWAP.replace("==", ">="))), 4)
    assert "score1 >= 2 * score0: → True" in flat(told(result))
    assert result.failure.cause.endswith("whether or not the rule says so.")


def test_a_mended_helper_forgives_no_second_bug():
    text = edited(HOG, (BACON, BACON.replace("//", "/")), (">= BACON_MARGIN", "> BACON_MARGIN"))
    assert points_lost(text).keys() == {2, 7}
    assert verdict("hog", text, 7).blocked_by == [2]


@pytest.mark.parametrize(
    ("number", "code"),
    [
        (
            1,
            'def roll_dice(num_rolls, dice=six_sided):\n assert num_rolls\n "*** YOUR CODE HERE ***"',
        ),
        (4, 'def play(a, b, goal=100):\n x, y = 0, 0\n "*** YOUR CODE HERE ***"\n return x, y'),
        (8, 'def swap_strategy(score, other):\n "*** YOUR CODE HERE ***"\n return 5'),
        (9, 'def final_strategy(score, other):\n "*** YOUR CODE HERE ***"\n return 5'),
    ],
)
def test_the_classic_starter_is_not_started(number, code):
    result = verdict("hog", redefined(HOG, code), number, stop_at_failure=False)
    assert (result.status, result.points) == ("not started", 0)


def test_a_fixed_answer_earns_nothing_by_luck():
    text = redefined(HOG, "def swap_strategy(score, other):\n return 0")
    assert verdict("hog", text, 8, stop_at_failure=False).points == 0


def strategy(body):
    return redefined(HOG, "import random\ndef final_strategy(score, other):\n " + body)


@pytest.mark.parametrize(
    ("thresholds", "points"),
    [((0.575, 0.585, 0.59), 0), ((0.57, 0.585, 0.59), 1), ((0.5, 0.5739508, 0.5739509), 2)],
)
def test_problem_9_is_marked_on_the_unrounded_rate(thresholds, points):
    result = verdict(
        "hog", strategy("return swap_strategy(score, other)"), 9, thresholds=thresholds
    )
    assert result.points == points
    assert result.measures == {"win_rate": pytest.approx(0.5739508344, abs=1e-9)}


def test_a_fixed_number_of_dice_earns_what_its_rate_does():
    assert verdict("hog", strategy("return 8"), 9, thresholds=(0.4, 0.46, 0.5)).points == 2


def test_a_random_strategy_gets_the_same_labelled_estimate_every_time():
    text = strategy("return random.SystemRandom().choice([5, 5, swap_strategy(score, other)])")
    first, second = (verdict("hog", text, 9) for _ in range(2))
    assert first.measures == second.measures
    assert "seeded estimate" in first.notes[0]
    assert 0.51 < first.measures["win_rate"] < 0.54
    assert 0 < first.measures["win_rate_error"] < 0.004


def test_a_strategy_with_memory_is_judged_on_real_games():
    # Asked about every position in order, it answers 0. In a game it is always_roll(8).
    body = (
        "before, final_strategy.sum = getattr(final_strategy, 'sum', -9), score + other\n"
        " return 0 if abs(score + other - before) < 2 and score else 8"
    )
    measures = verdict("hog", strategy(body), 9).measures
    assert abs(measures["win_rate"] - 0.4627137770) < 4 * measures["win_rate_error"] < 0.04
