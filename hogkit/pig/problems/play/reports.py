"""Judging what play prints and returns. Any words and values will do, if the facts can be told."""

from __future__ import annotations

import operator
import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from hogkit.author import Evidence, Exam, Mistake, add_context, excerpt, explain
from hogkit.engine.results import Failure
from hogkit.engine.student import Observation
from hogkit.pig.problems import labels
from hogkit.pig.problems.labels import numbers_in
from hogkit.pig.problems.play.referee import Games, Histories, Scores, standing
from hogkit.worker.pig_typist import words_in
from hogkit.worker.wire import Other

PRINTS = "play prints each turn's number and both scores, and both final scores."


def judge_prints(evidence: Games, histories: Histories) -> None:
    for (_, seen), history in zip(evidence, histories):
        pieces = _pieces(seen)
        try:
            _judge_each_turn(pieces, history)
            _judge_final_scores(pieces[-1], history[-1])
            _judge_labels(seen, pieces, history)
        except Failure as failure:
            raise add_context(failure, seen, [], PRINTS) from None


def _pieces(seen: Observation) -> list[str]:
    """Return what is printed before the first turn, in it, after it, in the second, and so on."""
    turns, text = seen.facts["turns"], seen.printed
    edges = [edge for turn in turns for edge in (turn["from"], turn.get("to", turn["from"]))]
    return [labels.plain(text[start:end]) for start, end in zip([0, *edges], [*edges, len(text)])]


def _judge_each_turn(pieces: list[str], history: list[Scores]) -> None:
    # A turn's facts may come before it, in it or after it, so neighbours share the gap between.
    turns = list(zip(pieces[::2], pieces[1::2], pieces[2::2]))
    if (
        turns[2:]
        and len(turns) not in numbers_in("\n".join(turns[-1]))
        and _counts_from_zero(pieces)
    ):
        what = f"The game has {len(turns)} turns, which yours numbers 0 to {len(turns) - 1}."
        failure = Failure(what, printed=excerpt(pieces[0] + pieces[2])).at(0)
        raise failure.because("counts-from-zero", "The first turn is printed as 0, but is turn 1.")
    # The turn that ends the game may go unnumbered, if each one before it is told afterwards.
    told_afterwards = all(n in numbers_in("\n".join(turn)) for n, turn in enumerate(turns))
    unused = numbers_in(pieces[0])
    for number, (before, during, after) in enumerate(turns, 1):
        around = "\n".join(filter(None, map(str.strip, [before, during, after])))
        if number not in numbers_in(around) and not told_afterwards:
            what = f"Nothing printed around turn {number} shows that number."
            raise Failure(what, printed=excerpt(around)).at(number)
        # Each printed number counts for one turn only, or the mover's score alone would pass.
        shown = unused + numbers_in(during)
        unused = numbers_in(after)
        lacking = [set(scores) - shown.keys() for scores in history[number - 1 : number + 1]]
        shown_after = [scores for scores in lacking if scores <= unused.keys()]
        if not shown_after:
            what = f"Nothing printed for turn {number} shows both scores."
            what = f"{what} After it, {standing(history[number])}."
            raise Failure(what, printed=excerpt(around)).at(number)
        unused -= Counter(sorted(shown_after, key=len)[0])


def _counts_from_zero(pieces: list[str]) -> bool:
    """Whether some word is followed by 0, by 1 and so on, once for each turn."""
    after: dict[str, dict[str, None]] = {}
    for line in "\n".join(pieces[::2]).split("\n"):
        words = ["", *words_in(line)]
        for word, number in zip(words, words[1:]):
            if number.isdecimal():
                after.setdefault(word, {})[number] = None
    return [str(number) for number in range(len(pieces) // 2)] in map(list, after.values())


def _judge_final_scores(printed: str, scores: Scores) -> None:
    if not set(scores) <= numbers_in(printed).keys():
        what = "What is printed after the last turn does not show both final scores"
        raise Failure(f"{what}: {standing(scores)}.")


def _judge_labels(seen: Observation, pieces: list[str], history: list[Scores]) -> None:
    typed = seen.facts.get("typed", [])
    names = labels.typed_names(typed, seen.printed)
    if labels.asks_who_starts(typed, names):
        names = []
    if crossed := labels.crossed_scores(pieces, history, names):
        scores, lines = crossed
        what = f"{standing(scores)}, but that is not what is printed.{labels.typed_note(names)}"
        raise Failure(what, printed=excerpt(lines)).because(
            "scores-crossed", "Each score is printed under the other player's name."
        )


# What play returns. Any values will do, if none could mean two different outcomes.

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
