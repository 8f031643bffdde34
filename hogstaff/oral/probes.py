"""Inside the worker: making one call of a student's hog.py. The grader's tracer follows it."""

from __future__ import annotations

from collections.abc import Callable
from time import process_time
from typing import Any

from hogkit.worker import hog as hog
from hogkit.worker import probes as any_game
from hogkit.worker.harness import Facts, Harness

choices, prepare = hog.choices, hog.prepare


def load(harness: Harness, facts: Facts, *arguments: Any) -> None:
    """Import the file as the grader does, and keep what `imported` tells of that."""
    before, start = harness.chance_used(), process_time()
    any_game.load(harness, facts, *arguments)
    harness.kept["imported"] = process_time() - start, harness.chance_used() != before


def imported(harness: Harness, facts: Facts) -> Any:
    """Return the last import's CPU seconds, and whether it drew on chance."""
    return harness.kept["imported"]


def evaluate(
    harness: Harness, facts: Facts, call: str, constants: dict[str, int], faces: dict[int, int]
) -> Any:
    """Evaluate CALL with CONSTANTS set, and each kind of die on one of FACES."""

    def counted_dice(*outcomes: int) -> Callable[[], int]:
        roll = hog.make_test_dice(*outcomes)

        def dice() -> int:
            facts["rolls"] += 1
            return roll()

        return dice

    for name, value in constants.items():
        harness.replace(name, value)
    if faces:
        hog.load_dice(harness, faces.__getitem__)
    facts["rolls"], before = 0, harness.chance_used()
    try:
        return harness.invoke(eval, call, {**harness.names, "make_test_dice": counted_dice})
    finally:
        facts["chance"] = harness.chance_used() != before
