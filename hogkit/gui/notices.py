"""What the window says about a student's code: what happened, where, and what to run next."""

from __future__ import annotations

from typing import NamedTuple

from hogkit.grading.cli import Session
from hogkit.grading.exam import mismatch
from hogkit.grading.report import failure_lines
from hogkit.grading.results import Failure
from hogkit.grading.student import Observation, Student
from hogkit.grading.troubles import Trouble, show_frames
from hogkit.hog.rules import BASELINE, MOST_DICE
from hogkit.hog.script import Turn

_TITLES = {
    "error": "Your code raised an error",
    "time": "Your code seems stuck in a loop",
    "memory": "Your code ran out of memory",
    "missing": "A function is missing",
}


class CodeNotice(NamedTuple):
    title: str
    failure: Failure
    command: str
    fatal: bool = True  # Otherwise the game can go on.
    departs: bool = False  # It is the referee's.

    @property
    def text(self) -> str:
        """The notice for the terminal, from which its command can be copied."""
        lines = failure_lines(self.failure, "  ")
        return "\n".join([self.title, *lines, *([f"Next: {self.command}"] if self.command else [])])


class Notices:
    """Words the notices about one STUDENT's loaded file."""

    def __init__(self, session: Session, student: Student) -> None:
        self.session = session
        self.student = student
        self.numbers = {problem.name: problem.number for problem in session.assignment.problems}

    def command(self, name: str) -> str:
        """Return the grader command that checks the function NAME."""
        return self.session.command(*(["-q", self.numbers[name]] if name in self.numbers else []))

    def place(self, name: str) -> str:
        function = self.student.outline.functions.get(name)
        return (
            f"{name}, at line {function.lineno} of {self.student.source.name}" if function else name
        )

    def start_with(self, culprit: str) -> str:
        if culprit == "play":
            return f"Look at {self.place(culprit)}."
        return f"Start with {self.place(culprit)}, which fails its own checks."

    def first_unstarted(self, opponent: str) -> CodeNotice | None:
        """Return a notice of the first thing that this game needs and that is not written."""
        outline = self.student.outline
        simulator = [
            name for name, number in self.numbers.items() if number <= self.numbers["play"]
        ]
        if not outline.is_unstarted("play"):
            simulator = [name for name in simulator if name in outline.reaches("play")]
        waiting = [name for name in [*simulator, opponent] if self._is_unstarted(name)]
        return self._unstarted(waiting[0]) if waiting else None

    def _is_unstarted(self, name: str) -> bool:
        return name in self.numbers and self.student.outline.is_unstarted(name)

    def _unstarted(self, name: str) -> CodeNotice:
        number = self.numbers[name]
        needs = "The game runs on your own Problems 1 to 4."
        if number > self.numbers["play"]:
            needs = "The computer needs it to play. Two people can play without it."
        what = f"{self.place(name)}, is not written yet. {needs}"
        return CodeNotice(f"Problem {number} is not started", Failure(what), self.command(name))

    def left_out(self) -> CodeNotice | None:
        """Return a notice of the first top-level statement that failed, if any did."""
        if not self.student.skipped:
            return None
        lines, trouble = self.student.skipped[0]
        failure = self.student.explain(trouble)
        failure.what += (
            f" The statement at line {lines[0]} runs as soon as the file is imported, and was "
            "left out so that you can play."
        )
        return CodeNotice("Part of your file was left out", failure, self.command(""), fatal=False)

    def culprit(self, trouble: Trouble) -> str:
        """Return the innermost problem that was under way at TROUBLE, or ""."""
        names = [name for _, name in trouble.frames]
        names += [trouble.message] if trouble.kind == "missing" else []
        return next((name for name in reversed(names) if name in self.numbers), "")

    def trouble(self, trouble: Trouble, culprit: str, during: str = "") -> CodeNotice:
        if trouble.type == "NotImplementedError" and self._is_unstarted(culprit):
            return self._unstarted(culprit)
        failure = self.student.explain(trouble)
        if not failure.line and trouble.kind != "missing":
            failure.what = f"{_lineless(trouble)} Look at {self.place(culprit or 'play')}."
        failure.what = f"{during} {failure.what}".strip()
        title = _TITLES.get(trouble.kind, "Your code stopped the game")
        return CodeNotice(title, failure, self.command(culprit))

    def no_opponent(self, name: str) -> CodeNotice:
        """NAME, from --opponent, is missing or is no strategy."""
        outline = self.student.outline
        found = [
            f for f in outline.functions if "strategy" in f and len(outline.parameters(f)) == 2
        ]
        failure = Failure(
            f"{self.student.source.name} has no strategy called {name}. A strategy takes two "
            f"scores and returns a number of dice. --opponent can be "
            + ", ".join([*found[:6], '"always_roll(5)"'])
            + "."
        )
        return CodeNotice("There is no such opponent", failure, "")

    def illegal(self, name: str, label: str, turn: Turn, seen: Observation) -> CodeNotice:
        frames = [(int(line), str(function)) for line, function in seen.facts.get("returned", ())]
        where = f", from line {frames[0][0]} of {self.student.source.name}" if frames else ""
        failure = Failure(
            f"{label}({turn.score!r}, {turn.opponent_score!r}) returned {seen.value!r}{where}.",
            traceback=show_frames(frames, self.student.source),
            rule=f"A strategy returns an int from 0 to {MOST_DICE}.",
        )
        if seen.value is None:
            failure.cause = mismatch(None, BASELINE).cause
        return CodeNotice("That is not a legal number of dice", failure, self.command(name))

    def departure(self, number: int, failure: Failure, culprit: str, fatal: bool) -> CodeNotice:
        failure.what += f" {self.start_with(culprit)}"
        title = f"Turn {number} broke the rules"
        return CodeNotice(title, failure, self.command(culprit), fatal, departs=True)


def _lineless(trouble: Trouble) -> str:
    if trouble.kind == "error":
        return f"Calling your code raised {trouble.type}: check the function's parameters."
    return "Your code was stopped, or ended Python, before it gave an answer."
