"""Adding the partners whom a download doesn't name.

graded, notices = with_roster(directory, load_class(directory), args.roster)
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from hogkit.grading.files import write_atomically
from hogkit.terminal import say
from hogstaff.grade.store import FOLDER, Entry, GradedClass
from hogstaff.gradebook.matching import Identity, Match, Register
from hogstaff.gradebook.names import agree, name_key, words
from hogstaff.gradebook.notices import CONFLICT, NO_WORK, REVIEW, UNMATCHED, Notice
from hogstaff.gradebook.people import RosterStudent, identity_of, people_of, register_of
from hogstaff.gradebook.roster_layouts import RosterRow, read_roster

LARGEST_USUAL_GROUP = 3


def with_roster(
    directory: Path, graded: GradedClass, roster: Path | None
) -> tuple[GradedClass, list[Notice]]:
    """Return GRADED with the roster's partners among each submission's `students`.

    A copy of ROSTER is kept in DIRECTORY and used when none is given, so that the score sheet and
    the totals are always about the same students. Print the notices with notices.show.
    """
    copy = directory / FOLDER / "roster"
    if roster is None and not copy.exists():
        return graded, []
    rows = read_roster(roster or copy, graded.kind)
    if roster:
        write_atomically(copy, roster.read_bytes())
    else:
        say(f"Using the roster that was given last time, kept as {copy}.")
    return apply_roster(graded, rows)


def apply_roster(
    graded: GradedClass, rows: Sequence[RosterRow]
) -> tuple[GradedClass, list[Notice]]:
    teams = _team_entries(graded, rows)
    taken = {entry.key for entries in teams.values() for entry in entries}
    others = tuple(entry for entry in graded.submissions if entry.key not in taken)
    pairing = _Pairing(replace(graded, submissions=others))
    groups = pairing.groups(rows)
    for group in groups:
        pairing.place(group, teams)
    entries = (replace(entry, students=pairing.students_of(entry)) for entry in graded.submissions)
    return replace(graded, submissions=tuple(entries)), pairing.notices


def _label(group: str) -> str:
    """Spell "Team 01" and "team_1" alike, but not 1.12 and 11.2."""
    return " ".join(re.sub(r"^0+(?=\d)", "", word) for word in words(group.replace(",", " ")))


def _team_entries(graded: GradedClass, rows: Sequence[RosterRow]) -> dict[str, list[Entry]]:
    """Return, by group, the submissions that are under a group's name instead of a student's."""
    spellings: dict[str, set[str]] = {}
    for row in rows:
        name = name_key(row.group.replace(",", " "))
        for prefix in ("", "group", "team", "pair") if name else ():
            spellings.setdefault(prefix + name, set()).add(_label(row.group))
    students = Register(graded.kind, (who for row in rows for who in row.students))
    teams: dict[str, list[Entry]] = {}
    for entry in graded.submissions:
        if entry.students:
            who = identity_of(entry.students[0], graded.kind)
            # A group may be called after one of its students.
            is_student = students.sharing(who, "name") or students.sharing(who, "other")
            if is_student or graded.kind == "gradescope":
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
    entries: list[Entry] = field(default_factory=list)  # What they handed in themselves.


@dataclass
class _Group:
    where: str
    members: list[_Member]
    labels: set[str]

    def __str__(self) -> str:
        return " and ".join(str(member.identity) for member in self.members)


class _Pairing:
    """Matches a roster to the students of a download, and gives each group its submission."""

    def __init__(self, graded: GradedClass) -> None:
        self.kind = graded.kind
        self.people = people_of(graded)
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
        if self.kind not in ("canvas", "moodle") or all(row.sure_of_ids for row in rows):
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

    def place(self, group: _Group, teams: dict[str, list[Entry]]) -> None:
        """Add the members of GROUP who handed in nothing to the submission of one who did."""
        if len(group.members) > LARGEST_USUAL_GROUP:
            text = f"This group has {len(group.members)} students. Do two groups share a name?"
            self.notices.append(Notice(REVIEW, group.where, text))
        if entries := [entry for label in group.labels for entry in teams.get(label, ())]:
            for entry in entries:
                self.added.setdefault(entry.key, []).extend(group.members)
                self.teams.add(entry.key)
            return
        own = {entry.key: entry for member in group.members for entry in member.entries}
        waiting = [member for member in group.members if not member.entries]
        different = len({entry.stamp or entry.key for entry in own.values()}) > 1
        if not own:
            for member in waiting:
                text = f"{member.identity} is in no submission."
                self.notices.append(Notice(NO_WORK, member.where, text))
        elif different and len(group.members) > 1:
            text = f"{group} handed in different files. Each keeps their own"
            text += ", and whoever handed in none gets none." if waiting else "."
            self.notices.append(Notice(CONFLICT if waiting else REVIEW, group.where, text))
        elif waiting:
            self._join(group, waiting, next(iter(own.values())))

    def _join(self, group: _Group, waiting: list[_Member], entry: Entry) -> None:
        inside = sum(entry in member.entries for member in group.members)
        if inside < len(entry.students):
            text = (
                f"{group} are partners here, but the download has {entry.name}. Nobody was added."
            )
            self.notices.append(Notice(CONFLICT, group.where, text))
        else:
            self.added.setdefault(entry.key, []).extend(waiting)

    def students_of(self, entry: Entry) -> tuple[RosterStudent, ...]:
        named = () if entry.key in self.teams else entry.students
        own = (identity_of(student, self.kind) for student in named)
        identities = [self.known[who].identity if who in self.known else who for who in own]
        identities += [member.identity for member in self.added.get(entry.key, ())]
        return tuple(map(RosterStudent.of, identities))
