"""The settings of a game, as flags of pig.py and of --odds."""

from hogkit.pig.rules import CAPS

RIVAL = "alwaysHold"
SETTINGS = {"goal": 50, "turns": 50, "rolls": 5}
MEANINGS = {
    "goal": "the score that wins",
    "turns": "most turns in a game, both players' together",
    "rolls": f"most rolls in a turn, {CAPS[0]} to {CAPS[-1]}",
}


def fault_in(goal: int, turns: int, rolls: int) -> str:
    """Return why no game has these settings, or "" if one has."""
    if goal < 1 or turns < 1:
        return "--goal and --turns must be 1 or more."
    return "" if rolls in CAPS else f"--rolls must be from {CAPS[0]} to {CAPS[-1]}."
