"""Check your hog.py. You don't need to change this file.

python3 hog_grader.py            each problem in order, until one fails
python3 hog_grader.py -q 1       one problem
python3 hog_grader.py -q 1 -u    predict a few results before you write it
python3 hog_grader.py --help     everything else
"""

import sys

from hogkit.engine.process import start_early

if __name__ == "__main__":
    start_early("hogkit.worker.hog")

from hogkit.engine import cli
from hogkit.engine.assignment import Assignment
from hogkit.hog.problems import (
    bacon_strategy,
    final_strategy,
    make_averaged,
    max_scoring_num_rolls,
    play,
    roll_dice,
    select_dice,
    swap_strategy,
    take_turn,
)
from hogkit.hog.project import PROJECT

PROBLEMS = [
    roll_dice.PROBLEM,
    take_turn.PROBLEM,
    select_dice.PROBLEM,
    play.PROBLEM,
    make_averaged.PROBLEM,
    max_scoring_num_rolls.PROBLEM,
    bacon_strategy.PROBLEM,
    swap_strategy.PROBLEM,
    final_strategy.PROBLEM,
]

ASSIGNMENT = Assignment(PROJECT, PROBLEMS)

if __name__ == "__main__":
    sys.exit(cli.main(ASSIGNMENT))
