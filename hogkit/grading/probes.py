"""Inside the worker: the ways of running a student's code that any game needs.

A probe takes the bench, a dict for facts, and one case's arguments. It never knows what is right.
"""

from __future__ import annotations

import sys
from itertools import starmap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hogkit.grading.bench import Bench, Facts

_example_names: dict[str, Any] = {}


def load(bench: Bench, facts: Facts, module: str, text: str, stand_ins: str) -> None:
    """Import TEXT as MODULE, then define STAND_INS in it."""
    bench.names = vars(bench.module(module, __file__=bench.filename))
    sys.argv = [bench.filename]
    try:
        code = compile(text, bench.filename, "exec", dont_inherit=True)
    except SyntaxError as error:
        facts["syntax"] = [type(error).__name__, error.msg, error.lineno or 0, error.offset or 0]
        return
    except (ValueError, RecursionError, MemoryError, OverflowError):
        facts["syntax"] = ["SyntaxError", "the code is too deeply nested to compile", 0, 0]
        return
    bench.invoke(exec, code, bench.names)
    for name in bench.given.keys() & bench.names.keys():
        if callable(bench.names[name]):
            bench.label(bench.names[name], name)  # The file may have made its own.
    if stand_ins:
        bench.names.update({**bench.given, **bench.names})
        exec(compile(stand_ins, "<stand-in>", "exec", dont_inherit=True), bench.names)


def call(bench: Bench, facts: Facts, name: str, args: tuple[Any, ...]) -> Any:
    return bench.call(name, *args)


def sweep(
    bench: Bench, facts: Facts, name: str, calls: list[tuple[Any, ...]], constants: dict[str, Any]
) -> None:
    """Make thousands of calls quickly. The worker packs facts["values"], even after a stop."""
    for constant, value in constants.items():
        bench.replace(constant, value)
    bench.output.muted = len(calls) > 1
    values: list[Any] = []
    facts["values"] = values
    bench.invoke(values.extend, starmap(bench.function(name), calls))


def docstring(bench: Bench, facts: Facts, name: str) -> None:
    text = bench.function(name).__doc__
    facts["text"] = text if isinstance(text, str) else ""
    _example_names.clear()
    _example_names.update({**bench.given, **bench.names})
    # An example may replace a die or a constant, and the checks must not see that.
    _example_names["<globals>"] = dict(bench.names)


def example(bench: Bench, facts: Facts, source: str, should_raise: bool) -> None:
    """Run one line as the interactive prompt would, after the docstring probe."""
    try:
        code = bench.invoke(compile, source + "\n", "<example>", "single", dont_inherit=True)
        bench.invoke(exec, code, _example_names)
    except Exception as error:
        if not should_raise:
            raise
        print(type(error).__name__)


def end_examples(bench: Bench, facts: Facts) -> None:
    bench.names.update(_example_names.pop("<globals>", {}))
