"""Which player a word in a student's prints stands for, in any language."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import product

from hogkit.worker.pig_typist import NAMES, UNSPACED, words_in

Labels = dict[str, int]
"""The player, 1 or 2, for each word. The words are in lower case."""

_ESCAPE = r"\x1b\[[\d;?]*[a-zA-Z]"
_SEATS = {"1": 1, "one": 1, "2": 2, "two": 2}
_ABOUT_THE_OTHER = "opponent|other|against|vs|versus|behind|trails|beats?"
_RIVAL = r"(opponent|computer|rival|enemy|cpu|bot|robot|ai)\b"
_RIVALS_NAME = rf"(?i)\b{_RIVAL}\W*s? name|\b(name|call)( for| of| is)?( the| your)? {_RIVAL}"
MOST_BETWEEN = 3  # Words, between a label and its score.
FORWARDS, BACKWARDS = 1, -1  # A label may come before its score, or after it.


def plain(text: str) -> str:
    """Return TEXT without its colour codes, whose digits would pass for numbers."""
    return unicodedata.normalize("NFKC", re.sub(_ESCAPE, "", text))


def numbers_in(text: str) -> Counter[int]:
    return Counter(map(int, re.findall(r"\d{1,9}", text)))


def _is_short(between: Sequence[str]) -> bool:
    """Whether a label and a number, with these words BETWEEN them, belong together."""
    characters = len(re.findall(f"[{UNSPACED}]", "".join(between)))
    return len(between) - characters + characters // 3 <= MOST_BETWEEN


def typed_names(typed: Sequence[Sequence[str]], printed: str) -> list[str]:
    """Return the names that were TYPED at prompts and then PRINTED, Player 1's first."""
    shown = set(words_in(printed))
    ours = set(map(str.lower, NAMES))
    prompts = {name: prompt for prompt, text in typed for name in words_in(text) if name in ours}
    names = [name for name in prompts if name in shown]
    numbers = [re.findall(r"\b(?:1|2|one|two|first|second)\b", prompts[n].lower()) for n in names]
    second_first = len(names) == 2 and numbers[0][-1:] in (["2"], ["two"], ["second"])
    return names[::-1] if second_first and numbers[1][-1:] != numbers[0][-1:] else names


def by_their_prompts(
    typed: Sequence[Sequence[str]], names: Sequence[str], person: int
) -> tuple[Labels, bool]:
    """Seat NAMES for a PERSON against the computer, and say whether a prompt told whose one is."""
    # The last sentence is the question. What comes before it may introduce anyone.
    asked = {text.lower(): re.split(r"[.!?] ", prompt)[-1] for prompt, text in typed[::-1]}
    rivals = [name for name in names if re.search(_RIVALS_NAME, asked.get(name, ""))]
    is_told = bool(rivals or re.search(r"(?i)\byour name", " ".join(asked.values())))
    return {name: 3 - person if name in rivals else person for name in names}, is_told


def capitalised_in(text: str) -> set[str]:
    """Return what may be names in TEXT, in lower case: up to three words, from a capital."""
    runs = (re.findall(rf"(?=\b(\w+(?:[ -]\w+){{{more}}})\b)", text) for more in range(3))
    return {run.lower() for each in runs for run in each if run[0].isupper()}


def typed_note(names: Sequence[str]) -> str:
    """Return a sentence to add to a failure that quotes NAMES, which the student never chose."""
    return f" The grader typed {' and '.join(map(str.title, names))} when asked." if names else ""


def asks_who_starts(typed: Sequence[Sequence[str]], names: Collection[str]) -> bool:
    """Whether the order in which NAMES were typed may not be the order of play."""
    others = " ".join(prompt for prompt, answer in typed if answer.lower() not in names)
    return bool(re.search(r"(?i)\b(first|starts|begins)\b", others))


def by_their_scores(
    words: Collection[str], games: Sequence[str], scores: Collection[int]
) -> Labels:
    """Find which WORDS stand next to the winner's SCORES in one of two GAMES, and not the other."""
    for direction in (FORWARDS, BACKWARDS):
        winners = [_followed_by(scores, game, direction) for game in games]
        found = {
            word: player
            for player, (own, other) in enumerate(zip(winners, winners[::-1]), 1)
            for word in own - other
            if word in words
        }
        if set(found.values()) == {1, 2}:
            return found
    return {}


def _followed_by(scores: Collection[int], text: str, direction: int) -> set[str]:
    """Return the words whose next number, on the same line, is one of SCORES."""
    found: set[str] = set()
    for line in text.split("\n"):
        waiting: list[str] = []
        for word in words_in(line)[::direction]:
            if word in map(str, scores):
                found.update(waiting)
            waiting = [] if word.isdigit() else [*waiting, word]
            while not _is_short(waiting[1:]):
                del waiting[0]
    return found


def crossed_scores(
    pieces: Sequence[str], history: Sequence[tuple[int, int]], names: Sequence[str]
) -> tuple[tuple[int, int], str] | None:
    """Find scores from HISTORY that one of PIECES gives to the wrong players, and those lines."""
    pairs = {pair for pair in history if 0 not in pair and pair[::-1] not in history}
    seats = {**_SEATS, **(dict(zip(names, (1, 2))) if len(names) == 2 else {})}
    for piece in pieces:
        lines = piece.split("\n")[:200]
        readings = [
            [_labelled(line, seats, way) for line in lines] for way in (FORWARDS, BACKWARDS)
        ]
        places = [
            {score: n for n, scores in enumerate(each) for score in scores} for each in readings
        ]
        for (first, second), where in product(sorted(pairs), places):
            if (1, second) in where and (2, first) in where:
                shown = sorted({where[1, second], where[2, first]})
                # The same lines may be right when they are read the other way.
                others = ({score for n in shown for score in each[n]} for each in readings)
                if not any({(1, first), (2, second)} <= scores for scores in others):
                    return (first, second), "\n".join(lines[n] for n in shown)
    return None


def _labelled(line: str, seats: Labels, direction: int) -> set[tuple[int, int]]:
    """Return each (player, number) in which the number closely follows one of the SEATS."""
    found = set()
    player = 0
    between: list[str] = []
    for word in words_in(line[:300])[::direction]:
        if word in seats:
            player, between = seats[word], []
        elif player and word.isdecimal():
            found.add((player, int(word)))
            player = 0
        elif player:
            between.append(word)
            if re.fullmatch(_ABOUT_THE_OTHER, word) or not _is_short(between):
                player = 0
    return found
