"""`hogstaff grade hog|pig SOURCE --out DIR`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from hogkit.terminal import count, say, wrap
from hogstaff import StaffError, official
from hogstaff.grade import store
from hogstaff.grade.marking import Job, lost, mark
from hogstaff.grade.outputs import CLASS_PAGE, FEEDBACK, GRADES, Outputs, claim
from hogstaff.grade.overview import Overview
from hogstaff.grade.publish import publish
from hogstaff.progress import map_on_all_cores
from hogstaff.sources import Submission, read_submissions

_MOST_LISTED = 10
_KINDS = {"folder": "one to a folder, zip or file", "file": "a single file"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", choices=sorted(official.ASSIGNMENTS))
    parser.add_argument(
        "source",
        metavar="SOURCE",
        type=Path,
        help="a Gradescope, Canvas or Moodle download, zipped or not; a folder with a "
        "sub-folder, zip or file for each student; or one file",
    )
    parser.add_argument(
        "--out",
        metavar="DIR",
        type=Path,
        required=True,
        help="where the marks and pages go; give it again to resume or to grade what changed",
    )
    official.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    game, directory = args.game, args.out
    earlier = _earlier_class(directory, args.source, game)
    submissions = read_submissions(args.source, game, skip=directory)
    kind = submissions[0].kind
    described = _KINDS.get(kind, f"a {kind.capitalize()} download")
    say(f"{args.source}: {count(len(submissions), 'submission')} ({described}).")
    with claim(directory):
        grader = official.Official.from_args(args, keep_seed_in=directory)
        graded = store.save_class(directory, game, submissions, grader.fingerprint(game))
        if earlier and earlier.fingerprint != graded.fingerprint:
            say("The course settings, the seed or the checks differ from the last run's.", "yellow")
        if game == "hog":
            rates = ", ".join(map(str, grader.thresholds))
            say(f"Problem 9 earns its points at win rates of {rates}.")
        try:
            _grade_what_is_new(grader, graded, submissions)
        except KeyboardInterrupt:
            say("\nWhat was graded is saved. Run the same command to go on.")
            raise
        outputs = Outputs(directory)
        try:
            overview = publish(graded, official.ASSIGNMENTS[game], outputs)
        finally:
            for path, copy in outputs.copies:
                say(f"{path} had been edited. The edited one is kept as {copy.name}.", "yellow")
    _say_summary(overview, directory, _keys(earlier) - _keys(graded))
    return int(any(line.state == store.FAULT for line in overview.lines))


def _earlier_class(directory: Path, source: Path, game: str) -> store.GradedClass | None:
    """Check that DIRECTORY can take this class, and return what it holds so far."""
    if directory.exists() and not directory.is_dir():
        raise StaffError(f"{directory} is a file. Give a folder after --out.")
    if directory.resolve() == source.resolve():
        raise StaffError("Give --out a folder of its own, not the one with the submissions.")
    if not store.has_class(directory):
        return None
    earlier = store.load_class(directory)
    if earlier.game != game:
        theirs = earlier.game.capitalize()
        raise StaffError(f"{directory} holds the marks for {theirs}. Give --out another folder.")
    return earlier


def _keys(graded: store.GradedClass | None) -> set[str]:
    return {entry.key for entry in graded.submissions} if graded else set()


def _grade_what_is_new(
    grader: official.Official, graded: store.GradedClass, submissions: Sequence[Submission]
) -> None:
    usable = [pair for pair in zip(graded.submissions, submissions) if not pair[0].reason]
    due = [pair for pair in usable if pair[0].state in (store.WAITING, store.FAULT)]
    # Identical files share a stamp, and so one grading.
    by_stamp = {entry.stamp: (entry, submission) for entry, submission in due}
    jobs = (Job(stamp, s.filename, s.read()) for stamp, (_, s) in by_stamp.items())
    work = partial(mark, grader, graded.game)
    # Only this process saves, so a worker that is being killed can never record a false failure.
    for job, marked in map_on_all_cores(work, jobs, "Grading", len(by_stamp), if_lost=lost):
        by_stamp[job.stamp][0].save(*marked)
    kept = len(usable) - len(due)
    say(f"Graded {len(due)}" + (f"; {kept} unchanged since an earlier run." if kept else "."))


def _say_summary(overview: Overview, directory: Path, gone: set[str]) -> None:
    if gone:
        some = ", ".join(sorted(gone)[:_MOST_LISTED]) + (", ..." * (len(gone) > _MOST_LISTED))
        say(f"No longer in the source, and so left out ({len(gone)}): {some}", "yellow")
    # What has no mark comes first.
    if flagged := sorted(overview.flagged, key=lambda line: line.points is not None):
        say(f"\nTo look at ({len(flagged)}):", "yellow")
        for line in flagged[:_MOST_LISTED]:
            say("\n".join(wrap(f"{line.name}: {line.status}", "  - ")))
        if len(flagged) > _MOST_LISTED:
            say(f"  The class page lists the other {len(flagged) - _MOST_LISTED}.")
    if faults := sum(line.state == store.FAULT for line in overview.lines):
        blank = count(faults, "submission")
        say(f"\nThe grader itself went wrong on {blank}, left blank. Run this again.", "red")
    say(f"\nMarks:      {directory / GRADES}")
    say(f"Class page: {directory / CLASS_PAGE}")
    say(f"Feedback:   {directory / FEEDBACK}")
