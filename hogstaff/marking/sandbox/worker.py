"""The contained worker: gives up everything it can, then serves as any worker does.

Each layer is tried and none is assumed. hogstaff.marking.sandbox.probe finds out what held.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial

from hogkit.worker import Any
from hogkit.worker.main import main as serve

if sys.platform == "linux":
    import ctypes
    import os
    import resource

    from hogkit.worker.watchdog import lower_limit

    PID_PLACEHOLDER = 0x7A5C3E19  # In the seccomp program, where this process's id belongs.
    CPU_SECONDS = 600

    _libc = ctypes.CDLL(None, use_errno=True)
    _STDLIB = os.path.dirname(os.__file__)
    _PR_SET_PDEATHSIG, _PR_SET_KEEPCAPS, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 8, 22, 38
    _CAPABILITY_VERSION, _CAP_DAC_READ_SEARCH = 0x20080522, 1 << 2
    _LANDLOCK_CREATE, _LANDLOCK_ADD, _LANDLOCK_RESTRICT = 444, 445, 446
    _WRITE, _READ, _LIST = 2, 4, 8
    _CHANGE = 16 | 32 | 128 | 256 | 4096 | 8192 | 16384  # Remove, make, link, move and truncate.
    # What the standard library reads of the system's own.
    _SYSTEM_DATA = """
    /dev/urandom /etc/ld.so.cache /etc/localtime /etc/mime.types /etc/os-release /usr/lib/locale
    /usr/share/zoneinfo
    """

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
        return [*paths, sys.executable, *_SYSTEM_DATA.split()]

    def _limit_files() -> bool:
        """With Landlock, allow only reading the standard library, and using the scratch folder."""
        version = _libc.syscall(*_words(_LANDLOCK_CREATE, None, 0, 1))
        if version < 1:
            return False
        handled = 2 ** {1: 13, 2: 14}.get(version, 15) - 1
        ruleset = _libc.syscall(*_words(_LANDLOCK_CREATE, handled.to_bytes(8, sys.byteorder), 8, 0))
        rules = [(path, _READ) for path in _readable_paths()]
        rules += [(folder, _LIST) for folder in sys.path if os.path.isdir(folder)]
        rules.append((os.devnull, _READ | _WRITE))
        rules.append((".", _READ | _WRITE | _LIST | _CHANGE))
        for path, access in rules:
            try:
                fd = os.open(path, os.O_PATH)
            except OSError:
                continue
            rule = (access & handled).to_bytes(8, sys.byteorder) + fd.to_bytes(4, sys.byteorder)
            _libc.syscall(*_words(_LANDLOCK_ADD, ruleset, 1, rule, 0))
            os.close(fd)
        refused = _libc.syscall(*_words(_LANDLOCK_RESTRICT, ruleset, 0))
        os.close(ruleset)
        return not refused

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

    def _is_open_to_all(path: str) -> bool:
        """Whether any user can pass through the folders above PATH."""
        above = os.path.dirname(path)
        return above == path or (bool(os.stat(above).st_mode & 1) and _is_open_to_all(above))

    def _keep_only(capability: int) -> None:
        header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0)
        if _libc.capset(header, (ctypes.c_uint32 * 6)(capability, capability)):
            raise OSError(ctypes.get_errno(), "The rights of root could not be given up")

    def _ignore_changes_of_mode() -> None:
        """Let a copy of a scratch file succeed, though its mode and times are not copied.

        Landlock can't keep chmod and utime to one folder, so seccomp refuses them everywhere.
        """
        scratch = os.path.join(os.getcwd(), "")

        def ignored(change: Callable[..., None]) -> Callable[..., None]:
            def change_nothing(path: Any, *args: Any, **options: Any) -> None:
                if isinstance(path, int) or not os.path.abspath(os.fsdecode(path)).startswith(
                    scratch
                ):
                    change(path, *args, **options)
                os.stat(path)  # A missing file is still an error.

            # Unlike a function, this does not become a method when Python 3.9's pathlib holds it.
            return partial(change_nothing)

        vars(os).update(chmod=ignored(os.chmod), utime=ignored(os.utime))

    def confine(program: bytes) -> None:
        os.closerange(3, min(2**16, resource.getrlimit(resource.RLIMIT_NOFILE)[0]))
        _prctl(_PR_SET_NO_NEW_PRIVS, 1)
        # The scratch folder may lie in a closed one, such as root's own temporary folder.
        must_pass = _limit_files() and not _is_open_to_all(os.getcwd())
        _prctl(_PR_SET_KEEPCAPS, int(must_pass))
        own_user = _leave_root()
        if must_pass and own_user:
            _keep_only(_CAP_DAC_READ_SEARCH)  # Landlock still decides what can be opened.
        _ignore_changes_of_mode()
        _prctl(_PR_SET_PDEATHSIG, 9)
        lower_limit(resource.RLIMIT_NOFILE, 64)
        lower_limit(resource.RLIMIT_CPU, CPU_SECONDS)
        if not _limit_calls(program):
            lower_limit(resource.RLIMIT_NPROC, 0)  # This stops threads too, so it is second best.
        elif own_user:
            lower_limit(resource.RLIMIT_NPROC, 256)

else:

    def confine(program: bytes) -> None:
        """Other systems offer none of these protections, as the probe will find."""


def main(program: str, probes_module: str) -> None:
    """PROGRAM is for seccomp, in hexadecimal after an x."""
    serve(probes_module, confine=lambda: confine(bytes.fromhex(program[1:])))
