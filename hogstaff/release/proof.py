"""Trying a starter as a student would, and an autograder as Gradescope would."""

from __future__ import annotations

import io
import json
import math
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from hogkit.engine.assignment import Assignment
from hogkit.engine.files import write_atomically
from hogkit.engine.report import show_points
from hogkit.engine.results import NOT_STARTED
from hogstaff import StaffError
from hogstaff.course import Course
from hogstaff.course.markers import blocks, strip_solutions
from hogstaff.release import audit
from hogstaff.release.archive import unzipped
from hogstaff.release.audit import ASK_THE_GRADER, disagreements, words
from hogstaff.release.contents import HANDOUT, SCRIPTS, marked_solution

PATIENCE = 600  # Seconds for one command.

Marked = tuple[dict[str, Any], str]  # Gradescope's results, and the reason for each lost point.


def prove(game: str, archive: bytes, course: Course) -> list[str]:
    """Return what was shown to be true of the zip ARCHIVE, or raise StaffError."""
    assignment, files = course.assignment(game), unzipped(archive, game)
    if found := list(audit.complaints(game, files, course)):
        raise _unfit("it holds what students must not get, or can't run", "\n".join(found))
    with _unpacked(archive) as scratch:
        folder = scratch / game
        facts = [
            "no answer or staff code is in the zip",
            _imports(game, folder),
            _agrees(course, game, folder, files),
            _is_unstarted(assignment, folder),
        ]
        command = ["autograder.py", assignment.filename, "--results", "results.json"]
        facts += _earns(course, game, partial(_mark, folder, command, folder, folder))
        return [*facts, _examples_hold(game, folder, files)]


def prove_autograder(game: str, archive: bytes, course: Course) -> list[str]:
    """Like prove, for the zip that goes to Gradescope."""
    with _unpacked(archive, "source") as root:
        command = ["-m", "hogstaff.release.gradescope.run", str(root), "--proof"]
        mark = partial(_mark, root / "source", command, root / "submission", root / "results")
        return _earns(course, game, mark)


@contextmanager
def _unpacked(archive: bytes, folder: str = "") -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="hogstaff-") as scratch:
        with zipfile.ZipFile(io.BytesIO(archive)) as opened:
            opened.extractall(Path(scratch, folder))
        yield Path(scratch)


def _imports(game: str, folder: Path) -> str:
    modules = [game, *(name.removesuffix(".py") for name in SCRIPTS[game])]
    done = _python(folder, "-c", f"import {', '.join(modules)}")
    if done.returncode:
        raise _unfit("it can't be imported", done.stdout)
    return "it imports with nothing installed"


def _agrees(course: Course, game: str, folder: Path, files: Mapping[str, bytes]) -> str:
    done = _python(folder, "-c", ASK_THE_GRADER, game)
    if done.returncode:
        raise _unfit("its grader can't be read", done.stdout)
    handout, blank = (files[name].decode() for name in (HANDOUT, f"{game}.py"))
    for own in course.own_problems(game):
        blank = blank.replace(strip_solutions(own.marked), "")
    if found := list(disagreements(json.loads(done.stdout), handout, blank)):
        raise _unfit("its words and its grader disagree", "\n".join(found))
    what = "every special rule, rate and point" if game == "hog" else "every rule and point"
    return f"its words and its grader agree on {what}"


def _is_unstarted(assignment: Assignment, folder: Path) -> str:
    said = _python(folder, f"{assignment.game}_grader.py", "--all").stdout
    for problem in assignment.marked:
        if not re.search(rf"(?m)^Problem {problem.number}: .* {NOT_STARTED}$", said):
            raise _unfit(f'Problem {problem.number} should say "{NOT_STARTED}"', said)
    return f'all {len(assignment.marked)} problems say "{NOT_STARTED}"'


def _earns(course: Course, game: str, mark: Callable[[str, str], Marked]) -> list[str]:
    """MARK the starter's file, and then the solution."""
    assignment, marked = course.assignment(game), marked_solution(game, course)
    results, sheet = mark(assignment.filename, strip_solutions(marked))
    if results["score"] != 0:
        raise _unfit("the starter's file should earn 0", sheet)
    solved = strip_solutions(marked, keep={block.name for block in blocks(marked)})
    results, sheet = mark(assignment.filename, solved)
    full = show_points(assignment.grader_points)
    lost = [test for test in results["tests"] if test["score"] != test["max_score"]]
    # How a course writes its own answer is no reason to refuse it.
    excused = [assignment.style_name] * bool(course.own_problems(game))
    remarks = [test["output"].split("\n", 1)[-1] for test in lost if test["name"] in excused]
    if results["score"] != assignment.grader_points and not 0 < len(remarks) == len(lost):
        raise _unfit(f"with the solution dropped in, it should earn {full}", sheet)
    rate = results["extra_data"].get("win_rate")
    if rate is not None and not math.isclose(rate, assignment.rules.ceiling, abs_tol=1e-8):
        raise _unfit(f"the solution should win {assignment.rules.ceiling}, the best rate", sheet)
    return [
        "as it is given out, it earns 0",
        f"with the solution dropped in, it earns {show_points(results['score'])} of {full}",
        *(f"the rest is for style, in the solution's {game}.py:\n{text}" for text in remarks),
    ]


def _examples_hold(game: str, folder: Path, files: Mapping[str, bytes]) -> str:
    sessions = re.findall(r'(?s)<pre class="python">(.*?)</pre>', files[HANDOUT].decode())
    examples = "\n\n".join([f">>> from {game} import *", *map(words, sessions)])
    (folder / "handout.txt").write_text(examples, encoding="utf-8")
    done = _python(folder, "-m", "doctest", f"{game}.py", "handout.txt")
    if done.returncode:
        raise _unfit("the solution should pass the examples that students are shown", done.stdout)
    return "the solution passes the examples in its docstrings and in the handout"


def _mark(folder: Path, command: list[str], inbox: Path, out: Path, name: str, text: str) -> Marked:
    """Put the file in INBOX, and return the results that COMMAND leaves in OUT, and its words."""
    write_atomically(inbox / name, text)
    write_atomically(out / "results.json", "{}")
    said = _python(folder, *command).stdout
    results = json.loads((out / "results.json").read_bytes())
    if "score" not in results:
        raise _unfit("its autograder did not finish", f"{results.get('output', '')}\n{said}")
    failed = (test for test in results["tests"] if test["score"] != test["max_score"])
    return results, "\n".join([results["output"], *(f"{t['name']}\n{t['output']}" for t in failed)])


def _python(folder: Path, *args: str) -> subprocess.CompletedProcess[str]:
    try:
        # -E and -S: an installed copy of the kit must not make up for a file that is missing.
        return subprocess.run(
            [sys.executable, "-E", "-S", "-X", "utf8", *args],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise _unfit(f"this took more than {PATIENCE} seconds", " ".join(args)) from None


def _unfit(why: str, evidence: str) -> StaffError:
    shown = "\n".join(f"  {line}".rstrip() for line in evidence.strip().split("\n")[:40])
    return StaffError(f"nothing was written, because it failed its check: {why}.\n{shown}")
