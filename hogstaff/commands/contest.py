"""`hogstaff contest SOURCE --out DIR`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from hogkit.grading.assignment import load_assignment
from hogkit.terminal import count, say
from hogstaff import StaffError, contest
from hogstaff.commands import MOST_LISTED, add_course_argument, given_course, say_list, say_notices
from hogstaff.commands.shared import (
    add_roster_argument,
    add_uncontained,
    insist_on_own_folder,
    official_for,
    open_class,
    renew,
    working_in,
)
from hogstaff.contest import Entrant, Standing
from hogstaff.formats.downloads import read_submissions
from hogstaff.record import (
    WAITING,
    MarkedClass,
    course_of,
    has_record,
    input_paths,
    tell_course,
    tell_roster,
    unmarked_class,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "DIR remembers the course, the roster and --pseudonyms."
    add = parser.add_argument
    add("source", metavar="SOURCE", type=Path, help="the class's files, or their marks folder")
    add("--out", metavar="DIR", type=Path, required=True, help="where the results go")
    add(
        "--pseudonyms",
        action=argparse.BooleanOptionalAction,
        help=f"show made-up names; the key is in DIR/{contest.NOTES}",
    )
    add_course_argument(parser)
    add_roster_argument(parser)
    add_uncontained(parser)


def run(args: argparse.Namespace) -> int:
    directory, private = args.out, args.out / contest.PRIVATE
    _insist_safe(args)
    # The class's marks folder is SOURCE itself, or one that DIR lies in.
    marks = next(filter(has_record, (args.source, directory, *directory.resolve().parents)), None)
    is_marked, ours = marks == args.source, marks or directory
    submissions = [] if is_marked else read_submissions(args.source, "hog", skip=ours)
    given_course(args.course)
    with ExitStack() as stack:
        marked = _marked_class(stack, marks, args) if marks else None
        private.mkdir(mode=0o700, parents=True, exist_ok=True)
        own = stack.enter_context(working_in(private, create=True))
        with own.transaction():
            tell_course(own, args.course, load_assignment("hog"))
            if args.pseudonyms is not None:
                own.set("pseudonyms", args.pseudonyms)
            course = marked.course if marked and not own.get("course file") else course_of(own)
            if not marked:
                tell_roster(own, args.roster)
            secret = [args.source, *(input_paths(marked.record) if marked else ())]
            if not marked or submissions:
                rosters = marked.record if marked else own
                marked = unmarked_class(rosters, course, "hog", args.source, submissions)
            official = official_for(own, course, args.uncontained, secret)
        say(f"{args.source}: {count(len(marked.pairs), 'submission')}.")
        if not course.rules.is_classic:
            say(f"The course's rules: {', '.join(course.rules.choice.values())}.")
        say_notices([*marked.notices, *marked.absences(marked.absent)], MOST_LISTED)
        entries = contest.enter(official, marked, own)
        order = contest.hold(own, entries, contest.house_entries(official), course.rules)
    _say_summary(directory, order, entries)
    faults = any(entry.tabled.reason == contest.FAULT for entry in entries)
    return int(faults or all(standing.house for standing in order))


def _insist_safe(args: argparse.Namespace) -> None:
    directory = args.out
    insist_on_own_folder(directory, args.source)
    for name in () if has_record(directory / contest.PRIVATE) else (*contest.PUBLIC, contest.NOTES):
        if (directory / name).exists():
            raise StaffError(
                f"{directory / name} would be replaced, and no record shows that it is from an "
                "earlier contest. Move it, or give --out another folder."
            )


def _marked_class(stack: ExitStack, marks: Path, args: argparse.Namespace) -> MarkedClass:
    record = stack.enter_context(open_class(marks, args.roster, args.uncontained))
    marked = renew(record).marked
    if marked.game != "hog":
        raise StaffError(f"{marks} holds the marks for Pig, and the contest is for Hog.")
    if marks == args.source and any(pair.outcome.state == WAITING for pair in marked.pairs):
        raise StaffError(f"{marks} is only partly marked. Run hogstaff grade again first.")
    return marked


def _say_summary(directory: Path, order: Sequence[Standing], entries: Sequence[Entrant]) -> None:
    ranked = [standing for standing in order if not standing.house]
    matches = count(len(ranked) * (len(ranked) - 1) // 2, "match", "matches")
    say(f"{count(len(ranked), 'entry', 'entries')} played {matches}.")
    for one in ranked[:3] if len(ranked) > 1 else ():
        say(f"  {one.rank}. {one.name}: won {one.won}, mean rate {one.mean:.5f}")
    rest = "The staff's file lists the other {}."
    left_out = [f"{e.real_name}: {e.tabled.reason}" for e in entries if e.tabled.reason]
    say_list("Left out", left_out, rest)
    if any(entry.tabled.reason == contest.UNCHOSEN for entry in entries):
        say("To choose a file, use hogstaff grade and then hogstaff regrade. Then run this again,")
        say("with the marks folder as SOURCE.")
    groups = [[entry.real_name for entry in group] for group in contest.identical(entries)]
    same = [", ".join(g[:MOST_LISTED]) + (", ..." if g[MOST_LISTED:] else "") for g in groups]
    say_list("Groups with identical strategies, which simple ones can be by chance", same, rest)
    say(f"\nFor the screen:  {directory / contest.PAGE}")
    say(f"Results:         {directory / contest.STANDINGS}, {directory / contest.MATCHES}")
    say(f"For staff alone: {directory / contest.NOTES} (real names, details). Don't publish it.")
