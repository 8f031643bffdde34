"""Prove the checks by mutation: every changed answer must fail, or be listed with its reason.

python tools/mutate.py [hog] [pig] [--course FILE]    (needs: pip install ".[mutation]")

The mutants are Cosmic Ray's. Two slips that it lacks are added: a lost line, and a wrong variable.
"""

from __future__ import annotations

import argparse
import ast
import re
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import parso
from cosmic_ray import plugins
from cosmic_ray.ast import ast_nodes
from cosmic_ray.mutating import mutate_code

from hogkit.engine.results import FAULT, PASSED, Failure
from hogkit.engine.run import Grading, Options
from hogkit.engine.source import Source
from hogstaff.commands import add_course_argument
from hogstaff.course import Course, read_course

ROOT = Path(__file__).resolve().parent.parent

LAST_PROBLEM = {"hog": 8, "pig": 7}  # Hog's problem 9 has no one right answer.
SURVIVORS = Path(__file__).with_name("survivors.txt")


class Mutant(NamedTuple):
    game: str
    problem: int
    maker: str
    line: int
    text: str
    change: str


def answer_lines(text: str, last: int) -> dict[int, int]:
    """Return the problem that each line of an answer belongs to."""
    lines, problem = {}, 0
    for number, line in enumerate(text.split("\n"), 1):
        if marker := re.match(r"\s*# (BEGIN|END) SOLUTION (\d+)", line):
            problem = int(marker[2]) if marker[1] == "BEGIN" else 0
        elif 0 < problem <= last:
            lines[number] = problem
    return lines


def cosmic_ray(text: str, lines: dict[int, int]) -> Iterator[tuple[int, str]]:
    parse: Any = parso.parse  # Untyped, where it is installed.
    nodes = list(ast_nodes(parse(text)))
    for name in plugins.operator_names():
        kind = plugins.get_operator(name)
        if kind.arguments():
            continue
        places = [start[0] for node in nodes for start, _ in kind().mutation_positions(node)]
        for occurrence, line in enumerate(places):
            if line in lines:
                yield line, mutate_code(text, kind(), occurrence)


def slips(text: str, lines: dict[int, int]) -> Iterator[tuple[int, str]]:
    def replaced(node: ast.stmt | ast.expr, new: str) -> tuple[int, str]:
        rows = text.split("\n")
        row = rows[node.lineno - 1]
        rows[node.lineno - 1] = row[: node.col_offset] + new + row[node.end_col_offset :]
        return node.lineno, "\n".join(rows)

    for function in (node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)):
        nodes = list(ast.walk(function))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        variables = {node.arg for node in nodes if isinstance(node, ast.arg)}
        variables |= {name.id for name in names if isinstance(name.ctx, ast.Store)} - {"_"}
        for name in names:
            if name.lineno in lines and name.id in variables and isinstance(name.ctx, ast.Load):
                yield from (replaced(name, other) for other in sorted(variables - {name.id}))
        for node in nodes:
            simple = isinstance(node, (ast.Assign, ast.AugAssign, ast.Return, ast.Break, ast.Expr))
            if simple and isinstance(node, ast.stmt) and node.lineno in lines:
                is_docstring = isinstance(getattr(node, "value", None), ast.Constant)
                if not (is_docstring and isinstance(node, ast.Expr)):
                    yield replaced(node, "pass")


def mutants(game: str, text: str) -> Iterator[Mutant]:
    lines, seen = answer_lines(text, LAST_PROBLEM[game]), {text}
    for maker in (cosmic_ray, slips):
        for line, mutated in maker(text, lines):
            if mutated not in seen:
                seen.add(mutated)
                old, new = (version.split("\n")[line - 1].strip() for version in (text, mutated))
                yield Mutant(game, lines[line], maker.__name__, line, mutated, f"{old}  ->  {new}")


def fate(course: Course, mutant: Mutant) -> str:
    """Return "caught" if the checks that students have fail the mutant's problem, or a later one.

    A Pig play that returns other values is right by itself, and shows up in main.
    """
    assignment = course.assignment(mutant.game)
    with assignment.student(Source("mutant.py", mutant.text.encode())) as student:
        try:
            student.load()
        except Failure:
            return "caught"
        grading = Grading(assignment, student, Options(), stop_at_failure=True)
        for problem in assignment.problems[mutant.problem - 1 : LAST_PROBLEM[mutant.game]]:
            if (status := grading.verdict(problem).status) != PASSED:
                return "broke the grader" if status == FAULT else "caught"
    return "survived"


def read_reasons() -> list[tuple[str, str]]:
    """Return each (pattern, reason): a reason is a line, and its patterns are indented under it."""
    reasons, reason = [], ""
    for line in SURVIVORS.read_text(encoding="utf-8").splitlines():
        if line.startswith(" "):
            reasons.append((".*".join(map(re.escape, line.strip().split("..."))), reason))
        elif line and not line.startswith("#"):
            reason = line
    return reasons


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(description="Prove the checks by mutation.")
    parser.add_argument("games", nargs="*", metavar="GAME", help="hog, pig or, by default, both")
    add_course_argument(parser)
    args = parser.parse_args(argv)
    course, games = read_course(args.course), args.games or LAST_PROBLEM
    everything = [each for game in games for each in mutants(game, course.solution(game))]
    reasons = read_reasons()
    totals: Counter[tuple[str, str, str]] = Counter()
    explained: Counter[str] = Counter()
    with ProcessPoolExecutor() as pool:
        fates = pool.map(partial(fate, course), everything, chunksize=40)
        for mutant, outcome in zip(everything, fates):
            fitting = (why for pattern, why in reasons if re.fullmatch(pattern, mutant.change))
            if outcome == "survived" and (reason := next(fitting, "")):
                explained[reason] += 1
            elif outcome != "caught":
                print(f"{mutant.game}.py:{mutant.line} {outcome}: {mutant.change}", flush=True)
                outcome = "UNEXPLAINED"
            totals[mutant.game, mutant.maker, outcome] += 1
    for key, number in sorted(totals.items()):
        print(f"{number:5}", *key)
    for reason, number in explained.most_common():
        print(f"{number:5} survived: {reason}")
    return int(any(outcome == "UNEXPLAINED" for *_, outcome in totals))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
