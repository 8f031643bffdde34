"""Files with two and three slips at once: every cause is of a slip that shows in that very case."""

import random
from functools import cache
from itertools import combinations

import pytest
from helpers import classic, edited
from verdicts import student_with

from hogkit.engine.assignment import load_assignment
from hogkit.engine.report import failure_lines
from hogkit.engine.run import Grading, Options
from hogkit.hog.rules import CLASSIC, Rules
from hogstaff.course.rules import read_rule
from hogstaff.course.rules.compiler import compile_rule

BACON = "max(opponent_score // 10, opponent_score % 10) + 1"
WILD = "(score + opponent_score) % 7 == 0"
SWAP = "score0 == 2 * score1 or score1 == 2 * score0"
FRESH = {"bacon": "digit-gap 3", "wild": "sum-multiple 5", "swap": "gap 15"}
TO_FRESH = [
    (BACON, "abs(opponent_score // 10 - opponent_score % 10) + 3"),
    ("% 7 == 0", "% 5 == 0"),
    (SWAP, "score0 - score1 == 15 or score1 - score0 == 15"),
    ("opponent_score == 2 * after", "opponent_score - after == 15"),
    ("after == 2 * opponent_score", "after - opponent_score == 15"),
]
ASK = "strategy(total, playerScore, opponentScore, goalScore)"

# By problem: the diagnoses that would be true of each slip, and its edit.
# An edit that suits only one set of rules is passed over under the other.
HOG_SLIPS = {
    1: [
        ("stops-at-first-one rolls-once", "pig_out = True", "return 1"),
        ("ignores-dice", "outcome = dice()", "outcome = six_sided()"),
        ("one-roll-off ignores-dice", "in range(num_rolls)", "in range(1, num_rolls)"),
        ("rolls-again", "total += outcome", "total += dice()"),
        ("last-die-only", "total += outcome", "total = outcome"),
        ("no-pig-out", "if pig_out:", "if pig_out is None:"),
        ("pig-out-scores-zero", "        return 1\n    return t", "        return 0\n    return t"),
        ("prints-instead-of-returning returns-none", "    return total", "    print(total)"),
        ("", "    total = 0\n", "    total = 1\n"),
        ("or-without-comparison always-pigs-out", "if outcome == 1:", "if outcome == 0 or 1:"),
    ],
    2: [
        ("digit-by-slash", "// 10", "/ 10"),
        ("bacon-without-one", "% 10) + 1", "% 10)"),
        ("bacon-without-one", "% 10) + 3", "% 10)"),
        ("bacon-smaller-digit", "return max(", "return min("),
        ("bacon-negative-gap", "return abs(", "return ("),
        ("ignores-dice", "return roll_dice(num_rolls, dice)", "return roll_dice(num_rolls)"),
        ("", "if num_rolls == 0:", "if num_rolls <= 1:"),
        ("returns-none prints-instead-of-returning", "return bacon(opponent_score)", "return print(bacon(opponent_score))"),
    ],
    3: [
        ("wild-without-brackets", "(score + opponent_score) %", "score + opponent_score %"),
        ("zero-not-wild", " == 0:\n        return four", " == 0 < score + opponent_score:\n        return four"),
        ("returns-a-number", "return six_sided", "return six_sided()"),
        ("name-in-quotes", "return four_sided", "return 'four_sided'"),
    ],
    4: [
        ("ignores-goal plays-on", "score0 < goal and score1 < goal", "score0 < 100 and score1 < 100"),
        ("plays-on-at-goal plays-on", "while score0 <", "while score0 <="),
        ("plays-on", " and score1 <", " or score1 <"),
        ("missed-swap wrong-swap-test", " or score1 == 2 * score0", ""),
        ("missed-swap wrong-swap-test", " or score1 - score0 == 15", ""),
        ("no-last-swap missed-swap wrong-swap-test", "        if score0 ", "        if max(score0, score1) >= goal: break\n        if score0 "),
        ("swap-overwrites", "score0, score1 = score1, score0", "score0 = score1; score1 = score0"),
        ("score-replaced", "score0 += take", "score0 = take"),
        ("scores-reversed scores-not-passed", "strategy1(score1, score0)", "strategy1(score0, score1)"),
        ("bacon-from-own-score", "), score0, dice)", "), score1, dice)"),
        ("wrong-dice", "select_dice(score0, score1)", "six_sided"),
        ("players-reversed", "who = 0\n", "who = 1\n"),
        ("asks-twice", "        if who == 0:\n", "        if who == 0:\n            strategy0(score0, score1)\n"),
        ("result-reversed", "    return score0, score1", "    return score1, score0"),
        ("changed-given same-player-again", "return 1 - who", "return who - 1"),
        ("changed-given ends-early", "GOAL_SCORE = 100", "GOAL_SCORE = 50"),
    ],
    5: [
        ("rounds-the-mean", "result / num_samples", "result // num_samples"),
        ("one-sample-off", "range(num_samples)", "range(num_samples + 1)"),
        ("ignores-num-samples", "range(num_samples)", "range(1000)"),
        ("", "result = 0", "result = 1"),
        ("", "result += fn", "result = fn"),
        ("wrong-arguments", "fn(*args)", "fn()"),
        ("args-not-unpacked", "fn(*args)", "fn(args)"),
    ],
    6: [
        ("always-the-last", "best, best_mean = num_rolls, mean", "best = num_rolls"),
        ("mean-against-dice", "mean > best_mean", "mean > best"),
        ("index-for-dice", "    return best\n", "    return best - 1\n"),
        ("returns-the-mean", "    return best\n", "    return best_mean\n"),
        ("stops-at-nine", "range(1, 11)", "range(1, 10)"),
        ("ignores-dice", "(roll_dice)(num_rolls, dice)", "(roll_dice)(num_rolls)"),
        ("other-wording", "'dice scores'", "'dice'"),
        ("prints-running-best", ", mean, 'on", ", max(mean, best_mean), 'on"),
    ],
    7: [
        ("margin-off-by-one", ") >= BACON", ") > BACON"),
        ("constants-as-numbers", " BACON_MARGIN:", " 8:"),
        ("constants-as-numbers", "0\n    return BASELINE_NUM_ROLLS", "0\n    return 5"),
        ("bacon-from-own-score needless-special-case", "if bacon(opponent_score)", "if bacon(score)"),
        ("needless-special-case", "BACON_MARGIN points.\"\"\"\n", "BACON_MARGIN points.\"\"\"\n    if score > 95: return 1\n"),
    ],
    8: [
        ("inexact-double", "opponent_score == 2 * after", "opponent_score // 2 == after"),
        ("swap-at-least", "opponent_score - after == 15", "opponent_score - after >= 15"),
        ("misses-harmful-swap", "        return BASELINE_NUM_ROLLS\n", "        pass\n"),
        ("misses-helpful-swap misses-harmful-swap swap-before-bacon", "after = score + bacon(opponent_score)", "after = score"),
        ("bacon-without-one misses-helpful-swap misses-harmful-swap", "after = score + bacon(opponent_score)", "after = score + bacon(opponent_score) - 1"),
        ("never-takes-bacon", "return bacon_strategy(score, opponent_score)", "return BASELINE_NUM_ROLLS"),
        ("constants-as-numbers", "        return BASELINE_NUM_ROLLS\n", "        return 5\n"),
    ],
}  # fmt: skip
PIG_SLIPS = {
    3: [
        ("level-holds", "> opponentScore", ">= opponentScore"),
        ("ignores-old-score", "oldScore + newScore", "newScore"),
        ("answers-reversed", "return False\n    return True", "return True\n    return False"),
    ],
    4: [
        ("two-ones-score-zero", "roll[0] == roll[1]:", "roll[0] == roll[1] != 1:"),
        ("scored-as-sum", "return 15", "return sum(roll)"),
        ("one-die-checked", "if 1 in roll:", "if roll[0] == 1:"),
        ("", "return roll[0] + roll[1]", "return roll[0] * roll[1]"),
    ],
    5: [
        ("holds-after-doubles", "if roll[0] != roll[1]:", "if True:"),
        ("two-ones-end-turn", "if points == 0:", "if 1 in roll:"),
        ("one-keeps-points", "            return 0\n", "            return total\n"),
        ("cap-too-high", "rolls == maxRollsPerTurn", "rolls > maxRollsPerTurn"),
        ("cap-too-low", "rolls == maxRollsPerTurn", "rolls + 1 == maxRollsPerTurn"),
        ("answers-reversed", "if not strategy", "if strategy"),
        ("returns-total-score", "                return total", "                return total + playerScore"),
        ("last-roll-only roll-for-turn", "total += points", "total = points"),
        ("arguments-out-of-order", "(total, playerScore,", "(playerScore, total,"),
        ("rolls-twice", '"You rolled", roll)', '"You rolled", rollDice())'),
    ],
    6: [
        ("limit-too-high", "turns < globalMaxTurns", "turns <= globalMaxTurns"),
        ("plays-on-at-goal", "second < goalScore", "second <= goalScore"),
        ("plays-on", "first < goalScore and ", ""),
        ("no-tie", "if first == second:", "if False:"),
        ("scores-reversed", "turn(second, first,", "turn(first, second,"),
        ("wrong-strategy", "maxRollsPerTurn, strategy2)\n    print", "maxRollsPerTurn, strategy1)\n    print"),
        ("score-replaced", "first += turn", "first = turn"),
        ("wrong-player-scores same-player-again", "second += turn", "first += turn"),
        ("turns-for-rolls", "goalScore, maxRollsPerTurn, strategy1)", "goalScore, globalMaxTurns, strategy1)"),
        ("counts-from-zero", '"Turn", turns,', '"Turn", turns - 1,'),
        ("returns-none", 'return "one"', 'print("one")'),
    ],
}  # fmt: skip


@cache
def term(name):
    """Return the assignment, a right file and the slips that suit it."""
    game = name.split()[-1]
    assignment, right = load_assignment(game), classic(game)
    if name == "fresh hog":
        rules = Rules(
            *(compile_rule(read_rule(*rule)) for rule in FRESH.items()), CLASSIC.thresholds
        )
        assignment, right = assignment.for_course(rules, {}), edited(right, *TO_FRESH)
    slips = HOG_SLIPS if game == "hog" else PIG_SLIPS
    return assignment, right, {n: [s for s in each if s[1] in right] for n, each in slips.items()}


def with_slips(right, slips):
    """Return the file, or "" if two of the edits are of one place."""
    for _, old, new in slips:
        if right.count(old) != 1:
            return ""
        right = right.replace(old, new)
    return right


def every_file(name):
    _, right, slips = term(name)
    return [
        (name, number, chosen)
        for number, each in slips.items()
        for chosen in (*combinations(each, 2), *combinations(each, 3))
        if all(with_slips(right, order) for order in (chosen, chosen[::-1]))
    ]


def as_far_as_shown(seen, focus):
    """Return what was observed, less any turns after the one that is shown."""
    if focus is not None and len(turns := seen.facts.get("turns", ())) > focus:
        return str(turns[: focus + 1]), seen.printed[:200]
    asks = seen.facts.get("asks", [])
    # A question that is put twice has no rolls the first time, and the same scores.
    starts = [
        n for n, ask in enumerate(asks) if not n or asks[n - 1][4] or asks[n - 1][:3] != ask[:3]
    ]
    if focus is not None and len(starts) > focus:
        return str(asks[: starts[focus]]), asks[starts[focus]][:3]
    return str(seen.facts)


def untrue_causes(name, number, slips):
    """Yield each cause that no slip bears out, with its failure."""
    assignment, right, _ = term(name)
    game, problem = assignment.game, assignment.find(str(number))
    with student_with(game, with_slips(right, slips)) as student:
        grading = Grading(assignment, student, Options(seed="secret"))
        failures = [check.failure for check in grading.verdict(problem).checks if check.failure]
        observed = [failure.seen for failure in failures]
        grading.explain(problem)
    assert failures

    def changes_the_case(slip, failure, seen):
        def shown_by(chosen):
            with student_with(game, with_slips(right, chosen)) as changed:
                _, cases, place = seen.after
                again = changed.observe(seen.asked[0], cases[: place + 1])[-1]
            return as_far_as_shown(again, failure.focus)

        shown = as_far_as_shown(seen, failure.focus)
        # Two slips can each give the very same wrong result. Then either is a true cause.
        return shown_by([s for s in slips if s != slip]) != shown or shown_by([slip]) == shown

    for failure, seen in zip(failures, observed):
        assert failure.ran, failure_lines(failure)
        named = [slip for slip in slips if failure.diagnosis in slip[0].split()]
        if failure.cause and not any(changes_the_case(slip, failure, seen) for slip in named):
            yield "\n".join(failure_lines(failure))


FILES = [
    file
    for name, number in (("classic hog", 35), ("fresh hog", 35), ("pig", 25))
    for file in random.Random(name).sample(every_file(name), number)
]


@pytest.mark.parametrize("file", FILES, ids=lambda file: f"{file[0]}-{file[1]}-{len(file[2])}")
def test_every_cause_is_a_slip_whose_mending_changes_the_case_shown(file):
    assert list(untrue_causes(*file)) == []
