"""Showing a student what their play does in a game that the grader gave it."""

from __future__ import annotations

import random
from collections.abc import Callable
from types import ModuleType

from hogkit.hog.rules import GOAL, Rules
from hogkit.hog.script import Game, Script


def cues(game: Game, rules: Rules) -> dict[tuple[int, int, int], list[int]]:
    """Return each turn's outcomes by its cue: the mover, their score and the opponent's."""
    found, score, other = {}, 0, 0
    for number, outcomes in enumerate(game):
        found[number % 2, score, other] = list(outcomes)
        other, score = rules.settle(score + rules.worth(outcomes, other), other)
    return found


class _ScriptEnded(BaseException):
    """The scripted turns have run out."""


def replay(hog: ModuleType, game: Game, goal: int = GOAL) -> None:
    """Run hog.play on GAME, and print what it does."""
    script = Script(game, _ScriptEnded)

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
    except _ScriptEnded:
        print("The replay stops here.")
    finally:
        vars(random).update(randint=real)
