"""Inside the worker: what lies under a student's sys.stdout and sys.stdin.

Python's own text layers go on top, so that print, input and any rewrapping work as usual.
"""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable
from operator import is_
from typing import Any

from hogkit.grading import limits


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
        self._collect()
        self._muted = muted

    def _collect(self) -> None:
        """Take in what our text layer holds back, or one of the student's own."""
        for stream in (self.stream, sys.stdout):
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
        self._collect()
        self._parts = ["".join(self._parts)]
        return self._parts[0]

    def take(self) -> str:
        """Return that text, and forget it."""
        text, self._parts, self._size = self.text(), [], 0
        return text

    def fileno(self) -> int:
        self._collect()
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
