"""The record's JSON files. Damage to one gets a message: never a traceback, or a wrong mark."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from hogkit.grading.files import write_atomically
from hogstaff import StaffError
from hogstaff.outputs import digest

FORMAT = 2
DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)
_FLAGS = ("late", "ambiguous")
_LISTS = ("doubts", "ids", "made_for")

Record = TypeVar("Record")


def write_sealed(path: Path, data: Mapping[str, Any]) -> None:
    """Save DATA with a digest of itself. Only for what `hogstaff grade` can make again."""
    saved = {"format": FORMAT, **data}
    write_atomically(path, json.dumps({**saved, "seal": digest(json.dumps(saved))}))


def unsealed(saved: dict[str, Any]) -> dict[str, Any]:
    """Return SAVED, or raise ValueError if it is not as it was written. Format 1 has no seal."""
    if saved["format"] != 1 and saved.pop("seal") != digest(json.dumps(saved)):
        raise ValueError("The seal is broken.")
    return saved


@contextmanager
def reading(path: Path, advice: str) -> Iterator[Any]:
    """Yield the data in PATH. Whatever goes wrong with it inside the block is damage."""
    try:
        saved = json.loads(path.read_bytes())
        if saved["format"] > FORMAT:
            raise StaffError(f"{path} was written by a later hogstaff. Upgrade this one.")
        yield saved
    except DAMAGE:
        raise StaffError(f"{path} is damaged. {advice}") from None


def built(record: Callable[..., Record], fields: Mapping[str, Any], **others: Any) -> Record:
    """Return the RECORD with these saved FIELDS, or raise TypeError if one is of the wrong kind."""
    for name, value in fields.items():
        kind = bool if name in _FLAGS else str
        if not all(isinstance(item, kind) for item in (value if name in _LISTS else [value])):
            raise TypeError(name)
    values = {name: tuple(value) if name in _LISTS else value for name, value in fields.items()}
    return record(**{**values, **others})
