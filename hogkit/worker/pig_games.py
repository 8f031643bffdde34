"""Scripted dice and strategies in place of the student's own, and a game's variables."""

from __future__ import annotations

import builtins
import dis
import sys
from collections.abc import Callable, Collection, Sequence
from functools import cache
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType

from hogkit.worker import Any
from hogkit.worker.harness import Facts, Harness, StopCase
from hogkit.worker.pig_typist import Typist
from hogkit.worker.watchdog import line_of, student_frames

TurnScript = Sequence[tuple[Any, ...]]

STRATEGIES = ("human", "holdIfWinning", "alwaysHold", "alwaysRoll")  # The assignment's own.


def answer(script: TurnScript, rolled: int) -> bool:
    """Return what a strategy says after ROLLED rolls.

    Where there is no choice it says what the rules forbid, to show whether it is obeyed.
    """
    step = script[rolled - 1] if 0 < rolled <= len(script) else ()
    return bool(step[2] == "roll") if len(step) > 2 else rolled == len(script)


MOST_ASKS = 50


class ScriptedGame:
    """Rolls by a script, and answers by it for any strategy that the assignment names.

    A turn's record has "asked": [rolls so far, the strategy's name, its arguments] for each call.
    """

    def __init__(
        self, harness: Harness, facts: Facts, typist: Typist, used: Collection[str] = STRATEGIES
    ) -> None:
        self.harness = harness
        self.facts = facts
        self.typist = typist
        # If this is a list, it has the places in the code that have called rollDice for this roll.
        # The next roll then comes only when one of them calls it again.
        self.places: list[tuple[int, int]] | None = None
        self.start([], {})
        harness.replace("rollDice", harness.named(lambda: self._roll(), "rollDice"))
        harness.replace("answer", self._pause, vars(harness))
        for name in STRATEGIES:
            if name in used and name in harness.names:
                harness.replace(name, self.strategy(name))

    def start(self, script: TurnScript, record: Facts) -> None:
        self.script, self.record = script, record
        record.update(rolled=0, asked=[])

    def strategy(self, name: str) -> Any:
        def strategy(newScore: Any, oldScore: Any, opponentScore: Any, goalScore: Any) -> bool:
            scores = self.harness.pack([newScore, oldScore, opponentScore, goalScore])
            self.record["asked"].append([self.record["rolled"], name, scores])
            if len(self.record["asked"]) > MOST_ASKS:
                raise StopCase
            return answer(self.script, self.record["rolled"])

        return self.harness.label(self.harness.named(strategy, name), name)

    def follow(
        self, scripts: Sequence[TurnScript], chooser: Callable[[Any], Any] = lambda given: given
    ) -> None:
        """Have each call of turn follow the next of SCRIPTS. CHOOSER may change its strategy."""
        harness, real = self.harness, self.harness.function("turn")
        turns = self.facts["turns"] = []

        def turn(*args: Any, **kwargs: Any) -> Any:
            given, named = in_order(real, args, kwargs)
            record = {"arguments": harness.pack(given), "from": len(harness.output.text())}
            turns.append(record)
            harness.begin_turn(len(turns))
            if len(turns) > len(scripts):
                self.start([], record)
                raise StopCase
            self.start(scripts[len(turns) - 1], record)
            given[4:5] = map(chooser, given[4:5])
            points = harness.call_real("turn", *given, **named)
            record.update(points=harness.pack(points), to=len(harness.output.text()))
            return points

        harness.replace("turn", harness.named(turn, "turn"))

    def _roll(self) -> tuple[int, ...]:
        self.typist.accepted()
        if not self._is_a_repeat():
            self.record["rolled"] += 1
            if self.record is self.facts:
                self.harness.begin_turn(self.record["rolled"])
        if self.record["rolled"] > len(self.script):
            raise StopCase
        return tuple(self.script[self.record["rolled"] - 1][:2])

    def _is_a_repeat(self) -> bool:
        """Whether this call of rollDice is to be given the last roll again."""
        if self.places is None:
            return False
        caller = student_frames(sys._getframe(), self.harness.filename)[-1]
        place = line_of(caller), caller.f_lasti
        self.places = [place] if place in self.places else [*self.places, place]
        if self.places[1:]:
            self.facts.setdefault("again", [self.places[0][0], place[0]])
        return len(self.places) > 1

    def _pause(self) -> str:
        """Answer a prompt. That is a matter of style, unless it goes on for ever."""
        self.facts["pause"] = [line for line, _ in self.harness.here()[-1:]]
        try:
            return self.typist.answer()
        except StopCase:
            self.harness.trap("input", "input")()
            raise


def in_order(
    function: Any, args: Sequence[Any], kwargs: dict[str, Any]
) -> tuple[list[Any], dict[str, Any]]:
    """Return the same call with all that can be given by position, defaults included."""
    if not kwargs and len(args) == getattr(getattr(function, "__code__", None), "co_argcount", -1):
        return list(args), {}
    import inspect  # Only now: it takes as long to import as play takes to check.

    try:
        call = inspect.signature(function).bind(*args, **kwargs)
    except TypeError:
        function(*args, **kwargs)  # For Python's own message.
        raise
    call.apply_defaults()
    return list(call.args), call.kwargs


# A student's global variables, and which functions use them

Names = dict[str, Any]

A_VARIABLE = "<a variable>"


def changed_since_import(harness: Harness, names: Names) -> Names:
    """Return what NAMES has that the import hadn't, or had with another value."""
    imported = harness.kept["imported"]
    data = data_in(imported)
    return {
        name: value
        for name, value in names.items()
        if not name.startswith("__")
        and (name not in imported or (name in data and not is_same(value, data[name])))
    }


def is_same(one: Any, other: Any) -> bool:
    try:
        return bool(one == other)
    except Exception:
        return False


def data_in(names: Names) -> Names:
    """Leave out functions, and Python's own names."""
    return {
        name: value for name, value in names.items() if not callable(value) and name[:2] != "__"
    }


def copied(value: Any, depth: int = 3) -> Any:
    """Copy lists and dicts, so that one game's scores don't carry over to the next."""
    if type(value) is list and depth:
        return [copied(item, depth - 1) for item in value]
    if type(value) is dict and depth:
        return {key: copied(item, depth - 1) for key, item in value.items()}
    return value


def globals_used_by(harness: Harness, name: str) -> set[str]:
    """Return the globals that NAME may use, and A_VARIABLE if one is not a function or module."""
    found: set[str] = harness.kept.setdefault(f"{name} needs", set())
    waiting: list[Any] = [] if found else [name]
    while waiting:
        item = waiting.pop()
        if isinstance(item, CodeType):
            waiting += _globals_in(item)
        elif item not in found:
            found.add(item)
            value = harness.names.get(item, builtins if item in vars(builtins) else None)
            if isinstance(value, FunctionType) and value.__globals__ is harness.names:
                waiting.append(value.__code__)
            elif not isinstance(value, (FunctionType, BuiltinFunctionType, MethodType, ModuleType)):
                found.add(A_VARIABLE)
    return found


@cache
def _globals_in(code: CodeType) -> list[Any]:
    """Return the global names that CODE reads, and the code of the functions inside it."""
    names = [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]
    return [*names, *(const for const in code.co_consts if isinstance(const, CodeType))]
