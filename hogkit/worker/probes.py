"""The ways of running a student's code that any game needs.

A probe takes the harness, a dict for facts, and one case's arguments. It never knows what is right.
"""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable
from itertools import filterfalse, product, starmap
from typing import Any

from hogkit.worker import limits
from hogkit.worker.harness import OURS, Facts, Harness, ignore_clearing_the_screen


def load(
    harness: Harness, facts: Facts, module: str, text: str, stand_ins: str, briefing: Any
) -> None:
    """Import TEXT as MODULE, then define STAND_INS in it."""
    harness.names = vars(harness.module(module, __file__=harness.filename))
    harness.kept.clear()
    harness.text, harness.briefing = text, briefing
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


def examples(harness: Harness, facts: Facts, name: str) -> None:
    """Run the examples of the function NAME, up to the first that fails."""
    import doctest  # It doubles the time that a worker takes to start, and marking has no need.

    docstring = harness.function(name).__doc__
    try:
        found = doctest.DocTestParser().get_examples(str(docstring), name)
    except ValueError as error:
        facts["unreadable"] = str(error)[:200]
        return
    test = doctest.DocTest([], harness.names, name, None, None, None)
    checker: Any = _Checker(doctest.OutputChecker().check_output)
    runner = doctest.DebugRunner(checker, verbose=False)
    # An example may replace a die or a constant, and the checks must not see that.
    for key, value in list(harness.names.items()):
        harness.replace(key, value)
    if "print" not in harness.names:
        harness.replace("print", checker.print)

    def run(example: doctest.Example) -> bool:
        test.examples, checker.printed = [example], []
        try:
            runner.run(test, clear_globs=False)
        except doctest.DocTestFailure:
            facts.update(checker.compared)
            return False
        except doctest.UnexpectedException as unexpected:
            raise unexpected.exc_info[1] from None
        return True

    for example in found:
        facts["source"] = example.source
        if not harness.invoke(run, example):
            break
        facts["passed"] = facts.get("passed", 0) + (not example.options.get(doctest.SKIP))


class _Checker:
    """In place of doctest's OutputChecker, whose own test is MATCHES."""

    def __init__(self, matches: Callable[[str, str, int], bool]) -> None:
        self.matches = matches
        self.printed: list[slice] = []  # Where the student's functions wrote, in the output.
        self.compared: dict[str, str] = {}

    def print(self, *values: Any, **options: Any) -> None:
        start = sys.stdout.tell()
        if start < limits.OUTPUT_CHARS:
            print(*values, **options)
            self.printed.append(slice(start, sys.stdout.tell()))

    def check_output(self, want: str, got: str, flags: int) -> bool:
        def is_wanted(part: slice) -> bool:
            pairs = product(want.splitlines(True), got[part].splitlines(True))
            return any(self.matches(*pair, flags) for pair in pairs)

        self.compared = {"want": want, "got": got[: limits.OUTPUT_CHARS]}
        return (
            self.matches(want, got, flags)
            or self.matches(want, _without(got, self.printed), flags)
            or self.matches(want, _without(got, [*filterfalse(is_wanted, self.printed)]), flags)
        )


def _without(text: str, parts: list[slice]) -> str:
    starts, stops = [0, *(part.stop for part in parts)], [*(part.start for part in parts), None]
    return "".join(text[start:stop] for start, stop in zip(starts, stops))
