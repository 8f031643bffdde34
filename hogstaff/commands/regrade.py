"""`hogstaff regrade DIR STUDENT FILE --reason TEXT`, and its --counts, --remove and --undo."""

from __future__ import annotations

import argparse
import shlex

from hogkit.engine.report import show_total
from hogkit.terminal import say
from hogstaff import StaffError
from hogstaff.commands import add_course_argument, add_uncontained, explain, given_course
from hogstaff.commands.shared import add_directory, official_for, open_class, renew
from hogstaff.marking.queue import mark_files, take_mended
from hogstaff.record import (
    GRADED,
    File,
    MarkedClass,
    Outcome,
    choose,
    mend,
    remove,
    take_back,
    take_in_sheets,
)
from hogstaff.reports import page_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "A regrade holds for the whole pair, and lasts until a new file arrives."
    add_directory(parser)
    add = parser.add_argument
    add("student", metavar="STUDENT", help="an id, an email, a full name or a submission's key")
    add("file", metavar="FILE", nargs="?", help="the mended file")
    add("--reason", metavar="TEXT", default="", help="why, for the record; needed with FILE")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--counts", action="store_true", help="of partners' differing files, STUDENT's counts")
    add("--remove", action="store_true", help="take STUDENT, or that submission, out of the class")
    add("--undo", action="store_true", help="take back the last of these for STUDENT")
    add_course_argument(parser)
    add_uncontained(parser)


def run(args: argparse.Namespace) -> int:
    if bool(args.file) == (args.counts or args.remove or args.undo):
        raise StaffError(
            "Give one of these: a mended FILE with --reason, --counts, --remove or --undo."
        )
    student, reason = args.student.strip(), " ".join(args.reason.split())
    if args.file and not reason:
        raise StaffError('Say why, for the record, as in: --reason "a colon was missing"')
    with open_class(args.directory, uncontained=args.uncontained) as record:
        file = _mark_mended(args, MarkedClass(record)) if args.file else None
        with record.lock:
            before = MarkedClass(record)
            take_in_sheets(before)  # What is typed there already is for the earlier file.
            act = choose if args.counts else remove if args.remove else take_back
            try:
                made = mend(before, student, file, reason) if file else act(before, student, reason)
            finally:  # Even a refusal renews them, since a run that was stopped may not have.
                after = renew(record).marked
        explain(f"Undone: {made}" if args.undo else str(made))
        was, now = before.pair_with(made.handin), after.pair_with(made.handin)
        if now:
            change = f"was {_mark(was.outcome)}, now " if was else ""
            explain(f"{now.name}: {change}{_mark(now.outcome)}.")
            if now.outcome.state != GRADED:
                explain(now.outcome.status, colour="yellow")
            say(f"Feedback: {args.directory / page_name(now)}")
    if not args.undo:
        words = ["hogstaff", "regrade", str(args.directory), student, "--undo"]
        say(f"To take this back: {shlex.join(words)}")
    return 0


def _mark_mended(args: argparse.Namespace, marked: MarkedClass) -> File:
    marked.find(args.student)
    if args.course and given_course(args.course) != marked.course:
        raise StaffError("That is not this folder's course. Change it with `hogstaff grade`.")
    record, file = marked.record, take_mended(marked, args.file)
    explain(f"Marking it by {marked.in_force}.")
    if not marked.outcome(file).result:
        mark_files(marked, official_for(record, marked.course, args.uncontained), [file])
    if not marked.outcome(file).result:
        raise StaffError(f"{marked.outcome(file).status} Nothing was changed: run this again.")
    return file


def _mark(outcome: Outcome) -> str:
    return show_total(outcome.result) if outcome.result else f"unmarked ({outcome.state})"
