"""What does this variable hold at that line?"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from itertools import islice

from hogkit.engine.outline import names_in
from hogkit.terminal import listed
from hogstaff.oral.ask.accounts import Moment, is_sayable, moments
from hogstaff.oral.question import RAN, RULES, OralQuestion, code
from hogstaff.oral.runner import CallRun, CodeRunner
from hogstaff.oral.syllabus import STRATEGY

KIND = "Variable"
_TURN = 3  # Every partner follows a game this far.
_TIMES = ("first", "second", "third")
_MOST_CALLS, _MOST_BEFORE = 12, 5


def variables(
    runner: CodeRunner, functions: Iterable[str], lines: Container[int]
) -> Iterator[OralQuestion]:
    """Yield questions on LINES, each about another call of the first of FUNCTIONS that has one."""
    used: set[int] = set()
    for function in filter(runner.program.is_written, functions):
        for run in filter(None, map(runner.run, islice(runner.unasked(function), _MOST_CALLS))):
            # A strategy may work out a whole table, and its first steps will do.
            is_long = function == STRATEGY and run.trace.cut_short and not run.varies
            found = moments(runner.program, run) if run.is_right or is_long else []
            found = [m for m in found if m.line in lines and m.time <= len(_TIMES)]
            if found := [moment for moment in found if not _is_easy(runner, moment)]:
                moment = min(found, key=lambda m: _drawbacks(runner, run, m, used))
                used.add(moment.line)
                runner.asked.add(run.call)
                yield _question(run, moment)


def _is_easy(runner: CodeRunner, moment: Moment) -> bool:
    """Whether the answer can be guessed, or read off the line as a counter's can."""
    values = moment.values
    guessable = all(value in ("0", "1", "None", "[]") for value in values.values())
    alone = names_in(runner.program.lone_statements[moment.line]) <= values.keys()
    return (
        guessable or (alone and len(values) == 1) or (alone and not values.keys() & moment.before)
    )


def _drawbacks(
    runner: CodeRunner, run: CallRun, moment: Moment, used: set[int]
) -> tuple[object, ...]:
    """Rank a moment: the best is as far into a game as a partner's, and on another line."""
    distance = abs(moment.turn - _TURN) if run.call.faces else 0
    elsewhere = runner.program.owners[moment.line] != run.call.function
    unchanged = moment.values.items() <= moment.before.items()
    return distance, elsewhere, unchanged, moment.line in used, -moment.time, runner.chance.random()


def _question(run: CallRun, moment: Moment) -> OralQuestion:
    names = list(moment.values)[:2]
    text = (
        f"Run {run.call} in your head, and stop just after line {moment.line} has run for the "
        f"{_TIMES[moment.time - 1]} time. "
        f"What {'does' if len(names) == 1 else 'do'} {listed(map(code, names))} hold?"
    )
    answer = listed(f"{code(name)} is {code(moment.values[name])}" for name in names) + "."
    before = sorted(moment.before.items(), key=lambda held: held[0] not in names)
    if shown := [code(f"{name} = {value}") for name, value in before if is_sayable(value)]:
        answer += f" Before the line, {', '.join(shown[:_MOST_BEFORE])}."
    if not run.call.faces:
        return OralQuestion(KIND, text, [(RAN, answer)], [moment.line])
    # So that the TA can tell at which turn a student goes astray.
    answer += f" Strategy calls so far: {moment.turn}." * bool(moment.turn)
    key = [(RAN, answer), (RULES, f"In this game {run.call.reason}.")]
    return OralQuestion(KIND, text, key, [moment.line])
