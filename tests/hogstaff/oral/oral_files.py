"""Hog files written in different ways, for the tests of the oral questions."""

from random import Random

from helpers import classic, edited, redefined

from hogstaff.demo import student_file

PLAIN = classic("hog")

RECURSIVE = redefined(
    PLAIN,
    """
    def roll_dice(num_rolls, dice=six_sided):
        outcome = dice()
        if num_rolls == 1:
            return outcome
        rest = roll_dice(num_rolls - 1, dice)
        total = 1 if 1 in (outcome, rest) else outcome + rest
        return total

    def play(strategy0, strategy1, goal=GOAL_SCORE):
        def go(mover, waiter, mine, theirs, who):
            if max(mine, theirs) >= goal:
                return (theirs, mine) if who else (mine, theirs)
            mine += take_turn(mover(mine, theirs), theirs, select_dice(mine, theirs))
            if mine == 2 * theirs or theirs == 2 * mine:
                mine, theirs = theirs, mine
            result = go(waiter, mover, theirs, mine, 1 - who)
            return result
        return go(strategy0, strategy1, 0, 0, 0)

    def final_strategy(score, opponent_score):
        if (score > opponent_score and  # Ahead.
                score > 80):
            return 2
        elif(lead := score - opponent_score) > 10:
            return 4
        return 6
    """,
)

TERSE = redefined(
    PLAIN,
    """
    def roll_dice(num_rolls, dice=six_sided):
        return (lambda rolls: 1 if 1 in rolls else sum(rolls))([dice() for _ in range(num_rolls)])

    def play(strategy0, strategy1, goal=GOAL_SCORE):
        s = [0, 0]; w = 0
        while max(s) < goal:
            mine, theirs = [s[i] for i in (w, 1 - w)]
            s[w] += take_turn([strategy0, strategy1][w](mine, theirs), theirs,
                              select_dice(*s))
            if max(s) == 2 * min(s): s.reverse()
            s = [points for points in s]  # Café: the columns count bytes. `ticks`
            w = 1 - w
        return tuple(s)

    def make_averaged(fn, num_samples=1000):
        return lambda *args: sum(fn(*args) for _ in range(num_samples)) / num_samples

    def swap_strategy(score, opponent_score):
        größe = score + bacon(opponent_score); print(f"{größe + 1} é")
        if 2 * größe == opponent_score: return 0
        return 5 if größe == 2 * opponent_score else bacon_strategy(score, opponent_score)

    def final_strategy(score, opponent_score):
        return swap_strategy(score, opponent_score) and (4 if score > opponent_score else 6)
    """,
)

# Each call is right only as the first, so an answer from a used module would be false.
FORGETFUL = redefined(
    PLAIN,
    """
    def roll_dice(num_rolls, dice=six_sided, rolls=[]):
        for _ in range(num_rolls):
            rolls.append(dice())
        return 1 if 1 in rolls else sum(rolls)

    def final_strategy(score, opponent_score):
        global turns
        turns += 1
        if turns % 2 == 0:
            return 3
        if score > opponent_score:
            return 4
        return 6

    turns = 0
    """,
)

CHANCY = redefined(
    edited(PLAIN, ("outcome = dice()", "outcome = six_sided()")),
    """
    def bacon_strategy(score, opponent_score):
        return 0 if bacon(opponent_score) >= LUCKY else 5

    def final_strategy(score, opponent_score):
        import random
        if random.Random().random() < 0.99:
            return 6
        if score > opponent_score:
            return 4
        return 5

    LUCKY = 6 + four_sided()
    """,
)

TABLED = redefined(
    PLAIN,
    """
    def final_strategy(score, opponent_score):
        return TABLE[score, opponent_score]

    TABLE = {}
    for mine in range(100):
        for theirs in range(100):
            TABLE[mine, theirs] = swap_strategy(mine, theirs) and 4 + (theirs - mine) // 30
    print(roll_dice(5))
    name = input("Your name? ")
    """,
)

ENDLESS = edited(
    PLAIN,
    ("while score0 < goal and score1 < goal:", "while True:"),
    ("    assert opponent_score < 100, 'The game should be over.'\n", ""),
)
STUBBORN = redefined(
    PLAIN,
    """
    def roll_dice(num_rolls, dice=six_sided):
        while True:
            try:
                while True:
                    num_rolls += 1
            except:
                pass
    """,
)

FILES = {
    "plain": PLAIN,
    "recursive": RECURSIVE,
    "terse": TERSE,
    "forgetful": FORGETFUL,
    "chancy": CHANCY,
    "tabled": TABLED,
    "endless": ENDLESS,
    "stubborn": STUBBORN,
    "buggy": student_file(Random(1), ("stops-early", "ignores-goal", "floor-division", "rounds")),
    "raises": edited(PLAIN, ("opponent_score == 2 * after", "opponent_score / score == 2")),
    "half": student_file(Random(2), last=4),
    "unstarted": student_file(Random(3), last=0),
    "syntax": student_file(Random(4), ("syntax-error",)),
    "garbage": "This is my (essay about Hog.\n",
    "nothing": "",
}

# Each is one slip, though it fails several checks or problems.
ONE_BUG = {
    "two checks": [("opponent_score == 2 * after", "opponent_score / score == 2")],
    "every call": [("return result / num_samples", "return result")],
    "a helper": [("% 10) + 1", "% 10)")],
    "a helper that raises": [("% 10) + 1", "% 10) + one")],
    "copied": [
        ("return bacon(opponent_score)", "return max(divmod(opponent_score, 10))"),
        ("if bacon(opponent_score) >=", "if max(divmod(opponent_score, 10)) >="),
    ],
}

_DEF = "def final_strategy(score, opponent_score):\n    "
_SIMULATES = "RATE = sum(winner(always_roll(4), always_roll(5)) for _ in range(5000))\n"
# Each comes with what its keys must say.
STRATEGIES = {
    "constant": (_DEF + "return 6", "It returns `6`.*→ returns 6"),
    "one line": (_DEF + "return 4 + (score < opponent_score)", "It returns `[45]`"),
    "made": ("final_strategy = always_roll(6)", "It returns `6`"),
    "lambda": ("final_strategy = lambda a, b: 4 if a > b else 6", "It returns `[46]`"),
    "table": (
        "DICE = [6, 5, 4, 3]\n" + _DEF + "return DICE[score // 25]",
        r"It returns `\d`.*DICE\[score // 25\]",
    ),
    "helper": (
        "def pick(lead):\n    if lead > 0:\n        return 4\n    return 6\n"
        + (_DEF + "return pick(score - opponent_score)"),
        "if lead > 0: +→ (True|False)",
    ),
    "long loop": (_DEF + "for n in range(900):\n        score += n\n    return 5", "returns `5`"),
    "random": (_DEF + "return 2 + four_sided()", "may not be fixed.*`3`, `4`, `5` and `6`"),
    "clock": ("import time\n" + _DEF + "return int(time.time()) % 9", "may not be fixed"),
    "drawn at import": ("N = four_sided()\n" + _DEF + "return N", "may not be fixed"),
    "slow import": (_SIMULATES + _DEF + "return 3 + (score > 50)", "It returns `[34]`"),
    "raises": (_DEF + "return scor + 1", "Free Bacon gives.*could not be run"),
    "endless": (_DEF + "while True:\n        score += 1", "could not be run"),
    "unreadable": (_DEF + "return 4 if score = 3 else 5", "could not be run"),
}
