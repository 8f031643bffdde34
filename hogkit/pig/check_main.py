"""The checks for problem 7. Whatever game main asks for, it is given one with a known result."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import permutations
from typing import Any

from hogkit.grading.exam import Exam, dress
from hogkit.grading.results import Failure
from hogkit.grading.student import Seen
from hogkit.pig.check_play import turn_worth

Game = list[Any]  # A script for each turn.
Judge = Callable[[list[Seen]], None]

CALLING = "main calls play(goalScore, globalMaxTurns, maxRollsPerTurn, strategy1, strategy2)."
ANNOUNCING = "After play returns, main prints who won, or that it is a tie."
GUARD = "main runs when pig.py is the script, and not when it is imported."
SHOW = ["import pig", "pig.main()"]

FIRST_WINS, SECOND_WINS, TIE = [turn_worth(11)], [turn_worth(0), turn_worth(11)], [turn_worth(0)]
# Ways to answer main's prompts. The last answer of each is repeated.
ANSWERS = [["5"], ["2"], ["1"], ["1", "2"], ["Ann", "Bo", "Cy"], ["5", "6", "7", "8", "9", "4"]]
ANSWERS += [["50", "50", "5", "1"], ["h"], ["y"], ["a"], ["human"], [""]]
ANSWERS += [["50", "50", "5", word] for word in ("human", "h", "alwaysHold", "a", "y")]
MOST_RESULTS, MOST_ANNOUNCEMENTS = 80, 8
PARAMETERS = [("int", "float")] * 3 + [("function",)] * 2

_TIE_WORDS = r"(?i)\b(tie[ds]?|draw[ns]?|even|equal|level|same|nobody|no.?one|neither|no winner)\b"
# A tie, or a win for a player who isn't in the game.
_NOBODYS_WIN = (
    r"(?i)(?!.*w[io]n).*\b(tie|draw)|\W*(player\W*([03-9]|None)|nobody|no.?one)\b\W*w[io]n"
)
# A whole announcement that plainly gives the game to the person, or to the other player.
_PERSONS_WIN = r"(?i)\W*(congrat\w+\W+)?(you|(the )?human)( ha(s|ve))? w[io]ns?\W*"
_MACHINES_WIN = r"(?i)\W*(sorry\W+)?((the )?computer( has)? w[io]ns?|you( have)? los[et])\W*"
_PLAIN_WINS = (_PERSONS_WIN, _MACHINES_WIN, r"(?i)\W*player\W*[12] w[io]ns?\W*")


def _has_right_arguments(seen: Seen) -> bool:
    given = seen.facts.get("arguments")
    return given is not None and all(kind in kinds for kind, kinds in zip(given, PARAMETERS))


def _check(exam: Exam, games: list[Game], rule: str, judge: Judge) -> None:
    """Run main on each of GAMES, and JUDGE the runs. If our answers may be to blame, ask a TA."""
    failures = []
    for typed in ANSWERS:
        runs = [exam.observe("main", [(game, typed)])[0] for game in games]
        asked = any(seen.facts.get("prompts") for seen in runs)
        if asked and not all(map(_has_right_arguments, runs)):
            continue
        try:
            for seen in runs:
                _insist_on_a_game(exam, seen, rule)
            return judge(runs)
        except Failure as failure:
            if _right_for_a_right_play(exam, runs, typed, judge):
                return None
            if not asked or any(seen.trouble for seen in runs):
                raise
            failures.append(failure)
    if len({failure.what for failure in failures}) == 1:
        raise failures[0]  # It is the same whatever is typed.
    exam.refer_to_staff()
    exam.note("main asks questions that the grader can't answer, so a TA will run it by hand.")


def _right_for_a_right_play(exam: Exam, runs: list[Seen], typed: list[str], judge: Judge) -> bool:
    """If play can't tell RUNS apart, see whether main would pass with results that it knows.

    Our own play can't stand in for that, because a student's results may be any three values.
    """
    results = {seen.facts.get("result") for seen in runs} - {None}
    if len(runs) == 1 or len(results) == len(runs):
        return False
    nodes = ast.walk(exam.student.outline.tree)
    written = [node.value for node in nodes if isinstance(node, ast.Constant)]
    words = [value for value in written if isinstance(value, str) and len(value) <= 20]
    by_words: dict[str, Seen] = {}
    for value in [*range(-1, 4), None, *dict.fromkeys(words)][:MOST_RESULTS]:
        [seen] = exam.observe("main", [([], typed, value)])
        if seen.trouble and seen.trouble.fatal:
            return False
        if "played" in seen.facts and not seen.trouble:
            by_words.setdefault(_said(seen), seen)
    for chosen in permutations([*by_words.values()][:MOST_ANNOUNCEMENTS], len(runs)):
        with suppress(Failure):
            judge([*chosen])
            return True
    return False


def _insist_on_a_game(exam: Exam, seen: Seen, rule: str) -> None:
    if seen.trouble and (rule != CALLING or "arguments" not in seen.facts):
        raise dress(exam.student.explain(seen.trouble), seen, SHOW, rule)
    if "arguments" not in seen.facts:
        raise dress(Failure("main never called play."), seen, SHOW, CALLING)
    if "played" not in seen.facts and rule != CALLING:
        raise dress(Failure("The game did not end, so there was no result."), seen, SHOW, rule)


def _judge_arguments(runs: list[Seen]) -> None:
    [seen] = runs
    if not _has_right_arguments(seen):
        expected = "int, int, int, function, function"
        failure = Failure(expected=expected, actual=", ".join(seen.facts["arguments"]))
        raise dress(failure, seen, SHOW, CALLING)


def calls_play(exam: Exam) -> None:
    """Calls play with three numbers and two strategies."""
    _check(exam, [FIRST_WINS], CALLING, _judge_arguments)


def _said(seen: Seen) -> str:
    return " ".join(seen.printed.split())[:200]


def _names_only(said: str, player: int) -> bool:
    """Whether SAID plainly gives the game to PLAYER, and mentions no one else."""
    patterns = {1: r"(?i)(?<!\d)1(?!\d)|player one", 2: r"(?i)(?<!\d)2(?!\d)|player two"}
    others = re.search(patterns[3 - player], said) or re.search(r"(?i)\blos[est]", said)
    return bool(re.search(patterns[player], said)) and not others


def _credits_the_loser(seen: Seen, winner: int) -> bool:
    """Whether main plainly says that the other player won, by number or as person and computer."""
    words, people = _said(seen), seen.facts["people"]
    wrong = _MACHINES_WIN if people == [winner] else _PERSONS_WIN
    return _names_only(words, 3 - winner) or bool(len(people) == 1 and re.fullmatch(wrong, words))


def _judge_wins(runs: list[Seen]) -> None:
    said = [_said(seen) for seen in runs]
    for player, (seen, words) in enumerate(zip(runs, said), 1):
        failure = Failure(lines=SHOW, rule=ANNOUNCING)
        failure.what = (
            f"When Player {player} wins, main prints {repr(words) if words else 'nothing'}."
        )
        if not words:
            raise failure.because("no-announcement", "Even if play says who won, main must too.")
        if _credits_the_loser(seen, player) or re.match(_NOBODYS_WIN, words):
            raise failure.because(
                "wrong-winner", "main and play disagree about what a result means."
            )
    if said[0] == said[1]:
        what = f"Whichever player wins, main prints {said[0]!r}."
        raise Failure(what, lines=SHOW, rule=ANNOUNCING)


def announces_the_winner(exam: Exam) -> None:
    """Prints who won."""
    _check(exam, [FIRST_WINS, SECOND_WINS], ANNOUNCING, _judge_wins)


def _judge_tie(runs: list[Seen]) -> None:
    *wins, tie = map(_said, runs)
    form = [re.sub(r"-?\d+|None", "#", words) for words in (tie, *wins)]
    in_words = re.search(_TIE_WORDS, tie) and tie not in wins
    like_a_win = form[0] in form[1:] or any(re.fullmatch(win, tie) for win in _PLAIN_WINS)
    if not tie or (like_a_win and not in_words):
        what = f"When the game is a tie, main prints {repr(tie) if tie else 'nothing'}."
        raise Failure(what, lines=SHOW, rule=ANNOUNCING).because(
            "tie-not-announced", "A tie is not told apart from a win."
        )


def announces_a_tie(exam: Exam) -> None:
    """Prints that a tie is a tie."""
    _check(exam, [FIRST_WINS, SECOND_WINS, TIE], ANNOUNCING, _judge_tie)


def runs_only_as_script(exam: Exam) -> None:
    """Runs only when the file is the script."""
    student = exam.student
    imported, script = (
        exam.observe("starts_main", [(student.text, name)])[0] for name in ("pig", "__main__")
    )
    # A call that waited for input has been left out of the text already.
    lines = [t.frames[0][0] for _, t in student.skipped if "main" in dict(t.frames).values()]
    if line := imported.facts.get("called_from") or next(iter(lines), 0):
        what = f"Importing pig.py starts a game, from line {line}."
        raise Failure(what, lines=SHOW[:1], rule=GUARD, line=line).because(
            "no-main-guard", "That line runs whatever __name__ is."
        )
    if "called_from" not in script.facts:
        script.result()
        raise Failure("Running pig.py as a script never calls main.", rule=GUARD)
