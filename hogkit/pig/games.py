"""Turns and games that are fixed in advance.

A turn's script is a list of steps. Each is two dice, then "roll" or "hold" if there is a choice.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from hogkit.pig.rules import BUSTS, POINTS

Script = Sequence[tuple[Any, ...]]

STRATEGIES = ("human", "holdIfWinning", "alwaysHold", "alwaysRoll")  # The assignment's own.
BUST: Script = [(1, 2)]
BIG_TURN: Script = [(6, 5, "roll")] * 4 + [(6, 5, "hold")]

# The games that main is given. The loser stays on 0, which is short of any goal that main may have.
STAGED_GAME = (100, 6, 10)
ENDINGS = {
    ending: [*turns, *[BUST] * 20]
    for ending, turns in {
        "first": [BIG_TURN, BUST, BIG_TURN],
        "second": [BUST, BIG_TURN, BUST, BIG_TURN],
        "first at the limit": [BIG_TURN],
        "second at the limit": [BUST, BIG_TURN],
        "tie": [],
    }.items()
}


def gathered(script: Script) -> int:
    return sum(POINTS[step[:2]] for step in script)


def worth(script: Script) -> int:
    """Return what a whole turn on record was worth."""
    return 0 if script[-1][:2] in BUSTS else gathered(script)


def totals(scripts: Sequence[Script]) -> tuple[int, int]:
    """Return each player's score after these turns."""
    return sum(map(worth, scripts[::2])), sum(map(worth, scripts[1::2]))


def spare_turns(number: int) -> list[Script]:
    """Return turns for a play that goes on too long. At first they leave the scores alone."""
    return [BUST if turn < 12 else BIG_TURN for turn in range(number)]


def answer(script: Script, rolled: int) -> bool:
    """Return what a strategy says after ROLLED rolls.

    Where there is no choice it says what the rules forbid, to show whether it is obeyed.
    """
    step = script[rolled - 1] if 0 < rolled <= len(script) else ()
    return bool(step[2] == "roll") if len(step) > 2 else rolled == len(script)
