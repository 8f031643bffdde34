"""A Moodle download: FULL NAME_PARTICIPANT_assignsubmission_file, as a folder or as a prefix."""

from __future__ import annotations

import re

from hogstaff.people import Student
from hogstaff.sources.choosing import Bundle
from hogstaff.sources.listing import Entries, inside

_ENTRY = re.compile(r"(.*?)(?:_([0-9]+))?_assignsubmission_[a-z]+_?(.*)", re.DOTALL)
_NO_GROUP = (
    "This is Moodle's default group, which holds every student who is in no group, so its owner "
    "is unknown. Give them a group in Moodle, and download again."
)


def is_download(entries: Entries) -> bool:
    return any(map(_ENTRY.fullmatch, entries))


def bundles(entries: Entries) -> dict[str, Bundle]:
    """Return the submissions by entry name. A student's files and typed text share one."""
    by_identity: dict[str, Bundle] = {}
    by_entry = {}
    for entry, items in entries.items():
        if match := _ENTRY.fullmatch(entry):
            name, participant, filename = match.groups("")
            fresh = _bundle(name.strip(), participant)
            bundle = by_entry[entry] = by_identity.setdefault(fresh.identity, fresh)
            if filename:
                bundle.items += [item._replace(parts=(filename, *item.parts[1:])) for item in items]
            else:
                bundle.items += inside(items)
    return by_entry


def _bundle(name: str, participant: str) -> Bundle:
    # The default group's name is translated, but it alone has no number.
    if not participant.strip("0"):
        return Bundle(f"{name}/", name, (), doubts=(_NO_GROUP,))
    student = Student(participant, name)
    identity = f"{name}_{participant}"
    folder = f"{identity}_assignsubmission_file"
    return Bundle(identity, name or participant, (student,), upload=folder)
