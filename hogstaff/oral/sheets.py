"""The pages in DIR/oral: a sheet for each pair, one file of them for each TA, and an index."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from hogkit.grading import report
from hogstaff.bands import BANDS, ORAL_POINTS
from hogstaff.grade.outputs import Outputs
from hogstaff.grade.store import GRADED, Entry
from hogstaff.oral.ask_failure import failed
from hogstaff.oral.question import TICK, listed
from hogstaff.oral.record import load_paper
from hogstaff.oral.tas import ta_key
from hogstaff.pages import render
from hogstaff.progress import progress_bar
from hogstaff.sources import Student
from hogstaff.sources.records import key_for

FOLDER = "oral"
INDEX = f"{FOLDER}/index.html"
_LONGEST_LINE = 400


class Row(NamedTuple):
    """A pair's line in the index."""

    names: str
    page: str
    late: bool
    remark: str


def ta_page(name: str) -> str:
    return f"ta-{key_for(ta_key(name).replace(' ', '-'))}.html"


def write_sheets(outputs: Outputs, groups: Mapping[str, Sequence[Entry]]) -> None:
    """Bring every page up to date, holding one TA's sheets in memory at a time."""
    index: dict[str, list[Row]] = {}

    def write(name: str, template: str, **values: object) -> None:
        page = render(f"hogstaff.oral/{template}.html", **values)
        outputs.write_page(f"{FOLDER}/{name}", page, lambda: page)

    with progress_bar("Writing sheets", sum(map(len, groups.values()))) as advance:
        for ta, entries in groups.items():
            sheets = []
            for entry in entries:
                row, sheet = _sheet(entry, ta)
                write(row.page, "print", title=row.names, sheets=[sheet], rows=[])
                index.setdefault(ta, []).append(row)
                sheets.append(sheet)
                advance(1)
            write(ta_page(ta), "print", title=ta, sheets=sheets, rows=index[ta])
    write("index.html", "index", index=index, ta_page=ta_page)
    # So that nobody prints a sheet for a pair or a TA who has gone.
    for pattern in ("ta-*.html", "pairs/*.html"):
        outputs.remove_stale(f"{FOLDER}/{pattern}")


def _sheet(entry: Entry, ta: str) -> tuple[Row, Markup]:
    outcome = entry.outcome()
    paper = load_paper(entry, outcome)
    assert paper, "Questions are set before sheets are written."
    students = [
        student if student.name else Student(student.id, student.id or student.email)
        for student in entry.students or [Student("", entry.name)]
    ]
    lost = sorted(failed(outcome.result), key=lambda problem: problem.number)
    remark = "Lost points on " + ", ".join(str(problem.number) for problem in lost) if lost else ""
    names = listed(student.name for student in students)
    row = Row(
        names,
        f"pairs/{entry.key}.html",
        entry.late,
        remark if outcome.state == GRADED else outcome.status,
    )
    lines = outcome.source.split("\n")
    sheet = render(
        "hogstaff.oral/sheet.html",
        names=names,
        students=students,
        ta=ta,
        entry=entry,
        status="" if outcome.state == GRADED else outcome.status,
        result=outcome.result,
        lost=lost,
        paper=paper,
        source="\n".join(s if len(s) <= _LONGEST_LINE else s[:_LONGEST_LINE] + "…" for s in lines),
        marked={line: () for row in paper.rounds for question in row for line in question.lines},
        bands=BANDS,
        oral_points=ORAL_POINTS,
        report=report,
        tick=TICK,
    )
    return row, Markup(sheet)
