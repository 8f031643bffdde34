"""The class record: one SQLite file with all that a class's marks rest on. Only this has SQL.

    with open_record(directory) as record:
        catch_up(record)                       # Any edit to the course file or a roster.
        totals = Totals(MarkedClass(record))

The rest of hogstaff uses the names in __all__, and none of the modules here.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from hogkit.engine.assignment import load_assignment
from hogstaff import StaffError
from hogstaff.course import Course
from hogstaff.formats.downloads import Submission
from hogstaff.record.annotations import (
    ACCEPTED,
    RIGHT,
    WAIVED,
    WRONG,
    Annotation,
    Annotations,
    usual_comments,
)
from hogstaff.record.changes import tell_changes
from hogstaff.record.classes import MarkedClass, Pair, Person
from hogstaff.record.database import FILE, FOLDER, Record, no_class, now
from hogstaff.record.decisions import Decision
from hogstaff.record.handins import SITE, HandIn, add_handins
from hogstaff.record.history import Delivery, file_of, typed_days
from hogstaff.record.links import (
    ASSISTANT,
    INSTRUCTOR,
    STUDENT,
    Link,
    give_links,
    live_links,
    replace_link,
    tas_of,
)
from hogstaff.record.marks import SHARED, Marks
from hogstaff.record.migration import is_earlier_format, migrate
from hogstaff.record.orals import (
    Booking,
    forget_papers,
    load_bookings,
    load_paper,
    save_bookings,
    save_paper,
)
from hogstaff.record.partners import (
    PartnerTrouble,
    accepted,
    answer,
    author_of,
    invitations,
    invite,
)
from hogstaff.record.people import match_people, tell_roster
from hogstaff.record.receipts import part, prefer, program_text, receive
from hogstaff.record.regrades import choose, mend, remove, take_back
from hogstaff.record.results import (
    FAULT,
    GRADED,
    OTHER_RULES,
    RESULTS_IN_MEMORY,
    WAITING,
    File,
    Outcome,
    Waiting,
    last_handin,
    save_result,
    waiting_files,
)
from hogstaff.record.scoresheet import sync_sheets, take_in_sheets
from hogstaff.record.settings import (
    Input,
    course_of,
    input_paths,
    rosters_told,
    table_data,
    table_of,
    tell_checks,
    tell_course,
)
from hogstaff.record.sheets import SCORES, WORKBOOK, read_sheets, sheet_paths, tell_sheets
from hogstaff.record.totals import Total, Totals

# fmt: off
__all__ = [
    "ACCEPTED", "ASSISTANT", "FAULT", "FILE", "FOLDER", "GRADED", "INSTRUCTOR", "OTHER_RULES",
    "RESULTS_IN_MEMORY", "RIGHT", "SCORES", "SHARED", "SITE", "STUDENT", "WAITING", "WAIVED",
    "WORKBOOK", "WRONG",
    "Annotation", "Annotations", "Booking", "Decision", "Delivery", "File", "HandIn", "Input",
    "Link", "MarkedClass", "Marks", "Outcome", "Pair", "PartnerTrouble", "Person", "Record",
    "Total", "Totals", "Waiting",
    "accepted", "answer", "author_of", "catch_up", "choose", "course_of", "file_of",
    "forget_papers", "give_links", "has_record", "input_paths", "invitations", "invite",
    "last_handin", "live_links", "load_bookings", "load_paper", "mend", "now", "open_record",
    "part", "prefer", "program_text", "receive", "remove", "replace_link", "save_bookings",
    "save_paper", "save_result", "sheet_paths", "synced_class", "table_data", "table_of",
    "take_back", "take_in", "take_in_sheets", "tas_of", "tell_checks", "tell_course", "tell_roster",
    "tell_sheets", "typed_days", "unmarked_class", "usual_comments", "waiting_files",
]
# fmt: on


def has_record(directory: Path) -> bool:
    return (directory / FILE).exists() or is_earlier_format(directory)


@contextmanager
def open_record(
    directory: Path, *, create: bool = False, read_only: bool = False
) -> Iterator[Record]:
    """Yield DIRECTORY's record. One of an earlier format is migrated: in memory, if READ_ONLY."""
    if not (create or has_record(directory)):
        raise no_class(directory)
    if not has_record(directory) and (directory / "totals.csv").exists():
        raise StaffError(
            f"{directory} has totals, but {directory / FILE}, which they came from, is gone. "
            "Restore it from a backup, or give --out a new folder."
        )
    news = []
    if not (directory / FILE).exists():
        with closing(Record(directory, in_memory=True)) as new:
            migrate(new)
            if read_only:
                yield new
                return
            for folder in (directory, directory / FOLDER):
                folder.mkdir(0o700, parents=True, exist_ok=True)
            with new.lock:
                if not (directory / FILE).exists():  # Another run may have been quicker.
                    new.save_as_new()
                    news = new.news
    with closing(Record(directory)) as record:
        record.check()
        record.news += news
        if not read_only:
            record.upgrade()
            record.close_to_others()
        yield record


def catch_up(record: Record, roster: Path | None = None) -> None:
    """Take in a new ROSTER, and any edit to the course file or to an earlier roster."""
    with record.lock, record.transaction():
        tell_course(record, None, table_of(record))
        if tell_roster(record, roster):
            before = MarkedClass(record)
            read_sheets(before)  # What is typed there already is for the pairs as they were.
            match_people(record)
            tell_changes(before, MarkedClass(record))


def synced_class(record: Record, whole: bool = False) -> MarkedClass:
    """Return the class once its sheets are read and renewed.

    If scores.csv is wanted WHOLE, it is made if need be, and gains any column that it lacks.
    """
    sync_sheets(marked := MarkedClass(record), whole)
    if marked.has_stale_extensions:
        sync_sheets(marked := MarkedClass(record), whole)
    return marked


def take_in(
    record: Record,
    source: Path,
    submissions: Sequence[Submission],
    roster: Path | None = None,
    restore: bool = False,
) -> MarkedClass:
    """Add SUBMISSIONS and ROSTER to the class, all or nothing. New files then wait to be marked.

    With RESTORE, they count even where later ones have replaced them.
    """
    with record.transaction():
        before = MarkedClass(record)
        if submissions:
            add_handins(record, source, submissions, restore)
        tell_roster(record, roster)
        match_people(record)
        after = MarkedClass(record)
        tell_changes(before, after)
        return after


def unmarked_class(
    rosters: Record, course: Course, game: str, source: Path, submissions: Sequence[Submission]
) -> MarkedClass:
    """Return SUBMISSIONS paired up by another record's ROSTERS, with nothing stored."""
    record = Record(rosters.directory, in_memory=True)
    record.set("table", table_data(load_assignment(game)))
    record.set("course", course.to_data())
    record.set("rosters", told := rosters_told(rosters))
    for file, _ in told:
        record.keep(rosters.read(file.digest))
    add_handins(record, source, submissions)
    match_people(record)
    return MarkedClass(record)
