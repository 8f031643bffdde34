"""What a worker does with one file."""

from __future__ import annotations

from typing import NamedTuple

from hogkit.grading.results import FAULT, Result
from hogstaff.formats.downloads.bundles import text_of
from hogstaff.marking.official import Official

# By the clock, for one file. Its code is stopped long before; this is for our own analysis of it.
SECONDS = 600


class Job(NamedTuple):
    stamp: str
    filename: str
    data: bytes


class Marked(NamedTuple):
    source: str
    result: Result | None
    fault: str = ""  # Ours, so there is no result.


def mark(grader: Official, game: str, job: Job) -> Marked:
    try:
        result = grader.grade(game, job.filename, job.data)
    except Exception as error:
        # A bug that one odd file sets off must not keep the rest of the class unmarked.
        return _unmarked(job, f"{type(error).__name__}: {error}")
    if result.faulty:
        return _unmarked(job, _fault(result))
    return Marked(text_of(job.filename, job.data), result)


def lost(job: Job) -> Marked:
    return _unmarked(job, f"Grading it took over {SECONDS // 60} minutes, or was killed twice.")


def _unmarked(job: Job, fault: str) -> Marked:
    return Marked(text_of(job.filename, job.data), None, fault)


def _fault(result: Result) -> str:
    failures = [result.refusal, *(p.failure for p in result.problems if p.status == FAULT)]
    reasons = [" ".join(failure.traceback) or str(failure) for failure in failures if failure]
    return next(iter(reasons), "") or (result.style and result.style.fault) or "No reason is known."
