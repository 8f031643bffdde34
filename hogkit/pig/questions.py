"""What pig_grader.py -u asks, by problem."""

from hogkit.grading.predict import Question
from hogkit.pig import rules

_TURN = "turn(20, 30, 50, 3, alwaysRoll)"

_BY_FUNCTION = {
    "rollDice": [
        Question(">>> len(rollDice())", "2", "One roll is a tuple of two dice."),
        Question(
            "How many different tuples can rollDice return?",
            "36",
            "Each die has 6 faces, and neither depends on the other.",
            {"21": "(2, 5) and (5, 2) are different tuples.", "11": "That is the number of sums."},
        ),
    ],
    "human": [
        Question(
            "The player types h.\n>>> human(9, 0, 0, 50)",
            "False",
            "A strategy answers the question 'roll again?', and h means hold.",
        ),
        Question(
            "The player types banana.\n>>> human(9, 0, 0, 50)", "True", "Anything but h rolls."
        ),
    ],
    "holdIfWinning": [
        Question(
            ">>> holdIfWinning(9, 10, 18, 50)",
            "False",
            "9 and 10 make 19, which is ahead of 18, so it holds. False means hold.",
        ),
        Question(
            ">>> holdIfWinning(8, 10, 18, 50)",
            "True",
            "8 and 10 make 18. Level is not ahead, so it rolls. True means roll.",
        ),
    ],
    "getScore": [
        Question(">>> getScore((6, 1))", "0", rules.SINGLE_ONE, {"7": "One of these dice is a 1."}),
        Question(
            ">>> getScore((4, 4))",
            "15",
            rules.DOUBLES_RULE,
            {"8": "These dice match.", "23": "The bonus replaces the sum."},
        ),
        Question(">>> getScore((1, 1))", "15", rules.DOUBLES_RULE, {"0": "That takes just one 1."}),
    ],
    "turn": [
        Question(
            f"The rolls are (6, 3), then (5, 1).\n>>> {_TURN}",
            "0",
            rules.SINGLE_ONE,
            {"9": "A single 1 takes away more than its own roll.", "20": "Only this turn counts."},
        ),
        Question(
            f"The rolls are (6, 3), (2, 4), (5, 5), then (3, 1) if needed.\n>>> {_TURN}",
            "30",
            rules.CAP_RULE,
            {"0": "How many rolls does this turn allow?", "50": "Only this turn's points count."},
        ),
    ],
    "play": [
        Question(
            "With globalMaxTurns = 5 and nobody near the goal, how many turns does Player 2 get?",
            "2",
            "The limit counts both players' turns together, and Player 1 starts.",
        ),
        Question(
            "The turns run out at 23 each. What does play return, as its docstring suggests?",
            "0",
            "Equal scores are a tie, which has a value of its own.",
        ),
    ],
    "main": [
        Question(
            "Someone types import pig. How many games should start?",
            "0",
            "main runs only when the file is the script.",
        ),
    ],
}


def questions(rules: None) -> dict[str, list[Question]]:
    """Return the questions by function name. Pig has no rules for a course to choose."""
    return _BY_FUNCTION
