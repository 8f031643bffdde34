"""Inside the worker: running a program again and again, to find answers that it takes."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from types import FrameType
from typing import Any, NamedTuple

from hogkit.grading.harness import Harness, StopCase
from hogkit.pig.typist import USUAL, AnswerPlan, Prompt, Typist

LIKELY_CHOICES = 20
# Steps are lines and calls, counted so that a find_answers ends the same way on any machine.
STEPS_IN_A_RUN, STEPS_IN_A_SEARCH = 100_000, 1_000_000


class TrialRuns:
    """Trial runs: it notes how far each one gets, and lets none of them fail or go on for long."""

    def __init__(self, harness: Harness) -> None:
        self.harness = harness
        self.steps = 0
        self.reached: set[object] = set()
        self._run_ends = 0

    @contextmanager
    def trial(self) -> Iterator[None]:
        self._run_ends = self.steps + STEPS_IN_A_RUN
        tracer = sys.gettrace()
        with self.harness.for_now():
            self.harness.replace("stop", _leave, vars(self.harness))
            self.harness.replace("tracer", None, vars(self.harness))
            self.harness.clear_screen()
            sys.settrace(self._call)
            try:
                yield
            except BaseException as error:
                step = error.__traceback__
                while step:  # To fail later in the same line is progress too.
                    if step.tb_frame.f_code.co_filename == self.harness.filename:
                        self.reached.add((step.tb_lineno, step.tb_lasti))
                    step = step.tb_next
            finally:
                sys.settrace(tracer)
        self.harness.clear_screen()

    def _call(self, frame: FrameType, event: str, _: object) -> Any:
        self.steps += 1
        return self._line if frame.f_code.co_filename == self.harness.filename else None

    def _line(self, frame: FrameType, event: str, _: object) -> Any:
        self.steps += 1
        self.reached.add(frame.f_lineno)
        if self.steps > self._run_ends:
            raise StopCase
        return self._line


def _leave(trouble: object) -> None:
    raise StopCase


class PlanResult(NamedTuple):
    """How one plan went."""

    typist: Typist
    goals_met: list[bool]  # The most important first.
    found: Any = None  # Whatever else the caller wants of the best plan.


def find_answers(
    harness: Harness, attempt: Callable[[AnswerPlan, TrialRuns], PlanResult]
) -> PlanResult:
    """Return the plan that meets every goal, or else the one that gets furthest.

    One answer is changed at a time, and any change that reaches new code is followed up first.
    """
    trials = TrialRuns(harness)
    known: set[object] = set()
    results: list[tuple[list[bool], int, PlanResult]] = []
    waiting: list[Iterator[AnswerPlan]] = [iter([{}])]
    while waiting and trials.steps < STEPS_IN_A_SEARCH:
        plan = next(waiting[-1], None)
        if plan is None:
            waiting.pop()
            continue
        trials.reached = set()
        tried = attempt(plan, trials)
        if all(tried.goals_met):
            return tried
        # Until a run ends well, the one that ran more lines is nearer to what stops it.
        results.append(
            (tried.goals_met, 0 if all(tried.goals_met[:2]) else len(trials.reached), tried)
        )
        news = {*trials.reached, *tried.typist.choices, tuple(tried.goals_met)} - known
        if news:
            known |= news
            waiting.append(_changes(tried.typist))
    return max(results, key=lambda result: result[:2])[2]


def _changes(typist: Typist) -> Iterator[AnswerPlan]:
    """Yield the plans one change away. The latest question is the likeliest to be at fault."""
    prompts = list(typist.choices)[::-1]
    tries: list[list[tuple[Prompt | None, str]]]
    tries = [[(prompt, answer) for answer in typist.choices[prompt]] for prompt in prompts]
    # The last is for answers that are all checked at once.
    tries += [[(None, answer) for answer in USUAL]] * (len(prompts) > 1)
    in_turns = (pair for rank in zip_longest(*tries) for pair in rank if pair)
    latest = [pair for own in tries[:1] for pair in own[:LIKELY_CHOICES]]
    for prompt, answer in dict.fromkeys([*latest, *in_turns]):
        yield {**typist.plan, prompt: (answer, True)}
        if (prompt, answer) in latest and prompt in typist.repeated:
            yield {**typist.plan, prompt: (answer, False)}
