"""Starting a worker, talking to it with a deadline, and making sure that it is gone."""

from __future__ import annotations

import marshal
import os
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

from hogkit import ROOT
from hogkit.grading import limits

PLAIN_WORKER = ("hogkit.grading.worker",)
# The current folder leaves the import path, and the kit goes after the standard library.
_BOOT = (
    "import sys; sys.path[:] = [*filter(None, sys.path), sys.argv[1]];"
    "__import__(sys.argv[2], fromlist='_').main()"
)
_PASSED_ON = ("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPYCACHEPREFIX")
PATIENCE = 3.0  # Seconds of silence after which the person waiting deserves a word.


class GraderFault(Exception):
    """Something went wrong that is not the student's doing."""


class Process:
    """A worker. WORKER is the module that it runs, then any arguments for that module."""

    def __init__(self, probes: str, worker: Sequence[str] = PLAIN_WORKER) -> None:
        self.scratch = _make_scratch()
        self.ready = False
        portable = os.name == "nt" or "HOGKIT_PORTABLE" in os.environ
        # -S leaves out installed packages, so every machine gives the same verdict.
        python = getattr(sys, "_base_executable", "") if os.name == "nt" else sys.executable
        command = [python or sys.executable, "-S", "-W", "ignore", "-c", _BOOT, ROOT, *worker]
        command += [probes, self.scratch, "thread" if portable else "timers"]
        env = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        env.update(PYTHONHASHSEED="0", PYTHONUTF8="1", TMPDIR=self.scratch)
        try:
            self.child = (_PortableChild if portable else _PosixChild)(command, env)
        except OSError as error:
            os.rmdir(self.scratch)
            raise GraderFault(f"Python could not be started: {error}") from None

    def ask(self, request: Any, seconds: float, on_wait: Callable[[], None] | None = None) -> str:
        """Return the reply. If the worker dies or SECONDS pass, return whatever it did write."""
        if not self.ready:
            self._await_ready()
        data = marshal.dumps(request)
        deadline = time.monotonic() + seconds
        self.child.write(len(data).to_bytes(4, "big") + data, deadline)
        return self._read(lambda text: text[:1] == b"[" and text[-1:] == b"\n", deadline, on_wait)

    def _await_ready(self) -> None:
        said = self._read(lambda text: text.endswith(b"ready\n"), time.monotonic() + 60, None)
        if not said.endswith("ready\n"):
            raise GraderFault(f"The worker process did not start: {said.strip()[-400:]}")
        self.ready = True

    def _read(
        self, done: Callable[[bytes], bool], deadline: float, on_wait: Callable[[], None] | None
    ) -> str:
        text = b""
        while not done(text) and len(text) < limits.REPLY_BYTES and time.monotonic() < deadline:
            chunk = self.child.read(min(PATIENCE, max(0, deadline - time.monotonic())))
            if chunk == b"":
                break
            if chunk is None and on_wait:
                on_wait()
                on_wait = None
            text += chunk or b""
        return text.decode("utf-8", "replace")

    def close(self) -> None:
        self.child.kill()
        try:
            os.rmdir(self.scratch)
        except OSError:
            import shutil

            shutil.rmtree(self.scratch, ignore_errors=True)


_early: dict[tuple[str, ...], Process] = {}


def start_early(probes: str) -> None:
    """Let a worker start up while this process is still importing. start() will hand it over."""
    import atexit

    try:
        _early[(probes, *PLAIN_WORKER)] = Process(probes)
    except GraderFault:
        return  # The next attempt will fail too, at a time when that can be reported.
    atexit.register(_close_early)


def _close_early() -> None:
    while _early:
        _early.popitem()[1].close()


def start(probes: str, worker: Sequence[str]) -> Process:
    return _early.pop((probes, *worker), None) or Process(probes, worker)


def _make_scratch() -> str:
    """Make a folder for any files that the student's code writes."""
    parent = os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp"
    path = os.path.abspath(os.path.join(parent, f"hogkit-{os.urandom(8).hex()}"))
    try:
        os.mkdir(path, 0o700)
    except OSError:
        import tempfile  # It knows more places to try, but is slow to import.

        return tempfile.mkdtemp(prefix="hogkit-")
    return path


class _PortableChild:
    """Works anywhere. Windows can't wait on a pipe with a time-out, so threads do the waiting."""

    def __init__(self, command: list[str], env: dict[str, str]) -> None:
        import queue
        import threading
        from subprocess import PIPE, STDOUT, Popen

        self.popen = Popen(command, bufsize=0, stdin=PIPE, stdout=PIPE, stderr=STDOUT, env=env)
        self.chunks: queue.Queue[bytes] = queue.Queue(maxsize=256)
        threading.Thread(target=self._pump, daemon=True).start()

    def _pump(self) -> None:
        assert self.popen.stdout
        with self.popen.stdout as pipe:
            while chunk := pipe.read(2**16):
                self.chunks.put(chunk)
        self.chunks.put(b"")

    def write(self, data: bytes, deadline: float) -> None:
        import threading

        assert self.popen.stdin
        guard = threading.Timer(deadline - time.monotonic(), self.popen.kill)
        guard.start()
        try:
            while data:
                data = data[self.popen.stdin.write(data) :]
        except OSError:
            pass  # The worker has died, which the next read finds out.
        finally:
            guard.cancel()

    def read(self, seconds: float) -> bytes | None:
        import queue

        try:
            return self.chunks.get(timeout=seconds)
        except queue.Empty:
            return None

    def interrupt(self, ask_where: bool) -> None:
        self.popen.kill()

    def kill(self) -> None:
        assert self.popen.stdin
        self.popen.kill()
        self.popen.wait()
        self.popen.stdin.close()


if sys.platform == "win32":
    _PosixChild = _PortableChild
else:
    import select

    class _PosixChild:
        """Spares importing subprocess, which takes longer than checking a problem."""

        def __init__(self, command: list[str], env: dict[str, str]) -> None:
            their_input, self.input = os.pipe()
            self.output, their_output = os.pipe()
            os.set_blocking(self.input, False)
            pairs = ((their_input, 0), (their_output, 1), (their_output, 2))
            moves = [(os.POSIX_SPAWN_DUP2, old, new) for old, new in pairs]
            try:
                # In a group of its own, so that whatever it starts is killed with it.
                self.pid = os.posix_spawn(command[0], command, env, file_actions=moves, setpgroup=0)
            finally:
                os.close(their_input)
                os.close(their_output)

        def write(self, data: bytes, deadline: float) -> None:
            try:
                while data and (seconds := deadline - time.monotonic()) > 0:
                    if select.select([], [self.input], [], seconds)[1]:
                        data = data[os.write(self.input, data) :]
            except BrokenPipeError:
                pass  # The worker has died, which the next read finds out.

        def read(self, seconds: float) -> bytes | None:
            waiting = select.select([self.output], [], [], seconds)[0]
            return os.read(self.output, 2**20) if waiting else None

        def interrupt(self, ask_where: bool) -> None:
            import signal

            # On SIGPROF the worker's watchdog writes the stack before it dies.
            os.kill(self.pid, signal.SIGPROF if ask_where else signal.SIGKILL)

        def kill(self) -> None:
            for kill in (os.killpg, os.kill):
                try:
                    kill(self.pid, 9)
                except (ProcessLookupError, PermissionError):
                    pass  # It has ended by itself.
            os.waitpid(self.pid, 0)
            os.close(self.input)
            os.close(self.output)
