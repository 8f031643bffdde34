"""The system calls that submitted code may make, compiled once for every worker to load."""

from __future__ import annotations

import errno
import socket
import sys
import tempfile

# Enough to compute, and for the standard library's threads, event loops, files and databases.
ALLOWED = """
read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 sendfile
copy_file_range fsync fdatasync msync ftruncate flock statfs fstatfs
open openat stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
getdents getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat
rename renameat renameat2 link linkat symlink symlinkat
brk mmap munmap mremap mprotect madvise membarrier
rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack setitimer getitimer alarm restart_syscall
clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage getrlimit
rt_sigpending rt_sigsuspend rt_sigtimedwait getpgrp getpgid getsid getpriority
epoll_create1 epoll_ctl epoll_wait epoll_pwait getsockname sendto recvfrom shutdown
poll ppoll select pselect6 pause futex set_robust_list rseq sched_yield
getpid getppid gettid getuid geteuid getgid getegid getresuid getresgid getgroups
uname sysinfo getrandom sched_getaffinity
exit exit_group
"""
_CLONE_THREAD = 0x10000
# Descriptor flags and locks, but not F_SETOWN, which can have a signal sent elsewhere.
_FCNTL_COMMANDS = (0, 1, 2, 3, 4, 5, 6, 7, 1030)


def compile_filter() -> bytes:
    """Return the seccomp program, or nothing if libseccomp is not to be had."""
    if sys.platform != "linux":
        return b""
    import termios

    from hogstaff.marking.sandbox.worker import PID_PLACEHOLDER

    try:
        import pyseccomp as seccomp
    except (ImportError, RuntimeError, OSError):
        return b""

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def add(name: str, *conditions: object, action: int = seccomp.ALLOW) -> None:
        try:
            rules.add_rule(action, name, *conditions)
        except (OSError, ValueError):
            pass  # This processor, or this libseccomp, has no such call.

    for name in ALLOWED.split():
        add(name)
    for command in _FCNTL_COMMANDS:
        add("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    for command in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        add("ioctl", seccomp.Arg(1, seccomp.EQ, command))
    add("prlimit64", seccomp.Arg(0, seccomp.EQ, 0))
    for name in ("kill", "tgkill"):
        add(name, seccomp.Arg(0, seccomp.EQ, PID_PLACEHOLDER))
    # asyncio wakes itself through such a pair, which can't be connected to anything else.
    add("socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, socket.SOCK_STREAM))
    for name in ("listxattr", "llistxattr"):
        add(name, action=seccomp.ERRNO(errno.ENOTSUP))  # shutil then copies without them.
    add("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    # Its flags can't be inspected, and on this error the C library falls back to clone.
    add("clone3", action=seccomp.ERRNO(errno.ENOSYS))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
