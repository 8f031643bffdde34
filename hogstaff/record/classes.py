"""The class as it stands: its people, and for each pair the one file that counts."""

from __future__ import annotations

import difflib
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal

from hogstaff import StaffError, cached_property
from hogstaff.course.rubric import Rubric, exact
from hogstaff.course.settings import CLASSIC_LINES
from hogstaff.formats.fields import EXTENSION
from hogstaff.formats.people import Identity, Register, name_key, rotations
from hogstaff.record.database import Record
from hogstaff.record.decisions import COUNTS, MEND, PREFER, REMOVE, Decision, load_decisions
from hogstaff.record.handins import SITE, HandIn, from_json, latest, load_handins, people_in
from hogstaff.record.history import Delivery, History, Outcomes, file_of, typed_days
from hogstaff.record.results import AMBIGUOUS, FAULT, OTHER_RULES, UNUSABLE, WAITING, File, Outcome
from hogstaff.record.settings import course_of, fingerprint, table_of

PASTED = "It was written for the classic rules, so it may have been copied."
_WHOSE = (
    "Put {0} in a roster's `submission` column, beside its students. Or take it out with: "
    "hogstaff regrade DIR {0} --remove"
)
_TWO_EXTENSIONS = (
    "The partners' extensions differ, and which hand-in counts depends on that. Make them agree, "
    "or choose one on the site."
)
_IN_THE_QUEUE = "It is in the site's queue, which moves while the site is running."
_MOST_NAMED = 5


@dataclass(eq=False)
class Person:
    """A student. A hand-in that names nobody stands as one too."""

    number: int
    who: Identity
    roster_row: str
    sheet_row: str
    team: int | None
    pairs: list[Pair] = field(default_factory=list)  # More than one is for staff to sort out.


@dataclass(eq=False)
class Pair:
    """Those who worked together, however many they are, and however many of them handed in."""

    marked: MarkedClass
    people: list[Person]
    parts: list[HandIn]  # One from each who handed in.
    counted: HandIn  # Which gives the time, and the file unless there is a regrade.
    reason: str = ""  # Why there is no file to mark.
    ambiguous: bool = False
    doubts: tuple[str, ...] = ()  # For staff only.
    holds: tuple[str, ...] = ()  # Those of the doubts that could change a total.
    decisions: tuple[Decision, ...] = ()  # All that were made for it and not undone, oldest first.
    regrade: Decision | None = None  # The mended file in force.
    history: tuple[HandIn, ...] = ()  # The parts, and all that they replaced, oldest first.
    removed: tuple[Person, ...] = ()  # Partners who have been taken out of the class.

    @property
    def key(self) -> str:
        """The first part's, whichever counts, so that a choice renames nothing."""
        return self.parts[0].key

    @property
    def first_key(self) -> str:
        """The key that it had before any new file came."""
        standing_for = self.marked.standing_for
        return next(one.key for one in self.history if standing_for(one.number) is self.parts[0])

    @property
    def students(self) -> list[Identity]:
        return [person.who for person in self.people]

    @property
    def name(self) -> str:
        named = any(who.name for who in self.students)
        return " and ".join(who.label for who in self.students) if named else self.parts[0].name

    @property
    def late(self) -> bool:
        return self.marked.is_late(self.counted)

    @property
    def handed_in_at(self) -> datetime | None:
        return self.counted.time(self.marked.course.timezone)

    @property
    def file(self) -> File:
        if self.regrade:
            return self.regrade.file
        return File() if self.reason else file_of(self.counted)

    @property
    def files(self) -> tuple[str, ...]:
        """What changes when a new file arrives. Where several could be it, their names do."""
        signs = {part.reason if part.ambiguous else part.text_digest for part in self.parts}
        return tuple(sorted(signs - {""}))

    @property
    def source(self) -> str:
        return self.marked.text(self.file)

    @cached_property
    def outcome(self) -> Outcome:
        if self.reason:
            unmarked = Outcome(AMBIGUOUS if self.ambiguous else UNUSABLE, (self.reason,))
            return unmarked.with_doubts(self.doubts)
        outcome = self.marked.outcome(self.file)
        if self.marked.kind == SITE and outcome.state in (WAITING, FAULT):
            outcome = outcome._replace(concerns=(*outcome.concerns[:-1], _IN_THE_QUEUE))
        most, rules = self.marked.written_for, self.marked.in_force
        if most and outcome.result:  # Then the course is in doubt, and so is every mark.
            text = (
                f"Most files were written for `{most}`, and this class is marked by {rules}. Give "
                "`hogstaff grade` a --course that has that."
            )
            outcome = Outcome(OTHER_RULES, (text,))
        elif self.is_pasted:
            outcome = outcome._replace(concerns=(PASTED,))
        elif self.written_for:
            text = (
                f"It was written for `{self.written_for}`, and this class is marked by {rules}. If "
                "that is the student's slip, type both overrides. If not, correct --course."
            )
            outcome = Outcome(OTHER_RULES, (text,))
        return outcome.with_doubts(self.doubts)

    @property
    def written_for(self) -> str:
        return self.marked.outcomes.written_for(self.file)

    @property
    def is_pasted(self) -> bool:
        """The classic answers are public, so one among this term's files is no slip of staff's."""
        return self.written_for in CLASSIC_LINES and not self.marked.written_for

    @property
    def original(self) -> Outcome | None:
        """The outcome for the file that was handed in, if a regrade has taken its place."""
        if not self.regrade:
            return None
        if self.counted.reason:
            return Outcome(UNUSABLE)
        return self.marked.outcome(file_of(self.counted))


class MarkedClass:
    """What RECORD holds at this moment, with partners joined and staff's decisions in force.

    A site's class can be read for ONLY one person and their partners, but not for their totals.
    """

    def __init__(self, record: Record, only: int | None = None) -> None:
        self.record, self.course = record, course_of(record)
        self.assignment = self.course.applied_to(table_of(record))
        self.game, self.rubric = self.assignment.game, Rubric.of(self.assignment)
        self.kind: str = record.get("kind")  # Of its download: see Submission. Or SITE.
        self.pseudonyms: dict[str, str] = record.get("contest names", {})  # By first_key.
        self.fingerprint = fingerprint(record, self.assignment)
        self.outcomes = Outcomes(record, self.course, self.fingerprint)
        self.outcome, self.text = self.outcomes.of, self.outcomes.text
        with record.transaction("DEFERRED"), record.reading():
            self.handins, decisions = load_handins(record, only), load_decisions(record)
            everyone, authors = _load_people(record, only), people_in(record, "author", only)
            self.removals = [made for made in decisions if made.kind == REMOVE]
            gone = (made.person for made in self.removals if made.person)
            self.removed = [everyone.pop(number) for number in gone if number in everyone]
            self.extensions = typed_days(record, EXTENSION) if self.kind == SITE else {}
            self._histories: dict[int, History] = {}  # By each hand-in on a site.
            if self.kind == SITE:
                self._find_histories(authors, decisions)
            self.pairs = list(self._pairs(everyone, authors))
            self.notices = record.notices("rosters")
        self._by_part = {part.number: pair for pair in self.pairs for part in pair.parts}
        for number in sorted(self.handins):
            if pair := self.pair_with(number):
                pair.history += (self.handins[number],)
        self._put_in_force([made for made in decisions if made.kind in (MEND, COUNTS)])
        self._flag_repeats()
        for pair in self.pairs:
            for person in pair.people:
                person.pairs.append(pair)
                person.who = replace(person.who, submissions=(*person.who.submissions, pair.key))
        self.absent = [person for person in everyone.values() if not person.pairs]
        # Partners together, and last those who handed in nothing.
        self.people = [*dict.fromkeys(p for pair in self.pairs for p in pair.people), *self.absent]

    def _find_histories(self, authors: dict[int, list[int]], decisions: list[Decision]) -> None:
        choices = [made for made in decisions if made.kind == PREFER]
        mended = {made.handin for made in decisions if made.kind == MEND}
        teams: dict[tuple[int, ...], list[HandIn]] = {}
        for number, handin in sorted(self.handins.items()):
            if not handin.is_removed:
                teams.setdefault(tuple(authors[number]), []).append(handin)
        for people, handins in teams.items():
            days = self.extensions_of(people)
            found = [Delivery(one, self.outcomes, days[0], one.number in mended) for one in handins]
            history = History.of(found, days[-1], choices)
            self._histories.update((handin.number, history) for handin in handins)

    def extensions_of(self, partners: Iterable[int]) -> list[Decimal]:
        """Return each that these have, the shortest first. As in a total, one's own comes first."""
        typed = {n: self.extensions[n] for n in partners if n in self.extensions}
        own = {days for n, days in typed.items() if all(n != one.number for one in self.removed)}
        return sorted(own or {*typed.values()} or {Decimal(0)})

    @property
    def has_stale_extensions(self) -> bool:
        """Whether one has changed since the class was read, so that another file may count."""
        return self.kind == SITE and self.extensions != typed_days(self.record, EXTENSION)

    def standing_for(self, handin: int | None) -> HandIn | None:
        """Return the hand-in that counts in this one's place, which may be itself."""
        if handin in self._histories:
            return self._histories[handin].counted.handin
        is_chained = self.kind != SITE and handin in self.handins
        return latest(self.handins, handin) if is_chained else None

    def deliveries(self, pair: Pair) -> list[Delivery]:
        """Return all that PAIR handed in on the site, oldest first."""
        return self._histories[pair.counted.number].deliveries if self.kind == SITE else []

    def with_partners(self, person: Person) -> list[Person]:
        """Return those who work with PERSON, and PERSON, whether or not they have handed in."""
        if person.pairs:
            return person.pairs[0].people
        if self.kind != SITE or not person.team:  # Elsewhere a team may yet prove to be a lab.
            return [person]
        return [one for one in self.absent if one.team == person.team]

    def sender_of(self, handin: HandIn) -> str:
        people = (self.everyone.get(number) for number in handin.senders)
        return " and ".join(person.who.label for person in people if person) or handin.name

    @cached_property
    def everyone(self) -> dict[int, Person]:
        """By number, with those who have been removed."""
        return {person.number: person for person in (*self.people, *self.removed)}

    def _pairs(self, everyone: dict[int, Person], authors: dict[int, list[int]]) -> Iterator[Pair]:
        """Put each hand-in with the one that has all of its authors, if just one has."""
        handins = [one for one in self.handins.values() if self.standing_for(one.number) is one]
        people = {one.number: [n for n in authors[one.number] if n in everyone] for one in handins}
        handins = [one for one in handins if people[one.number]]
        homes: dict[int, list[int]] = {}  # By person.
        home_of = {}
        for one in sorted(handins, key=lambda one: -len(people[one.number])):
            own = people[one.number]
            found = [home for home in homes.get(own[0], ()) if set(own) <= set(people[home])]
            home_of[one.number] = found[0] if len(found) == 1 else one.number
            for person in own if len(found) != 1 else ():
                homes.setdefault(person, []).append(one.number)
        parts: dict[int, list[HandIn]] = {}
        for one in handins:
            parts.setdefault(home_of[one.number], []).append(one)
        for home, own_parts in parts.items():
            pair = self._joined([everyone[n] for n in people[home]], own_parts)
            pair.removed = tuple(one for one in self.removed if one.number in authors[home])
            if home in self._histories and self._histories[home].is_in_doubt:
                _hold(pair, _TWO_EXTENSIONS)
            yield pair

    def _joined(self, people: list[Person], parts: list[HandIn]) -> Pair:
        def promptness(one: HandIn) -> tuple[bool, float]:
            time = one.time(self.course.timezone)
            return self.is_late(one), time.timestamp() if time else math.inf

        rivals = [one for one in parts if one.ambiguous or not one.reason] or parts[:1]
        pair = Pair(self, people, parts, parts[0])
        _choose(pair, min(rivals, key=promptness))
        if len({one.text_digest or one.key for one in rivals}) > 1:
            keys = " or ".join(one.key for one in rivals)
            pair.reason, pair.ambiguous = f"{pair.name} handed in different files.", True
            pair.doubts += (
                f"Say whose counts, {keys}, with: hogstaff regrade DIR STUDENT --counts",
            )
        return pair

    def _put_in_force(self, decisions: Sequence[Decision]) -> None:
        """A decision holds for the files that it was made for."""
        for made in decisions:
            part = self.standing_for(made.handin)
            if not part or not (pair := self._by_part.get(part.number)):
                continue
            pair.decisions += (made,)
            if made.made_for == pair.files:
                if made.kind != MEND or pair.reason:
                    _choose(pair, part)
                if made.kind == MEND:
                    pair.regrade, pair.reason, pair.ambiguous = made, "", False
        for pair in (pair for pair in self.pairs if pair.decisions):
            last = pair.decisions[-1]
            was_mended = any(d.kind == MEND and d.made_for == last.made_for for d in pair.decisions)
            if was_mended and pair.files not in (last.made_for, (last.file.text_digest,)):
                _hold(
                    pair,
                    f"They have other files now, so this is no longer in force: “{last}”. Give it "
                    f"again, or drop it with: hogstaff regrade DIR {pair.key} --undo",
                )

    def _flag_repeats(self) -> None:
        """Add a doubt to each pair that shares an id, an email or else a name with another."""
        signs = [
            (pair, part.key, who, sign.casefold())
            for pair in self.pairs
            for part in pair.parts
            for who in part.students
            for sign in [*filter(None, (who.id, who.email))] or [who.name]
        ]
        holders: dict[str, dict[Pair, str]] = {}
        for pair, key, _, sign in signs:
            holders.setdefault(sign, {}).setdefault(pair, key)
        for pair, _, who, sign in signs:
            if other := next((key for one, key in holders[sign].items() if one is not pair), ""):
                doubt = f"{who.label} is also in the submission {other}."
                pair.doubts += () if doubt in pair.doubts else (doubt,)

    def pair_with(self, handin: int | None) -> Pair | None:
        """Return the pair that handed this in, though they may have replaced it since."""
        part = self.standing_for(handin)
        return self._by_part.get(part.number) if part else None

    @cached_property
    def owners(self) -> dict[str, list[Pair]]:
        """By text_digest, each file there has been, with the pairs whose work it is, or was."""
        found: dict[str, list[Pair]] = {one.text_digest: [] for one in self.handins.values()}
        everyone = {person.number for person in self.people}
        for pair in self.pairs:
            senders: dict[str, set[int]] = {}
            for one in pair.history:
                senders.setdefault(one.text_digest, set()).update(everyone & {*one.senders})
            # Once people have joined or left, an earlier file is no longer all of theirs.
            whole = set().union(*senders.values()) & {person.number for person in pair.people}
            own = [one for one, people in senders.items() if people == whole or self.kind == SITE]
            mended = (made.file.text_digest for made in pair.decisions)
            for digest in {*own, *mended, pair.counted.text_digest}:
                found.setdefault(digest, []).append(pair)
        return {digest: pairs for digest, pairs in found.items() if digest}

    def is_late(self, handin: HandIn) -> bool:
        time = handin.time(self.course.timezone)
        return bool(self.course.days_late(time) if time and self.course.due else handin.late)

    def late_cost(self, days: int) -> Decimal:
        """Return what so many DAYS take off, if the code has earned that much."""
        return exact(days * self.course.late_penalty * self.rubric.code_points)

    @cached_property
    def in_force(self) -> str:
        """The rules, in words."""
        return self.course.in_force(self.game)

    @cached_property
    def written_for(self) -> str:
        """Any other course that most of the files show, which means that ours is the wrong one."""
        shown = Counter(p.written_for for p in self.pairs if self.outcome(p.file).result)
        return next((one for one, files in shown.items() if 2 * files > sum(shown.values())), "")

    @property
    def files(self) -> list[File]:
        """Every file that counts, or would after a choice or an undo."""
        kept = (pair.history if self.kind == SITE else pair.parts for pair in self.pairs)
        found = [file_of(part) for parts in kept for part in parts if not part.reason]
        return found + [d.file for pair in self.pairs for d in pair.decisions if d.kind == MEND]

    @property
    def unmarked(self) -> list[File]:
        return [file for file in self.files if self.outcome(file).state in (WAITING, FAULT)]

    def register(self, people: Sequence[Person]) -> Register:
        return Register(self.kind, (person.who for person in people), strict=True)

    @cached_property
    def lateness(self) -> str:
        """What the download tells of it: "times", "flag" or "nothing"."""
        if self.kind == SITE or any(pair.handed_in_at for pair in self.pairs):
            return "times"
        return "flag" if self.kind == "canvas" else "nothing"

    @property
    def lateness_note(self) -> str:
        """Say what the download does and doesn't tell."""
        by_hand, course = "Type the days in the score sheet's days_late.", self.course
        if self.lateness == "flag":
            return f"Canvas flags late work, but does not say how late. {by_hand}"
        if self.lateness == "nothing" and self.kind == "blackboard":
            return (
                "Blackboard's times have no time zone. Give `due` and `timezone` in the course "
                "file."
            )
        if self.lateness == "nothing" and self.kind == "moodle":
            return "Moodle's download has no times. Give its grading worksheet as --roster."
        if self.lateness == "nothing":
            return f"This download does not say when work was handed in. {by_hand}"
        if course.due is None:
            return "The work has times, but the course file has no `due`, so nothing is late."
        clocks = f" Blackboard's times are taken to be {course.timezone} time."
        return f"Work is late after {course.due_text}.{clocks if self.kind == 'blackboard' else ''}"

    def called(self, text: str) -> list[Person]:
        """Return everyone, removed or not, who has TEXT as an id, an email or a whole name."""
        return [
            person
            for person in (*self.people, *self.removed)
            if person.who.has_id(text) or name_key(person.who.name) in rotations(text)
        ]

    def find(self, text: str) -> tuple[Pair, list[HandIn]]:
        """Return the pair that TEXT means, and the parts that this student handed in.

        TEXT is a submission's key or name, or a student's id, email or whole name.
        """
        text, parts = text.strip(), [(pair, part) for pair in self.pairs for part in pair.parts]
        for pair, part in parts:
            if part.key == text:
                return pair, [part]
        people = self.called(text)
        found = [pair for person in people for pair in person.pairs]
        found = found or [pair for pair, part in parts if text in (pair.name, part.name)]
        if not found:
            names = difflib.get_close_matches(text, [p.who.name for p in self.people if p.pairs], 2)
            advice = "Give an id from grades.csv, or first give their file to `hogstaff grade`."
            hint = f"Is it {' or '.join(names)}?" if names and not people else advice
            raise StaffError(f"No submission has {text}. {hint}")
        if len(set(found)) > 1:
            options = "; ".join(f"{pair.key} for {pair.name}" for pair in found[:_MOST_NAMED])
            raise StaffError(
                f"{text} could mean more than one submission. Give its key: {options}."
            )
        numbers = {person.number for person in people}
        return found[0], [part for part in found[0].parts if numbers.intersection(part.senders)]


def _load_people(record: Record, only: int | None) -> dict[int, Person]:
    query = "SELECT id, identity, roster_row, sheet_row, team FROM person WHERE in_class"
    if only is not None:
        query += f" AND (id = {only:d} OR team = (SELECT team FROM person WHERE id = {only:d}))"
    rows = record.sql(query + " ORDER BY id")
    return {number: Person(number, from_json(who), *rest) for number, who, *rest in rows}


def _choose(pair: Pair, part: HandIn) -> None:
    pair.counted, pair.regrade = part, None
    pair.reason, pair.ambiguous = part.reason, part.ambiguous
    pair.doubts = pair.holds = ()
    for one in pair.parts:
        if one.students and one.kind == pair.marked.kind:
            pair.doubts += tuple(doubt for doubt in one.doubts if doubt not in pair.doubts)
        elif one.doubts and not any(person.roster_row for person in pair.people):
            # It may be the later work of someone else in the class, until a roster says whose.
            advice = _WHOSE.format(one.key) if not one.students else ""
            _hold(pair, " ".join([*one.doubts, advice]).strip())


def _hold(pair: Pair, doubt: str) -> None:
    pair.doubts += (doubt,)
    pair.holds += (doubt,)
