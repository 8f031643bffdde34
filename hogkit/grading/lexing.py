"""What can be told from a file's characters alone: its comments, and how much code it holds."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

# Python needs up to 1 KB for each to build a tree. Our Hog has 2,000, and a table with an entry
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
