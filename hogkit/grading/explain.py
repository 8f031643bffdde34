"""The one way to name a mistake: it predicts the step that is shown, and no other step denies it.

A referee turns what was observed into steps, such as one call, one turn or one roll.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import starmap
from typing import Any

from hogkit.grading.results import Failure

LEAST_STEPS = 5  # With fewer than this, a mistake may fit by chance.


@dataclass(frozen=True, eq=False)
class Mistake:
    """A known mistake. FITS says whether a step went as it would have it, or None if it can't tell.

    A step that is a plain tuple, such as (case, seen), is given to FITS as that many arguments.
    """

    name: str
    cause: str
    fits: Callable[..., object]
    direct: bool = False  # One step proves it.
    at_return: bool = False  # If a return in a loop ended the call, that is the line at fault.
    rule: str = ""  # If the step alone would point to another.

    def predicts(self, step: Any) -> bool:
        return bool(self.fits(*step) if type(step) is tuple else self.fits(step))


class Evidence:
    """Every step that was observed, right or wrong. STEPS is read only once a mistake needs it."""

    def __init__(self, steps: Iterable[Any]) -> None:
        self._unread = steps
        self._allowed: dict[Mistake, bool] = {}

    @cached_property
    def steps(self) -> list[Any]:
        return list(self._unread)

    def allows(self, mistake: Mistake) -> bool:
        """Whether there are enough steps to go by, and none denies MISTAKE."""
        if mistake not in self._allowed:
            apply: Any = starmap if self.steps and type(self.steps[0]) is tuple else map
            answers = apply(mistake.fits, self.steps)
            self._allowed[mistake] = len(self.steps) >= LEAST_STEPS and all(
                answer or answer is None for answer in answers
            )
        return self._allowed[mistake]

    def causes(self, step: Any, mistakes: Iterable[Any]) -> Iterator[Any]:
        """Yield those of MISTAKES that account for STEP."""
        for mistake in mistakes:
            standing = self._allowed.get(mistake, True)
            if standing and mistake.predicts(step) and (mistake.direct or self.allows(mistake)):
                yield mistake


def explain(
    failure: Failure, step: Any, mistakes: Iterable[Mistake], evidence: Evidence
) -> Failure:
    """Give FAILURE, which shows STEP, the first of MISTAKES that accounts for it, if any does."""
    if mistake := next(evidence.causes(step, mistakes), None):
        failure.rule = mistake.rule or failure.rule
        if mistake.name:
            failure.because(mistake.name, mistake.cause).at_return = mistake.at_return
    return failure
