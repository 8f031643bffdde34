"""What can be told about a student's file from its syntax, without running it."""

from __future__ import annotations

import ast
import warnings

PLACEHOLDER = "YOUR CODE HERE"
TOP_LEVEL = ""  # As a name, the statements that define nothing.


class Outline:
    """The top-level functions of a file that compiles."""

    def __init__(self, text: str) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self.tree = ast.parse(text)
        self.lines = text.split("\n")
        # As in Python, a later definition replaces an earlier one.
        self.functions = {
            node.name: node for node in self.tree.body if isinstance(node, ast.FunctionDef)
        }

    def reaches(self, name: str) -> set[str]:
        """Return the names that NAME uses, itself or through other top-level definitions."""
        definitions: dict[str, list[ast.stmt]] = {}
        for node in self.tree.body:
            targets = [getattr(node, "target", node), *getattr(node, "targets", [])]
            for target in targets:
                defined = str(getattr(target, "name", None) or getattr(target, "id", TOP_LEVEL))
                definitions.setdefault(defined, []).append(node)
        found: set[str] = set()
        waiting = [name]
        while waiting:
            for definition in definitions.get(waiting.pop(), ()):
                used = {node.id for node in ast.walk(definition) if isinstance(node, ast.Name)}
                waiting += used - found
                found |= used
        return found

    def is_constant(self, name: str) -> bool:
        """Whether the function works nothing out: at most it returns a fixed value."""
        return name in self.functions and all(map(_is_inert, self.functions[name].body))

    def is_unstarted(self, name: str) -> bool:
        """Whether the function is still as a starter gave it, ours or the classic one."""
        if not self.is_constant(name):
            return False
        function = self.functions[name]
        text = "\n".join(self.lines[function.lineno - 1 : function.end_lineno])
        returns = any(isinstance(node, ast.Return) and node.value for node in function.body)
        return PLACEHOLDER in text or not returns

    def parameters(self, name: str) -> list[str]:
        """Return the function's parameters, with "=" after each that has a default."""
        args = self.functions[name].args
        names = [arg.arg for arg in args.posonlyargs + args.args]
        required = len(names) - len(args.defaults)
        return names[:required] + [f"{name}=" for name in names[required:]]

    def accepts(self, name: str, fewest: int, most: int) -> bool:
        """Whether the function can be called with FEWEST arguments, and with MOST."""
        args, parameters = self.functions[name].args, self.parameters(name)
        if None in args.kw_defaults or len(parameters) - len(args.defaults) > fewest:
            return False
        return bool(args.vararg) or len(parameters) >= most

    def statement_at(self, line: int) -> ast.stmt | None:
        """Return the top-level statement that covers LINE."""
        return next((n for n in self.tree.body if first_line(n) <= line <= last_line(n)), None)

    def without(self, statement: ast.stmt, text: str) -> tuple[str, range]:
        """Return TEXT with STATEMENT's lines blanked, and the numbers of those lines."""
        first, last = first_line(statement), last_line(statement)
        for neighbour in [*self.tree.body, *reversed(self.tree.body)]:
            # Semicolons can put several statements on one line.
            if first_line(neighbour) <= last and first <= last_line(neighbour):
                first, last = min(first, first_line(neighbour)), max(last, last_line(neighbour))
        lines = text.split("\n")
        lines[first - 1 : last] = [""] * (last - first + 1)
        return "\n".join(lines), range(first, last + 1)

    def loop_around(self, first: int, last: int) -> int:
        """Return the line of the loop that covers FIRST to LAST, or else FIRST.

        A while loop is likelier to be endless than a for loop inside it.
        """
        statements = [node for node in ast.walk(self.tree) if isinstance(node, ast.stmt)]
        for kind in (ast.While, ast.For):
            loops = [
                node.lineno
                for node in statements
                if isinstance(node, kind) and node.lineno <= first and last <= last_line(node)
            ]
            if loops:
                return max(loops)
        return first


def first_line(node: ast.stmt) -> int:
    """Return the line where a statement starts, counting its decorators."""
    decorators: list[ast.expr] = getattr(node, "decorator_list", [])
    return decorators[0].lineno if decorators else node.lineno


def last_line(node: ast.stmt) -> int:
    return node.end_lineno or node.lineno


def _is_inert(node: ast.stmt) -> bool:
    if isinstance(node, (ast.Assert, ast.Pass)):
        return True
    if isinstance(node, ast.Raise):
        return "NotImplementedError" in ast.dump(node)
    if isinstance(node, (ast.Expr, ast.Assign, ast.Return)):
        fixed = (ast.Constant, ast.Name, ast.Tuple, ast.Load)
        return node.value is None or all(isinstance(part, fixed) for part in ast.walk(node.value))
    return False
