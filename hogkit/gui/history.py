"""The list of turns, the latest first."""

from __future__ import annotations

from hogkit.gui import art, theme
from hogkit.gui.canvas import CENTRE, RIGHT, Canvas
from hogkit.gui.match import LiveMatch
from hogkit.gui.moves import Move, show_totals
from hogkit.gui.race import colour_of
from hogkit.gui.theme import Box, Colour, mix
from hogkit.hog.rules import MOST_DICE

LINE = 16
SMALL = 11.5

Words = list[tuple[str, Colour]]


def draw(canvas: Canvas, match: LiveMatch, box: Box, scrolled: int) -> None:
    """Draw the turns that fit, after leaving out the latest SCROLLED."""
    canvas.panel(box, theme.CARD, 16)
    canvas.text("TURNS", box.x + 14, box.y + 20, 12, theme.MUTED)
    if not match.history:
        canvas.text("Nothing rolled yet", box.cx, box.cy, 13, theme.MUTED, CENTRE)
        return
    y, moves, shown = box.y + 36, match.history[::-1], 0
    for move in moves[scrolled:]:
        lines = _details(canvas, move, box.w - 56)
        row = Box(box.x + 6, y, box.w - 16, 26 + LINE * len(lines))
        if row.bottom > box.bottom - 4:
            break
        _row(canvas, match, move, row, lines)
        y, shown = row.bottom, shown + 1
    if shown < len(moves):
        canvas.text("scroll for more", box.right - 14, box.y + 20, 11, theme.MUTED, RIGHT)
        rail = Box(box.right - 7, box.y + 38, 3, box.h - 52)
        top, height = rail.h * scrolled / len(moves), rail.h * shown / len(moves)
        canvas.panel(Box(rail.x, rail.y + top, rail.w, height), theme.MUTED, 2)


def _details(canvas: Canvas, move: Move, room: float) -> list[Words]:
    """Return the dice and the rules that applied, in as few lines as fit ROOM."""
    outcomes = move.turn.outcomes
    dice = "  ".join(map(str, outcomes[:MOST_DICE])) + " …" * (len(outcomes) > MOST_DICE)
    words = [(dice, theme.MUTED)] if dice else []
    words += [(event, theme.EVENTS[event]) for event in move.events]
    words += [("Broke the rules", theme.GOLD)] * move.departs
    lines: list[Words] = []
    left = 0.0
    for word in words:
        width = canvas.width(word[0], SMALL)
        if width > left:
            lines.append([])
            left = room
        lines[-1].append(word)
        left -= width + 8
    return lines


def _row(canvas: Canvas, match: LiveMatch, move: Move, row: Box, lines: list[Words]) -> None:
    if move.number % 2:
        canvas.panel(row, mix(theme.CARD, theme.RAISED, 0.45), 8)
    seat, x, y = move.turn.player, row.x + 31, row.y + 13
    if move.departs:
        canvas.picture((art.warning,), row.x + 15, y + LINE, 14)
    canvas.text(str(move.number), row.x + 15, y, 12, theme.MUTED, CENTRE)
    name = "Computer" if match.is_computer(seat) else match.name(seat)
    width = canvas.text(name, x, y, 13, colour_of(match, seat))
    canvas.text(move.gain, x + width + 6, y, 13, room=40)
    canvas.text(show_totals(move.after), row.right - 7, y, 13, theme.CREAM, RIGHT, room=56)
    for number, line in enumerate(lines, 1):
        left = x
        for word, colour in line:
            left += canvas.text(word, left, y + LINE * number, SMALL, colour) + 8
