"""A Canvas download: a flat list of NAME[_LATE]_USERID_ATTACHMENTID_FILENAME."""

from __future__ import annotations

import re
from typing import NamedTuple

from hogstaff.formats.downloads.bundles import Bundle, Entries
from hogstaff.formats.people import Identity

_ANONYMOUS = re.compile(r"(LATE_)?anon_([A-Za-z0-9]+)_(?:([0-9]+)_)?(.+)", re.DOTALL)
# What follows the name. Typed text and links come with no attachment id.
_AFTER_NAME = re.compile(r"(?=_([0-9]+)_(?:([0-9]+)_(.+)|((?:text|link)\.html)$))", re.DOTALL)


class Reading(NamedTuple):
    """One way to take an entry's name apart."""

    name: str
    late: bool
    user: str
    attachment: str
    filename: str


def readings(entry: str) -> list[Reading]:
    """Return every reading. There are several if the name ends, or the file starts, in digits."""
    if anonymous := _ANONYMOUS.fullmatch(entry):
        prefix, user, attachment, filename = anonymous.groups("")
        # The prefix keeps an anonymous id from ever matching a user id in a gradebook.
        return [Reading(f"anon_{user}", bool(prefix), f"anon_{user}", attachment, filename)]
    found: list[Reading] = []
    for match in _AFTER_NAME.finditer(entry):
        name = entry[: match.start()]
        # Ids further on are part of the file's own name, as when a download is handed in again.
        if found and (found[0].late or name != f"{found[-1].name}_{found[-1].user}"):
            break
        user, attachment, filename, typed = match.groups("")
        late = name.endswith("_LATE")
        found.append(Reading(name.removesuffix("_LATE"), late, user, attachment, filename or typed))
    return found


def _likeliest(found: list[Reading]) -> Reading:
    """Canvas takes the first two numbers, after a group's name, which may end in a small one."""
    return next((reading for reading in found if len(reading.user) > 2), found[0])


def attachment_id(entry: str) -> int:
    """Return 0 if it has none. Canvas numbers the files as they arrive."""
    found = readings(entry)
    return int(_likeliest(found).attachment or 0) if found else 0


def is_download(entries: Entries) -> bool:
    """Whether at least half of the entries have Canvas's names, with an id to each name."""
    found = [options[0] for options in map(readings, entries) if options]
    names, users = {reading.name for reading in found}, {reading.user for reading in found}
    # In ada_2026_09_hog.py and bo_2026_09_hog.py the numbers are a date.
    dated = len(users) == 1 and len(names) > 1
    return bool(found) and 2 * len(found) >= len(entries) and not dated


def bundles(entries: Entries) -> dict[str, Bundle]:
    """Return the submissions by entry name. A student's several files share one."""
    options = {entry: found for entry in entries if (found := readings(entry))}
    certain = [found[0] for found in options.values() if len(found) == 1]
    user_digits = {len(reading.user) for reading in certain}
    attachment_digits = {len(reading.attachment) for reading in certain}
    by_identity: dict[str, Bundle] = {}
    by_entry = {}
    for entry, found in options.items():
        # Within one download the ids have much the same number of digits.
        likely = [r for r in found if len(r.attachment) in attachment_digits] or found
        reading = _likeliest([r for r in likely if len(r.user) in user_digits] or likely)
        student = Identity(reading.user, reading.name)
        fresh = Bundle(f"{reading.name}_{reading.user}", reading.name or student.id, (student,))
        bundle = by_entry[entry] = by_identity.setdefault(fresh.identity, fresh)
        if reading.attachment:
            bundle.upload = bundle.uploads[reading.filename] = entry
        bundle.late |= reading.late
        bundle.items += [
            item._replace(parts=(reading.filename, *item.parts[1:])) for item in entries[entry]
        ]
    return by_entry
