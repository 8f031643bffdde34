"""A course file as plain values, each with its line. Everything stays the text that was typed."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import yaml

from hogkit.engine.results import Failure
from hogkit.engine.source import Source, read_bytes
from hogstaff import StaffError

MOST_DEPTH = 3
MOST_VALUES = 1000
_WORDS = ("name", "deadline")
# As in CS #101. A comment that was meant has words, and a space.
_CUT = re.compile(r" +#\S| +# ?\d")
_ADVICE = (
    "Write each setting as `name: value`, with quotes round a value that has a colon, and indent "
    "with spaces."
)


def read_text(path: Path, kind: str) -> str:
    try:
        return Source(path.name, read_bytes(str(path))).text
    except Failure as failure:
        raise StaffError(failure.what.replace("Python file", kind)) from None


class CourseFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines: dict[tuple[str, ...], int] = {}  # By a setting's name, then an entry's.
        # Text that is pasted from a page can have no-break spaces.
        text = self._text = read_text(path, "course file").replace("\xa0", " ")
        try:
            self._refuse_bulk(text)
            top = yaml.compose(text, Loader=yaml.BaseLoader)
        except yaml.YAMLError as error:
            line = getattr(getattr(error, "problem_mark", None), "line", 0) + 1
            is_tab = "\t" in "".join(text.split("\n")[line - 1 : line])
            advice = "It has a tab in it. Type spaces there instead." if is_tab else _ADVICE
            raise StaffError(f"{path}, line {line}, can't be read. {advice}") from None
        if top is not None and not isinstance(top, yaml.MappingNode):
            raise StaffError(f"{path} should hold lines such as `name: CS 101`.")
        self.values: dict[str, Any] = self._value(top, ()) if top else {}

    def error(self, message: str, name: str, entry: str = "") -> StaffError:
        return self._error_at(self.lines.get((name, entry), self.lines[name,]), message)

    def _error_at(self, line: int, message: str) -> StaffError:
        return StaffError(f"{self.path}, line {line}: {message}")

    def _refuse_bulk(self, text: str) -> None:
        """Stop, before anything is built, at what could take all the time or memory there is."""
        depth, named_lists = 0, set()
        for number, event in enumerate(yaml.parse(text, Loader=yaml.BaseLoader)):
            line = event.start_mark.line + 1 if event.start_mark else 0
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
                named_lists.add(event.anchor)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent) and event.anchor in named_lists:
                raise self._error_at(line, "an alias (*) can't stand for a list. Write it out.")
            if depth > MOST_DEPTH:
                raise self._error_at(line, f"this is nested too deeply for any setting. {_ADVICE}")
            if number > MOST_VALUES:
                raise self._error_at(
                    line, "no course needs this many values. Is it the right file?"
                )

    def _value(self, node: Any, within: tuple[str, ...]) -> Any:
        if isinstance(node, yaml.ScalarNode):
            return node.value
        if isinstance(node, yaml.SequenceNode):
            return [self._value(item, within) for item in node.value]
        found = {}
        for key, value in node.value:
            name = re.sub(r"[ -]", "_", str(key.value).strip())
            name = name if within == ("points",) else name.lower()  # Pig's names have capitals.
            if name in found:
                raise self._error_at(key.start_mark.line + 1, f"{name} is set twice. Keep one.")
            self.lines[(*within, name)] = key.start_mark.line + 1
            found[name] = self._value(value, (*within, name))
            if (
                name in _WORDS
                and not getattr(value, "style", "")
                and _CUT.match(self._text, value.end_mark.index)
            ):
                raise self._error_at(
                    key.start_mark.line + 1,
                    f"a # starts a comment, which would cut {name} short. Put all of it in quotes.",
                )
        return found
