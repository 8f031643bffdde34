"""A class as `hogstaff grade` would leave it, without the minutes that marking takes."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from hogkit.engine.assignment import load_assignment
from hogkit.engine.results import Result
from hogstaff import record
from hogstaff.formats.downloads import read_submissions
from hogstaff.reports import publish


def store_class(
    marks: Path, download: Path, roster: Path | None, judge: Callable[[str], Result | None]
) -> None:
    """JUDGE gives the result for each file's text."""
    with record.open_record(marks, create=True) as stored:
        with stored.transaction():
            record.tell_checks(stored, load_assignment("hog"), "benchmark")
            marked = record.take_in(stored, download, read_submissions(download, "hog"), roster)
            for file in marked.files:
                record.save_result(stored, file, marked.fingerprint, judge(marked.text(file)))
        publish(stored, ["sheet"])
