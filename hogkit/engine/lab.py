"""What the two strategy labs share: finding a strategy in the student's file by its name."""

from __future__ import annotations

import ast
import difflib

from hogkit.engine import report
from hogkit.engine.cli import WrongUsage
from hogkit.engine.results import Failure
from hogkit.engine.run import file_notes
from hogkit.engine.student import Student
from hogkit.terminal import say_lines, wrap

MOST_TRIED = 30  # Functions that we call to see whether they are strategies.


def say_wrapped(text: str, first: str = "") -> None:
    say_lines(wrap(text, first))


class Strategies:
    """The strategies in a file. They take as many arguments as EXAMPLE has, and return a KIND."""

    def __init__(
        self, student: Student, example: tuple[int, ...], kind: type, others: tuple[str, ...]
    ) -> None:
        self.student = student
        self.example = example
        self.kind = kind
        self.others = others  # The assignment's functions that only look like strategies.
        student.load()
        say_lines(report.note_lines(file_notes(student)))

    def insist_on(self, name: str, also: str = "") -> None:
        """Raise unless NAME is a strategy that has been started. ALSO is one more to choose."""
        outline = self.student.outline
        [seen] = self.student.observe("docstring", [(name,)])
        if name in outline.functions:
            seen.result()
        if seen.trouble or not self._fits(name):
            choices = self._choices()
            if not seen.trouble:
                fault = f"{name} is not a strategy, which takes {len(self.example)} numbers."
            else:
                fault = f"{self.student.source.name} has no strategy called {name!r}."
                fault += "".join(
                    f" Is it {n}?" for n in difflib.get_close_matches(name, choices, 1)
                )
            listed = ", ".join(filter(None, [*choices, also]))
            raise WrongUsage(f"{fault} Choose from {listed}." if listed else fault)
        if outline.is_unstarted(name):
            line = outline.functions[name].lineno
            raise Failure(f"{name} is not started yet. Write it first: it is on line {line}.")

    def _fits(self, name: str) -> bool:
        """Whether NAME can take a strategy's arguments, as far as its definition shows."""
        if name in self.others:
            return False
        outline, size = self.student.outline, len(self.example)
        plain = name in outline.functions and not outline.functions[name].decorator_list
        return not plain or outline.accepts(name, size, size)

    def _choices(self) -> list[str]:
        outline = self.student.outline
        made = [
            target.id
            for node in outline.tree.body
            if isinstance(node, ast.Assign) and isinstance(node.value, (ast.Call, ast.Lambda))
            for target in node.targets
            if isinstance(target, ast.Name)
        ]
        names = list(filter(self._fits, dict.fromkeys([*outline.functions, *made])))
        return list(filter(self._answers, names[:MOST_TRIED]))

    def _answers(self, name: str) -> bool:
        """Whether NAME answers as a strategy does, which tells it from a helper."""
        if name.endswith("_strategy") and name in self.student.outline.functions:
            return True
        [seen] = self.student.observe("call", [(name, self.example)])
        return type(seen.value) is self.kind
