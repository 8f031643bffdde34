"""What does this variable hold at that line?"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from itertools import islice

from hogstaff.oral.ask.accounts import Moment, moments
from hogstaff.oral.question import RAN, RULES, OralQuestion, code, listed, nth_time
from hogstaff.oral.runner import CallRun, CodeRunner, is_showable

KIND = "Variable"
_TURN = 3  # Every partner follows a game this far.
_LATEST_TIME = 3
_MOST_BESIDES = 4


def variables(
    runner: CodeRunner, functions: Iterable[str], lines: Container[int]
) -> Iterator[OralQuestion]:
    """Yield questions on LINES, each about another call of the first of FUNCTIONS that has one."""
    used: set[int] = set()
    for function in filter(runner.program.is_written, functions):
        for call in list(islice(runner.unasked(function), 8)):
            run = runner.run(call, steps=True)
            if run is None or run.chance:
                continue
            found = [moment for moment in moments(runner.program, run) if moment.line in lines]
            if usable := [m for m in found if m.time <= _LATEST_TIME and _asked_about(runner, m)]:
                moment = min(usable, key=lambda m: _drawbacks(runner, run, m, used))
                used.add(moment.line)
                runner.asked.add(call)
                yield _question(runner, run, moment)


def _asked_about(runner: CodeRunner, moment: Moment) -> list[str]:
    """Return the variables that the line sets or, if it sets none, those that it reads."""
    if moment.targets:
        return moment.targets[:2]
    read = runner.program.names_read(moment.line)
    return [name for name in read if name in moment.before and is_showable(moment.before[name])][:2]


def _drawbacks(
    runner: CodeRunner, run: CallRun, moment: Moment, used: set[int]
) -> tuple[object, ...]:
    """Rank a moment: the best can't be guessed or read off the line, and is as far in as others."""
    values = moment.after if moment.targets else moment.before
    guessable = all(values[name] in (0, 1, None, []) for name in _asked_about(runner, moment))
    read = runner.program.names_read(moment.line)
    written_out = bool(moment.targets) and not read
    counter = len(read) == 1 and read == moment.targets and type(values[read[0]]) is int
    unchanged = all(moment.before.get(name) == moment.after[name] for name in moment.targets)
    elsewhere = runner.program.owners[moment.line] != run.call.function
    distance = abs(moment.turn - _TURN) if run.call.faces else 0
    return (
        guessable or written_out or counter,
        distance,
        elsewhere,
        unchanged,
        moment.line in used,
        -moment.time,
        runner.chance.random(),
    )


def _question(runner: CodeRunner, run: CallRun, moment: Moment) -> OralQuestion:
    names = _asked_about(runner, moment)
    values = moment.after if moment.targets else moment.before
    when = (
        f"after line {moment.line} has run" if moment.targets else f"before line {moment.line} runs"
    )
    text = (
        f"Run {run.call} in your head, and stop just {when} {nth_time(moment.time)}. "
        f"What {'does' if len(names) == 1 else 'do'} {listed(map(code, names))} hold?"
    )
    answer = listed(f"{code(name)} is {code(repr(values[name]))}" for name in names)
    earlier = [
        f"{code(name)} was {code(repr(moment.before[name]))}"
        for name in names
        if moment.targets and name in moment.before and is_showable(moment.before[name])
    ]
    others = [
        code(f"{name} = {value!r}")
        for name, value in values.items()
        if name not in names and is_showable(value)
    ]
    context = [f"Before the line, {listed(earlier)}."] if earlier else []
    context += [f"Also, {', '.join(others[:_MOST_BESIDES])}."] if others else []
    if run.call.faces and moment.turn and moment.targets:
        context.append(f"Strategy calls so far: {moment.turn}.")
    key = [(RAN, " ".join([f"{answer}.", *context]))]
    if run.call.faces:  # So that the TA can tell at which turn a student goes astray.
        key.append((RULES, f"In this game {run.call.reason}."))
    return OralQuestion(KIND, text, key, [moment.line])
