"""Imports run one way, and what ships needs only the standard library."""

import ast
import sys

import pytest
from helpers import ROOT

SCRIPTS = {path.stem for path in ROOT.glob("*.py")}
SHIPPED = sorted([*ROOT.glob("*.py"), *ROOT.glob("hogkit/**/*.py")])


def imported(*paths):
    """Return the full name of everything that PATHS import, at any depth in their code."""
    nodes = [node for path in paths for node in ast.walk(ast.parse(path.read_bytes()))]
    return {
        f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
        for node in nodes
        if isinstance(node, (ast.Import, ast.ImportFrom))
        for alias in node.names
    }


def under(names, packages):
    return {name for name in names for top in packages if f"{name}.".startswith(f"{top}.")}


@pytest.mark.parametrize(
    ("pattern", "barred"),
    [
        ("*.py", {"hogstaff"}),
        ("dice.py", {"hogkit", *SCRIPTS}),
        ("ucb.py", {"hogkit", *SCRIPTS}),
        ("hogkit/**/*.py", {"hogstaff", *SCRIPTS}),
        ("hogkit/grading/*.py", {"hogkit.hog", "hogkit.pig", "hogkit.gui"}),
        ("hogkit/hog/**/*.py", {"hogkit.pig", "hogkit.gui"}),
        ("hogkit/pig/**/*.py", {"hogkit.hog", "hogkit.gui"}),
    ],
)
def test_imports_run_one_way(pattern, barred):
    names = imported(*ROOT.glob(pattern))
    assert names
    assert not under(names, barred)


@pytest.mark.skipif(sys.version_info < (3, 10), reason="needs sys.stdlib_module_names")
def test_what_ships_needs_only_the_standard_library_and_the_windows_pygame():
    known = {*sys.stdlib_module_names, *SCRIPTS, "hogkit"}
    for path in SHIPPED:
        others = {name.split(".")[0] for name in imported(path)} - known
        assert others <= ({"pygame"} if path.parent.name == "gui" else set()), path
