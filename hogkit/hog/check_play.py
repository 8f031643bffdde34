"""The checks for problem 4. Each leaves out the rules of the others, so a bug costs one part."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from hogkit.grading.exam import Exam, Mistake, Trial
from hogkit.grading.results import Failure
from hogkit.grading.student import Observation
from hogkit.hog import games, referee
from hogkit.hog.referee import Turn
from hogkit.hog.replay import Game, cues
from hogkit.hog.rules import GOAL
from hogkit.terminal import wrap

# Each turn's outcomes by its cue, then the goal argument if there is one.
Case = tuple[dict[Any, list[int]], tuple[int, ...]]


def _show(script: dict[Any, list[int]], goals: Sequence[int], turns: int = 999) -> list[str]:
    game = ", ".join(str(outcomes).replace(" ", "") for outcomes in list(script.values())[:turns])
    goal = "".join(f", goal={goal}" for goal in goals)
    call = wrap(f"{game}]{goal})", "replay(hog, [", 74)
    return ["import hog; from hogkit.hog.replay import replay", *call]


PLAYING = Trial("play", _show)
ALONE = Trial(
    "play_alone",
    lambda choice: ["import hog", f"both = hog.always_roll({choice})", "hog.play(both, both)"],
    [
        Mistake(
            "tells-players-by-strategy",
            "Only a game with the same strategy in both seats goes wrong: comparing strategies "
            "can't tell whose turn it is.",
            lambda case, seen: True,  # Every other game was right.
            direct=True,
        )
    ],
)
SAME_STRATEGY = "The players alternate, even if they have the same strategy."


def _without_repeats(turns: list[Turn]) -> list[Turn]:
    following = [*turns[1:], None]
    return [turn for turn, later in zip(turns, following) if not (later and later.repeats(turn))]


def _judge(exam: Exam, case: Case, seen: Observation, dice: bool, strict: bool) -> None:
    """Referee one game. Unless STRICT, forgive needless questions that change nothing."""
    script, goals = case
    goal = goals[0] if goals else GOAL
    turns = [Turn(*ask) for ask in seen.facts.get("asks", ())]
    finished = not seen.trouble and not seen.cut_short
    result = seen.value if finished else referee.UNFINISHED
    if not strict and not seen.cut_short:
        turns = _without_repeats(turns)
    wrong = referee.departure(turns, result, goal, dice)
    if wrong and finished and not strict:
        due = [t for t in turns if _cue(t) in script]
        wrong = wrong if referee.departure(_without_repeats(due), result, goal, dice) else None
    if wrong:
        number, failure = wrong
        failure.lines = _show(script, goals, number)
        raise failure
    if seen.trouble:
        failure = exam.student.explain(seen.trouble)
        failure.what = f"Turn {max(1, len(turns))}: {failure.what}" if turns else failure.what
        failure.lines = _show(script, goals, max(1, len(turns))) if seen.trouble.case_known else []
        raise failure
    if seen.cut_short or len(turns) < len(script):
        raise Failure("The game did not follow the choices that the strategies made.")
    exam.accepts(seen.value, tuple(map(int, seen.value)))  # For its notes on lists and floats.


def _cue(turn: Turn) -> tuple[Any, ...] | None:
    numbers = all(type(score) in (int, float) for score in turn.totals)
    return (turn.player, turn.score, turn.opponent_score) if numbers else None


def _referee(
    exam: Exam, played: Sequence[tuple[Game, int | None]], dice: bool = False, strict: bool = False
) -> None:
    cases = [(cues(game), () if goal is None else (goal,)) for game, goal in played]
    exam.verify(PLAYING, cases, lambda case, seen: _judge(exam, case, seen, dice, strict), "")


def _by_design(designs: Sequence[tuple[int, ...]]) -> list[tuple[Game, int | None]]:
    return [(games.from_points(points), None) for points in designs]


def _at_random(
    exam: Exam, number: int, swaps: bool, any_goal: bool = False
) -> list[tuple[Game, int | None]]:
    def make(rng: Any) -> tuple[Game, int | None]:
        goal = rng.randint(1, GOAL) if any_goal else None
        return games.random_game(rng, goal or GOAL, swaps, at_goal=any_goal), goal

    return sorted(exam.draw(number, make), key=lambda played: len(played[0]))


def takes_turns(exam: Exam) -> None:
    """Takes turns, keeps the scores and ends the game."""
    _referee(exam, _by_design(games.PLAIN) + _at_random(exam, 5, swaps=False))


def picks_the_dice(exam: Exam) -> None:
    """Rolls four-sided dice on Hog Wild turns only."""
    _referee(exam, _by_design(games.PLAIN[:2]) + _at_random(exam, 5, swaps=False), dice=True)


def swaps_scores(exam: Exam) -> None:
    """Makes every Swine Swap, on the last turn too."""
    _referee(exam, _by_design(games.SWAPPING) + _at_random(exam, 8, swaps=True))


def _referee_goals(exam: Exam, played: Sequence[tuple[Game, int | None]], strict: bool) -> None:
    """Referee games with other goals. If one goes on too long, see whether games to 100 do."""
    try:
        _referee(exam, played, dice=strict, strict=strict)
    except Failure as failure:
        if failure.diagnosis.startswith("plays-on") and _stops_at_100(exam):
            cause = "The game stops at 100, but not at the goal that it is given."
            failure.because("ignores-goal", cause)
        raise


def _stops_at_100(exam: Exam) -> bool:
    try:
        _referee(exam, _by_design(games.AT_THE_GOAL))
    except Failure:
        return False
    return True


def stops_at_the_goal(exam: Exam) -> None:
    """Stops as soon as the goal is reached, for any goal from 1 to 100."""
    designed = [
        (games.from_points(points[1:], points[0]), points[0]) for points in games.OTHER_GOALS
    ]
    designed_to_100 = _by_design(games.AT_THE_GOAL)
    _referee_goals(
        exam, [*designed, *designed_to_100, *_at_random(exam, 8, swaps=False, any_goal=True)], False
    )


def plays_whole_games(exam: Exam) -> None:
    """Asks once a turn, in games that mix every rule."""
    last_turn_swaps = [(games.from_points((3, 6), 5), 5), (games.from_points((2, 3, 4), 6), 6)]
    _referee_goals(exam, [*last_turn_swaps, *_at_random(exam, 15, swaps=True, any_goal=True)], True)
    _referee(exam, _by_design(games.EXTREME), dice=True, strict=True)
    exam.verify(ALONE, [(0,)], lambda _, seen: exam.expect(seen, games.all_bacon()), SAME_STRATEGY)
