"""Judging main when play is wrong, so that play's mistake costs nothing a second time."""

from __future__ import annotations

import ast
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

MOST_RESULTS, MOST_ANNOUNCEMENTS = 80, 8


def play_is_wrong(runs: Runs) -> bool:
    """Whether play gives no result in one of RUNS, the same in two, or starts with Player 2."""
    whole = [seen for seen in runs if "result" in seen.facts]
    finals = [totals(ENDINGS[ending_of(seen)]) for seen in whole]
    results = meanings_of([unpack(seen.facts["result"]) for seen in whole], finals)
    return len(set(map(repr, results))) < len(runs) or bool(runs[0].facts.get("second_starts"))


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
    outline = exam.student.outline
    parts = [part for name in ("main", "play") for part in outline.definers.get(name, [])[-1:]]
    written = [node.value for part in [*parts, *outline.parts] for node in part.all(ast.Constant)]
    words = [value for value in written if isinstance(value, str) and len(value) <= 20]
    returned = [line.value for part in parts for line in part.all(ast.Return)]
    sizes = {len(value.elts) for value in returned if isinstance(value, (ast.Tuple, ast.List))}
    simple = [*range(-1, 4), None, *dict.fromkeys(words)]
    scores = [(WINNING_SCORES[0], 0), (0, WINNING_SCORES[0])] * (2 in sizes)
    return [*scores, *((value,) * max(sizes) if sizes else value for value in simple)]
