"""The game that --odds works out, unless flags say otherwise."""

RIVAL = "alwaysHold"
SETTINGS = {"goal": 50, "turns": 50, "rolls": 5}
