"""Putting a student's play through a game whose choices and dice are fixed in advance."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from types import ModuleType

from hogkit.hog.rules import GOAL, settle, worth

Game = Sequence[Sequence[int]]
"""The outcomes rolled in each turn. An empty turn takes Free Bacon."""


def cues(game: Game) -> dict[tuple[int, int, int], list[int]]:
    """Return each turn's outcomes by its cue: the mover, their score and the opponent's."""
    found, score, other = {}, 0, 0
    for number, outcomes in enumerate(game):
        found[number % 2, score, other] = list(outcomes)
        other, score = settle(score + worth(outcomes, other), other)
    return found


class _Finished(BaseException):
    """The scripted turns have run out, or play has left them."""


def replay(hog: ModuleType, game: Game, goal: int = GOAL) -> None:
    """Run hog.play on GAME, and print what it does."""
    from hogkit.prompts import replaced  # Only now, since the graders import this module.

    script = cues(game)
    waiting: list[int] = []

    def make_strategy(player: int) -> Callable[[int, int], int]:
        def strategy(score: int, opponent_score: int) -> int:
            print(f"play calls strategy{player}({score!r}, {opponent_score!r})")
            if (player, score, opponent_score) not in script:
                raise _Finished
            waiting[:] = script[player, score, opponent_score]
            print(f"  which returns {len(waiting)}")
            return len(waiting)

        return strategy

    def make_dice(name: str) -> Callable[[], int]:
        def dice() -> int:
            outcome = waiting.pop(0) if waiting else 2
            print(f"  {name}() shows {outcome}")
            return outcome

        return dice

    dice = {name: make_dice(name) for name in ("four_sided", "six_sided")}
    goals = [] if goal == GOAL else [goal]
    try:
        with replaced(vars(hog), **dice):
            print(f"play returns {hog.play(make_strategy(0), make_strategy(1), *goals)!r}")
    except _Finished:
        print("The replay stops here.")
