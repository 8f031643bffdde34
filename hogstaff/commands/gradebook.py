"""`hogstaff gradebook`: the totals, and the instructor's export with one column filled."""

from __future__ import annotations

import argparse
import os
from decimal import Decimal
from pathlib import Path

from hogkit.terminal import count, say
from hogstaff import StaffError
from hogstaff.commands import explain
from hogstaff.commands.shared import (
    add_directory,
    add_roster_argument,
    add_scores_argument,
    open_class,
    renew,
    say_notices,
)
from hogstaff.formats.fields import number
from hogstaff.formats.sheets import cell_text
from hogstaff.record import (
    SCORES,
    Input,
    MarkedClass,
    Marks,
    Record,
    sheet_paths,
    take_in_sheets,
    tell_sheets,
)
from hogstaff.reports import (
    GUIDE,
    TO_CHECK,
    TOTALS,
    Reports,
    UploadOrder,
    tell_outputs,
    upload_orders,
)

STUDENT_COLUMNS = ("id", "email", "name")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "DIR remembers the sheets, the export and its flags. "
        "Exit status: 0 if every student has a total and nothing needs fixing, 1 if the files "
        "were written but something listed needs fixing, 2 if the command could not run."
    )
    add_directory(parser)
    add_scores_argument(parser)
    add_roster_argument(parser)
    add = parser.add_argument
    add(
        "--update-scores",
        action="store_true",
        help="make DIR/scores.csv, or add the columns that it lacks",
    )
    add(
        "--keep-overrides",
        action="store_true",
        help="the typed marks that were listed with this flag hold as they are",
    )
    add(
        "--out",
        metavar="FILE",
        type=Path,
        help=f"where a copy of DIR/{TOTALS} goes; with an export, where its filled copy "
        "goes (default: DIR/upload.csv or .xlsx)",
    )
    add = parser.add_argument_group("filling a course system's export").add_argument
    add("--export", metavar="FILE", type=Path, help="your export, which is never changed")
    add("--column", metavar="NAME", help="the heading of the column to fill")
    add("--replace", action="store_true", help="replace, and list, marks that are already there")
    add("--out-of", metavar="N", type=_maximum, help="the column's maximum, if the export has none")
    for field in STUDENT_COLUMNS:
        add(f"--{field}-column", metavar="NAME", help=f"the {field} column, if it isn't recognised")


def _maximum(text: str) -> Decimal:
    if (most := number(text)) is None or not 0 < most <= 1_000_000:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of points, such as 100")
    return most


def run(args: argparse.Namespace) -> int:
    with open_class(args.directory, args.roster) as record, record.lock:
        marked = MarkedClass(record)
        with record.transaction():  # So that flags which are refused are not remembered.
            tell_sheets(marked, args.scores)
            tell_outputs(marked, _order(args, record), args.out)
        if args.keep_overrides:
            take_in_sheets(marked)
            Marks(marked).keep_overrides()
        wants_sheet = args.update_scores or not sheet_paths(record)
        reports = renew(record, ["totals", "sheet"] if wants_sheet else ["totals"])
        if record.wrote_sheet and not wants_sheet:
            say(f"Brought {args.directory / SCORES} up to date.")
        elif record.wrote_sheet:
            say(
                f"Wrote the score sheet {args.directory / SCORES}. Run this again once the TAs "
                "have typed in it."
            )
            say(f"What to type, and what the grader did not judge: {args.directory / GUIDE}")
        return _say_summary(reports, args.directory)


def _order(args: argparse.Namespace, record: Record) -> UploadOrder | None:
    """Return the upload that ARGS ask for. All but --export with --column amend the last."""
    named = {f: heading for f in STUDENT_COLUMNS if (heading := getattr(args, f"{f}_column"))}
    flags = {f: value for f in ("column", "replace") if (value := getattr(args, f))}
    flags |= {"out_of": str(args.out_of)} if args.out_of else {}
    last = next(reversed(upload_orders(record)), None)
    if args.export and args.column:
        last = UploadOrder(Input.at(record, args.export), args.column, {})
    elif args.export and last:
        last = last._replace(export=Input.at(record, args.export), replace=False)
    elif args.export:
        raise StaffError("--export needs --column, with the heading of the column to fill.")
    elif not (flags or named):
        return None
    elif not last:
        raise StaffError(
            "--replace, --out-of and the column options need --export, with the file to fill."
        )
    return last._replace(named={**last.named, **named}, **flags)


def _say_summary(reports: Reports, directory: Path) -> int:
    marked, totals, ours = reports.marked, reports.totals, reports.marked.rubric.total
    say_notices(marked.record, reports.notices, doubts_again=True)
    done = sum(total.points is not None for total in totals)
    everyone = len(totals) + len({one.who for one in marked.absent} - {t.who for t in totals})
    explain(f"The code was marked by {marked.in_force}.")
    complete = f"{done} of {count(everyone, 'student')}"
    say(f"Totals out of {cell_text(ours)} for {complete}: {directory / TOTALS}")
    for upload in reports.uploads:
        filled = f'{count(len(upload.marks), "mark")} put in "{upload.export.heading}"'
        say(f"Your export, with {filled}: {os.path.normpath(directory / upload.name)}")
        if upload.out_of != ours:
            theirs = cell_text(upload.out_of)
            say(
                f"  That column is out of {theirs}, so totals out of {cell_text(ours)} were scaled."
            )
        if upload.comments:
            say(f"  Its feedback column is filled for {count(len(upload.comments), 'student')}.")
    to_fix = sum(notice.is_doubt for notice in reports.notices)
    if reports.notices:
        notes = count(len(reports.notices) - to_fix, "note")
        say(f"{to_fix} to fix, and {notes}: {directory / TO_CHECK}")
    return 1 if to_fix else 0
