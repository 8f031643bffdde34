"""The folder in which a worker runs, for any files that the student's code writes."""

from __future__ import annotations

import os
import shutil
import tempfile
from contextlib import suppress

from hogkit.grading import limits


class Scratch:
    def __init__(self) -> None:
        self.path = tempfile.mkdtemp(prefix="hogkit-")
        os.utime(self.path, (0, 0))  # So that any use shows.

    def was_used(self) -> bool:
        return not os.path.isdir(self.path) or os.stat(self.path).st_mtime != 0

    def is_over_limit(self) -> bool:
        """Whether it holds too many bytes or too many files."""
        size, entries, folders = 0, 0, [self.path]
        while folders:
            try:
                with os.scandir(folders.pop()) as listing:
                    for entry in listing:
                        with suppress(FileNotFoundError):
                            size += entry.stat(follow_symlinks=False).st_size
                        entries += 1
                        if size > limits.SCRATCH_BYTES or entries > limits.SCRATCH_FILES:
                            return True
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
            except (FileNotFoundError, NotADirectoryError):
                pass  # The code is still running, and has just moved it.
            except OSError:
                return True  # A folder that can't be measured could hold anything.
        return False

    def check_room(self, size: int) -> None:
        """Raise OSError unless the disk that it is on takes SIZE bytes more."""
        with tempfile.TemporaryFile(dir=os.path.dirname(self.path)) as file:
            file.write(bytes(size))

    def remove(self) -> None:
        with suppress(RecursionError):
            shutil.rmtree(self.path, ignore_errors=True)
