"""What students are given, in our starters and in the classic ones that older files build on."""

from __future__ import annotations

import re


class Starter:
    """The facts about one game's starter. Functions map to their parameters, as in a def."""

    def __init__(
        self,
        *,
        number: int,
        title: str,
        problems: dict[str, str],
        functions: dict[str, str],
        constants: dict[str, int],
        unmarked: set[str],
        calls: dict[str, tuple[str, ...]],
    ) -> None:
        self.number = number
        self.title = title
        self.problems = problems
        self.functions = functions  # Given, and to be left as they are.
        self.constants = constants
        self.calls = calls  # What each problem's docstring says that it must use.
        self.unmarked = unmarked  # The rest of the given code, where nothing costs marks.
        self.given = {*functions, *constants, *unmarked}
        self.signatures = {**problems, **functions}

    def parameters(self, name: str) -> list[str]:
        """Return the parameter names that the starter chose for the function NAME."""
        return re.findall(r"(?:^|, )(\w+)", self.signatures.get(name, ""))


_HOG_STRATEGY = "score, opponent_score"
_PIG_STRATEGY = "newScore, oldScore, opponentScore, goalScore"

HOG = Starter(
    number=10,
    title="Composition",
    problems={
        "roll_dice": "num_rolls, dice=six_sided",
        "take_turn": "num_rolls, opponent_score, dice=six_sided",
        "select_dice": "score, opponent_score",
        "play": "strategy0, strategy1, goal=GOAL_SCORE",
        "make_averaged": "fn, num_samples=1000",
        "max_scoring_num_rolls": "dice=six_sided",
        "bacon_strategy": _HOG_STRATEGY,
        "swap_strategy": _HOG_STRATEGY,
        "final_strategy": _HOG_STRATEGY,
    },
    functions={
        "other": "who",
        "always_roll": "n",
        "winner": "strategy0, strategy1",
        "average_win_rate": "strategy, baseline=always_roll(BASELINE_NUM_ROLLS)",
    },
    constants={"GOAL_SCORE": 100, "BASELINE_NUM_ROLLS": 5, "BACON_MARGIN": 8},
    unmarked={
        *("Dice", "Strategy", "experiment", "run_experiments", "run"),
        # The classic starter's command line.
        *("get_int", "interactive_dice", "make_interactive_strategy"),
        *("roll_dice_interactive", "take_turn_interactive", "play_interactive"),
    },
    calls={
        "take_turn": ("roll_dice",),
        "play": ("select_dice", "take_turn"),
        "max_scoring_num_rolls": ("make_averaged", "roll_dice"),
    },
)

PIG = Starter(
    number=8,
    title="Style",
    problems={
        "rollDice": "",
        "human": _PIG_STRATEGY,
        "holdIfWinning": _PIG_STRATEGY,
        "getScore": "roll",
        "turn": "playerScore, opponentScore, goalScore, maxRollsPerTurn, strategy",
        "play": "goalScore, globalMaxTurns, maxRollsPerTurn, strategy1, strategy2",
        "main": "",
    },
    functions={"alwaysHold": _PIG_STRATEGY, "alwaysRoll": _PIG_STRATEGY},
    constants={},
    unmarked={"Strategy", "settings", "findStrategies", "readFlags", "runCommandLine"},
    calls={"turn": ("rollDice", "getScore"), "play": ("turn",), "main": ("play",)},
)

STARTERS = {"hog": HOG, "pig": PIG}

# The classic play begins by setting these, whether or not the student has a use for them.
CLASSIC_PLAY_VARIABLES = {"who", "score", "opponent_score"}

# A line that a starter puts where an answer goes. Left behind, it is still not the student's.
STUB_LINE = re.compile(
    r"(raise NotImplementedError\b.*|pass|\.\.\.|return 5|return score, opponent_score"
    r"|who = 0|score, opponent_score = 0, 0)\s*(#.*)?$"
)

# A comment that a starter wrote, or that marks where an answer is.
STUB_COMMENT = re.compile(
    r"YOUR CODE HERE|(BEGIN|END) SOLUTION|STARTER:|Replace this statement|You may wish to change"
    r"|Which player is about to take a turn"
)

# What the docstring of final_strategy says before a student has described anything.
STRATEGY_PROMPT = """
Problem 9. Return a number of dice, an int from 0 to 10, that wins often.
The grader works out your exact win rate against always_roll(5), under the
true rules, as the mean of going first and second. Unless your course sets
other lines, 0.59 earns 3 points, 0.585 earns 2 and 0.575 earns 1.
It asks about every pair of scores, and allows 60 seconds for them all.
A strategy that uses randomness or memory gets a seeded estimate instead.
*** DESCRIBE YOUR STRATEGY HERE ***
Write a brief description of your final strategy.
*** YOUR DESCRIPTION HERE ***
*** YOUR CODE HERE ***
"""

# Only the docstring that our pig.py starts with names the grader and this flag.
PIG_DOCSTRING_SIGN = "pig_grader.py -"
