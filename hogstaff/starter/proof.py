"""Trying a starter as a student would, before anyone is given it."""

from __future__ import annotations

import io
import json
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from autograder import assignment_for
from hogkit.grading.results import NOT_STARTED
from hogkit.style import style_points
from hogstaff import StaffError
from hogstaff.starter import audit
from hogstaff.starter.archive import unzipped
from hogstaff.starter.contents import SCRIPTS, marked_solution
from hogstaff.starter.markers import blocks, strip_solutions

PATIENCE = 600  # Seconds for one command.


def prove(game: str, archive: bytes) -> list[str]:
    """Return what was shown to be true of the zip ARCHIVE, or raise StaffError."""
    files = unzipped(archive, game)
    if found := list(audit.complaints(game, files)):
        raise _unfit("it holds what students must not get, or can't run", "\n".join(found))
    with tempfile.TemporaryDirectory(prefix="hogstaff-") as scratch:
        with zipfile.ZipFile(io.BytesIO(archive)) as opened:
            opened.extractall(scratch)
        folder = Path(scratch, game)
        return [
            "no answer or staff code is in the zip",
            _imports(game, folder),
            _is_unstarted(game, folder),
            _can_be_finished(game, folder),
        ]


def _imports(game: str, folder: Path) -> str:
    modules = [game, *(name.removesuffix(".py") for name in SCRIPTS[game])]
    done = _python(folder, "-c", f"import {', '.join(modules)}")
    if done.returncode:
        raise _unfit("it can't be imported", done.stdout)
    return "it imports with nothing installed"


def _is_unstarted(game: str, folder: Path) -> str:
    said = _python(folder, f"{game}_grader.py", "--all").stdout
    problems = assignment_for(game).problems
    for problem in problems:
        if not re.search(rf"(?m)^Problem {problem.number}: .* {NOT_STARTED}$", said):
            raise _unfit(f'Problem {problem.number} should say "{NOT_STARTED}"', said)
    results, sheet = _mark(game, folder)
    if results.get("score") != 0:
        raise _unfit("it should earn 0", sheet)
    return f'all {len(problems)} problems say "{NOT_STARTED}", and it earns 0'


def _can_be_finished(game: str, folder: Path) -> str:
    marked = marked_solution(game)
    solved = strip_solutions(marked, keep={block.name for block in blocks(marked)})
    (folder / f"{game}.py").write_bytes(solved.encode())
    full = assignment_for(game).points + style_points(game)
    results, sheet = _mark(game, folder)
    if results.get("score") != full:
        raise _unfit(f"with the solution dropped in, it should earn {full:g}", sheet)
    return f"with the solution dropped in, it earns {full:g} of {full:g}"


def _mark(game: str, folder: Path) -> tuple[dict[str, Any], str]:
    """Return the autograder's results and its mark sheet."""
    path = folder / "results.json"
    path.write_bytes(b"{}")
    sheet = _python(folder, "autograder.py", f"{game}.py", "--results", path.name).stdout
    results = json.loads(path.read_bytes())
    if results.get("extra_data", {}).get("grader_fault", True):
        raise _unfit("its autograder did not finish", sheet)
    return results, sheet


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
    return StaffError(f"the starter was not written, because it failed its check: {why}.\n{shown}")
