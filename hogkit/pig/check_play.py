"""The checks for problem 6: a whole game.

Only the first judges how the scores are kept. The others go by play's own, so a slip costs once.
"""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from random import Random
from typing import Any

from hogkit.grading.exam import Exam, Trial, add_context, excerpt
from hogkit.grading.outline import Outline, last_line
from hogkit.grading.results import Failure
from hogkit.grading.student import Observation
from hogkit.grading.wire import unpack
from hogkit.pig import labels
from hogkit.pig import play_referee as referee
from hogkit.pig.check_basics import numbers_in
from hogkit.pig.check_turn import script_for, show_replay
from hogkit.pig.games import Script
from hogkit.pig.play_referee import Case, Evidence, Scores, standing
from hogkit.pig.rules import PLAIN
from hogkit.pig.turn_referee import note_pauses
from hogkit.terminal import count

Histories = list[list[Scores]]  # For each game, the scores at the start and after each turn.

RESULTS = "From what play returns, it can always be told who won, or that it is a tie."
PRINTS = "play prints each turn's number and both scores, and both final scores."
OUTCOMES = {1: "Player 1 wins", -1: "Player 2 wins", 0: "it is a tie"}
SPARE_TURNS = 60
MOST_SHOWN = 20  # Turns, in the lines to paste.

_BY_SUM = {sum(roll): roll for roll in PLAIN}


def _show(arguments: Sequence[int], scripts: Sequence[Script], _: int = 0, more: str = "") -> Any:
    return show_replay("replay_play", arguments, [step for s in scripts for step in s], more)


PLAYING = Trial("play", _show)
AGAIN = Trial("play_on", _show)
ALONE = Trial("play_alone", partial(_show, more=", alone=True"))


def _as_played(case: Case, seen: Observation) -> list[str]:
    """Return the lines that replay this game, with any spare turns that it took."""
    lines: list[str] = _show(
        case[0], max(case[1], referee.played(case, seen)[:MOST_SHOWN], key=len)
    )
    return lines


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


def _survey(exam: Exam, cases: Sequence[Case]) -> Evidence:
    return list(zip(cases, exam.observe("play", cases)))


def alternates_to_the_goal(exam: Exam) -> None:
    """Alternates turns until a player reaches the goal."""
    points: list[Any] = [(9, 6, 5, 25), (25,), (20,), (9, 20), (19, 19, 5), (19, 19, 0, 5)]
    points += [(0, 0, 9, 9, 0, 0, 11)]
    cases = [_game(20, 50, turns) for turns in points] + [_game(1, 50, (0, 5))]
    cases += exam.draw(10, lambda rng: _random_game(rng, rng.randint(20, 120), 999))
    survey = partial(_survey, exam, cases)
    changed: set[str] = set()

    def judge(case: Case, seen: Observation) -> None:
        note_pauses(exam, seen)
        changed.update(seen.facts.get("changes", ()))
        referee.judge_calls(case, seen, survey)
        if case in cases:  # Where the others end is the next check's business.
            referee.judge_ending(exam, case, seen, survey)

    short = [_game(50, limit, (9, 6, 0, 7, 5)[:limit]) for limit in (2, 3, 5)]
    exam.verify(PLAYING, cases + short, judge, "")
    exam.verify(ALONE, cases[:1], _judge_alone, referee.ALTERNATING)
    if changed and not _are_set_again(exam.student.outline, changed):
        try:
            exam.verify(AGAIN, cases[:2], judge, "")
        except Failure:
            if _may_play_again(exam.student.outline):
                raise
            exam.allow(
                f"play leaves {', '.join(sorted(changed))} changed. That passes, as there is "
                "only one game, but a second would not start afresh: use local variables."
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
    due = referee.history(case, seen)[: len(case[1])]
    if movers != [[*(scores[::-1] if n % 2 else scores)] for n, scores in enumerate(due)]:
        what = "When both players have the same strategy, they no longer take turns."
        raise Failure(what).because(
            "tells-players-by-strategy", "Comparing strategies can't tell whose turn it is."
        )


# How many turns a slip makes of the limit.
_MISCOUNTS: list[tuple[Callable[[int], int], str, str]] = [
    (lambda n: 2 * n, "limit-too-high", "Each player gets that many turns, not both together."),
    (lambda n: n + 1, "limit-too-high", "Every game that runs out of turns has one too many."),
    (lambda n: n + n % 2, "limit-too-high", "The limit is only checked after Player 2's turns."),
    (lambda n: n - 1, "ends-early", "Every game that runs out of turns has one too few."),
    (lambda n: n - n % 2, "ends-early", "With an odd limit, Player 1's last turn is left out."),
]


def stops_at_the_limit(exam: Exam) -> None:
    """Stops when the turns run out."""

    def judge(case: Case, seen: Observation) -> None:
        limit, made = case[0][1], len(seen.facts.get("turns", ()))
        endless = made > len(case[1]) + case[2]
        if not endless and (made or limit > 1):
            referee.judge_finishing(seen)
        if made == limit or (seen.trouble and not endless):
            return
        did = "was still going after" if endless else "played"
        failure = Failure(
            f"Nobody is near the goal, and the limit is {count(limit, 'turn')}; yours {did} "
            f"{made - endless}.",
            lines=_as_played(case, seen),
            rule=referee.LIMIT_RULE,
        )
        counts = [(c[0][1], len(s.facts.get("turns", ()))) for c, s in _survey(exam, cases)]
        for model, diagnosis, cause in _MISCOUNTS:
            if all(model(due) == got for due, got in counts):
                failure.because(diagnosis, cause)
        if all(got > 2 * due + 2 for due, got in counts):
            failure.because("limit-too-high", "The game goes on when its turns have run out.")
        raise failure

    games = [_game(5000, limit, (9, 6, 0, 7, 5)[:limit]) for limit in (2, 3, 1, 4, 5)]
    games += [_game(50, 60, [0] * 60)]
    games += exam.draw(6, lambda rng: _random_game(rng, 5000, rng.randint(2, 20)))
    # Each has turns to spare, which score nothing, for a play that takes twice as many.
    cases = [(game, [*turns, *[turn_worth(0)] * game[1]], 2) for game, turns, _ in games]
    exam.verify(PLAYING, cases, judge, "")


def _ending(goal: int, points: Sequence[int]) -> Case:
    """Return a game whose result stands even if play counts its turns a little wrongly."""
    runs_out = max(sum(points[::2]), sum(points[1::2])) < goal
    turns = [*points, 0, 0] if runs_out else points
    return _game(goal, len(turns) if runs_out else 50, turns, SPARE_TURNS)


def _judge_by_its_own_scores(
    exam: Exam, cases: Sequence[Case], judge: Callable[[Evidence, Histories], None], rule: str
) -> None:
    """Play CASES to their end. They pass if JUDGE takes the right scores, or else play's own."""
    evidence = _survey(exam, cases)
    for case, seen in evidence:
        exam.judge_one(PLAYING, case, seen, lambda _, seen: referee.judge_finishing(seen), rule)
    try:
        judge(evidence, [referee.history(*pair) for pair in evidence])
    except Failure:
        for history in referee.own_histories(evidence):
            try:
                return judge(evidence, [history(seen) for _, seen in evidence])
            except Failure:
                continue
        raise


def _outcome(scores: Scores) -> int:
    return (scores[0] > scores[1]) - (scores[0] < scores[1])


def _compare_results(exam: Exam, evidence: Evidence, histories: Histories, tie: bool) -> None:
    """Insist that no result could mean either of two outcomes: two wins, or a win and a TIE."""
    finals = [scores[-1] for scores in histories]
    values = [seen.value for _, seen in evidence]
    meanings = referee.meanings(values, finals)
    outcomes = list(map(_outcome, finals))
    for that, this in sorted(combinations(range(len(values)), 2), key=max):
        if (0 in (outcomes[this], outcomes[that])) != tie:
            continue
        if outcomes[this] != outcomes[that]:
            clash = meanings[this] == meanings[that]
        else:  # A None among other values is a missing return.
            clash = (values[this] is None) != (values[that] is None)
        if clash:
            failure = _clash([evidence[this], evidence[that]], [finals[this], finals[that]])
            alike = [other == meanings[this] for other in meanings]
            wanted = {outcomes[this], outcomes[that]}
            if tie and not failure.diagnosis and alike == [each in wanted for each in outcomes]:
                failure.because("no-tie", "Equal scores are counted as a win for one player.")
            raise failure
    if not ({0} if tie else {1, -1}) <= set(outcomes) or len(set(outcomes)) < 2:
        what = "a tie" if tie else "a win for each player"
        raise Failure(f"The games didn't end where they should, so {what} could not be tried.")
    if not tie and any(isinstance(value, (tuple, list)) for value in values):
        exam.allow(
            f"play returns {values[0]!r}. That passes, but who won is all that is asked for."
        )


def _clash(games: Evidence, finals: list[Scores]) -> Failure:
    told = [
        f"When {standing(scores)}, {OUTCOMES[_outcome(scores)]}; yours returned {seen.value!r}."
        for (_, seen), scores in zip(games, finals)
    ]
    lines = _as_played(*games[0]) + _as_played(*games[1])[1:]
    failure, values = Failure(" ".join(told)), [seen.value for _, seen in games]
    if None in values:
        failure.because("returns-none", "This way of ending reaches no return with a value.")
    _, seen = games[values[1] is None]
    return add_context(failure, seen, lines, RESULTS)


def names_the_winner(exam: Exam) -> None:
    """Returns who won."""
    points: list[Any] = [(25,), (9, 25), (9, 6), (6, 9), (9, 8, 0), (8, 9, 0), (9, 19, 11)]
    points += [(19, 20), (5, 0), (0, 5), (9, 6, 0, 5), (5, 9, 6, 0), (0, 0, 25)]
    cases = [_ending(20, turns) for turns in points]
    # The goal is reached on the very last turn.
    cases += [_game(20, 3, (9, 19, 15), SPARE_TURNS), _game(20, 2, (19, 22), SPARE_TURNS)]
    _judge_by_its_own_scores(exam, cases, partial(_compare_results, exam, tie=False), RESULTS)


def allows_a_tie(exam: Exam) -> None:
    """Returns a third value for a tie."""
    points: list[Any] = [(25,), (9, 25), (9, 6), (6, 9), (9, 9), (0, 0), (5, 11, 6), (19, 19)]
    cases = [_ending(20, turns) for turns in points]
    _judge_by_its_own_scores(exam, cases, partial(_compare_results, exam, tie=True), RESULTS)


def _judge_prints(seen: Observation, scores: list[Scores]) -> None:
    turns, text = seen.facts["turns"], seen.printed
    # A turn's facts may come before it, in it or after it, so neighbours share the gap between.
    cuts = [0, *(turn.get(edge, turn["from"]) for turn in turns for edge in ("from", "to"))]
    cuts.append(len(text))
    pieces = [labels.plain(text[start:end]) for start, end in zip(cuts, cuts[1:])]
    windows = ["\n".join(pieces[2 * n : 2 * n + 3]) for n in range(len(turns))]
    from_zero = all(number in numbers_in(window) for number, window in enumerate(windows))
    unused = numbers_in(pieces[0])
    for number, window in enumerate(windows, 1):
        if number not in numbers_in(window) and not from_zero:
            what = f"Nothing printed around turn {number} shows that number."
            raise Failure(what, printed=excerpt(window))
        # Each printed number counts for one turn only, or the mover's score alone would pass.
        at_hand = unused + numbers_in(pieces[2 * number - 1])
        unused = numbers_in(pieces[2 * number])
        needs = [set(pair) - at_hand.keys() for pair in scores[number - 1 : number + 1]]
        met = [need for need in needs if need <= unused.keys()]
        if not met:
            what = f"Nothing printed for turn {number} shows both scores."
            raise Failure(f"{what} After it, {standing(scores[number])}.", printed=excerpt(window))
        unused -= Counter(sorted(met, key=len)[0])
    if not set(scores[-1]) <= numbers_in(pieces[-1]).keys():
        raise Failure(f"The final scores are not printed at the end: {standing(scores[-1])}.")
    typed = seen.facts.get("typed", [])
    names = labels.typed_names(typed, text)
    if labels.asks_who_starts(typed, names):
        names = []
    if crossed := labels.crossed_scores(pieces, scores, names):
        raise Failure(
            f"{standing(crossed[0])}, but that is not what is printed.", printed=excerpt(crossed[1])
        ).because("scores-crossed", "Each score is printed under the other player's name.")


def _judge_all_prints(evidence: Evidence, histories: Histories) -> None:
    for (case, seen), scores in zip(evidence, histories):
        try:
            _judge_prints(seen, scores)
        except Failure as failure:
            raise add_context(failure, seen, _as_played(case, seen), PRINTS) from None


def reports_the_game(exam: Exam) -> None:
    """Prints each turn's number and scores, and the final scores."""
    # Long enough, and with scores high enough, that no die can pass for a turn or a score.
    long = [33, 41, *[0, 22, 19, 0] * 4]
    cases = [_ending(60, (33, 41, 29)), _ending(60, (33, 41, 0, 29))]
    cases += [_game(500, 3, (33, 41, 29), SPARE_TURNS), _ending(500, long)]
    _judge_by_its_own_scores(exam, cases, _judge_all_prints, PRINTS)
