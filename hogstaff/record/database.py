"""The record's one file. Damage to it gets a message: never a traceback, or a wrong mark."""

from __future__ import annotations

import getpass
import hashlib
import json
import os
import re
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from hogstaff import StaffError, cached_property
from hogstaff.notices import Notice
from hogstaff.outputs import Outputs, Written, close_to_others

FORMAT = 4
FOLDER = "record"  # Inside a marks folder. Only hogstaff writes in it.
FILE = f"{FOLDER}/class.db"
DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)
_SCHEMA = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
_FORMAT_3, _SINCE_3 = _SCHEMA.split("-- Format 4 adds what follows to format 3.")
_WITH_MARKS = re.compile(r"(scores|grades|totals|upload|to-check|secret-seed)\b")
_PATIENCE = 120  # Seconds, for another command's transaction.


def damaged(path: Path) -> StaffError:
    return StaffError(f"{path} is damaged, and was left as it is. Restore it from a backup.")


def too_new(path: Path) -> StaffError:
    return StaffError(f"{path} was written by a later hogstaff. Upgrade this one.")


def no_class(folder: Path) -> StaffError:
    return StaffError(f"{folder} holds no graded class. Give the --out folder of `hogstaff grade`.")


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def user() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # A container's user may have no name.
        return "unknown"


class Record:
    """The record in DIRECTORY or, IN_MEMORY, an empty one for it that is not saved yet.

    Threads may take turns with one, but never use it at once.
    """

    def __init__(self, directory: Path, in_memory: bool = False) -> None:
        self.directory, self.path = directory, directory / FILE
        self.news: list[str] = []  # What has changed, or been noticed, for a command to tell.
        self.wrote_sheet = b""  # What scores.csv was last given, if anything.
        where = ":memory:" if in_memory else f"{self.path.absolute().as_uri()}?mode=rw"
        with self._errors():
            self._db = sqlite3.connect(
                where, timeout=_PATIENCE, isolation_level=None, check_same_thread=False, uri=True
            )
        if in_memory:
            self._db.executescript(_SCHEMA)
        self.sql("PRAGMA synchronous = FULL")  # A receipt must outlast a power cut.

    def check(self) -> None:
        """Raise StaffError unless this is a whole record that we can read."""
        [(version,)] = self.sql("PRAGMA user_version")
        if version > FORMAT:
            raise too_new(self.path)
        tables = {name for (name,) in self.sql("SELECT name FROM sqlite_master")}
        schema = {3: _FORMAT_3, FORMAT: _SCHEMA}.get(version)
        is_whole = schema and tables >= set(re.findall(r"CREATE TABLE (\w+)", schema))
        if not is_whole or self.sql("PRAGMA integrity_check") != [("ok",)]:
            raise damaged(self.path)
        # SQLite can't tell if what is in a row has changed, but these carry their own checks.
        with self._errors(), self.reading():
            for digest, data in self._db.execute("SELECT * FROM file"):
                if hashlib.sha256(data).hexdigest() != digest:
                    raise ValueError(digest)
            for (data,) in self._db.execute("SELECT data FROM result"):
                zlib.decompress(data)

    def save_as_new(self) -> None:
        """Put a record that was made in memory into its folder, whole or not at all."""
        partial = self.path.with_name(f".{self.path.name}.part")
        self.copy_to(partial)
        os.replace(partial, self.path)

    def copy_to(self, path: Path) -> None:
        """Write the record as it is at one moment, whoever else is using it."""
        path.unlink(missing_ok=True)
        path.touch(0o600)  # It holds the seed.
        with self._errors(), closing(sqlite3.connect(path)) as copy:
            self._db.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")

    def upgrade(self) -> None:
        """Bring format 3 up to date, whole or not at all."""
        if self.sql("PRAGMA user_version") == [(FORMAT,)]:
            return
        with self.transaction():
            if self.sql("PRAGMA user_version") != [(FORMAT,)]:  # Another run may have been quicker.
                for statement in re.sub("--.*", "", _SINCE_3).split(";"):
                    self.sql(statement)

    @contextmanager
    def served(self) -> Iterator[None]:
        """Inside the block nobody who reads waits for one who writes. It needs a local disk."""
        self.sql("PRAGMA journal_mode = WAL")
        try:
            yield
        finally:
            with suppress(StaffError):  # A command has it open, and WAL suits that too.
                self.sql("PRAGMA busy_timeout = 0")
                self.sql("PRAGMA journal_mode = DELETE")

    @property
    def version(self) -> tuple[int, int]:
        """What changes whenever anyone writes."""
        return self.sql("PRAGMA data_version")[0][0], self._db.total_changes

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if re.search("locked|full|readonly|unable to open|I/O", str(error)):
                raise StaffError(f"{self.path} can't be used now: {error}.") from None
            raise damaged(self.path) from error

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Inside the block, a value of the wrong kind is damage."""
        try:
            yield
        except (*DAMAGE, zlib.error) as error:
            raise damaged(self.path) from error

    def sql(self, statement: str, *values: object) -> list[Any]:
        with self._errors():
            return self._db.execute(statement, list(map(_storable, values))).fetchall()

    def insert(
        self, table: str, rows: Iterable[Sequence[object]], on_conflict: str = "FAIL"
    ) -> int:
        """Add whole ROWS, and return the id of the last. None stands for a new id."""
        with self.transaction():
            for row in rows:
                marks = ", ".join("?" * len(row))
                self.sql(f"INSERT OR {on_conflict} INTO {table} VALUES ({marks})", *row)
            return int(self.sql("SELECT last_insert_rowid()")[0][0])

    @contextmanager
    def transaction(self, kind: str = "IMMEDIATE") -> Iterator[None]:
        """Do all of the block or none of it. Inside another, it is part of that one."""
        if self._db.in_transaction:
            yield
            return
        self.sql(f"BEGIN {kind}")
        told = len(self.news)
        try:
            yield
            self.sql("COMMIT")
        except BaseException:
            self._db.rollback()
            del self.news[told:]
            raise

    @cached_property
    def lock(self) -> FileLock:
        """Held while a command reads its inputs or writes its outputs, but not while it marks."""
        return FileLock(self.directory / FOLDER / "lock")

    def get(self, name: str, default: Any = None) -> Any:
        found = self.sql("SELECT value FROM setting WHERE name = ?", name)
        with self.reading():
            return json.loads(found[0][0]) if found else default

    def set(self, name: str, value: object) -> None:
        if json.dumps(self.get(name)) != json.dumps(value):
            self.insert("setting", [(name, json.dumps(value))], "REPLACE")

    def keep(self, data: bytes) -> str:
        """Keep a file's bytes, and return their digest."""
        digest = hashlib.sha256(data).hexdigest()
        self.insert("file", [(digest, data)], "IGNORE")
        return digest

    def has(self, digest: str) -> bool:
        return bool(self.sql("SELECT 1 FROM file WHERE digest = ?", digest))

    def read(self, digest: str) -> bytes:
        """Return the bytes that were kept under DIGEST, or none if there are none."""
        found = self.sql("SELECT bytes FROM file WHERE digest = ?", digest)
        return bytes(found[0][0]) if found else b""

    @contextmanager
    def outputs(self, public: Path | None = None) -> Iterator[Outputs]:
        """Yield the writer for this folder, or for a PUBLIC one, with every other run kept out."""
        with self.lock:
            directory = public or self.directory
            ours = [Written(*row) for row in self.sql("SELECT * FROM output")]
            for folder in {Path(one.name).parent for one in ours if ".." not in one.name}:
                for half_written in (directory / folder).glob(".*.[0-9]*.part"):
                    half_written.unlink(missing_ok=True)
            # An edited copy of a public file may have anything in it.
            copies_in = public and self.directory
            with Outputs(directory, ours, self._log, copies_in, bool(public)) as outputs:
                yield outputs
            self.news += outputs.copied

    def close_to_others(self) -> None:
        """Do so once, to what an earlier release left open. After that, staff may share files."""
        if not self.get("closed"):
            ours = {name for (name,) in self.sql("SELECT name FROM output")}
            ours |= {name.partition("/")[0] for name in ours} - {".."}
            ours |= set(filter(_WITH_MARKS.match, os.listdir(self.directory)))
            for name in (FOLDER, *ours):
                close_to_others(self.directory / name)
            self.set("closed", True)

    def notices(self, origin: str) -> list[Notice]:
        """Return what the last reading of the "rosters", or of the "sheets", found."""
        rows = self.sql("SELECT * FROM notice WHERE origin = ?", origin)
        return [
            Notice(kind, where, text, (person,) if person else (), field or "")
            for _, kind, where, text, person, field in rows
        ]

    def set_notices(self, origin: str, notices: Iterable[Notice]) -> None:
        self.sql("DELETE FROM notice WHERE origin = ?", origin)
        rows = ((origin, *n[:3], one, n.field) for n in notices for one in n.people or [None])
        self.insert("notice", rows)

    def _log(self, written: list[Written]) -> None:
        self.insert("output", written, "REPLACE")


def _storable(value: object) -> object:
    """A file's name may hold bytes that are no text."""
    return value.encode("utf-8", "backslashreplace").decode() if isinstance(value, str) else value
