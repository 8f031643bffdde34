"""What a student's code may use. Times are CPU seconds, so a busy machine changes no mark."""

from __future__ import annotations

import signal

# Each pair is the limit for one call, then for all the calls of one check.
QUICK = (2.0, 15.0)
SLOW = (30.0, 60.0)  # For problems that may simulate.
TRACED = (2.0, 5.0)
IMPORT = (20.0, 30.0)  # The first must run out first: only then is the line that loops known.

# Once a function has run out of time, later calls of it get this share of the limit.
SECOND_CHANCE = 1 / 8

# The wall clock is only a backstop, for code that has stopped the worker's own clock.
WALL_FACTOR = 5

MEMORY_BYTES = 384 * 2**20
FILE_BYTES = 8 * 2**20
SCRATCH_BYTES = 32 * 2**20  # For all the files that it writes.
SCRATCH_FILES = 1000
OUTPUT_CHARS = 100_000  # Kept from one call.
REPLY_BYTES = 16 * 2**20

# How a person or the system stops a process. A worker that gets one has earned no verdict.
OUTSIDE_SIGNALS = frozenset(
    number
    for number in signal.Signals
    if number.name in ("SIGHUP", "SIGINT", "SIGQUIT", "SIGKILL", "SIGTERM", "SIGSTOP")
)
