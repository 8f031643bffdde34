"""Each wrong pig.py fails its problem and is told why. Each unusual right one passes."""

import pytest
from helpers import classic, edited, flat, redefined
from verdicts import is_brief_and_traced, student_with, told, verdict

PIG = classic("pig")
DICE = "return (random.randint(1, 6), random.randint(1, 6))"
ASK = "strategy(total, playerScore, opponentScore, goalScore)"
CAP = "if rolls == maxRollsPerTurn:"
CHOICE = "if roll[0] != roll[1]:"
LOOP = "first < goalScore and second < goalScore and turns < globalMaxTurns"
EACH_TURN = 'print("Turn", turns, "scores:", first, second)'
FINAL = 'print("Final scores:", first, second)'
GAME = "result = play(50, 50, 5, holdIfWinning, human)"
YOU_WIN = 'print("You win!")'
THANKS = (YOU_WIN, YOU_WIN + '\n    print("Thanks for playing!")')
WHO = ("tie", "one", "two")
GUARD = 'if __name__ == "__main__":\n    main()'

WRONG = [
    (1, "missing-face", (DICE, DICE.replace("randint", "randrange"))),
    (1, "die-out-of-range", (DICE, "return random.randrange(6), random.randrange(6)")),
    (1, "one-die-twice", (DICE, "return (random.randint(1, 6),) * 2")),
    (1, "same-roll", (DICE, "random.seed(3); " + DICE)),
    (1, "", (DICE, "return tuple(random.sample(range(1, 7), 2))")),
    (1, "", (DICE, "return round(random.uniform(1, 6)), random.randint(1, 6)")),
    (1, "", (DICE, "return random.randint(1, 6) + random.randint(1, 6)")),
    (1, "returns-none", (DICE, DICE.replace("return ", "print"))),
    (2, "answers-reversed", ('choice != "h"', 'choice == "h"')),
    (2, "only-r-rolls", ('choice != "h"', 'choice == "r"')),
    (2, "returns-the-answer", ('choice != "h"', "choice")),
    (2, "", ('choice != "h"', 'choice not in "h"')),
    (2, "", (', "Theirs:", opponentScore', "")),
    (2, "or-without-comparison", ('choice != "h"', 'not (choice == "h" or "H")')),
    (2, "or-for-and", ('choice != "h"', 'choice != "h" or choice != "H"')),
    (5, "result-not-kept", ("total += points", "total == total + points")),
    (2, "method-not-called", ('choice != "h"', 'choice.lower != "h"')),
    (4, "or-without-comparison", ("if 1 in roll:", "if roll[0] or roll[1] == 1:")),
    (6, "or-without-comparison", ("first < goalScore and second < goalScore", "(first or second < goalScore)")),
    (6, "scores-crossed", (FINAL, 'print("Joueur 1 :", second); print("Joueur 2 :", first)')),
    (6, "scores-crossed", (EACH_TURN, "pass"), ("    " + FINAL, '        print("Turn", turns, "P1", first, "P2", second)\n    print("P1", second, "P2", first)')),
    (6, "scores-crossed", (FINAL, 'print(f"玩家1的得分是{second} 玩家2的得分是{first}")')),
    (7, "wrong-winner", ("The computer wins.", "乙获胜"), ("You win!", "甲获胜"), (FINAL, 'print(f"甲{first}分 乙{second}分")')),
    (7, "or-without-comparison", ('result == "one"', 'result == "one" or "1"')),
    (3, "level-holds", ("> opponentScore", ">= opponentScore")),
    (3, "answers-reversed", ("> opponentScore", "<= opponentScore")),
    (3, "ignores-old-score", ("oldScore + newScore >", "newScore >")),
    (3, "wrong-type", ("        return False\n    return True", "        return 0\n    return 1")),
    (4, "two-ones-score-zero", ("if roll[0] == roll[1]:", "if roll[0] == roll[1] != 1:")),
    (4, "scored-as-sum", ("return 15", "return sum(roll)")),
    (4, "sum-plus-15", ("return 15", "return sum(roll) + 15")),
    (4, "one-die-checked", ("if 1 in roll:", "if roll[0] == 1:")),
    (4, "prints-instead-of-returning", ("return roll[0] + roll[1]", "print(roll[0] + roll[1])")),
    (5, "holds-after-doubles", (CHOICE, "if True:")),
    (5, "two-ones-end-turn", ("if points == 0:", "if 1 in roll:")),
    (5, "one-keeps-points", ("            return 0\n        total", "            return total\n        total")),
    (5, "rolls-after-one", ("            return 0\n        total", "            total = 0; continue\n        total")),
    (5, "cap-too-high", (CAP, "if rolls > maxRollsPerTurn:")),
    (5, "cap-too-low", (CAP, "if rolls == maxRollsPerTurn - 1:")),
    (5, "", (CAP, "if rolls == 3:")),
    (5, "doubles-not-counted", ("        rolls += 1\n", "        rolls += roll[0] != roll[1]\n")),
    (5, "rolls-once", (f"not {ASK}", f"{ASK} in (True, False)"), (CHOICE, "if True:")),
    (5, "answers-reversed", (f"not {ASK}", ASK)),
    (5, "ignores-hold", (f"not {ASK}", f"{ASK} == 'h'")),
    (5, "ignores-strategy", (ASK, "strategy")),
    (5, "ignores-strategy", (ASK, ASK.replace("strategy", "human"))),
    (5, "or-without-comparison", ("if points == 0:", "if roll[0] or roll[1] == 1:")),
    (5, "cap-ignored-on-doubles", (CAP, "if rolls >= maxRollsPerTurn and points != 15:")),
    (5, "returns-total-score", ("                return total", "                return total + playerScore")),
    (5, "last-roll-only", ("total += points", "total = points")),
    (5, "arguments-out-of-order", (ASK, "strategy(playerScore, total, opponentScore, goalScore)")),
    (5, "roll-for-turn", (ASK, ASK.replace("total", "points"))),
    (5, "asks-twice", (ASK, f"({ASK} and {ASK})")),
    (5, "holds-at-goal", (CAP, "if rolls == maxRollsPerTurn or total + playerScore >= goalScore:")),
    (5, "never-rolls", ("roll = rollDice()", "roll = (random.randint(1, 6), random.randint(1, 6))")),
    (6, "limit-too-high", ("turns < globalMaxTurns", "turns < 2 * globalMaxTurns")),
    (6, "ends-early", ("turns < globalMaxTurns", "turns + 1 < globalMaxTurns")),
    (6, "plays-on-at-goal", ("second < goalScore", "second <= goalScore")),
    (6, "plays-on", (LOOP, f"turns % 2 or ({LOOP})")),
    (6, "no-tie", ("if first == second:", "if False:")),
    (6, "scores-reversed", ("turn(second, first,", "turn(first, second,")),
    (6, "wrong-strategy", ("maxRollsPerTurn, strategy2)\n    print", "maxRollsPerTurn, strategy1)\n    print")),
    (6, "same-player-again", ("if turns % 2 == 1:", "if turns > 0:")),
    (6, "tells-players-by-strategy", ("if turns % 2 == 1:", "if (strategy2, strategy1)[turns % 2] == strategy1:")),
    (6, "wrong-player-scores", ("second += turn", "first += turn")),
    (6, "no-tie", ("if first == second:", "if False:"), *((f'return "{who}"', f'return "{who}", first, second') for who in ("one", "two"))),
    (6, "", *((f'return "{who}"', "return max(first, second)") for who in ("tie", "one", "two"))),
    (6, "score-replaced", ("first += turn", "first = turn")),
    (6, "returns-none", ('return "one"', 'print("one")'), ('return "two"', 'print("two")')),
    (6, "", ("if first > second:", "if first >= goalScore:")),
    (6, "", (EACH_TURN, 'print("scores:", first, second)')),
    (6, "", (EACH_TURN, 'print("Turn", turns)')),
    (6, "", (FINAL, "pass")),
    (6, "", (EACH_TURN, 'print("Turn", turns, (second, first)[turns % 2])')),
    (6, "", (EACH_TURN, "pass"), ("    " + FINAL, '        print("Turn", turns, (second, first)[turns % 2])\n    ' + FINAL)),
    (6, "counts-from-zero", (EACH_TURN, "print(f'#{turns - 1} [{first}-{second}]')")),
    (6, "counts-from-zero", (EACH_TURN, "pass"), ("    " + FINAL, '        print("Turn", turns - 1, "left", first, second)\n    ' + FINAL)),
    (7, "no-main-guard", (GUARD, "main()")),
    (7, "no-main-guard", (GUARD, "main()"), (GAME, GAME.replace("human", "alwaysHold"))),
    (7, "", (GUARD, "")),
    (7, "tie-not-announced", ('if result == "tie":', "if False:")),
    (7, "no-announcement", ('print("You win!")', "pass")),
    (7, "wrong-winner", ("The computer wins.", "Player 2 wins."), ("You win!", "Player 1 wins.")),
    (7, "wrong-winner", ('result == "one"', "result == 1")),
    (7, "wrong-winner", ('result == "one"', 'result == "two"')),
    (7, "wrong-winner", ("holdIfWinning, human)", "human, holdIfWinning)")),
    (7, "wrong-winner", ('if result == "tie":', 'if result == "two":')),
    (7, "tie-not-announced", ("Nobody wins.", "Player 1 wins")),
    (7, "tie-not-announced", ('print("Nobody wins.")', "pass"), THANKS),
    (7, "tie-not-announced", ("Nobody wins.", "It is a tie! Player 2 wins!")),
    (7, "tie-not-announced", ("Nobody wins.", "It is a tie!\\nPlayer 0 wins!")),
    (7, "no-announcement", ("The computer wins.", "The computer wins. You win!")),
    (7, "two-announcements", ('    if result == "tie":\n        print("Nobody wins.")\n    elif', "    if"), ('    else:\n        print("You win!")', '    if result == "two":\n        print("You win!")\n    else:\n        print("The players tied!")')),
    (7, "two-announcements", ("The computer wins.", "Player 1 wins!\\nIt is a tie!")),
    (7, "wrong-winner", ('result == "one"', 'result == "two"'), THANKS),
    (7, "wrong-winner", ("The computer wins.", "And the winner is...\\nPlayer 2"), ("You win!", "Winner: 1")),
    (7, "wrong-winner", ("The computer wins.", "Congratulations, Player 2!")),
    (7, "wrong-winner", ("The computer wins.", "Player 2"), ("You win!", "Player 1")),
    (7, "wrong-winner", ("The computer wins.", "Player 2 wins 11 to 0")),
    (7, "no-announcement", ("The computer wins.", "Game over. Player 1 wins."), ("You win!", "Game over.")),
    (7, "", (GUARD, GUARD.replace("main()", "input('Ready? ')"))),
    (7, "same-announcement", ('result == "one"', "result == 1"), (GAME, "result = play(int(input()), 50, 5, human, human)")),
    (7, "", (GAME, 'result = play(50, 50, 5, "holdIfWinning", human)')),
    (7, "wrong-arguments", (GAME, "result = play(50, 5, holdIfWinning, human)")),
]  # fmt: skip


@pytest.mark.parametrize("case", WRONG, ids=lambda case: f"{case[0]}-{case[1] or 'unrecognised'}")
def test_a_mistake_fails_and_is_named(case):
    number, diagnosis, *changes = case
    result = verdict("pig", edited(PIG, *changes), number)
    assert result.status == "failed", told(result)
    assert result.failure.diagnosis == diagnosis, told(result)
    assert is_brief_and_traced(result), told(result)


RIGHT = [
    (1, (DICE, "return tuple(random.choices(range(1, 7), k=2))")),
    (1, (DICE, "random.seed(); n = random.randrange(36); return [n // 6 + 1, n % 6 + 1]")),
    (2, ('choice != "h"', 'not choice.strip().lower().startswith("h")')),
    (2, ('"Yours:", oldScore', '"If you hold:", oldScore + newScore')),
    (5, ("roll = rollDice()", "roll = rollDice(); import time; time.sleep(60)")),
    (5, ("roll = rollDice()", "input('Press Enter'); roll = rollDice()")),
    (5, ("points = getScore(roll)", "points = getScore(roll=roll); getScore(roll)")),
    (6, ('return "tie"', "return None"), ('return "one"', "return True"), ('return "two"', "return False")),
    (6, ('return "one"', "return strategy1"), ('return "two"', "return strategy2")),
    (6, (EACH_TURN, 'print(f"Turn {turns}, Player {2 - turns % 2} to move: {first} for Player 1, {second} for Player 2")')),
    (6, (EACH_TURN, 'print(f"Turn {turns}: Player 2 has {second} and Player 1 has {first}")')),
    (6, (EACH_TURN, 'print(f"[{turns}] P1 {first} - {second} P2")')),
    (6, *((f'return "{who}"', f'return "{who}", first, second') for who in ("tie", "one", "two"))),
    (6, *((f'return "{who}"', "return first, second") for who in ("tie", "one", "two"))),
    (6, *((f'return "{who}"', f'return f"{who} at {{first}}-{{second}}"') for who in ("tie", "one", "two"))),
    (6, (EACH_TURN, "print(f'#{turns} [{first}-{second}]')")),
    (6, (EACH_TURN, "print('Turn', turns)"), ('print("You rolled", roll)', "print(playerScore, opponentScore)")),
    (6, ("maxRollsPerTurn, strategy2)\n    print", "strategy=lambda *s: strategy2(*s), maxRollsPerTurn=maxRollsPerTurn)\n    print")),
    (7, (GAME, "result = play(int(input('Goal? ')), 50, 5, holdIfWinning, strategy2=human)")),
    (7, (GAME, "result = play(50, 50, 5, {'1': human, '2': alwaysHold}[input('1 or 2? ')], human)")),
    (7, ('print("You win!")', 'print("You win!")\n    if input("Again? ") != "q":\n        main()')),
    (7, ("Nobody wins.", "Empate."), ("The computer wins.", "Player 2 loses."), ("You win!", "Player 2 beats 1.")),
    (7, (GAME, f"a, b = input('Name? '), input('Name? '); {GAME}"), ('"The computer wins."', "'Player', a, 'wins'"), ('"You win!"', "'Player', b, 'wins'")),
    (7, (GAME, f"a, b, goal = input(), input(), int(input()); {GAME}"), ('"The computer wins."', "a, 'wins'"), ('"You win!"', "b, 'wins'")),
    (7, (GAME, "a, b = [{'1': human, '2': alwaysHold}[input()] for _ in 'ab']; result = play(50, 50, 5, a, b)"), ('"The computer wins."', "a.__name__, 'wins'"), ('"You win!"', "b.__name__, 'wins'")),
    (7, ("holdIfWinning, human)", "human, holdIfWinning)"), ("The computer wins.", "You won."), ("You win!", "Sorry, you lose!")),
    (7, (YOU_WIN, YOU_WIN + "\n    while int(input('Type 1 to play again: ')) == 1:\n        main()")),
    (7, ("The computer wins.", "Sorry Player 2, the computer won."), ("You win!", "You beat Player 1!")),
    (7, ("The computer wins.", "You did not win. Will you win next time?"), THANKS),
    (7, ("The computer wins.", "Player 1 wins: 1\\nPlayer 2 wins: 0"), ("You win!", "Player 1 wins: 0\\nPlayer 2 wins: 1")),
    (7, ("The computer wins.", "Winner:\\nAnn\\nLoser:\\nBo"), ("You win!", "Winner:\\nBo\\nLoser:\\nAnn"), (FINAL, 'print("Ann", first, "Bo", second)')),
    (7, ("The computer wins.", "Player 1, you won!"), ("You win!", "Player 2, you won!"), ("Nobody wins.", "Neither of you won.")),
    (7, ("The computer wins.", "Winner: 1"), ("You win!", "Winner: 2"), ("Nobody wins.", "Winner: None")),
    (7, ("The computer wins.", "Hal, you win!"), ("You win!", "Ann, you win!"), (GAME, f"print('Hal against Ann'); {GAME}")),
    (7, ("Nobody wins.", "Player 1 wins, and Player 2 wins too!")),
    (7, ("Nobody wins.", "Game over, with no winner."), ("You win!", "Game over, and you win.")),
    (7, (GUARD, GUARD.replace("main()", "if input('Play? (y/n) ') == 'y': main()"))),
    (6, (EACH_TURN, 'print("Turn", turns, "against", (first, second)[turns % 2])'), ("    " + FINAL, '        print("Now", (second, first)[turns % 2])\n    ' + FINAL)),
    (6, (EACH_TURN, 'print("Turn", turns)'), ("    " + FINAL, "        print(first, second)")),
    (6, (FINAL, 'print(f"{second} for Player 2, {first} for Player 1")')),
    (7, ("The computer wins.", "甲获胜"), ("You win!", "乙获胜"), (FINAL, 'print(f"甲{first}分 乙{second}分")')),
    (7, (GAME, f"a, b = input('이름: '), input('이름: '); {GAME}"), ('"The computer wins."', "a + '님이 이겼습니다'"), ('"You win!"', "b + '님이 이겼습니다'")),
    (7, (GUARD, GUARD + "\nelse:\n    print('imported')")),
]  # fmt: skip


@pytest.mark.parametrize("case", RIGHT, ids=lambda case: str(case[0]))
def test_an_unusual_right_answer_passes(case):
    number, *changes = case
    result = verdict("pig", edited(PIG, *changes), number, seed="secret")
    assert result.status == "passed", told(result)


def test_turn_and_play_may_be_recursive():
    code = """
        def turn(score, other, goal, cap, strategy, total=0):
            roll = rollDice()
            total = getScore(roll) and total + getScore(roll)
            if total and cap > 1 and (roll[0] == roll[1] or strategy(total, score, other, goal)):
                return turn(score, other, goal, cap - 1, strategy, total)
            return total
        def play(goal, limit, cap, strategy1, strategy2, scores=(0, 0), turns=0):
            print("After turn", turns, scores)
            if max(scores) >= goal or turns == limit:
                return "tie" if scores[0] == scores[1] else ("two", "one")[scores[0] > scores[1]]
            who, scores = turns % 2, list(scores)
            scores[who] += turn(scores[who], scores[1 - who], goal, cap, (strategy1, strategy2)[who])
            return play(goal, limit, cap, strategy1, strategy2, scores, turns + 1)
    """
    assert [verdict("pig", redefined(PIG, code), n).points for n in (5, 6, 7)] == [6, 6, 4]


@pytest.mark.parametrize(
    "changes",
    [
        [("if first == second:", "if False:")],
        [('return "one"', 'print("one")'), ('return "two"', 'print("two")')],
        [("    first = 0\n", "    first = 1 / 0\n")],
        [("first += turn", "first = turn")],
        [("first += turn", "turn")],
        [("if turns % 2 == 1:", "if turns % 2 == 0:")],
        [(LOOP, LOOP.replace("and", "or"))],
    ],
)
def test_a_broken_play_costs_nothing_in_a_main_with_results_of_its_own(changes):
    text = edited(PIG, *changes)
    assert verdict("pig", text, 7, stop_at_failure=False).points == 4
    no_tie = edited(text, ('print("Nobody wins.")', 'print("You win!")'))
    assert verdict("pig", no_tie, 7, stop_at_failure=False).points == 3.5


@pytest.mark.parametrize(
    ("form", "winner"),
    [("{}, first, second", "result[0]"), ("{{'won': {}, 'turns': turns}}", "result['won']")],
)
@pytest.mark.parametrize("slip", ["first = turn", "first -= turn"])
def test_a_wrong_score_costs_nothing_in_main_whatever_form_the_result_has(form, winner, slip):
    results = [(f'return "{who}"', "return " + form.format(n)) for n, who in enumerate(WHO)]
    main = f"def main():\n {GAME}\n print(f'Player {{w}} wins' if (w := {winner}) else 'Tie')"
    text = redefined(edited(PIG, *results, ("first += turn", slip)), main)
    assert verdict("pig", text, 7, stop_at_failure=False).points == 4


def test_asking_when_there_is_no_choice_passes_with_a_note():
    text = edited(
        PIG,
        (f"not {ASK}", "not again"),
        ("        " + CAP, f"        again = {ASK}\n        {CAP}"),
    )
    result = verdict("pig", text, 5)
    assert result.status == "passed"
    assert "no choice" in result.notes[0]


@pytest.mark.parametrize(
    ("change", "points"),
    [
        (("second += turn", "second = turn"), 4),
        (("turn(second, first,", "turn(first, second,"), 4),
        (("turns % 2 == 1", "turns % 2 == 0"), 4),
        (("maxRollsPerTurn, strategy1)", "globalMaxTurns, strategy1)"), 4),
        ((" and turns < globalMaxTurns", ""), 4),
        (("turns < globalMaxTurns", "turns < 2 * globalMaxTurns"), 5),
        ((LOOP, LOOP.replace("and", "or")), 3),
        (("first += turn", "turn(first, second, goalScore, maxRollsPerTurn, strategy1); first += turn"), 2),
    ],
)  # fmt: skip
def test_one_slip_in_play_leaves_the_rules_that_it_gets_right(change, points):
    assert verdict("pig", edited(PIG, change), 6, stop_at_failure=False).points == points


REVERSED = (f"not {ASK}", ASK)
ONE_KEEPS = ("            return 0\n        total", "            return total\n        total")


@pytest.mark.parametrize(
    ("changes", "failed"),
    [
        ([REVERSED], "1"),
        ([ONE_KEEPS], "2"),
        ([(CHOICE, "if True:")], "3"),
        ([(CAP, "if rolls == maxRollsPerTurn - 1:")], "4"),
        ([(CHOICE, "if total != 15:")], "35"),
        ([("total += points", "total = points")], "15"),
        # A second slip is not hidden by the first.
        ([REVERSED, (CHOICE, "if True:")], "13"),
        ([REVERSED, (CAP, "if rolls > maxRollsPerTurn:")], "14"),
        ([(CAP, "if rolls == maxRollsPerTurn - 1 or total + playerScore >= goalScore:")], "45"),
        # A rule that is never seen at work earns nothing.
        ([(ASK, "strategy")], "15"),
        ([("total += points", "return points")], "12345"),
    ],
)
def test_a_slip_in_turn_leaves_the_rules_that_are_seen_to_be_obeyed(changes, failed):
    checks = verdict("pig", edited(PIG, *changes), 5, stop_at_failure=False).checks
    assert "".join(check.number[-1] for check in checks if check.failure) == failed


def test_a_wrong_winner_in_plays_own_words_is_placed_in_play():
    results = ('return "one"', 'return "Player 2 wins"'), ('return "two"', 'return "Player 1 wins"')
    text = redefined(edited(PIG, *results), f"def main():\n {GAME}\n print(result)")
    failure = verdict("pig", text, 7).failure
    assert (failure.diagnosis, failure.places[0].function) == ("wrong-winner", "play")


def test_a_function_that_always_holds_is_not_said_to_take_level_for_ahead():
    result = verdict("pig", edited(PIG, ("> opponentScore", "> 0")), 3, stop_at_failure=False)
    assert [check.failure.diagnosis for check in result.checks] == ["", ""]


def test_an_unguarded_main_hides_no_other_problem():
    text = edited(PIG, (GUARD, "main()"))
    assert [verdict("pig", text, n, stop_at_failure=False).points for n in (5, 6, 7)] == [6, 6, 3]


def test_a_main_that_prints_the_bare_result_does_not_announce_a_tie():
    text = redefined(PIG, f"def main():\n {GAME}\n print('Player', result, 'wins')")
    text = edited(text, ('"tie"', "0"), ('"one"', "1"), ('"two"', "2"))
    assert verdict("pig", text, 7, stop_at_failure=False).points == 3.5


@pytest.mark.parametrize(
    ("number", "change", "shown"),
    [
        (5, (CHOICE, "if True:"), "strategy(15, 0, 7, 500) gives False; True 64 return total → returns 15"),
        (6, ("second < goalScore", "second <= goalScore"), "→ calls turn(9, 20, 20, 7, strategy1) Rule:"),
        (6, ("if first == second:", "if turns < 0:"), "81 if turns < 0: → False 83 if first > second: → False"),
        (6, ("turns % 2 == 1", "(strategy2, strategy1)[turns % 2] == strategy1"), "→ calls turn(9, 0, 20, 7, strategy1) Rule:"),
        (6, ("maxRollsPerTurn, strategy1)", "globalMaxTurns, strategy1)"), "→ calls turn(0, 0, 20, 50, strategy1)"),
        (7, ('result == "one"', 'play(1, 1, 2, alwaysHold, alwaysHold) == "one"'), "calls play(1, 1, 2, alwaysHold, alwaysHold)"),
        (7, ('if result == "tie":', "if not result:"), "result = 'tie' 91 if not result: → False"),
    ],
)  # fmt: skip
def test_the_failing_case_is_shown_as_it_ran(number, change, shown):
    assert shown in flat(told(verdict("pig", edited(PIG, change), number)))


@pytest.mark.parametrize("other", ["", "def board():\n    print(total)"])
def test_a_global_that_another_function_reads_is_not_to_be_made_local(other):
    text = edited(PIG, ("    total = 0\n", ""), ("import random", f"total = 0\n{other}"))
    cause = verdict("pig", text, 5).failure.cause
    assert "`global total`" in cause
    assert ("start afresh" in cause) == (not other)


def test_a_strategy_that_is_called_under_another_name_is_told_to_lose_its_brackets():
    call = next(line for line in PIG.split("\n") if " = play(" in line)
    mended = "    a, b = human, alwaysHold\n    result = play(50, 50, 5, a(), b())"
    assert "the brackets in `a()`" in verdict("pig", edited(PIG, (call, mended)), 7).failure.cause


def test_a_turn_that_leaves_its_work_to_a_helper_shows_that_helper():
    code = """
    def turn(playerScore, opponentScore, goalScore, maxRollsPerTurn, strategy):
        return more(0, maxRollsPerTurn, lambda new: strategy(new, playerScore, opponentScore, goalScore))
    def more(total, left, goes_on):
        roll = rollDice()
        if getScore(roll) == 0:
            return 0
        total += getScore(roll)
        if left > 1 and (roll[0] == roll[1] or goes_on(total)):
            more(total, left - 1, goes_on)
        return total
    """
    assert "return total → returns 16" in flat(told(verdict("pig", redefined(PIG, code), 5)))


def test_a_bug_that_needs_an_earlier_call_is_traced_after_that_call():
    text = edited(PIG, ("    total = 0\n", "    global total\n"), ("import random", "total = 0"))
    failure = verdict("pig", text, 5).failure
    assert failure.diagnosis == "depends-on-earlier-calls"
    assert failure.ran[-1].endswith(f"returns {failure.actual}")


@pytest.mark.parametrize(
    ("change", "lines"),
    [
        (('print("You rolled", roll)', 'print("You rolled", rollDice())'), "on line 52 and again on line 54"),
        (("roll = rollDice()", "roll = rollDice()[0], rollDice()[1]"), "more than once on line 52"),
        (("total += points", "total += getScore(rollDice())"), "on line 52 and again on line 58"),
        (("    rolls = 0\n", "    rolls, roll = 0, rollDice()\n"), "on line 50 and again on line 52"),
    ],
)  # fmt: skip
def test_a_second_call_of_rolldice_is_named_and_costs_once(change, lines):
    result = verdict("pig", edited(PIG, change), 5, stop_at_failure=False)
    assert (result.points, result.failure.diagnosis) == (4.5, "rolls-twice")
    assert lines in result.failure.cause
    twice = verdict("pig", edited(PIG, change, (CHOICE, "if True:")), 5, stop_at_failure=False)
    assert [check.number for check in twice.checks if check.failure] == ["5.1", "5.3"]


@pytest.mark.parametrize(
    ("dice", "said"),
    [
        ("random.randrange(1, 6), random.randrange(1, 6)", "`random.randrange(1, 6)`, on line 10, gives 1 to 5."),
        ("random.randint(1, 6), random.randint(0, 6)", "`random.randint(0, 6)`, on line 10, gives 0 to 6."),
        ("tuple(random.choices(range(6), k=2))", "`range(6)`, on line 10, gives 0 to 5."),
        ("random.randrange(6) + 1, int(random.random() * 5) + 1", ""),
    ],
)  # fmt: skip
def test_a_wrong_range_is_named_only_if_it_gives_the_faces_seen(dice, said):
    assert verdict("pig", edited(PIG, (DICE, f"return {dice}")), 1).failure.cause == said


def test_a_game_that_goes_astray_is_not_told_by_scores_that_it_never_had():
    stuck = [("        turns += 1\n", ""), ("turns % 2 == 1", "turns == 0")]
    checks = verdict("pig", edited(PIG, *stuck), 6, stop_at_failure=False).checks
    assert all("the game goes astray. Turn 2 is" in check.failure.what for check in checks[2:])


def test_limits_that_are_crossed_by_their_names_go_to_a_ta():
    crossed = "turns, rolls = 10, 5; result = play(50, rolls, turns, holdIfWinning, human)"
    assert verdict("pig", edited(PIG, (GAME, crossed)), 7).undecided == 1
    right = crossed.replace("rolls, turns, h", "turns, rolls, h")
    assert verdict("pig", edited(PIG, (GAME, right)), 7).points == 4


def test_a_win_with_the_ties_value_is_the_game_that_is_traced():
    results = [(f'return "{who}"', f"return {n}") for who, n in zip(WHO, (0, 0, 2))]
    failure = verdict("pig", edited(PIG, *results), 6).failure
    assert failure.cause == ""
    assert "if first > second: → True" in flat(" ".join(failure.ran))


def test_a_print_along_the_way_is_not_taken_for_the_answer():
    changes = [
        ('"You rolled", roll)', "getScore(roll))"),
        ("                return total", "                break"),
    ]
    assert verdict("pig", edited(PIG, *changes), 5).failure.diagnosis == "returns-none"


def test_a_flag_that_is_set_and_undone_is_not_cut_from_a_long_turn():
    flags = "print(1)\n        print(2)\n        over = False\n        over = max(first, second) >= goalScore\n        over = turns >= globalMaxTurns"
    changes = [
        (LOOP, "not over"),
        ("    turns = 0\n", "    turns = over = 0\n"),
        ("    " + FINAL, f"        {flags}\n    {FINAL}"),
    ]
    shown = flat(told(verdict("pig", edited(PIG, *changes), 6)))
    assert "→ over = True" in shown and "globalMaxTurns → over = False" in shown


def test_an_error_is_placed_on_its_line_however_often_the_function_has_run():
    checks = verdict("pig", edited(PIG, ("    rolls = 0\n", "\n")), 5, stop_at_failure=False).checks
    with student_with("pig", "def f(n):\n if n: b = 0\n a = 1\n return b") as student:
        *_, seen = student.observe("call", [("f", (n,)) for n in [1] * 50 + [0]])
    assert ({check.failure.line for check in checks}, seen.trouble.line) == ({53}, 4)


def test_a_misspelt_guard_is_not_blamed_on_main():
    assert "Where: line 99" in flat(
        told(verdict("pig", edited(PIG, ('"__main__"', '"_main_"')), 7))
    )


def test_a_total_that_went_wrong_at_an_earlier_roll_is_traced_there():
    slip = ("total += points", "total = points if points == 15 else total + points")
    shown = flat(told(verdict("pig", edited(PIG, slip), 5)))
    assert "→ total = 15" in shown
