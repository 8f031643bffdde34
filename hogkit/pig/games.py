"""Turns and games that are fixed in advance.

A turn's script is a list of steps. Each is two dice, then "roll" or "hold" if there is a choice.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from hogkit.pig.rules import BUSTS, DOUBLES, PLAIN, POINTS

TurnScript = Sequence[tuple[Any, ...]]

STRATEGIES = ("human", "holdIfWinning", "alwaysHold", "alwaysRoll")  # The assignment's own.
BUST: TurnScript = [(1, 2)]
BIG_TURN: TurnScript = [(6, 5, "roll")] * 4 + [(6, 5, "hold")]
WINNING_TURN: TurnScript = [(6, 5, "roll")] * 9 + [(6, 5, "hold")]  # Even if play forgets the rest.

# The games that main is given. The loser stays on 0, which is short of any goal that main may have.
# None ends on turn 1 or 2, or its length could pass for the winner's number.
FIXED_SETTINGS = (100, 6, 10)  # The goal, the turn limit and the cap.
ENDINGS = {
    ending: [*turns, *[BUST] * 20]
    for ending, turns in {
        "first": [BIG_TURN, BUST, WINNING_TURN],
        "second": [BUST, BIG_TURN, BUST, WINNING_TURN],
        "first at the limit": [BIG_TURN],
        "second at the limit": [BUST, BIG_TURN],
        "tie": [],
    }.items()
}


def gathered(script: TurnScript) -> int:
    return sum(POINTS[step[:2]] for step in script)


def worth(script: TurnScript) -> int:
    """Return what a whole turn on record was worth."""
    return 0 if script[-1][:2] in BUSTS else gathered(script)


def totals(scripts: Sequence[TurnScript]) -> tuple[int, int]:
    """Return each player's score after these turns."""
    return sum(map(worth, scripts[::2])), sum(map(worth, scripts[1::2]))


def script_for(rolls: Sequence[tuple[int, int]], cap: int = 10) -> TurnScript:
    """Return the turn that makes these ROLLS if it can, and holds after the last if it may."""
    script: list[tuple[Any, ...]] = []
    for number, roll in enumerate(rolls[:cap], 1):
        choice = ("roll" if number < len(rolls) else "hold",)
        script.append(roll + choice if roll in PLAIN and number < cap else roll)
        if roll in BUSTS:
            return script
    # Doubles can't be held, so an ordinary roll follows them.
    stranded = rolls[-1] in DOUBLES and len(rolls) < cap
    return script_for([*rolls, PLAIN[0]], cap) if stranded else script


def spare_turns(number: int) -> list[TurnScript]:
    """Return turns for a play that goes on too long. At first they leave the scores alone."""
    return [BUST if turn < 12 else BIG_TURN for turn in range(number)]


def answer(script: TurnScript, rolled: int) -> bool:
    """Return what a strategy says after ROLLED rolls.

    Where there is no choice it says what the rules forbid, to show whether it is obeyed.
    """
    step = script[rolled - 1] if 0 < rolled <= len(script) else ()
    return bool(step[2] == "roll") if len(step) > 2 else rolled == len(script)
