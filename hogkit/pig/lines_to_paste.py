"""The lines that a student pastes to see a failure of turn, play or main. They call replay.py."""

from __future__ import annotations

from collections.abc import Sequence

from hogkit.grading.student import Observation
from hogkit.pig.games import TurnScript
from hogkit.pig.play_record import Case, played
from hogkit.terminal import wrap

MOST_TURNS_SHOWN = 20


def _replay(name: str, arguments: Sequence[int], script: TurnScript, more: str = "") -> list[str]:
    steps = ", ".join(str(step).replace(" ", "") for step in script)
    call = wrap(f"{tuple(arguments)}, [{steps}]{more})", f"{name}(pig, ", 74)
    return [f"import pig; from hogkit.pig.replay import {name}", *call]


def lines_for_turn(arguments: Sequence[int], script: TurnScript) -> list[str]:
    return _replay("replay_turn", arguments, script)


def lines_for_play(
    arguments: Sequence[int], scripts: Sequence[TurnScript], _spare: int = 0, alone: bool = False
) -> list[str]:
    steps = [step for script in scripts for step in script]
    return _replay("replay_play", arguments, steps, ", alone=True" if alone else "")


def lines_as_played(case: Case, seen: Observation) -> list[str]:
    """Return the lines that replay this game, with any spare turns that it took."""
    return lines_for_play(case[0], max(case[1], played(case, seen)[:MOST_TURNS_SHOWN], key=len))


def lines_for_main(seen: Observation) -> list[str]:
    _, (ending, *_) = seen.asked
    if "arguments" not in seen.facts or not ending:
        return ["import runpy", '_ = runpy.run_path("pig.py", run_name="__main__")']
    return [
        "import pig; from hogkit.pig.replay import replay_main",
        f'replay_main(pig, "{ending}")',
    ]
