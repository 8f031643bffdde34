"""Writing into a folder without losing anything that a person put there.

with claim(directory) as outputs:
    outputs.write("totals.csv", content)

The folder's log has a digest of each file that we wrote, which is how an edit is known later.
"""

from __future__ import annotations

import errno
import hashlib
import itertools
import json
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from hogkit.grading.files import write_atomically
from hogkit.terminal import say
from hogstaff import StaffError

RECORD = "record"  # The folder, inside a marks folder, that only hogstaff writes in.
MOST_NAMED = 8
_DIGEST_LENGTH = 24
_HALF_WRITTEN = re.compile(r"\..+\.[0-9]+\.part")
_FORMAT_1_SEAL = re.compile(rb"<!-- hogstaff grade \w+ (\w+) -->\n\Z")


def digest(data: str | bytes) -> str:
    return hashlib.sha256(_encoded(data)).hexdigest()[:_DIGEST_LENGTH]


@contextmanager
def claim(directory: Path, record: str = RECORD, copies_in: str = "") -> Iterator[Outputs]:
    """Keep other runs out of DIRECTORY. The system lets go when this process ends, however."""
    (directory / record).mkdir(parents=True, exist_ok=True)
    with open(directory / record / "lock", "ab") as file:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            # Any other error is a network drive that has no locks.
            if error.errno in (errno.EACCES, errno.EAGAIN):
                raise StaffError(
                    f"Another run of hogstaff is using {directory}. Try again when it has ended."
                ) from None
        outputs = Outputs(directory, record, copies_in)
        outputs.sweep()
        yield outputs


class Outputs:
    """The files that people open. One that isn't as we left it is copied before it is replaced.

    Names are relative to DIRECTORY, or absolute. The log is kept in its folder RECORD. With none,
    only what is passed to `vouch` counts as ours. Copies go beside their files, or in COPIES_IN.
    """

    def __init__(self, directory: Path, record: str | None = RECORD, copies_in: str = "") -> None:
        self.directory = directory
        self._record = directory / record if record else None
        self._copies = directory / copies_in if copies_in else None
        self._asked_for: set[Path] = set()
        self._made_from: dict[tuple[Path, str], str] = {}  # By each of our files and its digest.
        self._format_1 = _format_1_digests(self._record) if self._record else set()
        for line in _content(self._record / "written.log").splitlines() if self._record else ():
            with suppress(ValueError, TypeError):  # A damaged line costs a needless copy at worst.
                name, written, made_from = json.loads(line)
                self._made_from[directory / name, written] = made_from

    def vouch(self, digests: Mapping[str, str]) -> None:
        """Count as ours the files with these names and SHA-256 DIGESTS."""
        for name, written in digests.items():
            self._made_from[self.directory / name, written[:_DIGEST_LENGTH]] = ""

    def is_edited(self, name: str | Path) -> bool:
        """Whether there is a file of this NAME, and it isn't one that we wrote."""
        path = self.directory / name
        return path.exists() and not self._is_ours(path, _content(path))

    def refuse_if_edited(self, files: Mapping[str, bytes]) -> None:
        """Raise StaffError if writing FILES would replace an edit, a link or a folder."""
        edited = sorted(name for name, new in files.items() if not self._is_free(name, new))
        if edited:
            lines = [f"  {self.directory / name}" for name in edited[:MOST_NAMED]]
            lines += [f"  and {len(edited) - MOST_NAMED} more"] if edited[MOST_NAMED:] else []
            first = "nothing was written. These files were edited, or are not from an earlier run:"
            advice = "Choose another --out, or move them out of the way."
            raise StaffError("\n".join([first, *lines, advice]))

    def write(self, name: str | Path, content: str | bytes) -> None:
        self._write(name, _encoded(content), "")

    def write_page(self, name: str, made_from: str, make: Callable[[], str]) -> None:
        """Write the page that MAKE returns, unless the one there was MADE_FROM the same."""
        path, basis = self.directory / name, digest(made_from)
        self._asked_for.add(path)
        if self._made_from.get((path, digest(_content(path)))) != basis:
            self._write(name, _encoded(make()), basis)

    def remove_stale(self, pattern: str) -> None:
        """Remove our own unedited files that match PATTERN, but were not asked for in this run."""
        for path in list(self.directory.glob(pattern)):
            plain = path.is_file() and not path.is_symlink()
            if plain and path not in self._asked_for and self._is_ours(path, _content(path)):
                path.unlink()

    def sweep(self) -> None:
        """Remove what a killed run had half written. Only the holder of the lock may."""
        folders = {self.directory, *(path.parent for path, _ in self._made_from)}
        found = [folder.glob(".*.part") for folder in folders]
        for path in itertools.chain(*found, self._record.rglob(".*.part") if self._record else ()):
            if _HALF_WRITTEN.fullmatch(path.name) and self.directory in path.parents:
                path.unlink(missing_ok=True)

    def _write(self, name: str | Path, content: bytes, basis: str) -> None:
        path = self.directory / name
        self._asked_for.add(path)
        present = _content(path)
        if present not in (b"", content) and not self._is_ours(path, present):
            self._keep_copy(path, present)
        # The log comes first, so that a run which is killed leaves nothing that looks edited.
        self._log(name, digest(content), basis)
        if present != content or not path.exists():
            replace_file(path, content)

    def _log(self, name: str | Path, written: str, basis: str) -> None:
        key = (self.directory / name, written)
        if self._record and self._made_from.get(key) != basis:
            self._record.mkdir(parents=True, exist_ok=True)
            try:
                with open(self._record / "written.log", "a", encoding="ascii") as log:
                    log.write("\n" + json.dumps([Path(name).as_posix(), written, basis]))
            except OSError as error:  # A full disk names no file.
                raise OSError(error.errno, error.strerror, str(key[0])) from None
        self._made_from[key] = basis

    def _is_ours(self, path: Path, content: bytes) -> bool:
        found = digest(content)
        return (path, found) in self._made_from or found in self._format_1 or _is_sealed(content)

    def _is_free(self, name: str, new: bytes) -> bool:
        path = self.directory / name
        if path.is_symlink() or path.is_dir():
            return False
        return not self.is_edited(name) or _content(path) == new

    def _keep_copy(self, path: Path, content: bytes) -> None:
        folder = self._copies or path.parent
        names = (folder / f"{path.stem}.edited-{n}{path.suffix}" for n in itertools.count(1))
        copy = next(name for name in names if not name.exists() or _content(name) == content)
        write_atomically(copy, content)
        with suppress(OSError):  # The copy is as private as the file was.
            os.chmod(copy, path.stat().st_mode)
        shown = copy if self._copies else copy.name
        say(f"{path} had been edited. The edited one is kept as {shown}.", "yellow")


def replace_file(path: Path, content: bytes) -> None:
    """Write over a file that a person may have open, whatever it holds."""
    try:
        write_atomically(path, content)
    except PermissionError:
        raise StaffError(
            f"{path} can't be written. If it is open in Excel or another program, close it and "
            "run this again. Nothing is lost."
        ) from None


def _encoded(content: str | bytes) -> bytes:
    return content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""


def _format_1_digests(record: Path) -> set[str]:
    """Return what the first release, which had no log, noted of the tables that it wrote."""
    listed = re.findall(rb'"([0-9a-f]{32})"', _content(record / "gradebook.json"))
    last = _content(record / "grades.last")
    digests = {found.decode()[:_DIGEST_LENGTH] for found in listed}
    return digests | {digest(last)} if last else digests


def _is_sealed(page: bytes) -> bool:
    """Whether PAGE is as the first release wrote it, which ended each with its own digest."""
    seal = _FORMAT_1_SEAL.search(page, max(0, len(page) - 100))
    return bool(seal and seal[1].decode() == digest(page[: seal.start()]))
