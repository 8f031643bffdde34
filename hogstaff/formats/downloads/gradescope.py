"""A Gradescope export: a folder for each submission, and one YAML file that says whose it is."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

import yaml

from hogkit.engine.locate import Item, Location, tidy
from hogkit.engine.source import MAX_BYTES
from hogstaff import StaffError
from hogstaff.formats.downloads.bundles import Bundle, Entries, holds_folder, inside
from hogstaff.formats.people import Identity
from hogstaff.formats.sheets import decode

METADATA = "submission_metadata.yml"
_MAX_KEPT_CHARACTERS = 20_000_000
_BULKY = re.compile(r"( +):?(results|history):")
# The base loader reads every value as text, so that an id such as 0012345 is not taken for octal.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def bundles(entries: Entries) -> dict[str, Bundle]:
    """Return the submissions by entry name, with those that only the metadata lists."""
    metadata = _read_metadata(entries[METADATA][0])
    folders = [name for name in entries if re.fullmatch(r"submission_\d+", name)]
    found = {}
    for name in dict.fromkeys([*metadata, *folders]):
        facts = metadata.get(name)
        submitters = _field(facts, "submitters")
        students = _students(submitters if isinstance(submitters, list) else [])
        items = entries.get(name, [])
        found[name] = Bundle(
            name,
            " and ".join(student.label for student in students) or name,
            students,
            inside(items) if holds_folder(items) else items,
            handed_in=_text(facts, "created_at"),
            doubts=() if students else (f"{METADATA} names nobody for {name}.",),
        )
    return found


def _students(submitters: list[Any]) -> tuple[Identity, ...]:
    students = (Identity(_text(s, "sid"), _text(s, "name"), _text(s, "email")) for s in submitters)
    return tuple(dict.fromkeys(student for student in students if student != Identity("", "")))


def _field(facts: Any, name: str) -> Any:
    return facts.get(f":{name}", facts.get(name)) if isinstance(facts, dict) else None


def _text(facts: Any, name: str) -> str:
    value = _field(facts, name)
    return tidy(value.strip()) if isinstance(value, str) and value not in ("~", "null") else ""


def _read_metadata(item: Item) -> dict[str, Any]:
    advice = "Export the submissions from Gradescope again."
    if item.place is None:
        raise StaffError(f"{METADATA} {item.trouble or 'is a folder'}. {advice}")
    try:
        metadata = yaml.load(_without_bulk(item.place), _LOADER)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise StaffError(f"{METADATA} can't be read{where}. {advice}") from None
    if metadata and not isinstance(metadata, dict):
        raise StaffError(f"{METADATA} is not a list of submissions. {advice}")
    return metadata or {}


def _without_bulk(place: Location) -> str:
    """Return the metadata without the autograder's past output, which can run to 100 MB."""
    kept = io.StringIO()
    for line in _blank_bulk(_lines(place)):
        kept.write(line)
        if kept.tell() > _MAX_KEPT_CHARACTERS:
            raise StaffError(f"{METADATA} is too large to be a list of submitters.")
    return kept.getvalue()


def _lines(place: Location) -> Iterator[str]:
    start = place.read()
    # What is cut short must end with a whole character.
    _, encoding = decode(start if len(start) <= MAX_BYTES else start.rpartition(b"\n")[0])
    with place.open() as file:
        text = io.TextIOWrapper(file, encoding, "replace")
        yield from iter(lambda: text.readline(MAX_BYTES), "")


def _blank_bulk(lines: Iterable[str]) -> Iterator[str]:
    """Blank what isn't needed, and stray document markers, keeping the lines' numbers."""
    within: tuple[str, ...] = ()
    for line in lines:
        if line.startswith(within) or line.rstrip() in ("", "...", "---"):
            yield "\n"
        elif bulky := _BULKY.match(line):
            within = (bulky[1] + " ", bulky[1] + "-", "'\n", '"\n')
            yield "\n"
        else:
            within = ()
            yield line
