"""A download's list of items, and its entries: what stands at the top of it."""

from __future__ import annotations

from collections.abc import Iterable

from hogkit.grading.folders import MAX_LISTED, MAX_STUDENT_ZIP_BYTES, Item, Location, list_zip, tidy

__all__ = ["MAX_STUDENT_ZIP_BYTES", "tidy"]  # Where they were first offered.

MAX_DOWNLOAD_BYTES = 1_000_000_000

Entries = dict[str, list[Item]]


def list_download(place: Location) -> list[Item]:
    return list_zip(place, MAX_DOWNLOAD_BYTES, MAX_LISTED)


def top_level(items: Iterable[Item]) -> Entries:
    """Group ITEMS under the first part of their paths."""
    groups: Entries = {}
    for item in items:
        groups.setdefault(item.parts[0], []).append(item)
    return groups


def holds_folder(items: list[Item]) -> bool:
    """Whether a group from top_level is a folder, and not a file."""
    return any(len(item.parts) > 1 or item.is_folder for item in items)


def inside(items: Iterable[Item]) -> list[Item]:
    """Return what is in the folder that ITEMS are grouped under."""
    return [item._replace(parts=item.parts[1:]) for item in items if len(item.parts) > 1]
