"""A student's standing: a total with its steps, or the doubts that hold it up. Never a guess.

Whatever finds a doubt names the people whose totals it could change. Only this holds them back.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from hogstaff import cached_property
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
from hogstaff.formats.people import Identity, could_be, is_test_student
from hogstaff.formats.sheets import cell_text
from hogstaff.notices import BAD_MARK, CONFLICT, MISSING, REVIEW, UNMATCHED, UNSETTLED, Notice, some
from hogstaff.record.annotations import Annotations
from hogstaff.record.classes import PASTED, MarkedClass, Pair, Person
from hogstaff.record.handins import SITE
from hogstaff.record.lateness import Clock, Lateness, UnknownLateness
from hogstaff.record.marks import FOR_ONE_FILE, SHARED, Mark, Marks
from hogstaff.record.results import GRADED, NEEDS_REVIEW
from hogstaff.record.sheets import proposed_mark
from hogstaff.record.strays import stray_sheets

_KEEP = "Change or clear it or, if it holds, run: hogstaff gradebook DIR --keep-overrides"
_NO_WORK = (
    f"In no submission. To give 0, type 0 as their {CORRECTNESS}. If they have left, run: "
    "hogstaff regrade DIR STUDENT --remove"
)
_NO_FILE = (
    "No file could be marked. Give one to `hogstaff regrade`, or type both overrides in the score "
    "sheet, as 0 if need be."
)
_HAIR = Decimal("0.01")  # By which two rounded parts can miss their rounded sum.
_LOST_SHEETS = (
    "An earlier hogstaff read marks from this, which has since been moved or copied, so every "
    "total waits. Give --scores with each sheet that counts, if only the folder's own scores.csv."
)
_ONE_IS_GONE = (
    "One of those sheets is gone. In one that is read, empty the cell and run this again, and "
    "then type the right value."
)


@dataclass
class Total:
    """None is a mark that is not known yet. `notices` and `status` are for staff only."""

    who: Identity
    person: int = 0  # Their number in the record.
    pair: Pair | None = None  # None for a student who is in several, or in none.
    before_regrade: Decimal | None = None  # For the correctness of the file that was handed in.
    from_grader: Decimal | None = None  # For correctness, without what is undecided.
    undecided: Decimal = Decimal(0)
    proposed: Decimal | None = None  # For style, after any waivers.
    typed: dict[str, Decimal] = field(default_factory=dict)  # By field.
    correctness: Decimal | None = None
    style: Decimal | None = None
    absent: bool = False
    lateness: Lateness | None = None
    late_penalty: Decimal | None = None
    note: str = ""
    under_another_name: bool = False  # In a sheet or export, as when a group has a member's id.
    notices: list[Notice] = field(default_factory=list)  # All that concern this student.

    @property
    def doubts(self) -> list[Notice]:
        return [notice for notice in self.notices if notice.is_doubt]

    def is_in_doubt(self, *fields: str) -> bool:
        """Whether a doubt concerns one of these FIELDS, or could concern any."""
        return any(doubt.field in ("", *fields) for doubt in self.doubts)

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
        if self.doubts or self.code is None or self.late_penalty is None:
            return None
        extra = self.typed.get(ORAL, 0) + self.typed.get(ADJUSTMENT, 0)
        return self.code - self.late_penalty + extra

    @property
    def points(self) -> Decimal | None:
        return None if self.unbounded is None else max(Decimal(0), self.unbounded)

    @property
    def status(self) -> str:
        remarks = [notice.brief for notice in self.notices if notice.brief and not notice.is_doubt]
        reasons = dict.fromkeys([*(doubt.brief or doubt.text for doubt in self.doubts), *remarks])
        state = "no total" if self.doubts else "review" if remarks else "complete"
        return f"{state}: {'; '.join(why.rstrip('.') for why in reasons)}" if reasons else state


class Totals:
    """A class's totals, each worked out when it is first needed. The caller may know MORE."""

    def __init__(self, marked: MarkedClass, more: Sequence[Notice] = ()) -> None:
        self.marked, self.marks, record = marked, Marks(marked), marked.record
        self._clock = Clock(self.marks)
        known = [*marked.notices, *record.notices("sheets"), *stray_sheets(self.marks), *more]
        known += [*_left_behind(self.marks), *_maybe_handed_in(marked)]
        if lost := record.get("lost sheets"):
            everyone = tuple(person.number for person in marked.people)
            known.append(
                Notice(UNSETTLED, some(lost), _LOST_SHEETS, everyone, "", "a sheet is missing")
            )
        self._known, self._about = known, defaultdict[int, list[Notice]](list)
        for notice in known:
            for number in notice.people:
                self._about[number].append(notice)
        self._found: dict[Person, Total] = {}

    def of(self, person: Person) -> Total:
        if person not in self._found:
            self._found[person] = (
                Total(person.who, person.number)
                if self._is_left_out(person)
                else _Adder(self.marks, self._clock, self._about, person).add_up()
            )
        return self._found[person]

    def _is_left_out(self, person: Person) -> bool:
        return self.marked.kind in ("canvas", "blackboard") and is_test_student(person.who)

    @cached_property
    def rows(self) -> list[Total]:
        """Whoever handed in nothing has one only once a mark is typed for them."""
        typed = {person for person, name in self.marks.standing if self.marks.fields[name].read}
        typed |= {one for n in self._known if n.field and n.kind != UNMATCHED for one in n.people}
        people = (one for one in self.marked.people if one.pairs or one.number in typed)
        return [self.of(person) for person in people if not self._is_left_out(person)]

    @cached_property
    def notices(self) -> list[Notice]:
        """All that a person should see."""
        found = [*self._known]
        for person in self.marked.people:
            found += self.of(person).notices
            if self._is_left_out(person):
                text = "This is the course system's test student, who is left out."
                found.append(Notice(REVIEW, _place(person), text))
        found += _partners_differ(self.marked, self.rows)
        return [*found, *_on_lateness(self._clock, self.rows), *_for_nobody(self.marks)]


def _left_behind(marks: Marks) -> Iterator[Notice]:
    """Find each value that was typed before its student changed pairs, and what waits for it."""
    people = {one.number: one for one in marks.marked.people}
    for (number, name), found in marks.standing.items():
        for mark in found if name in SHARED and number in people else ():
            person, pairs = people[number], marks.marked.owners.get(mark.for_file or "")
            sent = any(number in part.senders for pair in person.pairs for part in pair.parts)
            if mark.for_file is None and person.pairs and not (sent or marks.marked.kind == SITE):
                pairs = []  # They had no work, and have been put with someone else's.
            if not mark.text or pairs is None or {*pairs} & {*person.pairs}:
                continue
            # Of pairs who have the very same file, it was typed for one that still has a value.
            pairs = [p for p in pairs if any(marks.of(n.number, name) for n in p.people)] or pairs
            left = [p for pair in pairs for p in pair.people if marks.text(p.number, name) == ""]
            text = (
                f"The {marks.fields[name].label} of {mark.text} was typed when {person.who} had "
                "other work, or none. "
            )
            if left:
                text += f"If it holds for {some(one.who.label for one in left)}, type it there. "
            waiting = tuple(one.number for one in (person, *left))
            yield Notice(CONFLICT, mark.place, text + _KEEP, waiting, name)


def _maybe_handed_in(marked: MarkedClass) -> Iterator[Notice]:
    """Someone who seems to have no work may have it under a name that no roster has."""
    unlisted = [one.who for one in marked.people if one.pairs and not one.roster_row]
    for person in marked.absent:
        like = (who for who in unlisted if not who.real_name or could_be(who, person.who))
        if theirs := some(map(str, itertools.islice(like, 6)), 5):
            text = (
                f"In no submission, but no roster has {theirs}. Give --roster a list with each of "
                "those ids beside its student's name."
            )
            yield Notice(UNMATCHED, str(person.who), text, (person.number,), CORRECTNESS)


def _place(person: Person) -> str:
    keys = " and ".join(person.who.submissions)
    return f"submission {keys}" if keys else person.sheet_row or person.roster_row


def _settled(pair: Pair) -> Decimal | None:
    return Annotations(pair).correctness if pair.outcome.looks else None


def _whose(pair: Pair) -> str:
    """As the place of a notice, so that one text can stand for many pairs."""
    return " and ".join(map(str, pair.students))


class _Adder:
    """Works out one student's Total. ABOUT has what is known already, by whom it concerns."""

    def __init__(
        self, marks: Marks, clock: Clock, about: Mapping[int, list[Notice]], person: Person
    ) -> None:
        self.marks, self.clock, self.about = marks, clock, about
        self.marked, self.rubric = marks.marked, marks.marked.rubric
        self.person, self.who = person, person.who
        self.total = Total(self.who, person.number, note=marks.text(person.number, NOTE) or "")
        own = about.get(person.number, [])
        self.total.under_another_name = any(not notice.is_doubt for notice in own)
        self.total.notices = [notice for notice in own if not notice.field]
        self.typed: dict[str, Mark] = {}  # Those that count, by field.

    def add_up(self) -> Total:
        pairs = self.person.pairs
        if len({pair.file if pair.file.digest else pair.key for pair in pairs}) > 1:
            how = "hogstaff regrade DIR KEY --remove"
            text = (
                f"{self.who} is in each. If partners have changed, grade a new download. Or take "
                f"all but one out, for all of its students, with: {how}"
            )
            self._say(CONFLICT, _place(self.person), text, "", "in more than one submission")
        elif pairs:
            self.total.pair = min(pairs, key=lambda pair: pair.late)
        for name in self._fields_in_play():
            self._take_typed(name)
        if pair := self.total.pair:
            self._add_correctness(pair)
            self._add_style()
            self._add_lateness(pair)
        elif not pairs and self._add_without_work():
            return self.total
        if self.rubric.oral_points:
            self._check_oral()
        self._check_bounds()
        return self.total

    def _say(self, kind: str, where: str, text: str, field: str, brief: str) -> None:
        where = where or self.person.sheet_row or _place(self.person)
        self.total.notices.append(Notice(kind, where, text, (self.person.number,), field, brief))

    def _has_doubt(self, *fields: str) -> bool:
        return any(doubt.field in fields for doubt in self.total.doubts)

    def _fields_in_play(self) -> list[str]:
        """Pass over those of which nothing is typed or said, for the student or any partner."""
        partners = (one for pair in self.person.pairs for one in (*pair.people, *pair.removed))
        people = {one.number for one in (self.person, *partners)}
        names = [name for name, column in self.marks.fields.items() if column.read]
        if any(number in self.about for number in people):
            return names
        return [name for name in names if any((n, name) in self.marks.standing for n in people)]

    def _take_typed(self, name: str) -> None:
        column, people = self.marks.fields[name], [self.person]
        has_own = self.marks.text(self.person.number, name) != ""
        if name in SHARED and not has_own and len(self.person.pairs) == 1:
            [pair] = self.person.pairs
            people = [one for one in (*pair.people, *pair.removed) if len(one.pairs) < 2]
        found = [(one, mark) for one in people for mark in self.marks.of(one.number, name)]
        found = found if any(mark.text for _, mark in found) else []
        doubts = [n for one in people for n in self.about.get(one.number, ()) if n.field == name]
        doubts += self._troubles(name, found)
        if found and not doubts:
            doubts += self._if_for_earlier_file(name, *found[0])
        brief = f"the {column.label} is in doubt"
        self.total.notices += [doubt._replace(field=name, brief=brief) for doubt in doubts]
        if found and not doubts:
            self.typed[name] = mark = found[0][1]
            if isinstance(value := column.value(mark.text), Decimal):
                self.total.typed[name] = value if name in (DAYS_LATE, EXTENSION) else exact(value)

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

    def _if_for_earlier_file(self, name: str, person: Person, mark: Mark) -> Iterator[Notice]:
        pair, column = self.total.pair, self.marks.fields[name]
        if not pair or mark.for_file == pair.file.text_digest:
            return
        result = pair.outcome.result
        # What would count without it. If that is the same, nothing turns on it.
        plain = {STYLE: proposed_mark(self.person), ADJUSTMENT: Decimal(0)}
        plain[CORRECTNESS] = (
            exact(result.correctness) if result and not result.undecided else _settled(pair)
        )
        # A mended file keeps the first one's time, and an adjustment is often its price.
        is_for_one = name in ((CORRECTNESS, STYLE) if pair.regrade else FOR_ONE_FILE)
        is_free = name == DAYS_LATE and not self.marked.course.late_penalty
        if is_for_one and not is_free and column.value(mark.text) != plain.get(name):
            had_work = mark.for_file is not None
            when = "while another file counted" if had_work else "before their work came"
            text = f"The {column.label} of {mark.text} for {person.who} was typed {when}."
            if name in (CORRECTNESS, STYLE) and plain[name] is not None:
                text += f" The grader gives this file {cell_text(plain[name])}."
            yield Notice(CONFLICT, mark.place, f"{text} {_KEEP}")

    def _add_without_work(self) -> bool:
        """Return whether that settles it: a 0 for no work needs no other part to be typed."""
        total = self.total
        total.correctness, total.late_penalty = total.typed.get(CORRECTNESS), Decimal(0)
        if total.correctness == 0:
            total.style = total.typed.get(STYLE, Decimal(0))
            if self.rubric.oral_points:
                total.typed.setdefault(ORAL, Decimal(0))
        elif total.correctness:
            self._add_style()
            self._add_lateness(None)
        elif not self._has_doubt(CORRECTNESS):
            self._say(UNSETTLED, str(self.who), _NO_WORK, CORRECTNESS, "no submission")
        return not total.correctness

    def _add_correctness(self, pair: Pair) -> None:
        total, outcome, original = self.total, pair.outcome, pair.original
        if not self._has_doubt(CORRECTNESS) and (ruled := _settled(pair)) is not None:
            total.typed.setdefault(CORRECTNESS, ruled)
        override, whose = total.typed.get(CORRECTNESS), _whose(pair)
        is_open = override is None and not self._has_doubt(CORRECTNESS)
        if original and original.result:
            total.before_regrade = exact(original.result.correctness)
        for text in pair.holds:
            self._say(CONFLICT, whose, text, "", text)
        notes = " ".join(text for text in outcome.concerns if text not in (*pair.holds, PASTED))
        notes = notes if outcome.state in (GRADED, NEEDS_REVIEW) else f"{outcome.state}: {notes}"
        if result := outcome.result:
            total.from_grader, total.undecided = exact(result.correctness), exact(result.undecided)
            total.proposed = proposed_mark(self.person)
        elif is_open and pair.reason and not (pair.ambiguous and pair.parts[1:]):
            self._say(MISSING, whose, _NO_FILE, CORRECTNESS, outcome.status)
        elif is_open:  # What is wrong says what to do.
            self._say(UNSETTLED, whose, notes, CORRECTNESS, outcome.status)
            notes = ""
        if notes and (result or is_open):
            self._say(REVIEW, whose, notes, CORRECTNESS, notes)
        if total.undecided:
            self._check_settled(whose, total.from_grader or Decimal(0), override)
        elif is_open and pair.is_pasted:
            text = (
                f"{PASTED} To give the grader's {cell_text(total.from_grader)}, type it in "
                f"{CORRECTNESS}."
            )
            self._say(UNSETTLED, whose, text, CORRECTNESS, PASTED)
        if not self._has_doubt(CORRECTNESS):
            total.correctness = total.from_grader if override is None else override

    def _check_settled(self, whose: str, least: Decimal, override: Decimal | None) -> None:
        most, undecided = least + self.total.undecided, cell_text(self.total.undecided)
        limits = f"from {cell_text(least)} to {cell_text(most)}"
        if override is None and not self._has_doubt(CORRECTNESS):
            text = (
                f"The grader left {undecided} of their points undecided. See the evidence in "
                f"class.html, and type the whole mark, {limits}, in {CORRECTNESS}."
            )
            self._say(UNSETTLED, whose, text, CORRECTNESS, f"{undecided} undecided")
        elif override is not None and not least - _HAIR <= override <= most + _HAIR:
            mark = self.typed[CORRECTNESS]
            get = self.marked.record.get
            if mark.number > get("kept up to", 0) and mark.number not in get("kept marks", ()):
                text = (
                    f"The correctness override of {mark.text} for {whose} replaces the whole mark, "
                    f"and settling what was undecided would give {limits}. {_KEEP}"
                )
                self._say(CONFLICT, mark.place, text, CORRECTNESS, "the override is in doubt")

    def _add_style(self) -> None:
        total, name = self.total, self.rubric.style_name
        if not self.rubric.style_points:
            total.style = Decimal(0)
        elif not self._has_doubt(STYLE):
            total.style = total.typed.get(STYLE, total.proposed)
            if total.style is None and total.correctness is not None:
                text = f"{self.who} has no {name} mark. Type one in {name}_override."
                self._say(MISSING, "", text, STYLE, f"no {name} mark")

    def _add_lateness(self, pair: Pair | None) -> None:
        total, penalty = self.total, self.marked.course.late_penalty
        if self._has_doubt(DAYS_LATE, EXTENSION):
            return
        typed, extension = total.typed.get(DAYS_LATE), total.typed.get(EXTENSION, Decimal(0))
        try:
            total.lateness = self.clock.lateness(self.person, pair, typed, extension)
        except UnknownLateness as unknown:
            if penalty and pair:
                self._say(
                    UNSETTLED, _whose(pair), str(unknown), DAYS_LATE, "the days late are not known"
                )
                return
        cost = self.marked.late_cost(total.lateness.charged if total.lateness else 0)
        if total.code is not None or not cost:
            total.late_penalty = min(cost, total.code or Decimal(0))

    def _check_oral(self) -> None:
        if self._has_doubt(ORAL):
            return
        if ORAL not in self.typed:
            text = f"{self.who} has no oral mark. Type one in the score sheet's {ORAL} column."
            self._say(MISSING, "", text, ORAL, "no oral mark")
        elif (oral := self.total.typed.get(ORAL)) is None:
            self.total.absent = True
            text = f"{self.who} was {ABSENT} from the oral. Type a mark once that is settled."
            self._say(MISSING, self.typed[ORAL].place, text, ORAL, "absent from the oral")
        elif self.rubric.in_lowest_band(oral):
            text = f"{self.who} has an oral mark of {cell_text(oral)}, in the lowest band."
            self._say(REVIEW, self.typed[ORAL].place, text, ORAL, "oral mark in the lowest band")

    def _check_bounds(self) -> None:
        points = self.total.unbounded
        if ADJUSTMENT in self.total.typed and points and not 0 <= points <= self.rubric.total:
            what = "below 0, so it is 0" if points < 0 else f"over {cell_text(self.rubric.total)}"
            text = f"The adjustment takes the total of {self.who} {what}."
            self._say(REVIEW, self.typed[ADJUSTMENT].place, text, ADJUSTMENT, f"adjusted to {what}")


def _partners_differ(marked: MarkedClass, totals: Sequence[Total]) -> Iterator[Notice]:
    """The TA may have changed one partner's cell, and forgotten the other's."""
    pairs: dict[str, dict[str, dict[str, Decimal]]] = {}
    for total in (one for one in totals if one.pair and one.pair.people[1:]):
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


def _on_lateness(clock: Clock, totals: Sequence[Total]) -> Iterator[Notice]:
    """Say when only typed days can count, and when those that were typed cost nothing."""
    typed = {name for total in totals for name in (DAYS_LATE, EXTENSION) if name in total.typed}
    is_told = (
        clock.tells or DAYS_LATE in typed or (clock.awaits_worksheet and clock.course.late_penalty)
    )
    if (clock.course.late_penalty or clock.course.due) and not is_told:
        yield Notice(REVIEW, "lateness", clock.marked.lateness_note)
    if typed and not clock.course.late_penalty:
        text = (
            f"{DAYS_LATE} and {EXTENSION} change no mark, since the course has no late_penalty. "
            "To have them count, set one in the course file."
        )
        yield Notice(REVIEW, "lateness", text)


def _for_nobody(marks: Marks) -> Iterator[Notice]:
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
