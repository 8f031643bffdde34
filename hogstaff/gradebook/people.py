"""Moved."""

from hogstaff import people
from hogstaff.grade.store import Entry, GradedClass
from hogstaff.people import register_of

__all__ = ["Person", "people_of", "register_of"]

Person = people.Person[Entry]


def people_of(graded: GradedClass) -> list[Person]:
    return people.people_in(graded.submissions)
