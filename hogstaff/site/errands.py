"""Running one of our commands for the instructor, so that it acts and speaks as it always does."""

from __future__ import annotations

import os
import subprocess
import sys
import threading
from collections.abc import Sequence


class Errand:
    """`hogstaff ARGUMENTS`, run in the name of BY. BACK is the page to go on to."""

    def __init__(self, title: str, arguments: Sequence[str], by: str, back: str) -> None:
        self.title, self.back = title, back
        self.said: list[str] = []
        self.is_done = threading.Event()
        self._process = subprocess.Popen(
            [sys.executable, "-m", "hogstaff", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            env={**os.environ, "LOGNAME": by, "PYTHONUTF8": "1"},
        )
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        with self._process as process:
            for line in process.stdout or ():
                self.said.append(line)
        self.is_done.set()

    @property
    def was_refused(self) -> bool:
        """Status 1 means only that something is listed to fix, unless it is Python's own."""
        has_crashed = "Traceback (most recent call last):\n" in self.said
        return has_crashed or self._process.returncode not in (None, 0, 1)
