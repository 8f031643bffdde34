"""What the benchmarks of whole commands share."""

from __future__ import annotations

import statistics
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
TYPICAL_FILE = ROOT / "tests" / "samples" / "hog.txt"


class Command(NamedTuple):
    folder: Path
    arguments: list[str]  # For Python.
    success: str  # What it prints if it did its work.

    def seconds(self) -> float:
        start = time.perf_counter()
        command = [sys.executable, *self.arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        if self.success not in done.stdout:
            sys.exit(f"{self.arguments} did not work:\n{done.stdout}{done.stderr}")
        return time.perf_counter() - start


def race(commands: Mapping[str, Command], rounds: int) -> list[float]:
    """Print and return each command's median. They take turns, so a busy spell slows each alike."""
    laps = [[command.seconds() for command in commands.values()] for _ in range(rounds + 1)]
    medians = [statistics.median(times) for times in zip(*laps[1:])]  # The first fills the caches.
    print(f"Python {sys.version.split()[0]}, median of {rounds}")
    for name, median in zip(commands, medians):
        print(f"{name:30}{median * 1000:7.1f} ms")
    return medians


def report(targets: Mapping[str, bool]) -> int:
    """Say which of TARGETS were met, and return the exit status."""
    for target, met in targets.items():
        print("met:   " if met else "MISSED:", target)
    return 0 if all(targets.values()) else 1
