"""`hogstaff similar DIR`: similar.csv and a page, for staff to read."""

from __future__ import annotations

import argparse
from pathlib import Path

from hogkit.terminal import say
from hogstaff.commands import explain
from hogstaff.commands.shared import add_directory, made, open_class, renew
from hogstaff.similar import PAGE, TABLE, compare

MOST_PRINTED = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It changes no mark, and nothing that it writes is for students."
    add_directory(parser)
    parser.add_argument(
        "--with",
        dest="earlier",
        metavar="SOURCE",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        help="an earlier term's download or marks folder, or one file, to compare with from now on",
    )


def run(args: argparse.Namespace) -> int:
    with open_class(args.directory) as record:
        marked = renew(record, making="similar").marked
        comparison, ranking, notes = compare(marked, list(dict.fromkeys(args.earlier)))
        made(marked, "similar")
    say(
        f"Submissions compared: {len(comparison.submissions)}. The usual score is "
        f"{comparison.usual_score:.2f}."
    )
    for pair in ranking[:MOST_PRINTED]:
        say(f"  {pair.score:.2f}  {pair.a.name}  |  {pair.b.name}")
    for note in notes:
        explain(note)
    say("A score is no finding: read the code side by side first. Both files are for staff only.")
    say(f"Page:  {args.directory / PAGE}\nTable: {args.directory / TABLE}")
    return 0
