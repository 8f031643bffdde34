"""The proposed mark for style, read from the text of a file. Each game adds checks of its own."""

from __future__ import annotations

from itertools import islice

from hogkit.engine.assignment import Assignment
from hogkit.engine.results import Finding, StyleResult
from hogkit.style import dead_code, given, prints
from hogkit.style.clarity import (
    crowded_lines,
    missing_docstrings,
    mixed_indentation,
    mixed_naming,
    pasted_docstrings,
    unclear_names,
)
from hogkit.style.dead_code import commented_out_code
from hogkit.style.program import StudentProgram
from hogkit.style.repeats import pasted_code
from hogkit.style.rubric import can_waive, criteria, mark, not_judged, with_waivers

__all__ = [
    "can_waive",
    "criteria",
    "missing_docstrings",
    "mixed_indentation",
    "mixed_naming",
    "not_judged",
    "review",
    "with_waivers",
]

_ENOUGH = 100  # Findings from one check. More could not change the mark.
_SHARED = (
    unclear_names,
    pasted_docstrings,
    given.missing_calls,
    given.changed_signatures,
    given.changed_functions,
    dead_code.unreachable_code,
    dead_code.idle_code,
    dead_code.unused_variables,
    dead_code.unused_definitions,
    commented_out_code,
    crowded_lines,
    pasted_code,
    prints.debugging_tools,
)


def review(assignment: Assignment, text: str) -> StyleResult:
    """Mark TEXT, which compiles and has LF line ends."""
    number, name, most = assignment.style_number, assignment.style_name, assignment.style_points
    try:
        program = StudentProgram(assignment, text)
    except (RecursionError, MemoryError):
        reason = "The file is too long or too deeply nested to be read, so a TA must mark it."
        return StyleResult(number, name, 0.0, most, [Finding(0, "too-deep", reason)], reason)
    checks = (*_SHARED, *program.style.checks) if program.written else ()
    found = [finding for check in checks for finding in islice(check(program), _ENOUGH)]
    points, findings = mark(assignment, found, program.marked, program.written)
    return StyleResult(number, name, points, most, findings)
