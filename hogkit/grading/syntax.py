"""Syntax errors in plain words, much the same on every version of Python."""

from __future__ import annotations

import re
import sys

from hogkit.grading.results import Failure
from hogkit.grading.source import Source

_HEADER = r"\s*(def|if|elif|else|for|while|try|except|class)\b"
# The rest of a line that has no colon, closes its brackets, and is not continued.
_WHOLE = r"(?:[^:#()\[\]{}\\]|\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])*"
# Braces that hold their f-string's own quote, a backslash or a line break need Python 3.12.
_NEWER_F_STRING = r"""(?i)\b(?:fr?|rf)(["'])(?:(?!\1).)*?\{[^}]*(?:\1|\\|$)"""
_VERSION = "{}.{}".format(*sys.version_info)

# The name of the mistake; a pattern for the line; a pattern for Python's message; the cause.
_CAUSES = [
    (
        "merge-markers",
        r"(<{7}|={7}|>{7})",
        "",
        "Git left both versions here: keep one, and delete the <<<<<<<, ======= and >>>>>>> lines.",
    ),
    (
        "curly-quotes",
        r".*[“”‘’]",
        "invalid character '[“”‘’]|string literal",
        "This line has curly quotes, as word processors make: retype them in your editor.",
    ),
    (
        "odd-character",
        "",
        "invalid (non-printable )?character",
        "This line has a character that only looks right, often from pasting: retype the line.",
    ),
    (
        "mixed-tabs",
        "",
        "inconsistent use of tabs",
        "Tabs and spaces are mixed in the indentation here: indent with spaces only.",
    ),
    (
        "pasted-prompt",
        r"\s*(>>>|```)",
        "",
        "The >>> of Python's prompt, or the ``` around pasted code, doesn't belong in a file.",
    ),
    (
        "empty-block",
        "",
        "expected an indented block",
        "The line before this one ends in a colon, so it needs an indented line under it.",
    ),
    (
        "indentation",
        "",
        "unexpected indent|unindent does not match",
        "This line's indentation doesn't line up with the lines around it.",
    ),
    (
        "unclosed-string",
        "",
        "string literal|unterminated",
        "A string is opened here, or earlier, and never closed: look for a missing quote.",
    ),
    (
        "brackets",
        "",
        "never closed|unmatched|does not match opening|unexpected EOF",
        "The brackets don't pair up, on this line or the one before it.",
    ),
    (
        "print-statement",
        r"\s*print\s+[^\s(=]",
        "",
        "In Python 3, print needs brackets around what it prints.",
    ),
    ("else-if", r"\s*else\s+if\b", "", "Python spells 'else if' as elif."),
    (
        "assignment-in-condition",
        r"\s*(if|elif|while)\b[^=(#]*[^=!<>:(#]=[^=<>]",
        "",
        "A single = assigns; comparing takes ==.",
    ),
    (
        "missing-colon",
        _HEADER + rf"{_WHOLE}(#.*)?$|\s*def \w+ *\(.*\)\s*$",
        "expected ':'|invalid syntax$",
        "A line that starts with def, if, elif, else, for or while ends with a colon.",
    ),
    (
        "outside-function",
        "",
        "outside function",
        "This line isn't indented far enough to be inside its function.",
    ),
]


def explain_syntax(source: Source, kind: str, message: str, number: int, column: int) -> Failure:
    """Show the line, a caret and, if we recognise it, the cause."""
    marker = re.search(r"^<{7} ", source.text, re.MULTILINE)
    if marker:
        number, column = source.text.count("\n", 0, marker.start()) + 1, 1
    line = source.line(number)
    place = f"line {number} of {source.name}" if number else source.name
    what = f"Python can't read {place}, so none of the file can run. This is Python {_VERSION}."
    failure = Failure(what, line=number)
    failure.traceback = [*_with_caret(line, column), f"{kind}: {message}"]
    may_be_newer = sys.version_info < (3, 12) and re.search(_NEWER_F_STRING, line[:500])
    for name, in_line, in_message, cause in () if may_be_newer else _CAUSES:
        if re.match(in_line, line[:500]) and re.search(in_message, message):
            return failure.because(name, cause)
    if "\t" in line[: len(line) - len(line.lstrip())] and kind != "SyntaxError":
        return failure.because("mixed-tabs", "This line is indented with a tab: use spaces only.")
    failure.what += (
        " Look at the caret, and at the end of the line before. If the file runs on another "
        f"machine, that one may have a newer Python: write the line as {_VERSION} needs it."
    )
    failure.diagnosis = "syntax-error"  # But no cause, for we don't know it.
    return failure


def _with_caret(line: str, column: int) -> list[str]:
    if not line.strip():
        return []
    start = max(len(line) - len(line.lstrip()), column - 60)
    shown = line[start : start + 70].replace("\t", " ")
    return ["  " + shown, "  " + " " * min(max(column - 1 - start, 0), len(shown)) + "^"]
