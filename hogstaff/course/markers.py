"""Turning a marked solution into the file that students start from.

An answer stands between `# BEGIN SOLUTION name` and `# END SOLUTION name`. In its place go its
`# STARTER: text` lines if it has any, a stub if it is indented, and otherwise nothing.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from hogstaff import StaffError

_MARKER = re.compile(r"([ \t]*)# (BEGIN|END) SOLUTION (\w+)\s*")
_STARTER = re.compile(r"([ \t]*)# STARTER:(?: (.*))?")
# A misspelt pair of markers would otherwise publish the answer between them.
MARKER_LIKE = re.compile(r"(?i)#+\s*(?:(?:BEGIN|END)[\s_-]*SOLUTIONS?\b|STARTER\s*:)")


@dataclass
class Block:
    """One marked answer."""

    name: str
    margin: str
    line: int
    answer: list[str] = field(default_factory=list)
    starter: list[str] = field(default_factory=list)

    def stand_in(self) -> list[str]:
        if self.starter or not self.margin:
            return self.starter
        return [
            f"{self.margin}# *** YOUR CODE HERE ***",
            f'{self.margin}raise NotImplementedError("Problem {self.name} is not written yet.")',
        ]


def strip_solutions(text: str, keep: Collection[str] = ()) -> str:
    """Return TEXT without its markers, and without its answers except those named in KEEP."""
    lines: list[str] = []
    spare_blanks = 0  # Those above a removed block: the ones below it must not add to them.
    for part in _parts(text):
        if isinstance(part, str):
            if not part.strip() and (spare_blanks or not lines):
                spare_blanks = max(spare_blanks - 1, 0)
                continue
            lines.append(part)
            spare_blanks = 0
        elif part.name in keep:
            lines += part.answer
            spare_blanks = 0
        elif stand_in := part.stand_in():
            blanks = _last_blanks(lines)
            if blanks and not part.starter and lines[-blanks - 1].endswith(('"""', ":")):
                del lines[-blanks:]  # They set off an inner function, which has gone.
            lines += stand_in
            spare_blanks = 0
        else:
            spare_blanks = _last_blanks(lines)
    return "".join(line + "\n" for line in lines[: len(lines) - _last_blanks(lines)])


def blocks(text: str) -> list[Block]:
    """Return the marked answers in TEXT."""
    return [part for part in _parts(text) if isinstance(part, Block)]


def _last_blanks(lines: list[str]) -> int:
    return next((count for count, line in enumerate(reversed(lines)) if line.strip()), len(lines))


def _parts(text: str) -> Iterator[str | Block]:
    """Yield each unmarked line and each block, in order."""
    block = None
    for number, line in enumerate(re.split(r"\r\n?|\n", text.removeprefix("\ufeff")), 1):
        if marker := _MARKER.fullmatch(line):
            margin, edge, name = marker.groups()
            if problem := _misplaced(block, margin, edge, name):
                raise StaffError(f"line {number}: {edge} SOLUTION {name} {problem}.")
            if block:
                yield block
            block = None if block else Block(name, margin, number)
        elif starter := _STARTER.fullmatch(line):
            if not block:
                raise StaffError(f"line {number}: this STARTER line is outside any solution.")
            block.starter.append((starter[1] + (starter[2] or "")).rstrip())
        elif MARKER_LIKE.search(line):
            raise StaffError(
                f"line {number}: this is nearly a marker. On a line of its own, write "
                "`# BEGIN SOLUTION 1`, `# END SOLUTION 1` or `# STARTER: text`."
            )
        elif block:
            block.answer.append(line)
        else:
            yield line
    if block:
        raise StaffError(f"line {block.line}: BEGIN SOLUTION {block.name} is never closed.")


def _misplaced(block: Block | None, margin: str, edge: str, name: str) -> str:
    """Return what is wrong with a marker that comes while BLOCK is open, if anything."""
    if block is None:
        return "has no BEGIN before it" if edge == "END" else ""
    opening = f"BEGIN SOLUTION {block.name} on line {block.line}"
    if edge == "BEGIN":
        return f"comes while {opening} is still open"
    if name != block.name:
        return f"does not match {opening}"
    return f"is not indented like {opening}" if margin != block.margin else ""
