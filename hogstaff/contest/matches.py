"""Exact odds for many pairs of strategies at once, and the perfect player.

The method is that of hogkit.hog.odds: every turn raises the sum of the scores, so the highest sums
come first. Here all the positions with one sum, in a whole block of matches, go at once.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from hogkit.hog.odds import outcomes
from hogkit.hog.rules import GOAL, HIGHEST_TOTAL, MOST_DICE, SIDES, SWAPS
from hogstaff.progress import core_count

Tables = NDArray[np.uint8]
"""The number of dice: by strategy, then the mover's score, then the opponent's."""
Floats = NDArray[np.float64]

BLOCK = 24  # Strategies on each side of a block. Each of its matches needs 270 KB.
MOST_THREADS = 3
_BAND = 7  # Sums whose turns are worked out together, as far as they lead beyond the band.
_CHUNK = 4  # Waiting scores whose chances fit in the processor's cache together.
_WINDOW = _BAND + HIGHEST_TOTAL + 1 - GOAL  # Sums from a band's lowest to all that it can reach.


class _Level(NamedTuple):
    """The positions whose scores have one SUM, in order of the waiting player's score."""

    sum: int
    waiting: slice
    following: NDArray[np.intp]  # Which of them comes next, after a turn that ends on each.


class _Band(NamedTuple):
    low: int
    levels: list[_Level]  # The highest sum first.
    chances: Floats  # By waiting score, sum, choice and the sum reached, both counted from LOW.


def _level(total: int) -> _Level:
    others = range(max(0, total - GOAL + 1), min(total, GOAL - 1) + 1)
    # The players change roles, so the mover's total is the next waiting score, unless swapped.
    waits = [other if (total - other, other) in SWAPS else total - other for other in others]
    return _Level(total, slice(others.start, others.stop), np.array(waits) - others.start)


def _bands() -> list[_Band]:
    """Return every band, the highest first."""
    bands, by_sides = [], {}
    for low in range(0, 2 * GOAL - 1, _BAND):
        if (sides := tuple(SIDES[low : low + _BAND])) not in by_sides:
            by_sides[sides] = _chances(low)
        sums = reversed(range(low, min(low + _BAND, 2 * GOAL - 1)))
        bands.append(_Band(low, list(map(_level, sums)), by_sides[sides]))
    return bands[::-1]


def _chances(low: int) -> Floats:
    chances = np.zeros((GOAL, _BAND, MOST_DICE + 1, _WINDOW))
    for other, step, choice in np.ndindex(chances.shape[:3]):
        points, weights = zip(*outcomes(choice, low + step - other, other))
        chances[other, step, choice, step:][list(points)] = weights
    return chances


def _outlooks(movers: int, rivals: int) -> Floats:
    """Return room for the mover's chance of winning after a turn, with the games' ends filled in.

    It is indexed by the waiting player's score, the mover, the sum of the scores and the rival.
    """
    by_total = np.empty((GOAL, movers, GOAL + _WINDOW, rivals))
    by_total[:, :, GOAL:] = 1
    for total, waiting in SWAPS:
        if GOAL <= total <= HIGHEST_TOTAL:
            by_total[waiting, :, total] = 0
    # The same memory, each waiting score's row moved along by that score: totals become sums.
    row, mover, step, rival = by_total.strides
    shape = (GOAL, movers, 2 * GOAL + _WINDOW - 1, rivals)
    return as_strided(by_total, shape, (row - step, mover, step, rival))


def _to_move(tables: Tables, outlooks: Floats, band: _Band) -> Iterator[Floats]:
    """Yield for each level the mover's chance of winning, by position, mover and rival.

    The caller enters each level in OUTLOOKS before it asks for the next.
    """
    first, last = band.levels[-1].waiting.start, band.levels[0].waiting.stop
    others, movers, steps = np.ogrid[first:last, : len(tables), :_BAND]
    scores = np.clip(band.low + steps - others, 0, GOAL - 1)  # What is clipped is never used.
    turns = (others * _BAND + steps) * (MOST_DICE + 1) + tables[movers, scores, others]
    by_turn = band.chances.reshape(-1, _WINDOW)
    window = outlooks[first:last, :, band.low : band.low + _WINDOW]
    # Reading the window is most of the cost, so it is read once for the whole band.
    beyond, chances = np.empty((*turns.shape, window.shape[-1])), np.empty((*turns.shape, _BAND))
    for start in range(0, len(turns), _CHUNK):
        some = slice(start, start + _CHUNK)
        taken = by_turn.take(turns[some], axis=0)
        np.matmul(taken[..., _BAND:], window[some, :, _BAND:], out=beyond[some])
        chances[some] = taken[..., :_BAND]
    for level in band.levels:
        here = slice(level.waiting.start - first, level.waiting.stop - first)
        step = level.sum - band.low
        near = slice(step + 1, _BAND)
        within = chances[here, :, step, None, near] @ window[here, :, near]
        yield beyond[here, :, step] + within[:, :, 0]


def _play_block(ours: Tables, theirs: Tables, bands: list[_Band]) -> Floats:
    """Return how often each of OURS beats each of THEIRS, as the mean of both seats."""
    after_ours, after_theirs = _outlooks(len(ours), len(theirs)), _outlooks(len(theirs), len(ours))
    for band in bands:
        moves = _to_move(ours, after_ours, band), _to_move(theirs, after_theirs, band)
        for level, we_move, they_move in zip(band.levels, *moves):
            for after, reply in ((after_ours, they_move), (after_theirs, we_move)):
                entered = after[level.waiting, :, level.sum]
                np.subtract(1, reply[level.following].swapaxes(1, 2), out=entered)
    rates: Floats = (we_move[0] + 1 - they_move[0].T) / 2
    return rates


def _blocks(size: int) -> Iterator[tuple[slice, slice]]:
    for low in range(0, size, BLOCK):
        for high in range(low, size, BLOCK):
            yield slice(low, low + BLOCK), slice(high, high + BLOCK)


def round_robin(tables: Tables, advance: Callable[[int], None] = lambda _: None) -> Floats:
    """Return how often each of TABLES beats each other. ADVANCE hears of the matches played."""
    distinct, which, copies = np.unique(tables, axis=0, return_inverse=True, return_counts=True)
    bands, blocks = _bands(), list(_blocks(len(distinct)))
    rates = np.zeros((len(distinct), len(distinct)))

    def play(block: tuple[slice, slice]) -> Floats:
        return _play_block(distinct[block[0]], distinct[block[1]], bands)

    pool = ThreadPoolExecutor(min(MOST_THREADS, core_count()))
    try:
        for (rows, columns), played in zip(blocks, pool.map(play, blocks)):
            rates[rows, columns] = played
            ours, theirs = int(copies[rows].sum()), int(copies[columns].sum())
            advance(ours * (ours - 1) // 2 if rows == columns else ours * theirs)
    finally:
        pool.shutdown(cancel_futures=True)
    # Each match is taken from one side alone, so that no rounding can make both players win it.
    rates = np.triu(rates, 1) + np.tril(1 - rates.T, -1) + np.eye(len(rates)) / 2
    return np.asarray(rates[np.ix_(which.ravel(), which.ravel())])


def perfect_player() -> Tables:
    """Return the table that does best against its own best reply, found by minimax."""
    table = np.zeros((GOAL, GOAL), np.uint8)
    outlooks = _outlooks(1, 1)
    for band in _bands():
        for total, waiting, following in band.levels:
            step, others = total - band.low, np.arange(GOAL)[waiting]
            ahead = outlooks[waiting, 0, total + 1 : band.low + _WINDOW]
            by_choice = (band.chances[waiting, step, :, step + 1 :] @ ahead)[:, :, 0].T
            best = by_choice.max(axis=0)
            # Of choices that differ only by rounding, the fewest dice, so every machine agrees.
            table[total - others, others] = (by_choice > best - 1e-13).argmax(axis=0)
            outlooks[waiting, 0, total, 0] = 1 - best[following]
    return table
