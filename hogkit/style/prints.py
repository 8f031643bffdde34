"""Prints and debugging tools that were left in."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from hogkit.engine.outline import Part, called_name
from hogkit.engine.results import Finding
from hogkit.style.program import StudentProgram, blocks, pieces, wording

_TOOLS = {"breakpoint", "set_trace", "interact", "log_current_line", "log", "trace"}
_DEBUG_WORDS = re.compile(
    r"\b(debug(ging)?\d*|dbg|asdf\w*|xxx+)\b"
    r"|^\W*((got|get|made it|reached|i am|i'm|we are|we're|in) )?(to )?here\W*\d*\W*$"
    r"|^\W*(test(ing)?|check(point)?|trace|foo|blah|works|it works)\W*\d*\W*$"
    r"|^\W*(in|inside|entering|entered|calling)( the)?( \w+)? (loop|function|if|else)\b",
    re.IGNORECASE,
)


def debugging_tools(program: StudentProgram) -> Iterator[Finding]:
    elsewhere = set(program.named) | {
        alias.asname or alias.name
        for part in program.parts
        for line in part.all(ast.ImportFrom)
        if line.module not in ("ucb", "pdb", "code")
        for alias in line.names
    }
    tools = _TOOLS - elsewhere
    for part in judged_parts(program):
        local = {name for name, _ in part.bindings()}
        uses = [call.func for call in part.all(ast.Call) if not _is_logarithm(part, call)]
        uses += [use for node in part.all(ast.FunctionDef) for use in node.decorator_list]
        for use in uses:
            name = getattr(use, "id", "")
            if isinstance(use, ast.Attribute) and getattr(use.value, "id", "") in ("ucb", "pdb"):
                name = use.attr
            if name in tools and name not in local:
                message = f"{name} is a debugging tool: take it out before you hand in."
                yield Finding(use.lineno, "debug-tool", message)


def _is_logarithm(part: Part, call: ast.Call) -> bool:
    return called_name(call) == "log" and not isinstance(part.parents[call], ast.Expr)


def judged_parts(program: StudentProgram) -> list[Part]:
    """Return what runs in a game or at import. Any experiments may print what they like."""
    if not program.style.has_experiments:
        return program.watched + program.own
    used = program.reach(program.signatures)
    given = [part for part in program.watched if part.name]
    return given + [part for part in program.own if part.name in used or not part.is_definition]


def prints_in(program: StudentProgram, part: Part) -> list[ast.Call]:
    """Return the prints, but not one that stands where a return belongs: the checks judge that."""
    calls = [call for call in part.all(ast.Call) if _is_print(call)]
    answers = _printed_answers(program, part) if calls else set()
    return [call for call in calls if call not in answers or is_debugging(call)]


def _printed_answers(program: StudentProgram, part: Part) -> set[ast.AST]:
    """Return the calls that end a function which should give a value, or a branch of one."""
    returns = [line.value for line in part.all(ast.Return) if line.value]
    if not isinstance(part.node, ast.FunctionDef) or part.name not in program.valued:
        return set()
    if not returns:
        return set(part.all(ast.Call))
    ends = {function.body[-1] for function in part.all(ast.FunctionDef)}
    looping: set[ast.AST] = set()
    for owner, block in blocks(part):  # Each block comes before those inside it.
        if owner in looping or isinstance(owner, (ast.For, ast.While)):
            looping.update(block)
        is_choice = isinstance(owner, ast.If) and owner not in looping and _shows_a_value(block)
        if owner in ends or is_choice:
            ends.add(block[-1])
        ends.update(line for line, after in zip(block, block[1:]) if _is_bare_return(after))
    return {*returns, *(line.value for line in ends if isinstance(line, ast.Expr))}


def _shows_a_value(block: list[ast.stmt]) -> bool:
    """Whether a block is only one call, of one thing that is not text, as print(1) is."""
    call = block[0].value if len(block) == 1 and isinstance(block[0], ast.Expr) else None
    return isinstance(call, ast.Call) and len(call.args) == 1 and not wording(call)


def _is_bare_return(line: ast.stmt) -> bool:
    return isinstance(line, ast.Return) and getattr(line.value, "value", line.value) is None


def _is_print(call: ast.Call) -> bool:
    if called_name(call) == "write":
        return getattr(getattr(call.func, "value", None), "attr", "") in ("stdout", "stderr")
    return called_name(call) in ("print", "pprint")


def stray_print(call: ast.Call) -> Finding:
    message = "This print looks left over from debugging: remove it."
    return Finding(call.lineno, "debug-print", message)


def asked_to_print(program: StudentProgram) -> set[str]:
    """Return the problems with a check on what they print, such as one that a course has added."""
    return {
        name
        for name, problem in program.problems.items()
        if any("print" in label.lower() for _, label, _, _ in problem.labelled_checks())
    }


def is_debugging(call: ast.Call) -> bool:
    """Whether the print says so, or shows a type or all the variables."""
    inner = set(map(called_name, pieces(call)))
    return bool(inner & {"type", "locals", "vars"} or _DEBUG_WORDS.search(wording(call)))
