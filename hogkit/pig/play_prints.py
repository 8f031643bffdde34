"""Judging what play prints: each turn's number and scores, in any words."""

from __future__ import annotations

from collections import Counter

from hogkit.grading.exam import add_context, excerpt
from hogkit.grading.results import Failure
from hogkit.grading.student import Observation
from hogkit.pig import labels
from hogkit.pig.labels import numbers_in
from hogkit.pig.play_record import Games, Histories, Scores, standing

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
        words = ["", *labels.words_in(line)]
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
