"""`hogstaff feedback DIR`: each student's final page, and the files that carry them back."""

from __future__ import annotations

import argparse

from hogkit.terminal import count, say
from hogstaff.commands import explain
from hogstaff.commands.shared import (
    add_directory,
    add_roster_argument,
    add_scores_argument,
    open_class,
    renew,
    say_notices,
)
from hogstaff.notices import some
from hogstaff.record import MarkedClass, tell_sheets
from hogstaff.reports import FINAL, MAIL_MERGE, TO_CHECK

WHERE_IT_GOES = {
    "canvas": "In Canvas, open the assignment and choose Re-Upload Submissions.",
    "moodle": 'In Moodle, turn on "Feedback files", view all submissions, and choose '
    '"Upload multiple feedback files in a zip".',
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Nothing is sent. Exit status: 0 if every student has a total and nothing needs fixing, 1 "
        "if the files were written but something listed does, 2 if the command could not run."
    )
    add_directory(parser)
    add_scores_argument(parser)
    add_roster_argument(parser)


def run(args: argparse.Namespace) -> int:
    with open_class(args.directory, args.roster) as record, record.lock:
        if args.scores:
            tell_sheets(MarkedClass(record), args.scores)
        reports = renew(record, ["final"])
        said_before = say_notices(record, reports.notices)
    directory, totals, upload = args.directory, reports.totals, reports.final
    assert upload
    say(f"A page for each of {count(len(totals), 'student')}: {directory / FINAL}")
    if waiting := some(total.who.label for total in totals if total.points is None):
        explain(f"These have no total yet, and their pages say so: {waiting}.", "  ")
    if upload.files:
        say(f"To upload, with {count(len(upload.files), 'file')}: {directory / upload.name}")
        explain(WHERE_IT_GOES[reports.marked.kind], "  ")
        if others := len(totals) - upload.with_their_own:
            explain(
                "A file that may reach a whole group has no oral mark, nor anything else that is "
                f"one student's. To give {count(others, 'student')} all of theirs, mail the pages.",
                "  ",
            )
    say(f"For a mail merge: {directory / MAIL_MERGE}")
    if unknown := sum(not total.who.email for total in totals):
        explain(
            f"It has no address for {unknown}. Give --roster a list with an email column.", "  "
        )
    if still := sum(notice.is_doubt for notice in said_before):
        say(f"Still to fix ({still}), each with what settles it: {directory / TO_CHECK}", "red")
    say("Nothing has been sent.")
    return int(any(notice.is_doubt for notice in reports.notices))
