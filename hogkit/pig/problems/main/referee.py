"""Working out who is who in runs of main, so that its announcements can be judged."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from hogkit.author import Exam
from hogkit.engine.student import Observation, Student
from hogkit.pig.problems import labels
from hogkit.pig.problems.main import announcements
from hogkit.pig.problems.main.announcements import CONFIRMED, MOST_READ, UNREAD
from hogkit.pig.rules import totals
from hogkit.worker.pig_games import TurnScript
from hogkit.worker.pig_typist import words_in

Runs = Sequence[Observation]  # Player 1 wins, Player 2 wins, and perhaps a tie.
Judge = Callable[[Exam, Runs], tuple[str, Observation]]  # The verdict, and the run that it is on.

FROM_OUR_ANSWERS = ("ValueError", "KeyError", "IndexError", "AssertionError", "SystemExit")


def ending_of(seen: Observation) -> str:
    return str(seen.asked[1][0])


def game_of(seen: Observation) -> Sequence[TurnScript]:
    return list(seen.student.briefing["games"][ending_of(seen)])


def winning_scores(student: Student) -> list[int]:
    return [totals(student.briefing["games"][end])[0] for end in ("first", "first at the limit")]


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


class _Cast(NamedTuple):
    """What two runs, one won by each player, tell about who is who."""

    wins: list[str]
    people: list[int]
    shown: str  # Before the announcements.
    known: labels.Labels  # The strategies' own names.
    names: list[str]  # Those that were typed.
    in_order: bool  # Whether they were typed in the order of play.
    words: list[list[str]]  # Those of each win that may be a name.
    scored: labels.Labels  # Those of them that stand beside a player's score.


def _cast(runs: Runs) -> _Cast:
    facts, wins, people = runs[0].facts, announced(runs)[:2], _people(runs[0])
    games = [labels.plain(seen.facts["game"]) for seen in runs[:2]]
    functions = [str(name).lower() for name in facts["strategies"]]
    known = dict(zip(functions, (1, 2))) if len(set(functions)) == 2 else {}
    known = {name: seat for name, seat in known.items() if name not in ("human", "none", "")}
    names = labels.typed_names(facts["prompts"], " ".join([*wins, *games]))
    # The order in which names are typed says nothing if chance, or an answer, picks who starts.
    in_order = not facts["by_chance"] and not labels.asks_who_starts(facts["prompts"], names)
    words = _telling_words(wins, people)
    scored = labels.by_their_scores({*words[0], *words[1]}, games, winning_scores(runs[0].student))
    shown = labels.plain(facts["intro"]) + games[0]
    return _Cast(wins, people, shown, known, names, in_order, words, scored)


def _labellings(exam: Exam, cast: _Cast) -> Iterator[tuple[labels.Labels, bool]]:
    """Yield each way of telling who is who, and whether it is sure enough to fail main by."""
    _, people, shown, known, names, in_order, words, scored = cast
    typed = {**known, **dict(zip(names, (1, 2)))}
    if in_order or not names:
        yield typed, len(names) in (0, 2) or (len(names), len(people)) == (1, 2)
    if scored:
        yield {**known, **scored}, True
    if names:
        yield typed, False
    elif all(words):  # Of two names of the program's own, Player 1's tends to come first.
        for text in (shown, _assigned_texts(exam)):
            order = list(dict.fromkeys(words_in(text)))
            firsts = [next((word for word in order if word in own), "") for own in words]
            if all(firsts):
                yield {**known, **dict(zip(sorted(firsts, key=order.index), (1, 2)))}, False
                break


def _telling_words(wins: Sequence[str], people: Sequence[int]) -> list[list[str]]:
    """Return the words of each announcement that may be a name, because they change with it."""
    first, second = map(words_in, wins)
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


def _judge_as(cast: _Cast, names: labels.Labels) -> tuple[str, int]:
    wins = [announcements.with_numbers(text, names) for text in cast.wins]
    return announcements.judge_wins(wins, cast.people)


def _judge_by_labels(exam: Exam, cast: _Cast) -> tuple[str, int]:
    found = UNREAD, 1
    for names, sure in _labellings(exam, cast):
        if not sure and found[0] != UNREAD:
            break
        verdict, player = _judge_as(cast, names)
        if verdict == CONFIRMED:
            return verdict, player
        if sure and found[0] == UNREAD:
            found = verdict, player
    return found


def _named_person(seen: Observation, cast: _Cast) -> tuple[labels.Labels, bool] | None:
    """If a person who typed a name plays the computer, seat the names, and say if that is told."""
    if len(cast.people) != 1:
        return None
    typed, is_told = labels.by_their_prompts(seen.facts["prompts"], cast.names, *cast.people)
    is_one_each = len(set(typed.values())) == len(typed)
    return (typed, is_told) if is_one_each and (typed or is_told) else None


def _judge_against_computer(cast: _Cast, typed: labels.Labels, is_told: bool) -> tuple[str, int]:
    """The person sits where human does, so any other name is taken for the computer's."""
    [person] = cast.people
    certain = {**cast.known, **typed}
    others = announcements.other_names(cast.wins, certain, person)
    guessed = {**dict.fromkeys(others, 3 - person), **cast.scored, **certain}
    (verdict, player), (without_guesses, _) = _judge_as(cast, guessed), _judge_as(cast, certain)
    scores_agree = all(guessed[name] == seat for name, seat in cast.scored.items())
    if verdict == CONFIRMED:
        is_shown = not others or others & {*labels.capitalised_in(cast.shown), *cast.scored}
        is_settled = scores_agree and (is_shown or without_guesses == CONFIRMED)
    else:
        is_theirs = is_told or (cast.in_order and scores_agree)
        is_settled = is_theirs and without_guesses not in (CONFIRMED, UNREAD)
    return verdict if is_settled else UNREAD, player


def _judge_seating(exam: Exam, runs: Runs, cast: _Cast) -> tuple[str, Observation]:
    if cast.people != _people(runs[1]):  # Chance moved the players, so only numbers can be read.
        verdict, _ = _judge_as(cast._replace(people=[]), {})
        return verdict if verdict == CONFIRMED else UNREAD, runs[0]
    named = _named_person(runs[0], cast)
    verdict, player = (
        _judge_against_computer(cast, *named) if named else _judge_by_labels(exam, cast)
    )
    if verdict == UNREAD:  # Whoever is who, each winner needs words of their own.
        verdict, player = announcements.judge_wins([text.lower() for text in cast.wins], [])
        verdict = verdict if verdict.endswith("announcement") else UNREAD
    return verdict, runs[player - 1]


def judge_wins(exam: Exam, runs: Runs) -> tuple[str, Observation]:
    """A main that can put a named person in either seat must be right in both."""
    cast = _cast(runs)
    verdict, seen = _judge_seating(exam, runs, cast)
    is_forced = len(seen.asked[1]) > 1
    if verdict not in (CONFIRMED, UNREAD) or is_forced or not _named_person(runs[0], cast):
        return verdict, seen
    others = exam.observe("main_reseated", [run.asked[1] for run in runs[:2]])
    if not any(other.facts.get("prompts") or other.trouble for other in others):
        return verdict, seen
    if not all(ran_to_its_end(other) and _people(other) != cast.people for other in others):
        return UNREAD, seen
    reseated = _judge_seating(exam, others, _cast(others))
    return (verdict, seen) if reseated[0] == CONFIRMED else reseated


def judge_tie(exam: Exam, runs: Runs) -> tuple[str, Observation]:
    names = labels.typed_names(runs[2].facts["prompts"], " ".join(announced(runs)))
    *wins, tie = (announcements.with_numbers(t, dict(zip(names, (1, 2)))) for t in announced(runs))
    return announcements.judge_tie(tie, wins, _people(runs[2])), runs[2]
