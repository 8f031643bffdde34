"""Inside the worker: pig.py run as the program that it is, with a game whose result is known.

One rehearsal for each load finds answers to its questions, and the variables that it sets.
"""

from __future__ import annotations

import random
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any, NamedTuple

from hogkit.grading.harness import Facts, Harness, StopCase
from hogkit.pig.games import ENDINGS, STAGED_GAME, STRATEGIES, Script
from hogkit.pig.labels import NAMES, words_in
from hogkit.pig.rigging import Rigging, in_order
from hogkit.pig.script import run_script
from hogkit.pig.typist import Coverage, Plan, Tried, Typist, search

Names = dict[str, Any]

MOST_GAMES = 10  # In a series, with no question between them.
MOST_KEPT = 2000  # Characters of what is printed before a game, and in it.
TRYOUT: list[Script] = [[(6, 3, "roll"), (2, 5, "roll"), (1, 2)]] * 2


class Staging:
    """One run of main. Its play gets the game in ENDINGS[ENDING], or else returns a FORCED value.

    With no ending, play gets main's own arguments, for one turn each.
    """

    def __init__(
        self, harness: Harness, facts: Facts, plan: Plan, ending: str, forced: Sequence[Any] = ()
    ) -> None:
        self.harness, self.facts, self.ending, self.forced = harness, facts, ending, forced
        self.typist = Typist(harness, plan)
        self.variables: Names = {}  # The script's, as play finds them.
        self.left: Names = {}  # And as the run leaves them.
        self._error: BaseException | None = None
        self._sites_before: set[Any] = set()
        self._last_game = (0, 0)  # The line that called play, and how many prompts came before.
        facts.update(prompts=self.typist.typed, said=[])
        harness.replace("answer", self._answer, vars(harness))
        random.seed(0)
        self._chance = harness.chance_used()  # As of the last prompt.

    def as_script(self, name: str = "__main__", until_main: bool = False) -> None:
        """Run the whole file afresh, with this __name__, as far as the end of main."""

        def at_main(main: Callable[[], Any]) -> None:
            self.facts["called_from"] = self.harness.here()[0][0]
            if not until_main:
                exec(self.harness.kept["stand-ins"], names)
                try:
                    self._run(main)
                except (Exception, SystemExit) as error:
                    self._error = error  # Or the lines round main might catch it.
            raise StopCase

        module = ModuleType(name)
        names = self.left = vars(module)
        names["__file__"] = self.harness.filename
        self.harness.replace(name, module, sys.modules)
        self.harness.replace("names", names, vars(self.harness))
        with suppress(StopCase):
            self.harness.invoke(run_script, self.harness.kept["code"], names, at_main)
        if self._error:
            raise self._error

    def directly(self, variables: Names) -> None:
        """Call the imported main, for a script that doesn't get there by itself."""
        imported = self.harness.names
        before = dict(imported)
        imported.update(copied({**data_in(self.harness.kept["imported"]), **variables}))
        try:
            with suppress(StopCase), self.harness.for_now():
                self._run(self.harness.function("main"))
        finally:
            self.left = dict(imported)
            imported.clear()
            imported.update(before)

    def _run(self, main: Callable[[], Any]) -> None:
        self.facts["intro"] = self.harness.output.take()[-MOST_KEPT:]
        real = self.harness.names.get("play")
        if callable(real):
            self.harness.replace("play", lambda *args, **named: self._play(real, args, named))
        try:
            self.harness.invoke(main)
        except StopCase:
            pass
        except SystemExit:
            if "result" not in self.facts:
                raise
            self.facts["exits"] = True
        self.facts["ended"] = "result" in self.facts

    def _answer(self) -> str:
        if self.typist.site() in self._sites_before:
            raise StopCase  # It has gone back to the start, for another game.
        self._chance = self.harness.chance_used()
        return self.typist.answer()

    def _play(self, real: Any, args: Sequence[Any], kwargs: Names) -> Any:
        harness, facts = self.harness, self.facts
        given, named = in_order(real, args, kwargs)
        line, _ = harness.here()[-1]
        if "result" in facts:
            self._another_game(line)
        else:
            self._first_game(given)
        with harness.for_now():
            result = self.forced[0] if self.forced else self._game(given, named)
        self._last_game = line, len(self.typist.typed)
        self.typist.in_a_game = False
        facts.update(result=harness.pack(result), game=harness.output.take()[-MOST_KEPT:])
        facts["prompts_so_far"] = len(self.typist.typed)
        if not self.ending:
            raise StopCase
        return result

    def _first_game(self, given: list[Any]) -> None:
        harness = self.harness
        self.variables = copied(harness.names)
        self._sites_before = set(self.typist.choices)
        self.facts.update(
            arguments=harness.pack(given[:5]),
            strategies=[
                str(getattr(v, "__name__", "")) if callable(v) else None for v in given[3:5]
            ],
            intro=(self.facts["intro"] + harness.output.take())[-MOST_KEPT:],
            prompts_before=len(self.typist.typed),
            by_chance=bool(self.typist.typed) and harness.chance_used() != self._chance,
        )

    def _another_game(self, line: int) -> None:
        """Let a series go on. Any other game is one too many to follow."""
        last_line, prompts = self._last_game
        if prompts < len(self.typist.typed) or len(self.facts["said"]) >= MOST_GAMES:
            raise StopCase
        if line != last_line:
            self.facts["second_game"] = line
            raise StopCase
        self.facts["said"].append(self.harness.output.take()[:MOST_KEPT])

    def _game(self, given: list[Any], named: Names) -> Any:
        record: Facts = {}
        rigging = Rigging(self.harness, record, self.typist)
        scripted, movers = rigging.strategy("strategy"), []

        def chooser(strategy: Any) -> Any:
            movers.append(strategy)
            its_own = getattr(strategy, "__name__", "") not in STRATEGIES
            return strategy if its_own and not self.ending else scripted

        rigging.follow(ENDINGS[self.ending] if self.ending else TRYOUT, chooser)
        if self.ending:
            players = [each if callable(each) else rigging.strategy("") for each in given[3:5]]
            given = [*STAGED_GAME, *players, *given[5:]]
        try:
            return self.harness.call_real("play", *given, **named)
        finally:
            self.facts["asks_in_game"] = "pause" in record
            self.facts["handed_on"] = [turn["arguments"] for turn in record["turns"][:1]]
            starter = [seat for seat, each in enumerate(given[3:5], 1) if each in movers[:1]]
            self.facts["second_starts"] = starter == [2]


class Rehearsal(NamedTuple):
    plan: Plan
    reaches_main: bool  # As a script.
    variables: Names  # What the script has set, or changed since its import, when play is called.
    later: Names  # What only gets a value after that.
    typed: Sequence[tuple[str, str]] = ()  # Before play, unless chance may have reordered them.


def rehearsed(harness: Harness) -> Rehearsal:
    if "rehearsal" not in harness.kept:
        state = random.getstate()
        best = search(harness, lambda plan, coverage: _attempt(harness, plan, coverage))
        harness.kept["rehearsal"] = best.found
        random.setstate(state)
    rehearsal: Rehearsal = harness.kept["rehearsal"]
    return rehearsal


def perform(staging: Staging, rehearsal: Rehearsal) -> None:
    if rehearsal.reaches_main:
        staging.as_script()
    else:
        staging.directly(rehearsal.variables)


def _attempt(harness: Harness, plan: Plan, coverage: Coverage) -> Tried:
    """Try PLAN. It is good if main plays and ends, with arguments and players that will do."""

    def run(ending: str, rehearsal: Rehearsal) -> Staging:
        with coverage.trial():
            staging = Staging(harness, {}, plan, ending)
            perform(staging, rehearsal)
            staging.facts.update(printed=harness.output.text(), unharmed=True)
        return staging

    script = first = run("first", Rehearsal(plan, True, {}, {}))
    reaches_main = "called_from" in script.facts
    if not reaches_main:
        first = run("first", Rehearsal(plan, False, _changed(harness, script.left), {}))
        first.typist.choices.update(script.typist.choices)
    variables = _changed(harness, first.variables or first.left)
    later = {name: first.left[name] for name in first.left.keys() - first.variables.keys()}
    typed = first.typist.typed[: first.facts.get("prompts_before")]
    if first.facts.get("by_chance"):
        typed = []
    rehearsal = Rehearsal(plan, reaches_main, variables, _changed(harness, later), typed)
    facts = first.facts
    # No answer will mend a game that breaks down without asking anything.
    broken = "arguments" in facts and "result" not in facts and not facts.get("asks_in_game")
    if broken or not first.typist.choices:
        return Tried(first.typist, [True], rehearsal)
    stages = ["arguments" in facts, bool(facts.get("ended"))]
    if all(stages):
        second, own = run("second", rehearsal).facts, run("", rehearsal).facts
        stages += [reaches_main or not script.typist.typed, "unharmed" in own]
        stages.append(_tells_them_apart(facts, second))
    return Tried(first.typist, stages, rehearsal)


def _tells_them_apart(first: Facts, second: Facts) -> bool:
    """Whether the two wins read differently, and have a number, a name or a strategy to go by."""
    said, other = (" ".join([*run["said"], run.get("printed", "")]) for run in (first, second))
    is_named = not set(words_in(said)).isdisjoint(["1", "2", *map(str.lower, NAMES)])
    return said != other and (is_named or len(set(first["strategies"])) == 2)


def _changed(harness: Harness, names: Names) -> Names:
    """Return what NAMES has that the import hadn't, or had with another value."""
    imported = harness.kept["imported"]
    data = data_in(imported)
    return {
        name: value
        for name, value in names.items()
        if not name.startswith("__")
        and (name not in imported or (name in data and not is_same(value, data[name])))
    }


def is_same(one: Any, other: Any) -> bool:
    try:
        return bool(one == other)
    except Exception:
        return False


def data_in(names: Names) -> Names:
    """Leave out functions, and Python's own names."""
    return {
        name: value for name, value in names.items() if not callable(value) and name[:2] != "__"
    }


def copied(value: Any, depth: int = 3) -> Any:
    """Copy lists and dicts, so that one game's scores don't carry over to the next."""
    if type(value) is list and depth:
        return [copied(item, depth - 1) for item in value]
    if type(value) is dict and depth:
        return {key: copied(item, depth - 1) for key, item in value.items()}
    return value
