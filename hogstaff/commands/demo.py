"""`hogstaff demo --out DIR`."""

from __future__ import annotations

import argparse
import os
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

from hogkit.grading.files import write_atomically
from hogkit.terminal import say, wrap
from hogstaff import StaffError, cli
from hogstaff.commands.feedback import FINAL
from hogstaff.commands.gradebook import TOTALS
from hogstaff.demo import fiction
from hogstaff.grade.outputs import CLASS_PAGE
from hogstaff.gradebook import scoresheet
from hogstaff.marking.official import Official, add_uncontained
from hogstaff.oral.sheets import INDEX

_COURSE, _DOWNLOAD, _ROSTER = "course.yaml", "submissions.zip", "roster.csv"
_MENDED, _SLOTS, _EXPORT = "mended/hog.py", "slots.csv", "canvas-export.csv"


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
    _write_class(folder)
    marks = folder / "marks"
    if status := _mark(folder, marks, flags):
        return status
    fiction.type_marks(marks / scoresheet.NAME)
    _tell(
        "\nStanding in for the TAs: typed fictional oral marks, an override, the days that two "
        f"pairs were late, an extension and an adjustment into {marks / scoresheet.NAME}."
    )
    export = ["--export", folder / _EXPORT, "--column", fiction.COLUMN]
    for command in (["gradebook", marks, *export], ["feedback", marks]):
        # Status 1 means that something is listed to fix, as this class is made to show.
        if (status := _hogstaff(command)) > 1:
            return status
    _tell("\nOne total is blank on purpose: that student handed in a PDF. Now open:")
    for name in (CLASS_PAGE, "similar.html", INDEX, TOTALS, FINAL):
        say(f"  {marks / name}")
    return 0


def _write_class(folder: Path) -> None:
    write_atomically(folder / _COURSE, fiction.COURSE)
    fiction.write_download(folder / _DOWNLOAD)
    fiction.write_roster(folder / _ROSTER)
    fiction.write_mended(folder / _MENDED)
    fiction.write_slots(folder / _SLOTS)
    fiction.write_export(folder / _EXPORT)
    _tell(
        f"Wrote a fictional class of {len(fiction.IDS)} students into {folder}: a course file, a "
        "Canvas download, a roster of partners, a mended file, the TAs' free times and a "
        "gradebook export. No name or mark in it is real."
    )


def _mark(folder: Path, marks: Path, flags: list[str]) -> int:
    """Run all that comes before the orals are held, and stop at the first that fails."""
    settings = ["--course", folder / _COURSE, "--roster", folder / _ROSTER]
    mended = [folder / _MENDED, "--reason", "a colon was missing"]
    commands: list[list[object]] = [
        ["grade", "hog", folder / _DOWNLOAD, "--out", marks, *settings, *flags],
        ["regrade", marks, fiction.sender(fiction.BOTH_HANDED_IN), "--counts"],
        ["regrade", marks, fiction.sender(fiction.REGRADED), *mended, *flags],
        ["similar", marks],
        ["oral", marks, "--slots", folder / _SLOTS, *flags],
    ]
    return next(filter(None, map(_hogstaff, commands)), 0)


def _hogstaff(arguments: Sequence[object]) -> int:
    words = list(map(str, arguments))
    quoted = subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
    say(f"\n$ hogstaff {quoted}", "cyan")
    return cli.main(words)


def _tell(text: str) -> None:
    say("\n" * text.startswith("\n") + "\n".join(wrap(text.strip())))
