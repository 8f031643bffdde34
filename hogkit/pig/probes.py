"""Inside the worker: the ways of running a student's pig.py."""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from hogkit.grading.harness import Facts, Harness, StopCase
from hogkit.pig.replay import Script, answer

BUST: Script = [(1, 2)]
MOST_PROMPTS = 200


def prepare(harness: Harness) -> None:
    """Pig imports nothing of ours, so there is nothing to supply."""


class Table:
    """Scripted dice and strategies. ASKED has [rolls so far, strategy, arguments] for each call."""

    def __init__(self, harness: Harness, facts: Facts) -> None:
        self.harness = harness
        self.facts = facts
        self.start([], {})
        self.prompts = 0
        harness.replace("rollDice", self.roll)
        harness.answer = self.pause

    def start(self, script: Script, record: Facts) -> None:
        self.script, self.record = script, record
        record.update(rolled=0, asked=[])

    def roll(self) -> tuple[int, ...]:
        self.record["rolled"] += 1
        if self.record["rolled"] > len(self.script):
            raise StopCase
        return tuple(self.script[self.record["rolled"] - 1][:2])

    def strategy(self, player: int) -> Callable[..., bool]:
        def strategy(newScore: Any, oldScore: Any, opponentScore: Any, goalScore: Any) -> bool:
            scores = self.harness.pack([newScore, oldScore, opponentScore, goalScore])
            self.record["asked"].append([self.record["rolled"], player, scores])
            if len(self.record["asked"]) > 50:
                raise StopCase
            return answer(self.script, self.record["rolled"])

        self.harness.label(strategy, f"strategy{player}")
        return strategy

    def pause(self) -> str:
        """Press Enter. A pause is a matter of style, unless it goes on for ever."""
        self.facts["pause"] = [line for line, _ in self.harness.here()[-1:]]
        self.prompts += 1
        if self.prompts > MOST_PROMPTS:
            self.harness.trap("input", "input")()
        return ""


def human(harness: Harness, facts: Facts, scores: tuple[int, ...], typed: str) -> Any:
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
    table = Table(harness, facts)
    table.start(script, facts)
    return harness.call("turn", *arguments, table.strategy(1))


def _in_order(function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[Any]:
    """Return a call's arguments by position, raising TypeError as the call itself would."""
    import inspect

    return list(inspect.signature(function).bind(*args, **kwargs).arguments.values())


def _script_turns(harness: Harness, facts: Facts, scripts: list[Script], spare: int) -> Table:
    """Have each call of turn follow the next of SCRIPTS, and then up to SPARE more go bust."""
    table, real = Table(harness, facts), harness.function("turn")
    turns = facts["turns"] = []

    def scripted_turn(*args: Any, **kwargs: Any) -> Any:
        given = _in_order(real, args, kwargs) if kwargs else list(args)
        record = {"arguments": harness.pack(given), "from": len(harness.output.text())}
        turns.append(record)
        table.start([*scripts, BUST][min(len(turns) - 1, len(scripts))], record)
        if len(turns) > len(scripts) + spare:
            raise StopCase
        points = harness.call_real("turn", *args, **kwargs)
        record.update(points=harness.pack(points), to=len(harness.output.text()))
        return points

    harness.replace("turn", scripted_turn)
    return table


def play(harness: Harness, facts: Facts, arguments: Any, scripts: list[Script], spare: int) -> Any:
    table = _script_turns(harness, facts, scripts, spare)
    return harness.call("play", *arguments, table.strategy(1), table.strategy(2))


def play_alone(
    harness: Harness, facts: Facts, arguments: Any, scripts: list[Script], spare: int
) -> Any:
    """Play with one and the same strategy in both seats."""
    table = _script_turns(harness, facts, scripts, spare)
    return harness.call("play", *arguments, *[table.strategy(1)] * 2)


def main(
    harness: Harness, facts: Facts, scripts: list[Script], typed: list[str], *forced: Any
) -> None:
    """Call main, answering its prompts from TYPED. Whatever game it asks for, it gets SCRIPTS.

    If there is a FORCED value, play returns that at once.
    """
    real = harness.function("play")
    game_facts: Facts = {}
    table = _script_turns(harness, game_facts, scripts, spare=20)
    facts["prompts"] = 0

    def type_next() -> str:
        facts["prompts"] += 1
        if facts["prompts"] > 30:
            raise StopCase
        if "played" in facts:
            facts["declined"] = True
            return "n"  # To "Play again?"
        number: int = facts["prompts"]
        return typed[min(number, len(typed)) - 1]

    def rigged_play(*args: Any, **kwargs: Any) -> Any:
        if "played" in facts:
            raise StopCase
        given = _in_order(real, args, kwargs)
        facts["arguments"] = ["function" if callable(v) else type(v).__name__ for v in given]
        person = harness.names.get("human")
        facts["people"] = [seat for seat, player in enumerate(given[3:], 1) if player is person]
        harness.answer = table.pause
        game = (10, 4, 5, table.strategy(1), table.strategy(2))
        winner = forced[0] if forced else harness.call_real("play", *game)
        facts["result"] = harness.pack(winner)
        facts["asked"] = [ask[1] for turn in game_facts["turns"] for ask in turn["asked"]][:1]
        harness.answer, facts["played"] = type_next, True
        harness.output.take()  # What is printed from here on is main's own.
        return winner

    harness.answer = type_next
    harness.replace("play", rigged_play)
    try:
        harness.call("main")
    except (ValueError, LookupError):
        if "declined" not in facts:  # Otherwise it is our "n" that main could make nothing of.
            raise


def starts_main(harness: Harness, facts: Facts, text: str, name: str, typed: str) -> None:
    """Run TEXT with this __name__, and note the line from which main is called, if it is."""

    def type_it() -> str:
        facts["prompts"] = facts.get("prompts", 0) + 1
        if facts["prompts"] > MOST_PROMPTS:
            raise StopCase
        return typed

    def watch(frame: FrameType, event: str, _: object) -> None:
        code = frame.f_code
        if event == "call" and (code.co_filename, code.co_name) == (harness.filename, "main"):
            facts["called_from"] = harness.here()[0][0]
            raise StopCase

    harness.answer = type_it
    code = compile(text, harness.filename, "exec", dont_inherit=True)
    sys.setprofile(watch)
    try:
        harness.invoke(exec, code, {"__name__": name, "__file__": harness.filename})
    finally:
        sys.setprofile(None)
