"""Finding the submission of a student whom staff name on the command line."""

from __future__ import annotations

import difflib
from collections.abc import Sequence

from hogstaff import StaffError
from hogstaff.formats.people import Identity, id_key, name_key, rotations
from hogstaff.people.persons import identity_of, people_in
from hogstaff.people.records import AnySubmission, Submission

_MOST_NAMED = 5


def whose(text: str, pairs: Sequence[AnySubmission]) -> tuple[AnySubmission, set[str]]:
    """Return the pair that TEXT means, and the keys of the parts that this student handed in.

    TEXT is a submission's key or name, or a student's id, email or whole name. Raises StaffError.
    """
    text = text.strip()
    for pair in pairs:
        if any(part.key == text for part in pair.parts):
            return pair, {text}
    people = people_in(pairs)
    found = [(p.identity, pair) for p in people if _means(text, p.identity) for pair in p.entries]
    # Before the roster, a submission went by the download's own name for it.
    found = found or [(Identity(name=text), pair) for pair in pairs if text in _names(pair)]
    if not found:
        names = difflib.get_close_matches(text, [person.identity.name for person in people], 2)
        advice = "Give an id from grades.csv, or first add their work to the download."
        hint = f"Is it {' or '.join(names)}?" if names else ""
        raise StaffError(f"No submission has {text}. {hint or advice}")
    if len({pair.key for _, pair in found}) > 1:
        options = "; ".join(f"{pair.key} for {who}" for who, pair in found[:_MOST_NAMED])
        raise StaffError(f"{text} could mean more than one submission. Give its key: {options}.")
    who, pair = found[0]
    named_by = ((part, identity_of(s, part.kind)) for part in pair.parts for s in part.students)
    return pair, {part.key for part, student in named_by if _is_same(student, who)}


def _means(text: str, who: Identity) -> bool:
    ids = {id_key(id_) for id_ in (*who.ids, who.email) if id_}
    return id_key(text) in ids or bool(rotations(text) & {name_key(who.name)})


def _names(pair: Submission) -> list[str]:
    return [pair.name, *(part.name for part in pair.parts)]


def _is_same(student: Identity, who: Identity) -> bool:
    return student.shown_id == who.shown_id if who.shown_id else student.name == who.name
