"""Gathering what the TAs typed, from every copy of the score sheet."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from hogstaff.gradebook.marks import NotAMark, number, read_mark
from hogstaff.gradebook.matching import Match, Register
from hogstaff.gradebook.notices import BAD_MARK, CONFLICT, NO_WORK, REVIEW, UNMATCHED, Notice
from hogstaff.gradebook.rubric import RUBRICS
from hogstaff.gradebook.score_columns import ScoreTable, read_score_tables
from hogstaff.gradebook.scoresheet import Written
from hogstaff.sheets import Row, cell_text, heading_key

_SUMMARIES = ("total", "totals", "sum", "average", "mean", "median")  # Rows under the students.


@dataclass
class TypedMark:
    """One student's oral mark, or override, in all the rows that have it."""

    places: dict[Decimal, str] = field(default_factory=dict)  # Where each value first stands.
    in_doubt: bool = False

    @property
    def value(self) -> Decimal | None:
        return None if self.in_doubt else next(iter(self.places), None)


@dataclass
class Typed:
    """All that the sheets hold for one student."""

    oral: TypedMark = field(default_factory=TypedMark)
    override: TypedMark = field(default_factory=TypedMark)
    where: str = ""  # Their first row.


class Collector:
    """Reads score sheets into `typed`, which follows the order of the register."""

    def __init__(
        self, game: str, register: Register, proposed: Sequence[Decimal | None], written: Written
    ) -> None:
        self.game, self.register, self.proposed, self.written = game, register, proposed, written
        self.typed = [Typed() for _ in register.students]
        self.notices: list[Notice] = []
        rubric = RUBRICS[game]
        self._override = f"{rubric.style_name} override"
        self._marks = {
            "oral": ("oral mark", rubric.oral_points),
            "override": (self._override, rubric.style_points),
        }

    def read(self, path: Path) -> None:
        for sheet in read_score_tables(path, self.game):
            if (
                "ta" in sheet.fields
                and "proposed" in sheet.fields
                and "override" not in sheet.fields
            ):
                text = f'There is no "{self._override}" column, so no override was read.'
                self.notices.append(Notice(REVIEW, sheet.table.where(), text))
            seen: dict[int, int] = {}
            for row, who, match in sheet.matched(self.register):
                where = sheet.table.where(row)
                if match.found is None:
                    self._unmatched(sheet, row, f"{who} {match.doubt}" if who else "", match)
                    continue
                if match.doubt:
                    self.notices.append(Notice(REVIEW, where, f"{who} {match.doubt}."))
                if seen.setdefault(match.found, row.number) != row.number:
                    text = f"{who} is a duplicate of row {seen[match.found]}."
                    self.notices.append(Notice(CONFLICT, where, text))
                self._take(sheet, row, match.found)

    def _unmatched(self, sheet: ScoreTable, row: Row, why: str, match: Match) -> None:
        typed = [name for name in self._marks if sheet.cell(row, name)]
        where = sheet.table.where(row)
        if any(heading_key(cell) in _SUMMARIES for cell in row.cells[:2]) and not match.suspects:
            return
        if typed:
            text = f"{why or 'This row has no id or name'}, so its marks were not used."
            if match.stranger and why:
                text += " Check the id, or give a --roster that has their partner."
            self.notices.append(Notice(UNMATCHED, where, text))
        elif why:
            self.notices.append(Notice(NO_WORK if match.stranger else UNMATCHED, where, f"{why}."))
        # An override that may be theirs must not leave the proposed mark standing.
        if "override" in typed:
            for suspect in match.suspects:
                self.typed[suspect].override.in_doubt = True

    def _take(self, sheet: ScoreTable, row: Row, position: int) -> None:
        typed, who = self.typed[position], self.register.students[position]
        where = sheet.table.where(row)
        typed.where = typed.where or where
        if sheet.is_shifted(row):
            text = f"The row of {who} has more cells than headings. {sheet.SHIFTED}"
            self.notices.append(Notice(BAD_MARK, where, text))
            typed.oral.in_doubt = typed.override.in_doubt = True
            return
        for name, mark in (("oral", typed.oral), ("override", typed.override)):
            if not (cell := sheet.cell(row, name)):
                continue
            label, most = self._marks[name]
            try:
                value = read_mark(cell, most)
            except NotAMark as error:
                text = f'The {label} of {who}, "{cell[:40]}", {error}.'
                self.notices.append(Notice(BAD_MARK, where, text))
                mark.in_doubt = True
                continue
            for other, place in mark.places.items():
                if other != value:
                    text = f"The {label} of {who} is {cell}, but {cell_text(other)} in {place}."
                    self.notices.append(Notice(CONFLICT, where, text))
                    mark.in_doubt = True
            mark.places.setdefault(value, where)
        self._check_proposal(sheet, row, position)

    def _check_proposal(self, sheet: ScoreTable, row: Row, position: int) -> None:
        """Catch an override that was typed over the proposed mark, one column too early."""
        cell, who = sheet.cell(row, "proposed"), self.register.students[position]
        proposed = self.proposed[position]
        ours = self.written.has(who, "proposed", cell) or number(cell) == proposed
        if not ours and not sheet.cell(row, "override") and proposed is not None:
            text = (
                f'The proposed mark of {who} is {cell_text(proposed)}, not "{cell[:40]}". '
                f"Type the mark that should count in the {self._override} column."
            )
            self.notices.append(Notice(BAD_MARK, sheet.table.where(row), text))
            self.typed[position].override.in_doubt = True
