"""Causes that are found by experiment: change the file in one way, and run the check again."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from hogkit.grading.assignment import Problem
from hogkit.grading.flaws import Flaw
from hogkit.grading.outline import Outline, Part, callee, last_line
from hogkit.grading.results import Failure, Place

MOST_TRIED = 6
_TEXT_METHODS = {"lower", "upper", "strip", "casefold"}
# A statement that changes nothing, and the value that may be meant for the name in it.
_UNKEPT = {
    r"(?P<name>\w+) == (.*)": r"\2",
    r"(?P<name>\w+) [-+] .*": r"\g<0>",
    r"(?:int|float)\((?P<name>\w+)\)": r"\g<0>",
    rf"(?P<name>\w+)\.(?:{'|'.join(sorted(_TEXT_METHODS))})\(\).*": r"\g<0>",
}

Slip = tuple[str, str, ast.expr, str]  # A diagnosis, its cause, where it is, and what may be meant.


class Mend(NamedTuple):
    diagnosis: str
    cause: str
    line: int
    text: str  # The whole file, mended.

    def explains(self, failure: Failure, outline: Outline) -> None:
        name = outline.function_at(self.line)
        failure.because(self.diagnosis, self.cause).line = self.line
        failure.places = [Place(name, *outline.span(name))] if name else []


def mends(
    outline: Outline, text: str, problem: Problem, own: Collection[str], flaws: Sequence[Flaw]
) -> Iterator[Mend]:
    """Yield what is worth trying on TEXT, for a failure of PROBLEM and its OWN helpers."""
    used = outline.reach([problem.name])
    given = [flaw for flaw in flaws if flaw.mend and flaw.name in used]
    for chosen in [*([flaw] for flaw in given), *[given] * (len(given) > 1)]:
        cause = " ".join(flaw.text for flaw in chosen)
        put_back = "\n".join([text, *(flaw.mend for flaw in chosen)])
        yield Mend(chosen[0].diagnosis, cause, chosen[0].line, put_back)
    for flaw in flaws:
        if (flaw.name, flaw.diagnosis) == (problem.name, "changed-signature"):
            adapted = text + _with_our_signature(outline, problem)
            yield Mend(flaw.diagnosis, flaw.text, flaw.line, adapted)
    parts = [part for part in outline.parts if part.name in own and part.is_definition]
    finders = _in_conditions, _uncalled, _unkept, _called_early
    slips = (slip for find in finders for part in parts for slip in find(part))
    for diagnosis, cause, node, code in islice(slips, MOST_TRIED):
        cause = f"On line {node.lineno}, {cause}"
        yield Mend(diagnosis, cause, node.lineno, _rewritten(text, node, code))


def _with_our_signature(outline: Outline, problem: Problem) -> str:
    """Return code that takes the starter's arguments, and passes each one to its namesake."""
    names = [name.rstrip("=") for name in problem.parameters]
    theirs = {name.rstrip("=") for name in outline.parameters(problem.name)}
    passed = ", ".join(f"{name}={name}" if theirs >= {*names} else name for name in names)
    return f"\n_theirs = {problem.name}\ndef {problem.signature}: return _theirs({passed})\n"


def _rewritten(text: str, node: ast.expr, code: str) -> str:
    lines = text.encode().split(b"\n")  # The columns count bytes.
    first, last = node.lineno - 1, last_line(node) - 1
    before, after = lines[first][: node.col_offset], lines[last][node.end_col_offset :]
    lines[first : last + 1] = [before + f"({code})".encode() + after]
    return b"\n".join(lines).decode()


def _in_conditions(part: Part) -> Iterator[Slip]:
    """Yield each condition that may not mean what it says."""
    for joined in part.all(ast.BoolOp):
        word, around = type(joined.op).__name__.lower(), part.parents[joined]
        tests = [side for side in joined.values if isinstance(side, ast.Compare)]
        values = (side for side in joined.values if isinstance(side, _VALUES))
        bare = next((ast.unparse(side) for side in values if getattr(side, "value", True)), "")
        whole = around if isinstance(around, ast.Compare) else joined
        if bare and (tests or whole is around):
            sides = [
                side if side in tests else _compared(side, [*tests, whole][0], joined)
                for side in joined.values
            ]
            cause = (
                f"`{ast.unparse(joined)[:60]}` is worked out first, and gives just one of its "
                "values, so only that one is compared. Write the comparison out for each."
                if whole is around
                else f"`{bare[:40]}` is a whole side of `{word}`, so it is compared with nothing: "
                "by itself it counts as true, unless it is 0 or empty. Write the comparison out "
                "on each side."
            )
            # What is True or False already needs no comparison, so that is left as it is.
            as_it_is = f"({ast.unparse(whole)}) if ({bare}).__class__ is True.__class__ else "
            for operator in (ast.Or(), ast.And()):
                code = as_it_is + ast.unparse(ast.BoolOp(operator, sides))
                yield "or-without-comparison", cause, whole, code
        elif word == "or" and len(tests) == 2 and _differs_from_either(*tests):
            cause = "one side of the `or` is always true: nothing equals two different values."
            yield "or-for-and", cause, joined, ast.unparse(ast.BoolOp(ast.And(), joined.values))


def _uncalled(part: Part) -> Iterator[Slip]:
    """Yield each method of text, and each inner function in a test, that has no brackets."""
    for method in (node for node in part.all(ast.Attribute) if node.attr in _TEXT_METHODS):
        if getattr(part.parents[method], "func", None) is not method:
            cause = f".{method.attr} is the method itself. To call it, write .{method.attr}()."
            yield "method-not-called", cause, method, f"{ast.unparse(method)}()"
    for name in (inner.name for inner in part.all(ast.FunctionDef) if not inner.args.args):
        for load in part.loads(name):
            if isinstance(part.parents[load], (ast.If, ast.While, ast.UnaryOp, ast.BoolOp)):
                cause = f"{name} is the function itself, which counts as true. Write {name}()."
                yield "function-not-called", cause, load, f"{name}()"


def _called_early(part: Part) -> Iterator[Slip]:
    """Yield each call that is given the result of `f()`, and may need f."""
    for call in (c for c in part.all(ast.Call) if callee(c) and callee(c) not in vars(builtins)):
        given = [a.func if isinstance(a, ast.Call) and not a.args else a for a in call.args]
        if early := [old for old, new in zip(call.args, given) if old is not new]:
            cause = (
                f"the brackets in `{ast.unparse(early[0])[:60]}` call the function at once, but "
                f"{callee(call)} needs the function itself. Leave them off."
            )
            code = ast.unparse(ast.Call(call.func, given, call.keywords))
            yield "called-too-early", cause, call, code


def _unkept(part: Part) -> Iterator[Slip]:
    """Yield each statement that works out a variable's new value, and does nothing with it."""
    for value in (line.value for line in part.all(ast.Expr)):
        code = ast.unparse(value)
        for pattern, meant in _UNKEPT.items():
            if match := re.fullmatch(pattern, code):
                name, new = match["name"], match.expand(meant)
                cause = (
                    f"`{code[:60]}` is worked out and then lost. To change {name}, assign to it, "
                    f"with `{name} = ` and the new value."
                )
                yield "result-not-kept", cause, value, f"{name} := {new}"


_VALUES = (ast.Name, ast.Subscript, ast.Constant, ast.BinOp)


def _compared(value: ast.expr, like: ast.expr, joined: ast.BoolOp) -> ast.expr:
    """Return the comparison LIKE, with VALUE on the side of it on which VALUE was written."""
    assert isinstance(like, ast.Compare)
    is_before = (value.lineno, value.col_offset) < (like.lineno, like.col_offset)
    if like.left is joined or is_before:
        return ast.Compare(value, like.ops[:1], like.comparators[:1])
    return ast.Compare(like.left, like.ops[:1], [value])


def _differs_from_either(left: ast.Compare, right: ast.Compare) -> bool:
    unequal = all(isinstance(side.ops[0], ast.NotEq) for side in (left, right))
    return unequal and ast.dump(left.left) == ast.dump(right.left)
