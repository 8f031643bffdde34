"""`hogstaff gradebook`: the totals, and the instructor's export with one column filled."""

from __future__ import annotations

import argparse
import os
from decimal import Decimal
from pathlib import Path

from hogkit.terminal import count, say
from hogstaff import StaffError
from hogstaff.commands import explain, say_notices
from hogstaff.commands.shared import (
    add_directory,
    add_roster_argument,
    add_scores_argument,
    open_class,
    renew,
)
from hogstaff.formats.fields import number
from hogstaff.formats.sheets import cell_text
from hogstaff.notices import TO_FIX, in_order
from hogstaff.outputs import same_file
from hogstaff.record import (
    FOLDER,
    SCORES,
    WORKBOOK,
    Input,
    MarkedClass,
    Marks,
    Record,
    input_paths,
    sheet_paths,
    take_in_sheets,
    tell_sheets,
)
from hogstaff.reports import (
    GRADES,
    GUIDE,
    TO_CHECK,
    TOTALS,
    Reports,
    Upload,
    UploadOrder,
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
        help="the overrides that were listed as made for an earlier file hold for the new one",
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
    add("--out-of", metavar="N", type=_maximum, help="the column's maximum, if it can't be read")
    add("--only-column", action="store_true", help="leave other assignments out of the upload")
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
            _tell_outputs(args, marked)
        if args.keep_overrides:
            take_in_sheets(marked)
            Marks(marked).keep_overrides()
        wants_sheet = args.update_scores or not sheet_paths(record)
        reports = renew(record, ["totals", "sheet"] if wants_sheet else ["totals"])
        if reports.wrote_sheet:
            say(
                f"Wrote the score sheet {args.directory / SCORES}. Run this again once the TAs "
                "have typed in it."
            )
            say(f"What to type, and what the grader did not judge: {args.directory / GUIDE}")
        return _say_summary(reports, args.directory)


def _order(args: argparse.Namespace, record: Record) -> UploadOrder | None:
    """Return the upload that ARGS ask for. All but --export with --column amend the last."""
    named = {f: heading for f in STUDENT_COLUMNS if (heading := getattr(args, f"{f}_column"))}
    flags = {
        name: getattr(args, name)
        for name in ("column", "only_column", "replace")
        if getattr(args, name)
    }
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


def _tell_outputs(args: argparse.Namespace, marked: MarkedClass) -> None:
    record, order = marked.record, _order(args, marked.record)
    out = Input.at(record, args.out).relative if args.out else ""
    upload = Upload(marked, order._replace(out=out or order.out)) if order else None
    suffix = upload.suffix if upload else ".csv"
    if (name := upload.name if upload else out) and name.lower().endswith(".xlsx") != (
        suffix == ".xlsx"
    ):
        raise StaffError(
            f"{args.out or name} would be a {suffix} file. Give --out a name that ends so."
        )
    orders = [
        one
        for one in upload_orders(record)
        if not name or one.out != (upload.order.out if upload else out)
    ]
    orders += [upload.order] if upload else []
    copies = [copy for copy in record.get("totals copies", []) if copy != name]
    copies += [out] if not upload and out not in ("", TOTALS) else []
    needed = [
        *input_paths(record),
        *sheet_paths(record).values(),
        *(one.export.path(record) for one in orders),
    ]
    needed += [record.directory / own for own in (SCORES, WORKBOOK, GRADES)]
    for path in (
        record.directory / each
        for each in (TO_CHECK, TOTALS, *([name] if upload or out in copies else []))
    ):
        if path.exists() and not path.is_file():
            raise StaffError(f"{path} is not a file. Give --out the name of a file.")
        in_record = (record.directory / FOLDER).resolve() in path.resolve().parents
        if in_record or any(same_file(path, other) for other in needed):
            raise StaffError(
                f"{path} would be overwritten, and it is needed. Rename it, or give another --out."
            )
        needed.append(path)
    if args.out:
        args.out.parent.mkdir(parents=True, exist_ok=True)
    record.set("uploads", orders)
    record.set("totals copies", copies)


def _say_summary(reports: Reports, directory: Path) -> int:
    totals, found = reports.totals, in_order(reports.notices)
    say_notices(found)
    complete = f"{sum(t.points is not None for t in totals)} of {count(len(totals), 'student')}"
    say(
        f"Totals out of {cell_text(reports.marked.rubric.total)} for {complete}: "
        f"{directory / TOTALS}"
    )
    for upload in reports.uploads:
        filled = f'{count(len(upload.marks), "mark")} put in "{upload.export.heading}"'
        say(f"Your export, with {filled}: {os.path.normpath(directory / upload.name)}")
        for text in upload.advice():
            explain(text, "  ")
    to_fix = sum(notice.kind in TO_FIX for notice in found)
    if found:
        say(f"{to_fix} to fix, {len(found) - to_fix} to look at: {directory / TO_CHECK}")
    return 1 if to_fix else 0
