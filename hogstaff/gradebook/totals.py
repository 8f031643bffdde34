"""One student's total, with each step that leads to it. It is exact, or blank and says why."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from hogstaff.formats.sheets import Cell, csv_bytes
from hogstaff.grade.store import Entry
from hogstaff.gradebook.fields import (
    ADJUSTMENT,
    CORRECTNESS,
    DAYS_LATE,
    EXTENSION,
    NOTE,
    ORAL,
    STYLE,
)
from hogstaff.gradebook.lateness import Lateness
from hogstaff.gradebook.rubric import Rubric
from hogstaff.people import Identity


@dataclass
class Total:
    """None is a mark that is not known yet. `gaps` and `remarks` are for staff only."""

    who: Identity
    entry: Entry | None = None  # None for a student who is in several.
    before_regrade: Decimal | None = None  # For the code that was handed in.
    from_grader: Decimal | None = None  # For correctness, without what is undecided.
    undecided: Decimal = Decimal(0)
    proposed: Decimal | None = None  # For style.
    typed: dict[str, Decimal] = field(default_factory=dict)  # By field.
    correctness: Decimal | None = None
    style: Decimal | None = None
    absent: bool = False
    lateness: Lateness | None = None
    late_penalty: Decimal | None = None
    note: str = ""
    under_another_name: bool = False  # In a score sheet, as when a group has one member's id.
    gaps: list[str] = field(default_factory=list)  # Why there is no total.
    remarks: list[str] = field(default_factory=list)

    @property
    def late(self) -> bool:
        return bool(self.lateness.days if self.lateness else self.entry and self.entry.late)

    @property
    def code(self) -> Decimal | None:
        if self.correctness is None or self.style is None:
            return None
        return self.correctness + self.style

    @property
    def unbounded(self) -> Decimal | None:
        if self.gaps or self.code is None or self.late_penalty is None:
            return None
        extra = self.typed.get(ORAL, 0) + self.typed.get(ADJUSTMENT, 0)
        return self.code - self.late_penalty + extra

    @property
    def points(self) -> Decimal | None:
        return None if self.unbounded is None else max(Decimal(0), self.unbounded)

    @property
    def status(self) -> str:
        state = "no total" if self.gaps else "review" if self.remarks else "complete"
        reasons = "; ".join(reason.rstrip(".") for reason in self.gaps + self.remarks)
        return f"{state}: {reasons}" if reasons else state


def totals_csv(rubric: Rubric, totals: Sequence[Total]) -> bytes:
    header = _row(rubric, Total(Identity()))
    return csv_bytes([list(header), *(list(_row(rubric, total).values()) for total in totals)])


def _row(rubric: Rubric, total: Total) -> dict[str, Cell]:
    style, typed = rubric.style_name, total.typed
    cells: dict[str, Cell] = {
        "id": total.who.shown_id,
        "name": total.who.name,
        "email": total.who.email,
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
        "regrade": str((total.entry and total.entry.regrade) or ""),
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
