"""From the record to what people read: grades.csv, the feedback pages and the class page."""

from __future__ import annotations

import json
from functools import partial
from pathlib import Path

from hogkit.grading import report
from hogkit.grading.results import to_data
from hogstaff import pages
from hogstaff.formats.sheets import csv_bytes
from hogstaff.grade import store, table
from hogstaff.grade.feedback import feedback_page, page_name
from hogstaff.grade.outputs import CLASS_PAGE, FEEDBACK, GRADES
from hogstaff.grade.overview import Overview
from hogstaff.outputs import Outputs, digest
from hogstaff.progress import progress_bar


def open_class(directory: Path, roster: Path | None = None) -> store.GradedClass:
    """Return the class in DIRECTORY. A new ROSTER is kept, and reaches its pages at once."""
    graded = store.load_class(directory, roster)
    kept = store.kept_roster(directory)
    if roster and not (kept and kept.read_bytes() == roster.read_bytes()):
        store.keep_roster(directory, roster)
        if (directory / GRADES).exists():
            publish(graded, Outputs(directory))
    return graded


def publish(graded: store.GradedClass, outputs: Outputs) -> Overview:
    """Bring every output up to date, holding one submission in memory at a time."""
    assignment = graded.assignment
    overview, columns, rows = Overview(graded), table.header(assignment), []
    design = f"{_design()} {assignment.oral_points}"
    with progress_bar("Writing pages", len(graded.submissions)) as advance:
        for entry in graded.submissions:
            outcome = entry.outcome()
            facts = [entry.name, entry.late, entry.reason, entry.stamp, bool(entry.regrade)]
            made_from = json.dumps([design, facts, outcome.state, to_data(outcome.result)])
            make = partial(feedback_page, assignment, entry, outcome)
            outputs.write_page(page_name(entry), made_from, make)
            rows += table.rows(entry, outcome, columns)
            overview.add(entry, outcome)
            advance(1)
    rows += table.absent_rows(graded.absent, columns)
    outputs.remove_stale(f"{FEEDBACK}/*.html")
    outputs.write(CLASS_PAGE, overview.page())
    outputs.write(GRADES, csv_bytes([columns, *rows]))
    return overview


def _design() -> str:
    """Return a digest of all that lays a page out, so that an upgrade renews the pages."""
    here, shared = Path(__file__).parent, Path(pages.__file__).parent
    files = [*here.glob("**/feedback*"), *shared.glob("*.*"), Path(report.__file__)]
    return digest(b"".join(file.read_bytes() for file in sorted(files) if file.suffix != ".pyc"))
