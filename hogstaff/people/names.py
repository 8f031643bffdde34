"""Comparing names and ids that different systems spell differently."""

from __future__ import annotations

import re
import unicodedata

_LOST_LETTERS = re.compile("[?\ufffd]")


def words(name: str) -> list[str]:
    """Return the words of NAME without case or accents. "Lovelace, Ada" is ada, lovelace."""
    last, comma, first = name.partition(",")
    letters = unicodedata.normalize("NFKD", f"{first} {last}" if comma else name).casefold()
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f'’]", "", letters))


def name_key(name: str) -> str:
    return "".join(words(name))


def typed_key(name: str) -> str:
    """Return what stays the same however a name is typed. Unlike name_key, Al An is not Alan."""
    return " ".join(words(name)) or name.strip()


def rotations(name: str) -> set[str]:
    """Return NAME run together from each of its words, since Canvas writes "lovelaceada"."""
    parts = words(name)
    return {"".join(parts[n:] + parts[:n]) for n in range(min(len(parts), 10))}


def agree(one: str, other: str) -> bool:
    """Whether these could name one person. Enough to confirm an id, but not to stand for one."""
    if rotations(one) & rotations(other):
        return True
    fewer, more = sorted((set(words(one)), set(words(other))), key=len)
    if fewer and fewer <= more:
        return True
    # Saving in another encoding garbles every letter outside ASCII.
    plain, other_plain = (re.sub(r"[^ -~]|\?", "", name) for name in (one, other))
    if rotations(plain) & rotations(other_plain):
        return True
    return bool(_LOST_LETTERS.search(one + other)) and name_key(plain) == name_key(other_plain)


def id_key(text: str) -> str:
    """Return an id without what a spreadsheet adds or drops: 0012345, 12345.0 and 12,345."""
    if re.fullmatch(r"[0-9]+([.,]00?)?|[0-9]{1,3}([ ,.][0-9]{3})+", text):
        return re.sub(r"[.,]00?$|\D", "", text).lstrip("0") or "0"
    return unicodedata.normalize("NFC", text).casefold()


def is_rounded_id(text: str) -> bool:
    """Whether a spreadsheet cut a long id down to the likes of 1.23457E+11."""
    return bool(re.fullmatch(r"[0-9]([.,][0-9]+)?E\+[0-9]+", text, re.IGNORECASE))
