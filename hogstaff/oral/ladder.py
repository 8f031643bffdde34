"""One pair's questions: rounds from easy to deep, in each of which every partner gets their own.

Partners' questions in a round are of one kind and, as far as their code allows, on one function.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, cycle, islice

from hogkit.grading.results import Result
from hogkit.grading.source import Source
from hogstaff.official import Official
from hogstaff.oral.ask_branch import branches
from hogstaff.oral.ask_change import changes
from hogstaff.oral.ask_failure import failed, failures, refusals
from hogstaff.oral.ask_open import by_rules_alone, on_design
from hogstaff.oral.ask_trace import traces
from hogstaff.oral.ask_variable import variables
from hogstaff.oral.excerpt import lines_to_show
from hogstaff.oral.lab import PROBES, Lab
from hogstaff.oral.program import Program
from hogstaff.oral.question import Question, spanning

_FOR_VARIABLES = ("play", "make_averaged", "roll_dice", "swap_strategy", "take_turn")
_FOR_CHANGES = ("swap_strategy", "bacon_strategy", "play", "take_turn", "select_dice", "roll_dice")
_MOST_SPARE = 2


@dataclass
class Paper:
    rounds: list[list[Question]]  # Each has a question for every student, in their order.
    spare: list[Question]  # For the TA alone: the other failed problems, then design.
    shown: list[int]  # The lines worth printing.
    note: str = ""


def set_paper(
    official: Official | None, source: str, result: Result | None, students: int, seed: str
) -> Paper:
    """Return the questions on SOURCE, running it only if there is an OFFICIAL worker for it."""
    program = Program(source)
    with ExitStack() as stack:
        student = None
        if official and program.text.strip():
            readable = Source("hog.py", program.text.encode())
            student = stack.enter_context(official.student("hog", readable, PROBES))
        rounds, spare = _ask(Lab(program, student, seed), result, students)
    named = [line for q in chain(*rounds, spare) for line in (*q.lines, *q.key_lines)]
    note = ""
    if program.broken and student:
        places = ", ".join(map(spanning, sorted(program.broken, key=min)))
        note = f"Python can't read {places}. The key comes from running the rest of the file."
    return Paper(rounds, spare, lines_to_show(program, result, named), note)


def _ask(
    lab: Lab, result: Result | None, students: int
) -> tuple[list[list[Question]], list[Question]]:
    def take(questions: Iterator[Question], *otherwise: str) -> list[Question]:
        return list(islice(chain(questions, by_rules_alone(lab, otherwise)), students))

    # Failures choose their calls first, since few calls may show them.
    mistakes, spare = _visit_failures(lab, result, students)
    rounds = [
        take(traces(lab), "roll_dice", "take_turn"),
        take(variables(lab, _FOR_VARIABLES), "play"),
        take(changes(lab, _FOR_CHANGES), "swap_strategy"),
    ]
    # Five rounds fill a pair's time. One student has time for a sixth, and three have less.
    if students == 1 or (students == 2 and not mistakes):
        averaging = ["make_averaged"]
        rounds.append(take(chain(changes(lab, averaging), variables(lab, averaging)), *averaging))
    rounds.append(take(branches(lab), "final_strategy"))
    # The first question found is the best of its round, so the partners take turns to get it.
    rounds = [row[-n % students :] + row[: -n % students] for n, row in enumerate(rounds)]
    rounds[-1:-1] = [mistakes] if mistakes else []
    return rounds, spare + list(islice(on_design(lab), _MOST_SPARE))


def _visit_failures(
    lab: Lab, result: Result | None, students: int
) -> tuple[list[Question], list[Question]]:
    """Return a round on what failed, and a question on each failure that it has no room for."""
    if result and result.refusal:
        return list(islice(refusals(result.refusal), students)) if lab.program.broken else [], []
    problems = failed(result)
    visits = [failures(lab, problem) for problem in problems]
    # The strategy has a round of its own. Partners get a bug each, or else unwritten work each.
    statuses = [problem.status for problem in problems if problem.name != "final_strategy"]
    first = visits[: min(statuses.count(statuses[0]), students)] if statuses else []
    asked = [next(visit) for visit in islice(cycle(first), students)]
    return asked, [next(visit) for visit in visits[len(first) :]]
