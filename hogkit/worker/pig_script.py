"""Running pig.py as the program that it is, with a game whose result is known."""

from __future__ import annotations

import random
import sys
from collections import UserDict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial, wraps
from itertools import takewhile, zip_longest
from types import ModuleType
from typing import Any, NamedTuple

from hogkit.worker.harness import Facts, Harness, StopCase
from hogkit.worker.pig_games import (
    STRATEGIES,
    Names,
    ScriptedGame,
    changed_since_import,
    copied,
    data_in,
    in_order,
)
from hogkit.worker.pig_typist import (
    NAMES,
    AnswerPlan,
    PlanResult,
    Prompt,
    TrialRuns,
    Typist,
    find_answers,
    words_in,
)

MOST_GAMES = 10  # In a series, with no question between them.
MOST_KEPT = 2000  # Characters of what is printed before a game, and in it.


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
    """One run of main. Its play gets the briefed game for ENDING, or returns a FORCED value.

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

        game.follow(self.harness.briefing["games"][self.ending], chooser)
        if self.ending:
            players = [each if callable(each) else game.strategy("strategy") for each in given[3:5]]
            given = [*self.harness.briefing["limits"], *players, *given[5:]]
            self.harness.give_own_arguments()
        try:
            return self.harness.call_real("play", *given, **named)
        finally:
            self.facts["asks_in_game"] = "pause" in record
            self.facts["turns"] = [turn["arguments"] for turn in record["turns"]]
            starter = [seat for seat, each in enumerate(given[3:5], 1) if each in movers[:1]]
            self.facts["second_starts"] = starter == [2]


# Finding, once for each import, how the script gets to its game

MOST_SEEDS = 16  # Enough for a coin, or a roll for the first turn, to go both ways.
STEPS_TO_RESEAT = 300_000  # Well within the time for one call.


class ScriptSetup(NamedTuple):
    plan: AnswerPlan
    reaches_main: bool  # As a script.
    variables: Names  # What the script has set, or changed since its import, when play is called.
    later_variables: Names  # What only gets a value after that.
    typed: Sequence[tuple[str, str]]  # Before play, unless chance may have reordered them.


def find_setup(harness: Harness) -> ScriptSetup:
    if "setup" not in harness.kept:
        state = random.getstate()
        harness.kept["setup"] = find_answers(harness, partial(_try_plan, harness)).found
        random.setstate(state)
    setup: ScriptSetup = harness.kept["setup"]
    return setup


def _try_plan(harness: Harness, plan: AnswerPlan, trials: TrialRuns) -> PlanResult:
    """PLAN is good if main plays and ends, with arguments and players that will do."""

    def run(ending: str, reaches_main: bool, variables: Names) -> MainRun:
        with trials.trial():
            main = MainRun(harness, {}, plan, ending)
            main.start(reaches_main, variables)
            main.facts.update(printed=harness.output.text(), no_error=True)
        return main

    script = first = run("first", True, {})
    reaches_main = "called_from" in script.facts
    if not reaches_main:
        first = run("first", False, changed_since_import(harness, script.variables_after))
        first.typist.choices.update(script.typist.choices)
    setup, facts = _setup_in(first, reaches_main), first.facts
    # No answer will mend a game that breaks down without asking anything.
    broken = "arguments" in facts and "result" not in facts and not facts.get("asks_in_game")
    if broken or not first.typist.choices:
        return PlanResult(first.typist, [True], setup)
    goals_met = ["arguments" in facts, bool(facts.get("ended"))]
    if all(goals_met):
        second_wins = run("second", reaches_main, setup.variables)
        its_own_game = run("", reaches_main, setup.variables)
        goals_met += [
            reaches_main or not script.typist.typed,
            "no_error" in its_own_game.facts,
            _tells_them_apart(facts, second_wins.facts),
        ]
    return PlanResult(first.typist, goals_met, setup)


def reseated_run(harness: Harness, facts: Facts, ending: str) -> None:
    """Run main with the person in the other seat, if chance or an answer can put them there."""
    setup = find_setup(harness)
    if "reseating" not in harness.kept:
        harness.kept["reseating"] = _find_reseating(harness, setup)
    if reseating := harness.kept["reseating"]:
        plan, seed = reseating
        main = MainRun(harness, facts, plan, ending)
        random.seed(seed)
        main.start(setup.reaches_main, setup.variables)


def _find_reseating(harness: Harness, setup: ScriptSetup) -> tuple[AnswerPlan, int] | None:
    """Return the answers and the seed that move the person, if any do."""
    trials = TrialRuns(harness)

    def until_play(plan: AnswerPlan, seed: int) -> tuple[list[bool], Typist]:
        with trials.trial():
            main = MainRun(harness, {}, plan, "", forced=[None])
            random.seed(seed)
            main.start(setup.reaches_main, setup.variables)
        return [name == "human" for name in main.facts.get("strategies", ())], main.typist

    seats, typist = until_play(setup.plan, 0)
    names = [answer for _, answer in typist.typed if answer in NAMES]  # For "Who starts?"
    changes = ([(p, a) for a in (*names[:2], *choices)] for p, choices in typist.choices.items())
    in_turns = (change for rank in zip_longest(*changes) for change in rank if change)
    tries = [(setup.plan, seed) for seed in range(1, MOST_SEEDS)]
    tries += [({**setup.plan, prompt: (answer, True)}, 0) for prompt, answer in in_turns]
    in_time = takewhile(lambda _: trials.steps < STEPS_TO_RESEAT, tries)
    return next((each for each in in_time if until_play(*each)[0] == seats[::-1]), None)


def _setup_in(run: MainRun, reaches_main: bool) -> ScriptSetup:
    at_play, after = run.variables, run.variables_after
    later = {name: value for name, value in after.items() if name not in at_play}
    typed = run.typist.typed[: run.facts.get("prompts_before")]
    return ScriptSetup(
        run.typist.plan,
        reaches_main,
        changed_since_import(run.harness, at_play or after),
        changed_since_import(run.harness, later),
        [] if run.facts.get("by_chance") else typed,
    )


def _tells_them_apart(first: Facts, second: Facts) -> bool:
    """Whether the two wins read differently, and have a number, a name or a strategy to go by."""
    said, other = (" ".join([*run["said"], run.get("printed", "")]) for run in (first, second))
    is_named = not set(words_in(said)).isdisjoint(["1", "2", *map(str.lower, NAMES)])
    return said != other and (is_named or len(set(first["strategies"])) == 2)
