"""Judging what play returns. Any values will do, if none could mean two different outcomes."""

from __future__ import annotations

import operator
import re
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from hogkit.grading.exam import Exam, add_context
from hogkit.grading.explain import Evidence, Mistake, explain
from hogkit.grading.results import Failure
from hogkit.grading.wire import Other
from hogkit.pig.play_record import Games, Histories, Scores, standing

RESULTS = "From what play returns, it can always be told who won, or that it is a tie."
# Of whether a game's result is the tie's, and whether it is a tie or the win that is taken for one.
NO_TIE = Mistake("no-tie", "Equal scores are counted as a win for one player.", operator.eq)
OUTCOMES = {1: "Player 1 wins", -1: "Player 2 wins", 0: "it is a tie"}


def meanings_of(results: Sequence[Any], finals: Sequence[Scores]) -> Sequence[Any]:
    """Return what each of play's RESULTS says of who won, given the final scores of each game."""
    besides = list(map(_without_scores, results, finals))
    # If nothing else varies, it is the scores that tell.
    return results if all(each == besides[0] for each in besides) else besides


def _without_scores(value: Any, scores: Scores) -> Any:
    """Return what a result says besides the scores, which would tell any two games apart."""
    if isinstance(value, (str, Other)):
        return re.sub(r"\d\d+|[03-9]", "#", repr(value))
    if not isinstance(value, (tuple, list)):
        return value
    parts = [_without_scores(part, scores) for part in value]
    for score in (score for score in scores if score in parts):
        del parts[len(parts) - 1 - parts[::-1].index(score)]
    return parts


def _outcome(scores: Scores) -> int:
    return (scores[0] > scores[1]) - (scores[0] < scores[1])


def compare_results(exam: Exam, evidence: Games, histories: Histories, tie: bool) -> None:
    """Insist that no result could mean either of two outcomes: two wins, or a win and a TIE."""
    finals = [scores[-1] for scores in histories]
    values = [seen.value for _, seen in evidence]
    meanings = meanings_of(values, finals)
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
            # If the tie has the docstring's own value, it may be the win that is wrong.
            if (
                tie
                and not failure.diagnosis
                and not re.search(r"(?i)^0$|tie|draw", str(values[this]))
            ):
                explain(
                    failure,
                    (True, True),
                    [NO_TIE],
                    Evidence(zip(alike, map(wanted.__contains__, outcomes))),
                )
            raise failure
    if not ({0} if tie else {1, -1}) <= set(outcomes) or len(set(outcomes)) < 2:
        what = "a tie" if tie else "a win for each player"
        failure = Failure(f"The games didn't end where they should, so {what} could not be tried.")
        raise add_context(failure, evidence[-1][1], [], "")
    if not tie and any(isinstance(value, (tuple, list)) for value in values):
        exam.allow(
            f"play returns {values[0]!r}. That passes, but who won is all that is asked for."
        )


def _clash(games: Games, finals: list[Scores]) -> Failure:
    told = [
        f"When {standing(scores)}, {OUTCOMES[_outcome(scores)]}; yours returned {seen.value!r}."
        for (_, seen), scores in zip(games, finals)
    ]
    failure, values = Failure(" ".join(told)), [seen.value for _, seen in games]
    if None in values:
        failure.because("returns-none", "This way of ending reaches no return with a value.")
    # Show the game whose result is None, or else is not the one that the docstring suggests.
    shown = values[1] is None or values[0] == {1: 1, -1: 2, 0: 0}[_outcome(finals[0])]
    _, seen = games[shown]
    failure.what += f" The lines are those of the {('first', 'second')[shown]}."
    return add_context(failure, seen, [], RESULTS)
