"""Adding up the class: the grader's marks, what staff typed, and what a person has to look at."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path

from hogstaff.formats.people import rotations
from hogstaff.formats.sheets import cell_text
from hogstaff.grade.outputs import CLASS_PAGE
from hogstaff.grade.store import GRADED, NEEDS_REVIEW, Entry, GradedClass
from hogstaff.grade.times import lateness_note
from hogstaff.gradebook.fields import (
    ADJUSTMENT,
    CORRECTNESS,
    DAYS_LATE,
    EXTENSION,
    ORAL,
    STYLE,
    sheet_fields,
)
from hogstaff.gradebook.lateness import lateness
from hogstaff.gradebook.ledger import Ledger
from hogstaff.gradebook.marks import ABSENT, number
from hogstaff.gradebook.rubric import Rubric, exact, proposed_mark
from hogstaff.gradebook.totals import Total
from hogstaff.gradebook.typed import Collector, Typed
from hogstaff.gradebook.unread import unread_marks
from hogstaff.notices import BAD_MARK, CONFLICT, MISSING, REVIEW, Notice
from hogstaff.people import Identity, Person, people_in, register_of


def is_test_student(who: Identity) -> bool:
    """Whether this is the account that Canvas makes for an instructor's Student View."""
    return "studenttest" in rotations(who.name)


def add_up(
    graded: GradedClass, sheets: Sequence[Path], ledger: Ledger, keep_overrides: bool = False
) -> tuple[list[Total], list[Notice]]:
    """Return each student's total and all that a person should see, and save the LEDGER."""
    people, rubric = people_in(graded.submissions), Rubric.of(graded.assignment)
    collector = Collector(rubric, register_of(people, graded.kind))
    for path in sheets:
        collector.read(path)
    totals = []
    notices = [*graded.notices, *unread_marks(graded, sheets, ledger), *collector.notices]
    for person, typed in zip(people, collector.typed):
        if graded.kind == "canvas" and is_test_student(person.identity):
            text = "This is Canvas's Test Student, who is left out."
            notices.append(Notice(REVIEW, _submission(person.identity), text))
            continue
        adder = _Adder(graded, rubric, person, typed)
        totals.append(adder.add_up(ledger, keep_overrides))
        notices += adder.notices
    ledger.save()
    return totals, [*notices, *_partners_differ(totals, rubric), *_on_lateness(graded, totals)]


def _submission(who: Identity) -> str:
    return "submission " + " and ".join(who.submissions)


class _Adder:
    """Works out one student's Total, a step at a time."""

    def __init__(
        self, graded: GradedClass, rubric: Rubric, person: Person[Entry], typed: Typed
    ) -> None:
        self.graded, self.rubric, self.entries, self.typed = graded, rubric, person.entries, typed
        self.who = person.identity
        note = "\n\n".join(typed.notes)
        self.total = Total(self.who, note=note, under_another_name=typed.under_another_name)
        self.notices: list[Notice] = []

    def add_up(self, ledger: Ledger, keep_overrides: bool) -> Total:
        self._take_typed()
        if len({entry.stamp or entry.key for entry in self.entries}) > 1:
            text = (
                f"{self.who} is in each. Remove all but one from the download and grade it again."
            )
            self.notices.append(Notice(CONFLICT, _submission(self.who), text))
            self.total.gaps.append("in more than one submission")
        else:
            entry = self.total.entry = min(self.entries, key=lambda entry: entry.late)
            self._add_correctness(entry)
            self._add_style(ledger)
            self._add_lateness(entry)
            self._check_age(entry, ledger, keep_overrides)
        if self.rubric.oral_points:
            self._check_oral()
        self._check_bounds()
        return self.total

    def _gap(self, gap: str, text: str, where: str = "", kind: str = MISSING) -> None:
        self.total.gaps.append(gap)
        self.notices.append(Notice(kind, where or self.typed.where or _submission(self.who), text))

    def _remark(self, remark: str, text: str, where: str = "") -> None:
        self.total.remarks.append(remark)
        self.notices.append(Notice(REVIEW, where or _submission(self.who), text))

    def _in_doubt(self, *fields: str) -> bool:
        return any(self.typed.marks[field].in_doubt for field in fields)

    def _take_typed(self) -> None:
        for name, mark in self.typed.marks.items():
            if mark.in_doubt:
                self.total.gaps.append(f"the {sheet_fields(self.rubric)[name].label} is in doubt")
            elif mark.value is not None:
                self.total.typed[name] = mark.value

    def _add_correctness(self, entry: Entry) -> None:
        total, outcome, original = self.total, entry.outcome(), entry.original
        override = total.typed.get(CORRECTNESS)
        if original and original.result:
            total.before_regrade = exact(original.result.points)
        if result := outcome.result:
            total.from_grader, total.undecided = exact(result.correctness), exact(result.undecided)
            total.proposed = proposed_mark(result)
        elif override is None:
            text = f"{self.who} has no code marks: {outcome.status}"
            self._gap(outcome.status, text, _submission(self.who))
            return
        concern = outcome.status.removeprefix(f"{NEEDS_REVIEW}: ") * (outcome.state != GRADED)
        if outcome.state == NEEDS_REVIEW and (total.undecided or override is not None):
            concern = " ".join(outcome.concerns)
        if concern:
            self._remark(concern, f"{entry.name}: {concern}")
        if total.undecided:
            self._check_settled(total.from_grader or Decimal(0), override)
        if not self._in_doubt(CORRECTNESS):
            unsettled = None if total.undecided else total.from_grader
            total.correctness = unsettled if override is None else override

    def _check_settled(self, least: Decimal, override: Decimal | None) -> None:
        # A course's own points can give a check a share that nobody could type in full.
        least, most = round(least, 2), round(least + self.total.undecided, 2)
        undecided = cell_text(round(self.total.undecided, 2))
        limits = f"from {cell_text(least)} to {cell_text(most)}"
        if override is None and not self._in_doubt(CORRECTNESS):
            self._gap(
                f"{undecided} undecided",
                f"The grader left {undecided} of the points of {self.who} undecided. See the "
                f"evidence in {CLASS_PAGE}, and type the whole mark, {limits}, in {CORRECTNESS}.",
            )
        elif override is not None and not least <= round(override, 2) <= most:
            self._remark(
                "the correctness override changes more than what was undecided",
                f"{self.who} has a correctness override of {cell_text(override)}. It replaces "
                f"the whole mark, and settling what was undecided would give {limits}.",
                self.typed.marks[CORRECTNESS].where,
            )

    def _add_style(self, ledger: Ledger) -> None:
        total, name = self.total, self.rubric.style_name
        if not self.rubric.style_points:
            total.style = Decimal(0)
        elif not self._in_doubt(STYLE) and self._proposal_stands(ledger):
            total.style = total.typed.get(STYLE, total.proposed)
            if total.style is None and total.correctness is not None:
                text = f"{self.who} has no {name} mark. Type one in {name}_override."
                self._gap(f"no {name} mark", text)

    def _proposal_stands(self, ledger: Ledger) -> bool:
        """Catch an override that was typed over the proposed mark, one column too early."""
        proposed, label = self.total.proposed, f"{self.rubric.style_name} override"
        for where, cell in self.typed.proposals.items() if proposed is not None else ():
            if not ledger.wrote(self.who, "proposed", cell) and number(cell) != proposed:
                text = (
                    f'The proposed mark of {self.who} is {cell_text(proposed)}, not "{cell[:40]}". '
                    f"Type the mark that should count in the {label} column."
                )
                self._gap(f"the {label} is in doubt", text, where, BAD_MARK)
                return False
        return True

    def _add_lateness(self, entry: Entry) -> None:
        total, course = self.total, self.graded.course
        if self._in_doubt(DAYS_LATE, EXTENSION):
            return
        extension = total.typed.get(EXTENSION, Decimal(0))
        total.lateness = lateness(course, entry.handed_in_at, total.typed.get(DAYS_LATE), extension)
        if course.late_penalty and not total.lateness:
            ask = f"Type the days in {DAYS_LATE}, or 0 for none."
            if entry.late:
                text = f"{self.who} was late, but the download doesn't say how late. {ask}"
                self._gap("late by an unknown number of days", text)
                return
            if course.due and self.graded.lateness == "times":
                text = f"The download has no time for {self.who}, so nothing was taken off. {ask}"
                self._remark("no time of handing in", text)
        days = total.lateness.charged if total.lateness else 0
        cost = days * course.late_penalty * self.rubric.code_points
        if total.code is not None or not cost:
            total.late_penalty = min(cost, total.code or Decimal(0))

    def _check_age(self, entry: Entry, ledger: Ledger, keep: bool) -> None:
        # A mended file keeps the first one's time, and an adjustment is often its price.
        names = (CORRECTNESS, STYLE, *(() if entry.regrade else (ADJUSTMENT, DAYS_LATE)))
        typed = {
            name: cell_text(self.total.typed[name]) for name in names if name in self.total.typed
        }
        for name in ledger.made_for_earlier_file(self.who, entry, typed, keep):
            label = sheet_fields(self.rubric)[name].label
            self._remark(
                f"the {label} may be for an earlier file",
                f"A new file has arrived for {self.who}, and the {label} of "
                f"{typed[name]} may be for the earlier one. It still counts. Change "
                "it or, if it holds, run hogstaff gradebook once with --keep-overrides.",
                self.typed.marks[name].where,
            )

    def _check_oral(self) -> None:
        oral = self.typed.marks[ORAL]
        if oral.in_doubt:
            return
        if ABSENT in oral.places:
            self.total.absent = True
            text = f"{self.who} was absent from the oral. Type a mark once that is settled."
            self._gap("absent from the oral", text, oral.where)
        elif oral.value is None:
            nowhere = "" if self.typed.where else " in any score sheet"
            self._gap("no oral mark", f"{self.who} has no oral mark{nowhere}.")
        elif self.rubric.in_lowest_band(oral.value):
            text = f"{self.who} has an oral mark of {cell_text(oral.value)}, in the lowest band."
            self._remark("oral mark in the lowest band", text, oral.where)

    def _check_bounds(self) -> None:
        points = self.total.unbounded
        if ADJUSTMENT in self.total.typed and points and not 0 <= points <= self.rubric.total:
            what = "below 0, so it is 0" if points < 0 else f"over {cell_text(self.rubric.total)}"
            text = f"The adjustment takes the total of {self.who} {what}."
            self._remark(f"adjusted to {what}", text, self.typed.marks[ADJUSTMENT].where)


def _partners_differ(totals: Sequence[Total], rubric: Rubric) -> Iterator[Notice]:
    """What is typed counts for its own row, so the TA may have forgotten the partner's."""
    pairs: dict[str, dict[str, dict[str, Decimal]]] = {}
    for total in totals:
        for what, mark in (
            ("correctness marks", total.correctness),
            (f"{rubric.style_name} marks", total.style),
            ("late penalties", total.late_penalty),
            ("adjustments", total.typed.get(ADJUSTMENT, Decimal(0))),
        ):
            if mark is not None:
                pair = pairs.setdefault(_submission(total.who), {})
                pair.setdefault(what, {})[str(total.who)] = mark
    for where, pair in pairs.items():
        for what, marks in pair.items():
            if len(set(marks.values())) > 1:
                each = ", ".join(f"{who} has {cell_text(mark)}" for who, mark in marks.items())
                yield Notice(REVIEW, where, f"The partners' {what} differ: {each}.")


def _on_lateness(graded: GradedClass, totals: Sequence[Total]) -> Iterator[Notice]:
    """Say what the download can't tell, and when lateness that was typed costs nothing."""
    course = graded.course
    if (course.late_penalty or course.due) and not (course.due and graded.lateness == "times"):
        yield Notice(REVIEW, "lateness", lateness_note(graded.kind, graded.lateness, course))
    typed = any(total.typed.get(DAYS_LATE) or total.typed.get(EXTENSION) for total in totals)
    if typed and not course.late_penalty:
        text = (
            f"{DAYS_LATE} and {EXTENSION} change no mark, since the course has no late_penalty. "
            "To set one, run hogstaff grade again with --course."
        )
        yield Notice(REVIEW, "lateness", text)
