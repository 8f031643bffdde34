"""Inside the worker: finding, once for each load, how a student's script gets to its game."""

from __future__ import annotations

import random
from collections.abc import Sequence
from functools import partial
from itertools import takewhile, zip_longest
from typing import NamedTuple

from hogkit.grading.harness import Facts, Harness
from hogkit.pig.answer_search import PlanResult, TrialRuns, find_answers
from hogkit.pig.labels import NAMES, words_in
from hogkit.pig.main_run import MainRun
from hogkit.pig.typist import AnswerPlan, Typist
from hogkit.pig.variables import Names, changed_since_import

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
