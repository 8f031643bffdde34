"""Putting a student's play through a game whose choices and dice are fixed in advance."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from hogkit.hog.rules import CLASSIC, GOAL, MOST_DICE, Rules

Game = Sequence[Sequence[int]]
"""The outcomes rolled in each turn. An empty turn takes Free Bacon."""
Totals = tuple[Any, Any]
"""Both scores, Player 0's first. In a wrong game, a score may be any value."""

MOST_ROLLS = 100  # Kept from one turn.
MOST_ASKS = 6  # In one turn.


def by_seat(player: int, score: Any, other: Any) -> Totals:
    """Turn PLAYER's score and the other's into totals, or totals back into those."""
    return (other, score) if player else (score, other)


@dataclass(eq=False)
class Turn:
    """One question that play put to a strategy, the answer, and each (sides, outcome) rolled."""

    player: int
    score: Any
    opponent_score: Any
    choice: int
    rolls: list[Any] = field(default_factory=list)

    @property
    def totals(self) -> Totals:
        return by_seat(self.player, self.score, self.opponent_score)

    @property
    def outcomes(self) -> list[int]:
        return [outcome for _, outcome in self.rolls]

    def is_past(self, goal: int) -> bool:
        """Whether the game should have been over, by the scores that play gave."""
        return any(type(score) in (int, float) and score >= goal for score in self.totals)

    def repeats(self, earlier: Turn) -> bool:
        """Whether nothing has been rolled or scored since EARLIER's question."""
        return not earlier.rolls and earlier.totals in (self.totals, self.totals[::-1])


def cues(game: Game, rules: Rules = CLASSIC) -> dict[tuple[int, int, int], list[int]]:
    """Return each turn's outcomes by its cue: the mover, their score and the opponent's."""
    found, score, other = {}, 0, 0
    for number, outcomes in enumerate(game):
        found[number % 2, score, other] = list(outcomes)
        other, score = rules.settle(score + rules.worth(outcomes, other), other)
    return found


class Script:
    """Gives play the turns of GAME in order, whatever scores it has. So a wrong game goes on."""

    def __init__(self, game: Game, stop: type[BaseException]) -> None:
        self.game = game
        self.stop = stop  # Raised once there is nothing more to give.
        self.turns: list[Turn] = []
        self.number = -1  # Of the turn under way, from 0.
        self.asks = 0  # In that turn.
        self.asks_both = False  # Whether play is known to ask the waiting player too.

    def answer(self, player: int, score: Any, opponent_score: Any) -> int:
        turn = Turn(player, score, opponent_score, 0)
        if self.turns and turn.repeats(self.turns[-1]):
            self.asks += 1
            self.asks_both |= player != self.turns[-1].player
        else:
            self.number, self.asks = self.number + 1, 1
        self.turns.append(turn)
        if self.number == len(self.game) or self.asks > MOST_ASKS:
            raise self.stop
        turn.choice = len(self.game[self.number])
        if self.asks_both and player != self.number % 2:
            turn.choice = turn.choice % MOST_DICE + 1  # So that it shows if this answer is used.
        return turn.choice

    def roll(self, sides: int) -> int:
        if not self.turns:
            return 2
        rolls, outcomes = self.turns[-1].rolls, self.game[self.number] or [2]
        outcome = outcomes[len(rolls) % len(outcomes)]
        if len(rolls) < MOST_ROLLS:
            rolls.append((sides, outcome))
        return outcome


class _Finished(BaseException):
    """The scripted turns have run out."""


def replay(hog: ModuleType, game: Game, goal: int = GOAL) -> None:
    """Run hog.play on GAME, and print what it does."""
    script = Script(game, _Finished)

    def make_strategy(player: int) -> Callable[[int, int], int]:
        def strategy(score: int, opponent_score: int) -> int:
            print(f"play calls strategy{player}({score!r}, {opponent_score!r})")
            choice = script.answer(player, score, opponent_score)
            print(f"  which returns {choice}")
            return choice

        return strategy

    def randint(_: int, sides: int) -> int:
        outcome = script.roll(sides)
        print(f"  a {sides}-sided die shows {outcome}")
        return outcome

    # Every fair die calls randint, so this reaches a die that is a parameter's default too.
    real, goals = random.randint, [] if goal == GOAL else [goal]
    vars(random).update(randint=randint)
    try:
        print(f"play returns {hog.play(make_strategy(0), make_strategy(1), *goals)!r}")
    except _Finished:
        print("The replay stops here.")
    finally:
        vars(random).update(randint=real)
