"""What every command on a marks folder does: catch up with its inputs, and renew its reports."""

from __future__ import annotations

import argparse
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import Timeout

from hogkit.terminal import count, say
from hogstaff import StaffError, pool
from hogstaff.commands import warn
from hogstaff.course import Course
from hogstaff.marking.official import PYTHON, Official, checks_digest
from hogstaff.marking.queue import mark_files
from hogstaff.outputs import digest
from hogstaff.record import (
    FOLDER,
    MarkedClass,
    Record,
    catch_up,
    course_of,
    input_paths,
    open_record,
)
from hogstaff.reports import Reports, publish


def add_directory(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "directory", metavar="DIR", type=Path, help="the --out folder of `hogstaff grade`"
    )


def add_roster_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--roster",
        metavar="FILE",
        type=Path,
        help="a class list, with names, emails or partners; it adds to what the folder knows",
    )


def add_scores_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scores",
        metavar="FILE",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        help="the TAs' own score sheets, CSV or .xlsx, to read from now on besides DIR/scores.csv",
    )


def add_uncontained(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--uncontained",
        action="store_true",
        help="run submitted code even though this machine can't contain it (macOS, Windows)",
    )


def insist_on_own_folder(out: Path, source: Path | None) -> None:
    if out.exists() and not out.is_dir():
        raise StaffError(f"{out} is a file. Give a folder after --out.")
    if source and out.resolve() == source.resolve():
        raise StaffError("Give --out a folder of its own, not the one with the submissions.")


@contextmanager
def working_in(directory: Path, create: bool = False) -> Iterator[Record]:
    """Yield DIRECTORY's record, and at the end tell any news that is left."""
    pool.show_progress = True
    with open_record(directory, create=create) as record:
        try:
            with record.lock.acquire(timeout=1):
                pass
        except Timeout:
            say(f"Waiting for another run of hogstaff, which is writing to {directory}.")
        try:
            yield record
        finally:
            tell_news(record)


@contextmanager
def open_class(
    directory: Path, roster: Path | None = None, uncontained: bool = False
) -> Iterator[Record]:
    """Yield the record of a marked class, having taken in ROSTER and any edit to its inputs."""
    with working_in(directory) as record:
        before, course = record.get("course"), course_of(record)
        catch_up(record, roster)
        if record.get("course") != before:
            _mark_again(MarkedClass(record), course, uncontained)
        yield record


def _mark_again(marked: MarkedClass, before: Course, uncontained: bool) -> None:
    """Follow new points or thresholds at once. Other rules, or other checks, take `grade`."""
    record, files = marked.record, marked.unmarked
    is_same_game = before.rules.choice == marked.course.rules.choice
    if files and is_same_game and record.get("checks") == checks_digest(marked.game):
        with suppress(StaffError):  # If this host can't contain the code, `grade` says what to do.
            mark_files(marked, official_for(record, marked.course, uncontained), files)
            record.news.append(f"Marked {count(len(files), 'file')} again.")
    if left := len(marked.unmarked):
        record.news.append(
            f"These settings leave {count(left, 'file')} with no mark. Run hogstaff grade again."
        )


def official_for(
    record: Record, course: Course, uncontained: bool, private: Sequence[Path] = ()
) -> Official:
    """Return the grader, once it is shown to keep submitted code out of all that RECORD knows."""
    private = [record.directory / FOLDER, *input_paths(record), *private]
    official = Official.contained(
        record.get("seed", ""), course, record.directory, uncontained, private
    )
    if official.warning:
        warn(official.warning)
    if course.python not in ("", PYTHON):
        warn(
            f"the course tells students that Python {course.python} marks their work, but this is "
            f"Python {PYTHON}. Install the kit on Python {course.python}, or change `python` in "
            "the course file."
        )
    return official


def renew(record: Record, also: Collection[str] = (), making: str = "") -> Reports:
    """Renew the reports. What takes a command of its own, unless it is MAKING that, is named."""
    reports = publish(record, also)
    others = {name: facts for name, facts in record.get("made from", {}).items() if name != making}
    now = _facts(reports.marked) if others else ""
    for command, facts in others.items():
        if facts != now:
            record.news.append(f"The class has changed since `hogstaff {command}`. Run that again.")
    tell_news(record)
    return reports


def made(marked: MarkedClass, command: str) -> None:
    """Note that what COMMAND writes is up to date with MARKED."""
    record = marked.record
    with record.transaction():
        record.set("made from", {**record.get("made from", {}), command: _facts(marked)})


def _facts(marked: MarkedClass) -> str:
    pairs = [(p.key, p.students, p.file, p.outcome.status, p.late) for p in marked.pairs]
    return digest(repr([marked.fingerprint, marked.rubric, marked.course.timezone, pairs]))


def tell_news(record: Record) -> None:
    for text in dict.fromkeys(record.news):
        say(text, "yellow")
    record.news.clear()
