"""The one grading path, for a laptop, Gradescope and a whole class."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Sequence

from hogkit.grading.assignment import Assignment, CheckFunction, Problem
from hogkit.grading.exam import Exam
from hogkit.grading.outline import Outline
from hogkit.grading.process import PLAIN_WORKER, GraderFault
from hogkit.grading.results import (
    BLOCKED,
    FAILED,
    FAULT,
    NOT_STARTED,
    PASSED,
    REVIEW,
    CheckResult,
    Failure,
    ProblemResult,
    Result,
    StyleResult,
)
from hogkit.grading.source import Source
from hogkit.grading.student import Exchange, Student


class Options:
    """How the official run differs from a student's own."""

    def __init__(
        self,
        *,
        seed: str = "",
        thresholds: Sequence[float] | None = None,
        solution: Outline | None = None,
        worker: Sequence[str] = PLAIN_WORKER,
        deadline: float = float("inf"),
    ) -> None:
        self.seed = seed  # Draws more cases.
        self.thresholds = thresholds  # None means this copy's own.
        self.solution = solution  # Stands in for a broken problem, so that a bug costs once.
        self.worker = worker
        self.deadline = deadline  # By time.monotonic.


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
        self._helpers: dict[int, dict[str, str]] = {}

    def verdict(self, problem: Problem) -> ProblemResult:
        if problem.number not in self._verdicts:
            try:
                self._verdicts[problem.number] = self._judge(problem)
            except Exception as error:
                self.student.close()  # Whatever state the worker is in, don't build on it.
                self._verdicts[problem.number] = unrun(problem, FAULT, fault(error))
        return self._verdicts[problem.number]

    def _judge(self, problem: Problem) -> ProblemResult:
        result = self._run_checks(problem, self.student)
        if result.status != FAILED:
            return result
        outline = self.student.outline
        if outline.is_unstarted(problem.name):
            return self._unstarted(problem)
        if outline.is_constant(problem.name) and not result.measures:
            # A fixed answer is right now and then by luck, which earns nothing. A rate is no luck.
            for check in result.checks:
                check.status, check.points = FAILED, 0
        if self._explain_signature(problem, result):
            return result
        if problem.builds_on:
            self._look_back(problem, result)
        return result

    def _look_back(self, problem: Problem, result: ProblemResult) -> None:
        """See whether an earlier problem that this one uses is to blame."""
        earlier = [p for p in self.assignment.problems if p.number in problem.builds_on]
        used = self.student.outline.reaches(problem.name)
        result.blocked_by = [
            p.number
            for p in earlier
            if used & {p.name, *self._faulty_helpers(p)} and self._is_broken(p)
        ]
        if result.blocked_by:
            result.status = BLOCKED
            if self.options.solution:
                self._retry(problem, result, [p for p in earlier if self._is_broken(p)])

    def _is_broken(self, problem: Problem) -> bool:
        return self.verdict(problem).status in (FAILED, NOT_STARTED, BLOCKED)

    def _faulty_helpers(self, problem: Problem) -> dict[str, str]:
        if problem.number not in self._helpers:
            find = problem.faulty_helpers
            knows_rules = find and "rules" in inspect.signature(find).parameters
            rules = {"rules": self.assignment.rules} if knows_rules else {}
            self._helpers[problem.number] = find(self.student, **rules) if find else {}
        return self._helpers[problem.number]

    def _run_checks(
        self, problem: Problem, student: Student, skip: Collection[str] = ()
    ) -> ProblemResult:
        result = ProblemResult(problem.number, problem.name, PASSED, [])
        for number, label, points, check in problem.labelled_checks():
            if number in skip:
                continue
            exam = Exam(
                student, problem, self.options.seed, self.options.thresholds, self.assignment.rules
            )
            failure = _run_check(check, exam, student)
            status = FAILED if failure else REVIEW if exam.for_review else PASSED
            earned = exam.partial_points if failure else 0 if exam.for_review else points
            result.checks.append(
                CheckResult(number, label, status, earned, points, failure, exam.evidence)
            )
            result.notes += [note for note in exam.notes if note not in result.notes]
            result.measures.update(exam.measures)
            if result.status != FAILED and status != PASSED:
                result.status = status
            if self.stop_at_failure and failure:
                break
        return result

    def _unstarted(self, problem: Problem) -> ProblemResult:
        line = self.student.outline.functions[problem.name].lineno
        place = f"line {line} of {self.student.source.name}"
        what = f"Read the docstring of {problem.name}, at {place}, and write your answer under it."
        return unrun(problem, NOT_STARTED, Failure(what, line=line))

    def _explain_signature(self, problem: Problem, result: ProblemResult) -> bool:
        """If the function can't be called as the starter's can, say so before anything else."""
        outline = self.student.outline
        if problem.name not in outline.functions:
            return False
        required = sum(not name.endswith("=") for name in problem.parameters)
        if outline.accepts(problem.name, required, len(problem.parameters)):
            return False
        line = outline.functions[problem.name].lineno
        ours = ", ".join(problem.parameters).replace("=", "=...")
        for check in (check for check in result.checks if check.failure):
            check.failure = Failure(
                f"{problem.name}, on line {line}, can't be called as the starter's can.", line=line
            ).because(
                "changed-signature",
                f"Its parameters have changed: put them back as {problem.name}({ours}).",
            )
        return True

    def _retry(self, problem: Problem, result: ProblemResult, broken: list[Problem]) -> None:
        """Try again with our answers for BROKEN. Only points come back, so none of it leaks."""
        from hogkit.grading.standins import extract

        assert self.options.solution
        names = [p.name for p in self.assignment.problems]
        stand_ins = extract(self.options.solution, [p.name for p in broken], names)
        self._try_with(stand_ins, [p.name for p in broken], problem, result)
        # Only now, for a helper can look wrong when it is its caller that forgot something.
        mended = {name: code for p in broken for name, code in self._faulty_helpers(p).items()}
        if mended and result.status == FAILED:
            replaced = [*(p.name for p in broken), *mended]
            self._try_with("\n".join([stand_ins, *mended.values()]), replaced, problem, result)
        used = " and ".join(p.name for p in broken if p.number in result.blocked_by)
        result.notes.append(
            f"It was tried again with a correct {used}, and "
            + (
                f"still fails. Fix {used} first: what is shown here may come from that."
                if result.status == FAILED
                else "then it passes, so the earlier mistake costs nothing here."
            )
        )

    def _try_with(
        self, stand_ins: str, replaced: list[str], problem: Problem, result: ProblemResult
    ) -> None:
        """Run RESULT's failed checks in a fresh worker, and keep the better mark for each."""
        with self.student.with_stand_ins(stand_ins) as twin:
            for name in replaced:
                twin.hung.pop(name, None)
            earned = {check.number for check in result.checks if check.status != FAILED}
            again = self._run_checks(problem, twin, skip=earned)
        for check, second in zip([c for c in result.checks if c.status == FAILED], again.checks):
            if second.points > check.points:
                check.points, check.status = second.points, second.status
                check.failure = check.failure if second.status == FAILED else None
        statuses = {check.status for check in result.checks}
        result.status = next(s for s in (FAILED, REVIEW, PASSED) if s in statuses)


# In a class, most right answers reply word for word alike. So for each check we keep a passing
# exchange, and a file that repeats it passes without the cases being built and judged again.
_passes: dict[object, tuple[list[Exchange], list[str]]] = {}


def _run_check(check: CheckFunction, exam: Exam, student: Student) -> Failure | None:
    key = (check, exam.seed, id(exam.rules))
    if key in _passes and student.repeats(_passes[key][0], exam.problem.limit):
        exam.notes = list(_passes[key][1])
        return None
    try:
        check(exam)
    except Failure as failure:
        return failure.with_traceback(None)
    if exam.transcript and not any('"trouble"' in reply for _, reply in exam.transcript):
        size = _size(exam.transcript)
        if key not in _passes or size < _size(_passes[key][0]):  # The shortest has no debug prints.
            _passes[key] = exam.transcript, list(exam.notes)
    return None


def _size(transcript: list[Exchange]) -> int:
    return sum(len(reply) for _, reply in transcript)


def fault(error: Exception) -> Failure:
    reason = str(error) if isinstance(error, GraderFault) else f"{type(error).__name__}: {error}"
    return Failure(
        "The grader itself went wrong, so this is no verdict on your code. Try again, and if it "
        "happens again, show this message to the course staff.",
        traceback=[reason[:500]],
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
    style = _no_style(assignment) if assignment.style_points else None
    return Result(assignment.game, filename, problems, style, refusal=why)


def _no_style(assignment: Assignment, why: str = "") -> StyleResult:
    number, name = assignment.style_number, assignment.style_name
    return StyleResult(number, name, 0, assignment.style_points, fault=why)


def file_notes(student: Student) -> list[str]:
    """Return what the student should know about the file as a whole."""
    if not student.skipped:
        return student.source.notes
    from hogkit.grading.troubles import skip_notes

    notes = skip_notes(student)
    more = [f"{len(notes) - 2} more such lines were left out."] if len(notes) > 3 else notes[2:]
    return student.source.notes + notes[:2] + more


def review_style(assignment: Assignment, text: str) -> StyleResult:
    try:
        return assignment.project.review_style(assignment, text)
    except Exception as error:
        return _no_style(assignment, fault(error).traceback[0])


def grade(
    assignment: Assignment,
    filename: str,
    data: bytes,
    options: Options | None = None,
    progress: Callable[[list[ProblemResult]], None] | None = None,
) -> Result:
    """Mark a whole submission. PROGRESS hears of the problems marked so far."""
    options = options or Options()
    game = assignment.game
    try:
        source = Source(filename, data)
        with Student(source, game, options.worker, deadline=options.deadline) as student:
            student.load()
            grading = Grading(assignment, student, options)
            problems = []
            for problem in assignment.marked:
                problems.append(grading.verdict(problem))
                if progress:
                    progress(problems)
            notes = file_notes(student)
    except Failure as failure:
        return refuse(assignment, filename, failure.with_traceback(None))
    except Exception as error:
        return refuse(assignment, filename, fault(error), FAULT)
    style = review_style(assignment, source.text) if assignment.style_points else None
    return Result(game, filename, problems, style, notes)
