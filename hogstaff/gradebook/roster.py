"""The first release's way to apply a roster. The class record does it now."""

from __future__ import annotations

from pathlib import Path

from hogstaff.grade.publish import open_class
from hogstaff.grade.store import GradedClass
from hogstaff.notices import Notice


def with_roster(
    directory: Path, graded: GradedClass, roster: Path | None
) -> tuple[GradedClass, list[Notice]]:
    graded = open_class(directory, roster) if roster else graded
    return graded, list(graded.notices)
