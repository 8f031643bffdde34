"""`hogstaff grade hog|pig SOURCE --out DIR`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path

from hogkit.engine.report import show_points
from hogkit.terminal import count, say
from hogstaff import StaffError
from hogstaff.commands import (
    add_course_argument,
    add_seed_argument,
    add_uncontained,
    explain,
    given_course,
    say_list,
)
from hogstaff.commands.shared import (
    add_roster_argument,
    insist_on_own_folder,
    official_for,
    renew,
    say_notices,
    tell_news,
    working_in,
)
from hogstaff.course import GAMES
from hogstaff.formats.downloads import Submission, read_submissions
from hogstaff.formats.roster import read_roster
from hogstaff.formats.sheets import read_bytes
from hogstaff.marking.official import PYTHON, SEED_FILE
from hogstaff.marking.queue import mark_files, tell_settings
from hogstaff.outputs import insist_unpublished
from hogstaff.record import (
    FAULT,
    OTHER_RULES,
    MarkedClass,
    Record,
    has_record,
    open_record,
    take_in,
    take_in_sheets,
)
from hogstaff.reports import CLASS_PAGE, FEEDBACK, GRADES, TO_CHECK, Reports

_KINDS = {"folder": "one to a folder, zip or file", "file": "a single file"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "DIR remembers its course, seed and roster. Each SOURCE adds to its class. Exit status: 1 "
        "if the grader went wrong, or a file was written for other rules."
    )
    parser.add_argument("game", choices=GAMES)
    parser.add_argument(
        "source",
        metavar="SOURCE",
        type=Path,
        nargs="?",
        help="a Gradescope, Canvas, Moodle or Blackboard download, zipped or not; a folder with a "
        "sub-folder, zip or file for each student; or one file (default: what DIR has already)",
    )
    parser.add_argument(
        "--out",
        metavar="DIR",
        type=Path,
        required=True,
        help="where the marks and pages go; give it again to resume or to grade what changed",
    )
    parser.add_argument(
        "--restore",
        action="store_true",
        help="SOURCE's files count again, even where a later source has replaced them",
    )
    add_roster_argument(parser)
    add_course_argument(parser)
    add_seed_argument(parser)
    add_uncontained(parser)


def run(args: argparse.Namespace) -> int:
    submissions = _read(args)
    with working_in(args.out, create=bool(submissions)) as record:
        with record.lock:
            earlier = MarkedClass(record) if record.get("table") else None
            if earlier:
                take_in_sheets(earlier)  # What is typed there already is for the earlier files.
            with record.transaction():
                tell_settings(record, args.game, args.course, args.seed)
                marked = take_in(record, args.source, submissions, args.roster, args.restore)
                grader = official_for(record, marked.course, args.uncontained)
            _write_seed(record)
        tell_news(record)
        _say_settings(marked, earlier)
        due, files = marked.unmarked, marked.files
        try:
            mark_files(marked, grader, due)
        except KeyboardInterrupt:
            say("\nWhat was graded is saved. Run the same command to go on.")
            raise
        kept = len(files) - len(due)
        say(f"Graded {len(due)}" + (f"; {kept} unchanged since an earlier run." if kept else "."))
        reports = renew(record, ["grades"])
        if earlier and earlier.fingerprint != marked.fingerprint:
            say_list("The same file now gets another mark", list(_moved(earlier, reports.marked)))
        _say_summary(reports, args.out)
    return int(any(line.state in (FAULT, OTHER_RULES) for line in reports.overview.lines))


def _read(args: argparse.Namespace) -> list[Submission]:
    """Read all that was given, so that anything bad stops the run before it makes a folder."""
    insist_on_own_folder(args.out, args.source)
    if not has_record(args.out):
        insist_unpublished(args.out)
    if args.course:
        given_course(args.course).assignment(args.game)
    if not args.source:
        if args.restore:
            raise StaffError("--restore needs a SOURCE, whose files are to count again.")
        say("No SOURCE was given, so no download is read.")
        return []
    kind = ""
    if args.source.is_file() and has_record(args.out):
        with open_record(args.out, read_only=True) as record:
            kind = record.get("kind", "")
    submissions = read_submissions(args.source, args.game, skip=args.out, expected=kind)
    kind = submissions[0].kind
    if args.roster:
        read_roster(args.roster, read_bytes(args.roster), kind)
    described = _KINDS.get(kind, f"a {kind.capitalize()} download")
    say(f"{args.source}: {count(len(submissions), 'submission')} ({described}).")
    return submissions


def _write_seed(record: Record) -> None:
    with record.outputs() as outputs:
        outputs.write(SEED_FILE, record.get("seed") + "\n")


def _say_settings(marked: MarkedClass, earlier: MarkedClass | None) -> None:
    if earlier and earlier.fingerprint != marked.fingerprint:
        say("The course settings, the seed or the checks differ from the last run's.", "yellow")
    explain(f"Marking by {marked.in_force}, on Python {PYTHON}.")
    problem = marked.assignment.find("final_strategy")
    if marked.game == "hog" and problem and not problem.optional:
        rates = ", ".join(map(str, marked.course.thresholds))
        say(f"Problem {problem.number} earns its points at win rates of {rates}.")


def _moved(earlier: MarkedClass, marked: MarkedClass) -> Iterator[str]:
    was = {(pair.key, pair.file.text_digest): pair for pair in earlier.pairs}
    for pair in marked.pairs:
        same_file = was.get((pair.key, pair.file.text_digest))
        old, new = same_file and same_file.outcome.result, pair.outcome.result
        if old and new and old.points != new.points:
            yield f"{pair.name}: {show_points(old.points)}, now {show_points(new.points)}"


def _say_summary(reports: Reports, directory: Path) -> None:
    marked, overview = reports.marked, reports.overview
    say()
    if before := len(say_notices(marked.record, reports.notices, doubts_again=True)):
        say(f"{directory / TO_CHECK} also has {count(before, 'note')} from earlier runs.\n")
    if overview.late and not (marked.lateness == "flag" and marked.course.late_penalty):
        explain(f"{len(overview.late)} late. {overview.lateness}")
        say()
    if faults := sum(line.state == FAULT for line in overview.lines):
        blank = count(faults, "submission")
        say(f"The grader itself went wrong on {blank}, left blank. Run this again.\n", "red")
    say(f"Marks:      {directory / GRADES}")
    say(f"Class page: {directory / CLASS_PAGE}")
    say(f"Feedback:   {directory / FEEDBACK}")
