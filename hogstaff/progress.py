"""Long jobs: a progress bar, and a map over all cores whose workers die with the run."""

from __future__ import annotations

import faulthandler
import gc
import math
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sized
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from itertools import islice
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, TypeVar

from hogstaff import StaffError

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_SECONDS_TO_STOP = 2
_QUIET_BELOW = 50  # In a log, a job of fewer steps needs no progress lines.


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield advance(steps). A terminal shows a bar on stderr; a log gets a line each tenth."""
    if not sys.stderr.isatty():
        yield _log_progress(label, total)
        return
    from rich import progress  # Only now, or every worker would pay for it too.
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
    return cores


def map_on_all_cores(
    function: Callable[[Item], Answer],
    items: Iterable[Item],
    label: str,
    total: int | None = None,
    if_lost: Callable[[Item], Answer] | None = None,
    seconds: float | None = None,
) -> Iterator[tuple[Item, Answer]]:
    """Yield (item, function(item)) in the order that they finish, under a progress bar.

    FUNCTION (a module's function, or a functools.partial of one) is pickled once for each worker;
    items and answers are pickled too. ITEMS is consumed only as workers come free, so it can be a
    generator of large things: then give TOTAL. An exception in FUNCTION ends the run.

    An item is lost if it takes over SECONDS by the clock, or if two workers in turn die with it.
    That ends the run too, unless IF_LOST gives the item's answer.
    """
    if total is None:
        items = items if isinstance(items, Sized) else list(items)
        total = len(items)
    if not total:
        return
    with progress_bar(label, total) as advance:
        for item, future in _completed(function, items, seconds):
            if not isinstance(future.exception(), BrokenProcessPool):
                yield item, future.result()
            elif if_lost:
                yield item, if_lost(item)
            else:
                raise StaffError("A worker was killed, for lack of memory or of time.")
            advance(1)


def _completed(
    function: Callable[[Item], Answer], items: Iterable[Item], seconds: float | None
) -> Iterator[tuple[Item, Future[Answer]]]:
    """Give each core a pool of one, for a pool that loses a worker loses all that it holds."""
    cores, earlier = core_count(), set(multiprocessing.active_children())
    waiting = iter(items)
    idle: list[ProcessPoolExecutor] = []
    busy: dict[Future[Answer], tuple[ProcessPoolExecutor, Item, float]] = {}

    def submit(item: Item, retry_until: float) -> None:
        pool = idle.pop() if idle else _new_pool(function)
        try:
            busy[pool.submit(_work, item, seconds)] = pool, item, retry_until
        except BrokenProcessPool:  # Its worker died between two items.
            submit(item, retry_until)

    try:
        while True:
            for item in islice(waiting, cores - len(busy)):
                submit(item, time.monotonic() + (seconds or math.inf))
            if not busy:
                return
            for future in wait(busy, return_when=FIRST_COMPLETED).done:
                pool, item, retry_until = busy.pop(future)
                if not isinstance(future.exception(), BrokenProcessPool):
                    idle.append(pool)
                elif time.monotonic() < retry_until:
                    submit(item, 0)
                    continue
                yield item, future
    finally:
        if busy:
            _stop(set(multiprocessing.active_children()) - earlier)
        for pool in [*idle, *(pool for pool, _, _ in busy.values())]:
            pool.shutdown()


def _stop(workers: Collection[BaseProcess]) -> None:
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join(_SECONDS_TO_STOP)
        worker.kill()


def _new_pool(function: Callable[[Any], Any]) -> ProcessPoolExecutor:
    # A fresh interpreter holds nothing about the class but the item in hand.
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _begin, (function,))


_function: Callable[[Any], Any]  # In a worker, what it is there to run.


def _begin(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    gc.set_threshold(50_000)  # At the usual 700, collecting is a tenth of marking's time.
    if sys.platform != "win32":
        os.setpgid(0, 0)  # Ctrl-C and Ctrl-Z are for the parent.
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)


def _work(item: Any, seconds: float | None) -> Any:
    """Run the function. If told to stop, unwind first, so that a student's files are removed."""
    with open(os.devnull, "w") as nowhere:
        if seconds:
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)  # Even in C code.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            return _function(item)
        except KeyboardInterrupt:
            os._exit(1)
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            faulthandler.cancel_dump_traceback_later()
