"""What changes if this line changes? The changed line is really run."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from itertools import islice

from hogstaff.oral.ask.accounts import on_reaching
from hogstaff.oral.ask.mutations import changed_lines
from hogstaff.oral.program import without_comment
from hogstaff.oral.question import RAN, OralQuestion, code
from hogstaff.oral.runner import CallRun, CodeRunner, is_showable

KIND = "Change"
_MOST_CALLS = 8
_MOST_TRIED = 25  # Changes for the calls of one function.
_LONGEST_RUN = 150  # Lines.


def changes(
    runner: CodeRunner, functions: Iterable[str], lines: Container[int]
) -> Iterator[OralQuestion]:
    """Yield changes to LINES that alter a call of the first of FUNCTIONS, while it has any."""
    for function in filter(runner.program.is_written, functions):
        runs = runner.run_all(list(islice(runner.unasked(function), _MOST_CALLS)), steps=True)
        runs = [run for run in runs if _is_followable(run)]
        reached = {line for run in runs for line in run.lines if line in lines}
        waiting = changed_lines(runner.program, reached)
        runner.chance.shuffle(waiting)
        used: set[int] = set()
        for _ in range(min(len(waiting), _MOST_TRIED)):
            line, version = change = min(waiting, key=lambda change: change[0] in used)
            waiting.remove(change)
            if question := _try(runner, runs, line, version):
                used.add(line)
                yield question


def _is_followable(run: CallRun) -> bool:
    return run.returned and run.length <= _LONGEST_RUN and is_showable(run.value)


def _try(runner: CodeRunner, runs: list[CallRun], line: int, version: str) -> OralQuestion | None:
    runs = [run for run in runs if line in run.lines and run.call not in runner.asked]
    for before, after in zip(runs, runner.run_all([run.call for run in runs], {line: version})):
        if _is_followable(after) and after.value != before.value:
            runner.asked.add(before.call)
            text = (
                f"Suppose that line {line} read {code(without_comment(version))} instead. What "
                f"would {before.call} return then?"
            )
            key = f"As it is, it {before}. Changed, it {after}. {on_reaching(runner, before, line)}"
            return OralQuestion(KIND, text, [(RAN, key.strip())], [line])
    return None
