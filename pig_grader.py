"""Check your pig.py. You don't need to change this file.

python3 pig_grader.py            each problem in order, until one fails
python3 pig_grader.py -q 1       one problem
python3 pig_grader.py -q 1 -u    predict a few results before you write it
python3 pig_grader.py --help     everything else
"""

import sys

from hogkit.engine.process import start_early

if __name__ == "__main__":
    start_early("hogkit.worker.pig")

from hogkit.engine import cli
from hogkit.engine.assignment import Assignment
from hogkit.pig.problems import get_score, hold_if_winning, human, main, play, roll_dice, turn
from hogkit.pig.project import PROJECT

PROBLEMS = [
    roll_dice.PROBLEM,
    human.PROBLEM,
    hold_if_winning.PROBLEM,
    get_score.PROBLEM,
    turn.PROBLEM,
    play.PROBLEM,
    main.PROBLEM,
]

ASSIGNMENT = Assignment(PROJECT, PROBLEMS)

if __name__ == "__main__":
    sys.exit(cli.main(ASSIGNMENT))
