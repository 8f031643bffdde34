"""The one grading path, for a laptop, Gradescope and a whole class."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

from hogkit.author import CheckFunction, Exam, Problem
from hogkit.engine.assignment import Assignment
from hogkit.engine.flaws import Flaw, flaws, reworded
from hogkit.engine.outline import Outline
from hogkit.engine.process import PLAIN_WORKER, GraderFault
from hogkit.engine.report import show_points
from hogkit.engine.results import (
    BLOCKED,
    FAILED,
    FAULT,
    NOT_STARTED,
    PASSED,
    REVIEW,
    CheckResult,
    Failure,
    Place,
    ProblemResult,
    Result,
    StyleResult,
)
from hogkit.engine.source import Source
from hogkit.engine.standins import extract, only_words_of, withhold
from hogkit.engine.student import Exchange, Student
from hogkit.engine.troubles import skip_notes
from hogkit.records import dataclass, field
from hogkit.terminal import listed


class KnownPasses:
    """A passing exchange for each check. In a class most right files repeat it word for word."""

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
        is_shortest = said and (not transcript or _size(said) < _size(transcript))  # No prints.
        if is_shortest and not (exam.measures or any('"trouble"' in reply for *_, reply in said)):
            self._kept[key] = said, exam.notes, exam.allowances
        return None


def _size(transcript: list[Exchange]) -> int:
    return sum(len(reply) for *_, reply in transcript)


MOST_NOTES = 3


@dataclass(eq=False)
class Options:
    """How the official run differs from a student's own."""

    seed: str = ""  # Draws more cases.
    solution: Outline | None = None  # Stands in for a broken problem, so that a bug costs once.
    worker: Sequence[str] = PLAIN_WORKER
    passes: KnownPasses = field(default_factory=KnownPasses)  # Share it across a class.
    path: str = ""  # Of the file, on a student's own machine, where others may lie beside it.


class Attempt(NamedTuple):
    """One run of one check. Its points and its words stay together."""

    check: CheckResult
    notes: list[str]
    allowances: list[str]
    measures: dict[str, float]


class Grading:
    """The verdicts on one loaded file, each worked out once."""

    def __init__(
        self,
        assignment: Assignment,
        student: Student,
        options: Options,
        stop_at_failure: bool = False,
    ) -> None:
        self.assignment = assignment
        self.student = student
        self.options = options
        self.stop_at_failure = stop_at_failure
        self._verdicts: dict[int, ProblemResult] = {}
        self._unaided: dict[int, ProblemResult] = {}
        self._failed: dict[int, list[Attempt]] = {}  # Where an earlier problem may be to blame.
        self._helpers: dict[int, dict[str, str]] = {}
        self._unexplained: dict[int, list[Attempt]] = {}

    @cached_property
    def flaws(self) -> list[Flaw]:
        try:
            return flaws(self.student.outline, self.assignment, self.options.path)
        except (RecursionError, MemoryError):
            return []  # It is too deeply nested to read, which is no reason not to run it.

    def file_notes(self) -> list[str]:
        """Return what to say about the file as a whole, ahead of all else."""
        return [*(flaw.text for flaw in self.flaws), *file_notes(self.student)]

    def unaided(self, problem: Problem) -> ProblemResult:
        """Return the verdict on the file as it is, before any earlier problem is blamed."""
        if problem.number not in self._unaided:
            self._unaided[problem.number] = self._safely(self._judge, problem)
        return self._unaided[problem.number]

    def verdict(self, problem: Problem) -> ProblemResult:
        if problem.number not in self._verdicts:
            self._verdicts[problem.number] = self._safely(self._allow_for_earlier, problem)
        return self._verdicts[problem.number]

    def _safely(self, judge: Callable[[Problem], ProblemResult], problem: Problem) -> ProblemResult:
        try:
            return judge(problem)
        except Exception as error:
            self.student.close()  # Whatever state the worker is in, don't build on it.
            return unrun(problem, FAULT, fault(error))

    def _judge(self, problem: Problem) -> ProblemResult:
        attempts = self._attempt(problem, self.student)
        result = _result_of(problem, attempts)
        if result.status != FAILED:
            return result
        outline = self.student.outline
        if outline.is_unstarted(problem.name):
            return self._unstarted(problem)
        if outline.is_constant(problem.name) and not result.measures:
            # A fixed answer is right now and then by luck, which earns nothing. A rate is no luck.
            for check in result.checks:
                check.status, check.points = FAILED, 0
        if failure := self._changed_signature(problem):
            for check in result.checks:
                check.failure = check.failure and failure
            return result
        for each in (problem, *self._earlier(problem)):
            self._faulty_helpers(each)  # Now, while the file as it is still has its worker.
        self._failed[problem.number] = self._unexplained[problem.number] = attempts
        return result

    def _earlier(self, problem: Problem) -> list[Problem]:
        return [p for p in self.assignment.problems if p.number in problem.builds_on]

    def _allow_for_earlier(self, problem: Problem) -> ProblemResult:
        """If PROBLEM fails and uses a broken one, retry it with our answers, or call it blocked."""
        result = self.unaided(problem)
        if not (attempts := self._failed.get(problem.number)):
            return result
        blockers = list(filter(self._is_broken, self._used_by(problem)))
        if blockers and self.options.solution:
            broken = list(filter(self._is_broken, self._earlier(problem)))
            return self._retry(problem, attempts, blockers, broken)
        if blockers:
            result.status, result.blocked_by = BLOCKED, [p.number for p in blockers]
        return result

    def _used_by(self, problem: Problem) -> list[Problem]:
        """Return the earlier problems that PROBLEM uses, or whose faulty helpers it does."""
        used = self.student.outline.reaches(problem.name)
        return [p for p in self._earlier(problem) if used & {p.name, *self._faulty_helpers(p)}]

    def may_be_retried(self, problem: Problem) -> bool:
        is_open = self.options.solution and problem.number in self._failed
        earlier = self._used_by(problem) if is_open else ()
        return any(self.unaided(p).status not in (PASSED, REVIEW) for p in earlier)

    def _is_broken(self, problem: Problem) -> bool:
        verdict = self.verdict(problem)
        if verdict.status == FAULT:
            raise GraderFault(f"Problem {problem.number}, which this uses, could not be judged.")
        return verdict.status in (FAILED, NOT_STARTED, BLOCKED)

    def _faulty_helpers(self, problem: Problem) -> dict[str, str]:
        """Return PROBLEM's helpers that are known to be wrong, each with code that mends it."""
        find = problem.faulty_helpers
        if find and problem.number not in self._helpers:
            self._helpers[problem.number] = find(self.student, self.assignment.rules)
        return self._helpers.get(problem.number, {})

    def _attempt(
        self, problem: Problem, student: Student, only: Sequence[str] = ()
    ) -> list[Attempt]:
        """Run PROBLEM's checks, or ONLY those with the numbers given."""
        attempts, options = [], self.options
        for number, label, most, function in problem.labelled_checks():
            if only and number not in only:
                continue
            exam = Exam(student, problem, options.seed, self.assignment.rules)
            failure = options.passes.run(function, exam, student)
            status = FAILED if failure else REVIEW if exam.for_review else PASSED
            points = {FAILED: exam.partial_points, REVIEW: 0, PASSED: most}[status]
            check = CheckResult(number, label, status, points, most, failure, exam.evidence)
            attempts.append(Attempt(check, exam.notes, exam.allowances, exam.measures))
            if self.stop_at_failure and failure:
                break
        return attempts

    def explain(self, problem: Problem, whole: bool = False) -> None:
        """Trace PROBLEM's failures. That runs more of the code, so it comes after the verdicts."""
        self._explain(problem, self._unexplained.pop(problem.number, []), self.student, whole)

    def _explain(
        self, problem: Problem, attempts: list[Attempt], student: Student, whole: bool = False
    ) -> None:
        failures = {check.number: check.failure for check, *_ in attempts if check.failure}
        if not failures:
            return
        from hogkit.engine.blame import UNTOLD, functions_of, show_run  # Only a failure needs it.

        outline, first = student.outline, next(iter(failures.values())).diagnosis
        own, sound = functions_of(problem, self.assignment, outline), self._sound_helpers(problem)
        faulty = () if student.stand_ins else self._faulty_helpers(problem)
        clean = only_words_of(student.source.text) if student.stand_ins else str
        for failure in failures.values():
            # A failure of another kind may be a second bug, outside the faulty helper.
            alike = failure.diagnosis == first
            with suppress(*UNTOLD):
                show_run(failure, outline, own, faulty if alike else (), sound, whole, clean)
        with suppress(*UNTOLD):
            self._try_mends(problem, own, failures, student.stand_ins)
        for failure in failures.values():
            failure.seen = None

    def _try_mends(
        self, problem: Problem, own: list[str], failures: dict[str, Failure], stand_ins: str
    ) -> None:
        """Name the mend, if there is one, that is seen to put each of FAILURES right."""
        from hogkit.engine.blame import mends, stops_alike

        outline, left = self.student.outline, dict(failures)
        already = _passed(self._failed[problem.number])
        used = outline.reach([problem.name])
        suspects = [*dict.fromkeys([*self.flaws, *reworded(outline, self.assignment, used)])]
        for mend in mends(outline, self.student.text, problem, own, suspects):
            with self.student.with_stand_ins(stand_ins, mend.text) as twin:
                twin.hung = {}
                passed = _passed(self._attempt(problem, twin))
            # A wrong guess can pass one check by failing another, or as one that is excused.
            if passed >= already | {min(left)}:
                for failure in map(left.pop, passed & left.keys()):
                    # A check can pass over another's slip, and that may be what it showed.
                    if not stops_alike(failure, twin):
                        mend.explains(failure, outline)
            if not left:
                return

    def _sound_helpers(self, problem: Problem) -> set[str]:
        """Return the functions that PROBLEM shares with an earlier problem that passes."""
        outline, sound = self.student.outline, set()
        used = outline.reaches(problem.name) & outline.functions.keys()
        for earlier in self._earlier(problem):
            shared = used & outline.reaches(earlier.name)
            if shared and self.unaided(earlier).status == PASSED:
                sound |= shared
        return sound

    def _unstarted(self, problem: Problem) -> ProblemResult:
        line = self.student.outline.functions[problem.name].lineno
        place = f"line {line} of {self.student.source.name}"
        what = f"Read the docstring of {problem.name}, at {place}, and write your answer under it."
        failure = Failure(what, line=line)
        for flaw in self.flaws:
            if flaw.name == problem.name and flaw.diagnosis != "changed-signature":
                failure = Failure(flaw.text, line=flaw.line, diagnosis=flaw.diagnosis)
        return unrun(problem, NOT_STARTED, failure)

    def _changed_signature(self, problem: Problem) -> Failure | None:
        """If the function can't be called as the starter's can, that comes before anything else."""
        outline, name = self.student.outline, problem.name
        required = sum(not parameter.endswith("=") for parameter in problem.parameters)
        if name not in outline.functions or outline.accepts(
            name, required, len(problem.parameters)
        ):
            return None
        said = [f.text for f in self.flaws if (f.name, f.diagnosis) == (name, "changed-signature")]
        what, line = f"{name} can't be called as the starter's can.", outline.functions[name].lineno
        failure = Failure(what, line=line, places=[Place(name, *outline.span(name))])
        return failure.because("changed-signature", "".join(said))

    def _retry(
        self,
        problem: Problem,
        attempts: list[Attempt],
        blockers: list[Problem],
        broken: list[Problem],
    ) -> ProblemResult:
        """Try again with our answers for BROKEN, of which PROBLEM is seen to use BLOCKERS."""
        assert self.options.solution
        names, used = [p.name for p in broken], [p.name for p in blockers]
        code = extract(self.options.solution, names, [p.name for p in self.assignment.problems])
        again = self._with_stand_ins(problem, attempts, code, names)
        # Only now, for a helper can look wrong when it is its caller that forgot something.
        mended = {name: text for p in broken for name, text in self._faulty_helpers(p).items()}
        if mended and _result_of(problem, again).status == FAILED:
            code = "\n".join([code, *mended.values()])
            again = self._with_stand_ins(problem, again, code, [*names, *mended])
            used += sorted(mended.keys() & self.student.outline.reaches(problem.name))
        result = _result_of(problem, list(map(_beside_own, attempts, again)))
        if result.status != FAILED:
            result.blocked_by = [p.number for p in blockers]
            outcome = "then it passes, so the earlier mistake costs nothing here"
        elif any(old is new and new.check.failure for old, new in zip(attempts, again)):
            outcome = "did no better, so the mark and what is shown are from your file as it is"
        else:
            outcome = "still falls short. The mark and what is shown are from that run"
        result.notes.append(f"It was tried again with a correct {listed(used)}, and {outcome}.")
        return result

    def _with_stand_ins(
        self, problem: Problem, attempts: list[Attempt], code: str, replaced: list[str]
    ) -> list[Attempt]:
        """Run the failed checks in a fresh worker. Each keeps the run that earns it more."""
        failed = [attempt.check.number for attempt in attempts if attempt.check.status == FAILED]
        with self.student.with_stand_ins(code) as twin:
            for name in replaced:
                twin.hung.pop(name, None)
            fresh = self._attempt(problem, twin, only=failed)
        kept = {attempt.check.number: attempt for attempt in attempts}
        fresh = [
            each for each in fresh if each.check.points >= kept[each.check.number].check.points
        ]
        firsts = [kept[attempt.check.number].check for attempt in fresh]
        for attempt, first in zip(fresh, firsts):
            withhold(attempt.check.failure, first.failure, self.student.source.text)
            kept[first.number] = attempt
        self._explain(problem, fresh, twin)
        for first in firsts:
            first.failure = None  # So that it is never traced.
        return list(kept.values())


def _passed(attempts: list[Attempt]) -> set[str]:
    return {check.number for check, *_ in attempts if check.status == PASSED}


def _result_of(problem: Problem, attempts: list[Attempt]) -> ProblemResult:
    checks = [attempt.check for attempt in attempts]
    status = next(s for s in (FAILED, REVIEW, PASSED) if s in {check.status for check in checks})
    allowed = [text for attempt in attempts for text in attempt.allowances if status != FAILED]
    notes = dict.fromkeys([*(note for attempt in attempts for note in attempt.notes), *allowed])
    measures = {name: value for attempt in attempts for name, value in attempt.measures.items()}
    return ProblemResult(problem.number, problem.name, status, checks, list(notes), [], measures)


def _beside_own(own: Attempt, kept: Attempt) -> Attempt:
    """A measure's plain name is for the file as it was handed in, since a leaderboard shows it."""
    if kept is own or not (own.measures or kept.measures):
        return kept
    notes = [f"As handed in: {note}" for note in own.notes]
    notes += [f"Tried again: {note}" for note in kept.notes]
    retried = {f"{name}_retried": value for name, value in kept.measures.items()}
    return kept._replace(notes=notes, measures={**own.measures, **retried})


def fault(error: Exception) -> Failure:
    reason = str(error) if isinstance(error, GraderFault) else f"{type(error).__name__}: {error}"
    step, place = error.__traceback__, ""
    while step:  # The kit's own files have whole paths, and a course's own problem has its name.
        name = step.tb_frame.f_code.co_filename
        if name.endswith(".py") and not os.path.isabs(name):
            place = f" (at line {step.tb_lineno} of {name})"
        step = step.tb_next
    return Failure(
        "The grader itself went wrong, so this is no verdict on your code. Try again, and if it "
        "happens again, show this message to the course staff.",
        traceback=[reason[:500] + place],
    )


def unrun(problem: Problem, status: str, failure: Failure | None) -> ProblemResult:
    """Return a result of no points, with FAILURE as the reason."""
    checks = [
        CheckResult(number, label, status, 0, points)
        for number, label, points, _ in problem.labelled_checks()
    ]
    checks[0].failure = failure
    return ProblemResult(problem.number, problem.name, status, checks)


def refuse(assignment: Assignment, filename: str, why: Failure, status: str = FAILED) -> Result:
    """Return the result for a submission that could not be run at all."""
    problems = [unrun(problem, status, None) for problem in assignment.marked]
    style = _no_style(assignment) if assignment.proposes_style else None
    return Result(assignment.game, filename, problems, style, refusal=why)


def _no_style(assignment: Assignment, why: str = "") -> StyleResult:
    number, name = assignment.style_number, assignment.style_name
    return StyleResult(number, name, 0, assignment.style_points, fault=why)


def load(student: Student, assignment: Assignment) -> None:
    """Import the student's file, or raise a Failure that names the Python which marks."""
    try:
        student.load()
    except Failure as failure:
        if assignment.python and failure.line:
            failure.what += f" Your course marks with Python {assignment.python}."
        raise


def file_notes(student: Student) -> list[str]:
    """Return what the student should know about the file as a whole."""
    notes = skip_notes(student)
    if len(notes) > MOST_NOTES:
        notes[MOST_NOTES - 1 :] = [f"{len(notes) - MOST_NOTES + 1} more such lines were left out."]
    return student.source.notes + notes


def review_style(assignment: Assignment, text: str) -> StyleResult:
    from hogkit.style import review  # Only now: most runs check one problem, and never need it.

    try:
        return review(assignment, text)
    except Exception as error:
        return _no_style(assignment, fault(error).traceback[0])


def grade(
    assignment: Assignment, filename: str, data: bytes, options: Options | None = None
) -> Result:
    """Mark a whole submission."""
    options = options or Options()
    try:
        source = Source(filename, data)
        with assignment.student(source, options.worker) as student:
            load(student, assignment)
            grading = Grading(assignment, student, options)
            for problem in assignment.marked:
                grading.unaided(problem)
            # What no retry can change is traced now, before the worker has met our answers.
            for problem in filterfalse(grading.may_be_retried, assignment.marked):
                grading.explain(problem)
            student.give_up_worker()
            problems = list(map(grading.verdict, assignment.marked))
            for problem in assignment.marked:
                grading.explain(problem)
            notes = grading.file_notes()
    except Failure as failure:
        return refuse(assignment, filename, failure.with_traceback(None))
    except Exception as error:
        return refuse(assignment, filename, fault(error), FAULT)
    style = review_style(assignment, source.text) if assignment.proposes_style else None
    if assignment.style_points and not style:
        notes.append(
            f"{assignment.style_name} is marked by a person, out of "
            f"{show_points(assignment.style_points)}, so it is not in this score."
        )
    return Result(assignment.game, filename, problems, style, notes)
