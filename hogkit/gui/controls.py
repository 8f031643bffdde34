"""What a player reads and presses: the top bar, the prompt, the odds and the choices."""

from __future__ import annotations

from hogkit.gui import art, theme
from hogkit.gui.canvas import CENTRE, RIGHT, Canvas
from hogkit.gui.match import ENTRANCE, LiveMatch, Phase
from hogkit.gui.moves import position, prospects
from hogkit.gui.race import colour_of, pig_of
from hogkit.gui.theme import Box, Colour, mix, overshoot
from hogkit.hog.rules import MOST_DICE, Position

CHOICES = range(MOST_DICE + 1)
BACON_WIDTH = 144
GAP = 6


def button(
    canvas: Canvas, action: str, label: str, key: str, right: float, y: float, lit: bool = False
) -> float:
    """Draw a button with its KEY, ending at RIGHT and centred on Y. Return where it starts."""
    cap = max(18, canvas.width(key, 11) + 10)
    width = canvas.width(label, 14) + cap + 28
    box = Box(right - width, y - 16, width, 32)
    colour = theme.GOLD if lit else theme.RAISED
    if canvas.spot(action, box):
        colour = mix(colour, theme.WHITE, 0.2)
    canvas.panel(box, colour, 10)
    canvas.text(label, box.x + 12, y, 14, theme.INK if lit else theme.CREAM)
    keycap = Box(box.right - cap - 8, y - 9, cap, 18)
    canvas.panel(keycap, mix(colour, theme.INK, 0.2 if lit else 0.55), 5)
    canvas.text(key, keycap.cx, y, 11, theme.INK if lit else theme.MUTED, CENTRE)
    return box.x


def top_bar(canvas: Canvas, match: LiveMatch, box: Box, odds: bool, rules: bool) -> None:
    x = box.x + 2
    x += canvas.text("H", x, box.cy + 1, 38)
    canvas.picture((art.pig, theme.CONTESTANTS[0]), x + 19, box.cy - 2, 40)
    x += 38 + canvas.text("G", x + 38, box.cy + 1, 38) + 16
    left = box.right
    for action, label, key, lit in (
        ("quit", "Quit", "Q", False),
        ("new", "New game", "N", False),
        ("rules", "Rules", "R", rules),
        ("odds", "Odds", "O", odds),
    ):
        left = button(canvas, action, label, key, left, box.cy, lit) - GAP
    canvas.text(f"Game {match.game}", x, box.cy - 8, 14)
    canvas.text(tally(match), x, box.cy + 10, 12, theme.MUTED, room=left - x - 8)


def tally(match: LiveMatch) -> str:
    (_, fewer), (name, more) = sorted(_standings(match), key=lambda standing: standing[1])
    if more == fewer:
        return f"Games are level at {more}–{fewer}"
    return f"{name} {'lead' if name == 'You' else 'leads'} {more}–{fewer} in games"


def _standings(match: LiveMatch) -> list[tuple[str, int]]:
    names = ("You", "Computer") if match.opponent else match.names
    return list(zip(names, match.wins))


def prompt(canvas: Canvas, match: LiveMatch, box: Box) -> None:
    """Say whose turn it is and what to do, and announce a Hog Wild turn before it is rolled."""
    turn, right = match.question, box.right
    if match.overdue and match.runner:
        name, limit = match.runner.running
        right = button(canvas, "stop", "Stop it", "S", right, box.cy, lit=True)
        words = f"{name} is still running: {match.clock:.0f} s of the {limit:g} s allowed."
        canvas.text(words, box.x + 4, box.cy, 17, theme.GOLD, room=right - box.x - 16)
        return
    if match.seconds is not None:
        right = button(canvas, "skip", "Skip", "Space", right, box.cy) - GAP
    if match.departure:
        right = button(canvas, "why", "Rule broken", "W", right, box.cy, lit=True) - GAP
    if turn is None:
        if match.phase is Phase.WAITING:
            canvas.text("Loading your game…", box.x + 4, box.cy, 17, theme.MUTED)
        return
    asking = match.phase in (Phase.CHOOSING, Phase.PAUSING, Phase.WAITING)
    if asking and (scores := position(turn)) and match.rules.hog_wild.holds(*scores):
        right = _hog_wild(canvas, match, scores, box._replace(w=right - box.x))
    name = match.name(turn.player)
    whose = "Your turn" if name == "You" else f"{name}'s turn"
    canvas.picture(pig_of(match, turn.player), box.x + 16, box.cy, 30)
    x = box.x + 38
    x += canvas.text(whose, x, box.cy, 19, colour_of(match, turn.player), room=right - x - 8) + 10
    hints = ["Thinking…"] if asking and match.is_computer(turn.player) else []
    if match.phase is Phase.CHOOSING:
        hints = ["How many dice? Click, or press 0 to 9, or T for ten.", "How many dice?"]
    for hint in [hint for hint in hints if canvas.width(hint, 14) < right - x - 6][:1]:
        canvas.text(hint, x, box.cy + 1, 14, theme.MUTED)


def _hog_wild(canvas: Canvas, match: LiveMatch, scores: Position, row: Box) -> float:
    """Draw the ribbon at the right of ROW, and return where it starts."""
    detail = f"Four-sided dice: {match.rules.hog_wild.explain(*scores)}"
    if canvas.width(detail, 13) > row.w - 420:
        detail = "Four-sided dice"
    width = canvas.width("HOG WILD!", 20) + canvas.width(detail, 13) + 72
    box = Box(row.right - width, row.y, width, row.h)
    pop = overshoot(match.clock / ENTRANCE) if match.moving else 1.0
    canvas.panel(box, theme.WILD, 10)
    canvas.panel(Box(box.x + 4, box.y + 4, 36, box.h - 8), theme.INK, 7)
    canvas.picture(art.emblem("Hog Wild"), box.x + 22, box.cy - 1, 26, turn=120 * (1 - pop))
    x = box.x + 50
    x += canvas.text("HOG WILD!", x, box.cy, 20, theme.INK, zoom=0.6 + 0.4 * pop) + 10
    canvas.text(detail, x, box.cy + 1, 13, theme.INK)
    return box.x


def _columns(box: Box) -> list[Box]:
    pitch = (box.w - BACON_WIDTH) / MOST_DICE
    starts = [box.x + BACON_WIDTH + GAP + pitch * n for n in range(MOST_DICE)]
    return [box._replace(w=BACON_WIDTH), *(box._replace(x=x, w=pitch - GAP) for x in starts)]


def odds_panel(canvas: Canvas, match: LiveMatch, box: Box) -> None:
    """Above each choice: its chance of a Pig Out, and its mean score."""
    canvas.panel(box, theme.CARD, 12)
    rows = (box.y + 15, box.y + 43)
    for y, label in zip(rows, ("Pig Out chance", "Mean score")):
        canvas.text(label, box.x + 10, y + 2, 12, theme.MUTED, room=BACON_WIDTH - 46)
    scores = position(match.question) if match.question else None
    if scores is None:
        return
    figures = [prospects(choice, *scores, match.rules) for choice in CHOICES]
    best = max(mean for _, mean in figures)
    for choice, column, (pig_out, mean) in zip(CHOICES, _columns(box), figures):
        cell = column.inset(7, 0) if choice else Box(column.right - 31, 0, 28, 0)
        top = mean == best
        if top:
            canvas.panel(Box(cell.x - 4, rows[1] - 10, cell.w + 8, 24), theme.RAISED, 6)
        _gauge(canvas, f"{pig_out:.0%}", pig_out, cell, rows[0], theme.ROSE)
        _gauge(canvas, f"{mean:.1f}", mean / best, cell, rows[1], theme.GOLD if top else theme.MINT)


def _gauge(canvas: Canvas, label: str, share: float, cell: Box, y: float, colour: Colour) -> None:
    canvas.text(label, cell.cx, y - 1, 13, colour, CENTRE)
    canvas.panel(Box(cell.x, y + 8, cell.w, 3), theme.GROOVE, 1)
    if share:
        canvas.panel(Box(cell.x, y + 8, cell.w * share, 3), colour, 1)


def choices(canvas: Canvas, match: LiveMatch, box: Box, selected: int | None) -> None:
    """Draw the eleven choices. SELECTED is the one that Enter would roll."""
    turn, live = match.question, match.phase is Phase.CHOOSING and not match.notice
    rolling = match.phase in (Phase.TUMBLING, Phase.SCORING, Phase.SWAPPING)
    chosen = match.move.turn.choice if match.move and rolling else None
    scores = position(turn) if turn else None
    for choice, column in zip(CHOICES, _columns(box)):
        face = column._replace(h=column.h - 4)
        colour, ink = theme.CARD, theme.MUTED
        if turn and live:
            lit = canvas.spot(f"roll {choice}", column) or choice == selected
            colour, ink = colour_of(match, turn.player) if lit else theme.CREAM, theme.INK
            canvas.panel(face.moved(0, 4), mix(colour, theme.INK, 0.42), 12)
            face = face.moved(0, -3 * lit)
        else:
            face = face.moved(0, 4)
            if turn and choice == chosen:
                colour, ink = mix(theme.CARD, colour_of(match, turn.player), 0.4), theme.CREAM
        canvas.panel(face, colour, 12)
        if choice:
            canvas.text(str(choice), face.cx, face.cy - 7, 26, ink, CENTRE)
            unit = "die" if choice == 1 else "dice"
            canvas.text(unit, face.cx, face.cy + 17, 11, mix(ink, colour, 0.25), CENTRE)
        else:
            canvas.text("0", face.x + 24, face.cy - 7, 26, ink, CENTRE)
            canvas.text("dice", face.x + 24, face.cy + 17, 11, mix(ink, colour, 0.25), CENTRE)
            canvas.picture((art.bacon,), face.x + 69, face.cy - 8, 30)
            gain = f"+{match.rules.bacon(scores[1])}" if scores else "+?"
            canvas.text(gain, face.x + 87, face.cy - 7, 22, theme.RED if live else ink)
            canvas.text("Free Bacon", face.x + 90, face.cy + 17, 12, ink, CENTRE)


def game_over(canvas: Canvas, match: LiveMatch, box: Box) -> None:
    """In place of the choices: the tally, and the way to the next game."""
    canvas.panel(box, theme.CARD, 16)
    right = button(canvas, "again", "Play again", "Enter", box.right - 18, box.cy, lit=True) - GAP
    if match.departure:
        right = button(canvas, "why", "Rule broken", "W", right, box.cy) - GAP
    middle = (box.x + right) / 2
    canvas.text("GAMES WON", middle, box.cy - 27, 12, theme.MUTED, CENTRE)
    canvas.text("–", middle, box.cy + 8, 34, theme.MUTED, CENTRE)
    for contestant, (name, wins) in enumerate(_standings(match)):
        side, align = (1, 0.0) if contestant else (-1, RIGHT)
        reach = 20 + canvas.text(str(wins), middle + side * 20, box.cy + 10, 40, align=align)
        picture = pig_of(match, match.contestant(contestant))
        canvas.picture(picture, middle + side * (reach + 38), box.cy + 8, 46)
        colour = theme.CONTESTANTS[contestant]
        canvas.text(name, middle + side * (reach + 70), box.cy + 10, 18, colour, align)
