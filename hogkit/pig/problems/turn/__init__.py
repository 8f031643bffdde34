"""Problem 5: one turn. Each check adds a rule, and lets pass a slip that an earlier one shows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import product
from random import Random
from typing import Any

from hogkit.author import Exam, Names, Problem, Question, Trial
from hogkit.engine.prompts import replaced
from hogkit.engine.results import Failure
from hogkit.engine.student import Observation
from hogkit.pig.problems import ask_cap, ask_roll, ask_scores, ask_strategy
from hogkit.pig.problems.turn.referee import (
    BUST,
    CAP,
    CHOICE,
    MUST_ROLL,
    Case,
    TurnRecord,
    TurnReferee,
    judge_whom_it_asks,
    note_pauses,
)
from hogkit.pig.rules import CAP_RULE, CAPS, ROLLS, PigRules, Roll
from hogkit.pig.rules import CLASSIC as CLASSIC
from hogkit.pig.rules import FACES as FACES
from hogkit.pig.rules import OTHER_RULES as OTHER_RULES
from hogkit.pig.rules import SPARE_TURNS as SPARE_TURNS
from hogkit.pig.rules import TURN_POINTS as TURN_POINTS
from hogkit.pig.rules import totals as totals

ROOMY = (0, 7, 500, 10)  # turn's first four arguments, where neither goal nor cap matters.
AS_ONE = "Here both calls of rollDice get the same dice, and count as one roll."


def _every_kind(rules: PigRules, scores: Sequence[int], caps: Sequence[int]) -> list[Case]:
    """Return every order of the kinds of roll. A score of 45 passes the goal in mid-turn."""
    kinds = [rules.like(*roll) for roll in [(6, 3), (4, 4), (1, 1), (5, 1)]]
    return [
        ((score, 30, 50, cap), rules.script_for(rolls, cap))
        for score, cap in product(scores, caps)
        for length in range(1, cap + 1)
        for rolls in product(kinds, repeat=length)
        if kinds[-1] not in rolls[:-1]
    ]


def _plain_rolls(exam: Exam, number: int) -> list[list[Roll]]:
    """Return runs of rolls that are well short of the cap."""
    return exam.draw(number, lambda rng: rng.choices(exam.rules.plain, k=rng.randint(2, 5)))


def _random_turn(rules: PigRules, rng: Random) -> Case:
    goal, cap = rng.randint(10, 100), rng.choice(CAPS)
    rolls = rng.choices(rng.choice((ROLLS, rules.plain + rules.pairs)), k=rng.randint(1, 10))
    return (rng.randrange(goal), rng.randrange(goal), goal, cap), rules.script_for(rolls, cap)


def _plain_turns(exam: Exam) -> list[Case]:
    rules: PigRules = exam.rules
    turns = [[roll] for roll in rules.plain] + [[rules.like(6, 3), rules.like(2, 5)]]
    return [((20, 7, 500, 10), rules.script_for(rolls)) for rolls in turns + _plain_rolls(exam, 10)]


def _turns_with_a_bust(exam: Exam) -> list[Case]:
    rules: PigRules = exam.rules
    starts = [[], [rules.like(6, 3)], *_plain_rolls(exam, 2)]
    return [(ROOMY, rules.script_for([*start, bust])) for start in starts for bust in rules.busts]


def _turns_with_doubles(exam: Exam) -> list[Case]:
    rules: PigRules = exam.rules
    starts = [[], [rules.like(6, 3)], [rules.like(2, 2)], *_plain_rolls(exam, 2)]
    turns = ([*start, roll] for start in starts for roll in rules.pairs[::-1])
    return [(ROOMY, rules.script_for(rolls)) for rolls in turns]


def _turns_to_the_cap(exam: Exam) -> list[Case]:
    plain, pairs, cases = exam.rules.plain, exam.rules.pairs, list[Case]()
    for cap, (most, last) in product(CAPS, [(plain, plain), (plain, pairs), (pairs, pairs)]):
        rolls = [most[1 + n % 5] for n in range(cap - 1)] + [last[-1]]
        cases.append(((*ROOMY[:3], cap), exam.rules.script_for(rolls, cap)))
    return cases


def _mixed_turns(exam: Exam) -> list[Case]:
    rules: PigRules = exam.rules
    far_past_the_goal = (0, 0, 1, 10), rules.script_for(rules.plain[:9])
    drawn = exam.draw(30, partial(_random_turn, rules))
    return [*_every_kind(rules, [12, 45], [4, 3, 2]), far_past_the_goal, *drawn]


IN_ORDER: list[Callable[[Exam], list[Case]]] = [
    _plain_turns,
    _turns_with_a_bust,
    _turns_with_doubles,
    _turns_to_the_cap,
    _mixed_turns,
]


def _survey(rules: PigRules) -> list[Case]:
    long = [(ROOMY, rules.script_for(rules.plain[:length])) for length in (4, 10)]
    return [*_every_kind(rules, [3], [3, 2]), *_every_kind(rules, [45], [2]), *long]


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
    wrong = TurnRecord(exam.rules, case, usual).wrong_roll
    if not wrong or wrong.asks or not wrong.went_on:
        return []
    [seen] = exam.observe("turn_repeating", [case])
    is_asked = any(roll.asks for roll in TurnRecord(exam.rules, case, seen).rolls[:1])
    return list(map(int, seen.facts.get("again", ()))) if is_asked else []


def _judge(exam: Exam, turns: Callable[[Exam], list[Case]], rule: str, probe: str) -> None:
    """An earlier check's slip is excused if this one's RULE is seen to be obeyed."""
    referee = TurnReferee(exam, _survey(exam.rules), probe)

    @cache
    def excused() -> set[str]:
        earlier = [case for each in IN_ORDER[: IN_ORDER.index(turns)] for case in each(exam)]
        slips = set(map(referee.slip_in, referee.record(earlier) if earlier else ())) - {""}
        return slips if slips and referee.sees_obeyed(rule, slips) else set()

    def judge(case: Case, seen: Observation) -> None:
        turn = TurnRecord(exam.rules, case, seen)
        if rule == CHOICE:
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
    _check(exam, _plain_turns, CHOICE)


def loses_all_on_a_bust(exam: Exam) -> None:
    """Ends with 0 on a single {bust}."""
    _check(exam, _turns_with_a_bust, BUST)


def rolls_again_on_doubles(exam: Exam) -> None:
    """Scores {doubles} for doubles, and rolls again."""
    _check(exam, _turns_with_doubles, MUST_ROLL)


def obeys_the_cap(exam: Exam) -> None:
    """Stops at the cap, and keeps the points."""
    _check(exam, _turns_to_the_cap, CAP)


def asks_the_strategy(exam: Exam) -> None:
    """Gives the strategy the right scores, in turns that mix every rule."""
    _check(exam, _mixed_turns, CHOICE)


def _prompt(names: Names) -> Any:
    arguments = (*ask_scores(), ask_cap(), ask_strategy(names, "Strategy"))
    with replaced(names, rollDice=ask_roll):
        return names["turn"](*arguments)


def _questions(rules: PigRules) -> Iterator[Question]:
    call = ">>> turn(20, 30, 50, 3, alwaysRoll)"
    rolls = [rules.like(*roll) for roll in [(6, 3), (2, 4), (5, 5)]]
    points = rules.worth(rolls)
    lost = f"A single {rules.bust} takes away more than its own roll."
    yield Question(
        f"The rolls are {rolls[0]}, then {rules.like(5, 1)}.\n{call}",
        "0",
        rules.bust_rule,
        {str(sum(rolls[0])): lost, "20": "Only this turn counts."},
    )
    yield Question(
        f"The rolls are {str(rolls)[1:-1]}, then {rules.like(3, 1)} if needed.\n{call}",
        str(points),
        CAP_RULE,
        {
            "0": "How many rolls does this turn allow?",
            str(20 + points): "Only this turn's points count.",
        },
    )


PROBLEM = Problem(
    5,
    "turn(playerScore, opponentScore, goalScore, maxRollsPerTurn, strategy)",
    [
        (1.5, rolls_until_held),
        (1, loses_all_on_a_bust),
        (1.5, rolls_again_on_doubles),
        (1, obeys_the_cap),
        (1, asks_the_strategy),
    ],
    builds_on=[4],
    calls=["rollDice", "getScore"],
    questions=_questions,
    prompt=_prompt,
)
