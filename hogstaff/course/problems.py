"""A course's own problem: one Python file, from which come a solution, a starter and its checks.

The answer is the function's body, and all that it uses. A starter has the rest of the file, with a
table of the results that the checks ask for in the function's place.
"""

from __future__ import annotations

import ast
import builtins
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from hogkit.author import Problem
from hogkit.engine.assignment import Assignment, load_assignment
from hogkit.engine.outline import Outline, Part, bare_string, last_line, names_in
from hogkit.style.program import is_script_guard
from hogkit.terminal import listed
from hogkit.worker import wire
from hogstaff import StaffError
from hogstaff.course.markers import MARKER_LIKE
from hogstaff.course.rubric import COLUMNS
from hogstaff.course.values import part_names

SIGN = "from your course."  # In the starter's docstring, after the problem's number.
_MARGIN = " " * 4


class ProblemFile(NamedTuple):
    name: str  # As the course file has it.
    text: str


class OwnProblem:
    """The problem in FILE. SOLUTIONS has each game's marked file, with the EARLIER ones in it."""

    def __init__(
        self, file: ProblemFile, solutions: Mapping[str, str], earlier: Sequence[Problem]
    ) -> None:
        self.file, self._solutions = file, dict(solutions)
        self.under_way: list[str] = []  # The call of the solution that is being watched.
        with self.blamed():
            self.outline = Outline(file.text)
        self.problem = self.run()
        self._part = self._find_function()
        self._check_file()
        heading = names_in(self.function.args) | names_in(self.function.returns or ast.Pass())
        self._given = self.outline.reach([*heading, *self.problem.given])
        self._withheld = self.outline.reach([self.problem.name]) - self._given
        usual = load_assignment(self.problem.game)
        own = [each for each in earlier if each.game == usual.game]
        before = usual.for_course(usual.rules, {}, own=own)
        self.number = max(problem.number for problem in before.problems) + 1
        self._check_names(before)

    def error(self, line: int, message: str) -> StaffError:
        return StaffError(f"{self.file.name}{f', line {line}' if line else ''}: {message}")

    @contextmanager
    def blamed(self, otherwise: int = 0) -> Iterator[None]:
        """Report an error at the last line of the file that led to it."""
        try:
            yield
        except StaffError:
            raise
        except SyntaxError as error:
            raise self.error(error.lineno or 0, f"Python can't read this: {error.msg}.") from None
        except (Exception, SystemExit) as error:
            stack = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno or 0 for frame in stack if frame.filename == self.file.name]
            said = f"{type(error).__name__}: {str(error).rstrip('.')}."
            if isinstance(error, NameError):
                said += (
                    " A name from the game's file needs an import, as in `from pig import turn`."
                )
            elif type(error) is ValueError and "hogkit" in stack[-1].filename:
                said = wire.PLAIN if "unmarshallable" in said else str(error)
            call = f"{self.under_way.pop()} raised " if self.under_way else ""
            raise self.error([otherwise, *lines][-1], call + said) from None

    def run(self, watch: Callable[[Any], Any] | None = None) -> Problem:
        """Run the file, with WATCH round the solution, and return the problem that it declares."""
        tree = ast.parse(self.file.text)
        if watch:
            function = tree.body[self.outline.parts.index(self._part)]
            assert isinstance(function, ast.FunctionDef)
            function.decorator_list = [ast.copy_location(ast.Name("_watch", ast.Load()), function)]
        names: dict[str, Any] = {"__name__": "problem", "_watch": watch}
        names["__builtins__"] = self._builtins()
        with self.blamed():
            exec(compile(tree, self.file.name, "exec", dont_inherit=True), names)
        found = {value for value in names.values() if isinstance(value, Problem)}
        if len(found) != 1 or not (problem := found.pop()).solution:
            raise self.error(
                self.outline.parts[-1].first if self.outline.parts else 0,
                'the file must end in one problem, as in `PROBLEM = Problem.of(function, "hog", '
                "points=2, cases=[...])`. Give any other a file of its own.",
            )
        return problem

    def _builtins(self) -> dict[str, Any]:
        """An import of a game's file gets this course's solution. Nothing is printed or asked."""

        def importing(name: str, *args: Any, **named: Any) -> ModuleType:
            if name not in self._solutions:
                return __import__(name, *args, **named)
            game = ModuleType(name)
            vars(game).update(__builtins__=changed)
            exec(self._solutions[name], vars(game))
            return game

        def asking(*_: object) -> str:
            raise EOFError("nobody is there to type, so a solution can't call input()")

        changed = vars(builtins) | {"__import__": importing, "input": asking}
        changed["print"] = lambda *_, **__: None
        return changed

    @property
    def function(self) -> ast.FunctionDef:
        return self.outline.functions[self.problem.name]

    @property
    def declaration(self) -> int:
        """The line on which the problem is declared."""
        lines = [part.first for part in self.outline.parts if "Problem" in part.read]
        return lines[-1] if lines else self.outline.parts[-1].first

    def _find_function(self) -> Part:
        name, games = self.problem.name, list(self._solutions)
        if self.problem.game not in games:
            choices = listed((f'"{game}"' for game in games), "or")
            raise self.error(self.declaration, f"the game must be {choices}.")
        if not isinstance(self.problem.handout, str) or not isinstance(self.problem.title, str):
            raise self.error(self.declaration, "its title and its handout must be text.")
        if name not in self.outline.functions or len(self.outline.definers[name]) > 1:
            raise self.error(self.declaration, "its solution must be one def, in this file.")
        return self.outline.definers[name][-1]

    def _check_file(self) -> None:
        for number, line in enumerate(self.outline.lines, 1):
            if MARKER_LIKE.search(line):
                what = "remove this marker. All that follows the docstring is the answer."
                raise self.error(number, what)
        function, name = self.function, self.problem.name
        first, *rest = function.body
        args, defaults = function.args, getattr(self.problem.solution, "__defaults__", None)
        faults = {
            "needs a docstring, which is what students work from": not bare_string(first),
            "needs its solution, under the docstring": not rest
            or rest[0].lineno == last_line(first),
            "must be indented by four spaces, as the rest of the starter is": not re.match(
                rf"{_MARGIN}\S", self.outline.lines[first.lineno - 1]
            ),
            "can't have a decorator": function.decorator_list,
            "can take only plain parameters, with no * or /": any(
                (args.vararg, args.kwarg, args.kwonlyargs, args.posonlyargs)
            ),
            "can have only plain values as defaults": not is_literal(defaults),
        }
        for fault in (fault for fault, found in faults.items() if found):
            raise self.error(function.lineno, f"{name} {fault}.")

    def _check_names(self, before: Assignment) -> None:
        game = self.problem.game
        taken = Outline(self._solutions[game]).definers
        # A problem's name is typed in any case, and heads a column of marks.
        if self.problem.name.lower() in map(str.lower, [*COLUMNS, *part_names(before)]):
            what = f"the name {self.problem.name} is in use among the marks. Choose another."
            raise self.error(self.function.lineno, what)
        for part in self._used():
            names = set() if _is_import(part) else part.defines
            for name in sorted(name for name in names if name in taken or name in before.given):
                raise self.error(part.first, f"{game}.py has a {name} already. Use another name.")
            for module in _modules(part) if _is_import(part) else ():
                own_name = isinstance(part.node, ast.ImportFrom) and not _renames(part.node)
                is_a_game = module in self._solutions
                if not (own_name and module == game if is_a_game else _ships(module, game)):
                    raise self.error(
                        part.first,
                        f"a solution can use the standard library and `from {game} import NAME`, "
                        "but not this import.",
                    )
        ours = self.outline.definers.keys() - {self.problem.name, *taken}
        for kind, listing, known, which in (
            ("given", self.problem.given, ours, "this file's own helpers and constants"),
            ("calls", self.problem.calls, taken.keys() & self._withheld, "what the solution uses"),
        ):
            if isinstance(listing, str) or not known >= set(listing):
                what = f"{kind} must be a list of names, in quotes, of {which}."
                raise self.error(self.declaration, what)
        secret = {name for part in self._used() if self._is_answer(part) for name in part.defines}
        for part in self._shipped():
            for name in sorted(part.uses & secret - {self.problem.name}):
                raise self.error(
                    min((use.lineno for use in part.loads(name)), default=part.first),
                    f"this goes to students, but uses {name}, which is part of the answer. Do "
                    "without it or, if it is this file's own and they may see it, add "
                    f'`given=["{name}"]` to the problem.',
                )

    def _used(self) -> list[Part]:
        """Return the solution, and the statements that it rests on."""
        return [p for p in self.outline.parts if p.defines & (self._given | self._withheld)]

    def _is_answer(self, part: Part) -> bool:
        if _is_import(part):
            return not self._solutions.keys().isdisjoint(_modules(part))
        return bool(part.defines & self._withheld)

    def _shipped(self) -> list[Part]:
        """Return the declaration and its checks, but no function that nothing calls."""
        parts = [
            part
            for part in self.outline.parts
            if not (self._is_answer(part) or is_script_guard(part.node) or bare_string(part.node))
        ]
        roots = {name for part in parts if not part.is_definition for name in part.uses}
        needed = self.outline.reach(roots, avoiding=[self.problem.name])
        return [p for p in parts if p.defines & needed or not (p.is_definition or _is_import(p))]

    def shipped_functions(self) -> Iterator[tuple[int, str, Callable[..., Any]]]:
        """Yield the line, name and value of each that is not given, and works with no solution."""
        names = getattr(self.problem.solution, "__globals__", {})
        for part in self._shipped():
            for name in sorted(part.defines - self._given):
                stands_alone = self.problem.name not in self.outline.reach([name])
                if stands_alone and isinstance(names.get(name), FunctionType):
                    yield part.first, name, names[name]

    @property
    def marked(self) -> str:
        """Return what the game's file gains, with the answer between markers."""
        number = self.number

        def lines(first: int, last: int) -> str:
            return "".join(line + "\n" for line in self.outline.lines[first - 1 : last])

        def answer(text: str, margin: str = "") -> str:
            return f"{margin}# BEGIN SOLUTION {number}\n{text}{margin}# END SOLUTION {number}\n"

        pieces = []
        for part in self._used():
            if part is not self._part and not (_is_import(part) and self._is_answer(part)):
                text = lines(part.first, part.last)
                pieces.append(text if part.defines & self._given else answer(text))
        docstring = self.function.body[0]
        # An example would want any space at the end of its result, which nobody can see.
        opening = re.sub(r"[ \t]+\n", "\n", lines(docstring.lineno, last_line(docstring)))
        opening = re.sub(
            r"""("{3}|'{3}|"|')\s*(Problem \d+\. *)?""",
            rf"\1Problem {number}, {SIGN} ",
            opening,
            count=1,
        )
        body = answer(lines(last_line(docstring) + 1, self._part.last), _MARGIN)
        return "\n\n".join(
            [*pieces, lines(self._part.first, docstring.lineno - 1) + opening + body]
        )

    def in_its_game(self, marked: str) -> str:
        """Return the game's file, with MARKED as this problem."""
        return with_problem(self._solutions[self.problem.game], marked)

    def for_a_starter(self, results: Mapping[str, Any]) -> str:
        """Return the file with the solution's RESULTS, by their arguments, in its place."""
        names = "".join(f"{each.arg}, " for each in self.function.args.args)
        heading = f"def {self.problem.signature}:\n    {bare_string(self.function.body[0])!r}"
        table = f"_RESULTS = {results!r}\n{heading}\n    return _RESULTS[repr(({names}))]"
        shipped = self._shipped()
        parts = [part for part in self.outline.parts if part in shipped or part is self._part]
        return "\n".join(table if part is self._part else ast.unparse(part.node) for part in parts)


def is_literal(value: object) -> bool:
    try:
        return bool(ast.literal_eval(repr(value)) == value)
    except (ValueError, SyntaxError):
        return False


def _is_import(part: Part) -> bool:
    return isinstance(part.node, (ast.Import, ast.ImportFrom))


def _modules(part: Part) -> list[str]:
    names = [getattr(part.node, "module", None) or alias.name for alias in part.all(ast.alias)]
    return [name.partition(".")[0] for name in names]


def _renames(line: ast.ImportFrom) -> bool:
    return any(alias.asname or alias.name == "*" for alias in line.names)


def _ships(module: str, game: str) -> bool:
    """Whether a student's file can import MODULE. Python 3.9 has no list, but its worker tells."""
    standard = getattr(sys, "stdlib_module_names", [module])
    return module in standard or (game == "hog" and module in ("dice", "ucb"))


def with_problem(solution: str, marked: str) -> str:
    """Return a game's SOLUTION with the MARKED text of a problem after its last one."""
    *_, last = re.finditer(r"(?m)^ +# END SOLUTION \w+\n", solution)
    return f"{solution[: last.end()]}\n\n{marked}{solution[last.end() :]}"


def problem_stated(text: str) -> str:
    """Return the name of a course's own problem whose docstring is in TEXT, or ""."""
    end = re.search(rf"Problem \d+, {re.escape(SIGN)}", text)
    return ["", *re.findall(r"\bdef (\w+)", text[: end.start()] if end else "")][-1]
