"""Judging one problem of a file, through the same path as the graders."""

import subprocess
import sys
from dataclasses import replace

from helpers import copy_kit

from hogkit.grading.assignment import load_assignment
from hogkit.grading.report import failure_lines
from hogkit.grading.run import Grading, Options
from hogkit.grading.source import Source
from hogkit.grading.student import Student


def student_with(game, text):
    probes = load_assignment(game).project.probes
    return Student(Source(f"{game}.py", text.encode()), game, probes=probes)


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


def paste(game, text, lines, folder, stdin=""):
    """Type LINES at Python's prompt beside the file, and return what it shows."""
    (copy_kit(folder) / f"{game}.py").write_text(text, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-i", "-q"],
        input="\n".join(lines) + "\n" + stdin,
        cwd=folder,
        capture_output=True,
        text=True,
        check=True,
    )
    return done.stdout + done.stderr.replace(">>> ", "").replace("... ", "")
