"""Running a pair's code, contained, and telling a fact from what rests on chance or went wrong."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from hogkit.grading import wire
from hogkit.grading.results import Failure
from hogkit.grading.student import MOST_SKIPPED, Observation, Student
from hogkit.terminal import count
from hogstaff.oral.calls import Call
from hogstaff.oral.probes import MOST_LINES
from hogstaff.oral.program import HogFile
from hogstaff.oral.question import code, plain

PROBES = "hogstaff.oral.probes"
QUICK = (0.5, 5.0)  # CPU seconds for one call, then for one request.
SLOW = (5.0, 8.0)  # For a strategy, which may build a table.
_MOST_STOPS = 3  # For each function. Every stop costs a new worker.


class TracedStep(NamedTuple):
    call: int  # Tells apart the calls that are under way.
    function: str
    event: str  # As sys.settrace names them.
    line: int
    variables: dict[str, Any]


class CallRun:
    """What one call did."""

    def __init__(self, call: Call, seen: Observation) -> None:
        facts = seen.facts
        self.call, self.value = call, seen.value
        self.stopped = seen.trouble is not None
        self.unfinished = bool(facts.get("unfinished"))
        self.chance = bool(facts.get("chance"))
        self.error, self.error_line = facts.get("error", ("", 0))
        self.rolls, self.length = int(facts.get("rolls", 0)), int(facts.get("length", 0))
        self.lines = set(map(int, facts.get("lines", ())))
        self._steps = facts.get("steps", ())

    @cached_property
    def steps(self) -> list[TracedStep]:
        return [
            TracedStep._make([*place, {name: wire.unpack(value) for name, value in held.items()}])
            for *place, held in self._steps
        ]

    @property
    def returned(self) -> bool:
        """Whether it gave a value, which it would give every time."""
        return not (self.stopped or self.unfinished or self.chance or self.error)

    @property
    def obeys_rules(self) -> bool:
        value = tuple(self.value) if isinstance(self.value, list) else self.value
        value = value.text if isinstance(value, wire.Other) else value
        same = value == self.call.value and not isinstance(value, bool)
        return self.returned and same and self.call.rolls in (None, self.rolls)

    def __str__(self) -> str:
        if self.chance:
            return "draws on chance here, so it has no fixed result"
        if self.unfinished:
            return f"is still going after {MOST_LINES:,} lines"
        if self.error:
            return f"raises {plain(self.error)}" + f" at line {self.error_line}" * bool(
                self.error_line
            )
        return f"returns {code(repr(self.value))}{after_rolls(self.call, self.rolls)}"


def after_rolls(call: Call, rolls: int | None) -> str:
    return "" if call.rolls is None or rolls is None else f" after {count(rolls, 'roll')}"


def is_showable(value: object) -> bool:
    """Whether VALUE crossed from the worker whole, and is short enough to say aloud."""
    if isinstance(value, (list, tuple)):
        return len(value) <= 10 and all(map(is_showable, value))
    if isinstance(value, wire.Other):
        return value.text in ("four_sided", "six_sided")
    return len(repr(value)) < 30


class CodeRunner:
    """One pair's program in its worker. STUDENT is None if none of it can be run."""

    def __init__(self, program: HogFile, student: Student | None, seed: str) -> None:
        self.program, self._student = program, student
        self.syllabus, self.rules = program.syllabus, program.syllabus.rules
        self.chance = Random(seed)
        self.calls = self.syllabus.draw_calls(self.chance)
        self.asked: set[Call] = set()  # So that no question gives away another's answer.
        self._stops: dict[str, int] = {}
        self._left_out = [line for seen in self._observe("left_out", [()]) for line in _lines(seen)]
        self._left_out += [lines.start for lines, _ in student.skipped] if student else []
        if len(self._left_out) > MOST_SKIPPED:  # Too little of such a file can be relied on.
            self._student, self._left_out = None, []
        self._missed: dict[str, list[int]] = {}

    def is_settled(self, function: str) -> bool:
        """Whether FUNCTION behaves here as it does when the whole file is imported."""
        return not (self._misses(function) or self.program.needs_broken(function))

    def _misses(self, function: str) -> list[int]:
        """Return the lines of the top-level statements that FUNCTION needs, but are left out."""
        if function not in self._missed:
            needed = [line for line in self._left_out if self.program.rests_on(function, line)]
            self._missed[function] = needed
        return self._missed[function]

    def unasked(self, function: str) -> Iterator[Call]:
        return (call for call in self.calls.get(function, ()) if call not in self.asked)

    def run(self, call: Call, steps: bool = False) -> CallRun | None:
        return next(iter(self.run_all([call], steps=steps)), None)

    def run_all(
        self, calls: Sequence[Call], changes: dict[int, str] | None = None, steps: bool = False
    ) -> list[CallRun]:
        """Return a run for each of CALLS, all of one function, until one has to be stopped."""
        if not calls or self._stops.get(calls[0].function, 0) >= _MOST_STOPS:
            return []
        calls = [call for call in calls if self._can_run(call)]
        cases = [
            (c.expression, dict(c.constants), dict(c.faces), changes or {}, steps) for c in calls
        ]
        runs = list(map(CallRun, calls, self._observe("evaluate", cases)))
        if runs and runs[-1].stopped:
            function = runs.pop().call.function
            self._stops[function] = self._stops.get(function, 0) + (1 if changes else _MOST_STOPS)
        return runs

    def _can_run(self, call: Call) -> bool:
        helpers = [name for name in self.syllabus.solution.functions if name in call.arguments]
        needed = [call.function, *helpers]
        return all(self.is_settled(name) and self.program.defines(name) for name in needed)

    def choose(
        self, strategy: str, positions: Sequence[tuple[int, int]], tests: Sequence[tuple[int, int]]
    ) -> list[Any]:
        """Return the choices that the probe of this name notes, or none if they rest on chance."""
        case = (strategy, list(positions), list(tests), self._misses(strategy))
        for seen in self._observe("choose", [case], SLOW):
            if not seen.trouble and not seen.facts["chance"]:
                return list(seen.facts["choices"])
        return []

    def _observe(
        self, probe: str, cases: Sequence[Any], limit: tuple[float, float] = QUICK
    ) -> list[Observation]:
        try:
            return self._student.observe(probe, cases, limit) if self._student and cases else []
        except Failure:
            self._student = None
            return []


def _lines(seen: Observation) -> list[int]:
    return list(map(int, seen.facts.get("lines", ())))
