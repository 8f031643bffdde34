"""Long jobs: a progress bar, and a map over all cores whose workers die with the run."""

from __future__ import annotations

import ctypes
import math
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, TypeVar

from hogstaff import StaffError

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_PR_SET_PDEATHSIG = 1
_SECONDS_TO_STOP = 2
_QUIET_BELOW = 50  # In a log, a job of fewer steps needs no progress lines.


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield advance(steps). A terminal shows a bar on stderr; a log gets a line each tenth."""
    if not sys.stderr.isatty():
        yield _log_progress(label, total)
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
    )
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, refresh_per_second=4) as bar:
        task = bar.add_task(label, total=total)
        yield lambda steps: bar.advance(task, steps)


def _log_progress(label: str, total: int) -> Callable[[int], None]:
    done = 0

    def advance(steps: int) -> None:
        nonlocal done
        done += steps
        if total >= _QUIET_BELOW and 10 * done // total > 10 * (done - steps) // total:
            print(f"{label} {done}/{total}", file=sys.stderr, flush=True)

    return advance


def core_count() -> int:
    """Return how many cores this process may use, within a container's quota too."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return min(cores, 60)  # Windows can wait on no more at once.


def map_on_all_cores(
    function: Callable[[Item], Answer],
    items: Iterable[Item],
    label: str,
    total: int | None = None,
    if_lost: Callable[[Item], Answer] | None = None,
) -> Iterator[tuple[Item, Answer]]:
    """Yield (item, function(item)) in the order that they finish, under a progress bar.

    FUNCTION (a module's function, or a functools.partial of one) is pickled once for each worker;
    items and answers are pickled too. ITEMS is consumed only as workers come free, so it can be a
    generator of large things: then give TOTAL. An exception in FUNCTION ends the run. So does a
    worker's death, unless IF_LOST gives the answer for the item that it held.
    """
    if total is None:
        items = items if isinstance(items, Sized) else list(items)
        total = len(items)
    if not total:
        return
    cores = core_count()
    workers: list[_Worker] = []
    busy: dict[Any, tuple[_Worker, Item]] = {}

    def collect() -> tuple[Item, Answer]:
        worker, item = busy.pop(wait(list(busy))[0])
        try:
            return item, worker.receive()
        except (EOFError, ConnectionError):
            workers.remove(worker)
            worker.stop()
            if if_lost is None:
                raise StaffError("A worker was killed, perhaps for lack of memory.") from None
            return item, if_lost(item)

    try:
        with progress_bar(label, total) as advance:
            for item in items:
                finished = [collect()] if len(busy) == cores else []
                if len(workers) == len(busy):
                    workers.append(_Worker(function))
                worker = next(worker for worker in workers if worker.pipe not in busy)
                worker.send(item)
                busy[worker.pipe] = worker, item
                yield from finished
                advance(len(finished))
            while busy:
                yield collect()
                advance(1)
    finally:
        for worker in workers:
            worker.stop()


class _Worker:
    """A fresh interpreter, so that it holds nothing about the class but the item in hand."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        arguments = (function, theirs, os.getpid())
        self.process = context.Process(target=_serve, args=arguments, daemon=True)
        self.process.start()
        theirs.close()

    def send(self, item: object) -> None:
        with suppress(ConnectionError):  # receive() will find that the worker is dead.
            self.pipe.send(item)

    def receive(self) -> Any:
        error, answer = self.pipe.recv()
        if error:
            raise error
        return answer

    def stop(self) -> None:
        self.pipe.close()
        self.process.terminate()
        self.process.join(_SECONDS_TO_STOP)
        self.process.kill()
        self.process.join()


def _serve(function: Callable[[Any], Any], pipe: Any, parent: int) -> None:
    _die_with(parent)
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):
        while True:
            item = pipe.recv()
            try:
                reply: tuple[Exception | None, Any] = None, function(item)
            except (StaffError, OSError) as error:
                reply = error, None
            except Exception:
                reply = RuntimeError(f"In a worker:\n{traceback.format_exc()}"), None
            pipe.send(reply)


def _die_with(parent: int) -> None:
    """Arrange to stop when PARENT does, unwinding so that a student's process is stopped too."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    if sys.platform != "win32":
        # Ctrl-C and Ctrl-Z are for the parent. In a student's process they would cost marks.
        os.setpgid(0, 0)
    if sys.platform == "linux":
        # Not a thread, because the grader forks.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGTERM))
        if os.getppid() != parent:
            sys.exit(1)
    else:
        threading.Thread(target=_watch_parent, daemon=True).start()


def _watch_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    signal.raise_signal(signal.SIGTERM)
