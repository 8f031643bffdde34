"""Check your hog.py. You don't need to change this file.

python3 hog_grader.py            each problem in order, until one fails
python3 hog_grader.py -q 1       one problem
python3 hog_grader.py -q 1 -u    predict a few results before you write it
python3 hog_grader.py --help     everything else
"""

import sys

from hogkit.grading.process import start_early

if __name__ == "__main__":
    start_early("hogkit.hog.probes")

from hogkit.grading.assignment import Assignment, Problem
from hogkit.grading.cli import main
from hogkit.grading.limits import SLOW
from hogkit.hog import bacon_helpers, swap_helpers
from hogkit.hog import check_averages as averages
from hogkit.hog import check_play as games
from hogkit.hog import check_strategies as strategies
from hogkit.hog import check_turns as turns
from hogkit.hog.project import PROJECT

PROBLEMS = [
    Problem(
        1,
        "roll_dice(num_rolls, dice=six_sided)",
        [(0.75, turns.adds_the_dice), (0.75, turns.pigs_out), (0.5, turns.rolls_every_die)],
    ),
    Problem(
        2,
        "take_turn(num_rolls, opponent_score, dice=six_sided)",
        [(0.5, turns.takes_free_bacon), (0.5, turns.rolls_the_dice)],
        builds_on=[1],
        faulty_helpers=bacon_helpers.faulty_in_take_turn,
    ),
    Problem(
        3,
        "select_dice(score, opponent_score)",
        [(0.75, turns.goes_hog_wild), (0.25, turns.uses_the_current_dice)],
    ),
    Problem(
        4,
        "play(strategy0, strategy1, goal=GOAL_SCORE)",
        [
            (1, games.takes_turns),
            (0.5, games.picks_the_dice),
            (0.75, games.swaps_scores),
            (0.5, games.stops_at_the_goal),
            (0.25, games.plays_whole_games),
        ],
        builds_on=[1, 2, 3],
        faulty_helpers=swap_helpers.faulty_in_play,
    ),
    Problem(
        5,
        "make_averaged(fn, num_samples=1000)",
        [
            (1, averages.returns_the_mean),
            (0.5, averages.takes_every_sample),
            (0.5, averages.starts_afresh),
        ],
    ),
    Problem(
        6,
        "max_scoring_num_rolls(dice=six_sided)",
        [(1, averages.returns_the_best), (1, averages.prints_each_mean)],
        builds_on=[1, 2, 5],
        limit=SLOW,
    ),
    Problem(
        7,
        "bacon_strategy(score, opponent_score)",
        [(0.75, strategies.takes_bacon), (0.25, strategies.bacon_follows_constants)],
        builds_on=[1, 2],
        faulty_helpers=bacon_helpers.faulty_in_bacon_strategy,
    ),
    Problem(
        8,
        "swap_strategy(score, opponent_score)",
        [
            (0.75, strategies.seeks_helpful_swaps),
            (0.5, strategies.avoids_harmful_swaps),
            (0.5, strategies.otherwise_takes_bacon),
            (0.25, strategies.swap_follows_constants),
        ],
        builds_on=[1, 2, 4, 7],
    ),
    Problem(
        9,
        "final_strategy(score, opponent_score)",
        [(3, strategies.beats_the_baseline)],
        builds_on=[1, 2, 3, 4, 5, 6, 7, 8],
        limit=SLOW,
    ),
]
ASSIGNMENT = Assignment(PROJECT, PROBLEMS)

if __name__ == "__main__":
    sys.exit(main(ASSIGNMENT))
