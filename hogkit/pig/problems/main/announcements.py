"""Judging what a student's main prints by comparing it across the outcomes of a game.

Plain English is read as claims. Otherwise what counts is whose number or name appears when each
player wins. A verdict is CONFIRMED, UNREAD, or the name of what is wrong.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from hogkit.pig.problems.labels import Labels, capitalised_in
from hogkit.worker.pig_typist import words_in

# These only help: with none of them, the winner's name still confirms, and the rest is unread.
WIN_WORDS = (
    r"\b(wins?|won|winner|winning|beats?|defeats|victor|champ|triumph|congrat|well done|gagn"
    r"|vainq|victoire|f[ée]licit|bravo|gan[aóoh]|venc|vin[ct]|gew[io]nn|sieg|wint|vann|wygr|menang"
    r"|kazan|побед|выигр)|[赢贏胜勝승🏆]"
)
LOSS_WORDS = (
    r"\b(los[et]|losing|loss|defeat(ed)?\b|beaten|sorry|luck|too bad|perd|pierd|perso\b|d[ée]faite"
    r"|vaincu|verl[io]|przegr|kalah|kaybet|проигр)|[输輸負败敗패]"
)
DENIAL = r"\b(not|no|never|ne|pas|nicht|kein\w*|non|n[ãa]o|niet|nie|не)\b|n.t\b|[不没]"
VERSUS = r"\b(beats?|beaten|defeat\w*|against|over|by|contr[eao]|gegen|bat|vaincu)\b"
TIE_WORDS = (
    r"\b(tie[ds]?|draw[ns]?|drew|even(ly)?|equal(ly)?|level|same|nobody|no.?one|neither|both"
    r"|no winners?|winner\W+none|stalemate|deadlock|dead heat|[ée]galit\w+|nul|personne|empat\w+"
    r"|nadie|unentschieden|gleich\w*|niemand|pareggio|remis|gelijk\w*|ничья)\b|平|引き分け|무승부|🤝"
)
NUMBERS = {
    **dict.fromkeys(["1", "one", "first", "uno", "premier", "eins", "一"], 1),
    **dict.fromkeys(["2", "two", "second", "dos", "deux", "deuxième", "zwei", "二"], 2),
}
PERSON = ("you", "human")
MACHINE = ("computer", "i", "cpu", "bot", "ai", "robot", "machine", "ordinateur", "computadora")


# The results that plain English claims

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


# Comparing the outcomes

CONFIRMED, UNREAD = "confirmed", "unread"


def with_numbers(printed: str, labels: Labels) -> str:
    """Return PRINTED with "player 1" or "player 2" in place of each of LABELS."""
    text = printed[:MOST_READ].lower()
    if not labels:
        return text
    either = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
    return re.sub(
        rf"(?:player\W{{0,3}})?(?<![a-z])({either})(?![a-z])",
        lambda found: f"player {labels[found[1]]}",
        text,
    )


def may_be_a_name(word: str, people: Sequence[int]) -> bool:
    """Whether WORD has no meaning that we know already."""
    is_role = word in PERSON + MACHINE and len(people) == 1
    is_result = re.match(f"{WIN_WORDS}|{LOSS_WORDS}|{TIE_WORDS}", word)
    return not (word.isdigit() or word in NUMBERS or is_role or is_result)


def other_names(wins: Sequence[str], labels: Labels, person: int) -> set[str]:
    """Return the names in WINS that LABELS lack: each has a result, or stands as PERSON's does."""
    clauses = {clause for win in wins for clause in clauses_in(with_numbers(win, labels))}
    unread = [clause for clause in clauses if not credited(clause, [person])]

    def is_a_player(name: str, clause: str) -> bool:
        if name not in clause.partition("player")[0]:  # After a player, it may be their title.
            return False
        numbered = with_numbers(clause, {name: person})
        return numbered != clause and (numbered in clauses or bool(credited(numbered, [person])))

    return {
        name
        for name in capitalised_in("\n".join(wins))
        if all(may_be_a_name(word, []) or word.isdigit() for word in words_in(name))
        and name not in (*PERSON, *MACHINE, "none", "name")
        and any(is_a_player(name, clause) for clause in unread)
    }


def _only_leaves_out(printed: str, other: str) -> bool:
    """Whether PRINTED is just OTHER with some of its sentences left out, like "Game over"."""
    ours, theirs = clauses_in(printed), clauses_in(other)
    rest = iter(theirs)
    return len(ours) < len(theirs) and all(clause in rest for clause in ours)


def _calls_either_you(wins: Sequence[str]) -> bool:
    """Whether "you" wins, or loses, in both, as in "Ann, you win" and "Bo, you win"."""
    plain = (". ".join(plain_clauses(win)) for win in wins)
    first, second = (set(re.findall(r"\byou\W+(?:\w+ ){0,2}?(win|won|los|beat)", p)) for p in plain)
    return wins[0] != wins[1] and bool(first & second)


def _is_only_a_tie(clause: str) -> bool:
    return bool(re.fullmatch(rf"\W*(match )?({TIE_WORDS})\W*", clause))


def _without_scores(text: str) -> str:
    return re.sub(r"\b(0|\d\d+)\b", "#", text)


def _own_clauses(printed: str, others: Sequence[str]) -> list[str]:
    """Return what is said for this outcome alone, but for questions and a tally of no wins."""
    shared = {_without_scores(clause) for other in others for clause in clauses_in(other)}
    own = [clause for clause in clauses_in(printed) if _without_scores(clause) not in shared]
    return [clause for clause in own if not re.search(r"(\?|wins: 0)$", clause)]


def _mentions(clauses: Sequence[str], people: Sequence[int]) -> list[int]:
    seats = (
        seat_of(word, people) if word in PERSON + MACHINE else NUMBERS.get(word)
        for word in words_in(" ".join(clauses))
    )
    return [seat for seat in seats if seat]


def _by_comparison(printed: str, other: str, people: Sequence[int]) -> tuple[int | None, bool]:
    """Return whom PRINTED seems to credit, as against OTHER, and whether that is certain."""
    own = _own_clauses(printed, [other])
    ours, theirs = _mentions(own, people), _mentions(_own_clauses(other, [printed]), people)
    # A player stands out by being named once more than in the other outcome, or else first.
    extra = list(Counter(ours) - Counter(theirs))
    stands_out = bool(ours) and (len(extra) == 1 or (not extra and ours[0] not in theirs[:1]))
    if not ours and len(people) != 1:
        return None, False
    player = (extra or ours or people)[0]  # Words that name nobody are said to the person.
    about_them = [clause for clause in own if player in _mentions([clause], people)]
    named = _mentions(about_them, people)
    if named and (winner := _winner_if_about(named[0], about_them)):
        is_alone = set(named) == {player}
        is_doubtful = re.search(f"{VERSUS}|{DENIAL}", " ".join(about_them))
        return winner, stands_out and is_alone and not is_doubtful
    winner = _winner_if_about(player, own)
    if stands_out:  # In "Winner:" and then a name, the word is in a clause that both outcomes have.
        winner = winner or _winner_if_about(player, clauses_in(printed)) or player
    return winner, False


def _winner_if_about(player: int, clauses: Sequence[str]) -> int | None:
    """Return who won, if CLAUSES have a word for winning or losing that is about PLAYER."""
    text = " ".join(clauses)
    if word := re.search(f"({WIN_WORDS})|{LOSS_WORDS}", text):
        has_won = bool(word[1]) != bool(re.search(DENIAL, text))
        return player if has_won else 3 - player
    return None


def _judge_win(player: int, printed: str, other: str, people: Sequence[int]) -> str:
    """Return the verdict on what is PRINTED when PLAYER wins. OTHER is for the other's win."""
    if not printed.strip() or _only_leaves_out(printed, other):
        return "no-announcement"
    claims = credited(printed, people)
    guess, certain = _by_comparison(printed, other, people)
    if not claims and any(map(_is_only_a_tie, _own_clauses(printed, [other]))):
        claims = {TIE, guess or TIE}
    if claims == {player} or (not claims and guess == player):
        return CONFIRMED
    if player in claims:
        return "two-announcements"
    return "wrong-winner" if claims or certain else UNREAD


def judge_wins(wins: Sequence[str], people: Sequence[int]) -> tuple[str, int]:
    """Return the verdict on what is printed for a win by each player, and whose win it rests on."""
    people = [] if _calls_either_you(wins) else people
    verdicts = [_judge_win(1, wins[0], wins[1], people), _judge_win(2, wins[1], wins[0], people)]
    for player, verdict in enumerate(verdicts, 1):
        if verdict not in (CONFIRMED, UNREAD):
            return verdict, player
    if _without_scores(wins[0]).split() == _without_scores(wins[1]).split():
        return "same-announcement", 1
    return UNREAD if UNREAD in verdicts else CONFIRMED, 1


def also_calls_a_tie(printed: Sequence[str]) -> int:
    """Return the player whose win has the tie's own words too, or 0. The tie is PRINTED last."""
    *wins, tie = (set(plain_clauses(text)) for text in printed)
    for player, (own, other) in enumerate(zip(wins, wins[::-1]), 1):
        if tie - other <= own and re.search(TIE_WORDS, " ".join(tie - other)) and own - tie:
            return player
    return 0


def judge_tie(printed: str, wins: Sequence[str], people: Sequence[int]) -> str:
    """Return the verdict on what is PRINTED for a tie, given what is printed for the WINS."""
    winners = credited(printed, people) - {TIE}
    if (
        not printed.strip()
        or len(winners) == 1
        or re.search(r"player\W+(tie|draw)\W+w[io]n", printed)
    ):
        return "tie-not-announced"
    if re.search(TIE_WORDS, printed) and any(printed != win for win in wins):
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
    names_one = len(set(_mentions(own, people))) == 1 or re.search(WIN_WORDS, said)
    in_english = any(credited(win, people) for win in wins)  # Then a tie has a word of its own.
    return UNREAD if in_english or (names_one and not re.search(DENIAL, said)) else CONFIRMED
