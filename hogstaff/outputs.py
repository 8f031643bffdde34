"""Writing into a folder without losing anything that a person put there."""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hogkit.engine.files import write_atomically
from hogstaff import StaffError

MOST_NAMED = 8
DIGEST_LENGTH = 24
_AT_ONCE = 100  # Files that are logged together, since each entry in the log waits for the disk.


class Written(NamedTuple):
    """A file as we wrote it, by which an edit is known later."""

    name: str
    digest: str
    made_from: str = ""


def digest(data: str | bytes) -> str:
    return hashlib.sha256(_encoded(data)).hexdigest()[:DIGEST_LENGTH]


class Outputs:
    """The files that people open. One that isn't as we left it is copied before it is replaced.

    Use it in a with statement. Names are relative to DIRECTORY. OURS is what was written before,
    and LOG hears of each file before it is written. New files are their owner's alone, unless they
    are PUBLIC. Copies go beside their files, or in COPIES_IN.
    """

    def __init__(
        self,
        directory: Path,
        ours: Iterable[Written],
        log: Callable[[list[Written]], None] = lambda _: None,
        copies_in: Path | None = None,
        public: bool = False,
    ) -> None:
        self._public = public
        self.directory, self._log, self._copies_in = directory, log, copies_in
        self._made_from = {(name, written): made_from for name, written, made_from in ours}
        self._known = {name for name, _ in self._made_from}
        self._asked_for: set[str] = set()
        self._due: dict[Written, bytes] = {}
        self.copied: list[str] = []  # A sentence on each edited file that was kept.

    def __enter__(self) -> Outputs:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if not error:
            self._flush()

    def is_ours(self, name: str, content: bytes) -> bool:
        return (name, digest(content)) in self._made_from

    def is_edited(self, name: str) -> bool:
        """Whether there is a file of this NAME, and it isn't one that we wrote."""
        path = self.directory / name
        return path.exists() and not self.is_ours(name, _content(path))

    def refuse_if_edited(self, files: Mapping[str, bytes]) -> None:
        """Raise StaffError if writing FILES would replace an edit, a link or a folder."""
        edited = sorted(name for name, new in files.items() if not self._is_free(name, new))
        if edited:
            lines = [f"  {self.directory / name}" for name in edited[:MOST_NAMED]]
            lines += [f"  and {len(edited) - MOST_NAMED} more"] if edited[MOST_NAMED:] else []
            first = "nothing was written. These files were edited, or are not from an earlier run:"
            advice = "Choose another --out, or move them out of the way."
            raise StaffError("\n".join([first, *lines, advice]))

    def write(self, name: str, content: str | bytes, made_from: str = "") -> None:
        self._asked_for.add(name)
        self._due[Written(name, digest(content), made_from)] = _encoded(content)
        if len(self._due) >= _AT_ONCE:
            self._flush()

    def renew(self, name: str, facts: object, make: Callable[[], str | bytes]) -> None:
        """Write what MAKE returns, unless the file that is there was made from the same FACTS."""
        made_from, present = digest(repr(facts)), digest(_content(self.directory / name))
        self._asked_for.add(name)
        if self._made_from.get((name, present)) != made_from:
            self.write(name, make(), made_from)

    def remove_stale(self, pattern: str) -> None:
        """Remove our own unedited files that match PATTERN, but were not asked for in this run."""
        self._flush()
        for path in list(self.directory.glob(pattern)):
            if (name := path.relative_to(self.directory).as_posix()) not in self._asked_for:
                self.remove(name)

    def remove(self, name: str) -> None:
        path = self.directory / name
        if path.is_file() and not path.is_symlink() and not self.is_edited(name):
            path.unlink()

    def _flush(self) -> None:
        due, self._due = self._due, {}
        new = [one for one in due if self._made_from.get(one[:2]) != one.made_from]
        self._log(new)  # First, so that a run which is killed leaves nothing that looks edited.
        self._made_from.update({one[:2]: one.made_from for one in new})
        for (name, *_), content in due.items():
            path = self.directory / name
            present = _content(path)
            if present and not self.is_ours(name, present):
                why = "had been edited" if name in self._known else "was there already"
                self._keep_copy(path, present, why)
            if not (self._public or name in self._known):
                close_to_others(path)
            if present != content or not path.exists():
                try:
                    write_atomically(path, content, private=not self._public)
                except PermissionError:
                    raise in_use(path) from None

    def _is_free(self, name: str, new: bytes) -> bool:
        path = self.directory / name
        if path.is_symlink() or path.is_dir():
            return False
        return not self.is_edited(name) or _content(path) == new

    def _keep_copy(self, path: Path, content: bytes, why: str) -> None:
        folder = self._copies_in or path.parent
        names = (folder / f"{path.stem}.edited-{n}{path.suffix}" for n in itertools.count(1))
        copy = next(name for name in names if not name.exists() or _content(name) == content)
        write_atomically(copy, content, private=True)
        shown = copy if self._copies_in else copy.name
        self.copied.append(f"{path} {why}. That one is kept as {shown}.")


def close_to_others(path: Path) -> None:
    with suppress(OSError):  # It isn't there, isn't ours, or is on a drive that has no modes.
        path.chmod(path.stat().st_mode & 0o700)


def insist_unpublished(path: Path) -> None:
    """Refuse to put anything private in a starter, or in a contest's public folder."""
    for folder in (path.resolve(), *path.resolve().parents):
        is_contest = all((folder / name).exists() for name in ("standings.csv", "matches.csv"))
        if is_contest or (folder / "hogkit" / "starter.json").exists():
            raise StaffError(f"{folder} is for students to have. Give --out another place.")


def in_use(path: Path) -> StaffError:
    return StaffError(
        f"{path} can't be written. If it is open in Excel or another program, close it and "
        "run this again. Nothing is lost."
    )


def same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.resolve() == other.resolve()


def _encoded(content: str | bytes) -> bytes:
    return content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
