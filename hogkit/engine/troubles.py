"""Why a file didn't compile or a call didn't return, in plain words, on any version of Python."""

from __future__ import annotations

import ast
import re
import sys
from collections import Counter
from typing import Any, Protocol

from hogkit.engine.causes import Site, cause_of, loop_cause
from hogkit.engine.outline import UNREADABLE, Outline, first_line
from hogkit.engine.results import Failure
from hogkit.engine.source import Source, bare_code
from hogkit.worker import limits

MOST_FRAMES = 3


class Trouble:
    """Why a call did not return.

    KIND is error, exit, input, debugger, time, slow, waiting, memory, disk, missing or crash.
    FRAMES are the student's (line, function) pairs, outermost first.
    """

    def __init__(self, data: dict[str, Any]) -> None:
        self.kind = str(data["kind"])
        self.type = str(data.get("type", ""))[:100]
        self.message = str(data.get("message", ""))[:300]
        self.frames = [(int(line), str(name)[:100]) for line, name in data.get("frames", ())]
        if self.type == "RecursionError" and self.frames:
            # The limit is met in any function that is called on the way, however innocent.
            self.frames = self.frames[
                : self.frames.index(Counter(self.frames).most_common(1)[0][0]) + 1
            ]
        self.span = [int(line) for line in data.get("span", ())]
        self.limit = float(data.get("limit", 0))
        self.fatal = bool(data.get("fatal"))  # The worker is gone.
        self.case_known = not data.get("silent")

    @property
    def line(self) -> int:
        return self.frames[-1][0] if self.frames else 0


class LoadedFile(Protocol):
    """What an explanation needs of a Student."""

    source: Source
    skipped: list[tuple[range, Trouble]]
    failed_imports: dict[int, list[str]]

    @property
    def outline(self) -> Outline: ...


def explain(trouble: Trouble, student: LoadedFile) -> Failure:
    """Say what happened and where."""
    name = student.source.name
    if trouble.kind == "missing":
        return _missing(trouble.message, student)
    if trouble.kind == "time":
        return _endless(trouble, student)
    place = f"Line {trouble.line} of {name}" if trouble.line else "Your code"
    failure = Failure(line=trouble.line, traceback=show_frames(trouble.frames, student.source))
    if trouble.kind == "error":
        error = f"{trouble.type}: {trouble.message}".rstrip(": ")
        failure.what = f"{place} raised {trouble.type}."
        failure.traceback.append(error)
        site = Site(student.outline, trouble.frames)
        return _lost_name(failure, error, student) or recognise(failure, error, site)
    megabytes = limits.MEMORY_BYTES // 2**20
    allowed = f"the {trouble.limit:g} seconds for this check" if trouble.limit else "all its time"
    happened, cause = {
        "exit": (
            f"called {trouble.message}(), which ends the whole program",
            "Remove that call. To end a function, use return.",
        )
        if re.search(r"(exit|quit) *\(", student.source.line(trouble.line))
        else ("ended the whole program", ""),
        "input": ("waits for typed input, and nobody is there to type", _input_cause(trouble)),
        "debugger": (
            f"calls {trouble.message}(), which waits for a person",
            "Remove that call now that you have finished debugging.",
        ),
        "waiting": ("was waiting for something that never came", "Remove the call that waits."),
        "memory": (
            f"used up the {megabytes} MB of memory allowed",
            "Look for a list or a string that is very large, or that keeps growing.",
        ),
        "disk": (
            f"wrote more than the {limits.SCRATCH_BYTES // 2**20} MB or {limits.SCRATCH_FILES} "
            "files allowed",
            "Look for the code that writes to a file.",
        ),
        "slow": (
            f"used up {allowed}",
            "No one call ran out of time, but together they take too long." * bool(trouble.limit),
        ),
    }.get(trouble.kind, ("", ""))
    failure.what = f"{place} {happened or 'ended Python without giving an answer'}."
    return failure.because(trouble.kind, cause) if happened else failure


def _input_cause(trouble: Trouble) -> str:
    """The input() may be where it belongs, and the call that led to it not."""
    script = 'keep such a call only under `if __name__ == "__main__":`'
    if len(trouble.frames) < 2:
        return f"Remove that call, or {script}."
    (line, caller), (_, called) = trouble.frames[:2]
    if caller == "<module>":
        return f"The call of {called} on line {line} leads there: {script}."
    return f"The call of {called} on line {line} leads there, but here {caller} must not ask."


def recognise(failure: Failure, error: str, site: Site | None = None) -> Failure:
    """Add the cause of ERROR ("Type: message"), as far as it and the code at its SITE prove one."""
    found = cause_of(error, site)
    return failure.because(*found) if found else failure


def show_frames(frames: list[tuple[int, str]], source: Source) -> list[str]:
    """Return the last few of FRAMES with their source lines, a recursion's only once."""
    shown = []
    for line, function in list(dict.fromkeys(reversed(frames)))[:MOST_FRAMES][::-1]:
        inside = "" if function == "<module>" else f", in {function}"
        shown.append(f"line {line}{inside}: {source.line(line).strip()[:100]}")
    return shown


def _endless(trouble: Trouble, student: LoadedFile) -> Failure:
    first, last = [*trouble.span, trouble.line, trouble.line][:2]
    line = student.outline.loop_around(first, last)
    frames = [*trouble.frames[:-1], *((line, name) for _, name in trouble.frames[-1:])]
    failure = Failure(
        f"Line {line} of {student.source.name} was still running when time ran out.",
        traceback=show_frames(frames, student.source),
        line=line,
        diagnosis="endless-loop",
    )
    part = student.outline.part_at(line)
    for loop in part.all(ast.While) if part else ():
        if loop.lineno == line:
            failure.cause = loop_cause(student.outline, loop)
    return failure


def _missing(name: str, student: LoadedFile) -> Failure:
    import difflib

    outline = student.outline
    failure = Failure(f"{student.source.name} has no function called {name}.")
    if definition := outline.functions.get(name):
        for lines, trouble in student.skipped:
            if first_line(definition) in lines:
                return explain(trouble, student)
        last = outline.definers[name][-1]
        failure.line = last.first
        cause = f"{name} is defined, but a later line gives that name a new value."
        return failure.because("function-replaced", cause * (last.node is not definition))
    for part in outline.parts:
        for inner in part.all(ast.FunctionDef):
            if inner.name == name:
                failure.line = inner.lineno
                cause = f"Its def, on line {inner.lineno}, must start at the left margin."
                return failure.because("function-indented", cause)
    similar = difflib.get_close_matches(name, outline.functions, 1, 0.8)
    hint = f" Is {similar[0]} meant to be it?" if similar else ""
    return failure.because(
        "missing-function", f"Define it, spelled exactly as in the starter.{hint}"
    )


def _lost_name(failure: Failure, error: str, student: LoadedFile) -> Failure | None:
    """Trace an unknown name back to a top-level statement that was left out."""
    unknown = re.match(r"NameError: .*?'(\w+)'", error)
    for lines, trouble in student.skipped if unknown else ():
        part = student.outline.part_at(lines[0])
        if unknown and part and part.defines & {unknown[1], "*"} and failure.line not in lines:
            origin = Failure()
            site = Site(student.outline, trouble.frames)
            recognise(origin, f"{trouble.type}: {trouble.message}", site)
            reason = origin.cause or f"It raised {trouble.type or 'an error'}."
            should = "should" if unknown[1] in part.defines else "may"
            failure.line = lines[0]
            return failure.because(
                origin.diagnosis or "top-level-error",
                f"That name {should} have come from line {lines[0]}, which failed. {reason}",
            )
    return None


def skip_notes(student: LoadedFile) -> list[str]:
    """Tell the student about each top-level statement that was left out."""
    notes = []
    for lines, trouble in student.skipped:
        failure = explain(trouble, student)
        only = "; ".join(student.failed_imports.get(lines[0], ()))
        code = (only or student.source.line(lines[0]).strip())[:60]
        why = f"{failure.what} {failure.cause or trouble.message}".strip()
        notes.append(
            f"Line {lines[0]} ({code}) runs as soon as the file is imported, and was left out so "
            f"that the rest could be graded. {why}"
        )
    return notes


# Syntax errors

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
