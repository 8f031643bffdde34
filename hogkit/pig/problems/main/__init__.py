"""Problem 7: the script. Whatever game main asks for, it is given one with a known result."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import Any

from hogkit.author import Exam, Problem, Question, add_context, is_number
from hogkit.author import Names as Names
from hogkit.engine.outline import TOP_LEVEL, callee
from hogkit.engine.results import Failure
from hogkit.engine.student import Observation
from hogkit.engine.troubles import show_frames
from hogkit.pig.problems.labels import typed_names, typed_note
from hogkit.pig.problems.main.announcements import CONFIRMED, UNREAD, also_calls_a_tie, credited
from hogkit.pig.problems.main.referee import (
    Judge,
    Runs,
    announced,
    ending_of,
    game_of,
    judge_tie,
    judge_wins,
    may_be_our_answers,
    ran_to_its_end,
    winning_scores,
)
from hogkit.pig.problems.play.reports import meanings_of
from hogkit.pig.rules import CAPS, totals
from hogkit.worker import limits
from hogkit.worker.pig_games import STRATEGIES
from hogkit.worker.wire import unpack

CALLING = "main calls play(goalScore, globalMaxTurns, maxRollsPerTurn, strategy1, strategy2)."
ANNOUNCING = "After play returns, main prints who won, or that it is a tie."
GUARD = "main runs when pig.py is the script, and not when it is imported."

WHEN = {
    "first": "Player 1 wins",
    "second": "Player 2 wins",
    "tie": "the game is a tie",
    "first at the limit": "the turns run out with Player 1 ahead",
    "second at the limit": "the turns run out with Player 2 ahead",
}
CAUSES = {
    "no-announcement": "Nothing that main itself prints says who won.",
    "two-announcements": "More than one result is announced.",
    "wrong-winner": "That is not the result of the game.",
    "same-announcement": "The words are the same whichever player wins.",
    "tie-not-announced": "Nothing that main prints says that it is a tie.",
}
KINDS = ["int", "int", "int", "function", "function"]  # Of play's arguments.
MOST_PROMPTS_SHOWN = 12


def _observe(exam: Exam, *endings: str) -> list[Observation]:
    """Run main for each of even if one of them meets trouble."""
    runs: list[Observation] = []
    while len(runs) < len(endings):
        runs += exam.observe("main", [(ending,) for ending in endings[len(runs) :]])
        if (trouble := runs[-1].trouble) and trouble.fatal:  # Each of the rest would be as slow.
            return runs + runs[-1:] * (len(endings) - len(runs))
    return runs


def _crash(seen: Observation, rule: str) -> Failure:
    assert seen.trouble
    failure = seen.student.explain(seen.trouble)
    if "arguments" in seen.facts:
        failure.what += " In this game, the grader chose the dice and when to hold."
    elif seen.facts.get("prompts") and not failure.cause:
        failure.what += " The grader tried many answers to its questions, and none got past this."
    return add_context(failure, seen, [], rule)


def _starts_a_game(exam: Exam, seen: Observation) -> bool:
    """Whether main called play. If not, raise a Failure or leave the check to a TA."""
    if "arguments" in seen.facts:
        return True
    if may_be_our_answers(seen) and "play" in exam.student.outline.reaches("main"):
        _refer(exam, "asks questions that the grader can't answer", [seen])
        return False
    if seen.trouble:
        raise _crash(seen, CALLING)
    raise add_context(Failure("main never called play."), seen, [], CALLING)


def _refer(exam: Exam, why: str, runs: Runs) -> None:
    prompts = runs[0].facts.get("prompts", [])[:MOST_PROMPTS_SHOWN]
    evidence = {"Prompts, and what was typed": "\n".join(f"{p} [{a}]" for p, a in prompts)}
    for seen in runs:
        if "result" in seen.facts:
            evidence[f"When {WHEN[ending_of(seen)]}"] = announced([seen])[0].strip()[:500]
        elif seen.trouble:
            evidence["How it ended"] = "\n".join(exam.student.explain(seen.trouble).traceback)
    exam.refer_to_staff({heading: text for heading, text in evidence.items() if text})
    exam.note(f"pig.py {why}, so a TA will look at it.")


def _kinds(arguments: Sequence[Any], functions: Sequence[str | None] = ()) -> list[str]:
    kinds = ["int" if is_number(value) else type(value).__name__ for value in arguments]
    kinds[3:] = [k if name is None else "function" for k, name in zip(kinds[3:], functions)]
    return [kind.replace("Other", "object") for kind in kinds]


def calls_play(exam: Exam) -> None:
    """Calls play with three numbers and two strategies."""
    [seen] = _observe(exam, "first")
    if not _starts_a_game(exam, seen):
        return
    arguments, strategies = unpack(seen.facts["arguments"]), seen.facts["strategies"]
    kinds = _kinds(arguments, strategies)
    if kinds != KINDS or not set(strategies) <= set(STRATEGIES):
        _try_its_own_game(exam, arguments, kinds, bool(seen.facts["prompts"]))
    if line := _crossed_limits(exam):
        exam.refer_to_staff({"The call of play": exam.student.source.line(line).strip()})
        exam.note(
            f"By their names, line {line} passes rolls before turns, so a TA will look at it."
        )
    typed = {answer for _, answer in seen.facts["prompts"]}
    if is_number(cap := arguments[2]) and cap not in CAPS and str(cap) not in typed:
        exam.note(
            f"main passes {cap} as maxRollsPerTurn, but the cap is {CAPS[0]} to {CAPS[-1]}. "
            "Check the order of play's arguments."
        )


def _crossed_limits(exam: Exam) -> int:
    """Return the line of a call of play whose two limits seem crossed, by their names."""
    for part in exam.student.outline.definers.get("main", [])[-1:]:
        for call in part.all(ast.Call):
            names = [getattr(arg, "id", getattr(arg, "attr", "")).lower() for arg in call.args[1:3]]
            if (
                callee(call) == "play"
                and ["roll" in name for name in names] == [True, False]
                and "turn" in names[1]
            ):
                return call.lineno
    return 0


def _try_its_own_game(exam: Exam, arguments: list[Any], kinds: list[str], asks: bool) -> None:
    """Give play main's own ARGUMENTS, which are of other KINDS or hold a strategy of its own."""
    [seen] = _observe(exam, "")
    goal_and_cap = [_kinds(unpack(call)[2:4]) for call in seen.facts.get("turns", [])[:1]]
    play_converts = kinds[:1] == ["str"] and goal_and_cap == [["int", "int"]]
    if not seen.trouble and (kinds == KINDS or play_converts):
        return
    failure = _crash(seen, CALLING) if seen.trouble else Failure()
    if kinds != KINDS:
        # A text is quoted, so that the trace can tell which line it came from.
        given = [repr(v) if kind == "str" else kind for kind, v in zip(kinds, arguments)]
        failure.expected, failure.actual = (f"play({', '.join(each)})" for each in (KINDS, given))
        failure.function = "main"
    if asks and "str" in kinds[:3]:
        failure.because("number-as-text", "input() gives text, even for digits: use int().")
    raise add_context(failure, seen, [], CALLING)


def _check(exam: Exam, runs: Runs, needed: Runs, judge: Judge) -> None:
    """JUDGE what is announced in RUNS, of which the NEEDED must have run to their end."""
    if not all(_starts_a_game(exam, seen) for seen in needed):
        return
    broken = [seen for seen in needed if not ran_to_its_end(seen)]
    verdict, seen = ("", broken[0]) if broken else judge(exam, runs)
    if verdict != CONFIRMED and play_is_wrong(runs):
        verdict = verdict_if_play_worked(exam, len(runs), judge) or verdict
    if verdict == UNREAD:
        everything = runs if len(runs) == 3 else [*runs, *_observe(exam, "tie")]
        _refer(exam, "announces the result in a way that the grader can't read", everything)
        if not exam.student.stand_ins:  # Beside our answers, its words could be a copy of them.
            exam.note(f"When {WHEN[ending_of(seen)]}, main prints {_words(seen)}.")
    elif verdict != CONFIRMED:
        raise _failure(exam, verdict, seen, runs)


def _words(seen: Observation) -> str:
    words = " ".join(announced([seen])[0].split())[:200]
    return repr(words) if words else "nothing"


def _failure(exam: Exam, verdict: str, seen: Observation, runs: Runs) -> Failure:
    if not verdict and seen.trouble:
        return _crash(seen, ANNOUNCING)
    if not verdict:
        failure = Failure("The game did not end, so there was no result.")
        return add_context(failure, seen, [], ANNOUNCING)
    names = typed_names(seen.facts["prompts"], " ".join(announced(runs)))
    seats = [str(n) for n, name in enumerate(seen.facts["strategies"], 1) if name == "human"]
    seat = f" The person is Player {seats[0]}." if len(seats) == 1 else ""
    failure = Failure(
        f"When {WHEN[ending_of(seen)]}, play returns {unpack(seen.facts['result'])!r} and main "
        f"prints {_words(seen)}.{seat}{typed_note(names)}",
        rule=ANNOUNCING,
    ).because(verdict, CAUSES[verdict])
    if line := seen.facts.get("second_game"):
        what = f"When {WHEN[ending_of(seen)]}, main starts a second game, on line {line}."
        failure.what, failure.line = what, line
        failure.because(
            "plays-twice",
            "Each call of play is a whole new game. Call it once, and keep the result.",
        )
    elif verdict == "wrong-winner" and _repeats_plays_words(seen):
        failure.function = "play"
        failure.because(verdict, "The words that play returns name the wrong player.")
    failure.seen = seen
    return failure


def _repeats_plays_words(seen: Observation) -> bool:
    """Whether play's result names a winner, and main's announcement names the same one."""
    result = unpack(seen.facts["result"])
    named = credited(result, []) if isinstance(result, str) else set()
    return bool(named) and named == credited(announced([seen])[0], [])


def announces_the_winner(exam: Exam) -> None:
    """Prints who won."""
    runs = _observe(exam, "first", "second")
    _check(exam, runs, runs, judge_wins)
    if exam.for_review or play_is_wrong(runs):
        return
    [tie] = _observe(exam, "tie")
    if ran_to_its_end(tie) and (player := also_calls_a_tie(announced([*runs, tie]))):
        raise _failure(exam, "two-announcements", runs[player - 1], runs)
    if runs[0].facts.get("exits"):
        exam.allow("main ends with exit(). That passes, but a return would be better.")
    # A result may be in another form when the turns run out, which main must know as well.
    late = _observe(exam, "first at the limit", "second at the limit")
    if not play_is_wrong(late) and all(map(ran_to_its_end, late)):
        verdict, seen = judge_wins(exam, late)
        others = [seen, runs[seen is late[0]], tie]
        if verdict not in (CONFIRMED, UNREAD) and not play_is_wrong(others):
            raise _failure(exam, verdict, seen, late)


def announces_a_tie(exam: Exam) -> None:
    """Prints that a tie is a tie."""
    runs = _observe(exam, "first", "second", "tie")
    _check(exam, runs, runs[2:], judge_tie)


def runs_only_as_script(exam: Exam) -> None:
    """Runs only when the file is the script."""
    student = exam.student
    [imported] = student.observe("starts_main", [("pig",)], limits.IMPORT)
    # A call that waited for input has been left out of the text already.
    lines = [t.frames[0][0] for _, t in student.skipped if "main" in dict(t.frames).values()]
    if line := imported.facts.get("called_from") or next(iter(lines), 0):
        what = f"Importing pig.py starts a game, from line {line}."
        failure = Failure(what, lines=["import pig"], rule=GUARD, line=line)
        failure.traceback = show_frames([(line, "<module>")], student.source)
        failure.seen = imported if "called_from" in imported.facts else None
        raise failure.because("no-main-guard", "That line runs whatever __name__ is.")
    if imported.facts.get("prompts"):
        exam.allow("pig.py asks questions even when it is imported. That passes, but ask in main.")
    [script] = student.observe("starts_main", [("__main__",)], limits.IMPORT)
    if "called_from" in script.facts:
        return
    if may_be_our_answers(script) and "main" in student.outline.reaches(TOP_LEVEL):
        return _refer(exam, "asks questions that the grader can't answer", [script])
    if script.trouble:
        raise _crash(script, GUARD)
    guards = [part.first for part in student.outline.parts if "__name__" in part.read]
    failure = Failure("Running pig.py as a script never calls main.", line=max(guards, default=0))
    failure.function = "__main__"  # So the body of main is not blamed.
    raise add_context(failure, script, [], GUARD)


# When play is wrong, its mistake must cost nothing a second time here.

MOST_RESULTS, MOST_ANNOUNCEMENTS, LONGEST_WORD = 80, 8, 20


def play_is_wrong(runs: Runs) -> bool:
    """Whether play gives no result in one of RUNS, the same in two, or that of another game."""
    if not all("result" in seen.facts for seen in runs) or any(map(_strays, runs)):
        return True
    finals = [totals(game_of(seen)) for seen in runs]
    results = meanings_of([unpack(seen.facts["result"]) for seen in runs], finals)
    return len(set(map(repr, results))) < len(runs)


def _strays(seen: Observation) -> bool:
    """Whether play starts with Player 2, or hands turn other scores than the dice have made."""
    scripts = game_of(seen)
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
            won = winning_scores(exam.student)[0]
            scores = [(won, 0), (0, won)] if len(form.elts) == 2 else []
            return [*scores, *((value,) * len(form.elts) for value in values)]
    return values


def _texts(nodes: Iterable[ast.AST | None]) -> list[str]:
    values = (node.value for node in nodes if isinstance(node, ast.Constant))
    return [value for value in values if isinstance(value, str)]


QUESTIONS = [
    Question(
        "Someone types import pig. How many games should start?",
        "0",
        "main runs only when the file is the script.",
    )
]

PROBLEM = Problem(
    7,
    "main()",
    [
        (1, calls_play),
        (1.5, announces_the_winner),
        (0.5, announces_a_tie),
        (1, runs_only_as_script),
    ],
    builds_on=[4, 5, 6],
    calls=["play"],
    questions=QUESTIONS,
)
