"""From the record to what people read: grades.csv, the feedback pages and the class page."""

from __future__ import annotations

import json
from functools import partial
from pathlib import Path

from hogkit.grading import report
from hogkit.grading.assignment import Assignment
from hogkit.grading.results import to_data
from hogstaff import pages
from hogstaff.grade import table
from hogstaff.grade.feedback import feedback_page, page_name
from hogstaff.grade.outputs import CLASS_PAGE, FEEDBACK, Outputs, digest
from hogstaff.grade.overview import Overview
from hogstaff.grade.store import GradedClass
from hogstaff.progress import progress_bar


def publish(graded: GradedClass, assignment: Assignment, outputs: Outputs) -> Overview:
    """Bring every output up to date, holding one submission in memory at a time."""
    overview, columns, rows = Overview(assignment), table.header(assignment), []
    design = _design()
    with progress_bar("Writing pages", len(graded.submissions)) as advance:
        for entry in graded.submissions:
            outcome = entry.outcome()
            facts = [entry.name, entry.late, entry.reason, entry.stamp, to_data(outcome.result)]
            make = partial(feedback_page, graded.game, entry, outcome)
            outputs.write_page(page_name(entry), design + json.dumps(facts), make)
            rows += table.rows(entry, outcome, columns)
            overview.add(entry, outcome)
            advance(1)
    outputs.remove_stale(f"{FEEDBACK}/*.html")
    page = overview.page()
    outputs.write_page(CLASS_PAGE, page, lambda: page)
    outputs.write_grades(columns, rows)
    return overview


def _design() -> str:
    """Return a digest of all that lays a page out, so that an upgrade renews the pages."""
    here, shared = Path(__file__).parent, Path(pages.__file__).parent
    files = [*here.glob("**/feedback.*"), *shared.glob("*.*"), Path(report.__file__)]
    return digest(b"".join(file.read_bytes() for file in sorted(files) if file.suffix != ".pyc"))
