"""Writing a file so that a reader, or a crash, never finds half of it."""

from __future__ import annotations

import os
import stat
import sys
from contextlib import suppress


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace PATH with CONTENT in one step. Text is written as UTF-8, line ends untouched.

    A link still leads to the file afterwards, and the same people can read and write it.
    """
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    target = os.path.realpath(path)
    folder, name = os.path.split(target)
    partial = os.path.join(folder, f".{name}.{os.getpid()}.part")
    os.makedirs(folder, exist_ok=True)
    try:
        with open(partial, "wb") as file:
            _copy_access(target, partial)
            file.write(data)
        os.replace(partial, target)
    except OSError as error:
        # A full disk names no file, and other errors name the temporary one.
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with suppress(OSError):
            os.remove(partial)


def _copy_access(old: str, new: str) -> None:
    with suppress(OSError):  # There is no old file, or the drive has no modes.
        found = os.stat(old)
        os.chmod(new, stat.S_IMODE(found.st_mode))
        if sys.platform != "win32":
            os.chown(new, -1, found.st_gid)
            os.chown(new, found.st_uid, -1)  # Only root may, so this comes last.
