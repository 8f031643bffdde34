"""Making and undoing staff's decisions. Each is one write, so a stopped run has changed nothing.

STUDENT is an id, an email, a whole name or a submission's key.
"""

from __future__ import annotations

from hogstaff import StaffError
from hogstaff.record.classes import MarkedClass, Pair
from hogstaff.record.decisions import COUNTS, MEND, REMOVE, Decision, decide, undo
from hogstaff.record.handins import SITE
from hogstaff.record.people import match_people
from hogstaff.record.results import File


def mend(marked: MarkedClass, student: str, file: File, reason: str) -> Decision:
    pair, own = marked.find(student)
    part = (own or pair.parts)[0]
    return _decide(pair, Decision(MEND, part.number, None, part.key, pair.files, reason, file))


def choose(marked: MarkedClass, student: str, reason: str) -> Decision:
    """Of partners' differing files, have STUDENT's count."""
    pair, own = marked.find(student)
    if marked.kind == SITE:
        raise StaffError(f"Choose among the hand-ins of {pair.name} on their page of the site.")
    if len(pair.parts) == 1:
        raise StaffError(f"{pair.name} handed in only once, so there is nothing to choose between.")
    if len(own) != 1 or own[0].reason:
        keys = ", ".join(part.key for part in pair.parts if not part.reason) or "none is usable"
        raise StaffError(f"{student} has no one file of their own. Give its key instead: {keys}.")
    return _decide(pair, Decision(COUNTS, own[0].number, None, own[0].key, pair.files, reason))


def _decide(pair: Pair, made: Decision) -> Decision:
    # The same command again, as after a stop, must not need undoing twice.
    repeats = [last for last in pair.decisions[-1:] if last._replace(when="", number=0) == made]
    return repeats[0] if repeats else decide(pair.marked.record, made)


def remove(marked: MarkedClass, student: str, reason: str) -> Decision:
    """Take a person out of the class or, given a key, one hand-in. Nothing is deleted."""
    people = marked.called(student)
    keyed = [part for pair in marked.pairs for part in pair.parts if part.key == student]
    if (done := _removals(marked, student)) and not keyed:
        return done[-1]
    if keyed and not any(student in person.who.ids for person in people):
        made = Decision(REMOVE, keyed[0].number, None, student, reason=reason)
    elif len(people) == 1:
        made = Decision(REMOVE, None, people[0].number, str(people[0].who), reason=reason)
    else:
        who = " or ".join(str(person.who) for person in people) or "nobody in the class"
        raise StaffError(f"{student} is {who}. Give an id from grades.csv.")
    with marked.record.transaction():
        made = decide(marked.record, made)
        match_people(marked.record)
    return made


def take_back(marked: MarkedClass, student: str, reason: str) -> Decision:
    """Undo the last decision about STUDENT, and return it."""
    made = _removals(marked, student)
    if not made:
        pair, _ = marked.find(student)
        if not (made := list(pair.decisions)):
            raise StaffError(f"There is no regrade to undo for {pair.name}.")
    with marked.record.transaction():
        undo(marked.record, made[-1], reason)
        if made[-1].kind == REMOVE:
            match_people(marked.record)
    return made[-1]


def _removals(marked: MarkedClass, student: str) -> list[Decision]:
    people = {person.number for person in marked.called(student)}
    return [made for made in marked.removals if made.person in people or made.key == student]
