"""`hogstaff gradebook`: totals out of 40, and the instructor's export with one column filled."""

from __future__ import annotations

import argparse
from pathlib import Path

from hogkit.terminal import count, say
from hogstaff import StaffError
from hogstaff.grade.store import FOLDER, GradedClass, load_class
from hogstaff.gradebook import notices, scoresheet
from hogstaff.gradebook.export import Export
from hogstaff.gradebook.ledger import Ledger
from hogstaff.gradebook.notices import Notice
from hogstaff.gradebook.roster import with_roster
from hogstaff.gradebook.rubric import OUT_OF
from hogstaff.gradebook.totals import add_up, totals_csv
from hogstaff.sheets import csv_bytes

TOTALS = "totals.csv"
TO_CHECK = "to-check.csv"
MOST_SHOWN = 20  # Under each heading. The file has them all.
STUDENT_COLUMNS = ("id", "email", "name")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0 if every student has a total and nothing needs fixing, 1 if the files "
        "were written but something listed needs fixing, 2 if the command could not run."
    )
    add = parser.add_argument
    add("directory", metavar="DIR", type=Path, help="the --out folder of `hogstaff grade`")
    add(
        "--scores",
        metavar="FILE",
        type=Path,
        nargs="+",
        action="extend",
        help="the TAs' score sheets, CSV or .xlsx (default: DIR/scores.csv and DIR/scores.xlsx)",
    )
    add("--roster", metavar="FILE", type=Path, help="partners whom the download doesn't name")
    add(
        "--update-scores",
        action="store_true",
        help="add new students and proposed marks to DIR/scores.csv, keeping all that was typed",
    )
    add(
        "--out",
        metavar="FILE",
        type=Path,
        help=f"where the totals go (default: DIR/{TOTALS}); with --export, where its filled copy "
        "goes (default: DIR/upload.csv or .xlsx)",
    )
    add = parser.add_argument_group("filling a Canvas or Moodle export").add_argument
    add("--export", metavar="FILE", type=Path, help="your export, which is never changed")
    add("--column", metavar="NAME", help="the heading of the column to fill")
    add("--replace", action="store_true", help="replace, and list, marks that are already there")
    for field in STUDENT_COLUMNS:
        add(f"--{field}-column", metavar="NAME", help=f"the {field} column, if it isn't recognised")


def run(args: argparse.Namespace) -> int:
    directory: Path = args.directory
    graded = load_class(directory)
    export = _open_export(args, graded.kind)
    totals_path, upload_path = _outputs(args, export)
    graded, found = with_roster(directory, graded, args.roster)
    sheets = _score_sheets(args, graded, found)
    ledger = Ledger(directory)
    totals, more = add_up(graded, sheets, ledger)
    found += more

    ledger.write(totals_path, totals_csv(graded.game, totals))
    complete = sum(total.points is not None for total in totals)
    students = count(len(totals), "student")
    summary = [f"Totals out of {OUT_OF} for {complete} of {students}: {totals_path}"]
    if export:
        export.fill(totals, args.replace)
        ledger.write(upload_path, export.content())
        found += export.notices
        filled = count(len(export.marks), "mark")
        summary.append(f'Your export, with {filled} put in "{export.heading}": {upload_path}')

    found = notices.in_order(found)
    ledger.write(directory / TO_CHECK, csv_bytes([("kind", "where", "what"), *found]))
    notices.show(found, MOST_SHOWN)
    to_fix = sum(notice.kind in notices.TO_FIX for notice in found)
    if found:
        summary.append(f"{to_fix} to fix, {len(found) - to_fix} to look at: {directory / TO_CHECK}")
    say("\n".join(summary))
    return 1 if to_fix else 0


def _open_export(args: argparse.Namespace, kind: str) -> Export | None:
    flags = {field: getattr(args, f"{field}_column") for field in STUDENT_COLUMNS}
    named = {field: heading for field, heading in flags.items() if heading}
    if args.export and args.column:
        return Export(args.export, args.column, kind, named)
    if args.export:
        raise StaffError("--export needs --column, with the heading of the column to fill.")
    if args.column or args.replace or named:
        raise StaffError("--replace and the column options need --export, with the file to fill.")
    return None


def _outputs(args: argparse.Namespace, export: Export | None) -> tuple[Path, Path]:
    """Return where the totals and the filled export go, neither being a file that we read."""
    directory: Path = args.directory
    suffix = ".xlsx" if export and not export.table.delimiter else ".csv"
    totals = directory / TOTALS if export else args.out or directory / TOTALS
    upload = args.out or directory / f"upload{suffix}"
    if args.out and (args.out.suffix.lower() == ".xlsx") != (suffix == ".xlsx"):
        raise StaffError(f"{args.out} would be a {suffix} file. Give --out a name that ends so.")
    taken = [args.export, args.roster, *(args.scores or ())]
    taken += [directory / name for name in (scoresheet.NAME, "scores.xlsx", "grades.csv")]
    for path in (directory / TO_CHECK, totals, *([upload] if export else [])):
        if path.exists() and not path.is_file():
            raise StaffError(f"{path} is not a file. Give --out the name of a file.")
        in_record = (directory / FOLDER).resolve() in path.resolve().parents
        if in_record or any(other and _same_file(path, other) for other in taken):
            raise StaffError(
                f"{path} would be overwritten, and it is needed. Rename it, or give another --out."
            )
        taken.append(path)
    return totals, upload


def _same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.resolve() == other.resolve()


def _score_sheets(args: argparse.Namespace, graded: GradedClass, found: list[Notice]) -> list[Path]:
    """Return the sheets to read, having written DIR's own if it is wanted."""
    directory: Path = args.directory
    if args.update_scores or not (args.scores or scoresheet.default_sheets(directory)):
        path = scoresheet.write_score_sheet(directory, graded)
        say(f"Wrote the score sheet {path}. Run this again once the TAs have typed in it.")
    own = scoresheet.default_sheets(directory)
    for path in own if args.scores else ():
        given = any(_same_file(path, other) for other in args.scores)
        if not given and scoresheet.has_marks(path, graded.game):
            text = "This sheet has marks too, but was not read. Add it to --scores if they count."
            found.append(Notice(notices.REVIEW, str(path), text))
    return list(dict.fromkeys(args.scores or own))
