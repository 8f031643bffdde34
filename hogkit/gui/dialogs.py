"""The two cards that cover the game: the rules, and a notice about the student's code."""

from __future__ import annotations

import textwrap
from typing import NamedTuple

from hogkit.gui import art, theme
from hogkit.gui.canvas import CODE_PITCH, Canvas
from hogkit.gui.controls import button
from hogkit.gui.notices import Notice
from hogkit.gui.theme import Box, Colour
from hogkit.hog import rules
from hogkit.terminal import harmless

WIDTH = 700
MARGIN = 26
_RULES = (
    (rules.PIG_OUT, "4, 6 and 2 score 12, but 4, 6 and 1 score 1."),
    (rules.FREE_BACON, "Against 47, that is 1 + 7 = 8 points."),
    (rules.HOG_WILD, "At 4–24 the sum is 28, so a 1 is likelier."),
    (rules.SWINE_SWAP, "Reach exactly 100 against 50, and you lose."),
)
_KEYS = (
    "0 to 9, or T for ten, rolls that many dice. So do Left, Right and Enter.",
    "Space or a click skips an animation. Up and Down scroll the turns.",
)


class Paragraph(NamedTuple):
    lines: list[str]
    size: float
    colour: Colour
    code: bool = False

    @property
    def pitch(self) -> float:
        return self.size * 1.4

    @property
    def height(self) -> float:
        """With the space after it."""
        return len(self.lines) * self.pitch + (28 if self.code else 10)


def _card(canvas: Canvas, area: Box, height: float, edge: Colour) -> Box:
    """Draw an empty card in the middle of AREA, and return the space inside its margins."""
    card = Box(area.cx - WIDTH / 2, area.cy - height / 2, WIDTH, height)
    canvas.frame(card, edge, theme.CARD, 20, 2)
    return card.inset(MARGIN, 20)


def rules_card(canvas: Canvas, area: Box) -> None:
    box = _card(canvas, area, 500, theme.RAISED)
    canvas.text("How to play Hog", box.x, box.y + 16, 26)
    button(canvas, "close", "Close", "Esc", box.right, box.y + 16, lit=True)
    aim = f"Take turns to roll 0 to {rules.MOST_DICE} dice. Once a score reaches {rules.GOAL}"
    canvas.text(f"{aim}, the higher score wins.", box.x, box.y + 52, 15, theme.MUTED)
    for number, (rule, example) in enumerate(_RULES):
        name, _, text = rule.partition(": ")
        row = Box(box.x, box.y + 74 + 84 * number, box.w, 77)
        canvas.panel(row, theme.GROOVE, 14)
        canvas.picture(art.emblem(name, theme.SWAP), row.x + 40, row.cy, 50)
        lines = canvas.wrap(text[0].upper() + text[1:], 14, row.w - 92)
        x, y = row.x + 80, row.cy - 2 - 9 * len(lines)
        width = canvas.text(name, x, y, 18, theme.EVENTS[name])
        canvas.text(example, x + width + 12, y + 1, 12, theme.MUTED)
        for line_number, line in enumerate(lines):
            canvas.text(line, x, y + 23 + 18 * line_number, 14)
    for number, line in enumerate(_KEYS):
        canvas.text(line, box.x, box.bottom - 30 + 20 * number, 13, theme.MUTED)


def _paragraphs(canvas: Canvas, notice: Notice, zoom: float) -> list[Paragraph]:
    room, failure = WIDTH - 2 * MARGIN, notice.failure

    def prose(text: str, size: float, colour: Colour) -> Paragraph:
        return Paragraph(canvas.wrap(text[:700], size * zoom, room), size * zoom, colour)

    def code(lines: list[str], size: float, colour: Colour) -> Paragraph:
        columns = int((room - 28) / (size * zoom * CODE_PITCH))
        pieces = [
            piece
            for line in lines
            for piece in textwrap.wrap(
                harmless(line), columns, subsequent_indent="    ", break_on_hyphens=False
            )
        ]
        return Paragraph(pieces, size * zoom, colour, code=True)

    wrong = [f"Expected: {failure.expected}", f"Yours:    {failure.actual}"]
    paragraphs = [
        prose(failure.what, 16, theme.CREAM),
        code(failure.traceback + (wrong if failure.expected else []), 13.5, theme.BACON),
        prose(failure.cause, 15, theme.GOLD),
        prose(failure.rule, 14, theme.MUTED),
        prose("Next, run this in your terminal:" if notice.command else "", 14, theme.MUTED),
        code([notice.command], 15, theme.MINT),
    ]
    return [paragraph for paragraph in paragraphs if paragraph.lines]


def notice_card(canvas: Canvas, area: Box, notice: Notice) -> None:
    for zoom in (1, 0.85, 0.7, 0.55):
        paragraphs = _paragraphs(canvas, notice, zoom)
        height = sum(paragraph.height for paragraph in paragraphs) + 134
        if height <= area.h:
            break
    box = _card(canvas, area, height, theme.ROSE if notice.fatal else theme.GOLD)
    face = art.emblem("Pig Out") if notice.fatal else (art.warning,)
    canvas.picture(face, box.x + 20, box.y + 19, 42)
    canvas.text(notice.title, box.x + 54, box.y + 20, 24, room=box.w - 54)
    y = box.y + 54
    for paragraph in paragraphs:
        _write(canvas, paragraph, Box(box.x, y, box.w, paragraph.height - 10))
        y += paragraph.height
    y = box.bottom - 16
    if notice.fatal:
        button(canvas, "again", "Try again", "Enter", box.right, y, lit=True)
        hint = "Save your file, and the game starts again by itself."
    else:
        button(canvas, "close", "Play on", "Enter", box.right, y, lit=True)
        hint = "Once you have saved a fix, New game picks it up."
    canvas.text(hint, box.x, y, 13, theme.MUTED)


def _write(canvas: Canvas, paragraph: Paragraph, box: Box) -> None:
    if paragraph.code:
        canvas.panel(box, theme.GROOVE, 10)
        box = box.inset(14, 9)
    for number, line in enumerate(paragraph.lines):
        y = box.y + (number + 0.5) * paragraph.pitch
        if paragraph.code:
            canvas.code(line, box.x, y, paragraph.size, paragraph.colour)
        else:
            canvas.text(line, box.x, y, paragraph.size, paragraph.colour, room=box.w + 1)
