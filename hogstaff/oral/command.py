"""`hogstaff oral DIR --tas NAME ...`, or `--slots FILE`."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from hogkit.grading.results import from_data, to_data
from hogkit.terminal import count, say, wrap
from hogstaff import StaffError, notices
from hogstaff.course import Course
from hogstaff.grade.publish import open_class
from hogstaff.grade.store import WAITING, Entry, GradedClass, load_class
from hogstaff.gradebook import scoresheet
from hogstaff.official import Official, add_uncontained
from hogstaff.oral import record, sheets
from hogstaff.oral.excerpt import MOST_LINES
from hogstaff.oral.ladder import OralPaper, set_paper
from hogstaff.oral.schedule import Booking, Schedule
from hogstaff.oral.slots import read_slots
from hogstaff.oral.tas import by_ta, share, ta_names
from hogstaff.outputs import Outputs, claim
from hogstaff.people import add_roster_argument, typed_key
from hogstaff.progress import map_on_all_cores
from hogstaff.similar import Passage, kept_earlier, shared_passages

SECONDS_FOR_A_PAIR = 60
_MOST_LISTED = 20
_MINUTES = range(5, 121)
_LOST = "hogstaff could not follow this file"


class PaperOrder(NamedTuple):
    key: str
    source: str
    result: object  # As data, since a Failure doesn't survive pickling.
    students: int
    seed: str
    shared: list[range]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Running it again keeps each pair's TA, time and questions, and all that was typed. To "
        "move a pair to another TA, change its ta cells in DIR/scores.csv and run it again."
    )
    add = parser.add_argument
    add("directory", metavar="DIR", type=Path, help="the --out folder of `hogstaff grade`")
    add(
        "--tas",
        metavar="NAME",
        nargs="+",
        action="extend",
        default=[],
        help="who shares the pairs that have no TA yet, with spaces or commas between "
        "(default: those in --slots)",
    )
    add(
        "--slots",
        metavar="FILE",
        type=Path,
        help="give each pair a time, from a sheet of when each TA is free: ta, date, from, to "
        "and, if you like, place",
    )
    add("--minutes", metavar="N", type=int, help="for each pair (default: as before, or 15)")
    add(
        "--rebook",
        metavar="STUDENT",
        action="append",
        default=[],
        help="give this student's pair another time from --slots; it can be repeated",
    )
    add_roster_argument(parser)
    add_uncontained(parser)


def run(args: argparse.Namespace) -> int:
    directory, names = args.directory, ta_names(",".join(args.tas).split(","))
    if not args.slots and (args.rebook or args.minutes is not None):
        raise StaffError("--minutes and --rebook need --slots FILE, to take the times from.")
    if args.minutes is not None and args.minutes not in _MINUTES:
        raise StaffError(f"--minutes should be {_MINUTES[0]} to {_MINUTES[-1]}.")
    if waiting := sum(entry.state == WAITING for entry in load_class(directory).submissions):
        left = count(waiting, "submission")
        raise StaffError(f"{directory} has {left} not graded yet. Run hogstaff grade again first.")
    with claim(directory) as outputs:
        graded = open_class(directory, args.roster)
        notices.show(graded.notices, _MOST_LISTED)
        if graded.game == "hog" and graded.assignment.oral_points:
            _prepare(args, outputs, graded, names)
        else:
            _do_without(directory, graded, names)
    say(f"Score sheet: {directory / scoresheet.NAME}")
    return 0


def _do_without(directory: Path, graded: GradedClass, names: list[str]) -> None:
    kept = scoresheet.assigned_tas(directory, graded)
    keys = [entry.key for entry in graded.submissions]
    scoresheet.write_score_sheet(directory, graded, share(keys, names, kept) if names else kept)
    why = "This course has `oral: 0`" if graded.game == "hog" else "Pig has no oral part"
    _warn(f"{why}, so there are no sheets and no times. TAs can still override marks.")


def _prepare(
    args: argparse.Namespace, outputs: Outputs, graded: GradedClass, names: list[str]
) -> None:
    directory = outputs.directory
    schedule = Schedule(directory, graded.submissions)
    before = dict(schedule.bookings)
    tas = _assign(args, graded, schedule, names)
    texts = {entry.key: entry.source for entry in graded.submissions}
    shared = shared_passages(texts, graded.course, graded.game, kept_earlier(directory))
    _set_questions(directory, graded, shared, args.uncontained)
    if args.slots:
        schedule.save()  # Before any file that could be sent out shows a time.
    scoresheet.write_score_sheet(directory, graded, tas)
    # The score sheet has the last word: it gives a student one TA for all their work.
    tas |= scoresheet.assigned_tas(directory, graded)
    groups = {
        ta: [entry for entry in graded.submissions if entry.key in keys]
        for ta, keys in by_ta(tas, names).items()
    }
    bookings = schedule.in_force(tas)
    sheets.SheetWriter(outputs, graded, bookings, shared).write_all(groups)
    _report_shares(directory, graded, groups, [] if schedule.bookings else names)
    if schedule.bookings:
        _report_times(directory, graded, before, bookings)
    say(f"Index:       {directory / sheets.INDEX}")


def _assign(
    args: argparse.Namespace, graded: GradedClass, schedule: Schedule, names: list[str]
) -> dict[str, str]:
    """Return each pair's TA and, given --slots, put its time into SCHEDULE."""
    again = {graded.find(student).key for student in args.rebook}
    kept = {key: booking.slot.ta for key, booking in schedule.bookings.items() if key not in again}
    kept |= scoresheet.assigned_tas(args.directory, graded)
    keys = [entry.key for entry in graded.submissions]
    if not args.slots:
        if not names and len(kept) < len(keys):
            left = count(len(keys) - len(kept), "pair")
            raise StaffError(f"There is no TA yet for {left}. Name them, as in: --tas Kim Lee")
        return share(keys, names, kept)
    course = graded.course
    now = _now(course)
    free = read_slots(args.slots, (course.due or now).date())
    offering = ta_names(slot.ta for slot in free)
    length = timedelta(minutes=args.minutes) if args.minutes else None
    tas = schedule.fill(free, length, names or offering, kept, again, now)
    busy = set(map(typed_key, tas.values()))
    if idle := [name for name in offering if typed_key(name) not in busy]:
        _warn(f"In {args.slots}, but with no pairs: {_some(idle)}")
    if outside := schedule.follow_places(free, tas):
        _warn(
            f"These keep times that {args.slots} doesn't have. To move one, add --rebook STUDENT: "
            + _some(entry.name for entry in graded.submissions if entry.key in outside)
        )
    return tas


def _now(course: Course) -> datetime:
    return datetime.now(ZoneInfo(course.timezone) if course.timezone else None).replace(tzinfo=None)


def _set_questions(
    directory: Path, graded: GradedClass, shared: Mapping[str, Sequence[Passage]], uncontained: bool
) -> None:
    course = graded.course
    due = {e.key: e for e in graded.submissions if not record.load_paper(e, e.outcome(), course)}
    renewed = [entry.name for entry in due.values() if record.has_paper(entry)]
    if due:
        private = [Path(graded.source)] if graded.source and Path(graded.source).exists() else []
        work = partial(_set_paper, Official.contained(directory, uncontained, course, private))
        orders, if_lost = _orders(due, course, shared), partial(_on_rules_alone, course)
        for order, paper in map_on_all_cores(
            work, orders, "Setting questions", len(due), if_lost, SECONDS_FOR_A_PAIR
        ):
            record.save_paper(due[order.key], paper, course)
            if paper.note.startswith(_LOST):
                _warn(f"{due[order.key].name}: {paper.note}")
    kept = len(graded.submissions) - len(due)
    say(f"Set questions for {count(len(due), 'pair')}" + f"; {kept} keep theirs" * bool(kept) + ".")
    if renewed:
        why = "their code, verdicts, partners or course have changed"
        _warn(f"Print these again, since {why}: {_some(renewed)}")


def _orders(
    entries: Mapping[str, Entry], course: Course, shared: Mapping[str, Sequence[Passage]]
) -> Iterator[PaperOrder]:
    for key, entry in entries.items():
        outcome = entry.outcome()
        seed = key + record.basis(entry, outcome, course)
        spans = [range(passage.first, passage.last + 1) for passage in shared.get(key, ())]
        students = len(record.sitting(entry))
        yield PaperOrder(key, outcome.source, to_data(outcome.result), students, seed, spans)


def _set_paper(official: Official, order: PaperOrder) -> OralPaper:
    _, source, result, students, seed, shared = order
    try:
        return set_paper(official, source, from_data(result), students, seed, shared=shared)
    except Exception as error:
        # What comes from a worker is untrusted, and one odd file must not hold up a class.
        return _on_rules_alone(official.course, order, type(error).__name__)


def _on_rules_alone(
    course: Course, order: PaperOrder, why: str = "it took too long, or was killed"
) -> OralPaper:
    paper = set_paper(None, "", from_data(order.result), order.students, order.seed, course)
    paper.shown = list(range(1, MOST_LINES + 1))
    paper.note = (
        f"{_LOST} ({why}), so the questions are on the rules alone. Ask the students to find each "
        f"answer in their code. To try again, delete record/oral/{order.key}.json."
    )
    return paper


def _report_shares(
    directory: Path, graded: GradedClass, groups: Mapping[str, Sequence[Entry]], names: list[str]
) -> None:
    for ta, entries in groups.items():
        files = sheets.ta_files(ta)
        place = directory / sheets.FOLDER / files.sheets
        say(f"  {ta}: {count(len(entries), 'pair')}, in {place}, with {files.keys}")
    loads = [len(groups.get(name, ())) for name in names]
    if names and (set(groups) - set(names) or max(loads) - min(loads) > 1):
        _warn(
            f"Pairs keep the TA that {scoresheet.NAME} gives them, so they are not shared evenly "
            "among those you named. To share some out again, empty their ta cells and rerun this."
        )
    if graded.kind != "gradescope" and all(len(e.students) < 2 for e in graded.submissions):
        _warn("Every sheet is for one student. If they worked in pairs, give --roster FILE.")


def _report_times(
    directory: Path, graded: GradedClass, before: Mapping[str, Booking], now: Mapping[str, Booking]
) -> None:
    entries, zone = graded.submissions, graded.course.timezone
    given = sorted(
        (b.slot for key, b in now.items() if b != before.get(key)), key=lambda s: s.start
    )
    if given:
        span = given[0].when + f" to {given[-1].when}" * (len(given) > 1)
        say(f"Gave times to {count(len(given), 'pair')}: {span}" + f" ({zone})" * bool(zone) + ".")
        if given[0].start < _now(graded.course):
            _warn("Some of those times have passed. Check the dates before you send them out.")
        if not zone:
            _warn(
                "The course has no timezone, so a calendar takes these for its own local times. To "
                "name one, add `timezone` to the course file, and run hogstaff grade again."
            )
    changed = {key for key in now.keys() & before.keys() if now[key] != before[key]}
    unreachable = (s.name for e in entries for s in record.sitting(e) if not s.email)
    for text, who in (
        (
            "Tell these of their new time, place or TA",
            (e.name for e in entries if e.key in changed),
        ),
        (
            "These have no time yet, so give --slots FILE",
            (e.name for e in entries if e.key not in now),
        ),
        ("No email is known for these, so give --roster FILE with an email column", unreachable),
    ):
        if some := _some(who):
            _warn(f"{text}: {some}")
    if now:
        say(f"Times:       {directory / sheets.TIMES}, and a calendar-*.ics for each TA")


def _some(names: Iterable[str]) -> str:
    every = list(names)
    return "; ".join(every[:_MOST_LISTED]) + "; ..." * (len(every) > _MOST_LISTED)


def _warn(text: str) -> None:
    say("\n".join(wrap(text)), "yellow")
