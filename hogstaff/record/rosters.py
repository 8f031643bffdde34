"""Reading rosters against the people whom the downloads name. Each roster adds to the last."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from hogstaff.formats.people import (
    Identity,
    Match,
    Register,
    agree,
    could_be,
    id_key,
    names_differ,
    words,
)
from hogstaff.formats.roster import LARGEST_USUAL_GROUP, RosterRow
from hogstaff.notices import CONFLICT, REVIEW, UNMATCHED, Notice, some
from hogstaff.record.handins import SITE

_IN_STEPS = "To swap two ids or names, go through a spare one, with a run after each change."


@dataclass(eq=False)
class Member:
    """Someone in a roster."""

    identity: Identity
    where: str
    sender: int | None = None  # The person whom a download names, if one does.
    aliases: list[Identity] = field(default_factory=list)  # All that rosters have said of them.
    group: Group | None = None
    corrected: set[str] = field(default_factory=set)  # Of "name" and "email": changed by a roster.


@dataclass(eq=False)
class Group:
    where: str
    members: list[Member]
    labels: set[str]


def label_of(group: str) -> str:
    """Spell "Team 01" and "team_1" alike, but not 1.12 and 11.2."""
    return " ".join(re.sub(r"^0+(?=\d)", "", word) for word in words(group.replace(",", " ")))


class RosterReading:
    """One roster's members, and the groups that it is consistent about.

    KNOWN has all that each of the SENDERS has been called, and gains what this roster calls them.
    """

    def __init__(
        self,
        rows: Sequence[RosterRow],
        senders: Mapping[int, Identity],
        known: Mapping[int, list[Identity]],
        kind: str,
    ) -> None:
        self.kind, self.people, self._known = kind, list(senders), known
        self.register = Register(kind, senders.values())
        self.tells_partners = any(row.tells_partners for row in rows)
        self.notices: list[Notice] = []
        self.members: list[Member] = []
        self._senders: dict[int, Member] = {}  # By position in the register.
        self.groups = self._groups(rows)

    def _groups(self, rows: Sequence[RosterRow]) -> list[Group]:
        rows = self._with_trusted_ids([row for row in rows if row.students])
        by_partners = any(len(row.students) > 1 for row in rows)
        groups: dict[object, Group] = {}
        for row, members in zip(rows, self._members(rows)):
            label = label_of(row.group)
            key = frozenset(members) if by_partners or not label else label
            group = groups.setdefault(key, Group(row.where, [], set()))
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

    def _members(self, rows: list[RosterRow]) -> list[list[Member]]:
        """Return each row's students. Partners are looked for among the rows' own students."""
        firsts, namesakes = self._own_students(rows)
        listed = Register(self.kind)
        members: list[Member | None] = []
        found: dict[Identity, Member | None] = {}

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

    def _unmatched(self, who: Identity, where: str, match: Match) -> Member | None:
        advice = "Give the id from grades.csv in an id column."
        self.notices.append(Notice(UNMATCHED, where, f"{who} {match.doubt}. {advice}"))
        return None

    def _member(self, who: Identity, where: str, match: Match) -> Member | None:
        if match.found is None and not match.stranger:
            return self._unmatched(who, where, match)
        member = new = Member(who, where)
        if match.found is not None:
            if not self._is_called(self.people[match.found], who, where):
                return None
            new.sender = self.people[match.found]
            member = self._senders.setdefault(match.found, new)
        self.members += [new] if member is new else []
        member.aliases.append(who)
        return member

    def _is_called(self, sender: int, who: Identity, where: str) -> bool:
        """A slip in a roster's id would give one student's mark to another."""
        known = self._known[sender]
        named = [one for one in known if one.real_name]
        if named and all(names_differ(who, one) for one in named):
            if not any(could_be(who, one) for one in known):
                text = (
                    f"{who} has the id of {named[-1]}, so this row was not used. Correct the id. "
                    "For a new name, give the email or a part of the name that was theirs. If that "
                    "is a group, add a column of groups."
                )
                self.notices.append(Notice(CONFLICT, where, text, (sender,)))
                return False
            text = f"{who} was taken to be {named[-1]}, although the names differ."
            self.notices.append(Notice(REVIEW, where, text))
        known += [] if who in known else [who]
        return True

    def _consistent(self, groups: list[Group]) -> list[Group]:
        homes: dict[Member, list[Group]] = {}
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
                # Partners have one file between them, so it matters wherever several handed in.
                sent = [[one.sender for one in group.members if one.sender] for group in found]
                held = tuple(sender for senders in sent if senders[1:] for sender in senders)
                self.notices.append(Notice(CONFLICT, member.where, f"{text} Keep one.", held))
        return [g for g in groups if all(homes[member] == [g] for member in g.members)]


class ClassList:
    """All that the rosters say. A later one corrects an earlier one, but leaves nobody out."""

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.members: list[Member] = []
        self._said: dict[str, set[object]] = {}  # By each file, when it was last read.
        # What the last roster found, and the last to have partners.
        self._notices: dict[bool, list[Notice]] = {}

    @property
    def notices(self) -> list[Notice]:
        return [notice for found in self._notices.values() for notice in found]

    @property
    def groups(self) -> list[Group]:
        return list(dict.fromkeys(m.group or Group(m.where, [m], set()) for m in self.members))

    def add(self, roster: RosterReading, file: str, is_edit: bool) -> None:
        """Take in ROSTER. Of an edit to a FILE, only the rows that have changed are news."""
        is_again = file in self._said
        stale = self._said.get(file, set()) if is_edit else set()
        known = self._known_as(roster.members, is_again, roster.notices)
        said = self._said[file] = {member.identity for member in roster.members}
        for new, member in known.items():
            member.where = new.where
            if new is not member and new.identity not in stale:
                _correct(member, new.identity, is_again)
        self._notices = {**self._notices, False: [], roster.tells_partners: roster.notices}
        mentioned = set(known.values())
        for group in roster.groups if roster.tells_partners else ():
            members = list(dict.fromkeys(known[one] for one in group.members if one in known))
            said.add(fact := frozenset([*members, *group.labels]))
            is_blank = len(fact) == 1 and not is_again  # Only the file that paired them parts them.
            is_lab = len(members) > LARGEST_USUAL_GROUP and any(m.group for m in members)
            if members and not (fact in stale or is_blank or (is_lab and not is_again)):
                _regroup(Group(group.where, members, group.labels), mentioned)
        self._notices[roster.tells_partners] += self._labels_in_common()

    def _known_as(
        self, members: Sequence[Member], is_again: bool, notices: list[Notice]
    ) -> dict[Member, Member]:
        """Return who each of a new roster's MEMBERS is in this list, adding those who are new."""
        earlier = list(self.members)
        by_sender = {member.sender: member for member in earlier if member.sender}
        known = {new: by_sender[new.sender] for new in members if new.sender in by_sender}
        # On a site no download has their ids, so an id with part of a name has to be enough.
        register = Register(self.kind, (one.identity for one in earlier), self.kind == SITE)
        matches = register.find_all([new.identity for new in members])
        taken, found = set(known.values()), {match.found for match in matches}
        for new, match in zip(members, matches):
            position = match.found
            if is_again and len(match.suspects) == 1 and match.suspects[0] not in found:
                # The same name, with a slip in its id put right. On a site its email differs too,
                # and a namesake would be sent someone else's link.
                is_another = self.kind == SITE and new.identity.ids
                position = None if is_another else match.suspects[0]
            elif len(match.suspects) > 1:
                position = _most_like(new.identity, {n: earlier[n] for n in match.suspects})
                if position is None and not (match.stranger or new.sender):
                    text = f"{new.identity} {match.doubt}, so this row was not used. {_IN_STEPS}"
                    notices.append(Notice(UNMATCHED, new.where, text))
                    continue
            old = None if position is None else earlier[position]
            if old and old not in taken and _can_be(old, new):
                taken.add(old)
                old.sender = old.sender or new.sender
                if known.setdefault(new, old) is not old:  # Now shown to be one who handed in.
                    self._absorb(known[new], old)
            if known.setdefault(new, new) is new:
                self.members.append(new)
            else:
                known[new].aliases += new.aliases
        return known

    def _absorb(self, member: Member, twin: Member) -> None:
        self.members.remove(twin)
        member.aliases += twin.aliases
        if twin.group:
            twin.group.members.remove(twin)
            if not member.group:
                member.group = twin.group
                twin.group.members.append(member)

    def _labels_in_common(self) -> list[Notice]:
        """Two labs may each have a Pair 1, so a label joins only those who are in one roster."""
        groups: dict[str, list[Group]] = {}
        for group in self.groups:
            for label in group.labels:
                groups.setdefault(label, []).append(group)
        text = "These are in different rosters under one group's name, and were not made partners"
        return [
            Notice(REVIEW, found[-1].where, f"{text}: {some(map(_first_member, found))}.")
            for found in groups.values()
            if len({group.where.rpartition(", row ")[0] for group in found}) > 1
        ]


def _first_member(group: Group) -> str:
    return str(group.members[0].identity)


def _most_like(who: Identity, members: Mapping[int, Member]) -> int | None:
    """Return the only member with two of WHO's id, name and email, as when the third is swapped."""

    def facts(one: Identity) -> set[str]:
        return {id_key(fact) for fact in (one.shown_id, one.name, one.email) if fact}

    found = [n for n, member in members.items() if len(facts(who) & facts(member.identity)) > 1]
    return found[0] if len(found) == 1 else None


def _can_be(old: Member, new: Member) -> bool:
    """Someone who handed in is known by the download's id, which no roster can change."""
    ids = {old.identity.id, new.identity.id} - {""}
    return not old.sender or (not new.sender and len(ids) < 2)


def _correct(member: Member, new: Identity, is_again: bool) -> None:
    old = member.identity
    changes = {"name": (old.real_name, new.real_name), "email": (old.email, new.email)}
    member.corrected |= {name for name, both in changes.items() if all(both) and len({*both}) > 1}
    added = [id_ for id_ in new.other_ids if id_key(id_) not in map(id_key, old.other_ids)]
    others = new.other_ids if is_again and added else (*old.other_ids, *added)
    member.identity = Identity(
        old.id if not new.id or id_key(new.id) == id_key(old.id) else new.id,
        new.real_name or old.name,
        new.email or old.email,
        (*dict.fromkeys(others),),
    )


def _regroup(group: Group, mentioned: set[Member]) -> None:
    """Make GROUP its members' own. A partner whose row has only been left out stays with them."""
    for old in [member.group for member in group.members if member.group]:
        if old.labels & group.labels:
            left_out = [member for member in old.members if member not in mentioned]
            group.members += [member for member in left_out if member not in group.members]
    for member in group.members:
        if member.group:
            member.group.members.remove(member)
        member.group = group
