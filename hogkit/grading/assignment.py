"""The shape of an assignment: the table that hog_grader.py and pig_grader.py fill in."""

from __future__ import annotations

from hogkit.grading import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from hogkit.grading.exam import Exam
    from hogkit.grading.student import Student

    CheckFunction = Callable[[Exam], None]
    """Raises Failure, or returns. Its docstring is its label."""


class Problem:
    """One function to write.

    SIGNATURE is its name and parameters, with "=" after each that has a default. CHECKS pairs
    points with check functions. BUILDS_ON lists the earlier problems that its checks may run.
    FAULTY_HELPERS finds the student's own helpers that make it fail, each with code to mend it.
    """

    def __init__(
        self,
        number: int,
        signature: str,
        checks: Sequence[tuple[float, CheckFunction]],
        builds_on: Sequence[int] = (),
        limit: tuple[float, float] = limits.QUICK,
        faulty_helpers: Callable[[Student], dict[str, str]] = lambda student: {},
    ) -> None:
        if any(points * 4 % 1 for points, _ in checks):
            raise ValueError("Points must be multiples of 0.25, so that totals are exact.")
        self.number = number
        self.name, _, parameters = signature.rstrip(")").partition("(")
        self.parameters = parameters.replace(",", " ").split()
        self.checks = checks
        self.builds_on = builds_on
        self.limit = limit
        self.faulty_helpers = faulty_helpers

    @property
    def points(self) -> float:
        return sum(points for points, _ in self.checks)

    def labelled_checks(self) -> list[tuple[str, str, float, CheckFunction]]:
        """Return each check with its number, label and points."""
        alone = len(self.checks) == 1
        return [
            (
                f"{self.number}" if alone else f"{self.number}.{part}",
                (check.__doc__ or check.__name__).rstrip("."),
                points,
                check,
            )
            for part, (points, check) in enumerate(self.checks, 1)
        ]


class Assignment:
    """A game's problems. The rest is found by name: hogkit.GAME.probes, .questions and .lab."""

    def __init__(self, game: str, problems: Sequence[Problem]) -> None:
        self.game = game
        self.problems = problems
        self.filename = f"{game}.py"

    @property
    def points(self) -> float:
        """For correctness."""
        return sum(problem.points for problem in self.problems)

    def find(self, key: str | int) -> Problem | None:
        """Return the problem with this number or function name."""
        wanted = str(key).strip().lower()
        return next((p for p in self.problems if wanted in (str(p.number), p.name.lower())), None)
