"""Inside the worker: the student's module, with its prints caught and its ways of waiting shut."""

from __future__ import annotations

import builtins
import io
import os
import random
import sys
import time
from collections.abc import Callable
from types import ModuleType
from typing import Any

from hogkit.grading import limits, wire
from hogkit.grading.watchdog import places, student_frames

Facts = dict[str, Any]
"""What a probe notes about one case, as it goes, so that it survives a stop."""


class StopCase(BaseException):
    """Raised by a probe to leave the student's code once it has seen what it needs."""


class Output(io.TextIOBase):
    """Stands in for stdout and stderr, and keeps only so much."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.parts: list[str] = []
        self.size = 0
        self.muted = False
        self.keep = ""  # When there is a lot, make room by dropping the lines that lack this word.

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if self.size < limits.OUTPUT_CHARS and not self.muted:
            self.parts.append(text[: limits.OUTPUT_CHARS])
            self.size += len(text)
            if self.keep and self.size >= limits.OUTPUT_CHARS // 5:
                self._make_room()
        return len(text)

    def _make_room(self) -> None:
        *lines, unfinished = self.take().split("\n")
        kept = [line for line in lines if self.keep in line.lower()]
        self.parts = ["\n".join([*kept, unfinished[-1000:]])]
        self.size = len(self.parts[0])
        if self.size >= limits.OUTPUT_CHARS // 10:
            self.keep = ""  # Too little is dropped to be worth trying again.

    def take(self) -> str:
        """Return what was printed since the last take."""
        text, self.parts, self.size = "".join(self.parts), [], 0
        return text

    def reconfigure(self, **options: object) -> None:
        """Accept the usual fix for emoji on Windows."""

    def close(self) -> None:
        """Stay open for the next case."""


class Keyboard(io.TextIOBase):
    """Stands in for stdin."""

    def __init__(self, ask: Callable[[], str]) -> None:
        self.ask = ask

    def readline(self, size: int | None = -1) -> str:  # type: ignore[override]
        return self.ask() + "\n"

    read = readline


class Harness:
    """What every probe works with."""

    def __init__(self, stop: Callable[[dict[str, Any]], None]) -> None:
        self.stop = stop  # Reports trouble and ends the worker, so no except clause can undo it.
        self.filename = ""
        self.names: dict[str, Any] = {}  # The student's globals.
        self.given: dict[str, Any] = {}  # Names that the starter imports.
        self.labels: dict[int, str] = {}  # How to show the kit's own objects, by id.
        self._labelled: list[object] = []
        self.output = Output()
        self.answer: Callable[[], str] | None = None  # A probe that expects input() sets this.
        self._replaced: list[tuple[dict[str, Any], str, Any]] = []
        self._keyboard = Keyboard(self._input)
        self._shut_doors()
        self._generators = _make_random_repeatable()

    def function(self, name: str) -> Any:
        """Return the student's function NAME, or stop because there is none."""
        found = self.names.get(name)
        if not callable(found):
            self.stop({"kind": "missing", "message": name})
        return found

    def invoke(self, function: Any, *args: Any, **kwargs: Any) -> Any:
        """Call the student's code. An error that doesn't pass through here is our own."""
        return function(*args, **kwargs)

    def call(self, name: str, *args: Any) -> Any:
        return self.invoke(self.function(name), *args)

    def pack(self, value: object) -> Any:
        return wire.pack(value, self.labels)

    def label(self, value: object, name: str) -> None:
        """Have VALUE reported as NAME."""
        self.labels.setdefault(id(value), name)
        self._labelled.append(value)  # Or its id could pass to another object.

    def replace(self, name: str, value: object, names: dict[str, Any] | None = None) -> None:
        """Change one of the student's globals, for this case only."""
        names = self.names if names is None else names
        self._replaced.append((names, name, names.get(name, self)))
        names[name] = value

    def call_real(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        """Call the function that was replaced as NAME. If it is recursive, it reaches itself."""
        real = next(
            was for names, key, was in self._replaced if names is self.names and key == name
        )
        stand_in, self.names[name] = self.names[name], real
        try:
            return real(*args, **kwargs)
        finally:
            self.names[name] = stand_in

    def reset(self) -> None:
        """Undo what the last case changed."""
        while self._replaced:
            names, name, value = self._replaced.pop()
            names[name] = value
            if value is self:
                del names[name]
        self.answer = None
        self.output.clear()
        sys.stdout = sys.stderr = self.output
        sys.stdin = self._keyboard

    def chance_used(self) -> object:
        """Return something that changes whenever a random number is drawn."""
        return [generator.getstate() for generator in self._generators]

    def here(self) -> list[tuple[int, str]]:
        """Return the lines and functions of the student's calls now under way."""
        return places(student_frames(sys._getframe(), self.filename))

    def trap(self, kind: str, name: str) -> Callable[..., None]:
        """Return a stand-in for the function NAME that stops the run."""
        return lambda *_, **__: self.stop({"kind": kind, "message": name, "frames": self.here()})

    def module(self, name: str, **contents: Any) -> ModuleType:
        """Make a module that `import NAME` will find."""
        module = sys.modules[name] = type(sys)(name)
        vars(module).update(contents)
        return module

    def _input(self, prompt: object = "") -> str:
        self.output.write(str(prompt))
        if self.answer is None:
            self.trap("input", "input")()
            return ""
        answer = self.answer()
        self.output.write("\n")
        return answer

    def _shut_doors(self) -> None:
        vars(builtins).update(
            input=self._input,
            breakpoint=self.trap("debugger", "breakpoint"),
            help=lambda *_: None,
            exit=sys.exit,
            quit=sys.exit,
        )
        self.module("pdb", set_trace=self.trap("debugger", "pdb.set_trace"))
        vars(os).update(_exit=self.trap("exit", "os._exit"), system=lambda _: 0)
        # A pause is a matter of style, not of correctness.
        vars(time).update(sleep=lambda _: None)


def _make_random_repeatable() -> list[random.Random]:
    """Give the same file the same mark, even if it asks the system for randomness.

    Return the generators in use. Any that are made later join the list, up to a point.
    """
    source = random.Random(0)
    generators = [vars(random)["_inst"], source]
    seed = random.Random.seed

    def repeatable_seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, source.getrandbits(64) if a is None else a, version)
        if self not in generators[:20]:
            generators[20:] = [self]

    random.Random.seed = repeatable_seed  # type: ignore[method-assign]
    vars(random).update(seed=generators[0].seed, _urandom=source.randbytes)
    return generators
