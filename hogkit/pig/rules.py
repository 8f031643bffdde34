"""Pig's rules as tables, for refereeing and for odds. They are no help in writing pig.py."""

from __future__ import annotations

FACES = range(1, 7)
ROLLS = [(first, second) for first in FACES for second in FACES]
DOUBLES = [(face, face) for face in FACES]
BUSTS = [roll for face in FACES[1:] for roll in ((1, face), (face, 1))]
PLAIN = [roll for roll in ROLLS if roll not in DOUBLES + BUSTS]

POINTS = {
    **dict.fromkeys(BUSTS, 0),
    **dict.fromkeys(DOUBLES, 15),
    **dict(zip(PLAIN, map(sum, PLAIN))),
}
"""What each roll adds to the turn."""

CAPS = range(2, 11)  # What maxRollsPerTurn may be.

SINGLE_ONE = "Exactly one 1 scores 0, and ends the turn with nothing."
DOUBLES_RULE = "Doubles, two 1s included, score 15, and the player must roll again."
PLAIN_RULE = "Any other roll scores its sum, and the strategy chooses to roll again or hold."
TURN_POINTS = "turn returns the points of this turn alone."
CAP_RULE = "After maxRollsPerTurn rolls the turn ends and keeps its points, doubles or not."
