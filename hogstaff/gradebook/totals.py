"""Adding up each student's marks. A total is exact, or it is blank and says why."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from hogstaff.grade import store
from hogstaff.gradebook.ledger import Ledger
from hogstaff.gradebook.matching import Identity
from hogstaff.gradebook.notices import CONFLICT, MISSING, REVIEW, Notice
from hogstaff.gradebook.people import Person, people_of, register_of
from hogstaff.gradebook.rubric import LOWEST_ORAL_BAND, RUBRICS, Rubric, proposed_mark
from hogstaff.gradebook.scoresheet import Written
from hogstaff.gradebook.typed import Collector, Typed
from hogstaff.sheets import Cell, cell_text, csv_bytes


@dataclass
class Total:
    """One student's marks."""

    who: Identity
    late: bool
    correctness: Decimal | None = None
    style: Decimal | None = None
    oral: Decimal | None = None
    overridden: bool = False
    gaps: list[str] = field(default_factory=list)  # Why there is no total.
    remarks: list[str] = field(default_factory=list)

    @property
    def points(self) -> Decimal | None:
        if self.gaps or self.correctness is None or self.style is None:
            return None
        return self.correctness + self.style + (self.oral or 0)

    @property
    def status(self) -> str:
        state = "no total" if self.gaps else "review" if self.remarks else "complete"
        reasons = "; ".join(reason.rstrip(".") for reason in self.gaps + self.remarks)
        return f"{state}: {reasons}" if reasons else state


def add_up(
    graded: store.GradedClass, sheets: Sequence[Path], ledger: Ledger
) -> tuple[list[Total], list[Notice]]:
    people, rubric = people_of(graded), RUBRICS[graded.game]
    notices: list[Notice] = []
    totals = [_code_marks(person, notices) for person in people]
    proposed = [total.style for total in totals]
    collector = Collector(graded.game, register_of(people, graded.kind), proposed, Written(ledger))
    for path in sheets:
        collector.read(path)
    for total, typed in zip(totals, collector.typed):
        _add_override(total, typed, rubric, notices)
        if rubric.oral_points:
            _add_oral(total, typed, notices)
    return totals, [*collector.notices, *notices, *_lone_overrides(totals, rubric)]


def _submission(who: Identity) -> str:
    return "submission " + " and ".join(who.submissions)


def _code_marks(person: Person, notices: list[Notice]) -> Total:
    who, entries = person.identity, person.entries
    total = Total(who, all(entry.late for entry in entries))
    if len({entry.stamp or entry.key for entry in entries}) > 1:
        text = f"{who} is in each. Remove all but one from the download and grade it again."
        notices.append(Notice(CONFLICT, _submission(who), text))
        total.gaps.append("in more than one submission")
        return total
    outcome = entries[0].outcome()
    if outcome.result is None or outcome.result.faulty:
        why = outcome.status if outcome.result is None else store.FAULT
        notices.append(Notice(MISSING, _submission(who), f"{who} has no code marks: {why}"))
        total.gaps.append(why)
        return total
    total.correctness = Decimal(str(outcome.result.correctness))
    total.style = proposed_mark(outcome.result)
    if outcome.state != store.GRADED:
        remark = outcome.status.removeprefix(f"{store.NEEDS_REVIEW}: ")
        notices.append(Notice(REVIEW, _submission(who), f"{entries[0].name}: {remark}"))
        total.remarks.append(remark)
    return total


def _add_override(total: Total, typed: Typed, rubric: Rubric, notices: list[Notice]) -> None:
    if typed.override.in_doubt:
        total.style = None
        total.gaps.append(f"the {rubric.style_name} override is in doubt")
    elif typed.override.value is not None:
        total.style, total.overridden = typed.override.value, True
    elif total.style is None and total.correctness is not None:
        text = f"{total.who} has no {rubric.style_name} mark. Type one as an override."
        notices.append(Notice(MISSING, typed.where or _submission(total.who), text))
        total.gaps.append(f"no {rubric.style_name} mark")


def _add_oral(total: Total, typed: Typed, notices: list[Notice]) -> None:
    total.oral = typed.oral.value
    if typed.oral.in_doubt:
        total.gaps.append("the oral mark is in doubt")
    elif total.oral is None:
        text = f"{total.who} has no oral mark" + ("." if typed.where else " in any score sheet.")
        notices.append(Notice(MISSING, typed.where or _submission(total.who), text))
        total.gaps.append("no oral mark")
    elif total.oral < LOWEST_ORAL_BAND:
        text = f"{total.who} has an oral mark of {cell_text(total.oral)}, in the lowest band."
        notices.append(Notice(REVIEW, typed.oral.places[total.oral], text))
        total.remarks.append("oral mark in the lowest band")


def _lone_overrides(totals: Sequence[Total], rubric: Rubric) -> Iterator[Notice]:
    """An override counts for its own row, so the TA may have forgotten the partner's."""
    partners: dict[tuple[str, ...], list[Total]] = {}
    for total in totals:
        if total.style is not None:
            partners.setdefault(total.who.submissions, []).append(total)
    for pair in partners.values():
        if len({total.style for total in pair}) > 1:
            marks = ", ".join(f"{total.who} has {cell_text(total.style)}" for total in pair)
            text = f"The partners' {rubric.style_name} marks differ: {marks}."
            yield Notice(REVIEW, _submission(pair[0].who), text)


def totals_csv(game: str, totals: Sequence[Total]) -> bytes:
    rubric = RUBRICS[game]
    rows: list[dict[str, Cell]] = [
        {
            "id": total.who.shown_id,
            "name": total.who.name,
            "email": total.who.email,
            "submission": " ".join(total.who.submissions),
            "correctness": total.correctness,
            rubric.style_name: total.style,
            **({"oral": total.oral} if rubric.oral_points else {}),
            "total": total.points,
            "overridden": "yes" if total.overridden else "",
            "late": "late" if total.late else "",
            "status": total.status,
        }
        for total in totals
    ]
    return csv_bytes([list(rows[0]), *(list(row.values()) for row in rows)])
