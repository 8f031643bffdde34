"""Putting a student's turn or play through rolls and answers that are fixed in advance.

A turn's script is a list of steps. Each is two dice, then "roll" or "hold" if there is a choice.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

Script = Sequence[tuple[Any, ...]]


def answer(script: Script, rolled: int) -> bool:
    """Return what a strategy says after ROLLED rolls.

    Where there is no choice it says what the rules forbid, to show whether it is obeyed.
    """
    step = script[rolled - 1] if 0 < rolled <= len(script) else ()
    return bool(step[2] == "roll") if len(step) > 2 else rolled == len(script)


class _Finished(BaseException):
    """The scripted rolls have run out."""


def replay_turn(pig: ModuleType, arguments: Sequence[int], script: Script) -> None:
    """Run pig.turn, with these first four ARGUMENTS, and print what it does."""
    _replay(pig, "turn", arguments, ["strategy"], script)


def replay_play(pig: ModuleType, arguments: Sequence[int], script: Script) -> None:
    """Run pig.play, with these first three ARGUMENTS, and print what it does."""
    _replay(pig, "play", arguments, ["strategy1", "strategy2"], script)


def _replay(
    pig: ModuleType, name: str, arguments: Sequence[int], strategies: list[str], script: Script
) -> None:
    from hogkit.prompts import replaced  # Only now, since the graders import this module.

    rolled = 0

    def roll_dice() -> tuple[int, ...]:
        nonlocal rolled
        if rolled == len(script):
            raise _Finished
        rolled += 1
        print(f"[rollDice() returns {script[rolled - 1][:2]}]")
        return tuple(script[rolled - 1][:2])

    def make_strategy(label: str) -> Callable[..., bool]:
        def strategy(*scores: int, **named: int) -> bool:
            print(f"[{label}{(*scores, *named.values())} returns {answer(script, rolled)}]")
            return answer(script, rolled)

        return strategy

    names = vars(pig)
    try:
        with replaced(names, rollDice=roll_dice):
            print(f"[{name} returns {names[name](*arguments, *map(make_strategy, strategies))!r}]")
    except _Finished:
        print("[rollDice() is called again. The replay stops here.]")
