"""Starting a worker, talking to it with a deadline, and telling whose fault it is if it dies."""

from __future__ import annotations

import atexit
import errno
import gc
import marshal
import os
import queue
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from subprocess import PIPE, STDOUT, Popen, TimeoutExpired
from typing import Any

from hogkit import ROOT
from hogkit.worker import limits

PLAIN_WORKER = ("hogkit.worker.main",)
"""A worker is the module that it runs, then any arguments for that module."""

PATIENCE = 3.0  # Seconds of silence after which the person waiting deserves a word.

# In place of a reply: how a worker's last words begin, or what we say for it.
OUT_OF_TIME = ("Stack", "Timeout")  # From its watchdog.
TOO_SLOW = "Too slow"
TOO_MANY_FILES = "Too many files"

# Imports and cases make many objects, and little garbage. The current folder leaves the import
# path, and the kit goes after the standard library.
_BOOT = (
    "import gc, sys; gc.set_threshold(50_000);"
    "sys.path[:] = [*filter(None, sys.path), sys.argv[1]];"
    "__import__(sys.argv[2], fromlist='_').main(*sys.argv[3:])"
)
_PASSED_ON = "SYSTEMROOT LD_LIBRARY_PATH PYTHONHOME PYTHONPYCACHEPREFIX HOGKIT_PORTABLE"
_SECONDS_TO_START = 60
_SECONDS_BETWEEN_LOOKS = 0.05


class GraderFault(Exception):
    """Something went wrong that is not the student's doing."""


class _Crash(Exception):
    """The worker ended as a student's code could make it end. Its text is the last words."""


class Connection:
    """A worker, which is replaced if it is lost. Only a crash that comes again is the student's."""

    def __init__(self, probes: str, worker: Sequence[str]) -> None:
        self._probes, self._worker = probes, worker
        key = (probes, *worker)
        self._process = _early.pop(key) if key in _early else _Process(probes, worker)
        self._replaced = False
        self._history: list[tuple[bytes, float]] = []
        self._interrupted = False

    def ask(self, request: Any, seconds: float, on_wait: Callable[[], None] | None) -> str:
        """Return the reply, or the last words of a worker that the student's code has ended.

        The code gets SECONDS of CPU.
        """
        asked = marshal.dumps(request), seconds
        try:
            reply = self._process.ask(*asked, on_wait)
            # The disk has room now, but may have had none a moment ago.
            if _tells_of_no_room(reply) and not self._replaced:
                raise _Crash(reply)
        except (_Crash, GraderFault) as loss:
            if self._interrupted:
                return str(loss)
            self._replace()
            try:
                reply = self._process.ask(*asked, on_wait)
            except _Crash as crash:
                return str(crash)
        self._history.append(asked)
        return reply

    def _replace(self) -> None:
        """Start afresh and ask everything again, since an answer may depend on earlier calls."""
        self._process.close()
        self._process, self._replaced = _Process(self._probes, self._worker), True
        with suppress(_Crash):
            if all(_is_reply(self._process.ask(*asked, None)) for asked in self._history):
                return
        raise GraderFault("The worker process was lost, and its calls could not be repeated.")

    def interrupt(self, ask_where: bool) -> None:
        """End the worker from another thread, for good."""
        # Until the worker is ready, none of the student's code is running to be asked.
        if self._process.ready or not ask_where:
            self._interrupted = True
            self._process.interrupt(ask_where)

    def has_files(self) -> bool:
        return self._process.scratch.was_used()

    def close(self) -> None:
        self._process.close()


class _Process:
    """One Python. Windows can't wait on a pipe with a time-out, so a thread does the talking."""

    def __init__(self, probes: str, worker: Sequence[str]) -> None:
        self.ready = False
        self.requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.replies: queue.SimpleQueue[str] = queue.SimpleQueue()
        try:
            self.scratch = Scratch()
        except OSError as error:
            raise GraderFault(f"No temporary folder could be made: {error}") from None
        try:
            self.popen = _launch([*worker, probes], self.scratch.path)
        except OSError as error:
            self.scratch.remove()
            raise GraderFault(f"Python could not be started: {error}") from None
        threading.Thread(target=self._talk, daemon=True).start()

    def _talk(self) -> None:
        assert self.popen.stdin and self.popen.stdout
        with suppress(OSError), self.popen.stdin as requests, self.popen.stdout:
            self.replies.put(self._read())
            while request := self.requests.get():
                with suppress(OSError):  # The worker has died, which reading finds out.
                    requests.write(request)
                    requests.flush()
                self.replies.put(self._read())

    def _read(self) -> str:
        """Return the next line that is a list, or else all that comes before the end."""
        assert self.popen.stdout
        said = bytearray()
        while line := self.popen.stdout.readline(limits.REPLY_BYTES - len(said)):
            if _is_reply(text := line.decode("utf-8", "replace")):
                return text
            said += line
        return said.decode("utf-8", "replace").lstrip("[")

    def ask(self, request: bytes, seconds: float, on_wait: Callable[[], None] | None) -> str:
        if not self.ready:
            said = self._wait(time.monotonic() + _SECONDS_TO_START, None)
            if not _is_reply(said):
                raise GraderFault(f"The worker process did not start: {said.strip()[-400:]}")
            self.ready = True
        self.requests.put(len(request).to_bytes(4, "big") + request)
        said = self._wait(time.monotonic() + seconds * limits.WALL_FACTOR, on_wait)
        if _is_reply(said):
            return self._vetted(said)
        if said == TOO_SLOW and self._kill() < seconds:
            raise GraderFault("The worker process was paused, or this machine is too busy.")
        if said.startswith((*OUT_OF_TIME, TOO_SLOW, TOO_MANY_FILES)):
            return said
        raise self._cause_of_death(said)

    def _wait(self, deadline: float, on_wait: Callable[[], None] | None) -> str:
        impatient = time.monotonic() + PATIENCE
        while True:
            with suppress(queue.Empty):
                return self.replies.get(timeout=_SECONDS_BETWEEN_LOOKS)
            if self.popen.poll() is not None:
                self._kill()  # A process that it started may be holding the pipe open.
            if self.scratch.is_over_limit():
                return TOO_MANY_FILES
            if time.monotonic() >= deadline:
                return TOO_SLOW
            if on_wait and time.monotonic() >= impatient:
                on_wait()
                on_wait = None

    def _vetted(self, reply: str) -> str:
        """Return REPLY, unless the code wrote too much, or found the machine's disk full."""
        try:
            if self.scratch.was_used():
                if self.scratch.is_over_limit():
                    return TOO_MANY_FILES
                self.scratch.check_room(1)  # The code may have caught the error.
            if _tells_of_no_room(reply):
                self.scratch.check_room(limits.FILE_BYTES)
        except OSError as error:
            raise GraderFault(f"The temporary folder can't be written to: {error}") from None
        return reply

    def _cause_of_death(self, last_words: str) -> Exception:
        # It may only have closed its pipes, or written too much.
        with suppress(TimeoutExpired):
            number = -self.popen.wait(1)
            # A worker never sends itself one of these: it reports the attempt instead.
            if number in limits.OUTSIDE_SIGNALS:
                name = signal.Signals(number).name
                return GraderFault(f"The worker process was killed from outside, by {name}.")
        return _Crash(last_words)

    def interrupt(self, ask_where: bool) -> None:
        if ask_where and sys.platform != "win32":
            self.popen.send_signal(signal.SIGPROF)  # The watchdog writes the stack, and dies.
        else:
            self.popen.kill()

    def _kill(self) -> float:
        """End the worker and all that it started. Return its CPU seconds, if the system tells."""
        before = os.times()
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.kill()
        self.popen.wait()
        return sum(os.times()[2:4]) - sum(before[2:4])

    def close(self) -> None:
        self._kill()
        self.requests.put(b"")
        self.scratch.remove()


def _is_reply(text: str) -> bool:
    return text.startswith("[") and text.endswith("\n")


def _tells_of_no_room(reply: str) -> bool:
    return any(f"[Errno {code}]" in reply for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG))


def _launch(arguments: list[str], folder: str) -> Popen[bytes]:
    """Start Python in FOLDER, the same on every machine: with no packages, and no settings."""
    # A virtual environment's python.exe only starts the real one, which killing it would leave.
    python = getattr(sys, "_base_executable", "") if os.name == "nt" else ""
    env = {name: os.environ[name] for name in _PASSED_ON.split() if name in os.environ}
    env.update(PYTHONHASHSEED="0", PYTHONUTF8="1", USER="student")
    env.update(TMPDIR=folder, HOME=folder, USERPROFILE=folder)
    command = [python or sys.executable, "-S", "-W", "ignore", "-c", _BOOT, ROOT, *arguments]
    return Popen(
        command, stdin=PIPE, stdout=PIPE, stderr=STDOUT, cwd=folder, env=env, start_new_session=True
    )


_early: dict[tuple[str, ...], _Process] = {}


def start_early(probes: str) -> None:
    """Let a worker start up while this process is still importing, for the first Connection."""
    with suppress(GraderFault):  # The next attempt will fail too, when that can be reported.
        _early[(probes, *PLAIN_WORKER)] = _Process(probes, PLAIN_WORKER)
        atexit.register(_close_early)
    # Collecting as often as usual would add a twentieth to a short run, and a tenth as it ends.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def _close_early() -> None:
    while _early:
        _early.popitem()[1].close()


class Scratch:
    def __init__(self) -> None:
        self.path = tempfile.mkdtemp(prefix="hogkit-")
        os.utime(self.path, (0, 0))  # So that any use shows.

    def was_used(self) -> bool:
        return not os.path.isdir(self.path) or os.stat(self.path).st_mtime != 0

    def is_over_limit(self) -> bool:
        """Whether it holds too many bytes or too many files."""
        size, entries, folders = 0, 0, [self.path]
        while folders:
            try:
                with os.scandir(folders.pop()) as listing:
                    for entry in listing:
                        with suppress(FileNotFoundError):
                            size += entry.stat(follow_symlinks=False).st_size
                        entries += 1
                        if size > limits.SCRATCH_BYTES or entries > limits.SCRATCH_FILES:
                            return True
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
            except (FileNotFoundError, NotADirectoryError):
                pass  # The code is still running, and has just moved it.
            except OSError:
                return True  # A folder that can't be measured could hold anything.
        return False

    def check_room(self, size: int) -> None:
        """Raise OSError unless the disk that it is on takes SIZE bytes more."""
        with tempfile.TemporaryFile(dir=os.path.dirname(self.path)) as file:
            file.write(bytes(size))

    def remove(self) -> None:
        with suppress(RecursionError):
            shutil.rmtree(self.path, ignore_errors=True)
