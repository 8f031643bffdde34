"""Visiting the problems that failed: what the rules say, beside what their code does."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hogkit.grading.results import BLOCKED, FAILED, NOT_STARTED, Failure, ProblemResult, Result
from hogstaff.oral.ask.accounts import account, by_the_rules
from hogstaff.oral.calls import BEST_DICE
from hogstaff.oral.question import GRADER, RAN, RULES, OralQuestion, code, listed, plain, spanning
from hogstaff.oral.runner import CodeRunner
from hogstaff.oral.syllabus import STRATEGY

_ORDER = (FAILED, NOT_STARTED, BLOCKED)
_FAIR_DICE = re.compile(r"max_scoring_num_rolls\((hog\.|dice\.)?(\w+_sided)?\)")


def failed(result: Result | None) -> list[ProblemResult]:
    """Return the problems that lost points, own mistakes first and the strategy last."""
    lost = [p for p in (result.problems if result else ()) if p.status in _ORDER and p.failure]
    lost = [] if result and result.refusal else lost
    return sorted(lost, key=lambda p: (p.name == STRATEGY, _ORDER.index(p.status)))


def failures(runner: CodeRunner, problem: ProblemResult) -> Iterator[OralQuestion]:
    """Yield questions on what is wrong with PROBLEM, each with another call that shows it."""
    failure, span = problem.failure, runner.program.span(problem.name)
    assert failure
    kind = f"Problem {problem.number}"
    opening = f"{code(problem.name)}, at line {span.start}, lost points."
    cause = _cause(problem, failure)
    named = [failure.line, *(line for p in failure.places for line in (p.first, p.last))]
    runs = runner.run_all(list(runner.unasked(problem.name)))
    wrong = [run for run in runs if not run.obeys_rules]
    for run in sorted(wrong, key=lambda run: (run.chance, run.length)):  # The easiest to follow.
        run = runner.run(run.call, steps=True) or run
        runner.asked.add(run.call)
        key = [(RAN, f"It {account(runner, run)}"), by_the_rules(run.call)]
        text = f"{opening} How does your {run.call} differ from what the rules ask?"
        yield OralQuestion(kind, text, key + cause, [span.start], [run.error_line, *named])
    # A strategy that only wins too few games breaks no rule, and has questions of its own.
    if not wrong and failure.diagnosis != "win-rate-too-low":
        text = f"{opening}{_grader_case(failure)} How does yours differ from what the rules ask?"
        key = _grader_key(failure, _may_vary(runner, problem.name))
        yield OralQuestion(kind, text, key + cause, [span.start], named)


def on_refusal(failure: Failure) -> OralQuestion:
    place = f" It stops at line {failure.line}." if failure.line else ""
    key = [(GRADER, plain(f"{failure.what} {failure.cause}"))]
    text = f"Python can't run your file.{place} What is wrong with it?"
    return OralQuestion("The file", text, key, [failure.line])


def _grader_case(failure: Failure) -> str:
    lines = [line for line in failure.lines if not line.startswith(("import ", "from "))]
    case = "; ".join(lines).replace("hog.", "").replace("dice.make_", "make_")
    # A replayed game is the grader's own device, which the key describes in words.
    return f" The grader ran {code(case)}." if case and "replay(" not in case else ""


def _may_vary(runner: CodeRunner, function: str) -> bool:
    """Whether FUNCTION may draw on chance even when it is given a test die."""
    calls = [BEST_DICE] if function == BEST_DICE.function else runner.calls.get(function, [])[:3]
    return not runner.is_settled(function) or any(run.chance for run in runner.run_all(calls))


def _grader_key(failure: Failure, may_vary: bool) -> list[tuple[str, str]]:
    seen = [plain(failure.what)] if failure.what else []
    if failure.expected:
        seen.append(f"Wanted {plain(failure.expected)}; saw {plain(failure.actual)}.")
    if may_vary or _FAIR_DICE.search(" ".join(failure.lines)):
        seen.append("That was one run. It may rest on chance, so theirs can differ.")
    rule = [(RULES, plain(failure.rule))] if failure.rule else []
    return [*rule, (GRADER, " ".join(seen))]


def _cause(problem: ProblemResult, failure: Failure) -> list[tuple[str, str]]:
    said = [plain(failure.cause)] if failure.cause else []
    if failure.line:
        said.append(f"See line {failure.line}.")
    elif failure.places:
        places = (
            f"{code(p.function)}, {spanning(range(p.first, p.last + 1))}" for p in failure.places
        )
        said.append(f"See {listed(places)}.")
    if problem.status == BLOCKED:
        said.append(f"It uses Problem {problem.blocked_by[0]}, which fails too.")
    return [(GRADER, " ".join(said))] if said else []
