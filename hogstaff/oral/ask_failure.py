"""Visiting the problems that failed: what the rules say, beside what their code does."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import cycle

from hogkit.grading.results import BLOCKED, FAILED, NOT_STARTED, Failure, ProblemResult, Result
from hogstaff.oral.ask_open import by_rules_alone
from hogstaff.oral.ask_trace import by_the_rules
from hogstaff.oral.lab import Lab, Run
from hogstaff.oral.question import GRADER, RAN, RULES, Question, code, plain

_ORDER = (FAILED, NOT_STARTED, BLOCKED)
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
            lab.asked.add(run.call)
            text += f" What should {run.call} do, and what does yours do?"
            key = [(RULES, f"It should return {by_the_rules(run.call)}"), (RAN, f"It {run}.")]
            key += _cause(problem, failure)
            lines = [run.error_line, failure.line]
        else:
            text += " It wins too few games." if too_weak else _grader_case(failure)
            key, lines = _grader_key(failure, too_weak) + _cause(problem, failure), [failure.line]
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


def _grader_key(failure: Failure, too_weak: bool) -> list[tuple[str, str]]:
    key = [] if too_weak or not failure.what else [(GRADER, plain(failure.what))]
    if failure.expected:
        key.append((GRADER, f"It wanted {code(failure.expected)}, and saw {code(failure.actual)}."))
    return key + ([(RULES, plain(failure.rule))] if failure.rule and not too_weak else [])


def _cause(problem: ProblemResult, failure: Failure) -> list[tuple[str, str]]:
    said = [plain(failure.cause)] if failure.cause else []
    said += [f"See line {failure.line}."] if failure.cause and failure.line else []
    said += [f"It uses Problem {number}, which fails too." for number in problem.blocked_by[:1]]
    return [(GRADER, " ".join(said))] if said else []
