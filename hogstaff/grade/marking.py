"""What a worker does with one file."""

from __future__ import annotations

from typing import NamedTuple

from hogkit.grading.results import FAULT, Failure, Result
from hogkit.grading.source import Source
from hogstaff.official import Official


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
        return Marked(_text(job), None, f"{type(error).__name__}: {error}")
    return Marked(_text(job), None, _fault(result)) if result.faulty else Marked(_text(job), result)


def lost(job: Job) -> Marked:
    return Marked(_text(job), None, "The process that was grading it was killed.")


def _text(job: Job) -> str:
    try:
        return Source(job.filename, job.data).text
    except Failure:
        return ""


def _fault(result: Result) -> str:
    failures = [result.refusal, *(p.failure for p in result.problems if p.status == FAULT)]
    reasons = [" ".join(failure.traceback) or str(failure) for failure in failures if failure]
    return next(iter(reasons), "") or (result.style and result.style.fault) or "No reason is known."
