"""What the starter fixes: signatures, given functions and constants, and the calls it asks for.

Given code may be reworded, and nothing here works out what it returns. So a change is charged
only where the tree shows it. One that breaks the game is for the checks to find.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from functools import cache

from hogkit.grading.outline import Outline, Part, names_in
from hogkit.grading.results import Finding
from hogkit.style.program import StudentProgram, called_name, pieces
from hogkit.style.repeats import tokens
from hogkit.style.starters import PIG

Word = tuple[str, object]  # A kind and a value, such as ("number", 100).

# No game ends level, and a player's number is 0 or 1.
_SYNONYMS = {"GtE": "Gt", "BitXor": "Sub"}


def missing_calls(program: StudentProgram) -> Iterator[Finding]:
    for name in program.marked:
        for missing in program.missing_calls(name):
            message = f"{name} never uses {missing}: call it, rather than doing its job again."
            yield Finding(program.outline.definers[name][-1].node.lineno, "missing-call", message)


def changed_signatures(program: StudentProgram) -> Iterator[Finding]:
    for name in (*program.marked, *program.starter.functions):
        function = program.outline.functions.get(name)
        signature = program.signatures[name]
        if function and not _has_signature(program, function.args, _arguments(signature)):
            message = f"The parameters of {name} have changed: put back {name}({signature})."
            yield Finding(function.lineno, "changed-signature", message)


def _has_signature(program: StudentProgram, theirs: ast.arguments, ours: ast.arguments) -> bool:
    if _layout(theirs) != _layout(ours):
        return False
    if _is_from_scratch(program):
        return True
    names = _parameters(ours)
    return _parameters(theirs) == names and not any(
        name != "num_samples" and _is_other_value(program, *defaults)
        for name, *defaults in zip(names[::-1], theirs.defaults[::-1], ours.defaults[::-1])
    )


@cache
def _arguments(signature: str) -> ast.arguments:
    return Outline(f"def ours({signature}): pass").functions["ours"].args


def _parameters(args: ast.arguments) -> list[str]:
    return [arg.arg for arg in args.posonlyargs + args.args]


def _layout(args: ast.arguments) -> tuple[int, ...]:
    """Return what decides how a function can be called, other than its parameters' names."""
    required = len(_parameters(args)) - len(args.defaults)
    return required, bool(args.vararg), bool(args.kwarg), len(args.kwonlyargs)


def _is_other_value(program: StudentProgram, theirs: ast.expr, ours: ast.expr) -> bool:
    """Whether a default has our form with something else in it, as 50 has for 100."""
    their_words, our_words = (_words(program, pieces(value), ()) for value in (theirs, ours))
    return len(their_words) == len(our_words) and their_words != our_words


def _is_from_scratch(program: StudentProgram) -> bool:
    """Whether this is Pig written in an empty file, by someone who had no starter to keep to."""
    scaffolding = program.given - program.starter.functions.keys()
    return program.starter is PIG and scaffolding.isdisjoint(program.named)


def changed_functions(program: StudentProgram) -> Iterator[Finding]:
    for ours in program.starter.outline.parts:
        definers = program.outline.definers.get(ours.name)
        if not definers and not _is_from_scratch(program):
            message = f"The given function {ours.name} is missing: copy it back from the starter."
            yield Finding(0, "changed-given", message)
        elif definers and _is_changed(program, theirs := definers[-1], ours):
            message = (
                f"The given function {ours.name} has been changed: copy it back from the starter."
            )
            yield Finding(theirs.node.lineno, "changed-given", message)


def _is_changed(program: StudentProgram, theirs: Part, ours: Part) -> bool:
    if not isinstance(theirs.node, ast.FunctionDef) or theirs in program.excess:
        return False
    words = [_words(program, _workings(part), _variables(part)) for part in (theirs, ours)]
    return _is_one_edit(*words) or _rests_on_other_parameters(theirs, ours) or _is_hollow(theirs)


def _is_hollow(function: Part) -> bool:
    """Whether it returns nothing, or only what it gets from calling itself."""
    results = [line.value for line in function.all(ast.Return) if line.value]
    return all(called_name(result) == function.name for result in results)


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


def _workings(part: Part) -> list[ast.AST]:
    """Return the nodes that can bear on a result, which docstrings, prints and hints can't."""
    aside: set[ast.AST] = set()
    for node, parent in part.parents.items():
        is_heading = isinstance(parent, ast.FunctionDef) and not isinstance(node, ast.stmt)
        if parent in aside or is_heading or isinstance(node, (ast.Expr, ast.Assert, ast.Pass)):
            aside.add(node)
    return [node for node in part.parents if node not in aside]


def _variables(part: Part) -> list[str]:
    return list(dict.fromkeys(name for name, _ in part.bindings()))


def _words(program: StudentProgram, nodes: list[ast.AST], variables: Sequence[str]) -> list[Word]:
    """Return NODES with each variable known by its place, and each constant by its value."""
    meanings: dict[str, Word] = {
        name: ("number", value)
        for name, value in {**program.numbers, **program.starter.constants}.items()
    }
    meanings.update({name: ("variable", place) for place, name in enumerate(variables)})
    words: list[Word] = []
    for node in nodes:
        if isinstance(node, ast.Name):
            words.append(meanings.get(node.id, ("name", node.id)))
        elif isinstance(node, ast.Constant):
            words.append(("number", node.value))
        else:
            words += [(type(node).__name__, _SYNONYMS.get(t, t)) for t in tokens(node, ())]
    return words


def changed_constants(program: StudentProgram) -> Iterator[Finding]:
    for name, value in program.starter.constants.items():
        line = _line_of_change(program, name, value)
        if line is not None:
            message = (
                f"The given constant {name} must stay at {value}: "
                "if you want another value, make a constant of your own."
            )
            yield Finding(line, "changed-given", message)


def _line_of_change(program: StudentProgram, name: str, value: int) -> int | None:
    """Return the line that gives NAME another value, or 0 if it has been deleted."""
    if name not in program.outline.definers:
        return 0
    for part in program.own:
        for store in part.stores:
            if store.id == name and name in part.globals:
                return store.lineno
    last = program.outline.definers[name][-1].node
    is_changed = isinstance(last, ast.AugAssign) or program.numbers.get(name, value) != value
    return last.lineno if is_changed else None
