"""What run_autograder runs. It prints to Gradescope's log, which only staff see."""

from __future__ import annotations

import json
import sys
import time
from pathlib import Path

from hogkit import ROOT
from hogkit.grading import locate, run
from hogkit.grading.gradescope import to_gradescope, write_results
from hogkit.grading.results import FAULT, Failure, ProblemResult, Result
from hogkit.hog.rules import Rules
from hogstaff.course import Course
from hogstaff.marking.official import SEED_FILE, Official

SETTINGS_FILE = "settings.json"
SECONDS = 8 * 60  # Gradescope gives up at ten minutes, and then the whole submission scores 0.
# Besides the source folder. Gradescope unpacks our zip from /tmp, and may leave it there.
_PRIVATE = ("submission", "submission_metadata.json", "*.zip", "../tmp/autograder.zip")


def settings_of(game: str, course: Course) -> str:
    """Return what SETTINGS_FILE holds. The rules are compiled, so no submission waits for that."""
    marking = {
        "thresholds": course.thresholds,
        "points": dict(course.points),
        "python": course.python,
    }
    return json.dumps({"format": 2, "game": game, **marking, "rules": course.rules.to_data()})


class Autograder:
    """The grading of one submission, in Gradescope's folders under ROOT."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.started = time.monotonic()
        settings = json.loads(Path(ROOT, SETTINGS_FILE).read_text(encoding="utf-8"))
        rules = Rules.from_data(settings["rules"])
        self.course = Course(rules=rules, points=settings["points"], python=settings["python"])
        self.assignment = self.course.assignment(settings["game"])
        self.protections: dict[str, bool] = {}

    def official(self, folder: Path) -> Official:
        seed = Path(ROOT, SEED_FILE).read_text(encoding="utf-8").strip()
        private = [Path(ROOT), *(path for pattern in _PRIVATE for path in self.root.glob(pattern))]
        official = Official.probed(seed, self.course, folder, private)
        self.protections = official.protections
        missing = official.warning
        print(f"WARNING. {missing}" if missing else "Every protection is in force.", flush=True)
        return official

    def write(self, result: Result) -> None:
        results = to_gradescope(result, time.monotonic() - self.started)
        results["stdout_visibility"] = "hidden"
        results["extra_data"]["protections"] = self.protections
        write_results(str(self.root / "results" / "results.json"), results)

    def write_so_far(self, problems: list[ProblemResult]) -> None:
        """Keep what has been earned, should the run be killed."""
        stopped = Failure("The autograder was stopped before it reached this. Tell the staff.")
        rest = [run.unrun(p, FAULT, stopped) for p in self.assignment.marked[len(problems) :]]
        note = "The autograder was stopped before it finished, so this is not your whole mark."
        game, filename = self.assignment.game, self.assignment.filename
        self.write(Result(game, filename, [*problems, *rest], notes=[note]))

    def grade(self) -> Result:
        game, filename = self.assignment.game, self.assignment.filename
        try:
            self.write_so_far([])
            official = self.official(self.root / "results")
            name, data = locate.find(str(self.root / "submission"), game)
            deadline = self.started + SECONDS
            return official.grade(game, Path(name).name, data, deadline, self.write_so_far)
        except Failure as failure:
            return run.refuse(self.assignment, filename, failure)
        except Exception as error:
            return run.refuse(self.assignment, filename, run.fault(error), FAULT)


def main(argument: str) -> None:
    if argument == "--check":
        Autograder(Path(ROOT).parent).official(Path(ROOT))
        return
    this = Autograder(Path(argument))
    result = this.grade()
    this.write(result)
    if result.faulty:
        print("WARNING. The grader itself went wrong, so this result is no mark.")


if __name__ == "__main__":
    main(sys.argv[1])
