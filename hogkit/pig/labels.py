"""Which player a word in a student's prints stands for, in any language."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Sequence

Labels = dict[str, int]
"""The player, 1 or 2, for each word. The words are in lower case."""

# What the grader types for a name. None starts as yes, no, quit, hold or roll does.
NAMES = ["Zelda", "Otto", "Vera", "Igor", "Ulla", "Kurt", "Wanda", "Xavi", "Edda", "Tycho", "Milo"]

_ESCAPE = r"\x1b\[[\d;?]*[a-zA-Z]"
_WORD = r"[^\W\d_]+|\d+"
_ABOUT_THE_OTHER = {
    "opponent",
    "other",
    "against",
    "vs",
    "versus",
    "behind",
    "trails",
    "beat",
    "beats",
}
MOST_BETWEEN = 3  # Words, between a label and its score.


def plain(text: str) -> str:
    """Return TEXT without its colour codes, whose digits would pass for numbers."""
    return unicodedata.normalize("NFKC", re.sub(_ESCAPE, "", text))


def words_in(text: str) -> list[str]:
    return re.findall(_WORD, text.lower())


def typed_names(typed: Sequence[Sequence[str]], printed: str) -> list[str]:
    """Return the names that were TYPED at prompts and then PRINTED, Player 1's first."""
    shown = set(words_in(printed))
    ours = set(map(str.lower, NAMES))
    prompts = {name: prompt for prompt, text in typed for name in words_in(text) if name in ours}
    names = [name for name in prompts if name in shown]
    numbers = [re.findall(r"\b(?:1|2|one|two|first|second)\b", prompts[n].lower()) for n in names]
    second_first = len(names) == 2 and numbers[0][-1:] in (["2"], ["two"], ["second"])
    return names[::-1] if second_first and numbers[1][-1:] != numbers[0][-1:] else names


def asks_who_starts(typed: Sequence[Sequence[str]], names: Collection[str]) -> bool:
    """Whether the order in which NAMES were typed may not be the order of play."""
    others = " ".join(prompt for prompt, answer in typed if answer.lower() not in names)
    return bool(re.search(r"(?i)\b(first|starts|begins)\b", others))


def by_their_scores(
    words: Collection[str], games: Sequence[str], scores: Collection[int]
) -> Labels:
    """Find which WORDS stand next to the winner's SCORES in one of two GAMES, and not the other."""
    for direction in (1, -1):  # A label may come before its score, or after it.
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
            waiting = [] if word.isdigit() else [*waiting[-MOST_BETWEEN:], word]
    return found


def crossed_scores(
    pieces: Sequence[str], history: Sequence[tuple[int, int]], names: Sequence[str]
) -> tuple[tuple[int, int], str] | None:
    """Find scores from HISTORY that one of PIECES gives to the wrong players, and those lines."""
    pairs = {pair for pair in history if 0 not in pair and pair[::-1] not in history}
    named = dict(zip(names, (1, 2))) if len(names) == 2 else {}
    for piece in pieces:
        lines = piece.split("\n")[:200]
        readings = [_labelled(lines, named, direction) for direction in (1, -1)]
        for pair in sorted(pairs):
            right, wrong = ({(1, one), (2, two)} for one, two in (pair, pair[::-1]))
            if not any(right <= reading.keys() for reading in readings):
                for reading in (reading for reading in readings if wrong <= reading.keys()):
                    return pair, "\n".join(lines[n] for n in sorted({reading[w] for w in wrong}))
    return None


def _labelled(lines: Sequence[str], named: Labels, direction: int) -> dict[tuple[int, int], int]:
    """Return each (player, number) in which the label comes just before, or after, and its line."""
    found = {}
    for index, line in enumerate(lines):
        player, between = 0, 0
        for word in words_in(line[:300])[::direction]:
            if seat := named.get(word) or {"1": 1, "one": 1, "2": 2, "two": 2}.get(word):
                player, between = seat, 0
            elif word.isdecimal() and player:
                found[player, int(word)], player = index, 0
            elif word in _ABOUT_THE_OTHER or (between := between + 1) > MOST_BETWEEN:
                player = 0
    return found
