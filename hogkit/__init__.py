"""What the graders and the game window stand on. You don't need to read or change this folder."""

import importlib
import os
import sys

if sys.version_info < (3, 9):  # noqa: UP036 - This file is written so that any Python can read it.
    sys.exit(
        "This project needs Python 3.9 or later, and this is Python "
        + sys.version.split()[0]
        + ". Install a newer one from python.org."
    )

ROOT = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
"""The folder that holds hog.py or pig.py, and the graders."""

# The names for the author of a problem, and the module that each is in.
_HOMES = {
    **dict.fromkeys(["Problem", "Exam", "Mistake", "Trial", "Question"], "author"),
    **dict.fromkeys(["Harness", "StopCase"], "worker.harness"),
    **dict.fromkeys(["QUICK", "SLOW"], "worker.limits"),
    "Assignment": "engine.assignment",
    "Failure": "engine.results",
    "Observation": "engine.student",
}
__all__ = list(_HOMES)


def __getattr__(name):  # type: (str) -> object
    """Import those on demand, for a worker imports this package too, and needs none of them."""
    if name not in _HOMES:
        raise AttributeError("module 'hogkit' has no attribute " + repr(name))
    return getattr(importlib.import_module("hogkit." + _HOMES[name]), name)


def _prefer_standard_library():  # type: () -> None
    """Keep a student's stray random.py, beside the grader, from replacing the real one."""
    standard = [
        place
        for place, folder in enumerate(sys.path)
        if folder == os.path.dirname(os.__file__) or folder.endswith(("lib-dynload", "DLLs"))
    ]
    if standard:
        sys.path.insert(max(standard), sys.path.pop(0))


if sys.path and os.path.realpath(sys.path[0]) == os.path.realpath(ROOT):
    _prefer_standard_library()
    # Many images turn caching off, but compiling the kit takes longer than grading a problem.
    sys.dont_write_bytecode = False
