"""Marking the files of a class that have no result yet, on every core."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from hogkit.grading.results import FAULT, Result
from hogstaff import pool
from hogstaff.marking.official import Official
from hogstaff.record import File, MarkedClass, save_result

# By the clock, for one file. Its code is stopped long before; this is for our own analysis of it.
SECONDS = 600

Job = tuple[File, bytes]
Marked = tuple["Result | None", str]  # A result, or else the fault of ours that prevented one.


def mark_files(marked: MarkedClass, grader: Official, files: Sequence[File]) -> None:
    """Save each result as it comes, holding no lock, so that others can work meanwhile."""
    record = marked.record
    # Identical files share one grading. An earlier format may have kept no copy of a file.
    kept = [file for file in dict.fromkeys(files) if record.has(file.digest)]
    jobs = ((file, record.read(file.digest)) for file in kept)
    work = partial(_mark, grader, marked.game)
    # Only this process saves, so a worker that is being killed can never record a false failure.
    for (file, _), answer in pool.map_on_all_cores(
        work, jobs, "Grading", len(kept), _lost, SECONDS
    ):
        save_result(record, file, marked.fingerprint, *answer)


def _mark(grader: Official, game: str, job: Job) -> Marked:
    file, data = job
    try:
        result = grader.grade(game, file.name, data)
    except Exception as error:
        # A bug that one odd file sets off must not keep the rest of the class unmarked.
        return None, f"{type(error).__name__}: {error}"
    return (None, _fault(result)) if result.faulty else (result, "")


def _lost(job: Job) -> Marked:
    return None, f"Grading it took over {SECONDS // 60} minutes, or was killed twice."


def _fault(result: Result) -> str:
    failures = [result.refusal, *(p.failure for p in result.problems if p.status == FAULT)]
    reasons = [" ".join(failure.traceback) or str(failure) for failure in failures if failure]
    return next(iter(reasons), "") or (result.style and result.style.fault) or "No reason is known."
