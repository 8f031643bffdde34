"""Syntax errors in plain words, much the same on every version of Python."""

from __future__ import annotations

import re
import sys

from hogkit.grading.lexing import bare_code
from hogkit.grading.outline import UNREADABLE, Outline
from hogkit.grading.results import Failure
from hogkit.grading.source import Source

_HEADER = r"\s*(def|if|elif|else|for|while|try|except|class)\b"
_DEF = re.compile(r"^[ \t]*def (\w+)", re.MULTILINE)
# The quotes of a long string and what follows them. Comments and short strings are passed over.
_LONG_STRING = re.compile(r"""(?s)("{3}|'{3})(.*?)(\1|\Z)|#[^\n]*|"[^"\n]*"|'[^'\n]*'""")
# Braces that hold their f-string's own quote, a backslash or a line break need Python 3.12.
_NEWER_F_STRING = r"""(?i)\b(?:fr?|rf)(["'])(?:(?!\1).)*?\{[^}]*(?:\1|\\|$)"""
_VERSION = "{}.{}".format(*sys.version_info)

# The name of the mistake; a pattern for the line's code; a pattern for Python's message; the cause.
_CAUSES = [
    (
        "merge-markers",
        r"(<{7} |={7}$|>{7} )",
        "",
        "Git left both versions here: keep one, and delete the <<<<<<<, ======= and >>>>>>> lines.",
    ),
    (
        "curly-quotes",
        "",
        "invalid character '[“”‘’]",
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
        "The >>> of Python's prompt, or the ``` around pasted code, can only be in a docstring.",
    ),
    (
        "empty-block",
        "",
        "expected an indented block",
        "A line that ends in a colon needs indented code under it, and a comment doesn't count.",
    ),
    (
        "indentation",
        "",
        "unexpected indent|unindent does not match",
        "This line doesn't line up with the code above it: check the indentation of both.",
    ),
    (
        "unclosed-string",
        "",
        "string literal|unterminated",
        "A string is opened here, or earlier, and never closed: look for a missing or curly quote, "
        "or an apostrophe between single quotes.",
    ),
    (
        "brackets",
        "",
        "never closed|unmatched|does not match opening",
        "The brackets don't pair up, on this line or an earlier one.",
    ),
    (
        "print-statement",
        r"\s*print\s+[^\s(=]",
        "",
        "In Python 3, print needs brackets around what it prints.",
    ),
    ("else-if", r"\s*else\s+if\b", "", "Python spells 'else if' as elif."),
    ("else-condition", r"\s*else\s+[^\s:].*:\s*$", "", "else takes no condition, but elif does."),
    (
        "assignment-in-condition",
        r"\s*(if|elif|while)\b[^=(:]*[\w\s'\])]=[^=<>]",
        "",
        "A single = assigns; comparing takes ==.",
    ),
]


def explain_syntax(source: Source, kind: str, message: str, number: int, column: int) -> Failure:
    """Show the line, a caret and, if we recognise it, the cause."""
    marker = re.search(r"^<{7} ", source.text, re.MULTILINE)
    if marker:
        number, column = source.text.count("\n", 0, marker.start()) + 1, 1
    unpaired = None if marker else _unpaired_quotes(source, number)
    shown = f"{kind}: {message}"
    if unpaired:
        shown = f"Python itself reports line {number}: {message}"
        number, column = unpaired[:2]
    line = source.line(number)
    place = f"line {number} of {source.name}" if number else source.name
    what = f"Python can't read {place}, so none of the file can run. This is Python {_VERSION}."
    failure = Failure(what, line=number, traceback=[*_with_caret(line, column), shown])
    if unpaired:
        return failure.because("unpaired-quotes", unpaired[2])
    may_be_newer = sys.version_info < (3, 12) and re.search(_NEWER_F_STRING, line[:500])
    if not may_be_newer and (found := _cause(source, number, message)):
        return failure.because(*found)
    failure.what += f" Look at the caret{', and at the end of the line before' * (number > 1)}."
    if may_be_newer or re.match(r"\s*(def \w+\[|match |type |except\*)", line):
        failure.what += f" A newer Python may take that line, but write it as {_VERSION} needs it."
    failure.diagnosis = "syntax-error"  # But no cause, for we don't know it.
    return failure


def _cause(source: Source, number: int, message: str) -> tuple[str, str] | None:
    lines = source.text.split("\n")
    code = bare_code(source.line(number)[:500]).rstrip()
    for name, in_line, in_message, cause in _CAUSES:
        if re.match(in_line, code) and re.search(in_message, message):
            return name, cause
    with_colon = "\n".join([*lines[: number - 1], f"{code}:", *lines[number:]])
    if re.match(_HEADER, code) and _first_error(with_colon) > number:
        cause = "A line that starts with def, if, elif, else, for or while ends with a colon."
        return "missing-colon", cause
    if "outside function" in message:
        top = max((n for n in range(number) if re.match(r"[^\s#)]", lines[n])), default=0) + 1
        cause = f"Line {top} starts at the left margin, so it is not inside any def: indent it."
        return "outside-function", cause
    whole = bare_code(source.text)
    if sum(map(whole.count, "([{")) > sum(map(whole.count, ")]}")) and sys.version_info < (3, 10):
        return "brackets", "The brackets don't pair up: look at this line and the one before it."
    return None


def _first_error(text: str) -> float:
    """Return the line at which Python stops reading TEXT, or infinity if it reads it all."""
    try:
        Outline(text)
    except UNREADABLE as error:
        return getattr(error, "lineno", 0) or 0
    return float("inf")


def _unpaired_quotes(source: Source, reported: int) -> tuple[int, int, str] | None:
    """Return the line and column of triple quotes that have lost their partner, and the cause.

    They pair with the next docstring's instead, so Python notices only some way further on.
    """
    text = source.text
    for string in _LONG_STRING.finditer(text):
        quotes, inside, closing = string.groups()
        if quotes and (not closing or (_DEF.search(inside) and _ends_heading(inside))):
            break
    else:
        return None
    before = text[: string.start()]
    line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
    heading = [None, *_DEF.finditer(before)][-1]
    lead = before[heading.start() :] if heading else before
    if reported < line - lead.count("\n"):
        return None  # Another mistake comes first.
    owner = f"The docstring of {heading[1][:40]}" if heading else "The docstring at the top"
    code = bare_code(lead).strip()
    if not code or (heading and code.endswith(":") and _first_error(f"{code} pass") > line):
        cause = f"{owner} opens on line {line} and is never closed: put {quotes} after its text."
    elif quotes not in lead and _first_error(f"{lead.strip()}\n") <= lead.count("\n") + 1:
        cause = (
            f"The {quotes} on line {line} has no partner. If it ends a docstring, put {quotes} "
            "before that docstring's first word."
        )
    else:
        cause = (
            f"The {quotes} on line {line} opens a string that runs on "
            f"{'into the next docstring' if closing else 'to the end of the file'}: "
            "close it before then, or delete it."
        )
    return line, column, cause


def _ends_heading(text: str) -> bool:
    return re.sub(r"#.*", "", text[-2000:]).rstrip().endswith(":")


def _with_caret(line: str, column: int) -> list[str]:
    if not line.strip():
        return []
    start = max(len(line) - len(line.lstrip()), column - 60)
    shown = line[start : start + 70].replace("\t", " ")
    return ["  " + shown, "  " + " " * min(max(column - 1 - start, 0), len(shown)) + "^"]
