"""The earlier names of what is in harness.py, for probes that were written against them."""

from hogkit.grading.harness import Facts
from hogkit.grading.harness import Harness as Bench
from hogkit.grading.harness import StopCase as Enough

__all__ = ["Bench", "Enough", "Facts"]
