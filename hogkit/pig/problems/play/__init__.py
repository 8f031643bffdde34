"""Problem 6: a whole game.

Only the first check judges how scores are kept. The others go by play's own, so a slip costs once.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import Any

from hogkit.author import (
    Evidence,
    Exam,
    Mistake,
    Names,
    Problem,
    Question,
    Trial,
    add_context,
    explain,
)
from hogkit.engine.outline import Outline, last_line
from hogkit.engine.prompts import ask_int
from hogkit.engine.results import Failure
from hogkit.engine.student import Observation
from hogkit.pig.problems import ask_cap, ask_strategy
from hogkit.pig.problems.play.referee import (
    ALTERNATING,
    LIMIT_RULE,
    Case,
    Games,
    Histories,
    history,
    judge_calls,
    judge_ending,
    judge_finishing,
    own_histories,
)
from hogkit.pig.problems.play.reports import PRINTS, RESULTS, compare_results, judge_prints
from hogkit.pig.problems.turn.referee import note_pauses
from hogkit.pig.rules import CAP_RULE as CAP_RULE
from hogkit.pig.rules import CAPS as CAPS
from hogkit.pig.rules import CLASSIC as CLASSIC
from hogkit.pig.rules import FACES as FACES
from hogkit.pig.rules import OTHER_RULES as OTHER_RULES
from hogkit.pig.rules import ROLLS as ROLLS
from hogkit.pig.rules import SPARE_TURNS, PigRules
from hogkit.pig.rules import TURN_POINTS as TURN_POINTS
from hogkit.pig.rules import Roll as Roll
from hogkit.pig.rules import totals as totals
from hogkit.terminal import count
from hogkit.worker.pig_games import TurnScript
from hogkit.worker.wire import unpack

PLAYING = Trial("play")
AGAIN = Trial("play_on")
ALONE = Trial("play_alone")


def turn_worth(rules: PigRules, points: int) -> TurnScript:
    """Return the shortest turn of much the same plain rolls that earns POINTS: 0, or 5 and up."""
    by_sum = {sum(roll): roll for roll in rules.plain}
    for rolls in range(1, 11):
        sums = [points // rolls + (roll < points % rolls) for roll in range(rolls)]
        if by_sum.keys() >= set(sums):
            return rules.script_for([by_sum[total] for total in sums])
    return rules.busts[:1]


def _game(
    exam: Exam, goal: int, limit: int, points: Sequence[int], spare: int = 0, cap: int = 7
) -> Case:
    return (goal, limit, cap), [turn_worth(exam.rules, turn) for turn in points], spare


def _random_game(exam: Exam, rng: Random, goal: int, limit: int, spare: int = 0) -> Case:
    points: list[int] = []
    while len(points) < limit and max(sum(points[::2]), sum(points[1::2])) < goal:
        points.append(rng.choice((0, rng.randint(5, 11), rng.randint(5, 30))))
    return _game(exam, goal, limit, points, spare, rng.randint(5, 10))


def _survey(exam: Exam, cases: Sequence[Case]) -> Games:
    return list(zip(cases, exam.observe("play", cases)))


def alternates_to_the_goal(exam: Exam) -> None:
    """Alternates turns until a player reaches the goal."""
    points: list[Any] = [(9, 6, 5, 25), (25,), (20,), (9, 20), (19, 19, 5), (19, 19, 0, 5)]
    points += [(0, 0, 9, 9, 0, 0, 11)]
    cases = [_game(exam, 20, 50, turns) for turns in points] + [_game(exam, 1, 50, (0, 5))]
    cases += exam.draw(10, lambda rng: _random_game(exam, rng, rng.randint(20, 120), 999))
    survey = partial(_survey, exam, cases)
    changed: set[str] = set()

    def judge(case: Case, seen: Observation) -> None:
        note_pauses(exam, seen)
        changed.update(seen.facts.get("changes", ()))
        judge_calls(case, seen, survey)
        if case in cases:  # Where the others end is the next check's business.
            judge_ending(case, seen, survey)

    short = [_game(exam, 50, limit, (9, 6, 0, 7, 5)[:limit]) for limit in (2, 3, 5)]
    exam.verify(PLAYING, cases + short, judge, "")
    exam.verify(ALONE, cases[:1], _judge_alone, ALTERNATING)
    if changed:
        try:
            exam.verify(AGAIN, cases[:2], judge, "")
        except Failure:
            outline = exam.student.outline
            if _may_play_again(outline) and not _are_set_again(outline, changed):
                raise
            exam.allow(
                f"play leaves {', '.join(sorted(changed))} changed, so by itself a second call "
                "would not start afresh. That passes, but use local variables."
            )


def _are_set_again(outline: Outline, variables: set[str]) -> bool:
    """Whether a function that runs before play uses one of VARIABLES, as it would to reset it."""
    before = outline.reach(["main"], avoiding={"play"}) - {"play"}
    parts = [part for name in before for part in outline.definers.get(name, ())]
    return any(part.is_definition and variables & {*part.globals, *part.uses} for part in parts)


def _may_play_again(outline: Outline) -> bool:
    """Whether play or main is called in a loop, or from more than one place."""
    calls = [
        (call.func.id, part, call)
        for part in outline.parts
        for call in part.all(ast.Call)
        if isinstance(call.func, ast.Name) and call.func.id in ("play", "main")
    ]
    return len(calls) > len({name for name, _, _ in calls}) or any(
        loop.lineno <= call.lineno <= last_line(loop)
        for _, part, call in calls
        for loop in (*part.all(ast.While), *part.all(ast.For))
    )


def _judge_alone(case: Case, seen: Observation) -> None:
    seen.result()
    movers = [unpack(turn["arguments"])[:2] for turn in seen.facts["turns"]]
    due = history(case, seen)[: len(case[1])]
    right = [[*(scores[::-1] if n % 2 else scores)] for n, scores in enumerate(due)]
    if movers != right:
        wrong = next(
            (n for n, pair in enumerate(zip(movers, right)) if pair[0] != pair[1]), len(right)
        )
        what = "When both players have the same strategy, they no longer take turns."
        raise (
            Failure(what)
            .at(wrong)
            .because(
                "tells-players-by-strategy", "Comparing strategies can't tell whose turn it is."
            )
        )


def _miscount(name: str, cause: str, turns: Callable[[int], int]) -> Mistake:
    return Mistake(name, cause, lambda limit, made: made == turns(limit))


_MISCOUNTS = [
    _miscount(
        "limit-too-high", "Each player gets that many turns, not both together.", lambda n: 2 * n
    ),
    _miscount(
        "limit-too-high", "Every game that runs out of turns has one too many.", lambda n: n + 1
    ),
    _miscount(
        "limit-too-high",
        "When the turns run out with Player 1's, Player 2 still gets another.",
        lambda n: n + n % 2,
    ),
    _miscount("ends-early", "Every game that runs out of turns has one too few.", lambda n: n - 1),
    _miscount(
        "ends-early", "With an odd limit, Player 1's last turn is left out.", lambda n: n - n % 2
    ),
    Mistake(
        "limit-too-high",
        "The game goes on when its turns have run out.",
        lambda limit, made: made > 2 * limit + 2,
    ),
]


def stops_at_the_limit(exam: Exam) -> None:
    """Stops when the turns run out."""

    def judge(case: Case, seen: Observation) -> None:
        limit, made = case[0][1], len(seen.facts.get("turns", ()))
        endless = made > len(case[1]) + case[2]
        if not endless and (made or limit > 1):
            judge_finishing(seen)
        if made == limit or (seen.trouble and not endless):
            return
        did = "was still going after" if endless else "played"
        failure = Failure(
            f"Nobody is near the goal, and the limit is {count(limit, 'turn')}; yours {did} "
            f"{made - endless}.",
            rule=LIMIT_RULE,
        )
        counts = ((c[0][1], len(s.facts.get("turns", ()))) for c, s in _survey(exam, cases))
        raise explain(failure, (limit, made), _MISCOUNTS, Evidence(counts)).at(min(limit, made))

    games = [_game(exam, 5000, limit, (9, 6, 0, 7, 5)[:limit]) for limit in (2, 3, 1, 4, 5)]
    games += [_game(exam, 50, 60, [0] * 60)]
    games += exam.draw(6, lambda rng: _random_game(exam, rng, 5000, rng.randint(2, 20)))
    # Each has turns to spare, which score nothing, for a play that takes twice as many.
    cases = [(game, [*turns, *[exam.rules.busts[:1]] * game[1]], 2) for game, turns, _ in games]
    exam.verify(PLAYING, cases, judge, "")


def _game_with_slack(exam: Exam, goal: int, points: Sequence[int]) -> Case:
    """Return a game whose result stands even if play counts its turns a little wrongly."""
    runs_out = max(sum(points[::2]), sum(points[1::2])) < goal
    turns = [*points, 0, 0] if runs_out else points
    return _game(exam, goal, len(turns) if runs_out else 50, turns, SPARE_TURNS)


def _judge_by_its_own_scores(
    exam: Exam, cases: Sequence[Case], judge: Callable[[Games, Histories], None], rule: str
) -> None:
    """Play CASES to their end. They pass if JUDGE takes the right scores, or else play's own."""
    evidence = _survey(exam, cases)
    for case, seen in evidence:
        exam.judge_one(PLAYING, case, seen, lambda _, seen: judge_finishing(seen), rule)
    try:
        judge(evidence, [history(*pair) for pair in evidence])
    except Failure:
        for own_history in own_histories(evidence):
            try:
                return judge(evidence, [own_history(seen) for _, seen in evidence])
            except Failure:
                continue
        for pair in evidence if own_histories(evidence) else ():
            # Its game has left ours, so to quote our scores would be untrue.
            try:
                judge_calls(*pair, lambda: evidence)
            except Failure as astray:
                astray.what = f"This can't be confirmed, since the game goes astray. {astray.what}"
                raise add_context(astray, pair[1], [], rule) from None
        raise


def names_the_winner(exam: Exam) -> None:
    """Returns who won."""
    points: list[Any] = [(25,), (9, 25), (9, 6), (6, 9), (9, 8, 0), (8, 9, 0), (9, 19, 11)]
    points += [(19, 20), (5, 0), (0, 5), (9, 6, 0, 5), (5, 9, 6, 0), (0, 0, 25)]
    cases = [_game_with_slack(exam, 20, turns) for turns in points]
    # The goal is reached on the very last turn.
    cases += [
        _game(exam, 20, 3, (9, 19, 15), SPARE_TURNS),
        _game(exam, 20, 2, (19, 22), SPARE_TURNS),
    ]
    _judge_by_its_own_scores(exam, cases, partial(compare_results, exam, tie=False), RESULTS)


def allows_a_tie(exam: Exam) -> None:
    """Returns a third value for a tie."""
    points: list[Any] = [(25,), (9, 25), (9, 6), (6, 9), (9, 9), (0, 0), (5, 11, 6), (19, 19)]
    cases = [_game_with_slack(exam, 20, turns) for turns in points]
    _judge_by_its_own_scores(exam, cases, partial(compare_results, exam, tie=True), RESULTS)


def reports_the_game(exam: Exam) -> None:
    """Prints each turn's number and scores, and the final scores."""
    # Long enough, and with scores high enough, that no die can pass for a turn or a score.
    long = [33, 41, *[0, 22, 19, 0] * 4]
    cases = [_game_with_slack(exam, 60, (33, 41, 29)), _game_with_slack(exam, 60, (33, 41, 0, 29))]
    cases += [_game(exam, 500, 3, (33, 41, 29), SPARE_TURNS), _game_with_slack(exam, 500, long)]
    _judge_by_its_own_scores(exam, cases, judge_prints, PRINTS)


def _prompt(names: Names) -> Any:
    limits = ask_int("Goal", 1), ask_int("Most turns in the game", 1), ask_cap()
    players = [ask_strategy(names, f"Player {player}") for player in (1, 2)]
    return names["play"](*limits, *players)


QUESTIONS = [
    Question(
        "With globalMaxTurns = 5 and nobody near the goal, how many turns does Player 2 get?",
        "2",
        "The limit counts both players' turns together, and Player 1 starts.",
    ),
    Question(
        "The turns run out at 23 each. What does play return, as its docstring suggests?",
        "0",
        "Equal scores are a tie, which has a value of its own.",
    ),
]

PROBLEM = Problem(
    6,
    "play(goalScore, globalMaxTurns, maxRollsPerTurn, strategy1, strategy2)",
    [
        (2, alternates_to_the_goal),
        (1, stops_at_the_limit),
        (1, names_the_winner),
        (1, allows_a_tie),
        (1, reports_the_game),
    ],
    builds_on=[4, 5],
    calls=["turn"],
    questions=QUESTIONS,
    prompt=_prompt,
)
