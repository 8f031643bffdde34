"""From a submission to a table of choices, or to the reason why it can't enter."""

from __future__ import annotations

from functools import reduce
from operator import or_
from pathlib import Path
from typing import NamedTuple

from hogkit import ROOT
from hogkit.grading.process import GraderFault
from hogkit.grading.results import Failure
from hogkit.grading.source import Source
from hogkit.grading.student import Student
from hogkit.hog.odds import Table, outcomes
from hogkit.hog.rules import BACON, BASELINE, GOAL, MOST_DICE, SIDES, every_position, settle
from hogkit.hog.winrate import tabulate
from hogkit.lab import is_unwritten
from hogstaff import StaffError
from hogstaff.official import Official

# What the class may see. None of it comes from the submission, which could give a name away.
NO_FILE = "no file: nothing that could be taken for hog.py"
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
        choice: sum(1 << points for points, _ in outcomes(choice, SIDES.index(sides), 0))
        for choice in range(1, MOST_DICE + 1)
    }
    for sides in set(SIDES)
}
_ANY_ROLL = {sides: reduce(or_, by_dice.values()) for sides, by_dice in _ROLLED.items()}


class Job(NamedTuple):
    digest: str
    filename: str
    data: bytes


class Tabled(NamedTuple):
    """A TABLE, row after row, or else a public REASON and its DETAIL for staff."""

    table: bytes = b""
    reason: str = ""
    detail: str = ""


def enter(official: Official, job: Job, name: str = "final_strategy") -> Tabled:
    """Table the strategy NAME in a contained worker."""
    reason = BROKEN
    try:
        with official.student("hog", Source(job.filename, job.data)) as student:
            student.load()
            reason = ILLEGAL
            return _table(student, name)
    except Failure as failure:
        return Tabled(b"", _BY_DIAGNOSIS.get(failure.diagnosis, reason), _detail(failure))
    except Exception as error:
        # One odd file must not stop the whole class's contest.
        fault = error if isinstance(error, GraderFault) else repr(error)
        return Tabled(b"", FAULT, str(fault))


def lost(job: Job) -> Tabled:
    return Tabled(b"", FAULT, "The process that was tabling it was killed.")


def house_table(official: Official, name: str) -> bytes:
    """Return the table of one of our own hog.py's strategies."""
    path = Path(ROOT, "hog.py")
    tabled = enter(official, Job("", path.name, path.read_bytes()), name)
    if tabled.reason:
        raise StaffError(f"{name} in {path} can't be a house entry. {tabled.detail}")
    return tabled.table


def _table(student: Student, name: str) -> Tabled:
    if is_unwritten(student.outline, name):
        return Tabled(b"", NOT_STARTED, f"Line {student.outline.functions[name].lineno}.")
    choices = tabulate(student, name)
    if not choices.steady:
        return Tabled(b"", RANDOM, "It uses randomness, or remembers earlier calls.")
    # What it would do where no game goes is left out, so that equal play gives equal tables.
    table = bytearray([BASELINE]) * GOAL**2
    for score, other in can_arise(choices.table):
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


def can_arise(table: Table) -> list[tuple[int, int]]:
    """Return the positions at which some opponent can bring TABLE to move, lowest sums first."""
    # For each waiting player's score: a bit for each total that the mover's turn can end on.
    after_ours, after_theirs = [0] * GOAL, [0] * GOAL
    after_ours[0] = after_theirs[0] = 1
    found = []
    for ours, theirs in every_position():
        sides = SIDES[ours + theirs]
        our_total, their_total = settle(ours, theirs)
        if after_theirs[our_total] >> their_total & 1:
            found.append((ours, theirs))
            choice = table[ours][theirs]
            points = _ROLLED[sides][choice] if choice else 1 << BACON[theirs]
            after_ours[theirs] |= points << ours
        if after_ours[their_total] >> our_total & 1:
            after_theirs[ours] |= (_ANY_ROLL[sides] | 1 << BACON[ours]) << theirs
    return found
