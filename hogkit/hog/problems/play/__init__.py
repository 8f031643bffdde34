"""Problem 4: a whole game. Each check answers for its own topics, so that one slip costs one."""

from __future__ import annotations

import marshal
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from operator import ne
from typing import Any, NamedTuple

from hogkit.author import Evidence, Exam, Mistake, Names, Problem, Question, Trial, add_context
from hogkit.engine.prompts import ask_int, replaced
from hogkit.engine.results import Failure
from hogkit.engine.student import Observation, Student
from hogkit.hog.examples import find_position
from hogkit.hog.problems.play import games
from hogkit.hog.problems.play.mistakes import explain_turn, known_mistakes, topic_of
from hogkit.hog.problems.play.referee import (
    ENDING,
    UNFINISHED,
    Review,
    Step,
    Topic,
    Turn,
    WrongTurn,
    setting,
)
from hogkit.hog.problems.take_turn import helpers
from hogkit.hog.rules import GOAL, MOST_DICE, Position, Rules
from hogkit.records import dataclass, field
from hogkit.terminal import say
from hogkit.worker.hog_games import Game
from hogkit.worker.wire import unpack

# A game, its goal, and whether the goal is passed to play.
Case = tuple[Game, int, bool]


PLAYING = Trial("play_on")
ONE_STRATEGY = Trial(
    "play_alone",
    lambda choice: ["import hog", f"both = hog.always_roll({choice})", "hog.play(both, both)"],
    [
        Mistake(
            "tells-players-by-strategy",
            "Only a game with the same strategy in both seats goes wrong: comparing strategies "
            "can't tell whose turn it is.",
            lambda case, seen: True,  # Every other game was right.
            direct=True,
        )
    ],
)
SAME_STRATEGY = "The players alternate, even if they have the same strategy."


def _to_100(designed: Sequence[Game]) -> list[Case]:
    return [(game, GOAL, False) for game in designed]


def _at_random(
    exam: Exam, number: int, swaps: bool = False, any_goal: bool = False, bacon: bool = True
) -> list[Case]:
    def make(rng: random.Random) -> Case:
        goal = rng.randint(1, GOAL) if any_goal else GOAL
        game = games.random_game(rng, exam.rules, goal, swaps, any_goal, bacon)
        return game, goal, any_goal

    return sorted(exam.draw(number, make), key=lambda case: len(case[0]))


def _games_to_goals(exam: Exam) -> list[Case]:
    designed = [
        (game, goal, True) for goal in (10, 1, 99) for game in games.ending(exam.rules, goal)
    ]
    to_100 = _to_100(games.ending(exam.rules, GOAL))
    return [*designed, *to_100, *_at_random(exam, 5, any_goal=True, bacon=False)]


@dataclass(frozen=True)
class GameSet:
    """One check's games, which leave out the other checks' rules where they can.

    A check that meets another's mistake can still pass, if it saw a turn that TESTS its TOPICS.
    """

    topics: set[Topic]
    draw: Callable[[Exam], list[Case]]
    tests: Callable[[Step], bool]
    drawn: dict[object, list[Case]] = field(default_factory=dict)

    def cases(self, exam: Exam) -> list[Case]:
        """Return the games, which are the same for a whole class."""
        key = (exam.rules, exam.seed, exam.problem.number)
        if key not in self.drawn:
            self.drawn[key] = self.draw(exam)
        return self.drawn[key]


def _shows_a_swap(step: Step) -> bool:
    """Whether a swap fell due, by play's own scores or, in its result, by the true ones."""
    reached = step.scored(step.true_start)
    if not step.following and step.rules.swaps(*reached) and step.after == reached[::-1]:
        return True
    return step.swaps and step.after in (step.due, step.reached)


_TURNS = GameSet(
    {Topic.SCORES, Topic.ROLLING, Topic.ENDING},
    lambda exam: _to_100(games.plain(exam.rules)) + _at_random(exam, 4),
    lambda step: not step.following,
)
_DICE = GameSet(
    {Topic.DICE},
    lambda exam: _to_100(games.wild(exam.rules)) + _at_random(exam, 3, bacon=False),
    lambda step: step.number > 2 and {sides for sides, _ in step.turn.rolls} == {4},
)
_SWAPS = GameSet(
    {Topic.SWAP},
    lambda exam: _to_100(games.swapping(exam.rules)) + _at_random(exam, 6, swaps=True),
    _shows_a_swap,
)
_GOAL = GameSet(
    {Topic.ENDING}, _games_to_goals, lambda step: not step.following and step.number > 2
)
_EVERYTHING = GameSet(
    set(Topic),
    lambda exam: _at_random(exam, 15, True, any_goal=True) + _to_100(games.extreme(exam.rules)),
    lambda step: True,
)


class _PlayedGame(NamedTuple):
    case: Case
    seen: Observation
    review: Review


def review(rules: Rules, goal: int, seen: Observation) -> Review:
    """Have the referee go through the game that was SEEN."""
    value = [] if seen.trouble or seen.cut_short else [seen.facts.get("value")]
    return _review_record(rules, goal, marshal.dumps((seen.facts.get("asks", ()), value), 2))


@lru_cache(maxsize=2500)  # The checks share games, and a class shares its commonest bugs.
def _review_record(rules: Rules, goal: int, record: bytes) -> Review:
    asks, value = marshal.loads(record)
    turns = [
        Turn(who, unpack(a), unpack(b), choice, [*zip(rolls[::2], rolls[1::2])])
        for who, a, b, choice, rolls in asks
    ]
    return Review(turns, unpack(value[0]) if value else UNFINISHED, goal, rules)


def _play(exam: Exam, cases: Sequence[Case]) -> list[_PlayedGame]:
    """Play each game, up to the first that meets trouble."""
    observed = zip(cases, exam.observe(PLAYING.probe, cases, shared=True))
    return [_PlayedGame(case, seen, review(exam.rules, case[1], seen)) for case, seen in observed]


class _PlayedSet:
    """One set's games, and what went wrong in them."""

    def __init__(self, exam: Exam, game_set: GameSet) -> None:
        self.exam = exam
        self.games = _play(exam, game_set.cases(exam))
        self.steps = [step for game in self.games for step in game.review.steps]
        self.wrong_turns = [(game, w) for game in self.games for w in game.review.wrong_turns]
        self.evidence = Evidence(self._evidence(game_set))
        self.mistakes = known_mistakes(self.evidence.steps, exam.rules) if self.wrong_turns else []

    def _evidence(self, game_set: GameSet) -> list[Step]:
        """Return the turns that a mistake must fit, to be named."""
        played = self.games
        bad_swap = any(game.review.has(Topic.SWAP) for game in played)
        if bad_swap and game_set is not _SWAPS and not played[-1].seen.trouble:
            # Mistakes that look alike here are told apart by the games that are designed to swap.
            played = played + _play(self.exam, _SWAPS.cases(self.exam))
        # Where questions were repeated, two turns may have been read as one.
        clear = [game for game in played if not game.review.has(Topic.ASKING)]
        return [step for game in clear or played for step in game.review.steps]

    def first_about(self, topics: set[Topic]) -> tuple[_PlayedGame, WrongTurn] | None:
        pairs = self.wrong_turns
        if topics == {Topic.SWAP}:  # Where none is due, a wrong swap can't pass for a missed one.
            pairs = sorted(pairs, key=lambda pair: bool(pair[1].step and pair[1].step.swaps))
        return next((pair for pair in pairs if self.topic(pair[1]) in topics), None)

    def topic(self, wrong: WrongTurn) -> Topic:
        return topic_of(wrong, self.mistakes, self.evidence)

    def failure(self, game: _PlayedGame, wrong: WrongTurn) -> Failure:
        failure = explain_turn(wrong, self.mistakes, self.evidence)
        failure.at(wrong.number if wrong.step or wrong.topic is Topic.ASKING else 0)
        failure.case = setting(wrong.step, game.case[1])
        if game is not self.games[0] and failure.diagnosis == wrong.describe().diagnosis:
            self._blame_memory(failure, game)
        return add_context(failure, game.seen, [], "")

    def _blame_memory(self, failure: Failure, game: _PlayedGame) -> None:
        def judge(case: Case, seen: Observation) -> None:
            if review(self.exam.rules, case[1], seen).wrong_turns:
                raise Failure

        before = self.games[self.games.index(game) - 1]
        self.exam.blame_memory(failure, PLAYING, judge, before.case, game.case)


_SET_FOR = {
    Topic.ASKING: _EVERYTHING,
    Topic.ROLLING: _TURNS,
    Topic.SCORES: _TURNS,
    Topic.DICE: _DICE,
    Topic.SWAP: _SWAPS,
    Topic.ENDING: _GOAL,
}


def explain_live_turn(exam: Exam, live: Review) -> Failure:
    """Explain the first wrong turn of a LIVE game. One game says too little, so more are played."""
    survey = [step for each in (_TURNS, _SWAPS, _GOAL) for step in _PlayedSet(exam, each).steps]
    evidence = Evidence([*live.steps, *survey])
    return explain_turn(live.wrong_turns[0], known_mistakes(evidence.steps, exam.rules), evidence)


def _check(exam: Exam, game_set: GameSet) -> None:
    """Raise a Failure unless the games are right, or go wrong only as another check's do."""
    tried = _PlayedSet(exam, game_set)
    if found := tried.first_about(game_set.topics):
        raise tried.failure(*found)
    last = tried.games[-1]
    if last.seen.trouble:
        raise _trouble(exam, last)
    if not tried.wrong_turns:
        return _check_finished(exam, tried.games)
    [(topic, _)] = Counter(tried.topic(w) for _, w in tried.wrong_turns).most_common(1)
    costs_another_check = _PlayedSet(exam, _SET_FOR[topic]).first_about({topic})
    if not costs_another_check or not _is_right_anyway(exam, game_set, tried):
        raise tried.failure(*tried.wrong_turns[0])


def _is_right_anyway(exam: Exam, game_set: GameSet, tried: _PlayedSet) -> bool:
    """A slip may have led every game away from what GAME_SET is about. Then try more games."""
    if not any(map(game_set.tests, tried.steps)):
        tried = _PlayedSet(exam, _EVERYTHING)
    return any(map(game_set.tests, tried.steps)) and not tried.first_about(game_set.topics)


def _trouble(exam: Exam, game: _PlayedGame) -> Failure:
    assert game.seen.trouble
    failure, turn = exam.student.explain(game.seen.trouble), len(game.review.steps) + 1
    if game.seen.facts.get("asks"):
        failure.what = f"Turn {turn}: {failure.what}"
    return add_context(failure, game.seen, [], "")


def _check_finished(exam: Exam, played: Sequence[_PlayedGame]) -> None:
    for game in played:
        if game.seen.cut_short:
            failure = Failure("The game did not come to an end.", rule=ENDING)
            raise add_context(failure, game.seen, [], "")
        exam.accepts(game.seen.value, game.review.steps[-1].due)  # For its notes on floats.


def takes_turns(exam: Exam) -> None:
    """Takes turns, keeps the scores and ends the game."""
    _check(exam, _TURNS)


def picks_the_dice(exam: Exam) -> None:
    """Rolls four-sided dice on Hog Wild turns only."""
    _check(exam, _DICE)


def swaps_scores(exam: Exam) -> None:
    """Makes every Swine Swap, on the last turn too."""
    _check(exam, _SWAPS)


def stops_at_the_goal(exam: Exam) -> None:
    """Stops as soon as the goal is reached, for any goal from 1 to 100."""
    _check(exam, _GOAL)


def plays_whole_games(exam: Exam) -> None:
    """Asks once a turn, in games that mix every rule."""
    _check(exam, _EVERYTHING)
    due = games.result(games.from_points([0] * 2 * GOAL, GOAL, exam.rules), exam.rules)
    exam.verify(ONE_STRATEGY, [(0,)], lambda _, seen: exam.expect(seen, due), SAME_STRATEGY)


# A student's own helper for swaps is part of play, though their strategies may use it too.

_SAMPLE = list(product(range(1, 41), repeat=2))


def faulty_in_play(student: Student, rules: Rules) -> dict[str, str]:
    """Return the helper whose mending puts play's swaps right, with code that mends it."""
    outline = student.outline
    used = outline.reach(["play"], avoiding=["take_turn", "select_dice"])
    for name in helpers(student, used, parameters=2):
        meanings = _meanings(student, name, rules)
        if meanings and _plays_rightly(student, rules):
            break
        for code in meanings:
            if _plays_rightly(student, rules, name, code):
                return {name: code}
    return {}


def _meanings(student: Student, name: str, rules: Rules) -> list[str]:
    """Return code for each thing that NAME may be meant to do, the most like it first.

    It may make the swap, or test for one, or test one way round.
    """
    [seen] = student.observe("sweep", [(name, _SAMPLE, {})])
    first, second = (each.rstrip("=") for each in student.outline.parameters(name))
    scores = f"({first}, {second})"
    start = f"def {name}{scores}: return"
    both, kinds = set(rules.swine_swap.pairs), set(seen.swept(type)) - {type(None)}
    if seen.trouble or not (kinds == {tuple} or kinds <= {bool}):
        return []
    if kinds == {tuple}:
        return [f"{start} ({second}, {first}) if {scores} in {both} else {scores}"]
    answers = seen.swept(bool)

    def differences(pairs: set[Position]) -> int:
        return sum(map(ne, answers, map(pairs.__contains__, _SAMPLE)))

    one_way = [{(a, b) for a, b in both if a > b}, {(a, b) for a, b in both if a < b}]
    return [f"{start} {scores} in {pairs}" for pairs in sorted([both, *one_way], key=differences)]


def _plays_rightly(student: Student, rules: Rules, name: str = "", code: str = "") -> bool:
    """Whether play gets the games with swaps right, with CODE in place of any helper NAME."""
    cases = [(name, code, game, GOAL) for game in games.swapping(rules)]
    return not any(
        seen.trouble or seen.cut_short or review(rules, GOAL, seen).wrong_turns
        for seen in student.observe("play_with_helper", cases)
    )


def _questions(rules: Rules) -> Iterator[Question]:
    yield Question(
        "Player 0 has 10 and Player 1 has 25. It is Player 1's turn. With which two numbers "
        "is strategy1 called?",
        "25, 10",
        "A strategy is given the mover's own score first.",
    )
    swap = rules.swine_swap
    for score, other in find_position(
        (90, 50), lambda a, b: a + 10 >= GOAL and rules.swaps(a + 10, b)
    ):
        yield Question(
            f"Player 0 has {score} and Player 1 has {other}. Player 0 scores 10. "
            "What does play return?",
            f"{other}, {score + 10}",
            swap.sentence,
            {f"{score + 10}, {other}": f"Note that {swap.explain(score + 10, other)}."},
        )
    points = rules.bacon(0)
    yield Question(
        ">>> play(always_roll(0), always_roll(0), 1)",
        "{}, {}".format(*rules.settle(points, 0)),
        f"Player 0's Free Bacon is {points}, which reaches the goal, so Player 1 never moves."
        + f" Then, as {swap.explain(points, 0)}, there is a swap." * rules.swaps(points, 0),
    )


def _prompt(names: Names) -> Any:
    def person(player: int) -> Callable[[int, int], int]:
        def strategy(score: int, opponent_score: int) -> int:
            say(f"Player {player} has {score} against {opponent_score}.")
            return ask_int("Number of dice", 0, MOST_DICE)

        return strategy

    def shown(name: str, die: Callable[[], int]) -> Callable[[], int]:
        def dice() -> int:
            outcome = die()
            say(f"  {name} shows {outcome}")
            return outcome

        return dice

    dice = {name: shown(name, names[name]) for name in ("four_sided", "six_sided") if name in names}
    with replaced(names, **dice):
        return names["play"](person(0), person(1))


PROBLEM = Problem(
    4,
    "play(strategy0, strategy1, goal=GOAL_SCORE)",
    [
        (1, takes_turns),
        (0.5, picks_the_dice),
        (0.75, swaps_scores),
        (0.5, stops_at_the_goal),
        (0.25, plays_whole_games),
    ],
    builds_on=[1, 2, 3],
    calls=["select_dice", "take_turn"],
    faulty_helpers=faulty_in_play,
    questions=_questions,
    prompt=_prompt,
)
