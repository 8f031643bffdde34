"""One pair's questions: three rounds, with one for each partner in each.

1. A bug of theirs, which no partner gets too. With none, higher-order functions.
2. Their own strategy. With none, higher-order functions come here, and a game's variable first.
3. A passage of their code.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice

from hogkit.engine.results import Result
from hogkit.engine.source import Source
from hogkit.terminal import listed
from hogstaff.course import Course
from hogstaff.marking.official import Official
from hogstaff.oral.ask.call import HIGHER_ORDER, higher_order, traces
from hogstaff.oral.ask.change import changes
from hogstaff.oral.ask.failure import failed, mistakes
from hogstaff.oral.ask.passage import on_passages
from hogstaff.oral.ask.strategy import on_design, on_positions, on_strategy, strategy_calls
from hogstaff.oral.ask.variable import variables
from hogstaff.oral.excerpt import lines_to_show
from hogstaff.oral.program import HogFile
from hogstaff.oral.question import OralQuestion, plain, spanning
from hogstaff.oral.runner import PROBES, CodeRunner
from hogstaff.oral.syllabus import STRATEGY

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
        runner = CodeRunner(program, student, seed)
        rounds, spare = _ask(runner, result, students, shared)
    named = [line for q in chain(*rounds, spare) for line in (*q.lines, *q.key_lines)]
    return OralPaper(rounds, spare, lines_to_show(program, result, named), _note(runner))


def _note(runner: CodeRunner) -> str:
    """Say how the file was run, for the answers rest on that."""
    if not runner.student:
        return ""
    said = ["Each answer from their code is for the first call after an import."]
    if runner.imports_once:
        said = [
            "The file is slow to import, so its calls shared one, and may rest on earlier ones."
        ]
    skipped = [lines for lines, _ in runner.student.skipped]
    for why, spans in (("can't read", runner.program.broken), ("can't import", skipped)):
        if spans:
            places = plain(listed(map(spanning, sorted(spans, key=min))))
            said.append(f"Python {why} {places}. The key comes from running the rest of the file.")
    return " ".join(said)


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
        row = take(students, *sources, traces(runner, marked), on_positions(runner))
        runner.chance.shuffle(row)  # The first found is the best, and either partner may get it.
        return row

    program, marked = runner.program, runner.syllabus.marked
    game_first = sorted(marked, key=lambda name: name != "play")
    bugs = mistakes(runner, result)
    closures = higher_order(runner, [problem.name for problem in failed(result)])
    games = variables(runner, game_first, program.owners)
    if STRATEGY in marked and program.is_attempted(STRATEGY):
        runner.calls[STRATEGY] = strategy_calls(runner)
        rounds = [round_of(bugs, closures), round_of(on_strategy(runner), on_design(runner))]
    else:
        rounds = [round_of(bugs, games), round_of(closures)]
    rounds.append(round_of(on_passages(runner, shared)))
    spare = take(MOST_SPARE - 2, bugs)
    had_closures = sum(q.kind == HIGHER_ORDER for q in chain(*rounds)) >= students
    easier = traces(runner, marked), changes(runner, marked, program.owners)
    for source in (() if had_closures else closures, games, *easier):
        spare += take(min(1, MOST_SPARE - len(spare)), source)
    return rounds, spare
