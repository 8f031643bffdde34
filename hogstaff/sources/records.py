"""The key under which the record keeps a submission."""

from __future__ import annotations

import hashlib
import re
import unicodedata

_PLAIN_KEY = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9]+([_-][a-z0-9]+)*")
_KEY_LENGTH = 60


def key_for(identity: str) -> str:
    """Return IDENTITY if every file system keeps it apart from others, else a stand-in."""
    if len(identity) <= _KEY_LENGTH and _PLAIN_KEY.fullmatch(identity):
        return identity
    letters = unicodedata.normalize("NFKD", identity).encode("ascii", "ignore").decode().lower()
    readable = "-".join(re.findall("[a-z0-9]+", letters))[:_KEY_LENGTH].rstrip("-")
    # No plain key has two hyphens in a row.
    return f"{readable or 'entry'}--{hashlib.sha256(identity.encode()).hexdigest()[:10]}"
