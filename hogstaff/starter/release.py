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
from pathlib import Path

from hogkit.grading.files import write_atomically
from hogstaff import StaffError
from hogstaff.starter.archive import unzipped, zip_bytes
from hogstaff.starter.contents import KIT

MANIFEST = "hogkit/starter.json"
FORMAT = 1
MOST_NAMED = 8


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
        built = self._built_before()
        edited = [
            self.folder / name
            for name, data in self.files.items()
            if not _replaceable(self.folder / name, _digest(data), built.get(name))
        ]
        if os.path.lexists(self.zip_path) and not self._zip_is_unedited():
            edited.append(self.zip_path)
        if edited:
            named = [f"  {path}" for path in sorted(edited)[:MOST_NAMED]]
            named += [f"  and {len(edited) - MOST_NAMED} more"] if edited[MOST_NAMED:] else []
            first = (
                "nothing was written. These files were edited, or are not from an earlier build:"
            )
            advice = "Choose another --out, or move them out of the way."
            raise StaffError("\n".join([first, *named, advice]))

    def write(self) -> None:
        self.insist_safe()
        built = self._built_before()
        # Only files that are really in the folder, whatever paths its manifest has come to list.
        for path in list(self.folder.rglob("*")):
            name = path.relative_to(self.folder).as_posix()
            if name in built and name not in self.files and _replaceable(path, built[name]):
                path.unlink()
        for name, data in self.files.items():
            write_atomically(self.folder / name, data)
        write_atomically(self.zip_path, self.archive)

    def _zipped(self, files: Mapping[str, bytes]) -> bytes:
        return zip_bytes({f"{self.game}/{name}": data for name, data in files.items()})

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


def _replaceable(path: Path, *digests: str | None) -> bool:
    """Whether nothing is at PATH, or a plain file with one of DIGESTS."""
    if not os.path.lexists(path):
        return True
    return path.is_file() and not path.is_symlink() and _digest(path.read_bytes()) in digests


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _digests(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: _digest(data) for name, data in files.items()}


def _manifest(digests: Mapping[str, str]) -> bytes:
    record = {"format": FORMAT, "files": dict(sorted(digests.items()))}
    return (json.dumps(record, indent=1) + "\n").encode()
