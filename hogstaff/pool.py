"""Long jobs: a progress bar, and a map over all cores whose workers die with the run."""

from __future__ import annotations

import gc
import math
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, TimeoutError, wait
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import pebble

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_QUIET_BELOW = 50  # In a log, a job of fewer steps needs no progress lines.
show_progress = False  # A command turns it on.


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield advance(steps). A terminal shows a bar on stderr; a log gets a line each tenth."""
    if not (total and show_progress and sys.stderr.isatty()):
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
    done, is_shown = 0, show_progress and total >= _QUIET_BELOW

    def advance(steps: int) -> None:
        nonlocal done
        done += steps
        if is_shown and 10 * done // total > 10 * (done - steps) // total:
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


class Workers:
    """COUNT processes that run FUNCTION, which is pickled once for each. They start when needed.

    Those that are POLITE give way to the process that started them.
    """

    def __init__(self, function: Callable[[Any], Any], count: int, polite: bool = False) -> None:
        # A fresh interpreter holds nothing about the class but the item in hand.
        spawn: Any = multiprocessing.get_context("spawn")
        self._pool = pebble.ProcessPool(count, 0, _begin, [function, polite], spawn)

    def start(self, item: object, seconds: float) -> Future[Any]:
        """The future fails if ITEM takes over SECONDS by the clock, or its worker dies."""
        return self._pool.schedule(_work, [item], timeout=seconds)

    def close(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()


def map_on_all_cores(
    function: Callable[[Item], Answer],
    items: Iterable[Item],
    label: str,
    total: int,
    if_lost: Callable[[Item], Answer],
    seconds: float,
) -> Iterator[tuple[Item, Answer]]:
    """Yield (item, function(item)) in the order that they finish, under a progress bar.

    FUNCTION is pickled once for each worker. ITEMS, of which there are TOTAL, is consumed only as
    workers come free. IF_LOST answers for an item that takes over SECONDS by the clock, or with
    which two workers in turn die. An exception in FUNCTION ends the run.
    """
    if not total:
        return
    cores, waiting = min(core_count(), total), iter(items)
    pool = Workers(function, cores)
    busy: dict[Future[Answer], tuple[Item, bool]] = {}  # Each item, and whether it is a retry.
    try:
        with progress_bar(label, total) as advance:
            while True:
                for item in islice(waiting, 2 * cores - len(busy)):
                    busy[pool.start(item, seconds)] = item, False
                if not busy:
                    return
                for future in wait(busy, return_when=FIRST_COMPLETED).done:
                    (item, is_retry), error = busy.pop(future), future.exception()
                    if isinstance(error, pebble.ProcessExpired) and not is_retry:
                        busy[pool.start(item, seconds)] = item, True
                        continue
                    is_lost = isinstance(error, (pebble.ProcessExpired, TimeoutError))
                    yield item, if_lost(item) if is_lost else future.result()
                    advance(1)
    finally:
        pool.close()


_function: Callable[[Any], Any]  # In a worker, what it is there to run.


def _begin(function: Callable[[Any], Any], polite: bool) -> None:
    global _function
    _function = function
    gc.set_threshold(50_000)  # At the usual 700, collecting is a tenth of marking's time.
    if sys.platform != "win32":
        os.setpgid(0, 0)  # Ctrl-C and Ctrl-Z are for the parent.
        os.nice(10 if polite else 0)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)


def _work(item: Any) -> Any:
    """Run the function. If told to stop, unwind first, so that a student's files are removed."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _function(item)
    except KeyboardInterrupt:
        os._exit(1)
    finally:
        signal.signal(signal.SIGTERM, usual)
