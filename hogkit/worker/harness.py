"""The student's module, with its prints caught and its ways of waiting shut."""

from __future__ import annotations

import builtins
import importlib
import io
import os
import random
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from operator import is_
from types import CodeType, ModuleType

from hogkit.worker import Any, limits, wire
from hogkit.worker.watchdog import places, student_frames

Facts = dict[str, Any]
"""What a probe notes about one case, as it goes, so that it survives a stop."""


class StopCase(BaseException):
    """Raised by a probe to leave the student's code once it has seen what it needs."""


OURS = "<stand-in>"  # The file of whatever code stands in for the student's, or is passed to it.
_STOP = "<StopCase>"  # Its name among the built-ins, which no code can spell.


class Harness:
    """What every probe works with."""

    def __init__(self, stop: Callable[[dict[str, Any]], None]) -> None:
        self.stop = stop  # Reports trouble and ends the worker, so no except clause can undo it.
        self.filename = self.text = ""
        self.briefing: Any = None  # See Project.
        self.tracer: Any = None  # Only while a case that has failed is run again.
        self.names: dict[str, Any] = {}  # The student's globals.
        self.given: dict[str, Any] = {}  # Names that the starter imports.
        self.kept: dict[str, Any] = {}  # What probes keep between cases, until the next load.
        self.labels: dict[int, str] = {}  # How to show the kit's own objects, by id.
        self._labelled: list[object] = []
        self.output = Output()
        self.answer: Callable[[], str] | None = None  # A probe that expects input() sets this.
        self._replaced: list[tuple[dict[str, Any], str, Any]] = []
        self._console = Console(self._input, self.output)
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

    def label(self, value: Any, name: str) -> Any:
        """Return VALUE, which is reported as NAME from now on."""
        self.labels.setdefault(id(value), name)
        self._labelled.append(value)  # Or its id could pass to another object.
        return value

    def named(self, function: Any, name: str) -> Any:
        """Have errors and traces call a FUNCTION of ours by NAME, the student's word for it."""
        function.__name__ = function.__qualname__ = name
        function.__code__ = function.__code__.replace(co_name=name, co_filename=OURS)
        return function

    def give_own_arguments(self) -> None:
        """Have any tracer say that the next call's arguments are ours, and not the student's."""
        if self.tracer:
            self.tracer.gives_own_arguments = True

    def begin_turn(self, turn: object, ends: bool = True) -> None:
        """Tell any tracer that a turn starts. If the one before was its focus, that ENDS it."""
        if self.tracer:
            self.tracer.begin_turn(turn, ends)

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

    @contextmanager
    def for_now(self) -> Iterator[None]:
        """Undo, on leaving, what is replaced inside."""
        mark = len(self._replaced)
        try:
            yield
        finally:
            self._undo(mark)

    def _undo(self, mark: int) -> None:
        while len(self._replaced) > mark:
            names, name, value = self._replaced.pop()
            names[name] = value
            if value is self:
                del names[name]

    def reset(self) -> None:
        """Undo what the last case changed."""
        self._undo(0)
        self.answer = None
        self._console.connect()
        self.output.clear()

    def clear_screen(self) -> None:
        self._console.connect()
        self.output.collect()
        self.output.clear()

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

    def _input(self) -> str:
        if self.answer is None:
            self.trap("input", "input")()
            return ""
        answer = self.answer()
        self.output.write(b"\n")
        if self.tracer:
            self.tracer.tell(f"input() gives {self.tracer.show(answer)}")
        return answer

    def _shut_doors(self) -> None:
        vars(builtins).update(
            {_STOP: StopCase},
            breakpoint=self.trap("debugger", "breakpoint"),
            help=lambda *_: None,
            exit=sys.exit,
            quit=sys.exit,
        )
        self._trap_pdb()
        vars(os).update(
            _exit=self.trap("exit", "os._exit"),
            system=lambda _: 0,
            get_terminal_size=lambda *_: os.terminal_size((80, 24)),
        )
        # A pause is a matter of style, not of correctness.
        vars(time).update(sleep=lambda _: None)

    def _trap_pdb(self) -> None:
        """Trap set_trace. The rest of pdb is slow to import, so that waits until it is used."""

        def look_up(name: str) -> Any:
            if name.startswith("__"):  # As inspect asks of every module.
                raise AttributeError(name)
            if sys.modules.get("pdb") is stand_in:
                del sys.modules["pdb"]
            real = importlib.import_module("pdb")
            vars(real).update(set_trace=trap)
            return getattr(real, name)

        trap = self.trap("debugger", "pdb.set_trace")
        stand_in = self.module("pdb", set_trace=trap, __getattr__=look_up)


@lru_cache(maxsize=2)  # A file is imported again for each retry, and for each call in an oral.
def compiled(text: str, filename: str) -> CodeType:
    """Compile the student's TEXT so that none of its except clauses can catch StopCase."""
    # Most files have no such clause, and are spared the import of ast.
    source = _letting_stop_through(text) if re.search(r"except\s*:|BaseException", text) else text
    return compile(source, filename, "exec", dont_inherit=True)


def _letting_stop_through(text: str) -> Any:
    """Return TEXT's syntax tree, with `except StopCase: raise` first in each try statement."""
    import ast

    tree = ast.parse(text)
    for node in [node for node in ast.walk(tree) if isinstance(node, ast.Try) and node.handlers]:
        through = ast.ExceptHandler(ast.Name(_STOP, ast.Load()), None, [ast.Raise()])
        node.handlers.insert(0, ast.copy_location(through, node.handlers[0]))
    return ast.fix_missing_locations(tree)


@cache
def ignore_clearing_the_screen() -> None:
    """Have clear and cls do nothing, as they do through os.system: marking starts no programs."""
    import subprocess

    def unless_clearing(real: Callable[..., Any], result: Callable[[], Any]) -> Callable[..., Any]:
        def start(args: Any, *rest: Any, **options: Any) -> Any:
            clears = args in ("clear", "cls", ["clear"], ["cls"], ["cmd", "/c", "cls"])
            return result() if clears else real(args, *rest, **options)

        return start

    vars(os).update(popen=unless_clearing(os.popen, io.StringIO))
    vars(subprocess).update(
        call=unless_clearing(subprocess.call, lambda: 0),
        run=unless_clearing(subprocess.run, lambda: subprocess.CompletedProcess("", 0, b"", b"")),
    )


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


# What lies under sys.stdout and sys.stdin. Python's own text layers go on top, so that print, input
# and any rewrapping work as usual.


class Output(io.BufferedIOBase):
    """Catches what is printed, and keeps only so much."""

    name, mode = "<stdout>", "wb"

    def __init__(self) -> None:
        self._spool: int | None = None  # A file behind descriptor 1, once that is asked for.
        self.stream: Any = None  # The text layer, which holds back what is printed.
        self._size, self._muted = 0, True
        self.clear()

    def clear(self) -> None:
        self.muted = False
        self._parts: list[str] = []
        self._size = 0
        self.keep = ""  # When there is a lot, make room by dropping the lines that lack this word.

    @property
    def muted(self) -> bool:
        return self._muted

    @muted.setter
    def muted(self, muted: bool) -> None:
        if muted != self._muted:
            self.collect()
            self._muted = muted

    def collect(self) -> None:
        """Take in what our text layer holds back, or one of the student's own."""
        for stream in (self.stream,) if sys.stdout is self.stream else (self.stream, sys.stdout):
            if type(stream) is io.TextIOWrapper:
                try:
                    stream.flush()
                except (ValueError, OSError, RuntimeError):
                    pass
        self._read_spool()

    def write(self, data: Any) -> int:
        self._read_spool()
        self._add(data)
        return len(data)

    def _add(self, data: bytes) -> None:
        if self._size >= limits.OUTPUT_CHARS or self._muted:
            return
        self._parts.append(str(data[: limits.OUTPUT_CHARS], "utf-8", "replace"))
        self._size += len(data)
        if self.keep and self._size >= limits.OUTPUT_CHARS // 5:
            self._make_room()

    def _make_room(self) -> None:
        *lines, unfinished = "".join(self._parts).split("\n")
        kept = [line for line in lines if self.keep in line.lower()]
        self._parts = ["\n".join([*kept, unfinished[-1000:]])]
        self._size = len(self._parts[0])
        if self._size >= limits.OUTPUT_CHARS // 10:
            self.keep = ""  # Too little is dropped to be worth trying again.

    def text(self) -> str:
        """Return what was printed since the last take."""
        self.collect()
        self._parts = ["".join(self._parts)]
        return self._parts[0]

    def take(self) -> str:
        """Return that text, and forget it."""
        text, self._parts, self._size = self.text(), [], 0
        return text

    def fileno(self) -> int:
        self.collect()
        if self._spool is None:
            self._spool = os.open(".stdout", os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND)
        return os.dup2(self._spool, 1)  # Each time, since a file opened on it will close it.

    def _read_spool(self) -> None:
        if self._spool is not None:
            os.lseek(self._spool, 0, os.SEEK_SET)
            data = os.read(self._spool, limits.OUTPUT_CHARS)
            os.ftruncate(self._spool, 0)
            self._add(data)

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Stay open for the next case."""


class Keyboard(io.RawIOBase):
    """Gives a line from ASK whenever it is read."""

    name, mode = "<stdin>", "rb"

    def __init__(self, ask: Callable[[], str]) -> None:
        self.ask = ask
        self.used = True

    def readinto(self, buffer: Any) -> int:
        self.used = True
        line = f"{self.ask()}\n".encode()
        buffer[: len(line)] = line
        return len(line)

    def fileno(self) -> int:
        return 0

    def readable(self) -> bool:
        return True

    def close(self) -> None:
        """Stay open for the next case."""


class Console:
    """The standard streams."""

    def __init__(self, ask: Callable[[], str], output: Output) -> None:
        self.keyboard, self.output = Keyboard(ask), output
        self._streams: list[Any] = []

    def connect(self) -> None:
        """Give sys new streams, unless the last are as good as new."""
        same = all(map(is_, self._streams, (sys.stdin, sys.stdout, sys.stderr)))
        if same and not self.keyboard.used and sys.stdin.buffer and sys.stdout.buffer:
            return
        layers: list[Any] = [io.BufferedReader(self.keyboard), self.output]
        stdin, stdout = (
            io.TextIOWrapper(layer, "utf-8", "backslashreplace", "\n") for layer in layers
        )
        self._streams, self.keyboard.used = [stdin, stdout, stdout], False
        self.output.stream = stdout
        for name, stream in zip(("stdin", "stdout", "stderr"), self._streams):
            vars(sys).update({name: stream, f"__{name}__": stream})
