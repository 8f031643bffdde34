"""The two lanes, in which the scores race to the goal."""

from __future__ import annotations

import math
from typing import Any

from hogkit.gui import art, theme
from hogkit.gui.canvas import CENTRE, Canvas, Picture
from hogkit.gui.match import LiveMatch, Phase
from hogkit.gui.moves import is_score, show_score
from hogkit.gui.theme import Box, Colour, between, clamp, ease_both, ease_out, mix
from hogkit.hog.rules import GOAL
from hogkit.terminal import count

GAP = 6


def colour_of(match: LiveMatch, seat: int) -> Colour:
    return theme.CONTESTANTS[match.contestant(seat)]


def pig_of(match: LiveMatch, seat: int, mood: str = "") -> Picture:
    return art.pig, colour_of(match, seat), mood, match.is_computer(seat)


def draw(canvas: Canvas, match: LiveMatch, box: Box) -> None:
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
