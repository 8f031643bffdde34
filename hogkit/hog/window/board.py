"""What moves: the two lanes of the race, the dice on the table, and the announcements."""

from __future__ import annotations

import math
import random
from typing import Any

import pygame

from hogkit.hog.rules import GOAL, Rules
from hogkit.hog.window import art, theme
from hogkit.hog.window.canvas import CENTRE, LEFT, Canvas, Picture
from hogkit.hog.window.match import LiveMatch, Phase
from hogkit.hog.window.runner import Move, is_score, position, show_score, show_totals
from hogkit.hog.window.theme import Box, Colour, between, clamp, ease_both, ease_out, mix, overshoot
from hogkit.terminal import count

GAP = 6


def colour_of(match: LiveMatch, seat: int) -> Colour:
    return theme.CONTESTANTS[match.contestant(seat)]


def pig_of(match: LiveMatch, seat: int, mood: str = "") -> Picture:
    return art.pig, colour_of(match, seat), mood, match.is_computer(seat)


def draw_race(canvas: Canvas, match: LiveMatch, box: Box) -> None:
    height = (box.h - GAP) / 2
    lanes = [Box(box.x, box.y + seat * (height + GAP), box.w, height) for seat in (0, 1)]
    for seat, lane in enumerate(lanes):
        _lane(canvas, match, seat, lane)
        _track(canvas, match, seat, Box(lane.x + 196, lane.cy - 7, lane.w - 330, 14))
    for seat, lane in enumerate(lanes):
        _score(canvas, match, seat, lane, lanes[1 - seat])


def _lane(canvas: Canvas, match: LiveMatch, seat: int, lane: Box) -> None:
    colour = colour_of(match, seat)
    to_move = match.question is not None and match.question.player == seat
    if to_move or match.winner == seat:
        canvas.frame(lane, colour if to_move else theme.GOLD, mix(theme.CARD, colour, 0.12), 14, 2)
    else:
        canvas.panel(lane, theme.CARD, 14)
    if to_move:
        canvas.picture((art.pointer, colour), lane.x + 19, lane.cy, 16)
    elif match.winner == seat:
        canvas.picture((art.crown,), lane.x + 19, lane.cy, 22)
    canvas.text(match.name(seat), lane.x + 35, lane.cy - 9, 18, colour, room=136)
    wins = count(match.wins[match.contestant(seat)], "win")
    detail = f"Player {seat}  ·  {wins}" if match.opponent else wins
    canvas.text(detail, lane.x + 35, lane.cy + 12, 12, theme.MUTED)


def _slide(start: Any, end: Any, share: float) -> Any:
    return between(start, end, share) if share < 1 and is_score(start) and is_score(end) else end


def _place(match: LiveMatch, seat: int) -> Any:
    """Return the score at which SEAT's pig stands in this frame."""
    move = match.move
    if move and match.phase is Phase.TUMBLING:
        return move.before[seat]
    if move and match.phase is Phase.SCORING:
        share = ease_out(match.progress(Phase.SCORING) * 1.3)
        return _slide(move.before[seat], move.reached[seat], share)
    if move and match.phase is Phase.SWAPPING:
        return _slide(move.reached[seat], move.after[seat], _crossing(match))
    return match.totals[seat]


def _crossing(match: LiveMatch) -> float:
    return ease_both((match.progress(Phase.SWAPPING) - 0.2) / 0.6)


def _track(canvas: Canvas, match: LiveMatch, seat: int, track: Box) -> None:
    place = _place(match, seat)
    x = track.x + track.w * (clamp(place / GOAL) if is_score(place) else 0)
    canvas.panel(track, theme.GROOVE, 7)
    for tenth in range(1, 10):
        canvas.panel(Box(track.x + track.w * tenth / 10 - 1, track.cy - 2, 2, 4), theme.RAISED, 0)
    if x > track.x + 8:
        canvas.panel(track._replace(w=x - track.x), colour_of(match, seat), 7)
    canvas.picture((art.flag,), track.right + 30, track.cy - 7, 28)
    canvas.text(str(GOAL), track.right + 30, track.cy + 16, 10, theme.MUTED, CENTRE)
    hop, mood, move = 0.0, "", match.move
    if move and match.phase is Phase.SCORING and move.turn.player == seat:
        share = clamp(match.progress(Phase.SCORING) * 1.3)
        hop = 0 if move.pig_out else math.sin(share * 3 * math.pi)
        mood = "sad" if move.pig_out else "glad"
    elif match.winner is not None:
        mood = "glad" if match.winner == seat else "sad"
    canvas.picture(pig_of(match, seat, mood), x, track.cy - 2 - 6 * abs(hop), 42, turn=9 * hop)


def _score(canvas: Canvas, match: LiveMatch, seat: int, lane: Box, other: Box) -> None:
    x, y, score = lane.right - 44, lane.cy, _place(match, seat)
    if match.move and match.phase is Phase.SWAPPING:
        # The two numbers themselves change lanes, passing each other on either side.
        share, score = _crossing(match), match.move.reached[seat]
        x += math.sin(share * math.pi) * (-70 if seat else 6)
        y = between(lane.cy, other.cy, share)
        canvas.panel(Box(x - 36, y - 21, 72, 42), theme.SWAP, 12)
        canvas.text(show_score(score), x, y, 32, theme.INK, CENTRE, room=66)
        return
    if match.phase is Phase.SCORING and type(score) is float and is_score(score):
        score = round(score)
    canvas.text(show_score(score), x, y, 34, theme.CREAM, CENTRE, room=76)


# The table: dice that tumble and settle, the announcements, and the winner

MOST_SHOWN = 20  # Only a wrong program rolls more than ten.
BANNER_HEIGHT = 58
CONFETTI = 110


def draw_table(canvas: Canvas, match: LiveMatch, box: Box) -> None:
    move, over = match.move, match.phase in (Phase.CHEERING, Phase.OVER)
    _felt(canvas, box, theme.WILD_FELT if move and move.wild and not over else theme.FELT)
    if move is None:
        _welcome(canvas, match, box)
        return
    banners = Box(box.x + 14, box.bottom - BANNER_HEIGHT - 14, box.w - 28, BANNER_HEIGHT)
    canvas.clip(box.inset(5, 5))
    if over:
        _winner(canvas, match, Box(box.x, box.y + 6, box.w, banners.y - box.y - 6))
    else:
        _caption(canvas, match, move, box)
        _dice(canvas, match, move, Box(box.x + 20, box.y + 40, box.w - 40, banners.y - box.y - 46))
    if match.phase is not Phase.TUMBLING:
        _announce(canvas, match, move, banners)
    canvas.clip(None)


def motion(match: LiveMatch) -> float:
    """Return a number that changes for as long as something on the table is moving."""
    if match.phase in (Phase.SCORING, Phase.SWAPPING):
        return min(match.progress(match.phase), 0.4)
    return match.clock if match.phase in (Phase.TUMBLING, Phase.CHEERING) else 0


def _felt(canvas: Canvas, box: Box, colour: Colour) -> None:
    edge = mix(colour, theme.NIGHT, 0.38)
    canvas.frame(box, mix(colour, theme.CREAM, 0.14), edge, 18, 3)
    lit = canvas.rect(box.inset(8, 8))

    def lamplight() -> pygame.Surface:
        small = pygame.Surface((17, 11), depth=32)
        for x in range(17):
            for y in range(11):
                glow = math.sin(x / 16 * math.pi) * math.sin(y / 10 * math.pi)
                small.set_at((x, y), mix(edge, colour, abs(glow) ** 0.9))
        return pygame.transform.smoothscale(small, lit.size)

    canvas.screen.blit(canvas.keep(("felt", colour, lit.size), lamplight), lit)


def _welcome(canvas: Canvas, match: LiveMatch, box: Box) -> None:
    size, y = min(104, box.h * 0.38), box.cy - 32
    for seat, side in ((0, -1), (1, 1)):
        canvas.picture((art.shadow,), box.cx + side * size * 1.15, y + size * 0.47, size)
        canvas.picture(pig_of(match, seat), box.cx + side * size * 1.15, y, size)
    canvas.picture((art.die, 6, 5), box.cx - size * 0.2, y + size * 0.2, size * 0.5, turn=12)
    canvas.picture((art.die, 4, 3), box.cx + size * 0.24, y - size * 0.16, size * 0.52, turn=-12)
    y += size / 2 + 32
    canvas.text(f"First to {GOAL} wins", box.cx, y, 26, theme.CREAM, CENTRE)
    hint = "More dice can score more, but a single 1 spoils the lot."
    canvas.text(hint, box.cx, y + 28, 14, mix(theme.MINT, theme.CREAM, 0.5), CENTRE)


def _caption(canvas: Canvas, match: LiveMatch, move: Move, box: Box) -> None:
    turn = move.turn
    did = "rolled no dice" if move.bacon else f"rolled {count(len(turn.rolls), 'die', 'dice')}"
    canvas.picture(pig_of(match, turn.player), box.x + 28, box.y + 25, 24)
    caption = f"{match.name(turn.player)} {did}"
    canvas.text(caption, box.x + 46, box.y + 25, 15, room=box.w - 200)
    if move.wild:
        tag = Box(box.right - 134, box.y + 13, 120, 25)
        canvas.panel(tag, theme.INK, 13)
        canvas.picture(art.emblem("Hog Wild"), tag.x + 19, tag.cy - 1, 19)
        canvas.text("HOG WILD", tag.x + 34, tag.cy, 14, theme.WILD)


def _dice(canvas: Canvas, match: LiveMatch, move: Move, area: Box) -> None:
    share = match.progress(Phase.TUMBLING)
    if move.bacon:
        size = min(130, area.h)
        canvas.picture((art.bacon,), area.cx, area.cy, size, 40 * (1 - share), overshoot(share))
    rolls = move.turn.rolls[:MOST_SHOWN]
    if not rolls:
        return

    def pitch_in(rows: int) -> float:
        return min(96, area.w / math.ceil(len(rolls) / rows), area.h / rows)

    rows = max((1, 2), key=pitch_in)
    pitch, columns = pitch_in(rows), math.ceil(len(rolls) / rows)
    scatter = random.Random(move.number * 1000 + match.game)
    for index, (sides, outcome) in enumerate(rolls):
        row, column = divmod(index, columns)
        in_row = min(columns, len(rolls) - row * columns)
        x = area.cx + (column - (in_row - 1) / 2) * pitch
        y = area.cy + (row - (rows - 1) / 2) * pitch
        # The dice are thrown from the mover's side, and those with furthest to go leave first.
        place = column if move.turn.player else in_row - 1 - column
        flight = clamp((share - 0.25 * (place + row / 2) / in_row) / 0.75)
        start = area.right + pitch if move.turn.player else area.x - pitch
        rest = Box(x, y, pitch * 0.86, pitch * 0.86)
        _tumble(canvas, sides, outcome, rest, start, flight, scatter)


def _tumble(
    canvas: Canvas,
    sides: int,
    outcome: int,
    rest: Box,
    start: float,
    flight: float,
    scatter: random.Random,
) -> None:
    """Draw a die on its way from START to the place and size in REST."""
    spin, drift, first_face = scatter.uniform(380, 640), scatter.uniform(-45, 45), scatter.random()
    left = (1 - flight) ** 2
    x, ground = between(rest.x, start, left), rest.y + drift * left
    height = abs(math.sin(flight * 3 * math.pi)) * (1 - flight) ** 1.5
    if flight < 0.7:
        outcome = 1 + int(first_face * 6 + flight * 11) * 5 % (4 if sides == 4 else 6)
    canvas.picture((art.shadow,), x, ground + rest.h * 0.44, rest.w * 1.15)
    turn = math.copysign(spin, rest.x - start) * left
    y = ground - height * rest.h * 0.7
    canvas.picture((art.die, sides, outcome), x, y, rest.w, turn, 1 + 0.25 * height)
    if sides not in (4, 6) and outcome > 6:
        canvas.text(str(outcome), x, y, rest.h * 0.45, theme.INK, CENTRE, room=rest.w * 0.7)


def _announce(canvas: Canvas, match: LiveMatch, move: Move, row: Box) -> None:
    """Say what the turn scored and, beside that, whether it swapped the scores."""
    swapping = move.swapped and match.phase is not Phase.SCORING
    width = (row.w - 8) / 2 if move.swapped else min(row.w, 380)
    first = Box(row.cx - width / 2, row.y, width, row.h)
    arrival = match.progress(Phase.SWAPPING) * 4
    if swapping:
        first = first._replace(x=between(first.x, row.x, ease_out(arrival)))
    _banner(canvas, first, *_outcome(move, match.rules), match.progress(Phase.SCORING) * 2.5)
    if swapping:
        detail = f"{show_totals(move.reached)} becomes {show_totals(move.after)}"
        second = Box(row.right - width, row.y, width, row.h)
        _banner(
            canvas, second, "SWINE SWAP!", detail, theme.SWAP, art.emblem("Swine Swap"), arrival
        )


def _outcome(move: Move, rules: Rules) -> tuple[str, str, Colour, Picture | None]:
    if move.pig_out:
        return "PIG OUT!", "A 1 came up: just 1 point", theme.ROSE, art.emblem("Pig Out")
    if move.bacon:
        scores, detail = position(move.turn), f"Against {show_score(move.turn.opponent_score)}"
        if scores and rules.bacon(scores[1]) == move.points:
            detail = rules.free_bacon.explain(scores[1])
        return f"FREE BACON! {move.gain}", detail, theme.BACON, art.emblem("Free Bacon")
    outcomes = move.turn.outcomes[:MOST_SHOWN]
    adds_up = sum(outcomes) == move.points
    detail = " + ".join(map(str, outcomes)) if adds_up else "as your code scored it"
    return f"{move.gain} points", detail, theme.CREAM, None


def _banner(
    canvas: Canvas,
    box: Box,
    title: str,
    detail: str,
    colour: Colour,
    emblem: Picture | None,
    arrival: float,
) -> None:
    box = box.moved(0, (1 - overshoot(arrival)) * (box.h + 16))
    canvas.panel(box.moved(0, 3), mix(colour, theme.INK, 0.45), 14)
    canvas.panel(box, colour, 14)
    x, align, room = box.cx, CENTRE, box.w - 24
    if emblem:
        room = box.w - 76
        words = min(room, max(canvas.width(title, 26), canvas.width(detail, 13)))
        x, align = box.cx - words / 2 + 27, LEFT
        canvas.panel(Box(x - 56, box.cy - 23, 46, 46), mix(colour, theme.WHITE, 0.72), 23)
        canvas.picture(emblem, x - 33, box.cy, 36, turn=25 * (1 - overshoot(arrival)))
    canvas.text(title, x, box.cy - 9, 26, theme.INK, align, room)
    canvas.text(detail, x, box.cy + 16, 13, theme.INK, align, room)


def _winner(canvas: Canvas, match: LiveMatch, area: Box) -> None:
    seat, share = match.winner, match.progress(Phase.CHEERING)
    if seat is None:
        canvas.text(f"A tie at {show_totals(match.totals)}", area.cx, area.cy, 36, align=CENTRE)
        return
    name, size, pop = match.name(seat), min(124, area.h * 0.62), overshoot(share * 6)
    title = "You win!" if name == "You" else f"{name} wins!"
    words = min(canvas.width(title, 42), area.w - size - 120)
    x = area.cx - (words + 30) / 2
    y = area.cy + size * 0.14 - 10 * abs(math.sin(share * 6 * math.pi)) * (1 - share)
    canvas.picture((art.rays,), x, area.cy + size * 0.05, size * 1.9)
    canvas.picture(pig_of(match, seat, "glad"), x, y, size, zoom=pop)
    canvas.picture((art.crown,), x, y - size * 0.44 * pop, size * 0.52, zoom=pop)
    x += size / 2 + 30
    canvas.text(title, x, area.cy - 14, 42, theme.GOLD, room=words + 1, zoom=pop)
    result = f"{show_score(match.totals[seat])} to {show_score(match.totals[1 - seat])}"
    swapped = match.move and match.move.swapped
    ending = ", on a last-turn swap" if swapped else f" in {count(len(match.history), 'turn')}"
    canvas.text(result + ending, x, area.cy + 26, 18, room=area.right - x - 16)


def confetti(canvas: Canvas, share: float) -> None:
    """Shower the whole window. Every piece has fallen out of it when SHARE reaches 1."""
    scatter, whole = random.Random(0), canvas.whole
    colours = (*theme.CONTESTANTS, theme.GOLD, theme.MINT, theme.SWAP, theme.CREAM)
    for piece in range(CONFETTI):
        x, late, speed = scatter.random(), scatter.random() * 0.4, scatter.uniform(1.75, 2.6)
        flutter = share * 9 * speed + piece
        y = (share - late) * speed * whole.h - 12
        middle = pygame.Vector2(x * whole.w + 16 * math.sin(flutter / 2), y) * canvas.scale
        along = pygame.Vector2(5.5 * canvas.scale, 0).rotate_rad(flutter)
        across = along.rotate(90) * 0.55 * math.cos(flutter * 1.7)
        corners = [middle + along * a + across * b for a, b in ((1, 1), (1, -1), (-1, -1), (-1, 1))]
        pygame.draw.polygon(canvas.screen, colours[piece % len(colours)], corners)
        pygame.draw.aalines(canvas.screen, colours[piece % len(colours)], True, corners)
