"""Adding the full names, and the partners, that a download doesn't give."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Generic

from hogstaff.formats.people import Identity, Match, Register, agree, name_key, words
from hogstaff.formats.roster import LARGEST_USUAL_GROUP, RosterRow
from hogstaff.notices import CONFLICT, NO_WORK, REVIEW, UNMATCHED, Notice
from hogstaff.people.persons import RosterStudent, identity_of, people_in, register_of
from hogstaff.people.records import AnySubmission, Student, Submission


@dataclass(frozen=True)
class Pairs(Generic[AnySubmission]):
    submissions: tuple[AnySubmission, ...]
    absent: tuple[Student, ...] = ()  # In the roster, and in no submission.
    notices: tuple[Notice, ...] = ()


def apply_roster(
    submissions: Sequence[AnySubmission], rows: Sequence[RosterRow]
) -> Pairs[AnySubmission]:
    """Return SUBMISSIONS, each under the names of its whole group."""
    kind = submissions[0].kind
    teams = _team_entries(submissions, rows, kind)
    taken = {entry.key for entries in teams.values() for entry in entries}
    pairing = _Pairing([entry for entry in submissions if entry.key not in taken], kind)
    for group in pairing.groups(rows):
        pairing.place(group, teams)
    named = tuple(_under(entry, pairing.students_of(entry)) for entry in submissions)
    return Pairs(named, tuple(pairing.absent), tuple(pairing.notices))


def _under(entry: AnySubmission, students: tuple[Student, ...]) -> AnySubmission:
    return replace(entry, students=students, name=" and ".join(map(str, students)) or entry.name)


def _label(group: str) -> str:
    """Spell "Team 01" and "team_1" alike, but not 1.12 and 11.2."""
    return " ".join(re.sub(r"^0+(?=\d)", "", word) for word in words(group.replace(",", " ")))


def _team_entries(
    submissions: Sequence[Submission], rows: Sequence[RosterRow], kind: str
) -> dict[str, list[Submission]]:
    """Return, by group, the submissions that are under a group's name instead of a student's."""
    spellings: dict[str, set[str]] = {}
    for row in rows:
        name = name_key(row.group.replace(",", " "))
        for prefix in ("", "group", "team", "pair") if name else ():
            spellings.setdefault(prefix + name, set()).add(_label(row.group))
    students = Register(kind, (who for row in rows for who in row.students))
    teams: dict[str, list[Submission]] = {}
    for entry in submissions:
        if entry.students:
            who = identity_of(entry.students[0], kind)
            # A group may be called after one of its students.
            is_student = students.sharing(who, "name") or students.sharing(who, "other")
            if is_student or kind == "gradescope":
                continue
        name = name_key(entry.name.replace(",", " "))
        labels = spellings.get(name) or spellings.get(name_key(entry.key), set())
        labels = {label for label in labels if name_key(label) == name} or labels
        if len(labels) == 1:
            teams.setdefault(min(labels), []).append(entry)
    return teams


@dataclass(eq=False)
class _Member:
    """Someone in the roster."""

    identity: Identity
    where: str
    entries: list[Submission] = field(default_factory=list)  # What they handed in themselves.


@dataclass
class _Group:
    where: str
    members: list[_Member]
    labels: set[str]

    def __str__(self) -> str:
        return " and ".join(str(member.identity) for member in self.members)


class _Pairing:
    """Matches a roster to the students of a download, and gives each group its submission."""

    def __init__(self, submissions: Sequence[Submission], kind: str) -> None:
        self.kind = kind
        self.people = people_in(submissions)
        self.absent: list[Student] = []
        self.register = register_of(self.people, self.kind)
        self.notices: list[Notice] = []
        self.submitters: dict[int, _Member] = {}  # By position in the register.
        self.known: dict[Identity, _Member] = {}  # The same, by what the download says of them.
        self.added: dict[str, list[_Member]] = {}  # By submission.
        self.teams: set[str] = set()

    def groups(self, rows: Sequence[RosterRow]) -> list[_Group]:
        """Return the groups that the roster is consistent about."""
        rows = self._with_trusted_ids([row for row in rows if row.students])
        by_partners = any(len(row.students) > 1 for row in rows)
        groups: dict[object, _Group] = {}
        for row, members in zip(rows, self._members(rows)):
            label = _label(row.group)
            key = frozenset(members) if by_partners or not label else label
            group = groups.setdefault(key, _Group(row.where, [], set()))
            group.members += [member for member in members if member not in group.members]
            group.labels |= {label} - {""}
        return self._consistent([group for group in groups.values() if group.members])

    def _with_trusted_ids(self, rows: list[RosterRow]) -> list[RosterRow]:
        """Go by names if they show that the roster's ids are of another kind than the class's."""
        if self.kind not in ("canvas", "moodle", "blackboard") or all(
            row.sure_of_ids for row in rows
        ):
            return rows
        agreeing = differing = 0
        for who in (who for row in rows for who in row.students if who.id):
            holders = [self.register.students[n] for n in self.register.sharing(who, "id")]
            if any(not who.name or agree(who.name, holder.name) for holder in holders):
                agreeing += 1
            elif self.register.sharing(who, "name"):
                differing += 1
        if agreeing > differing or (self.kind == "canvas" and not differing):
            return rows
        return [
            replace(row, students=tuple(replace(who, id="") for who in row.students))
            for row in rows
        ]

    def _members(self, rows: list[RosterRow]) -> list[list[_Member]]:
        """Return each row's students. Partners are looked for among the rows' own students."""
        firsts, namesakes = self._own_students(rows)
        listed = Register(self.kind)
        members: list[_Member | None] = []
        found: dict[Identity, _Member | None] = {}

        def look_up(who: Identity, where: str, in_class: Match, own_row: bool) -> None:
            match = listed.find(who)
            if match.stranger and not own_row and not who.name:
                match = listed.find(replace(who, id=""))  # A partner may be given by another id.
            if match.found is not None and not match.doubt and not (own_row and match.by_name):
                found[who] = members[match.found]
            elif match.found is None and not match.stranger and not own_row:
                found[who] = self._unmatched(who, where, match)
            else:
                found[who] = self._member(who, where, in_class)
                listed.add(who)
                members.append(found[who])

        for who, in_class in zip(firsts, self.register.find_all(list(firsts))):
            if who in namesakes:
                in_class = Match(doubt="is the name on more than one row")
            look_up(who, firsts[who], in_class, own_row=True)
        for row in rows:
            for who in row.students:
                if who not in found:
                    look_up(who, row.where, self.register.find(who), own_row=False)
        return [[member for who in row.students if (member := found[who])] for row in rows]

    def _own_students(self, rows: list[RosterRow]) -> tuple[dict[Identity, str], set[Identity]]:
        """Return where each row's own student first is, and the bare names that come again."""
        firsts: dict[Identity, RosterRow] = {}
        namesakes = set()
        for row in rows:
            who = row.students[0]
            first = firsts.setdefault(who, row)
            if not who.shown_id and replace(first, where=row.where) != row:
                namesakes.add(who)
            elif first is not row:
                self.notices.append(Notice(REVIEW, row.where, f"{who} is also in {first.where}."))
        return {who: row.where for who, row in firsts.items()}, namesakes

    def _unmatched(self, who: Identity, where: str, match: Match) -> _Member | None:
        advice = "Give the id from grades.csv in an id column."
        self.notices.append(Notice(UNMATCHED, where, f"{who} {match.doubt}. {advice}"))
        return None

    def _member(self, who: Identity, where: str, match: Match) -> _Member | None:
        if match.found is None:
            return _Member(who, where) if match.stranger else self._unmatched(who, where, match)
        if match.doubt:
            self.notices.append(Notice(REVIEW, where, f"{who} {match.doubt}."))
        person = self.people[match.found]
        named = person.identity
        # Canvas's squashed names, and folders' names, are worse than the roster's.
        keep_name = self.kind in ("gradescope", "moodle") and named.name
        both = Identity(
            named.id,
            named.name if keep_name else who.real_name or named.name,
            named.email or who.email,
            tuple(dict.fromkeys(named.other_ids + who.other_ids)),
        )
        member = self.submitters.setdefault(match.found, _Member(both, where, person.entries))
        self.known[replace(named, submissions=())] = member
        return member

    def _consistent(self, groups: list[_Group]) -> list[_Group]:
        homes: dict[_Member, list[_Group]] = {}
        for group in sorted(groups, key=lambda group: (-len(group.members), not group.labels)):
            earlier = homes.get(group.members[0], [])
            labels = {label for home in earlier for label in home.labels}
            if len(group.members) == 1 and earlier and group.labels <= labels:
                continue  # A partner's own row needn't name the other partner again.
            for member in group.members:
                homes.setdefault(member, []).append(group)
        for member, found in homes.items():
            if len(found) > 1:
                rows = " and ".join(group.where for group in found)
                text = f"{member.identity} is in more than one group ({rows}), so none was used."
                self.notices.append(Notice(CONFLICT, member.where, text))
        return [g for g in groups if all(homes[member] == [g] for member in g.members)]

    def place(self, group: _Group, teams: dict[str, list[Submission]]) -> None:
        """Put every member of GROUP into each submission that any of them handed in."""
        large = len(group.members) > LARGEST_USUAL_GROUP
        if large:
            text = f"This group has {len(group.members)} students. Do two groups share a name?"
            self.notices.append(Notice(REVIEW, group.where, text))
        own = {entry.key: entry for member in group.members for entry in member.entries}
        files = {entry.text_digest or entry.key for entry in own.values()}
        as_team = [entry for label in group.labels for entry in teams.get(label, ())]
        waiting = [member for member in group.members if not member.entries]
        if not own and not as_team:
            for member in waiting:
                self.absent.append(RosterStudent.of(member.identity))
                text = f"{member.identity} is in no submission."
                self.notices.append(Notice(NO_WORK, member.where, text))
        elif large and (len(files) > 1 or len(own) > LARGEST_USUAL_GROUP):
            # So many are more likely a lab than partners.
            how = "different files" if len(files) > 1 else "separately"
            text = f"{group} handed in {how}. Each keeps their own"
            text += ", and whoever handed in none gets none." if waiting else "."
            self.notices.append(Notice(CONFLICT if waiting else REVIEW, group.where, text))
        else:
            self._join(group, list(own.values()))
        for entry in as_team:
            self.added.setdefault(entry.key, []).extend(group.members)
            self.teams.add(entry.key)

    def _join(self, group: _Group, entries: list[Submission]) -> None:
        outside = {e.key: [m for m in group.members if e not in m.entries] for e in entries}
        for entry in entries:
            others = outside[entry.key]
            if others and len(group.members) - len(others) < len(entry.students):
                text = f"{group} are partners here, but the download has {entry.name}."
                self.notices.append(Notice(CONFLICT, group.where, f"{text} Nobody was added."))
                return
        for key, members in outside.items():
            self.added.setdefault(key, []).extend(members)

    def students_of(self, entry: Submission) -> tuple[RosterStudent, ...]:
        named = () if entry.key in self.teams else entry.students
        own = (identity_of(student, self.kind) for student in named)
        identities = [self.known[who].identity if who in self.known else who for who in own]
        identities += [member.identity for member in self.added.get(entry.key, ())]
        return tuple(map(RosterStudent.of, identities))
