"""grades.csv and totals.csv: a row for each student."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path

from hogkit.engine.results import Result
from hogstaff import StaffError
from hogstaff.course.rubric import DETAILS, MEASURES, Rubric, exact
from hogstaff.formats.fields import (
    ADJUSTMENT,
    CORRECTNESS,
    DAYS_LATE,
    EXTENSION,
    NOTE,
    ORAL,
    STYLE,
    number,
)
from hogstaff.formats.people import Identity, id_key
from hogstaff.formats.sheets import Cell, cell_text, csv_bytes, heading_key, read_tables
from hogstaff.notices import BAD_MARK, REVIEW, Notice
from hogstaff.record import SCORES, MarkedClass, Pair, Total
from hogstaff.reports.feedback import page_name

GRADES, TOTALS = "grades.csv", "totals.csv"
_ROUNDING = Decimal("0.005")  # A spreadsheet may save fewer places than it was given.


def grades_csv(marked: MarkedClass) -> bytes:
    header = _header(marked)
    return csv_bytes([header, *([cells.get(name) for name in header] for cells in _grades(marked))])


def _header(marked: MarkedClass) -> list[str]:
    problems = [problem.name for problem in marked.assignment.marked]
    style = [marked.rubric.style_name] if marked.rubric.style_points else []
    measures = [measure for name in problems for measure in MEASURES.get(name, ())]
    return ["id", "name", *problems, "correctness", *style, *measures, *DETAILS]


def _grades(marked: MarkedClass) -> Iterator[dict[str, Cell]]:
    for pair in marked.pairs:
        shared = _work(pair)
        for who in pair.students:
            partners = " and ".join(other.label for other in pair.students if other is not who)
            yield {**shared, **_who(who), "partners": partners}
    for person in marked.absent:
        yield {**_who(person.who), "status": "no submission"}


def _who(who: Identity) -> dict[str, Cell]:
    return {"id": who.shown_id, "name": who.name, "email": who.email}


def _work(pair: Pair) -> dict[str, Cell]:
    return {
        **(_marks(pair.outcome.result) if pair.outcome.result else {}),
        "status": pair.outcome.status,
        "late": "late" if pair.late else "",
        "handed_in": pair.counted.handed_in,
        "file": pair.file.name,
        "feedback": page_name(pair),
        "regrade": str(pair.regrade or ""),
    }


def _marks(result: Result) -> dict[str, Cell]:
    """Return the marks. One that waits for a TA is blank, so that nobody takes it as settled."""
    marks: dict[str, Cell] = {p.name: exact(p.points) for p in result.problems if not p.undecided}
    # Twelve places drop the noise of floats, which the thresholds allow for too.
    marks |= {name: round(value, 12) for name, value in result.measures.items()}
    if result.style:
        marks[result.style.name.lower()] = exact(result.style.points)
    if result.undecided:
        return {
            **marks,
            "correctness_so_far": result.correctness,
            "undecided": exact(result.undecided),
        }
    return {**marks, "correctness": result.correctness}


def edits_to_grades(path: Path, marked: MarkedClass) -> Iterator[Notice]:
    """Put in doubt each mark in PATH that is not the grader's, as far as its rows can be told."""
    advice = (
        f"A mark counts only in {SCORES}, so type it there if it should. Then restore this with: "
        f"hogstaff grade {marked.game} --out DIR"
    )
    yield Notice(REVIEW, str(path), "It has been edited, but no total comes from it.")
    people = {
        (id_key(one.who.shown_id), page_name(pair)): one.number
        for pair in marked.pairs
        for one in pair.people
    }
    header = _header(marked)
    ours = ({name: cell_text(cells.get(name)) for name in header} for cells in _grades(marked))
    by_student = {(id_key(cells["id"]), cells["feedback"]): cells for cells in ours}
    marks = header[header.index("name") + 1 : header.index("status")]
    try:
        sheets = read_tables(path, {heading_key(heading) for heading in header}.__contains__)
    except StaffError:
        return
    for sheet in sheets:
        headings = sheet.header
        for row in sheet.rows:
            typed = {heading: row.get(n) for n, heading in enumerate(headings)}
            key = id_key(typed.get("id", "")), typed.get("feedback", "")
            given, whose = by_student.get(key, {}), (people[key],) if key in people else ()
            for mark in (mark for mark in marks if mark in typed and mark in given):
                new, old = number(typed[mark]), number(given[mark])
                if new is not None and (old is None or abs(new - old) > _ROUNDING):
                    text = f"The {typed[mark]} typed as {mark} for {given['name']} is not used."
                    field = STYLE if mark == marked.rubric.style_name else CORRECTNESS
                    yield Notice(BAD_MARK, sheet.where(row), f"{text} {advice}", whose, field)


def totals_csv(rubric: Rubric, totals: Sequence[Total]) -> bytes:
    header = _steps(rubric, Total(Identity()))
    return csv_bytes([list(header), *(list(_steps(rubric, total).values()) for total in totals)])


def _steps(rubric: Rubric, total: Total) -> dict[str, Cell]:
    style, typed = rubric.style_name, total.typed
    cells: dict[str, Cell] = {
        **_who(total.who),
        "submission": " ".join(total.who.submissions),
        "correctness": total.correctness,
        style: total.style,
        ORAL: typed.get(ORAL),
        "total": total.points,
        "overridden": "yes" if typed.keys() & {STYLE, CORRECTNESS} else "",
        "late": "late" if total.late else "",
        "status": total.status,
        # The steps, in order.
        "before_regrade": total.before_regrade,
        "regrade": str((total.pair and total.pair.regrade) or ""),
        "grader_correctness": total.from_grader,
        "undecided": total.undecided or None,
        CORRECTNESS: typed.get(CORRECTNESS),
        "proposed": total.proposed,
        f"{style}_override": typed.get(STYLE),
        "code": total.code,
        DAYS_LATE: total.lateness.days if total.lateness else None,
        EXTENSION: typed.get(EXTENSION),
        "days_charged": total.lateness.charged if total.lateness else None,
        "late_penalty": total.late_penalty,
        ADJUSTMENT: typed.get(ADJUSTMENT),
        "out_of": rubric.total,
        NOTE: total.note,
    }
    unmarked = [ORAL] * (not rubric.oral_points)
    unmarked += [style, "proposed", f"{style}_override"] * (not rubric.style_points)
    return {heading: cell for heading, cell in cells.items() if heading not in unmarked}
