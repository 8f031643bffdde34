"""A new run on a folder that is marked already: nothing there moves or goes in silence."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from hogkit.course import reaches
from hogkit.grading.report import show_points
from hogkit.terminal import count, say
from hogstaff import StaffError
from hogstaff.course import Course
from hogstaff.grade.regrades import ids_of
from hogstaff.grade.store import Entry, GradedClass
from hogstaff.grade.summary import MOST_LISTED, say_list
from hogstaff.people import Submission


def remembered_course(earlier: GradedClass) -> Course:
    """Return the course for a run that was given none."""
    if earlier.knows_course:
        if earlier.course != Course():
            say("Using the course that this folder remembers. Give --course to change it.")
        return earlier.course
    start = "The hogstaff that marked this folder did not record its course"
    if not all(_fits_thresholds(earlier)):
        raise StaffError(
            f"{start}, and its marks show that it had thresholds of its own. Give the same "
            "--course FILE as then. Nothing was changed."
        )
    say(f"{start}. Its marks fit the usual one. If it had a course file, give --course.", "yellow")
    return earlier.course


def _fits_thresholds(earlier: GradedClass) -> Iterator[bool]:
    """Test each stored win rate. Thresholds were the only setting that could move a mark then."""
    results = (part.result for entry in earlier.submissions for part in entry.parts)
    for problem in (problem for result in results if result for problem in result.problems):
        # After a retry, the rate that was stored is not the one that earned the points.
        if "win_rate" in problem.measures and "tried again" not in " ".join(problem.notes):
            rate = problem.measures["win_rate"]
            yield problem.points == sum(reaches(rate, line) for line in earlier.course.thresholds)


def left_out(earlier: GradedClass, submissions: Sequence[Submission]) -> list[Entry]:
    """Return the EARLIER submissions that neither SUBMISSIONS nor a later file stands for."""
    keys = {submission.key for submission in submissions}
    ids = {id_ for submission in submissions for id_ in ids_of(submission)}
    parts = (part for entry in earlier.submissions for part in entry.parts)
    return [p for p in parts if p.key not in keys and not ids.issuperset(ids_of(p) or [""])]


def on_a_terminal() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


def confirm_dropping(gone: Sequence[Entry], directory: Path) -> None:
    if not on_a_terminal():
        return
    dropped = count(len(gone), "submission")
    say(f"{directory} has {dropped} that this lacks. They would leave its marks and pages.")
    say(_regrade_advice(directory))
    try:
        answer = input("Drop them and go on? [y/N] ")
    except EOFError:
        answer = ""
    if answer.strip().lower() not in ("y", "yes"):
        raise StaffError("Nothing was changed.")


def say_changes(earlier: GradedClass, graded: GradedClass, gone: Sequence[Entry]) -> None:
    if earlier.fingerprint != graded.fingerprint:
        say_list("The same file now gets another mark", list(_moved(earlier, graded)))
    if gone:
        some = ", ".join(sorted(entry.key for entry in gone)[:MOST_LISTED])
        some += ", ..." * (len(gone) > MOST_LISTED)
        say(f"No longer in the source, and so left out ({len(gone)}): {some}", "yellow")


def say_way_back(earlier: GradedClass, directory: Path) -> None:
    source = shlex.quote(earlier.source) if earlier.source else "DOWNLOAD"
    say("Their marks are kept. To get them back, grade the whole download again:")
    say(f"  hogstaff grade {earlier.game} {source} --out {shlex.quote(str(directory))}")
    say(_regrade_advice(directory))


def _regrade_advice(directory: Path) -> str:
    command = f"hogstaff regrade {shlex.quote(str(directory))} STUDENT FILE --reason TEXT"
    return f"To mark one mended file and keep the rest of the class, use:\n  {command}"


def _moved(earlier: GradedClass, graded: GradedClass) -> Iterator[str]:
    was = {(entry.key, entry.text_digest): entry for entry in earlier.submissions}
    for entry in graded.submissions:
        same_file = was.get((entry.key, entry.text_digest))
        old, new = same_file and same_file.result, entry.result
        if old and new and old.points != new.points:
            yield f"{entry.name}: {show_points(old.points)}, now {show_points(new.points)}"
