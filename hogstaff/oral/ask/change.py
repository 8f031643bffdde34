"""What changes if this line changes? The changed line is really run."""

from __future__ import annotations

import ast
import copy
import re
from collections.abc import Container, Iterable, Iterator
from itertools import islice

from hogstaff.oral.ask.accounts import is_sayable, result
from hogstaff.oral.calls import BEST_DICE
from hogstaff.oral.program import HogFile, without_comment
from hogstaff.oral.question import RAN, OralQuestion, code
from hogstaff.oral.runner import CallRun, CodeRunner

_LONGEST_LINE = 120
_OTHER_COMPARISONS: dict[type, list[type[ast.cmpop]]] = {
    ast.Eq: [ast.GtE, ast.LtE],
    ast.NotEq: [ast.Gt, ast.Lt],
    ast.Lt: [ast.LtE],
    ast.LtE: [ast.Lt],
    ast.Gt: [ast.GtE],
    ast.GtE: [ast.Gt],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
_OTHER_OPERATORS: dict[type, type[ast.operator]] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.Div: ast.FloorDiv,
    ast.FloorDiv: ast.Mod,
    ast.Mod: ast.FloorDiv,
}
_OTHER_FUNCTIONS = {"max": "min", "min": "max", "sum": "max", "any": "all", "all": "any"}


def changed_lines(program: HogFile, lines: set[int]) -> list[tuple[int, str]]:
    """Return other versions of LINES, each with its number, and indented as it is."""
    found = []
    for node in (node for node in program.own_nodes if node.lineno in lines):
        line = program.lines[node.lineno - 1]
        if node.lineno == node.end_lineno and len(line) <= _LONGEST_LINE:
            # The columns count bytes.
            start, end = line.encode()[: node.col_offset], line.encode()[node.end_col_offset :]
            for other in _versions(node):
                version = start.decode() + ast.unparse(other) + end.decode()
                found.append((node.lineno, version))
    return found


def _versions(node: ast.AST) -> Iterator[ast.AST]:
    def but(**fields: object) -> ast.AST:
        other = copy.copy(node)
        vars(other).update(fields)
        return other

    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        yield from (but(ops=[op()]) for op in _OTHER_COMPARISONS.get(type(node.ops[0]), ()))
    elif isinstance(node, ast.BoolOp):
        yield but(op=ast.Or() if isinstance(node.op, ast.And) else ast.And())
    elif isinstance(node, ast.BinOp) and type(node.op) in _OTHER_OPERATORS:
        yield but(op=_OTHER_OPERATORS[type(node.op)]())
    elif isinstance(node, ast.AugAssign):
        yield ast.Assign([node.target], node.value, lineno=0)
    elif isinstance(node, ast.Assign) and isinstance(getattr(node.value, "value", None), int):
        start = node.value.value  # type: ignore[attr-defined]
        yield but(value=ast.Constant(not start if isinstance(start, bool) else start + 1))
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        if node.func.id in _OTHER_FUNCTIONS:
            yield but(func=ast.Name(_OTHER_FUNCTIONS[node.func.id], ast.Load()))
        elif node.func.id == "range" and len(node.args) == 1:
            yield but(args=[ast.Constant(1), *node.args])
        elif len(node.args) == 2 and all(isinstance(arg, ast.Name) for arg in node.args):
            yield but(args=node.args[::-1])


KIND = "Change"
_MOST_CALLS = 8
_MOST_TRIED = 25  # Changes for the calls of one function.
_LONGEST_RUN = 80  # Lines.


def changes(
    runner: CodeRunner, functions: Iterable[str], lines: Container[int]
) -> Iterator[OralQuestion]:
    """Yield changes to LINES that alter a call of the first of FUNCTIONS, while it has any."""
    # Each call of BEST_DICE takes thousands of rolls, and a search makes many calls.
    for function in (f for f in functions if runner.program.is_written(f) and f != BEST_DICE):
        tried = map(runner.run, islice(runner.unasked(function), _MOST_CALLS))
        runs = [run for run in tried if run and run.is_right and _is_followable(run)]
        reached = {line for run in runs for line in run.trace.lines if line in lines}
        waiting = changed_lines(runner.program, reached)
        runner.chance.shuffle(waiting)
        used: set[int] = set()
        for _ in range(min(len(waiting), _MOST_TRIED)):
            line, version = change = min(waiting, key=lambda change: change[0] in used)
            waiting.remove(change)
            if question := _try(runner, runs, line, version):
                used.add(line)
                yield question


def _is_followable(run: CallRun) -> bool:
    is_short = run.trace.length <= _LONGEST_RUN and is_sayable(repr(run.value))
    return run.returned and not run.varies and is_short


def _try(runner: CodeRunner, runs: list[CallRun], line: int, version: str) -> OralQuestion | None:
    for before in (run for run in runs if line in run.trace.lines and run.call not in runner.asked):
        after = runner.run(before.call, (line, version))
        if not (after and after.returned):
            break
        if _is_followable(after) and after.value != before.value:
            runner.asked.add(before.call)
            text = (
                f"Suppose that line {line} read {code(without_comment(version))} instead of "
                f"{code(runner.program.code(line))}. What would {before.call} return then?"
            )
            key = f"As it is, it {result(before)}. Changed, it {result(after)}."
            return OralQuestion(
                KIND, text, [(RAN, key + _on_reaching(before, line, version))], [line]
            )
    return None


def _on_reaching(run: CallRun, line: int, version: str) -> str:
    """Say what the variables in VERSION held when RUN first came to LINE."""
    held: dict[int, dict[str, str]] = {}  # By call.
    for step in run.trace.steps:
        if step.line == line:
            words, before = re.findall(r"\w+", version), held.get(step.call, {})
            shown = [code(f"{n} = {v}") for n, v in before.items() if n in words and is_sayable(v)]
            return f" On first reaching line {line}: {', '.join(shown)}." if shown else ""
        held[step.call] = step.held
    return ""
