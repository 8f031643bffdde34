"""Inside the worker: the ways of running a student's code that any game needs.

A probe takes the harness, a dict for facts, and one case's arguments. It never knows what is right.
"""

from __future__ import annotations

import gc
import sys
from itertools import starmap
from typing import Any

from hogkit.grading.harness import OURS, Facts, Harness, ignore_clearing_the_screen


def load(harness: Harness, facts: Facts, module: str, text: str, stand_ins: str) -> None:
    """Import TEXT as MODULE, then define STAND_INS in it."""
    harness.names = vars(harness.module(module, __file__=harness.filename))
    harness.kept.clear()
    harness.text = text
    gc.collect()  # An earlier import must not count against this one's memory.
    sys.argv = [harness.filename]
    try:
        code = harness.kept["code"] = harness.compile(text)
    except SyntaxError as error:
        facts["syntax"] = [type(error).__name__, error.msg, error.lineno or 0, error.offset or 0]
        return
    except (ValueError, RecursionError, MemoryError, OverflowError):
        facts["syntax"] = ["SyntaxError", "the code is too deeply nested to compile", 0, 0]
        return
    if "subprocess" in text or "popen" in text:  # Other files are spared a slow import.
        ignore_clearing_the_screen()
    harness.invoke(exec, code, harness.names)
    for name in harness.given.keys() & harness.names.keys():
        if callable(harness.names[name]):
            harness.label(harness.names[name], name)  # The file may have made its own.
    if stand_ins:
        harness.names.update({**harness.given, **harness.names})
        exec(compile(stand_ins, OURS, "exec", dont_inherit=True), harness.names)


def call(harness: Harness, facts: Facts, name: str, args: tuple[Any, ...]) -> Any:
    return harness.call(name, *args)


def sweep(
    harness: Harness,
    facts: Facts,
    name: str,
    calls: list[tuple[Any, ...]],
    constants: dict[str, Any],
) -> None:
    """Make thousands of calls quickly. The worker packs facts["values"], even after a stop."""
    for constant, value in constants.items():
        harness.replace(constant, value)
    harness.output.muted = len(calls) > 1
    values: list[Any] = []
    facts["values"] = values
    each = harness.tracer.only_the_focus(calls) if harness.tracer else calls
    harness.invoke(values.extend, starmap(harness.function(name), each))


def docstring(harness: Harness, facts: Facts, name: str) -> None:
    text = harness.function(name).__doc__
    facts["text"] = text if isinstance(text, str) else ""
