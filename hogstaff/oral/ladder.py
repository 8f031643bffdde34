"""One pair's questions: three rounds from easy to deep, with one for each partner in each.

1. A mistake of theirs or, with none, what a variable holds in a game.
2. Higher-order functions.
3. A passage of their code.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from hogkit.grading.results import FAILED, Result
from hogkit.grading.source import Source
from hogstaff.course import Course
from hogstaff.marking.official import Official
from hogstaff.oral.ask.branch import branches, on_positions
from hogstaff.oral.ask.call import higher_order, traces
from hogstaff.oral.ask.change import changes
from hogstaff.oral.ask.failure import failed, failures, on_refusal
from hogstaff.oral.ask.passage import choose_passage, on_passage
from hogstaff.oral.ask.variable import variables
from hogstaff.oral.excerpt import lines_to_show
from hogstaff.oral.program import HogFile
from hogstaff.oral.question import OralQuestion, spanning
from hogstaff.oral.runner import PROBES, CodeRunner

MOST_SPARE = 4


@dataclass
class OralPaper:
    rounds: list[list[OralQuestion]]  # Each has a question for every student, in their order.
    spare: list[OralQuestion]  # For the TA alone.
    shown: list[int]  # The lines worth printing.
    note: str = ""


def set_paper(
    course: Course,
    official: Official | None,
    source: str,
    result: Result | None,
    students: int,
    seed: str,
    shared: Sequence[range] = (),
) -> OralPaper:
    """Return the questions on SOURCE, running it only if there is an OFFICIAL worker for it.

    SHARED has the passages that it has in common with other work, the most notable first.
    """
    program = HogFile(source, course)
    with ExitStack() as stack:
        student = None
        if official and program.text.strip():
            readable = Source("hog.py", program.text.encode())
            student = stack.enter_context(official.student("hog", readable, PROBES))
        rounds, spare = _ask(CodeRunner(program, student, seed), result, students, shared)
    named = [line for q in chain(*rounds, spare) for line in (*q.lines, *q.key_lines)]
    note = ""
    if program.broken and student:
        places = ", ".join(map(spanning, sorted(program.broken, key=min)))
        note = f"Python can't read {places}. The key comes from running the rest of the file."
    return OralPaper(rounds, spare, lines_to_show(program, result, named), note)


def _ask(
    runner: CodeRunner, result: Result | None, students: int, shared: Sequence[range]
) -> tuple[list[list[OralQuestion]], list[OralQuestion]]:
    asked: set[str] = set()

    def take(most: int, *sources: Iterable[OralQuestion]) -> list[OralQuestion]:
        taken: list[OralQuestion] = []
        new = (question for question in chain(*sources) if question.text not in asked)
        for question in islice(new, most):
            asked.add(question.text)
            taken.append(question)
        return taken

    def round_of(*sources: Iterable[OralQuestion]) -> list[OralQuestion]:
        row = take(students, *sources, traces(runner), on_positions(runner))
        runner.chance.shuffle(row)  # The first found is the best, and either partner may get it.
        return row

    program, marked = runner.program, runner.syllabus.marked
    game_first = sorted(marked, key=lambda name: name != "play")
    mistakes, other_mistakes = _on_mistakes(runner, result, students)
    rounds = [
        round_of(mistakes, variables(runner, game_first, program.owners)),
        round_of(higher_order(runner)),
        round_of(on_passage(runner, choose_passage(runner, shared))),
    ]
    spare = [
        *take(MOST_SPARE - 1, other_mistakes),
        *take(1, branches(runner, marked, program.owners), on_positions(runner)),
    ]
    for source in (traces(runner), changes(runner, game_first, program.owners)):
        spare += take(min(1, MOST_SPARE - len(spare)), source)
    return rounds, spare


def _on_mistakes(
    runner: CodeRunner, result: Result | None, students: int
) -> tuple[list[OralQuestion], Iterable[OralQuestion]]:
    """Return questions on what failed, up to one a student, and one on each further failure."""
    if result and result.refusal:
        return [on_refusal(result.refusal)] if runner.program.broken else [], []
    problems = [problem for problem in failed(result) if runner.program.is_written(problem.name)]
    # Partners get a bug each, or else a call each on the same bug.
    bugs = [problem for problem in problems if problem.status == FAILED][:students]
    by_turns = chain.from_iterable(zip_longest(*(failures(runner, bug) for bug in bugs)))
    others = (q for p in problems if p not in bugs for q in islice(failures(runner, p), 1))
    return list(islice(filter(None, by_turns), students)), others
