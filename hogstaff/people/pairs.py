"""One submission for each pair, however many of its students handed one in."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hogstaff.formats.roster import read_roster
from hogstaff.people.persons import people_in
from hogstaff.people.records import AnySubmission, Student, Submission
from hogstaff.people.roster import Pairs, apply_roster

_ALSO_IN = " is also in the submission "


def pair_up(
    submissions: Sequence[AnySubmission], roster: Path | None = None
) -> Pairs[AnySubmission]:
    """Apply the ROSTER, if any, and join the submissions of the same students.

    A pair whose files differ is `ambiguous`, until a person says which one is `counting`.
    """
    alone = [replace(submission, parts=(submission,)) for submission in submissions]
    pairs = Pairs(tuple(alone))
    if roster:
        pairs = apply_roster(alone, read_roster(roster, alone[0].kind))
    return replace(pairs, submissions=tuple(map(_join, _by_pair(pairs.submissions))))


def counting(pair: Submission, part: AnySubmission) -> AnySubmission:
    """Return PAIR with the file, and the time, of the one of its parts that counts."""
    inside = {f"{other.key}." for other in pair.parts}
    doubts = (doubt for other in pair.parts for doubt in other.doubts)
    left = dict.fromkeys(doubt for doubt in doubts if doubt.rpartition(_ALSO_IN)[2] not in inside)
    return replace(
        part,
        key=pair.key,
        name=pair.name,
        students=pair.students,
        parts=pair.parts,
        doubts=tuple(left),
    )


def _by_pair(submissions: Sequence[AnySubmission]) -> list[list[AnySubmission]]:
    """Put each submission with the one that has all of its students, if just one has."""
    # A student goes by a number. One who has only a name could be anybody, and ties nothing.
    students: dict[str, set[int | str]] = {submission.key: set() for submission in submissions}
    for number, person in enumerate(people_in(submissions)):
        for submission in person.entries:
            students[submission.key].add(
                number if person.identity.shown_id else person.identity.name
            )
    homes: dict[int, list[str]] = {}
    home_of = {}
    for key in sorted(students, key=lambda key: -len(students[key])):
        numbers = [student for student in students[key] if isinstance(student, int)]
        nearby = homes.get(numbers[0], []) if numbers else []
        found = [home for home in nearby if students[key] <= students[home]]
        home_of[key] = found[0] if len(found) == 1 else key
        for number in numbers if home_of[key] == key else ():
            homes.setdefault(number, []).append(key)
    pairs: dict[str, list[AnySubmission]] = {}
    for submission in submissions:
        pairs.setdefault(home_of[submission.key], []).append(submission)
    return list(pairs.values())


def _join(own: list[AnySubmission]) -> AnySubmission:
    if len(own) == 1:
        return own[0]
    parts = tuple(part for submission in own for part in submission.parts)
    # The key is the first one's whichever file counts, so that a choice renames nothing.
    pair = replace(max(own, key=lambda one: len(one.students)), key=own[0].key, parts=parts)
    files = [one for one in own if one.ambiguous or not one.reason] or own[:1]
    joined = counting(pair, min(files, key=_promptness))
    if len({one.text_digest or one.key for one in files}) == 1:
        return joined
    keys = " or ".join(one.key for one in files)
    advice = f"Say whose counts, {keys}, with: hogstaff regrade DIR STUDENT --counts"
    return replace(
        joined,
        reason=f"{pair.name} handed in different files.",
        ambiguous=True,
        doubts=(*joined.doubts, advice),
        filename="",
        digest="",
        text_digest="",
    )


def _promptness(submission: Submission) -> tuple[bool, float]:
    time = submission.handed_in_at
    return submission.late, time.timestamp() if time else math.inf


def flag_repeats(submissions: Sequence[Submission]) -> list[Submission]:
    """Add a doubt to each submission that shares an id or an email with another."""
    keys: dict[str, list[str]] = {}
    for submission in submissions:
        for mark in {mark for student in submission.students for mark in _marks(student)}:
            keys.setdefault(mark, []).append(submission.key)
    flagged = []
    for submission in submissions:
        doubts = list(submission.doubts)
        for student in submission.students:
            sharing = (key for mark in _marks(student) for key in keys[mark])
            if other := next((key for key in sharing if key != submission.key), ""):
                doubts.append(f"{student}{_ALSO_IN}{other}.")
        flagged.append(replace(submission, doubts=tuple(doubts)))
    return flagged


def _marks(student: Student) -> list[str]:
    known = [mark.casefold() for mark in (student.id, student.email) if mark]
    return known or [student.name.casefold()]
