"""Partners on a site: those whom a roster joins, and those who accept an invitation."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from hogstaff.formats.people import Identity, id_key
from hogstaff.formats.roster import LARGEST_USUAL_GROUP
from hogstaff.notices import CONFLICT, REVIEW, Notice
from hogstaff.record.database import Record, now
from hogstaff.record.handins import from_json

_REMOVED = "SELECT person FROM decision WHERE kind = 'remove' AND undone = '' AND person NOTNULL"
IN_CLASS = f"SELECT id FROM person WHERE in_class AND id NOT IN ({_REMOVED})"
_BOTH = "WHERE id IN (?, ?)"
_END = "UPDATE invitation SET state = 'ended' WHERE state = 'open' AND"


class PartnerTrouble(Exception):
    """Its text is for the student."""


class Invitation(NamedTuple):
    number: int
    sender: int
    person: int
    typed: str  # How the sender named the person.
    sender_name: str


def settle_partners(record: Record) -> list[Notice]:
    """After the rosters have made their teams, part labs, and join those who chose each other."""
    notices = [*_part_labs(record), *_ids_in_common(record)]
    chosen = record.sql("SELECT id, sender, person FROM invitation WHERE state = 'accepted'")
    for number, *both in chosen:
        if all(_is_alone(record, one) for one in both):
            _join(record, *both)
            continue
        # The roster has the last word, and this must not come back when that changes again.
        set_state(record, number, "ended")
        if record.sql(f"SELECT DISTINCT coalesce(team, id) FROM person {_BOTH}", *both)[1:]:
            names = " and ".join(_name(record, one) for one in both)
            record.news.append(f"{names} had chosen each other, but one now has another partner.")
    write_authors(record)
    return notices


def _part_labs(record: Record) -> Iterator[Notice]:
    large = "SELECT team, count(*), min(roster_row) FROM person"
    large += f" WHERE team AND id NOT IN ({_REMOVED}) GROUP BY team"
    for team, size, where in record.sql(f"{large} HAVING count(*) > ?", LARGEST_USUAL_GROUP):
        record.sql("UPDATE person SET team = NULL WHERE team = ?", team)
        text = f"This group has {size} students, so it is taken for a lab: each works alone."
        yield Notice(REVIEW, where, text)


def _ids_in_common(record: Record) -> Iterator[Notice]:
    """They may be one student, with work under one name and a 0 under the other."""
    holders: dict[str, dict[int, Identity]] = {}
    for number, who in _students(record):
        holders.setdefault(id_key(who.shown_id), {})[number] = who
    for people in (found for id_, found in holders.items() if id_ and len(found) > 1):
        names = " and ".join(map(str, people.values()))
        advice = "Correct it or, if they are one student, remove the one who has no work."
        yield Notice(CONFLICT, "the roster", f"{names} have one id. {advice}", tuple(people))


def _students(record: Record) -> list[tuple[int, Identity]]:
    rows = record.sql(f"SELECT id, identity FROM person WHERE id IN ({IN_CLASS})")
    return [(number, from_json(identity)) for number, identity in rows]


def write_authors(record: Record, first: int = 0) -> None:
    """Make each hand-in, from the one numbered FIRST, the work of its sender's whole team."""
    record.sql("DELETE FROM author WHERE handin >= ?", first)
    record.sql(
        """INSERT INTO author SELECT DISTINCT handin, mate.id FROM sender
        JOIN person own ON own.id = person
        JOIN person mate ON mate.id = own.id OR mate.team = own.team
        WHERE handin >= ? ORDER BY handin, mate.id""",
        first,
    )


def author_of(record: Record, handin: int) -> int:
    """Return one of those whose work HANDIN is, or 0 if it is nobody's in the class."""
    query = f"SELECT person FROM author WHERE handin = {handin:d} AND person IN ({IN_CLASS})"
    return next((person for (person,) in record.sql(query + " ORDER BY rowid")), 0)


def _name(record: Record, person: int) -> str:
    return from_json(record.sql("SELECT identity FROM person WHERE id = ?", person)[0][0]).label


def _is_alone(record: Record, person: int) -> bool:
    mates = "SELECT 1 FROM person WHERE team = (SELECT team FROM person WHERE id = ?) AND id != ?"
    return not record.sql(f"{mates} AND id NOT IN ({_REMOVED})", person, person)


def _join(record: Record, one: int, other: int) -> None:
    teams = f"SELECT team FROM person {_BOTH}"
    record.sql(f"UPDATE person SET team = ? {_BOTH} OR team IN ({teams})", one, *[one, other] * 2)


def invitations(record: Record, person: int) -> list[Invitation]:
    """Return those that PERSON has sent or got, and that can still be accepted."""
    query = "SELECT id, sender, person, typed FROM invitation WHERE state = 'open'"
    query += f" AND ? IN (sender, person) AND sender IN ({IN_CLASS})"
    return [
        Invitation(number, sender, invited, typed, _name(record, sender))
        for number, sender, invited, typed in record.sql(query, person)
        if _is_alone(record, sender) and _is_alone(record, invited)
    ]


def invite(record: Record, sender: int, typed: str) -> None:
    """Invite the student whose email or id was TYPED, in place of any other."""
    with record.transaction():
        found = [number for number, who in _students(record) if who.has_id(typed)]
        if not _is_alone(record, sender):
            raise PartnerTrouble("You have a partner already. Ask the course staff to change that.")
        if len(found) != 1 or found == [sender] or not _is_alone(record, found[0]):
            raise PartnerTrouble(
                "Nobody else who is without a partner has that email or id. Ask them which the "
                "course has for them: their own page shows it."
            )
        record.sql(f"{_END} sender = ?", sender)
        record.insert("invitation", [(None, sender, found[0], typed, now(), "open")])


def set_state(record: Record, invitation: int, state: str) -> None:
    record.sql("UPDATE invitation SET state = ? WHERE id = ?", state, invitation)


def answer(record: Record, person: int, number: int, accept: bool) -> None:
    """Accept or decline an invitation. Its sender can only withdraw it."""
    with record.transaction():
        found = next((one for one in invitations(record, person) if one.number == number), None)
        if not found or (accept and found.person != person):
            raise PartnerTrouble("That invitation is no longer open.")
        set_state(record, number, "accepted" if accept else "ended")
        if accept:
            for one in (found.sender, person):
                record.sql(f"{_END} ? IN (sender, person)", one)
            _join(record, found.sender, person)
            write_authors(record)


def accepted(record: Record, person: int) -> list[int]:
    """Return the invitations by which PERSON has a partner."""
    query = "SELECT id FROM invitation WHERE state = 'accepted' AND ? IN (sender, person)"
    return [number for (number,) in record.sql(query, person)]
