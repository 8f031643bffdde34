"""The ways of running a student's pig.py."""

from __future__ import annotations

import random
from collections.abc import Sequence
from itertools import repeat

from hogkit.worker import Any, probes
from hogkit.worker.harness import Facts, Harness, StopCase
from hogkit.worker.pig_games import (
    A_VARIABLE,
    Names,
    ScriptedGame,
    TurnScript,
    copied,
    data_in,
    globals_used_by,
    is_same,
)
from hogkit.worker.pig_script import MainRun, find_setup, reseated_run
from hogkit.worker.pig_typist import AnswerPlan, PlanResult, TrialRuns, Typist, find_answers

_GAME_FUNCTIONS = {"main", "play", "turn", "human"}
MOST_PROMPTS_REPORTED = 20


def prepare(harness: Harness) -> None:
    """Pig imports nothing of ours, so there is nothing to supply."""


def load(
    harness: Harness, facts: Facts, module: str, text: str, stand_ins: str, briefing: Any
) -> None:
    """Import TEXT, answering what its top level asks. A game that it starts gets no answers."""

    def import_with(typist: Typist) -> None:
        def answer() -> str:
            if _GAME_FUNCTIONS.isdisjoint(name for _, name in harness.here()):
                try:
                    return typist.answer()
                except StopCase:
                    pass
            harness.trap("input", "input")()
            return ""

        harness.answer = answer
        probes.load(harness, facts, module, text, stand_ins, briefing)

    def attempt(plan: AnswerPlan, trials: TrialRuns) -> PlanResult:
        typist, imported = Typist(harness, plan), False
        with trials.trial():
            import_with(typist)
            imported = True
        return PlanResult(typist, [imported])

    typist = Typist(harness, {})
    try:
        import_with(typist)
    except (Exception, SystemExit):
        if not typist.typed:
            raise
        import_with(Typist(harness, find_answers(harness, attempt).typist.plan))
    harness.kept.update({"stand-ins": stand_ins, "imported": copied(harness.names)})


def _supply_variables(harness: Harness, name: str, afresh: bool = False) -> tuple[Typist, Names]:
    """Give the function NAME the variables that the script has set by the time it is called.

    Those that the import set stay as the last case left them, unless AFRESH.
    """
    needs = globals_used_by(harness, name)
    if A_VARIABLE not in needs and not (name == "play" and "input" in needs):
        return Typist(harness, {}), {}  # As with most files, the script needn't be run.
    setup = find_setup(harness)
    variables = {
        **(data_in(harness.kept["imported"]) if afresh else {}),
        **({} if name == "play" else setup.later_variables),
        **setup.variables,
    }
    for variable, value in copied(variables).items():
        harness.replace(variable, value)
    return Typist(harness, setup.plan, setup.typed), variables


def human(harness: Harness, facts: Facts, scores: tuple[int, ...], typed: str) -> Any:
    _supply_variables(harness, "human")
    facts["prompts"] = 0

    def type_it() -> str:
        facts["prompts"] += 1
        if facts["prompts"] > 1:
            raise StopCase
        facts["shown"] = harness.output.text()
        return typed

    harness.answer = type_it
    return harness.call("human", *scores)


def turn(
    harness: Harness, facts: Facts, arguments: Any, script: TurnScript, repeats: bool = False
) -> Any:
    typist, _ = _supply_variables(harness, "turn")
    typist.in_a_game = True
    game = ScriptedGame(harness, facts, typist, globals_used_by(harness, "turn"))
    game.start(script, facts)
    game.places = [] if repeats else None
    return harness.call("turn", *arguments, game.strategy("strategy"))


def turn_repeating(harness: Harness, facts: Facts, *case: Any) -> Any:
    """Give a turn that calls rollDice twice for each roll the same dice both times."""
    arguments, script = case
    return turn(harness, facts, arguments, script, repeats=True)


def play(
    harness: Harness,
    facts: Facts,
    arguments: Any,
    scripts: list[TurnScript],
    spare: int,
    *,
    alone: bool = False,
    afresh: bool = True,
) -> Any:
    """Have each call of turn follow the next of SCRIPTS, and then put up with SPARE more."""
    typist, variables = _supply_variables(harness, "play", afresh)
    game = ScriptedGame(harness, facts, typist, globals_used_by(harness, "play"))
    game.follow([*scripts, *harness.briefing["spare"][:spare]])
    first = game.strategy("strategy1")
    second = first if alone else game.strategy("strategy2")
    chance = harness.chance_used() if "setup" in harness.kept else None
    result = harness.call("play", *arguments, first, second)
    if (typed := typist.earlier + typist.typed) and chance == harness.chance_used():
        facts["typed"] = typed[:MOST_PROMPTS_REPORTED]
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
    """Run the script, and so main. See MainRun for the game that it gets."""
    setup = find_setup(harness)
    MainRun(harness, facts, setup.plan, ending, forced).start(setup.reaches_main, setup.variables)


main_reseated = reseated_run


def starts_main(harness: Harness, facts: Facts, name: str) -> None:
    """Run the file with this __name__, and note the line from which main is called, if it is."""
    MainRun(harness, facts, find_setup(harness).plan, "").as_script(name, until_main=True)


HOLD, ROLL, NEITHER = "h", "r", "?"

RECHECK_EVERY = 7  # Asking everything twice would double the wait.
_LETTERS = (HOLD + ROLL).ljust(256, NEITHER).encode()


def plans(
    harness: Harness,
    facts: Facts,
    name: str,
    totals: list[int],
    scores: int,
    opponent: int,
    goal: int,
) -> bool:
    """Note the plan for each score below SCORES. Return whether the strategy is steady."""
    strategy, before = harness.function(name), random.getstate()
    harness.output.muted = True
    found = [_plan(strategy, totals, score, opponent, goal) for score in range(scores)]
    facts["plans"] = found
    # In the other order, so that a strategy with a memory gives itself away.
    agrees = all(
        _plan(strategy, totals[::-1], score, opponent, goal)[::-1] == found[score]
        for score in range(opponent % RECHECK_EVERY, scores, RECHECK_EVERY)[::-1]
    )
    return agrees and random.getstate() == before


def _plan(strategy: Any, totals: Sequence[int], *scores: int) -> str:
    try:
        answers = bytes(map(strategy, totals, *map(repeat, scores)))
    except (Exception, SystemExit):
        answers = b""
    # A StopIteration from the strategy would end the map early, without an error.
    if len(answers) != len(totals):
        answers = bytes(_answer(strategy, total, *scores) for total in totals)
    return answers.translate(_LETTERS).decode()


def _answer(strategy: Any, *arguments: int) -> int:
    """Return 0 to hold, 1 to roll, or more for anything else."""
    try:
        return bytes([strategy(*arguments)])[0]
    except MemoryError:
        raise
    except (Exception, SystemExit):
        return 2
