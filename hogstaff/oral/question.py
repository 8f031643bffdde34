"""A question, which asks one thing, with its key, and the phrases that they are made of."""

from __future__ import annotations

from dataclasses import dataclass, field

from hogkit.terminal import harmless

TICK = "\x1f"  # Stands on each side of code. Text from a student never holds it: see plain.

# What each line of a key rests on.
RAN = "Their code"
RULES = "The rules"
GRADER = "The grader"
LISTEN = "Listen for"


@dataclass
class OralQuestion:
    kind: str  # A heading of a word or two.
    text: str  # What the students see.
    key: list[tuple[str, str]]  # For the TA alone: each line's basis, then its text.
    lines: list[int] = field(default_factory=list)  # Those that the text names.
    key_lines: list[int] = field(default_factory=list)  # Those that only the key names.
    ran: list[str] = field(default_factory=list)  # For the key: their lines as they ran.


def plain(text: str, most: int = 300) -> str:
    """Return untrusted TEXT on one line, cut to a length that fits the sheet."""
    text = harmless(text.replace("\n", "; "))
    return text if len(text) <= most else text[:most] + "…"


def code(text: object) -> str:
    return TICK + plain(str(text)) + TICK


def spanning(lines: range) -> str:
    return f"line {lines[0]}" if len(lines) == 1 else f"lines {lines[0]}–{lines[-1]}"
