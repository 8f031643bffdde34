"""What can be told about a pair's file without running it: which parts are theirs, and usable."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterable

from hogkit.engine.outline import Outline, bare_string, first_line, last_line
from hogstaff import cached_property
from hogstaff.course import Course
from hogstaff.oral.syllabus import syllabus_of

LONGEST_LINE = 400  # A longer one is neither asked about nor printed whole.
_MOST_BROKEN = 6  # Top-level blocks with a syntax error that we will set aside.
_BLOCK_START = re.compile(r"(def|class|import|from) |@\w|[A-Za-z_]\w* *=")
_DEFINED = re.compile(r"(?:def|class) +(\w+)|(\w+) *=")
_SIMPLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr)
_CLOCK = re.compile(r"\b(time|perf_counter|monotonic|now|today|getpid|urandom|id)(_ns)?\(")


class HogFile:
    """A hog.py. Blocks that Python can't read are blanked, so that the rest can be asked about."""

    def __init__(self, source: str, course: Course) -> None:
        self.syllabus = syllabus_of(course)
        self.lines = source.split("\n")
        self.broken: list[range] = []  # The numbers of the blanked lines.
        self.text = self._readable_part()
        self.outline = Outline(self.text)
        self.functions = self.outline.functions

    def _readable_part(self) -> str:
        lines = list(self.lines)
        while (error := _error_line("\n".join(lines))) is not None:
            if not error or len(self.broken) == _MOST_BROKEN:
                self.broken = [range(1, len(lines) + 1)]
                return ""
            starts = [n for n, line in enumerate(lines, 1) if _BLOCK_START.match(line)]
            first = max((n for n in starts if n <= error), default=1)
            after = min((n for n in starts if n > error), default=len(lines) + 1)
            lines[first - 1 : after - 1] = [""] * (after - first)
            self.broken.append(range(first, after))
        return "\n".join(lines)

    def is_written(self, name: str) -> bool:
        return self.defines(name) and not self.outline.is_unstarted(name)

    def defines(self, name: str) -> bool:
        return name in self.outline.definers

    def is_attempted(self, name: str) -> bool:
        return self.is_written(name) or name in self._unreadable

    def span(self, name: str) -> range:
        """Return the lines of the function NAME, or only its first if it can't be read."""
        if name in self._unreadable:
            return range(self._unreadable[name], self._unreadable[name] + 1)
        parts = self.outline.definers.get(name)
        return lines_of(parts[-1].node) if parts else range(0)

    @cached_property
    def _unreadable(self) -> dict[str, int]:
        """The names that the broken blocks seem to define, with their lines."""
        matches = ((n, _DEFINED.match(self.lines[n - 1])) for block in self.broken for n in block)
        return {found[1] or found[2]: line for line, found in matches if found}

    @cached_property
    def owners(self) -> dict[int, str]:
        """The function that holds each line which the pair wrote, as opposed to the starter."""
        owners = {}
        for name, function in self.functions.items():
            if name not in self.syllabus.given and self.is_written(name):
                for statement in function.body:
                    if not isinstance(statement, ast.Assert) and not is_text(statement):
                        owners.update(dict.fromkeys(lines_of(statement), name))
        return owners

    @cached_property
    def lone_statements(self) -> dict[int, ast.stmt]:
        """Their simple statements that have a line to themselves, so that "line 7" is exact."""
        return {
            node.lineno: node
            for node in self.own_nodes
            if isinstance(node, _SIMPLE)
            and node.lineno == node.end_lineno
            and self.text_of(node) == self.code(node.lineno)
        }

    @cached_property
    def own_nodes(self) -> list[ast.stmt | ast.expr]:
        """Their statements and expressions, but not the inside of f-strings, whose columns vary."""
        functions = [self.functions[name] for name in dict.fromkeys(self.owners.values())]
        nodes = [node for function in functions for node in ast.walk(function)]
        quoted = {part for n in nodes if isinstance(n, ast.JoinedStr) for part in ast.walk(n)}
        return [
            node
            for node in nodes
            if isinstance(node, (ast.stmt, ast.expr))
            and node.lineno in self.owners
            and node not in quoted
            and len(self.lines[node.lineno - 1]) <= LONGEST_LINE
        ]

    def code(self, line: int) -> str:
        return without_comment(self.lines[line - 1])

    def text_of(self, node: ast.stmt | ast.expr) -> str:
        if node.lineno != node.end_lineno:
            return ast.unparse(node)
        # The columns count bytes.
        return self.lines[node.lineno - 1].encode()[node.col_offset : node.end_col_offset].decode()

    def needs_broken(self, name: str) -> bool:
        return not self.outline.reach([name]).isdisjoint(self._unreadable)

    def with_helpers(self, name: str) -> set[str]:
        """Return NAME and what it uses, but not another problem or given code, nor through one."""
        others = {*self.syllabus.problems, *self.syllabus.given} - {name}
        return self.outline.reach([name], avoiding=others)

    def own_helpers(self, name: str) -> set[str]:
        """Return NAME, and those of its helpers that no earlier problem uses."""
        return {name} | {h for h in self.with_helpers(name) if self.users(h)[:1] in ([], [name])}

    def may_vary(self, name: str, drew_at_import: bool) -> bool:
        """Whether NAME may read a clock, or a value that the import drew by chance."""
        used = self.outline.reach([name])
        parts = {part for each in used for part in self.outline.definers.get(each, ())}
        if drew_at_import and (
            any(used & part.globals for part in self.outline.parts)
            or not all(_is_fixed(part.node) for part in parts)
        ):
            return True
        return any(_CLOCK.search(self.code(n)) for part in parts for n in lines_of(part.node))

    def users(self, name: str) -> list[str]:
        """Return the marked problems that are NAME, or that use it, in their order."""
        return [problem for problem, used in self._used_by.items() if name in used]

    def is_optional(self, lines: Iterable[int]) -> bool:
        """Whether LINES hold work of theirs, and no marked problem uses any of it."""
        owners = {self.owners[line] for line in lines if line in self.owners}
        return bool(owners) and not any(map(self.users, owners))

    @cached_property
    def _used_by(self) -> dict[str, set[str]]:
        return {name: self.outline.reach([name]) for name in self.syllabus.marked}


def lines_of(statement: ast.stmt) -> range:
    return range(first_line(statement), last_line(statement) + 1)


def _is_fixed(node: ast.stmt) -> bool:
    """Whether a top-level statement gives its names values that nothing works out or alters."""
    if isinstance(node, ast.FunctionDef):
        return not any(isinstance(each, ast.Call) for each in ast.walk(node.args))
    is_plain = isinstance(getattr(node, "value", None), (ast.Constant, ast.Lambda))
    return is_plain or isinstance(node, (ast.Import, ast.ImportFrom))


def is_text(statement: ast.stmt) -> bool:
    """Whether STATEMENT is a string alone: a docstring, or the classic starter's placeholder."""
    return bare_string(statement) is not None


def without_comment(line: str) -> str:
    tokens = re.finditer(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|#""", line[:LONGEST_LINE])
    return line[: next((token.start() for token in tokens if token[0] == "#"), None)].strip()


def _error_line(text: str) -> int | None:
    """Return the line at which TEXT fails to compile, 0 if there is no telling, or None."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(Outline(text).tree, "hog.py", "exec", dont_inherit=True)
    except SyntaxError as error:
        # A missing body is reported at whatever comes next.
        header = re.search(r"indented block after .* on line (\d+)", error.msg)
        return int(header[1]) if header else error.lineno or 0
    except (ValueError, RecursionError, MemoryError, OverflowError):
        return 0
    return None
