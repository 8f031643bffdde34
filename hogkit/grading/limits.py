"""What a student's code may use. Times are CPU seconds, so a busy machine changes no mark."""

# Each pair is the limit for one call, then for all the calls of one check.
QUICK = (2.0, 15.0)
SLOW = (30.0, 60.0)  # For problems that may simulate.
IMPORT = (20.0, 20.0)

# Once a function has run out of time, later calls of it get this share of the limit.
SECOND_CHANCE = 1 / 8

# The wall clock is only a backstop, for code that has stopped the worker's own clock.
WALL_FACTOR = 5

MEMORY_BYTES = 384 * 2**20
OUTPUT_CHARS = 100_000  # Kept from one call.
REPLY_BYTES = 16 * 2**20
