"""The two cards that cover the game: the rules, and a notice about the student's code."""

from __future__ import annotations

import textwrap
from typing import NamedTuple

from hogkit.gui import art, theme
from hogkit.gui.canvas import CODE_PITCH, Canvas
from hogkit.gui.controls import button
from hogkit.gui.moves import show_totals
from hogkit.gui.notices import CodeNotice
from hogkit.gui.theme import Box, Colour
from hogkit.hog.rules import GOAL, MOST_DICE, PIG_OUT, Rules
from hogkit.terminal import harmless

WIDTH = 700
MARGIN = 26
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


def _with_examples(rules: Rules) -> list[tuple[str, str]]:
    """Return each rule's sentence, and a case in which it applies."""
    bacon, wild, swap = rules.free_bacon, rules.hog_wild, rules.swine_swap
    [other], start, end = bacon.examples[0], wild.examples[0], swap.examples[0]
    return [
        (PIG_OUT, "4, 6 and 2 score 12, but 4, 6 and 1 score 1."),
        (bacon.sentence, f"Against {other}, that is {rules.bacon(other)}: {bacon.explain(other)}."),
        (wild.sentence, f"At {show_totals(start)}, {wild.explain(*start)}."),
        (swap.sentence, f"At {show_totals(end)}, {swap.explain(*end)}."),
    ]


def _rule_row(canvas: Canvas, name: str, lines: list[str], example: str, row: Box) -> None:
    canvas.panel(row, theme.GROOVE, 14)
    canvas.picture(art.emblem(name, theme.SWAP), row.x + 40, row.cy, 50)
    x, y = row.x + 80, row.cy - 2 - 9 * len(lines)
    left = x + canvas.text(name, x, y, 18, theme.EVENTS[name]) + 12
    canvas.text(example, left, y + 1, 12, theme.MUTED, room=row.right - left - 12)
    for number, line in enumerate(lines):
        canvas.text(line, x, y + 23 + 18 * number, 14)


def rules_card(canvas: Canvas, area: Box, rules: Rules) -> None:
    rows = []
    for sentence, example in _with_examples(rules):
        name, _, text = sentence.partition(": ")
        lines = canvas.wrap(text[0].upper() + text[1:], 14, WIDTH - 2 * MARGIN - 92)
        rows.append((name, lines, example, 41 + 18 * max(2, len(lines))))
    box = _card(canvas, area, 164 + sum(height + 7 for *_, height in rows), theme.RAISED)
    canvas.text("How to play Hog", box.x, box.y + 16, 26)
    button(canvas, "close", "Close", "Esc", box.right, box.y + 16, lit=True)
    aim = f"Take turns to roll 0 to {MOST_DICE} dice. Once a score reaches {GOAL}"
    canvas.text(f"{aim}, the higher score wins.", box.x, box.y + 52, 15, theme.MUTED)
    y = box.y + 74
    for name, lines, example, height in rows:
        _rule_row(canvas, name, lines, example, Box(box.x, y, box.w, height))
        y += height + 7
    for number, line in enumerate(_KEYS):
        canvas.text(line, box.x, box.bottom - 30 + 20 * number, 13, theme.MUTED)


def _paragraphs(canvas: Canvas, notice: CodeNotice, zoom: float) -> list[Paragraph]:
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


def notice_card(canvas: Canvas, area: Box, notice: CodeNotice) -> None:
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
