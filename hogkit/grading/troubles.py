"""Why a call didn't return, in plain words, with only the student's own frames."""

from __future__ import annotations

import ast
import re
from typing import Any, Protocol

from hogkit.grading import limits
from hogkit.grading.outline import Outline, first_line, last_line
from hogkit.grading.results import Failure
from hogkit.grading.source import Source

MOST_FRAMES = 3

# The name of the mistake; a pattern for "Type: message"; the cause, which may quote the pattern.
_CAUSES = [
    (
        "placeholder-left",
        r"NotImplementedError",
        "That line is the starter's placeholder: delete it when you write the answer.",
    ),
    (
        "module-not-submitted",
        r"ModuleNotFoundError: No module named '([\w.]+)'",
        "Only this file is handed in, and {0} is not in the standard library: remove that "
        "import, and move any code that you need into this file.",
    ),
    (
        "not-permitted",
        r"PermissionError",
        "That line was refused. While it is marked, your code can't start other programs, use the "
        "network, or open files outside the folder that it runs in.",
    ),
    (
        "endless-recursion",
        r"RecursionError",
        "A function keeps calling itself without reaching a case that stops.",
    ),
    (
        "divides-by-zero",
        r"ZeroDivisionError",
        "That line divides by something that is 0 in this case.",
    ),
    (
        "unset-variable",
        r"UnboundLocalError: .*?'(\w+)'",
        "{0} is used before this function has given it a value.",
    ),
    (
        "unknown-name",
        r"NameError: .*?'(\w+)'",
        "Nothing is called {0} at that point: check its spelling, and that it is defined or "
        "imported before then.",
    ),
    (
        "calls-a-number",
        r"TypeError: '(?:int|float|bool|tuple)' object is not callable",
        "A plain value is being called as a function: look for brackets that call something too "
        "early, or a variable with the same name as a function.",
    ),
    (
        "function-not-called",
        r"TypeError: .*(?:operand|not supported).*'function'",
        "A function is being used as a number: it has no result until it is called.",
    ),
    (
        "uses-none",
        r"TypeError: .*NoneType",
        "A value on that line is None, which is what a function gives when it has no return.",
    ),
    (
        "wrong-arguments",
        r"TypeError: (?:\S*\.)?(\w+)\(\) (?:takes|missing|got)",
        "The call of {0} doesn't match its parameters: compare the two.",
    ),
]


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
        return _lost_name(failure, error, student) or recognise(failure, error)
    megabytes = limits.MEMORY_BYTES // 2**20
    allowed = f"the {trouble.limit:g} seconds for this check" if trouble.limit else "all its time"
    happened, cause = {
        "exit": (
            f"called {trouble.message}(), which ends the whole program",
            "Remove that call: a function ends with return.",
        ),
        "input": (
            "waits for typed input, and nobody is there to type",
            "Remove that input(), or move it to code that only runs when the file is the script.",
        ),
        "debugger": (
            f"calls {trouble.message}(), which waits for a person",
            "Remove that call now that you have finished debugging.",
        ),
        "waiting": ("was waiting for something that never came", "Remove the call that waits."),
        "memory": (
            f"used up the {megabytes} MB of memory allowed",
            "Look for a list or a string that grows in a loop that never ends.",
        ),
        "disk": (
            f"wrote more than the {limits.SCRATCH_BYTES // 2**20} MB or {limits.SCRATCH_FILES} "
            "files allowed",
            "Look for a loop that writes to a file.",
        ),
        "slow": (f"used up {allowed}", "Each call does end, but together they take too long."),
    }.get(trouble.kind, ("ended Python without giving an answer", ""))
    failure.what = f"{place} {happened}."
    return failure.because(trouble.kind, cause) if cause else failure


def recognise(failure: Failure, error: str) -> Failure:
    """Add the cause of ERROR ("Type: message") if it is one that beginners often meet."""
    for diagnosis, pattern, cause in _CAUSES:
        if match := re.match(pattern, error):
            return failure.because(diagnosis, cause.format(*match.groups()))
    return failure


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
    if part and any(loop.lineno == line for loop in part.all(ast.While)):
        failure.cause = (
            "A loop there seems never to end: check that each pass changes what its condition "
            "tests."
        )
    return failure


def _missing(name: str, student: LoadedFile) -> Failure:
    import difflib

    failure = Failure(f"{student.source.name} has no function called {name}.")
    definition = student.outline.functions.get(name)
    if definition:
        for lines, trouble in student.skipped:
            if first_line(definition) in lines:
                return explain(trouble, student)
        failure.line = last_line(definition)
        return failure.because(
            "function-replaced", f"{name} is defined, but a later line gives that name a new value."
        )
    if nested := re.search(rf"^[ \t]+def {re.escape(name)}\b", student.source.text, re.MULTILINE):
        failure.line = student.source.text.count("\n", 0, nested.start()) + 1
        return failure.because(
            "function-indented", f"Its def, on line {failure.line}, must start at the left margin."
        )
    similar = difflib.get_close_matches(name, student.outline.functions, 1, 0.8)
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
            recognise(origin, f"{trouble.type}: {trouble.message}")
            reason = origin.cause or f"It raised {trouble.type or 'an error'}."
            return failure.because(
                origin.diagnosis or "top-level-error",
                f"That name should have come from line {lines[0]}, which failed. {reason}",
            )
    return None


def skip_notes(student: LoadedFile) -> list[str]:
    """Tell the student about each top-level statement that was left out."""
    notes = []
    for lines, trouble in student.skipped:
        failure = explain(trouble, student)
        only = "; ".join(student.failed_imports.get(lines[0], ()))
        code = (only or student.source.line(lines[0]).strip())[:60]
        notes.append(
            f"Line {lines[0]} ({code}) runs as soon as the file is imported, and was left out so "
            f"that the rest could be graded. {failure.what} {failure.cause}".strip()
        )
    return notes
