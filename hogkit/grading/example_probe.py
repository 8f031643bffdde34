"""Inside the worker: a docstring's examples, as `python3 -m doctest` runs them.

The one difference is that an example may pass over what the student's own functions print.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from itertools import filterfalse, product
from typing import Any

from hogkit.grading import limits
from hogkit.grading.harness import Facts, Harness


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
