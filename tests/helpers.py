"""Making students' files, and running the real commands on them."""

import ast
import csv
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIRST_FRAME = {"PYTHONPATH": str(ROOT / "tests" / "first_frame")}
HOST_FLAGS = [] if sys.platform == "linux" else ["--uncontained"]


def solution(game):
    return (ROOT / f"{game}.py").read_text(encoding="utf-8")


def classic(game):
    """Return a right file in a student's own manner: no markers, no annotations."""
    return (ROOT / "tests" / "samples" / f"{game}.txt").read_text(encoding="utf-8")


def edited(text, *changes):
    """Apply each (old, new) pair, insisting that the old text is there exactly once."""
    for old, new in changes:
        assert text.count(old) == 1, f"{old!r} is there {text.count(old)} times"
        text = text.replace(old, new)
    return text


def redefined(text, code):
    """Return TEXT with each function in CODE in place of its namesake, and the rest last."""
    code = textwrap.dedent(code).strip("\n")
    for node in ast.parse(code).body:
        new = code.split("\n")[node.lineno - 1 : node.end_lineno]
        lines = text.split("\n")
        name = getattr(node, "name", None)
        old = [n for n in ast.parse(text).body if name and getattr(n, "name", None) == name]
        place = slice(old[0].lineno - 1, old[0].end_lineno) if old else slice(len(lines), None)
        lines[place] = new
        text = "\n".join(lines)
    return text + "\n"


def run(*args, cwd=ROOT, stdin="", env=None, python=sys.executable):
    """Run Python with ARGS. The result's .output is stdout, then stderr."""
    done = subprocess.run(
        [python, *map(str, args)],
        cwd=cwd,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env={**os.environ, "PYTHONUTF8": "1", **(env or {})},
        timeout=600,
        check=False,
    )
    done.output = done.stdout + done.stderr
    return done


def rows_of(path, delimiter=","):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def flat(text):
    """Undo line wrapping."""
    return " ".join(text.split())


def copy_kit(folder):
    """Copy what a student works with, solutions and all, into FOLDER."""
    shutil.copytree(ROOT / "hogkit", Path(folder) / "hogkit")
    for script in ROOT.glob("*.py"):
        shutil.copy(script, folder)
    return Path(folder)
