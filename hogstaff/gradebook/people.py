"""The students of a graded class, once each, however many submissions name them."""

from __future__ import annotations

from dataclasses import dataclass, replace

from hogstaff.grade.store import Entry, GradedClass
from hogstaff.gradebook.matching import Identity, Register
from hogstaff.gradebook.names import agree
from hogstaff.sources import Student


@dataclass(frozen=True)
class RosterStudent(Student):
    """A student with all that the roster says about them, which a gradebook may need."""

    identity: Identity = Identity()  # noqa: RUF009

    @classmethod
    def of(cls, who: Identity) -> RosterStudent:
        return cls(who.shown_id, who.name or who.shown_id, who.email, who)


@dataclass
class Person:
    identity: Identity
    entries: list[Entry]  # More than one is for staff to sort out.


def identity_of(student: Student, kind: str) -> Identity:
    if isinstance(student, RosterStudent):
        return student.identity
    # What staff or students chose as an id may turn up in any column of a gradebook.
    chosen = bool(student.id) and kind not in ("canvas", "moodle")
    email = student.email or (student.id if "@" in student.id else "")
    return Identity(student.id, student.name, email, (student.id,) if chosen else ())


def people_of(graded: GradedClass) -> list[Person]:
    """Return everyone, partners together. A submission that names nobody stands as one person."""
    people: list[Person] = []
    seen: dict[str, list[Person]] = {}
    for entry in graded.submissions:
        for student in entry.students or (Student("", entry.name),):
            who = identity_of(student, graded.kind)
            keys = [key for key in (who.shown_id, who.email.casefold()) if key]
            earlier = (p for key in keys for p in seen.get(key, ()) if _same(p.identity, who))
            person = next(earlier, None)
            if person is None:
                people.append(person := Person(who, []))
            if entry not in person.entries:
                person.entries.append(entry)
            for key in keys:
                seen.setdefault(key, []).append(person)
    for person in people:
        person.identity = replace(person.identity, submissions=tuple(e.key for e in person.entries))
    return people


def register_of(people: list[Person], kind: str) -> Register:
    return Register(kind, (person.identity for person in people))


def _same(one: Identity, other: Identity) -> bool:
    same_email = bool(one.email) and one.email.casefold() == other.email.casefold()
    return same_email or one.name == other.name or agree(one.name, other.name)
