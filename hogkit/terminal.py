"""Writing to any terminal safely: a student's text stays text, and colour is optional."""

from __future__ import annotations

import errno
import os
import shutil
import sys
from collections.abc import Iterable
from typing import Union

WIDTH = 80
_COLOURS = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}
_ASCII = str.maketrans({"–": "-", "×": "x", "→": "->", "…": "..."})


def harmless(text: str) -> str:
    """Spell out control characters, which could otherwise drive the terminal."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(
        char if char.isprintable() or char == "\n" else ascii(char)[1:-1]
        for char in text.expandtabs(4)
    )


def uses_colour() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    try:
        if not os.isatty(sys.stdout.fileno()):
            return False
    except (OSError, AttributeError):
        return False  # IDLE says that it is a terminal, but has no file, and shows the codes.
    # The old Windows console shows the codes as text; newer ones announce themselves.
    return os.name != "nt" or "WT_SESSION" in os.environ or "TERM_PROGRAM" in os.environ


def say(text: str = "", colour: str = "") -> None:
    """Print TEXT, whatever it holds and whatever the console can encode."""
    text = harmless(text)
    encoding = sys.stdout.encoding or "ascii"
    if not encoding.lower().startswith("utf"):
        text = text.translate(_ASCII).encode(encoding, "backslashreplace").decode(encoding)
    if colour and uses_colour():
        text = f"\033[{_COLOURS[colour]}m{text}\033[0m"
    try:
        print(text, flush=True)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second.
            raise
        # Whoever was reading has left, as `head` does. The work goes on, and ends as it would have.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def wrap(text: str, first: str = "", width: int = WIDTH) -> list[str]:
    """Break TEXT into lines, the first led by FIRST and the others lined up under it."""
    if len(first + text) <= width:
        return [first + text]
    import textwrap  # Only now: a run that passes has no need.

    under = " " * len(first)
    return textwrap.wrap(
        text, width, initial_indent=first, subsequent_indent=under, break_on_hyphens=False
    )


def python_command() -> str:
    """Return the usual way to start Python on this platform."""
    if os.name != "nt":
        return "python3"
    return "py" if shutil.which("py") else "python"  # The Microsoft Store's Python has no py.


def listed(parts: Iterable[str], word: str = "and") -> str:
    """Return "a, b and c"."""
    *others, last = [*parts] or [""]
    return f"{', '.join(others)} {word} {last}" if others else last


def count(number: int, one: str, many: str = "") -> str:
    """Return "1 die" or "3 dice"."""
    return f"{number} {one if number == 1 else many or one + 's'}"


Line = Union[str, tuple[str, str]]  # Its text, with or without a colour.


def say_lines(lines: Iterable[Line]) -> None:
    for line in lines:
        say(*([line] if isinstance(line, str) else line))
