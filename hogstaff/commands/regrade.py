"""`hogstaff regrade DIR STUDENT FILE --reason TEXT`, and its --counts and --undo."""

from __future__ import annotations

import argparse
import hashlib
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from hogkit.grading import locate
from hogkit.grading.files import write_atomically
from hogkit.grading.report import show_total
from hogkit.grading.results import Failure
from hogkit.terminal import say, wrap
from hogstaff import StaffError
from hogstaff.commands.grade import grade_what_is_new
from hogstaff.course import add_course_argument, read_course
from hogstaff.formats.downloads.bundles import text_digest, text_of
from hogstaff.grade import store
from hogstaff.grade.decisions import mended
from hogstaff.grade.feedback import page_name
from hogstaff.grade.publish import publish
from hogstaff.grade.regrades import Regrade, files_of, ids_of, load_regrades, save_regrades
from hogstaff.grade.rerun import remembered_course
from hogstaff.grade.store import Entry, GradedClass, Outcome
from hogstaff.marking.official import Official, add_uncontained
from hogstaff.outputs import RECORD, claim
from hogstaff.people import whose


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It holds for the whole pair, and outlasts new runs until a new file arrives."
    add = parser.add_argument
    add("directory", metavar="DIR", type=Path, help="the --out folder of `hogstaff grade`")
    add("student", metavar="STUDENT", help="an id, an email, a full name or a submission's key")
    add("file", metavar="FILE", nargs="?", help="the mended file")
    add("--reason", metavar="TEXT", default="", help="why, for the record; needed with FILE")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--counts", action="store_true", help="of partners' differing files, STUDENT's counts")
    add("--undo", action="store_true", help="take back the last regrade or --counts for STUDENT")
    add_course_argument(parser)
    add_uncontained(parser)
    parser.set_defaults(seed=None)


def run(args: argparse.Namespace) -> int:
    if bool(args.file) == (args.counts or args.undo):
        raise StaffError("Give one of these: a mended FILE with --reason, --counts, or --undo.")
    if args.file and not args.reason.strip():
        raise StaffError('Say why, for the record, as in: --reason "a colon was missing"')
    directory, args.reason = args.directory, " ".join(args.reason.split())
    store.load_class(directory)  # Before the lock, which would make a folder.
    with claim(directory) as outputs:
        graded = store.load_class(directory)
        pair, part = _find(graded, args.student, exactly=args.counts)
        before = pair.outcome()
        if args.undo and not pair.decisions:
            publish(graded, outputs)  # An undo that was stopped may have left them out of date.
            raise StaffError(f"There is no regrade to undo for {pair.name}.")
        regrades = _undone(args, pair) if args.undo else _added(args, graded, pair, part)
        # The one write that decides: a run that is killed before it has changed no mark.
        save_regrades(directory, regrades)
        graded = store.load_class(directory)
        publish(graded, outputs)
    now = next(entry for entry in graded.submissions if entry.key == pair.key)
    say("\n".join(wrap(f"{now.name}: was {_mark(before)}, now {_mark(now.outcome())}.")))
    if now.state != store.GRADED:
        say("\n".join(wrap(now.status)), "yellow")
    say(f"Feedback: {directory / page_name(now)}")
    if not args.undo:
        say("To take this back, use --undo.")
    say("Totals and final pages follow when you next run `hogstaff gradebook` and `feedback`.")
    return 0


def _find(graded: GradedClass, student: str, exactly: bool) -> tuple[Entry, Entry]:
    """Return STUDENT's pair, and their own submission in it. EXACTLY, there must be a choice."""
    pair, own = whose(student, graded.submissions)
    parts = [part for part in pair.parts if part.key in own]
    if exactly and len(pair.parts) == 1:
        raise StaffError(f"{pair.name} handed in only once, so there is nothing to choose between.")
    if exactly and (len(parts) != 1 or parts[0].reason):
        keys = ", ".join(part.key for part in pair.parts if not part.reason) or "none is usable"
        raise StaffError(f"{student} has no one file of their own. Give its key instead: {keys}.")
    return pair, (parts or pair.parts)[0]


def _now() -> str:
    return f"{datetime.now().astimezone():%Y-%m-%d %H:%M %Z}"


def _added(
    args: argparse.Namespace, graded: GradedClass, pair: Entry, part: Entry
) -> list[Regrade]:
    """Return all the folder's regrades, with the new one last."""
    regrades = load_regrades(args.directory)
    made = Regrade(part.key, pair.name, ids_of(part), files_of(pair), args.reason, _now())
    if args.file:
        made = _mend(args, graded, pair, made)
    # The same command again, as after a stop, must not need undoing twice.
    is_repeat = any(replace(last, when=made.when) == made for last in pair.decisions[-1:])
    return regrades if is_repeat else [*regrades, made]


def _undone(args: argparse.Namespace, pair: Entry) -> list[Regrade]:
    """Return all the folder's regrades, with PAIR's last marked as undone."""
    regrades, last = load_regrades(args.directory), pair.decisions[-1]
    position = len(regrades) - 1 - regrades[::-1].index(last)
    regrades[position] = replace(last, undone=f"{_now()}: {args.reason}" if args.reason else _now())
    say("\n".join(wrap(f"Undone: {last}")))
    return regrades


def _mend(args: argparse.Namespace, graded: GradedClass, pair: Entry, made: Regrade) -> Regrade:
    """Keep and mark the mended file. It is in force only once the regrade returned is saved."""
    try:
        filename, data = locate.find(args.file, graded.game)
    except Failure as failure:
        raise StaffError(failure.what) from None
    text = text_of(filename, data)
    if not text or locate.game_of(data) not in ("", graded.game):
        raise StaffError(f"{args.file} is not a {graded.game}.py that can be marked.")
    regrade = replace(
        made,
        filename=filename,
        digest=hashlib.sha256(data).hexdigest(),
        text_digest=text_digest(text),
    )
    grader = _grader(args, graded)
    write_atomically(regrade.path(args.directory), data)
    entry = mended(pair, regrade, graded.fingerprint)
    grade_what_is_new(grader, graded.game, [(entry, lambda: data)])
    if entry.result is None:
        raise StaffError(f"{entry.status} Nothing was changed: run this again.")
    return regrade


def _grader(args: argparse.Namespace, graded: GradedClass) -> Official:
    """Return the grader that the rest of the class had, as far as that can be."""
    course = read_course(args.course) if args.course else remembered_course(graded)
    # A folder that doesn't know its course can have had only thresholds of its own.
    has_new_settings = course.points or course.due or course.late_penalty
    was_possible = course.rules.is_classic and not (graded.knows_course or has_new_settings)
    if course != graded.course and not was_possible:
        raise StaffError("That is not this folder's course. Change it with `hogstaff grade`.")
    download = [Path(graded.source)] if graded.source and Path(graded.source).exists() else []
    grader = Official.from_args(args, args.directory, course, [args.directory / RECORD, *download])
    if grader.fingerprint(graded.game) != graded.fingerprint:
        say("The checks have changed since the rest of the class was graded.", "yellow")
    return grader


def _mark(outcome: Outcome) -> str:
    return show_total(outcome.result) if outcome.result else f"unmarked ({outcome.state})"
