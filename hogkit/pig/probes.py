"""Inside the worker: the ways of running a student's pig.py."""

from __future__ import annotations

import builtins
import dis
from types import CodeType, FunctionType, ModuleType
from typing import Any

from hogkit.grading import probes
from hogkit.grading.harness import Facts, Harness, StopCase
from hogkit.pig.replay import Script, spare_turns
from hogkit.pig.rigging import Rigging
from hogkit.pig.staging import Staging, copied, perform, rehearsed
from hogkit.pig.typist import Coverage, Plan, Tried, Typist, search

_GAME = {"main", "play", "turn", "human"}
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


def _set_up(harness: Harness, name: str) -> Typist:
    """Give the function NAME the variables that the script has set by the time it is called."""
    if (key := f"{name} stands alone") not in harness.kept:
        harness.kept[key] = _stands_alone(harness, name)
    if harness.kept[key]:
        return Typist(harness, {})
    rehearsal = rehearsed(harness)
    variables = (
        rehearsal.variables if name == "play" else {**rehearsal.later, **rehearsal.variables}
    )
    for variable, value in copied(variables).items():
        harness.replace(variable, value)
    return Typist(harness, rehearsal.plan, rehearsal.typed)


def _stands_alone(harness: Harness, name: str) -> bool:
    """Whether NAME uses only functions and modules, as most do. Then the script needn't be run."""
    built_in = vars(builtins).keys() - ({"input"} if name == "play" else set())
    seen: set[str] = set()
    waiting: list[Any] = [name]
    while waiting:
        item = waiting.pop()
        if isinstance(item, CodeType):
            waiting += (const for const in item.co_consts if isinstance(const, CodeType))
            waiting += (
                op.argval for op in dis.get_instructions(item) if op.opname == "LOAD_GLOBAL"
            )
        elif item not in seen:
            seen.add(item)
            value = harness.names.get(item)
            if isinstance(value, FunctionType):
                waiting += [value.__code__] * (value.__globals__ is harness.names)
            elif not isinstance(value, ModuleType) and (
                item in harness.names or item not in built_in
            ):
                return False
    return True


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
    typist = _set_up(harness, "turn")
    typist.in_a_game = True
    rigging = Rigging(harness, facts, typist)
    rigging.start(script, facts)
    return harness.call("turn", *arguments, rigging.strategy("strategy"))


def play(
    harness: Harness,
    facts: Facts,
    arguments: Any,
    scripts: list[Script],
    spare: int,
    alone: bool = False,
) -> Any:
    """Have each call of turn follow the next of SCRIPTS, and then put up with SPARE more."""
    typist = _set_up(harness, "play")
    rigging = Rigging(harness, facts, typist)
    rigging.follow([*scripts, *spare_turns(spare)])
    first = rigging.strategy("strategy1")
    second = first if alone else rigging.strategy("strategy2")
    chance = None if harness.kept["play stands alone"] else harness.chance_used()
    result = harness.call("play", *arguments, first, second)
    if (typed := typist.earlier + typist.typed) and chance == harness.chance_used():
        facts["typed"] = typed[:MOST_REPORTED]
    # A record of the student's own class is told by its fields.
    is_record = type(result).__module__ == "pig" and type(type(result)) is type
    return tuple(vars(result).values()) if is_record and hasattr(result, "__dict__") else result


def play_alone(harness: Harness, facts: Facts, *case: Any) -> Any:
    """Play with one and the same strategy in both seats."""
    return play(harness, facts, *case, alone=True)  # type: ignore[misc]


def main(harness: Harness, facts: Facts, ending: str, *forced: Any) -> None:
    """Run the script, and so main. See Staging for the game that it gets."""
    rehearsal = rehearsed(harness)
    perform(Staging(harness, facts, rehearsal.plan, ending, forced), rehearsal)


def starts_main(harness: Harness, facts: Facts, name: str) -> None:
    """Run the file with this __name__, and note the line from which main is called, if it is."""
    Staging(harness, facts, rehearsed(harness).plan, "").as_script(name, until_main=True)
