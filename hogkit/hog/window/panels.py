"""What a player reads and presses: the controls, the list of turns, and the cards over them."""

from __future__ import annotations

import textwrap
from typing import NamedTuple

from hogkit.hog.rules import GOAL, MOST_DICE, PIG_OUT, Position, Rules
from hogkit.hog.window import art, theme
from hogkit.hog.window.board import colour_of, pig_of
from hogkit.hog.window.canvas import CENTRE, CODE_PITCH, RIGHT, Canvas
from hogkit.hog.window.match import ENTRANCE, LiveMatch, Phase
from hogkit.hog.window.runner import CodeNotice, Move, position, prospects, show_totals
from hogkit.hog.window.theme import Box, Colour, mix, overshoot
from hogkit.terminal import harmless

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


def draw_prompt(canvas: Canvas, match: LiveMatch, box: Box) -> None:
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


def draw_choices(canvas: Canvas, match: LiveMatch, box: Box, selected: int | None) -> None:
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


# The list of turns, the latest first

LINE = 16
SMALL = 11.5

Words = list[tuple[str, Colour]]


def draw_history(canvas: Canvas, match: LiveMatch, box: Box, scrolled: int) -> None:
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


# The two cards that cover the game: the rules, and a notice about the student's code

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
