"""What `hogstaff grade` says at the end."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from hogkit.terminal import count, say, wrap
from hogstaff import notices
from hogstaff.grade.entry import FAULT
from hogstaff.grade.outputs import CLASS_PAGE, FEEDBACK, GRADES
from hogstaff.grade.overview import Overview

MOST_LISTED = 10


def say_list(title: str, lines: Sequence[str], rest: str = "And {} more.") -> None:
    if lines:
        say(f"\n{title} ({len(lines)}):", "yellow")
    for line in lines[:MOST_LISTED]:
        say("\n".join(wrap(line, "  - ")))
    if len(lines) > MOST_LISTED:
        say("  " + rest.format(len(lines) - MOST_LISTED))


def say_summary(overview: Overview, directory: Path) -> None:
    # What has no mark comes first.
    flagged = sorted(
        overview.flagged, key=lambda line: (line.state != FAULT, line.points is not None)
    )
    lines = [f"{line.name}: {line.status}" for line in flagged]
    say_list("To look at", lines, "The class page lists the other {}.")
    say()
    notices.show(overview.graded.notices, MOST_LISTED)
    course, late = overview.graded.course, len(overview.late)
    if course.due or course.late_penalty or late:
        # "0 late" would be a guess wherever nothing tells.
        say("\n".join(wrap(f"{late} late. " * bool(late) + overview.lateness)) + "\n")
    if faults := sum(line.state == FAULT for line in overview.lines):
        blank = count(faults, "submission")
        say(f"The grader itself went wrong on {blank}, left blank. Run this again.\n", "red")
    say(f"Marks:      {directory / GRADES}")
    say(f"Class page: {directory / CLASS_PAGE}")
    say(f"Feedback:   {directory / FEEDBACK}")
