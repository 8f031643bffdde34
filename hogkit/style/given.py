"""What the starter fixes: signatures, given functions and constants, and the calls it asks for."""

from __future__ import annotations

from collections.abc import Iterator

from hogkit.engine.flaws import GivenCode
from hogkit.engine.results import Finding
from hogkit.style.program import StudentProgram


def missing_calls(program: StudentProgram) -> Iterator[Finding]:
    for name in program.marked:
        for missing in program.missing_calls(name):
            message = f"{name} never uses {missing}: call it, rather than doing its job again."
            yield Finding(program.outline.definers[name][-1].node.lineno, "missing-call", message)


def changed_signatures(program: StudentProgram) -> Iterator[Finding]:
    given = GivenCode(program.outline, program.assignment)
    any_names = not program.style.needs_starter and given.is_from_scratch
    for name in (*program.marked, *program.starter.functions):
        function = program.outline.functions.get(name)
        if function and not given.has_signature(name, any_names):
            signature = program.signatures[name]
            message = f"The parameters of {name} have changed: put back {name}({signature})."
            yield Finding(function.lineno, "changed-signature", message)


def changed_functions(program: StudentProgram) -> Iterator[Finding]:
    given = GivenCode(program.outline, program.assignment)
    for name in program.starter.functions:
        definers = program.outline.definers.get(name)
        if not definers and (program.style.needs_starter or not given.is_from_scratch):
            message = f"The given function {name} is missing: copy it back from the starter."
            yield Finding(0, "changed-given", message)
        elif definers and definers[-1] not in program.excess and given.is_changed(name):
            message = f"The given function {name} has been changed: copy it back from the starter."
            yield Finding(definers[-1].node.lineno, "changed-given", message)


def changed_constants(program: StudentProgram) -> Iterator[Finding]:
    given = GivenCode(program.outline, program.assignment)
    for name, value in program.starter.numbers.items():
        line = given.line_of_change(name, program.own)
        if line is not None:
            message = (
                f"The given constant {name} must stay at {value}: "
                "if you want another value, make a constant of your own."
            )
            yield Finding(line, "changed-given", message)
