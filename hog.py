"""The game of Hog.

Two players take turns, Player 0 first, until a score reaches the goal.
On each turn the player chooses how many dice to roll, from 0 to 10.

Pig Out     The turn scores the sum of the dice, or exactly 1 if any die shows 1.
Free Bacon  Zero dice score 1 more than the largest digit of the opponent's score.
Hog Wild    If the scores add up to a multiple of 7, 0 too, the dice are
            four-sided.
Swine Swap  If after a turn either score is exactly double the other, they change
            places, on the last turn too.

Check a problem:  python3 hog_grader.py -q 1
Try a function:   python3 hog.py -i roll_dice

You hand in this file alone. Keep the names and parameters as they are, import
only dice, ucb and the standard library, and don't call input() or exit().
A call may take 2 seconds; in Problems 6 and 9 it may take 30.

Composition is marked too (python3 hog_grader.py --style): clear names, one
statement a line, helpers and loops instead of repeated logic, no pasted tables of
numbers, the calls that each problem asks for, no dead code or debug prints, the
given functions untouched, and final_strategy described.
"""

from collections.abc import Callable

# BEGIN SOLUTION 9
from operator import mul

# END SOLUTION 9
from dice import four_sided, make_test_dice, six_sided
from ucb import interact, log_current_line, main, trace

GOAL_SCORE = 100  # The score that ends the game.
BASELINE_NUM_ROLLS = 5  # What the plain strategies roll.
BACON_MARGIN = 8  # The least Free Bacon that bacon_strategy takes.

# Callable means "a function". In its brackets come what goes in (three dots for anything)
# and then what comes out. It is only a label for readers, and your own code never needs one.
# A die takes no arguments and returns what it shows.
Dice = Callable[[], int]
# A strategy takes the mover's score, then the opponent's, and returns a number of dice.
Strategy = Callable[[int, int], int]


# Phase 1: the simulator


def roll_dice(num_rolls: int, dice: Dice = six_sided) -> int:
    """Problem 1. Return the score for rolling DICE NUM_ROLLS times.

    The score is the sum of the outcomes, or 1 if any of them is 1 (Pig Out).
    Call DICE exactly NUM_ROLLS times, even after a 1.

    >>> roll_dice(3, make_test_dice(4, 2, 6))  # 4 + 2 + 6 is 12.
    12
    >>> dice = make_test_dice(4, 1, 6, 5)
    >>> roll_dice(3, dice)  # The dice show 4, 1 and 6: a Pig Out.
    1
    >>> dice()  # Three outcomes are used up, so the fourth comes next.
    5
    """
    assert type(num_rolls) is int, "num_rolls must be an int."
    assert num_rolls > 0, "roll_dice needs at least one die."
    # BEGIN SOLUTION 1
    total = 0
    pigged_out = False
    for _ in range(num_rolls):
        outcome = dice()
        total += outcome
        if outcome == 1:
            pigged_out = True
    if pigged_out:
        return 1
    return total
    # END SOLUTION 1


# BEGIN SOLUTION 2
def free_bacon(opponent_score: int) -> int:
    """Return the points for rolling no dice against a score below 100."""
    return 1 + max(opponent_score // 10, opponent_score % 10)


# END SOLUTION 2
def take_turn(num_rolls: int, opponent_score: int, dice: Dice = six_sided) -> int:
    """Problem 2. Return the points for one turn of NUM_ROLLS dice.

    With zero dice, roll nothing and score 1 more than the largest digit of the
    opponent's score. That is Free Bacon. Otherwise call roll_dice once, with
    DICE.

    >>> take_turn(2, 0, make_test_dice(4, 6))  # 4 + 6 is 10.
    10
    >>> take_turn(0, 35)  # Free Bacon is 1 + the largest digit of 35.
    6
    >>> take_turn(0, 71)  # Free Bacon is 1 + the largest digit of 71.
    8
    >>> take_turn(0, 0)  # Free Bacon is 1 + the largest digit of 0.
    1
    """
    assert type(num_rolls) is int, "num_rolls must be an int."
    assert 0 <= num_rolls <= 10, "A turn has 0 to 10 dice."
    assert opponent_score < 100, "The game should be over."
    # BEGIN SOLUTION 2
    if num_rolls == 0:
        return free_bacon(opponent_score)
    return roll_dice(num_rolls, dice)
    # END SOLUTION 2


# BEGIN SOLUTION 3
def is_hog_wild(score: int, opponent_score: int) -> bool:
    """Return whether a turn that starts at these scores uses four-sided dice."""
    return (score + opponent_score) % 7 == 0


# END SOLUTION 3
def select_dice(score: int, opponent_score: int) -> Dice:
    """Problem 3. Return the die for a turn that starts at these scores.

    That is four_sided if the scores add up to a multiple of 7, 0 too (Hog Wild),
    and otherwise six_sided. Return the die itself, without rolling it. Use those
    two names in this function, so that tests can replace the dice.

    >>> select_dice(4, 24) is four_sided  # 4 + 24 = 28 is a multiple of 7.
    True
    >>> select_dice(16, 64) is six_sided  # 16 + 64 = 80 is not a multiple of 7.
    True
    >>> select_dice(0, 0) is four_sided  # 0 + 0 = 0 is a multiple of 7.
    True
    """
    # BEGIN SOLUTION 3
    if is_hog_wild(score, opponent_score):
        return four_sided
    return six_sided
    # END SOLUTION 3


def other(who: int) -> int:
    """Return the number of the other player.

    >>> other(0), other(1)
    (1, 0)
    """
    return 1 - who


# BEGIN SOLUTION 4
def is_swine_swap(score: int, other_score: int) -> bool:
    """Return whether a turn that ends on these scores exchanges them."""
    return score == 2 * other_score or other_score == 2 * score


def swine_swap(score: int, other_score: int) -> tuple[int, int]:
    """Return both scores, exchanged if Swine Swap applies."""
    if is_swine_swap(score, other_score):
        return other_score, score
    return score, other_score


def turn_points(strategy: Strategy, score: int, opponent_score: int) -> int:
    """Return the points that STRATEGY earns in one turn from these scores."""
    num_rolls = strategy(score, opponent_score)
    return take_turn(num_rolls, opponent_score, select_dice(score, opponent_score))


# END SOLUTION 4
def play(strategy0: Strategy, strategy1: Strategy, goal: int = GOAL_SCORE) -> tuple[int, int]:
    """Problem 4. Play a whole game and return both scores, Player 0's first.

    The players alternate, Player 0 first. On each turn, call the mover's strategy
    exactly once, with the mover's own score first. Get the die from select_dice
    and the points from take_turn. Then, if either score is exactly double the
    other, exchange the two scores (Swine Swap), on the last turn too. The game
    ends as soon as either score is GOAL or more. GOAL is 1 to 100.

    >>> play(always_roll(0), always_roll(0))  # It goes (1, 0), (2, 1) by a swap, (4, 1) and so on.
    (91, 103)
    >>> play(always_roll(0), always_roll(0), 1)  # The first turn scores 1, which ends the game.
    (1, 0)
    """
    # BEGIN SOLUTION 4
    who = 0
    score0, score1 = 0, 0
    while score0 < goal and score1 < goal:
        if who == 0:
            score0 += turn_points(strategy0, score0, score1)
        else:
            score1 += turn_points(strategy1, score1, score0)
        score0, score1 = swine_swap(score0, score1)
        who = other(who)
    return score0, score1
    # END SOLUTION 4


# Phase 2: strategies


def always_roll(n: int) -> Strategy:
    """Return a strategy that rolls N dice whatever the scores are.

    >>> always_roll(5)(20, 99)
    5
    """

    def strategy(score: int, opponent_score: int) -> int:
        return n

    return strategy


def make_averaged(fn: Callable[..., float], num_samples: int = 1000) -> Callable[..., float]:
    """Problem 5. Return a function that gives the mean result of FN.

    The new function takes any arguments (*args). Each time it is called, it
    calls FN(*args) exactly NUM_SAMPLES times and returns the mean, unrounded.
    make_averaged itself does not call FN.

    >>> dice = make_test_dice(3, 1, 5, 6)
    >>> make_averaged(dice, 1000)()  # (3 + 1 + 5 + 6) / 4 is 3.75.
    3.75
    >>> make_averaged(roll_dice, 1000)(2, dice)  # Turns of 1 (a Pig Out) and 5 + 6 alternate.
    6.0
    """

    # BEGIN SOLUTION 5
    def averaged(*args: object) -> float:
        total = 0.0
        for _ in range(num_samples):
            total += fn(*args)
        return total / num_samples

    return averaged
    # END SOLUTION 5


def max_scoring_num_rolls(dice: Dice = six_sided) -> int:
    """Problem 6. Return the number of DICE, 1 to 10, with the best mean score.

    Use make_averaged and roll_dice, with any number of samples. For each number
    of dice, print one line worded as below. On a tie, return any of the best.

    >>> max_scoring_num_rolls(make_test_dice(3))
    1 dice scores 3.0 on average
    2 dice scores 6.0 on average
    3 dice scores 9.0 on average
    4 dice scores 12.0 on average
    5 dice scores 15.0 on average
    6 dice scores 18.0 on average
    7 dice scores 21.0 on average
    8 dice scores 24.0 on average
    9 dice scores 27.0 on average
    10 dice scores 30.0 on average
    10
    """
    # BEGIN SOLUTION 6
    mean_score = make_averaged(roll_dice, 10000)
    best_num_rolls, best_mean = 0, 0.0
    for num_rolls in range(1, 11):
        mean = mean_score(num_rolls, dice)
        print(num_rolls, "dice scores", mean, "on average")
        if mean > best_mean:
            best_num_rolls, best_mean = num_rolls, mean
    return best_num_rolls
    # END SOLUTION 6


def bacon_strategy(score: int, opponent_score: int) -> int:
    """Problem 7. Roll 0 if Free Bacon gives at least BACON_MARGIN points.

    Otherwise roll BASELINE_NUM_ROLLS. Use both constants by name, so that the
    strategy follows when they change. Every strategy returns an int.

    >>> bacon_strategy(0, 0)  # Free Bacon against 0 is 1, which is under 8.
    5
    >>> bacon_strategy(70, 50)  # Free Bacon against 50 is 6, which is under 8.
    5
    >>> bacon_strategy(50, 70)  # Free Bacon against 70 is 8, which is at least 8.
    0
    """
    # BEGIN SOLUTION 7
    if free_bacon(opponent_score) >= BACON_MARGIN:
        return 0
    return BASELINE_NUM_ROLLS
    # END SOLUTION 7


def swap_strategy(score: int, opponent_score: int) -> int:
    """Problem 8. Roll 0 for a helpful Swine Swap, and avoid a harmful one.

    Think of the scores after Free Bacon. They swap if either score is exactly
    double the other. Roll 0 if a swap would raise our score, and
    BASELINE_NUM_ROLLS if it would lower it. Otherwise, level scores too, choose
    as bacon_strategy does. As there, the strategy follows when the constants
    change.

    >>> swap_strategy(23, 60)  # Free Bacon adds 7, and 60 is double 30: a helpful swap.
    0
    >>> swap_strategy(27, 18)  # Free Bacon adds 9, and 36 is double 18: a harmful swap.
    5
    >>> swap_strategy(50, 80)  # Free Bacon adds 9: no swap at 59 to 80, and 9 is at least 8.
    0
    >>> swap_strategy(12, 12)  # Free Bacon adds 3: no swap at 15 to 12, and 3 is under 8.
    5
    """
    # BEGIN SOLUTION 8
    bacon_score = score + free_bacon(opponent_score)
    if is_swine_swap(bacon_score, opponent_score):
        if bacon_score < opponent_score:
            return 0
        if bacon_score > opponent_score:
            return BASELINE_NUM_ROLLS
    return bacon_strategy(score, opponent_score)
    # END SOLUTION 8


# BEGIN SOLUTION 9
MAX_ROLLS = 10
RIVAL_NUM_ROLLS = 5  # The opponent that final_strategy is built to beat.
BEST_NUM_ROLLS: dict[tuple[int, int], int] = {}  # Filled in on first use.


def point_chances(num_rolls: int, sides: int) -> list[float]:
    """Return the chance of scoring 0, 1, 2 and so on with NUM_ROLLS dice, one or more."""
    chances = [1.0]
    for _ in range(num_rolls):
        with_next_die = [0.0] * (len(chances) + sides)
        for points, chance in enumerate(chances):
            for outcome in range(2, sides + 1):
                with_next_die[points + outcome] += chance / sides
        chances = with_next_die
    chances[1] = 1 - sum(chances)  # Every other roll is a Pig Out.
    return chances


def weighted_mean(chances: list[float], values: list[float]) -> float:
    """Return the chance of winning, given each outcome's CHANCES and the VALUES it leads to."""
    mean: float = sum(map(mul, chances, values))
    return min(mean, 1.0)  # Rounding must not put a gamble above a sure win.


def finish_chances(opponent_score: int, if_mover_wins: float) -> list[float]:
    """Return our chance of winning for each total of the mover, if it ends the game."""
    chances = [if_mover_wins] * (GOAL_SCORE + 6 * MAX_ROLLS)
    for total in range(GOAL_SCORE, len(chances)):
        if is_swine_swap(total, opponent_score):
            chances[total] = 1 - if_mover_wins  # A swap gives the game away.
    return chances


def plan_best_rolls() -> dict[tuple[int, int], int]:
    """Return the best number of dice for every pair of scores.

    Each turn raises the sum of the scores. So if we take the highest sums
    first, we already know our chance of winning wherever a turn can lead.
    """
    scores = range(GOAL_SCORE)
    six_chances = [point_chances(n, 6) for n in range(1, MAX_ROLLS + 1)]
    four_chances = [point_chances(n, 4) for n in range(1, MAX_ROLLS + 1)]
    # Our chance of winning, by the waiting player's score and then the total the mover reaches.
    after_ours = [finish_chances(waiting, 1.0) for waiting in scores]
    after_theirs = [finish_chances(waiting, 0.0) for waiting in scores]
    positions = [(ours, theirs) for ours in scores for theirs in scores]
    plan = {}
    for ours, theirs in sorted(positions, key=sum, reverse=True):
        rolls = four_chances if is_hog_wild(ours, theirs) else six_chances
        by_points = after_ours[theirs][ours:]
        outlooks = [by_points[free_bacon(theirs)]]
        outlooks += [weighted_mean(chances, by_points) for chances in rolls]
        plan[ours, theirs] = outlooks.index(max(outlooks))
        if_they_move = weighted_mean(rolls[RIVAL_NUM_ROLLS - 1], after_theirs[ours][theirs:])
        # A turn leads here by ending on these scores, or on their swap.
        our_total, their_total = swine_swap(ours, theirs)
        after_ours[their_total][our_total] = if_they_move
        after_theirs[our_total][their_total] = max(outlooks)
    return plan


# END SOLUTION 9
def final_strategy(score: int, opponent_score: int) -> int:
    """Problem 9. Return a number of dice, an int from 0 to 10, that wins often.

    The grader works out your exact win rate against always_roll(5), under the
    true rules, as the mean of going first and second.
    0.59 earns 3 points, 0.585 earns 2 and 0.575 earns 1.
    It asks about every pair of scores, and allows 60 seconds for them all.
    A strategy that uses randomness or memory gets a seeded estimate instead.

    >>> final_strategy(0, 0) in range(11)
    True

    # BEGIN SOLUTION 9
    # STARTER: *** DESCRIBE YOUR STRATEGY HERE ***
    This strategy is the best possible reply to always_roll(5). Working back
    from the end of the game, it finds the chance of winning after each choice
    at each pair of scores, and takes the choice with the highest chance.
    # END SOLUTION 9
    """
    # BEGIN SOLUTION 9
    if not BEST_NUM_ROLLS:
        BEST_NUM_ROLLS.update(plan_best_rolls())
    return BEST_NUM_ROLLS[score, opponent_score]
    # END SOLUTION 9


# Experiments


def winner(strategy0: Strategy, strategy1: Strategy) -> int:
    """Play one game and return the number of the player who wins, 0 or 1."""
    score0, score1 = play(strategy0, strategy1)
    if score0 > score1:
        return 0
    return 1


def average_win_rate(
    strategy: Strategy, baseline: Strategy = always_roll(BASELINE_NUM_ROLLS)
) -> float:
    """Estimate how often STRATEGY beats BASELINE, going first and second equally."""
    going_first = 1 - make_averaged(winner)(strategy, baseline)
    going_second = make_averaged(winner)(baseline, strategy)
    return (going_first + going_second) / 2


def experiment(title: str, fn: Callable[..., float], *args: object) -> None:
    """Print TITLE and the result of FN(*ARGS), or say what isn't written yet."""
    try:
        print(f"{title}: {round(fn(*args), 3)}")
    except NotImplementedError as unwritten:
        print(f"{title}: skipped. {unwritten}")


def run_experiments() -> None:
    """Run the experiments for python3 hog.py -r. Change this function as you like."""
    experiment("Best number of six-sided dice", max_scoring_num_rolls, six_sided)
    experiment("Best number of four-sided dice", max_scoring_num_rolls, four_sided)
    print("\nThese rates against always_roll(5) are sampled, so they vary by about 0.01.")
    experiment("always_roll(8) win rate", average_win_rate, always_roll(8))
    experiment("bacon_strategy win rate", average_win_rate, bacon_strategy)
    experiment("swap_strategy win rate", average_win_rate, swap_strategy)
    experiment("final_strategy win rate", average_win_rate, final_strategy)
    print("For an exact rate: python3 hog_grader.py --odds final_strategy")


@main
def run(*args: str) -> None:
    """Follow the flags in python3 hog.py --help. You don't need to change this."""
    try:
        from hogkit.interactive import read_flags
    except ImportError:
        raise SystemExit("Running hog.py needs the hogkit folder beside it.") from None
    read_flags("hog", globals())
