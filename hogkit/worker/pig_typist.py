"""Answering a program's questions as a person might, and trying until it takes the answers."""

from __future__ import annotations

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice, zip_longest
from types import CodeType, FrameType, FunctionType
from typing import Any, NamedTuple, Optional

from hogkit.worker.harness import Harness, StopCase
from hogkit.worker.watchdog import places, student_frames

# What the grader types for a name. None starts as yes, no, quit, hold or roll does.
NAMES = ["Zelda", "Otto", "Vera", "Igor", "Ulla", "Kurt", "Wanda", "Xavi", "Edda", "Tycho", "Milo"]
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Chinese, Japanese and Korean.
_WORD = rf"[{UNSPACED}]|[^\W\d_{UNSPACED}]+|\d+"


def words_in(text: str) -> list[str]:
    """Return TEXT's words and numbers. Where spaces don't part words, each character is one."""
    return re.findall(_WORD, text.lower())


USUAL = ["5", "50", "2", "1", "y", "n", ""]
UNUSUAL = ["100", "10", "0", "yes", "no", "q", "50 50 5", "50,50,5"]
MOST_PROMPTS, MOST_CHOICES, MOST_REPEATS, LONGEST_ANSWER = 1000, 60, 8, 20

Prompt = tuple[Any, ...]
"""One question: the lines that led to it, and its words."""
AnswerPlan = dict[Optional[Prompt], tuple[str, bool]]
"""The first answer for each prompt, or under None for any other, and whether to keep to it."""


class Typist:
    """Answers each prompt with a name or as PLAN says, and a repeated one with its next choice."""

    def __init__(
        self, harness: Harness, plan: AnswerPlan, earlier: Sequence[tuple[str, str]] = ()
    ) -> None:
        self.harness = harness
        self.plan = plan
        self.typed: list[tuple[str, str]] = []  # Each prompt, and its answer.
        self.earlier = list(earlier)  # The same, from before it took over.
        self.choices: dict[Prompt, list[str]] = {}
        self.times: dict[Prompt, int] = defaultdict(int)
        self.repeated: set[Prompt] = set()
        self.in_a_game = False  # Then a prompt is likely to be a pause, which Enter ends.
        self._since_a_roll: set[Prompt] = set()
        self._read = ""

    def current_prompt(self) -> Prompt:
        """Return the question now being asked. It is the same wherever main or play was called."""
        calls = places(student_frames(sys._getframe(), self.harness.filename))
        starts = [n for n, (_, name) in enumerate(calls) if name in ("main", "play")]
        words = re.sub(r"\d+", "", self.harness.output.text()[-200:].rpartition("\n")[2])
        return (*dict.fromkeys(calls[max(starts, default=0) :]), words)

    def answer(self) -> str:
        """Return the next answer, or raise StopCase if there is nothing left to try."""
        prompt, screen = self.current_prompt(), self.harness.output.text()
        shown, self._read = screen.removeprefix(self._read)[-600:], screen
        is_a_pause = self.in_a_game and not self.times[prompt]
        if prompt not in self.choices and not is_a_pause:
            self.choices[prompt] = self._choices(shown, screen[-600:])
        choices = self.choices.get(prompt, [""])
        first, keeps_to_it = self.plan.get(prompt) or self.plan.get(None) or (choices[0], False)
        most = MOST_REPEATS if keeps_to_it else len(choices)
        if self.times[prompt] >= most or len(self.typed) >= MOST_PROMPTS:
            raise StopCase
        start = choices.index(first) if first in choices else 0
        answer = first if keeps_to_it else choices[(start + self.times[prompt]) % len(choices)]
        if self.times[prompt]:
            self.repeated.add(prompt)
        self.times[prompt] += 1
        self._since_a_roll.add(prompt)
        self.typed.append((" ".join(shown.split())[-100:], answer))
        return answer

    def accepted(self) -> None:
        """Dice are rolling, so the last answers were taken, and will do again."""
        self.in_a_game = True
        while self._since_a_roll:
            self.times[self._since_a_roll.pop()] -= 1

    def _choices(self, shown: str, screen: str) -> list[str]:
        used = {answer for _, answer in self.earlier + self.typed}
        names = [name for name in NAMES if name not in used][:2]
        offered = re.findall(r"\w+", shown.rstrip().rpartition("\n")[2])
        printed = [*offered, *re.findall(r"\w+", screen)[::-1]]
        frames = student_frames(sys._getframe(), self.harness.filename)
        known = list(dict.fromkeys(text for frame in frames[::-1] for text in _known_to(frame)))
        both = {word.lower() for word in printed}.intersection(map(str.lower, known))
        ranked = [
            *([""] if self.in_a_game else names),
            *(text for text in known if text.lower() in both),
            *(word for word in offered if word.isdigit()),
            *USUAL,
            *(space.join(names) for space in " ,"),
            *known[: MOST_CHOICES // 2],
            *UNUSUAL,
            *printed,
        ]
        return list(dict.fromkeys(ranked))[:MOST_CHOICES]


def _known_to(frame: FrameType) -> Iterator[str]:
    """Yield what the code in FRAME might compare an answer with."""
    names = frame.f_globals
    used = [names[name] for name in frame.f_code.co_names if name in names]
    variables = [] if frame.f_code.co_name == "<module>" else list(frame.f_locals.values())
    helpers = [f.__code__ for f in used if type(f) is FunctionType and f.__globals__ is names]
    return _texts([variables, frame.f_code, used, helpers], depth=4)


def _texts(values: Iterable[Any], depth: int) -> Iterator[str]:
    for value in islice(values, MOST_CHOICES):
        if type(value) is str:
            can_be_typed = 0 < len(value) <= LONGEST_ANSWER and value.isprintable()
            if can_be_typed and value == value.strip() and value not in NAMES:
                yield value
        elif type(value) is int and abs(value) < 10**6:
            yield from (str(value), str(value + 1))
        elif type(value) is FunctionType:
            yield value.__name__
        elif type(value) is CodeType and depth:
            yield from _texts(value.co_consts, depth - 1)
        elif type(value) in (list, tuple, dict) and depth:
            yield from _texts(value, depth - 1)
        elif type(value) in (set, frozenset) and depth:
            yield from sorted(_texts(value, depth - 1))


# Running a program again and again, to find answers that it takes

LIKELY_CHOICES = 20
# Steps are lines and calls, counted so that a find_answers ends the same way on any machine.
STEPS_IN_A_RUN, STEPS_IN_A_SEARCH = 100_000, 1_000_000


class TrialRuns:
    """Trial runs: it notes how far each one gets, and lets none of them fail or go on for long."""

    def __init__(self, harness: Harness) -> None:
        self.harness = harness
        self.steps = 0
        self.reached: set[object] = set()
        self._run_ends = 0

    @contextmanager
    def trial(self) -> Iterator[None]:
        self._run_ends = self.steps + STEPS_IN_A_RUN
        tracer = sys.gettrace()
        with self.harness.for_now():
            self.harness.replace("stop", _leave, vars(self.harness))
            self.harness.replace("tracer", None, vars(self.harness))
            self.harness.clear_screen()
            sys.settrace(self._call)
            try:
                yield
            except BaseException as error:
                step = error.__traceback__
                while step:  # To fail later in the same line is progress too.
                    if step.tb_frame.f_code.co_filename == self.harness.filename:
                        self.reached.add((step.tb_lineno, step.tb_lasti))
                    step = step.tb_next
            finally:
                sys.settrace(tracer)
        self.harness.clear_screen()

    def _call(self, frame: FrameType, event: str, _: object) -> Any:
        self.steps += 1
        return self._line if frame.f_code.co_filename == self.harness.filename else None

    def _line(self, frame: FrameType, event: str, _: object) -> Any:
        self.steps += 1
        self.reached.add(frame.f_lineno)
        if self.steps > self._run_ends:
            raise StopCase
        return self._line


def _leave(trouble: object) -> None:
    raise StopCase


class PlanResult(NamedTuple):
    """How one plan went."""

    typist: Typist
    goals_met: list[bool]  # The most important first.
    found: Any = None  # Whatever else the caller wants of the best plan.


def find_answers(
    harness: Harness, attempt: Callable[[AnswerPlan, TrialRuns], PlanResult]
) -> PlanResult:
    """Return the plan that meets every goal, or else the one that gets furthest.

    One answer is changed at a time, and any change that reaches new code is followed up first.
    """
    trials = TrialRuns(harness)
    known: set[object] = set()
    results: list[tuple[list[bool], int, PlanResult]] = []
    waiting: list[Iterator[AnswerPlan]] = [iter([{}])]
    while waiting and trials.steps < STEPS_IN_A_SEARCH:
        plan = next(waiting[-1], None)
        if plan is None:
            waiting.pop()
            continue
        trials.reached = set()
        tried = attempt(plan, trials)
        if all(tried.goals_met):
            return tried
        # Until a run ends well, the one that ran more lines is nearer to what stops it.
        results.append(
            (tried.goals_met, 0 if all(tried.goals_met[:2]) else len(trials.reached), tried)
        )
        news = {*trials.reached, *tried.typist.choices, tuple(tried.goals_met)} - known
        if news:
            known |= news
            waiting.append(_changes(tried.typist))
    return max(results, key=lambda result: result[:2])[2]


def _changes(typist: Typist) -> Iterator[AnswerPlan]:
    """Yield the plans one change away. The latest question is the likeliest to be at fault."""
    prompts = list(typist.choices)[::-1]
    tries: list[list[tuple[Prompt | None, str]]]
    tries = [[(prompt, answer) for answer in typist.choices[prompt]] for prompt in prompts]
    # The last is for answers that are all checked at once.
    tries += [[(None, answer) for answer in USUAL]] * (len(prompts) > 1)
    in_turns = (pair for rank in zip_longest(*tries) for pair in rank if pair)
    latest = [pair for own in tries[:1] for pair in own[:LIKELY_CHOICES]]
    for prompt, answer in dict.fromkeys([*latest, *in_turns]):
        yield {**typist.plan, prompt: (answer, True)}
        if (prompt, answer) in latest and prompt in typist.repeated:
            yield {**typist.plan, prompt: (answer, False)}
