"""Problem 7: taking Free Bacon, and how any strategy is held to an answer key.

Most known mistakes are answer keys that a wrong strategy follows.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, product, starmap, zip_longest
from typing import Any

from hogkit.author import Evidence, Exam, Mistake, Problem, Question, explain
from hogkit.engine.results import Failure
from hogkit.engine.student import Student
from hogkit.hog.examples import (
    HARMFUL,
    HELPFUL,
    MARGIN,
    USUAL,
    AnswerKey,
    ask_about,
    bacon_key,
    choice,
    find_position,
)
from hogkit.hog.problems import strategy_prompt
from hogkit.hog.problems.take_turn import (
    due_from_helper,
    fixed_parts,
    helper_is_wrong,
    helpers,
    mended_helper,
)
from hogkit.hog.rules import BASELINE, CLASSIC, GOAL, Position, Rules, every_position
from hogkit.records import replace

_LAST_ROW = [(GOAL - 1, other) for other in range(1, GOAL)]


class StudentStrategy:
    """The strategy under test. KEY has its right answers."""

    def __init__(self, exam: Exam, make_key: Callable[[Rules], AnswerKey]) -> None:
        self.exam = exam
        self.rules: Rules = exam.rules
        self.make_key = make_key
        self.key = make_key(self.rules)

    def ask(self, positions: Sequence[Position], key: AnswerKey) -> list[Any]:
        """Return its answers under KEY's constants, as far as it gets."""
        [seen] = self.exam.observe("sweep", [(self.exam.problem.name, positions, key.constants)])
        return seen.swept()

    def everywhere(self) -> list[Any]:
        """Return its answers wherever both players have scored, as far as it gets."""
        case = self.exam.problem.name, _both_have_scored(), self.key.constants
        return self.exam.observe("sweep", [case], shared=True)[0].swept()

    def survey(self) -> Iterator[tuple[Position, Any]]:
        """Yield those with their positions. Where it gives no answer, that is None."""
        yield from zip_longest(_both_have_scored(), self.everywhere())


def following(name: str, cause: str, *keys: AnswerKey) -> Iterator[Mistake]:
    """Yield the mistake of choosing as each of KEYS does."""
    return (
        Mistake(name, cause, lambda at, choice, key=key: choice == key.choice(at)) for key in keys
    )


@cache
def _both_have_scored() -> list[Position]:
    """A wrong test is often kept away from a score of 0, or fails there."""
    return list(filter(all, every_position()))


def classic_rules(strategy: StudentStrategy) -> Iterator[Mistake]:
    """Each rule may be classic alone, as when our own take_turn stands in for theirs."""
    for slot in ("swap", "bacon") if strategy.key.swaps else ("bacon",):
        for diagnosis, cause, rules in strategy.rules.near_misses(slot):
            if diagnosis == "classic-rules":
                yield from following(diagnosis, cause, *_classic_keys(strategy, rules))


def _classic_keys(strategy: StudentStrategy, rules: Rules) -> list[AnswerKey]:
    right, theirs = strategy.key, strategy.make_key(rules)
    bacons = (right.bacon, CLASSIC.free_bacon.table)
    swaps = (theirs.swaps, strategy.make_key(CLASSIC).swaps)
    keys = [replace(right, bacon=theirs.bacon), *starmap(AnswerKey, product(bacons, swaps))]
    if bacon_key(CLASSIC).at(_LAST_ROW) != AnswerKey(right.bacon, margin=MARGIN + 1).at(_LAST_ROW):
        return keys
    # One point less of Free Bacon looks like > for >=, until the margin is no whole number.
    answers = strategy.ask(_LAST_ROW, replace(right, margin=MARGIN - 3.5))
    return [key for key in keys if replace(key, margin=MARGIN - 3.5).at(_LAST_ROW) == answers]


def in_the_margin(strategy: StudentStrategy) -> Iterator[Mistake]:
    key, plain = strategy.key, bacon_key(strategy.rules)
    yield from following(
        "margin-off-by-one",
        "Free Bacon of exactly BACON_MARGIN is turned down: look at the comparison, and at "
        "whether the points come out 1 too few.",
        replace(key, margin=MARGIN + 1),
    )
    yield from following(
        "never-takes-bacon",
        "Free Bacon is never taken for its points, however many they are.",
        replace(key, margin=GOAL),
    )
    yield Mistake(
        "bacon-from-own-score",
        "Free Bacon comes from the mover's own score, as if the two scores had changed places.",
        lambda at, choice: None if at in key.swaps else choice == plain.choice(at[::-1]),
    )
    yield Mistake(
        "returns-a-strategy",
        "The result is a whole strategy, but a number of dice is needed.",
        lambda _, choice: repr(choice) == "<function strategy>",
        direct=True,
    )


def needless_special_case(strategy: StudentStrategy) -> Iterator[Mistake]:
    def fits(position: Position, choice: Any) -> bool:
        calls = [(score, position[1]) for score in range(GOAL)]
        answers = strategy.ask(calls, strategy.key)
        is_steady = answers == strategy.ask(calls, strategy.key)
        return is_steady and answers.count(strategy.key.choice(position)) > GOAL / 2

    cause = "The choice changes with the mover's own score, which this rule never mentions."
    yield Mistake("needless-special-case", cause, fits, direct=True)


def constants_as_numbers(strategy: StudentStrategy, key: AnswerKey) -> Mistake:
    def fits(position: Position, choice: Any) -> bool:
        usual = strategy.key
        extremes = [replace(key, margin=margin) for margin in (1, GOAL) if key.margin != MARGIN]
        is_fixed = all(strategy.ask([position], each) == [choice] for each in (usual, *extremes))
        goes_by_margin = strategy.ask(_LAST_ROW, usual) == usual.at(_LAST_ROW)
        return is_fixed and goes_by_margin and usual.choice(position) != key.choice(position)

    changed = " or ".join(name for name in USUAL if key.constants[name] != USUAL[name])
    cause = (
        f"This choice stays the same when {changed} changes: the constant is not looked up for "
        "it. Its value may be written as a number, or copied when the file is loaded."
    )
    return Mistake("constants-as-numbers", cause, fits, direct=True)


# The checks

BACON_RULE = "Roll 0 if Free Bacon gives at least BACON_MARGIN, and otherwise BASELINE_NUM_ROLLS."
CONSTANTS_RULE = "The strategy follows BACON_MARGIN and BASELINE_NUM_ROLLS when they change."


def check_choices(
    strategy: StudentStrategy,
    key: AnswerKey,
    positions: Sequence[Position],
    rule: str,
    *likely: Iterable[Mistake],
) -> None:
    def describe(failure: Failure, position: Position, choice: object) -> None:
        _show_sum(strategy.rules, key, failure, *position)
        if not failure.diagnosis and not failure.traceback:
            explain(failure, (position, choice), chain(*likely), Evidence(strategy.survey()))

    strategy.exam.sweep(positions, key.at(positions), rule, (), key.constants, describe)


def _show_sum(rules: Rules, key: AnswerKey, failure: Failure, score: int, other: int) -> None:
    """Work the failing case out, unless there is an error to tell of."""
    points, way = rules.bacon(other), key.swaps.get((score, other))
    total = score + points
    sum_shown = f"would make our score {score} + {points} = {total}, against their {other}"
    worth = f"{points} is {rules.free_bacon.explain(other)}"
    steps = [f"Free Bacon {sum_shown if key.swaps else f'would give {points}'} ({worth})."]
    if key.swaps:
        effect = {HELPFUL: "a swap would help", HARMFUL: "a swap would harm"}.get(way or 0)
        reason = f"As {rules.swine_swap.explain(total, other)}, {effect or 'there is no swap'}."
        steps.append("As they are level, no swap can help or harm." if total == other else reason)
    if not way:
        enough = "at least" if points >= key.margin else "less than"
        steps.append(f"{points} is {enough} BACON_MARGIN, which is {key.margin}.")
    if key.baseline != BASELINE:
        steps.append(f"Here BASELINE_NUM_ROLLS is {key.baseline}.")
    failure.what = failure.what or " ".join(steps)


def follows_constants(exam: Exam, make_key: Callable[[Rules], AnswerKey]) -> None:
    """Try other constants, against every opponent's score and wherever there is a swap."""
    strategy = StudentStrategy(exam, make_key)
    usual, most = strategy.key, max(strategy.key.bacon)
    positions = sorted({(0, other) for other in range(GOAL)} | {(50, 79), *usual.swaps}, key=sum)
    pairs = [(5, BASELINE), (MARGIN, 3), (1, 4), (most, 10), (most + 1, 1)]
    pairs += exam.draw(2, lambda rng: (rng.randint(2, most), rng.randint(1, 10)))
    try:
        for margin, baseline in pairs:
            key = replace(usual, margin=margin, baseline=baseline)
            fixed = constants_as_numbers(strategy, key)
            check_choices(strategy, key, positions, CONSTANTS_RULE, [fixed])
    except Failure:
        # Wrong choices under the usual constants have cost another check already.
        at_zero = [position for position in every_position() if 0 in position]
        is_right = strategy.everywhere() == usual.at(_both_have_scored())
        is_right = is_right and strategy.ask(at_zero, usual) == usual.at(at_zero)
        if is_right or not _heeds_constants(strategy):
            raise


def _heeds_constants(strategy: StudentStrategy) -> bool:
    """Whether a strategy's choices, right or wrong, change with each of the constants."""
    usual = strategy.key
    positions = [*((GOAL - other, other) for other in range(1, GOAL)), *filter(all, usual.swaps)]
    before = strategy.ask(positions, usual)
    fewer = strategy.ask(positions, replace(usual, baseline=3))
    margins = (strategy.ask(positions, replace(usual, margin=margin)) for margin in (1, GOAL))
    follows_baseline = before != fewer == [3 if was == BASELINE else was for was in before]
    return len(before) == len(positions) and follows_baseline and before not in margins


def takes_bacon(exam: Exam) -> None:
    """Takes Free Bacon when it is worth the margin."""
    strategy = StudentStrategy(exam, bacon_key)
    likely = [classic_rules(strategy), in_the_margin(strategy), needless_special_case(strategy)]
    check_choices(strategy, strategy.key, every_position(), BACON_RULE, *likely)


def bacon_follows_constants(exam: Exam) -> None:
    """Follows the two constants when they change."""
    follows_constants(exam, bacon_key)


def faulty_in_bacon_strategy(student: Student, rules: Rules) -> dict[str, str]:
    """Return each helper of the strategies alone whose mending puts bacon_strategy right."""
    outline, mended = student.outline, {}
    due = bacon_key(rules).at([(0, other) for other in range(GOAL)])
    for name in helpers(student, outline.reaches("bacon_strategy") - outline.reaches("take_turn")):
        for added in fixed_parts(rules):
            results = due_from_helper(rules, added)
            [seen] = student.observe("bacon_with_helper", [(name, results, USUAL)])
            if seen.swept() == due and helper_is_wrong(student, name, results):
                mended[name] = mended_helper(student, name, added)
    return mended


def _questions(rules: Rules) -> Iterator[Question]:
    constants = f"BACON_MARGIN is {MARGIN} and BASELINE_NUM_ROLLS is {BASELINE}."
    slips = {str(MARGIN): "A strategy returns a number of dice, not points."}
    for _, other in find_position((20, 17), lambda _, other: rules.bacon(other) == MARGIN):
        yield ask_about(choice(rules, bacon_key(rules), 20, other), slips, constants)
    for _, other in find_position((90, 16), lambda _, other: rules.bacon(other) < MARGIN):
        yield ask_about(choice(rules, bacon_key(rules), 90, other))


PROBLEM = Problem(
    7,
    "bacon_strategy(score, opponent_score)",
    [(0.75, takes_bacon), (0.25, bacon_follows_constants)],
    builds_on=[1, 2],
    faulty_helpers=faulty_in_bacon_strategy,
    questions=_questions,
    prompt=strategy_prompt("bacon_strategy"),
)
