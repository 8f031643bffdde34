"""Inside the worker: notices code that runs too long, waits or grows, and says where it was.

This is for the sake of a good message. The guarantee is the parent's, which can always kill us.
"""

from __future__ import annotations

import _thread
import faulthandler
import os
import signal
import sys
import time
from collections.abc import Callable
from types import FrameType
from typing import Any

from hogkit.grading import limits

TICK = 0.025
IDLE_TICKS = 80  # This many ticks in a row with next to no CPU used: the code is waiting.
IDLE_CPU = 0.03
_sleep, _clock, _leave = time.sleep, time.process_time, os._exit


class Watchdog:
    """Looks at the student's call stack on every tick, and calls STOP when a limit is passed."""

    def __init__(self, stop: Callable[[dict[str, Any]], None], reply_fd: int, timers: bool) -> None:
        self.stop = stop
        self.timers = timers  # Windows has no interval timers, so a thread ticks there.
        self.armed = False
        self.parent = _parent()
        self.capped = _cap_memory()
        faulthandler.enable(reply_fd, all_threads=False)
        if timers and sys.platform != "win32":
            signal.signal(signal.SIGALRM, lambda _, frame: self.tick(frame))
            # Ticks don't reach a loop inside C code. This timer writes the stack and kills us.
            faulthandler.register(signal.SIGPROF, reply_fd, all_threads=False, chain=True)
        else:
            _thread.start_new_thread(self._tick_forever, (_thread.get_ident(),))

    def arm(self, filename: str, limit: tuple[float, float], hung: dict[str, float]) -> None:
        """Start the clock. HUNG gives shorter limits for functions that ran out of time before."""
        self.filename = filename
        self.call_limit, self.total_limit = limit
        self.hung = hung
        self.started = self.last_busy = _clock()
        self.idle_ticks = 0
        self.calls: dict[FrameType, list[float]] = {}  # When first seen, and its span of lines.
        self.hard_stop = min([self.call_limit, *hung.values()]) + 0.4
        self.armed = True
        self._set_timers(TICK, self.hard_stop)

    def disarm(self) -> None:
        self.armed = False
        self._set_timers(0, 0)

    def _set_timers(self, tick: float, hard_stop: float) -> None:
        if self.timers and sys.platform != "win32":
            signal.setitimer(signal.ITIMER_REAL, tick, tick)
            signal.setitimer(signal.ITIMER_PROF, hard_stop)

    def _tick_forever(self, main_thread: int) -> None:
        while True:
            _sleep(TICK)
            self.tick(sys._current_frames().get(main_thread))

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
        if self._is_idle(now):
            self.stop({"kind": "waiting", "frames": places(stack)})
        if not self.capped and _memory_used() > limits.MEMORY_BYTES:
            self.stop({"kind": "memory", "frames": places(stack)})
        self._set_timers(TICK, self.hard_stop)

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


def _cap_memory() -> bool:
    """Have the system enforce the memory limit, which only Linux does reliably."""
    if sys.platform != "linux":
        return False
    import resource

    try:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (limits.MEMORY_BYTES, limits.MEMORY_BYTES))
    except (ValueError, OSError):
        pass  # Only raising a limit fails, so a lower one is in force already.
    return True


def _memory_used() -> int:
    """Return the peak size in bytes, on Windows and macOS."""
    if sys.platform == "win32":
        import ctypes

        # PROCESS_MEMORY_COUNTERS: two 32-bit fields, then eight sizes, the peak first.
        counters = ctypes.create_string_buffer(8 + 8 * ctypes.sizeof(ctypes.c_size_t))
        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.K32GetProcessMemoryInfo(this_process, counters, len(counters))
        return ctypes.c_size_t.from_buffer(counters, 8).value
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
