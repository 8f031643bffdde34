"""A student's file, seen against its assignment: which parts are theirs, and which are marked."""

from __future__ import annotations

import ast
import builtins
import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from hogkit.engine.assignment import Assignment
from hogkit.engine.flaws import given_outline
from hogkit.engine.outline import Part, called_name, children_of, names_in, outline_of
from hogkit.engine.source import Comment, comments_in
from hogkit.style.rubric import style_of

MOST_CODE = 10_000  # Nodes, in all that is judged. A solution has about 1,000.
MOST_NODES = 100  # Read from any one expression, since expressions can be nested in each other.


class StudentProgram:
    """A file that compiles."""

    def __init__(self, assignment: Assignment, text: str) -> None:
        self.assignment = assignment
        self.style = style_of(assignment.game)
        self.given, self.starter = assignment.given, given_outline(assignment)
        self.problems = {problem.name: problem for problem in assignment.problems}
        self.marked = [problem.name for problem in assignment.marked or assignment.problems]
        # The parameters of every function that the starter names.
        self.signatures = {name: problem.parameter_list for name, problem in self.problems.items()}
        self.signatures.update({n: ast.unparse(f.args) for n, f in self.starter.functions.items()})

        self.outline = outline_of(text)
        self.lines, self.parts = self.outline.lines, self.outline.parts
        self.reach = self.outline.reach
        self.named = {part.name: part for part in self.parts if part.name}
        self.numbers = self.outline.numbers
        self.comments = self._comments_by_part(text)
        self.written = self._written_problems()
        own = self._own_parts()
        # Given code in which a print or a pause counts too.
        watched = [
            part
            for part in self.parts
            if part.name in self.starter.functions or is_script_guard(part.node)
        ]
        self.excess = _beyond_the_limit(own + watched)
        self.own = [part for part in own if part not in self.excess]
        self.watched = [part for part in watched if part not in self.excess]
        used = self.reach(self.marked)
        # Of those, what the answers rest on: not experiments, or versions that were replaced.
        self.answers = [
            part for part in self.own if part.name in used and self.named[part.name] is part
        ]

    def _written_problems(self) -> set[str]:
        """Return the marked problems that have code to judge, which a fixed answer is not."""
        started = {
            name
            for name in self.marked
            if name in self.outline.definers and not self.outline.is_unstarted(name)
        }
        written = {name for name in started if not self._is_fixed(name)}
        # Beside real code, always rolling the same number is a strategy like any other.
        return written and written | (started & {self.style.described})

    def _is_fixed(self, name: str) -> bool:
        function = self.outline.definers[name][-1].node
        announces = isinstance(function, ast.FunctionDef) and all(map(_announces, function.body))
        return announces or self.outline.is_constant(name)

    def _own_parts(self) -> list[Part]:
        """Return what the student wrote, less the optional problems and their helpers."""
        optional = self.problems.keys() - set(self.marked)
        left_out = self.reach(optional) - self.reach(self.marked, avoiding=optional)
        left_out |= self.given | (self.problems.keys() - self.written)
        return [p for p in self.parts if p.name not in left_out and not is_script_guard(p.node)]

    @cached_property
    def valued(self) -> set[str]:
        """The functions that should return something: the problems, and helpers used as values."""
        return self.problems.keys() | {
            called_name(call)
            for part in self.own
            for call in part.all(ast.Call)
            if not isinstance(part.parents[call], ast.Expr)
        }

    @cached_property
    def names(self) -> set[str]:
        """Every name in the file, and the built-in ones."""
        bound = (name for part in self.parts for name, _ in part.bindings())
        return {*vars(builtins), *self.named, *bound}.union(*(part.read for part in self.parts))

    def missing_calls(self, name: str) -> list[str]:
        """Return the functions that the problem NAME is meant to use, and doesn't."""
        if name not in self.written:
            return []
        excused = self.reach([name]) | (self.problems.keys() - set(self.marked))
        return [call for call in self.problems[name].calls if call not in excused]

    def _comments_by_part(self, text: str) -> dict[Part, list[Comment]]:
        """Return the comments inside each part, or leading up to it."""
        comments: dict[Part, list[Comment]] = {part: [] for part in self.parts}
        ends = [part.last for part in self.parts]
        for comment in comments_in(text) if ends else ():
            index = bisect_left(ends, comment.line)
            between = index == len(ends) or comment.line < self.parts[index].first
            # An indented comment after a function's last statement is still in that function.
            if index == len(ends) or (between and index and comment.before):
                index -= 1
            comments[self.parts[index]].append(comment)
        return comments

    def number(self, node: ast.AST) -> float | None:
        """Return the number that NODE is, written out or as a constant's name."""
        value = node.value if isinstance(node, ast.Constant) else None
        if isinstance(node, ast.Name):
            value = self.numbers.get(node.id)
        return value if isinstance(value, (int, float)) else None


def value_of(part: Part, name: ast.Name) -> ast.expr | None:
    """Return what is assigned to NAME, alone or as in `a, b = 1, 2`. Else return None."""
    user = part.parents[name]
    if isinstance(user, ast.Tuple) and len(user.elts) < MOST_NODES:
        line = part.parents[user]
        if isinstance(line, ast.Assign) and isinstance(line.value, ast.Tuple):
            return dict(zip(user.elts, line.value.elts)).get(name)
    return user.value if isinstance(user, (ast.Assign, ast.AnnAssign)) else None


def _beyond_the_limit(parts: list[Part]) -> set[Part]:
    """Return the largest PARTS, without which the rest are small enough to judge."""
    parts = sorted(parts, key=lambda part: len(part.nodes))
    sizes = accumulate(len(part.nodes) for part in parts)
    return {part for part, size in zip(parts, sizes) if size > MOST_CODE}


def blocks(part: Part) -> Iterator[tuple[ast.AST, list[ast.stmt]]]:
    """Yield each block of statements, with the node that it belongs to."""
    for node in part.nodes:
        if not isinstance(node, ast.expr):
            for field in ("body", "orelse", "finalbody"):
                if block := getattr(node, field, None):
                    yield node, block


def pieces(node: ast.AST) -> list[ast.AST]:
    """Return NODE and the first nodes under it, the shallowest first."""
    found = [node]
    for piece in found:
        if len(found) >= MOST_NODES:
            break
        found += children_of(piece)[:MOST_NODES]
    return found


def piece_names(node: ast.AST) -> set[str]:
    return {piece.id for piece in pieces(node) if isinstance(piece, ast.Name)}


def is_script_guard(node: ast.stmt) -> bool:
    """Whether this is the `if __name__ == "__main__":` at the end of a script."""
    return isinstance(node, ast.If) and "__name__" in names_in(node.test)


def wording(call: ast.Call) -> str:
    """Return the fixed text in a call's arguments."""
    constants = [node.value for node in pieces(call) if isinstance(node, ast.Constant)]
    return " ".join(value[:200] for value in constants if isinstance(value, str))


def shown(name: str) -> str:
    """Return a student's name for something, cut to fit in a sentence."""
    return name if len(name) <= 40 else name[:37] + "..."


def _announces(line: ast.stmt) -> bool:
    """Whether a line belongs in a stand-in for an answer, as print("later") does."""
    value = getattr(line, "value", None)
    if isinstance(value, ast.Call) and called_name(value) == "print":
        return all(isinstance(argument, ast.Constant) for argument in value.args)
    return isinstance(line, (ast.Assert, ast.Pass, ast.Raise)) or isinstance(value, ast.Constant)


# A line that a starter puts where an answer goes. Left behind, it is still not the student's.
STUB_LINE = re.compile(
    r"(raise NotImplementedError\b.*|pass|\.\.\.|return 5|return score, opponent_score"
    r"|who = 0|score, opponent_score = 0, 0)\s*(#.*)?$"
)

# A comment that a starter wrote, or that marks where an answer is.
STUB_COMMENT = re.compile(
    r"YOUR CODE HERE|(BEGIN|END) SOLUTION|STARTER:|Replace this statement|You may wish to change"
    r"|Which player is about to take a turn"
)

# A note that something is still to be written. In Spanish, "todo" is an everyday word.
TO_DO = re.compile(r"\W*(TODO\b|(?i:todo\s*(:|$)|(tbd|fixme|xxx+|fill (this |me )?in)\b))")
