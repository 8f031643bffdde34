"""A Blackboard download: TITLE_USERNAME_attempt_TIME_FILENAME, with a receipt for each attempt."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile

from hogkit.engine.locate import Item, tidy
from hogstaff.formats.downloads.bundles import Bundle, Entries
from hogstaff.formats.people import Identity

_ENTRY = re.compile(
    r"(?P<owner>.+?)_attempt_(?P<day>\d{4}-\d\d-\d\d)-(?P<time>\d\d-\d\d-\d\d)"
    r"(?:_(?P<filename>.+)|\.txt)",
    re.DOTALL,
)
_RECEIPT = re.compile(r"[^:\n]{1,20}: *([^\n]+?) \(([^\s()]+)\)")  # Name: Ada Example (aexample)


def is_download(entries: Entries) -> bool:
    return 2 * sum(bool(_ENTRY.fullmatch(entry)) for entry in entries) >= max(len(entries), 1)


def bundles(entries: Entries) -> dict[str, Bundle]:
    """Return the submissions by entry name. As in Blackboard itself, the last attempt counts."""
    by_owner: dict[str, list[re.Match[str]]] = {}
    for match in filter(None, map(_ENTRY.fullmatch, entries)):
        by_owner.setdefault(match["owner"], []).append(match)
    title = _title(by_owner)
    by_entry = {}
    for owner, matches in by_owner.items():
        times = {_time(match) for match in matches}
        last = [match for match in matches if _time(match) == max(times)]
        receipts = [entries[match[0]][0] for match in last if not match["filename"]]
        student = _student(owner, owner.removeprefix(f"{title}_"), receipts)
        bundle = Bundle(student.id, student.name, (student,), handed_in=max(times))
        if len(times) > 1:
            bundle.doubts = (f"This is the last of {len(times)} attempts, and no other is marked.",)
        bundle.items = [
            item._replace(parts=(match["filename"], *item.parts[1:]))
            for match in last
            if match["filename"]
            for item in entries[match[0]]
        ]
        by_entry.update({match[0]: bundle for match in matches})
    return by_entry


def _title(owners: Iterable[str]) -> str:
    """Both the title and a username may have underscores, but only the title is everyone's."""
    columns = zip(*(owner.split("_")[:-1] for owner in owners))
    return "_".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns))


def _time(match: re.Match[str]) -> str:
    return f"{match['day']} {match['time'].replace('-', ':')}"


def _student(owner: str, username: str, receipts: list[Item]) -> Identity:
    """Return whom the receipt names, or failing that USERNAME."""
    for receipt in receipts:
        with suppress(OSError):
            start = receipt.place.read(500) if receipt.place else b""
            named = _RECEIPT.match(start.decode("utf-8-sig", "replace"))
            if named and owner.endswith(f"_{named[2]}"):
                return Identity(named[2], tidy(named[1]))
    return Identity(username, username)
