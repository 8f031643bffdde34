"""The checks for problem 6: a whole game."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, Any

from hogkit.grading.exam import Exam, Trial, excerpt
from hogkit.grading.results import Failure
from hogkit.grading.student import Observation
from hogkit.grading.wire import unpack
from hogkit.pig import referee
from hogkit.pig.check_basics import numbers_in
from hogkit.pig.check_turn import script_for, show_replay
from hogkit.pig.rules import PLAIN

if TYPE_CHECKING:
    from hogkit.pig.replay import Script

    # play's first three arguments, each turn's script, and how many extra turns to put up with.
    Case = tuple[tuple[int, int, int], list[Script], int]

RESULTS = "play returns one value whenever Player 1 wins, another for Player 2, a third for a tie."
PRINTS = "play prints each turn's number and both scores, and both final scores."
OUTCOMES = {1: "Player 1 wins", -1: "Player 2 wins", 0: "it is a tie"}
SPARE_TURNS = 40

_BY_SUM = {sum(roll): roll for roll in PLAIN}

PLAYING = Trial(
    "play",
    lambda arguments, scripts, _: show_replay(
        "replay_play", arguments, [step for script in scripts for step in script]
    ),
)
ALONE = Trial(
    "play_alone",
    lambda arguments, *_: ["import pig", f"pig.play(*{arguments}, pig.human, pig.human)"],
)


def turn_worth(points: int) -> Script:
    """Return a turn of plain rolls that earns POINTS: 0, or 5 and up."""
    rolls = -(-points // 11)
    sums = [points // rolls + (roll < points % rolls) for roll in range(rolls)]
    return script_for([_BY_SUM[total] for total in sums] or [(1, 2)])


def _game(goal: int, limit: int, points: Sequence[int], spare: int = 0, cap: int = 7) -> Case:
    return (goal, limit, cap), [turn_worth(turn) for turn in points], spare


def _random_game(rng: Random, goal: int, limit: int, spare: int = 0) -> Case:
    points: list[int] = []
    while len(points) < limit and max(sum(points[::2]), sum(points[1::2])) < goal:
        points.append(rng.choice((0, rng.randint(5, 11), rng.randint(5, 30))))
    return _game(goal, limit, points, spare, rng.randint(5, 10))


def _referee(exam: Exam, cases: Sequence[Case]) -> None:
    def judge(case: Case, seen: Observation) -> None:
        referee.note_pauses(exam, seen)
        referee.judge_play(case[0], case[1], seen)

    exam.verify(PLAYING, cases, judge, "")


def alternates_to_the_goal(exam: Exam) -> None:
    """Alternates turns until a player reaches the goal."""
    points: list[Any] = [(9, 6, 5, 25), (25,), (20,), (9, 20), (19, 19, 5), (19, 19, 0, 5)]
    points += [(0, 0, 9, 9, 0, 0, 11)]
    drawn = exam.draw(10, lambda rng: _random_game(rng, rng.randint(20, 120), 999))
    _referee(exam, [_game(20, 50, turns) for turns in points] + [_game(1, 50, (0, 5)), *drawn])
    exam.verify(ALONE, [_game(20, 50, (9, 6, 5, 25))], _judge_alone, referee.ALTERNATING)


def _judge_alone(case: Case, seen: Observation) -> None:
    seen.result()
    movers = [unpack(turn["arguments"])[:2] for turn in seen.facts["turns"]]
    due = [referee.totals(case[1][:number]) for number in range(len(case[1]))]
    if movers != [[*(scores[::-1] if n % 2 else scores)] for n, scores in enumerate(due)]:
        what = "When both players have the same strategy, they no longer take turns."
        raise Failure(what).because(
            "tells-players-by-strategy", "Comparing strategies can't tell whose turn it is."
        )


def stops_at_the_limit(exam: Exam) -> None:
    """Stops when the turns run out."""
    cases = [_game(50, limit, (9, 6, 0, 7, 5)[:limit]) for limit in (2, 3, 1, 4, 5)]
    cases += [_game(50, 60, [0] * 60)]
    _referee(exam, cases + exam.draw(6, lambda rng: _random_game(rng, 500, rng.randint(2, 20))))


def _outcome(case: Case) -> int:
    first, second = referee.totals(case[1])
    return (first > second) - (first < second)


def _compare_results(exam: Exam, cases: Sequence[Case]) -> None:
    """Insist on one value for each outcome, and another for each other one."""
    earlier: list[tuple[Case, Any]] = []

    def judge(case: Case, seen: Observation) -> None:
        value = seen.result()
        if seen.cut_short:
            raise Failure("The game did not end.")
        for other, theirs in earlier:
            if (_outcome(case) == _outcome(other)) != (value == theirs):
                raise _clash(case, value, other, theirs)
        earlier.append((case, value))

    for case, seen in zip(cases, exam.observe("play", cases)):
        exam.judge_one(PLAYING, case, seen, judge, RESULTS)


def _clash(case: Case, value: Any, other: Case, theirs: Any) -> Failure:
    def told(game: Case, result: Any) -> str:
        first, second = referee.totals(game[1])
        return f"At {first}–{second} {OUTCOMES[_outcome(game)]}, and yours returned {result!r}."

    failure = Failure(f"{told(case, value)} {told(other, theirs)}")
    if value is None and theirs is None:
        return failure.because("returns-none", "Printing who won is not returning it.")
    if value is None:
        return failure.because("returns-none", "This way of ending reaches no return with a value.")
    if value == theirs and _outcome(case) == 0:
        return failure.because("no-tie", "Equal scores are counted as a win for one player.")
    return failure


def _ending(goal: int, points: Sequence[int]) -> Case:
    """Return a game whose result stands even if play counts its turns a little wrongly."""
    runs_out = max(sum(points[::2]), sum(points[1::2])) < goal
    turns = [*points, 0, 0] if runs_out else points
    return _game(goal, len(turns) if runs_out else 50, turns, SPARE_TURNS)


def names_the_winner(exam: Exam) -> None:
    """Returns who won."""
    points: list[Any] = [
        (25,),
        (9, 25),
        (9, 6),
        (6, 9),
        (9, 8, 0),
        (8, 9, 0),
        (9, 19, 11),
        (19, 20),
    ]
    points += [(5, 0), (0, 5), (9, 6, 0, 5), (5, 9, 6, 0)]
    cases = [_ending(20, turns) for turns in points]
    # The goal is reached on the very last turn.
    cases += [_game(20, 3, (9, 19, 15), SPARE_TURNS), _game(20, 2, (19, 22), SPARE_TURNS)]
    _compare_results(exam, cases)


def allows_a_tie(exam: Exam) -> None:
    """Returns a third value for a tie."""
    points: list[Any] = [(9, 6), (6, 9), (9, 9), (0, 0), (5, 11, 6), (19, 19)]
    _compare_results(exam, [_ending(20, turns) for turns in points])


def _judge_prints(case: Case, seen: Observation) -> None:
    seen.result()
    turns, text = seen.facts["turns"], seen.printed
    if seen.cut_short or not turns:
        raise Failure("The game could not be followed, so neither could its prints.")
    # A turn's facts may come before it, in it or after it, so neighbours share the gap between.
    cuts = [0, *(turn[edge] for turn in turns for edge in ("from", "to")), len(text)]
    pieces = [text[start:end] for start, end in zip(cuts, cuts[1:])]
    windows = ["\n".join(pieces[2 * n : 2 * n + 3]) for n in range(len(turns))]
    from_zero = all(number in numbers_in(window) for number, window in enumerate(windows))
    unused = numbers_in(pieces[0])
    for number, window in enumerate(windows, 1):
        before, after = (referee.totals(case[1][:upto]) for upto in (number - 1, number))
        printed = excerpt(text[cuts[2 * number - 2] : cuts[2 * number + 1]])
        if number not in numbers_in(window) and not from_zero:
            what = f"Nothing printed around turn {number} shows that number."
            raise Failure(what, printed=printed)
        # Each printed number counts for one turn only, or the mover's score alone would pass.
        at_hand = unused + numbers_in(pieces[2 * number - 1])
        unused = numbers_in(pieces[2 * number])
        needs = [set(scores) - at_hand.keys() for scores in (before, after)]
        met = [need for need in needs if need <= unused.keys()]
        if not met:
            what = f"Nothing printed for turn {number} shows both scores"
            raise Failure(f"{what}, {after[0]} and {after[1]}.", printed=printed)
        unused -= Counter(sorted(met, key=len)[0])
    final = referee.totals(case[1][: len(turns)])
    if not set(final) <= numbers_in(pieces[-1]).keys():
        raise Failure(f"The final scores, {final[0]} and {final[1]}, are not printed at the end.")


def reports_the_game(exam: Exam) -> None:
    """Prints each turn's number and scores, and the final scores."""
    # Long enough, and with scores high enough, that no die can pass for a turn or a score.
    long = [33, 41, *[0, 22, 19, 0] * 4]
    cases = [_ending(60, (33, 41, 29)), _ending(60, (33, 41, 0, 29))]
    cases += [_game(500, 3, (33, 41, 29), SPARE_TURNS), _ending(500, long)]
    exam.verify(PLAYING, cases, _judge_prints, PRINTS)
