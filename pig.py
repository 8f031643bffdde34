# BEGIN SOLUTION 8
# STARTER: # Authors: *** YOUR NAMES HERE ***
# STARTER: # Description: *** WHAT THIS PROGRAM DOES ***
# STARTER: # Acknowledgements: *** WHO OR WHAT HELPED YOU, OR "none" ***
# Authors: the maintainers of the Hog and Pig course kit
# Description: plays the dice game Pig between people, computer strategies or both.
# Acknowledgements: the format follows a homework of Carleton College's CS 111.
# END SOLUTION 8
"""The game of Pig.

Two players take turns, Player 1 first. A roll is two six-sided dice.

Exactly one 1  The turn ends and earns 0, whatever it had gathered.
Doubles        Add 15 to the turn, two 1s included. The player must roll again.
Anything else  Add the sum to the turn. The player chooses to roll again or hold.

Play:             python3 pig.py
Check a problem:  python3 pig_grader.py -q 1
Try a function:   python3 pig.py -i getScore

You hand in this file alone. Keep the names and parameters as they are, import
only the standard library, and don't call exit(). A call may take 2 seconds.
The wording of what you print is up to you, as long as the facts are there.

Style is marked too (python3 pig_grader.py --style): the header above filled in,
docstrings, comments, clear names, consistent style, nothing pasted over and over,
the calls that each problem asks for, the given functions untouched, and no dead
code, stray prints or pauses on input(). A sleep of up to 3 seconds is fine.
"""

import random
import sys
from collections.abc import Callable
from types import SimpleNamespace

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("This project needs Python 3.9 or later. Install a newer one from python.org.")

# A strategy takes newScore (this turn's points so far), oldScore (the player's score before
# this turn), opponentScore and goalScore. It returns True to roll again, or False to hold.
# Callable means "a function", so the next line says: four ints go in, and a bool comes out.
# It is only a label for readers, and your own code never needs one.
Strategy = Callable[[int, int, int, int], bool]


def rollDice() -> tuple[int, int]:
    """Problem 1. Return a tuple of two fair, independent dice, each from 1 to 6.

    Use the random module.

    >>> first, second = rollDice()
    >>> 1 <= first <= 6 and 1 <= second <= 6
    True
    """
    # BEGIN SOLUTION 1
    return random.randint(1, 6), random.randint(1, 6)
    # END SOLUTION 1


def alwaysHold(newScore: int, oldScore: int, opponentScore: int, goalScore: int) -> bool:
    """A strategy that holds whenever it is asked."""
    return False


def alwaysRoll(newScore: int, oldScore: int, opponentScore: int, goalScore: int) -> bool:
    """A strategy that rolls again whenever it is asked."""
    return True


def human(newScore: int, oldScore: int, opponentScore: int, goalScore: int) -> bool:
    """Problem 2. A strategy that lets a person choose.

    Show this turn's points, the player's score and the opponent's score. Then
    ask once, with input(). Return False (hold) for the answer h, and True (roll)
    for anything else. You may also take H, hold and stray spaces as holding.
    """
    # BEGIN SOLUTION 2
    print(f"  This turn: {newScore}. You: {oldScore}. Opponent: {opponentScore}.")
    answer = input(f"  The goal is {goalScore}. Type h to hold, or Enter to roll: ")
    return answer.strip().lower() not in ("h", "hold")
    # END SOLUTION 2


def holdIfWinning(newScore: int, oldScore: int, opponentScore: int, goalScore: int) -> bool:
    """Problem 3. A strategy that holds only when that puts the player ahead.

    Return False (hold) if oldScore and newScore together are above
    opponentScore. Otherwise return True (roll). Level is not ahead.

    >>> holdIfWinning(9, 10, 18, 50)  # 10 + 9 is 19, which is above 18: hold.
    False
    >>> holdIfWinning(8, 10, 18, 50)  # 10 + 8 is 18, which is only level: roll.
    True
    """
    # BEGIN SOLUTION 3
    return oldScore + newScore <= opponentScore
    # END SOLUTION 3


# BEGIN SOLUTION extension
def holdAtTarget(newScore: int, oldScore: int, opponentScore: int, goalScore: int) -> bool:
    """An example extension: bank about 20 points a turn, and more when behind."""
    if oldScore + newScore >= goalScore:
        return False
    # With the opponent one ordinary turn from the goal, there may be no next turn.
    if goalScore - opponentScore <= 12:
        return True
    return newScore < 22 + (opponentScore - oldScore) // 6


# END SOLUTION extension
def getScore(roll: tuple[int, int]) -> int:
    """Problem 4. Return the points for one roll, a tuple of two dice.

    Doubles score 15, two 1s included. Exactly one 1 scores 0.
    Anything else scores the sum of the dice.

    >>> getScore((6, 3))  # 6 + 3 is 9.
    9
    >>> getScore((1, 5))  # Exactly one 1.
    0
    >>> getScore((1, 1))  # Two 1s are doubles.
    15
    """
    # BEGIN SOLUTION 4
    first, second = roll
    # Doubles come first, because two 1s count as doubles.
    if first == second:
        return 15
    if first == 1 or second == 1:
        return 0
    return first + second
    # END SOLUTION 4


def turn(
    playerScore: int, opponentScore: int, goalScore: int, maxRollsPerTurn: int, strategy: Strategy
) -> int:
    """Problem 5. Play one turn and return the points of this turn alone.

    Get each roll from rollDice and its points from getScore. After a roll:

    - Exactly one 1 ends the turn, which earns 0.
    - Roll number maxRollsPerTurn (2 to 10) ends the turn, which keeps its
      points, doubles or not.
    - Otherwise, after doubles, roll again without asking.
    - Otherwise ask the strategy once, even if the player is past the goal:
      strategy(points so far this turn, playerScore, opponentScore, goalScore).

    For example, a roll of (4, 4), then (2, 6), then holding, earns 15 + 8 = 23.
    You may print each roll for the players, but that is not marked.
    """
    # BEGIN SOLUTION 5
    newScore = 0
    for rollNumber in range(1, maxRollsPerTurn + 1):
        roll = rollDice()
        points = getScore(roll)
        print(f"  Rolled {roll[0]} and {roll[1]}: {points} points.")
        if points == 0:
            print("  A single 1 loses this turn's points.")
            return 0
        newScore += points
        # Doubles and the last roll leave the player no choice to make.
        canChoose = roll[0] != roll[1] and rollNumber < maxRollsPerTurn
        if canChoose and not strategy(newScore, playerScore, opponentScore, goalScore):
            print(f"  Holds with {newScore}.")
            return newScore
    print(f"  Out of rolls, so the turn ends with {newScore}.")
    return newScore
    # END SOLUTION 5


def play(
    goalScore: int,
    globalMaxTurns: int,
    maxRollsPerTurn: int,
    strategy1: Strategy,
    strategy2: Strategy,
) -> int:
    """Problem 6. Play a whole game and return who won: 1, 2, or 0 for a tie.

    Call turn for each player in alternation, Player 1 first. The game ends when
    a turn leaves a player on goalScore or more, or after globalMaxTurns turns,
    counting both players' together. The higher score wins; equal scores tie.
    You may return something else, such as a word, a sentence or a tuple that
    also holds the scores, as long as the result can always be told from it.

    For each turn, print its number (1, 2, 3 and so on) and both scores.
    At the end, print both final scores. Keep each score with its own player.
    """
    # BEGIN SOLUTION 6
    score1, score2 = 0, 0
    for turnNumber in range(1, globalMaxTurns + 1):
        print(f"\nTurn {turnNumber}. Player 1 has {score1}, Player 2 has {score2}.")
        # Player 1 has the odd turns.
        if turnNumber % 2 == 1:
            print("Player 1 rolls.")
            score1 += turn(score1, score2, goalScore, maxRollsPerTurn, strategy1)
        else:
            print("Player 2 rolls.")
            score2 += turn(score2, score1, goalScore, maxRollsPerTurn, strategy2)
        if score1 >= goalScore or score2 >= goalScore:
            break
    print(f"\nFinal scores: Player 1 has {score1}, Player 2 has {score2}.")
    if score1 > score2:
        return 1
    if score2 > score1:
        return 2
    return 0
    # END SOLUTION 6


# The game that main plays: five values under one name, so that settings.goal is 50.
# Flags change them: see python3 pig.py --help.
settings = SimpleNamespace(goal=50, turns=50, rolls=5, player1=holdIfWinning, player2=human)


def main() -> None:
    """Problem 7. Call play once, then print who won, or that it is a tie.

    Pass play the five values in settings (settings.goal, settings.turns,
    settings.rolls, settings.player1, settings.player2), or choose your own.
    You may ask for them, or for names: say in each prompt what can be typed.
    Call the winner by their number, or by a name that was typed or shown.
    main must run when this file is the script, and not when it is imported.
    The last lines of the file see to that.
    """
    # BEGIN SOLUTION 7
    winner = play(settings.goal, settings.turns, settings.rolls, settings.player1, settings.player2)
    if winner == 0:
        print("It's a tie!")
    else:
        print(f"Player {winner} wins!")
    # END SOLUTION 7


# These lines start the game. You don't need to change them.
if __name__ == "__main__":
    if len(sys.argv) > 1:  # Something was typed after pig.py, such as --goal 100.
        try:
            from hogkit.interactive import read_flags
        except ImportError:
            sys.exit("A flag needs the hogkit folder beside pig.py. Without flags, it plays alone.")
        read_flags("pig", globals())
    try:
        main()
    except (KeyboardInterrupt, EOFError):
        print("\nGame stopped.")
    except NotImplementedError as unwritten:
        sys.exit(f"{unwritten} To see what is next: python3 pig_grader.py")
