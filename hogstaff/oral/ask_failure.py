"""Visiting the problems that failed: what the rules say, beside what their code does."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import cycle

from hogkit.grading.results import BLOCKED, FAILED, NOT_STARTED, Failure, ProblemResult, Result
from hogstaff.oral.accounts import account, by_the_rules, last_line
from hogstaff.oral.ask_open import by_rules_alone
from hogstaff.oral.calls import BEST_DICE
from hogstaff.oral.lab import Lab, Run
from hogstaff.oral.question import GRADER, RAN, RULES, Question, code, plain

_ORDER = (FAILED, NOT_STARTED, BLOCKED)
_FAIR_DICE = re.compile(r"max_scoring_num_rolls\((hog\.|dice\.)?(\w+_sided)?\)")
# For partners who share one failure, so that the second can't repeat the first's answer.
_FIND = (
    "Which line is responsible, and why?",
    "In words, what would you change, and how would you test the change?",
    "What else in your program does this affect, and what is unharmed?",
)
_IMPROVE = (
    "Which rule does it make the least use of, and how would you use it?",
    "Which of its choices do you trust least, and how would you measure another?",
    "How should it play when far behind, or near the goal, and does it?",
)


def failed(result: Result | None) -> list[ProblemResult]:
    """Return the problems that lost points, own mistakes first and the strategy last."""
    lost = [p for p in (result.problems if result else ()) if p.status in _ORDER and p.failure]
    lost = [] if result and result.refusal else lost
    return sorted(lost, key=lambda p: (p.name == "final_strategy", _ORDER.index(p.status)))


def failures(lab: Lab, problem: ProblemResult) -> Iterator[Question]:
    """Yield questions on PROBLEM without end, each with another call while there are any."""
    failure, span = problem.failure, lab.program.span(problem.name)
    assert failure
    kind = f"Problem {problem.number}"
    if problem.status == NOT_STARTED or not span:
        for question in by_rules_alone(lab, [problem.name]):
            question.kind = kind
            yield question
    too_weak = failure.diagnosis == "win-rate-too-low"
    wrong = _wrong_runs(lab, problem.name)
    for turn, prompt in enumerate(cycle(_IMPROVE if too_weak else _FIND)):
        text = f"{code(problem.name)}, at line {span.start}, lost points."
        if wrong:
            run = wrong[turn % len(wrong)]
            run = lab.run(run.call, steps=True) or run
            lab.asked.add(run.call)
            text += f" What should {run.call} do, and what does yours do?"
            key = [
                (RULES, f"It should return {by_the_rules(run.call)}"),
                (RAN, f"It {account(lab, run)}"),
            ]
            lines = [run.error_line, failure.line, *last_line(run)]
        else:
            text += " It wins too few games." if too_weak else _grader_case(failure)
            key = _grader_key(failure, too_weak, _may_vary(lab, problem.name))
            lines = [failure.line]
        key += _cause(problem, failure)
        yield Question(kind, f"{text} {prompt}", key, [span.start], lines)


def refusals(failure: Failure) -> Iterator[Question]:
    """Yield questions on why the file could not be run at all."""
    place = f" It stops at line {failure.line}." if failure.line else ""
    key = [(GRADER, plain(f"{failure.what} {failure.cause}"))]
    for prompt in cycle(
        (
            "What is wrong there, and what did you mean to write?",
            "How would you have found that out before handing in, and how do you read the error?",
            "Why does one such mistake stop every function, when a wrong sum would not?",
        )
    ):
        yield Question(
            "The file", f"Python can't run your file.{place} {prompt}", key, [failure.line]
        )


def _wrong_runs(lab: Lab, function: str) -> list[Run]:
    """Return calls that show FUNCTION breaking the rules, the easiest to follow first."""
    runs = lab.run_all(list(lab.unasked(function)))
    wrong = [run for run in runs if not run.obeys_rules]
    return sorted(wrong, key=lambda run: (run.chance, run.length))


def _grader_case(failure: Failure) -> str:
    lines = [line for line in failure.lines if not line.startswith(("import ", "from "))]
    case = "; ".join(lines).replace("hog.", "").replace("dice.make_", "make_")
    # A replayed game is the grader's own device, which the key describes in words.
    return f" The grader ran {code(case)}." if case and "replay(" not in case else ""


def _may_vary(lab: Lab, function: str) -> bool:
    """Whether FUNCTION may draw on chance even when it is given a test die."""
    calls = [BEST_DICE] if function == BEST_DICE.function else lab.calls.get(function, [])[:3]
    return not lab.is_settled(function) or any(run.chance for run in lab.run_all(calls))


def _grader_key(failure: Failure, too_weak: bool, may_vary: bool) -> list[tuple[str, str]]:
    seen = [] if too_weak or not failure.what else [plain(failure.what)]
    if failure.expected:
        seen.append(f"Wanted {plain(failure.expected)}; saw {plain(failure.actual)}.")
    if may_vary or _FAIR_DICE.search(" ".join(failure.lines)):
        seen.append("That was one run. It may rest on chance, so theirs can differ.")
    rule = [(RULES, plain(failure.rule))] if failure.rule and not too_weak else []
    return [*rule, (GRADER, " ".join(seen))]


def _cause(problem: ProblemResult, failure: Failure) -> list[tuple[str, str]]:
    said = [plain(failure.cause)] if failure.cause else []
    said += [f"See line {failure.line}."] if failure.cause and failure.line else []
    if problem.status == BLOCKED:
        said.append(f"It uses Problem {problem.blocked_by[0]}, which fails too.")
    return [(GRADER, " ".join(said))] if said else []
