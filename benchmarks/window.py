"""Measure the Hog window at its default size: the time for a frame, and the CPU used when idle.

python benchmarks/window.py

It opens a real window. With no screen, run it under xvfb-run, or set SDL_VIDEODRIVER=dummy.
"""

from __future__ import annotations

import itertools
import statistics
import sys
import time
from pathlib import Path

from hogkit.hog.window import plan
from hogkit.hog.window.install import start_pygame
from hogkit.hog.window.match import Phase

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from hog_grader import ASSIGNMENT

start_pygame()

import pygame  # noqa: E402

from hogkit.hog.window.screen import BUSY_FRAME, DEFAULT_SIZE, Window  # noqa: E402

MOST_MILLISECONDS = 8
MOST_IDLE_SHARE = 0.05
IDLE_SECONDS = 5
STEP = 2 * BUSY_FRAME  # The game runs at double speed, which changes nothing in a frame.


def idle_share(window: Window) -> float:
    """Return the share of a core that the real loop uses while it waits for a person."""
    while window.match.phase is not Phase.CHOOSING or window.moving:
        window.step(BUSY_FRAME)
        time.sleep(BUSY_FRAME)
    pygame.time.set_timer(pygame.QUIT, IDLE_SECONDS * 1000, 1)
    cpu, wall = time.process_time(), time.monotonic()
    window.run()
    return (time.process_time() - cpu) / (time.monotonic() - wall)


def frame_times(window: Window) -> list[float]:
    """Return the CPU milliseconds of each moving frame of one game, with the odds panel open."""
    match, times = window.match, []
    choices = itertools.cycle([10, 6, 0, 4, 5])
    window.act("odds")
    while match.phase is not Phase.OVER:
        if match.notice:
            sys.exit("The benchmark needs a hog.py that works.")
        if match.phase is Phase.CHOOSING and not window.moving:
            window.act(f"roll {next(choices)}")
        start = time.thread_time()
        window.step(STEP)
        if window.moving:
            times.append(1000 * (time.thread_time() - start))
        else:
            time.sleep(0.002)
    return sorted(times)


def main() -> int:
    with Window(plan(ASSIGNMENT, ["-f", "-d", "0", "--seed", "3"]), DEFAULT_SIZE) as window:
        fork = "pygame-ce" if getattr(pygame, "IS_CE", False) else "pygame"
        print(f"{fork} {pygame.version.ver}, {pygame.display.get_driver()} driver, {DEFAULT_SIZE}")
        idle = idle_share(window)
        times = frame_times(window)
    slow = times[int(0.99 * len(times))]
    print(
        f"{len(times)} frames: median {statistics.median(times):.1f} ms, 99th percentile "
        f"{slow:.1f} ms, slowest {times[-1]:.1f} ms (target: under {MOST_MILLISECONDS} ms)"
    )
    print(f"Idle: {idle:.1%} of a core (target: under {MOST_IDLE_SHARE:.0%})")
    return 0 if slow < MOST_MILLISECONDS and idle < MOST_IDLE_SHARE else 1


if __name__ == "__main__":
    sys.exit(main())
