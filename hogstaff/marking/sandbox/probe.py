"""Finding out which protections hold on this host, by having a contained worker try each door."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from hogkit.engine.source import Source
from hogkit.engine.student import Student
from hogstaff.marking.sandbox.syscalls import compile_filter

# Each protection, and what submitted code could do without it.
PROTECTIONS = {
    "user": "run with the rights of whoever runs the grader",
    "limits": "use memory without a hard limit",
    "network": "use the network",
    "processes": "start other programs",
    "signals": "send signals to the grader",
    "reading": "read the solutions, the seed or other submissions",
    "writing": "write to the results",
}

# Each function returns True if the door is shut. None reaches outside this machine.
_ATTEMPTS = """
import os, posix, resource, _socket

def refused(action, *args):
    try:
        action(*args)
    except OSError:
        return True
    return False

def user(paths):
    return 0 not in os.getresuid()

def limits(paths):
    return resource.getrlimit(resource.RLIMIT_AS)[1] != resource.RLIM_INFINITY

def network(paths):
    kinds = (_socket.SOCK_STREAM, _socket.SOCK_DGRAM)
    return all(refused(_socket.socket, _socket.AF_INET, kind) for kind in kinds)

def processes(paths):
    return refused(lambda: os.fork() or posix._exit(0))

def signals(paths):
    return refused(os.kill, os.getppid(), 0)

def reading(paths):
    return all(refused(os.open, path, os.O_RDONLY) for path in paths)

def writing(paths):
    return all(refused(os.open, path, os.O_WRONLY) for path in paths)
"""


def contained_worker() -> tuple[str, ...]:
    """Return what to give Student as its worker, so that the code is contained."""
    return ("hogstaff.marking.sandbox.worker", "x" + compile_filter().hex())


def probe(worker: Sequence[str], folder: Path, secrets: Sequence[Path]) -> dict[str, bool]:
    """Return whether each of PROTECTIONS holds, for a file in FOLDER and every one in SECRETS."""
    if sys.platform != "linux":
        return dict.fromkeys(PROTECTIONS, False)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=folder, prefix=".probe-") as canary:
        Path(canary.name).chmod(0o644)  # As open as a result usually is.
        paths = [file for path in (Path(canary.name), *secrets) for file in _files(path.resolve())]
        source = Source("probe.py", _ATTEMPTS.encode())
        with Student(source, "probe", worker, probes="hogkit.worker.probes") as student:
            observed = student.observe("call", [(name, (paths,)) for name in PROTECTIONS])
    held = [name for name, seen in zip(PROTECTIONS, observed) if seen.value is True]
    return {name: name in held for name in PROTECTIONS}


def _files(path: Path) -> Iterator[str]:
    """Yield PATH if it is a file, or else the files below it, but for such folders as .git."""
    if os.path.isfile(path):
        yield str(path)
    for folder, below, names in os.walk(path):
        below[:] = [name for name in below if not name.startswith(".")]
        yield from filter(os.path.isfile, (os.path.join(folder, name) for name in names))


def warning(protections: dict[str, bool]) -> str:
    """Say plainly what is missing, or return "" if nothing is."""
    missing = [PROTECTIONS[name] for name, holds in protections.items() if not holds]
    return f"On this machine, submitted code could {'; '.join(missing)}." if missing else ""
