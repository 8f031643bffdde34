"""Writing a file so that a reader, or a crash, never finds half of it."""

from __future__ import annotations

import os


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace PATH with CONTENT in one step. Text is written as UTF-8, line ends untouched."""
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    folder, name = os.path.split(os.path.abspath(path))
    os.makedirs(folder, exist_ok=True)
    partial = os.path.join(folder, f".{name}.{os.getpid()}.part")
    try:
        with open(partial, "wb") as file:
            file.write(data)
        os.replace(partial, path)
    finally:
        if os.path.exists(partial):
            os.remove(partial)
