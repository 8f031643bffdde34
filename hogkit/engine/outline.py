"""The one index of a student's file: what it defines, what uses what, and what is not started.

Nothing here runs the file or recurses, and each answer takes time in proportion to the file's
size at most: a generated file can hold thousands of names, or elifs thousands of levels deep.
"""

from __future__ import annotations

import ast
import warnings
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from typing import TypeVar

from hogkit.engine.source import MOST_TOKENS, is_too_much_code

Node = TypeVar("Node", bound=ast.AST)

PLACEHOLDER = "YOUR CODE HERE"
TOP_LEVEL = ""  # As a name, the statements that are not a def or a class.
MOST_PLACES = 200  # To which one value is followed.
UNREADABLE = (SyntaxError, ValueError, MemoryError, RecursionError)  # What parsing may raise.

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Part:
    """One top-level statement, most often a function. It is indexed when first asked about."""

    def __init__(self, node: ast.stmt) -> None:
        self.node = node
        self.first, self.last = first_line(node), last_line(node)
        self.is_definition = isinstance(node, _DEFINITIONS)
        self.name: str = getattr(node, "name", "") if self.is_definition else ""
        if isinstance(node, (ast.Assign, ast.AnnAssign)):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            self.name = getattr(target, "id", "")

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        """The parent of each node under this one, in reading order. Operators are left out."""
        parents: dict[ast.AST, ast.AST] = {}
        waiting: list[tuple[ast.AST, ast.AST]]
        waiting = [(child, self.node) for child in reversed(children_of(self.node))]
        while waiting:
            node, parent = waiting.pop()
            parents[node] = parent
            if type(node) is not ast.Name and type(node) is not ast.Constant:
                waiting += [(child, node) for child in reversed(children_of(node))]
        return parents

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """In reading order, each before its children."""
        return [self.node, *self.parents]

    @cached_property
    def _by_kind(self) -> dict[type, list[ast.AST]]:
        by_kind = defaultdict(list)
        for node in self.nodes:
            by_kind[type(node)].append(node)
        return by_kind

    def all(self, kind: type[Node]) -> list[Node]:
        """Return the nodes of one kind, in reading order."""
        return self._by_kind.get(kind, [])  # type: ignore[return-value]

    @cached_property
    def read(self) -> set[str]:
        """Every name whose value it takes, local ones too."""
        return {name.id for name in self.all(ast.Name) if isinstance(name.ctx, ast.Load)}

    @cached_property
    def stores(self) -> list[ast.Name]:
        return [name for name in self.all(ast.Name) if isinstance(name.ctx, ast.Store)]

    @cached_property
    def globals(self) -> set[str]:
        return {name for line in self.all(ast.Global) for name in line.names}

    def loads(self, name: str) -> list[ast.Name]:
        return [n for n in self.all(ast.Name) if n.id == name and isinstance(n.ctx, ast.Load)]

    def bindings(self) -> Iterator[tuple[str, ast.Name | ast.arg | ast.FunctionDef]]:
        """Yield each name that is given to a variable, a parameter or a function, and where."""
        yield from ((node.name, node) for node in self.all(ast.FunctionDef))
        yield from ((node.arg, node) for node in self.all(ast.arg))
        yield from ((node.id, node) for node in self.stores)

    @cached_property
    def defines(self) -> set[str]:
        """The top-level names to which it gives a value. A star import gives "*"."""
        names = set()
        waiting: list[ast.AST] = [self.node]
        while waiting:
            node = waiting.pop()
            if isinstance(node, _DEFINITIONS):
                names.add(node.name)
            elif isinstance(node, ast.alias):
                names.add(node.asname or node.name.partition(".")[0])
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                names.add(node.id)
            elif not isinstance(node, (ast.Lambda, ast.comprehension)):
                waiting += children_of(node)
        return names

    @cached_property
    def uses(self) -> set[str]:
        """The names that it may take from the top level, or from the built-ins."""
        if not self.is_definition:
            return self.read
        # A variable that only shares a function's name is not a use of that function.
        local = {name for name, _ in self.bindings()}
        called = {call.func.id for call in self.all(ast.Call) if isinstance(call.func, ast.Name)}
        defaults = names_in(self.node.args) if isinstance(self.node, ast.FunctionDef) else set()
        return self.read - local | called | defaults | self.globals


class Outline:
    """A file that compiles. Raises MemoryError, as Python's parser does, if it is too large."""

    def __init__(self, text: str) -> None:
        if is_too_much_code(text):
            raise MemoryError(f"the file has more than {MOST_TOKENS:,} names, numbers and symbols")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self.tree = ast.parse(text)
        self.lines = text.split("\n")
        self.parts = [Part(node) for node in self.tree.body]
        self._ends = [part.last for part in self.parts]
        # As in Python, a later definition replaces an earlier one.
        self.functions = {
            node.name: node for node in self.tree.body if isinstance(node, ast.FunctionDef)
        }

    @cached_property
    def definers(self) -> dict[str, list[Part]]:
        """The statements that give each top-level name a value, in the file's order."""
        definers = {TOP_LEVEL: [part for part in self.parts if not part.is_definition]}
        for part in self.parts:
            for name in part.defines:
                definers.setdefault(name, []).append(part)
        return definers

    @cached_property
    def numbers(self) -> dict[str, float]:
        """The names that the top level sets to a number, alone or as in `a, b = 1, 2`."""
        pairs: list[tuple[ast.expr, ast.expr | None]] = []
        for node in self.tree.body:
            if isinstance(node, (ast.Assign, ast.AnnAssign)):
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    pairs.append((target, node.value))
                    if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
                        pairs += zip(target.elts, node.value.elts)
        return {
            name.id: value.value
            for name, value in pairs
            if isinstance(name, ast.Name) and isinstance(value, ast.Constant)
            if isinstance(value.value, (int, float))
        }

    def reach(self, names: Iterable[str], avoiding: Collection[str] = ()) -> set[str]:
        """Return NAMES and every name that they use, by any route that is not through AVOIDING."""
        found = {name for name in names if name not in avoiding}
        waiting, followed = list(found), set()
        while waiting:
            for part in self.definers.get(waiting.pop(), ()):
                if part not in followed:
                    followed.add(part)
                    new = [name for name in part.uses - found if name not in avoiding]
                    found.update(new)
                    waiting += new
        return found

    def reaches(self, name: str) -> set[str]:
        """Return the names that NAME uses, itself or through other top-level definitions."""
        return self.reach(used for part in self.definers.get(name, ()) for used in part.uses)

    def span(self, name: str) -> tuple[int, int]:
        """Return the first and last lines of NAME's def, or else of what last gives it a value."""
        node = self.functions.get(name) or self.definers[name][-1].node
        return first_line(node), last_line(node)

    def part_at(self, line: int) -> Part | None:
        """Return the top-level statement that covers LINE."""
        index = bisect_left(self._ends, line)
        return next((part for part in self.parts[index : index + 1] if part.first <= line), None)

    def statement_at(self, line: int) -> ast.stmt | None:
        part = self.part_at(line)
        return part.node if part else None

    def function_at(self, line: int) -> str:
        """Return the name of the top-level def, class or named lambda around LINE, or ""."""
        part = self.part_at(line)
        is_lambda = part and isinstance(getattr(part.node, "value", None), ast.Lambda)
        return part.name if part and (part.is_definition or is_lambda) else TOP_LEVEL

    def flow(self, part: Part, start: ast.expr) -> dict[ast.expr, ast.AST]:
        """Return each place that START's value may reach, with the node that uses it there.

        It is followed through variables, tuples and the parameters of top-level functions.
        """
        found: dict[ast.expr, ast.AST] = {}
        waiting = [(part, start)]
        while waiting and len(found) < MOST_PLACES:
            part, node = waiting.pop()
            if node in found:
                continue
            user = part.parents[node]
            user = found[node] = part.parents[user] if isinstance(user, ast.keyword) else user
            names: Iterable[str] = ()
            if isinstance(user, (ast.Tuple, ast.List, ast.IfExp, ast.Subscript)):
                waiting.append((part, user))
            elif isinstance(user, ast.Assign):
                names = {n.id for n in part.stores if n.lineno == user.lineno}
            elif isinstance(user, ast.Call) and (function := self.functions.get(callee(user))):
                parameters = [name.rstrip("=") for name in self.parameters(function.name)]
                names = [name for name, value in zip(parameters, user.args) if value is node]
                names += [word.arg for word in user.keywords if word.arg and word.value is node]
                part = self.part_at(function.lineno) or part
            waiting += [(part, load) for name in names for load in part.loads(name)]
        return found

    def is_constant(self, name: str) -> bool:
        """Whether the function works nothing out: at most it returns a fixed value."""
        function = self.functions.get(name)
        if function is None or not all(map(_is_inert, function.body)):
            return False
        return self.definers[name][-1].node is function  # Or a later line has replaced the stub.

    def is_unstarted(self, name: str) -> bool:
        """Whether the function is still as a starter gave it, ours or the classic one.

        A placeholder is often left above an answer, so it counts only with a starter's own return.
        """
        if not self.is_constant(name):
            return False
        body = self.functions[name].body
        answer = next((n.value for n in body if isinstance(n, ast.Return) and n.value), None)
        if answer is None:
            return True
        first, last = self.span(name)
        has_placeholder = any(PLACEHOLDER in line for line in self.lines[first - 1 : last])
        return has_placeholder and _is_classic_answer(answer)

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


@lru_cache(maxsize=1)
def outline_of(text: str) -> Outline:
    """Return the outline that the checks of one file and its style review share."""
    return Outline(text)


def first_line(node: ast.stmt) -> int:
    """Return the line where a statement starts, counting its decorators."""
    decorators: list[ast.expr] = getattr(node, "decorator_list", [])
    return decorators[0].lineno if decorators else node.lineno


def last_line(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno


def names_in(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def callee(call: ast.Call) -> str:
    """Return the plain name that is called, or ""."""
    return getattr(call.func, "id", "")


def called_name(node: ast.AST | None) -> str:
    """Return "sleep" for both sleep(1) and time.sleep(1), and "" for what is not a call."""
    function = getattr(node, "func", None)
    return getattr(function, "id", "") or getattr(function, "attr", "")


def bare_string(node: ast.AST) -> str | None:
    """Return the text of a statement that is only a string, such as a docstring."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return node.value.value if isinstance(node.value.value, str) else None
    return None


def children_of(node: ast.AST) -> list[ast.AST]:
    """Return the nodes straight under NODE, less its operators."""
    children: list[ast.AST] = []
    for field in _branches(node._fields):
        value = getattr(node, field, None)
        if type(value) is list:
            children += [item for item in value if isinstance(item, ast.AST)]
        elif isinstance(value, ast.AST):
            children.append(value)
    return children


@cache
def _branches(fields: tuple[str, ...]) -> list[str]:
    """Python shares one node for each operator across the tree, so those have no one parent."""
    return [field for field in fields if field not in ("ctx", "op", "ops")]


def _is_classic_answer(value: ast.expr) -> bool:
    """The classic starter's strategies return 5, and its play the scores that it starts at."""
    if isinstance(value, ast.Tuple):
        return all(isinstance(item, ast.Name) or ast.unparse(item) == "0" for item in value.elts)
    return isinstance(value, ast.Constant) and value.value in (5, None)


def _is_inert(node: ast.stmt) -> bool:
    if isinstance(node, (ast.Assert, ast.Pass)):
        return True
    if isinstance(node, ast.Raise):
        return "NotImplementedError" in names_in(node)
    if isinstance(node, (ast.Expr, ast.Assign, ast.Return)):
        fixed = (ast.Constant, ast.Name, ast.Tuple, ast.Load)
        return node.value is None or all(isinstance(part, fixed) for part in ast.walk(node.value))
    return False
