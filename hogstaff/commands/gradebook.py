"""`hogstaff gradebook`: the totals, and the instructor's export with one column filled."""

from __future__ import annotations

import argparse
from decimal import Decimal
from pathlib import Path

from hogkit.terminal import count, say, wrap
from hogstaff import StaffError, notices
from hogstaff.formats.sheets import cell_text, csv_bytes
from hogstaff.grade.outputs import GRADES
from hogstaff.grade.publish import open_class
from hogstaff.grade.store import GradedClass, load_class
from hogstaff.gradebook import scoresheet
from hogstaff.gradebook.adding import add_up
from hogstaff.gradebook.export import Export
from hogstaff.gradebook.ledger import Ledger
from hogstaff.gradebook.marks import number
from hogstaff.gradebook.rubric import Rubric
from hogstaff.gradebook.totals import totals_csv
from hogstaff.gradebook.unread import same_file
from hogstaff.outputs import RECORD, Outputs, claim
from hogstaff.people import add_roster_argument

TOTALS = "totals.csv"
TO_CHECK = "to-check.csv"
MOST_SHOWN = 20  # Under each heading. The file has them all.
STUDENT_COLUMNS = ("id", "email", "name")


def add_class_arguments(parser: argparse.ArgumentParser, usual_sheets: str) -> None:
    add = parser.add_argument
    add("directory", metavar="DIR", type=Path, help="the --out folder of `hogstaff grade`")
    add(
        "--scores",
        metavar="FILE",
        type=Path,
        nargs="+",
        action="extend",
        help=f"the TAs' score sheets, CSV or .xlsx (default: {usual_sheets})",
    )
    add_roster_argument(parser)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0 if every student has a total and nothing needs fixing, 1 if the files "
        "were written but something listed needs fixing, 2 if the command could not run."
    )
    add_class_arguments(parser, f"DIR/{scoresheet.NAME} and DIR/{scoresheet.WORKBOOK}")
    add = parser.add_argument
    add(
        "--update-scores",
        action="store_true",
        help="add new students, columns and proposed marks to DIR/scores.csv, keeping all that "
        "was typed",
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
        help=f"where the totals go (default: DIR/{TOTALS}); with --export, where its filled copy "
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
    export = _open_export(args, load_class(args.directory, args.roster))
    paths = _output_names(args, export)
    with claim(args.directory) as outputs:
        return _write(args, outputs, export, *paths)


def _write(
    args: argparse.Namespace, outputs: Outputs, export: Export | None, totals_in: Path, upload: Path
) -> int:
    directory: Path = args.directory
    graded = open_class(directory, args.roster)
    rubric, sheets, ledger = Rubric.of(graded.assignment), _sheets(args, graded), Ledger(directory)
    ledger.sheets = [str(path.absolute()) for path in args.scores or ()]
    totals, found = add_up(graded, sheets, ledger, args.keep_overrides)

    outputs.write(totals_in, totals_csv(rubric, totals))
    complete = f"{sum(t.points is not None for t in totals)} of {count(len(totals), 'student')}"
    summary = [f"Totals out of {cell_text(rubric.total)} for {complete}: {directory / totals_in}"]
    if export:
        export.fill(totals, args.replace)
        outputs.write(upload, export.content(args.only_column))
        found += export.notices
        filled = f'{count(len(export.marks), "mark")} put in "{export.heading}"'
        summary.append(f"Your export, with {filled}: {directory / upload}")
        summary += [line for text in export.advice(args.only_column) for line in wrap(text, "  ")]

    found = notices.in_order(found)
    outputs.write(TO_CHECK, csv_bytes([("kind", "where", "what"), *found]))
    notices.show(found, MOST_SHOWN)
    to_fix = sum(notice.kind in notices.TO_FIX for notice in found)
    if found:
        summary.append(f"{to_fix} to fix, {len(found) - to_fix} to look at: {directory / TO_CHECK}")
    say("\n".join(summary))
    return 1 if to_fix else 0


def _open_export(args: argparse.Namespace, graded: GradedClass) -> Export | None:
    flags = {field: getattr(args, f"{field}_column") for field in STUDENT_COLUMNS}
    named = {field: heading for field, heading in flags.items() if heading}
    if args.export and args.column:
        return Export(args.export, args.column, graded, named, args.out_of)
    if args.export:
        raise StaffError("--export needs --column, with the heading of the column to fill.")
    if args.column or args.replace or args.out_of or args.only_column or named:
        raise StaffError(
            "--replace, --out-of and the column options need --export, with the file to fill."
        )
    return None


def _output_names(args: argparse.Namespace, export: Export | None) -> tuple[Path, Path]:
    """Return where in DIR the totals and the filled export go, neither being a file we need."""
    directory: Path = args.directory
    suffix = ".xlsx" if export and not export.table.delimiter else ".csv"
    if args.out and (args.out.suffix.lower() == ".xlsx") != (suffix == ".xlsx"):
        raise StaffError(f"{args.out} would be a {suffix} file. Give --out a name that ends so.")
    out = args.out and args.out.absolute()
    totals = Path(TOTALS) if export else out or Path(TOTALS)
    upload = out or Path(f"upload{suffix}")
    taken = [args.export, args.roster, *(args.scores or ())]
    taken += [directory / name for name in (scoresheet.NAME, scoresheet.WORKBOOK, GRADES)]
    for path in (directory / name for name in (TO_CHECK, totals, *([upload] if export else []))):
        if path.exists() and not path.is_file():
            raise StaffError(f"{path} is not a file. Give --out the name of a file.")
        in_record = (directory / RECORD).resolve() in path.resolve().parents
        if in_record or any(other and same_file(path, other) for other in taken):
            raise StaffError(
                f"{path} would be overwritten, and it is needed. Rename it, or give another --out."
            )
        taken.append(path)
    return totals, upload


def _sheets(args: argparse.Namespace, graded: GradedClass) -> list[Path]:
    """Return the score sheets to read, having written DIR's own if it is wanted."""
    directory: Path = args.directory
    if args.update_scores or not (args.scores or scoresheet.default_sheets(directory)):
        path = scoresheet.write_score_sheet(directory, graded)
        say(f"Wrote the score sheet {path}. Run this again once the TAs have typed in it.")
        say(f"What to type, and what the grader did not judge: {directory / scoresheet.GUIDE}")
    elif not args.scores and (missing := scoresheet.missing_headings(directory, graded)):
        say(f"{directory / scoresheet.NAME} lacks {', '.join(missing)}. --update-scores adds them.")
    return list(dict.fromkeys(args.scores or scoresheet.default_sheets(directory)))
