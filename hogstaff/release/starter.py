"""Writing a starter's folder and zip, over an earlier build but never over anyone's work.

Each starter carries the digests of its own files, which is how a later build knows an unedited one.
"""

from __future__ import annotations

import hashlib
import io
import json
import os
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from hogstaff import StaffError
from hogstaff.outputs import DIGEST_LENGTH, Outputs, Written
from hogstaff.release.archive import unzipped, zip_bytes
from hogstaff.release.contents import KIT, SETTINGS

MANIFEST = "hogkit/starter.json"
FORMAT = 1

Value = TypeVar("Value")


class Release:
    """One game's FILES, bound for the folder OUT."""

    def __init__(self, game: str, files: Mapping[str, bytes], out: Path) -> None:
        self.game = game
        self.folder = out / game
        self.zip_path = out / f"{game}.zip"
        # The manifest comes last, so that a build that was cut short can be run again.
        self.files = {**files, MANIFEST: _manifest(_digests(files))}
        self.archive = self._zipped(self.files)

    def insist_safe(self) -> None:
        """Raise StaffError if writing would lose anything."""
        if {KIT.resolve() / "hogkit", KIT.resolve() / "hogstaff"} & {
            *self.folder.resolve().parents
        }:
            raise StaffError(f"{self.folder} is inside the kit's own code: choose another --out.")
        paths = [self.folder / name for name in self.files]
        for folder in sorted({parent for path in paths for parent in path.parents}):
            linked = folder.is_symlink() and self.folder in folder.parents
            if linked or (os.path.lexists(folder) and not folder.is_dir()):
                raise StaffError(f"{folder} is not a plain folder: move it, or change --out.")
        self._outputs().refuse_if_edited(self._to_write())

    def earlier_settings(self) -> bytes:
        """Return what an earlier build here holds of its course, if there is one."""
        with suppress(OSError):
            return (self.folder / SETTINGS).read_bytes()
        if self._zip_is_unedited():
            return unzipped(self.zip_path.read_bytes(), self.game).get(SETTINGS, b"")
        return b""

    def write(self) -> None:
        self.insist_safe()
        with self._outputs() as outputs:
            for name, data in self._to_write().items():
                outputs.write(name, data)
            outputs.remove_stale(f"{self.game}/**/*")

    def _to_write(self) -> dict[str, bytes]:
        return {**self._in_folder(self.files), self.zip_path.name: self.archive}

    def _in_folder(self, by_name: Mapping[str, Value]) -> dict[str, Value]:
        return {f"{self.game}/{name}": value for name, value in by_name.items()}

    def _outputs(self) -> Outputs:
        ours = self._in_folder(self._built_before())
        if self._zip_is_unedited():
            ours[self.zip_path.name] = _digest(self.zip_path.read_bytes())
        written = (Written(name, digest[:DIGEST_LENGTH]) for name, digest in ours.items())
        return Outputs(self.folder.parent, written, public=True)

    def _zipped(self, files: Mapping[str, bytes]) -> bytes:
        return zip_bytes(self._in_folder(files))

    def _built_before(self) -> dict[str, str]:
        """Return the digests of the files that an earlier build put in the folder."""
        try:
            data = (self.folder / MANIFEST).read_bytes()
            digests = dict(json.loads(data)["files"])
        except (OSError, ValueError, LookupError, TypeError):
            return {}
        return {**digests, MANIFEST: _digest(data)} if data == _manifest(digests) else {}

    def _zip_is_unedited(self) -> bool:
        if self.zip_path.is_symlink() or not self.zip_path.is_file():
            return False
        data = self.zip_path.read_bytes()
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if any(entry.compress_type or entry.flag_bits & 1 for entry in archive.infolist()):
                    return False  # Ours are neither compressed nor encrypted.
            files = unzipped(data, self.game)
        except (zipfile.BadZipFile, EOFError, ValueError, NotImplementedError):
            return False
        files.pop(MANIFEST, None)
        return data == self._zipped({**files, MANIFEST: _manifest(_digests(files))})


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _digests(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: _digest(data) for name, data in files.items()}


def _manifest(digests: Mapping[str, str]) -> bytes:
    record = {"format": FORMAT, "files": dict(sorted(digests.items()))}
    return (json.dumps(record, indent=1) + "\n").encode()
