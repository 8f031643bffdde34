"""A student's file, indexed once for all the checks, and split into theirs and the starter's.

Nothing here recurses, because a generated chain of elifs can be thousands of levels deep.
"""

from __future__ import annotations

import ast
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import TypeVar

from hogkit.grading.outline import Outline, first_line, last_line
from hogkit.style.starters import Starter

Node = TypeVar("Node", bound=ast.AST)

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_LEAVES = (ast.Name, ast.Constant)
# Strings are matched so that a # inside one is passed over. This is far quicker than tokenize.
_STRING_OR_COMMENT = re.compile(
    r"#[^\n]*"
    r'|"""[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*"""'
    r"|'''[^'\\]*(?:(?:\\.|'(?!''))[^'\\]*)*'''"
    r'|"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
    r"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'",
    re.DOTALL,
)


class Comment:
    """The words after a #."""

    def __init__(self, line: int, before: str, text: str) -> None:
        self.line = line
        self.text = text
        self.alone = not before.strip()  # On a line of its own.
        self.indented = bool(before)


class Part:
    """One top-level statement, most often a function."""

    def __init__(self, node: ast.stmt) -> None:
        self.node = node
        self.comments: list[Comment] = []  # Inside it, or leading up to it.
        self.parents: dict[ast.AST, ast.AST] = {}
        self.nodes: list[ast.AST] = []  # In reading order, each before its children.
        self._by_kind: dict[type, list[ast.AST]] = {}
        self._index()
        self.is_definition = isinstance(node, _DEFINITIONS)
        self.read = {name.id for name in self.all(ast.Name) if isinstance(name.ctx, ast.Load)}
        self.stores = [name for name in self.all(ast.Name) if isinstance(name.ctx, ast.Store)]
        self.globals = {name for line in self.all(ast.Global) for name in line.names}
        self.name: str = getattr(node, "name", "")
        if isinstance(node, (ast.Assign, ast.AnnAssign)):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            self.name = getattr(target, "id", "")
        # A variable that shares a function's name is not a use of that function.
        local = {name for name, _ in self.bindings()} - self.globals
        called = {call.func.id for call in self.all(ast.Call) if isinstance(call.func, ast.Name)}
        self.uses = self.read - local | called if self.is_definition else self.read

    def _index(self) -> None:
        waiting: list[ast.AST] = [self.node]
        while waiting:
            node = waiting.pop()
            self.nodes.append(node)
            self._by_kind.setdefault(type(node), []).append(node)
            if not isinstance(node, _LEAVES):
                children = list(ast.iter_child_nodes(node))
                self.parents.update(dict.fromkeys(children, node))
                waiting += reversed(children)

    def all(self, kind: type[Node]) -> list[Node]:
        """Return the nodes of one kind, in reading order."""
        return self._by_kind.get(kind, [])  # type: ignore[return-value]

    def bindings(self) -> Iterator[tuple[str, ast.Name | ast.arg | ast.FunctionDef]]:
        """Yield each name that is given to a variable, a parameter or a function, and where."""
        yield from ((node.name, node) for node in self.all(ast.FunctionDef))
        yield from ((node.arg, node) for node in self.all(ast.arg))
        yield from ((node.id, node) for node in self.stores)

    def blocks(self) -> Iterator[tuple[ast.AST, list[ast.stmt]]]:
        """Yield each block of statements, with the node that it belongs to."""
        for node in self.nodes:
            if not isinstance(node, ast.expr):
                for field in ("body", "orelse", "finalbody"):
                    if block := getattr(node, field, None):
                        yield node, block


class Program:
    """A file that compiles, seen against the starter that it grew from."""

    def __init__(self, starter: Starter, text: str) -> None:
        self.starter = starter
        self.outline = Outline(text)
        self.lines = self.outline.lines
        self.parts = [Part(node) for node in self.outline.tree.body]
        self.named = {part.name: part for part in self.parts if part.name}
        self.literals = {
            name: part.node.value.value
            for name, part in self.named.items()
            if isinstance(part.node, (ast.Assign, ast.AnnAssign))
            and isinstance(part.node.value, ast.Constant)
        }
        self.comments = _comments(text)
        self._share_out_comments()
        self._definers: dict[str, list[Part]] = {}
        for part in self.parts:
            for name in _defined_names(part):
                self._definers.setdefault(name, []).append(part)
        self.started = {name for name in starter.problems if self._is_started(name)}
        self.own = [part for part in self.parts if self._is_own(part)]

    def reach(self, names: Iterable[str], avoiding: str = "") -> set[str]:
        """Return NAMES and every name that they use, by any route that is not through AVOIDING.

        Unlike Outline.reaches, this follows classes and takes linear time on a huge file.
        """
        found = set(names) - {avoiding}
        waiting = list(found)
        followed = set()
        while waiting:
            for part in self._definers.get(waiting.pop(), ()):
                if part not in followed:
                    followed.add(part)
                    new = part.uses - found - {avoiding}
                    found |= new
                    waiting += new
        return found

    def _is_started(self, name: str) -> bool:
        if name not in self.named:
            return name in self._definers  # Defined under an if or a try, perhaps.
        part = self.named[name]
        if not isinstance(part.node, ast.FunctionDef):
            return True
        return not (self.outline.is_constant(name) or all(map(_only_announces, part.node.body)))

    def _is_own(self, part: Part) -> bool:
        if part.name in self.starter.problems:
            return part.name in self.started
        return part.name not in self.starter.given and not is_script_guard(part.node)

    def _share_out_comments(self) -> None:
        ends = [last_line(part.node) for part in self.parts]
        for comment in self.comments if ends else ():
            index = bisect_left(ends, comment.line)
            between = index == len(ends) or comment.line < first_line(self.parts[index].node)
            # An indented comment after a function's last statement is still in that function.
            if index == len(ends) or (between and index and comment.indented):
                index -= 1
            self.parts[index].comments.append(comment)


def is_script_guard(node: ast.stmt) -> bool:
    """Whether this is the `if __name__ == "__main__":` at the end of a script."""
    return isinstance(node, ast.If) and "__name__" in names_in(node.test)


def names_in(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def called_name(call: ast.Call) -> str:
    """Return "sleep" for both sleep(1) and time.sleep(1)."""
    return getattr(call.func, "id", "") or getattr(call.func, "attr", "")


def bare_string(node: ast.AST) -> str | None:
    """Return the text of a statement that is only a string, such as a docstring."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return node.value.value if isinstance(node.value.value, str) else None
    return None


def is_number(node: ast.AST, number: float) -> bool:
    return isinstance(node, ast.Constant) and node.value == number


def shown(name: str) -> str:
    """Return a student's name for something, cut to fit in a sentence."""
    return name if len(name) <= 40 else name[:37] + "..."


def _only_announces(line: ast.stmt) -> bool:
    """Whether a line belongs in a stand-in for an answer, as print("later") does."""
    value = getattr(line, "value", None)
    if isinstance(value, ast.Call) and called_name(value) == "print":
        return all(isinstance(argument, ast.Constant) for argument in value.args)
    return isinstance(line, (ast.Assert, ast.Pass, ast.Raise)) or isinstance(value, ast.Constant)


def _defined_names(part: Part) -> set[str]:
    if part.is_definition:
        return {part.name}
    return {name for name, _ in part.bindings()}


def _comments(text: str) -> list[Comment]:
    comments = []
    line, counted = 1, 0
    for match in _STRING_OR_COMMENT.finditer(text):
        start = match.start()
        if text[start] == "#":
            line += text.count("\n", counted, start)
            counted = start
            before = text[text.rfind("\n", 0, start) + 1 : start]
            comments.append(Comment(line, before, match.group().lstrip("#").strip()))
    return comments
