"""Zip files that depend on their contents alone."""

from __future__ import annotations

import io
import stat
import zipfile
from collections.abc import Collection, Mapping

_EARLIEST_DATE = (1980, 1, 1, 0, 0, 0)
_UNIX = 3


def zip_bytes(files: Mapping[str, bytes], executable: Collection[str] = ()) -> bytes:
    """Return a zip of FILES, whose names have forward slashes.

    Nothing is compressed, because zlib's output differs from one build of Python to another.
    """
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name, _EARLIEST_DATE)
            entry.create_system = _UNIX
            entry.external_attr = (stat.S_IFREG | (0o755 if name in executable else 0o644)) << 16
            archive.writestr(entry, files[name])
    return buffer.getvalue()


def unzipped(data: bytes, folder: str) -> dict[str, bytes]:
    """Return the files in the zip DATA, by their paths inside its top FOLDER."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name.removeprefix(f"{folder}/"): archive.read(name) for name in archive.namelist()}
