"""Judging one problem of a file, through the same path as the graders."""

from hogkit.engine.assignment import load_assignment
from hogkit.engine.report import failure_lines
from hogkit.engine.run import Grading, Options
from hogkit.engine.source import Source
from hogkit.records import replace


def student_with(game, text):
    return load_assignment(game).student(Source(f"{game}.py", text.encode()))


def verdict(game, text, number, stop_at_failure=True, thresholds=(), **options):
    assignment = load_assignment(game)
    if thresholds:
        assignment = assignment.for_course(replace(assignment.rules, thresholds=thresholds), {})
    with student_with(game, text) as student:
        student.load()
        grading = Grading(assignment, student, Options(**options), stop_at_failure)
        result = grading.verdict(problem := assignment.find(str(number)))
        grading.explain(problem)
        return result


def told(result):
    return "\n".join(failure_lines(result.failure)) if result.failure else result.status


def is_brief_and_traced(result):
    """Whether it shows at most eight of the student's lines, and at most 18 lines besides."""
    failure = result.failure
    numbered = [row for row in failure.ran if row[:4].strip().isdigit()]
    has_no_case = failure.diagnosis in ("changed-signature", "win-rate-too-low", "no-main-guard")
    is_traced = bool(numbered) or has_no_case or "never calls main" in failure.what
    return is_traced and len(numbered) <= 8 and told(result).count("\n") - len(failure.ran) < 18
