"""`hogstaff oral DIR --tas NAME ...`, or `--slots FILE`."""

from __future__ import annotations

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path

from hogkit.terminal import count, say
from hogstaff import StaffError
from hogstaff.commands import add_uncontained, explain
from hogstaff.commands.shared import (
    add_directory,
    add_roster_argument,
    add_tas_argument,
    made,
    official_for,
    open_class,
    renew,
    say_notices,
    tas_given,
)
from hogstaff.formats.slots import wall_clock
from hogstaff.notices import some
from hogstaff.oral import papers, sheets
from hogstaff.oral.schedule import Plan, by_ta
from hogstaff.record import (
    SCORES,
    WAITING,
    Booking,
    MarkedClass,
    Pair,
    forget_papers,
    load_paper,
    take_in_sheets,
)
from hogstaff.reports import GUIDE

_MINUTES = range(5, 121)
_NO_ORAL = {"hog": "This course has `oral: 0`", "pig": "Pig has no oral part"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "DIR remembers the TAs and the slots, and each pair's TA, time and questions. To "
        "move a pair to another TA, change its ta cells in DIR/scores.csv and run it again."
    )
    add_directory(parser)
    add = parser.add_argument
    add_tas_argument(
        parser,
        "who shares the pairs that have no TA yet, with spaces or commas between "
        "(default: as before, or those in --slots, or the site's)",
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
    add("--new-questions", action="store_true", help="set every pair's questions again")
    add_roster_argument(parser)
    add_uncontained(parser)


def run(args: argparse.Namespace) -> int:
    if args.minutes is not None and args.minutes not in _MINUTES:
        raise StaffError(f"--minutes should be {_MINUTES[0]} to {_MINUTES[-1]}.")
    with open_class(args.directory, args.roster, args.uncontained) as record:
        with record.lock:
            marked = _ready_class(MarkedClass(record))
            has_oral = bool(marked.assignment.oral_points)
            _plan(args, marked)  # So that a refusal doesn't wait for the questions.
        say_notices(record, marked.notices)
        if args.new_questions:
            forget_papers(record)
        # This takes long, so the folder is left free. Whatever changes meanwhile is done below.
        shared = papers.shared_by_pair(marked) if has_oral else {}
        due = _set_questions(marked, shared, args.uncontained) if has_oral else {}
        with record.lock:
            marked = _ready_class(MarkedClass(record))
            plan = _plan(args, marked)
            if has_oral:
                _set_questions(marked, shared, args.uncontained)
            plan.save()  # Before any file that could be sent out shows a time.
            renew(record, ["sheet"], making="oral")
            if has_oral:
                _say_questions(plan, due)
                _write_sheets(plan, shared)
            else:
                why = _NO_ORAL[marked.game]
                _warn(f"{why}, so there are no sheets and no times. TAs can still override marks.")
    say(f"Score sheet: {args.directory / SCORES}, explained in {GUIDE}")
    return 0


def _plan(args: argparse.Namespace, marked: MarkedClass) -> Plan:
    return Plan(marked, tas_given(args.tas), args.slots, args.minutes, args.rebook)


def _ready_class(marked: MarkedClass) -> MarkedClass:
    if waiting := sum(pair.outcome.state == WAITING for pair in marked.pairs):
        left = f"{marked.record.directory} has {count(waiting, 'submission')} not graded yet"
        raise StaffError(f"{left}. Run hogstaff grade again first.")
    if theirs := marked.written_for:
        raise StaffError(f"Most files were written for `{theirs}`. Give `grade` that --course.")
    take_in_sheets(marked)
    return marked


def _set_questions(
    marked: MarkedClass, shared: papers.Shared, uncontained: bool
) -> dict[Pair, bool]:
    """Return the pairs whose questions were set, each with whether it had others before."""
    stale = (pair for pair in marked.pairs if not papers.paper_for(pair))
    due = {pair: bool(load_paper(marked.record, pair.key)[0]) for pair in stale}
    if due:
        official = official_for(marked.record, marked.course, uncontained)
        for trouble in papers.set_papers(official, list(due), shared):
            _warn(trouble)
    return due


def _say_questions(plan: Plan, due: Mapping[Pair, bool]) -> None:
    pairs = plan.marked.pairs
    kept = len(pairs) - len(due)
    rest = f"; {kept} keep theirs" if kept else ""
    rules = plan.marked.in_force
    explain(f"Set questions for {count(len(due), 'pair')}{rest}. They follow {rules}.")
    stale = plan.changed("sheets", {pair.key: (pair.name, pair.source) for pair in pairs})
    stale |= {pair.key for pair, had_others in due.items() if had_others}
    if names := some(pair.name for pair in pairs if pair.key in stale):
        _warn(f"Print these again, since their questions or names have changed: {names}")


def _write_sheets(plan: Plan, shared: papers.Shared) -> None:
    marked, directory = plan.marked, plan.marked.record.directory
    shares = by_ta(plan.tas, plan.names)
    groups = {ta: [p for p in marked.pairs if p.key in keys] for ta, keys in shares.items()}
    bookings = plan.schedule.in_force(plan.tas)
    with marked.record.outputs() as outputs:
        writer = sheets.SheetWriter(outputs, marked, bookings, shared)
        writer.write_all(groups, plan.before.values())
    made(marked, "oral")
    for warning in plan.warnings:
        _warn(warning)
    _say_shares(directory, marked, groups, [] if plan.schedule.bookings else plan.names)
    if plan.schedule.bookings:
        _say_times(plan, bookings)
    say(f"Index:       {directory / sheets.INDEX}")


def _say_shares(
    directory: Path, marked: MarkedClass, groups: Mapping[str, Sequence[Pair]], names: list[str]
) -> None:
    for ta, pairs in groups.items():
        files = sheets.ta_files(ta)
        place = directory / sheets.FOLDER / files.sheets
        say(f"  {ta}: {count(len(pairs), 'pair')}, in {place}, with {files.keys}")
    loads = [len(groups.get(name, ())) for name in names]
    if names and (set(groups) - set(names) or max(loads) - min(loads) > 1):
        _warn(
            f"Pairs keep the TA that {SCORES} gives them, so they are not shared evenly "
            "among those you named. To share some out again, empty their ta cells and rerun this."
        )
    if marked.kind != "gradescope" and all(len(pair.students) < 2 for pair in marked.pairs):
        _warn("Every sheet is for one student. If they worked in pairs, give --roster FILE.")


def _say_times(plan: Plan, now: Mapping[str, Booking]) -> None:
    before, directory = plan.before, plan.marked.record.directory
    pairs, zone = plan.marked.pairs, plan.marked.course.timezone
    new = (booking.slot for key, booking in now.items() if booking != before.get(key))
    given = sorted(new, key=lambda slot: slot.start)
    if given:
        span = given[0].when + (f" to {given[-1].when}" if given[1:] else "")
        say(f"Gave times to {count(len(given), 'pair')}: {span}" + (f" ({zone})." if zone else "."))
        if given[0].start < wall_clock(zone):
            _warn("Some of those times have passed. Check the dates before you send them out.")
        if not zone:
            _warn(
                "The course has no timezone, so a calendar takes these for its own local times. To "
                "name one, add `timezone` to the course file, and run this again."
            )
    changed = {key for key in now.keys() & before.keys() if now[key] != before[key]}
    changed |= plan.changed("times", {key: booking.slot for key, booking in now.items()})
    moved = (pair.name for pair in pairs if pair.key in changed)
    waiting = (pair.name for pair in pairs if pair.key not in now)
    unreachable = (who.name for pair in pairs for who in papers.sitting(pair) if not who.email)
    for text, who in (
        ("Tell these of their new time, place or TA", moved),
        ("These have no time yet, so give --slots FILE", waiting),
        ("No email is known for these, so give --roster FILE with an email column", unreachable),
    ):
        if names := some(who):
            _warn(f"{text}: {names}")
    if now:
        say(f"Times:       {directory / sheets.TIMES}, and a calendar-*.ics for each TA")


def _warn(text: str) -> None:
    explain(text, colour="yellow")
