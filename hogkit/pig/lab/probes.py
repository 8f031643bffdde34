"""Inside the worker: collecting a Pig strategy's answers, a million or more in a second."""

from __future__ import annotations

import random
from collections.abc import Sequence
from itertools import repeat
from typing import Any

from hogkit.grading.harness import Facts, Harness
from hogkit.pig.odds import HOLD, NEITHER, ROLL
from hogkit.pig.probes import load, prepare

__all__ = ["load", "plans", "prepare"]

RECHECK_EVERY = 7  # Asking everything twice would double the wait.
_LETTERS = (HOLD + ROLL).ljust(256, NEITHER).encode()


def plans(
    harness: Harness,
    facts: Facts,
    name: str,
    totals: list[int],
    scores: int,
    opponent: int,
    goal: int,
) -> bool:
    """Note the plan for each score below SCORES. Return whether the strategy is steady."""
    strategy, before = harness.function(name), random.getstate()
    harness.output.muted = True
    found = [_plan(strategy, totals, score, opponent, goal) for score in range(scores)]
    facts["plans"] = found
    # In the other order, so that a strategy with a memory gives itself away.
    agrees = all(
        _plan(strategy, totals[::-1], score, opponent, goal)[::-1] == found[score]
        for score in range(opponent % RECHECK_EVERY, scores, RECHECK_EVERY)[::-1]
    )
    return agrees and random.getstate() == before


def _plan(strategy: Any, totals: Sequence[int], *scores: int) -> str:
    try:
        answers = bytes(map(strategy, totals, *map(repeat, scores)))
    except (Exception, SystemExit):
        answers = b""
    # A StopIteration from the strategy would end the map early, without an error.
    if len(answers) != len(totals):
        answers = bytes(_answer(strategy, total, *scores) for total in totals)
    return answers.translate(_LETTERS).decode()


def _answer(strategy: Any, *arguments: int) -> int:
    """Return 0 to hold, 1 to roll, or more for anything else."""
    try:
        return bytes([strategy(*arguments)])[0]
    except MemoryError:
        raise
    except (Exception, SystemExit):
        return 2
