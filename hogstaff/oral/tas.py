"""Sharing the pairs among the TAs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping

from hogstaff.people import typed_key


def ta_names(typed: Iterable[str]) -> list[str]:
    """Return each name once, as it was first spelt."""
    names: dict[str, str] = {}
    for name in filter(str.strip, typed):
        names.setdefault(typed_key(name), " ".join(name.split()))
    return list(names.values())


def share(
    keys: Iterable[str],
    names: list[str],
    kept: Mapping[str, str],
    room: Mapping[str, int] | None = None,
) -> dict[str, str]:
    """Return the TA for each of KEYS: the one that is KEPT, or whichever of NAMES has fewest.

    ROOM has the most pairs that each can see, by typed_key. It is passed only if all are full.
    """
    tas = dict(kept)
    load = Counter(map(typed_key, kept.values()))
    spelt = {typed_key(name): name for name in names}
    for key in keys:
        if key not in tas:
            ta = min(
                spelt, key=lambda ta: (room is not None and load[ta] >= room.get(ta, 0), load[ta])
            )
            tas[key] = spelt[ta]
            load[ta] += 1
    return tas


def by_ta(tas: Mapping[str, str], names: list[str]) -> dict[str, set[str]]:
    """Return each TA's submission keys, under the spelling in NAMES where it is there."""
    spellings = {typed_key(name): name for name in names}
    groups: dict[str, set[str]] = {}
    for key, name in tas.items():
        groups.setdefault(spellings.setdefault(typed_key(name), name), set()).add(key)
    return dict(sorted(groups.items(), key=lambda group: typed_key(group[0])))
