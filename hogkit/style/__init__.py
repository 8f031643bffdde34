"""The proposed mark for composition (Hog) or style (Pig), read from the text of a file."""

from __future__ import annotations

from itertools import islice

from hogkit.grading.assignment import Assignment
from hogkit.grading.results import Finding, StyleResult
from hogkit.style import (
    commented,
    consistency,
    dead_code,
    given,
    header,
    names,
    pasted,
    pauses,
    prints,
    prose,
    repeats,
)
from hogkit.style.program import StudentProgram
from hogkit.style.rubric import can_waive, criteria, mark, not_judged, with_waivers

__all__ = ["can_waive", "criteria", "not_judged", "review", "with_waivers"]

_ENOUGH = 100  # Findings from one check. More could not change the mark.
_SHARED = (
    names.unclear_names,
    given.missing_calls,
    given.changed_signatures,
    given.changed_functions,
    dead_code.unreachable_code,
    dead_code.idle_code,
    dead_code.unused_variables,
    dead_code.unused_definitions,
    commented.commented_out_code,
    consistency.crowded_lines,
    pasted.pasted_code,
    prints.debugging_tools,
)
_CHECKS = {
    "hog": (
        *_SHARED,
        given.changed_constants,
        repeats.repeated_logic,
        prints.hog_prints,
        prose.undescribed_strategy,
    ),
    "pig": (
        *_SHARED,
        header.unfilled_header,
        prose.missing_docstrings,
        prose.no_comments,
        consistency.mixed_naming,
        consistency.mixed_indentation,
        prints.pig_prints,
        pauses.pauses,
    ),
}


def review(assignment: Assignment, text: str) -> StyleResult:
    """Mark TEXT, which compiles and has LF line ends."""
    number, name, most = assignment.style_number, assignment.style_name, assignment.style_points
    try:
        program = StudentProgram(assignment, text)
    except (RecursionError, MemoryError):
        reason = "The file is too long or too deeply nested to be read, so a TA must mark it."
        return StyleResult(number, name, 0.0, most, [Finding(0, "too-deep", reason)], reason)
    checks = _CHECKS[assignment.game] if program.written else ()
    found = [finding for check in checks for finding in islice(check(program), _ENOUGH)]
    points, findings = mark(assignment, found, program.marked, program.written)
    return StyleResult(number, name, points, most, findings)
