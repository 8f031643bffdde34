"""The students of a class, once each, however many submissions name them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Generic

from hogstaff.formats.people import Identity, Register, agree
from hogstaff.people.records import AnySubmission, Student

_MOST_WITH_ONE_ID = 20  # Past that it is a filler, such as 0, and the search would be quadratic.


@dataclass(frozen=True)
class RosterStudent(Student):
    """A student with all that the roster says about them, which a gradebook may need."""

    identity: Identity = Identity()  # noqa: RUF009

    @classmethod
    def of(cls, who: Identity) -> RosterStudent:
        return cls(who.shown_id, who.name or who.shown_id, who.email, who)


@dataclass
class Person(Generic[AnySubmission]):
    identity: Identity
    entries: list[AnySubmission]  # More than one is for staff to sort out.


def identity_of(student: Student, kind: str) -> Identity:
    if isinstance(student, RosterStudent):
        return student.identity
    # What staff or students chose as an id may turn up in any column of a gradebook.
    chosen = bool(student.id) and kind not in ("canvas", "moodle")
    email = student.email or (student.id if "@" in student.id else "")
    return Identity(student.id, student.name, email, (student.id,) if chosen else ())


def people_in(submissions: Iterable[AnySubmission]) -> list[Person[AnySubmission]]:
    """Return everyone, partners together. A submission that names nobody stands as one person."""
    people: list[Person[AnySubmission]] = []
    seen: dict[str, list[Person[AnySubmission]]] = {}
    for entry in submissions:
        for student in entry.students or (Student("", entry.name),):
            who = identity_of(student, entry.kind)
            keys = [key for key in (who.shown_id, who.email.casefold()) if key]
            earlier = (p for key in keys for p in seen.get(key, [])[:_MOST_WITH_ONE_ID])
            person = next((p for p in earlier if _same(p.identity, who)), None)
            if person is None:
                people.append(person := Person(who, []))
            if not person.entries or person.entries[-1] is not entry:
                person.entries.append(entry)
            for key in keys:
                seen.setdefault(key, []).append(person)
    for person in people:
        person.identity = replace(person.identity, submissions=tuple(e.key for e in person.entries))
    return people


def register_of(people: Sequence[Person[AnySubmission]], kind: str) -> Register:
    return Register(kind, (person.identity for person in people))


def _same(one: Identity, other: Identity) -> bool:
    same_email = bool(one.email) and one.email.casefold() == other.email.casefold()
    return same_email or one.name == other.name or agree(one.name, other.name)
