"""The checks for problem 5. Each adds one rule, and lets pass a slip that an earlier one shows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from random import Random

from hogkit.grading.exam import Exam, Trial
from hogkit.grading.results import Failure
from hogkit.grading.student import Observation
from hogkit.pig import turn_record
from hogkit.pig.games import script_for
from hogkit.pig.rules import BUSTS, CAPS, DOUBLES, PLAIN, ROLLS
from hogkit.pig.turn_record import Case, TurnRecord
from hogkit.pig.turn_referee import TurnReferee, judge_whom_it_asks, note_pauses

ROOMY = (0, 7, 500, 10)  # turn's first four arguments, where neither goal nor cap matters.
AS_ONE = "Here both calls of rollDice get the same dice, and count as one roll."


def _every_kind(scores: Sequence[int], caps: Sequence[int]) -> list[Case]:
    """Return every order of the kinds of roll. A score of 45 passes the goal in mid-turn."""
    return [
        ((score, 30, 50, cap), script_for(rolls, cap))
        for score, cap in product(scores, caps)
        for length in range(1, cap + 1)
        for rolls in product([(6, 3), (4, 4), (1, 1), (5, 1)], repeat=length)
        if (5, 1) not in rolls[:-1]
    ]


def _plain_rolls(rng: Random) -> list[tuple[int, int]]:
    return rng.choices(PLAIN, k=rng.randint(2, 5))  # Well short of the cap.


def _random_turn(rng: Random) -> Case:
    goal, cap = rng.randint(10, 100), rng.choice(CAPS)
    rolls = rng.choices(rng.choice((ROLLS, PLAIN + DOUBLES)), k=rng.randint(1, 10))
    return (rng.randrange(goal), rng.randrange(goal), goal, cap), script_for(rolls, cap)


def _plain_turns(exam: Exam) -> list[Case]:
    turns = [[roll] for roll in PLAIN] + [[(6, 3), (2, 5)], *exam.draw(10, _plain_rolls)]
    return [((20, 7, 500, 10), script_for(rolls)) for rolls in turns]


def _turns_with_a_one(exam: Exam) -> list[Case]:
    starts = [[], [(6, 3)], *exam.draw(2, _plain_rolls)]
    return [(ROOMY, script_for([*start, bust])) for start in starts for bust in BUSTS]


def _turns_with_doubles(exam: Exam) -> list[Case]:
    starts = [[], [(6, 3)], [(2, 2)], *exam.draw(2, _plain_rolls)]
    return [(ROOMY, script_for([*start, roll])) for start in starts for roll in DOUBLES[::-1]]


def _turns_to_the_cap(exam: Exam) -> list[Case]:
    cases: list[Case] = []
    for cap, (most, last) in product(CAPS, [(PLAIN, PLAIN), (PLAIN, DOUBLES), (DOUBLES, DOUBLES)]):
        rolls = [most[1 + n % 5] for n in range(cap - 1)] + [last[-1]]
        cases.append(((*ROOMY[:3], cap), script_for(rolls, cap)))
    return cases


def _mixed_turns(exam: Exam) -> list[Case]:
    far_past_the_goal = (0, 0, 1, 10), script_for(PLAIN[:9])
    return [*_every_kind([12, 45], [4, 3, 2]), far_past_the_goal, *exam.draw(30, _random_turn)]


IN_ORDER: list[Callable[[Exam], list[Case]]] = [
    _plain_turns,
    _turns_with_a_one,
    _turns_with_doubles,
    _turns_to_the_cap,
    _mixed_turns,
]
SURVEY = [
    *_every_kind([3], [3, 2]),
    *_every_kind([45], [2]),
    *((ROOMY, script_for(PLAIN[:length])) for length in (4, 10)),
]


def _check(exam: Exam, turns: Callable[[Exam], list[Case]], rule: str) -> None:
    """Judge TURNS. A second call of rollDice for each roll would spoil any, but costs once."""
    try:
        _judge(exam, turns, rule, "turn")
    except Failure as failure:
        lines = _rolls_twice(exam)
        if lines and turns is not _plain_turns:
            try:
                return _judge(exam, turns, rule, "turn_repeating")
            except Failure as second:
                second.what = f"{AS_ONE} {second.what}"
                raise
        if lines:
            first, failure.line = lines
            where = f"on line {first} and again on line {failure.line}"
            failure.because(
                "rolls-twice",
                "rollDice() is called "
                f"{f'more than once on line {first}' if first == failure.line else where}, "
                "and each call is a new roll. Call it once, and keep the dice in a variable.",
            )
        raise


def _rolls_twice(exam: Exam) -> list[int]:
    """Return two lines that call rollDice, if the first roll goes right once both get the same."""
    case = _plain_turns(exam)[0]
    [usual] = exam.observe("turn", [case])
    wrong = TurnRecord(case, usual).wrong_roll
    if not wrong or wrong.asks or not wrong.went_on:
        return []
    [seen] = exam.observe("turn_repeating", [case])
    is_asked = any(roll.asks for roll in TurnRecord(case, seen).rolls[:1])
    return list(map(int, seen.facts.get("again", ()))) if is_asked else []


def _judge(exam: Exam, turns: Callable[[Exam], list[Case]], rule: str, probe: str) -> None:
    """An earlier check's slip is excused if this one's RULE is seen to be obeyed."""
    referee = TurnReferee(exam, SURVEY, probe)

    @cache
    def excused() -> set[str]:
        earlier = [case for each in IN_ORDER[: IN_ORDER.index(turns)] for case in each(exam)]
        slips = set(map(referee.slip_in, referee.record(earlier) if earlier else ())) - {""}
        return slips if slips and referee.sees_obeyed(rule, slips) else set()

    def judge(case: Case, seen: Observation) -> None:
        turn = TurnRecord(case, seen)
        if rule == turn_record.CHOICE:
            judge_whom_it_asks(seen)
        note_pauses(exam, seen)
        if turns is _mixed_turns:
            referee.judge_asking(turn)
        slip = referee.slip_in(turn)
        if not slip or slip not in excused():
            referee.judge(turn)

    exam.verify(Trial(probe), sorted(turns(exam), key=lambda case: len(case[1])), judge, "")


def rolls_until_held(exam: Exam) -> None:
    """Adds up rolls until the strategy holds."""
    _check(exam, _plain_turns, turn_record.CHOICE)


def loses_all_on_a_one(exam: Exam) -> None:
    """Ends with 0 on a single 1."""
    _check(exam, _turns_with_a_one, turn_record.BUST)


def rolls_again_on_doubles(exam: Exam) -> None:
    """Scores 15 for doubles, and rolls again."""
    _check(exam, _turns_with_doubles, turn_record.DOUBLES)


def obeys_the_cap(exam: Exam) -> None:
    """Stops at the cap, and keeps the points."""
    _check(exam, _turns_to_the_cap, turn_record.CAP)


def asks_the_strategy(exam: Exam) -> None:
    """Gives the strategy the right scores, in turns that mix every rule."""
    _check(exam, _mixed_turns, turn_record.CHOICE)
