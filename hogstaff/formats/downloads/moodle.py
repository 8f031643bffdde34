"""A Moodle download: FULL NAME_PARTICIPANT_assignsubmission_file, as a folder or as a prefix."""

from __future__ import annotations

import re

from hogstaff.formats.downloads.bundles import Bundle, Entries, inside
from hogstaff.formats.people import Identity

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
    matches = list(filter(None, map(_ENTRY.fullmatch, entries)))
    blind = _is_blind({(match[1], match[2]) for match in matches if match[2]})
    for match in matches:
        name, participant, filename = match.groups("")
        fresh = _bundle(name.strip(), participant, blind)
        bundle = by_entry[match[0]] = by_identity.setdefault(fresh.identity, fresh)
        items = entries[match[0]]
        if filename:
            bundle.items += [item._replace(parts=(filename, *item.parts[1:])) for item in items]
        else:
            bundle.items += inside(items)
    return by_entry


def _is_blind(owners: set[tuple[str, str]]) -> bool:
    """Whether every name is "Participant", in whatever language, and so nobody's own."""
    names = {name.strip() for name, _ in owners}
    return names == {"Participant"} or (len(names) == 1 < len(owners) and " " not in min(names))


def _bundle(name: str, participant: str, blind: bool) -> Bundle:
    # The default group's name is translated, but it alone has no number.
    if not participant.strip("0"):
        return Bundle(f"{name}/", name, (), doubts=(_NO_GROUP,))
    student = Identity(participant, "" if blind else name)
    identity = f"{name}_{participant}"
    folder = f"{identity}_assignsubmission_file"
    shown = f"{name} {participant}" if blind else name or participant
    return Bundle(identity, shown, (student,), upload=folder)
