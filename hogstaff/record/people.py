"""Who is in the class, and whose each hand-in is: settled whenever work or a roster comes in."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from hogstaff.formats.people import Identity, Register, name_key
from hogstaff.formats.roster import LARGEST_USUAL_GROUP, RosterRow, read_roster
from hogstaff.notices import CONFLICT, REVIEW, Notice
from hogstaff.record.database import Record
from hogstaff.record.handins import SITE, HandIn, aliases, current, from_json, load_handins, to_json
from hogstaff.record.partners import settle_partners
from hogstaff.record.rosters import ClassList, Group, Member, RosterReading, label_of
from hogstaff.record.settings import Input, rosters_told


def tell_roster(record: Record, path: Path | None) -> bool:
    """Add the roster at PATH, and any edit to an earlier one. Return whether there was news."""
    told = rosters_told(record)
    given = Input.at(record, path).renewed(record) if path else None
    files = {file.relative: file for file, _ in told if file.absolute}
    edits = [
        (new, True)
        for file in files.values()
        if not (given and given.relative == file.relative) and (new := file.renewed(record)) != file
    ]
    if given and (edits or not told or told[-1][0] != given):
        edits.append((given, False))
    record.set("rosters", told + edits)
    return bool(edits)


def match_people(record: Record) -> None:
    """Match every roster, in turn, to those who handed in, and store who is who."""
    kind, handins = record.get("kind", "file"), load_handins(record)
    kept = [one for one in handins.values() if not one.is_removed]
    rosters = [
        (read_roster(file.path(record), record.read(file.digest), kind), file.relative, is_edit)
        for file, is_edit in rosters_told(record)
    ]
    rows = [row for rows, *_ in rosters for row in rows]
    teams = {} if kind == SITE else _team_entries(kept, rows, kind)
    as_teams = {one.number for entries in teams.values() for one in entries}
    named, own = dict(aliases(record, "download")), [h for h in kept if h.number not in as_teams]
    # No download names those who hand in on a site: they are whom the rosters say.
    senders = {n: from_json(named[n]) for one in own for n in one.senders if n in named}
    listed, known = ClassList(kind), dict[int, list[Identity]]()
    for person, identity in aliases(record, "download"):
        known.setdefault(person, []).append(from_json(identity))
    for rows, file, is_edit in rosters:
        listed.add(RosterReading(rows, senders, known, kind), file, is_edit)
    people = _store_people(record, listed, senders, named, kind)
    if kind == SITE:
        record.set_notices("rosters", listed.notices + settle_partners(record))
        return
    placing = _Placing([one for one in current(handins) if one.number not in as_teams], people)
    for group in listed.groups:
        placing.place(group, [one for label in group.labels for one in teams.get(label, ())])
    authors = {one.number: placing.authors.get(one.number, one.senders) for one in kept}
    record.sql("DELETE FROM author")
    record.insert("author", ((n, person) for n, found in authors.items() for person in found))
    for one in current(handins):
        if one.number in as_teams and one.number not in placing.authors:  # Its group has gone.
            record.sql("UPDATE person SET in_class = 1 WHERE id = ?", one.senders[0])
    record.set_notices("rosters", listed.notices + placing.notices)


def _team_entries(
    handins: Sequence[HandIn], rows: Sequence[RosterRow], kind: str
) -> dict[str, list[HandIn]]:
    """Return, by group, the hand-ins that are under a group's name instead of a student's."""
    spellings: dict[str, set[str]] = {}
    for row in rows:
        name = name_key(row.group.replace(",", " "))
        for prefix in ("", "group", "team", "pair") if name else ():
            spellings.setdefault(prefix + name, set()).add(label_of(row.group))
    students = Register(kind, (who for row in rows for who in row.students))
    teams: dict[str, list[HandIn]] = {}
    for entry in handins:
        if entry.students:
            who = entry.students[0]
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


def _store_people(
    record: Record,
    listed: ClassList,
    senders: Mapping[int, Identity],
    named: Mapping[int, str],
    kind: str,
) -> dict[Member, tuple[int, Identity]]:
    """Give each member the person whom they have always been, so that their marks stay theirs."""
    known: dict[str, set[int]] = {}
    for person, identity in aliases(record, "roster"):
        known.setdefault(identity, set()).add(person)
    record.sql("UPDATE person SET in_class = 0, team = NULL, roster_row = ''")
    put = "UPDATE person SET identity = ?, team = ?, in_class = 1, roster_row = ? WHERE id = ?"
    for person, who in senders.items():
        record.sql(put, to_json(who), None, "", person)
    people, taken = {}, set(senders)
    for member in listed.members:
        # A roster's plain `id` is among its other ids, whether or not it is trusted this time.
        keys = {to_json(replace(a, id="") if a.id in a.other_ids else a) for a in member.aliases}
        earlier = sorted({person for key in keys for person in known.get(key, ())} - taken)
        who = _both(senders[member.sender], member, kind) if member.sender else member.identity
        person = member.sender or next(iter(earlier), 0)
        person = person or record.insert("person", [(None, to_json(who), None, 1, "", "")])
        taken.update([person, *earlier])
        for twin in set(earlier) - {person} - named.keys():
            for table in ("mark", "sheet_cell", "decision", "alias", "link", "sender"):
                move = f"UPDATE OR IGNORE {table} SET person = ? WHERE person = ?"
                record.sql(move, person, twin)
        record.insert("alias", ((None, person, "roster", key) for key in sorted(keys)), "IGNORE")
        people[member] = person, who
    for member, (person, who) in people.items():
        team = member.group and people[member.group.members[0]][0]
        record.sql(put, to_json(who), team, member.where, person)
    return people


def _both(named: Identity, member: Member, kind: str) -> Identity:
    """The download is believed over the roster, until staff correct the roster."""
    listed = member.identity
    # Canvas's squashed names, and folders' names, are worse than the roster's.
    keep_name = kind in ("gradescope", "moodle") and named.name and "name" not in member.corrected
    return Identity(
        named.id,
        named.name if keep_name else listed.real_name or named.name,
        listed.email if "email" in member.corrected else named.email or listed.email,
        tuple(dict.fromkeys(named.other_ids + listed.other_ids)),
    )


class _Placing:
    """Puts every member of a group into each hand-in that any of them sent."""

    def __init__(
        self, handins: Sequence[HandIn], people: Mapping[Member, tuple[int, Identity]]
    ) -> None:
        self.people = people
        self.labelled = {n for one, (n, _) in people.items() if one.group and one.group.labels}
        self.sent: dict[int, list[HandIn]] = {}
        for one in handins:
            for person in one.senders:
                self.sent.setdefault(person, []).append(one)
        self.authors: dict[int, list[int]] = {}
        self.notices: list[Notice] = []

    def place(self, group: Group, as_team: Sequence[HandIn]) -> None:
        members = [self.people[member][0] for member in group.members]
        names = " and ".join(str(self.people[member][1]) for member in group.members)
        own = list({one.number: one for n in members for one in self.sent.get(n, ())}.values())
        files = {one.text_digest or one.key for one in own}
        is_large = len(members) > LARGEST_USUAL_GROUP
        if is_large:
            text = f"This group has {len(members)} students. Do two groups share a name?"
            self.notices.append(Notice(REVIEW, group.where, text))
        others = [one for one in own if {*members} - {*one.senders} and {*one.senders} - {*members}]
        if is_large and (len(files) > 1 or len(own) > LARGEST_USUAL_GROUP):
            # So many are more likely a lab than partners.
            waiting = any(person not in self.sent for person in members)
            how = "different files" if len(files) > 1 else "separately"
            text = f"{names} handed in {how}. Each keeps their own"
            text += ", and whoever handed in none gets none." if waiting else "."
            self.notices.append(Notice(REVIEW, group.where, text))
        elif others:
            text = f"{names} are partners here, but the download has {others[0].name}."
            text += " Nobody was added. Make the roster agree, or remove that submission."
            held = tuple(members) if len(files) > 1 else ()
            self.notices.append(Notice(CONFLICT, group.where, text, held))
        else:
            for one in own:
                if group.labels and {*one.senders} & self.labelled - {*members}:
                    text = f"The download has {one.name} together, and a roster can't part them."
                    self.notices.append(Notice(REVIEW, group.where, text))
                known = self.authors.get(one.number, one.senders)
                self.authors[one.number] = list(dict.fromkeys([*known, *members]))
        for one in as_team:
            self.authors.setdefault(one.number, []).extend(members)
