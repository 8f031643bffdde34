"""What a student is told about their mark. Every page and file is made from this and the result.

Nothing here reads a comment, a status or a regrade's reason: those are for staff alone.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from hogkit.engine.report import show_points
from hogstaff.course.rubric import Rubric, exact
from hogstaff.formats.fields import ADJUSTMENT, CORRECTNESS, DAYS_LATE, EXTENSION, ORAL, STYLE
from hogstaff.record import MarkedClass, Pair, Total

NOT_YET = "not yet"
LATENESS = "Lateness"
_ORAL, _ADJUSTMENT = "Oral", "Adjustment"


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
    pseudonym: str = ""


def own_summary(total: Total, marked: MarkedClass) -> MarkSummary:
    points = "" if total.points is None else _out_of(total.points, marked.rubric.total)
    name, lines = total.who.name or total.who.shown_id, list(_lines(total, marked))
    pseudonym = marked.pseudonyms.get(total.pair.first_key, "") if total.pair else ""
    return MarkSummary(name, lines, points, total.note, pseudonym=pseudonym)


def shared_summary(pair: Pair, totals: Sequence[Total]) -> MarkSummary:
    """Return what is the same for all of TOTALS. Even equal oral marks would tell a partner's."""
    first, *others = (own_summary(total, pair.marked) for total in totals)
    is_everyone = bool(others) and not pair.removed  # Or it has readers of whom we know nothing.
    own = (_ORAL,) if is_everyone else (_ORAL, _ADJUSTMENT)
    lines = [line for line in first.lines if all(line in other.lines for other in others)]
    lines = [line for line in lines if line.label not in own]
    whole = all(one.lines == lines and one.total == first.total for one in (first, *others))
    note = first.note if is_everyone and all(one.note == first.note for one in others) else ""
    pseudonym = first.pseudonym if all(one.pseudonym == first.pseudonym for one in others) else ""
    return MarkSummary(pair.name, lines, first.total if whole else "", note, not whole, pseudonym)


def _shown(points: Decimal) -> str:
    return show_points(float(points))


def _out_of(points: Decimal | None, most: Decimal) -> str:
    return NOT_YET if points is None else f"{_shown(points)} / {_shown(most)}"


def _lines(total: Total, marked: MarkedClass) -> Iterator[SummaryLine]:
    """A part that a doubt could change is not shown, or the student would add the parts up."""
    for fields, line in _steps(total, marked):
        if not total.is_in_doubt(*fields):
            yield line
        else:  # What is said of a missing mark is still true.
            is_missing = line.points == NOT_YET
            yield SummaryLine(line.label, NOT_YET, line.why if is_missing else "")


def _steps(total: Total, marked: MarkedClass) -> Iterator[tuple[list[str], SummaryLine]]:
    rubric = marked.rubric
    correctness = _out_of(total.correctness, rubric.correctness_points)
    yield [CORRECTNESS], SummaryLine("Correctness", correctness, _about_correctness(total, rubric))
    if rubric.style_points:
        result = total.pair and total.pair.outcome.result
        graders = exact(result.style.points) if result and result.style else total.proposed
        is_changed = STYLE in total.typed or graders != total.proposed
        why = _changed(graders, "proposed") if is_changed else ""
        style = _out_of(total.style, rubric.style_points)
        yield [STYLE], SummaryLine(rubric.style_name.capitalize(), style, why)
    if total.late:
        lost = NOT_YET if total.late_penalty is None else _shown(0 - total.late_penalty)
        yield [DAYS_LATE, EXTENSION], SummaryLine(LATENESS, lost, _about_lateness(total, marked))
    if rubric.oral_points:
        oral = _out_of(total.typed.get(ORAL), rubric.oral_points)
        yield (
            [ORAL],
            SummaryLine(_ORAL, oral, "You are recorded as absent." if total.absent else ""),
        )
    if adjustment := total.typed.get(ADJUSTMENT):
        floor = " A total never goes below 0." if total.points != total.unbounded else ""
        signed = f"+{_shown(adjustment)}" if adjustment > 0 else _shown(adjustment)
        yield [ADJUSTMENT], SummaryLine(_ADJUSTMENT, signed, f"Made by the course staff.{floor}")


def _changed(graders: Decimal | None, verb: str) -> str:
    return "Set by the course staff." + (
        "" if graders is None else f" The grader {verb} {_shown(graders)}."
    )


def _about_correctness(total: Total, rubric: Rubric) -> str:
    sentences = [] if total.who.submissions else ["Nothing was handed in."]
    if total.pair and total.pair.regrade:
        sentences.append("Regraded with a mended file.")
        if total.before_regrade is not None:
            before = _out_of(total.before_regrade, rubric.correctness_points)
            sentences.append(f"The file as handed in earned {before}.")
    if CORRECTNESS in total.typed:
        sentences.append(_changed(total.from_grader, "gave"))
    if total.undecided:
        settled = "which this mark settles" if CORRECTNESS in total.typed else "who has yet to look"
        sentences.append(f"The grader left {_shown(total.undecided)} for a TA, {settled}.")
    return " ".join(sentences)


def _days(days: Decimal | int) -> str:
    return "1 day" if days == 1 else f"{_shown(Decimal(days))} days"


def _about_lateness(total: Total, marked: MarkedClass) -> str:
    """Give the working, from the time of handing in to the points."""
    late, course = total.lateness, marked.course
    if not late:
        return "Handed in late."
    days = f"{_days(late.days)} late"
    if late.handed_in:
        steps = [
            f"Due {course.due_text}. Handed in {course.clock(late.handed_in)}, which is {days}."
        ]
    elif late.moodle_says:
        steps = [f"Moodle has it as {late.moodle_says}, which counts as {days}."]
    else:
        steps = [f"The course staff recorded it as {days}."]
    if extension := total.typed.get(EXTENSION):
        charged = _days(late.charged) if late.charged else "on time"
        steps.append(f"With your extension of {_days(extension)}, that counts as {charged}.")
    if late.charged and course.late_penalty:
        most, cost = marked.rubric.code_points, marked.late_cost(late.charged)
        share = course.typed["late_penalty"]
        steps.append(f"{_days(late.charged)} × {share} of {_shown(most)} points = {_shown(cost)}.")
        if total.late_penalty not in (None, cost):
            steps.append("No more is taken off than the code earned.")
    return " ".join(steps)
