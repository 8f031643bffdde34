"""The checks for problems 7 to 9: the strategies."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import product, starmap
from typing import Any

from hogkit.course import reaches
from hogkit.grading.exam import Exam, Mistake
from hogkit.grading.report import show_points, show_rate
from hogkit.grading.results import Failure
from hogkit.hog import winrate
from hogkit.hog.check_turns import rules_of
from hogkit.hog.rules import BASELINE, CLASSIC, GOAL, Position, Rules, every_position

MARGIN = 8
# A student may have tuned the constants for problem 9, so every check sets them.
USUAL = {"BACON_MARGIN": MARGIN, "BASELINE_NUM_ROLLS": BASELINE}
BACON_RULE = "Roll 0 if Free Bacon gives at least BACON_MARGIN, and otherwise BASELINE_NUM_ROLLS."
HELPFUL_RULE = "Roll 0 if after Free Bacon a swap would raise our score."
HARMFUL_RULE = "Roll BASELINE_NUM_ROLLS if after Free Bacon a swap would lower our score."
NO_SWAP_RULE = "When Free Bacon would cause no swap, choose as bacon_strategy does."
CONSTANTS_RULE = "The strategy follows BACON_MARGIN and BASELINE_NUM_ROLLS when they change."
HELPFUL, HARMFUL = 1, -1  # As in Rules.bacon_swaps.
_STRIDE = 31


@dataclass(frozen=True)
class AnswerKey:
    """Where zero dice are due, as tables: by the opponent's score, unless SWAPS has the say."""

    bacon: Sequence[int]
    swaps: Mapping[Position, int] = field(default_factory=dict)
    margin: float = MARGIN
    baseline: int = BASELINE

    def at(self, positions: Sequence[Position]) -> list[int]:
        leanings = [HELPFUL if points >= self.margin else HARMFUL for points in self.bacon]
        dice, swaps = {HELPFUL: 0, HARMFUL: self.baseline}, self.swaps
        return [dice[swaps.get(position) or leanings[position[1]]] for position in positions]

    @property
    def constants(self) -> dict[str, Any]:
        return dict(zip(USUAL, (self.margin, self.baseline)))


def bacon_key(rules: Rules) -> AnswerKey:
    return AnswerKey(rules.free_bacon.table)


def swap_key(rules: Rules) -> AnswerKey:
    return AnswerKey(rules.free_bacon.table, rules.bacon_swaps)


class _Strategy:
    """The strategy under test, and the mistakes that its whole table of answers could show."""

    def __init__(self, exam: Exam, make_key: Callable[[Rules], AnswerKey]) -> None:
        self.exam = exam
        self.rules = rules_of(exam)
        self.make_key = make_key
        self.key = make_key(self.rules)

    def ask(self, positions: Sequence[Position], key: AnswerKey) -> list[Any]:
        """Return its answers under KEY's constants, as far as it gets."""
        [seen] = self.exam.observe("sweep", [(self.exam.problem.name, positions, key.constants)])
        return seen.swept()

    @cached_property
    def _answers(self) -> tuple[list[Position], list[Any]]:
        """A wrong test is often kept away from a score of 0, or fails there."""
        positions = list(product(range(1, GOAL), range(1, GOAL)))
        return positions, self.ask(positions, self.key)

    def follows(self, *keys: AnswerKey) -> bool:
        """Whether one of KEYS has its answers, wherever both players have scored."""
        positions, answers = self._answers
        # Most keys are ruled out by a few hundred of the answers.
        likely = (key for key in keys if key.at(positions[::_STRIDE]) == answers[::_STRIDE])
        return any(key.at(positions) == answers for key in likely)

    def mistake(self, name: str, cause: str, keys: Callable[[], list[AnswerKey]]) -> Mistake:
        def fits(position: Position, choice: Any) -> bool:
            return self.follows(*(key for key in keys() if key.at([position]) == [choice]))

        return Mistake(name, cause, fits, direct=True)

    def check(
        self, positions: Sequence[Position], rule: str, mistakes: Sequence[Mistake], key: AnswerKey
    ) -> None:
        show_sum = partial(_show_sum, self.rules, key)
        self.exam.sweep(positions, key.at(positions), rule, mistakes, key.constants, show_sum)

    def classic_answers(self) -> Iterator[Mistake]:
        """Each rule may be classic alone, as when our own take_turn stands in for theirs."""
        for slot in ("swap", "bacon") if self.key.swaps else ("bacon",):
            for diagnosis, cause, rules in self.rules.near_misses(slot):
                if diagnosis == "classic-rules":
                    yield self.mistake(diagnosis, cause, partial(self._classic_keys, rules))

    def _classic_keys(self, rules: Rules) -> list[AnswerKey]:
        theirs, tables = self.make_key(rules), (self.key.bacon, CLASSIC.free_bacon.table)
        swaps = (theirs.swaps, self.make_key(CLASSIC).swaps)
        keys = [replace(self.key, bacon=theirs.bacon), *starmap(AnswerKey, product(tables, swaps))]
        if not self.follows(replace(self.key, margin=MARGIN + 1)):
            return keys
        # One point less of Free Bacon looks like > for >=, until the margin is no whole number.
        positions, margin = [(GOAL - 1, other) for other in range(1, GOAL)], MARGIN - 3.5
        answers = self.ask(positions, replace(self.key, margin=margin))
        return [key for key in keys if replace(key, margin=margin).at(positions) == answers]

    def margin_mistakes(self) -> Iterator[Mistake]:
        yield self.mistake(
            "margin-off-by-one",
            "Free Bacon of exactly BACON_MARGIN is turned down: look at the comparison, and at "
            "whether the points come out 1 too few.",
            lambda: [replace(self.key, margin=MARGIN + 1)],
        )
        yield self.mistake(
            "never-takes-bacon",
            "Free Bacon is never taken for its points, however many they are.",
            lambda: [replace(self.key, margin=GOAL)],
        )
        yield Mistake(
            "bacon-from-own-score",
            "Free Bacon is worked out from the mover's own score.",
            lambda position, choice: bacon_key(self.rules).at([position[::-1]]) == [choice],
        )
        yield Mistake(
            "returns-a-strategy",
            "The result is a whole strategy, but a number of dice is needed.",
            lambda _, choice: repr(choice) == "<function strategy>",
            direct=True,
        )

    def bacon_mistakes(self) -> Iterator[Mistake]:
        for diagnosis, cause, rules in self.rules.near_misses("bacon"):
            if diagnosis != "classic-rules":
                cause = f"Free Bacon is worked out wrongly here. {cause}"
                yield self.mistake(diagnosis, cause, partial(self._bacon_keys, rules))

    def _bacon_keys(self, rules: Rules) -> list[AnswerKey]:
        """The wrong points may be used only in looking for a swap."""
        key = self.make_key(rules)
        return [key, replace(key, bacon=self.key.bacon)]

    def swap_mistakes(self) -> Iterator[Mistake]:
        yield self.mistake("swap-before-bacon", _TOO_EARLY, self.early_keys)
        for diagnosis, cause, rules in self.rules.near_misses("swap"):
            yield self.mistake(diagnosis, cause, partial(self._swap_keys, rules))

    def direction_mistakes(self) -> Iterator[Mistake]:
        swaps = self.key.swaps
        yield self.mistake(
            "swaps-mixed-up",
            "Helpful and harmful swaps are mixed up: a swap helps whoever has less before it.",
            lambda: [replace(self.key, swaps={place: -way for place, way in swaps.items()})],
        )
        level = [(other - points, other) for other, points in enumerate(self.key.bacon)]
        level = [
            (score, other) for score, other in level if self.rules.swine_swap.holds(other, other)
        ]
        yield self.mistake(
            "takes-every-swap",
            "Every swap is taken, without comparing the scores to see whom it helps.",
            lambda: [
                replace(self.key, swaps=dict.fromkeys([*swaps, *more], HELPFUL))
                for more in ([], level)
            ],
        )

    def early_keys(self) -> list[AnswerKey]:
        now = replace(self.rules, free_bacon=replace(self.rules.free_bacon, table=(0,) * GOAL))
        # At 0 against 0 a test may hold either way round.
        return [replace(self.key, swaps={**now.bacon_swaps, (0, 0): way}) for way in (1, -1)]

    def _swap_keys(self, rules: Rules) -> list[AnswerKey]:
        """The wrong test may be the one for helpful swaps, the one for harmful swaps, or both."""
        wrong, right = rules.bacon_swaps, self.key.swaps
        halves = [{**_only(wrong, way), **_only(right, -way)} for way in (HELPFUL, HARMFUL)]
        return [replace(self.key, swaps=swaps) for swaps in (wrong, *halves)]


_TOO_EARLY = "The scores are compared as they are now, not as they would be after Free Bacon."


def _only(swaps: Mapping[Position, int], way: int) -> dict[Position, int]:
    return {position: way for position in swaps if swaps[position] == way}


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
    failure.what = failure.what or " ".join(steps)


def _follows_constants(exam: Exam, make_key: Callable[[Rules], AnswerKey]) -> None:
    """Try other constants, against every opponent's score and wherever there is a swap."""
    strategy = _Strategy(exam, make_key)
    usual, most = strategy.key, max(strategy.key.bacon)
    positions = sorted({(0, other) for other in range(GOAL)} | {(50, 79), *usual.swaps}, key=sum)
    pairs = [(5, BASELINE), (MARGIN, 3), (1, 4), (most, 10), (most + 1, 1)]
    pairs += exam.draw(2, lambda rng: (rng.randint(2, most), rng.randint(1, 10)))
    try:
        for margin, baseline in pairs:
            key = replace(usual, margin=margin, baseline=baseline)
            strategy.check(positions, CONSTANTS_RULE, [_stays_fixed(strategy, key)], key)
    except Failure:
        # Wrong choices under the usual constants have cost another check already.
        positions = every_position()
        if strategy.ask(positions, usual) == usual.at(positions) or not _heeds_constants(strategy):
            raise


def _stays_fixed(strategy: _Strategy, key: AnswerKey) -> Mistake:
    def fits(position: Position, choice: Any) -> bool:
        was = strategy.ask([position], strategy.key)
        return was == [choice] and strategy.key.at([position]) != key.at([position])

    changed = " or ".join(name for name in USUAL if key.constants[name] != USUAL[name])
    cause = (
        f"This choice stays the same when {changed} changes: the constant is not looked up for "
        "it. Its value may be written as a number, or copied when the file is loaded."
    )
    return Mistake("constants-as-numbers", cause, fits, direct=True)


def _heeds_constants(strategy: _Strategy) -> bool:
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
    strategy = _Strategy(exam, bacon_key)

    def depends_on_own_score(position: Position, choice: Any) -> bool:
        calls = [(score, position[1]) for score in range(GOAL)]
        answers = strategy.ask(calls, strategy.key)
        return answers == strategy.ask(calls, strategy.key) and len(set(map(repr, answers))) > 1

    special = Mistake(
        "needless-special-case",
        "The choice changes with the mover's own score, which this rule never mentions.",
        depends_on_own_score,
        direct=True,
    )
    mistakes = [*strategy.classic_answers(), *strategy.margin_mistakes(), special]
    strategy.check(every_position(), BACON_RULE, mistakes, strategy.key)


def bacon_follows_constants(exam: Exam) -> None:
    """Follows the two constants when they change."""
    _follows_constants(exam, bacon_key)


def _check_swaps(exam: Exam, way: int, rule: str, diagnosis: str, cause: str) -> None:
    strategy = _Strategy(exam, swap_key)
    rules, plain = strategy.rules, bacon_key(strategy.rules)
    mistakes = [
        *strategy.classic_answers(),
        *strategy.bacon_mistakes(),
        strategy.mistake(diagnosis, _TOO_EARLY, strategy.early_keys),
        *strategy.direction_mistakes(),
        Mistake(diagnosis, cause, lambda position, choice: plain.at([position]) == [choice]),
        *strategy.swap_mistakes(),
    ]
    rule = f"{rule} There is a swap if {rules.swine_swap.clause}."
    strategy.check(list(_only(rules.bacon_swaps, way)), rule, mistakes, strategy.key)


def seeks_helpful_swaps(exam: Exam) -> None:
    """Rolls 0 for a helpful swap."""
    cause = "No helpful swap is ever noticed: the choice there is always bacon_strategy's."
    _check_swaps(exam, HELPFUL, HELPFUL_RULE, "misses-helpful-swap", cause)


def avoids_harmful_swaps(exam: Exam) -> None:
    """Rolls dice to avoid a harmful swap."""
    cause = "Free Bacon is taken whenever it is large, even when it would swap the lead away."
    _check_swaps(exam, HARMFUL, HARMFUL_RULE, "misses-harmful-swap", cause)


def otherwise_takes_bacon(exam: Exam) -> None:
    """Chooses as bacon_strategy does when there is no swap."""
    strategy = _Strategy(exam, swap_key)
    positions = [position for position in every_position() if position not in strategy.key.swaps]
    mistakes = [
        *strategy.classic_answers(),
        *strategy.margin_mistakes(),
        *strategy.swap_mistakes(),
        *strategy.bacon_mistakes(),
    ]
    strategy.check(positions, NO_SWAP_RULE, mistakes, strategy.key)


def swap_follows_constants(exam: Exam) -> None:
    """Follows the two constants when they change."""
    _follows_constants(exam, swap_key)


def beats_the_baseline(exam: Exam) -> None:
    """Wins often enough against always_roll(5)."""
    rules = rules_of(exam)
    lines = sorted(exam.thresholds or rules.thresholds)
    rate = winrate.win_rate(exam.student, exam.problem.name, rules)
    shown, rival = show_rate(rate.mean, lines), f"always_roll({BASELINE})"
    exam.measures["win_rate"] = rate.mean
    if rate.error is None:
        exam.note(f"Exact win rate against {rival}: {shown}")
    else:
        exam.measures["win_rate_error"] = rate.error
        exam.note(
            f"Estimated win rate against {rival}: {shown}, with a standard error of "
            f"{rate.error:.4f}. It is a seeded estimate, as the strategy uses randomness or memory."
        )
    if reaches(rate.mean, lines[-1]):
        return
    step = exam.problem.points / len(lines)
    exam.partial_points = step * sum(reaches(rate.mean, line) for line in lines)
    earned = show_points(exam.partial_points)
    what = f"This strategy works, and earns {earned} point{'' if earned == '1' else 's'} so far."
    scale = ", ".join(f"{line:g} earns {show_points(n * step)}" for n, line in enumerate(lines, 1))
    if exam.problem.optional:
        what, scale = "This strategy works, and could win more.", f"aim for {lines[-1]:g}"
    raise Failure(
        what,
        expected=f"a win rate of {lines[-1]:g} or more",
        actual=shown,
        rule=f"Against {rival}, as the mean of both seats: {scale}.",
    ).because("win-rate-too-low", "It wins too seldom. For ideas, run the grader with --coach.")
