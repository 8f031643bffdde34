"""Writing to any terminal safely: a student's text stays text, and colour is optional."""

from __future__ import annotations

import os
import sys

WIDTH = 80
_COLOURS = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}
_ASCII = str.maketrans({"–": "-", "×": "x"})


def harmless(text: str) -> str:
    """Spell out control characters, which could otherwise drive the terminal."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(
        char if char.isprintable() or char == "\n" else ascii(char)[1:-1]
        for char in text.expandtabs(4)
    )


def uses_colour() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or not sys.stdout.isatty():
        return False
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
    print(text, flush=True)


def wrap(text: str, first: str = "", width: int = WIDTH) -> list[str]:
    """Break TEXT into lines, the first led by FIRST and the others lined up under it."""
    if len(first + text) <= width:
        return [first + text]
    import textwrap

    under = " " * len(first)
    return textwrap.wrap(
        text, width, initial_indent=first, subsequent_indent=under, break_on_hyphens=False
    )


def python_command() -> str:
    """Return the usual way to start Python on this platform."""
    return "py" if os.name == "nt" else "python3"


def count(number: int, one: str, many: str = "") -> str:
    """Return "1 die" or "3 dice"."""
    return f"{number} {one if number == 1 else many or one + 's'}"
