"""Who takes part, and under which course: from the flags, or else from what is remembered."""

from __future__ import annotations

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from hogkit.grading.files import write_atomically
from hogstaff import StaffError
from hogstaff.contest.outputs import PRIVATE
from hogstaff.course import Course, read_course
from hogstaff.formats.downloads import read_submissions
from hogstaff.grade import store
from hogstaff.grade.publish import open_class
from hogstaff.notices import Notice
from hogstaff.outputs import claim
from hogstaff.people import Submission, pair_up

COURSE = f"{PRIVATE}/course.json"


class Lineup(NamedTuple):
    submissions: Sequence[Submission]  # One for each pair.
    notices: Sequence[Notice]
    course: Course
    marks: Path | None  # The class's marks folder: SOURCE itself, or one that DIR lies in.


def read_lineup(args: argparse.Namespace) -> Lineup:
    """Read everything, and change nothing."""
    places = (args.source, args.out, *args.out.resolve().parents)
    marks = next(filter(store.has_class, places), None)
    graded = store.load_class(marks, args.roster) if marks else None
    if graded and graded.game != "hog":
        raise StaffError(f"{marks} holds the marks for Pig, and the contest is for Hog.")
    if args.course:
        course = read_course(args.course)
    else:
        course = graded.course if graded else _remembered_course(args.out / COURSE)
    if graded and marks == args.source:
        if any(entry.state == store.WAITING for entry in graded.submissions):
            raise StaffError(f"{marks} is only partly marked. Run hogstaff grade again first.")
        return Lineup(graded.submissions, graded.notices, course, marks)
    roster = args.roster or store.kept_roster(marks or args.out / PRIVATE)
    pairs = pair_up(read_submissions(args.source, "hog", skip=marks or args.out), roster)
    return Lineup(pairs.submissions, pairs.notices, course, marks)


def remember(lineup: Lineup, args: argparse.Namespace) -> None:
    """Keep the course and the roster, so that a run without their flags holds the same contest."""
    write_atomically(args.out / COURSE, json.dumps(lineup.course.to_data()))
    if args.roster and lineup.marks:
        with claim(lineup.marks):
            open_class(lineup.marks, args.roster)
    elif args.roster:
        store.keep_roster(args.out / PRIVATE, args.roster)


def _remembered_course(path: Path) -> Course:
    try:
        return Course.from_data(json.loads(path.read_bytes())) if path.exists() else Course()
    except (ValueError, TypeError, KeyError):
        raise StaffError(f"{path} is damaged. Give the course file again, with --course.") from None
