"""What the lines to paste use: they put turn, play or main through a script, and print it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from hogkit.pig.games import ENDINGS, FIXED_SETTINGS, TurnScript, answer
from hogkit.pig.top_level import run_script
from hogkit.prompts import Names, replaced

BOTH_STRATEGIES = ["strategy1", "strategy2"]


class _Finished(BaseException):
    """The replay has gone as far as it should."""


def replay_turn(pig: ModuleType, arguments: Sequence[int], script: TurnScript) -> None:
    """Run pig.turn, with these first four ARGUMENTS, and print what it does."""
    _replay_call(pig, "turn", arguments, ["strategy"], script)


def replay_play(
    pig: ModuleType, arguments: Sequence[int], script: TurnScript, alone: bool = False
) -> None:
    """Run pig.play, with these first three ARGUMENTS. If ALONE, one strategy has both seats."""
    _replay_call(
        pig, "play", arguments, BOTH_STRATEGIES[:1] * 2 if alone else BOTH_STRATEGIES, script
    )


def replay_main(pig: ModuleType, ending: str) -> None:
    """Run the script, with dice that bring its first game to one of the ENDINGS."""
    names = vars(pig)

    def at_main(main: Callable[[], Any]) -> None:
        def play(*args: Any, **kwargs: Any) -> Any:
            names["play"] = _reported("play", real)
            script = [step for turn in ENDINGS[ending] for step in turn]
            with replaced(names, play=real):
                return _replay(names, "play", FIXED_SETTINGS, BOTH_STRATEGIES, script, args[5:])

        real = names["play"]
        with replaced(names, play=play):
            main()
        raise _Finished

    if not _as_script(pig, at_main):
        with suppress(_Finished):
            at_main(pig.main)


def _as_script(pig: ModuleType, at_main: Callable[[Callable[[], Any]], None]) -> bool:
    """Run the file in PIG's own globals. Return whether AT_MAIN has finished it."""
    path = str(pig.__file__)
    try:
        with replaced(vars(pig), __name__="__main__"):
            run_script(compile(Path(path).read_bytes(), path, "exec"), vars(pig), at_main)
    except _Finished:
        return True
    return False


def _replay_call(pig: ModuleType, name: str, *case: Any) -> None:
    def finish(*_: Any, **__: Any) -> None:
        raise _Finished

    def until_play(main: Callable[[], Any]) -> None:
        with replaced(vars(pig), play=finish):
            main()

    with suppress(_Finished):
        try:
            _replay(vars(pig), name, *case)
        except NameError as error:
            print(f"[{error}. The script may set it, so that is run as far as its game.]")
            _as_script(pig, until_play)
            _replay(vars(pig), name, *case)


def _reported(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """Return FUNCTION, but printing each of its calls."""

    def report(*args: Any, **named: Any) -> Any:
        shown = [getattr(value, "__name__", repr(value)) for value in (*args, *named.values())]
        print(f"[{name}({', '.join(shown)}) is called]")
        return function(*args, **named)

    return report


def _replay(
    names: Names,
    name: str,
    arguments: Sequence[int],
    labels: list[str],
    script: TurnScript,
    extras: Sequence[Any] = (),
) -> Any:
    rolled = 0

    def roll_dice() -> tuple[int, ...]:
        nonlocal rolled
        if rolled == len(script):
            print("[rollDice() is called again. The replay stops here.]")
            raise _Finished
        rolled += 1
        print(f"[rollDice() returns {script[rolled - 1][:2]}]")
        return tuple(script[rolled - 1][:2])

    def make_strategy(label: str) -> Callable[..., bool]:
        def strategy(*scores: int, **named: int) -> bool:
            print(f"[{label}{(*scores, *named.values())} returns {answer(script, rolled)}]")
            return answer(script, rolled)

        strategy.__name__ = label
        return strategy

    strategies = {label: make_strategy(label) for label in labels}
    watched = (
        {"turn": _reported("turn", names["turn"])} if name == "play" and "turn" in names else {}
    )
    with replaced(names, rollDice=roll_dice, **watched):
        result = names[name](*arguments, *(strategies[label] for label in labels), *extras)
    print(f"[{name} returns {result!r}]")
    return result
