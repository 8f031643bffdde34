"""Writing a file so that a reader, or a crash, never finds half of it."""

from __future__ import annotations

import os
import stat
import sys
from contextlib import suppress


def write_atomically(
    path: str | os.PathLike[str], content: str | bytes, private: bool = False
) -> None:
    """Replace PATH with CONTENT in one step. Text is written as UTF-8, line ends untouched.

    A link still leads to the file afterwards, and the same people can read and write it.
    A new file that is PRIVATE is its owner's alone from the first moment, and so is a new folder.
    """
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    target = os.path.realpath(path)
    folder, name = os.path.split(target)
    partial = os.path.join(folder, f".{name}.{os.getpid()}.part")
    os.makedirs(folder, 0o700 if private else 0o777, exist_ok=True)
    mode = 0o600 if private else 0o666
    try:
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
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
