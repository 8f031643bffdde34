"""What students are given, in our starters and in the classic ones that older files build on.

The problems, and the names of all that is given, come from the Assignment.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from hogkit.grading.assignment import load_assignment


@dataclass(frozen=True)
class Starter:
    """The code that one game's starter gives."""

    game: str
    functions: dict[str, str]  # To be left as they are. Each with its parameters, as in a def.
    constants: dict[str, int] = field(default_factory=dict)
    defaults: dict[str, str] = field(default_factory=dict)  # For a table that says only "dice=".
    described: str = ""  # The problem whose docstring the student must write.

    @property
    def given(self) -> set[str]:
        return set(load_assignment(self.game).project.given)

    @property
    def unmarked(self) -> set[str]:
        """The rest of the given code, where nothing costs marks."""
        return self.given - {*self.functions, *self.constants}

    @property
    def problems(self) -> dict[str, str]:
        """Each problem's parameters, for a caller that has no Assignment."""
        return {p.name: p.parameter_list for p in load_assignment(self.game).problems}

    @property
    def signatures(self) -> dict[str, str]:
        return {**self.problems, **self.functions}

    @property
    def calls(self) -> dict[str, tuple[str, ...]]:
        return {p.name: tuple(p.calls) for p in load_assignment(self.game).problems if p.calls}


HOG = Starter(
    "hog",
    functions={
        "other": "who",
        "always_roll": "n",
        "winner": "strategy0, strategy1",
        "average_win_rate": "strategy, baseline=always_roll(BASELINE_NUM_ROLLS)",
    },
    constants={"GOAL_SCORE": 100, "BASELINE_NUM_ROLLS": 5, "BACON_MARGIN": 8},
    defaults={"dice": "six_sided", "goal": "GOAL_SCORE", "num_samples": "1000"},
    described="final_strategy",
)

PIG = Starter(
    "pig",
    functions=dict.fromkeys(
        ["alwaysHold", "alwaysRoll"], "newScore, oldScore, opponentScore, goalScore"
    ),
)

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
