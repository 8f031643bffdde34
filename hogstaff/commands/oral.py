"""`hogstaff oral DIR --tas NAME ...`, or `--slots FILE`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hogkit.grading.results import from_data, to_data
from hogkit.terminal import count, say
from hogstaff import StaffError, notices
from hogstaff.course import Course
from hogstaff.formats.slots import read_slots, wall_clock
from hogstaff.grade.publish import open_class
from hogstaff.grade.store import WAITING, Entry, GradedClass, load_class
from hogstaff.gradebook import scoresheet
from hogstaff.marking.official import Official, add_uncontained
from hogstaff.oral import record, sheets
from hogstaff.oral.excerpt import MOST_LINES
from hogstaff.oral.ladder import OralPaper, set_paper
from hogstaff.oral.messages import MOST_LISTED, report_shares, report_times, some, warn
from hogstaff.oral.program import HogFile
from hogstaff.oral.schedule import Schedule, by_ta, share, ta_names
from hogstaff.outputs import Outputs, claim
from hogstaff.people import add_roster_argument, typed_key
from hogstaff.progress import map_on_all_cores
from hogstaff.similar import Passage, kept_earlier, shared_passages

SECONDS_FOR_A_PAIR = 60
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
        notices.show(graded.notices, MOST_LISTED)
        if graded.game == "hog" and graded.assignment.oral_points:
            _prepare(args, outputs, graded, names)
        else:
            _do_without(directory, graded, names)
    say(f"Score sheet: {directory / scoresheet.NAME}, explained in {scoresheet.GUIDE}")
    return 0


def _do_without(directory: Path, graded: GradedClass, names: list[str]) -> None:
    kept = scoresheet.assigned_tas(directory, graded)
    keys = [entry.key for entry in graded.submissions]
    scoresheet.write_score_sheet(directory, graded, share(keys, names, kept) if names else kept)
    why = "This course has `oral: 0`" if graded.game == "hog" else "Pig has no oral part"
    warn(f"{why}, so there are no sheets and no times. TAs can still override marks.")


def _prepare(
    args: argparse.Namespace, outputs: Outputs, graded: GradedClass, names: list[str]
) -> None:
    directory = outputs.directory
    schedule = Schedule(directory, graded.submissions)
    before = dict(schedule.bookings)
    tas = _assign(args, graded, schedule, names)
    shared = _shared(directory, graded)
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
    report_shares(directory, graded, groups, [] if schedule.bookings else names)
    if schedule.bookings:
        report_times(directory, graded, before, bookings)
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
    now = wall_clock(course.timezone)
    free = read_slots(args.slots, (course.due or now).date())
    offering = ta_names(slot.ta for slot in free)
    length = timedelta(minutes=args.minutes) if args.minutes else None
    tas = schedule.fill(free, length, names or offering, kept, again, now)
    busy = set(map(typed_key, tas.values()))
    if idle := [name for name in offering if typed_key(name) not in busy]:
        warn(f"In {args.slots}, but with no pairs: {some(idle)}")
    if outside := schedule.follow_places(free, tas):
        warn(
            f"These keep times that {args.slots} doesn't have. To move one, add --rebook STUDENT: "
            + some(entry.name for entry in graded.submissions if entry.key in outside)
        )
    return tas


def _shared(directory: Path, graded: GradedClass) -> dict[str, list[Passage]]:
    """Return the passages that each pair shares, but for those that only optional problems use."""
    texts = {entry.key: entry.source for entry in graded.submissions}
    found = shared_passages(texts, graded.course, graded.game, kept_earlier(directory))
    for key in filter(found.get, list(found)):
        program = HogFile(texts[key], graded.course)
        found[key] = [p for p in found[key] if not program.is_optional(range(p.first, p.last + 1))]
    return found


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
                warn(f"{due[order.key].name}: {paper.note}")
    kept = len(graded.submissions) - len(due)
    say(f"Set questions for {count(len(due), 'pair')}" + f"; {kept} keep theirs" * bool(kept) + ".")
    if renewed:
        why = "their code, verdicts, partners or course have changed"
        warn(f"Print these again, since {why}: {some(renewed)}")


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
