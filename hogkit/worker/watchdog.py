"""Notices code that runs too long, waits or grows, and says where it was.

This is for the sake of a good message. The guarantee is the parent's, which can always kill us.
"""

from __future__ import annotations

import faulthandler
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from types import FrameType

from hogkit.worker import Any, limits

if sys.platform == "win32":
    import ctypes
else:
    import resource

TICK = 0.025
IDLE_TICKS = 80  # This many ticks in a row with next to no CPU used: the code is waiting.
IDLE_CPU = 0.03
_sleep, _clock, _leave = time.sleep, time.process_time, os._exit
_thread_clock = getattr(time, "thread_time", float)  # Some builds for macOS lack it.


class Watchdog:
    """Looks at the student's call stack on every tick, and calls STOP when a limit is passed."""

    def __init__(self, stop: Callable[[dict[str, Any]], None], reply_fd: int) -> None:
        self.stop = stop
        self.reply_fd = reply_fd
        # Windows has no interval timers, so a thread ticks there. The variable lets us test that.
        self.timers = "HOGKIT_PORTABLE" not in os.environ
        self.setting_timers = threading.RLock()
        self.armed = False
        self.own_seconds = 0.0  # Of the ticking thread, which would pass for the student's work.
        self.parent = _parent()
        faulthandler.enable(reply_fd, all_threads=False)
        self._catch_own_signals()
        if sys.platform != "win32":
            faulthandler.register(signal.SIGPROF, reply_fd, all_threads=False, chain=True)
        if sys.platform != "win32" and self.timers:
            signal.signal(signal.SIGALRM, lambda _, frame: self.tick(frame))
        else:
            threading.Thread(target=self._tick_forever, daemon=True).start()

    def _catch_own_signals(self) -> None:
        """Report code that kills its own process, so that any such death came from outside."""
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        ourselves = (0, os.getpid(), -os.getpid(), threading.get_ident())

        def guarded(send: Callable[..., None]) -> Callable[..., None]:
            def guarded_send(*args: Any) -> None:
                to_us = len(args) == 1 or args[0] in ourselves
                fatal = to_us and args[-1] in limits.OUTSIDE_SIGNALS
                if fatal and signal.getsignal(args[-1]) in (signal.SIG_DFL, None):
                    frames = places(student_frames(sys._getframe(), self.filename))
                    self.stop({"kind": "crash", "frames": frames})
                send(*args)

            return guarded_send

        for names in (vars(os), vars(sys.modules[os.name]), vars(signal)):
            for name in names.keys() & {"kill", "killpg", "raise_signal", "pthread_kill"}:
                names[name] = guarded(names[name])

    def arm(self, filename: str, limit: tuple[float, float], hung: dict[str, float]) -> None:
        """Start the clock. HUNG gives shorter limits for functions that ran out of time before."""
        self.filename = filename
        self.call_limit, self.total_limit = limit
        self.hung = hung
        self.started = _clock()
        self.last_busy = self.started - self.own_seconds
        self.idle_ticks = 0
        self.calls: dict[FrameType, list[float]] = {}  # When first seen, and its span of lines.
        self.hard_stop = min([self.call_limit, *hung.values()]) + 0.4
        self.armed = True
        self._set_timers()

    def disarm(self) -> None:
        self.armed = False
        self._set_timers()

    def _set_timers(self) -> None:
        """Ticks don't reach a loop inside C code, so a timer writes the stack and kills us."""
        with self.setting_timers:
            if sys.platform != "win32" and self.timers:
                signal.setitimer(signal.ITIMER_REAL, TICK if self.armed else 0, TICK)
                signal.setitimer(signal.ITIMER_PROF, self.hard_stop if self.armed else 0)
            elif self.armed:
                faulthandler.dump_traceback_later(self.hard_stop, file=self.reply_fd, exit=True)
            else:
                faulthandler.cancel_dump_traceback_later()

    def _tick_forever(self) -> None:
        while True:
            _sleep(TICK)
            self.own_seconds = _thread_clock()
            self.tick(sys._current_frames().get(threading.main_thread().ident or 0))

    def tick(self, frame: FrameType | None) -> None:
        if not self.armed:
            return
        if _parent() != self.parent:
            _leave(1)
        now = _clock()
        stack = student_frames(frame, self.filename)
        self.calls = {call: self._follow(call, now) for call in stack}
        for call in stack:
            limit = min(self.call_limit, self.hung.get(call.f_code.co_name, self.call_limit))
            if now - self.calls[call][0] > limit:
                self._stop_loop(stack, now, limit)
        if now - self.started > self.total_limit:
            self.stop({"kind": "slow", "limit": self.total_limit})
        if self._is_idle(now - self.own_seconds):
            self.stop({"kind": "waiting", "frames": places(stack)})
        if sys.platform != "linux" and _memory_used() > limits.MEMORY_BYTES:
            self.stop({"kind": "memory", "frames": places(stack)})
        self._set_timers()

    def _follow(self, call: FrameType, now: float) -> list[float]:
        line = line_of(call)
        born, first, last = self.calls.get(call, (now, line, line))
        return [born, min(first, line), max(last, line)]

    def _stop_loop(self, stack: list[FrameType], now: float, limit: float) -> None:
        # The loop is in the deepest call that has lasted; calls below it come and go.
        lasting = [call for call in stack if now - self.calls[call][0] > limit / 2]
        span = self.calls[lasting[-1]][1:]
        self.stop({"kind": "time", "limit": limit, "frames": places(lasting), "span": span})

    def _is_idle(self, now: float) -> bool:
        self.idle_ticks += 1
        if now - self.last_busy > IDLE_CPU:
            self.last_busy, self.idle_ticks = now, 0
        return self.idle_ticks > IDLE_TICKS


def student_frames(frame: FrameType | None, filename: str) -> list[FrameType]:
    """Return the student's frames at and above FRAME, outermost first."""
    stack = []
    while frame is not None:
        if frame.f_code.co_filename == filename:
            stack.append(frame)
        frame = frame.f_back
    return stack[::-1]


def places(stack: list[FrameType]) -> list[tuple[int, str]]:
    return [(line_of(frame), frame.f_code.co_name) for frame in stack]


def line_of(frame: FrameType) -> int:
    """Return the frame's line. The jump at the end of a loop may have none of its own."""
    if frame.f_lineno or sys.version_info < (3, 10):
        return frame.f_lineno
    before = [line for at, _, line in frame.f_code.co_lines() if line and at <= frame.f_lasti]
    return before[-1] if before else frame.f_code.co_firstlineno


def _parent() -> int:
    """Return the parent's id, which changes if it dies. On Windows it never does."""
    return 0 if os.name == "nt" else os.getppid()


def set_limits() -> None:
    """Have the system enforce the limits on memory and on a file, which Linux does reliably."""
    if sys.platform == "linux":
        # Free-threaded Python reserves a gigabyte of addresses as it starts.
        reserved = 0
        with suppress(OSError), open("/proc/self/statm", "rb") as sizes:
            reserved = int(sizes.read().split()[0]) * resource.getpagesize()
        lower_limit(resource.RLIMIT_AS, reserved + limits.MEMORY_BYTES)
    if sys.platform != "win32":
        lower_limit(resource.RLIMIT_CORE, 0)
        lower_limit(resource.RLIMIT_FSIZE, limits.FILE_BYTES)


if sys.platform != "win32":

    def lower_limit(limit: int, value: int) -> None:
        with suppress(ValueError, OSError):  # Only raising one fails, so it is lower already.
            resource.setrlimit(limit, (value, value))


def _memory_used() -> int:
    """Return the peak size in bytes, on Windows and macOS."""
    if sys.platform == "win32":
        # PROCESS_MEMORY_COUNTERS: two 32-bit fields, then eight sizes, the peak first.
        counters = ctypes.create_string_buffer(8 + 8 * ctypes.sizeof(ctypes.c_size_t))
        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.K32GetProcessMemoryInfo(this_process, counters, len(counters))
        return ctypes.c_size_t.from_buffer(counters, 8).value
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
