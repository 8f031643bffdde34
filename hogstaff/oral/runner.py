"""Running a pair's code, contained, and telling a fact from what rests on chance or went wrong."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from hogkit.engine import trace
from hogkit.engine.results import Failure
from hogkit.engine.student import Observation, Student
from hogkit.hog.rules import Position
from hogstaff.oral.calls import BEST_DICE, Call
from hogstaff.oral.program import HogFile
from hogstaff.oral.syllabus import STRATEGY

PROBES = "hogstaff.oral.probes"
_MOST_LINES = 250  # Nobody follows more in their head.
_QUICK = (0.5, 5.0)  # CPU seconds for one call, then for one request.
_SLOW = (5.0, 8.0)  # For what may simulate, or build a table.
_SLOW_IMPORT = 0.05  # CPU seconds. A paper takes up to a few hundred imports.
_MOST_STOPS = 3  # For each function. Every stop costs a new worker.
_NO_TRACE = {"lines": [], "length": 0, "left_out": 0, "cut": False, "steps": []}


def is_choice(value: object) -> bool:
    return value in range(11) and not isinstance(value, bool)


class CallRun:
    """What one call did."""

    def __init__(self, call: Call, seen: Observation) -> None:
        self.call, self.value = call, seen.value
        self.trace = trace.Trace(seen.facts.get("trace", _NO_TRACE))
        self.returned = not (seen.trouble or self.trace.cut_short)
        self.varies = bool(seen.facts.get("chance"))  # Another run may go another way.
        self.rolls = int(seen.facts.get("rolls", 0))

    @property
    def is_right(self) -> bool:
        """Whether it always does as the rules ask. Any other run may show a partner's bug."""
        if self.varies or not self.returned:
            return False
        if self.call.function == STRATEGY:
            return is_choice(self.value)
        value = tuple(self.value) if isinstance(self.value, list) else self.value
        same = self.call.value in (value, repr(value)) and not isinstance(value, (bool, str))
        return same and self.call.rolls in (None, self.rolls)


class CodeRunner:
    """One pair's program in its worker. STUDENT is None if none of it can be run."""

    def __init__(self, program: HogFile, student: Student | None, seed: str) -> None:
        self.program, self.student = program, student
        self.syllabus, self.rules = program.syllabus, program.syllabus.rules
        self.chance = Random(seed)
        self.calls = self.syllabus.draw_calls(self.chance)
        self.asked: set[Call] = set()  # So that no question gives away another's answer.
        self._stops: Counter[str] = Counter()
        self.imports_once = False
        seconds, self._drew_at_import = self._imported()
        if seconds < 1 and self._import():  # The first one also paid for the standard library.
            seconds, _ = self._imported()
        self.imports_once = seconds > _SLOW_IMPORT

    def unasked(self, function: str) -> Iterator[Call]:
        return (call for call in self.calls.get(function, ()) if call not in self.asked)

    def run(
        self, call: Call, change: tuple[int, str] | None = None, follow: set[str] | None = None
    ) -> CallRun | None:
        """Trace CALL through its own functions, or those to FOLLOW, with any CHANGE to a line."""
        program, name = self.program, call.function
        if not (self._can_run(call) and self._import(change)):
            return None
        follow = program.own_helpers(name) | {"always_roll"} if follow is None else follow
        folded = program.functions.keys() - follow
        plan = trace.plan(program.outline, folded, most_steps=3 * _MOST_LINES)  # All of them.
        plan["most_lines"] = _MOST_LINES
        case = "evaluate", (call.expression, dict(call.constants), dict(call.faces)), plan
        limit = _SLOW if name in (STRATEGY, BEST_DICE) else _QUICK
        # Without a fresh import, a second run shows whether the first left anything behind.
        observed = self._observe("traced", [case] * (1 + self.imports_once), limit)
        if not observed:
            return None
        if (trouble := observed[-1].trouble) and trouble.fatal:
            self._stops[name] += 1 if limit is _QUICK else _MOST_STOPS
        run = CallRun(call, observed[0])
        run.varies |= observed[0].facts != observed[-1].facts
        run.varies |= program.may_vary(name, self._drew_at_import)
        return run

    def choices(self, positions: Sequence[Position]) -> list[Any]:
        """Return what their strategy says to POSITIONS, one after another, as far as it gets."""
        if self.program.needs_broken(STRATEGY) or not self._import():
            return []
        case = STRATEGY, tuple(map(bytes, zip(*positions)))
        return [dice for seen in self._observe("choices", [case], _SLOW) for dice in seen.swept()]

    def _can_run(self, call: Call) -> bool:
        program = self.program
        helpers = [name for name in self.syllabus.solution.functions if name in call.arguments]
        return self._stops[call.function] < _MOST_STOPS and all(
            program.defines(name) and not program.needs_broken(name)
            for name in (call.function, *helpers)
        )

    def _import(self, change: tuple[int, str] | None = None) -> bool:
        """Import the file afresh, with any CHANGE, unless that is slow. Return whether to go on."""
        if self.imports_once or not self.student:
            return not change
        lines = self.student.text.split("\n")
        if change:
            lines[change[0] - 1] = change[1]
        observed = self._observe("load", [("hog", "\n".join(lines), "", None)])
        return any(not seen.trouble and "syntax" not in seen.facts for seen in observed)

    def _imported(self) -> tuple[float, bool]:
        values = [seen.value for seen in self._observe("imported", [()]) if not seen.trouble]
        return (float(values[0][0]), bool(values[0][1])) if values else (0, False)

    def _observe(
        self, probe: str, cases: Sequence[Any], limit: tuple[float, float] = _QUICK
    ) -> list[Observation]:
        try:
            return self.student.observe(probe, cases, limit) if self.student else []
        except Failure:  # It can't be imported.
            self.student = None
            return []
