"""Inside the worker: pig.py run as the program that it is, with a game whose result is known."""

from __future__ import annotations

import random
import sys
from collections import UserDict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import wraps
from types import ModuleType
from typing import Any

from hogkit.grading.harness import Facts, Harness, StopCase
from hogkit.pig.games import ENDINGS, FIXED_SETTINGS, STRATEGIES, TurnScript
from hogkit.pig.scripted_game import ScriptedGame, in_order
from hogkit.pig.typist import AnswerPlan, Prompt, Typist
from hogkit.pig.variables import Names, copied, data_in

MOST_GAMES = 10  # In a series, with no question between them.
MOST_KEPT = 2000  # Characters of what is printed before a game, and in it.
ONE_TURN_EACH: list[TurnScript] = [[(6, 3, "roll"), (2, 5, "roll"), (1, 2)]] * 2


class _TopLevel(UserDict[str, Any]):
    """Passes each name that the script sets on to its globals, and wraps main on the way."""

    def __init__(self, names: dict[str, Any], at_main: Callable[[Callable[[], Any]], Any]) -> None:
        self.data = names
        self.at_main = at_main

    def __setitem__(self, name: str, value: Any) -> None:
        self.data[name] = self._wrapped(value) if name == "main" and callable(value) else value

    def _wrapped(self, main: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(main)
        def first_call(*args: Any, **kwargs: Any) -> Any:
            self.data["main"] = main
            return self.at_main(lambda: main(*args, **kwargs))

        return first_call


class MainRun:
    """One run of main. Its play gets the game in ENDINGS[ENDING], or else returns a FORCED value.

    With no ending, play gets main's own arguments, for one turn each. The FACTS are:

    called_from        the line that calls main
    prompts            each prompt and its answer
    prompts_before     how many came before the first game; prompts_so_far, by the last game's end
    by_chance          whether random was used between the last answer and the game
    arguments          what main gave play, and strategies, the names of the last two
    turns              what play gave each turn, and second_starts, whether Player 2 began
    asks_in_game       whether play or turn asked anything
    result             what play returned
    intro, game, said  what was printed before the game, in it, and between the games of a series
    second_game        the line of another call of play
    ended, exits       whether main finished with a result, and whether by exit()
    """

    def __init__(
        self,
        harness: Harness,
        facts: Facts,
        plan: AnswerPlan,
        ending: str,
        forced: Sequence[Any] = (),
    ) -> None:
        self.harness, self.facts, self.ending, self.forced = harness, facts, ending, forced
        self.typist = Typist(harness, plan)
        self.variables: Names = {}  # The script's, as play finds them.
        self.variables_after: Names = {}  # And as the run leaves them.
        self._error: BaseException | None = None
        self._opening_prompts: set[Prompt] = set()
        self._last_game = (0, 0)  # The line that called play, and how many prompts came before.
        facts.update(prompts=self.typist.typed, said=[])
        harness.replace("answer", self._answer, vars(harness))
        random.seed(0)
        self._chance = harness.chance_used()  # As of the last prompt.

    def start(self, reaches_main: bool, variables: Names) -> None:
        """Run the script if that REACHES_MAIN. If not, call main with the script's VARIABLES."""
        if reaches_main:
            self.as_script()
        else:
            self._directly(variables)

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
        names = self.variables_after = vars(module)
        names["__file__"] = self.harness.filename
        self.harness.replace(name, module, sys.modules)
        self.harness.replace("names", names, vars(self.harness))
        with suppress(StopCase):
            self.harness.invoke(exec, self.harness.kept["code"], names, _TopLevel(names, at_main))
        if self._error:
            raise self._error

    def _directly(self, variables: Names) -> None:
        imported = self.harness.names
        before = dict(imported)
        imported.update(copied({**data_in(self.harness.kept["imported"]), **variables}))
        try:
            with suppress(StopCase), self.harness.for_now():
                self._run(self.harness.function("main"))
        finally:
            self.variables_after = dict(imported)
            imported.clear()
            imported.update(before)

    def _run(self, main: Callable[[], Any]) -> None:
        self.facts["intro"] = self.harness.output.take()[-MOST_KEPT:]
        real = self.harness.names.get("play")
        if callable(real):
            play = self.harness.named(lambda *args, **named: self._play(real, args, named), "play")
            self.harness.replace("play", play)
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
        if self.typist.current_prompt() in self._opening_prompts:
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
        self._opening_prompts = set(self.typist.choices)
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
        game = ScriptedGame(self.harness, record, self.typist)
        scripted, movers = game.strategy("strategy"), []

        def chooser(strategy: Any) -> Any:
            movers.append(strategy)
            its_own = getattr(strategy, "__name__", "") not in STRATEGIES
            return strategy if its_own and not self.ending else scripted

        game.follow(ENDINGS[self.ending] if self.ending else ONE_TURN_EACH, chooser)
        if self.ending:
            players = [each if callable(each) else game.strategy("strategy") for each in given[3:5]]
            given = [*FIXED_SETTINGS, *players, *given[5:]]
            self.harness.give_own_arguments()
        try:
            return self.harness.call_real("play", *given, **named)
        finally:
            self.facts["asks_in_game"] = "pause" in record
            self.facts["turns"] = [turn["arguments"] for turn in record["turns"]]
            starter = [seat for seat, each in enumerate(given[3:5], 1) if each in movers[:1]]
            self.facts["second_starts"] = starter == [2]
