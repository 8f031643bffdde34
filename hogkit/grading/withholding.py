"""A retried run has our answers in it, so any text that it makes could be a copy of them."""

from __future__ import annotations

import builtins
import re
from collections.abc import Callable
from functools import partial

from hogkit.grading.results import Failure

_QUOTED = re.compile(r"""(?s)(?<!\w)b?['"].*['"]""")
_WORD = re.compile(r"[^\W\d]+")
# All that the tracer says of its own accord.
_TRACERS_WORDS = (
    "gives calls prints returns yields raises input function true false none range in all set "
    "a huge number test die the new lambda n e grader chose these arguments"
)


def withhold(failure: Failure | None, before: Failure | None, source: str) -> None:
    """Drop the text that the student's code made beside our answers, for it could be a copy."""
    if failure is None or before is None:
        return
    failure.printed = before.printed if _is_same_case(failure, before) else ""
    known = set(_WORD.findall(f"{source} {before.what} {before.actual}".lower()))

    def masked(quoted: re.Match[str]) -> str:
        return quoted[0] if known.issuperset(_WORD.findall(quoted[0].lower())) else "'...'"

    failure.what = _QUOTED.sub(masked, failure.what)
    failure.actual = _QUOTED.sub(masked, failure.actual)
    last = failure.traceback[-1:]
    if last and last != before.traceback[-1:] and not last[0].startswith("line "):
        failure.traceback[-1] = last[0].partition(":")[0]


def _is_same_case(failure: Failure, before: Failure) -> bool:
    return bool(failure.seen and before.seen and failure.seen.asked == before.seen.asked)


def only_words_of(source: str) -> Callable[[str], str]:
    """Return what takes out of a trace any word that SOURCE lacks, for it could be from ours."""
    known = set(_WORD.findall(f"{source} {_TRACERS_WORDS} {' '.join(vars(builtins))}".lower()))
    return partial(_WORD.sub, lambda word: word[0] if word[0].lower() in known else "…")
