"""Judging what a student's main prints by comparing it across the outcomes of a game.

Plain English is read as claims. Otherwise what counts is whose number or name appears when each
player wins. A verdict is CONFIRMED, UNREAD, or the name of what is wrong.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from hogkit.pig.labels import Labels, words_in

CONFIRMED, UNREAD = "confirmed", "unread"
TIE, NO_SUCH_PLAYER = 0, -1
MOST_READ = 2000  # Characters.

# These only help: with none of them, the winner's name still confirms, and the rest is unread.
_WIN_WORDS = (
    r"\b(wins?|won|winner|winning|beats?|defeats|victor|champ|triumph|congrat|well done|gagn"
    r"|vainq|victoire|f[ée]licit|bravo|gan[aóoh]|venc|vin[ct]|gew[io]nn|sieg|wint|vann|wygr|menang"
    r"|kazan|побед|выигр)|[赢贏胜勝승🏆]"
)
_LOSS_WORDS = (
    r"\b(los[et]|losing|loss|defeat(ed)?\b|beaten|sorry|luck|too bad|perd|pierd|perso\b|d[ée]faite"
    r"|vaincu|verl[io]|przegr|kalah|kaybet|проигр)|[输輸負败敗패]"
)
_DENIAL = r"\b(not|no|never|ne|pas|nicht|kein\w*|non|n[ãa]o|niet|nie|не)\b|n.t\b|[不没]"
_VERSUS = r"\b(beats?|beaten|defeat\w*|against|over|by|contr[eao]|gegen|bat|vaincu)\b"
_TIE_WORDS = (
    r"\b(tie[ds]?|draw[ns]?|drew|even(ly)?|equal(ly)?|level|same|nobody|no.?one|neither|both"
    r"|no winners?|winner\W+none|stalemate|deadlock|dead heat|[ée]galit\w+|nul|personne|empat\w+"
    r"|nadie|unentschieden|gleich\w*|niemand|pareggio|remis|gelijk\w*|ничья)\b|平|引き分け|무승부|🤝"
)
_NUMBERS = {
    **dict.fromkeys(["1", "one", "first", "uno", "premier", "eins", "一"], 1),
    **dict.fromkeys(["2", "two", "second", "dos", "deux", "deuxième", "zwei", "二"], 2),
}
_PERSON = ("you", "human")
_MACHINE = ("computer", "i", "cpu", "bot", "ai", "robot", "machine", "ordinateur", "computadora")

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


def _clauses(printed: str) -> list[str]:
    text = printed.strip()[:MOST_READ].lower()
    # "The winner is..." and "Congratulations," run on into what follows.
    text = re.sub(r"(?:\.{2,}|(:)|(congrat\w+),)\s*", r"\1\2 ", text)
    pieces = re.split(r"[\n.!,;。]|(?<=\?)", text)
    return [" ".join(piece.split()) for piece in pieces if piece.strip()]


def _seat(who: str, people: Sequence[int]) -> int | None:
    """Return the player whom WHO means. PEOPLE has the seats where a person sits."""
    if who in _PERSON + _MACHINE:
        if len(people) != 1:
            return None
        return people[0] if who in _PERSON else 3 - people[0]
    number = re.sub(r"^p(layer)?\W*", "", who)
    return {"1": 1, "one": 1, "2": 2, "two": 2}.get(number, NO_SUCH_PLAYER)


def _claims(clause: str, people: Sequence[int]) -> Iterator[int | None]:
    if re.search(_TIE, clause):
        yield TIE
    for pattern in _WINS:
        yield from (_seat(who, people) for who in re.findall(pattern, clause))
    for who in re.findall(_LOSS, clause):
        yield {1: 2, 2: 1}.get(_seat(who, people) or 0)


def credited(printed: str, people: Sequence[int]) -> set[int]:
    """Return each result that PRINTED plainly announces: 1, 2, TIE or NO_SUCH_PLAYER."""
    clauses = [clause for clause in _clauses(printed) if not re.search(_HEDGE, clause)]
    if re.search(r"\bp(layer)?\W{0,3}(\d|one|two)", printed.lower()):
        # In "Player 1, you won", that could be either player.
        clauses = [re.sub(r"\byou\b", "someone", clause) for clause in clauses]
    if len(printed) < 20 and re.fullmatch(r"\W*player\W*[12]\W*", printed.lower()):
        clauses = [f"{printed.lower()} wins"]  # The bare result is all that is said.
    return {claim for clause in clauses for claim in _claims(clause, people) if claim is not None}


def with_numbers(printed: str, labels: Labels) -> str:
    """Return PRINTED with "player 1" or "player 2" in place of each of LABELS."""
    text = printed[:MOST_READ].lower()
    if not labels:
        return text
    either = "|".join(map(re.escape, labels))
    return re.sub(
        rf"(?:player\W{{0,3}})?(?<![a-z])({either})(?![a-z])",
        lambda found: f"player {labels[found[1]]}",
        text,
    )


def may_be_a_name(word: str, people: Sequence[int]) -> bool:
    """Whether WORD has no meaning that we know already."""
    is_role = word in _PERSON + _MACHINE and len(people) == 1
    is_result = re.match(f"{_WIN_WORDS}|{_LOSS_WORDS}|{_TIE_WORDS}", word)
    return not (word.isdigit() or word in _NUMBERS or is_role or is_result)


def _only_leaves_out(printed: str, other: str) -> bool:
    """Whether PRINTED is just OTHER with some of its sentences left out, like "Game over"."""
    ours, theirs = _clauses(printed), _clauses(other)
    rest = iter(theirs)
    return len(ours) < len(theirs) and all(clause in rest for clause in ours)


def _calls_either_you(wins: Sequence[str]) -> bool:
    """Whether "you" wins, or loses, in both, as in "Ann, you win" and "Bo, you win"."""
    plain = (". ".join(c for c in _clauses(win) if not re.search(_HEDGE, c)) for win in wins)
    first, second = (set(re.findall(r"\byou\W+(?:\w+ ){0,2}?(win|won|los|beat)", p)) for p in plain)
    return wins[0] != wins[1] and bool(first & second)


def _is_only_a_tie(clause: str) -> bool:
    return bool(re.fullmatch(rf"\W*(match )?({_TIE_WORDS})\W*", clause))


def _without_scores(text: str) -> str:
    return re.sub(r"\b(0|\d\d+)\b", "#", text)


def _own_clauses(printed: str, others: Sequence[str]) -> list[str]:
    """Return what is said for this outcome alone, but for questions and a tally of no wins."""
    shared = {_without_scores(clause) for other in others for clause in _clauses(other)}
    own = [clause for clause in _clauses(printed) if _without_scores(clause) not in shared]
    return [clause for clause in own if not re.search(r"(\?|wins: 0)$", clause)]


def _mentions(clauses: Sequence[str], people: Sequence[int]) -> list[int]:
    seats = (
        _seat(word, people) if word in _PERSON + _MACHINE else _NUMBERS.get(word)
        for word in words_in(" ".join(clauses))
    )
    return [seat for seat in seats if seat]


def _by_comparison(printed: str, other: str, people: Sequence[int]) -> tuple[int | None, bool]:
    """Return whom PRINTED seems to credit, as against OTHER, and whether that is certain."""
    clauses = _own_clauses(printed, [other])
    ours, theirs = _mentions(clauses, people), _mentions(_own_clauses(other, [printed]), people)
    extra = list(Counter(ours) - Counter(theirs))
    stands_out = bool(ours) and (len(extra) == 1 or (not extra and ours[:1] != theirs[:1]))
    subjects = extra[:1] or ours[:1] or (people if len(people) == 1 else [])
    if not subjects:
        return None, False
    about = [clause for clause in clauses if subjects[0] in _mentions([clause], people)]
    # In "Winner:" and then a name, the word that counts is in a clause that both outcomes have.
    for said in (about, clauses, _clauses(printed) * stands_out):
        text = " ".join(said)
        if word := re.search(f"({_WIN_WORDS})|{_LOSS_WORDS}", text):
            seats, denied = _mentions(said, people), bool(re.search(_DENIAL, text))
            subject = seats[0] if said is about else subjects[0]
            alone = said is about and len(set(seats)) == 1 and not re.search(_VERSUS, text)
            wins = bool(word[1]) != denied
            return subject if wins else 3 - subject, alone and stands_out and not denied
    return subjects[0] if stands_out else None, False


def judge_wins(wins: Sequence[str], people: Sequence[int]) -> tuple[str, int]:
    """Return the verdict on what is printed for a win by each player, and whose win it rests on."""
    people = [] if _calls_either_you(wins) else people
    verdict = CONFIRMED
    for player, (printed, other) in enumerate(zip(wins, wins[::-1]), 1):
        if not printed.strip() or _only_leaves_out(printed, other):
            return "no-announcement", player
        claims = credited(printed, people)
        if not claims and any(map(_is_only_a_tie, _own_clauses(printed, [other]))):
            guess = _by_comparison(printed, other, people)[0]
            claims = {TIE, guess or TIE}
        if player in claims and len(claims) > 1:
            return "two-announcements", player
        guess, certain = (min(claims), True) if claims else _by_comparison(printed, other, people)
        if guess != player and certain:
            return "wrong-winner", player
        verdict = verdict if guess == player else UNREAD
    first, second = (_without_scores(printed).split() for printed in wins)
    return ("same-announcement" if first == second else verdict), 1


def judge_tie(printed: str, wins: Sequence[str], people: Sequence[int]) -> str:
    """Return the verdict on what is PRINTED for a tie, given what is printed for the WINS."""
    winners = credited(printed, people) - {TIE}
    if (
        not printed.strip()
        or len(winners) == 1
        or re.search(r"player\W+(tie|draw)\W+w[io]n", printed)
    ):
        return "tie-not-announced"
    if re.search(_TIE_WORDS, printed) and any(printed != win for win in wins):
        return CONFIRMED
    if winners:
        return CONFIRMED  # To say that both win is to call a tie.
    # "Player 0 wins" and "None wins" have no word that the wins lack.
    words, *others = (
        set(re.findall(r"[a-z]+|[^\x00-\x7f]", text)) - {"none"} for text in (printed, *wins)
    )
    if any(words <= other for other in others):
        return "tie-not-announced"
    own = _own_clauses(printed, wins)
    said = " ".join(own)
    names_one = len(set(_mentions(own, people))) == 1 or re.search(_WIN_WORDS, said)
    in_english = any(credited(win, people) for win in wins)  # Then a tie has a word of its own.
    return UNREAD if in_english or (names_one and not re.search(_DENIAL, said)) else CONFIRMED
