"""The window's colours, and the little geometry and easing that every part of it uses."""

from __future__ import annotations

from typing import NamedTuple

Colour = tuple[int, int, int]

NIGHT = (24, 19, 43)
DUSK = (42, 28, 66)
CARD = (45, 38, 76)
RAISED = (66, 57, 106)
GROOVE = (27, 22, 49)
CREAM = (255, 247, 234)
MUTED = (180, 171, 212)
INK = (42, 26, 50)
WHITE = (255, 255, 255)
BLACK = (0, 0, 0)
GOLD = (255, 206, 84)
RED = (214, 48, 72)
ROSE = (255, 138, 148)
BACON = (255, 176, 124)
WILD = (255, 160, 46)
SWAP = (196, 166, 255)
MINT = (126, 232, 188)
FELT = (22, 118, 106)
WILD_FELT = (112, 50, 140)
CONTESTANTS = ((255, 150, 184), (112, 202, 255))
EVENTS = {"Pig Out": ROSE, "Free Bacon": BACON, "Hog Wild": WILD, "Swine Swap": SWAP}


class Box(NamedTuple):
    """A rectangle in the layout's units, of which the smallest window has 800 by 600."""

    x: float
    y: float
    w: float
    h: float

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def cx(self) -> float:
        return self.x + self.w / 2

    @property
    def cy(self) -> float:
        return self.y + self.h / 2

    def inset(self, across: float, down: float) -> Box:
        return Box(self.x + across, self.y + down, self.w - 2 * across, self.h - 2 * down)

    def moved(self, across: float, down: float) -> Box:
        return Box(self.x + across, self.y + down, self.w, self.h)


def mix(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue = (round(between(a, b, share)) for a, b in zip(start, end))
    return red, green, blue


def between(start: float, end: float, share: float) -> float:
    return start + (end - start) * share


def clamp(share: float) -> float:
    return max(0.0, min(1.0, share))


def ease_out(share: float) -> float:
    return 1 - (1 - clamp(share)) ** 3


def ease_both(share: float) -> float:
    share = clamp(share)
    return share * share * (3 - 2 * share)


def overshoot(share: float) -> float:
    """Go a little past 1, and come back."""
    left = clamp(share) - 1
    return 1 + 2.7 * left**3 + 1.7 * left**2
