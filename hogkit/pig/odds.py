"""Exact odds for two Pig strategies, each given by its answers.

A plan is what a strategy does in one turn: a letter for each of the turn totals in asked_totals.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from functools import cache
from itertools import count, islice
from operator import lshift, mul
from typing import NamedTuple

from hogkit.pig.rules import CLASSIC, ROLLS, PigRules
from hogkit.worker.pig import HOLD, NEITHER

# A long game takes 50 million multiplications, too many to make one at a time. So a row of numbers
# is laid side by side, each in a lane of one long integer, and is multiplied as a whole.
_WAYS_LANE = 64  # Bits for the ways to reach a total. Ten rolls have 36**10, which fits.
_FLAGS = {letter: bytes(code == ord(letter) for code in range(256)) for letter in (HOLD, NEITHER)}
# Chances are integers too: a position's out of 2**60, and a turn's result's out of 2**48. Rounding
# them down moves an answer by less than 1e-12 a turn.
_POSITION_BITS, _TURN_BITS, _LANE = 60, 48, 112
_CERTAIN = 1 << _POSITION_BITS


class GameSettings(NamedTuple):
    """The first three arguments of play, and the rules."""

    goal: int
    turns: int
    rolls: int
    rules: PigRules = CLASSIC

    @property
    def best_turn(self) -> int:
        return self.rules.doubles * self.rolls

    @property
    def scores(self) -> int:
        """How many scores, from 0 up, a player can have without having reached the goal."""
        return min(self.goal, self.best_turn * ((self.turns + 1) // 2) + 1)

    @property
    def asked_totals(self) -> range:
        """The totals at which a turn may have a choice to make."""
        return _asked_totals(self.rules, self.rolls)


@cache
def _asked_totals(rules: PigRules, rolls: int) -> range:
    sums = sorted(map(sum, rules.plain))
    return range(sums[0], rules.doubles * (rolls - 2) + sums[-1] + 1)


class Chances(NamedTuple):
    win: float
    loss: float
    tie: float


class NoAnswer(Exception):
    """A game can ask PLAYER a question, with these ARGUMENTS, to which its plan has no answer."""

    def __init__(self, player: Player, arguments: tuple[int, int, int, int]) -> None:
        self.player = player
        self.arguments = arguments


class _Turn(NamedTuple):
    chances: int  # A lane for each number of points, from the best turn's in the lowest, to 0.
    stuck: int  # A total that the turn can ask about, and the plan has no answer for. Or 0.


def _turn(plan: str, game: GameSettings) -> _Turn:
    holds, gaps = _mask(plan, HOLD, game), _mask(plan, NEITHER, game) if NEITHER in plan else 0
    rolling, ended, stuck = 1, 0, 0
    for _ in range(game.rolls - 1):
        plain, doubles = _roll(rolling, game.rules)
        held = plain & holds
        stuck |= plain & gaps
        rolling, ended = plain - held + doubles, ended * len(ROLLS) + held
    ended = ended * len(ROLLS) + sum(_roll(rolling, game.rules))
    return _Turn(_as_chances(ended, game), max(0, stuck.bit_length() - 1) // _WAYS_LANE)


def _as_chances(ended: int, game: GameSettings) -> int:
    """Turn the ways to keep each total into a turn's chances. All the other ways score 0."""
    narrow, wide, kept = _layouts(game.best_turn + 1)
    every_way = len(ROLLS) ** game.rolls
    ways = narrow.unpack(ended.to_bytes(narrow.size, "little"))
    packed = int.from_bytes(wide.pack(*ways[:0:-1], every_way - sum(ways)), "little")
    scaled: int = packed * ((_CERTAIN << _TURN_BITS) // every_way)
    return scaled >> _POSITION_BITS & kept


@cache
def _layouts(lanes: int) -> tuple[struct.Struct, struct.Struct, int]:
    """Return the layout of ways, that of chances, and a mask for each chance's own bits."""
    kept = sum((1 << _TURN_BITS) - 1 << _LANE * lane for lane in range(lanes))
    return struct.Struct(f"<{lanes}Q"), struct.Struct("<" + "Q6x" * lanes), kept


def _roll(ways: int, rules: PigRules) -> tuple[int, int]:
    """Return the ways to each total after one more roll: a plain one, and doubles."""
    lowest, plain = _plain_ways(rules)
    doubles = ways * len(rules.pairs) << _WAYS_LANE * rules.doubles
    return ways * plain << _WAYS_LANE * lowest, doubles


@cache
def _plain_ways(rules: PigRules) -> tuple[int, int]:
    """Return the least that a plain roll scores, and the ways to each total from there up."""
    lowest = min(map(sum, rules.plain))
    return lowest, sum(1 << _WAYS_LANE * (sum(roll) - lowest) for roll in rules.plain)


def _mask(plan: str, letter: str, game: GameSettings) -> int:
    """Return what keeps the ways to those totals at which PLAN has LETTER."""
    spread = bytearray(len(plan) * _WAYS_LANE // 8)
    spread[:: _WAYS_LANE // 8] = plan.encode().translate(_FLAGS[letter])
    ones = int.from_bytes(spread, "little") << _WAYS_LANE * game.asked_totals[0]
    return (ones << _WAYS_LANE) - ones


class Player:
    """A strategy in one GAME. PLANS(opponent's score) gives its plan for each score of its own."""

    def __init__(self, game: GameSettings, plans: Callable[[int], Sequence[str]]) -> None:
        self.game = game
        self._plans = plans
        self._turns: dict[str, _Turn] = {}  # Most strategies have few different plans.
        # By the opponent's score: the chances of a turn from each score, the highest first.
        self._moves: dict[int, list[int]] = {}
        self._stuck: dict[int, list[tuple[int, int]]] = {}
        self._lanes = struct.Struct("<" + "6xQ" * game.scores)

    def move(self, before: Sequence[int], opponent_score: int) -> Sequence[int]:
        """From the chance of each score BEFORE a turn, return that of each short of the goal."""
        if opponent_score not in self._moves:
            self._work_out(opponent_score)
        for total, score in self._stuck[opponent_score]:
            if before[score]:
                raise NoAnswer(self, (total, score, opponent_score, self.game.goal))
        spread = map(mul, before[::-1], self._moves[opponent_score])
        # The lowest lane is the highest score's. A turn that can't reach it starts further up.
        after = sum(islice(spread, self.game.best_turn))
        after += sum(map(lshift, spread, count(0, _LANE)))
        return self._lanes.unpack(after.to_bytes(self._lanes.size, "little"))[::-1]

    def _work_out(self, opponent_score: int) -> None:
        plans = self._plans(opponent_score)
        for plan in set(plans).difference(self._turns):
            self._turns[plan] = _turn(plan, self.game)
        turns, best = [self._turns[plan] for plan in plans], self.game.best_turn
        self._stuck[opponent_score] = [(t.stuck, score) for score, t in enumerate(turns) if t.stuck]
        self._moves[opponent_score] = [
            turn.chances >> _LANE * (best - room) if room < best else turn.chances
            for room, turn in enumerate(reversed(turns))
        ]


def odds(player1: Player, player2: Player) -> Chances:
    """Return Player 1's chances, by following every game forward a turn at a time."""
    game = player1.game
    nowhere = [0] * game.scores
    # The chance that the game has come here: by the waiting player's score, then the mover's.
    going: list[Sequence[int]] = [[_CERTAIN, *nowhere[1:]], *[nowhere] * (game.scores - 1)]
    wins, mover, unfinished = [0, 0], 0, _CERTAIN
    for _ in range(game.turns):
        move = (player1, player2)[mover].move
        moved = [move(row, waiting) if any(row) else row for waiting, row in enumerate(going)]
        finished = unfinished - sum(map(sum, moved))
        wins[mover] += finished
        going, mover, unfinished = list(zip(*moved)), 1 - mover, unfinished - finished
        if not unfinished:
            break
    wins[mover] += sum(sum(row[waiting + 1 :]) for waiting, row in enumerate(going))
    wins[1 - mover] += sum(sum(row[:waiting]) for waiting, row in enumerate(going))
    return Chances(*(part / _CERTAIN for part in (*wins, _CERTAIN - sum(wins))))
