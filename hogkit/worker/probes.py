"""The ways of running a student's code that any game needs.

A probe takes the harness, a dict for facts, and one case's arguments. It never knows what is right.
"""

from __future__ import annotations

import gc
import io
import re
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from itertools import filterfalse, product, starmap

from hogkit.worker import Any, limits
from hogkit.worker.harness import OURS, Facts, Harness, compiled, ignore_clearing_the_screen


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
        code = harness.kept["code"] = compiled(text, harness.filename)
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
    """Run NAME's examples as `python3 -m doctest` does, up to the first that fails.

    The one difference is that an example may pass over what the student's own functions print.
    """
    docstring, checker = str(harness.function(name).__doc__), _Checker()
    names = dict(harness.names)  # The examples' own, in which print is as it was.
    # An example may replace a die or a constant, and the checks must not see that.
    for key, value in list(harness.names.items()):
        harness.replace(key, value)
    if "print" not in harness.names:
        harness.replace("print", checker.print)
    try:
        runs = _plain_runs if _is_plain(docstring) else _doctest_runs
        found = runs(docstring, name, names, checker)
    except ValueError as error:
        facts["unreadable"] = str(error)[:200]
        return
    for source, counts, run in found:
        facts["source"], checker.printed = source, []
        if not harness.invoke(run):
            facts.update(checker.compared)
            break
        facts["passed"] = facts.get("passed", 0) + counts


# Each example's code, whether it counts, and what runs it and says whether it passed.
_Runs = list[tuple[str, bool, Callable[[], bool]]]
_PLAIN = r"(?m)^( *)>>> ( *[^\s#].*\n)((?:\1(?!>>>)\S.*\n)*)(?= *(?:$|>>>))"
_NOT_PLAIN = r"doctest:|\t|Traceback|<BLANKLINE>|>>>.*\n *\.\.\."


def _is_plain(docstring: str) -> bool:
    """Most examples need nothing of doctest, whose import doubles the time of a worker's start."""
    every = len(re.findall(_PLAIN, docstring + "\n")) == docstring.count(">>>")
    return every and not re.search(_NOT_PLAIN, docstring)


def _plain_runs(docstring: str, name: str, names: dict[str, Any], checker: _Checker) -> _Runs:
    def run(source: str, want: str) -> bool:
        with redirect_stdout(io.StringIO()) as shown:
            exec(compile(source, f"<doctest {name}[0]>", "single", dont_inherit=True), names)
        got = shown.getvalue()
        return checker.check_output(want, got and got.removesuffix("\n") + "\n", 0)

    return [
        (source, True, partial(run, source, re.sub(f"(?m)^{margin}", "", want)))
        for margin, source, want in re.findall(_PLAIN, docstring + "\n")
    ]


def _doctest_runs(docstring: str, name: str, names: dict[str, Any], checker: Any) -> _Runs:
    import doctest

    checker.matches = doctest.OutputChecker().check_output
    test = doctest.DocTest([], names, name, None, None, None)
    runner = doctest.DebugRunner(checker, verbose=False)

    def run(example: doctest.Example) -> bool:
        test.examples = [example]
        try:
            runner.run(test, clear_globs=False)
        except doctest.DocTestFailure:
            return False
        except doctest.UnexpectedException as unexpected:
            raise unexpected.exc_info[1] from None
        return True

    found = doctest.DocTestParser().get_examples(docstring, name)
    return [(e.source, not e.options.get(doctest.SKIP), partial(run, e)) for e in found]


class _Checker:
    """In place of doctest's OutputChecker, whose own test replaces `matches` if it is needed."""

    def __init__(self) -> None:
        self.printed: list[slice] = []  # Where the student's functions wrote, in the output.
        self.compared: dict[str, str] = {}

    def matches(self, want: str, got: str, flags: int) -> bool:
        return want == got or (want, got) in (("1\n", "True\n"), ("0\n", "False\n"))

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
