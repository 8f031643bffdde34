"""The checks for problem 7. Whatever game main asks for, it is given one with a known result."""

from __future__ import annotations

import re

from hogkit.grading.exam import Exam, dress
from hogkit.grading.results import Failure
from hogkit.grading.student import Seen
from hogkit.pig.check_play import turn_worth

CALLING = "main calls play(goalScore, globalMaxTurns, maxRollsPerTurn, strategy1, strategy2)."
ANNOUNCING = "After play returns, main prints who won, or that it is a tie."
GUARD = "main runs when pig.py is the script, and not when it is imported."
SHOW = ["import pig", "pig.main()"]

FIRST_WINS, SECOND_WINS, TIE = [turn_worth(11)], [turn_worth(0), turn_worth(11)], [turn_worth(0)]
# Ways to answer main's prompts. The last answer of each is repeated.
ANSWERS = [["5"], ["2"], ["1"], ["50", "50", "5", "1"], ["h"], ["y"], ["a"], ["human"], [""]]
ANSWERS += [["50", "50", "5", word] for word in ("human", "h", "alwaysHold", "a", "y")]
PARAMETERS = [("int", "float")] * 3 + [("function",)] * 2

_TIE_WORDS = r"(?i)\b(tie[ds]?|draw[ns]?|even|equal|level|same|nobody|no.?one|neither|no winner)\b"
# A tie, or a win for a player who isn't in the game.
_NOBODYS_WIN = r"(?i)(?!.*w[io]n).*\b(tie|draw)|\W*player\W*([03-9]|None)\b\W*w[io]n"


class _Unanswerable(Exception):
    """main asks something that none of our answers satisfies."""


def _has_right_arguments(seen: Seen) -> bool:
    given = seen.facts.get("arguments")
    return given is not None and all(kind in kinds for kind, kinds in zip(given, PARAMETERS))


def _run_main(exam: Exam, game: list[object]) -> Seen:
    """Return a run of main that got as far as play, if any answers to its prompts will do that."""
    for typed in ANSWERS:
        [seen] = exam.observe("main", [(game, typed)])
        asked_nothing = not seen.facts.get("prompts")
        if asked_nothing or _has_right_arguments(seen):
            return seen
    raise _Unanswerable


def _check(exam: Exam, games: list[list[object]], rule: str) -> list[Seen]:
    """Run main on each of GAMES. Return nothing if a TA has to do it."""
    try:
        runs = [_run_main(exam, game) for game in games]
    except _Unanswerable:
        exam.refer_to_staff()
        exam.note("main asks questions that the grader can't answer, so a TA will run it by hand.")
        return []
    for seen in runs:
        if seen.trouble and (rule != CALLING or "arguments" not in seen.facts):
            raise dress(exam.student.explain(seen.trouble), seen, SHOW, rule)
        if "arguments" not in seen.facts:
            raise dress(Failure("main never called play."), seen, SHOW, CALLING)
        if "played" not in seen.facts and rule != CALLING:
            raise dress(Failure("The game did not end, so there was no result."), seen, SHOW, rule)
    return runs


def calls_play(exam: Exam) -> None:
    """Calls play with three numbers and two strategies."""
    for seen in _check(exam, [[*FIRST_WINS]], CALLING):
        if not _has_right_arguments(seen):
            expected = "int, int, int, function, function"
            failure = Failure(expected=expected, actual=", ".join(seen.facts["arguments"]))
            raise dress(failure, seen, SHOW, CALLING)


def _said(seen: Seen) -> str:
    return " ".join(seen.printed.split())[:200]


def _names_only(said: str, player: int) -> bool:
    """Whether SAID plainly gives the game to PLAYER, and mentions no one else."""
    patterns = {1: r"(?i)(?<!\d)1(?!\d)|player one", 2: r"(?i)(?<!\d)2(?!\d)|player two"}
    others = re.search(patterns[3 - player], said) or re.search(r"(?i)\blos[est]", said)
    return bool(re.search(patterns[player], said)) and not others


def announces_the_winner(exam: Exam) -> None:
    """Prints who won."""
    runs = _check(exam, [[*FIRST_WINS], [*SECOND_WINS]], ANNOUNCING)
    said = [_said(seen) for seen in runs]
    for player, words in enumerate(said, 1):
        failure = Failure(lines=SHOW, rule=ANNOUNCING)
        failure.what = (
            f"When Player {player} wins, main prints {repr(words) if words else 'nothing'}."
        )
        if not words:
            raise failure.because("no-announcement", "Even if play says who won, main must too.")
        if _names_only(words, 3 - player) or re.match(_NOBODYS_WIN, words):
            raise failure.because(
                "wrong-winner", "main and play disagree about what a result means."
            )
    if said and said[0] == said[1]:
        what = f"Whichever player wins, main prints {said[0]!r}."
        raise Failure(what, lines=SHOW, rule=ANNOUNCING)


def announces_a_tie(exam: Exam) -> None:
    """Prints that a tie is a tie."""
    runs = _check(exam, [[*FIRST_WINS], [*SECOND_WINS], [*TIE]], ANNOUNCING)
    if not runs:
        return
    *wins, tie = map(_said, runs)
    form = [re.sub(r"-?\d+|None", "#", words) for words in (tie, *wins)]
    in_words = re.search(_TIE_WORDS, tie) and tie not in wins
    if not tie or (form[0] in form[1:] and not in_words):
        what = f"When the game is a tie, main prints {repr(tie) if tie else 'nothing'}."
        raise Failure(what, lines=SHOW, rule=ANNOUNCING).because(
            "tie-not-announced", "A tie is not told apart from a win."
        )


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
