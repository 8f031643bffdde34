"""`hogstaff grade hog|pig SOURCE --out DIR`."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from hogkit.terminal import count, say
from hogstaff import StaffError
from hogstaff.course import GAMES, Course, read_course
from hogstaff.formats.downloads import Submission, read_submissions
from hogstaff.grade import marking, rerun, store, summary
from hogstaff.grade.decisions import mended
from hogstaff.grade.publish import publish
from hogstaff.grade.regrades import load_regrades
from hogstaff.marking import official
from hogstaff.outputs import RECORD, claim
from hogstaff.people import add_roster_argument, pair_up
from hogstaff.progress import map_on_all_cores

Reader = Callable[[], bytes]

_KINDS = {"folder": "one to a folder, zip or file", "file": "a single file"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "DIR remembers its course, seed and roster: give each only to change it."
    parser.add_argument("game", choices=GAMES)
    parser.add_argument(
        "source",
        metavar="SOURCE",
        type=Path,
        help="a Gradescope, Canvas, Moodle or Blackboard download, zipped or not; a folder with a "
        "sub-folder, zip or file for each student; or one file",
    )
    parser.add_argument(
        "--out",
        metavar="DIR",
        type=Path,
        required=True,
        help="where the marks and pages go; give it again to resume or to grade what changed",
    )
    add_roster_argument(parser)
    official.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    game, directory = args.game, args.out
    earlier = _earlier_class(args)
    course = _course(args.course, earlier)
    course.assignment(game)  # Bad points or a bad roster stop the run before it changes anything.
    submissions = read_submissions(args.source, game, skip=directory)
    pair_up(submissions, args.roster or store.kept_roster(directory))
    kind = submissions[0].kind
    described = _KINDS.get(kind, f"a {kind.capitalize()} download")
    say(f"{args.source}: {count(len(submissions), 'submission')} ({described}).")
    gone = rerun.left_out(earlier, submissions) if earlier else []
    # So many gone is hardly the same class's download, and more likely one student's file.
    mostly_gone = len(gone) >= len(submissions)
    if mostly_gone:
        rerun.confirm_dropping(gone, directory)
    with claim(directory) as outputs:
        private = [args.source, directory / RECORD, *filter(None, [args.roster])]
        grader = official.Official.from_args(args, directory, course, private)
        if args.roster:
            store.keep_roster(directory, args.roster)
        source = str(args.source.resolve())
        fingerprint = grader.fingerprint(game)
        saved = store.save_class(directory, game, submissions, fingerprint, course, source)
        _say_settings(saved, earlier)
        graded = store.load_class(directory, args.roster)
        try:
            grade_what_is_new(grader, game, _files(saved, submissions, graded))
        except KeyboardInterrupt:
            say("\nWhat was graded is saved. Run the same command to go on.")
            raise
        overview = publish(graded, outputs)
    if earlier:
        rerun.say_changes(earlier, graded, gone)
    if earlier and mostly_gone:
        rerun.say_way_back(earlier, directory)
    summary.say_summary(overview, directory)
    return int(any(line.state == store.FAULT for line in overview.lines))


def _earlier_class(args: argparse.Namespace) -> store.GradedClass | None:
    """Check that the --out folder can take this class, and return what it holds so far."""
    directory = args.out
    if directory.exists() and not directory.is_dir():
        raise StaffError(f"{directory} is a file. Give a folder after --out.")
    if directory.resolve() == args.source.resolve():
        raise StaffError("Give --out a folder of its own, not the one with the submissions.")
    load_regrades(directory)
    if not store.has_class(directory):
        return None
    earlier = store.load_class(directory, args.roster)
    if earlier.game != args.game:
        theirs = earlier.game.capitalize()
        raise StaffError(f"{directory} holds the marks for {theirs}. Give --out another folder.")
    return earlier


def _course(path: Path | None, earlier: store.GradedClass | None) -> Course:
    return rerun.remembered_course(earlier) if earlier and not path else read_course(path)


def _say_settings(graded: store.GradedClass, earlier: store.GradedClass | None) -> None:
    if earlier and earlier.fingerprint != graded.fingerprint:
        say("The course settings, the seed or the checks differ from the last run's.", "yellow")
    if graded.game == "hog" and (problem := graded.assignment.find("final_strategy")):
        rates = ", ".join(map(str, graded.course.thresholds))
        if not problem.optional:
            say(f"Problem {problem.number} earns its points at win rates of {rates}.")


def _files(
    saved: store.GradedClass, submissions: Sequence[Submission], graded: store.GradedClass
) -> list[tuple[store.Entry, Reader]]:
    """Return every file that was handed in, whether or not it counts, and every mended one."""
    files: list[tuple[store.Entry, Reader]] = [
        (entry, submission.read)
        for entry, submission in zip(saved.submissions, submissions)
        if not entry.reason
    ]
    # One that is not in force now will be, if a later one is undone.
    return files + [
        (mended(pair, made, graded.fingerprint), partial(made.read, pair.directory))
        for pair in graded.submissions
        for made in pair.decisions
        if made.filename
    ]


def grade_what_is_new(
    grader: official.Official, game: str, files: Sequence[tuple[store.Entry, Reader]]
) -> None:
    due = [file for file in files if file[0].state in (store.WAITING, store.FAULT)]
    # Identical files share a stamp, and so one grading.
    by_stamp = {entry.stamp: (entry, read) for entry, read in due}
    jobs = (marking.Job(stamp, entry.filename, read()) for stamp, (entry, read) in by_stamp.items())
    work = partial(marking.mark, grader, game)
    # Only this process saves, so a worker that is being killed can never record a false failure.
    for job, marked in map_on_all_cores(
        work, jobs, "Grading", len(by_stamp), if_lost=marking.lost, seconds=marking.SECONDS
    ):
        by_stamp[job.stamp][0].save(*marked)
    kept = len(files) - len(due)
    say(f"Graded {len(due)}" + (f"; {kept} unchanged since an earlier run." if kept else "."))
