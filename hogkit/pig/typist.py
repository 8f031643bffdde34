"""Inside the worker: answering a program's questions, as a person at the keyboard might."""

from __future__ import annotations

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from types import CodeType, FrameType, FunctionType
from typing import Any, Optional

from hogkit.grading.harness import Harness, StopCase
from hogkit.grading.watchdog import places, student_frames
from hogkit.pig.labels import NAMES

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
