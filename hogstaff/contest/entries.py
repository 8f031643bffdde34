"""From a submission to a table of choices, or to the reason why it can't enter."""

from __future__ import annotations

from functools import reduce
from operator import or_
from typing import NamedTuple

from hogkit.engine.process import GraderFault
from hogkit.engine.results import Failure
from hogkit.engine.source import Source
from hogkit.engine.student import Student
from hogkit.hog.odds import Table, rolled
from hogkit.hog.problems.final_strategy import tabulate
from hogkit.hog.rules import BASELINE, GOAL, MOST_DICE, Position, Rules, every_position
from hogstaff import StaffError
from hogstaff.marking.official import Official

# What the class may see. None of it comes from the submission, which could give a name away.
NO_FILE = "no file: nothing that could be taken for hog.py"
UNCHOSEN = "no file: staff have yet to choose between the files handed in"
BROKEN = "broken: the file can't be run"
MISSING = "missing: it has no final_strategy"
NOT_STARTED = "not started: final_strategy is as the starter gave it"
RANDOM = "random: its choice can vary at the same scores"
ILLEGAL = "illegal: no int from 0 to 10, at scores that can arise"
TOO_SLOW = "too slow: it ran out of time"
FAULT = "not judged: the contest itself went wrong"
_BY_DIAGNOSIS = {
    **dict.fromkeys(("endless-loop", "slow", "waiting"), TOO_SLOW),
    **dict.fromkeys(("missing-function", "function-replaced", "function-indented"), MISSING),
}
# By sides, then by number of dice: a bit for each number of points that can be rolled.
_ROLLED = {
    sides: {
        choice: sum(1 << points for points, _ in rolled(choice, sides))
        for choice in range(1, MOST_DICE + 1)
    }
    for sides in (4, 6)
}
_ANY_ROLL = {sides: reduce(or_, by_dice.values()) for sides, by_dice in _ROLLED.items()}


class StrategyFile(NamedTuple):
    digest: str
    filename: str
    data: bytes


class Tabled(NamedTuple):
    """A TABLE, row after row, or else a public REASON and its DETAIL for staff."""

    table: bytes = b""
    reason: str = ""
    detail: str = ""


def enter(official: Official, job: StrategyFile, name: str = "final_strategy") -> Tabled:
    """Table the strategy NAME in a contained worker."""
    reason = BROKEN
    try:
        with official.student("hog", Source(job.filename, job.data)) as student:
            student.load()
            reason = ILLEGAL
            return _table(student, name, official.course.rules)
    except Failure as failure:
        return Tabled(b"", _BY_DIAGNOSIS.get(failure.diagnosis, reason), _detail(failure))
    except Exception as error:
        # One odd file must not stop the whole class's contest.
        fault = error if isinstance(error, GraderFault) else repr(error)
        return Tabled(b"", FAULT, str(fault))


def lost(job: StrategyFile) -> Tabled:
    return Tabled(b"", FAULT, "The process that was tabling it was killed, or took too long.")


def house_table(official: Official, name: str) -> bytes:
    """Return the table of one of our own hog.py's strategies."""
    solution = official.course.solution("hog").encode()
    tabled = enter(official, StrategyFile("", "hog.py", solution), name)
    if tabled.reason:
        raise StaffError(f"{name} in our hog.py can't be a house entry. {tabled.detail}")
    return tabled.table


def _table(student: Student, name: str, rules: Rules) -> Tabled:
    if student.outline.is_unstarted(name):
        return Tabled(b"", NOT_STARTED, f"Line {student.outline.span(name)[0]}.")
    choices = tabulate(student, name, rules=rules)
    if not choices.steady:
        return Tabled(b"", RANDOM, "It uses randomness, or remembers earlier calls.")
    # What it would do where no game goes is left out, so that equal play gives equal tables.
    table = bytearray([BASELINE]) * GOAL**2
    for score, other in can_arise(choices.table, rules):
        if (score, other) in choices.bad:
            raise choices.failure((score, other))
        table[score * GOAL + other] = choices.table[score][other]
    return Tabled(bytes(table))


def _detail(failure: Failure) -> str:
    case = f"At {failure.lines[-1]}:" if failure.lines else ""
    gave = f"it returned {failure.actual}." if failure.actual else ""
    return " ".join(
        filter(None, [case, gave, failure.what, *failure.traceback[-1:], failure.cause])
    )


def can_arise(table: Table, rules: Rules) -> list[Position]:
    """Return the positions at which some opponent can bring TABLE to move, lowest sums first."""
    # For each waiting player's score: a bit for each total that the mover's turn can end on.
    after_ours, after_theirs = [0] * GOAL, [0] * GOAL
    after_ours[0] = after_theirs[0] = 1
    found = []
    for ours, theirs in every_position():
        sides = rules.sides(ours, theirs)
        our_total, their_total = rules.settle(ours, theirs)
        if after_theirs[our_total] >> their_total & 1:
            found.append((ours, theirs))
            choice = table[ours][theirs]
            points = _ROLLED[sides][choice] if choice else 1 << rules.bacon(theirs)
            after_ours[theirs] |= points << ours
        if after_ours[their_total] >> our_total & 1:
            after_theirs[ours] |= (_ANY_ROLL[sides] | 1 << rules.bacon(ours)) << theirs
    return found
