"""`hogstaff feedback DIR`: each student's final page, and the files that carry them back."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from hogkit.terminal import count, say, wrap
from hogstaff import StaffError, notices
from hogstaff.commands.gradebook import MOST_SHOWN, TOTALS, add_class_arguments
from hogstaff.feedback.page import MarkedWork
from hogstaff.feedback.summary import own_summary
from hogstaff.feedback.upload import WHERE_IT_GOES, FeedbackZip
from hogstaff.formats.downloads.bundles import key_for
from hogstaff.formats.people import words
from hogstaff.formats.sheets import Cell, csv_bytes
from hogstaff.grade.publish import open_class
from hogstaff.grade.store import GradedClass, load_class
from hogstaff.gradebook.adding import add_up
from hogstaff.gradebook.fields import NOTE
from hogstaff.gradebook.ledger import Ledger
from hogstaff.gradebook.rubric import Rubric
from hogstaff.gradebook.scoresheet import default_sheets
from hogstaff.gradebook.totals import Total, totals_csv
from hogstaff.notices import Notice
from hogstaff.outputs import Outputs, claim
from hogstaff.progress import progress_bar

FINAL = "final"
MAIL_MERGE = f"{FINAL}/mail-merge.csv"
_MAIL_HEADER = ("email", "name", "id", "total", "out_of", NOTE, "status", "page")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Nothing is sent. Exit status: 0 if every student has a total and nothing needs fixing, 1 "
        "if the files were written but something listed does, 2 if the command could not run."
    )
    add_class_arguments(parser, "those that `hogstaff gradebook` last read")


def run(args: argparse.Namespace) -> int:
    directory: Path = args.directory
    load_class(directory)  # Before the lock, which would make a folder.
    with claim(directory) as outputs:
        graded, ledger = open_class(directory, args.roster), Ledger(directory)
        rubric = Rubric.of(graded.assignment)
        totals, found = add_up(graded, args.scores or _last_sheets(ledger), ledger)
        found += _unlike_the_gradebook(directory / TOTALS, totals_csv(rubric, totals))
        upload = FeedbackZip(graded.kind, rubric) if graded.kind in WHERE_IT_GOES else None
        rows = list(_write_pages(graded, totals, outputs, upload))
        outputs.write(MAIL_MERGE, csv_bytes([_MAIL_HEADER, *rows]))
        if upload and upload.files:
            outputs.write(_zip_name(graded), upload.content())
        outputs.remove_stale(f"{FINAL}/*")
    found += upload.notices if upload else []
    notices.show(found, MOST_SHOWN)
    _say_what_next(directory, graded, totals, upload)
    return int(any(notice.kind in notices.TO_FIX for notice in found))


def _last_sheets(ledger: Ledger) -> list[Path]:
    """Return the sheets that the gradebook came from, so that the pages agree with it."""
    if not ledger.sheets:
        return default_sheets(ledger.directory)
    say(f"Reading the sheets that gradebook was given: {', '.join(ledger.sheets)}")
    if gone := [name for name in ledger.sheets if not Path(name).exists()]:
        raise StaffError(f"{gone[0]} is gone. Name the score sheets with --scores.")
    return list(map(Path, ledger.sheets))


def _unlike_the_gradebook(path: Path, content: bytes) -> Iterator[Notice]:
    if path.exists() and path.read_bytes() != content:
        text = (
            "It is out of date or has been edited. The pages follow the score sheets, so run "
            "hogstaff gradebook again, and upload those marks with this feedback."
        )
        yield Notice(notices.REVIEW, str(path), text)


def _write_pages(
    graded: GradedClass, totals: Sequence[Total], outputs: Outputs, upload: FeedbackZip | None
) -> Iterator[Sequence[Cell]]:
    """Write each student's page, one submission at a time, and yield their row to merge."""
    rubric, taken = Rubric.of(graded.assignment), set[str]()
    folder = outputs.directory.absolute()
    pairs: dict[str, list[Total]] = {}
    for total in totals:
        pairs.setdefault(total.entry.key if total.entry else "", []).append(total)
    with progress_bar("Writing pages", len(totals)) as advance:
        for pair in pairs.values():
            work = MarkedWork(graded, pair[0].entry)
            for total in pair:
                who, name = total.who, _page_name(total, taken)
                outputs.write(name, work.page(own_summary(total, rubric)))
                status = "no total yet" if total.points is None else "ready"
                marks = (total.points, rubric.total, total.note, status)
                yield who.email, who.name, who.shown_id, *marks, str(folder / name)
            if upload and work.entry:
                upload.add(work, work.entry, pair)
            advance(len(pair))


def _page_name(total: Total, taken: set[str]) -> str:
    """Return a name that says whose page it is, and that no other has."""
    who = total.who
    key = key_for("-".join([*words(who.real_name), *words(who.shown_id or who.submissions[0])]))
    while key in taken:
        key = key_for(f"{key}-{who.submissions[0]}")
    taken.add(key)
    return f"{FINAL}/{key}.html"


def _zip_name(graded: GradedClass) -> str:
    return f"{FINAL}/{graded.kind}-feedback.zip"


def _say_what_next(
    directory: Path, graded: GradedClass, totals: Sequence[Total], upload: FeedbackZip | None
) -> None:
    def explain(text: str) -> None:
        say("\n".join(wrap(text, "  ")))

    say(f"A page for each of {count(len(totals), 'student')}: {directory / FINAL}")
    if waiting := sum(total.points is None for total in totals):
        explain(f"No total yet for {waiting}, whose pages say so.")
    if upload and upload.files:
        say(f"To upload, with {count(upload.files, 'file')}: {directory / _zip_name(graded)}")
        explain(WHERE_IT_GOES[graded.kind])
        if others := len(totals) - upload.with_their_own:
            explain(
                "A file that may reach a whole group has no oral mark, nor anything else that is "
                f"one student's. To give {count(others, 'student')} all of theirs, mail the pages."
            )
    say(f"For a mail merge: {directory / MAIL_MERGE}")
    if unknown := sum(not total.who.email for total in totals):
        explain(f"It has no address for {unknown}. Give --roster a list with an email column.")
    say("Nothing has been sent.")
