"""Inside the worker: the ways of running a student's pig.py."""

from __future__ import annotations

import builtins
import dis
from functools import cache
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from hogkit.grading import probes
from hogkit.grading.harness import Facts, Harness, StopCase
from hogkit.pig.games import Script, spare_turns
from hogkit.pig.rigging import Rigging
from hogkit.pig.staging import Names, Staging, copied, data_in, is_same, perform, rehearsed
from hogkit.pig.typist import Coverage, Plan, Tried, Typist, search

_GAME = {"main", "play", "turn", "human"}
_A_VARIABLE = "<a variable>"
MOST_REPORTED = 20  # Prompts.


def prepare(harness: Harness) -> None:
    """Pig imports nothing of ours, so there is nothing to supply."""


def load(harness: Harness, facts: Facts, module: str, text: str, stand_ins: str) -> None:
    """Import TEXT, answering what its top level asks. A game that it starts gets no answers."""

    def import_with(typist: Typist) -> None:
        def answer() -> str:
            if _GAME.isdisjoint(name for _, name in harness.here()):
                try:
                    return typist.answer()
                except StopCase:
                    pass
            harness.trap("input", "input")()
            return ""

        harness.answer = answer
        probes.load(harness, facts, module, text, stand_ins)

    def attempt(plan: Plan, coverage: Coverage) -> Tried:
        typist, imported = Typist(harness, plan), False
        with coverage.trial():
            import_with(typist)
            imported = True
        return Tried(typist, [imported])

    typist = Typist(harness, {})
    try:
        import_with(typist)
    except (Exception, SystemExit):
        if not typist.typed:
            raise
        import_with(Typist(harness, search(harness, attempt).typist.plan))
    harness.kept.update({"stand-ins": stand_ins, "imported": copied(harness.names)})


def _set_up(harness: Harness, name: str, afresh: bool = False) -> tuple[Typist, Names]:
    """Give the function NAME the variables that the script has set by the time it is called.

    Those that the import set stay as the last case left them, unless AFRESH.
    """
    needs = _needs(harness, name)
    if _A_VARIABLE not in needs and not (name == "play" and "input" in needs):
        return Typist(harness, {}), {}  # As with most files, the script needn't be run.
    rehearsal = rehearsed(harness)
    variables = {
        **(data_in(harness.kept["imported"]) if afresh else {}),
        **({} if name == "play" else rehearsal.later),
        **rehearsal.variables,
    }
    for variable, value in copied(variables).items():
        harness.replace(variable, value)
    return Typist(harness, rehearsal.plan, rehearsal.typed), variables


def _needs(harness: Harness, name: str) -> set[str]:
    """Return the globals that NAME may use, and _A_VARIABLE if one is not a function or module."""
    found: set[str] = harness.kept.setdefault(f"{name} needs", set())
    waiting: list[Any] = [] if found else [name]
    while waiting:
        item = waiting.pop()
        if isinstance(item, CodeType):
            waiting += _globals_in(item)
        elif item not in found:
            found.add(item)
            value = harness.names.get(item, builtins if item in vars(builtins) else None)
            if isinstance(value, FunctionType) and value.__globals__ is harness.names:
                waiting.append(value.__code__)
            elif not isinstance(value, (FunctionType, BuiltinFunctionType, MethodType, ModuleType)):
                found.add(_A_VARIABLE)
    return found


@cache
def _globals_in(code: CodeType) -> list[Any]:
    """Return the global names that CODE reads, and the code of the functions inside it."""
    names = [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]
    return [*names, *(const for const in code.co_consts if isinstance(const, CodeType))]


def human(harness: Harness, facts: Facts, scores: tuple[int, ...], typed: str) -> Any:
    _set_up(harness, "human")
    facts["prompts"] = 0

    def type_it() -> str:
        facts["prompts"] += 1
        if facts["prompts"] > 1:
            raise StopCase
        facts["shown"] = harness.output.text()
        return typed

    harness.answer = type_it
    return harness.call("human", *scores)


def turn(harness: Harness, facts: Facts, arguments: tuple[int, ...], script: Script) -> Any:
    typist, _ = _set_up(harness, "turn")
    typist.in_a_game = True
    rigging = Rigging(harness, facts, typist, _needs(harness, "turn"))
    rigging.start(script, facts)
    return harness.call("turn", *arguments, rigging.strategy("strategy"))


def play(
    harness: Harness,
    facts: Facts,
    arguments: Any,
    scripts: list[Script],
    spare: int,
    *,
    alone: bool = False,
    afresh: bool = True,
) -> Any:
    """Have each call of turn follow the next of SCRIPTS, and then put up with SPARE more."""
    typist, variables = _set_up(harness, "play", afresh)
    rigging = Rigging(harness, facts, typist, _needs(harness, "play"))
    rigging.follow([*scripts, *spare_turns(spare)])
    first = rigging.strategy("strategy1")
    second = first if alone else rigging.strategy("strategy2")
    chance = harness.chance_used() if "rehearsal" in harness.kept else None
    result = harness.call("play", *arguments, first, second)
    if (typed := typist.earlier + typist.typed) and chance == harness.chance_used():
        facts["typed"] = typed[:MOST_REPORTED]
    if changed := [n for n, was in variables.items() if not is_same(was, harness.names.get(n))]:
        facts["changes"] = changed
    # A record of the student's own class is told by its fields.
    is_record = type(result).__module__ == "pig" and type(type(result)) is type
    return tuple(vars(result).values()) if is_record and hasattr(result, "__dict__") else result


def play_alone(harness: Harness, facts: Facts, *case: Any) -> Any:
    """Play with one and the same strategy in both seats."""
    return play(harness, facts, *case, alone=True)


def play_on(harness: Harness, facts: Facts, *case: Any) -> Any:
    """Play with the global variables as the last game left them."""
    return play(harness, facts, *case, afresh=False)


def main(harness: Harness, facts: Facts, ending: str, *forced: Any) -> None:
    """Run the script, and so main. See Staging for the game that it gets."""
    rehearsal = rehearsed(harness)
    perform(Staging(harness, facts, rehearsal.plan, ending, forced), rehearsal)


def starts_main(harness: Harness, facts: Facts, name: str) -> None:
    """Run the file with this __name__, and note the line from which main is called, if it is."""
    Staging(harness, facts, rehearsed(harness).plan, "").as_script(name, until_main=True)
