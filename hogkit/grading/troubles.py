"""Why a call didn't return, in plain words, with only the student's own frames."""

from __future__ import annotations

import ast
import re
from collections import Counter
from typing import Any, Protocol

from hogkit.grading import limits
from hogkit.grading.causes import Site, cause_of, loop_cause
from hogkit.grading.outline import Outline, first_line
from hogkit.grading.results import Failure
from hogkit.grading.source import Source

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
