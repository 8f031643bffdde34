"""Reading the results that an announcement in plain English claims."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from hogkit.pig.result_words import MACHINE, PERSON

TIE, NO_SUCH_PLAYER = 0, -1
MOST_READ = 2000  # Characters.


_WHO = r"(?:player\W{0,3}(?:\d+|one|two|none)|p[12]|you|human|computer|cpu|bot)"
_WINS = [
    rf"\b({_WHO})\W+(?:(?:has |have |ve )?(?:wins?|won|beats?)|(?:is|are|re) the winner)\b(?!:)",
    rf"\bwinner\W+(?:(?:is|was)\W+)?(?:the )?({_WHO}|\d+)\W*$",
    rf"^\W*congrat\w+\W+(?:to )?(?:the )?({_WHO})\W*$",
]
_LOSS = rf"\b({_WHO})\W+(?:(?:has|have|ve) )?(?:loses?|lost)\b(?!:)"
_TIE = (
    r"\b(s|is|was|in|have) a (tie|draw)\b|^\W*(a )?(tied?|draw)( game)?\W*$"
    r"|\b(nobody|no.?one)\W+(wins|won)\b"
)
# A denial, a question, a promise, a tally or a remark about both players names no winner.
_HEDGE = (
    r"\b(not|no(?!.?one)|never|if|unless|when|whoever|almost|nearly|next|will|would|could|may)\b"
    rf"|\b(n?either|nor|none of|both|each)\b|\b{_WHO} (and|&) (the )?{_WHO}\b"
    r"|n.t\b|\?|\b(wins|won|lost|winner|tie|draw)\W+(true|false)\b"
    r"|\b(wins|won|lost)\W+\d+\b(?!\s*(to|-|–)\s*\d)"
)


def clauses_in(printed: str) -> list[str]:
    text = printed.strip()[:MOST_READ].lower()
    # "The winner is..." and "Congratulations," run on into what follows.
    text = re.sub(r"(?:\.{2,}|(:)|(congrat\w+),)\s*", r"\1\2 ", text)
    pieces = re.split(r"[\n.!,;。]|(?<=\?)", text)
    return [" ".join(piece.split()) for piece in pieces if piece.strip()]


def plain_clauses(printed: str) -> list[str]:
    return [clause for clause in clauses_in(printed) if not re.search(_HEDGE, clause)]


def seat_of(who: str, people: Sequence[int]) -> int | None:
    """Return the player whom WHO means. PEOPLE has the seats where a person sits."""
    if who in PERSON + MACHINE:
        if len(people) != 1:
            return None
        return people[0] if who in PERSON else 3 - people[0]
    number = re.sub(r"^p(layer)?\W*", "", who)
    return {"1": 1, "one": 1, "2": 2, "two": 2}.get(number, NO_SUCH_PLAYER)


def _claims(clause: str, people: Sequence[int]) -> Iterator[int | None]:
    if re.search(_TIE, clause):
        yield TIE
    for pattern in _WINS:
        yield from (seat_of(who, people) for who in re.findall(pattern, clause))
    for who in re.findall(_LOSS, clause):
        yield {1: 2, 2: 1}.get(seat_of(who, people) or 0)


def credited(printed: str, people: Sequence[int]) -> set[int]:
    """Return each result that PRINTED plainly announces: 1, 2, TIE or NO_SUCH_PLAYER."""
    clauses = plain_clauses(printed)
    if re.search(r"\bp(layer)?\W{0,3}(\d|one|two)", printed.lower()):
        # In "Player 1, you won", that could be either player.
        clauses = [re.sub(r"\byou\b", "someone", clause) for clause in clauses]
    if len(printed) < 20 and re.fullmatch(r"\W*player\W*[12]\W*", printed.lower()):
        clauses = [f"{printed.lower()} wins"]  # The bare result is all that is said.
    return {claim for clause in clauses for claim in _claims(clause, people) if claim is not None}
