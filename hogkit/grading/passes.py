"""Passing a check quickly: in a class, most right answers reply word for word alike."""

from __future__ import annotations

from hogkit.grading.assignment import CheckFunction
from hogkit.grading.exam import Exam
from hogkit.grading.results import Failure
from hogkit.grading.student import Exchange, Student


class KnownPasses:
    """A passing exchange for each check. A file that repeats it needs no judging afresh."""

    def __init__(self) -> None:
        self._kept: dict[object, tuple[list[Exchange], list[str], list[str]]] = {}

    def run(self, check: CheckFunction, exam: Exam, student: Student) -> Failure | None:
        key = (check, exam.problem.name, exam.seed, exam.rules)
        transcript, notes, allowances = self._kept.get(key, ([], [], []))
        if transcript and student.repeats(transcript, exam.problem.limit):
            exam.notes, exam.allowances = notes, allowances
            return None
        try:
            check(exam)
        except Failure as failure:
            return failure.with_traceback(None)
        said = exam.transcript or []
        plain = said and not exam.measures and not any('"trouble"' in reply for _, reply in said)
        if plain and (not transcript or _size(said) < _size(transcript)):
            self._kept[key] = said, exam.notes, exam.allowances  # The shortest: no debug prints.
        return None


def _size(transcript: list[Exchange]) -> int:
    return sum(len(reply) for _, reply in transcript)
