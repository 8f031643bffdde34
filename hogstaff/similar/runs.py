"""A file as short runs of tokens, in which comments, names, layout and order play no part."""

from __future__ import annotations

import ast
import builtins
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from hogkit.engine.outline import UNREADABLE, Outline, Part, bare_string
from hogkit.style.program import is_script_guard
from hogkit.style.repeats import tokens
from hogstaff.course import Course
from hogstaff.course.markers import strip_solutions

RUN = 10  # Nodes of the syntax tree: about a line and a half.
MOST_TOKENS = 10_000  # Our Hog has about 500.

_NOT_WORK = (ast.arguments, ast.Assert, ast.Raise, ast.Pass, ast.Import, ast.ImportFrom)
_FACTORS = np.random.default_rng(0).integers(2**62, size=RUN) | 1


@dataclass(frozen=True)
class Piece:
    """The runs of one function, or of another top-level statement."""

    name: str
    heading: int  # The line of its def.
    runs: NDArray[np.int64]  # A hash of the run that starts at each token.
    lines: NDArray[np.int32]  # The line of each token.

    def span(self, first_run: int, last_run: int) -> tuple[int, int]:
        lines = self.lines[first_run : last_run + RUN]
        return int(lines.min()), int(lines.max())

    def lines_within(self, runs: NDArray[np.int64]) -> set[int]:
        """Return the lines on which every token is in one of RUNS."""
        is_covered = np.convolve(np.isin(self.runs, runs), np.ones(RUN)) > 0
        return set(self.lines[is_covered].tolist()) - set(self.lines[~is_covered].tolist())


class Splitter:
    """Cuts the files of one course into pieces, and leaves out what its starter gives."""

    def __init__(self, course: Course, game: str) -> None:
        self.solution = course.solution(game)
        starter = strip_solutions(self.solution)
        assignment = course.assignment(game)
        self._given = assignment.given
        self._fixed = {*vars(builtins), *Outline(starter).definers}  # Nobody can rename these.
        self.starter_runs = all_runs(self.split(starter))

    def split(self, text: str) -> list[Piece]:
        pieces, room = [], MOST_TOKENS
        for part, offset in _parts(text):
            if part.name in self._given or is_script_guard(part.node):
                continue
            words, lines = self._tokens(part)
            words, room = words[:room], max(0, room - len(words))
            if len(words) >= RUN:
                numbers = np.array(lines[: len(words)], np.int32) + offset
                pieces.append(Piece(part.name, part.node.lineno + offset, _hashes(words), numbers))
        return pieces

    def _tokens(self, part: Part) -> tuple[list[str], list[int]]:
        """Return the tokens and their lines. A name that the author chose starts with $."""
        chosen = part.read.union(name.id for name in part.stores) - (part.uses & self._fixed)
        left_out: set[ast.AST | None] = set()
        words: list[str] = []
        lines: list[int] = []
        line = part.first
        for node in part.nodes:
            line = getattr(node, "lineno", line)
            left_out.update((getattr(node, "returns", None), getattr(node, "annotation", None)))
            is_inside = node is not part.node and part.parents[node] in left_out
            if is_inside or node in left_out or isinstance(node, _NOT_WORK) or bare_string(node):
                left_out.add(node)
            elif not isinstance(node, ast.FunctionDef):
                found = _plain_tokens(node) or tokens(node, chosen)
                words += found
                lines += [line] * len(found)
        return words, lines


def all_runs(pieces: list[Piece]) -> NDArray[np.int64]:
    """Return each run once, in ascending order."""
    return np.unique(np.concatenate([np.empty(0, np.int64), *(piece.runs for piece in pieces)]))


def _parts(text: str) -> Iterator[tuple[Part, int]]:
    """Yield each part that Python can read, and what to add to the numbers of its lines."""
    try:
        yield from ((part, 0) for part in Outline(text).parts)
    except UNREADABLE:
        offset = 0
        for block in re.split(r"(?m)^(?=def |class )", text):
            with suppress(*UNREADABLE):  # One slip doesn't hide the other functions.
                yield from ((part, offset) for part in Outline(block).parts)
            offset += block.count("\n")


def _plain_tokens(node: ast.AST) -> list[str]:
    """Messages and annotations are as easy to change as comments are."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return ["text"]
    return ["Assign"] if isinstance(node, ast.AnnAssign) else []


def _hashes(words: list[str]) -> NDArray[np.int64]:
    """Hash each run. A chosen name counts only by where in the same run it last appeared."""
    codes, gaps = [], []
    last_seen: dict[str, int] = {}
    for place, word in enumerate(words):
        is_chosen = word[0] == "$"
        codes.append(0 if is_chosen else zlib.crc32(word.encode("utf-8", "replace")))
        gaps.append(place - last_seen.get(word, place) if is_chosen else 0)
        last_seen[word] = place
    gaps_by_run = sliding_window_view(np.array(gaps, np.int64), RUN)
    within = np.where(gaps_by_run <= np.arange(RUN), gaps_by_run, 0)
    hashes: NDArray[np.int64] = (sliding_window_view(codes, RUN) + within) @ _FACTORS
    return hashes
