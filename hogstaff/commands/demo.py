"""`hogstaff demo --out DIR`."""

from __future__ import annotations

import argparse
import os
import shlex
import subprocess
from collections.abc import Sequence
from datetime import datetime, timezone
from pathlib import Path

from hogkit.engine.files import write_atomically
from hogkit.terminal import say
from hogstaff import StaffError, demo, site
from hogstaff.commands import add_uncontained, explain
from hogstaff.commands.serve import USUAL_PORT, set_up
from hogstaff.course import Course
from hogstaff.marking.official import Official
from hogstaff.oral.sheets import INDEX
from hogstaff.outputs import close_to_others
from hogstaff.record import ASSISTANT, INSTRUCTOR, SCORES, STUDENT, live_links, open_record, receive
from hogstaff.reports import CLASS_PAGE, FINAL, TOTALS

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
    close_to_others(folder)  # Its class has right answers.
    flags = ["--uncontained"] if args.uncontained else []
    if not flags:  # Refuse now, while the folder is still empty.
        Official.probed("", Course(), folder).insist_as_meant(uncontained=False)
    _write_class(folder)
    marks = folder / "marks"
    if status := _mark(args, folder, marks, flags):
        return status
    demo.type_marks(marks / SCORES)
    say()
    explain(
        "Standing in for the TAs: typed fictional oral marks, an override, the days that two "
        f"pairs were late, an extension and an adjustment into {marks / SCORES}."
    )
    export = ["--export", folder / _EXPORT, "--column", demo.COLUMN]
    for command in (["gradebook", marks, *export], ["feedback", marks]):
        # Status 1 means that something is listed to fix, as this class is made to show.
        if (status := _hogstaff(args, command)) > 1:
            return status
    say()
    explain("One total is blank on purpose: that student handed in a PDF. Now open:")
    for name in (CLASS_PAGE, "similar.html", INDEX, TOTALS, FINAL):
        say(f"  {marks / name}")
    _offer_site(folder, flags)
    return 0


def _offer_site(folder: Path, flags: list[str]) -> None:
    """Leave the same class three days before its deadline, as a site would have it."""
    now, course, out = datetime.now(timezone.utc), folder / "site-course.yaml", folder / "site"
    write_atomically(course, demo.site_course(now))
    with open_record(out, create=True) as record:
        marked = set_up(record, "hog", course, folder / _ROSTER, list(demo.TAS))
        for time, name, text in demo.drafts(now):
            receive(marked, marked.called(name)[0], text.encode(), text, time)
        url = f"http://127.0.0.1:{USUAL_PORT}"
        site.write_links(record, url)
        some = {link.role: link for link in reversed(live_links(record))}
    say()
    explain("To try the course site, with this class three days before its deadline, run:")
    say(f"  hogstaff {_quoted(['serve', 'hog', '--out', out, *flags])}", "cyan")
    explain(f"Then open one of these, or any link in {out / site.LINKS}:")
    for role in (INSTRUCTOR, ASSISTANT, STUDENT):
        say(f"  {some[role].who.name:<12} {site.address_of(some[role], url)}")


def _write_class(folder: Path) -> None:
    write_atomically(folder / _COURSE, demo.COURSE)
    demo.write_download(folder / _DOWNLOAD)
    demo.write_roster(folder / _ROSTER)
    demo.write_mended(folder / _MENDED)
    demo.write_slots(folder / _SLOTS)
    demo.write_export(folder / _EXPORT)
    explain(
        f"Wrote a fictional class of {len(demo.IDS)} students into {folder}: a course file, a "
        "Canvas download, a roster of partners, a mended file, the TAs' free times and a "
        "gradebook export. No name or mark in it is real."
    )


def _mark(args: argparse.Namespace, folder: Path, marks: Path, flags: list[str]) -> int:
    """Run all that comes before the orals are held, and stop at the first that fails."""
    settings = ["--course", folder / _COURSE, "--roster", folder / _ROSTER]
    mended = [folder / _MENDED, "--reason", "a colon was missing"]
    commands: list[list[object]] = [
        ["grade", "hog", folder / _DOWNLOAD, "--out", marks, *settings, *flags],
        ["regrade", marks, demo.sender(demo.BOTH_HANDED_IN), "--counts"],
        ["regrade", marks, demo.sender(demo.REGRADED), *mended, *flags],
        ["similar", marks],
        ["oral", marks, "--slots", folder / _SLOTS, *flags],
    ]
    return next(filter(None, (_hogstaff(args, command) for command in commands)), 0)


def _hogstaff(args: argparse.Namespace, arguments: Sequence[object]) -> int:
    say(f"\n$ hogstaff {_quoted(arguments)}", "cyan")
    return int(args.main(list(map(str, arguments))))


def _quoted(arguments: Sequence[object]) -> str:
    words = list(map(str, arguments))
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
