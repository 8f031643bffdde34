"""The checks for problem 7. Whatever game main asks for, it is given one with a known result."""

from __future__ import annotations

import ast
from collections.abc import Callable
from contextlib import suppress
from itertools import permutations
from typing import Any

from hogkit.grading.exam import Exam, add_context
from hogkit.grading.outline import TOP_LEVEL
from hogkit.grading.results import Failure
from hogkit.grading.student import Observation
from hogkit.grading.wire import unpack
from hogkit.pig import announcements
from hogkit.pig.check_play import turn_worth

Game = list[Any]  # A script for each turn.
Judge = Callable[[list[Observation]], None]

CALLING = "main calls play(goalScore, globalMaxTurns, maxRollsPerTurn, strategy1, strategy2)."
ANNOUNCING = "After play returns, main prints who won, or that it is a tie."
GUARD = "main runs when pig.py is the script, and not when it is imported."
SHOW = ["import pig", "pig.main()"]

FIRST_WINS, SECOND_WINS, TIE = [turn_worth(11)], [turn_worth(0), turn_worth(11)], [turn_worth(0)]
# Ways to answer main's prompts. The last answer of each is repeated.
ANSWERS = [["5"], ["2"], ["1"], ["1", "2"], ["Ann", "Bo", "Cy"], ["5", "6", "7", "8", "9", "4"]]
ANSWERS += [["50", "50", "5", "1"], ["h"], ["y"], ["a"], ["human"], [""]]
ANSWERS += [["50", "50", "5", word] for word in ("human", "h", "alwaysHold", "a", "y")]
YESES = ["", "y", "yes", "Y", "1"]  # To a question that comes before main.
MOST_RESULTS, MOST_ANNOUNCEMENTS = 80, 8
PARAMETERS = [("int", "float")] * 3 + [("function",)] * 2


def _has_right_arguments(seen: Observation) -> bool:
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
    _leave_to_a_ta(exam)


def _leave_to_a_ta(exam: Exam) -> None:
    exam.refer_to_staff()
    exam.note("main asks questions that the grader can't answer, so a TA will run it by hand.")


def _right_for_a_right_play(
    exam: Exam, runs: list[Observation], typed: list[str], judge: Judge
) -> bool:
    """If play gets RUNS wrong, see whether main would pass with results that it knows.

    Our own play can't stand in for that, because a student's results may be any three values.
    """
    results = {repr(seen.facts["result"]) for seen in runs if "result" in seen.facts}
    starts_rightly = runs[0].facts.get("asked") != [2]
    if len(runs) == 1 or (len(results) == len(runs) and starts_rightly):
        return False
    nodes = ast.walk(exam.student.outline.tree)
    written = [node.value for node in nodes if isinstance(node, ast.Constant)]
    words = [value for value in written if isinstance(value, str) and len(value) <= 20]
    by_words: dict[str, Observation] = {}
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


def _insist_on_a_game(exam: Exam, seen: Observation, rule: str) -> None:
    if seen.trouble and (rule != CALLING or "arguments" not in seen.facts):
        raise add_context(exam.student.explain(seen.trouble), seen, SHOW, rule)
    if "arguments" not in seen.facts:
        raise add_context(Failure("main never called play."), seen, SHOW, CALLING)
    if "played" not in seen.facts and rule != CALLING:
        raise add_context(
            Failure("The game did not end, so there was no result."), seen, SHOW, rule
        )


def _judge_arguments(runs: list[Observation]) -> None:
    [seen] = runs
    if not _has_right_arguments(seen):
        expected = "int, int, int, function, function"
        failure = Failure(expected=expected, actual=", ".join(seen.facts["arguments"]))
        raise add_context(failure, seen, SHOW, CALLING)


def calls_play(exam: Exam) -> None:
    """Calls play with three numbers and two strategies."""
    _check(exam, [FIRST_WINS], CALLING, _judge_arguments)


def _said(seen: Observation) -> str:
    return " ".join(seen.printed.split())[:200]


def _wrong_announcement(when: str, seen: Observation) -> Failure:
    words = repr(_said(seen)) if _said(seen) else "nothing"
    what = f"When {when}, play returns {unpack(seen.facts['result'])!r} and main prints {words}."
    return Failure(what, lines=SHOW, rule=ANNOUNCING)


def _judge_wins(runs: list[Observation]) -> None:
    for player, (seen, other) in enumerate(zip(runs, runs[::-1]), 1):
        failure = _wrong_announcement(f"Player {player} wins", seen)
        if not _said(seen) or announcements.only_leaves_out(seen.printed, other.printed):
            raise failure.because("no-announcement", "Even if play says who won, main must too.")
        either = announcements.calls_either_you(seen.printed, other.printed)
        credited = announcements.credited(seen.printed, [] if either else seen.facts["people"])
        if player in credited and len(credited) > 1:
            raise failure.because("two-announcements", "More than one result is announced.")
        if credited - {player}:
            raise failure.because(
                "wrong-winner", "main and play disagree about what a result means."
            )
    if runs[0].printed.split() == runs[1].printed.split():
        what = f"Whichever player wins, main prints {_said(runs[0])!r}."
        raise Failure(what, lines=SHOW, rule=ANNOUNCING)


def announces_the_winner(exam: Exam) -> None:
    """Prints who won."""
    _check(exam, [FIRST_WINS, SECOND_WINS], ANNOUNCING, _judge_wins)


def _judge_tie(runs: list[Observation]) -> None:
    *wins, tie = runs
    if not announcements.tells_a_tie(tie.printed, [w.printed for w in wins], tie.facts["people"]):
        raise _wrong_announcement("the game is a tie", tie).because(
            "tie-not-announced", "A tie is not told apart from a win."
        )


def announces_a_tie(exam: Exam) -> None:
    """Prints that a tie is a tie."""
    _check(exam, [FIRST_WINS, SECOND_WINS, TIE], ANNOUNCING, _judge_tie)


def runs_only_as_script(exam: Exam) -> None:
    """Runs only when the file is the script."""
    student = exam.student
    [imported] = exam.observe("starts_main", [(student.text, "pig", "")])
    # A call that waited for input has been left out of the text already.
    lines = [t.frames[0][0] for _, t in student.skipped if "main" in dict(t.frames).values()]
    if line := imported.facts.get("called_from") or next(iter(lines), 0):
        what = f"Importing pig.py starts a game, from line {line}."
        raise Failure(what, lines=SHOW[:1], rule=GUARD, line=line).because(
            "no-main-guard", "That line runs whatever __name__ is."
        )
    for typed in YESES:
        [script] = exam.observe("starts_main", [(student.text, "__main__", typed)])
        if "called_from" in script.facts:
            return
        if "prompts" not in script.facts or "main" not in student.outline.reaches(TOP_LEVEL):
            script.result()
            raise Failure("Running pig.py as a script never calls main.", rule=GUARD)
    _leave_to_a_ta(exam)
