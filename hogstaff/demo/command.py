"""`hogstaff demo --out DIR`."""

from __future__ import annotations

import argparse
import os
import shlex
import subprocess
from pathlib import Path

from hogkit.terminal import say, wrap
from hogstaff import StaffError, cli
from hogstaff.demo import fiction
from hogstaff.grade.outputs import CLASS_PAGE
from hogstaff.gradebook import scoresheet
from hogstaff.gradebook.command import TOTALS
from hogstaff.official import Official, add_uncontained
from hogstaff.oral.sheets import INDEX


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="a new or empty folder"
    )
    add_uncontained(parser)


def run(args: argparse.Namespace) -> int:
    # A name that starts with a dash would be taken for a flag.
    folder: Path = args.out.absolute() if str(args.out).startswith("-") else args.out
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise StaffError(
            f"{folder} is in use, and these marks are made up. Give --out a new or empty folder."
        )
    folder.mkdir(parents=True, exist_ok=True)
    flags = ["--uncontained"] if args.uncontained else []
    if not flags:
        Official.contained(folder)  # Refuse now, while the folder is still empty.
    download, roster = folder / "submissions.zip", folder / "roster.csv"
    export, marks = folder / "canvas-export.csv", folder / "marks"
    fiction.write_download(download)
    fiction.write_roster(roster)
    fiction.write_export(export)
    _tell(
        f"Wrote a fictional class of {len(fiction.IDS)} students into {folder}: a Canvas download, "
        "a roster of partners and a gradebook export. No name or mark in it is real."
    )

    if status := _hogstaff("grade", "hog", download, "--out", marks, *flags):
        return status
    if status := _hogstaff("oral", marks, "--roster", roster, "--tas", *fiction.TAS, *flags):
        return status
    fiction.type_marks(marks / scoresheet.NAME)
    _tell(f"\nStanding in for the TAs: typed fictional oral marks into {marks / scoresheet.NAME}.")
    # Status 1 means that something is listed to fix, as this class is made to show.
    if (
        status := _hogstaff("gradebook", marks, "--export", export, "--column", fiction.COLUMN)
    ) > 1:
        return status
    _tell("\nOne total is blank on purpose: that student handed in a PDF. Now open:")
    for name in (CLASS_PAGE, INDEX, TOTALS):
        say(f"  {marks / name}")
    return 0


def _hogstaff(*arguments: object) -> int:
    words = list(map(str, arguments))
    quoted = subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
    say(f"\n$ hogstaff {quoted}", "cyan")
    return cli.main(words)


def _tell(text: str) -> None:
    say("\n" * text.startswith("\n") + "\n".join(wrap(text.strip())))
