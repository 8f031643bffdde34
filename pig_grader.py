"""Check your pig.py. You don't need to change this file.

python3 pig_grader.py            each problem in order, until one fails
python3 pig_grader.py -q 1       one problem
python3 pig_grader.py -q 1 -u    predict a few results before you write it
python3 pig_grader.py --help     everything else
"""

import sys

from hogkit.grading.process import start_early

if __name__ == "__main__":
    start_early("hogkit.pig.probes")

from hogkit.grading.assignment import Assignment, Problem
from hogkit.grading.cli import main
from hogkit.pig import check_basics as basics
from hogkit.pig import check_main as script
from hogkit.pig import check_play as games
from hogkit.pig import check_turn as turns
from hogkit.pig.project import PROJECT

PROBLEMS = [
    Problem(1, "rollDice()", [(2, basics.gives_two_dice), (2, basics.is_fair)]),
    Problem(
        2,
        "human(newScore, oldScore, opponentScore, goalScore)",
        [(3, basics.obeys_the_answer), (1, basics.shows_the_scores)],
    ),
    Problem(
        3,
        "holdIfWinning(newScore, oldScore, opponentScore, goalScore)",
        [(3, basics.holds_when_ahead), (1, basics.rolls_when_level)],
    ),
    Problem(
        4,
        "getScore(roll)",
        [(2, basics.scores_the_sum), (2, basics.scores_a_single_one), (2, basics.scores_doubles)],
    ),
    Problem(
        5,
        "turn(playerScore, opponentScore, goalScore, maxRollsPerTurn, strategy)",
        [
            (1.5, turns.rolls_until_held),
            (1, turns.loses_all_on_a_one),
            (1.5, turns.rolls_again_on_doubles),
            (1, turns.obeys_the_cap),
            (1, turns.asks_the_strategy),
        ],
        builds_on=[4],
    ),
    Problem(
        6,
        "play(goalScore, globalMaxTurns, maxRollsPerTurn, strategy1, strategy2)",
        [
            (2, games.alternates_to_the_goal),
            (1, games.stops_at_the_limit),
            (1, games.names_the_winner),
            (1, games.allows_a_tie),
            (1, games.reports_the_game),
        ],
        builds_on=[4, 5],
    ),
    Problem(
        7,
        "main()",
        [
            (1, script.calls_play),
            (1.5, script.announces_the_winner),
            (0.5, script.announces_a_tie),
            (1, script.runs_only_as_script),
        ],
        builds_on=[4, 5, 6],
    ),
]
ASSIGNMENT = Assignment(PROJECT, PROBLEMS)

if __name__ == "__main__":
    sys.exit(main(ASSIGNMENT))
