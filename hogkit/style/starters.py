"""What students are given, in our starters and in the classic ones that older files build on.

The problems, and the names of all that is given, come from the Assignment.
"""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, field
from functools import cached_property

from hogkit.grading.outline import Outline


@dataclass(frozen=True)
class Starter:
    """The code that one game's starter gives."""

    game: str
    code: str  # The functions that are to be left as they are.
    constants: dict[str, int] = field(default_factory=dict)
    described: str = ""  # The problem whose docstring the student must write.

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.code)

    @cached_property
    def functions(self) -> dict[str, str]:
        """Each given function's parameters, as in a def."""
        return {name: ast.unparse(node.args) for name, node in self.outline.functions.items()}


_HOG_CODE = """
def other(who):
    return 1 - who

def always_roll(n):
    def strategy(score, opponent_score):
        return n
    return strategy

def winner(strategy0, strategy1):
    score0, score1 = play(strategy0, strategy1)
    if score0 > score1:
        return 0
    return 1

def average_win_rate(strategy, baseline=always_roll(BASELINE_NUM_ROLLS)):
    going_first = 1 - make_averaged(winner)(strategy, baseline)
    going_second = make_averaged(winner)(baseline, strategy)
    return (going_first + going_second) / 2
"""

_PIG_CODE = """
def alwaysHold(newScore, oldScore, opponentScore, goalScore):
    return False

def alwaysRoll(newScore, oldScore, opponentScore, goalScore):
    return True
"""

HOG = Starter(
    "hog",
    _HOG_CODE,
    constants={"GOAL_SCORE": 100, "BASELINE_NUM_ROLLS": 5, "BACON_MARGIN": 8},
    described="final_strategy",
)

PIG = Starter("pig", _PIG_CODE)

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
