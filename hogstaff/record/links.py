"""Each person's way in to the site."""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from hogstaff.formats.people import Identity, typed_key
from hogstaff.record.database import Record, now
from hogstaff.record.handins import from_json
from hogstaff.record.partners import IN_CLASS

STUDENT, ASSISTANT, INSTRUCTOR = "student", "ta", "instructor"


class Link(NamedTuple):
    id: str
    token: str
    role: str
    person: int  # 0 for staff.
    who: Identity


def live_links(record: Record, **wanted: str) -> list[Link]:
    """Return those that work, staff first. WANTED can give an `id`, a `token` or a `role`."""
    rows = record.sql(
        f"""SELECT link.id, token, role, person, identity, name
        FROM link LEFT JOIN person ON person.id = person
        WHERE ended = '' AND (person ISNULL OR EXISTS ({IN_CLASS} AND id = link.person))
        {"".join(f"AND link.{column} = ?" for column in wanted)}
        ORDER BY person, role, name""",
        *wanted.values(),
    )
    return [
        Link(id_, token, role, person or 0, from_json(who) if who else Identity(name=name))
        for id_, token, role, person, who, name in rows
    ]


def tas_of(record: Record) -> list[str]:
    return [link.who.name for link in live_links(record, role=ASSISTANT)]


def give_links(record: Record, tas: Sequence[str] = ()) -> list[Link]:
    """Give a link to whoever has none, and return them all. Any TAS replace the earlier ones."""
    with record.transaction():
        have, wanted = live_links(record), {typed_key(name): name for name in tas}
        for link in (link for link in have if tas and link.role == ASSISTANT):
            if not wanted.pop(typed_key(link.who.name), ""):
                _end(record, link)
        for name in wanted.values():
            _add(record, ASSISTANT, 0, name)
        if not any(link.role == INSTRUCTOR for link in have):
            _add(record, INSTRUCTOR, 0, "Instructor")
        for person in {n for (n,) in record.sql(IN_CLASS)} - {link.person for link in have}:
            _add(record, STUDENT, person, "")
        return live_links(record)


def replace_link(record: Record, old: Link) -> Link:
    with record.transaction():
        _end(record, old)
        id_ = _add(record, old.role, old.person, "" if old.person else old.who.name)
        return live_links(record, id=id_)[0]


def _end(record: Record, link: Link) -> None:
    ending = "UPDATE link SET ended = ? WHERE ended = '' AND (id = ? OR person = ?)"
    record.sql(ending, now(), link.id, link.person)


def _add(record: Record, role: str, person: int, name: str) -> str:
    # In letters and digits, since mail programs cut a link short at other signs.
    id_, token = secrets.token_hex(8), secrets.token_hex(20)
    record.insert("link", [(id_, token, role, person or None, name, now(), "")])
    return id_
