"""What run_autograder runs. It prints to Gradescope's log, which only staff see."""

from __future__ import annotations

import json
import signal
import sys
from pathlib import Path
from typing import Any

from hogkit import ROOT
from hogkit.engine.report import no_score, write_results
from hogkit.hog.rules import Rules
from hogkit.pig.rules import read_rules
from hogstaff import StaffError
from hogstaff.course import Course
from hogstaff.course.problems import ProblemFile
from hogstaff.marking.official import SEED_FILE, Official

SETTINGS_FILE = "settings.json"
SECONDS = 9 * 60  # Gradescope gives up at ten minutes, and then shows nothing of ours.
# Besides the source folder. Gradescope unpacks our zip from /tmp, and may leave it there.
_PRIVATE = ("submission", "submission_metadata.json", "*.zip", "../tmp/autograder.zip")
_UNCONTAINED = "Choose another base image, or build the zip again with --uncontained."


def settings_of(game: str, course: Course, uncontained: bool) -> str:
    """Return what SETTINGS_FILE holds. The rules are compiled, so no submission waits for that."""
    marking = {
        "thresholds": course.thresholds,
        "points": dict(course.points),
        "python": course.python,
        "style": course.style,
        "pig": course.pig.choice,
        "problems": [own.file for own in course.own_problems(game)],
        "uncontained": uncontained,
    }
    return json.dumps({"format": 2, "game": game, **marking, "rules": course.rules.to_data()})


class Autograder:
    """The grading of one submission, in Gradescope's folders under ROOT."""

    def __init__(self, root: Path) -> None:
        self.root = root
        settings = json.loads(Path(ROOT, SETTINGS_FILE).read_text(encoding="utf-8"))
        rules = Rules.from_data(settings["rules"])
        marking = {name: settings[name] for name in ("points", "python", "style")}
        problems = tuple(map(ProblemFile._make, settings["problems"]))
        self.course = Course(rules=rules, pig=read_rules(settings), problems=problems, **marking)
        self.game, self.uncontained = settings["game"], settings["uncontained"]
        self.protections: dict[str, bool] = {}

    def official(self, folder: Path, is_proof: bool = False) -> Official:
        """A proof runs our own files, wherever the zip is built, so any host will do for it."""
        seed = Path(ROOT, SEED_FILE).read_text(encoding="utf-8").strip()
        private = [Path(ROOT), *(path for pattern in _PRIVATE for path in self.root.glob(pattern))]
        official = Official.probed(seed, self.course, folder, private)
        self.protections, missing = official.protections, official.warning
        if not is_proof:
            official.insist_as_meant(self.uncontained, _UNCONTAINED)
        print(f"Marking by {self.course.in_force(self.game)}.")
        print(f"WARNING. {missing}" if missing else "Every protection is in force.", flush=True)
        return official

    def write(self, results: dict[str, Any]) -> None:
        results["stdout_visibility"] = "hidden"
        results["extra_data"]["protections"] = self.protections
        write_results(str(self.root / "results" / "results.json"), results)

    def mark(self, is_proof: bool) -> dict[str, Any]:
        official = self.official(self.root / "results", is_proof)
        results, fault = official.results(self.game, str(self.root / "submission"))
        if fault:
            print(f"WARNING. The grader itself went wrong: {fault}")
        return results


def main(root: str, purpose: str = "") -> None:
    this = Autograder(Path(root))
    try:
        if purpose == "--check":
            this.official(Path(ROOT))
            return
        if sys.platform != "win32":
            signal.alarm(SECONDS)  # That ends this process, and leaves run_autograder's words.
        this.write(this.mark(is_proof=purpose == "--proof"))
    except StaffError as error:
        if purpose != "--check":
            this.write(no_score("The autograder can't mark on this machine. Tell the staff."))
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
