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

from hogkit.hog.odds import rolled
from hogkit.hog.rules import GOAL, HIGHEST_TOTAL, MOST_DICE, TABLED, PairRule, Rules
from hogstaff.pool import core_count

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


def grid(rule: PairRule) -> NDArray[np.bool_]:
    """Return whether RULE holds, by both scores."""
    holds = np.zeros((len(TABLED), len(TABLED)), np.bool_)
    holds[tuple(zip(*rule.pairs))] = True
    return holds


class _Board:
    """A set of rules, as arrays."""

    def __init__(self, rules: Rules) -> None:
        self.swaps = grid(rules.swine_swap)
        self.bands = [self._band(low) for low in reversed(range(0, 2 * GOAL - 1, _BAND))]
        # There are few kinds of turn: so many dice of either sort, or so much Free Bacon.
        kinds = [rolled(dice, sides) for sides in (6, 4) for dice in range(1, MOST_DICE + 1)]
        score, other, choice = np.indices((GOAL, GOAL, MOST_DICE + 1))
        rolls = grid(rules.hog_wild)[score, other] * MOST_DICE + choice - 1
        self.kind = np.where(choice, rolls, len(kinds) + other)  # By both scores, then the choice.
        kinds += [[(points, 1.0)] for points in rules.free_bacon.table]
        # By kind, then the sum and the sum reached, both counted from a band's lowest.
        self.chances = np.zeros((len(kinds), _BAND, _WINDOW))
        for kind, step in np.ndindex(len(kinds), _BAND):
            points, weights = zip(*kinds[kind])
            self.chances[kind, step, step:][list(points)] = weights

    def _band(self, low: int) -> _Band:
        sums = reversed(range(low, min(low + _BAND, 2 * GOAL - 1)))
        return _Band(low, list(map(self._level, sums)))

    def _level(self, total: int) -> _Level:
        first, stop = max(0, total - GOAL + 1), min(total, GOAL - 1) + 1
        others = np.arange(first, stop)
        # The players change roles, so the mover's total is the next waiting score, unless swapped.
        waits = np.where(self.swaps[total - others, others], others, total - others)
        return _Level(total, slice(first, stop), waits - first)


def _outlooks(movers: int, rivals: int, board: _Board) -> Floats:
    """Return room for the mover's chance of winning after a turn, with the games' ends filled in.

    It is indexed by the waiting player's score, the mover, the sum of the scores and the rival.
    """
    by_total = np.empty((GOAL, movers, GOAL + _WINDOW, rivals))
    by_total[:, :, GOAL:] = 1
    past_goal, waiting = board.swaps[GOAL : HIGHEST_TOTAL + 1, :GOAL].nonzero()
    by_total[waiting, :, GOAL + past_goal] = 0
    # The same memory, each waiting score's row moved along by that score: totals become sums.
    row, mover, step, rival = by_total.strides
    shape = (GOAL, movers, 2 * GOAL + _WINDOW - 1, rivals)
    return as_strided(by_total, shape, (row - step, mover, step, rival))


def _to_move(tables: Tables, outlooks: Floats, band: _Band, board: _Board) -> Iterator[Floats]:
    """Yield for each level the mover's chance of winning, by position, mover and rival.

    The caller enters each level in OUTLOOKS before it asks for the next.
    """
    first, last = band.levels[-1].waiting.start, band.levels[0].waiting.stop
    others, movers, steps = np.ogrid[first:last, : len(tables), :_BAND]
    scores = np.clip(band.low + steps - others, 0, GOAL - 1)  # What is clipped is never used.
    turns = board.kind[scores, others, tables[movers, scores, others]] * _BAND + steps
    by_turn = board.chances.reshape(-1, _WINDOW)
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


def _play_block(ours: Tables, theirs: Tables, board: _Board) -> Floats:
    """Return how often each of OURS beats each of THEIRS, as the mean of both seats."""
    after_ours = _outlooks(len(ours), len(theirs), board)
    after_theirs = _outlooks(len(theirs), len(ours), board)
    for band in board.bands:
        moves = _to_move(ours, after_ours, band, board), _to_move(theirs, after_theirs, band, board)
        for level, we_move, they_move in zip(band.levels, *moves):
            for after, reply in ((after_ours, they_move), (after_theirs, we_move)):
                entered = after[level.waiting, :, level.sum]
                np.subtract(1, reply[level.following].swapaxes(1, 2), out=entered)
    rates: Floats = (we_move[0] + 1 - they_move[0].T) / 2
    return rates


def against(tables: Tables, rival: Tables, rules: Rules) -> Floats:
    """Return how often each of TABLES beats the one table RIVAL."""
    return _play_block(tables, rival[None], _Board(rules))[:, 0]


def _blocks(size: int) -> Iterator[tuple[slice, slice]]:
    for low in range(0, size, BLOCK):
        for high in range(low, size, BLOCK):
            yield slice(low, low + BLOCK), slice(high, high + BLOCK)


def round_robin(
    tables: Tables, rules: Rules, advance: Callable[[int], None] = lambda _: None
) -> Floats:
    """Return how often each of TABLES beats each other. ADVANCE hears of the matches played."""
    distinct, which, copies = np.unique(tables, axis=0, return_inverse=True, return_counts=True)
    board, blocks = _Board(rules), list(_blocks(len(distinct)))
    rates = np.zeros((len(distinct), len(distinct)))

    def play(block: tuple[slice, slice]) -> Floats:
        return _play_block(distinct[block[0]], distinct[block[1]], board)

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


def perfect_player(rules: Rules) -> Tables:
    """Return the table that does best against its own best reply, found by minimax."""
    table = np.zeros((GOAL, GOAL), np.uint8)
    board = _Board(rules)
    outlooks = _outlooks(1, 1, board)
    for band in board.bands:
        for total, waiting, following in band.levels:
            step, others = total - band.low, np.arange(GOAL)[waiting]
            ahead = outlooks[waiting, 0, total + 1 : band.low + _WINDOW]
            by_choice = (
                board.chances[board.kind[total - others, others], step, step + 1 :] @ ahead
            )[:, :, 0].T
            best = by_choice.max(axis=0)
            # Of choices that differ only by rounding, the fewest dice, so every machine agrees.
            table[total - others, others] = (by_choice > best - 1e-13).argmax(axis=0)
            outlooks[waiting, 0, total, 0] = 1 - best[following]
    return table
