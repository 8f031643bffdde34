"""Imports run one way, and what ships needs only the standard library."""

import ast
import sys
from collections import Counter
from graphlib import TopologicalSorter

import pytest
from helpers import ROOT

import hogkit

GAMES = {"hogkit.hog", "hogkit.pig"}
SCRIPTS = {path.stem for path in ROOT.glob("*.py")}
SHIPPED = sorted([*ROOT.glob("*.py"), *ROOT.glob("hogkit/**/*.py")])
SOURCE = [*SHIPPED, *ROOT.glob("hogstaff/**/*.py")]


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
        ("hogkit/*.py", GAMES),
        ("hogkit/engine/*.py", GAMES),
        ("hogkit/style/*.py", GAMES),
        ("hogkit/worker/*.py", {*GAMES, "hogkit.engine", "hogkit.author", "hogkit.style"}),
        ("hogkit/hog/**/*.py", {"hogkit.pig"}),
        ("hogkit/pig/**/*.py", {"hogkit.hog"}),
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
        assert others <= ({"pygame"} if path.parent.name == "window" else set()), path


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def test_no_module_imports_itself_by_any_route():
    modules = {module_name(path): path for path in SOURCE}
    graph = {
        name: {each if each in modules else each.rpartition(".")[0] for each in imported(path)}
        for name, path in modules.items()
    }
    assert len(list(TopologicalSorter(graph).static_order())) > len(modules)


def test_no_two_classes_share_a_name():
    trees = (ast.parse(path.read_bytes()) for path in SOURCE)
    names = Counter(n.name for tree in trees for n in tree.body if isinstance(n, ast.ClassDef))
    assert {name for name, count in names.items() if count > 1} == set()


def test_a_check_author_finds_a_dozen_names_in_hogkit():
    assert len({id(getattr(hogkit, name)) for name in hogkit.__all__}) == 12
