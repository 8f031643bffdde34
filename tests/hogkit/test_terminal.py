"""Students' machines: closed pipes, IDLE, the Store's Python, and a Python that is too old."""

import io
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from helpers import ROOT, run

from hogkit import terminal


@pytest.mark.parametrize("command", [["hog_grader.py", "-q", "1"], ["autograder.py", "pig.py"]])
def test_a_reader_that_leaves_early_changes_nothing(command):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [sys.executable, *command], cwd=ROOT, stdout=writer, stderr=subprocess.PIPE, check=False
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_idle_gets_no_colour_though_it_says_that_it_is_a_terminal(monkeypatch):
    shell = io.StringIO()
    shell.isatty = lambda: True
    monkeypatch.setattr(sys, "stdout", shell)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    terminal.say("passed", "green")
    assert shell.getvalue() == "passed\n"


@pytest.mark.parametrize(("launcher", "command"), [("py.exe", "py"), (None, "python")])
def test_windows_is_told_to_use_py_only_if_it_has_it(monkeypatch, launcher, command):
    monkeypatch.setattr(terminal, "os", SimpleNamespace(name="nt"))
    monkeypatch.setattr(terminal.shutil, "which", lambda _: launcher)
    assert terminal.python_command() == command


@pytest.mark.parametrize(
    "script", ["autograder.py", "hog_grader.py", "hog_gui.py", "pig_grader.py"]
)
def test_an_old_python_gets_one_line(script):
    done = run("-c", f"import sys, runpy; sys.version_info = (3, 8); runpy.run_path({script!r})")
    assert (done.returncode, done.output.count("\n")) == (1, 1)
    assert "needs Python 3.9 or later" in done.output
