"""Files from earlier terms: reading them, and keeping for the orals those that were matched."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from hogkit.grading.files import write_atomically
from hogstaff import StaffError
from hogstaff.formats.downloads import read_submissions
from hogstaff.formats.downloads.bundles import text_of
from hogstaff.grade.saved import FORMAT, reading
from hogstaff.grade.store import has_class, load_class
from hogstaff.outputs import RECORD
from hogstaff.people import Submission
from hogstaff.similar.ranking import Work


def read_earlier(source: Path, game: str, directory: Path) -> list[Work]:
    """Return the files in SOURCE: anything that `hogstaff grade` reads, or its marks folder."""
    submissions: Sequence[Submission] = []
    if not has_class(source):
        submissions = read_submissions(source, game, skip=directory)
    elif source.samefile(directory):
        raise StaffError(f"{source} is this class's own folder. Give --with an earlier term's.")
    elif (graded := load_class(source)).game == game:
        submissions = graded.submissions
    works = [
        Work.of(f"{source}/{found.key}", f"{found.name} ({source})", text)
        for found in submissions
        if not found.reason and (text := text_of(found.filename, found.read()))
    ]
    if not works:
        raise StaffError(f"{source} holds no {game}.py to compare with.")
    return works


def keep_earlier(directory: Path, works: Iterable[Work]) -> None:
    saved = {"format": FORMAT, "texts": {work.key: work.text for work in works}}
    write_atomically(_path(directory), json.dumps(saved))


def kept_earlier(directory: Path) -> dict[str, str]:
    """Return the text of each earlier file that stood out in the last run, by its key."""
    if not _path(directory).exists():
        return {}
    with reading(_path(directory), "Run `hogstaff similar` again.") as saved:
        return {key: "" + text for key, text in saved["texts"].items()}


def _path(directory: Path) -> Path:
    return directory / RECORD / "earlier.json"
