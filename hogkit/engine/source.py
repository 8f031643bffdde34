"""A student's file as text, however it was saved, and what its characters alone can tell."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from hogkit.engine.results import Failure
from hogkit.records import dataclass

MAX_BYTES = 1_000_000
_RESAVE = "It was graded all the same, but Python itself won't run it: save it as UTF-8."
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a zip or a Word document",
    b"{\\rtf": "a rich text document",
    b"\xd0\xcf\x11\xe0": "a Word document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"<!DOCTYPE": "a web page",
    b"<!doctype": "a web page",
    b"<html": "a web page",
}


class Source:
    """A student's file as text with LF line ends. Raises Failure if it is no program at all."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.notes: list[str] = []
        _refuse_other_formats(name, data)
        self.text = self._decode(data).replace("\r\n", "\n").replace("\r", "\n")
        if "\0" in self.text:
            raise _not_python(name, "a binary file")
        if not self.text.strip():
            raise Failure(f"{name} is empty.").because(
                "empty-file", "Save your work in the editor, and check that this is the right file."
            )
        if is_too_much_code(self.text):
            what = f"{name} has more than the limit of {MOST_TOKENS:,} names, numbers and symbols."
            raise Failure(what).because(
                "file-too-big",
                "A finished file has about 2,000: look for pasted or generated code.",
            )

    def line(self, number: int) -> str:
        lines = self.text.split("\n")
        return lines[number - 1] if 1 <= number <= len(lines) else ""

    def _decode(self, data: bytes) -> str:
        wide = _wide_encoding(data)
        if wide:
            self.notes.append(f"{self.name} is saved as {wide[:6].upper()}. {_RESAVE}")
            return data.decode(wide, "replace").lstrip("\ufeff")
        try:
            return data.decode().lstrip("\ufeff")
        except UnicodeDecodeError:
            declared = _declared_text(data)
        if declared:
            return declared
        self.notes.append(f"{self.name} is not saved as UTF-8. {_RESAVE}")
        return data.removeprefix(b"\xef\xbb\xbf").decode("cp1252", "replace")


def read_bytes(path: str) -> bytes:
    """Return the file's content, cut just past the size limit."""
    with open(path, "rb") as file:
        return file.read(MAX_BYTES + 1)


def read_source(path: str) -> Source:
    """Read the file at PATH, or raise Failure."""
    try:
        return Source(os.path.basename(path), read_bytes(path))
    except OSError as error:
        raise unreadable(path, error) from None


def unreadable(path: str, error: OSError) -> Failure:
    return Failure(f"{path} could not be read: {error.strerror}.").because(
        "no-file", "Check the file's name, and which folder it is in."
    )


def _wide_encoding(data: bytes) -> str:
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        width = 4 if "32" in encoding else 2
        start = data[: 4 * width].decode(encoding, "replace") if b"\0" in data[:16] else ""
        if start.startswith("\ufeff") or (start and start.isascii() and "\0" not in start):
            return encoding
    return ""


def _declared_text(data: bytes) -> str:
    """Decode by the file's own coding comment, as Python would, or return ""."""
    from importlib.util import decode_source

    try:
        return decode_source(data)
    except (SyntaxError, UnicodeError, LookupError):
        return ""


def _refuse_other_formats(name: str, data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise Failure(f"{name} is larger than the limit of 1 MB.").because(
            "file-too-big", "A finished file is about 20 KB: look for pasted output or data."
        )
    start = data.lstrip()
    for signature, kind in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise _not_python(name, kind)
    if start.startswith(b"{") and b'"cells"' in data:
        raise _not_python(name, "a Jupyter notebook")


def _not_python(name: str, kind: str) -> Failure:
    return Failure(f"{name} is {kind}, not a Python file.").because(
        "not-python", "Renaming a file doesn't convert it: save your code as plain text."
    )


# What the characters alone tell: the comments, and how much code there is

# Python needs up to 1 KB for each to build a tree. A solution has 2,000, and a table with an entry
# for every pair of scores about 100,000.
MOST_TOKENS = 150_000

# Strings are matched so that a # inside one is passed over. This is far quicker than tokenize.
_STRING_OR_COMMENT = re.compile(
    r"#[^\n]*"
    r'|"""[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*(?:""")?'
    r"|'''[^'\\]*(?:(?:\\.|'(?!''))[^'\\]*)*(?:''')?"
    r'|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?'
    r"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?",
    re.DOTALL,
)
_TOKEN = re.compile(r"\w+|\S=?|\n\s*")


@dataclass(frozen=True)
class Comment:
    """The words after a #."""

    line: int
    before: str  # What stands to its left.
    text: str

    @property
    def alone(self) -> bool:
        return not self.before.strip()


def comments_in(text: str) -> Iterator[Comment]:
    line, counted = 1, 0
    for match in _STRING_OR_COMMENT.finditer(text):
        start = match.start()
        if text[start] == "#":
            line += text.count("\n", counted, start)
            counted = start
            before = text[text.rfind("\n", 0, start) + 1 : start]
            yield Comment(line, before, match.group().lstrip("#").strip())


def bare_code(text: str) -> str:
    """Return TEXT without its comments, and with each string emptied."""
    return _STRING_OR_COMMENT.sub(lambda match: "" if match[0][0] == "#" else "''", text)


def is_too_much_code(text: str) -> bool:
    """Whether TEXT has more than MOST_TOKENS names, numbers, symbols and line ends."""
    if len(text) <= MOST_TOKENS:
        return False
    code = _STRING_OR_COMMENT.sub(_code_in, text)
    return sum(1 for _ in _TOKEN.finditer(code)) > MOST_TOKENS


def _code_in(match: re.Match[str]) -> str:
    """A comment is no code, and a string is one token, unless it has code between braces."""
    if match[0].startswith("#"):
        return ""
    prefix = match.string[max(match.start() - 2, 0) : match.start()]
    return match[0] if "{" in match[0] and re.search("(?i)[ft]r?$", prefix) else "'"
