"""Visiting the problems that failed. Question and key are both about the grader's own case."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from hogkit.engine import report
from hogkit.engine.results import BLOCKED, FAILED, NOT_STARTED, Failure, ProblemResult, Result
from hogkit.records import replace
from hogkit.terminal import listed
from hogstaff.oral.program import HogFile, without_comment
from hogstaff.oral.question import GRADER, RULES, OralQuestion, code, plain
from hogstaff.oral.runner import CodeRunner
from hogstaff.oral.syllabus import STRATEGY

_ORDER = (FAILED, NOT_STARTED, BLOCKED)
_FAIR_DICE = re.compile(r"max_scoring_num_rolls\((\w+_sided)?\)")
_RETRIED = re.compile(r"tried again with a correct (.*?), and ")
_SPECIAL_RULE = re.compile("free bacon|hog wild|swap")
_LONGEST = 600


def failed(result: Result | None) -> list[ProblemResult]:
    """Return the problems that lost points, own mistakes first and the strategy last."""
    lost = [p for p in (result.problems if result else ()) if p.status in _ORDER and p.failure]
    lost = [] if result and result.refusal else lost
    return sorted(lost, key=lambda p: (p.name == STRATEGY, _ORDER.index(p.status)))


def mistakes(runner: CodeRunner, result: Result | None) -> Iterator[OralQuestion]:
    """Yield a question on each bug: one to a problem, since one slip can fail several checks."""
    program = runner.program
    if result and result.refusal and program.broken:
        yield _on_refusal(result.refusal)
    bugs: list[_Bug] = []
    for problem in failed(result):
        bug = _Bug(problem)
        # A strategy that only wins too few games breaks no rule.
        is_bug = problem.status == FAILED and bug.failure.diagnosis != "win-rate-too-low"
        if is_bug and program.is_written(problem.name):
            if all(bug.is_apart_from(earlier, program) for earlier in bugs):
                yield bug.question(runner)
            bugs.append(bug)


def _on_refusal(failure: Failure) -> OralQuestion:
    place = f" It stops at line {failure.line}." if failure.line else ""
    key = [(GRADER, plain(f"{failure.what} {failure.cause}"))]
    text = f"Python can't run your file.{place} What is wrong with it?"
    return OralQuestion("The file", text, key, [failure.line])


class _Bug:
    """The first failure of a PROBLEM."""

    def __init__(self, problem: ProblemResult) -> None:
        assert problem.failure
        self.number, self.name, self.failure = problem.number, problem.name, problem.failure
        # The functions and special rules that it is about. A rule that is misread once is
        # misread wherever it is written out, though each problem's mistake has another name.
        self.topics = {place.function for place in self.failure.places}
        self.topics.update(_SPECIAL_RULE.findall(self.failure.rule.lower()))
        notes = " ".join(problem.notes)
        retried = _RETRIED.search(notes)
        self.replaced = re.split(", | and ", retried[1]) if retried else []  # By our answers.
        # If the retry did worse on any check, there is no telling which run this failure is from.
        self.is_from_retry = bool(retried) and "did no better" not in notes

    def is_apart_from(self, earlier: _Bug, program: HogFile) -> bool:
        """Whether it is clear that the two are not one slip, by shared code or by copying."""
        names = self.failure.diagnosis, earlier.failure.diagnosis
        if names[0] == names[1] != "" or self.topics & earlier.topics:
            return False
        used = program.outline.reach([self.name])
        if earlier.name in used and not self.is_from_retry:
            return False
        related = earlier.number in program.syllabus.builds_on[self.name]
        shares = used & program.with_helpers(earlier.name) & program.functions.keys()
        return all(names) or not (related or shares)

    def question(self, runner: CodeRunner) -> OralQuestion:
        failure, line = self.failure, runner.program.span(self.name).start
        # A comment may give the answer away.
        case = report.show_case(replace(failure, lines=[*map(without_comment, failure.lines)]))
        text = [f"{code(self.name)}, at line {line}, lost points."]
        if self.is_from_retry:
            text.append(f"Take {listed(map(code, self.replaced))} to be right.")
        if failure.case:
            text.append(plain(case))
        elif case and "replay(" not in case:  # An older release's game, which the key tells.
            text.append(f"The grader ran {code(case)}.")
        text.append("How does yours differ from what the rules ask?")
        key = [(GRADER, self._seen(runner)), (RULES, plain(failure.rule))]
        # An older release kept no trace, and could name a cause that it found on another case.
        key.append(("Cause", plain(failure.cause) * bool(failure.ran or not case)))
        key.append(("Where", plain(report.show_places(failure))))
        named = [failure.line, *(place.first for place in failure.places)]
        key = [(basis, said) for basis, said in key if said]
        return OralQuestion(
            f"Problem {self.number}", " ".join(text), key, [line], named, failure.ran
        )

    def _seen(self, runner: CodeRunner) -> str:
        failure = self.failure
        said = [plain(failure.what, _LONGEST)]
        if failure.expected:
            saw = f"; saw {plain(failure.actual)}" * bool(failure.actual)
            said.append(f"Wanted {plain(failure.expected)}{saw}.")
        if self.replaced:
            ours = listed(map(code, self.replaced))
            said.append(f"That run {'had' if self.is_from_retry else 'may have had'} our {ours}.")
        runs = map(runner.run, islice(runner.unasked(self.name), 2))
        if _FAIR_DICE.search(report.show_case(failure)) or any(r and r.varies for r in runs):
            said.append("It was one run, and may rest on chance, so theirs can differ.")
        return " ".join(filter(None, said))
