"""The code in each game's starter that students are to leave as it is."""

GIVEN_CODE = {
    "hog": """
GOAL_SCORE = 100
BASELINE_NUM_ROLLS = 5
BACON_MARGIN = 8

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
""",
    "pig": """
def alwaysHold(newScore, oldScore, opponentScore, goalScore):
    return False

def alwaysRoll(newScore, oldScore, opponentScore, goalScore):
    return True
""",
}

FREE_DEFAULTS = {"num_samples"}  # The parameters whose defaults a student may choose.
