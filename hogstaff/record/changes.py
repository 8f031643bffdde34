"""Telling staff what a source or a roster has done to the class."""

from __future__ import annotations

from collections.abc import Iterator

from hogstaff.notices import some
from hogstaff.record.classes import MarkedClass, Person


def tell_changes(before: MarkedClass, after: MarkedClass) -> None:
    """Add to the news whatever is different about anyone."""
    if not before.people:  # It would only say that everyone is new.
        return
    earlier = _as_they_were(before, after)
    changes = [text for one in after.people for text in _changes(earlier.get(one), one)]
    had = {new: [pair.files for pair in old.pairs] for new, old in earlier.items() if old.pairs}
    replaced = (
        pair.name
        for pair in after.pairs
        if any(pair.files not in had[one] for one in pair.people if one in had)
    )
    new = after.handins.keys() - before.handins.keys()
    senders = {person for number in new for person in after.handins[number].senders}
    unwanted = (one.who.label for one in after.removed if one.number in senders)
    for text, names in (
        ("Changes to the class", changes),
        ("These have another file than before", replaced),
        ("These handed in, but stay removed until you use `regrade --undo`", unwanted),
    ):
        if listed := some(names):
            after.record.news.append(f"{text}: {listed}.")


def _as_they_were(before: MarkedClass, after: MarkedClass) -> dict[Person, Person]:
    """Someone who was only in a roster gets a new number when they hand in."""
    by_number = {one.number: one for one in before.people}
    staying = {one.number for one in after.people}
    by_name = {one.who.label: one for one in before.people if one.number not in staying}
    found = {one: by_number.get(one.number) or by_name.get(one.who.label) for one in after.people}
    return {new: old for new, old in found.items() if old}


def _changes(old: Person | None, new: Person) -> Iterator[str]:
    if not old:
        yield f"{new.who.label} is new"
        return
    facts = {
        "name": (old.who.label, new.who.label),
        "id": (old.who.shown_id, new.who.shown_id),
        "email": (old.who.email, new.who.email),
    }
    was, now = _partners(old), _partners(new)
    if was.keys() != now.keys():
        facts["partner"] = " and ".join(sorted(was.values())), " and ".join(sorted(now.values()))
    for fact, (first, then) in facts.items():
        if first != then:
            change = f"was {first or 'none'}, and is now {then or 'none'}"
            yield f"the {fact} of {new.who.label} {change}"


def _partners(person: Person) -> dict[int, str]:
    others = (one for pair in person.pairs for one in pair.people if one is not person)
    return {one.number: one.who.label for one in others}
