"""Taking work into a class, and marking the files that have no result yet, on every core."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from hogkit.engine import locate
from hogkit.engine.assignment import load_assignment
from hogkit.engine.results import Failure
from hogstaff import StaffError, pool
from hogstaff.formats.downloads import text_digest, text_of
from hogstaff.marking.official import Marked, Official, checks_digest, new_seed
from hogstaff.record import (
    File,
    MarkedClass,
    Record,
    save_result,
    table_data,
    tell_checks,
    tell_course,
)

# By the clock, for one file. Its code is stopped long before; this is for our own analysis of it.
SECONDS = 600
LOST: Marked = None, f"Grading it took over {SECONDS // 60} minutes, or was killed."

Job = tuple[File, bytes]


def tell_settings(record: Record, game: str, course: Path | None, seed: str | None) -> None:
    """Have the class marked by this kit's checks, and by its own COURSE and SEED or new ones."""
    table = load_assignment(game)
    tell_checks(record, table, checks_digest(game))
    tell_course(record, course, table)
    if doubt := record.get("course doubt"):
        raise StaffError(doubt)
    record.set("seed", (seed or "").strip() or record.get("seed") or new_seed())


def take_mended(marked: MarkedClass, path: str) -> File:
    """Keep the mended file at PATH, if this kit can mark it as the rest of the class was."""
    record, game = marked.record, marked.game
    try:
        filename, data = locate.find(path, game)
    except Failure as failure:
        raise StaffError(failure.what) from None
    if not (text := text_of(filename, data)) or locate.game_of(data) not in ("", game):
        raise StaffError(f"{path} is not a {game}.py that can be marked.")
    if doubt := record.get("course doubt"):
        raise StaffError(doubt)
    if table_data(load_assignment(game)) != record.get("table"):
        raise StaffError(
            "This copy of the kit has other problems or points than the one that marked the "
            "class. Use that one."
        )
    if checks_digest(game) != record.get("checks"):
        record.news.append("The checks have changed since the rest of the class was graded.")
    return File(filename, record.keep(data), text_digest(text))


def mark_files(marked: MarkedClass, grader: Official, files: Sequence[File]) -> None:
    """Save each result as it comes, holding no lock, so that others can work meanwhile."""
    record = marked.record
    # Identical files share one grading. An earlier format may have kept no copy of a file.
    kept = [file for file in dict.fromkeys(files) if record.has(file.digest)]
    jobs = ((file, record.read(file.digest)) for file in kept)
    work = partial(_mark, grader, marked.game)
    answers = pool.map_on_all_cores(work, jobs, "Grading", len(kept), lambda _: LOST, SECONDS)
    # Only this process saves, so a worker that is being killed can never record a false failure.
    for (file, _), answer in answers:
        save_result(record, file, marked.fingerprint, *answer)


def _mark(grader: Official, game: str, job: Job) -> Marked:
    file, data = job
    return grader.try_to_grade(game, (file.name, data))
