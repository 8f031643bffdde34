"""The pictures: pigs, dice and the rules' emblems. Each is drawn on a grid of 100 by 100."""

from __future__ import annotations

import math

from hogkit.hog.window.canvas import Pen, Picture, Point
from hogkit.hog.window.theme import (
    BLACK,
    CONTESTANTS,
    CREAM,
    GOLD,
    INK,
    RED,
    WHITE,
    WILD,
    Box,
    Colour,
    mix,
)

_CORNERS = [(-1, -1), (1, 1), (1, -1), (-1, 1)]
_SQUARE_PIPS = {
    1: [(0, 0)],
    2: _CORNERS[2:],
    3: [*_CORNERS[2:], (0, 0)],
    4: _CORNERS,
    5: [*_CORNERS, (0, 0)],
    6: [*_CORNERS, (-1, 0), (1, 0)],
}
_TRIANGLE_PIPS = {
    1: [(50, 58)],
    2: [(39, 62), (61, 62)],
    3: [(50, 44), (38, 66), (62, 66)],
    4: [(50, 35), (50, 58), (30, 70), (70, 70)],
}


def _arc(x: float, y: float, radius: float, start: int, end: int) -> list[Point]:
    angles = [math.radians(degrees) for degrees in range(start, end + 1, 10)]
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


def pig(pen: Pen, colour: Colour, mood: str = "", shades: bool = False) -> None:
    """Draw a pig's face. MOOD is "", "glad" or "sad". The computer wears SHADES."""
    dark, deep = mix(colour, INK, 0.22), mix(colour, INK, 0.62)
    for side in (-1, 1):
        pen.oval(dark, 50 + side * 27, 26, 14, 13)
    pen.oval(dark, 50, 58, 43, 38)
    pen.oval(colour, 50, 55.5, 42, 36)
    for side in (-1, 1):
        flap = [(50 + side * x, y) for x, y in ((21, 19), (31, 15), (41, 19), (44, 34))]
        pen.shape(mix(colour, INK, 0.34), [(x, y + 2) for x, y in flap], 4.5)
        pen.shape(mix(colour, WHITE, 0.12), flap, 4.5)
        pen.oval(mix(colour, RED, 0.25), 50 + side * 30, 63, 6.5, 4.5)
        _eye(pen, 50 + side * 18, side, mood)
    if shades and mood != "sad":
        pen.stroke(INK, [(12, 41), (88, 41)], 4)
        for x in (19, 54):
            pen.block(INK, Box(x, 37, 27, 17), 7)
            pen.stroke(mix(INK, WHITE, 0.55), [(x + 7, 47), (x + 12, 42)], 2.5)
    pen.oval(dark, 50, 67, 20, 14)
    pen.oval(mix(colour, WHITE, 0.42), 50, 65, 19, 13)
    for x in (43, 57):
        pen.oval(deep, x, 65, 3.3, 5.3)


def _eye(pen: Pen, x: float, side: int, mood: str) -> None:
    if mood == "glad":
        pen.stroke(INK, _arc(x, 48, 6, 190, 350), 4)
    elif mood == "sad":
        pen.stroke(INK, [(x + side * 5, 39), (x - side * 5, 45), (x + side * 5, 50)], 3.6)
    else:
        pen.oval(INK, x, 45, 4.8, 5.8)
        pen.oval(WHITE, x + 1.4, 42.8, 1.7)


def die(pen: Pen, sides: int, outcome: int) -> None:
    """Draw a cream cube, or for four sides an orange pyramid. A 1 is large and red."""
    if sides == 4:
        corners = [(50, 13), (90, 77), (10, 77)]
        pen.shape(mix(WILD, RED, 0.5), [(x, y + 7) for x, y in corners], 7)
        pen.shape(mix(GOLD, WHITE, 0.45), corners, 7)
        pen.shape(mix(WILD, GOLD, 0.5), [(50, 16), (89, 78), (11, 78)], 6)
        pips: list[Point] = list(_TRIANGLE_PIPS.get(outcome, ()))
    else:
        pen.block((198, 178, 172), Box(6, 12, 88, 85), 20)
        pen.block(WHITE, Box(6, 4, 88, 85), 20)
        pen.block((250, 241, 228), Box(8, 8, 84, 81), 18)
        pips = [(50 + 22 * x, 47 + 22 * y) for x, y in _SQUARE_PIPS.get(outcome, ())]
    radius = 12.5 if outcome == 1 else 7.2 if sides == 4 else 8.2
    for x, y in pips:
        pen.oval(mix(GOLD, WHITE, 0.6) if sides == 4 else WHITE, x, y + 1.4, radius)
        pen.oval(RED if outcome == 1 else INK, x, y, radius)


def shadow(pen: Pen) -> None:
    for step in range(12):
        pen.oval((*BLACK, 7 * step + 4), 50, 50, 50 - 1.6 * step, 15 - 0.8 * step)


def bacon(pen: Pen) -> None:
    layers = (((150, 40, 44), 0, 27), ((214, 76, 66), 0, 21), ((255, 222, 198), 1, 6))
    for shift in (-13, 13):
        for colour, offset, width in layers:
            wave = [(t, shift * 1.45 + offset + 3.6 * math.sin(t / 5.5)) for t in range(-32, 33, 2)]
            points = [(50 + 0.8 * t + 0.6 * v, 50 - 0.6 * t + 0.8 * v) for t, v in wave]
            pen.stroke(colour, points, width * 0.9)


def swap(pen: Pen, colour: Colour) -> None:
    for side in (-1, 1):
        x = 50 + side * 20
        pen.stroke(colour, [(x, 50 - side * 32), (x, 50 + side * 14)], 13)
        pen.shape(
            colour, [(x - 17, 50 + side * 14), (x + 17, 50 + side * 14), (x, 50 + side * 38)], 3
        )


def crown(pen: Pen) -> None:
    tips = [(12, 32), (50, 20), (88, 32)]
    pen.shape(GOLD, [(20, 76), tips[0], (33, 52), tips[1], (67, 52), tips[2], (80, 76)], 3)
    pen.block(mix(GOLD, RED, 0.25), Box(16, 70, 68, 13), 5)
    for x, y in tips:
        pen.oval(mix(GOLD, WHITE, 0.4), x, y, 7.5)
    pen.oval(RED, 50, 56, 6)


def flag(pen: Pen) -> None:
    for row in range(3):
        for column in range(4):
            square = Box(22 + 16 * column, 10 + 16 * row + (column > 1) * 4, 16.5, 16.5)
            pen.block(INK if (row + column) % 2 else CREAM, square)
    pen.stroke(GOLD, [(20, 9), (20, 92)], 7)


def pointer(pen: Pen, colour: Colour) -> None:
    pen.shape(colour, [(24, 18), (82, 50), (24, 82)], 8)


def warning(pen: Pen) -> None:
    pen.shape(GOLD, [(50, 14), (90, 84), (10, 84)], 8)
    pen.stroke(INK, [(50, 36), (50, 59)], 11)
    pen.oval(INK, 50, 76, 6.5)


def rays(pen: Pen) -> None:
    for radius in range(50, 20, -3):
        pen.oval((*GOLD, (52 - radius) * 3), 50, 50, radius)
    for start in range(0, 360, 30):
        pen.shape((*GOLD, 0), [(50, 50), *_arc(50, 50, 52, start, start + 20)])


def emblem(event: str, ink: Colour = INK) -> Picture:
    """Return the picture that stands for one of the four rules."""
    emblems: dict[str, Picture] = {
        "Pig Out": (pig, CONTESTANTS[0], "sad"),
        "Free Bacon": (bacon,),
        "Hog Wild": (die, 4, 3),
        "Swine Swap": (swap, ink),
    }
    return emblems[event]
