"""The student's own lines as they run, with the values that change.

Only the student's file is followed. A call of anything else of note is told as "f(1) gives 2".
"""

from __future__ import annotations

import re
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from opcode import opname
from types import BuiltinFunctionType, FrameType, FunctionType, GetSetDescriptorType, ModuleType

from hogkit.worker import Any
from hogkit.worker.harness import OURS, Harness, StopCase

MOST_CALLS = 4  # Told of one line.
MOST_ITEMS, MOST_VARIABLES, LONGEST = 10, 30, 60
# As in inspect, which is slow to import.
CO_OPTIMIZED, CO_VARARGS, CO_VARKEYWORDS, CO_GENERATOR = 1, 4, 8, 32
_PARTS_OF_A_LINE = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", dict: "{}"}


class _Call:
    """A call that is under way. One that is followed has a NUMBER, and a LINE once it starts."""

    def __init__(self, frame: FrameType, text: str, number: int, depth: int) -> None:
        self.frame, self.text, self.number, self.depth = frame, text, number, depth
        self.line = 0
        self.held: dict[str, str] = {}
        self.calls: list[str] = []  # Those that its line has made.
        self.has_entered = False  # Whether its line has gone into another followed call.
        self.raising = False


class Tracer:
    """Follows one case. The parent's trace.plan() says what each part of PLAN is."""

    def __init__(self, harness: Harness, plan: dict[str, Any]) -> None:
        self.harness, self.plan = harness, plan
        self.words = set(re.findall(r"\w+", harness.text))
        self.stack: list[_Call] = []
        self.steps: deque[list[Any]] = deque(maxlen=plan["most_steps"])
        self.lines: set[int] = set()
        self.length = self.count = self.followed = 0  # Of lines, of steps and of calls.
        self.turn: object = 0
        self.ended = self.cut_short = False
        self.gives_own_arguments = False  # To the next call that is followed.
        self._error: object = None
        self._screen = harness.output.text()

    def start(self) -> None:
        sys.settrace(self._enter)

    def end(self) -> None:
        """Follow nothing more. A line that is under way is the last."""
        sys.settrace(None)
        ended, self.ended = self.ended, True
        if not ended and not (self.steps and self.steps[-1][4] == "raise"):
            for place, call in reversed(list(enumerate(self.stack))):
                if call.line:
                    call.calls += [f"calls {each.text}" for each in self.stack[place + 1 :][:1]]
                    self._step(call, "stop")
                    break

    def facts(self) -> dict[str, Any]:
        self.end()
        counts = {"length": self.length, "left_out": self.count - len(self.steps)}
        return {"steps": [*self.steps], "lines": [*self.lines], "cut": self.cut_short, **counts}

    def begin_turn(self, turn: object, ends: bool) -> None:
        if turn != self.turn and self.turn == self.plan["focus"] and ends:
            self.end()
        self.turn = turn

    def only_the_focus(self, calls: Iterable[Any]) -> Iterator[Any]:
        """Yield each of many CALLS, and follow just the one whose place is the focus."""
        for place, call in enumerate(calls):
            sys.settrace(self._enter if place == (self.plan["focus"] or 0) else None)
            yield call

    def tell(self, text: str) -> None:
        """Add a call's TEXT to the line that made it, without whatever the call printed."""
        self._screen = self.harness.output.text()
        if self.stack and self.stack[-1].number:
            calls = self.stack[-1].calls
            calls[MOST_CALLS:] = [text if len(calls) < MOST_CALLS else "…"]

    def _enter(self, frame: FrameType, event: str, _: object) -> Any:
        code = frame.f_code
        theirs = code.co_filename == self.harness.filename
        if not (theirs or code.co_filename == OURS) or code.co_name in _PARTS_OF_A_LINE:
            return None
        is_function = bool(code.co_flags & CO_OPTIMIZED)
        if not is_function and code.co_name != "<module>":
            return None  # The body of a class.
        folded = is_function and any(a <= code.co_firstlineno <= b for a, b in self.plan["folded"])
        if not theirs or folded:
            self.gives_own_arguments = False
            if not (self.stack and self.stack[-1].number):
                return None
            frame.f_trace_lines = False
            self.stack.append(_Call(frame, self._call_text(frame), 0, self.stack[-1].depth))
            return self._follow
        caller = next((call for call in reversed(self.stack) if call.number), None)
        if caller and not caller.has_entered:
            self._record(caller, "enter", [], [])
            caller.has_entered = True
        self.followed += 1
        call = _Call(
            frame, self._call_text(frame), self.followed, caller.depth + 1 if caller else 0
        )
        call.held, call.line = self._held(frame), code.co_firstlineno
        if is_function and not code.co_flags & CO_GENERATOR:  # That is entered at each yield.
            outer = [
                name for name in call.held if name not in (*code.co_varnames, *code.co_cellvars)
            ]
            remark = "the grader chose these arguments" * self.gives_own_arguments
            self._record(call, "call", [self._call_text(frame, named=True)], outer, remark)
            self.gives_own_arguments = False
        call.line = 0
        self.stack.append(call)
        return self._follow

    def _follow(self, frame: FrameType, event: str, value: Any) -> Any:
        if self.ended:
            return None
        call = self.stack[-1]
        if event == "line":
            self._reach(call, frame.f_lineno or call.line)
        elif event == "exception":
            self._raise(call, value[1])
        elif event == "return":
            self._leave(call, value)
        return self._follow

    def _reach(self, call: _Call, line: int) -> None:
        self.length += 1
        self.lines.add(line)
        if self.length > self.plan["most_lines"]:
            if call.line:  # Before 3.10, a loop of one line is all one step.
                self._step(call, "line")
            self.ended = self.cut_short = True
            raise StopCase
        statement = self.plan["starts"].get(line, line)
        if statement != call.line:
            if call.line:
                body = self.plan["tests"].get(call.line)
                self._step(call, "line", str(body[0] <= line <= body[1]) if body else "")
            call.line, call.raising = statement, False

    def _raise(self, call: _Call, error: BaseException) -> None:
        if isinstance(error, StopCase):
            self.end()
        elif not isinstance(error, (StopIteration, GeneratorExit)):
            call.raising = True
            if call.line and error is not self._error:
                self._error = error
                self._step(call, "raise", f"raises {type(error).__name__[:LONGEST]}")
            call.line, call.calls = 0, []

    def _leave(self, call: _Call, value: object) -> None:
        frame = call.frame
        # The same event comes with a yield, and with an error on its way out.
        returns = opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN")
        failed = call.raising and not returns
        if call.line and not failed:
            if call.line in self.plan["tests"]:
                call.calls.append("False")
            is_function = frame.f_code.co_flags & CO_OPTIMIZED
            result = f"{'returns' if returns else 'yields'} {self.show(value)}"
            result = "the lambda " * (frame.f_code.co_name == "<lambda>") + result
            self._step(call, *(("return", result) if is_function else ("line", "")))
        self.stack.pop()
        if not frame.f_code.co_flags & CO_GENERATOR:
            self.tell(f"calls {call.text}" if failed else f"{call.text} gives {self.show(value)}")

    def _step(self, call: _Call, kind: str, outcome: str = "") -> None:
        """Record the line that CALL has just run."""
        before, call.held = call.held, self._held(call.frame)
        changed = [name for name, shown in call.held.items() if before.get(name) != shown]
        screen = self.harness.output.text()
        if screen is not self._screen and (printed := screen.removeprefix(self._screen).strip()):
            call.calls.append(f"prints {self.show(printed)}")
        self._screen = screen
        self._record(call, kind, call.calls, changed, outcome)
        call.calls, call.has_entered = [], False

    def _record(
        self, call: _Call, kind: str, did: list[str], changed: list[str], outcome: str = ""
    ) -> None:
        self.count += 1
        place = call.number, call.depth, call.line, self.turn
        self.steps.append([*place, kind, did, changed, outcome, call.held])

    def _held(self, frame: FrameType) -> dict[str, str]:
        """Return the call's variables, and the global ones that it names."""
        code, module = frame.f_code, frame.f_globals
        held = {name: module[name] for name in code.co_names[:200] if name in module}
        held = {name: value for name, value in held.items() if not callable(value)}
        if code.co_flags & CO_OPTIMIZED:
            held = {**frame.f_locals, **held}
        named = (
            (name[:LONGEST], self.show(value))
            for name, value in islice(held.items(), MOST_VARIABLES)
            if name in self.words and name[:2] != "__" and type(value) is not ModuleType
        )
        return {name: shown for name, shown in named if shown != name}

    def _call_text(self, frame: FrameType, named: bool = False) -> str:
        code, held = frame.f_code, frame.f_locals
        names = code.co_varnames[: code.co_argcount][:MOST_ITEMS]
        # A stand-in's own parameters start with an underscore.
        names = tuple(name for name in names if name in held and name[0] != "_")
        values = [f"{name}=" * named + self.show(held[name]) for name in names]
        after = code.co_argcount + code.co_kwonlyargcount
        if code.co_flags & CO_VARARGS:
            rest = held.get(code.co_varnames[after])
            values += map(self.show, rest[:MOST_ITEMS] if type(rest) is tuple else ())
        if code.co_flags & CO_VARKEYWORDS:
            more = held.get(code.co_varnames[after + bool(code.co_flags & CO_VARARGS)])
            pairs = islice(more.items(), MOST_ITEMS) if type(more) is dict else ()
            values += [f"{key}={self.show(value)}" for key, value in pairs]
        name = code.co_name.strip("<>")
        known = name in self.words or code.co_name in self.harness.labels.values()
        return f"{code.co_name[:LONGEST] if known else '<function>'}({', '.join(values)})"

    def show(self, value: Any, depth: int = 2) -> str:
        """Return VALUE as short text, without running any of the student's code."""
        kind = type(value)
        if value is None or kind in (bool, float, range) or (kind is int and abs(value) < 10**12):
            return repr(value)[:LONGEST]
        if id(value) in self.harness.labels:
            return self.harness.labels[id(value)]
        if kind is str:
            is_short = len(value) <= 2 * LONGEST
            return repr(value if is_short else f"{value[:LONGEST]}…{value[-LONGEST:]}")
        if kind in _BRACKETS and depth:
            items = [self.show(item, depth - 1) for item in islice(value, MOST_ITEMS)]
            if kind is dict:
                items = [
                    f"{key}: {self.show(v, depth - 1)}" for key, v in zip(items, value.values())
                ]
            inside = ", ".join(items) + "," * (kind is tuple and len(items) == 1)
            if len(inside) > LONGEST or len(value) > MOST_ITEMS:
                inside = f"{inside[:LONGEST].rpartition(', ')[0]}, … {len(value)} in all"
            return inside.join(_BRACKETS[kind]) if value else repr(value)
        if kind in (FunctionType, BuiltinFunctionType):
            # Any name that their file lacks is one of ours.
            return value.__name__[:LONGEST] if value.__name__ in self.words else "<function>"
        if kind is int:
            return "<a huge number>"
        return f"<{' '.join([kind.__name__[:LONGEST], *self._attributes(value, depth)])}>"

    def _attributes(self, value: object, depth: int) -> Iterator[str]:
        """Yield the first few that the file names, of an object that keeps them as usual."""
        slot = vars(type(value)).get("__dict__") if type(type(value)) is type else None
        held = slot.__get__(value) if depth > 1 and type(slot) is GetSetDescriptorType else {}
        for name, each in islice(dict.items(held), MOST_CALLS):
            if type(name) is str and name in self.words and not callable(each):
                yield f"{name[:LONGEST]}={self.show(each, 0)}"
