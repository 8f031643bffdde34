"""What is wrong with a file as a file, found before its functions are judged. Nothing is run.

Given code may be reworded, and nothing here works out what it returns. So it counts as changed
only where the tree shows it.
"""

from __future__ import annotations

import ast
import builtins
import os
import re
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from hogkit.author import Problem
from hogkit.engine.assignment import Assignment
from hogkit.engine.outline import (
    PLACEHOLDER,
    UNREADABLE,
    Outline,
    Part,
    bare_string,
    last_line,
    names_in,
)
from hogkit.engine.results import Failure
from hogkit.engine.source import read_source
from hogkit.terminal import listed

MOST_SIBLINGS = 20
MOST_OF_A_KIND = 10

Word = tuple[str, object]  # A kind and a value, such as ("number", 100).

# No game ends level, and a player's number is 0 or 1.
_SYNONYMS = {"GtE": "Gt", "BitXor": "Sub"}
_CODE = r"(>>> )?return\b|(for|while|if|def) .*:|print\(|\w[\w, ]*[-+*]?=[^=]"

_ours = cache(Outline)


class Flaw(NamedTuple):
    name: str  # The top-level name that it concerns, or "" for the whole file.
    diagnosis: str  # A stable name, such as "defined-twice".
    text: str  # One to three whole sentences, with line numbers and what to do.
    line: int = 0
    mend: str = ""  # For given code or a constant: source that, run after the file, puts it back.


def given_outline(assignment: Assignment) -> Outline:
    return _ours(assignment.project.given_code)


def flaws(outline: Outline, assignment: Assignment, path: str = "") -> list[Flaw]:
    """Return the file's flaws. With its PATH, the files beside it are looked into as well."""
    given = GivenCode(outline, assignment)
    found = list(_defined_twice(outline))[:MOST_OF_A_KIND]
    for problem in assignment.problems:
        if problem.name in outline.functions:
            found += _misplaced(outline, problem, given.names)[:1]
            found += _changed_signature(given, problem)
    found += [*_changed_constants(given), *_changed_functions(given)]
    name = os.path.basename(path) or assignment.filename
    unwritten = [p for p in assignment.problems if not _is_written(outline, p.name)]
    sibling, work = _work_beside(path, assignment, unwritten) if path and unwritten else ("", [])
    elsewhere = (
        f"{sibling}, in the same folder, has code for {listed(work)}. "
        f"Only {name} is checked, so copy your work into it and save."
    )
    if not found and _is_untouched(outline, assignment, given.names):
        text = f"The code in {name} is unchanged from the starter"
        text += f". {elsewhere}" if work else ". If you have written some, did you save it?"
        return [Flaw("", "unchanged", text)]
    if work:
        text = f"{name} has no answer for {work[0]}, but {elsewhere}"
        found.append(Flaw(work[0], "work-elsewhere", text))
    return found


def _is_written(outline: Outline, name: str) -> bool:
    return name in outline.definers and not outline.is_unstarted(name)


def _is_untouched(outline: Outline, assignment: Assignment, known: set[str]) -> bool:
    for problem in assignment.problems:
        if not outline.is_unstarted(problem.name):
            return False
        first, last = outline.span(problem.name)
        kinds = {type(line) for line in outline.functions[problem.name].body}
        is_begun = ast.Raise in kinds and kinds & {ast.Assign, ast.Return, ast.Pass}
        if is_begun or PLACEHOLDER not in "".join(outline.lines[first - 1 : last]):
            return False
    return all(_is_given(part, known) for part in outline.parts)


def _is_given(part: Part, known: set[str]) -> bool:
    """Whether a starter has statements like this one: its names, imports and opening words."""
    if isinstance(part.node, ast.If):
        return bool(names_in(part.node.test) & {"__name__", "sys"})
    is_import = isinstance(part.node, (ast.Import, ast.ImportFrom))
    return is_import or part.name in known or bare_string(part.node) is not None


def _work_beside(path: str, assignment: Assignment, wanted: list[Problem]) -> tuple[str, list[str]]:
    """Return the file beside PATH that has code for most of the WANTED problems, and those."""
    folder, own = os.path.split(path)
    try:
        names = [name for name in os.listdir(folder or ".") if name != own and name[0] != "."]
    except OSError:
        return "", []
    names = [name for name in names if name.lower().endswith((".py", ".txt"))]
    names.sort(key=lambda name: (assignment.game not in name.lower(), name))
    signs = [f"def {p.name}(" for p in assignment.problems if p.name != "main"]  # Any script's.
    best: tuple[str, list[str]] = ("", [])
    for name in names[:MOST_SIBLINGS]:
        with suppress(Failure):
            other = os.path.join(folder, name)
            text = read_source(other).text if os.path.isfile(other) else ""
            work = [problem.name for problem in wanted if _has_code_for(problem, text)]
            if len(work) > len(best[1]) and any(sign in text for sign in signs):
                best = name, work
    return best


def _has_code_for(problem: Problem, text: str) -> bool:
    """Only the def is parsed, since the rest of a draft may not compile."""
    for rest in f"\n{text}".split(f"\ndef {problem.name}(")[1:3]:
        body = re.split(r"\n[^\s#)]", rest, maxsplit=1)[0]
        with suppress(*UNREADABLE):
            outline = Outline(f"def {problem.name}({body}")
            # Another game may have a function of the same name.
            is_alike = len(outline.parameters(problem.name)) == len(problem.parameters)
            if is_alike and _is_written(outline, problem.name):
                return True
    return False


def _defined_twice(outline: Outline) -> Iterator[Flaw]:
    for name, used in outline.functions.items():
        nodes = [part.node for part in outline.definers[name]]
        lines = [str(node.lineno) for node in nodes if isinstance(node, ast.FunctionDef)]
        if len(lines) > 1 and nodes[-1] is used and not used.decorator_list:
            times = "twice" if len(lines) == 2 else f"{len(lines)} times"
            empty = ", which has no answer in it" * outline.is_unstarted(name)
            text = (
                f"{name} is defined {times}, on lines {listed(lines[-MOST_OF_A_KIND:])}. Python "
                f"uses only the def on line {used.lineno}{empty}. Keep one def, with your code."
            )
            yield Flaw(name, "defined-twice", text, used.lineno)


def _misplaced(outline: Outline, problem: Problem, known: set[str]) -> list[Flaw]:
    """Return the ways in which PROBLEM's code has been typed where its function won't run it."""
    part = outline.part_at(outline.functions[problem.name].lineno)
    assert part
    return [*_nested(outline, part), *_cut_short(outline, part, known), *_in_quotes(outline, part)]


def _nested(outline: Outline, part: Part) -> Iterator[Flaw]:
    name = part.name
    for outer in outline.functions.values():
        for inner in outer.body:
            if not isinstance(inner, ast.FunctionDef) or inner.name != name:
                continue
            is_used = any(name in names_in(line) for line in outer.body if line is not inner)
            if not is_used and (outer is part.node or outline.is_unstarted(name)):
                text = (
                    f"{name} is defined twice, on line {part.node.lineno} and again inside "
                    f"{outer.name}, on line {inner.lineno}. Python never runs the inner one. Put "
                    f"its code straight under the def on line {part.node.lineno}, and delete it."
                )
                yield Flaw(name, "defined-twice", text, inner.lineno)


def _cut_short(outline: Outline, part: Part, known: set[str]) -> Iterator[Flaw]:
    end = outline.functions[part.name].body[-1]
    below = outline.parts[outline.parts.index(part) + 1 :][:MOST_OF_A_KIND]
    own = list(takewhile(lambda other: not _is_given(other, known), below))
    if not own or isinstance(end, (ast.Return, ast.While)) or getattr(end, "orelse", None):
        return
    for other in own:
        if line := _line_that_belongs(outline, part, other, isinstance(end, ast.Raise)):
            margin = f"line {own[0].first} starts at the left margin"
            text = f"{part.name} is cut short at line {part.last}, because {margin}. "
            if other.is_definition:
                text += (
                    f"So line {line} belongs to {other.name}, not to {part.name}. Move the def of "
                    f"{other.name}, with only its own lines, above the def of {part.name}."
                )
            else:
                text += f"Indent every line that belongs to {part.name}."
            yield Flaw(part.name, "cut-short", text, own[0].first)


def _line_that_belongs(outline: Outline, part: Part, other: Part, is_stub: bool) -> int:
    """Return a line of OTHER that can only have been meant for the function PART, or 0."""
    unbound = {name for name, _ in part.bindings()} - {name for name, _ in other.bindings()}
    unbound -= {*outline.definers, *vars(builtins)}
    uses = [name.lineno for name in other.all(ast.Name) if name.id in unbound]
    body: list[ast.stmt] = getattr(other.node, "body", [other.node])
    stubs = [n.lineno for n in body if isinstance(n, ast.Raise) and "Problem " in ast.unparse(n)]
    if not other.is_definition:
        return min(uses + stubs, default=0)
    # A helper may just lack a parameter, but it has no use for lines after its own return.
    returns = [last_line(line) for line in body if isinstance(line, ast.Return)]
    rest = [line.lineno for line in body if returns and line.lineno > returns[0]]
    if rest and uses and uses[-1] >= rest[0]:
        return rest[0]
    if is_stub or part.all(ast.Return) or not (stubs or outline.is_unstarted(part.name)):
        return 0
    return min(rest + stubs or uses, default=0)


def _in_quotes(outline: Outline, part: Part) -> Iterator[Flaw]:
    """Beside an answer, code in a docstring is only a note."""
    body = outline.functions[part.name].body if outline.is_unstarted(part.name) else []
    for string in (line for line in body if bare_string(line)):
        end = last_line(string)
        for number in range(string.lineno, end + 1):
            if _is_code(outline.lines[number - 1].strip(" \t\"'")):
                place = "the docstring of" if string is body[0] else "a string in"
                text = (
                    f"Line {number} is inside {place} {part.name}, so Python takes it as text and "
                    f"never runs it. Move your code below the closing quotes, on line {end}."
                )
                yield Flaw(part.name, "code-in-docstring", text, number)
                return


def _is_code(line: str) -> bool:
    if re.match(_CODE, line[:200]):
        for ending in ("", "\n pass"):
            with suppress(*UNREADABLE):
                return bool(Outline(line.removeprefix(">>> ") + ending))
    return False


def _changed_signature(given: GivenCode, problem: Problem) -> Iterator[Flaw]:
    name = problem.name
    if effect := given.effect_on_calls(name):
        line = given.outline.functions[name].lineno
        text = (
            f"The parameters of {name}, on line {line}, are not the starter's: {effect}. "
            f"Put them back as {problem.signature}."
        )
        yield Flaw(name, "changed-signature", text, line)


def _changed_constants(given: GivenCode) -> Iterator[Flaw]:
    outline = given.outline
    has_globals = any("global " in line for line in outline.lines)
    own = [p for p in outline.parts if has_globals and p.name not in given.scaffolding]
    for name, value in given.ours.numbers.items():
        mend = f"{name} = {value}"
        if line := given.line_of_change(name, own):
            text = f"Line {line} changes {name}, which was given as {value}. Keep it at {value}."
            for function in outline.functions.values():
                # A default keeps the value that it had at its def.
                if any(name in names_in(default) for default in function.args.defaults):
                    defaults = ", ".join(map(ast.unparse, function.args.defaults))
                    mend += f"\nif {function.name!r} in globals(): "
                    mend += f"{function.name}.__defaults__ = ({defaults},)"
            yield Flaw(name, "changed-given", text, line, mend)
        elif line == 0 and given.is_missed(name):
            text = f"The given constant {name} is missing. Put back this line, at the top: {mend}"
            yield Flaw(name, "changed-given", text, 0, mend)


def _changed_functions(given: GivenCode) -> Iterator[Flaw]:
    for name, ours in given.ours.functions.items():
        theirs = given.outline.functions.get(name)
        if name not in given.outline.definers and given.is_missed(name):
            text = f"The given function {name} is missing. Copy it back from the starter."
            yield Flaw(name, "changed-given", text, 0, ast.unparse(ours))
        elif theirs and given.is_broken(name):
            yield _changed(theirs, ours)


def reworded(outline: Outline, assignment: Assignment, used: Container[str]) -> Iterator[Flaw]:
    """Yield each USED given function that is written another way. A run shows if it matters."""
    for name, ours in given_outline(assignment).functions.items():
        theirs = outline.functions.get(name)
        if name in used and theirs and ast.dump(theirs.body[-1]) != ast.dump(ours.body[-1]):
            yield _changed(theirs, ours)


def _changed(theirs: ast.FunctionDef, ours: ast.FunctionDef) -> Flaw:
    text = (
        f"The given function {ours.name}, on line {theirs.lineno}, has been changed. "
        f"{_as_given(theirs, ours)} Copy it back from the starter."
    )
    return Flaw(ours.name, "changed-given", text, theirs.lineno, ast.unparse(ours))


def _as_given(theirs: ast.FunctionDef, ours: ast.FunctionDef) -> str:
    """Quote the first line of ours that theirs has lost, or else all of ours."""
    lines = [line.strip() for line in ast.unparse(ours).split("\n") if line]
    with suppress(RecursionError, ValueError):
        kept = [line.strip() for line in ast.unparse(theirs).split("\n")]
        lost = [line for line in lines if line not in kept and not line.startswith("def ")]
        if len(lost) == 1 and len(theirs.args.args) == len(ours.args.args):
            return f"It was given with the line `{lost[0]}`."
    return "It was given as these lines: " + ", ".join(f"`{line}`" for line in lines) + "."


class GivenCode:
    """A student's file, compared with what its starter fixed. Style is marked by this too."""

    def __init__(self, outline: Outline, assignment: Assignment) -> None:
        self.outline = outline
        self._free_defaults = assignment.project.free_defaults
        self.ours = given_outline(assignment)
        headings = _ours("".join(f"def {p.signature}: pass\n" for p in assignment.problems))
        self.signatures = {**headings.functions, **self.ours.functions}
        self.names = {*assignment.given, *self.signatures}
        self.scaffolding = self.names - self.signatures.keys()
        # Someone who began with an empty file had no starter to keep to.
        self.is_from_scratch = self.scaffolding.isdisjoint(part.name for part in outline.parts)

    def is_missed(self, name: str) -> bool:
        """Whether the lack of the given NAME matters: the file once had it, or uses it."""
        if "*" in self.outline.definers:
            return False
        return not self.is_from_scratch or any(name in part.uses for part in self.outline.parts)

    def has_signature(self, name: str, any_names: bool = False) -> bool:
        theirs, ours = self.outline.functions[name].args, self.signatures[name].args
        if _layout(theirs) != _layout(ours):
            return False
        return any_names or (
            _parameters(theirs) == _parameters(ours)
            and not any(len(new) == len(old) for _, new, old in self._other_defaults(name))
        )

    def _other_defaults(self, name: str) -> Iterator[tuple[str, list[Word], list[Word]]]:
        """Yield each of our parameters whose default differs, with their words and ours."""
        theirs, ours = self.outline.functions[name].args, self.signatures[name].args
        defaults = dict(enumerate(theirs.defaults, _layout(theirs)[0]))
        for place, default in enumerate(ours.defaults, _layout(ours)[0]):
            parameter = _parameters(ours)[place]
            if place in defaults and parameter not in self._free_defaults:
                new, old = (self._words(_under(value)) for value in (defaults[place], default))
                if new != old:
                    yield parameter, new, old

    def effect_on_calls(self, name: str) -> str:
        """Say what NAME's parameters do to a call of the starter's. New names alone do nothing."""
        args, original = self.outline.functions[name].args, self.signatures[name].args
        theirs, ours = _parameters(args), _parameters(original)
        for old, new in zip(ours, theirs):
            if old != new and old in theirs:
                added = "" if new in ours or len(theirs) <= len(ours) else "the added parameter "
                return f"the value meant for {old} lands in {added}{new}"
        if len(theirs) < len(ours) and not args.vararg:
            lost = [old for old in ours if old not in theirs]
            is_plain = len(lost) == len(ours) - len(theirs) and not args.kwonlyargs
            return f"they lack {listed(lost)}" if is_plain else "it takes too few arguments"
        fits = self.outline.accepts(name, _layout(original)[0], len(ours))
        added = " or ".join([*theirs[len(ours) :], *(arg.arg for arg in args.kwonlyargs)][:5])
        if added and not (fits and self.is_from_scratch):
            moved = [
                f"the value meant for {a} lands in {b}" for a, b in zip(ours, theirs) if a != b
            ]
            return f"there are more, and {moved[-1]}" if moved else f"the starter has no {added}"
        if not fits:
            return f"{theirs[_layout(original)[0]]} has lost its default"
        for parameter, words, given in self._other_defaults(name):
            if len(words) == len(given) or words == [("Call", "Call"), *given]:
                return f"{parameter} has another default"
        return ""

    def is_changed(self, name: str) -> bool:
        """Whether the tree shows that the given function NAME no longer does what it did."""
        theirs, ours = self.outline.definers[name][-1], self.ours.definers[name][-1]
        if not isinstance(theirs.node, ast.FunctionDef):
            return False
        is_edited = _is_one_edit(self._workings(theirs), self._workings(ours))
        return is_edited or _rests_on_other_parameters(theirs, ours) or _is_hollow(theirs)

    def is_broken(self, name: str) -> bool:
        """As is_changed, but with signs that cost no mark: other parameters, or other sums."""
        theirs, ours = self.outline.definers[name][-1], self.ours.definers[name][-1]
        if self.is_changed(name) or self.effect_on_calls(name):
            return True
        is_reworded = any(type(node.op) is ast.BitXor for node in theirs.all(ast.BinOp))
        if is_reworded or ours.all(ast.Call) or not isinstance(theirs.node, ast.FunctionDef):
            return False
        new, old = self._workings(theirs), self._workings(ours)
        takes_any = any(args.vararg for args in theirs.all(ast.arguments))
        takes_fewer = len(theirs.all(ast.arg)) < len(ours.all(ast.arg)) and not takes_any
        return takes_fewer or (new != old and _without_sums(new) == _without_sums(old))

    def line_of_change(self, name: str, own: Iterable[Part]) -> int | None:
        """Return the line that gives the constant NAME another value, or 0 if it is deleted."""
        if name not in self.outline.definers:
            return 0
        for part in own:
            for store in part.stores:
                if store.id == name and name in part.globals:
                    return store.lineno
        last, value = self.outline.definers[name][-1].node, self.ours.numbers[name]
        is_other = self.outline.numbers.get(name, value) != value
        return last.lineno if is_other or isinstance(last, ast.AugAssign) else None

    def _workings(self, part: Part) -> list[Word]:
        """Return the words that can bear on a result, which docstrings, prints and hints can't."""
        aside: set[ast.AST] = set()
        for node, parent in part.parents.items():
            is_heading = isinstance(parent, ast.FunctionDef) and not isinstance(node, ast.stmt)
            if parent in aside or is_heading or isinstance(node, (ast.Expr, ast.Assert, ast.Pass)):
                aside.add(node)
        variables = dict.fromkeys(name for name, _ in part.bindings())
        return self._words([node for node in part.parents if node not in aside], variables)

    def _words(self, nodes: Iterable[ast.AST], variables: Iterable[str] = ()) -> list[Word]:
        """Return NODES with each variable known by its place, and each constant by its value."""
        numbers = {**self.outline.numbers, **self.ours.numbers}
        meanings: dict[str, Word] = {name: ("number", value) for name, value in numbers.items()}
        meanings.update({name: ("variable", place) for place, name in enumerate(variables)})
        words: list[Word] = []
        for node in nodes:
            if isinstance(node, ast.Name):
                words.append(meanings.get(node.id, ("name", node.id)))
            elif isinstance(node, ast.Constant):
                words.append(("number", node.value))
            else:
                for part in [node.op] if hasattr(node, "op") else getattr(node, "ops", [node]):
                    word = type(part).__name__ + getattr(node, "attr", "")
                    words.append((type(node).__name__, _SYNONYMS.get(word, word)))
        return words


def _under(value: ast.expr) -> Iterable[ast.AST]:
    return Part(ast.copy_location(ast.Expr(value), value)).parents


def _parameters(args: ast.arguments) -> list[str]:
    return [arg.arg for arg in args.posonlyargs + args.args]


def _layout(args: ast.arguments) -> tuple[int, ...]:
    """Return what decides how a function can be called, other than its parameters' names."""
    required = len(_parameters(args)) - len(args.defaults)
    return required, bool(args.vararg), bool(args.kwarg), len(args.kwonlyargs)


def _without_sums(words: list[Word]) -> list[Word]:
    values = ("number", "variable", "Call")
    return [word for word in words if word[0] not in values and word[1] not in ("Add", "Sub")]


def _is_hollow(function: Part) -> bool:
    """Whether it returns nothing, or only what it gets from calling itself."""
    called = [getattr(line.value, "func", None) for line in function.all(ast.Return) if line.value]
    return all(function.name in (getattr(f, "id", ""), getattr(f, "attr", "")) for f in called)


def _is_one_edit(theirs: list[Word], ours: list[Word]) -> bool:
    """Whether these are our words with one replaced by another of its kind, or some cut out.

    To say the same in another way takes more than that.
    """
    if len(theirs) < len(ours):
        remaining = iter(ours)
        return all(word in remaining for word in theirs)
    replaced = [(new, old) for new, old in zip(theirs, ours) if new != old]
    return len(theirs) == len(ours) and [new[0] == old[0] for new, old in replaced] == [True]


def _rests_on_other_parameters(theirs: Part, ours: Part) -> bool:
    """Whether it ignores a parameter that ours needs, or answers by one that ours ignores."""
    deciding = [line.value for line in theirs.all(ast.Return) if line.value]
    deciding += [line.test for line in theirs.all(ast.If) if isinstance(line.body[-1], ast.Return)]
    answers_by = set().union(*map(names_in, deciding))
    return any(
        new.arg not in theirs.read if old.arg in ours.read else new.arg in answers_by
        for new, old in zip(theirs.all(ast.arg), ours.all(ast.arg))
    )
