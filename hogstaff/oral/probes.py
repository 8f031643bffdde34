"""Inside the worker: watching a student's hog.py run, as written or with one line changed.

Every call gets a freshly imported module, so that no answer depends on an earlier call.
"""

from __future__ import annotations
import __future__

import ast
import random
import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from hogkit.grading.harness import Facts, Harness, StopCase
from hogkit.grading.outline import first_line, last_line
from hogkit.hog.probes import load_dice, make_test_dice, prepare

__all__ = ["prepare"]

MOST_LINES = 5000  # A whole game takes about 1,000.
MOST_STEPS = 250  # Nobody follows more in their head.
_GENERATOR = 0x20
_DRAWS = {"random", "getrandbits", "urandom"}
_CLOCKS = ("time", "perf_counter", "monotonic", "process_time", "now", "today", "getpid", "id")


class Statement:
    """One top-level statement. One that fails, or takes long or draws on chance, is left out."""

    def __init__(self, node: ast.stmt, lines: list[str], filename: str, flags: int) -> None:
        self.node, self.filename, self.flags = node, filename, flags
        self.first, self.last = first_line(node), last_line(node)
        self.lines = lines[self.first - 1 : self.last]
        self.code = self.compile([node])
        self.fails = self.heavy = False

    def compile(self, body: list[ast.stmt]) -> CodeType:
        tree = ast.Module(body, [])
        code: CodeType = compile(tree, self.filename, "exec", self.flags, dont_inherit=True)
        return code

    def parse(self, changes: dict[int, str]) -> ast.Module:
        """Return a new tree of the statement, with CHANGES in place of those lines."""
        lines = [changes.get(n, line) for n, line in enumerate(self.lines, self.first)]
        text: str = "\n" * (self.first - 1) + "\n".join(lines)
        return ast.parse(text)


class Watch:
    """Counts the student's lines, notices chance, and can keep each step with its variables."""

    def __init__(self, harness: Harness, keep_steps: bool = False) -> None:
        self.harness = harness
        self.room = MOST_STEPS if keep_steps else 0
        self.length = 0
        self.lines: set[int] = set()
        self.steps: list[Any] = []
        self.frames: dict[FrameType, int] = {}
        self.chance = False

    def run(self, function: Callable[..., Any], *args: Any, count: bool = True) -> Any:
        before = random.getstate()
        sys.setprofile(self._notice_chance)
        sys.settrace(self._step if count else None)
        try:
            return self.harness.invoke(function, *args)
        finally:
            sys.settrace(None)
            sys.setprofile(None)
            self.chance |= random.getstate() != before

    def _notice_chance(self, frame: FrameType, event: str, called: Any) -> None:
        if event == "c_call":
            name = getattr(called, "__name__", "")
            # The watchdog reads the clock too.
            theirs = frame.f_code.co_filename == self.harness.filename
            self.chance |= name in _DRAWS or (theirs and name.removesuffix("_ns") in _CLOCKS)

    def _step(self, frame: FrameType, event: str, value: Any) -> Any:
        code = frame.f_code
        if code.co_filename != self.harness.filename:
            return None
        if event == "line":
            self.length += 1
            self.lines.add(frame.f_lineno)
            if self.length > MOST_LINES:
                raise StopCase
        is_plain = code.co_name.isidentifier() and not code.co_flags & _GENERATOR
        if is_plain and len(self.steps) < self.room:
            call = self.frames.setdefault(frame, len(self.frames))
            held = {name: self.harness.pack(held) for name, held in frame.f_locals.items()}
            self.steps.append([call, code.co_name, event, frame.f_lineno or 0, held])
        return self._step


def load(harness: Harness, facts: Facts, module: str, text: str, stand_ins: str) -> None:
    """Compile TEXT a statement at a time, and try each one."""
    tree = ast.parse(text)
    lazy = any(getattr(node, "module", "") == "__future__" for node in tree.body)
    flags = __future__.annotations.compiler_flag if lazy else 0
    lines = text.split("\n")
    harness.kept["statements"] = [Statement(n, lines, harness.filename, flags) for n in tree.body]
    names = _new_module(harness)
    for statement in harness.kept["statements"]:
        watch = Watch(harness)
        try:
            if isinstance(statement.node, (ast.Import, ast.ImportFrom)):
                exec(statement.code, names)
            else:
                watch.run(exec, statement.code, names)
        except (Exception, SystemExit, StopCase):
            statement.fails = watch.length <= MOST_LINES
        statement.heavy = watch.chance or watch.length > MOST_LINES


def left_out(harness: Harness, facts: Facts) -> None:
    facts["lines"] = [each.first for each in harness.kept["statements"] if each.fails or each.heavy]


def _new_module(harness: Harness) -> dict[str, Any]:
    harness.names = vars(harness.module("hog", __file__=harness.filename))
    harness.output.muted = True
    return harness.names


def _import(harness: Harness, other: dict[Statement, CodeType], heavy: list[int]) -> dict[str, Any]:
    """Import the file afresh, with OTHER code for some statements, and the HEAVY ones by line."""
    names = _new_module(harness)
    for statement in harness.kept["statements"]:
        if not statement.fails and (not statement.heavy or statement.first in heavy):
            harness.invoke(exec, other.get(statement, statement.code), names)
    return names


def evaluate(
    harness: Harness,
    facts: Facts,
    expression: str,
    constants: dict[str, int],
    faces: dict[int, int],
    changes: dict[int, str],
    keep_steps: bool,
) -> Any:
    """Evaluate EXPRESSION with CONSTANTS set, each kind of die on one of FACES, and CHANGES."""
    watch = Watch(harness, keep_steps)
    facts["rolls"] = 0

    def counted_dice(*outcomes: int) -> Callable[[], int]:
        roll = make_test_dice(*outcomes)

        def dice() -> int:
            facts["rolls"] += 1
            return roll()

        return dice

    changed = {
        statement: statement.compile(statement.parse(changes).body)
        for statement in harness.kept["statements"]
        if any(statement.first <= line <= statement.last for line in changes)
    }
    try:
        names = _import(harness, changed, [])
        names.update(constants)
        if faces:
            load_dice(harness, faces.__getitem__)
        return watch.run(eval, expression, {**names, "make_test_dice": counted_dice})
    except MemoryError:
        raise
    except StopCase:
        return None
    except (Exception, SystemExit) as error:
        facts["error"] = [type(error).__name__, _last_line(harness, error)]
        return None
    finally:
        facts.update(length=watch.length, lines=sorted(watch.lines), steps=watch.steps)
        facts.update(chance=watch.chance, unfinished=watch.length > MOST_LINES)


def _last_line(harness: Harness, error: BaseException) -> int:
    line, step = 0, error.__traceback__
    while step is not None:
        if step.tb_frame.f_code.co_filename == harness.filename:
            line = step.tb_lineno or line
        step = step.tb_next
    return line


def choose(
    harness: Harness,
    facts: Facts,
    name: str,
    positions: list[tuple[int, int]],
    tests: list[tuple[int, int]],
    heavy: list[int],
) -> None:
    """Ask a strategy about POSITIONS, noting how TESTS came out, each given as (line, column).

    A choice is [score, opponent's, dice, the tests that were true, the tests that were false].
    """
    outcomes: dict[bool, set[int]] = {True: set(), False: set()}

    def note(test: int, value: object) -> bool:
        outcome = bool(value)
        outcomes[outcome].add(test)
        return outcome

    def ask(position: tuple[int, int]) -> None:
        outcomes.update({True: set(), False: set()})
        try:
            dice = harness.pack(strategy(*position))
        except (Exception, SystemExit):
            return
        facts["choices"].append([*position, dice, sorted(outcomes[True]), sorted(outcomes[False])])

    facts["choices"] = []
    noting = _noting(harness, tests)
    watch = Watch(harness)
    harness.replace("<note>", note, vars(sys.modules["builtins"]))
    strategy = watch.run(_import, harness, noting, heavy, count=False).get(name)
    # Only a lone position is watched for chance, because watching is slow.
    if len(positions) == 1:
        watch.run(ask, positions[0], count=False)
    else:
        for position in positions:
            ask(position)
    facts["chance"] = watch.chance


def _noting(harness: Harness, tests: list[tuple[int, int]]) -> dict[Statement, CodeType]:
    """Return code in which each of TESTS passes through <note>, with its number."""
    numbers = {place: number for number, place in enumerate(tests)}
    noting = {}
    for statement in harness.kept["statements"]:
        if any(statement.first <= line <= statement.last for line, _ in tests):
            tree = statement.parse({})
            for node in list(ast.walk(tree)):
                if isinstance(node, (ast.If, ast.IfExp)):
                    number = numbers.get((node.test.lineno, node.test.col_offset))
                    if number is not None:
                        arguments = [ast.Constant(number), node.test]
                        node.test = ast.Call(ast.Name("<note>", ast.Load()), arguments, [])
            noting[statement] = statement.compile(ast.fix_missing_locations(tree).body)
    return noting
