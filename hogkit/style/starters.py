"""What students are given, in our starters and in the classic ones that older files build on.

The problems, and the names of all that is given, come from the Assignment.
"""

from __future__ import annotations

import ast
import re

from hogkit.grading.flaws import given_outline


class Starter:
    """The code that one game's starter gives."""

    def __init__(self, game: str, described: str = "") -> None:
        self.game = game
        self.described = described  # The problem whose docstring the student must write.
        outline = given_outline(game)
        self.constants = outline.numbers
        # Each given function's parameters, as in a def.
        self.functions = {name: ast.unparse(node.args) for name, node in outline.functions.items()}


HOG = Starter("hog", described="final_strategy")
PIG = Starter("pig")

STARTERS = {starter.game: starter for starter in (HOG, PIG)}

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

# A note that something is still to be written. In Spanish, "todo" is an everyday word.
TO_DO = re.compile(r"\W*(TODO\b|(?i:todo\s*(:|$)|(tbd|fixme|xxx+|fill (this |me )?in)\b))")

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
