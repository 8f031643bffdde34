"""Judging main when play is wrong, so that play's mistake costs nothing a second time."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from itertools import permutations
from typing import Any

from hogkit.grading.exam import Exam
from hogkit.grading.student import Observation
from hogkit.grading.wire import unpack
from hogkit.pig.announcements import CONFIRMED, UNREAD
from hogkit.pig.games import ENDINGS, totals
from hogkit.pig.main_referee import (
    WINNING_SCORES,
    Judge,
    Runs,
    ending_of,
    judge_wins,
    ran_to_its_end,
)
from hogkit.pig.play_results import meanings_of

MOST_RESULTS, MOST_ANNOUNCEMENTS, LONGEST_WORD = 80, 8, 20


def play_is_wrong(runs: Runs) -> bool:
    """Whether play gives no result in one of RUNS, the same in two, or that of another game."""
    if not all("result" in seen.facts for seen in runs) or any(map(_strays, runs)):
        return True
    finals = [totals(ENDINGS[ending_of(seen)]) for seen in runs]
    results = meanings_of([unpack(seen.facts["result"]) for seen in runs], finals)
    return len(set(map(repr, results))) < len(runs)


def _strays(seen: Observation) -> bool:
    """Whether play starts with Player 2, or hands turn other scores than the dice have made."""
    scripts = ENDINGS[ending_of(seen)]
    given = [tuple(unpack(call)[:2]) for call in seen.facts["turns"]]
    due = [totals(scripts[:number]) for number in range(len(given))]
    keeps_score = all(theirs in (ours, ours[::-1]) for theirs, ours in zip(given, due))
    return seen.facts["second_starts"] or not keeps_score


def verdict_if_play_worked(exam: Exam, outcomes: int, judge: Judge) -> str:
    """Return CONFIRMED or UNREAD, if main would get that from a play that worked.

    Our own play can't stand in for that, because a student's results may be any values.
    """
    by_words: dict[str, Observation] = {}
    for value in _possible_results(exam)[:MOST_RESULTS]:
        [seen] = exam.observe("main", [("first", value)])
        if seen.trouble and seen.trouble.fatal:
            return ""
        if ran_to_its_end(seen) and "second_game" not in seen.facts:
            by_words.setdefault(seen.printed, seen)
    found = ""
    for chosen in permutations([*by_words.values()][:MOST_ANNOUNCEMENTS], outcomes):
        wins, verdict = judge_wins(exam, chosen)[0], judge(exam, chosen)[0]
        if verdict == CONFIRMED and wins in (CONFIRMED, UNREAD):
            return CONFIRMED
        found = UNREAD if verdict == UNREAD and judge is judge_wins else found
    return found


def _possible_results(exam: Exam) -> list[Any]:
    """Return values that main may be expecting, in the form in which play returns them."""
    outline = exam.student.outline
    main, play = (outline.definers.get(name, [])[-1:] for name in ("main", "play"))
    returned = [line.value for part in play for line in part.all(ast.Return) if line.value]
    written = [node for part in (*main, *play, *outline.parts) for node in part.all(ast.Constant)]
    words = [word for word in _texts(written) if len(word) <= LONGEST_WORD]
    sentences = _texts(node for value in returned for node in ast.walk(value))
    values = list(dict.fromkeys([*sentences, *range(-1, 4), None, *words]))
    for form in returned:
        if isinstance(form, ast.Dict):
            return [dict.fromkeys(_texts(form.keys), value) for value in values]
        if isinstance(form, (ast.Tuple, ast.List)):
            scores = [(WINNING_SCORES[0], 0), (0, WINNING_SCORES[0])] if len(form.elts) == 2 else []
            return [*scores, *((value,) * len(form.elts) for value in values)]
    return values


def _texts(nodes: Iterable[ast.AST | None]) -> list[str]:
    values = (node.value for node in nodes if isinstance(node, ast.Constant))
    return [value for value in values if isinstance(value, str)]
