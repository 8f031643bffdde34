"""The contained worker: gives up everything it can, then serves as any worker does.

Each layer is tried and none is assumed. hogstaff.sandbox.probe finds out what held.
"""

from __future__ import annotations

import sys

from hogkit.grading import worker

if sys.platform == "linux":
    import ctypes
    import os
    import resource

    PID_PLACEHOLDER = 0x7A5C3E19  # In the seccomp program, where this process's id belongs.
    FILE_BYTES = 8 * 2**20
    CPU_SECONDS = 600

    _libc = ctypes.CDLL(None, use_errno=True)
    _STDLIB = os.path.dirname(os.__file__)
    _PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
    _LANDLOCK_CREATE, _LANDLOCK_ADD, _LANDLOCK_RESTRICT = 444, 445, 446
    _WRITE, _READ, _LIST, _REMOVE, _CREATE, _TRUNCATE = 2, 4, 8, 32, 256, 16384

    def _words(*values: object) -> list[object]:
        return [ctypes.c_long(value) if isinstance(value, int) else value for value in values]

    def _prctl(option: int, *values: object) -> bool:
        return bool(_libc.prctl(*_words(option, *values, 0, 0, 0, 0)[:5]) == 0)

    def _readable_paths() -> list[str]:
        """Return the standard library and the shared libraries that it loads, and no packages."""
        paths = [f"{_STDLIB}/{name}" for name in os.listdir(_STDLIB) if "-packages" not in name]
        paths += [folder for folder in sys.path if folder != _STDLIB]
        for folder in {os.path.dirname(_STDLIB), "/usr/lib", "/usr/lib64", "/usr/local/lib"}:
            names = os.listdir(folder) if os.path.isdir(folder) else []
            paths += [f"{folder}/{name}" for name in names if ".so" in name or "-linux-" in name]
        return [*paths, "/etc/ld.so.cache", "/etc/localtime", "/dev/urandom"]

    def _limit_files() -> None:
        """With Landlock, allow only reading the standard library, and using the scratch folder."""
        version = _libc.syscall(*_words(_LANDLOCK_CREATE, None, 0, 1))
        if version < 1:
            return
        handled = 2 ** {1: 13, 2: 14}.get(version, 15) - 1
        ruleset = _libc.syscall(*_words(_LANDLOCK_CREATE, handled.to_bytes(8, sys.byteorder), 8, 0))
        rules = [(path, _READ) for path in _readable_paths()]
        rules += [(folder, _LIST) for folder in sys.path if os.path.isdir(folder)]
        rules.append((os.devnull, _READ | _WRITE))
        rules.append((".", _READ | _WRITE | _LIST | _REMOVE | _CREATE | _TRUNCATE))
        for path, access in rules:
            try:
                fd = os.open(path, os.O_PATH)
            except OSError:
                continue
            rule = (access & handled).to_bytes(8, sys.byteorder) + fd.to_bytes(4, sys.byteorder)
            _libc.syscall(*_words(_LANDLOCK_ADD, ruleset, 1, rule, 0))
            os.close(fd)
        _libc.syscall(*_words(_LANDLOCK_RESTRICT, ruleset, 0))
        os.close(ruleset)

    def _keep_standard_library() -> None:
        """Reach the library through an open handle, for it may lie in a closed home folder."""
        top = os.path.dirname(_STDLIB)
        handle = f"/proc/self/fd/{os.open(top, os.O_PATH)}"
        if not os.path.isdir(handle):
            return
        packages = [vars(module).get("__path__") for module in list(sys.modules.values())]
        for paths in (sys.path, *(found for found in packages if isinstance(found, list))):
            paths[:] = [handle + p[len(top) :] if p.startswith(top + "/") else p for p in paths]

    def _leave_root() -> bool:
        """Become a user that owns nothing: one of our own if the host allows, or else nobody."""
        if os.geteuid() != 0:
            return False
        _keep_standard_library()
        for user in (2**30 + os.getpid(), 65534):
            try:
                os.chown(".", user, user)
                os.setgroups([])
                os.setresgid(user, user, user)
                os.setresuid(user, user, user)
            except OSError:
                continue
            return True
        return False

    def _limit_calls(program: bytes) -> bool:
        """With seccomp, allow only the system calls that a calculation needs."""
        old, new = (pid.to_bytes(4, sys.byteorder) for pid in (PID_PLACEHOLDER, os.getpid()))
        code = ctypes.create_string_buffer(program.replace(old, new))

        class Program(ctypes.Structure):
            _fields_ = (("length", ctypes.c_ushort), ("code", ctypes.c_void_p))

        loaded = Program(len(program) // 8, ctypes.addressof(code))
        return bool(program) and _prctl(_PR_SET_SECCOMP, 2, ctypes.byref(loaded))

    def _lower(limit: int, value: int) -> None:
        try:
            resource.setrlimit(limit, (value, value))
        except (ValueError, OSError):
            pass  # It is lower already.

    def confine(program: bytes) -> None:
        os.closerange(3, min(2**16, resource.getrlimit(resource.RLIMIT_NOFILE)[0]))
        _prctl(_PR_SET_NO_NEW_PRIVS, 1)
        _limit_files()
        own_user = _leave_root()
        _prctl(_PR_SET_PDEATHSIG, 9)
        _lower(resource.RLIMIT_FSIZE, FILE_BYTES)
        _lower(resource.RLIMIT_NOFILE, 64)
        _lower(resource.RLIMIT_CPU, CPU_SECONDS)
        if not _limit_calls(program):
            _lower(resource.RLIMIT_NPROC, 0)  # This stops threads too, so it is second best.
        elif own_user:
            _lower(resource.RLIMIT_NPROC, 256)

else:

    def confine(program: bytes) -> None:
        """Other systems offer none of these protections, as the probe will find."""


def main() -> None:
    """The first argument of ours is the seccomp program, in hexadecimal after an x."""
    program = bytes.fromhex(sys.argv[-4][1:])
    worker.main(lambda: confine(program))
