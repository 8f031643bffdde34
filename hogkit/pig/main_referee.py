"""Working out who is who in runs of main, so that its announcements can be judged."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence

from hogkit.grading.exam import Exam
from hogkit.grading.student import Observation
from hogkit.pig import announcements, labels
from hogkit.pig.announcements import CONFIRMED, UNREAD
from hogkit.pig.claims import MOST_READ
from hogkit.pig.games import ENDINGS, totals

Runs = Sequence[Observation]  # Player 1 wins, Player 2 wins, and perhaps a tie.
Judge = Callable[[Exam, Runs], tuple[str, Observation]]  # The verdict, and the run that it is on.

FROM_OUR_ANSWERS = ("ValueError", "KeyError", "IndexError", "AssertionError", "SystemExit")
WINNING_SCORES = [totals(ENDINGS[ending])[0] for ending in ("first", "first at the limit")]


def ending_of(seen: Observation) -> str:
    return str(seen.asked[1][0])


def may_be_our_answers(seen: Observation) -> bool:
    """Whether main was held up by a question that we could not answer to its liking."""
    asked = len(seen.facts.get("prompts", ())) > seen.facts.get("prompts_so_far", 0)
    in_a_game = "arguments" in seen.facts and "result" not in seen.facts
    return asked and not in_a_game and (not seen.trouble or seen.trouble.type in FROM_OUR_ANSWERS)


def ran_to_its_end(seen: Observation) -> bool:
    """Whether main got play's result, and nothing stopped it but perhaps our later answers."""
    return "result" in seen.facts and (not seen.trouble or may_be_our_answers(seen))


def announced(runs: Runs) -> list[str]:
    """Return what main printed after each game. In a series, the first is enough if it tells."""
    stages = [[*seen.facts.get("said", ()), seen.printed] for seen in runs]
    first_tells = len({each[0] for each in stages}) > 1
    texts = [labels.plain(each[0] if first_tells else "".join(each)) for each in stages]
    if len(runs) > 1 and max(map(len, texts)) > MOST_READ:  # Make room past a long banner.
        shared = set.intersection(*(set(text.split("\n")) for text in texts))
        texts = [
            "\n".join(line for line in text.split("\n") if line not in shared) for text in texts
        ]
    return [text[:MOST_READ] for text in texts]


def _people(seen: Observation) -> list[int]:
    return [seat for seat, name in enumerate(seen.facts["strategies"], 1) if name == "human"]


def _labellings(exam: Exam, runs: Runs) -> Iterator[tuple[labels.Labels, bool]]:
    """Yield each way of telling who is who, and whether it is sure enough to fail main by."""
    facts, wins, people = runs[0].facts, announced(runs)[:2], _people(runs[0])
    games = [labels.plain(seen.facts["game"]) for seen in runs[:2]]
    functions = [str(name).lower() for name in facts["strategies"]]
    known = dict(zip(functions, (1, 2))) if len(set(functions)) == 2 else {}
    known = {name: seat for name, seat in known.items() if name not in ("human", "none", "")}
    names = labels.typed_names(facts["prompts"], " ".join([*wins, *games]))
    seats = people if len(names) == len(people) == 1 else (1, 2)
    # The order in which names are typed says nothing if chance, or an answer, picks who starts.
    in_order = not facts["by_chance"] and not labels.asks_who_starts(facts["prompts"], names)
    words = _telling_words(wins, people)
    scored = labels.by_their_scores({*words[0], *words[1]}, games, WINNING_SCORES)
    typed = {**known, **dict(zip(names, seats))}
    if in_order or not names:
        yield typed, len(names) < 3
    if scored:
        yield {**known, **scored}, True
    if names:
        yield typed, False
    elif all(words):  # Of two names of the program's own, Player 1's tends to come first.
        for text in (labels.plain(facts["intro"]) + games[0], _assigned_texts(exam)):
            order = list(dict.fromkeys(labels.words_in(text)))
            firsts = [next((word for word in order if word in own), "") for own in words]
            if all(firsts):
                yield {**known, **dict(zip(sorted(firsts, key=order.index), (1, 2)))}, False
                break


def _telling_words(wins: Sequence[str], people: Sequence[int]) -> list[list[str]]:
    """Return the words of each announcement that may be a name, because they change with it."""
    first, second = map(labels.words_in, wins)
    if sorted(first) == sorted(second):
        changed = [pair for pair in zip(first, second) if pair[0] != pair[1]][:1]
        first, second = [one for one, _ in changed], [two for _, two in changed]
    else:
        first, second = (
            [w for w in a if w not in b] for a, b in ((first, second), (second, first))
        )
    return [[w for w in own if announcements.may_be_a_name(w, people)] for own in (first, second)]


def _assigned_texts(exam: Exam) -> str:
    """Return the short texts that the file gives to variables, as it would to players' names."""
    lines = [line for part in exam.student.outline.parts for line in part.all(ast.Assign)]
    values = [each for line in lines for each in getattr(line.value, "elts", [line.value])]
    texts = [each.value for each in values if isinstance(each, ast.Constant)]
    return " ".join(text for text in texts if isinstance(text, str) and len(text.split()) == 1)


def judge_wins(exam: Exam, runs: Runs) -> tuple[str, Observation]:
    texts, found = announced(runs)[:2], (UNREAD, runs[0])
    for names, sure in _labellings(exam, runs):
        if not sure and found[0] != UNREAD:
            break
        wins = [announcements.with_numbers(text, names) for text in texts]
        verdict, player = announcements.judge_wins(wins, _people(runs[0]))
        if verdict == CONFIRMED:
            return verdict, runs[0]
        if sure and found[0] == UNREAD:
            found = verdict, runs[player - 1]
    if found[0] == UNREAD:  # Whoever is who, each winner needs words of their own.
        verdict, player = announcements.judge_wins([text.lower() for text in texts], [])
        found = (verdict, runs[player - 1]) if verdict.endswith("announcement") else found
    return found


def judge_tie(exam: Exam, runs: Runs) -> tuple[str, Observation]:
    names = labels.typed_names(runs[2].facts["prompts"], " ".join(announced(runs)))
    *wins, tie = (announcements.with_numbers(t, dict(zip(names, (1, 2)))) for t in announced(runs))
    return announcements.judge_tie(tie, wins, _people(runs[2])), runs[2]
