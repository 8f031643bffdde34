"""What a student is told about their mark. Every page and file is made from this and the result.

Nothing here reads a comment, a status or a regrade's reason: those are for staff alone.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from hogkit.grading.report import show_points
from hogstaff.course.rubric import Rubric
from hogstaff.formats.fields import ADJUSTMENT, CORRECTNESS, EXTENSION, ORAL, STYLE
from hogstaff.record import Total

NOT_YET = "not yet"
LATENESS = "Lateness"
_ORAL = "Oral"


class SummaryLine(NamedTuple):
    label: str
    points: str
    why: str = ""


class MarkSummary(NamedTuple):
    name: str
    lines: list[SummaryLine]
    total: str  # Empty if there is none yet, or it can't be shown to all who will read this.
    note: str
    is_shared: bool = False  # It goes to a whole group, and leaves out what is one student's.


def own_summary(total: Total, rubric: Rubric) -> MarkSummary:
    points = "" if total.points is None else _out_of(total.points, rubric.total)
    name = total.who.name or total.who.shown_id
    return MarkSummary(name, list(_lines(total, rubric)), points, total.note)


def shared_summary(name: str, totals: Sequence[Total], rubric: Rubric) -> MarkSummary:
    """Return what is the same for all of TOTALS. Even equal oral marks would tell a partner's."""
    first, *others = (own_summary(total, rubric) for total in totals)
    lines = [line for line in first.lines if all(line in other.lines for other in others)]
    lines = [line for line in lines if line.label != _ORAL]
    whole = all(one.lines == lines and one.total == first.total for one in (first, *others))
    note = first.note if others and all(other.note == first.note for other in others) else ""
    return MarkSummary(name, lines, first.total if whole else "", note, is_shared=not whole)


def _shown(points: Decimal) -> str:
    return show_points(float(points))


def _out_of(points: Decimal | None, most: Decimal) -> str:
    return NOT_YET if points is None else f"{_shown(points)} / {_shown(most)}"


def _lines(total: Total, rubric: Rubric) -> Iterator[SummaryLine]:
    correctness = _out_of(total.correctness, rubric.correctness_points)
    yield SummaryLine("Correctness", correctness, _about_correctness(total))
    if rubric.style_points:
        why = _changed(total.proposed, "proposed") if STYLE in total.typed else ""
        style = _out_of(total.style, rubric.style_points)
        yield SummaryLine(rubric.style_name.capitalize(), style, why)
    if total.late:
        lost = NOT_YET if total.late_penalty is None else _shown(0 - total.late_penalty)
        yield SummaryLine(LATENESS, lost, _about_lateness(total))
    if rubric.oral_points:
        oral = _out_of(total.typed.get(ORAL), rubric.oral_points)
        yield SummaryLine(_ORAL, oral, "You are recorded as absent." if total.absent else "")
    if adjustment := total.typed.get(ADJUSTMENT):
        floor = " A total never goes below 0." if total.points != total.unbounded else ""
        signed = f"+{_shown(adjustment)}" if adjustment > 0 else _shown(adjustment)
        yield SummaryLine("Adjustment", signed, f"Made by the course staff.{floor}")


def _changed(graders: Decimal | None, verb: str) -> str:
    return "Set by the course staff." + (
        "" if graders is None else f" The grader {verb} {_shown(graders)}."
    )


def _about_correctness(total: Total) -> str:
    sentences = [] if total.who.submissions else ["Nothing was handed in."]
    if total.pair and total.pair.regrade:
        sentences.append("Regraded with a mended file.")
        if total.before_regrade is not None:
            sentences.append(f"The code as handed in earned {_shown(total.before_regrade)}.")
    if CORRECTNESS in total.typed:
        sentences.append(_changed(total.from_grader, "gave"))
    if total.undecided:
        settled = "which this mark settles" if CORRECTNESS in total.typed else "who has yet to look"
        sentences.append(f"The grader left {_shown(total.undecided)} for a TA, {settled}.")
    return " ".join(sentences)


def _days(days: Decimal | int) -> str:
    return "1 day" if days == 1 else f"{_shown(Decimal(days))} days"


def _about_lateness(total: Total) -> str:
    if not total.lateness:
        return "Handed in late."
    late = f"{_days(total.lateness.days)} late"
    if extension := total.typed.get(EXTENSION):
        charged = _days(total.lateness.charged) if total.lateness.charged else "on time"
        return f"{late}. With your extension of {_days(extension)}, that counts as {charged}."
    return f"{late}."
