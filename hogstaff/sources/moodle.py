"""A Moodle download: FULL NAME_PARTICIPANT_assignsubmission_file, as a folder or as a prefix."""

from __future__ import annotations

import re

from hogstaff.sources.choosing import Bundle
from hogstaff.sources.listing import Item, inside
from hogstaff.sources.records import Student

_ENTRY = re.compile(r"(.*?)_([0-9]+)_assignsubmission_[a-z]+_?(.*)", re.DOTALL)


def is_download(entries: dict[str, list[Item]]) -> bool:
    return any(map(_ENTRY.fullmatch, entries))


def bundles(entries: dict[str, list[Item]]) -> dict[str, Bundle]:
    """Return the submissions by entry name. A student's files and typed text share one."""
    by_identity: dict[str, Bundle] = {}
    by_entry = {}
    for entry, items in entries.items():
        if match := _ENTRY.fullmatch(entry):
            name, participant, filename = match.groups()
            name = name.strip()
            student = Student(participant, name)
            fresh = Bundle(f"{name}_{participant}", name or participant, (student,))
            bundle = by_entry[entry] = by_identity.setdefault(fresh.identity, fresh)
            if filename:
                bundle.items += [item._replace(parts=(filename, *item.parts[1:])) for item in items]
            else:
                bundle.items += inside(items)
    return by_entry
