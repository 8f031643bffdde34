"""The proposed mark for composition (Hog) or style (Pig), read from a file without running it."""

from __future__ import annotations

from itertools import islice

from hogkit.grading.results import Finding, StyleResult
from hogkit.style import commented, consistency, dead_code, given, names, prints, prose, repeats
from hogkit.style.header import unfilled_header
from hogkit.style.program import Program
from hogkit.style.rubric import RUBRIC, Criterion, mark, style_points
from hogkit.style.starters import STARTERS

__all__ = ["RUBRIC", "Criterion", "review", "style_points"]

_ENOUGH = 100  # Findings from one check. More could not change the mark.
_SHARED = (
    names.unclear_names,
    given.missing_calls,
    given.changed_signatures,
    given.changed_functions,
    dead_code.unreachable_code,
    dead_code.unused_variables,
    commented.commented_out_code,
    prints.debugging_tools,
)
_CHECKS = {
    "hog": (
        *_SHARED,
        given.changed_constants,
        repeats.repeated_logic,
        dead_code.unused_definitions,
        prints.hog_prints,
        prose.undescribed_strategy,
    ),
    "pig": (
        *_SHARED,
        unfilled_header,
        prose.missing_docstrings,
        prose.no_comments,
        consistency.mixed_naming,
        consistency.mixed_indentation,
        prints.pig_prints,
        prints.pauses,
    ),
}


def review(game: str, text: str) -> StyleResult:
    """Mark TEXT, a file for "hog" or "pig" that compiles and has LF line ends."""
    starter = STARTERS[game]
    most = style_points(game)
    try:
        program = Program(starter, text)
    except (RecursionError, MemoryError):
        # Python can compile slightly deeper nesting than it can hand over as a tree.
        reason = "The file is nested too deeply to be read for style, so a TA must mark it."
        finding = Finding(0, "too-deep", reason)
        return StyleResult(starter.number, starter.title, 0.0, most, [finding], fault=reason)
    checks = _CHECKS[game] if program.started else ()
    found = [finding for check in checks for finding in islice(check(program), _ENOUGH)]
    points, findings = mark(RUBRIC[game], found, list(starter.problems), program.started)
    return StyleResult(starter.number, starter.title, points, most, findings)
