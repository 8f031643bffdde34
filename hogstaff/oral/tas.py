"""Sharing the pairs among the TAs."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping


def ta_key(name: str) -> str:
    """Return what stays the same however a TA's name is typed."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def ta_names(arguments: Iterable[str]) -> list[str]:
    """Return each name once, whether they were given apart or with commas between."""
    names: dict[str, str] = {}
    for name in ",".join(arguments).split(","):
        if name.strip():
            names.setdefault(ta_key(name), " ".join(name.split()))
    return list(names.values())


def share(keys: Iterable[str], names: list[str], kept: Mapping[str, str]) -> dict[str, str]:
    """Return the TA for each of KEYS: the one that is KEPT, or whichever of NAMES has fewest."""
    tas = dict(kept)
    load = Counter(map(ta_key, kept.values()))
    for key in keys:
        if key not in tas:
            tas[key] = min(names, key=lambda name: load[ta_key(name)])
            load[ta_key(tas[key])] += 1
    return tas


def by_ta(tas: Mapping[str, str], names: list[str]) -> dict[str, set[str]]:
    """Return each TA's submission keys, under the spelling in NAMES where it is there."""
    spellings = {ta_key(name): name for name in names}
    groups: dict[str, set[str]] = {}
    for key, name in tas.items():
        groups.setdefault(spellings.setdefault(ta_key(name), name), set()).add(key)
    return dict(sorted(groups.items(), key=lambda group: ta_key(group[0])))
