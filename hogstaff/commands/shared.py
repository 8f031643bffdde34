"""What every command on a marks folder does: catch up with its inputs, and renew its reports."""

from __future__ import annotations

import argparse
import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import Timeout

from hogkit.terminal import count, say
from hogstaff import StaffError, pool
from hogstaff.commands import warn
from hogstaff.course import Course
from hogstaff.marking.official import Official, checks_digest
from hogstaff.marking.queue import mark_files
from hogstaff.notices import TO_FIX, Notice, in_order, some
from hogstaff.oral.schedule import ta_names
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
from hogstaff.reports import TO_CHECK, Reports, link_pages, publish

_MOST_SAID = 20  # Under each heading.
_IN_FILE = re.compile(r"\.(csv|tsv|xlsx)(,|$)")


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


def add_tas_argument(parser: argparse.ArgumentParser, about: str) -> None:
    parser.add_argument("--tas", metavar="NAME", nargs="+", action="extend", default=[], help=about)


def tas_given(words: Sequence[str]) -> list[str]:
    return ta_names(",".join(words).split(","))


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
    old, new = before.marked_by(marked.game), marked.course.marked_by(marked.game)
    if files and old == new and record.get("checks") == checks_digest(marked.game):
        with suppress(StaffError):  # If this host won't do, `grade` says why.
            mark_files(marked, official_for(record, marked.course, uncontained), files)
            rules = marked.in_force
            record.news.append(f"Marked {count(len(files), 'file')} again, by {rules}.")
    if left := len(marked.unmarked):
        record.news.append(
            f"These settings leave {count(left, 'file')} with no mark. Run hogstaff grade again."
        )


def official_for(
    record: Record, course: Course, uncontained: bool, private: Sequence[Path] = ()
) -> Official:
    """Return the grader, once it is shown to keep submitted code out of all that RECORD knows."""
    private = [record.directory / FOLDER, *input_paths(record), *private]
    official = Official.probed(record.get("seed", ""), course, record.directory, private)
    official.insist_as_meant(uncontained)
    if official.warning:
        warn(official.warning)
    return official


def renew(record: Record, also: Collection[str] = (), making: str = "") -> Reports:
    """Renew the reports. What takes a command of its own, unless it is MAKING that, is named."""
    reports = publish(record, also)
    others = {name: facts for name, facts in record.get("made from", {}).items() if name != making}
    now = _facts(reports.marked) if others else ""
    for command, facts in others.items():
        if facts != now and _unsaid(record, [f"{command} {now}"]):
            record.news.append(f"The class has changed since `hogstaff {command}`. Run that again.")
    tell_news(record)
    return reports


def made(marked: MarkedClass, command: str) -> None:
    """Note that what COMMAND writes is up to date with MARKED."""
    record = marked.record
    with record.transaction():
        record.set("made from", {**record.get("made from", {}), command: _facts(marked)})
    link_pages(record)


def _facts(marked: MarkedClass) -> str:
    pairs = [(p.key, p.students, p.file, p.outcome.status, p.late) for p in marked.pairs]
    return digest(repr([marked.fingerprint, marked.rubric, marked.course.timezone, pairs]))


def _unsaid(record: Record, texts: Iterable[str]) -> set[str]:
    """Return those of TEXTS that no command on this class has said. From now on, one has."""
    said, by_digest = set(record.get("said", [])), {digest(text)[:12]: text for text in texts}
    record.set("said", sorted(said | by_digest.keys()))
    return {text for key, text in by_digest.items() if key not in said}


def say_notices(
    record: Record, notices: Sequence[Notice], doubts_again: bool = False
) -> list[Notice]:
    """Print each of NOTICES once in the life of the class, and return those that were said before.

    DOUBTS_AGAIN is for a command that is run to see what still holds a total up.
    """
    # A row's number can change, and so can the way to its file.
    keys = {n: n.text if _IN_FILE.search(n.where) else n.where + n.text for n in in_order(notices)}
    new = _unsaid(record, keys.values())
    due = [n for n, key in keys.items() if key in new or (doubts_again and n.is_doubt)]
    for kind, same_kind in itertools.groupby(due, lambda notice: notice.kind):
        places: dict[str, list[str]] = {}
        for notice in same_kind:
            places.setdefault(notice.text_for(record.directory), []).append(notice.where)
        say(f"{kind} ({sum(map(len, places.values()))})", "red" if kind in TO_FIX else "yellow")
        for text, wheres in list(places.items())[:_MOST_SAID]:
            say("  " + " ".join(f"{some(wheres)}: {text}".split()))
        if len(places) > _MOST_SAID:
            say(f"  ... and {len(places) - _MOST_SAID} more, in {record.directory / TO_CHECK}.")
        say()
    return list(keys.keys() - set(due))


def tell_news(record: Record) -> None:
    for text in dict.fromkeys(record.news):
        say(text, "yellow")
    record.news.clear()
