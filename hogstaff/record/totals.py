"""A student's standing: a total with its steps, or the doubts that hold it up. Never a guess."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from hogstaff.course import Course
from hogstaff.course.rubric import exact
from hogstaff.formats.fields import (
    ABSENT,
    ADJUSTMENT,
    CORRECTNESS,
    DAYS_LATE,
    EXTENSION,
    NOTE,
    ORAL,
    STYLE,
    NotAMark,
)
from hogstaff.formats.people import Identity, is_test_student
from hogstaff.formats.sheets import cell_text
from hogstaff.notices import BAD_MARK, CONFLICT, MISSING, REVIEW, Notice, some
from hogstaff.record.classes import MarkedClass, Pair, Person
from hogstaff.record.marks import FOR_ONE_FILE, SHARED, CellKey, Mark, Marks
from hogstaff.record.results import GRADED, NEEDS_REVIEW
from hogstaff.record.sheets import proposed_mark, unread_sheets

_KEEP = "Change it or, if it holds, run hogstaff gradebook once with --keep-overrides."
_LOST_SHEETS = (
    "An earlier hogstaff read marks from this, which has since been moved or copied, so every "
    "total waits. Give --scores with each sheet that counts, if only the folder's own scores.csv."
)
_ONE_IS_GONE = (
    "One of those sheets is gone. In one that is read, empty the cell and run this again, and "
    "then type the right value."
)
_DAY = 24 * 60 * 60  # Seconds, whatever the clocks do.


class Lateness(NamedTuple):
    days: Decimal  # After the course's due time.
    charged: int  # After the student's own, which an extension puts back.


def lateness(
    course: Course, handed_in: datetime | None, typed_days: Decimal | None, extension: Decimal
) -> Lateness | None:
    """Return what staff typed, or else what the times show. None means that nothing tells."""
    if typed_days is not None:
        return Lateness(typed_days, max(0, math.ceil(typed_days - extension)))
    if handed_in is None or course.due is None:
        return None
    seconds = Decimal(handed_in.timestamp() - course.due.timestamp())

    def days_after(extra_days: Decimal) -> int:
        over = seconds - extra_days * _DAY
        return math.ceil(over / _DAY) if over > 60 * course.grace_minutes else 0

    return Lateness(Decimal(days_after(Decimal(0))), days_after(extension))


@dataclass
class Total:
    """None is a mark that is not known yet. `gaps` and `remarks` are for staff only."""

    who: Identity
    pair: Pair | None = None  # None for a student who is in several, or in none.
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
    notices: list[Notice] = field(default_factory=list)  # Each with the action that settles it.

    @property
    def late(self) -> bool:
        return bool(self.lateness.days if self.lateness else self.pair and self.pair.late)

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


def add_up(marked: MarkedClass) -> tuple[list[Total], list[Notice]]:
    """Return the totals, and all that a person should see.

    Whoever handed in nothing has a row only once a mark is typed for them.
    """
    marks, found = Marks(marked), marked.record.sql("SELECT * FROM notice WHERE origin = 'sheets'")
    held = {(person, field_) for *_, person, field_ in found}
    notices = [*marked.notices, *unread_sheets(marked), *(Notice(*row[1:4]) for row in found)]
    for notice, waiting in _left_behind(marks):
        notices.append(notice)
        held.update(waiting)
    cells = [*marks.standing, *held]
    with_marks = {person for person, name in cells if name and marks.fields[name].read}
    if lost := marked.record.get("lost sheets"):
        notices.append(Notice(MISSING, some(lost), _LOST_SHEETS))
    totals, unmarked = [], []
    for person in marked.people:
        if marked.kind == "canvas" and is_test_student(person.who):
            text = "This is Canvas's Test Student, who is left out."
            notices.append(Notice(REVIEW, _place(person), text))
            continue
        if person.pairs or person.number in with_marks:
            totals.append(_Adder(marks, held, person).add_up())
            totals[-1].gaps += ["a score sheet is missing"] if lost else []
            notices += totals[-1].notices
        if not person.pairs and (person.number not in with_marks or totals[-1].points is None):
            unmarked.append(person)
    notices += [*_partners_differ(marked, totals), *_on_lateness(marked, totals), *_strays(marks)]
    return totals, notices + marked.absences(unmarked)


def _left_behind(marks: Marks) -> Iterator[tuple[Notice, list[CellKey]]]:
    """Find each value that was typed before its student changed pairs, and what waits for it."""
    owners, people = marks.marked.owners, {one.number: one for one in marks.marked.people}
    for (number, name), found in marks.standing.items():
        for mark in found if name in SHARED and number in people else ():
            person, pairs = people[number], owners.get(mark.for_file or "")
            sent = any(number in part.senders for pair in person.pairs for part in pair.parts)
            if mark.for_file is None and person.pairs and not sent:
                pairs = []  # They had no work, and have been put with someone else's.
            if not mark.text or pairs is None or {*pairs} & {*person.pairs}:
                continue
            left = [p for pair in pairs for p in pair.people if marks.text(p.number, name) == ""]
            text = (
                f"The {marks.fields[name].label} of {mark.text} was typed when {person.who} had "
                f"other work, or none. {_KEEP}"
            )
            if left:
                text += f" If it holds for {some(one.who.label for one in left)}, type it there."
            waiting = [(one.number, name) for one in (person, *left)]
            yield Notice(CONFLICT, mark.place, text), waiting


def _place(person: Person) -> str:
    keys = " and ".join(person.who.submissions)
    return f"submission {keys}" if keys else person.sheet_row or person.roster_row


class _Adder:
    """Works out one student's Total. HELD has the marks that a sheet has put in doubt."""

    def __init__(self, marks: Marks, held: set[tuple[int, str | None]], person: Person) -> None:
        self.marks, self.held, self.person, self.who = marks, held, person, person.who
        self.marked, self.rubric = marks.marked, marks.marked.rubric
        self.total = Total(self.who, note=marks.text(person.number, NOTE) or "")
        self.total.under_another_name = (person.number, None) in held
        self.typed: dict[str, Mark] = {}  # Those that count, by field.
        self.in_doubt: set[str] = set()

    def add_up(self) -> Total:
        pairs = self.person.pairs
        for name in (name for name, column in self.marks.fields.items() if column.read):
            self._take_typed(name)
        if len({pair.file if pair.file.digest else pair.key for pair in pairs}) > 1:
            how = "hogstaff regrade DIR KEY --remove"
            text = f"{self.who} is in each. Take all but one out with: {how}"
            self._gap("in more than one submission", text, _place(self.person), CONFLICT)
        elif pairs:
            pair = self.total.pair = min(pairs, key=lambda pair: pair.late)
            self._add_correctness(pair)
            self._add_style()
            self._add_lateness(pair)
            self._check_age(pair)
        elif self._add_without_work():
            return self.total
        if self.rubric.oral_points:
            self._check_oral()
        self._check_bounds()
        return self.total

    def _gap(self, gap: str, text: str, where: str = "", kind: str = MISSING) -> None:
        self.total.gaps.append(gap)
        where = where or self.person.sheet_row or _place(self.person)
        self.total.notices.append(Notice(kind, where, text))

    def _remark(self, remark: str, text: str, where: str = "") -> None:
        self.total.remarks.append(remark)
        self.total.notices.append(Notice(REVIEW, where or _place(self.person), text))

    def _take_typed(self, name: str) -> None:
        column, people = self.marks.fields[name], [self.person]
        has_own = self.marks.text(self.person.number, name) != ""
        if name in SHARED and not has_own and len(self.person.pairs) == 1:
            [pair] = self.person.pairs
            people = [one for one in (*pair.people, *pair.removed) if len(one.pairs) < 2]
        found = [(one, mark) for one in people for mark in self.marks.of(one.number, name)]
        found = found if any(mark.text for _, mark in found) else []
        troubles = list(self._troubles(name, found))
        self.total.notices += troubles
        if troubles or any((one.number, name) in self.held for one in people):
            self.in_doubt.add(name)
            self.total.gaps.append(f"the {column.label} is in doubt")
        elif found:
            self.typed[name] = mark = found[0][1]
            if isinstance(value := column.value(mark.text), Decimal):
                self.total.typed[name] = value

    def _troubles(self, name: str, found: Sequence[tuple[Person, Mark]]) -> Iterator[Notice]:
        column = self.marks.fields[name]
        for person, mark in found:
            whose, (first_person, first) = f"The {column.label} of {person.who}", found[0]
            try:
                if column.read and mark.text:
                    column.read(mark.text)
            except NotAMark as error:
                yield Notice(BAD_MARK, mark.place, f'{whose}, "{mark.text[:40]}", {error}.')
                continue
            if column.value(mark.text) != column.value(first.text):
                values = f"{mark.text or 'empty'}, but {first.text or 'empty'}"
                advice = "Make them agree."
                if person is not first_person:
                    advice = f"Type the one for {self.who}."
                elif {mark.sheet, first.sheet} & {*self.marked.record.get("gone", [])}:
                    advice = _ONE_IS_GONE
                yield Notice(
                    CONFLICT, mark.place, f"{whose} is {values} in {first.place}. {advice}"
                )

    def _add_without_work(self) -> bool:
        """Return whether that settles it: a 0 for no work needs no other part to be typed."""
        total = self.total
        total.correctness, total.late_penalty = total.typed.get(CORRECTNESS), Decimal(0)
        if total.correctness is None:
            total.gaps.append(f"no submission; type 0 in {CORRECTNESS} to give 0")
        elif total.correctness == 0:
            total.style = total.typed.get(STYLE, Decimal(0))
            if self.rubric.oral_points:
                total.typed.setdefault(ORAL, Decimal(0))
        else:
            self._add_style()
            self._add_lateness(None)
        return not total.correctness

    def _add_correctness(self, pair: Pair) -> None:
        total, outcome, original = self.total, pair.outcome, pair.original
        override = total.typed.get(CORRECTNESS)
        if original and original.result:
            total.before_regrade = exact(original.result.points)
        if result := outcome.result:
            total.from_grader, total.undecided = exact(result.correctness), exact(result.undecided)
            total.proposed = proposed_mark(self.person)
        elif override is None:
            text = f"{self.who} has no code marks: {outcome.status}"
            self._gap(outcome.status, text, _place(self.person))
            return
        concern = outcome.status.removeprefix(f"{NEEDS_REVIEW}: ")
        if outcome.state == NEEDS_REVIEW and (total.undecided or override is not None):
            concern = " ".join(outcome.concerns)
        if concern and outcome.state != GRADED:
            self._remark(concern, f"{pair.name}: {concern}")
        if total.undecided:
            self._check_settled(total.from_grader or Decimal(0), override)
        if CORRECTNESS not in self.in_doubt:
            unsettled = None if total.undecided else total.from_grader
            total.correctness = unsettled if override is None else override

    def _check_settled(self, least: Decimal, override: Decimal | None) -> None:
        # A course's own points can give a check a share that nobody could type in full.
        least, most = round(least, 2), round(least + self.total.undecided, 2)
        undecided = cell_text(round(self.total.undecided, 2))
        limits = f"from {cell_text(least)} to {cell_text(most)}"
        if override is None and CORRECTNESS not in self.in_doubt:
            self._gap(
                f"{undecided} undecided",
                f"The grader left {undecided} of the points of {self.who} undecided. See the "
                f"evidence in class.html, and type the whole mark, {limits}, in {CORRECTNESS}.",
            )
        elif override is not None and not least <= round(override, 2) <= most:
            self._remark(
                "the correctness override changes more than what was undecided",
                f"{self.who} has a correctness override of {cell_text(override)}. It replaces "
                f"the whole mark, and settling what was undecided would give {limits}.",
                self.typed[CORRECTNESS].place,
            )

    def _add_style(self) -> None:
        total, name = self.total, self.rubric.style_name
        if not self.rubric.style_points:
            total.style = Decimal(0)
        elif STYLE not in self.in_doubt:
            total.style = total.typed.get(STYLE, total.proposed)
            if total.style is None and total.correctness is not None:
                text = f"{self.who} has no {name} mark. Type one in {name}_override."
                self._gap(f"no {name} mark", text)

    def _add_lateness(self, pair: Pair | None) -> None:
        total, course = self.total, self.marked.course
        if self.in_doubt & {DAYS_LATE, EXTENSION}:
            return
        extension = total.typed.get(EXTENSION, Decimal(0))
        time = pair.handed_in_at if pair else None
        total.lateness = lateness(course, time, total.typed.get(DAYS_LATE), extension)
        if course.late_penalty and pair and not total.lateness:
            ask = f"Type the days in {DAYS_LATE}, or 0 for none."
            if pair.late:
                text = f"{self.who} was late, but the download doesn't say how late. {ask}"
                self._gap("late by an unknown number of days", text)
                return
            came_apart = self.marked.lateness == "flag" and pair.counted.kind != self.marked.kind
            if came_apart or (course.due and self.marked.lateness == "times"):
                text = f"The download has no time for {self.who}, so nothing was taken off. {ask}"
                self._remark("no time of handing in", text)
        days = total.lateness.charged if total.lateness else 0
        cost = days * course.late_penalty * self.rubric.code_points
        if total.code is not None or not cost:
            total.late_penalty = min(cost, total.code or Decimal(0))

    def _check_age(self, pair: Pair) -> None:
        # A mended file keeps the first one's time, and an adjustment is often its price.
        for name in (CORRECTNESS, STYLE) if pair.regrade else FOR_ONE_FILE:
            mark = self.typed.get(name)
            if not mark or mark.for_file == pair.file.text_digest:
                continue
            label, value = self.marks.fields[name].label, cell_text(self.total.typed[name])
            if mark.for_file is None and name in (CORRECTNESS, STYLE):
                text = f"The {label} of {value} was typed before the work came. {_KEEP}"
                self._gap(f"the {label} is from before the work came", text, mark.place, CONFLICT)
            else:
                text = (
                    f"{self.who} has another file now, and the {label} of {value} may be "
                    f"for the earlier one. It still counts. {_KEEP}"
                )
                self._remark(f"the {label} may be for an earlier file", text, mark.place)

    def _check_oral(self) -> None:
        if ORAL in self.in_doubt:
            return
        if ORAL not in self.typed:
            nowhere = "" if self.person.sheet_row else " in any score sheet"
            self._gap("no oral mark", f"{self.who} has no oral mark{nowhere}.")
        elif (oral := self.total.typed.get(ORAL)) is None:
            self.total.absent = True
            text = f"{self.who} was {ABSENT} from the oral. Type a mark once that is settled."
            self._gap("absent from the oral", text, self.typed[ORAL].place)
        elif self.rubric.in_lowest_band(oral):
            text = f"{self.who} has an oral mark of {cell_text(oral)}, in the lowest band."
            self._remark("oral mark in the lowest band", text, self.typed[ORAL].place)

    def _check_bounds(self) -> None:
        points = self.total.unbounded
        if ADJUSTMENT in self.total.typed and points and not 0 <= points <= self.rubric.total:
            what = "below 0, so it is 0" if points < 0 else f"over {cell_text(self.rubric.total)}"
            text = f"The adjustment takes the total of {self.who} {what}."
            self._remark(f"adjusted to {what}", text, self.typed[ADJUSTMENT].place)


def _partners_differ(marked: MarkedClass, totals: Sequence[Total]) -> Iterator[Notice]:
    """The TA may have changed one partner's cell, and forgotten the other's."""
    pairs: dict[str, dict[str, dict[str, Decimal]]] = {}
    for total in totals:
        for what, mark in (
            ("correctness marks", total.correctness),
            (f"{marked.rubric.style_name} marks", total.style),
            ("late penalties", total.late_penalty),
            ("adjustments", total.typed.get(ADJUSTMENT, Decimal(0))),
        ):
            if mark is not None and total.pair:
                pair = pairs.setdefault(f"submission {total.pair.key}", {})
                pair.setdefault(what, {})[str(total.who)] = mark
    for where, pair in pairs.items():
        for what, marks in pair.items():
            if len(set(marks.values())) > 1:
                each = ", ".join(f"{who} has {cell_text(mark)}" for who, mark in marks.items())
                yield Notice(REVIEW, where, f"The partners' {what} differ: {each}.")


def _on_lateness(marked: MarkedClass, totals: Sequence[Total]) -> Iterator[Notice]:
    """Say what the download can't tell, and when lateness that was typed costs nothing."""
    course = marked.course
    if (course.late_penalty or course.due) and not (course.due and marked.lateness == "times"):
        yield Notice(REVIEW, "lateness", marked.lateness_note)
    typed = any(total.typed.get(DAYS_LATE) or total.typed.get(EXTENSION) for total in totals)
    if typed and not course.late_penalty:
        text = (
            f"{DAYS_LATE} and {EXTENSION} change no mark, since the course has no late_penalty. "
            "To have them count, set one in the course file."
        )
        yield Notice(REVIEW, "lateness", text)


def _strays(marks: Marks) -> Iterator[Notice]:
    """List what was typed for a group's name, or the like, that is no longer anyone."""
    known = {person.number for person in (*marks.marked.people, *marks.marked.removed)}
    gone = marks.record.get("gone", [])
    for (person, name), found in marks.standing.items():
        if person not in known and marks.fields[name].read and found[0].sheet in gone:
            text = (
                f"The {marks.fields[name].label} of {found[0].text} is for nobody who is in the "
                "class now."
            )
            yield Notice(REVIEW, found[0].place, text)
