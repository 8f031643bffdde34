"""What changes if this line changes? The changed line is really run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from hogstaff.oral.accounts import last_line, on_reaching, outcome
from hogstaff.oral.lab import Lab, Run, is_showable
from hogstaff.oral.mutations import changed_lines
from hogstaff.oral.program import without_comment
from hogstaff.oral.question import RAN, Question, code

KIND = "Change"
_MOST_CALLS = 8
_MOST_TRIED = 25  # Changes to one function.
_LONGEST_RUN = 150  # Lines.


def changes(lab: Lab, functions: Sequence[str]) -> Iterator[Question]:
    """Yield changes that alter what a call returns, in the first of FUNCTIONS while it has any."""
    for function in filter(lab.program.is_written, functions):
        runs = lab.run_all(list(islice(lab.unasked(function), _MOST_CALLS)), steps=True)
        runs = [run for run in runs if _is_followable(run)]
        waiting = _candidates(lab, function, runs)
        used: set[int] = set()
        for _ in range(min(len(waiting), _MOST_TRIED)):
            line, version = change = min(waiting, key=lambda change: change[0] in used)
            waiting.remove(change)
            if question := _try(lab, runs, line, version):
                used.add(line)
                yield question


def _is_followable(run: Run) -> bool:
    return run.returned and run.length <= _LONGEST_RUN and is_showable(run.value)


def _candidates(lab: Lab, function: str, runs: list[Run]) -> list[tuple[int, str]]:
    """Return changes to the lines that RUNS reach: those of FUNCTION, then those that it calls."""
    reached = {line for run in runs for line in run.lines}
    found = changed_lines(lab.program, reached)
    lab.chance.shuffle(found)
    return sorted(found, key=lambda change: lab.program.owners[change[0]] != function)


def _try(lab: Lab, runs: list[Run], line: int, version: str) -> Question | None:
    runs = [run for run in runs if line in run.lines and run.call not in lab.asked]
    for before, after in zip(runs, lab.run_all([run.call for run in runs], {line: version})):
        if _is_followable(after) and after.value != before.value:
            lab.asked.add(before.call)
            [detailed] = lab.run_all([after.call], {line: version}, steps=True) or [after]
            return _question(lab, before, detailed, line, version)
    return None


def _question(lab: Lab, before: Run, after: Run, line: int, version: str) -> Question:
    text = (
        f"Suppose that line {line} read {code(without_comment(version))} instead. What does "
        f"{before.call} return now, what would it return then, and why?"
    )
    key = f"As it is, it {outcome(before)}. Changed, it {outcome(after)}. "
    key += on_reaching(lab, before, line)
    return Question(KIND, text, [(RAN, key.strip())], [line], last_line(before) + last_line(after))
