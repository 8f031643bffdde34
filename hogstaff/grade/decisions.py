"""Putting staff's regrades and choices in force."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from hogstaff.grade.entry import Entry, stamp_of
from hogstaff.grade.regrades import Regrade, files_of, ids_of
from hogstaff.notices import REVIEW, Notice
from hogstaff.people import counting


def apply_regrades(
    pairs: Sequence[Entry], regrades: Sequence[Regrade], fingerprint: str
) -> tuple[tuple[Entry, ...], list[Notice]]:
    """Return PAIRS under REGRADES, and a notice for each of those that is about nobody now."""
    by_key = {part.key: (pair, part) for pair in pairs for part in pair.parts}
    by_id = {id_: (pair, part) for pair, part in by_key.values() for id_ in ids_of(part)}
    decisions: dict[str, list[tuple[Regrade, Entry]]] = {pair.key: [] for pair in pairs}
    strays = []
    for regrade in (regrade for regrade in regrades if not regrade.undone):
        homes = [by_key.get(regrade.key), *map(by_id.get, regrade.ids)]
        if home := next(filter(None, homes), None):
            pair, part = home
            decisions[pair.key].append((regrade, part))
        else:
            text = f"{regrade.name} is no longer in the class, so this is not in force. {regrade}"
            strays.append(Notice(REVIEW, f"submission {regrade.key}", text))
    return tuple(_decided(pair, decisions[pair.key], fingerprint) for pair in pairs), strays


def mended(pair: Entry, regrade: Regrade, fingerprint: str) -> Entry:
    """Return PAIR with REGRADE's file in place of its own. Its time stays."""
    return replace(
        pair,
        filename=regrade.filename,
        digest=regrade.digest,
        text_digest=regrade.text_digest,
        stamp=stamp_of(fingerprint, regrade.filename, regrade.digest),
        reason="",
        ambiguous=False,
        regrade=regrade,
        replaced=pair.replaced or pair,
    )


def _decided(pair: Entry, decisions: Sequence[tuple[Regrade, Entry]], fingerprint: str) -> Entry:
    """Return PAIR under those DECISIONS that were made for the files that it has now.

    Each comes with the part that it names.
    """
    if not decisions:
        return pair
    files, entry = files_of(pair), pair
    for regrade, part in decisions:
        if regrade.made_for != files:
            continue
        if not regrade.filename or entry.reason:
            entry = counting(pair, part)
        if regrade.filename:
            entry = mended(entry, regrade, fingerprint)
    last, _ = decisions[-1]
    if files not in (last.made_for, (last.text_digest,)):
        doubt = (
            f"A new file has arrived, so this is no longer in force: “{last}”. Give it again, or "
            f"drop it with: hogstaff regrade DIR {pair.key} --undo"
        )
        entry = replace(entry, doubts=(*entry.doubts, doubt))
    return replace(entry, decisions=tuple(regrade for regrade, _ in decisions))
